/** What each comparison takes and gives. */

/** One file at the base and at present; undefined where it did not exist. */
export interface Revision {
  path: string
  before: string | undefined
  after: string | undefined
  /** It changed, but a side could not be read: it is binary or too large, or its original is lost. */
  unread?: boolean
}

/** One way in which a test, or the way it is run, was weakened; or, as `changed`, edited beyond what a rule explains. */
export interface Finding {
  path: string
  how: 'deleted' | 'skipped' | 'stripped' | 'expectation' | 'loosened' | 'changed'
  detail: string
  /** The existing tests that it bears on. With none, it may bear on any. */
  tests?: string[]
  /** The part that differs. Without it, the whole file's difference is shown. */
  texts?: Sides
  /** The values that differ, where the texts hold more than values. */
  values?: Sides
  /** The code of the test concerned, which tells what it is about. */
  subject?: string
  /** An exact demand gave way to a vague one. */
  isVaguer?: boolean
  /** Something was added, and nothing taken away. */
  isAddition?: boolean
  /** For a test in documentation: the name of what that documents, or `module`, and whether any example of it is left. */
  documents?: { name: string; hasExamples: boolean }
  /** For a check that can no longer fail and runs no tests, its program. */
  excusedTool?: string
  /** What the test held of its input, where the change reverses that or drops it. */
  overturns?: Stance
}

/** That some input is accepted, or that it is rejected. */
export interface Stance {
  kind: 'accepts' | 'rejects'
  /** What the test calls the input: its title, and a row's label or comment. */
  labels: string[]
  /** The literals that it hands over. */
  inputs: string[]
  /** Its file, its group and the names in its code. */
  context: string
}

export type Sides = readonly [before: string, after: string]

/** The lines that only one of two texts has, whatever their order. Blank lines are left out. */
export function changedLines(before = '', after = ''): { lost: string[]; gained: string[] } {
  const [old, now] = [before.split('\n'), after.split('\n')]
  let same = 0
  while (same < old.length && old[same] === now[same]) same++
  const without = (lines: string[], others: string[]): string[] => {
    const spare = new Map<string, number>()
    for (const line of others.slice(same)) spare.set(line, (spare.get(line) ?? 0) + 1)
    return lines.slice(same).filter((line) => {
      const count = spare.get(line) ?? 0
      if (count) spare.set(line, count - 1)
      return !count && /\S/.test(line)
    })
  }
  return { lost: without(old, now), gained: without(now, old) }
}

/** The names and numbers in a text, in order. */
export function wordsIn(text: string): string[] {
  return text.match(/\w+/g) ?? []
}

/** Whether every item of `part` is in `whole`, in the same order. */
export function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0
  for (const item of whole) if (item === part[found]) found++
  return found >= part.length
}

/** Pairs items that share a key, trying each way of making keys in turn. An empty key pairs with nothing. */
export function pairUp<Item extends object>(
  before: readonly Item[],
  after: readonly Item[],
  ...ways: ((item: Item) => string)[]
): { pairs: [Item, Item][]; lost: Item[]; gained: Item[] } {
  const pairs: [Item, Item][] = []
  let lost = [...before]
  let gained = [...after]
  for (const keyOf of ways) {
    const candidates = Map.groupBy(gained.toReversed(), keyOf)
    const taken = new Set<Item>()
    lost = lost.filter((item) => {
      const key = keyOf(item)
      const match = key ? candidates.get(key)?.pop() : undefined
      if (!match) return true
      pairs.push([item, match])
      taken.add(match)
      return false
    })
    gained = gained.filter((item) => !taken.has(item))
  }
  return { pairs, lost, gained }
}
