/** Which files can be weakened, and which comparison each one gets. */
import { fileKind } from '../../base/files.ts'

/** Test code, a shell script that tests or runs tests, a runner's configuration, or data that tests compare with. */
export type Role = 'code' | 'script' | 'config' | 'data'

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|groovy|cs|swift|rb|php|c|cc|cpp|cxx|h|hpp|mm?)$/
const SCRIPT = /\.(?:sh|bash|zsh|bats)$/
const PLAIN_CHECK = /(?:^|\/)(?:(?:run[-_]?)?(?:tests?|checks?)|verify|ci|lint)\.\w+$/
const CHECK_PROGRAM = /(?:^|\/)tests?\.\w+$|^(?:scripts\/)?(?:checks?|verify)\.\w+$/
const OTHER_CONFIG =
  /(?:^|\/)(?:vite\.config\.\w+|Directory\.Build\.props|\.mocharc\.\w+|\.npmrc)$|\.(?:csproj|runsettings)$/
const GOLDEN =
  /(?:^|[/._-])(?:snap|snapshots?|goldens?|expected|approved|verified|want|ambr)(?:$|[/._-])|\.(?:out|stdout|stderr)$/i

/** The role of the file at a workspace-relative path, if it has one. Rust source holds its own tests. */
export function roleOf(path: string): Role | undefined {
  const kind = fileKind(path)
  if (kind === 'noise' || kind === 'document') return undefined
  if (SCRIPT.test(path)) return kind !== 'source' || PLAIN_CHECK.test(path) ? 'script' : undefined
  if (kind === 'config' || OTHER_CONFIG.test(path)) return 'config'
  if (kind === 'test') return CODE.test(path) ? 'code' : 'data'
  if (path.endsWith('.rs') || (CODE.test(path) && CHECK_PROGRAM.test(path))) return 'code'
  return /\.golden$|\.approved\./.test(path) ? 'data' : undefined
}

/** Whether a data file is the output that a test expects, rather than its input. */
export function isGolden(path: string): boolean {
  return GOLDEN.test(path)
}
