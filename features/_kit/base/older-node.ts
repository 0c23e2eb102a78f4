/** What the engine uses of Node 22 that Node 20, which many CI images have, lacks. */

function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item, at: number) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const [at, item] of [...items].entries()) {
    const key = keyOf(item, at)
    const group = groups.get(key) ?? []
    group.push(item)
    groups.set(key, group)
  }
  return groups
}

/** Adds it to this thread, which must be our own and not DSH's. */
export function supplementNode(): void {
  Map.groupBy ??= groupBy
  Object.groupBy ??= (items, keyOf) => Object.assign(Object.create(null), Object.fromEntries(groupBy(items, keyOf)))
}
