/** Builds long regular expressions from parts that can be read one at a time. */

/** The source of a group that matches any of these patterns, the earliest first. Their flags are dropped. */
export function either(...patterns: RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join('|')})`
}

/** The source of a pattern that matches this very text, outside a character class. */
export function literally(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
}
