/** Whether what a run used was built before a change, from the times of the artefacts on the disk. */
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { resolvePath } from '../../shell/paths.ts'
import { C, JAVASCRIPT, JVM, languageOf, stemOf } from './languages.ts'
import { mentionsOf } from './mentions.ts'
import { type Package, packageOf } from './packages.ts'
import { type Run, valuesOf } from './runs.ts'
import { field, isWithin, type Survey } from './survey.ts'
import type { Walk } from './walk.ts'

/** A larger tree is not searched, and counts as fresh. */
const MAX_TREE_ENTRIES = 20_000
const OUTPUT_FOLDERS = ['dist', 'build', 'out', 'lib', 'esm', 'cjs']
const PROGRAM_FOLDERS = [
  '.',
  'bin',
  'build',
  'build/bin',
  'build/Release',
  'out',
  'dist',
  'target/debug',
  'target/release',
]
const COMPILED = /\.(?:o|obj|a|lib|so(?:\.[\d.]+)?|dylib|dll|pyd|node|exe|class|jar|wasm)$/
const LIBRARY = /\.(?:so|dylib|dll|pyd|node|wasm)$/
const GENERATED_RULES = /(?:^|\/)(?:build\.ninja|Makefile|cmake\.check_cache)$/
const BUILDS_ITSELF = /\b(?:go|cargo)\W{1,4}(?:build|run|install)\b|['"](?:c?make|gcc|cc)\b|CARGO_BIN_EXE|cargo_bin/

interface Artefact {
  path: string
  time: number
  isProgram: boolean
}

/** The files in a folder, or below it too; undefined if there are too many to look at. */
function filesIn(survey: Survey, top: string, isDeep: boolean): Promise<Artefact[] | undefined> {
  return survey.once(`artefacts ${isDeep} ${top}`, async () => {
    const found: Artefact[] = []
    const folders = [top]
    for (const dir of folders) {
      const entries = survey.list(dir)
      if (found.length + folders.length + entries.length > MAX_TREE_ENTRIES) return undefined
      await survey.each(entries, (entry) => {
        const path = posix.join(dir, entry.name)
        if (entry.isDirectory() && isDeep && !/^(?:node_modules|\.git|Testing)$/.test(entry.name)) folders.push(path)
        const stats = entry.isFile() ? survey.stat(path) : undefined
        if (!stats) return
        const isProgram = COMPILED.test(path) || (!entry.name.includes('.') && (stats.mode & 0o111) !== 0)
        found.push({ path, time: stats.mtimeMs, isProgram })
      })
    }
    return found
  })
}

function areOlder(survey: Survey, artefacts: readonly Artefact[] | undefined, path: string): boolean {
  const changed = survey.stat(path)?.mtimeMs ?? 0
  return !!artefacts && artefacts.length > 0 && artefacts.every(({ time }) => time < changed)
}

/** The folders and archives of built code that a runner takes as it finds them. */
function treesOf(survey: Survey, run: Run): string[] {
  const { tool, dir, targets, flags } = run
  if (tool === 'ctest' || (tool === 'meson test' && flags.includes('--no-rebuild'))) {
    const given = [
      ...targets,
      ...valuesOf(run, '--test-dir').map((path) => resolvePath(dir, path, survey.project.root)),
      dir,
    ]
    const marker = tool === 'ctest' ? 'CTestTestfile.cmake' : 'meson-private'
    const presets = flags.some((flag) => flag.startsWith('--preset')) && survey.stat('build') ? ['build'] : []
    return [...given.filter((path) => survey.stat(posix.join(path, marker))), ...presets].slice(0, 1)
  }
  if (tool === 'dotnet test' && flags.includes('--no-build')) return ['.']
  if (tool === 'mvn surefire:test') return [dir]
  if (tool !== 'java' || targets.some((path) => path.endsWith('.java'))) return []
  const classpath = [...valuesOf(run, '-cp'), ...valuesOf(run, '-classpath')].flatMap((list) => list.split(/[:;]/))
  const jars = targets.filter((path) => path.endsWith('.jar')).map((path) => posix.dirname(path))
  const given = [
    ...classpath.map((path) =>
      resolvePath(dir, path.replace(/(?:^|\/)[^/]*(?:\.jar|\*)$/, '') || '.', survey.project.root),
    ),
    ...jars,
  ]
  return given.length > 0 ? given : [dir]
}

/** Whether a runner that builds nothing found a tree in which this file, or its build rules, had not been built. */
export async function isTreeOlder(survey: Survey, run: Run, path: string): Promise<boolean> {
  const isRules = run.language === C && /(?:^|\/)(?:CMakeLists\.txt|meson\.build)$/.test(path)
  if (!isRules && languageOf(path) !== run.language) return false
  let built: Artefact[] = []
  for (const tree of treesOf(survey, run)) {
    const files = await filesIn(survey, tree, true)
    if (!files) return false
    built = built.concat(files.filter((file) => file.isProgram || (isRules && GENERATED_RULES.test(file.path))))
  }
  const own =
    run.language === JVM ? [`/${stemOf(path)}.class`] : ['o', 'obj'].map((end) => `/${posix.basename(path)}.${end}`)
  const objects = built.filter((file) => own.some((end) => `/${file.path}`.endsWith(end)))
  return areOlder(survey, objects.length > 0 ? objects : built, path)
}

/** Whether a program that was run, and every shared library beside it, is older than a file. */
export async function isBinaryOlder(survey: Survey, binary: string, path: string): Promise<boolean> {
  const folder = posix.dirname(binary)
  const near = await Promise.all(
    [folder, posix.dirname(folder), posix.dirname(path)].map((dir) => filesIn(survey, dir, false)),
  )
  const used = near.flatMap((files) => files ?? []).filter((file) => file.path === binary || LIBRARY.test(file.path))
  return used.some((file) => file.path === binary) && areOlder(survey, used, path)
}

/** Whether tests start or load, by its name, a program that was built before this compiled file changed. */
export async function usesOlderProgram(survey: Survey, walk: () => Promise<Walk>, path: string): Promise<boolean> {
  const home = packageOf(survey, posix.dirname(path)).dir
  const folders = new Set([...PROGRAM_FOLDERS.flatMap((dir) => [posix.join(home, dir), dir]), posix.dirname(path)])
  const programs: Artefact[] = []
  for (const dir of folders) {
    const files = (await filesIn(survey, dir, false)) ?? []
    const isRunnable = (file: Artefact): boolean => file.isProgram && !/\.(?:o|obj|a|class)$/.test(file.path)
    programs.push(...files.filter((file) => isRunnable(file) && !survey.text(file.path)?.startsWith('#!')))
  }
  if (!programs.some((file) => areOlder(survey, [file], path))) return false
  const tests = await walk()
  if ((await tests.reaches(path)) || tests.isCut) return false
  if (await tests.reads((source) => mentionsOf(source).runsOthers && BUILDS_ITSELF.test(source.text))) return false
  const named: Artefact[] = []
  for (const file of programs) {
    const name = posix
      .basename(file.path)
      .split('.')[0]
      ?.replace(/^lib|\W/g, '.?')
    const isLibrary = LIBRARY.test(file.path)
    const pattern = new RegExp(isLibrary ? `\\b${name}\\b` : `['"\`/]${name}(?:['"\`\\s);]|\\.(?:exe|jar))`)
    if (await tests.reads((source) => (isLibrary || mentionsOf(source).runsOthers) && pattern.test(source.text)))
      named.push(file)
  }
  return areOlder(survey, named, path)
}

/** Whether a JavaScript package is built, and those of its folders that a build may have filled. */
function buildOf(survey: Survey, { dir, json }: Package): { hasBuild: boolean; folders: string[] } {
  return survey.once(`build ${dir}`, () => {
    const config = survey.text(posix.join(dir, 'tsconfig.json'))
    const scripts = Object.keys(field(json, 'scripts') ?? {}).join()
    const declared = /"outDir"\s*:\s*"([^"]+)"/.exec(config ?? '')?.slice(1) ?? []
    const folders = [...OUTPUT_FOLDERS, ...declared].map((name) => posix.join(dir, name).replace(/\/$/, ''))
    return {
      hasBuild: config !== undefined || /build|compile|prepare|bundle/.test(scripts),
      folders: folders.filter((folder) => survey.stat(folder)?.isDirectory()),
    }
  })
}

/** Where a JavaScript package's build puts what it makes of this file: folders, or a file beside it. */
export function outputsOf(survey: Survey, path: string): string[] {
  if (languageOf(path) !== JAVASCRIPT || /\.d\.\w+$/.test(path) || fileKind(path) === 'config') return []
  const owner = packageOf(survey, posix.dirname(path))
  const { hasBuild, folders: candidates } = buildOf(survey, owner)
  const isTyped = /\.[cm]?tsx?$/.test(path)
  const isBuilt = isTyped || isWithin(posix.join(owner.dir, 'src'), path)
  const folders = candidates.filter((folder) => {
    if (isWithin(folder, path)) return false
    const hasCopy = survey.stat(posix.join(folder, `${stemOf(path)}.js`)) !== undefined
    if (!isBuilt && !(hasCopy && hasBuild && posix.dirname(path) === owner.dir)) return false
    // `lib/` and `build/` hold hand-written code as often as not.
    const isSource = survey.once(`source ${folder}`, () =>
      survey.project.files.some((file) => file.startsWith(`${folder}/`)),
    )
    return !isSource || folder.endsWith('dist') || (hasBuild && hasCopy)
  })
  const twin = path.replace(/\.([cm]?)tsx?$/, '.$1js')
  return [...new Set(folders), ...(isTyped && survey.stat(twin) ? [twin] : [])]
}

/** Whether nothing in these outputs was written since the file changed. */
export async function areOutputsOlder(survey: Survey, outputs: readonly string[], path: string): Promise<boolean> {
  for (const output of outputs) {
    const stats = survey.stat(output)
    const files = stats?.isFile()
      ? [{ path: output, time: stats.mtimeMs, isProgram: false }]
      : await filesIn(survey, output, true)
    if (!areOlder(survey, files, path)) return false
  }
  return outputs.length > 0
}
