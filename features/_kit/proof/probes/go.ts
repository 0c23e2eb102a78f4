/** Outlines Go. */
import { Unclear } from './lexer.ts'
import { Outline, type Part } from './outline.ts'

export class Go extends Outline {
  constructor(source: string) {
    super(source, 'go')
  }

  read(): void {
    if (this.text(0) !== 'package') throw new Unclear()
    this.each(0, (start) => this.#declaration(start))
  }

  /** Whether the language puts a semicolon before this token. */
  #breaks(index: number): boolean {
    const { kind, text } = this.at(index - 1)
    return this.closes(index) || (this.at(index).opensLine && (kind !== 'mark' || /^(?:[)\]}]|\+\+|--)$/.test(text)))
  }

  #end(start: number): number {
    let index = this.after(start)
    while (!this.#breaks(index) && this.text(index) !== ';') index = this.after(index)
    return index
  }

  #declaration(start: number): number {
    const [word, end] = [this.text(start), this.#end(start)]
    if (/^(?:package|import|;)$/.test(word)) return this.ignore(start, word === ';' ? start + 1 : end)
    if (word === 'func' && this.text(end - 1) === '}' && !this.#opensType(this.at(end - 1).pair)) {
      const isMethod = this.text(start + 1) === '('
      const receiver = isMethod ? this.text(this.seek(start + 2, /^\[$/) - 1) : ''
      const name = this.text(isMethod ? this.after(start + 1) : start + 1)
      return this.within(receiver, () =>
        this.addFunction(start, name, (part) => this.#body(this.at(end - 1).pair, part)),
      )
    }
    if (word !== 'const' && word !== 'var') return this.add(start, { kind: 'type' }, () => end)
    const value = (first: number): number => {
      const last = this.#end(first)
      const declares = [this.text(first)]
      for (let index = first + 1; this.text(index) === ','; index += 2) declares.push(this.text(index + 1))
      const isExported = declares.some((name) => /^\p{Lu}/u.test(name))
      return this.pastSemicolon(this.add(first, { declares, isExported }, () => this.#literals(first, last)))
    }
    this.ignore(start, start + 1)
    if (this.text(start + 1) !== '(') return value(start + 1)
    this.ignore(start + 1, start + 2)
    return this.ignore(end - 1, this.each(start + 2, value))
  }

  #opensType(open: number): boolean {
    return /^(?:struct|interface)$/.test(this.text(open - 1))
  }

  #body(open: number, part: Part): number {
    part.site = { form: 'statement', at: this.at(open).to }
    return this.#block(open)
  }

  #block(open: number): number {
    return this.each(open + 1, (index) => this.#statement(index))
  }

  #statement(start: number): number {
    const word = this.text(start)
    if (word === ';') return start + 1
    if (word === 'case' || word === 'default' || (this.at(start).kind === 'word' && this.text(start + 1) === ':')) {
      this.opensBranch = true
      return this.seek(start, /^:$/) + 1
    }
    // Nothing may come between a label and its loop.
    const isLabelled = this.text(start - 1) === ':' && /^(?:for|switch|select)$/.test(word) && this.#isLabel(start - 2)
    return this.add(start, { site: isLabelled ? undefined : this.before(start) }, () => {
      if (word === '{') return this.#block(start)
      if (!/^(?:if|for|switch|select)$/.test(word)) return this.#literals(start, this.#end(start))
      const end = this.#block(this.#literals(start, this.#brace(start)))
      if (this.text(end) !== 'else') return end
      return this.text(end + 1) === '{' ? this.#block(end + 1) : this.lone(end + 1, (index) => this.#statement(index))
    })
  }

  #isLabel(index: number): boolean {
    return this.text(index) !== 'default' && (this.#breaks(index) || /^[{;:]$/.test(this.text(index - 1)))
  }

  /** The brace that opens the body of a statement, whose header may hold literals with braces of their own. */
  #brace(start: number): number {
    for (let open = this.seek(start, /^\{$/); !this.closes(open); open = this.seek(this.after(open), /^\{$/)) {
      if (this.#breaks(this.after(open)) || this.text(this.after(open)) === 'else') return open
    }
    throw new Unclear()
  }

  /** Reads the function literals in these tokens, and returns `end`. */
  #literals(start: number, end: number): number {
    for (let index = start; index < end; index++) {
      if (this.text(index) !== 'func' || this.text(index - 1) === ']') continue
      let open = index + 1
      while (open < end && !this.#breaks(open) && (!/^[{,;=:]$/.test(this.text(open)) || this.#opensType(open)))
        open = this.after(open)
      if (open >= end || this.text(open) !== '{' || this.#breaks(open)) continue
      index = this.addFunction(index, undefined, (part) => this.#body(open, part)) - 1
    }
    return end
  }
}
