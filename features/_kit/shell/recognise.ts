/** Decides whether one step is a check: a known runner, a task with a check's name, or a script that runs the code. */

import { fileKind, isLooseTest, isSource } from '../base/files.ts'
import { maskSecrets } from '../base/secrets.ts'
import { words } from '../base/words.ts'
import { isPlumbing, onlyLooks } from './effects.ts'
import type { CheckKind, Scope } from './facts.ts'
import { readArguments } from './flags.ts'
import { asksOnly, kindWithoutTests } from './idle.ts'
import { maskArguments } from './mask.ts'
import { baseName, isAbsolute, isTemporary, resolvePath } from './paths.ts'
import { kindOfName, runnersOf } from './runners.ts'
import { NAME_FILTERS, scopeOf } from './scope.ts'
import { onlyDefinesTests, onlyImports, readsFiles, subjectsOf } from './scripts.ts'
import type { Step } from './step.ts'
import { interpreterOf, programName } from './wrappers.ts'

export interface Context {
  /** The workspace's absolute path. */
  root?: string
  /** The text of the package.json script `name` of the folder `dir`. */
  script?: (dir: string, name: string) => string | undefined
  /** The text of a script file, by workspace-relative or absolute path. */
  read?: (path: string) => string | undefined
}

export interface Recognised {
  /** Undefined for a package script whose name says nothing; its text may. */
  kind: CheckKind | undefined
  scope: Scope
  /** It runs other programs, whose failures its exit code may hide. */
  indirect?: true
  /** The text of the package script that it runs. */
  body?: string
  /** As `Check.subjects`. */
  subjects?: string[]
  importOnly?: boolean
  /** It is the project's own program, and no script written to test it. */
  isProduct?: boolean
}

const PACKAGE_MANAGERS = words('npm pnpm yarn bun')
const TASK_RUNNERS = words('make gmake ninja just task mise rake turbo nx lerna composer deno poe invoke hatch')
const BUILD_TOOLS = words('mvn mvnw gradle gradlew sbt ant xcodebuild')
const INTERPRETERS = words('python node bun deno tsx ts-node ruby php perl lua Rscript julia elixir swift dart')
const SHELLS = words('bash sh zsh dash pwsh powershell')

const FOLDER_FLAGS = words('--prefix -C --dir --cwd --directory')
const TASK_VALUED =
  words(`-w --workspace --filter -F -f --file -pl -x -P --tests -scheme -project -workspace -configuration
  -destination -sdk -target -derivedDataPath -resultBundlePath -arch`)
const INTERPRETER_VALUED = words('-W -X -r --require --import --loader -I -d --env-file -ExecutionPolicy')
/** These look at the files that they are given, and follow no imports. */
const SYNTAX_CHECK = /^(?:node (?:--check|-c)|py_compile|ruby -c|php -l)$/
/** Scripts named for making a change, or for a chore. */
const CHORE =
  /^(?:apply|patch|edit|update|fix|replace|insert|modify|setup|install|deploy|release|publish|bump)(?:[_.-]|$)/

/** Scripts whose exit code is their answer. */
const REPRODUCTION = /repro|debug|bug|assert/i

/** The check that a step is, if it is one. */
export function recognise(step: Step, context: Context): Recognised | undefined {
  if (step.program === '' || step.args.some(asksOnly)) return undefined
  const dir = resolvePath('.', step.dir, context.root)
  const args = maskArguments(step.program, step.args, step.script)
  const place = { ...context, dir, inline: step.script }
  const found = recogniseWords(step.path, step.program, args, place) ?? packageCommand(step, args, place)
  const kind = found && kindWithoutTests(found.scope.tool, args)
  if (!found || !kind) return found
  // The flag keeps this run from standing for the one that does run the tests.
  const flags = [...found.scope.flags.filter((flag) => !/^(?:-c|--no-run)$/.test(flag)), '--no-run'].sort()
  return kind === 'none' ? undefined : { ...found, kind, scope: { ...found.scope, flags } }
}

/** A command that is named after one of the project's Python packages, such as `sphinx-build` in Sphinx. */
function packageCommand(step: Step, args: readonly string[], { dir, root, read }: Place): Recognised | undefined {
  const { program } = step
  const [name = ''] = program.split('-')
  if (args.length === 0 || onlyLooks(step) || isPlumbing(step) || /^(?:git|pip\d*)$/.test(program)) return undefined
  const isOwn = ['', 'src/'].some((folder) => read?.(`${folder}${name}/__init__.py`) !== undefined)
  return isOwn
    ? { kind: 'script', scope: scopeOf(program, args, dir, root), subjects: [name], isProduct: true }
    : undefined
}

type Place = Context & { dir: string; inline?: string }

function recogniseWords(path: string, name: string, args: readonly string[], place: Place): Recognised | undefined {
  const program = interpreterOf(name)
  const known = knownRunner(program, args, place)
  if (known) return known
  const runsFile = args.slice(0, 2).some((arg) => /\.[cm]?[jt]sx?$/.test(arg)) || place.inline !== undefined
  if (PACKAGE_MANAGERS.has(program) && !(program === 'bun' && runsFile)) return packageScript(program, args, place)
  if ((TASK_RUNNERS.has(program) && !(program === 'deno' && runsFile)) || BUILD_TOOLS.has(program))
    return task(program, args, place)
  if (program === 'node' && args[0] === '--run') return packageScript('npm', ['run', ...args.slice(1)], place)
  if (INTERPRETERS.has(program) || SHELLS.has(program)) return interpreted(program, args, place)
  return /[/\\]/.test(path) || /\.(?:py|sh|ps1)$/.test(path) ? scriptFile(path, args, place) : undefined
}

function knownRunner(program: string, args: readonly string[], { dir, root, read }: Place): Recognised | undefined {
  const positional = args.filter((arg) => !/^[-+]/.test(arg))
  const runner = runnersOf(program).find((row) =>
    row.words.every((word, index) => (word.startsWith('-') ? args.includes(word) : positional[index] === word)),
  )
  if (!runner || (args.length === 1 && /^-[vV]$/.test(args[0] ?? '') && runner.kind !== 'suite')) return undefined
  const rest = [...args]
  for (const word of runner.words) rest.splice(rest.indexOf(word), 1)
  const scope = scopeOf(runner.tool, rest, dir, root)
  // doctest is as silent about a file with no examples as about one whose examples pass.
  if (runner.tool === 'doctest' && scope.targets.every((path) => read?.(path)?.includes('>>>') === false))
    return { kind: 'suite', scope, body: '' }
  const files = SYNTAX_CHECK.test(runner.tool) ? scope.targets.map(baseName) : []
  const isExact = files.length > 0 && files.every((name) => /^[^*?$]+\.\w+$/.test(name))
  return { kind: runner.kind, scope, subjects: isExact ? files : undefined, isProduct: runner.kind === 'script' }
}

/** Separates the flag that names a folder, and the task names, from the other arguments. */
function splitTasks(args: readonly string[], place: Place): { dir: string; names: string[]; rest: string[] } {
  const result = { dir: place.dir, names: [] as string[], rest: [] as string[] }
  const isValued = (flag: string): boolean => [FOLDER_FLAGS, TASK_VALUED, NAME_FILTERS].some((set) => set.has(flag))
  for (const { flag, value = '', at } of readArguments(args, isValued)) {
    const arg = args[at] ?? ''
    if (flag === '--') return { ...result, rest: result.rest.concat(args.slice(at)) }
    if (flag && FOLDER_FLAGS.has(flag)) result.dir = resolvePath(place.dir, value || '.', place.root)
    else if (isValued(arg)) result.rest.push(`${arg === '--filter' && result.names.length === 0 ? '-F' : arg}=${value}`)
    else if (/^-|^\d+$|^\$/.test(arg)) result.rest.push(arg)
    else if (arg.includes('=')) result.rest.push(`-${arg}`)
    else result.names.push(arg)
  }
  return result
}

function packageScript(manager: string, typed: readonly string[], place: Place): Recognised | undefined {
  const args = typed[0] === 'workspace' ? ['-w', ...typed.slice(1)] : typed
  const { dir, names, rest } = splitTasks(args, place)
  const isExplicit = names[0] === 'run' || names[0] === 'run-script'
  const [first = '', ...targets] = names.slice(isExplicit || names[0] === 'exec' ? 1 : 0)
  const name = first === 't' ? 'test' : first
  if (!isExplicit && (name === 'ci' || (manager === 'npm' && name !== 'test'))) return undefined
  const body = place.script?.(dir, name)
  // pnpm, Yarn and Bun also start a package's programs by name.
  const direct =
    body === undefined && manager !== 'npm' && knownRunner(name, args.slice(args.indexOf(first) + 1), { ...place, dir })
  if (direct) return direct
  const scope = scopeOf(name === 'test' ? 'npm test' : `npm run ${name}`, [...targets, ...rest], dir, place.root)
  const isAbsent = place.script && body === undefined && rest.join() === '--if-present'
  return { kind: kindOfName(name), scope, indirect: true, body: isAbsent ? '' : body }
}

function task(typed: string, args: readonly string[], place: Place): Recognised | undefined {
  const program = typed.replace(/^(mvn|gradle)w$|^g(make)$/, '$1$2')
  const { dir, names: all, rest } = splitTasks(args, place)
  const names = all.filter((name) => !/^(?:run|run-script|run-many|task|clean)$/.test(name))
  const kinds = names.map((name): CheckKind | undefined => {
    if (/^(?:make|ninja|gradle) check$|^mvn verify$/.test(`${program} ${name}`)) return 'suite'
    if (/^(?:make|ninja) all$|^mvn (?:package|install)$|^xcodebuild archive$/.test(`${program} ${name}`)) return 'build'
    return kindOfName(name)
  })
  const buildsByDefault = all.length === 0 && /^(?:make|ninja|xcodebuild|ant)$/.test(program)
  const kind = buildsByDefault ? 'build' : program === 'rake' && all.length === 0 ? 'suite' : strongest(kinds)
  if (!kind) return undefined
  const isPath = (name: string): boolean => /\/|\.\w+$/.test(name)
  const tool = [program, ...names.filter((name) => !isPath(name))].join(' ')
  const scope = scopeOf(tool, [...rest, ...names.filter(isPath)], dir, place.root)
  return { kind, scope, indirect: true }
}

function interpreted(interpreter: string, args: readonly string[], place: Place): Recognised | undefined {
  const isStart = (arg = ''): boolean => arg === '-m' || arg === place.inline || !/^-|^run$|^eval$/.test(arg)
  const read = [...readArguments(args, (flag) => INTERPRETER_VALUED.has(flag))]
  const at = read.find(({ at }) => isStart(args[at]))?.at ?? args.length
  const [first, ...rest] = args.slice(at)
  if (first === '-m') return pythonModule(rest, place)
  if (first !== undefined && first !== place.inline && !args.slice(0, at).includes('-')) {
    if (interpreter === 'perl' && args.slice(0, at).some((arg) => /^-\w*[ieE]/.test(arg))) return undefined
    const name = programName(first)
    return (
      knownRunner(name, rest, place) ??
      knownRunner(name.replace(/\.[cm]?js$/, ''), rest, place) ??
      scriptFile(first, rest, place, interpreter)
    )
  }
  if (place.inline === undefined || SHELLS.has(interpreter)) return undefined
  const subjects = subjectsOf(interpreter, place.inline)
  if (subjects?.length === 0) return undefined
  const scope = scopeOf(`${interpreter} ${maskSecrets(place.inline).trim().replace(/\s+/g, ' ')}`, [], place.dir)
  return { kind: 'script', scope, subjects, importOnly: onlyImports(interpreter, place.inline) }
}

function pythonModule([module = '', ...args]: readonly string[], place: Place): Recognised | undefined {
  if (module === 'coverage' && args[0] === 'run') return interpreted('python', args.slice(1), place)
  const known = knownRunner(module, args, place)
  if (
    known ||
    /^(?:pip|venv|ensurepip|coverage|black|isort|ruff|json\.tool|http\.server|site|pydoc|django)$/.test(module)
  )
    return known
  return {
    kind: module === 'build' ? 'build' : 'script',
    scope: scopeOf(`python -m ${module}`, args, place.dir, place.root),
    isProduct: true,
  }
}

function scriptFile(typed: string, args: readonly string[], place: Place, given?: string): Recognised | undefined {
  const path = resolvePath(place.dir, typed, place.root)
  const name = baseName(path)
  if (
    isAbsolute(path) &&
    !isTemporary(path) &&
    (place.root !== undefined || /^\/(?:usr|bin|opt)\/|\/\.\w+\//.test(path))
  )
    return undefined
  if (/(?:^|\/)(?:node_modules\/\.bin|\.?venv|vendor\/bin)\//.test(path)) return undefined
  const scope = scopeOf(path, args, place.dir, place.root)
  const isScratch = isTemporary(path) || !isSource(path, 'added') || isLooseTest(path)
  const isCode = /\.(?:py|[cm]?[jt]sx?|rb|php|pl|lua)$/.test(name)
  const named = /^checks?\.(?:sh|bash|ps1)$/.test(name) ? 'suite' : kindOfName(name)
  // `check.py` may be the product itself, but `check.sh` and `scripts/check.py` are wrappers.
  const isWrapper = !isCode || /^(?:scripts?|bin|tools|ci)\//.test(path) || /^(?:run[-_]?tests?|build)\./.test(name)
  const text = isCode ? place.read?.(path) : undefined
  if (!isWrapper && name.endsWith('.py') && fileKind(path) === 'test' && onlyDefinesTests(text ?? ''))
    return { kind: 'suite', scope, body: '' }
  if (!isScratch && named && isWrapper) return { kind: named, scope, indirect: true }
  if (!isScratch && isCode && named === 'suite' && fileKind(path) !== 'source')
    return { kind: 'suite', scope, indirect: true }
  const own = isLooseTest(path) ? [] : [name]
  const isShell = /\.(?:sh|bash|ps1)$/.test(name) || SHELLS.has(given ?? '')
  const isProduct = !isShell && !(isCode && isScratch) && named === undefined && !REPRODUCTION.test(name)
  if (text !== undefined && (isScratch || (!CHORE.test(name) && !readsFiles(text)))) {
    const interpreter = given ?? (name.endsWith('.py') ? 'python' : 'node')
    const subjects = subjectsOf(interpreter, text)
    if (subjects?.length === 0 && own.length === 0) return undefined
    // A product's entry file may be one import too, of the module that does the work.
    const importOnly = isScratch && args.length === 0 && onlyImports(interpreter, text)
    return { kind: 'script', scope, subjects: subjects && [...subjects, ...own], importOnly, isProduct }
  }
  const isChore =
    CHORE.test(name) || name === 'configure' || (isShell && !isScratch && !/^(?:run|main|demo|start)\b/.test(name))
  return { kind: 'script', scope, subjects: isChore ? own : undefined, isProduct }
}

/** The kind that proves the most. */
export function strongest(kinds: readonly (CheckKind | undefined)[]): CheckKind | undefined {
  return (['suite', 'script', 'build', 'lint'] as const).find((kind) => kinds.includes(kind))
}

/** Whether a check executes the project's code, where a build or a lint only reads it. */
export function runsCode({ kind }: { kind: CheckKind }): boolean {
  return kind === 'suite' || kind === 'script'
}
