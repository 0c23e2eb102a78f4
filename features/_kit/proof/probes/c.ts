/** Outlines C and plain C++. A function whose statements macros or directives obscure is probed only on entry. */
import { Unclear } from './lexer.ts'
import { Outline, type Part } from './outline.ts'

const CONTROL = /^(?:if|else|for|while|do|switch|case|try)$/
const NOT_A_NAME = /^(?:__attribute__|__declspec|noexcept|throw|decltype|alignas|requires)$/
const COMPILE_TIME = /^(?:__device__|__global__|naked)$|constexpr|consteval/i

export class C extends Outline {
  readonly #isHeader: boolean

  constructor(source: string, path: string) {
    super(source, 'c')
    this.#isHeader = /\.h\w*$/.test(path)
  }

  read(): void {
    this.#declarations(0)
  }

  #declarations(first: number): number {
    return this.each(first, (start) => this.#declaration(start))
  }

  #declaration(start: number): number {
    const { kind, text } = this.at(start)
    if (/^(?:;$|#\s*include\b)/.test(text)) return this.ignore(start, start + 1)
    if (/^(?:public|private|protected)$/.test(text)) return this.ignore(start, start + 2)
    if (kind === 'directive') {
      const declares = /^#\s*define\s+(\w+)/.exec(text)?.slice(1)
      return this.add(start, { declares, isExported: this.#isHeader }, () => start + 1)
    }
    let stop = this.seek(start, /^[{;#]/)
    const has = (pattern: RegExp): boolean => this.seek(start, pattern, stop) < stop
    const isValue = has(/^=$/) && !has(/^(?:operator|template)$/)
    if (this.text(stop) === '{' && !isValue) {
      if (has(/^namespace$/) || this.text(stop - 1) === '"C"' || (has(/^(?:class|struct)$/) && !has(/^\($/))) {
        const owner = has(/^(?:class|struct)$/) ? this.text(this.seek(start, /^[:{]$/) - 1) : ''
        return this.add(start, { kind: 'type' }, () => this.within(owner, () => this.#declarations(stop + 1)))
      }
      // A constructor may set members with braces.
      while (has(/^:$/) && /^[,{]$/.test(this.text(this.after(stop)))) stop = this.seek(this.after(stop), /^[{;]$/)
      const isList = stop + 1 < this.at(stop).pair && !/^[;}#]/.test(this.text(this.at(stop).pair - 1))
      const isType =
        has(/^(?:enum|union|struct|class)$/) && this.text(stop - 1) !== ')' && this.text(this.after(stop)) === ';'
      if (has(/^\($/) && this.text(stop) === '{' && !isList && !isType && !has(/^typedef$/)) {
        const isProbed = !has(COMPILE_TIME)
        return this.addFunction(start, this.#nameOf(start, stop), (part) =>
          isProbed ? this.#body(stop, part) : this.after(stop),
        )
      }
    }
    const isBare = this.text(stop) === '{' && (stop === start || has(/^\($/)) && !isValue
    const endsAtDirective = this.text(stop)[0] === '#' && !isValue
    const end = isBare ? this.after(stop) : endsAtDirective ? stop : this.pastSemicolon(this.seek(stop, /^;$/))
    if (!isValue) return this.add(start, { kind: has(/^enum$/) ? 'statement' : 'type' }, () => end)
    const declares = [this.text(this.seek(start, /^[=[]$/) - 1)]
    return this.add(start, { declares, isExported: this.#isHeader || !has(/^static$/) }, () => end)
  }

  #nameOf(start: number, open: number): string {
    let name = ''
    const end = this.seek(start, /^:$/, open)
    for (let index = this.seek(start, /^\($/, end); index < end; index = this.seek(this.after(index), /^\($/, end)) {
      const { kind, text } = this.at(index - 1)
      if (kind === 'word' && !NOT_A_NAME.test(text)) name = text
    }
    return name || 'operator'
  }

  #body(open: number, part: Part): number {
    part.site = { form: 'statement', at: this.at(open).to }
    const end = this.after(open)
    const { nesting } = this
    try {
      if (this.tokens.slice(open, end).every(({ kind }) => kind !== 'directive')) this.#block(open)
    } catch (error) {
      if (!(error instanceof Unclear)) throw error
      ;[part.children, this.current, this.nesting] = [[], part, nesting]
    }
    return end
  }

  #block(open: number, isSwitch = false): number {
    if (this.text(open) !== '{') throw new Unclear()
    if (isSwitch && !this.#labelEnd(open + 1)) throw new Unclear()
    return this.each(open + 1, (start) => {
      const labelEnd = this.#labelEnd(start)
      if (labelEnd) this.opensBranch = true
      return labelEnd || this.#statement(start)
    })
  }

  #labelEnd(start: number): number {
    const isLabel = this.text(start) === 'case' || (this.at(start).kind === 'word' && this.text(start + 1) === ':')
    return isLabel ? this.seek(start, /^:$/) + 1 : 0
  }

  #branch(start: number): number {
    if (this.#labelEnd(start)) throw new Unclear()
    return this.text(start) === '{' ? this.#block(start) : this.lone(start, (index) => this.#statement(index))
  }

  #statement(start: number): number {
    const word = this.text(start)
    if (word === ';') return start + 1
    return this.add(start, { site: this.before(start) }, (part) => {
      if (word === '{') return this.#block(start)
      if (word === 'do') return this.pastSemicolon(this.seek(this.#branch(start + 1), /^;$/))
      if (word === 'try') {
        let end = this.#block(start + 1)
        while (this.text(end) === 'catch') end = this.#block(this.after(end + 1))
        return end
      }
      const isCall = this.at(start).kind === 'word' && this.text(start + 1) === '('
      const next = this.after(start + 1)
      if (word === 'switch') return this.#block(next, true)
      if (isCall && /^(?:if|for|while)$/.test(word)) {
        const end = this.#branch(next)
        return word === 'if' && this.text(end) === 'else' ? this.#branch(end + 1) : end
      }
      if (isCall && word !== 'return' && /^[\w{:]/.test(this.text(next))) {
        // A macro that heads a block may be a loop or a label.
        part.site = undefined
        return this.#block(next)
      }
      const end = this.seek(start, /^;$/)
      const isBraced = this.text(start + 1) === '{' && word !== 'return'
      if (this.closes(end) || this.seek(start, CONTROL, end) < end || isBraced) throw new Unclear()
      return end + 1
    })
  }
}
