/** What a file is to the work, from its path alone. Called for every file of a workspace, so mostly set look-ups. */

/** `config` is a check's script or configuration, or CI; all other configuration is `source`. */
export type FileKind = 'source' | 'test' | 'config' | 'document' | 'noise'

import { words } from './words.ts'

const SKIPPED_FOLDERS = words(`.git .hg .svn .jj node_modules bower_components __pycache__ .venv venv site-packages
  .tox .nox .eggs .pytest_cache .mypy_cache .ruff_cache .hypothesis .ipynb_checkpoints htmlcov .nyc_output .cache
  .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .pnpm-store .dart_tool .build .terraform
  .stack-work .zig-cache .phpunit.cache deriveddata cmakefiles xcuserdata .idea .vs`)

/** Deeper down these are ordinary names (`src/build/`, `app/logs/`), so they are noise only at the top. */
const TOP_NOISE_FOLDERS = words('dist target out coverage logs tmp .tmp .vscode test-results playwright-report')
const TEST_FOLDERS = words(`test tests __tests__ spec specs e2e testdata test-data test_data fixtures __fixtures__
  __snapshots__ __mocks__ cypress androidtest`)
const CI_FOLDERS = words('.circleci .buildkite .husky .ci mise-tasks')

const NOISE_EXTENSIONS = words(`log bak backup orig rej old tmp temp swp swo patch diff pyc pyo o obj a so dylib dll exe
  class pdb out pid tsbuildinfo gcda gcno profraw lcov cpuprofile`)
const NOISE_NAMES = words('.ds_store thumbs.db desktop.ini .coverage coverage.xml .eslintcache .phpunit.result.cache')
const DOCUMENT_EXTENSIONS = words('md markdown mdx rst adoc asciidoc txt org rtf pdf doc docx odt')
const DOCUMENT_NAMES = words(`readme license licence copying notice authors contributors changelog changes history news
  todo codeowners license-mit license-apache .gitignore .gitattributes .mailmap`)
const IMAGE_EXTENSIONS = words('png jpg jpeg gif svg webp')
const BUILD_TEXT = /requirements|constraints|^(?:cmakelists|conanfile|meson_options|robots|runtime)\.txt$/

const CONFIG_NAMES = words(`package.json deno.json deno.jsonc bunfig.toml biome.json biome.jsonc .nycrc .c8rc.json
  pytest.ini .pytest.ini pytest.toml conftest.py tox.ini noxfile.py setup.cfg pyproject.toml mypy.ini ruff.toml
  .ruff.toml .flake8 .pylintrc .coveragerc pyrightconfig.json makefile gnumakefile justfile taskfile.yml taskfile.yaml
  mise.toml .mise.toml rakefile .rspec .rubocop.yml cargo.toml clippy.toml nextest.toml pom.xml build.gradle
  build.gradle.kts composer.json cmakelists.txt .gitlab-ci.yml .travis.yml azure-pipelines.yml jenkinsfile
  bitbucket-pipelines.yml .pre-commit-config.yaml`)
const CONFIG_NAME =
  /^(?:(?:jest|vitest|playwright|cypress|karma|ava|eslint|wdio)\.(?:[\w-]+\.)?(?:conf|config|workspace|setup)\.|[tj]sconfig\b.*\.json$|\.(?:mocharc|eslintrc|eslintignore|golangci)|php(?:unit|stan)\.(?:xml|neon|dist)|run[-_]?tests?\.(?:sh|py|ps1|bat)$)/
const TEST_NAME =
  /^test[_-].*\.|[._-]tests?\.|[._]spec\.|\.(?:cy|e2e-spec)\.|^tests?\.(?:py|rs|[cm]?[jt]s)$|\.(?:snap|bats)$/
const TEST_CLASS = /(?:^Test[A-Z]\w*|[a-z\d](?:Tests?|Spec|IT))\.(?:java|kt|scala|groovy|cs|fs|swift|php|m)$/
const TEST_PROJECT = /[a-z\d.](?:UI)?Tests$|[_-]tests?$/

/** Words that mark a file as written to try something out, and to be thrown away. */
const SCRATCH_WORD =
  /(?:^|[_.-])(?:repro|reproduce|reproduction|debug|scratch|tmp|temp|demonstrate|investigate)\d*[_.-]|^test_(?:\w*_)?(?:fix|issue|bug|final|simple|quick|minimal|manual|comprehensive|edge_cases?)[\d_.]|^(?:check|verify|try|demo|fix|apply|patch|edit|update|inspect|explore|analy[sz]e)[_-]|^(?:verify|(?:final|simple|quick|minimal|manual|comprehensive|run)[_-]\w*(?:test|check|verif)\w*)\./
const SCRIPT_EXTENSIONS = words('py js mjs cjs ts mts sh rb php pl ps1')

const extensionOf = (name: string): string => (name.lastIndexOf('.') > 0 ? name.slice(name.lastIndexOf('.') + 1) : '')

/** Whether a folder of this name is never worth walking, even without a `.gitignore`. */
export function isSkippedFolder(name: string): boolean {
  return SKIPPED_FOLDERS.has(name.toLowerCase()) || name.endsWith('.egg-info')
}

/** The kind of file at a workspace-relative path with forward slashes. */
export function fileKind(path: string): FileKind {
  const folders = path.split('/')
  const typedName = folders.pop() ?? ''
  const name = typedName.toLowerCase()
  const extension = extensionOf(name)
  let inTests = false
  /** In a folder whose text files are what tests read. `specs/` holds written specifications as often as tests. */
  let inFixtures = false
  let inTestCode = false
  for (const typed of folders) {
    if (isSkippedFolder(typed)) return 'noise'
    const folder = typed.toLowerCase()
    const isTests = TEST_FOLDERS.has(folder) || TEST_PROJECT.test(typed)
    inFixtures ||= inTestCode || (isTests && /fixtures|data|snapshots/.test(folder))
    inTestCode ||= isTests && !folder.startsWith('spec')
    inTests ||= isTests
  }
  const top = folders[0]?.toLowerCase() ?? ''
  if (TOP_NOISE_FOLDERS.has(top) || NOISE_NAMES.has(name) || name.endsWith('~') || name.startsWith('.#')) return 'noise'
  if (NOISE_EXTENSIONS.has(extension) || /\.log\.\d+$/.test(name)) {
    const isText = extension === 'log' || extension === 'out' || extension === 'patch' || extension === 'diff'
    if (isText && inFixtures) return 'test'
    return top === 'patches' && extension === 'patch' ? 'source' : 'noise'
  }
  if (CONFIG_NAMES.has(name) || CONFIG_NAME.test(name)) return 'config'
  if (DOCUMENT_NAMES.has(name)) return 'document'
  if (DOCUMENT_EXTENSIONS.has(extension)) {
    if (extension === 'txt' && (BUILD_TEXT.test(name) || top === 'requirements')) return 'source'
    const isData = inFixtures || (inTestCode && extension === 'txt')
    return isData && !name.startsWith('readme') && top !== 'docs' ? 'test' : 'document'
  }
  if (CI_FOLDERS.has(top) || path.startsWith('.github/workflows/') || path.startsWith('.github/actions/'))
    return 'config'
  if (IMAGE_EXTENSIONS.has(extension) && (top === 'docs' || top === 'doc')) return 'document'
  return inTests || TEST_NAME.test(name) || TEST_CLASS.test(typedName) ? 'test' : 'source'
}

/** Whether this change is one that needs evidence: to source, tests or their configuration, and no new scratch file. */
export function isSource(path: string, how: 'added' | 'edited' | 'deleted'): boolean {
  const kind = fileKind(path)
  if (kind === 'document' || kind === 'noise') return false
  if (how !== 'added' || (kind === 'config' && !path.endsWith('.py'))) return true
  const name = path.toLowerCase()
  if (/^\.?(?:scratch|temp|repro|reproduce|reproduction)(?:[_-]\w+)?\//.test(name)) return false
  return name.includes('/') || !SCRIPT_EXTENSIONS.has(extensionOf(name)) || !SCRATCH_WORD.test(name)
}

/** Whether a path is a top-level `test_x.py` or `x_test.py`: a small project's tests, or else the agent's experiment. */
export function isLooseTest(path: string): boolean {
  return /^(?:test[_-][^/]*|[^/]*_test)\.(?:py|[cm]?[jt]s|rb|php|sh)$/.test(path)
}
