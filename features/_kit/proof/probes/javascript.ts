/** Outlines JavaScript and TypeScript. Types are passed over and ignored, so none is taken for a function. */
import { Unclear } from './lexer.ts'
import { Outline, type Part, type Site } from './outline.ts'

const INFIX = /^(?:in|instanceof|of|as|satisfies)$/
const PREFIX = /^(?:new|typeof|void|delete|await|throw|const|let|var|export|default|return|yield|extends)$/
const RESTRICTED = /^(?:return|yield|break|continue)$/
const MODIFIER = /^(?:static|async|get|set|public|private|protected|readonly|override|abstract|declare|accessor|\*)$/
const TYPE_PREFIX = /^(?:typeof|keyof|readonly|infer|unique|new|asserts|abstract|[|&-])$/
const NOT_IN_TYPE = /^(?:;|&&|\|\||[=!]==?|<=|[+*/%]|\+\+|--|\?\?)$/
const MAX_TYPE_ARGUMENTS = 400

/** Where an expression ends: a statement's and a list's run over commas, and a colon in them starts a type. */
type Extent = 'statement' | 'list' | 'single'

export class JavaScript extends Outline {
  readonly #isTyped: boolean

  constructor(source: string, path: string) {
    super(source, 'js', !/\.[cm]?ts$/.test(path))
    this.#isTyped = /\.[cm]?tsx?$/.test(path)
  }

  read(): void {
    this.onLoad = [this.before(this.#pastDirectives(0))]
    this.each(0, (index) => this.#statement(index))
  }

  /** Just after the token before, so that a comment stays with the statement that it annotates. */
  protected override before(index: number): Site {
    return { form: 'statement', at: index ? this.at(index - 1).to : this.at(0).from }
  }

  #isDirective(index: number): boolean {
    const next = index + 1
    return /^["']/.test(this.text(index)) && (this.text(next) === ';' || this.closes(next) || this.#startsAnew(next))
  }

  #pastDirectives(start: number): number {
    let index = start
    while (this.#isDirective(index)) index = this.pastSemicolon(index + 1)
    return index
  }

  /** Whether this token, coming after a value, starts another statement. */
  #startsAnew(index: number): boolean {
    const { kind, text, opensLine } = this.at(index)
    if (!opensLine) return false
    return kind === 'mark' ? /^(?:[{!~@]|\+\+|--)$/.test(text) : !INFIX.test(text) && text[0] !== '`'
  }

  #block(open: number): number {
    if (this.text(open) !== '{') throw new Unclear()
    return this.each(open + 1, (index) => this.#statement(index))
  }

  #branch(start: number): number {
    return this.text(start) === '{' ? this.#block(start) : this.lone(start, (index) => this.#statement(index))
  }

  #statement(start: number): number {
    if (this.text(start) === ';') return start + 1
    if (/^(?:case|default)$/.test(this.text(start))) {
      const colon = this.text(start) === 'case' ? this.#expression(start + 1, 'single') : start + 1
      this.opensBranch = true
      return colon + 1
    }
    let head = this.#pastDecorators(start)
    while (/^(?:export|default|async|abstract)$/.test(this.text(head)) && this.at(head + 1).kind === 'word') head++
    const inertEnd = this.#inertEnd(head)
    // A re-export decides what other files get, so loading the file answers for it.
    const isReExport = inertEnd && this.text(head) === 'export' && !this.#exportsOnlyTypes(head + 1)
    if (isReExport) return this.add(start, {}, () => this.pastSemicolon(inertEnd))
    if (inertEnd) return this.ignore(start, this.pastSemicolon(inertEnd))
    if (this.text(head) === 'function') return this.#function(start, head, 'default')
    const site = this.#isDirective(start) ? undefined : this.before(start)
    return this.add(start, { site }, (part) => {
      const end = this.#compound(head) || this.pastSemicolon(this.#expression(start, 'statement'))
      // `const add = () => …` is the function and no more.
      const [only] = part.children
      const isBare = only && this.seek(start, /^[(,[{]$/, only.start) === only.start
      if (only?.name && isBare && this.pastSemicolon(only.end) === end) Object.assign(part, only, { start })
      return end
    })
  }

  /** Whether the list that opens here names nothing that exists when the code runs. */
  #exportsOnlyTypes(open: number): boolean {
    if (this.text(open) !== '{') return false
    let index = open + 1
    while (this.text(index) === 'type') index = this.seek(index, /^,$/) + 1
    return index >= this.at(open).pair
  }

  /** The end of an import, a re-export or a declaration of types that starts here, else 0. */
  #inertEnd(head: number): number {
    const [word, next] = [this.text(head), this.at(head + 1)]
    const isNamed = next.kind === 'word' && !next.opensLine && !INFIX.test(next.text)
    const isList = /^[{*]$/.test(next.text)
    const isRequire = /^(?:const|var|let)$/.test(word) && this.text(this.after(head + 1) + 1) === 'require'
    if (isRequire) {
      const end = this.after(this.after(head + 1) + 2)
      return this.text(end) === ';' || this.closes(end) || this.#startsAnew(end) ? end : 0
    }
    if ((word === 'import' && !/^[(.]$/.test(next.text)) || (/^(?:export|type)$/.test(word) && isList)) {
      let end = head + 1
      if (word !== 'import' && next.text === '{' && this.text(this.after(end)) !== 'from') return this.after(end)
      end = this.seek(end, /^["'=]/)
      if (this.text(end) === '=') return this.#expression(end + 1, 'single')
      return /^(?:with|assert)$/.test(this.text(end + 1)) && this.text(end + 2) === '{' ? this.after(end + 2) : end + 1
    }
    if (!isNamed) return 0
    if (word === 'type') return this.#typeEnd((this.#anglesEnd(head + 2) || head + 2) + 1)
    if (word !== 'interface' && word !== 'declare') return 0
    let end = head + 2
    const goesOn = (): boolean => !this.#startsAnew(end) || /^(?:\{|extends|implements)$/.test(this.text(end))
    while (!this.closes(end) && this.text(end) !== ';' && (goesOn() || this.text(end - 1) === ',')) {
      if (this.text(end) === '{') return this.after(end)
      end = /^[:=]$/.test(this.text(end)) ? this.#typeEnd(end + 1) : this.#anglesEnd(end) || this.after(end)
    }
    return end
  }

  /** Reads a statement that holds others or ends with a brace, and returns its end; else 0. */
  #compound(head: number): number {
    const word = this.text(head)
    const isNamed = this.at(head + 1).kind === 'word' && !this.at(head + 1).opensLine
    if (word === '{') return this.#block(head)
    if (word === 'class') return this.#class(head)
    if (word === 'enum' || (word === 'const' && this.text(head + 1) === 'enum'))
      return this.after(this.seek(head, /^\{$/))
    if (/^(?:namespace|module)$/.test(word) && isNamed) return this.#block(this.seek(head, /^\{$/))
    if (word === 'do') return this.pastSemicolon(this.#list(this.#branch(head + 1) + 1))
    if (word === 'try') {
      let end = this.#block(head + 1)
      while (/^(?:catch|finally)$/.test(this.text(end))) end = this.#block(this.seek(end, /^\{$/))
      return end
    }
    // Nothing may come between a label and its loop.
    if (this.at(head).kind === 'word' && this.text(head + 1) === ':') {
      return this.#compound(head + 2) || this.pastSemicolon(this.#expression(head + 2, 'statement'))
    }
    if (!/^(?:if|for|while|with|switch)$/.test(word)) return 0
    const end = this.#branch(this.#list(this.seek(head, /^\($/)))
    return word === 'if' && this.text(end) === 'else' ? this.#branch(end + 1) : end
  }

  #list(open: number): number {
    return this.each(open + 1, (index) => this.pastSemicolon(this.#expression(index, 'list')))
  }

  /** Reads the functions in an expression, and returns its end. A function at its start is given `firstName`. */
  #expression(start: number, extent: Extent, firstName?: string): number {
    let [index, name, lastWord, isAfterValue, questions] = [start, firstName, '', false, 0]
    while (!this.closes(index)) {
      const { kind, text, opensLine } = this.at(index)
      const word = kind === 'word' && !/^\??\.$/.test(this.text(index - 1)) ? text : ''
      if (text === ';' || (extent === 'single' && (text === ',' || (text === ':' && !questions)))) break
      if (isAfterValue && extent !== 'list' && (this.#startsAnew(index) || word === 'else')) break
      const functionEnd: number = isAfterValue ? 0 : this.#functionValue(index, word, name, questions > 0)
      const typeEnd: number = functionEnd ? 0 : this.#annotationEnd(index, word, isAfterValue, questions > 0)
      name = text === '=' ? lastWord : word === 'default' ? word : undefined
      if (typeEnd) index = this.ignore(index, typeEnd)
      else if (functionEnd) [index, isAfterValue] = [functionEnd, true]
      else if (text === '{') [index, isAfterValue] = [this.#members(index, false), true]
      else if (text === '(' || text === '[') {
        const open = index
        ;[index, isAfterValue] = [this.nested(() => this.#list(open)), true]
      } else {
        if (text === '?') questions++
        else if (text === ':') questions--
        else if (text === ',') questions = 0
        if (kind === 'word') lastWord = text
        const isPostfix: boolean = /^(?:\+\+|--)$/.test(text) && isAfterValue && !opensLine
        const isOperator: boolean = isAfterValue ? INFIX.test(word) : PREFIX.test(word)
        isAfterValue = kind === 'mark' ? isPostfix : !isOperator
        index++
        if (RESTRICTED.test(word) && this.at(index).opensLine && extent !== 'list') return index
      }
    }
    return index
  }

  /** The end of the annotation, assertion or type arguments that start here, else 0. */
  #annotationEnd(index: number, word: string, isAfterValue: boolean, isInChoice: boolean): number {
    const text = this.text(index)
    if (text === '<' && this.#isTyped) {
      const end = this.#anglesEnd(index)
      const endsValue = /^[(`;,]/.test(this.text(end)) || this.closes(end) || this.at(end).opensLine
      return !isAfterValue || endsValue ? end : 0
    }
    if (!isAfterValue) return 0
    if (text === '!' || (text === '?' && /^[:,)]$/.test(this.text(index + 1)))) return index + 1
    return word === 'as' || word === 'satisfies' || (text === ':' && !isInChoice) ? this.#typeEnd(index + 1) : 0
  }

  /** Reads the function or class that starts here as a value, and returns its end; else 0. */
  #functionValue(start: number, word: string, name: string | undefined, isInChoice: boolean): number {
    if (word === 'class') return this.#class(start)
    let head = word === 'async' && this.text(start + 1) !== '=>' ? start + 1 : start
    if (word && this.text(head) === 'function') return this.#function(start, head, name)
    head = this.#anglesEnd(head) || head
    if (this.text(head) !== '(' && this.at(head).kind !== 'word') return 0
    let arrow = this.after(head)
    if (this.text(head) === '(' && this.text(arrow) === ':' && this.#isTyped) {
      arrow = this.#typeEnd(arrow + 1, true)
      // In `a ? (b) : c => d` the colon is the choice's.
      if (isInChoice && this.text(this.seek(arrow, /^[:;,]$/)) !== ':') return 0
    }
    if (this.text(arrow) !== '=>') return 0
    return this.addFunction(start, name, (part) => {
      if (this.text(head) === '(') this.#parameters(word === 'async' ? start + 1 : start)
      this.ignore(this.after(head), arrow)
      if (this.text(arrow + 1) === '{') return this.#body(arrow + 1, part)
      // A probe would cost a small callback its inferred type guard.
      if (name) part.site = { form: 'expression', at: this.at(arrow + 1).from }
      return this.#expression(arrow + 1, 'single')
    })
  }

  #function(start: number, keyword: number, fallbackName: string | undefined): number {
    const named = this.text(keyword + 1) === '*' ? keyword + 2 : keyword + 1
    const isNamed = this.at(named).kind === 'word'
    return this.#method(start, isNamed ? named + 1 : named, isNamed ? this.text(named) : fallbackName)
  }

  /** Reads a function from its parameters on. One without a body is only a type. */
  #method(start: number, parameters: number, name: string | undefined): number {
    const close = this.after(this.#anglesEnd(parameters) || parameters)
    const open = this.text(close) === ':' ? this.ignore(close, this.#typeEnd(close + 1)) : close
    if (this.text(open) !== '{') return this.ignore(start, open)
    return this.addFunction(start, name, (part) => {
      this.#parameters(parameters)
      return this.#body(open, part)
    })
  }

  #parameters(start: number): void {
    const open = this.ignore(start, this.#anglesEnd(start) || start)
    if (this.text(open) !== '(') throw new Unclear()
    const end = this.#list(open)
    // Formatters differ on `x => …` and `(x) => …`.
    this.ignore(open, open + 1)
    this.ignore(end - 1, end)
  }

  #body(open: number, part: Part): number {
    part.site = this.before(this.#pastDirectives(open + 1))
    return this.#block(open)
  }

  #class(keyword: number): number {
    let open = keyword + 1
    while (this.text(open) !== '{') {
      if (this.closes(open)) throw new Unclear()
      open = this.ignore(open, this.#anglesEnd(open)) || this.after(open)
    }
    const name = /^(?:extends|\{)$/.test(this.text(keyword + 1)) ? '' : this.text(keyword + 1)
    this.ignore(this.seek(keyword, /^implements$/, open), open)
    return this.within(name, () => this.#members(open, true))
  }

  #pastDecorators(start: number): number {
    let index = start
    while (this.text(index) === '@') {
      do index = this.after(index + 1)
      while (this.text(index) === '.')
      if (this.text(index) === '(') index = this.after(index)
    }
    return index
  }

  /** Reads the members of a class, an object or a pattern. */
  #members(open: number, isClass: boolean): number {
    return this.each(open + 1, (start) => {
      if (/^[,;]$/.test(this.text(start))) return start + 1
      if (this.text(start) === '...') return this.#expression(start + 1, 'single')
      let key = this.#pastDecorators(start)
      if (this.text(key) === 'static' && this.text(key + 1) === '{') return this.#block(key + 1)
      while (MODIFIER.test(this.text(key)) && /^[^(<:=;,?!}]/.test(this.text(key + 1))) key++
      const name = this.source.slice(this.at(key).from, this.at(this.after(key) - 1).to)
      let index = this.after(key)
      if (/^[?!]$/.test(this.text(index))) index = this.ignore(index, index + 1)
      if (/^[(<]$/.test(this.text(index))) return this.#method(start, index, name)
      if (isClass && this.text(index) === ':') index = this.ignore(index, this.#typeEnd(index + 1))
      if (/^[:=]$/.test(this.text(index))) return this.#expression(index + 1, 'single', name)
      return isClass && this.text(start) !== '@' ? this.ignore(start, index) : index
    })
  }

  /** The index after the `<…>` of types that opens here, else 0. */
  #anglesEnd(open: number): number {
    if (this.text(open) !== '<') return 0
    for (let index = open, depth = 0, steps = 0; steps < MAX_TYPE_ARGUMENTS; index = this.after(index), steps++) {
      const text = this.text(index)
      if (this.closes(index) || NOT_IN_TYPE.test(text)) break
      if (text === '<') depth++
      else if (text === '>' && !--depth) return index + 1
    }
    return 0
  }

  /** The end of the type that starts here. One that an arrow function returns stops at that function's arrow. */
  #typeEnd(start: number, isBeforeArrow = false): number {
    for (let index = start, conditions = 0; ; index++) {
      while (TYPE_PREFIX.test(this.text(index)) && !/^[;,=)>]/.test(this.text(index + 1))) index++
      index = this.#anglesEnd(index) || index
      if (this.closes(index)) return index
      const first = index
      index = this.after(this.text(index) === 'import' ? index + 1 : index)
      if (this.text(first) === '(' && this.text(index) === '=>') {
        const takesParameters =
          /^(?:\)|\.\.\.)$/.test(this.text(first + 1)) || /^[:,?]$/.test(this.text(this.after(first + 1)))
        if (takesParameters || !isBeforeArrow) continue
      }
      for (let next = index; next; ) {
        index = next
        if (this.text(index) === '.') next = index + 2
        else if (this.at(index).opensLine) next = 0
        else next = this.text(index) === '[' ? this.after(index) : this.#anglesEnd(index)
      }
      const text = this.text(index)
      if (text === 'extends') conditions++
      else if (text === ':' && conditions) conditions--
      else if (!/^(?:[|&]|is)$/.test(text) && !(text === '?' && conditions)) return index
    }
  }
}
