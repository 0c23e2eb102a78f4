/** Words for a POSIX shell. */

/** A word that a shell takes as it is: in single quotes, unless it needs none. */
export function quoteWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}
