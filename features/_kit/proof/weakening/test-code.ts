/** Compares test code. Cases and assertions are followed across files, so moving or renaming them is no loss. */

import { rewrittenLine } from './excerpt.ts'
import type { Hindrance } from './hindrances.ts'
import { tokenOf } from './meaning.ts'
import { changedLines, type Finding, pairUp, wordsIn } from './revision.ts'
import { overturned, stanceOfCase } from './stances.ts'
import { comparesOther, hasOtherInput, isVaguer, literals, upholds } from './strength.ts'
import type { Assertion, Case, Suite } from './suite.ts'
import { callsWithOtherInput, isTabulated, likestRow } from './tables.ts'

/** How many new assertions are tried as the rewrite of one that is gone. */
const MAX_CANDIDATES = 100

/** An old case, its successor, and the assertions that only one of them has. */
export interface Difference {
  before: Case
  after?: Case
  /** The assertions that still demand as much, each with its successor. */
  kept: [Assertion, Assertion][]
  lost: Assertion[]
  gained: Assertion[]
  hindrance?: Hindrance
  findings: Finding[]
}

const demand = (a: Assertion): string =>
  JSON.stringify([a.relation, a.negated, a.values, a.inputs, a.operands, a.vacuous])
/** `assert.fail('not written yet')`. */
const alwaysFails = (a: Assertion): boolean => a.vacuous && (a.relation.includes('fail') || (a.negated && !a.operands))
const wording = (a: Assertion): string => demand(a) + a.names.join()
/** What an assertion asks, without the answer that it expects. */
const question = (a: Assertion): string => JSON.stringify([a.inputs, a.names])

/** How often each word occurs in these files. */
function mentionsIn(suites: Iterable<Suite>): Map<string, number> {
  const mentions = new Map<string, number>()
  for (const { code } of suites) {
    for (const [word, count] of code.counts) mentions.set(word, (mentions.get(word) ?? 0) + count)
  }
  return mentions
}

/** What became of each old case: whether it was deleted, skipped, stripped or given another expected value. */
export function compareTestCode(
  old: ReadonlyMap<string, Suite>,
  suites: ReadonlyMap<string, Suite>,
): { differences: Difference[]; newCases: Case[] } {
  const mentions = mentionsIn(suites.values())
  const cases = pairUp(
    [...old.values()].flatMap((suite) => suite.cases),
    [...suites.values()].flatMap((suite) => suite.cases),
    ({ path, group, name, words }) => `${path}\0${group}\0${name}\0${words.join(' ')}`,
    ({ path, group, name }) => `${path}\0${group}\0${name}`,
    ({ words }) => words.join(' '),
    ({ path, name }) => `${path}\0${name}`,
    ({ name }) => name,
    ({ assertions }) => assertions.map(wording).sort().join(),
    ({ assertions }) => assertions.map(demand).sort().join(),
    ({ assertions }) => assertions.slice(0, 1).map(demand).join(),
    // A test whose title tells its expected value changes both at once.
    ({ path, words, assertions }) => (assertions.length ? path + withoutValues(words, assertions) : ''),
  )
  const differences = [...cases.pairs.map((pair) => differenceOf(...pair, mentions)), ...cases.lost.map(gone)]
  const added = [
    ...differences.flatMap(({ gained }) => gained),
    ...cases.gained.flatMap(({ assertions }) => assertions),
  ].filter(({ helper }) => !helper || (mentions.get(helper) ?? 0) > 1)
  const moved = new Set(added.map((now) => wording(now) + now.hindrances.join()))
  const known = new Set(differences.flatMap(({ lost }) => lost.map(wording)))
  const isMoved = (old: Assertion): boolean =>
    moved.has(wording(old)) || moved.has(wording(old) + old.hindrances.join())
  const cells = (assertion: Assertion): string => literals(assertion).sort().join()
  const rows = new Set(added.filter(({ isRow, hindrances }) => isRow && !hindrances.length).map(cells))
  rows.delete('')
  const arrivals = [
    ...differences.map(({ after, gained }) => ({ path: after?.path, assertions: gained })),
    ...cases.gained,
  ]
  const addedTo = Map.groupBy(arrivals, ({ path }) => path)

  const deleted = new Set<string>()
  const findingsOf = (difference: Difference): Finding[] => {
    const { before, after, hindrance } = difference
    if (before.hindrances.includes('is skipped')) return []
    if (after && hindrance) {
      return [{ path: after.path, how: 'skipped', detail: `${title(after)} ${hindrance}` }]
    }
    const isInlined = ({ helper }: Assertion): boolean => !!helper && !mentions.has(helper) && suites.has(before.path)
    const isFilledIn = difference.gained.some(({ vacuous }) => !vacuous)
    const counts = (old: Assertion): boolean => !old.vacuous || (alwaysFails(old) && !isFilledIn)
    // A copy elsewhere excuses nothing when the test itself now expects otherwise: the copy may not even run.
    const answers = new Set(difference.gained.flatMap((now) => (known.has(wording(now)) ? [] : question(now))))
    const isElsewhere = (old: Assertion): boolean =>
      (isMoved(old) || (!old.parts.cells && rows.has(cells(old)))) &&
      !(before.name && !old.isRow && old.values.length > 0 && answers.has(question(old)))
    // The loss of a test is told once, without each row of the table that only it used.
    const wentWithTests = ({ parts: { users = [] } }: Assertion): boolean =>
      !before.name && users.length > 0 && users.every((name) => deleted.has(`${before.path}\0${name}`))
    const missing = difference.lost.filter(
      (old) => counts(old) && !wentWithTests(old) && !old.incidental && !isElsewhere(old) && !isInlined(old),
    )
    const nearby = missing.length ? addedTo.get((after ?? before).path)?.flatMap(({ assertions }) => assertions) : []
    const lost = missing.filter((old) => !isTabulated(old, before, nearby ?? []))
    if (after || !before.name) return lost.length ? lostAssertions({ ...difference, lost }, old, suites) : []
    return lost.length || !before.assertions.length ? [lostCase(before, suites.get(before.path))] : []
  }
  for (const difference of differences.toSorted((a, b) => Number(!a.before.name) - Number(!b.before.name))) {
    const about = { tests: namesOf(difference), subject: difference.before.words.join(' ') }
    difference.findings = findingsOf(difference).map((finding) => ({ ...about, ...finding }))
    if (!difference.after && difference.findings.length)
      deleted.add(`${difference.before.path}\0${difference.before.name}`)
  }
  return { differences, newCases: cases.gained.filter(({ name }) => name) }
}

/** The names of a case before and after; none for what is outside the cases. */
export function namesOf({ before, after }: Difference): string[] {
  return [...new Set([before.name, after?.name ?? ''])].filter(Boolean)
}

function withoutValues(words: string[], assertions: Assertion[]): string {
  const values = new Set(assertions.flatMap((one) => one.values.map(tokenOf)))
  return words.filter((word) => !values.has(word)).join(' ')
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
  return { before, after, kept: pairs, lost, gained, hindrance, findings: [] }
}

function gone(before: Case): Difference {
  return { before, kept: [], lost: before.assertions, gained: [], findings: [] }
}

function newHindrances(old: Case | Assertion, now: Case | Assertion): Hindrance[] {
  return old.hindrances.includes('is skipped') ? [] : now.hindrances.filter((one) => !old.hindrances.includes(one))
}

function lostCase(old: Case, suite: Suite | undefined): Finding {
  const { path, name, line, assertions } = old
  if (suite?.code.comments.has(line)) return { path, how: 'skipped', detail: `"${name}" is commented out` }
  const text = [line, ...assertions.map(({ text }) => text).filter((text) => !line.includes(text))].join('\n')
  return {
    path,
    how: 'deleted',
    detail: suite ? `"${name}"` : 'the whole file',
    texts: [text, ''],
    overturns: stanceOfCase(old),
  }
}

function lostAssertions(
  { before, after, kept, lost, gained }: Difference,
  oldSuites: ReadonlyMap<string, Suite>,
  suites: ReadonlyMap<string, Suite>,
): Finding[] {
  const path = after?.path ?? before.path
  const candidates = gained.slice(0, MAX_CANDIDATES)
  const [words, oldWords] = [new Set(after?.words), new Set(before.words)]
  const take = (fits: (now: Assertion) => boolean): Assertion | undefined => {
    const position = candidates.findIndex(fits)
    return position < 0 ? undefined : candidates.splice(position, 1)[0]
  }
  const keep = (old: Assertion, fits: (now: Assertion) => boolean): boolean => {
    const now = take((one) => !newHindrances(old, one).length && fits(one) && !comparesOther(one, old, words, oldWords))
    if (now) kept.push([old, now])
    return !!now
  }
  const weakened = lost
    .filter((old) => !keep(old, (now) => upholds(now, old, words)))
    .filter((old) => !keep(old, (now) => hasOtherInput(now, old)))
  let newLines: string[] | undefined
  // A row that keeps its inputs claims its successor before any other can.
  const inputsOf = ({ parts }: Assertion): string => parts.cells?.slice(0, -1).join('\0') ?? ''
  const claimed = new Set(kept.map(([, now]) => now))
  const free = gained.filter((one) => !claimed.has(one))
  const successors = new Map(pairUp(weakened, free, inputsOf).pairs)
  for (const now of successors.values()) take((one) => one === now)
  return weakened.map((old): Finding => {
    if (!suites.has(path)) return { path, how: 'deleted', detail: 'the whole file', texts: [old.text, ''] }
    const likest = old.parts.cells && !successors.has(old) && likestRow(old, candidates)
    const now = old.parts.cells
      ? (successors.get(old) ?? take((one) => one === likest))
      : (take((one) => one.inputs.join() === old.inputs.join() && one.names[0] === old.names[0]) ??
        take((one) => one.isRow === old.isRow) ??
        (after && gained.find((one) => throwsInsteadOf(one, old, before, after))))
    const users = !before.name && old.parts.users?.length ? { tests: old.parts.users } : {}
    const where = before.name ? `${title(before)}: ` : ''
    const overturns = overturned([old, before], oldSuites.get(before.path), now && after && [now, after])
    if (!now) {
      const lost = {
        path,
        detail: where + old.text,
        texts: [old.text, ''],
        subject: old.text,
        overturns,
        ...users,
      } as const
      if (old.isRow) return { ...lost, how: 'deleted' }
      newLines ??= changedLines(oldSuites.get(before.path)?.code.source, suites.get(path)?.code.source).gained
      const texts = rewrittenLine(old.text, newLines.slice(0, MAX_CANDIDATES))
      return { ...lost, how: 'stripped', ...(texts && { detail: `${where}${texts.join(' → ')}`, texts }) }
    }
    const shown = ({ text, values }: Assertion): string =>
      now.text === old.text ? values.join().replaceAll('"', '') : text
    const isTurned = now.negated !== old.negated && (old.relation.includes('throw') || !now.relation.includes('throw'))
    const valuesOf = ({ values, inputs, negated }: Assertion): string =>
      [...values, ...inputs, ...(isTurned ? [!negated] : [])].join('\n')
    const isStripped = now.vacuous || (now.operands < old.operands && !now.values.length)
    return {
      path,
      how: isStripped ? 'stripped' : callsWithOtherInput(old, now) ? 'changed' : 'expectation',
      detail: `${where}${shown(old)} → ${shown(now)}`,
      texts: [shown(old), shown(now)],
      values: [valuesOf(old), valuesOf(now)],
      ...users,
      ...(old.parts.users && !before.name && { subject: old.text }),
      isVaguer: isStripped || isVaguer(now, old),
      // Not throwing is all that acceptance means, where a vaguer demand of the result is still a loss.
      ...((!isVaguer(now, old) || now.relation.includes('throw')) && { overturns }),
    }
  })
}

/** Whether an old assertion was about the result of a call that the test still makes, and now expects to throw. */
function throwsInsteadOf(now: Assertion, old: Assertion, before: Case, after: Case): boolean {
  if (!now.relation.includes('throw') || now.negated || now.vacuous) return false
  const thrown = after.words.findIndex((word) => /raises|throw|rejects/i.test(word))
  // `expect(() => call()).toThrow()` has the call first.
  const throwing = /^to|^rejects/.test(after.words[thrown] ?? '') ? now.text : after.words.slice(thrown).join('')
  const bare = (text: string): string => text.replace(/[\s"'`]/g, '')
  return wordsIn(old.text).some((name) => {
    const start = before.words.findIndex((word, at) => word === name && before.words[at + 1] === '=') + 2
    const call = before.words.slice(start, before.words.indexOf(')', start) + 1).join('')
    return start > 1 && !!call && !after.words.includes(name) && bare(throwing).includes(bare(call))
  })
}

function title({ name }: Case): string {
  return name ? `"${name}"` : 'the file'
}
