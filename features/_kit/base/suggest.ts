/** Suggestions for mistyped names. */
import type { Text } from './text.ts'

/** Edits from one word to another, a swap of neighbours counting as one. */
function distance(from: string, to: string): number {
  let older: number[] = []
  let last = Array.from({ length: to.length + 1 }, (_, column) => column)
  for (let row = 1; row <= from.length; row++) {
    const next = [row]
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1]
      next[column] = Math.min(
        (last[column] ?? Infinity) + 1,
        (next[column - 1] ?? Infinity) + 1,
        (last[column - 1] ?? Infinity) + (from[row - 1] === to[column - 1] ? 0 : 1),
        (swapped ? (older[column - 2] ?? Infinity) : Infinity) + 1,
      )
    }
    older = last
    last = next
  }
  return last[to.length] ?? Infinity
}

/** The name that `typed` is most likely a slip for: `nearest('staus', ['status', 'on'])` is `status`. */
export function nearest(typed: string, names: Iterable<string>): string | undefined {
  const word = typed.toLowerCase()
  let best: { name: string; cost: number } | undefined
  for (const name of names) {
    const known = name.toLowerCase()
    const allowed = known.length <= 5 ? 1 : 2
    const begun = word.length >= 3 && known.split('-').some((part) => part.startsWith(word))
    const cost = begun ? allowed : Math.abs(word.length - known.length) > allowed ? Infinity : distance(word, known)
    if (cost <= allowed && cost < (best?.cost ?? Infinity)) best = { name, cost }
  }
  return best?.name
}

/** The question that offers a suggestion, or nothing without one. */
export function didYouMean(name: string | undefined): Text | undefined {
  return name === undefined ? undefined : { en: `Did you mean ${name}?`, zh: `是想输入 ${name} 吗？` }
}
