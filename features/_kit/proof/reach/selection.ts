/** Which files a run starts from: the tests that its arguments pick, or its script. In doubt it picks more. */

import { posix } from 'node:path'
import { picomatch } from '../../base/libraries.ts'
import { upFrom } from '../../base/paths.ts'
import { either } from '../../base/patterns.ts'
import { resolvePath } from '../../shell/paths.ts'
import { PYTEST_SETTINGS } from '../run-documents.ts'
import { C, GO, JAVASCRIPT, JVM, type Language, languageOf, PYTHON, RUST, SHELL, stemOf } from './languages.ts'
import { packageOf } from './packages.ts'
import { type Run, valuesOf } from './runs.ts'
import { isWithin, type Source, type Survey } from './survey.ts'
import { testFoldersOf } from './test-folders.ts'
import { modulesOf } from './walk.ts'

/** Flags that leave tests out in a way that is not followed here. */
const NARROWS = new RegExp(
  either(
    /^-[mELIeP]=/,
    /^--?(?:short|skip|ignore|ignore-glob|deselect|exclude\w*|test-skip-pattern|shard)(?:=|$)/,
    /^--?(?:lf|last-failed|rerun-failed|changed\w*|only\w*|test-only)(?:=|$)/,
    /^--?(?:testPath\w+|project|selectProjects|lib|bins?|doc|test|example)(?:=|$)/,
    /^--?(?:suite|testsuite|tag|group|tests-regex|label-regex)(?:=|$)/,
  ),
)
const OWN_TAG = /^\/\/go:build (integration|e2e|slow|acceptance|functional|manual)$/m
const RUNNER_SETUP = /^(?:(?:jest|vitest|vite|ava)\.(?:config|setup|workspace)\.\w+|\.mocharc\.\w+|\.rspec)$/
const SETUP_LINE =
  /(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|preload|"require"|pytest11\]|addopts|SETTINGS_MODULE)[^\]}]{0,300}/g

/** Where a test may lie though its name does not say so, and what it then holds. */
const UNNAMED_TESTS = new Map([
  [RUST, [/\.rs$/, /#\[(?:\w+::)?\w*test|^[ \t]*\/\/[/!] ```/m]],
  [
    JAVASCRIPT,
    [
      /(?:^|\/)(?:tests?|__tests__|spec)\/(?!.*(?:fixture|node_modules))/,
      /^[ \t]*(?:\w+\.)?(?:describe|it|test|suite)\b[.(]/m,
    ],
  ],
])

export interface Selection {
  /** Undefined when they cannot be told. */
  starts?: string[]
  inline?: Source
  /** The tests among them. */
  tests: string[]
  /** It leaves out some of the tests of a file, or tests that are counted among its starts. */
  isFiltered: boolean
}

/** The folder whose tests a runner looks for. Build systems are run in a build tree, and test the source above it. */
export function homeOf(survey: Survey, run: Run): string {
  if (run.language === C) return '.'
  return run.language === RUST || run.language === JVM ? packageOf(survey, run.dir).dir : run.dir
}

/** The arguments that pick tests, as opposed to those that name a build tree or ask for everything. */
function targetsOf(survey: Survey, run: Run): string[] {
  if (run.tool === 'ctest') return []
  if (run.language === C) return run.targets.filter((path) => !survey.stat(path)?.isDirectory())
  if (run.language !== GO) return run.targets
  if (run.targets.length === 0) return [run.dir]
  // A package may be named by its import path.
  const { dir, name } = packageOf(survey, run.dir)
  const module = posix.join(run.dir, name)
  const targets = run.targets.map((path) =>
    isWithin(module, path) && !survey.stat(module) ? posix.join(dir, posix.relative(module, path)) : path,
  )
  return targets.join() === posix.join(run.dir, '...') ? [] : targets
}

/** Whether these patterns or flags leave tests out. The pattern `.` matches every name. */
function narrows(names: readonly string[], flags: readonly string[]): boolean {
  return names.some((name) => name !== '.') || flags.some((flag) => NARROWS.test(flag))
}

/** Whether a run is of every test in its folder. */
export function isUnfiltered(survey: Survey, run: Run): boolean {
  const isPattern = run.tool === 'unittest' && valuesOf(run, '-p').length > 0
  const isNarrowed = narrows(run.names, run.flags) || isPattern
  return run.kind === 'suite' && run.form === 'runner' && !isNarrowed && targetsOf(survey, run).length === 0
}

/** Whether Cargo is asked for every member of its workspace. */
export function takesWorkspace({ flags }: Run): boolean {
  return flags.includes('--workspace') || flags.includes('--all')
}

/** Whether a file lies where a run looks. Go and Cargo stay out of the modules and crates inside their own. */
export function looksAt(survey: Survey, run: Run, path: string): boolean {
  const home = homeOf(survey, run)
  if (!isWithin(home, path)) return false
  if (run.language !== GO && run.language !== RUST) return true
  const { manifest, dir } = packageOf(survey, home)
  const takesAll = takesWorkspace(run) || /^default-members/m.test(manifest)
  if (run.language === RUST && (takesAll || !/^\[package\]/m.test(manifest))) return true
  const marker = run.language === GO ? 'go.mod' : 'Cargo.toml'
  const isMarked = (folder: string): boolean =>
    survey.once(`${folder}/${marker}`, () => survey.stat(posix.join(folder, marker)) !== undefined)
  const owner = upFrom(posix.dirname(path)).find(isMarked)
  return owner === undefined || isWithin(owner, dir) || (run.language === GO && !isMarked(dir))
}

/** Whether a Go file is compiled only under a tag of the project's own, which the run does not give. */
export function lacksTag(survey: Survey, run: Run, path: string): boolean {
  const tag = OWN_TAG.exec(survey.text(path)?.slice(0, 2000) ?? '')?.[1]
  return run.tool === 'go test' && tag !== undefined && !`${run.flags} ${run.targets}`.includes(tag)
}

/** The test files of a language. Rust and JavaScript have some that only their text tells. */
export function testsIn(survey: Survey, language: Language): Promise<string[]> {
  return survey.once(`tests ${language.extensions}`, async () => {
    const tests = new Set(await survey.filter((path) => languageOf(path) === language, await survey.tests()))
    const [place, sign] = UNNAMED_TESTS.get(language) ?? []
    if (!place || !sign) return [...tests]
    const mayBeOne = (path: string): boolean => place.test(path) && languageOf(path) === language && !tests.has(path)
    for (const path of await survey.filter(mayBeOne)) {
      const text = (await survey.open(path))?.text
      if (text === undefined || sign.test(text)) tests.add(path)
    }
    return [...tests]
  })
}

/** What a run starts from. */
export async function selectionOf(survey: Survey, run: Run): Promise<Selection> {
  const { language } = run
  if (!language) return { tests: [], isFiltered: true }
  if (run.form !== 'runner' || run.kind !== 'suite') {
    const program = await programOf(survey, run, language)
    const all = new Set(await survey.tests())
    return {
      ...program,
      tests: program.starts?.filter((path) => all.has(path)) ?? [],
      isFiltered: run.targets.length > 0,
    }
  }
  const all = await testsIn(survey, language)
  const targets = targetsOf(survey, run)
  // Cargo's and Meson's arguments are names of tests.
  const areNames = language === RUST || language === C
  const names = [...run.names, ...(areNames ? targets.map((path) => posix.basename(path)) : [])]
  const byTarget = areNames ? undefined : await pickByTargets(survey, run, targets, all)
  const folders = testFoldersOf(survey, run)
  const isLookedAt = (path: string): boolean =>
    folders.length > 0 ? folders.some((folder) => isWithin(folder, path)) : looksAt(survey, run, path)
  const inScope = byTarget ?? (await survey.filter(isLookedAt, all))
  const kept = await withoutBrowserTests(survey, run, await survey.filter(keptByFlags(run), inScope))
  const tests = await pickByNames(survey, names, kept.length > 0 ? kept : inScope)
  const isFiltered =
    narrows(names, run.flags) ||
    targets.some((path) => /::|:\d+$/.test(path)) ||
    (targets.length > 0 && (!byTarget || (run.tool === 'unittest' && targets.some((path) => /\.[A-Z]/.test(path)))))
  if (tests.length === 0) return { tests, isFiltered }
  const besides = language === GO ? await goTestsBeside(survey, tests, all) : []
  const setup = setupOf(survey, run, tests)
  return { starts: [...setup.files, ...besides, ...tests], inline: setup.inline, tests, isFiltered }
}

/** Playwright's and Cypress's tests run only under their own runners. */
async function withoutBrowserTests(survey: Survey, run: Run, tests: string[]): Promise<string[]> {
  if (run.language !== JAVASCRIPT || !/playwright\/test|"cypress"/.test(packageOf(survey, run.dir).manifest))
    return tests
  const own: string[] = []
  for (const path of tests) {
    const text = (await survey.open(path))?.text ?? ''
    if (!/['"]@playwright\/test['"]|\bcy\.visit\(/.test(text)) own.push(path)
  }
  return own
}

/** Go compiles all the tests of a package together, and they share helpers. */
function goTestsBeside(survey: Survey, tests: readonly string[], all: readonly string[]): Promise<string[]> {
  const folders = new Set(tests.map((path) => posix.dirname(path)))
  return survey.filter((path) => folders.has(posix.dirname(path)), all)
}

/** The files that the targets pick; undefined if there are none, or one of them is not understood. */
async function pickByTargets(
  survey: Survey,
  run: Run,
  targets: readonly string[],
  tests: readonly string[],
): Promise<string[] | undefined> {
  const picked = new Set<string>()
  for (const typed of targets) {
    const target = typed.replace(/::.*|:\d+$/, '')
    const stats = survey.stat(target)
    const isGlob = /[*?{[]/.test(target) && !stats
    const isMatch = isGlob ? picomatch()(target, { dot: true }) : matcherOf(survey, run, target, stats !== undefined)
    const found = stats?.isFile() ? [target] : await survey.filter(isMatch, isGlob ? survey.project.files : tests)
    if (found.length === 0 && !stats && !isGlob) return undefined
    for (const path of found) if (languageOf(path)) picked.add(path)
  }
  return picked.size > 0 ? [...picked] : undefined
}

function matcherOf(survey: Survey, run: Run, target: string, exists: boolean): (path: string) => boolean {
  if (run.language === GO) {
    if (!target.endsWith('...')) return (path) => posix.dirname(path) === target
    const dir = posix.dirname(target)
    return (path) => looksAt(survey, { ...run, dir }, path)
  }
  const typed = posix.relative(run.dir, target)
  // Jest and Vitest take any part of a path.
  if (/^(?:jest|vitest|bun test|react-scripts test)$/.test(run.tool))
    return (path) =>
      isWithin(target, path) || (isWithin(run.dir, path) && path.toLowerCase().includes(typed.toLowerCase()))
  if (exists) return (path) => isWithin(target, path)
  const module = `/${typed.replaceAll('.', '/')}/`
  return (path) => {
    const own = `/${posix.relative(run.dir, path).replace(/\.\w+$/, '')}/`
    return own.includes(module) || module.startsWith(own)
  }
}

function keptByFlags(run: Run): (path: string) => boolean {
  const ignored = run.tool === 'pytest' ? valuesOf(run, '--ignore').map((path) => resolvePath(run.dir, path)) : []
  const patterns = run.tool === 'unittest' ? valuesOf(run, '-p').map((glob) => picomatch()(glob)) : []
  const crates = run.language === RUST ? valuesOf(run, '--test') : []
  const isLibrary = run.language === RUST && run.flags.includes('--lib')
  return (path) => {
    if (ignored.some((dir) => isWithin(dir, path))) return false
    if (patterns.length > 0) return patterns.some((isMatch) => isMatch(posix.basename(path)))
    if (crates.length === 0 && !isLibrary) return true
    const crate = /(?:^|\/)tests\/([^/.]+)/.exec(path)?.[1]
    return path.includes('src/') ? isLibrary : crate !== undefined && (crates.includes(crate) || !RUST.test.test(path))
  }
}

/** The tests whose path or text holds a word of each choice of a pattern; all of them if the pattern is beyond that. */
async function pickByNames(survey: Survey, names: readonly string[], tests: string[]): Promise<string[]> {
  if (names.length === 0 || names.some((name) => /\bnot\b|[![\\]|\(\?/.test(name))) return tests
  const choices = names
    .flatMap((name) => name.toLowerCase().split(/[|,]| or /))
    .map((name) => name.match(/[\p{L}\d_]+/gu) ?? [])
  // A build file gives a test any name that it likes, so only a file of that very name is known to be meant.
  if (languageOf(tests[0] ?? '') === C) {
    const found = choices.map((parts) => tests.filter((path) => stemOf(path).toLowerCase().includes(parts.join('_'))))
    return found.every((paths) => paths.length > 0) ? [...new Set(found.flat())] : []
  }
  const picked: string[] = []
  for (const path of tests) {
    const source = await survey.open(path)
    const text = `${path}\n${source?.text}`.toLowerCase()
    // The parts of `Suite/case` or `Class#method` are written apart, and the name of a case may be computed.
    if (!source || choices.some((parts) => text.includes(parts.find((part) => part.length > 2) ?? '')))
      picked.push(path)
  }
  return picked.length > 0 ? picked : tests
}

/** What a runner loads before the tests, by its flags and its configuration. */
function setupOf(survey: Survey, run: Run, tests: readonly string[]): { files: string[]; inline: Source } {
  const folders = new Set(
    [run.dir, posix.dirname(tests[0] ?? '.')].flatMap((dir) => upFrom(packageOf(survey, dir).dir)),
  )
  const isConfigured = run.language === JAVASCRIPT || run.tool === 'rspec'
  const files = [...folders].flatMap((dir) =>
    isConfigured ? survey.list(dir).flatMap(({ name }) => (RUNNER_SETUP.test(name) ? posix.join(dir, name) : [])) : [],
  )
  const settings = [...folders].flatMap((dir) =>
    ['package.json', 'bunfig.toml', ...PYTEST_SETTINGS].flatMap(
      (name) => survey.text(posix.join(dir, name))?.match(SETUP_LINE) ?? [],
    ),
  )
  const named: string[] = [...run.flags, ...settings].join(' ').match(/[\w@./-]+/g) ?? []
  if (run.tool === 'rspec') named.push('spec/spec_helper.rb')
  const lines = named.map((word) => (run.language === PYTHON ? `import ${word}` : `'${word}'`))
  return {
    files,
    inline: { path: posix.join(run.dir, `-.${run.language === PYTHON ? 'py' : 'js'}`), text: lines.join('\n') },
  }
}

/** The code that a script or a program starts from. */
async function programOf(survey: Survey, run: Run, language: Language): Promise<Pick<Selection, 'starts' | 'inline'>> {
  const { tool, dir, form, targets } = run
  const modules = await modulesOf(survey)
  const isCode = (path: string): boolean => languageOf(path) === language
  const some = (starts: string[]): Pick<Selection, 'starts'> => (starts.length > 0 ? { starts } : {})
  const given = targets.filter((path) => languageOf(path) && survey.stat(path)?.isFile())
  if (form === 'file') {
    // A script that is handed a name, or that runs the suite, picks the code to load by itself.
    const isRunner = run.kind === 'suite' && language !== SHELL && !(await survey.tests()).includes(tool)
    return isRunner ? {} : { starts: [tool, ...given] }
  }
  if (form === 'binary')
    return some(
      modules
        .endingIn(stemOf(tool))
        .filter((path) => isCode(path) && /\bmain\s*\(|\bTEST/.test(survey.text(path) ?? '')),
    )
  if (form === 'inline') {
    const code = tool.slice(tool.indexOf(' ') + 1)
    const module = /^-m (\S+)$/.exec(code)?.[1]?.replaceAll('.', '/')
    if (module === undefined)
      return { starts: [], inline: { path: posix.join(dir, `-.${language.extensions.split(' ')[0]}`), text: code } }
    const own = [...modules.endingIn(module), ...modules.endingIn(`${module}/__main__`)].filter(isCode)
    return own.length > 0 ? { starts: [...own, ...given] } : {}
  }
  if (tool === 'go run')
    return some([
      ...given,
      ...(targets.length > 0 ? targets : [dir]).flatMap((path) => modules.inFolder(path).filter(isCode)),
    ])
  if (tool === 'java')
    return some([
      ...given,
      ...targets
        .slice(0, 1)
        .flatMap((path) => modules.endingIn(posix.basename(path).replaceAll('.', '/')).filter(isCode)),
    ])
  return {}
}
