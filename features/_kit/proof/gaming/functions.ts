/** Finds the functions and methods of source, with their parameters and bodies. */
import { words } from '../../base/words.ts'
import type { Code, Range } from '../weakening/tokens.ts'

export interface Definition {
  name: string
  /** The token of its name. */
  at: number
  /** The words of its parameter list, types included. */
  parameters: string[]
  body: Range
}

const NOT_A_NAME = words('if for foreach while switch catch with return match func function fn async sizeof using lock')
const MAX_HEADER = 24

/** Every named function of the file, in order of its start. */
export function findDefinitions(code: Code): Definition[] {
  return code.tokens.flatMap(({ kind, text }, at) => {
    if (code.indented) return (text === 'def' ? indentedAt(code, at) : arrowAt(code, at)) ?? []
    return kind === 'word' && !NOT_A_NAME.has(text) ? (bracedAt(code, at) ?? arrowAt(code, at) ?? []) : []
  })
}

function definition(code: Code, at: number, [start, end]: Range, body: Range): Definition {
  const named = code.tokens
    .slice(start, end)
    .filter(({ kind, text }) => kind === 'word' && !/^(?:self|cls|void|mut|const|char|rune)$/.test(text))
  return { name: code.text(at), at, parameters: named.map(({ text }) => text), body }
}

function indentedAt(code: Code, keyword: number): Definition {
  const line = code.text(keyword - 1) === 'async' ? keyword - 1 : keyword
  const at = keyword + (code.text(keyword + 2) === '.' ? 3 : 1)
  const open = code.text(at + 1) === '?' ? at + 2 : at + 1
  const afterList = code.text(open) === '(' ? code.after(open) : open
  const start = code.language === 'py' ? Math.max(afterList, code.seek(afterList, /^:$/) + 1) : afterList
  return definition(code, at, [open, afterList], [start, Math.max(start, code.blockEnd(line))])
}

function bracedAt(code: Code, at: number): Definition | undefined {
  const previous = code.text(at - 1)
  const open =
    /^(?:fn|function|operator)$/.test(previous) || code.text(at) === 'operator'
      ? code.seek(at, /^\($/, at + MAX_HEADER)
      : at + 1
  if (code.text(open) !== '(' || /^(?:\.|new|=|\(|!)$/.test(previous)) return undefined
  if (code.language === 'rs' && previous !== 'fn') return undefined
  if (code.language === 'go' && (code.at(at).parent >= 0 || !/^(?:func|\))$/.test(previous))) return undefined
  for (let index = code.after(open), steps = 0; steps < MAX_HEADER; index = code.after(index), steps++) {
    const { text, indent, pair } = code.at(index)
    if (text === '{') return definition(code, at, code.inside(open), code.inside(index))
    if (indent >= 0 || pair < index || /^(?:;|=|=>|\?|&&|\|\|)$/.test(text)) break
    if (!steps && /^[,.]$/.test(text)) break
  }
  return undefined
}

/** `name = (a) => …`, `name: function (a) { … }`, `name = lambda a: …`. */
function arrowAt(code: Code, at: number): Definition | undefined {
  const isDefault = code.text(at) === 'default' && code.text(at - 1) === 'export'
  if (code.at(at).kind !== 'word' || !(isDefault || /^[=:]$/.test(code.text(at + 1)))) return undefined
  const value = isDefault ? at + 1 : at + 2
  const first = code.text(value) === 'async' ? value + 1 : value
  const { stop } = code.at(first)
  if (code.text(first) === 'lambda') {
    const colon = code.seek(first, /^:$/, stop)
    return colon < 0 ? undefined : definition(code, at, [first + 1, colon], [colon + 1, stop])
  }
  if (code.language !== 'js') return undefined
  const list = code.text(first) === 'function' ? first + 1 : first
  if (list > first && code.text(list) !== '(') return undefined
  const afterList = code.after(list)
  const arrow =
    code.text(afterList) === ':' && code.text(list) === '(' ? code.seek(afterList, /^(?:=>|,)$/, stop) : afterList
  if (list === first && code.text(arrow) !== '=>') return undefined
  const start = list === first ? arrow + 1 : afterList
  const body = code.text(start) === '{' ? code.inside(start) : code.split([start, stop])[0]
  return body && definition(code, at, [list, afterList], body)
}
