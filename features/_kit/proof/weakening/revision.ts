/** What each comparison takes and gives. */
import type { Weakening } from '../facts.ts'

/** One file at two moments; undefined where it did not exist. */
export interface Revision {
  path: string
  before: string | undefined
  after: string | undefined
}

export interface Finding extends Weakening {
  /** Names for what was weakened. Two comparisons found the same thing if they share one. */
  ids: string[]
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
