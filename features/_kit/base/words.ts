/** The set of the words in a list separated by white space, which keeps long tables short. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/))
}

/** The source of a pattern that matches any of these, which keeps long patterns in short lines. Their flags are lost. */
export function either(...patterns: RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join('|')})`
}
