/** DSH's tools: what a call is about to do, and what its result holds, for every route to a shell or a file. */

import { resolve } from 'node:path'
import type { ShellOutput } from '../api/agent.ts'
import type { ToolUse } from '../api/calls.ts'
import type { JobState, ToolOutcome } from '../runtime/ports.ts'
import { textOf } from './messages.ts'
import { readPatch } from './patch.ts'
import type { JobSnapshot, ShellResult, ToolExecution, ToolResult } from './types.ts'

/** The tools that change no file themselves. What a subagent or a workflow does is seen call by call. */
const HARMLESS = new Set(
  [
    ['read', 'read_image', 'glob', 'grep', 'lsp', 'web_search', 'web_fetch', 'read_mcp_resource'],
    ['skill', 'todo_write', 'ask_user_question', 'exit_plan_mode', 'present', 'working_directory', 'pua_reference'],
    ['subagent', 'subagent_fork', 'list_subagent_models', 'spawn_teammate', 'ralph', 'workflow'],
    ['report', 'send_message', 'list_agents', 'interrupt_agent', 'wait_agent'],
    ['create_goal', 'get_goal', 'update_goal'],
    ['terminal_read', 'terminal_list', 'user_terminal_read', 'user_terminal_list'],
    ['session_search', 'session_trace', 'list_session', 'list_workspace', 'plugin_market'],
    ['im_history', 'im_members', 'im_read', 'im_read_image'],
  ].flat(),
)
/** Families of harmless tools, by the start of their names. */
const HARMLESS_FAMILIES = ['job_', 'schedule_', 'cordis_inspect', 'list_mcp_resource', 'session_event_', 'team_task_']
const EDITORS = ['write', 'edit', 'str_replace_editor']
const SHELLS = ['bash', 'pwsh', 'terminal_send']
/** Code Mode's own calls are seen one by one, so its program matters only if it reaches past them. */
const OWN_ACCESS = /\b(?:import|require|process|open|eval|Function|globalThis)\b/
const TEXT_STATUS = /\[(?:exit code: |Command finished with exit code |shell exited: code )(\d+)\]/

function record(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
}

function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

/** Whether the model can run programs with this tool. */
export function runsPrograms(tool: string): boolean {
  return SHELLS.includes(tool) || tool === 'run_code'
}

function isHarmless(tool: string, args: ToolUse['args']): boolean {
  if (tool === 'str_replace_editor') return args.command === 'view'
  return HARMLESS.has(tool) || HARMLESS_FAMILIES.some((family) => tool.startsWith(family))
}

/** The text that one of the editors would leave. */
function rewritten(args: ToolUse['args'], before: string): string | undefined {
  const old = string(args.old_string ?? args.old_str)
  const replacement = string(args.new_string ?? args.new_str) ?? ''
  return string(args.content ?? args.file_text) ?? (old && before.replaceAll(old, () => replacement))
}

/** Reads a call before it runs. A tool that we do not know may write anything. */
export function toolUse({ name: tool, arguments: raw }: ToolExecution): ToolUse {
  const args = record(raw)
  if (SHELLS.includes(tool)) {
    const text = string(args.command ?? args.text) ?? ''
    const command = { text, dialect: tool === 'pwsh' ? 'pwsh' : 'bash', workdir: string(args.workdir) } as const
    return { tool, args, command, mayWrite: true }
  }
  if (tool === 'run_code') return { tool, args, mayWrite: OWN_ACCESS.test(string(args.code) ?? '') }
  const path = string(args.file_path ?? args.path)
  if (isHarmless(tool, args)) return { tool, args, path, mayWrite: false }
  if (path && EDITORS.includes(tool))
    return { tool, args, path, edits: [{ path, rewrite: (before) => rewritten(args, before) }], mayWrite: true }
  const edits = tool === 'apply_patch' ? readPatch(string(args.input ?? args.patch) ?? '') : []
  return { tool, args, edits: edits.length > 0 ? edits : undefined, mayWrite: true }
}

/** Restates the paths of a call that starts from `here`, so that they no longer depend on it. */
export function startingFrom(here: string, use: ToolUse): ToolUse {
  const { tool, args, command } = use
  // A persistent shell takes no description, and stays where its own `cd` left it.
  if (command)
    return 'description' in args
      ? { ...use, command: { ...command, workdir: resolve(here, command.workdir ?? '.') } }
      : use
  const path = use.path ?? (tool === 'glob' || tool === 'grep' ? '.' : undefined)
  const edits = use.edits?.map(({ path, from, ...edit }) => ({
    ...edit,
    path: resolve(here, path),
    from: from && resolve(here, from),
  }))
  return { ...use, path: path && resolve(here, path), edits }
}

/** Flattens the result of DSH's shell service. */
export function shellOutput({
  exitCode,
  timedOut,
  aborted,
  stopped,
  stdout,
  stderr,
  sandbox,
}: ShellResult): ShellOutput {
  const output = [stdout.text, stderr.text].filter(Boolean).join('\n')
  return {
    exitCode,
    output,
    timedOut,
    aborted: aborted || stopped !== undefined,
    denied: sandbox?.denied,
    truncated: stdout.truncated || stderr.truncated,
  }
}

/** Reads a job's snapshot, whose exit code is only in its wording. */
export function jobState({ id, status, detail = '' }: JobSnapshot): JobState {
  if (status === 'running' || status === 'stopping') return { id }
  const code = /^exit code: (\d+)/.exec(detail)?.[1]
  const unknown = code === undefined || (code !== '0' && detail.includes('[sandbox:'))
  return { id, exitCode: unknown ? null : Number(code) }
}

/** A persistent shell answers in plain text, with a last marker that some releases leave out after a success. */
function persistentOutput(text: string): ShellOutput {
  const timedOut = text.startsWith('Your command timed out after')
  const tail = text.slice(-300)
  if (timedOut || /\[shell (?:killed|exited\])/.test(tail)) return { exitCode: null, output: text, timedOut }
  const marker = tail.includes('[shell exited') ? tail : tail.slice(tail.trimEnd().lastIndexOf('\n') + 1)
  return { exitCode: Number(TEXT_STATUS.exec(marker)?.[1] ?? 0), output: text }
}

/** What a patch did change, which is less than it asked for if it stopped on the way. */
function patchOutcome(operations: readonly unknown[]): ToolOutcome {
  const changes = operations.flatMap((operation) => record(operation).changes ?? []).map(record)
  const joined = (side: string): string => changes.map((change) => string(change[side]) ?? '').join('')
  return changes.length > 0 ? { kind: 'edit', before: joined('before'), after: joined('after') } : { kind: 'other' }
}

/** Reads a result. A non-zero exit is no error to DSH, and a denial is an error with no code. */
export function toolOutcome(use: ToolUse, result: ToolResult): ToolOutcome {
  if (result.isError) {
    const code = result.error?.info?.code
    if (!code || /ABORT|CANCEL|DENIED|REJECTED|APPROVAL|ESCALATION/.test(code)) return { kind: 'refused' }
    return { kind: 'error', code, message: result.error?.message ?? '' }
  }
  const value = record(result.value)
  if (use.tool === 'terminal_send') return { kind: 'shell', exitCode: null, output: textOf(result.content) }
  if (use.command) {
    if (typeof result.value === 'string') return { kind: 'shell', persistent: true, ...persistentOutput(result.value) }
    if (value.kind === 'foreground') return { kind: 'shell', ...shellOutput(result.value as ShellResult) }
    // Started in the background, or moved there by a later host when its timeout passed.
    const id = string(value.jobId)
    return id === undefined ? { kind: 'other' } : { kind: 'job-started', id, output: string(value.output) ?? '' }
  }
  if (use.tool === 'job_output' && value.job) {
    return { kind: 'job', output: string(value.text) ?? '', ...jobState(value.job as JobSnapshot) }
  }
  if (use.edits && Array.isArray(value.operations)) return patchOutcome(value.operations)
  const after = string(value.after) ?? string(use.args.new_str)
  if (!use.mayWrite || after === undefined) return { kind: 'other' }
  return { kind: 'edit', before: string(value.before) ?? string(use.args.old_str) ?? '', after }
}
