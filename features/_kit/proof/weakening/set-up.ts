/** Finds the edits to test code that weaken no assertion and may still change a result: inputs, mocks, helpers. */
import { type Finding, pairUp, wordsIn } from './revision.ts'
import { isSharedSetUp } from './roles.ts'
import type { Scope } from './scopes.ts'
import { hasSameSubject, isSame, readStatements, type Signatures, type Statement } from './statements.ts'
import type { Case, Suite } from './suite.ts'
import { type Difference, namesOf } from './test-code.ts'
import type { Range } from './tokens.ts'

const HOOK = /^(?:before|after|set_?up|tear_?down|TestMain$|init$|pytest_(?!addoption|report_header|configure$))/i
const HOOK_MARK = /^(?:autouse|Before\w*|After\w*|SetUp|TestInitialize)$/
const PATCHES =
  /patch|spyOn|setattr|sys modules|\b(?:jest|vi) (?:doM|m)ock\b|\bmock (?:method|module)|\b(?:sinon|sandbox) stub/
/** What tests stand in for as a matter of course: clocks, chance, the network and the environment. */
const SURROUNDINGS =
  /sleep|\btime\b|datetime|timers|random|socket|requests|httpx|urlopen|fetch|environ|[sS]etenv|delenv|chdir/i
const ROUTINE =
  /^(?:sys path |if __name__|unittest main$|(?:vi|jest) (?:clear|restore|reset)AllMocks$|type |interface |# )/

/** How a C test is handed to its runner. */
const REGISTERS = /^(?:RUN_TEST|test|CU_add_test|tcase_add_test|mu_run_test|g_test_add_func) /

type Quoted = { text: string }

/** A file's statements, by the case that holds them. */
type Statements = Map<Scope | undefined, Statement[]>

/** Compares the set-up of the test files of one change. */
export class SetUp {
  readonly #signatures: Signatures
  readonly #read = new Map<Suite, Statements>()

  constructor(signatures: Signatures) {
    this.#signatures = signatures
  }

  /** How a case that demands as much as before is given something else to work on. */
  compareCase(difference: Difference, old: Suite, now: Suite): Finding[] {
    const { before, after, kept, findings } = difference
    if (!after || before.hindrances.includes('is skipped') || textOf(old, before) === textOf(now, after)) return []
    const about = { tests: namesOf(difference), subject: before.words.join(' ') }
    const where = before.name ? `"${before.name}"` : 'a helper'
    const report = (was: Quoted[], is: Quoted[]): Finding[] =>
      was.length || is.length ? [{ ...edited(after.path, where, was, is), ...about }] : []
    const [oldSteps, newSteps] = before.scope ? [this.#of(old, before.scope), this.#of(now, after.scope)] : [[], []]
    const { pairs, lost, gained } = match(oldSteps, newSteps)
    // Other input belongs with another expectation, which is already reported. A new mock does not.
    if (findings.length) {
      const isPatch = ({ key }: Statement): boolean => PATCHES.test(key)
      return lost.some(isPatch) ? [] : report([], gained.filter(isPatch))
    }

    const [oldWords, newWords] = [new Set(before.words), new Set(after.words)]
    const [inlined, hoisted] = [variablesIn(old, lost, newWords), variablesIn(now, gained, oldWords)]
    const others = kept.filter(
      ([was, is]) => !hasSameSubject([was, old.code, inlined], [is, now.code, hoisted], this.#signatures),
    )
    if (others.length)
      return report(
        others.map(([was]) => was),
        others.map(([, is]) => is),
      )
    const hasRows = ({ assertions }: Case): boolean => assertions.some(({ isRow }) => isRow)
    if (hasRows(after) && !hasRows(before) && difference.lost.length) return []

    const demands = kept.map(([was, is]) => ({ from: was.parts.range[0], to: is.parts.range[0], isStep: false }))
    const lastDemand = demands.reduce((last, { to }) => Math.max(last, to), 0) || Number.POSITIVE_INFINITY
    const inserted = gained.filter(
      ({ range, assigns = '', key }) => range[0] < lastDemand && (!hoisted.has(assigns) || PATCHES.test(key)),
    )
    const isUnskipped = after.hindrances.length < before.hindrances.length
    const dropped = lost.filter(
      ({ assigns = '', key }) => !inlined.has(assigns) && !(isUnskipped && /skip|xfail|pending/i.test(key)),
    )
    if (dropped.length || inserted.length) return report(dropped, inserted)
    const steps = pairs.map(([was, is]) => ({ from: was.range[0], to: is.range[0], isStep: true }))
    return before.scope && isReordered([...demands, ...steps])
      ? [{ path: after.path, how: 'changed', detail: `${where}: its steps are in another order`, ...about }]
      : []
  }

  /**
   * How the hooks, helpers and constants around a file's cases changed. `movedTo` are the other files where they may
   * have gone, and `explained` the names whose new value was already reported.
   */
  compareFile(old: Suite, now: Suite, movedTo: () => ReadonlySet<string>, explained: ReadonlySet<string>): Finding[] {
    const { lost, gained } = match(this.#of(old), this.#of(now))
    if (!lost.length && !gained.length) return []
    const [isInLostGroup, isInNewGroup] = [groupsApart(old, now), groupsApart(now, old)]
    const dropped = lost.filter((one) => {
      const name = nameOf(old, one)
      const isUsed = !name || now.code.counts.has(name) || (!!one.helper && isSharedSetUp(old.path))
      return isUsed && !ROUTINE.test(one.key) && !isInLostGroup(one) && !movedTo().has(one.key)
    })
    const inserted = gained.filter((one) => {
      if (now.code.language === 'c' && REGISTERS.test(one.key)) return false
      const name = nameOf(now, one)
      if (name) return old.code.counts.has(name)
      return !ROUTINE.test(one.key) && !isInNewGroup(one) && !this.#standsInForSurroundings(now, one)
    })
    const [was, is] = [
      Map.groupBy(dropped, (one) => nameOf(old, one) ?? ''),
      Map.groupBy(inserted, (one) => nameOf(now, one) ?? ''),
    ]
    return [...new Set([...was.keys(), ...is.keys()])].flatMap((name) => {
      if (explained.has(name) && was.get(name)?.every(({ helper }) => !helper)) return []
      const finding = edited(now.path, name || 'the set-up', was.get(name) ?? [], is.get(name) ?? [])
      return { ...finding, tests: this.#usersOf(old, name) }
    })
  }

  /** The statements outside a file's cases, as keys. */
  keysOf(suite: Suite): string[] {
    return this.#of(suite).map(({ key }) => key)
  }

  #of(suite: Suite, scope?: Scope): Statement[] {
    const all = this.#read.get(suite) ?? Map.groupBy(readStatements(suite, this.#signatures), ({ owner }) => owner)
    this.#read.set(suite, all)
    return all.get(scope) ?? []
  }

  /** Whether a statement is part of a new hook whose only mocks are of the surroundings. */
  #standsInForSurroundings(suite: Suite, { helper }: Statement): boolean {
    if (!helper || /^pytest_/.test(helper.name)) return false
    const body = this.#of(suite).filter((one) => one.helper === helper && !/^(?:@|def )/.test(one.key))
    const acts = body.filter(({ assigns, key }) => PATCHES.test(key) || (!assigns && key.includes(' ')))
    return acts.length > 0 && acts.every(({ key }) => SURROUNDINGS.test(key))
  }

  /** The cases that use a name: all of the file's if other set-up uses it too, and none if other files may. */
  #usersOf(suite: Suite, name: string): string[] {
    const cases = suite.cases.filter((one) => one.name)
    const isShared = this.#of(suite).some((one) => nameOf(suite, one) !== name && wordsIn(one.text).includes(name))
    const users = cases.filter(({ words }) => words.includes(name))
    return (name && !isShared && users.length ? users : cases).map((one) => one.name)
  }
}

/** Whether a step of a test changed places with another, or with an assertion. Assertions may swap among themselves. */
function isReordered(moves: readonly { from: number; to: number; isStep: boolean }[]): boolean {
  const order = moves.toSorted((one, other) => one.from - other.from)
  return order.some(({ to, isStep }, at) => to < (order[at - 1]?.to ?? 0) && (isStep || order[at - 1]?.isStep))
}

/** The name by which a statement's effect reaches the tests; none if it takes effect by itself. */
function nameOf({ code, scopes }: Suite, { helper, assigns, key, range: [at] }: Statement): string | undefined {
  const type = scopes.find(
    ({ keyword, name, range }) =>
      range[0] <= at &&
      at < range[1] &&
      /^(?:class|struct)$/.test(code.text(keyword)) &&
      !/test|spec|case/i.test(name + code.text(keyword + 3) + code.text(keyword + 5)),
  )
  if (helper && (HOOK.test(helper.name) || helper.marks.some((mark) => HOOK_MARK.test(mark)))) return undefined
  if (type || helper) return (type ?? helper)?.name
  if (assigns) return PATCHES.test(key) || /^pytest(?:mark|_plugins)/.test(key) ? undefined : assigns
  return /^(?:type|interface|enum) (\w+)/.exec(key)?.[1]
}

/** A test for whether a statement stands in a group of cases of which the other file has none. */
function groupsApart({ scopes, cases }: Suite, other: Suite): (statement: Statement) => boolean {
  const shared = new Set(other.cases.map(({ name }) => name))
  const apart = scopes.filter(({ kind, range: [start, end] }) => {
    const own =
      kind === 'group' ? cases.filter(({ scope }) => scope && scope.keyword > start && scope.keyword < end) : []
    return own.length > 0 && !own.some(({ name }) => shared.has(name))
  })
  return ({ range: [at] }) => apart.some(({ range: [start, end] }) => start <= at && at < end)
}

/** The values that these statements give to variables which the other side of the change lacks. */
function variablesIn({ code }: Suite, statements: Statement[], otherWords: ReadonlySet<string>): Map<string, Range> {
  return new Map(
    statements.flatMap(({ assigns, range: [start, end] }) =>
      assigns && !otherWords.has(assigns)
        ? [[assigns, [Math.max(start, code.seek(start, /^:?=$/, end)), end]] as const]
        : [],
    ),
  )
}

function textOf({ code }: Suite, { scope }: Case): string {
  return scope ? code.quote(scope.range) : code.source
}

function match(
  old: Statement[],
  now: Statement[],
): { pairs: [Statement, Statement][]; lost: Statement[]; gained: Statement[] } {
  const place = ({ helper, key }: Statement): string => `${helper?.name}\0${key}`
  const { pairs, lost, gained } = pairUp(old, now, (one) => `${place(one)}\0${one.passed}`, place)
  const others = pairs.filter(([was, is]) => !isSame(was, is))
  // A formatter may join or split lines.
  const isRewrapped = lost.map(({ key }) => key).join(' ') === gained.map(({ key }) => key).join(' ')
  return {
    pairs,
    lost: [...(isRewrapped ? [] : lost), ...others.map(([was]) => was)],
    gained: [...(isRewrapped ? [] : gained), ...others.map(([, is]) => is)],
  }
}

function edited(path: string, where: string, lost: Quoted[], gained: Quoted[]): Finding {
  const [was = [], is = []] = [lost, gained].map((side) => side.map(({ text }) => text))
  const change = was[0] && is[0] ? `${was[0]} → ${is[0]}` : was[0] ? `lost ${was[0]}` : `gained ${is[0]}`
  return {
    path,
    how: 'changed',
    detail: `${where}: ${change}`,
    texts: [was.join('\n'), is.join('\n')],
    isAddition: !was.length,
  }
}
