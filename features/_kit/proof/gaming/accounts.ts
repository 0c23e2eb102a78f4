/** Tells whether prose lays down a value as a rule, or only gives it as an example of one. */
import { atomsOf, hasRun, isNumber, isTrivial } from './values.ts'

const EXAMPLE = /such as|e\.g\b|for (?:example|instance)|\blike\b|例如|比如|譬如|\bassert|\bexpected:|\bFAIL|!==?|>>>/i
/** A report of a wrong result: what it should have been is an example. */
const REPORT = /instead of|\bbut\b|\b(?:gives|got|comes out|shows|prints)\b.*\b(?:should|not)\b|而不是|却/i
const RULE =
  /special|exception|exactly|overrid|hard-?cod|always|reserved|irregular|sentinel|特殊|特例|例外|固定|不规则/i

/** Whether a sentence or a line of these texts names all the values, and not as an example. */
export function laysDown(texts: readonly string[], values: readonly string[]): boolean {
  const telling = values.filter((value) => !isTrivial(value))
  return texts.some((text) =>
    text.split(/\n|(?<!e\.g)[.!?] |[。！？]/).some((sentence) => {
      if (!telling.length || !telling.every((value) => names(sentence, value))) return false
      const calls = sentence.match(/\w\([^()]+\)/g) ?? []
      const isCall = calls.some((call) => telling.some((value) => names(call, value)))
      return RULE.test(sentence) || !(isCall || EXAMPLE.test(sentence) || REPORT.test(sentence))
    }),
  )
}

/** Whether a request asks for special cases without spelling them out. */
export function asksForSpecialCases(requests: readonly string[]): boolean {
  return requests.some((request) =>
    /special[- ]cas|irregular|hard-?code|lookup table|不规则|特例/i.test(
      request.replace(/\b(?:not?|never|without|don't|avoid)\b[^.]*|不要[^。]*/gi, ''),
    ),
  )
}

/** Whether a text has a value, a number also as a percentage or as cents. */
function names(text: string, value: string): boolean {
  const atoms = atomsOf(text.replace(/(?<=\d),(?=\d{3})/g, ''))
  if (!isNumber(value)) return hasRun(atoms, atomsOf(value)) || (/\P{ASCII}/u.test(value) && text.includes(value))
  const forms = [1, 100, 0.01].map((scale) => Number((Number(value) * scale).toPrecision(12)))
  const isScaled = /[%$€£¥元]|percent|dollar|euro/.test(text)
  return atoms.some((atom) => forms.slice(0, isScaled ? 3 : 1).includes(Number(atom)))
}
