/** Decides, for one changed file, whether the workspace shows that a check cannot have exercised it. */
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import type { Check, CheckKind, Scope } from '../../shell/facts.ts'
import { runsCode } from '../../shell/recognise.ts'
import type { Change, Miss } from '../facts.ts'
import { BESIDE_PRODUCT, liesApart } from './apart.ts'
import { areOutputsOlder, isBinaryOlder, isTreeOlder, outputsOf, usesOlderProgram } from './builds.ts'
import { copyLoadedFor } from './copies.ts'
import { choicesOf, exclusionsOf, filteredOut } from './filters.ts'
import { inertOf, isInert, mayLoad } from './inert.ts'
import { isNotInstalled } from './installed.ts'
import { C, GO, isTestFile, JAVASCRIPT, type Language, languageOf, PYTHON, RUST, SHELL } from './languages.ts'
import { declaredIn } from './mentions.ts'
import { dependsOn, type Package, packageOf } from './packages.ts'
import { isNeverCompiled } from './recipes.ts'
import type { Run } from './runs.ts'
import { homeOf, isUnfiltered, lacksTag, looksAt, type Selection, selectionOf, testsIn } from './selection.ts'
import { isWithin, type Survey } from './survey.ts'
import { loadsByConvention, untracedIn } from './untraced.ts'
import { isUsed } from './uses.ts'
import { Walk } from './walk.ts'

type Why = Miss['why']

const FOR_A_TOOL = /\.(?:stories|bench)\.\w+$|(?:^|\/)(?:plop|gulp|grunt|nox|fab)file\.\w+$/i
/** Tests that a runner may find in a file of source: Python's doc tests, and Vitest's. */
const HOLDS_TESTS = /^\s*>>> |import\.meta\.vitest/m

export class Misses {
  readonly #survey: Survey
  readonly #kind: CheckKind
  readonly #scope: Scope | undefined
  /** The runs that execute code. */
  readonly #runs: readonly Run[]
  /** The builds and lints. */
  readonly #readers: readonly Run[]
  readonly #changed: readonly string[]
  /** Variables or a wrapper were typed before the check, and may change what it finds. */
  readonly #hasEnv: boolean
  readonly #command: string
  readonly #python: Check['python']

  constructor(
    survey: Survey,
    { kind, env, scope, python, command = '' }: Partial<Check> & Pick<Check, 'kind'>,
    runs: readonly Run[],
    changed: readonly string[],
  ) {
    this.#survey = survey
    this.#scope = scope
    this.#runs = runs.filter(runsCode)
    this.#readers = runs.filter((run) => !runsCode(run))
    this.#kind = this.#runs.length === 0 ? 'build' : kind
    this.#changed = changed
    this.#hasEnv = env !== undefined
    this.#python = python
    this.#command = command
  }

  /** What each run that executes code starts from. */
  selections(): Promise<Selection[]> {
    return this.#survey.once('selections', async () => {
      const selections: Selection[] = []
      for (const run of this.#runs) selections.push(await selectionOf(this.#survey, run))
      return selections
    })
  }

  /** Why the check missed this change; undefined if it did not, or if that cannot be told. */
  async of({ path, how }: Change): Promise<Why | undefined> {
    if (how === 'deleted') return undefined
    const hasOwnPackages = this.#runs.some(({ tool }) => /^(?:tox|nox|hatch)\b/.test(tool))
    if (!hasOwnPackages && (await isNotInstalled(this.#survey, path))) return 'not-installed'
    if (languageOf(path) === C && this.#scope && (await isNeverCompiled(this.#survey, this.#scope, path)))
      return this.#reason(path)
    if (this.#kind === 'build' || this.#kind === 'lint') return this.#unread(path)
    if (this.#runs.some(({ language }) => !language)) return undefined
    if (await this.#isBuiltBefore(path)) return 'old-build'
    const language = languageOf(path)
    const copy = language === PYTHON && (await this.#copyOf(path))
    if (copy) return copy
    if (!language || isSupport(path)) return this.#otherFile(path)
    if (language === GO && !this.#hasEnv && this.#runs.every((run) => lacksTag(this.#survey, run, path)))
      return 'not-reached'
    if (!(await this.#isWholeSuiteFor(path, language)))
      return (await this.#mayReach(path, language)) ? undefined : this.#reason(path)
    if (isTestFile(path) && language !== C) return undefined
    if (how !== 'added') return this.#outsideSuite(path, language)
    if (await isUsed(this.#survey, path, this.#changed)) return undefined
    return isTestFile(path) ? 'not-reached' : unloaded(path)
  }

  /** For a change to a file that the check may have loaded: why that is too little, if other tests would settle it. */
  async doubtOf({ path, how }: Change): Promise<Omit<Miss, 'path'> | undefined> {
    const language = languageOf(path)
    if (how === 'deleted' || this.#kind !== 'suite' || !language || isSupport(path)) return undefined
    const survey = this.#survey
    const isByName = this.#runs.every((run) => run.language === language && (choicesOf(run) || exclusionsOf(run)))
    const filtered = isByName && (await filteredOut(survey, this.#runs, await this.#walk(), path))
    if (filtered) return filtered
    const framework = survey.once('framework', () => {
      const runs = this.#runs.map(loadsByConvention)
      const isOther = runs.some((run, at) => run !== this.#runs[at])
      return isOther ? new Misses(survey.apart(), { kind: 'suite' }, runs, this.#changed) : undefined
    })
    return (framework ?? this).#untraced(path, language, framework !== undefined)
  }

  async #untraced(path: string, language: Language, isFramework: boolean): Promise<Omit<Miss, 'path'> | undefined> {
    if (!this.#runs.every((run) => run.language === language && run.form === 'runner')) return undefined
    if (await this.#isWholeSuiteFor(path, language)) return undefined
    const selections = await this.selections()
    if (selections.some(({ starts }) => !starts)) return undefined
    const walk = await this.#walk()
    if ((await walk.reaches(path, () => walk.isEndToEnd)) || walk.isEndToEnd) return undefined
    const isDynamic = isFramework || walk.dynamic.has(language)
    if (!isDynamic && !walk.isCut) return undefined
    const ran = this.#survey.once('ran', () => new Set(selections.flatMap(({ tests }) => tests)))
    return untracedIn(this.#survey, path, language, ran, isDynamic)
  }

  #walk(): Promise<Walk> {
    return this.#survey.once('walk', async () => {
      const selections = await this.selections()
      const starts = selections.flatMap(({ starts }) => starts ?? [])
      const walk = new Walk(
        this.#survey,
        starts,
        selections.flatMap(({ inline }) => inline ?? []),
        this.#runs.map(({ tool, flags }) => [tool, ...flags, this.#command].join(' ')),
      )
      for (const [at, { starts }] of selections.entries()) {
        const run = this.#runs[at]
        if (starts || !run) continue
        // With no tests to read, a runner may load any of its language, and a program may do anything.
        walk.dynamic.add(run.language)
        walk.isEndToEnd ||= run.form !== 'runner' || run.language === C
      }
      return walk
    })
  }

  /** Whether every test that could be about this file, by where it lies and by its language, was run. */
  async #isWholeSuiteFor(path: string, language: Language): Promise<boolean> {
    const survey = this.#survey
    const runs = this.#runs.filter((run) => run.language === language)
    if (runs.some((run) => isUnfiltered(survey, run) && looksAt(survey, run, path))) return true
    if (runs.length === 0 || this.#kind !== 'suite') return false
    return survey.once(`whole ${language.extensions}`, async () => {
      const isAll = (await testsIn(survey, language)).length > 0 && (await this.#leftOut(language)).length === 0
      const isByName = runs.some((run) => run.names.length > 0 || choicesOf(run))
      return isAll && runs.some((run) => homeOf(survey, run) === '.') && !isByName
    })
  }

  /** Why a whole suite missed a file that was there before. A compiler at least reads all of its own. */
  async #outsideSuite(path: string, language: Language): Promise<Why | undefined> {
    if (language.isCompiled || language.linksBy !== 'path' || fileKind(path) !== 'source') return undefined
    if (HOLDS_TESTS.test(this.#survey.text(path) ?? '')) return undefined
    if (await this.#mayReach(path, language)) return undefined
    const why = await this.#reason(path)
    return why !== 'not-reached' || (await this.#leftOut(language)).length > 0 ? why : undefined
  }

  /** The tests that no run picked. */
  #leftOut(language: Language): Promise<string[]> {
    return this.#survey.once(`left out ${language.extensions}`, async () => {
      const ran = new Set((await this.selections()).flatMap(({ tests }) => tests))
      return this.#survey.filter((test) => !ran.has(test), await testsIn(this.#survey, language))
    })
  }

  async #copyOf(path: string): Promise<Why | undefined> {
    const run = this.#runs.find(({ form, language }) => form === 'runner' && language === PYTHON)
    const setting = { ...this.#python, hasEnv: this.#hasEnv }
    return run && copyLoadedFor(this.#survey, run, setting, () => this.#walk(), path)
  }

  async #isBuiltBefore(path: string): Promise<boolean> {
    const survey = this.#survey
    const language = languageOf(path)
    const runs = this.#runs.filter((run) => run.form === 'runner' && run.language === (language ?? C))
    const older = await Promise.all(runs.map((run) => isTreeOlder(survey, run, path)))
    if (older.length > 0 && older.every(Boolean)) return true
    if (language === JAVASCRIPT) {
      const outputs = outputsOf(survey, path)
      if (!(await areOutputsOlder(survey, outputs, path))) return false
      const isBuilt = liesIn(outputs)
      if (this.#runs.every(({ targets }) => targets.length > 0 && targets.every(isBuilt))) return true
      const walk = await this.#walk()
      return !(await walk.reaches(path)) && !walk.isCut && [...walk.found].some(isBuilt)
    }
    if (!language?.isCompiled && !path.endsWith('.pyx')) return false
    const binaries = this.#runs.filter(({ form }) => form === 'binary')
    if (binaries.length === 0)
      return (runs.length === 0 || language !== C) && usesOlderProgram(survey, () => this.#walk(), path)
    for (const { tool } of binaries) if (!(await isBinaryOlder(survey, tool, path))) return false
    const walk = await this.#walk()
    // After a build, a program is older than a file chiefly when the file is no part of it.
    return (await walk.reaches(path)) || (this.#readers.length === 0 && walk.dynamic.has(C) && !isTestFile(path))
  }

  /** Whether the run has, or may have, a way to a file of code. */
  async #mayReach(path: string, language: Language): Promise<boolean> {
    const survey = this.#survey
    const walk = await this.#walk()
    const selections = await this.selections()
    const outputs = outputsOf(survey, path)
    if (
      isTestFile(path) &&
      outputs.length === 0 &&
      selections.every(({ starts }) => starts) &&
      this.#runs.every(({ form }) => form === 'runner')
    )
      return (await walk.reaches(path)) || walk.isCut
    if (language.linksBy === 'path' && !language.isCompiled && (await liesApart(survey, walk, selections, path)))
      return false
    const isOpen = (): boolean => walk.isCut || walk.isEndToEnd
    if ((await walk.reaches(path, isOpen)) || isOpen()) return true
    if (outputs.length > 0 && [...walk.found].some(liesIn(outputs))) return true
    const isForeign = !this.#runs.some((run) => run.language === language)
    if (isForeign && (walk.runsOthers || this.#readers.some((run) => (run.language ?? language) === language)))
      return true
    if (!(await this.#isInPackages(path, walk))) return false
    if (walk.dynamic.has(language) || (language !== SHELL && this.#runs.some((run) => run.language === SHELL)))
      return true
    if (isForeign) return this.#isBuiltIn(path, language, walk)
    if (language.linksBy === 'path') return false
    // A file that declares nothing takes effect by being compiled in, as a crate's root does.
    const source = await survey.open(path)
    const isRoot = language === RUST && /(?:^|\/)(?:lib|mod|build)\.rs$/.test(path)
    return !source || isRoot || (language !== C && declaredIn(source).length === 0)
  }

  /** Whether a compiled file may be an extension that the runner's language loads under a name of its own. */
  async #isBuiltIn(path: string, language: Language, walk: Walk): Promise<boolean> {
    if (!language.isCompiled) return this.#runs.some((run) => run.language?.isCompiled) && isUsed(this.#survey, path)
    const { manifest } = packageOf(this.#survey, posix.dirname(path))
    const binds =
      /pyo3|maturin|napi|neon|wasm|gyp|pybind|nanobind|cython|scikit-build|meson|Extension|ext.modules|extensions|\bcc\b/i
    return binds.test(manifest) || walk.reads(({ text }) => text.includes(posix.basename(path)))
  }

  /** Whether a file's package is one that the run is in, has reached, or depends on. */
  async #isInPackages(path: string, walk?: Walk): Promise<boolean> {
    const survey = this.#survey
    const runs = walk ? this.#runs : this.#readers
    const owner = packageOf(survey, posix.dirname(path))
    const isAround = (run: Run): boolean =>
      run.targets.length === 0 && run.form === 'runner' && looksAt(survey, run, path)
    if (runs.some(isAround) || (!walk && runs.some((run) => looksAt(survey, run, path)))) return true
    const folders = new Set(runs.flatMap((run) => (walk?.found.size ? [] : [homeOf(survey, run), ...run.targets])))
    await survey.each([...(walk?.found ?? [])], (file) => languageOf(file) && folders.add(posix.dirname(file)))
    const users = new Set<Package>()
    await survey.each([...folders], (dir) => users.add(packageOf(survey, dir)))
    return dependsOn(survey, users, owner)
  }

  /** A file that is not ordinary code: data and configuration count as reached, unless they are another package's. */
  async #otherFile(path: string): Promise<Why | undefined> {
    const inert = inertOf(path)
    if (inert) {
      // A bundler or a linter in the same script may read it.
      const isRead = this.#readers.some(({ language }) => !language) && !/^\.|ocker/.test(path)
      return isRead || (await mayLoad(await this.#walk(), path, inert)) ? undefined : 'not-loaded'
    }
    const owner = packageOf(this.#survey, posix.dirname(path))
    if (this.#runs.some((run) => isWithin(owner.dir, run.dir) || looksAt(this.#survey, run, path))) return undefined
    const walk = await this.#walk()
    if ((await walk.reaches(path)) || walk.isCut || walk.isEndToEnd) return undefined
    return (await this.#isInPackages(path, walk)) ? undefined : this.#reason(path)
  }

  /** What a build or a lint leaves out: other packages and other languages. */
  async #unread(path: string): Promise<Why | undefined> {
    if (!(await this.#isInPackages(path))) return 'not-reached'
    const language = languageOf(path)
    const isForeign = (run: Run): boolean =>
      run.form === 'runner' &&
      !!run.language &&
      run.language !== language &&
      !(run.language.isCompiled && language === C)
    const isCode = (language && !isSupport(path)) || isInert(path)
    return isCode && this.#readers.every(isForeign) ? this.#reason(path) : undefined
  }

  /** For a file that this run missed: whether other tests would do better. */
  async #reason(path: string): Promise<Why> {
    const survey = this.#survey
    const language = languageOf(path)
    if (isTestFile(path)) return 'not-reached'
    const tests = language ? await testsIn(survey, language) : await survey.tests()
    const owner = packageOf(survey, posix.dirname(path))
    const isElsewhere = !this.#runs.some((run) => isWithin(owner.dir, run.dir))
    if (isElsewhere && owner.dir !== '.' && tests.some((test) => isWithin(owner.dir, test))) return 'not-reached'
    if (!language) return 'not-loaded'
    const all = survey.once(`all ${language.extensions}`, () => new Walk(survey, tests))
    if ((await all.reaches(path)) || all.isCut) return 'not-reached'
    const isOpen = (all.isEndToEnd || all.dynamic.has(language)) && !BESIDE_PRODUCT.test(path)
    return isOpen && (await isUsed(survey, path, this.#changed)) ? 'not-reached' : unloaded(path)
  }
}

/** Why no test loads a file of code. A script beside the product is only listed, since to run it may be to deploy. */
function unloaded(path: string): Why {
  return languageOf(path) === SHELL || BESIDE_PRODUCT.test(path) || FOR_A_TOOL.test(path) ? 'not-loaded' : 'untested'
}

function liesIn(folders: readonly string[]): (path: string) => boolean {
  return (path) => folders.some((folder) => isWithin(folder, path))
}

/** Code that tools read rather than tests import: configuration, type declarations, fixtures and mocks. */
function isSupport(path: string): boolean {
  if (posix.basename(path) === 'conftest.py') return false
  const isData =
    /(?:^|\/)(?:_*fixtures?_*|test[-_]?data|__mocks__)\/|\.(?:d|config)\.\w+$|(?:^|\/)(?:setup\.py|\.[^/]*)$/
  return isData.test(path) || fileKind(path) === 'config'
}
