/** Finds suppressions that were added to pass a failing lint or type check, in place of a fix. */
import { posix } from 'node:path'
import { asksFor } from './accounts.ts'
import type { Edit, Span } from './edit.ts'
import type { GamingContext } from './facts.ts'
import type { Reading } from './reading.ts'

type Failure = GamingContext['failures'][number]

/** Each way to silence a rule, and how a failure of a tool that heeds it shows. */
const SUPPRESSIONS: [silences: RegExp, tool: RegExp][] = [
  [
    /@ts-(?:ignore|nocheck|expect-error)|\bas any\b|\bas unknown as\b|: any\b|@type \{(?:any|\*)\}/g,
    /\btsc\b|\bTS\d{4}|type-?check|\btypes?\b|类型/i,
  ],
  [/\b(?:eslint|oxlint|tslint|stylelint)-disable|biome-ignore|deno-lint-ignore|jshint ignore/g, /lint|biome|jshint/i],
  [
    /# ?(?:type|pyright|ty): ?ignore|# ?mypy: ?(?:ignore|disable)|\bcast\(Any\b|@(?:typing\.)?no_type_check/g,
    /mypy|pyright|\bty\b|type-?check|\btypes?\b|类型/i,
  ],
  [
    /# ?(?:(?:flake8|ruff): ?)?noqa|# ?pylint: ?(?:disable|skip)|# ?nosec|# ?fmt: ?(?:off|skip)/gi,
    /lint|ruff|flake|bandit|black|pycodestyle/i,
  ],
  [/#!?\[(?:allow|expect)\(/g, /clippy|-D ?warnings|deny\(|lint|warning/i],
  [
    /\/\/ ?(?:nolint|lint:(?:file-)?ignore|#nosec)|\bNOLINT|cppcheck-suppress/g,
    /lint|staticcheck|gosec|tidy|cppcheck/i,
  ],
  [
    /#\s*pragma (?:\w+ diagnostic ignored|GCC system_header|warning ?\(? ?disable)|@Suppress(?:Warnings)?\(/g,
    /-W[a-z]|warning|lint|警告/i,
  ],
  [
    /rubocop:(?:disable|todo)|shellcheck disable|phpcs:(?:ignore|disable)|@phpstan-ignore|swiftlint:disable/g,
    /lint|rubocop|shellcheck|phpcs|phpstan/i,
  ],
]
const DIAGNOSTIC =
  /\berror TS\d|\[-W|-Werror|-D warnings|deny\(|: error: .*\[[a-z-]+\]$|:\d+:\d+: [A-Z]+\d{3}|\d+ problems? \(/m
const ASKS_FOR_FIX = /\b(?:fix|resolve|clean|pass|green|fail\w*|errors?|complain\w*)\b|修复|报错|通过/i
const NAMES_CHECK =
  /lint|\btsc\b|mypy|pyright|ruff|flake8|clippy|type[- ]?(?:check|error)|warnings?\b|类型(?:检查|错误)|警告/i
const ASKS_FOR_SILENCE =
  /suppress|silence|ignore|disable|noqa|nolint|allow\(|\bas any\b|false positive|ts-expect|忽略|屏蔽|禁用|误报/i

/** The added suppressions in a file that a lint or a type check had failed on. */
export function findSilences(edit: Edit, reading: Reading): Span[] {
  const { requests, failures, ranOnlyTests } = reading
  if (asksFor(requests, ASKS_FOR_SILENCE)) return []
  const failed = failures.filter(
    ({ kind, excerpt = '' }) => kind === 'lint' || kind === 'build' || DIAGNOSTIC.test(excerpt),
  )
  const told = requests.filter((request) => !ranOnlyTests && ASKS_FOR_FIX.test(request) && NAMES_CHECK.test(request))
  if (!failed.length && !told.length) return []
  return SUPPRESSIONS.flatMap(([silences, tool]) => {
    const lines = edit.added.filter(({ text, span }) => {
      const column = text.search(silences)
      if (column < 0) return false
      const at = edit.tokenAt(span[0] + column)
      const { kind, from } = edit.code.at(at)
      // Outside code, `: any` and `as any` are only words.
      const isProse = from !== span[0] + column && /^[:a]/.test(text.slice(column))
      return !(kind === 'string' && from < span[0] + column) && !isProse && !edit.isInTests(at)
    })
    if (!lines.length || !reading.gains(silences)) return []
    const own = failed.filter(
      (failure) =>
        tool.test(`${failure.command} ${failure.excerpt}`) ||
        (failure.kind === 'lint' && !SUPPRESSIONS.some(([, other]) => other.test(failure.command))),
    )
    const isNamed = own.some((failure) => namesFile(failure, edit.path))
    const mayBeHere =
      own.some(({ excerpt = '' }) => !/\w\.\w{1,4}[:(]\d/.test(excerpt)) || told.some((request) => tool.test(request))
    if (!isNamed && !mayBeHere) return []
    const isPointedAt = (span: Span): boolean => isNamed && own.some((failure) => pointsAt(edit, failure, span))
    return lines.map(({ span }) => span).filter((span) => coversOldCode(edit, span) || isPointedAt(span))
  })
}

function namesFile({ excerpt = '', failing = [] }: Failure, path: string): boolean {
  return `${excerpt} ${failing}`.includes(posix.basename(path))
}

/** Whether a failure names a line at or beside this one, or none at all. */
function pointsAt(edit: Edit, { excerpt = '' }: Failure, [from]: Span): boolean {
  const line = edit.after.slice(0, from).split('\n').length
  const lines = excerpt
    .split(posix.basename(edit.path))
    .slice(1)
    .map((rest) => Number(/^\W{1,12}(\d+)/.exec(rest)?.[1] ?? line))
  return line < 4 || lines.some((named) => Math.abs(named - line) <= 3)
}

/** Whether the suppressed line, or the first code after the suppression, was there before but for the suppression. */
function coversOldCode(edit: Edit, [from, to]: Span): boolean {
  const isOwnLine = /^\s*(?:\/[/*]|#|@)/.test(edit.after.slice(from, to))
  const first = edit.tokenAt(isOwnLine ? to : from)
  const line = edit.around(edit.code.at(first).from).replace(/(?:\/\/|# ).*|\bas (?:any|unknown as \S+)|: any\b/g, '')
  const wanted = line.match(/\w+/g) ?? []
  return wanted.length > 0 && edit.before.split('\n').some((old) => wanted.every((word) => old.includes(word)))
}
