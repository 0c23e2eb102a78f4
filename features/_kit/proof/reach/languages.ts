/** What differs between languages in how tests are named and how one file comes to use another. */

import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { either } from '../../base/patterns.ts'

export interface Language {
  extensions: string
  /** The checks that run or read this language and no other, as `Scope.tool` spells them. */
  tools: string
  /** Whether a file uses another by its path or module name, or by a name that the other declares. */
  linksBy: 'path' | 'symbol'
  /** Its programs are built before they run. */
  isCompiled?: true
  /** The path of a file that a runner would run, given that it lies among tests. */
  test: RegExp
  /** Ways of loading code that name no file: computed imports, reflection, frameworks that load by convention. */
  dynamic: RegExp
  /** Ways of running a text, which load code if the text is read from a file. */
  evaluates?: RegExp
  /** For `symbol`: the groups hold the names by which other files can use this one. */
  declares?: RegExp[]
}

const TYPE = /\b(?:class|interface|enum|record|object|trait|struct|protocol|extension|typealias)\s+([^{\n]{1,200})/g
const TOP_FUNCTION = /^(?:\w+ ){0,3}(?:fun|func|function|def|val|var|let|const) ([^(=\n]{1,100})/gm

export const JAVASCRIPT: Language = {
  extensions: 'js mjs cjs jsx ts mts cts tsx vue svelte astro',
  tools: `jest, vitest, mocha, ava, tap, tape, uvu, jasmine, bun test, deno test, react-scripts test, node --test, node,
    bun, deno, tsx, ts-node, tsc, tsgo, vue-tsc, deno check, node --check, oxlint, xo, standard`,
  linksBy: 'path',
  test: /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test[_-][^/]*|test\.\w+|(?:tests?|__tests__)\/[^/]+)$/,
  dynamic: new RegExp(
    either(
      /\b(?:require|import)\((?!\s*(?:\)|['"][^'"\n]*['"]\s*[,)]))/,
      /import\.meta\.glob|require\.context|autoload|require-?(?:dir|all)|\bjiti\b|@nuxt\/test/,
    ),
    'i',
  ),
  evaluates: /\bvm\.(?:run|Script|Source)|\beval\(|new Function\(/,
}

export const PYTHON: Language = {
  extensions: 'py',
  tools: `pytest, unittest, nose2, nosetests, python, mypy, pyright, basedpyright, ty check, py_compile, compileall,
    ruff check, ruff --check, flake8, pylint, pyflakes, pycodestyle, black --check, isort --check`,
  linksBy: 'path',
  test: /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/,
  dynamic: new RegExp(
    either(
      /\b(?:import_module|__import__|import_string|spec_from_file_location|SourceFileLoader)\b/,
      /\b(?:runpy|iter_modules|walk_packages|resolve_name|entry_points)\b|\b(?:from|import) django\b/,
      /\b(?:load_tests|pytester)\b|\.discover\(|pytest\.main\(/,
    ),
  ),
  evaluates: /\bexec\(/,
}

export const GO: Language = {
  extensions: 'go',
  tools: 'go test, go run, go build, go vet, golangci-lint run, staticcheck',
  linksBy: 'path',
  isCompiled: true,
  test: /_test\.go$/,
  dynamic: /\bplugin\.Open\(/,
}

export const RUST: Language = {
  extensions: 'rs',
  tools: 'cargo test, cargo run, cargo build, cargo check, cargo clippy, cargo --check, rustc',
  linksBy: 'symbol',
  isCompiled: true,
  test: /(?:^|\/)tests\/(?:[^/]+|[^/]+\/main)\.rs$/,
  dynamic: /\b(?:inventory|linkme|libloading|automod|trybuild)\b|\binclude!/,
  declares: [
    /^(?:pub(?:\([\w ]+\))? )?(?:(?:async|unsafe|const|extern "C") )*(?:fn|struct|enum|union|trait|type|const|static(?: mut)?|macro_rules!) (\w+)/gm,
    /^[ \t]*(?:unsafe )?impl\b([^{]{1,300})/gm,
    /\bproc_macro_derive\((\w+)|\bpub use [^;]{1,200} as (\w+)/g,
    /^\w+! ?[({]([^}!]{1,2000})/gm,
  ],
}

export const C: Language = {
  extensions: 'c h cc cpp cxx hh hpp hxx inl ipp m mm cu',
  tools: 'ctest, meson test, gcc, g++, cc, c++, clang, clang++, clang-tidy, cppcheck',
  linksBy: 'symbol',
  isCompiled: true,
  test: /\.(?:c|cc|cpp|cxx)$/,
  dynamic: /\b(?:dlopen|LoadLibrary\w?)\(/,
  declares: [
    /^(?!static\b)[\w:<>*&, \t]{0,200}?(?:(\w+)::~?)?\b(\w+) ?\([^;{()]{0,500}(?:[()][^;{()]{0,200}){1,9}\{/gm,
    /^(?!static\b|extern\b)\w[\w:<>*&, \t]{0,200}?\b(\w+)(?:\[\w*\])* *[=;]/gm,
  ],
}

export const JVM: Language = {
  extensions: 'java kt scala groovy',
  tools: 'mvn, gradle, sbt, java, javac, kotlinc, scalac',
  linksBy: 'symbol',
  isCompiled: true,
  test: /(?:^|\/)(?:Test\w*|\w*(?:Tests?|Spec|IT|Suite))\.\w+$/,
  dynamic: /\b(?:forName|ServiceLoader|springframework|quarkus|micronaut|cucumber|archunit)\b/,
  declares: [TYPE, TOP_FUNCTION],
}

const RUBY: Language = {
  extensions: 'rb',
  tools: 'rspec, ruby, ruby -c, rubocop, standardrb',
  linksBy: 'symbol',
  test: /(?:_spec|_test|(?:^|\/)(?:test|spec)_[^/]*)\.rb$/,
  dynamic: /\b(?:const_get|constantize|Zeitwerk|Rails|rails_helper)\b|\bDir(?:\[|\.glob)|\b(?:require\w*|load) [^'"\n]/,
  declares: [/^[ \t]*(?:class|module) ([\w:]+)/gm, TOP_FUNCTION, /^([A-Z]\w*) *=/gm],
}

const PHP: Language = {
  extensions: 'php',
  tools: 'phpunit, pest, paratest, php, php -l, phpstan, psalm, phpcs',
  linksBy: 'symbol',
  test: /Test\.php$/,
  dynamic: /\b(?:Illuminate|Symfony|ReflectionClass)\b|\bnew \$/,
  declares: [TYPE, TOP_FUNCTION],
}

const DOTNET: Language = {
  extensions: 'cs fs vb',
  tools: 'dotnet test',
  linksBy: 'symbol',
  isCompiled: true,
  test: /Tests?\.\w+$/,
  dynamic: /\b(?:Activator|Assembly|WebApplicationFactory)\b/,
  declares: [TYPE, /(\w+)(?:<[\w, ]+>)?\(this /g],
}

const SWIFT: Language = {
  extensions: 'swift',
  tools: 'swift test, swiftc, swiftlint',
  linksBy: 'symbol',
  isCompiled: true,
  test: /Tests?\.swift$/,
  dynamic: /\b(?:NSClassFromString|XCUIApplication)\b/,
  declares: [TYPE, TOP_FUNCTION],
}

export const SHELL: Language = {
  extensions: 'sh bash zsh bats',
  tools: 'bats, shellcheck, bash -n',
  linksBy: 'path',
  test: /\.bats$|(?:^|\/)(?:test[^/]*|[^/]*[._-]test)\.\w+$/,
  dynamic:
    /(?:^|[\s;])(?:source|\.|bash|sh|eval) +"?\$\{?\w+\}?"?(?:[\s;]|$)|(?:\*|\$\{?\w+\}?)[\w-]*\.(?:ba)?sh\b|\bfind |\bPATH=/m,
}

const LANGUAGES = [JAVASCRIPT, PYTHON, GO, RUST, C, JVM, RUBY, PHP, DOTNET, SWIFT, SHELL]
const BY_EXTENSION = new Map(LANGUAGES.flatMap((row) => row.extensions.split(' ').map((name) => [name, row] as const)))
const BY_TOOL = new Map(LANGUAGES.flatMap((row) => row.tools.split(/,\s+/).map((name) => [name, row] as const)))

const TEST_DATA =
  /(?:^|\/)(?:_*fixtures?_*|test[-_]?data|__mocks__|__snapshots__|vendor|third[-_]party|unity|googletest)\//i
const TEST_HELPER = /(?:^|\/)_|(?:^|[/_-])(?:helpers?|utils?|common|setup|support|shared|main)\.\w+$|\.d\.\w+$/i

/** The language of a file of code; undefined for data, configuration and languages that have no row. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf('.') + 1))
}

/** The one language that a runner, compiler or linter works on, if it is known to have one. */
export function languageOfTool(tool: string): Language | undefined {
  return BY_TOOL.get(tool)
}

/** Whether a runner would run this file, as opposed to a helper or a fixture that tests use. */
export function isTestFile(path: string): boolean {
  if (!/test|spec|IT\./i.test(path) || TEST_DATA.test(path) || fileKind(path) !== 'test') return false
  const language = languageOf(path)
  if (!language) return /(?:_test|_spec|Spec|Tests?)\.(?:exs|dart|lua|hs|clj|zig|jl)$|\.t$/.test(path)
  const name = posix.basename(path)
  return language.test.test(path) && (/[._](?:test|spec)\.|^test_.*\.py$/.test(name) || !TEST_HELPER.test(name))
}

/** A file's name without its folder and its last extension. */
export function stemOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1)
  return name.lastIndexOf('.') > 0 ? name.slice(0, name.lastIndexOf('.')) : name
}
