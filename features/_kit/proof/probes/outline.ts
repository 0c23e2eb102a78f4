/** The outline of a source file: its functions and statements, and where a probe for each can go. */
import { type Language, type Token, tokensOf, Unclear } from './lexer.ts'

/** A place for a probe, in offsets of the source. */
export interface Site {
  /** Before a statement; in new braces around a lone statement; or as the first part of an expression. */
  form: 'statement' | 'braces' | 'expression'
  at: number
  /** Where the brace or parenthesis that the probe opens is closed. */
  end?: number
}

/** A function or a statement. */
export interface Part {
  kind: 'statement' | 'function' | 'type'
  /** Token indexes, the end exclusive. */
  start: number
  end: number
  children: Part[]
  /** Without one, the probe of the part around it answers for it. */
  site?: Site
  /** It is the first of a body, a branch or a case. */
  opensBranch?: boolean
  /** The name of a function that stands by itself or in a class. Callbacks and inner functions have none. */
  name?: string
  /** What a constant's declaration declares, in a language that runs nothing on load. */
  declares?: string[]
  /** Other files can name what it declares. */
  isExported?: boolean
}

const NOWHERE: Token = { kind: 'mark', text: '', from: 0, to: 0, opensLine: true, pair: -1 }

/** What the readers of all languages share. Each reads a text once, on `read()`. */
export abstract class Outline {
  readonly source: string
  readonly language: Language
  readonly tokens: Token[]
  readonly root: Part
  /** The probes that tell that the file was loaded. */
  onLoad: Site[] = []
  /** The part being read, and how many functions and calls are around it. */
  protected current: Part
  protected nesting = 0
  #owner = ''
  protected opensBranch = true

  constructor(source: string, language: Language, hasJsx = false) {
    this.source = source
    this.language = language
    this.tokens = tokensOf(source, language, hasJsx)
    this.root = { kind: 'statement', start: 0, end: this.tokens.length, children: [] }
    this.current = this.root
  }

  /** Fills `root`. It throws `Unclear` for code that it cannot follow. */
  abstract read(): void

  at(index: number): Token {
    return this.tokens[index] ?? NOWHERE
  }

  text(index: number): string {
    return this.at(index).text
  }

  /** The index after this token, or after the whole bracket that it opens. */
  protected after(index: number): number {
    return Math.max(index, this.at(index).pair) + 1
  }

  /** Whether the bracket or the text around this index ends here. */
  protected closes(index: number): boolean {
    return this.at(index).pair < index
  }

  /** The first token from `start`, outside brackets that open later, that matches or closes the bracket around it. */
  protected seek(start: number, pattern: RegExp, end = this.tokens.length): number {
    let index = start
    while (index < end && !this.closes(index) && !pattern.test(this.text(index))) index = this.after(index)
    return index
  }

  /** The index after a `;` here, if there is one. */
  protected pastSemicolon(index: number): number {
    return this.text(index) === ';' ? index + 1 : index
  }

  /** Leaves the tokens out of every comparison, and returns `end`. */
  protected ignore(start: number, end: number): number {
    for (const token of this.tokens.slice(start, end)) token.isInert = true
    return end
  }

  protected before(index: number): Site {
    return { form: 'statement', at: this.at(index).from }
  }

  /** Adds the part that starts here. `read` adds its children and returns its end, as this does. */
  protected add(start: number, fields: Partial<Part>, read: (part: Part) => number): number {
    const parent = this.current
    const part: Part = { kind: 'statement', start, end: start, children: [], opensBranch: this.opensBranch, ...fields }
    parent.children.push(part)
    this.current = part
    this.opensBranch = true
    part.end = read(part)
    if (part.end <= start) throw new Unclear()
    this.current = parent
    this.opensBranch = false
    return part.end
  }

  /** Adds a function, which keeps its name only where no other function or call is around it. */
  protected addFunction(start: number, name: string | undefined, read: (part: Part) => number): number {
    const fullName = name && !this.nesting ? this.#owner + name : undefined
    return this.nested(() => this.add(start, { kind: 'function', name: fullName }, read))
  }

  protected nested(read: () => number): number {
    this.nesting++
    const end = read()
    this.nesting--
    return end
  }

  /** Reads the members of a class, whose name then leads theirs. */
  protected within(owner: string, read: () => number): number {
    const outer = this.#owner
    this.#owner = owner ? `${outer}${owner}.` : outer
    const end = read()
    this.#owner = outer
    return end
  }

  /** Reads from `start` with `read` until the bracket around it closes, and returns the index after that. */
  protected each(start: number, read: (index: number) => number): number {
    let index = start
    this.opensBranch = true
    while (!this.closes(index)) {
      const next = read(index)
      if (next <= index) throw new Unclear()
      index = next
    }
    if (index < this.tokens.length && this.at(index).pair >= start) throw new Unclear()
    return index + 1
  }

  /** Reads a branch that has no braces with `read`, and has its probe bring some. */
  protected lone(start: number, read: (index: number) => number): number {
    const { children } = this.current
    const count = children.length
    this.opensBranch = true
    const end = read(start)
    for (const part of children.slice(count)) {
      if (part.kind === 'function' || !part.site) continue
      part.site =
        part.start === start ? { form: 'braces', at: this.at(start).from, end: this.at(end - 1).to } : undefined
    }
    return end
  }
}
