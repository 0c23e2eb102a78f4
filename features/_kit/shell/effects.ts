/** What a step may do to files, judged before it runs. Both questions err towards "it may write". */

import { isSource } from '../base/files.ts'
import { words } from '../base/words.ts'
import { splitGit } from './git.ts'
import { isAbsolute, isSystemProgram, isTemporary, resolvePath } from './paths.ts'
import type { Step } from './step.ts'

/** Programs that write no file whatever their arguments. */
const READERS = words(`cat head tail ls dir pwd cd chdir pushd popd echo true false : test [ for wc grep egrep fgrep cut
  tr nl tac rev paste join comm cmp diff column fold expand od hexdump strings stat du df basename dirname realpath
  readlink which whereis where type whoami id uname printenv sleep seq expr jq md5sum sha1sum sha256sum shasum cksum
  ps pgrep nproc uptime free lsof set exit wait zcat
  get-content gc get-childitem gci get-item gi get-location gl set-location sl push-location pop-location select-string
  sls select select-object where-object foreach-object sort-object measure-object format-table format-list out-string out-null
  out-host write-output write-host test-path resolve-path split-path join-path get-command get-date get-process
  get-filehash compare-object convertfrom-json convertto-json start-sleep findstr`)

const GIT_READERS =
  words(`status log diff show blame annotate grep ls-files ls-tree rev-parse rev-list describe shortlog
  cat-file merge-base name-rev show-ref for-each-ref check-ignore diff-tree whatchanged count-objects version`)
/** Subcommands that only list when all their arguments look like this. */
const GIT_LISTS: ReadonlyMap<string, RegExp> = new Map([
  [
    'branch',
    /^(?:(?:-[arv]+|--(?:all|remotes|list|show-current|verbose))(?: |$))*$|^--(?:list|contains|merged) [^-]*$/,
  ],
  ['tag', /^$|^(?:-l|--list)(?: [^-]\S*)?$/],
  ['remote', /^(?:-v)?$|^get-url /],
  ['stash', /^(?:list|show)\b/],
  ['worktree', /^list\b/],
  ['reflog', /^$|^(?:show\b|-\d+$)/],
  ['config', /^(?:--(?:global|local) )?(?:--get\S*(?: \S+)?|--list|-l|\w+\.[\w.-]+)$/],
])
/** Subcommands that write inside `.git` only. Hooks aside, the work tree stays as it is. */
const GIT_BOOKKEEPING = words('add commit push fetch tag branch remote config notes')

const none = (pattern: RegExp) => (args: readonly string[]) => !args.some((arg) => pattern.test(arg))
const operands = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith('-'))

/** Programs that write no file given the right arguments. */
const CAREFUL_READERS: ReadonlyMap<string, (args: readonly string[]) => boolean> = new Map([
  ['find', none(/^-(?:delete|fprint|fls)/)],
  ['sort', none(/^(?:-[a-zA-Z]*o|--o|--com|\/[oO]$)/)],
  ['rg', none(/^--(?:pre|hostname-bin)/)],
  ['fd', none(/^(?:-[a-zA-Z]*[xX]|--exec)/)],
  ['tree', none(/^-[a-zA-Z]*[oR]/)],
  ['file', none(/^(?:-[a-zA-Z]*C|--co)/)],
  ['date', none(/^(?:-[a-zA-Z]*s|--s|\d)/)],
  ['base64', none(/^(?:-[a-zA-Z]*o|--o)/)],
  ['printf', none(/^-v/)],
  ['read', none(/^[^-]*[A-Z]/)],
  ['awk', none(/system|getline|@|^-[^Fv]|printf?\b[\s\S]{0,400}[>|]|[\s\S]{400}/)],
  ['uniq', (args) => operands(args).length <= 1 && !args.includes('-')],
  ['xxd', (args) => operands(args).length <= 1 && !args.includes('-')],
  ['env', (args) => args.length === 0],
  ['command', (args) => /^-[vV]$/.test(args[0] ?? '')],
  ['sed', sedOnlyPrints],
  ['git', gitOnlyReads],
])

const VERSIONED = words(
  'node npm pnpm yarn bun deno python python3 pip pip3 ruby php java javac rustc gcc clang make cmake',
)
const PLAIN_WRAPPERS = words('env timeout nice command builtin xargs stdbuf bash sh zsh dash pwsh powershell')
/** Upper-case variables such as `PATH` and `GIT_EXTERNAL_DIFF` can turn a reader into any program. */
const PLAIN_VARIABLE = /^(?:(?!env_|path$)[a-z_][a-z\d_]*|LC_\w+|LANG|TZ|NO_COLOR|FORCE_COLOR|COLUMNS|TERM|CI|IFS)$/

/** Programs that change nothing but the paths that they are given. */
const FILE_TOOLS = words('rm rmdir touch tee unlink remove-item tee-object out-file')
const HARMLESS = words('mkdir chmod kill pkill export unset printf date open')

const EDITORS = words('sed perl patch git cp mv tee set-content add-content')
/** Programs that say so, under their own name, whenever they fail. */
const UTILITIES = words(`cd pushd popd echo printf export set unset source . cat head tail tee sort sed rm cp mv mkdir
  touch chmod ln ls wc sleep true exit`)

const SED_ADDRESS = String.raw`(?:\d+|\$|/(?:[^/\\\n]|\\.)*/I?)`
const SED_RANGE = String.raw`${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?!? *`
const SED_PRINT = String.raw`[pdqn=l](?=[\s;}]|$)`
/** `s/a/b/g` with any delimiter, and with no flag that writes or runs anything. */
const SED_SUBSTITUTE = String.raw`s([/|#,:@])(?:(?:(?!\1)[^\\\n]|\\.)*\1){2}[gpiI\d]*(?=[;}\n]|$)`
const SED_COMMAND = new RegExp(String.raw`[\s;{}]*(?:${SED_RANGE})?(?:${SED_PRINT}|\{|${SED_SUBSTITUTE})[\s;}]*`, 'y')

function sedOnlyPrints(args: readonly string[]): boolean {
  if (args.some((arg) => arg.startsWith('-') && !/^(?:-[nErsuz]*e?|--quiet|--silent)$/.test(arg))) return false
  const given = args.filter((_, index) => /^-\w*e$/.test(args[index - 1] ?? ''))
  return (given.length > 0 ? given : operands(args).slice(0, 1)).every((script) => {
    SED_COMMAND.lastIndex = 0
    while (SED_COMMAND.lastIndex < script.length) if (!SED_COMMAND.test(script)) return false
    return true
  })
}

function gitOnlyReads(args: readonly string[]): boolean {
  const { name, rest, isPlain } = splitGit(args)
  if (!isPlain || rest.some((arg) => /^(?:--ou|--op|--ext-diff|-(?![GS])[a-zA-Z]*O)/.test(arg))) return false
  return GIT_READERS.has(name) || name === '' || (GIT_LISTS.get(name)?.test(rest.join(' ')) ?? false)
}

/** Whether the program itself only looks, whatever becomes of its output. */
export function onlyLooks({ program, args, opaque }: Step): boolean {
  if (program === '') return !opaque
  // `ForEach-Object Delete` calls a method.
  if (program === 'foreach-object') return args.length === 0
  if (VERSIONED.has(program)) return args.length === 1 && args[0] === '--version'
  return READERS.has(program) || (CAREFUL_READERS.get(program)?.(args) ?? false)
}

/** Whether a step certainly writes no file. */
export function readsOnly(step: Step): boolean {
  return (
    step.writes.length === 0 &&
    onlyLooks(step) &&
    !(step.dynamic && CAREFUL_READERS.has(step.program)) &&
    isSystemProgram(step.path) &&
    step.wrappers.every((wrapper) => PLAIN_WRAPPERS.has(wrapper)) &&
    step.env.every((name) => PLAIN_VARIABLE.test(name))
  )
}

/** Whether a step may change a source file of the workspace at `root`. */
export function mayChangeSource(step: Step, root?: string): boolean {
  const touchesSource = (typed: string): boolean => {
    const path = resolvePath(step.dir, typed, root)
    const isOutside = isAbsolute(path) && (root !== undefined || isTemporary(path))
    return !isOutside && isSource(path, 'added')
  }
  if (step.writes.some(touchesSource)) return true
  if (FILE_TOOLS.has(step.program)) return step.dynamic || operands(step.args).some(touchesSource)
  const git = step.program === 'git' ? splitGit(step.args) : undefined
  if (git?.isPlain && GIT_BOOKKEEPING.has(git.name)) return false
  return !onlyLooks(step) && !HARMLESS.has(step.program)
}

/** Whether a step is there to edit source, as opposed to merely being able to. */
export function editsSource(step: Step, root?: string): boolean {
  return (step.writes.length > 0 ? onlyLooks(step) : EDITORS.has(step.program)) && mayChangeSource(step, root)
}

/** Whether a step only serves the others: it moves about, shifts files or text, or sets variables. */
export function isPlumbing({ program, opaque }: Step): boolean {
  return program === '' ? !opaque : UTILITIES.has(program)
}
