/** How many lessons fit at the start of a session. */

/** The most tokens of lessons that open a session. */
const START_TOKENS = 400
/** The most for one lesson, by `tokenCeiling`. */
export const LESSON_TOKENS = 300

const PIECE = /[A-Z]?[a-z]+|\S|\s{2,}/gu
const WORDLIKE = /^(?=.*[aeiouy])(?!.*(?:[^aeiou]{4}|[aeiou]{3}))[a-z]{1,14}$/i

/** A count of tokens that errs high, also for code, hashes and emoji, where an average would be far too low. */
export function tokenCeiling(text: string): number {
  let total = 0
  for (const piece of text.match(PIECE) ?? []) {
    if (WORDLIKE.test(piece)) total += Math.ceil(piece.length / 4)
    else if (/^[\u4e00-\u9fff，。、：；（）“”]$/.test(piece)) total += 1
    else total += Buffer.byteLength(piece)
  }
  // A digit, unlike a word, does not take in the space before it.
  return total + (text.match(/ \d/g)?.length ?? 0)
}

/** The items that fit at the start, in the order given. One that is too long leaves its room to the next. */
export function fitting<Item>(items: readonly Item[], textOf: (item: Item) => string, most: number): Item[] {
  const chosen: Item[] = []
  let room = START_TOKENS
  for (const item of items) {
    if (chosen.length === most) break
    const cost = tokenCeiling(textOf(item)) + 1
    if (cost > room) continue
    room -= cost
    chosen.push(item)
  }
  return chosen
}
