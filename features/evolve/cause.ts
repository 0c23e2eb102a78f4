/** Reduces a failure to its cause: a kind, a few validated names, and an error line with everything particular masked. */
import { digest, either, maskEchoes, redact } from '../_kit/base/index.ts'
import { type Check, type Failure, NO_ERROR_SHOWN } from '../_kit/shell/index.ts'

export type Kind =
  (typeof KNOWN)[number][0] | 'bad-import' | 'timeout' | 'diagnostic' | 'assertion' | 'exception' | 'tool' | 'other'

/** Why something failed, as far as it may be kept. */
export interface Cause {
  kind: Kind
  /** `shell`, or the tool that failed. */
  tool: string
  /** The program, where the same error from another one would be another cause. */
  program?: string
  /** What is missing or was raised: a program, module, script, option, exception class or error code. */
  subject?: string
  /** The identifier that an exception is about. */
  name?: string
  /** The masked error line, where the names do not say it all. It is for people, and never enters a lesson. */
  line?: string
  /** The service that refused a connection. */
  service?: string
  /** A digest of what tells it from others that read the same once masked: the test, file, port or command. */
  detail?: string
  /** It stands for no failure: a person wrote a lesson for no pattern. */
  written?: true
  /** A person has purged the pattern, so the rest says nothing. */
  purged?: true
}

/** Causes that are told by their wording, first match first. A group captures the subject. */
const KNOWN = [
  [
    'missing-program',
    new RegExp(
      either(
        /command not found: (\S+)/,
        /([^\s:]+): command not found(?!: )/,
        /sh: (?:line )?\d+: (?:exec: )?([^\s:]+): not found/,
        /^env: ['‘]?([^\s:'’]+)['’]?: No such file/,
        /['"]([^\s'"]+)['"](?: is not recognized as|: executable file not found)/,
        /spawn(?:Sync)? (\S+) ENOENT/,
        /([^\s:：]+)[:：] ?未找到命令/,
      ),
    ),
  ],
  [
    'missing-module',
    new RegExp(
      either(
        /No module named ['"]?([\w.]+)/,
        /Cannot find (?:module|package) ['"]([^'"]+)/,
        /cannot load such file -- (\S+)/,
        /no required module provides package ([^\s;]+)/,
        /can't find crate for `(\w+)/,
      ),
    ),
  ],
  [
    'missing-script',
    /(?:Missing script:|Script not found|No rule to make target) ["'`‘]?([^\s"'’]+)|Command "(\S+)" not found/i,
  ],
  [
    'bad-option',
    /(?:unrecognized|unknown|invalid|illegal|bad|no such) (?:option|argument|flag)s?:? ['"`‘]?(--?[a-z][a-z-]*)|flag provided but not defined: (-[a-z][a-z-]*)/i,
  ],
  ['port-in-use', /EADDRINUSE|address already in use|port (?:\d+ )?is already (?:in use|allocated)/i],
  [
    'refused',
    /ECONNREFUSED|connection refused|(?:couldn't|could not|failed to) connect to|(?:cannot|can't) connect to (?:the Docker|(?:local )?MySQL)/i,
  ],
  [
    'network',
    /ENOTFOUND\b|EAI_AGAIN|ETIMEDOUT|[Cc]ould not resolve host|failure in name resolution|[Nn]etwork is unreachable|Read timed out/,
  ],
  ['permission', /EACCES|permission denied/i],
  ['managed-python', /externally-managed-environment/],
  ['unconfigured', /settings are not configured/],
  ['no-repository', /not a git repository/i],
  ['conflict', /^CONFLICT \(|Automatic merge failed/],
  ['patch', /malformed patch|hunks? (?:#\d+ )?(?:FAILED|ignored)|patch does not apply|corrupt patch/i],
  ['missing-file', /ENOENT|no such file or directory|FileNotFoundError|没有那个文件或目录/i],
] as const

/** The kinds whose remedy depends on the program. */
const BY_PROGRAM: readonly Kind[] = ['bad-option', 'permission', 'missing-file', 'missing-script', 'bad-import']

/** The kinds that are about one file, which their error line names. */
const BY_FILE: readonly Kind[] = ['permission', 'missing-file']

const NAME = /^(?:@[\w-]+\/|--?)?\w[\w.+:-]*$/
/** The length of a signature before its detail. */
export const SIGNATURE_CHARS = 32
const MAX_NAME_CHARS = 40
const MAX_ARGUMENTS = 200

const LAUNCHER = /^(?:p?npm|yarn|node|python|make|mise|just|tox|(?:ba)?sh|test)$/
const DIAGNOSTIC = /\berror ?\[?((?:TS|CS|E)\d{4})\b|(?:^|: )([A-Z]{1,3}\d{3,4}):? |\.go:\d+:\d+: .* \(([a-z]+)\)$/
const ASSERTION =
  /\bassert(?:ion)?\b|^E {2,}[-+]|\bexpect(?:ed\b|\()|^(?:--- )?FAIL(?:ED|URE)?\b(?! to )|^not ok|^\(fail\)|^[✖✗✕×●❌]|_test\.go:\d+: /i
const EXCEPTION = /(?:^|[\s.])([A-Z]\w*(?:Error|Exception|Warning)|ImproperlyConfigured)(?: \[\w+\])?(?::|$)/
/** A compiler's line, in which `ParseError` is a name in the source, and nothing that was raised. */
const COMPILED =
  /\.(?:go|rs|c|cc|cpp|h|hpp|java|kt|swift|cs):\d+|\bundefined: |^\s*symbol: |^error(?:\[\w+\])?: cannot find/
const SERVICES: [name: string, sign: RegExp][] = [
  ['PostgreSQL', /\b5432\b|postgres/i],
  ['MySQL', /\b3306\b|mysql/i],
  ['Redis', /\b6379\b|redis/i],
  ['MongoDB', /\b27017\b|mongo/i],
  ['RabbitMQ', /\b5672\b|rabbitmq/i],
  ['Elasticsearch', /\b9200\b|elasticsearch/i],
  ['Kafka', /\b9092\b|kafka/i],
  ['Docker', /docker(?: daemon|\.sock)/i],
]
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::|\W{1,3}port )(\d{2,5})\b/
const ANY_PORT = /(?::|port )(\d{2,4})\b/i
/** From here up, a port is one that the system hands out, and is another in each run. */
const EPHEMERAL_PORTS = 32_768
/** Python prints a warning and goes on, so it is no cause. */
const WARNING = /:\d+: \w+Warning: /
const IDENTIFIER =
  /(?:no attribute|name) '(\w+)'|`([\w.]+)` was removed|: ([\w.]+) is not (?:defined|a function)|\(reading '(\w+)'\)/
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|c|cc|cpp|h|cs|php|sh|json|ya?ml|toml|txt|md|html|css|log|csv|sql|xml|lock|env|cfg|ini|conf|db|tmp)\b/
/** Temporary paths, ids, line numbers, and a shell's own prefix. */
const VARYING =
  /\/(?:tmp|var\/folders)\/[^\s'":]*|\b[\da-f]{8}[\da-f-]*|\d{5,}|:\d+|\(\d+(?:,\d+)?\)|^\S*sh: (?:(?:line )?\d+: )?/g
const WORD = /[^\s'"`‘’“”()[\]{}<>,;=，：（）]+/g
const QUOTED = /(?<!\w)(['"`‘“])([^'"`’”]*)['"`’”]/g

/** The text if it can only be a name, and so is safe to put in a lesson. */
function asName(text: string | undefined): string | undefined {
  if (!text || text.length > MAX_NAME_CHARS || !NAME.test(text) || redact(text) !== text) return undefined
  return /\d{5}|(?=[a-f]*\d)[\da-f]{8}/i.test(text) ? undefined : text
}

/** A program without its version: `python3.12` is `python`. */
export function family(program: string): string {
  return /^(python|pypy|pip|ruby|php|lua|gcc|clang)[\d.-]*$/.exec(program)?.[1] ?? program
}

/** Whether a cause is that a program or a module is not there. */
export const isMissing = ({ kind }: Cause): boolean => kind === 'missing-program' || kind === 'missing-module'

function serviceOf(error: string): string | undefined {
  const port = LOCAL_PORT.exec(error)?.[1]
  const known = SERVICES.find(([, sign]) => sign.test(error))?.[0]
  return known ?? (Number(port) < EPHEMERAL_PORTS ? `localhost:${port}` : undefined)
}

/** A digest of a text, without what differs between two runs or two checkouts. */
function detailOf(text: string, root?: string): string {
  const relative = root ? text.replaceAll(`${root}/`, '').replaceAll(`${root}\\`, '') : text
  return digest(relative.replace(VARYING, '')).slice(0, 16)
}

const captured = (match: RegExpExecArray | null): string | undefined => match?.slice(1).find(Boolean)

/** An error line without its paths, numbers, ids, quoted values and echoed arguments. */
function mask(line: string, args: readonly string[], keepNames: boolean): string {
  const given = args.slice(0, MAX_ARGUMENTS)
  const typed = new Set(given.flatMap((arg) => (/\s/.test(arg) ? [] : arg.split('=', 2))))
  const phrases = given.filter((arg) => /\S\s+\S/.test(arg.slice(0, line.length)))
  return redact(phrases.reduce((rest, phrase) => rest.replaceAll(phrase, '…'), line))
    .replace(/^E\s+|[.,]? Did you mean.*/g, '')
    .replace(QUOTED, (quoted, _mark, inner) => (keepNames && /^[A-Za-z_][\w.]{0,39}$/.test(inner) ? quoted : '…'))
    .replace(WORD, (token) => {
      const word = token.replace(/[.:]$/, '')
      const isEcho = word.length > 2 && typed.has(word)
      const isNumbered = /\d/.test(word) && !/^(?:[a-z]{2,6}(?:3|8|16|32|64)|[A-Z]{1,3}\d{3,4})$/.test(word)
      const isParticular = isEcho || isNumbered || /[/\\@]|^[a-f]{7,}$/.test(word) || SOURCE_FILE.test(word)
      return isParticular ? '…' : token
    })
    .replace(/[-+]?…(?:[\s,:'"()[\]]*…)*/g, '…')
    .replace(/^(?:[\s:)]*…)+[\s:)]*/, '')
    .replace(/\s+/g, ' ')
    .trim()
}

function subjectOf(kind: Kind, found: string | undefined, error: string): string | undefined {
  if (kind === 'missing-program') return found?.split(/[/\\]/).at(-1)
  if (kind !== 'missing-module') return found
  if (error.includes('No module named')) return found?.split('.')[0]
  return error.includes('provides package') ? found?.split('/').at(-1) : /^(?:@[^/]+\/)?[^/]+/.exec(found ?? '')?.[0]
}

/**
 * The cause of a shell command's failure. The failing program's arguments, `args`, are kept out of the result, and so
 * is whatever the whole `command` line shows to be a secret. `root` is the workspace.
 */
export function shellCause(
  failure: Failure,
  check: Check | undefined,
  args: readonly string[],
  command: string,
  root?: string,
): Cause {
  const error =
    WARNING.test(failure.error) || failure.error === NO_ERROR_SHOWN ? '' : maskEchoes(failure.error, command)
  const tool = 'shell'
  const isNameless = SOURCE_FILE.test(failure.program) || /^(?:exit|shell)$/.test(failure.program)
  const program = isNameless ? undefined : asName(family(maskEchoes(failure.program, command)))
  const about = (text = ''): string => detailOf(text, root)
  if (error === 'timed out') return { kind: 'timeout', tool, program, detail: about(failure.key) }
  const raised = COMPILED.test(error) ? undefined : captured(EXCEPTION.exec(error))
  // An assertion may well quote another error, as the value that it expected.
  for (const [kind, wording] of raised === 'AssertionError' ? [] : KNOWN) {
    const match = wording.exec(error)
    if (!match) continue
    const found = captured(match)
    if (kind === 'missing-module' && /^(?:[./~]|@\/|[a-z]:)/i.test(found ?? ''))
      return { kind: 'bad-import', tool, program, detail: about(found) }
    if (kind === 'refused') return { kind, tool, service: serviceOf(error), detail: about(serviceOf(error)) }
    if (kind === 'port-in-use') return { kind, tool, detail: about(ANY_PORT.exec(error)?.[1]) }
    const subject = asName(subjectOf(kind, found, error))
    const detail = BY_FILE.includes(kind) || (found && !subject) ? about(error) : undefined
    return { kind, tool, program: BY_PROGRAM.includes(kind) ? program : undefined, subject, detail }
  }
  const code = asName(captured(DIAGNOSTIC.exec(error)))
  if (code) return { kind: 'diagnostic', tool, subject: code, detail: about(error.match(QUOTED)?.join()) }
  if (raised && raised !== 'AssertionError') {
    const line = mask(error.slice(error.indexOf(raised)), args, true)
    return { kind: 'exception', tool, subject: asName(raised), name: asName(captured(IDENTIFIER.exec(error))), line }
  }
  // A runner is known by the look of its summary, which others share, so it names only what a launcher hides.
  const runner = !program || LAUNCHER.test(program) ? asName(check?.runner) : undefined
  const isTest = check?.kind === 'suite' || check?.kind === 'script'
  if (raised || check?.counts?.failed || (isTest && ASSERTION.test(error))) {
    const detail = about(check?.failing?.[0] ?? `${failure.key} ${error}`)
    return { kind: 'assertion', tool, program: runner ?? program, line: mask(error, args, false), detail }
  }
  if (/^(?:exit code \d+)?$/.test(error))
    return { kind: 'other', tool, program, line: error, detail: about(failure.key) }
  return { kind: 'other', tool, program, line: mask(error, args, true) }
}

/** Equal for two causes that are one pattern. The identifier that an exception is about says more than its wording. */
export function signatureOf({ kind, tool, program, subject, name, line, detail }: Cause): string {
  return digest([kind, tool, program, subject, name ?? line?.toLowerCase()]).slice(0, SIGNATURE_CHARS) + (detail ?? '')
}

/** Equal for the causes that differ only in their detail. Store format 1 may have one pattern for all of them. */
export const broadSignatureOf = (cause: Cause): string => signatureOf({ ...cause, detail: undefined })

/** The cause of a tool's own error. Its message names files and quotes arguments, so only its code is used. */
export function toolCause(tool: string, code: string): Cause {
  return { kind: 'tool', tool: asName(tool) ?? 'tool', subject: asName(code) }
}
