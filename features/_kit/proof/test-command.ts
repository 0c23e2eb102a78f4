/** A project's own checks, where its files make them plain. */
import { join } from 'node:path'
import { isPlumbing } from '../shell/effects.ts'
import { parseShell } from '../shell/parse.ts'
import { stepKey } from '../shell/scope.ts'
import { type Files, filesIn, type Originals } from './project-files.ts'
import { fixes, makeTasks, packageTasks, type Task, watches } from './project-tasks.ts'

/** The names that projects give to each check, the likeliest first. */
const NAMES = {
  build: ['build', 'compile', 'all'],
  typecheck: ['typecheck', 'type-check', 'check:types', 'check-types', 'test:types', 'types', 'tsc', 'mypy'],
  lint: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'vet', 'check'],
}

/** A file that shows how the project's Python tools are started, and what goes before their names. */
const PYTHON_PREFIXES = [
  ['uv.lock', 'uv run '],
  ['poetry.lock', 'poetry run '],
] as const

/** The programs that run a build system's own suite. */
const RUNS_SUITE = /^(?:ctest|(?:meson|ninja|cmake|make|mvnw?|gradlew?) (?:.* )?(?:test|check|verify))\b/
const MAX_SUBFOLDERS = 50

/** What a project's files say. */
function look({ has, read, list }: Files) {
  const text = (file: string): string => read(file).replace(/^[ \t]*#.*/gm, '')
  const says = (file: string, pattern: RegExp): boolean => pattern.test(text(file))
  const python = (tool: string): string =>
    has(`.venv/bin/${tool}`) ? `.venv/bin/${tool}` : (PYTHON_PREFIXES.find(([file]) => has(file))?.[1] ?? '') + tool
  return { has, text, says, list, python }
}
type Project = ReturnType<typeof look>

const commandTask = (run: string, from: string): Task => ({ run, from, steps: parseShell(run) })

/** The command and the file that shows it: `{command: 'npm test', from: 'package.json'}`. */
export function findTestCommand(root: string, originals?: Originals): { command: string; from: string } | undefined {
  const task = testTask(filesIn(root, originals))
  return task && { command: task.run, from: task.from }
}

function testTask(files: Files): Task | undefined {
  const project = look(files)
  const scripts = packageTasks(files)
  const script =
    scripts('test') && ['test', 'test:ci', 'test:run', 'test:unit'].map(scripts).find((task) => task && !watches(task))
  if (script) return script
  const language = languageSuite(project)
  if (language) return language
  const make = ['test', 'check'].map(makeTasks(files)).find(Boolean)
  const suite = buildSystemSuite(project)
  // Beside a real suite, a Makefile's `test` is often a demo. One that runs that suite knows best how to.
  const runsSuite = make?.steps.some(({ program, args }) => RUNS_SUITE.test([program, ...args].join(' ')))
  return runsSuite ? make : (suite ?? make)
}

function languageSuite({ has, says, list, python }: Project): Task | undefined {
  const pytest =
    ['pytest.ini', 'conftest.py'].find(has) ??
    ['pyproject.toml', 'setup.cfg', 'tox.ini'].find((file) => says(file, /^\[(?:tool[.:])?pytest/m)) ??
    ['tests/', 'test/', './'].find((folder) => list(folder).some((file) => /^test_.*\.py$|_test\.py$/.test(file)))
  if (pytest) return commandTask(python('pytest'), pytest)
  if (has('Cargo.toml')) return commandTask('cargo test', 'Cargo.toml')
  return has('go.mod') ? commandTask('go test ./...', 'go.mod') : undefined
}

function buildSystemSuite(project: Project): Task | undefined {
  const { has, says } = project
  if (declares(project, 'CMakeLists.txt', /\b(?:\w*add_test|\w+_discover_tests|gtest_add_tests) *\(/i)) {
    const dir = buildFolder(project, 'CMakeCache.txt')
    const run = `cmake -S . -B ${dir} && cmake --build ${dir} && ctest --test-dir ${dir} --output-on-failure`
    return commandTask(run, 'CMakeLists.txt')
  }
  if (declares(project, 'meson.build', /^[ \t]*test *\(/m)) {
    const dir = buildFolder(project, 'meson-info')
    return commandTask(`meson setup ${dir} && meson test -C ${dir} --print-errorlogs`, 'meson.build')
  }
  if (has('pom.xml') && (has('src/test') || says('pom.xml', /<module>/)))
    return commandTask(`${has('mvnw') ? './mvnw' : 'mvn'} -B test`, 'pom.xml')
  const gradle =
    ['settings.gradle', 'settings.gradle.kts'].find((file) => says(file, /^[ \t]*include\b/m)) ??
    ['build.gradle', 'build.gradle.kts'].find((file) => has(file) && has('src/test'))
  return gradle ? commandTask(`${has('gradlew') ? './gradlew' : 'gradle'} test --continue`, gradle) : undefined
}

/** Whether a build file, or one in a folder that it takes in, matches. */
function declares({ text }: Project, file: string, pattern: RegExp): boolean {
  const folders = ['.']
  for (const folder of folders) {
    const source = text(join(folder, file))
    if (pattern.test(source)) return true
    for (const [, inner = ''] of source.matchAll(/\b(?:add_subdirectory|subdir) *\( *['"]?([\w/-]+)/gi))
      if (folders.length < MAX_SUBFOLDERS) folders.push(join(folder, inner))
  }
  return false
}

/** `build` if Git ignores it and nothing else uses it. Otherwise a dot-folder, whose products are not taken for source. */
function buildFolder({ has, says }: Project, marker: string): string {
  const isIgnored = says('.gitignore', /^(?:\/|\*\*\/|\*)?(?:b|\[[Bb]{2}\])uild\*?\/?\*?\r?$/m)
  return isIgnored && (!has('build') || has(`build/${marker}`)) ? 'build' : '.build'
}

/** The checks that a project's tools imply when it has no task of that name. Each needs its tool's own configuration. */
function impliedChecks({ has, says, python }: Project): Record<keyof typeof NAMES, string | false> {
  const configures = (tool: string, ...files: string[]): boolean =>
    files.some(has) ||
    ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((file) => says(file, new RegExp(`^\\[(?:tool\\.)?${tool}\\b`, 'm')))
  const usesClippy = has('clippy.toml') || has('.clippy.toml') || says('Cargo.toml', /lints\.clippy\]/)
  return {
    build: (has('Cargo.toml') && 'cargo build') || (has('go.mod') && 'go build ./...'),
    typecheck:
      (configures('mypy', 'mypy.ini', '.mypy.ini') && `${python('mypy')} .`) ||
      (configures('pyright', 'pyrightconfig.json') && python('pyright')),
    lint:
      (configures('ruff', 'ruff.toml', '.ruff.toml') && `${python('ruff')} check .`) ||
      (configures('flake8', '.flake8') && python('flake8')) ||
      (usesClippy && 'cargo clippy') ||
      (['.golangci.yml', '.golangci.yaml', '.golangci.toml'].some(has) && 'golangci-lint run'),
  }
}

/** The project's own build, typecheck, lint and test commands, in running order. None watches, fixes or repeats another. */
export function draftChecks(root: string): { name: string; run: string }[] {
  const files = filesIn(root)
  const [scripts, targets] = [packageTasks(files), makeTasks(files)]
  const test = testTask(files)
  const implied = impliedChecks(look(files))
  const work = ({ steps }: Task): string[] => steps.filter((step) => !isPlumbing(step)).map(stepKey)
  const isCheck = (task: Task | undefined): task is Task =>
    !!task && !watches(task) && !fixes(task) && work(task).length > 0
  const drafts = (['build', 'typecheck', 'lint'] as const).flatMap((name) => {
    // A script named `all` runs everything, and a target named `check` runs the tests.
    const own = [
      ...NAMES[name].filter((alias) => alias !== 'all').map(scripts),
      ...NAMES[name].filter((alias) => alias !== 'check').map(targets),
    ].find(isCheck)
    const run = implied[name]
    return own ? { name, task: own } : run ? { name, task: commandTask(run, '') } : []
  })
  const all = test ? [...drafts, { name: 'test', task: test }] : drafts
  const covers = (outer: Task, inner: Task): boolean => work(inner).every((key) => work(outer).includes(key))
  const isRepeat = (task: Task, at: number): boolean =>
    task !== test &&
    all.some(
      ({ task: other }, place) =>
        place !== at && covers(other, task) && (place < at || other === test || !covers(task, other)),
    )
  return all.filter(({ task }, at) => !isRepeat(task, at)).map(({ name, task }) => ({ name, run: task.run }))
}
