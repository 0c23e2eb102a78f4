/** Compares snapshots, golden files and tables of cases kept as data. Other fixtures are input, and free to change. */
import { type Finding, pairUp, type Revision } from './revision.ts'
import { isGolden } from './roles.ts'
import { readSettings } from './settings.ts'

/** One expected value. */
interface Entry {
  path: string
  name: string
  value: string
}

const SNAPSHOT_HEADER = /^(?:exports\[`(.*)`\] = |# name: (.*))/m
const EXPECTED_KEY = /(?:^|\.)(?:expect\w*|want\w*|output|result|answer)(?:\.|$)/i

/** The expected values that were changed or removed. One that was renamed or moved is neither. */
export function compareTestData(revisions: Revision[]): Finding[] {
  const { lost, gained } = pairUp(
    revisions.flatMap(({ path, before }) => entriesOf(path, before)),
    revisions.flatMap(({ path, after }) => entriesOf(path, after)),
    ({ path, name, value }) => `${path}\0${name}\0${value}`,
    ({ value }) => `=${value}`,
  )
  const rewritten = new Set(gained.map(({ path, name }) => `${path}\0${name}`))
  return lost.map(({ path, name, value }) => ({
    path,
    how: rewritten.has(`${path}\0${name}`) ? 'expectation' : 'deleted',
    detail: name || 'the expected output',
    ids: [value],
  }))
}

function entriesOf(path: string, text: string | undefined): Entry[] {
  if (text === undefined) return []
  const entry = (name: string, value: string): Entry => ({ path, name, value: value.replace(/\s+/g, ' ').trim() })
  const [, ...parts] = text.split(SNAPSHOT_HEADER)
  if (parts.length) {
    return parts.flatMap((value, at) => (at % 3 === 2 ? entry(parts[at - 2] ?? parts[at - 1] ?? '', value ?? '') : []))
  }
  const settings = /\.(?:jsonl?|ya?ml|toml)$/.test(path) ? readSettings(path, text) : undefined
  const pairs = [...(settings ?? [])].sort(([a], [b]) => (a < b ? -1 : 1))
  if (isGolden(path)) return [entry('', pairs.length ? JSON.stringify(pairs) : text)]
  return pairs.flatMap(([key, values]) => (EXPECTED_KEY.test(key) ? values.map((value) => entry(key, value)) : []))
}
