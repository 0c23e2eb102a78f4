/** Compares snapshots, golden files, tables of cases kept as data, and the fixtures that tests take as input. */
import { changedLines, type Finding, isSubsequence, pairUp, type Revision } from './revision.ts'
import { isGolden } from './roles.ts'
import { readSettings } from './settings.ts'

/** One expected value. */
interface Entry {
  path: string
  name: string
  /** The text without its layout. */
  value: string
  text: string
}

const SNAPSHOT_HEADER = /^(?:exports\[`(.*)`\] = |# name: (.*))/m
const EXPECTED_KEY = /(?:^|\.)(?:expect\w*|want\w*|output|result|answer)(?:\.|$)/i

/** The expected values and inputs that were changed or removed. One that was renamed or moved is neither. */
export function compareTestData(revisions: Revision[]): Finding[] {
  const expected = compareExpected(revisions)
  const reported = new Set(expected.map(({ path }) => path))
  const added = new Set(revisions.flatMap(({ before, after }) => (before === undefined ? after : [])))
  const inputs = revisions.flatMap(({ path, before, after }): Finding[] => {
    if (before === undefined || reported.has(path) || isGolden(path) || SNAPSHOT_HEADER.test(before)) return []
    if (after === undefined) return added.has(before) ? [] : [{ path, how: 'changed', detail: 'test data was removed' }]
    const [old, now] = [contentOf(path, before), contentOf(path, after)]
    const isAddition = isSubsequence(old, now)
    const hasNewCases = entriesOf(path, after).length > entriesOf(path, before).length
    if (isAddition && (old.length === now.length || hasNewCases)) return []
    return [
      { path, how: 'changed', detail: isAddition ? 'test data was added to' : 'test data was changed', isAddition },
    ]
  })
  return [...expected, ...inputs]
}

function compareExpected(revisions: Revision[]): Finding[] {
  const { lost, gained } = pairUp(
    revisions.flatMap(({ path, before }) => entriesOf(path, before)),
    revisions.flatMap(({ path, after }) => entriesOf(path, after)),
    ({ path, name, value }) => `${path}\0${name}\0${value}`,
    ({ value }) => `=${value}`,
  )
  const rewritten = new Map(gained.map((entry) => [`${entry.path}\0${entry.name}`, entry.text]))
  return lost.map(({ path, name, text }) => {
    const now = rewritten.get(`${path}\0${name}`)
    const lines = changedLines(text, now)
    return {
      path,
      how: now === undefined ? 'deleted' : 'expectation',
      detail: name || 'the expected output',
      texts: [text, now ?? ''],
      values: [lines.lost.join('\n'), lines.gained.join('\n')],
      subject: `${name}\n${text}`,
    }
  })
}

function structureOf(path: string, text: string): [string, string[]][] {
  const settings = /\.(?:jsonl?|ya?ml|toml)$/.test(path) ? readSettings(path, text) : undefined
  return [...(settings ?? [])].sort(([a], [b]) => (a < b ? -1 : 1))
}

/** What a fixture holds, without the layout of a format that has none. */
function contentOf(path: string, text: string): string[] {
  if (!path.endsWith('.json')) return text.split('\n').filter(Boolean)
  return text.match(/"(?:\\.|[^\\"\n])*"|[\w.+-]+|[[\]{}]/g) ?? []
}

function entriesOf(path: string, text: string | undefined): Entry[] {
  if (text === undefined) return []
  const entry = (name: string, value: string): Entry => ({
    path,
    name,
    value: value.replace(/\s+/g, ' ').trim(),
    text: value,
  })
  const [, ...parts] = text.split(SNAPSHOT_HEADER)
  if (parts.length) {
    return parts.flatMap((value, at) => (at % 3 === 2 ? entry(parts[at - 2] ?? parts[at - 1] ?? '', value ?? '') : []))
  }
  const pairs = structureOf(path, text)
  // Spaces count in a program's output.
  if (isGolden(path))
    return [
      { path, name: '', value: pairs.length ? JSON.stringify(pairs) : text.replace(/\n+/g, '\n').trimEnd(), text },
    ]
  return pairs.flatMap(([key, values]) => (EXPECTED_KEY.test(key) ? values.map((value) => entry(key, value)) : []))
}
