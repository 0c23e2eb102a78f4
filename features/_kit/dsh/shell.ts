/** Runs a command in DSH's shell under a session's sandbox, for as long as was asked. */
import { isInside } from '../base/paths.ts'
import type { Context, RawAgent, SandboxPolicy, ShellProcess, ShellResult } from './types.ts'

/** How much of a command's output is kept, from its end. */
const MAX_OUTPUT = 4 * 2 ** 20
const READ_MS = 100

export interface ShellRequest {
  command: string
  workdir: string
  timeoutMs: number
  signal?: AbortSignal
  env?: Record<string, string>
  stdin?: string
  stdoutMaxBytes?: number
  /**
   * A folder of the plugin's that takes the workspace's place in the sandbox, whose mode stays the session's. The
   * workspace is then read-only, and Bubblewrap shows this folder through the empty /tmp that it mounts.
   */
  scratch?: string
}

/** Reads a background process to its end. DSH keeps little of its output, so it is read as it comes. */
async function collect(process: ShellProcess): Promise<ShellResult> {
  const stdout = { text: '', truncated: false }
  function read(): void {
    const { delta, lossy } = process.readOutput()
    stdout.truncated ||= lossy || stdout.text.length + delta.length > MAX_OUTPUT
    // DSH marks what came from stderr with a line of its own.
    if (delta) stdout.text = (stdout.text + delta.replace(/^\[stderr\]\n/m, '')).slice(-MAX_OUTPUT)
  }
  const reader = setInterval(read, READ_MS)
  await process.done.finally(() => clearInterval(reader))
  read()
  return { exitCode: process.exitCode, timedOut: false, stdout, stderr: { text: '' }, sandbox: process.sandbox }
}

/** The policy with a scratch folder in the workspace's place. No other grant may leave the workspace writable. */
function confinedTo(scratch: string, policy: SandboxPolicy): SandboxPolicy {
  const { workspaceRoot = scratch, additionalWritableRoots: roots } = policy
  const apart = roots?.filter((root) => !isInside(root, workspaceRoot) && !isInside(workspaceRoot, root))
  return { ...policy, workspaceRoot: scratch, ...(apart && { additionalWritableRoots: apart }) }
}

/** Throws if the command cannot start. DSH caps only foreground commands, so a longer one runs in the background. */
export async function runInShell(
  ctx: Context,
  agent: RawAgent,
  { scratch, ...request }: ShellRequest,
): Promise<ShellResult> {
  const shell = ctx.get('shell')
  const policy = ctx.get('sandboxPolicy')?.resolve({ session: agent.session })
  if (scratch && policy?.mode === 'read-only') throw new Error('the sandbox is read-only')
  const sandboxPolicy = policy && scratch ? confinedTo(scratch, policy) : policy
  const spec = shell?.resolve({ stdoutMaxBytes: MAX_OUTPUT, ...request, sandboxPolicy })
  const deadline = spec && spec.timeoutMs < request.timeoutMs ? AbortSignal.timeout(request.timeoutMs) : undefined
  const signal = deadline && AbortSignal.any([deadline, ...(request.signal ? [request.signal] : [])])
  const final = signal ? { ...spec, signal, onExpiry: 'none' } : spec
  const result = await (shell?.execute
    ? (await shell.execute(final)).result()
    : signal && shell?.start
      ? collect(shell.start(final))
      : shell?.run?.(final))
  if (!result) throw new Error('this profile has no shell')
  if (result.sandbox?.runnerFailed) throw new Error('the sandbox did not start')
  return deadline?.aborted && result.exitCode !== 0 ? { ...result, timedOut: true, aborted: false } : result
}
