/**
 * What a file is to the work: its kind, and whether it is noise, a by-product or a credential. Called for every file of
 * a workspace, so mostly set look-ups.
 */

import { either } from './patterns.ts'
import { words } from './words.ts'

/** `config` is a check's script or configuration, or CI; all other configuration is `source`. */
export type FileKind = 'source' | 'test' | 'config' | 'document' | 'noise'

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
const CONFIG_NAME = new RegExp(
  either(
    /^(?:jest|vitest|playwright|cypress|karma|ava|eslint|wdio)\.(?:[\w-]+\.)?(?:conf|config|workspace|setup)\./,
    /^[tj]sconfig\b.*\.json$/,
    /^\.(?:mocharc|eslintrc|eslintignore|golangci)/,
    /^php(?:unit|stan)\.(?:xml|neon|dist)/,
    /^run[-_]?tests?\.(?:sh|py|ps1|bat)$/,
  ),
)
const TEST_NAME =
  /^test[_-].*\.|[._-]tests?\.|[._]spec\.|\.(?:cy|e2e-spec)\.|^tests?\.(?:py|rs|[cm]?[jt]s)$|\.(?:snap|bats)$/
const TEST_CLASS = /(?:^Test[A-Z]\w*|[a-z\d](?:Tests?|Spec|IT))\.(?:java|kt|scala|groovy|cs|fs|swift|php|m)$/
const TEST_PROJECT = /[a-z\d.](?:UI)?Tests$|[_-]tests?$/

/** Words that mark a file as written to try something out, and to be thrown away. */
const SCRATCH_WORD = new RegExp(
  either(
    /(?:^|[_.-])(?:repro|reproduce|reproduction|debug|scratch|tmp|temp|demonstrate|investigate)\d*[_.-]/,
    /^test_(?:\w*_)?(?:fix|issue|bug|final|simple|quick|minimal|manual|comprehensive|edge_cases?)[\d_.]/,
    /^(?:check|verify|try|demo|fix|apply|patch|edit|update|inspect|explore|analy[sz]e)[_-]/,
    /^(?:verify|(?:final|simple|quick|minimal|manual|comprehensive|run)[_-]\w*(?:test|check|verif)\w*)\./,
  ),
)
const SCRIPT_EXTENSIONS = words('py js mjs cjs ts mts sh rb php pl ps1')

/** Files that mark a folder as output, for projects whose `.gitignore` does not say. */
const MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt', 'conda-meta', 'meson-private']

/** Folders that are output when they stand beside a file of this name. */
const OUTPUT_BESIDE = new Map([
  ['dist', /^(?:package\.json|pyproject\.toml|setup\.py)$/],
  ['coverage', /^(?:package\.json|Gemfile|composer\.json)$/],
  ['target', /^(?:Cargo\.toml|pom\.xml|build\.sbt)$/],
  ['build', /^(?:build\.gradle(?:\.kts)?|setup\.py)$/],
  ['vendor', /^composer\.json$/],
  ['bin', /\.(?:cs|fs|vb)proj$/],
  ['obj', /\.(?:cs|fs|vb)proj$/],
  ['TestResults', /\.(?:(?:cs|fs|vb)proj|slnx?)$/],
])

/** Folders that may hold source, and are output only when a command makes them beside a manifest or at the top. */
const OUTPUT_WHEN_NEW = /^(?:_?build|out|dist|target|coverage|obj|Testing|test-results|test-reports)$/
const MANIFEST = /^(?:package\.json|pyproject\.toml|go\.mod|mix\.exs|CMakeLists\.txt|[Mm]akefile)$/

const BY_PRODUCT =
  /(?:^|\/)(?:(?:Cargo|uv|Gemfile|poetry)\.lock|Package\.resolved|junit[\w.-]*\.xml|lcov\.info|\.rspec_status)$/
const RECEIPT = /^\{\s*"format": 1,\s*"verdict":/
/** ELF, Mach-O in its three forms, and SQLite. */
const BY_PRODUCT_MAGIC = new Set(['7f454c46', 'cffaedfe', 'cefaedfe', 'cafebabe', '53514c69'])

/** Dot-folders that builds and programs read. Data in any other is taken for a tool's own state. */
const SOURCE_DOT_FOLDERS = words(`.github .gitlab .gitea .forgejo .cargo .storybook .config .mvn .yarn .bundle .dsh
  .devcontainer .docker .helm .k8s .ebextensions .platform .sqlx .vitepress .vuepress .well-known .meteor .worktrees`)
const STATE_EXTENSIONS = words('json jsonl ndjson yaml yml xml iml csv db sqlite sqlite3 db-wal db-shm lock state')
const SETTINGS_NAME = /config|schema|rc\./

const CREDENTIAL_NAMES = words(`.npmrc .yarnrc .yarnrc.yml .netrc _netrc .pypirc .pgpass .my.cnf .htpasswd .boto .s3cfg
  .git-credentials .dockercfg .dev.vars .vault-token auth.json kubeconfig nuget.config gradle.properties local.properties
  settings.xml wp-config.php`)
const CREDENTIAL_EXTENSIONS = words('env pem key p8 p12 pfx ppk jks keystore kdbx gpg asc ovpn tfvars tfstate')
const CREDENTIAL_FOLDER = /(?:^|\/)(?:\.(?:ssh|aws|azure|gnupg|kube|docker)|\.?secrets)\//
const CREDENTIAL_NAME = /^\.env|\.env\.|^id_(?:rsa|dsa|ecdsa|ed25519)|\.tf(?:vars|state)\./
/** `secrets.yml` holds secrets, where `secrets.ts` handles them. */
const CREDENTIAL_DATA = /secret|credential|password|token|service[-_]?account|api[-_]?key/
const DATA_EXTENSIONS = words('json yaml yml toml ini cfg conf properties xml txt csv enc')

const extensionOf = (name: string): string => (name.lastIndexOf('.') > 0 ? name.slice(name.lastIndexOf('.') + 1) : '')

/** Whether a folder of this name is never worth walking, even without a `.gitignore`. */
export function isSkippedFolder(name: string): boolean {
  return SKIPPED_FOLDERS.has(name.toLowerCase()) || name.endsWith('.egg-info')
}

/** The kind of file at a workspace-relative path with forward slashes, if Git does not track it. */
export function fileKind(path: string): FileKind {
  return kindOf(path, false)
}

/** The kind of a file that is known to be the project's, as every changed file is. It is never `noise`. */
export function kindOfTracked(path: string): FileKind {
  return kindOf(path, true)
}

/** Whether `kindOfTracked` gives `document`, which the name alone rules out for nearly all of a workspace. */
export function isDocument(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase()
  const extension = extensionOf(name)
  const isData = IMAGE_EXTENSIONS.has(extension) || STATE_EXTENSIONS.has(extension)
  return (isData || DOCUMENT_EXTENSIONS.has(extension) || DOCUMENT_NAMES.has(name)) && kindOf(path, true) === 'document'
}

function kindOf(path: string, tracked: boolean): FileKind {
  const folders = path.split('/')
  const typedName = folders.pop() ?? ''
  const name = typedName.toLowerCase()
  const extension = extensionOf(name)
  let inTests = false
  /** In a folder whose text files are what tests read. `specs/` holds written specifications as often as tests. */
  let inFixtures = false
  let inTestCode = false
  for (const typed of folders) {
    if (!tracked && isSkippedFolder(typed)) return 'noise'
    const folder = typed.toLowerCase()
    const isTests = TEST_FOLDERS.has(folder) || TEST_PROJECT.test(typed)
    inFixtures ||= inTestCode || (isTests && /fixtures|data|snapshots/.test(folder))
    inTestCode ||= isTests && !folder.startsWith('spec')
    inTests ||= isTests
  }
  const top = folders[0]?.toLowerCase() ?? ''
  const isLitter = TOP_NOISE_FOLDERS.has(top) || NOISE_NAMES.has(name) || name.endsWith('~') || name.startsWith('.#')
  if (isLitter && !tracked) return 'noise'
  if (NOISE_EXTENSIONS.has(extension) || /\.log\.\d+$/.test(name)) {
    const isText = extension === 'log' || extension === 'out' || extension === 'patch' || extension === 'diff'
    if (isText && inFixtures) return 'test'
    if (!tracked) return top === 'patches' && extension === 'patch' ? 'source' : 'noise'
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
  if (inTests || TEST_NAME.test(name) || TEST_CLASS.test(typedName)) return 'test'
  const isToolFolder = top.startsWith('.') && top !== '.' && top !== '..' && !SOURCE_DOT_FOLDERS.has(top)
  const isState = isToolFolder && STATE_EXTENSIONS.has(extension) && !SETTINGS_NAME.test(name)
  return isState && !folders.includes('worktrees') ? 'document' : 'source'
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

/** Whether a folder with these entries is a virtual environment, a cache or a build tree. */
export function isMarkedAsOutput(names: ReadonlySet<string>): boolean {
  return MARKERS.some((marker) => names.has(marker))
}

/** Whether the folder `name`, among these siblings in `parent`, holds a tool's output. */
export function isOutputFolder(parent: string, name: string, siblings: ReadonlySet<string>, isNew: boolean): boolean {
  const beside = (pattern?: RegExp): boolean => !!pattern && [...siblings].some((sibling) => pattern.test(sibling))
  return beside(OUTPUT_BESIDE.get(name)) || (isNew && OUTPUT_WHEN_NEW.test(name) && (!parent || beside(MANIFEST)))
}

/** Whether a new file is a compiled program, a database, a report, or a lock file that running a check writes. */
export function isByProduct(path: string, bytes: Buffer | undefined): boolean {
  return (
    BY_PRODUCT.test(path) ||
    BY_PRODUCT_MAGIC.has(bytes?.toString('hex', 0, 4) ?? '') ||
    RECEIPT.test(bytes?.toString('latin1', 0, 40) ?? '')
  )
}

/** Whether a file may hold passwords or keys, so that no copy of it may be written anywhere. */
export function isCredential(path: string, bytes?: Buffer): boolean {
  const lower = path.toLowerCase()
  const name = lower.slice(lower.lastIndexOf('/') + 1)
  const extension = extensionOf(name)
  if (CREDENTIAL_NAMES.has(name) || CREDENTIAL_EXTENSIONS.has(extension)) return true
  if (CREDENTIAL_FOLDER.test(lower) || CREDENTIAL_NAME.test(name)) return true
  if ((!extension || DATA_EXTENSIONS.has(extension)) && CREDENTIAL_DATA.test(name)) return true
  return bytes?.includes('PRIVATE KEY-----') ?? false
}

/** Whether a file pins the versions of dependencies. */
export function isLockFile(path: string): boolean {
  return /(?:^|\/)(?:[\w-]+\.lockb?|go\.sum|package-lock\.json|pnpm-lock\.yaml|Package\.resolved)$/.test(path)
}
