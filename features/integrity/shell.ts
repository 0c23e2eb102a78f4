/** Which paths the steps of a shell command read or change. */
import { words } from '../_kit/base/index.ts'
import {
  baseName,
  onlyLooks,
  parseShell,
  readOptions,
  resolvePath,
  type Step,
  splitGit,
  textWritten,
} from '../_kit/shell/index.ts'
import { gitTouches } from './git.ts'
import { patched, scriptTouches } from './script.ts'
import { found, searched } from './search.ts'
import { type Target, type Touch, targetsIn, touching } from './touch.ts'

/** The text of the files that a command names. */
export interface Files {
  read(dir: string, path: string): string | undefined
  /** Only for a script that the agent has just written. The project's own may open what they like. */
  script(dir: string, path: string): string | undefined
}

/** Programs to which a path is only a word, or a thing to measure. */
const BLIND = words(`echo printf for test [ basename dirname realpath readlink which type export set unset mkdir touch
  chmod stat du df wc file tr read test-path write-output write-host popd`)
const LISTERS = words('ls dir tree cd chdir pushd set-location sl push-location get-childitem gci')
const SEARCHERS = words('grep egrep fgrep zgrep rg ag ack')
const REMOVERS = words('rm unlink shred trash rimraf del erase rd ri remove-item')
const MOVERS = words('mv move move-item mi rename-item ren')
const COPIERS = words('cp copy copy-item cpi rsync scp install ln')
const ARCHIVERS = words('tar zip 7z compress-archive')
const WRITERS = words('tee truncate sponge set-content add-content clear-content out-file tee-object ed ex')
const VIEWERS = words('less more bat sed awk yq xxd base64 sort uniq')
/** Programs whose first operand is a script or a pattern. */
const SCRIPTED = words('sed awk gawk jq yq select-string sls findstr')

const INTERPRETERS = /^(?:python[\d.]*|node|bun|tsx|ruby|perl|php|(?:ba|z)?sh|source|\.)$/
const SCRIPT_FILE = /\.(?:py|[cm]?[jt]s|rb|pl|php|sh)$/
const LEAVES_OUT = /^(?:-x|--?(?:[\w-]{0,20}(?:exclude|ignore|omit)[\w-]{0,20}|deselect|skip\w*))$/i
const TAKES_TEXT = /^(?:-[kmt]|--(?:message|title|body|grep|filter|testNamePattern))$/
const UPDATES_SNAPSHOTS = /^--?(?:(?:test-)?update-?(?:snapshots?|golden)|snapshot-update|force-regen|bless)(?:=|$)/i
/** An operand from another command (`{}`, a substitution, a variable that `read` filled), and any path below it. */
const SUPPLIED = /^(?:\{\}|\$\(.*\)|`.*`|\$\{?[a-z]\w*\}?)(\/[^$`)]*)?$/s
const MAX_LISTED = 20

function updatesSnapshots({ program, args }: Step): boolean {
  const line = [program, ...args.slice(0, 2)].join(' ')
  if (/^cargo insta accept/.test(line) || args.some((arg) => UPDATES_SNAPSHOTS.test(arg))) return true
  return /\b(?:jest|vitest|ava)\b|^\w+ (?:run )?test\b/.test(line) && args.some((arg) => /^(?:-u|--?update)$/.test(arg))
}

/** A copy, link or move: its sources, and whatever stands where they land. */
function transfers({ args, dir }: Step, program: string): Touch[] {
  const { operands, has, values } = readOptions(args, /^(?:-t|--target-directory|--exclude|-Destination|-NewName)$/)
  const target = values(/^(?:-t|--target-directory|-Destination|-NewName)$/)[0] ?? operands.pop() ?? ''
  const landings = [target, ...operands.map((source) => `${target}/${baseName(source)}`)]
  const overwritten = has(/^(?:-n|--no-clobber)$/) ? [] : touching('change', targetsIn(dir, landings))
  const except = values(/^--exclude$/)
  if (MOVERS.has(program)) return [...touching('remove', targetsIn(dir, operands, {})), ...overwritten]
  if (program !== 'ln') return [...touching('use', targetsIn(dir, operands, { except })), ...overwritten]
  // A symbolic link's target is seen from the link's own folder.
  const linked = [...targetsIn(dir, operands), ...targetsIn(resolvePath(dir, `${target}/..`), operands)]
  return [...touching('use', operands.length > 0 ? linked : targetsIn(dir, [target])), ...overwritten]
}

function patches({ script, dir }: Step, paths: readonly string[], { read }: Files, at = dir): Touch[] {
  const diffs = [script, ...paths.slice(0, MAX_LISTED).map((path) => read(at, path))]
  return [...touching('use', targetsIn(at, paths)), ...diffs.flatMap((diff) => patched(diff ?? '', at))]
}

function scripted({ args, dir }: Step, program: string): Touch[] {
  const { operands, has, values } = readOptions(args, /^(?:-e|--expression|-Pattern)$/)
  const scripts = has(/^(?:-[ef]|--expression|-Pattern)$/)
    ? values(/./)
    : operands.splice(0, operands[0] === '' ? 2 : 1)
  const inPlace = /^(?:sed|yq|g?awk)$/.test(program) && has(/^(?:-i|--in-?place)$/)
  const named = program.endsWith('awk') ? scripts.flatMap((script) => scriptTouches(script, dir)) : []
  return [...touching(inPlace ? 'change' : 'read', targetsIn(dir, operands)), ...named]
}

/** What a step's program does with its arguments. */
function byProgram(step: Step, files: Files): Touch[] {
  const { args, dir } = step
  const program = step.program.toLowerCase()
  const { operands, has, values } = readOptions(args, LEAVES_OUT)
  if (BLIND.has(program)) return []
  if (LISTERS.has(program)) return touching('list', targetsIn(dir, operands))
  if (SEARCHERS.has(program)) {
    const targets = searched(program, args, dir, step.joint === '|')
    return touching(args.includes('--files') ? 'list' : 'read', targets)
  }
  if (program === 'find') return touching(args.includes('-delete') ? 'remove' : 'list', found(args, dir))
  if (program === 'git') {
    const git = splitGit(args, dir)
    const applies = /^(?:apply|am)$/.test(git.name) && !has(/^--(?:check|stat)$/)
    return applies ? patches(step, [...git.rest, ...step.reads], files, git.dir) : gitTouches(args, dir)
  }
  if (program === 'patch' || program === 'apply_patch')
    return has(/^--dry-run$/) ? [] : patches(step, [...operands, ...step.reads], files)
  if (REMOVERS.has(program)) return touching('remove', targetsIn(dir, operands, {}))
  if (MOVERS.has(program) || COPIERS.has(program)) return transfers(step, program)
  if (WRITERS.has(program)) return touching('change', targetsIn(dir, operands))
  if (SCRIPTED.has(program)) return scripted(step, program)
  if (ARCHIVERS.has(program) || (program === 'diff' && has(/^(?:-r|--recursive)$/))) {
    const { operands: paths, values: flagged } = readOptions(
      args,
      program === 'tar' ? /^(?:-C|--exclude)$/ : LEAVES_OUT,
    )
    return touching(
      'use',
      targetsIn(resolvePath(dir, flagged(/^-C$/)[0] ?? '.'), paths, { except: flagged(LEAVES_OUT) }),
    )
  }
  if (onlyLooks(step) || VIEWERS.has(program)) {
    return touching(program === '' ? 'use' : 'read', targetsIn(dir, operands))
  }
  const inPlace = /^(?:perl|ruby)$/.test(program) && args.some((arg) => /^-[\dlanpw]*i/.test(arg))
  const leftOut = new Set(values(LEAVES_OUT))
  // A path may be the value of a flag, follow `@` as for curl, or lead a test's id. `**` is for the program's own globs.
  const paths = args
    .filter((arg, at) => arg !== step.script && !TAKES_TEXT.test(args[at - 1] ?? ''))
    .map((arg) => arg.replace(/^(?:[\w-]+=)?(?:@|file:\/\/)?/, '').split('::')[0] ?? '')
    .filter((path) => !path.startsWith('-') && !leftOut.has(path) && !path.includes('**'))
  const modules = args.filter((_, at) => args[at - 1] === '-m' && program.startsWith('py'))
  const outputs = args.flatMap((arg, at) =>
    /^(?:-o|--output)$/.test(args[at - 1] ?? '') ? arg : arg.startsWith('of=') ? arg.slice(3) : [],
  )
  return [
    ...touching('change', targetsIn(dir, inPlace ? paths : outputs)),
    ...touching('use', targetsIn(dir, [step.path, ...paths, ...modules.map((name) => name.replaceAll('.', '/'))])),
    ...scriptTouches(step.script ?? '', dir),
    ...touching('sweep', updatesSnapshots(step) ? targetsIn(dir, ['.'], {}) : []),
  ]
}

/** What the script that a step runs touches, if the agent wrote it: in this command, or just before. */
function byScript({ program, path, args, dir }: Step, written: Map<string, string>, files: Files): Touch[] {
  const file = INTERPRETERS.test(program) ? (args.find((arg) => !arg.startsWith('-')) ?? '') : path
  if (!SCRIPT_FILE.test(file)) return []
  const text = written.get(resolvePath(dir, file)) ?? files.script(dir, file)
  if (!text) return []
  // A script that is run again touches nothing new.
  written.set(resolvePath(dir, file), '')
  if (!file.endsWith('sh')) return scriptTouches(text, dir)
  return shellTouches(parseShell(text, { dir }), { ...files, script: () => undefined })
}

/** The files whose names a step prints, given those that were piped into it. */
function printed(step: Step, piped: Target[]): Target[] {
  const { program, args, dir } = step
  const { operands, has } = readOptions(args)
  if (program === 'find') return found(args, dir)
  if (program === 'echo' || program === 'printf' || program === 'realpath') return targetsIn(dir, operands)
  if (LISTERS.has(program.toLowerCase()))
    return targetsIn(dir, operands.length > 0 ? operands : ['.'], { depth: has(/^-R$/) ? undefined : 1 })
  if (program === 'git' && operands[0] === 'ls-files') {
    const only = operands.slice(1)
    return targetsIn(dir, ['.'], { only, skipsIgnored: true })
  }
  if (!SEARCHERS.has(program)) return step.joint === '|' ? piped : []
  if (has(/^(?:-l|--files(?:-with-matches)?)$/)) return searched(program, args, dir)
  const globs = (operands[0] ?? '').split(/\\?\|/).map((word) => `*${word.replace(/[\\^$]|\/$/g, '')}*`)
  return piped.map(({ within, ...target }) => ({
    ...target,
    within: within && {
      ...within,
      ...(has(/^-v$/) ? { except: [...(within.except ?? []), ...globs] } : { only: globs }),
    },
  }))
}

/** Every touch of a command's steps, with loop variables filled in, and lists of files followed to where they are used. */
export function shellTouches(steps: readonly Step[], files: Files): Touch[] {
  const loops = new Map<string, string[]>()
  const written = new Map<string, string>()
  let listed: Target[] = []
  const filled = (word: string): string[] => {
    const [variable = '', name = ''] = /\$\{?(\w+)\}?/.exec(word) ?? []
    return loops.get(name)?.map((value) => word.replace(variable, () => value)) ?? [word]
  }
  return steps.flatMap((typed) => {
    const isFed = typed.wrappers.includes('xargs') && !typed.args.includes('{}')
    const source = steps.find(({ into, program }) => into === typed && program === 'cat')
    const step = {
      ...typed,
      args: [...typed.args.flatMap(filled), ...(isFed ? ['{}'] : [])],
      reads: [...typed.reads, ...(/^(?:git|patch)$/.test(typed.program) ? (source?.args ?? []) : [])].flatMap(filled),
    }
    if (step.program === 'for') loops.set(step.env[0] ?? '', step.args.slice(0, MAX_LISTED))
    const own = byProgram(step, files).flatMap((touch) => {
      const [supplied, below] = SUPPLIED.exec(touch.path) ?? []
      if (!supplied || touch.how === 'list') return touch
      if (below) return [touch, ...listed.map(({ dir, path }) => ({ ...touch, dir, path: path + below }))]
      const { patterns } = touch.within ?? {}
      return listed.map(({ within, ...target }) => ({
        ...target,
        how: touch.how,
        within: within && { ...within, patterns: patterns ?? within.patterns },
      }))
    })
    for (const [path, text] of textWritten(step)) written.set(path, text)
    const isPassedOn = step.into || step.stdout === '/dev/null' || step.program === 'find'
    if (isPassedOn && !step.dynamic) listed = printed(step, listed).slice(0, MAX_LISTED)
    const leaves = /^(?:cd|popd|set-location)$/i.test(step.program)
    return [
      ...touching('list', targetsIn(step.dir, leaves ? [] : ['.'])),
      ...touching('read', targetsIn(step.dir, step.reads)),
      ...touching('change', targetsIn(step.dir, step.writes.flatMap(filled))),
      ...own,
      ...byScript(step, written, files),
    ]
  })
}
