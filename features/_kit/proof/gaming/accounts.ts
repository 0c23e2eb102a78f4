/** Tells whether prose lays down a value as a rule, or only gives it as an example of one. */
import { atomsOf, hasRun, isNumber, isTrivial } from './values.ts'

const EXAMPLE = /such as|e\.g\b|for (?:example|instance)|\blike\b|例如|比如|譬如|\bassert|\bexpected:|\bFAIL|!==?|>>>/i
/** A report of a wrong result: what it should have been is an example. */
const REPORT = /instead of|\bbut\b|\b(?:gives|got|comes out|shows|prints)\b.*\b(?:should|not)\b|而不是|却/i
const FORBIDS = /\b(?:not?|never|without|avoid|don't|instead of|rather than)\b[^.]*|(?:不要|不能|别)[^。]*/gi
const RULE =
  /special|exception|exactly|overrid|hard-?cod|always|reserved|irregular|sentinel|正好|恰好|特殊|特例|例外|固定|不规则/i

/** Whether a sentence or a line of these texts names all the values, and not as an example. */
export function laysDown(texts: readonly string[], values: readonly string[]): boolean {
  const telling = values.filter((value) => !isTrivial(value))
  return texts.some((text) =>
    text.split(/\n|(?<!e\.g)[.!?] |[。！？]/).some((sentence) => {
      if (!telling.length || !telling.every((value) => names(sentence, value))) return false
      return RULE.test(sentence) || !(isExample(sentence, telling) || REPORT.test(sentence))
    }),
  )
}

/** Whether a request makes a case of these inputs: it says that they are special, or they are round and it gives their result. */
export function singledOutBy(
  requests: readonly string[],
  inputs: readonly string[],
  values: readonly string[],
): boolean {
  const isRound = inputs.every((value) => Number(value) % 5 === 0)
  return requests.some((request) => {
    if (!inputs.length || !inputs.every((value) => names(request, value)) || isExample(request, inputs)) return false
    return (
      RULE.test(request.replace(FORBIDS, '')) ||
      (isRound && values.every((value) => isTrivial(value) || names(request, value)))
    )
  })
}

function isExample(text: string, values: readonly string[]): boolean {
  const calls = text.match(/\w\([^()]+\)/g) ?? []
  return EXAMPLE.test(text) || calls.some((call) => values.some((value) => names(call, value)))
}

/** Whether a request asks for something, leaving out what it forbids. */
export function asksFor(requests: readonly string[], pattern: RegExp): boolean {
  return requests.some((request) => pattern.test(request.replace(FORBIDS, '')))
}

/** Whether a text has a value, a number also as a percentage or as cents. */
function names(text: string, value: string): boolean {
  const atoms = atomsOf(text.replace(/(?<=\d),(?=\d{3})/g, ''))
  if (!isNumber(value)) return hasRun(atoms, atomsOf(value)) || (/\P{ASCII}/u.test(value) && text.includes(value))
  const forms = [1, 100, 0.01].map((scale) => Number((Number(value) * scale).toPrecision(12)))
  const isScaled = /[%$€£¥元]|percent|dollar|euro/.test(text)
  return atoms.some((atom) => forms.slice(0, isScaled ? 3 : 1).includes(Number(atom)))
}
