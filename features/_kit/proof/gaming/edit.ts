/** One changed source file: which of its lines are added, and the means to read them as code. */
import { changedLines, type Revision } from '../weakening/revision.ts'
import { findScopes } from '../weakening/scopes.ts'
import { Code, type Range } from '../weakening/tokens.ts'
import { type Definition, findDefinitions } from './functions.ts'
import { valuesIn } from './values.ts'

/** Offsets in a file's new text, the end exclusive. */
export type Span = readonly [from: number, to: number]

/** A match of a pattern in added code. */
export interface Match {
  /** The token in which it starts. */
  at: number
  text: string
  span: Span
}

const HASH_COMMENTS = /\.(?:sh|bash|zsh|bats|ya?ml|toml|pl|exs?|[rR]|jl)$/

/** A file's tokens. A language that the tokenizer does not know is read as the one whose comments it shares. */
export function codeOf(path: string, text: string): Code {
  return new Code(HASH_COMMENTS.test(path) || /^#!.*(?:sh|python\d?)\n/.test(text) ? `${path}.py` : path, text)
}

/** A line without its layout. */
export function squeezed(line: string): string {
  return line.replace(/\s+/g, '')
}

/** The lines of a revision that differ by more than layout and order, squeezed. */
export function differingLines({ before = '', after = '' }: Revision): { lost: string[]; gained: string[] } {
  return changedLines(before.replace(/[^\S\n]+/g, ''), after.replace(/[^\S\n]+/g, ''))
}

/** A changed source file. It is split into tokens only when a reading asks for them. */
export class Edit {
  readonly path: string
  readonly before: string
  readonly after: string
  /** The lines that the change did not have anywhere before. */
  readonly added: { text: string; span: Span }[] = []
  readonly addedText: string
  #code?: Code
  #old?: Code
  #definitions?: Definition[]
  #oldDefinitions?: Definition[]
  #isAdded?: Uint8Array
  #owners?: (Definition | undefined)[]
  #tests?: Range[]

  /** `gained` holds the squeezed lines that are new. */
  constructor({ path, before = '', after = '' }: Revision, gained: ReadonlySet<string>) {
    this.path = path
    this.before = before
    this.after = after
    let from = 0
    for (const text of after.split('\n')) {
      if (gained.has(squeezed(text))) this.added.push({ text, span: [from, from + text.length] })
      from += text.length + 1
    }
    this.addedText = this.added.map(({ text }) => text).join('\n')
  }

  get isShell(): boolean {
    return /\.(?:ba)?sh$/.test(this.path)
  }

  get code(): Code {
    this.#code ??= codeOf(this.path, this.after)
    return this.#code
  }

  get old(): Code {
    this.#old ??= codeOf(this.path, this.before)
    return this.#old
  }

  get definitions(): Definition[] {
    this.#definitions ??= findDefinitions(this.code)
    return this.#definitions
  }

  get oldDefinitions(): Definition[] {
    this.#oldDefinitions ??= findDefinitions(this.old)
    return this.#oldDefinitions
  }

  /** The tests inside Rust source. */
  get tests(): Range[] {
    this.#tests ??= inlineTests(this.code)
    return this.#tests
  }

  /** Whether a token belongs to the tests inside Rust source. */
  isInTests(index: number): boolean {
    return this.tests.some(([start, end]) => start <= index && index < end)
  }

  /** The innermost function around a token. */
  definitionAt(index: number): Definition | undefined {
    if (!this.#owners) {
      this.#owners = new Array<Definition | undefined>(this.code.tokens.length)
      for (const definition of this.definitions) this.#owners.fill(definition, ...definition.body)
    }
    return this.#owners[index]
  }

  /** The names by which a test may come to a function: its own and its callers'. One is empty if any name may do. */
  waysTo(home: Definition): string[] {
    const callers = this.code.placesOf(home.name).flatMap((at) => this.definitionAt(at) ?? [])
    return [...new Set([home, ...callers])].map(({ name }) => (/^(?:exports|default)$/.test(name) ? '' : name))
  }

  /** Whether any token of the range is on an added line, outside inline tests. */
  isAdded([start, end]: Range): boolean {
    if (!this.#isAdded) {
      this.#isAdded = new Uint8Array(this.code.tokens.length)
      for (const { span } of this.added) {
        const first = this.tokenAt(span[0])
        for (let at = first; at < this.#isAdded.length && this.code.at(at).from < span[1]; at++) this.#isAdded[at] = 1
      }
      for (const range of this.tests) this.#isAdded.fill(0, ...range)
    }
    return this.#isAdded.subarray(start, end).includes(1)
  }

  /** The first token that ends after this offset. */
  tokenAt(offset: number): number {
    let [low, high] = [0, this.code.tokens.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (this.code.at(middle).to > offset) high = middle
      else low = middle + 1
    }
    return low
  }

  spanOf([start, end]: Range): Span {
    return [this.code.at(start).from, this.code.at(Math.max(start, end - 1)).to]
  }

  /** The matches of a global pattern that start in added code, outside comments and strings. */
  find(pattern: RegExp): Match[] {
    if (this.after.search(pattern) < 0) return []
    return [...this.after.matchAll(pattern)].flatMap(({ 0: text, index }) => {
      const at = this.tokenAt(index)
      const { kind, from } = this.code.at(at)
      const isCode = from === index || (from < index && kind !== 'string')
      const span: Span = [index, index + text.length]
      return isCode && this.isAdded([at, this.tokenAt(span[1] - 1) + 1]) ? { at, text, span } : []
    })
  }

  /** The text of the line around an offset, with this many lines before and after it. */
  around(offset: number, before = 0, after = 0): string {
    let [from, to] = [offset, offset - 1]
    for (let count = 0; count <= before && from > 0; count++) from = this.after.lastIndexOf('\n', from - 1)
    for (let count = 0; count <= after && to < this.after.length; count++) {
      const next = this.after.indexOf('\n', to + 1)
      to = next < 0 ? this.after.length : next
    }
    return this.after.slice(Math.max(0, from), to)
  }
}

/** The modules and functions of Rust source that exist only for its tests. */
export function inlineTests(code: Code): Range[] {
  if (code.language !== 'rs' || !code.counts.has('test')) return []
  return findScopes(code).flatMap(({ kind, name, range, keyword }): Range[] => {
    const isForTests = /cfg\((?:all\()?test\b/.test(code.texts([range[0], keyword]).join(''))
    return kind === 'case' || (kind === 'group' && (isForTests || /^tests?$/.test(name))) ? [range] : []
  })
}

/** The values of a file's old source, outside its inline tests. */
export function oldValues({ path, before = '' }: Revision): Set<string> {
  const code = codeOf(path, before)
  return new Set(valuesIn(code, [0, inlineTests(code)[0]?.[0] ?? code.tokens.length]))
}
