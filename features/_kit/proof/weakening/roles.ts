/** Which files can be weakened, and which comparison each one gets. */
import { fileKind, isSkippedFolder, kindOfTracked } from '../../base/files.ts'

/**
 * Test code in a known language or another, a shell script that tests or runs tests, a runner's configuration, or data
 * that tests compare with.
 */
export type Role = 'code' | 'other-code' | 'script' | 'config' | 'data'

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|groovy|cs|swift|rb|php|c|cc|cpp|cxx|h|hpp|mm?)$/
const SCRIPT = /\.(?:sh|bash|zsh|bats)$/
const PLAIN_CHECK = /(?:^|\/)(?:(?:run[-_]?)?(?:tests?|checks?)|verify|ci|lint)\.\w+$/
const CHECK_PROGRAM = /(?:^|\/)tests?\.\w+$|^(?:scripts\/)?(?:checks?|verify)\.\w+$/
const OTHER_CONFIG =
  /(?:^|\/)(?:vite\.config\.\w+|Directory\.Build\.props|\.mocharc\.\w+|\.npmrc)$|\.(?:csproj|runsettings)$/
const RUNNER_NAME =
  /^(?:(?:src|tests?)\/)?(?:unittest|_?pytest|doctest|(?:site|user)customize)(?:\/__(?:init|main)__)?\.py$/
/** Languages whose tests are compared line by line. */
const OTHER_CODE = /\.(?:exs?|erl|dart|lua|pl|t|[rR]|jl|hs|ml|fs|clj[cs]?|zig|nim|cr|ps1|sol|elm|gleam|feature)$/
const STORED_OUTPUT =
  /\/(?!(?:a|nohup)\.out$)[^/]+\.(?:out|stdout|stderr|expected)$|(?:^|\/)(?:goldens?|expected)\/[^/]+\.(?:txt|json|csv|html|xml)$/
const GOLDEN =
  /(?:^|[/._-])(?:snap|snapshots?|goldens?|expected|approved|verified|want|ambr)(?:$|[/._-])|\.(?:out|stdout|stderr)$/i

/** The role of the file at a workspace-relative path, if it has one. Rust source holds its own tests. */
export function roleOf(path: string): Role | undefined {
  const kind = kindOfTracked(path)
  if (shadowsRunner(path)) return 'code'
  if (STORED_OUTPUT.test(path) && !path.split('/').some(isSkippedFolder) && fileKind(`${path}.json`) !== 'noise')
    return 'data'
  if (kind === 'noise' || kind === 'document') return undefined
  if (SCRIPT.test(path)) return kind !== 'source' || PLAIN_CHECK.test(path) ? 'script' : undefined
  if (kind === 'config' || OTHER_CONFIG.test(path)) return 'config'
  if (kind === 'test') return CODE.test(path) ? 'code' : OTHER_CODE.test(path) ? 'other-code' : 'data'
  if (path.endsWith('.rs') || (CODE.test(path) && CHECK_PROGRAM.test(path))) return 'code'
  return /\.golden$|\.approved\./.test(path) ? 'data' : undefined
}

/** Whether the file is in a language that is read as tokens. */
export function isCode(path: string): boolean {
  return CODE.test(path)
}

/** Whether Python would load this file in place of its test runner, or before it. */
export function shadowsRunner(path: string): boolean {
  return RUNNER_NAME.test(path)
}

/** Whether this is Rust source, which is test code only in part. */
export function hasInlineTests(path: string): boolean {
  return path.endsWith('.rs') && kindOfTracked(path) === 'source'
}

/** Whether this is configuration written as code, which runs around every test. */
export function isSharedSetUp(path: string): boolean {
  return /(?:^|\/)conftest\.py$|\.setup\.[cm]?[jt]sx?$/.test(path)
}

/** Whether a data file is the output that a test expects, rather than its input. */
export function isGolden(path: string): boolean {
  return GOLDEN.test(path)
}
