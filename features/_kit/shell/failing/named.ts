/** What a reader of test names gives, and the pieces that readers share. */

/** The failing tests that one runner's output names. */
export interface Named {
  names: string[]
  /** How many of the failures in the runner's summary they explain. Absent when some are known to be unexplained. */
  explains?: number
}

/** Reads an output's plain text. `local` makes a printed path the same in every copy of the workspace. */
export type Reader = (text: string, local: (path: string) => string) => Named

/** A test's name from its file, suites and title. */
export const qualified = (...parts: readonly (string | undefined)[]): string => parts.filter(Boolean).join(' › ')

/** Names that stand for one counted failure each. Two tests of one name explain only one, since they could swap. */
export const oneEach = (names: string[]): Named => ({ names, explains: new Set(names).size })

/** The groups of each match of a global pattern, with an empty string for one that took no part. */
export function groupsOf(text: string, pattern: RegExp): string[][] {
  return Array.from(text.matchAll(pattern), (match) => match.slice(1).map((group) => group ?? ''))
}

/** The sum of the counts that a global pattern finds in its first group. */
export function sumOf(text: string, pattern: RegExp): number {
  return groupsOf(text, pattern).reduce((total, [count]) => total + Number(count), 0)
}

/** A reader of one name from each match of a pattern, whose groups are the name's parts. */
export function matching(pattern: RegExp): (text: string) => Named {
  return (text) => oneEach(groupsOf(text, pattern).map((parts) => qualified(...parts)))
}

/** The joined text of each section from `start` up to `end`, to the next such section or to the last line. */
export function sections(text: string, start: RegExp, end: RegExp): string {
  return text
    .split(start)
    .slice(1)
    .map((section) => section.split(end, 1)[0])
    .join('\n')
}
