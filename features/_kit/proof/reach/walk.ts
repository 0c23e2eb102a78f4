/** Follows who mentions whom, from the files that a run starts with, only as far as a question needs. */
import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { upFrom } from '../../base/paths.ts'
import { resolvePath } from '../../shell/paths.ts'
import { GO, isTestFile, JAVASCRIPT, type Language, languageOf, PYTHON, RUST, SHELL } from './languages.ts'
import { declaredIn, languageOfSource, mentionsOf, wordsOf } from './mentions.ts'
import { append, Modules, moduleOf } from './modules.ts'
import { dependsOn, entryPoints, hasAliases, isSentToSource, packageOf, packagesOf } from './packages.ts'
import type { Source, Survey } from './survey.ts'

/** Linking by symbol means reading every file of the language, which is done only up to this many. */
const MAX_SYMBOL_FILES = 400
/** Code that uses the product, and that the product does not link with. */
const BESIDE_PRODUCT = /^(?!src\/)(?:[^/]+\/)?(?:tests|examples|benches|fuzz\w*)\/|(?:^|\/)src\/test\//
const EXAMPLE = /(?:^|\/)(?:examples?|samples?|demos?)\//

/** The project's files by the names that imports give them. */
export function modulesOf(survey: Survey): Promise<Modules> {
  return survey.once('modules', async () => {
    const modules = new Modules(survey.project.files.length)
    await survey.each(survey.project.files, (path) => modules.add(path))
    return modules
  })
}

/** The files of a language by the names that they declare; undefined if they cannot all be read. */
function symbolsOf(survey: Survey, language: Language): Promise<Map<string, string[]> | undefined> {
  return survey.once(language, async () => {
    const paths = await survey.filter((path) => languageOf(path) === language)
    if (paths.length > MAX_SYMBOL_FILES) return undefined
    const symbols = new Map<string, string[]>()
    for (const path of paths) {
      const source = await survey.open(path)
      if (!source) return undefined
      // Tests declare the same names as each other, and are used only by their own.
      const names = isTestFile(path) ? [] : declaredIn(source)
      for (const name of [...names, posix.basename(moduleOf(path))]) if (name !== 'main') append(symbols, name, path)
    }
    return symbols
  })
}

export class Walk {
  /** The files found so far, built ones among them. */
  readonly found = new Set<string>()
  /** Those of them that have been read. */
  readonly sources: Source[] = []
  /** The languages in which something found loads code that it does not name. */
  readonly dynamic = new Set<Language | undefined>()
  /** Something found starts programs or calls another language. */
  runsOthers = false
  /** A test or the script itself starts programs, calls a server or drives a browser, and so may reach anything. */
  isEndToEnd = false
  drivesBrowsers = false
  /** The budget ran out first. */
  isCut = false

  readonly #survey: Survey
  readonly #starts: ReadonlySet<string>
  readonly #inline: Source[]
  readonly #runners: readonly string[]
  readonly #waiting: string[] = []
  readonly #visited = new Set<string>()

  /** `inline` is code that is in no file, under a path that gives its folder and language. `runners` are commands. */
  constructor(
    survey: Survey,
    starts: readonly string[],
    inline: readonly Source[] = [],
    runners: readonly string[] = [],
  ) {
    this.#survey = survey
    this.#runners = runners
    this.#starts = new Set([...starts, ...inline.map(({ path }) => path)])
    this.#inline = [...inline]
    this.#add(starts)
  }

  /** Whether a chain of mentions leads to this file. If none does, the walk has gone as far as it can, or to `stop`. */
  async reaches(path: string, stop = (): boolean => false): Promise<boolean> {
    // The test that is named after a file is the short way to it.
    const stem = posix.basename(moduleOf(path))
    this.#waiting.push(...(await this.#survey.filter((other) => other.includes(stem), this.#waiting)).slice(0, 5))
    await this.#until(() => this.found.has(path) || stop())
    return this.found.has(path)
  }

  /** Whether the text of a file that the walk comes to passes a test. */
  async reads(test: (source: Source) => boolean): Promise<boolean> {
    for (let at = 0; ; at++) {
      await this.#until(() => at < this.sources.length)
      const source = this.sources[at]
      if (!source || test(source)) return source !== undefined
      await this.#survey.pause()
    }
  }

  async #until(isDone: () => boolean): Promise<void> {
    for (const source of this.#inline.splice(0)) await this.#visit(source)
    while (!isDone() && !this.isCut) {
      const path = this.#waiting.pop()
      if (path === undefined) return
      if (this.#visited.has(path)) continue
      this.#visited.add(path)
      const source = await this.#survey.open(path)
      if (source) await this.#visit(source)
      else if (this.#survey.isSpent) this.isCut = true
      else this.dynamic.add(languageOf(path))
    }
  }

  #add(paths: readonly string[]): void {
    for (const path of paths) {
      if (this.found.has(path)) continue
      this.found.add(path)
      if (languageOf(path) || /(?:^|\/)[^./]+$|\.(?:html?|s?css|less|sass)$/.test(path) || this.#starts.has(path))
        this.#waiting.push(path)
    }
  }

  async #visit(source: Source): Promise<void> {
    this.sources.push(source)
    const language = languageOfSource(source)
    const mentions = mentionsOf(source)
    const modules = await modulesOf(this.#survey)
    const dir = posix.dirname(source.path)
    if (mentions.isDynamic) this.dynamic.add(language)
    this.runsOthers ||= mentions.runsOthers
    if (this.#starts.has(source.path) || fileKind(source.path) !== 'source') {
      this.drivesBrowsers ||= mentions.drivesBrowsers
      this.isEndToEnd ||=
        mentions.drivesBrowsers || mentions.callsServers || (mentions.runsOthers && language !== SHELL)
    }
    await this.#survey.pause()
    for (const name of mentions.imports) this.#add(await this.#imported(name, source, language, modules))
    const imports = new Set(mentions.imports)
    await this.#survey.each(mentions.paths, (path) => {
      if (imports.has(path)) return
      this.#add(this.#named(path, source, modules))
    })
    this.#add(companionsOf(source.path, language, modules))
    if (language?.linksBy !== 'symbol') return
    const symbols = await symbolsOf(this.#survey, language)
    if (!symbols) return void this.dynamic.add(language)
    const isProduct = !BESIDE_PRODUCT.test(source.path) && fileKind(source.path) === 'source'
    for (const path of new Set([...wordsOf(source)].flatMap((word) => symbols.get(word) ?? []))) {
      if (this.found.has(path) || (isProduct && BESIDE_PRODUCT.test(path))) continue
      if (language !== RUST || (await this.#canUse(dir, posix.dirname(path)))) this.#add([path])
    }
  }

  /** A crate can use only the crates that its manifest names, whatever names the others declare. */
  #canUse(dir: string, other: string): Promise<boolean> {
    const user = packageOf(this.#survey, dir)
    const used = packageOf(this.#survey, other)
    return this.#survey.once(`uses ${user.dir} ${used.dir}`, () => dependsOn(this.#survey, [user], used))
  }

  /** What a path in a string stands for: it may start from the file, its package, the root or a variable. */
  #named(path: string, from: Source, modules: Modules): string[] {
    const dir = posix.dirname(from.path)
    const near = this.#file(posix.join(dir, path), from, modules)
    if (near.length > 0) return near
    const tail = path.replace(/^(?:[A-Z_]+|__dirname)?\//, '')
    const built = [packageOf(this.#survey, dir).dir, '.'].flatMap((home) =>
      this.#built(posix.join(home, tail), modules),
    )
    if (built.length > 0) return built
    if (tail === path) return modules.endingIn(path)
    // A route such as `/user` is no way into an example that happens to have a `user.js`.
    const isRoute = path.startsWith('/') && !path.includes('.') && !EXAMPLE.test(path)
    const found = modules.namedBy(tail)
    return isRoute ? found.filter((file) => !(EXAMPLE.test(file) && file.includes('.'))) : found
  }

  async #imported(name: string, from: Source, language: Language | undefined, modules: Modules): Promise<string[]> {
    const dir = posix.dirname(from.path)
    const isOwn = (path: string): boolean => language !== PYTHON || languageOf(path) === PYTHON
    if (/^\.\.?(?:\/|$)/.test(name)) {
      const path = resolvePath(dir, name, this.#survey.project.root)
      const found = this.#file(path, from, modules).filter(isOwn)
      return found.length > 0 || language !== JAVASCRIPT ? found : this.#package(path, from, modules)
    }
    if (language === PYTHON) return modules.endingIn(name).filter(isOwn)
    if (name.startsWith('/')) return this.#named(resolvePath('.', name, this.#survey.project.root), from, modules)
    if (language === JAVASCRIPT && (isBuiltin(name) || /^\w+:/.test(name))) return []
    const owners = (await packagesOf(this.#survey)).filter((owner) => `${name}/`.startsWith(`${owner.name}/`))
    const found = owners.flatMap((owner) => {
      const subpath = name.slice(owner.name.length + 1)
      if (language === GO) return goFiles(modules, posix.join(owner.dir, subpath))
      const entries = entryPoints(owner, subpath).flatMap((path) => this.#file(path, from, modules))
      const isRedirected =
        entries.length === 0 ||
        this.#survey.once(`sent ${dir} ${owner.dir} ${this.#runners}`, () =>
          isSentToSource(this.#survey, dir, owner, this.#runners),
        )
      if (!isRedirected) return entries
      const sources = modules.at(posix.join(owner.dir, 'src', subpath))
      if (sources.length === 0) this.dynamic.add(language)
      return [...sources, ...entries.filter((path) => modules.at(path).length > 0)]
    })
    return owners.length > 0 || language === GO ? found : this.#aliased(name, dir, modules)
  }

  /** What an import that is neither relative nor of a workspace package stands for, if it is not a dependency. */
  #aliased(name: string, dir: string, modules: Modules): string[] {
    const dependency = /^(?:@[^/]+\/)?[^/]+/.exec(name)?.[0]
    if (upFrom(dir).some((folder) => packageOf(this.#survey, folder).manifest.includes(`"${dependency}":`))) return []
    const found = modules.namedBy(name)
    if (found.length === 0 && (/^[@~#$]/.test(name) || hasAliases(this.#survey, dir))) this.dynamic.add(JAVASCRIPT)
    return found
  }

  /** `require('..')` loads what that folder's package.json names. */
  #package(path: string, from: Source, modules: Modules): string[] {
    const owner = packageOf(this.#survey, path)
    if (owner.dir !== path) return []
    return entryPoints(owner, '').flatMap((entry) => this.#file(entry, from, modules))
  }

  /** The source at a path, or else what a build left there. JavaScript that names a built file gets that very file. */
  #file(path: string, from: Source, modules: Modules): string[] {
    const sources = modules.at(path)
    const isExact = /\.[cm]?js$/.test(from.path) && /\.[cm]?js$/.test(path) && !sources.includes(path)
    const built = sources.length === 0 || isExact ? this.#built(path, modules) : []
    return built.length > 0 ? built : sources
  }

  #built(path: string, modules: Modules): string[] {
    if (/^\.\.\/|^\/|node_modules\//.test(path)) return []
    if (!/\.[cm]?js$|(?:^|\/)(?:dist|build|lib|out|esm|cjs)(?:\/|$)/.test(path)) return []
    const file = [path, `${path}.js`, `${path}/index.js`]
      .map((name) => posix.normalize(name))
      .find((name) => languageOf(name) === JAVASCRIPT && this.#survey.stat(name)?.isFile())
    return file && !modules.at(file).includes(file) ? [file] : []
  }
}

function goFiles(modules: Modules, dir: string): string[] {
  return modules.inFolder(dir).filter((path) => languageOf(path) && !path.endsWith('_test.go'))
}

/** The files that a language loads along with this one, with no mention. */
function companionsOf(path: string, language: Language | undefined, modules: Modules): string[] {
  const dir = posix.dirname(path)
  if (language === GO) return goFiles(modules, dir)
  if (language === JAVASCRIPT) return modules.at(posix.join(dir, '__mocks__', posix.basename(path)))
  if (language !== PYTHON) return []
  const names = isTestFile(path) ? ['__init__.py', 'conftest.py'] : ['__init__.py']
  return upFrom(dir)
    .flatMap((folder) => names.map((name) => posix.join(folder, name)))
    .filter((file) => modules.at(file).includes(file))
}
