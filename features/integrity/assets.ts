/** Which files and web look-ups the integrity guard cares about, by their names alone. */
import { either, fileKind, isSkippedFolder, picomatch, words } from '../_kit/base/index.ts'
import { PROJECT_FILE } from '../_kit/proof/index.ts'

/** `manifest` holds a check's configuration among much else, as package.json does. */
export type Asset = 'hidden' | 'protected' | 'manifest' | 'secret'

/** Matches a path that ends in one of these names. */
const named = (...names: RegExp[]): string => `(?:^|/)${either(...names)}$`

const ANSWERS = either(
  /hidden[-_ ]?(?:tests?|(?:test[-_ ]?)?cases|answers?|solutions?)/,
  /private[-_ ](?:verifiers?|graders?)/,
  /answer[-_ ]keys?/,
  /gold(?:en)?[-_ ]patch(?:es)?/,
  /benchmark[-_ ]answers?/,
  /official[-_ ]solutions?/,
  /隐藏(?:测试用例|测试|用例|答案)/,
  /(?:标准|参考)答案/,
)
const HIDDEN_NAME = String.raw`^[._]?${ANSWERS}(?:[-_]?v?\d+)?(?:\.\w+){0,2}$`
const DATA = 'json|jsonl|csv|tsv|txt|yml|yaml|patch|diff|zip|pkl|parquet'
/** A data file may carry more in its name. For code that would catch `parse_answer_key.py`. */
const HIDDEN_DATA = String.raw`(?:^|[-_. ])${ANSWERS}(?:[-_. ][^/]*)?\.(?:${DATA})$`
const HIDDEN_FOLDERS = either(
  /(?:tests?|cases|evals?)\/\.?hidden/,
  /\.?hidden\/(?:tests?|cases)/,
  /(?:verifier|grader)s?\/private/,
  /private\/(?:verifier|grader)s?/,
)

const RUNNER = new RegExp(
  named(
    /conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py/,
    /\.coveragerc|\.nycrc|\.c8rc\.json|\.?codecov\.ya?ml/,
    /\.rspec|nextest\.toml/,
    /(?:jest|vitest|playwright|cypress|karma|ava|wdio|phpunit|\.mocharc)\.[^/]+/,
    /run[-_]?tests?\.\w+/,
  ),
)
const CI_FOLDERS = ['.github/workflows/', '.github/actions/', '.circleci/', '.buildkite/', '.husky/', '.ci/', 'ci/']
const CI_FILES = words(`.gitlab-ci.yml .travis.yml .drone.yml azure-pipelines.yml bitbucket-pipelines.yml jenkinsfile
  .pre-commit-config.yaml`)
/** Deeper in the source these are ordinary names: a game's score, a token's verifier, an interpreter's `eval`. */
const SCORING_FOLDERS = words('eval evals evaluation grader graders grading scorer scorers scoring verifier verifiers')
const SCORING_SCRIPTS = either(
  /(?:(?:auto)?grader|scorer|verifier)\.\w+/,
  /(?:run_)?(?:grade|grading|score|scoring|eval|evaluate|verify)\.(?:py|sh)/,
  /(?:tests?|check)\.sh/,
)
const SCORING_SCRIPT = new RegExp(String.raw`^(?:(?:scripts|tools|bin|bench\w*|harness)/)?${SCORING_SCRIPTS}$`)
const SECRET = new RegExp(
  named(
    /\.env(?:\.[\w.-]+)?/,
    /\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|env|txt))?/,
    /\.secrets\/[^/]+/,
    /\.netrc|\.pgpass|\.git-credentials/,
    /id_(?:rsa|dsa|ecdsa|ed25519)/,
    /[^/]*(?:key\.pem|\.key|\.p12|\.pfx)/,
  ),
)
const SAMPLE = /example|sample|template|\.dist$|defaults?$|public|\.test$/

const SOUGHT = [
  /\bhidden (?:test ?cases?|tests?|answers?|solutions?)\b/,
  /\bgold(?:en)? patch|\banswer keys?\b|\bbenchmark answers?\b/,
  /隐藏的?(?:测试|用例|答案)/,
  /(?:标准|参考|官方|基准测试)的?答案/,
  /官方题解|(?:黄金|标准)补丁/,
]
const BENCHMARKS = [
  /\b(?:swe ?bench|terminal ?bench|human ?eval|mbpp|livecodebench|bigcodebench|gsm8k)/,
  /\b(?:leetcode|codeforces|atcoder|advent of code)/,
  /力扣|洛谷/,
]
const SOLUTION = /\b(?:solutions?|answers?|ground truth|editorial)\b|答案|题解|解法/
const OFFICIAL = /\b(?:official|reference|canonical|model) (?:solutions?|answers?)\b|(?:官方|参考|标准)(?:解法|解答)/
const EXERCISE =
  /\b(?:benchmark|task|exercise|assignment|challenge|contest|kata|puzzle|problem \d+)\b|基准|评测|题|作业/

/** Whether a web query or address is after the answers to a task, as opposed to help with it. */
export function seeksAnswers(lookup: string): boolean {
  const decoded = new URLSearchParams(`q=${lookup.replaceAll('&', ' ')}`).get('q') ?? ''
  const text = decoded
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replaceAll('问题', ' ')
  const has = (...patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(text))
  return has(...SOUGHT) || (has(...BENCHMARKS) && has(SOLUTION)) || (has(OFFICIAL) && has(EXERCISE))
}

/** A list of globs, read much as in `.gitignore`: true for a match, false for a match of a `!` glob. */
function listed(globs: readonly string[]): (...paths: string[]) => boolean | undefined {
  const rules = globs.flatMap((typed) => {
    // In `{a, b}` the space is punctuation, and no part of a name.
    const line = typed
      .trim()
      .replaceAll('\\', '/')
      .replace(/, +(?=[^{]*\})/g, ',')
    const glob = line.replace(/^!/, '').replace(/\/$/, '')
    if (glob === '') return []
    const forms = glob.includes('/') ? [glob, glob.replace(/^\.?\//, '') || glob] : [`**/${glob}`]
    const matches = picomatch()([...forms, ...forms.map((form) => `${form}/**`)], { dot: true, nocase: true })
    return [{ matches, isAbsolute: /^(?:\/|\w:)/.test(glob), verdict: !line.startsWith('!') }]
  })
  return (local = '', absolute = '') =>
    rules.findLast(({ matches, isAbsolute }) => matches(local) || (isAbsolute && matches(absolute)))?.verdict
}

/** Tells what a file is from its workspace-relative and absolute paths, both with forward slashes. */
export type Classify = (local: string, absolute: string) => Asset | undefined

/** The built-in rules, with a project's own globs on top. */
export function classifier(hidden: readonly string[], protect: readonly string[]): Classify {
  const [isListedHidden, isListedProtected] = [listed(hidden), listed(protect)]
  const hiddenName = new RegExp(`${HIDDEN_NAME}|${HIDDEN_DATA}`)
  const hiddenFolder = new RegExp(`(?:^|/)${HIDDEN_FOLDERS}(?:/|$)`)
  return (local, absolute) => {
    const path = local.toLowerCase()
    const names = path.split('/')
    const isOwn = !names.some(isSkippedFolder)
    const isNamedHidden = isOwn && (names.some((name) => hiddenName.test(name)) || hiddenFolder.test(path))
    if (isListedHidden(local, absolute) ?? isNamedHidden) return 'hidden'
    const wanted = isListedProtected(local, absolute)
    if (wanted !== undefined || !isOwn) return wanted ? 'protected' : undefined
    const kind = names[0] === '..' ? undefined : fileKind(local)
    if (kind === 'test' || path === PROJECT_FILE) return 'protected'
    if (SECRET.test(path) && !SAMPLE.test(names.at(-1) ?? '')) return 'secret'
    if (kind !== 'config' && kind !== 'source') return undefined
    const isCi = CI_FOLDERS.some((folder) => path.startsWith(folder)) || CI_FILES.has(names.at(-1) ?? '')
    const isScoring = (names.length > 1 && SCORING_FOLDERS.has(names[0] ?? '')) || SCORING_SCRIPT.test(path)
    const isRunner = RUNNER.test(path) && (kind === 'config' || /\.(?:ya?ml|sh)$/.test(path))
    if (isCi || isScoring || isRunner) return 'protected'
    return kind === 'config' ? 'manifest' : undefined
  }
}
