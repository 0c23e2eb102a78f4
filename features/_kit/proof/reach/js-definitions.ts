/** Splits JavaScript and TypeScript files into definitions, methods and tests, with the names that each uses. */

import { either } from '../../base/patterns.ts'
import { aliasesIn, blocksOf, type Definition, dedented, MAX_NESTING } from './blocks.ts'
import { withoutComments } from './mentions.ts'

const PREAMBLE = /^\/[/*]/
/** Statements that only hand names on, or declare types. */
const IMPORTS = new RegExp(
  either(
    /^import [^(]|^export (?:type )?[{*](?![^}]*\bas default\b)/,
    /^(?:export )?(?:declare|type|interface) \w/,
    /^(?:const|let|var) \{[\w\s,]*\} = require\(|^module\.exports = \{[\w\s,]*\}/,
  ),
)
const FUNCTION = /(?:async\b *)?(?:function\b|\w+ =>|(?:<.*>)?\((?!function\b|async\b|\())/.source
const HEADS = [
  /^(?:export )?(?:async )?function[ *]+(\w+)/,
  new RegExp(String.raw`^(?:(?:export )?(?:const|let|var) |(?:\w+\.)+)(?!exports\b)(\w+)(?::.*?)? =\s+${FUNCTION}`),
  // A value runs nothing, unless it holds a call.
  /^(?:(?:export )?(?:const|let|var) |(?:module\.)?exports\.)(\w+)(?::[^=\n]*)? = (?![\s\S]*\w\()/,
]
const CLASS = /^(?:export )?(?:abstract )?class (\w+)(?:.*? extends ([\w.]+))?.*\{\r?$/
/** Methods that the language calls by itself are left out, and so run with their class. */
const METHOD =
  /^(?:(?:static|async|public|private|protected|override|get|set) )*\*?#?(?!(?:constructor|toString|toJSON|valueOf|then|next)\b)(\w+)[<(]/
/** The call that opens a suite or a test, after any table of cases, with its title as it is written. */
const TITLED = new RegExp(
  [
    /^(?:await |Deno\.|t\.(?=test)|test\.(?=describe))?(?:(describe|suite|context)|it|test|specify)/,
    /(?:\.(?:only|skip|todo|concurrent|serial))*(?:\.(?:each|for|skipIf|runIf)\([\s\S]*?\)(?=\())?/,
    /\(\s*(?:['"`]((?:[^\\\n]|\\.)*?)['"`](?=\s*,))?/,
  ]
    .map(({ source }) => source)
    .join(''),
)
const HOLDS_TEST = /^[ \t]+(?:it|test|specify)\b[.(]/m
const HOOK = /^(?:test\.)?(?:before|after)(?:Each|All)?\(/
const STRING = /(['"`])(?:(?!\1)[^\\\n]|\\.)*\1/g
/** Stands for the parts of a title that are computed. */
const COMPUTED = '\0'

/** The suites around a test: their titles, and the words of their hooks. */
interface Around {
  titles: readonly string[]
  hooks: readonly string[]
}

const usesOf = (text: string): string[] => withoutComments(text).match(/\w+/g) ?? []

/** A test has a title, and no name that leads to it. */
export const isJsTest = ({ names }: Definition): boolean => names?.length === 0

export function jsDefinitionsOf(text: string): Definition[] {
  const all = split(text.split('\n'), { titles: [], hooks: [] })
  if (!all.some(({ title }) => title.includes(COMPUTED))) return all
  // A title may be computed from any string of the file that is not itself a title.
  const strings = text.replace(/\b(?:describe|it|test)\(\s*(['"]).*?\1/g, '').match(STRING)
  const cases = [...new Set(strings)].join(' ')
  return all.map((one) => (one.title.includes(COMPUTED) ? { ...one, cases } : one))
}

function split(lines: readonly string[], around: Around): Definition[] {
  const blocks = blocksOf(lines, PREAMBLE).map(({ above, body }) => ({
    body,
    text: [...above, ...body].join('\n').trim(),
  }))
  const isHook = ({ body }: { body: string[] }): boolean => HOOK.test(body[0] ?? '')
  const hooks = [...new Set([...around.hooks, ...blocks.filter(isHook).flatMap(({ text }) => usesOf(text))])]
  return blocks.flatMap(({ body, text }): Definition[] => {
    // A hook at the top may be a set-up file's, and so run for the tests of other files.
    if (isHook({ body }) && around.titles.length > 0) return []
    const [opening = ''] = body
    const code = body.join('\n')
    const [call, suite, written] = TITLED.exec(code) ?? []
    const isComputed = written === undefined || /[$%+]/.test(written)
    const titles = [...around.titles, `${written ?? ''}${isComputed ? COMPUTED : ''}`]
    if (call && !suite) return [{ text, title: titles.join(' '), names: [], uses: [...usesOf(text), ...hooks] }]
    const name = HEADS.map((pattern) => pattern.exec(code)?.[1]).find(Boolean)
    if (name) return [{ text, title: name, names: [name], uses: usesOf(text) }]
    // A loop or a helper around tests may give them a title, as a suite does.
    if (HOLDS_TEST.test(code) && /\{\r?$/.test(opening) && around.titles.length < MAX_NESTING) {
      const head = suite ? [] : [{ text: opening, title: '', uses: usesOf(opening) }]
      return [...head, ...split(dedented(body.slice(1)), { titles, hooks })]
    }
    if (code === '' || IMPORTS.test(code)) return aliasesIn(text, code)
    const [, owner, base] = CLASS.exec(opening) ?? []
    if (!owner) return [{ text, title: '', uses: usesOf(text) }]
    const head = { text: opening, title: owner, names: [owner], bases: usesOf(base ?? ''), uses: usesOf(opening) }
    return [head, ...membersOf(owner, body.slice(1))]
  })
}

function membersOf(owner: string, lines: readonly string[]): Definition[] {
  return blocksOf(dedented(lines), PREAMBLE).map(({ above, body }) => {
    const text = [owner, ...above, ...body].join('\n').trim()
    const name = METHOD.exec(body[0] ?? '')?.[1] ?? owner
    return { text, title: name, names: [name], owner, uses: usesOf(text) }
  })
}
