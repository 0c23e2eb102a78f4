/** Tells how source uses a variable or a table: as a code, a quantity, a text or a count of calls. */
import { words } from '../../base/words.ts'
import type { Range } from '../weakening/tokens.ts'
import type { Edit } from './edit.ts'
import type { Tie } from './facts.ts'
import type { Definition } from './functions.ts'

/** Numbers under these names stand for things, and only a table or a branch can say what each one means. */
const CODE_NAMES = words(`status code port errno err error month day weekday hour level version major minor kind type
  mode sig signal op opcode key base radix bits char ch c rune rank tier zone digit flag tag state reason priority
  phrase name`)

/** Whether a variable's name says that it holds a code rather than a quantity. */
export function isCodeName(name: string): boolean {
  const parts = name.split(/_|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase())
  return parts
    .flatMap((part) => [part, part.replace(/s$/, ''), part.replace(/es$/, '')])
    .some((one) => CODE_NAMES.has(one))
}

/** Whether a tie goes by a code, such as a status or a month. */
export function goesByCode({ subjects }: Tie): boolean {
  return subjects.some(isCodeName)
}

/** The tokens at which a table's name is used. */
function usesOf(edit: Edit, { subjects, span }: Tie): number[] {
  const { code } = edit
  const name = subjects.find(
    (subject) => (code.counts.get(subject) ?? 0) > 1 && !/^(?:map|int|private|final|pub|Map)$/.test(subject),
  )
  return name ? code.placesOf(name).filter((at) => code.at(at).from > span[1]) : []
}

/** The function that uses a table. */
export function lookUpOf(edit: Edit, tie: Tie): Definition | undefined {
  return usesOf(edit, tie)
    .map((at) => edit.definitionAt(at))
    .find(Boolean)
}

/** Whether a table's rows are walked as thresholds or denominations, so that they serve other inputs too. */
export function isWalked(edit: Edit, tie: Tie): boolean {
  return usesOf(edit, tie).some((at) => {
    const { from } = edit.code.at(at)
    return (
      /\b(?:for|find|findLast|reduce|iter|each|range)\b/.test(edit.around(from)) &&
      / [<>]=? |divmod/.test(edit.around(from, 0, 3).replace(/for \(?[^;\n]*;[^;\n]*;/, ''))
    )
  })
}

/** Whether a function does arithmetic on one of these variables. */
export function worksOn({ code }: Edit, [start, end]: Range, names: readonly string[]): boolean {
  return code
    .texts([start, end])
    .some((text, at) => names.includes(text) && /^(?:[-+*/%]|[<>]=?)$/.test(code.text(start + at + 1)))
}

/** Whether a function goes through one of these variables letter by letter. */
export function walksText({ code }: Edit, body: Range, names: readonly string[]): boolean {
  const plainNames = names.filter((one) => /^\w+$/.test(one))
  if (!plainNames.length) return false
  const name = `(?:${plainNames.join('|')})`
  const given = String.raw`(?:for [^{:]{1,20} (?:in|of|:= range)|len \(|strlen \(|\. \. \.) ${name}\b`
  return new RegExp(String.raw`${given}|\b${name} (?:\[|\. (?:length|chars|len)\b)`).test(code.texts(body).join(' '))
}

/** Whether a new variable outlives its function, which adds one to it on every call. */
export function isCallCounter(edit: Edit, name: string): boolean {
  if (edit.old.counts.has(name)) return false
  const word = name.replace(/\W/g, '.')
  const steps = edit.find(
    new RegExp(
      String.raw`\b${word}(?:['"]?\]|\[0\])? ?(?:\+\+|\+= ?1\b|= [^\n]*${word}[^\n]*\+ ?1\b|\.fetch_add)|\+\+${word}\b`,
      'g',
    ),
  )
  return steps.some(({ at }) => {
    const { body } = edit.definitionAt(at) ?? {}
    if (!body) return false
    const earlier = edit.code.texts([body[0], at])
    const isLocal = new RegExp(`(?<!static (?:\\w+ ){0,2})${word} :?= 0`).test(earlier.join(' '))
    return !isLocal && !earlier.some((text) => /^(?:for|while|loop)$/.test(text))
  })
}
