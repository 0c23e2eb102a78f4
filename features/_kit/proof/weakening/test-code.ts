/** Compares test code. Cases and assertions are followed across files, so moving or renaming them is no loss. */
import type { Hindrance } from './hindrances.ts'
import { type Finding, pairUp, type Revision } from './revision.ts'
import { comparesOther, literals, upholds } from './strength.ts'
import { type Assertion, type Case, readSuite, type Suite } from './suite.ts'

/** How many new assertions are tried as the rewrite of one that is gone. */
const MAX_CANDIDATES = 100

/** An old case, its successor, and the assertions that only one of them has. */
interface Difference {
  before: Case
  after?: Case
  lost: Assertion[]
  gained: Assertion[]
  hindrance?: Hindrance
}

const demand = (a: Assertion): string =>
  JSON.stringify([a.relation, a.negated, a.values, a.inputs, a.operands, a.vacuous])
const wording = (a: Assertion): string => demand(a) + a.names.join()

/** The tests that were deleted, skipped, stripped or given another expected value. */
export function compareTestCode(revisions: Revision[]): Finding[] {
  const suites = new Map(
    revisions.flatMap(({ path, after }) => (after === undefined ? [] : [[path, readSuite(path, after)] as const])),
  )
  const mentions = new Map<string, number>()
  for (const { counts } of suites.values()) {
    for (const [word, count] of counts) mentions.set(word, (mentions.get(word) ?? 0) + count)
  }
  const cases = pairUp(
    revisions.flatMap(({ path, before }) => (before === undefined ? [] : readSuite(path, before).cases)),
    [...suites.values()].flatMap((suite) => suite.cases),
    ({ path, group, name, words }) => `${path}\0${group}\0${name}\0${words.join(' ')}`,
    ({ path, group, name }) => `${path}\0${group}\0${name}`,
    ({ words }) => words.join(' '),
    ({ name }) => name,
    ({ assertions }) => assertions.map(wording).sort().join(),
    ({ assertions }) => assertions.map(demand).sort().join(),
    ({ assertions }) => assertions.slice(0, 1).map(demand).join(),
  )
  const differences = [...cases.pairs.map((pair) => differenceOf(...pair, mentions)), ...cases.lost.map(gone)]
  const added = [
    ...differences.flatMap(({ gained }) => gained),
    ...cases.gained.flatMap(({ assertions }) => assertions),
  ].filter(({ helper }) => !helper || (mentions.get(helper) ?? 0) > 1)
  const moved = new Set(added.map((now) => wording(now) + now.hindrances.join()))
  const isMoved = (old: Assertion): boolean =>
    moved.has(wording(old)) || moved.has(wording(old) + old.hindrances.join())
  const cells = (assertion: Assertion): string => literals(assertion).sort().join()
  const rows = new Set(added.filter(({ isRow, hindrances }) => isRow && !hindrances.length).map(cells))
  rows.delete('')

  return differences.flatMap((difference): Finding[] => {
    const { before, after, hindrance } = difference
    if (before.hindrances.includes('is skipped')) return []
    if (after && hindrance) {
      const ids = [`${hindrance} ${after.path} ${after.name}`]
      return [{ path: after.path, how: 'skipped', detail: `${title(after)} ${hindrance}`, ids }]
    }
    const isInlined = ({ helper }: Assertion): boolean => !!helper && !mentions.has(helper) && suites.has(before.path)
    const lost = difference.lost.filter(
      (old) => !old.vacuous && !old.incidental && !isMoved(old) && !rows.has(cells(old)) && !isInlined(old),
    )
    if (after || !before.name) return !lost.length ? [] : lostAssertions({ ...difference, lost }, suites)
    return lost.length || !before.assertions.length ? [lostCase(before, suites.get(before.path))] : []
  })
}

function differenceOf(before: Case, after: Case, mentions: Map<string, number>): Difference {
  const { pairs, lost, gained } = pairUp(before.assertions, after.assertions, wording, demand)
  const [words, oldWords] = [new Set(after.words), new Set(before.words)]
  for (const [old, now] of pairs) {
    if (!comparesOther(now, old, words, oldWords)) continue
    lost.push(old)
    gained.push(now)
  }
  // A like test of another function is no rename, as long as the old function is still in use elsewhere.
  const isOtherSubject = ([{ names }]: [Assertion, Assertion]): boolean =>
    !!names[0] && mentions.has(names[0]) && !words.has(names[0])
  if (before.name !== after.name && pairs.some(isOtherSubject)) return { ...gone(before), gained: after.assertions }
  const [hindrance] = [[before, after] as const, ...pairs].flatMap(([old, now]) => newHindrances(old, now))
  return { before, after, lost, gained, hindrance }
}

function gone(before: Case): Difference {
  return { before, lost: before.assertions, gained: [] }
}

function newHindrances(old: Case | Assertion, now: Case | Assertion): Hindrance[] {
  return old.hindrances.includes('is skipped') ? [] : now.hindrances.filter((one) => !old.hindrances.includes(one))
}

function lostCase({ path, name, line, assertions }: Case, suite: Suite | undefined): Finding {
  const ids = [`case ${name}`, ...assertions.map(demand)]
  if (!suite) return { path, how: 'deleted', detail: 'the whole file', ids }
  if (suite.comments.has(line)) return { path, how: 'skipped', detail: `"${name}" is commented out`, ids }
  return { path, how: 'deleted', detail: `"${name}"`, ids }
}

function lostAssertions({ before, after, lost, gained }: Difference, suites: Map<string, Suite>): Finding[] {
  const path = after?.path ?? before.path
  const candidates = gained.slice(0, MAX_CANDIDATES)
  const [words, oldWords] = [new Set(after?.words), new Set(before.words)]
  const take = (fits: (now: Assertion) => boolean): Assertion | undefined => {
    const position = candidates.findIndex(fits)
    return position < 0 ? undefined : candidates.splice(position, 1)[0]
  }
  const weakened = lost.filter(
    (old) =>
      !take(
        (now) =>
          !newHindrances(old, now).length && upholds(now, old, words) && !comparesOther(now, old, words, oldWords),
      ),
  )
  return weakened.map((old): Finding => {
    const ids = [demand(old)]
    if (!suites.has(path)) return { path, how: 'deleted', detail: 'the whole file', ids }
    const now =
      take((one) => one.inputs.join() === old.inputs.join() && one.names[0] === old.names[0]) ??
      take((one) => one.isRow === old.isRow)
    const where = before.name ? `${title(before)}: ` : ''
    if (!now) return { path, how: old.isRow ? 'deleted' : 'stripped', detail: where + old.text, ids }
    const how = now.vacuous || (now.operands < old.operands && !now.values.length) ? 'stripped' : 'expectation'
    const change =
      now.text === old.text
        ? `${old.values.join()} → ${now.values.join()}`.replaceAll('"', '')
        : `${old.text} → ${now.text}`
    return { path, how, detail: where + change, ids }
  })
}

function title({ name }: Case): string {
  return name ? `"${name}"` : 'the file'
}
