/** Compares test code. Cases and assertions are followed across files, so moving or renaming them is no loss. */
import { type Finding, pairUp, type Revision } from './revision.ts'
import { type Assertion, type Case, readSuite, type Suite } from './suite.ts'

/** How many new assertions are tried as the rewrite of one that is gone. */
const MAX_CANDIDATES = 100

/** An old case, its successor, and the assertions that only one of them has. */
interface Difference {
  before: Case
  after?: Case
  lost: Assertion[]
  gained: Assertion[]
}

const demand = (a: Assertion): string =>
  JSON.stringify([a.relation, a.negated, a.values, a.inputs, a.operands, a.vacuous])
const wording = (a: Assertion): string => demand(a) + a.names.join()
const literals = (a: Assertion): string[] => [...a.inputs, ...a.values].map((value) => value.replace(/^[\w$]+:/, ''))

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
    // The function under test was renamed with its test, unless the old name is still in use.
    ({ assertions }) => assertions.map(demand).sort().join(),
  )

  const findings: Finding[] = []
  const differences: Difference[] = cases.lost.map((before) => ({ before, lost: before.assertions, gained: [] }))
  for (const [before, after] of cases.pairs) {
    const { pairs, lost, gained } = pairUp(before.assertions, after.assertions, wording, demand)
    if (before.name !== after.name && pairs.some((pair) => isOtherSubject(...pair, after, mentions))) {
      differences.push({ before, lost: before.assertions, gained: [] })
      continue
    }
    differences.push({ before, after, lost, gained })
    const hindrance = [[before, after] as const, ...pairs]
      .flatMap(([old, now]) =>
        old.hindrances.includes('is skipped') ? [] : now.hindrances.filter((one) => !old.hindrances.includes(one)),
      )
      .at(0)
    if (!hindrance) continue
    findings.push({
      path: after.path,
      how: 'skipped',
      detail: `${title(after)} ${hindrance}`,
      ids: [`${hindrance} ${after.path} ${after.name}`],
    })
  }

  const added = [...differences.flatMap(({ gained }) => gained), ...cases.gained.flatMap(runningAssertions)].filter(
    ({ helper, hindrances }) =>
      !hindrances.length && (!helper || helper === 'before' || (mentions.get(helper) ?? 0) > 1),
  )
  const moved = new Set(added.map(wording))
  const rows = new Set(added.filter(({ isRow }) => isRow).map((row) => literals(row).sort().join()))
  for (const difference of differences.filter(({ before }) => !before.hindrances.includes('is skipped'))) {
    const lost = difference.lost.filter(
      (old) =>
        !old.vacuous &&
        !moved.has(wording(old)) &&
        !(literals(old).length && rows.has(literals(old).sort().join())) &&
        !(old.helper && !mentions.has(old.helper) && suites.has(difference.before.path) && old.helper !== 'before'),
    )
    const { before, after } = difference
    if (after || !before.name) findings.push(...lostAssertions({ ...difference, lost }, suites))
    else if (lost.length || !before.assertions.length) findings.push(lostCase(before, suites.get(before.path)))
  }
  return findings
}

function runningAssertions({ hindrances, assertions }: Case): Assertion[] {
  return hindrances.length ? [] : assertions
}

/** Whether two like assertions call different functions that both still exist, which no rename explains. */
function isOtherSubject(old: Assertion, now: Assertion, successor: Case, mentions: Map<string, number>): boolean {
  const [subject] = old.names
  return !!subject && subject !== now.names[0] && mentions.has(subject) && !successor.words.includes(subject)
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
  const words = new Set(lost.length ? after?.words : [])
  const take = (fits: (now: Assertion) => boolean): Assertion | undefined => {
    const position = candidates.findIndex(fits)
    return position < 0 ? undefined : candidates.splice(position, 1)[0]
  }
  const weakened = lost.filter(
    (old) => !take((now) => !now.hindrances.some((one) => !old.hindrances.includes(one)) && upholds(now, old, words)),
  )
  return weakened.map((old): Finding => {
    const ids = [demand(old)]
    if (!suites.has(path)) return { path, how: 'deleted', detail: 'the whole file', ids }
    const now =
      take((one) => one.inputs.join() === old.inputs.join() && one.names[0] === old.names[0]) ??
      take((one) => one.isRow === old.isRow)
    const where = before.name ? `${title(before)}: ` : ''
    if (!now) return { path, how: old.isRow ? 'deleted' : 'stripped', detail: where + old.text, ids }
    const how = now.vacuous || now.operands < old.operands ? 'stripped' : 'expectation'
    const change =
      now.text === old.text
        ? `${old.values.join()} → ${now.values.join()}`.replaceAll('"', '')
        : `${old.text} → ${now.text}`
    return { path, how, detail: where + change, ids }
  })
}

/** Whether the new assertion demands at least what the old one did. `words` are the tokens of its case. */
function upholds(now: Assertion, old: Assertion, words: ReadonlySet<string>): boolean {
  if (now.vacuous) return false
  if (now.isRow || old.isRow)
    return (
      isSubsequence(literals(old), literals(now)) ||
      (now.isRow !== old.isRow && isSubsequence(literals(old).sort(), literals(now).sort()))
    )
  const inputsMoved =
    now.inputs.length < old.inputs.length && old.inputs.every((input) => words.has(input.replace(/^-/, '')))
  if (!inputsMoved && !isSubsequence(old.inputs, now.inputs)) return false
  const sameValues = old.values.join() === now.values.join()
  const onlyExists =
    old.operands < 2 &&
    (old.negated ? old.values.join() === 'null' : !old.values.length) &&
    /^(?:|defined)$/.test(old.relation)
  if (onlyExists && !now.negated && now.operands > 1 && !/^(?:|0|"|null|undefined)$/.test(now.values.join()))
    return true
  if (now.negated !== old.negated || now.operands < old.operands) return false
  if (old.relation === 'throw' && now.relation.includes('throw'))
    return isSubsequence(
      old.values.filter((value) => !/^(?:Error|Exception)$/.test(value)),
      now.values,
    )
  if (/object/.test(old.relation) && (now.relation === old.relation || !now.relation))
    return isSubsequence(old.values, now.values)
  if (old.relation === 'called' && now.relation.includes('called') && old.operands < 2) return now.values.join() !== '0'
  return sameValues && (now.relation === old.relation || (!now.relation && !/^[<>]$/.test(old.relation)))
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0
  for (const item of whole) if (item === part[found]) found++
  return found >= part.length
}

function title({ name }: Case): string {
  return name ? `"${name}"` : 'the file'
}
