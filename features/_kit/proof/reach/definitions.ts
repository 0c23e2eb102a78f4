/** Splits Go, Python and Rust files into definitions and methods, by indentation, with the names that each uses. */

import { either } from '../../base/patterns.ts'
import { aliasesIn, blocksOf, type Definition, dedented, MAX_NESTING } from './blocks.ts'
import { jsDefinitionsOf } from './js-definitions.ts'
import { GO, JAVASCRIPT, type Language, PYTHON, RUST } from './languages.ts'
import { withoutComments } from './mentions.ts'

interface Syntax {
  /** What may stand above a definition. */
  preamble: RegExp
  /** What opens and closes a string of several lines. */
  quotes?: string
  /** Statements that only bring names into scope, or declare a module. */
  imports: RegExp
  /** The first group is the name; any others hold more names that lead to it, such as a trait's. */
  heads: RegExp[]
  /** Definitions that run without being named. */
  implicit: RegExp
}

/** Decorators that do not hand a function to anything that would call it. */
const PLAIN_DECORATORS = either(
  /mark|fixture|patch|skip\w*|lru_cache|cache|dataclass|contextmanager|overload|override|final/,
  /property|cached_property|setter|staticmethod|classmethod|abstractmethod/,
)

const SYNTAX = new Map<Language, Syntax>([
  [
    GO,
    {
      preamble: /^\/[/*]/,
      imports: /^(?:package|import)\b/,
      heads: [/^func (\w+)/, /^func \([^)]*\) (\w+)/, /^(?:type|var|const) (\w+)(?!,)\b/],
      implicit: /^func (?:init|TestMain)\(|^var [^=\n]*=[^{]*\(/m,
    },
  ],
  [
    PYTHON,
    {
      preamble: /^[#@]/,
      quotes: '"""',
      imports: /^(?:from|import) |^if (?:(?:\w+\.)?TYPE_CHECKING|__name__ == .__main__.):/,
      heads: [/^(?:async )?def (\w+)/, /^class (\w+)/, /^(\w+)(?::[^=\n]*)? = (?![\s\S]*\w\()/],
      implicit: new RegExp(
        String.raw`^@(?!(?:\w+\.)*(?:${PLAIN_DECORATORS})\b)|\bautouse\b|^(?:async )?def (?:__|pytest_|(?:async)?(?:[sS]et[uU]p|[tT]ear[dD]own))`,
        'm',
      ),
    },
  ],
  [
    RUST,
    {
      preamble: /^(?:\/[/*]|#!?\[)/,
      imports: /^(?:pub\S* )?(?:use |extern crate |mod \w+;)/,
      heads: [
        /^(?:pub\S* )?(?:(?:async|unsafe|const) )*(?:fn|struct|enum|union|trait|type|const|static(?: mut)?|macro_rules!) (\w+)/,
        /^(?:unsafe )?impl\b()([^{]*)/,
      ],
      implicit: /^#\[(?:\w+::)?(?:ctor|global_allocator|no_mangle|fixture|proc_macro\w*)\b/m,
    },
  ],
])

const INLINE_MODULE = /^(?:pub\S* )?mod (\w+) \{\r?$/
/** A type's own methods run only when they are named. Those of a trait may be called by any code. */
const OWN_METHODS = /^impl(?:<[^{]*?>)? (?!.*\bfor\b)(\w+)[^{]*\{\r?$/
const RECEIVER = /^func \((?:\w+ )?\*?(\w+)/
/** Methods that Go's own library calls through an interface. */
const CALLED_BY_GO = /^(?:String|Error|Unwrap|Format|Read|Write|Close|Len|Less|Swap|ServeHTTP|(?:Unm|M)arshal\w+)$/
/** To ask for a value's type makes none of that type. */
const TYPE_TEST = /^[ \t]*case \*.*:|\.\(\*?\w+\)/gm
const CLASS = /^class (\w+)(?:\[.*?\])?(\([\s\S]*?\))?:.*\n(?=\s*?^[ \t]+\S)/m

/** A file's definitions; undefined for a language that is not read this way. */
export function definitionsOf(text: string, language: Language): Definition[] | undefined {
  if (language === JAVASCRIPT) return jsDefinitionsOf(text)
  const syntax = SYNTAX.get(language)
  return syntax && split(text.split('\n'), syntax, [])
}

function split(lines: readonly string[], syntax: Syntax, modules: readonly string[]): Definition[] {
  return blocksOf(lines, syntax.preamble, syntax.quotes).flatMap(({ above, body }): Definition[] => {
    const [opening = ''] = body
    const isPlain = !above.some((line) => /^#\[(?!cfg|allow|doc)/.test(line))
    const module = INLINE_MODULE.exec(opening)?.[1] ?? (isPlain ? OWN_METHODS.exec(opening)?.[1] : undefined)
    if (module && modules.length < MAX_NESTING) return split(dedented(body.slice(1)), syntax, [...modules, module])
    const code = body.join('\n')
    const text = [...above, ...body].join('\n').trim()
    const type = opening.startsWith('class ') && modules.length === 0 ? CLASS.exec(code) : null
    if (type) return membersOf(type, above, syntax)
    const uses = withoutComments(text).replace(TYPE_TEST, '').match(/\w+/g) ?? []
    if (code === '' || syntax.imports.test(code)) return aliasesIn(text, code)
    const head = syntax.heads.map((pattern) => pattern.exec(code)).find(Boolean)
    const names = syntax.implicit.test(text) ? undefined : head?.slice(1).join(' ').match(/\w+/g)
    const title = [...modules, head?.[1] ?? ''].join('::')
    const owner = RECEIVER.exec(code)?.[1]
    if (owner) return [{ text, title, names: [CALLED_BY_GO.test(title) ? owner : title], owner, uses }]
    return [{ text, title, ...(names && { names }), uses }]
  })
}

/** A Python class as its head and its members. All but its plain methods run as soon as the class is used. */
function membersOf(match: RegExpExecArray, above: readonly string[], syntax: Syntax): Definition[] {
  const [opening, owner = '', parents = ''] = match
  const text = [...above, opening].join('\n').trim()
  const head = {
    text,
    title: owner,
    bases: parents.match(/\w+/g) ?? [],
    uses: withoutComments(text).match(/\w+/g) ?? [],
  }
  const inner = dedented(match.input.slice(opening.length).split('\n'))
  const members = split(inner, syntax, [owner]).map((member) => {
    const isMethod = member.names && /^(?:async )?def /m.test(member.text)
    return { ...member, text: `${owner}\n${member.text}`, names: isMethod ? member.names : [owner], owner }
  })
  return [syntax.implicit.test(text) ? head : { ...head, names: [owner] }, ...members]
}
