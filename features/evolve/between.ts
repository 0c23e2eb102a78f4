/** What happened between a failure and its retry: which steps may have mended it, and whether the source was edited. */
import { resolve } from 'node:path'
import { either, fileKind, peekText, words } from '../_kit/base/index.ts'
import { movedBetween, type Source } from '../_kit/proof/index.ts'
import { baseName, isAbsolute, onlyLooks, parseShell, resolvePath, type Step, splitGit } from '../_kit/shell/index.ts'
import { argsOf, scriptOf, toolOf } from './naming.ts'
import type { Run } from './remedy.ts'

/** A step is a mere `look`, an `edit` by hand, or an `action` that may be what a failing command lacked. */
export type Effect = 'look' | 'edit' | 'action'

/** The workspace after a call. */
export interface Scene {
  source: Source
  root?: string
  /** The files that the agent has written by hand. */
  authored: ReadonlySet<string>
}

const INSTALLERS = either(
  /(?:uv )?pip install|(?:uv|poetry) (?:sync|add|install)/,
  /(?:p?npm|yarn|bun) (?:install|add|ci|i)|yarn$/,
  /(?:conda|gem|bundle|cargo|composer|brew|apt|apt-get) install/,
  /cargo (?:add|fetch)|go (?:get|install|mod (?:tidy|download))/,
)
const INSTALL = new RegExp(`^${INSTALLERS}(?= |$)`)
const MANIFEST = /^(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|Gemfile|composer\.json)$/
const GENERATED = /(?:^|[/._-])(?:gen|generated|codegen|pb|pb2)[/._-]|(?:^|\/)dist\//i
const EDITORS = /^(?:sed|perl|patch|ed|tee|set-content|add-content|out-file|prettier|black|gofmt|rustfmt)$/
const GIT_EDITS = /^(?:apply|am|checkout|switch|restore|reset|revert|stash|pull|merge|rebase|cherry-pick|mv|rm)$/
const GIT_ACTS = /^(?:submodule|lfs|init|clean|config)$/
const FILE_TOOLS = /^(?:cp|mv|ln|touch)$/
const ASKS =
  /^(?:export|unset|date|open|printf|curl|wget|nc|ping|ss|netstat|dig|ldd|nm|objdump|man|less|bat|ag|sqlite3|pg_isready|redis-cli|gh)$/
const ASKING_TASK = words(`list ls ll show view info why explain outdated audit freeze tree env version help doc status
  ps log logs images inspect metadata root prefix which current search get check vet typecheck type-check lint`)
const ASKING_FLAG = /^(?:--?(?:help|version|list|noEmit|check|dry-run|collect-only|show-only)|-[hVN])$/
/** A task such as `test:setup`, which is no check for all its name. */
const PREPARES = /(?:^|[/:_-])(?:setup|prepare|pretest|build|seed|fixtures|gen|generate|migrate)(?:[:_-]|\.\w+$|$)/
const WRITES =
  /write|mkdir|unlink|rename|remove|copy|exec|spawn|system|subprocess|open\(.*['"][wa]|\b(?:create|insert|drop)\b/i
const SERVES = /listen|serve|connect|\.(?:save|dump|to_\w+)\(/i

/** Whether a file that was written can be no cause of a pass. */
export const isNote = (path: string): boolean => /\.(?:log|out)$/i.test(path) || fileKind(baseName(path)) === 'document'

/** Whether a step installs packages. */
export const installs = (step: Step): boolean => INSTALL.test([toolOf(step), ...argsOf(step).slice(0, 2)].join(' '))

/** Whether a path is a throwaway file: a new one at the top of the workspace. */
export const isThrowaway = (path: string, { changes }: Source): boolean =>
  !path.includes('/') && changes.get(path)?.how === 'added'

/** Whether a step runs inline code, a throwaway script, or one outside the workspace. */
export function isScratch(step: Step, source: Source, root?: string): boolean {
  const script = scriptOf(step)
  const path = script && resolvePath(step.dir, script, root)
  return step.script !== undefined || (!!path && (isAbsolute(path) || isThrowaway(path, source)))
}

/** What a step that ran can have done for another command. */
export function effectOf({ step, check }: Run): Effect {
  const { program, args, writes, script } = step
  const tool = toolOf(step)
  if (onlyLooks(step)) return writes.every(isNote) ? 'look' : 'edit'
  if (program === 'tee' && args.every((arg) => arg.startsWith('-') || isNote(arg))) return 'look'
  if (EDITORS.test(tool) || args.some((arg) => arg === '--fix' || arg === '--write')) return 'edit'
  if (script !== undefined) return WRITES.test(script) ? 'edit' : 'look'
  if (program === 'git') {
    const { name } = splitGit(args)
    return GIT_EDITS.test(name) ? 'edit' : GIT_ACTS.test(name) ? 'action' : 'look'
  }
  if (installs(step)) return 'action'
  const tasks = argsOf(step).filter((arg) => !/^(?:-|run$|compose$|config$)/.test(arg))
  const isQuestion =
    ASKS.test(tool) ||
    ASKING_TASK.has(tasks[0] ?? '') ||
    args.some((arg) => ASKING_FLAG.test(arg)) ||
    args.join() === '-v'
  const isCheck =
    check?.kind === 'suite' ||
    check?.kind === 'lint' ||
    /^(?:mypy|pyright)$/.test(tool) ||
    /^(?:test|check|verify|debug|repro|diagnos|inspect)|[._](?:test|spec)\./.test(baseName(scriptOf(step) ?? ''))
  const prepares = !check?.counts && PREPARES.test(scriptOf(step) ?? tasks[0] ?? '')
  return isQuestion || (isCheck && !prepares) ? 'look' : 'action'
}

/** Whether a step runs a script of which neither the name, the arguments nor the text says that it changes anything. */
export function isIdle(step: Step, root?: string): boolean {
  const script = scriptOf(step)
  const text = script && root ? peekText(resolve(root, step.dir, script)) : undefined
  if (text === undefined || [step.path, ...step.args].some((word) => PREPARES.test(word) || GENERATED.test(word)))
    return false
  const isShell = /sh$/.test(step.program) || /^#!.*sh\b/.test(text)
  if (isShell) return parseShell(text).every((inner) => effectOf({ step: inner }) === 'look')
  return !WRITES.test(text) && !SERVES.test(text)
}

/** Whether the source changed by more than these actions' own output: new files, generated ones, and an install's manifest. */
export function wasEdited(before: Source, actions: readonly Step[], { source: after, root, authored }: Scene): boolean {
  if (before.base !== after.base || after.blind) return true
  const byHand = actions
    .filter(({ program }) => FILE_TOOLS.test(program))
    .flatMap(({ args, dir }) => args.slice(-1).map((arg) => resolvePath(dir, arg, root)))
  const isOutput = (path: string): boolean => {
    if (authored.has(path) || byHand.some((named) => path === named || path.startsWith(`${named}/`))) return false
    if (MANIFEST.test(baseName(path))) return actions.some(installs)
    return GENERATED.test(path) || (after.changes.get(path) ?? before.changes.get(path))?.how === 'added'
  }
  return !movedBetween(before, after).every(isOutput)
}
