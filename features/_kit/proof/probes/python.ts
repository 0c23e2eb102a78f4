/** Outlines Python. Nothing can go before a compound statement on its line, so its probe joins its expression. */
import { Unclear } from './lexer.ts'
import { Outline, type Part, type Site } from './outline.ts'

const COMPOUND = /^(?:if|elif|while|for|try|with|def|class)$/
const CLAUSE = /^(?:else|except|finally)$/
const STRING = /^[rRuU]?["']/
/** Decorators that hand the body to a compiler of their own. */
const COMPILED = /jit$|^(?:script|kernel|(?:gu)?vectorize|cfunc|compile)$/
const PLACEHOLDER = /^(?:pass|\.\.\.|raise NotImplementedError\b.*)$/s

export class Python extends Outline {
  /** What a package's `__init__.py` imports, it also offers. */
  readonly #isPackage: boolean

  constructor(source: string, path: string) {
    super(source, 'py')
    this.#isPackage = /(?:^|\/)__init__\.py$/.test(path)
  }

  read(): void {
    if (this.#suite(0, -1) < this.tokens.length) throw new Unclear()
    const first = this.#entry(this.root)
    this.onLoad = [first ?? { form: 'statement', at: this.source.length }]
  }

  #indent(index: number): number {
    const { from } = this.at(index)
    const lineStart = this.source.lastIndexOf('\n', from) + 1
    return index < this.tokens.length ? this.source.slice(lineStart, from).replace(/[\f\uFEFF]/g, '').length : -1
  }

  #lineEnd(start: number): number {
    let index = this.after(start)
    while (!this.at(index).opensLine) index = this.after(index)
    return index
  }

  /** The colon that ends the header that starts here. */
  #colon(start: number): number {
    const end = this.#lineEnd(start)
    let index = this.seek(start, /^(?::|lambda)$/, end)
    while (this.text(index) === 'lambda') index = this.seek(this.seek(index, /^:$/, end) + 1, /^(?::|lambda)$/, end)
    if (index >= end) throw new Unclear()
    return index
  }

  /** The probe that a body reaches first. */
  #entry({ children }: Part): Site | undefined {
    return children.find(({ kind, site }) => kind !== 'function' && site)?.site
  }

  /** Reads the body that starts here, under a header of this indentation. */
  #suite(start: number, indent: number): number {
    let index = start
    this.opensBranch = true
    if (!this.at(start).opensLine) return this.#simple(start)
    while (this.#indent(index) > indent) index = this.#statement(index)
    return index
  }

  #simple(start: number): number {
    const end = this.#lineEnd(start)
    const isOne = this.seek(start, /^;$/, end) === end
    const isText = this.tokens.slice(start, end).every(({ text }) => STRING.test(text))
    const isReExport =
      this.#isPackage && this.text(start) === 'from' && this.text(start + 1) !== '__future__' && !this.#indent(start)
    if (isText || (isOne && !isReExport && /^(?:import|from)$/.test(this.text(start)))) return this.ignore(start, end)
    if (this.at(start).kind === 'word' && this.text(start + 1) === ':' && this.current.kind === 'function') {
      this.ignore(start + 1, this.seek(start, /^=$/, end))
    }
    const mustLead = STRING.test(this.text(start)) ? !isOne : this.text(start + 1) === '__future__'
    return this.add(start, { site: mustLead ? undefined : this.before(start) }, () => end)
  }

  #statement(start: number): number {
    let head = start
    while (this.text(head) === '@') head = this.#lineEnd(head)
    const indent = this.#indent(head)
    if (this.text(head) === 'async') head++
    const word = this.text(head)
    const isSoft = /^(?:match|case)$/.test(word) && this.#isSoftHeader(head)
    if (!COMPOUND.test(word) && !isSoft) return this.#simple(start)
    const colon = this.#colon(head)
    if (word === 'def') return this.addFunction(start, this.text(head + 1), (part) => this.#def(part, head, indent))
    if (word === 'case') return this.#suite(colon + 1, indent)
    return this.add(start, {}, (part) => {
      let end = this.within(word === 'class' ? this.text(head + 1) : '', () => this.#suite(colon + 1, indent))
      part.site = this.#headerSite(head, colon) ?? (word === 'class' ? undefined : this.#entry(part))
      while (this.#indent(end) === indent && (CLAUSE.test(this.text(end)) || this.text(end) === 'elif')) {
        this.opensBranch = true
        end = this.text(end) === 'elif' ? this.#statement(end) : this.#suite(this.#colon(end) + 1, indent)
      }
      return this.text(colon - 1) === 'TYPE_CHECKING' && !part.children.length ? this.ignore(start, end) : end
    })
  }

  /** Whether `match` or `case` is a keyword here, and not a name. */
  #isSoftHeader(head: number): boolean {
    const end = this.#lineEnd(head)
    const stop = this.seek(head, /^(?:[:=]|lambda)$/, end)
    return stop > head + 1 && stop < end && this.text(stop) === ':' && this.text(head + 1) !== '.'
  }

  #headerSite(head: number, colon: number): Site | undefined {
    const word = this.text(head)
    if (/^(?:try|class)$/.test(word) || this.text(colon - 1) === 'TYPE_CHECKING') return undefined
    if (word === 'with' && this.text(head + 1) === '(') return undefined
    const first = word === 'for' ? this.seek(head, /^in$/) + 1 : head + 1
    const end = word === 'with' ? this.seek(first, /^(?:as|,)$/, colon) : colon
    return { form: 'expression', at: this.at(first).from, end: this.at(end - 1).to }
  }

  #def(part: Part, head: number, indent: number): number {
    const colon = this.#colon(head)
    const open = this.seek(head, /^\($/)
    const decorators = this.tokens.slice(part.start, head)
    // A decorator may act on annotations, as web frameworks do.
    if (decorators.every(({ text }) => /^(?:@|async|property|staticmethod|classmethod)$/.test(text))) {
      this.ignore(this.after(open), colon)
      for (let index = open; !this.closes(index); ) {
        index = this.seek(index + 1, /^[:=,]$/)
        if (this.text(index) === ':') index = this.ignore(index, this.seek(index, /^[=,]$/))
        if (this.text(index) === '=') index = this.seek(index, /^,$/)
      }
    }
    const end = this.#suite(colon + 1, indent)
    part.site = this.#entry(part)
    const [only, second] = part.children
    const text = only && !second ? this.source.slice(this.at(only.start).from, this.at(only.end - 1).to) : ''
    if (PLACEHOLDER.test(text) || decorators.some((token) => COMPILED.test(token.text))) part.children = []
    if (PLACEHOLDER.test(text)) part.kind = 'type'
    else if (!part.children.length) part.site = undefined
    return end
  }
}
