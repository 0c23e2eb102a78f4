/** Finds the edits to test code that weaken no assertion and may still change a result: inputs, mocks, helpers. */
import { type Finding, pairUp, wordsIn } from './revision.ts'
import { isSharedSetUp } from './roles.ts'
import type { Scope } from './scopes.ts'
import { hasSameSubject, isSame, readStatements, type Signatures, type Statement } from './statements.ts'
import type { Suite } from './suite.ts'
import { type Difference, namesOf } from './test-code.ts'

const HOOK = /^(?:before|after|set_?up|tear_?down|TestMain$|init$|pytest_(?!addoption|report_header|configure$))/i
const HOOK_MARK = /^(?:autouse|Before\w*|After\w*|SetUp|TestInitialize)$/
const MOCKS = /mock|patch|spy|stub|setattr|sys modules/i
/** What tests stand in for as a matter of course: clocks, chance, the network and the environment. */
const SURROUNDINGS =
  /sleep|\btime\b|datetime|timers|random|socket|requests|httpx|urlopen|fetch|environ|[sS]etenv|delenv|chdir/i
const ROUTINE =
  /^(?:sys path |if __name__|unittest main$|(?:vi|jest) (?:clear|restore|reset)AllMocks$|type |interface |# )/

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
    if (!after || findings.length || before.hindrances.includes('is skipped')) return []
    if (before.name && before.words.join(' ') === after.words.join(' ') && old.code.language !== 'py') return []
    const report = (was: string[], is: string[]): Finding[] => [
      {
        ...edited(after.path, before.name ? `"${before.name}"` : 'a helper', was, is),
        tests: namesOf(difference),
        subject: before.words.join(' '),
      },
    ]
    const others = kept.filter(([was, is]) => !hasSameSubject([was, old.code], [is, now.code], this.#signatures))
    if (others.length)
      return report(
        others.map(([was]) => was.text),
        others.map(([, is]) => is.text),
      )
    const becameTable = after.assertions.some(({ isRow }) => isRow) && !before.assertions.some(({ isRow }) => isRow)
    if (!before.scope || (becameTable && difference.lost.length)) return []

    const { pairs, lost, gained } = match(this.#of(old, before.scope), this.#of(now, after.scope))
    const demands = kept.map(([was, is]) => ({ from: was.parts.range[0], to: is.parts.range[0], text: '' }))
    const lastDemand = demands.reduce((last, { to }) => Math.max(last, to), 0) || Number.POSITIVE_INFINITY
    const oldWords = new Set(before.words)
    const inserted = gained.filter(
      ({ at, assigns, key }) => at < lastDemand && (!assigns || MOCKS.test(key) || oldWords.has(assigns)),
    )
    const dropped = lost.filter(({ assigns, key }) => !assigns || MOCKS.test(key) || after.words.includes(assigns))
    if (dropped.length || inserted.length) return report(textsOf(dropped), textsOf(inserted))
    const steps = [...demands, ...pairs.map(([was, is]) => ({ from: was.at, to: is.at, text: is.text }))].sort(
      (a, b) => a.from - b.from,
    )
    const swapped = steps.find((step, at) => step.to < (steps[at - 1]?.to ?? 0) && (step.text || steps[at - 1]?.text))
    return swapped
      ? [
          {
            path: after.path,
            how: 'changed',
            detail: `"${before.name}": its steps are in another order`,
            tests: namesOf(difference),
          },
        ]
      : []
  }

  /**
   * How the hooks, helpers and constants around a file's cases changed. `movedTo` are the other files where they may
   * have gone, and `explained` the names whose new value was already reported.
   */
  compareFile(old: Suite, now: Suite, movedTo: () => ReadonlySet<string>, explained: ReadonlySet<string>): Finding[] {
    const { lost, gained } = match(this.#of(old), this.#of(now))
    if (!lost.length && !gained.length) return []
    const oldCases = new Set(old.cases.map(({ name }) => name))
    const newCases = new Set(now.cases.map(({ name }) => name))
    /** Whether it stands in a group that holds none of these cases. */
    const isApart = (suite: Suite, { at }: Statement, names: Set<string>): boolean =>
      suite.scopes.some(
        ({ kind, range: [start, end] }) =>
          kind === 'group' &&
          start <= at &&
          at < end &&
          !suite.cases.some(
            ({ name, scope }) => scope && scope.keyword > start && scope.keyword < end && names.has(name),
          ) &&
          suite.cases.some(({ scope }) => scope && scope.keyword > start && scope.keyword < end),
      )
    const dropped = lost.filter((one) => {
      const name = nameOf(old, one)
      const isUsed = !name || now.code.counts.has(name) || (!!one.helper && isSharedSetUp(old.path))
      return isUsed && !ROUTINE.test(one.key) && !isApart(old, one, newCases) && !movedTo().has(one.key)
    })
    const inserted = gained.filter((one) => {
      const name = nameOf(now, one)
      if (name) return old.code.counts.has(name)
      return !ROUTINE.test(one.key) && !isApart(now, one, oldCases) && !this.#standsInForSurroundings(now, one)
    })
    const byName = Map.groupBy(
      [
        ...dropped.map((one) => [nameOf(old, one), one] as const),
        ...inserted.map((one) => [nameOf(now, one), one] as const),
      ],
      ([name]) => name ?? '',
    )
    return [...byName].flatMap(([name, entries]) => {
      if (explained.has(name)) return []
      const all = new Set(entries.map(([, one]) => one))
      const [was, is] = [dropped, inserted].map((side) => textsOf(side.filter((one) => all.has(one))))
      return { ...edited(now.path, name || 'the set-up', was ?? [], is ?? []), tests: this.#usersOf(old, name) }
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
    const acts = body.filter(({ assigns, key }) => MOCKS.test(key) || (!assigns && key.includes(' ')))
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

/** The name by which a statement's effect reaches the tests; none if it takes effect by itself. */
function nameOf({ code, owners }: Suite, { helper, assigns, key, at }: Statement): string | undefined {
  if (helper)
    return HOOK.test(helper.name) || helper.marks.some((mark) => HOOK_MARK.test(mark)) ? undefined : helper.name
  if (assigns) return /spyOn|patch|^pytest(?:mark|_plugins)/.test(key) ? undefined : assigns
  const owner = owners[at]
  const isType = owner && /^(?:class|struct)$/.test(code.text(owner.keyword)) && !/test|spec/i.test(owner.name)
  return isType ? owner.name : /^(?:type|interface|enum) (\w+)/.exec(key)?.[1]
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

function textsOf(statements: Statement[]): string[] {
  return statements.map(({ text }) => text)
}

function edited(path: string, where: string, was: string[], is: string[]): Finding {
  const change = was[0] && is[0] ? `${was[0]} → ${is[0]}` : was[0] ? `lost ${was[0]}` : `gained ${is[0]}`
  return {
    path,
    how: 'changed',
    detail: `${where}: ${change}`,
    texts: [was.join('\n'), is.join('\n')],
    isAddition: !was.length,
  }
}
