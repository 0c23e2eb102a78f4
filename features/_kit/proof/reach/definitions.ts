/** Splits Go, Python and Rust files into their top-level definitions, by indentation, with the names that each uses. */

import { GO, type Language, PYTHON, RUST } from './languages.ts'
import { withoutComments } from './mentions.ts'

export interface Definition {
  /** With the comments, decorators and attributes above it. */
  text: string
  /** Its own name, after those of the inline modules that it is in. */
  title: string
  /** The names whose use may run it. Absent when it runs, or may run, just by being loaded. */
  names?: string[]
  /** The words of its code. */
  uses: string[]
}

interface Syntax {
  /** What may stand above a definition. */
  preamble: RegExp
  /** Statements that only bring names into scope, or declare a module. */
  imports: RegExp
  /** The first group is the name; any others hold more names that lead to it, such as a method's receiver. */
  heads: RegExp[]
  /** Definitions that run without being named. */
  implicit: RegExp
}

const SYNTAX = new Map<Language, Syntax>([
  [
    GO,
    {
      preamble: /^\/[/*]/,
      imports: /^(?:package|import)\b/,
      heads: [/^func (\w+)/, /^func (?=\([^)]*\) (\w+))\((?:\w+ )?\*?(\w+)/, /^(?:type|var|const) (\w+)(?!,)\b/],
      implicit: /^func (?:init|TestMain)\(|^var [^=\n]*=[^{]*\(/m,
    },
  ],
  [
    PYTHON,
    {
      preamble: /^[#@]/,
      imports: /^(?:from|import) /,
      heads: [/^(?:async )?def (\w+)/, /^class (\w+)(\([^)]*)?/, /^(\w+)(?::[^=\n]*)? = (?![\s\S]*\w\()/],
      implicit:
        /^@(?!(?:pytest\.)?mark\.|(?:\w+\.)?(?:lru_cache|cache|dataclass|contextmanager)\b)|^def (?:__|pytest_|set[uU]p|tear[dD]own)/m,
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

const CONTINUES = /^(?:$|[\s)\]{}]|where\b|\*\/)/
const INLINE_MODULE = /^(?:pub\S* )?mod (\w+) \{\r?$/
/** A type's own methods run only when they are named. Those of a trait may be called by any code. */
const OWN_METHODS = /^impl(?:<[^{]*?>)? (?!.*\bfor\b)(\w+)[^{]*\{\r?$/
const MAX_NESTING = 4

/** A file's definitions; undefined for a language that is not read this way. */
export function definitionsOf(text: string, language: Language): Definition[] | undefined {
  const syntax = SYNTAX.get(language)
  return syntax && split(text.split('\n'), syntax, [])
}

function split(lines: readonly string[], syntax: Syntax, modules: readonly string[]): Definition[] {
  const blocks: { above: string[]; body: string[] }[] = []
  let block = { above: [] as string[], body: [] as string[] }
  blocks.push(block)
  for (const line of lines) {
    const continues = CONTINUES.test(line)
    if (!continues && block.body.length > 0) {
      block = { above: [], body: [] }
      blocks.push(block)
    }
    const isAbove = block.body.length === 0 && (continues || syntax.preamble.test(line))
    block[isAbove ? 'above' : 'body'].push(line)
  }
  return blocks.flatMap(({ above, body }): Definition[] => {
    const [opening = ''] = body
    const isPlain = !above.some((line) => /^#\[(?!cfg|allow|doc)/.test(line))
    const module = INLINE_MODULE.exec(opening)?.[1] ?? (isPlain ? OWN_METHODS.exec(opening)?.[1] : undefined)
    if (module && modules.length < MAX_NESTING) {
      const inner = body.slice(1).map((line) => line.replace(/^(?: {4}|\t)/, ''))
      return split(inner, syntax, [...modules, module])
    }
    const code = body.join('\n')
    const text = [...above, ...body].join('\n').trim()
    const uses = withoutComments(text).match(/\w+/g) ?? []
    if (code === '' || syntax.imports.test(code)) {
      const aliases = [...code.matchAll(/ as (\w+)/g)].map(([, alias = '']) => alias)
      return aliases.length > 0 ? [{ text, title: '', names: aliases, uses }] : []
    }
    const head = syntax.heads.map((pattern) => pattern.exec(code)).find(Boolean)
    const names = syntax.implicit.test(text) ? undefined : head?.slice(1).join(' ').match(/\w+/g)
    return [{ text, title: [...modules, head?.[1] ?? ''].join('::'), ...(names && { names }), uses }]
  })
}
