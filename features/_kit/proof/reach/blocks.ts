/** Splits source into its outermost statements, by indentation. */

export interface Definition {
  /** With the comments, decorators and attributes above it. */
  text: string
  /** Its own name, after those of the inline modules or suites that it is in. */
  title: string
  /** The names whose use may run it. Absent when it runs, or may run, just by being loaded. */
  names?: string[]
  /** For a method, the type that must be in use as well. */
  owner?: string
  /** For a class, those that it extends. */
  bases?: string[]
  /** For a test whose title is computed, the texts that it may be made of. */
  cases?: string
  /** The words of its code. */
  uses: string[]
}

interface Block {
  /** Its comments, decorators and attributes. */
  above: string[]
  body: string[]
}

export const MAX_NESTING = 6
const CONTINUES = /^(?:$|[\s)\]{}]|where\b|\*\/)/

/** `preamble` is what may stand above a statement, and `quotes` opens and closes a string of several lines. */
export function blocksOf(lines: readonly string[], preamble: RegExp, quotes?: string): Block[] {
  let block: Block = { above: [], body: [] }
  const blocks = [block]
  let isInString = false
  for (const line of lines) {
    const continues = isInString || CONTINUES.test(line)
    if (quotes && line.split(quotes).length % 2 === 0) isInString = !isInString
    if (!continues && block.body.length > 0) {
      block = { above: [], body: [] }
      blocks.push(block)
    }
    const isAbove = block.body.length === 0 && (continues || preamble.test(line))
    block[isAbove ? 'above' : 'body'].push(line)
  }
  return blocks
}

/** The lines inside a block, without the indentation of the first. */
export function dedented(lines: readonly string[]): string[] {
  const indent = /^[ \t]*/.exec(lines.find((line) => line.trim()) ?? '')?.[0] ?? ''
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
}

/** What is left of an import: the names that it gives anew, as in `tax as levy`, each of which leads to the old. */
export function aliasesIn(text: string, code: string): Definition[] {
  const aliases = [...code.matchAll(/\b(\w+) as (\w+)/g)]
  return aliases.map(([, old = '', alias = '']) => ({
    text: `${alias}\n${text}`,
    title: '',
    names: [alias],
    uses: [old],
  }))
}
