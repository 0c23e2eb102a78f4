/** Outlines Rust. Tests are ignored, and what a macro is given or the compiler evaluates is left unprobed. */
import { Unclear } from './lexer.ts'
import { Outline } from './outline.ts'

const QUALIFIER = /^(?:pub|default|async|unsafe|safe|extern|const|".*")$/
const ITEM = /^(?:fn|impl|trait|mod|struct|enum|type|use|static|crate|macro_rules)$/
const BLOCK_LIKE = /^(?:if|match|while|for|loop|unsafe|\{)$/
const BEFORE_BLOCK = /^(?:else|loop|unsafe|async|move|\|\|?|=)$/
const TEST = /^(?:(?:\w+::)*(?:test|rstest|bench|test_case)\b|cfg\((?:all\()?test\b)/

export class Rust extends Outline {
  constructor(source: string) {
    super(source, 'rs')
  }

  read(): void {
    this.#items(0)
  }

  #items(first: number): number {
    return this.each(first, (start) => this.#item(start) || this.add(start, {}, () => this.#itemEnd(start)))
  }

  #itemEnd(start: number): number {
    const stop = this.seek(start, /^[{;]$/)
    return this.closes(stop) ? stop : this.after(stop)
  }

  #pastAttributes(start: number): number {
    let index = start
    while (this.text(index) === '#' && this.text(index + 1) === '[') index = this.after(index + 1)
    return index
  }

  #isTest(start: number, head: number): boolean {
    for (let index = start; index < head; index = this.after(index + 1)) {
      const texts = this.tokens.slice(index + 2, this.after(index + 1)).map(({ text }) => text)
      if (TEST.test(texts.join(''))) return true
    }
    return false
  }

  /** Reads the item that starts here and returns its end; else 0. */
  #item(start: number): number {
    if (this.text(start) === ';') return this.ignore(start, start + 1)
    if (this.text(start) === '#' && this.text(start + 1) === '!') return this.ignore(start, this.after(start + 2))
    const first = this.#pastAttributes(start)
    let head = first
    while (QUALIFIER.test(this.text(head))) head = this.text(head + 1) === '(' ? this.after(head + 1) : head + 1
    const word = this.text(head)
    const isConst = this.seek(first, /^const$/, head) < head
    const isValue = word === 'static' || (isConst && word !== 'fn' && word !== '{')
    if (!isValue && (!ITEM.test(word) || this.text(head + 1) === '::')) return 0
    const end = isValue || word === 'use' ? this.seek(head, /^;$/) + 1 : this.#itemEnd(head)
    const open = this.text(end - 1) === '}' ? this.at(end - 1).pair : 0
    if (word === 'use' && this.text(first) === 'pub') return this.add(start, { isExported: true }, () => end)
    const isDeclaration = /^(?:use|crate)$/.test(word) || (/^(?:mod|fn)$/.test(word) && !open)
    if (isDeclaration || this.#isTest(start, first)) return this.ignore(start, end)
    if (isValue) {
      const declares = [this.text(this.seek(head, /^:$/) - 1)]
      return this.add(start, { declares, isExported: this.text(first) === 'pub' }, () => end)
    }
    if (word === 'fn') {
      return this.addFunction(start, this.text(head + 1), (part) => {
        if (isConst) return end
        let body = open + 1
        while (this.text(body) === '#' && this.text(body + 1) === '!') body = this.after(body + 2)
        part.site = { form: 'statement', at: this.at(body - 1).to }
        return this.#block(open)
      })
    }
    if (!open || !/^(?:impl|trait|mod)$/.test(word)) return this.add(start, { kind: 'type' }, () => end)
    return this.add(start, { kind: 'type' }, () => this.within(this.#ownerOf(head, open), () => this.#items(open + 1)))
  }

  /** The last name of a header outside its `<…>`: `Ring` in `impl<T> Debug for Ring<T>`. */
  #ownerOf(head: number, open: number): string {
    let [name, depth] = ['', 0]
    for (const { kind, text } of this.tokens.slice(head + 1, this.seek(head, /^where$/, open))) {
      if (text === '<' || text === '>') depth += text === '<' ? 1 : -1
      else if (!depth && text === ':') break
      else if (!depth && kind === 'word') name = text
    }
    return name
  }

  #block(open: number): number {
    if (this.text(open) !== '{') throw new Unclear()
    return this.each(open + 1, (start) => this.#item(start) || this.#statement(start))
  }

  #statement(start: number): number {
    return this.add(start, { site: this.before(start) }, () => {
      let head = this.#pastAttributes(start)
      if (this.text(head).startsWith("'") && this.text(head + 1) === ':') head += 2
      let bang = head + 1
      while (this.text(bang) === '::') bang += 2
      if (this.text(bang) === '!' && this.text(bang + 1) === '{') head = this.after(bang + 1)
      else if (BLOCK_LIKE.test(this.text(head))) head = this.#blockLike(head)
      else return this.pastSemicolon(this.#expression(head, this.seek(head, /^;$/)))
      return this.pastSemicolon(/^[.?]$/.test(this.text(head)) ? this.#expression(head, this.seek(head, /^;$/)) : head)
    })
  }

  #blockLike(head: number): number {
    const word = this.text(head)
    if (/^(?:\{|loop|unsafe)$/.test(word)) return this.#block(word === '{' ? head : head + 1)
    const open = this.#brace(head)
    if (word === 'match') return this.each(open + 1, (start) => this.#arm(start))
    const end = this.#block(open)
    if (word !== 'if' || this.text(end) !== 'else') return end
    if (this.text(end + 1) === '{') return this.#block(end + 1)
    return this.lone(end + 1, (start) => this.add(start, { site: this.before(start) }, () => this.#blockLike(start)))
  }

  /** The brace that opens the body of a statement, past the patterns and blocks of its header. */
  #brace(head: number): number {
    let index = this.text(head) === 'for' ? this.seek(head, /^in$/) + 1 : head + 1
    while (!this.closes(index)) {
      const text = this.text(index)
      const isOperand =
        index === head + 1 || /^(?:unsafe|const|async|move|in|[=!]=?|&&|\|\|?)$/.test(this.text(index - 1))
      if (text === '{' && !isOperand) return index
      if (text === 'let') index = this.seek(index, /^=$/)
      else index = text === 'if' || text === 'match' ? this.#blockLike(index) : this.after(index)
    }
    throw new Unclear()
  }

  #arm(start: number): number {
    if (this.text(start) === ',') return start + 1
    const arrow = this.seek(start, /^=>$/)
    if (this.closes(arrow)) return arrow
    const body = arrow + 1
    if (this.text(body) === '{' && !/^[.?]$/.test(this.text(this.after(body)))) return this.#block(body)
    // A comma may part a closure's parameters or type arguments, so the arm's own is the last before the next arrow.
    const next = this.seek(body, /^=>$/)
    let end = this.closes(next) && this.text(next - 1) !== ',' ? next : 0
    if (!end) for (let at = this.seek(body, /^,$/, next); at < next; at = this.seek(at + 1, /^,$/, next)) end = at
    if (!end) return this.#blockLike(body)
    return this.lone(body, () => this.add(body, { site: this.before(body) }, () => this.#expression(body, end)))
  }

  /** Reads the blocks in these tokens, and returns `end`. */
  #expression(start: number, end: number): number {
    let index = start
    while (index < end) {
      const [text, previous] = [this.text(index), this.text(index - 1)]
      const isMacro =
        text === '!' && this.at(index - 1).kind === 'word' && this.at(index - 1).to === this.at(index).from
      if (isMacro || text === 'const' || text === '#') index = this.after(index + 1)
      // The length of an array is a constant.
      else if (text === ';') index = this.seek(index, /^$/)
      else if (/^(?:if|match|while|for)$/.test(text) && this.text(index + 1) !== '<') index = this.#blockLike(index)
      else index = text === '{' && BEFORE_BLOCK.test(previous) ? this.#block(index) : index + 1
    }
    if (index > end) throw new Unclear()
    return end
  }
}
