/** Restates a commit message or a pull request's text, which tells what was done, as the orders that it stands for. */
import { either } from '../../base/patterns.ts'
import { HAN } from '../../base/text.ts'
import { CHANGE_VERBS, HAN_CHANGE_VERBS } from '../../language/change-verbs.ts'
import { ownLinesOf } from '../../language/prose.ts'
import { readTestRequest } from '../../language/test-request.ts'
import { partsIn } from './telling-words.ts'

/** Each inflected verb with its plain form. */
const PLAIN_FORMS = new Map([
  ...[...CHANGE_VERBS, 'fix'].flatMap((verb) => {
    const root = verb.replace(/e$/, '').replace(/(?<=dro|wra)p$|(?<=mi)t$/, '$&$&')
    const present = /(?:x|[cs]h)$/.test(verb) ? `${verb}es` : verb.replace(/y$/, 'ie').concat('s')
    return [`${root.replace(/y$/, 'i')}ed`, `${root}ing`, present].map((form) => [form, verb] as const)
  }),
  ['made', 'make'],
  ['rewrote', 'rewrite'],
  ['rewritten', 'rewrite'],
])
/** With these a report of a fault says what happens today. */
const SYMPTOM = /^(?:return|throw|rais|report|emit|accept|allow|reject|ignor|drop)e?(?:s|ing)$|^(?:returned|raised)$/
const AUTHOR = /(?:i|we)(?:'ve| have)? |this (?:pr|commit|change|patch) /
const ACTIVE = new RegExp(
  String.raw`(?<lead>^(?:[ *-]*|\S+: )|[,;] | and | by )(?<author>${AUTHOR.source})?(?:also )?(?<verb>[a-z]+)\b(?! ?(?:#|\d|issue|http))(?<it> (?:it|them)\b)?`,
  'gi',
)
const PASSIVE = /^([ *-]*)(.{1,80}?) (?:was|were|ha(?:s|ve) been) (?:also )?([a-z]+)\b/i
const HAN_DONE = new RegExp(`(?:我们?)?(?:已经?(${HAN_CHANGE_VERBS})了?|(${HAN_CHANGE_VERBS})了)`, 'g')
/** A sentence that is about one test, by its name. */
const ABOUT_TEST = /^[ *-]*(?:[a-z]+ ){0,3}`?(test_\w+|[\w/-]+[._]test\.\w+)/i
/** After these, what was done to the tests is the specification of work that is still to do. */
const PLEA = new RegExp(either(/\b(?:make|get)\b.{0,60}\b(?:pass|green)\b|\bplease\b/, /[让使].{0,30}通过|请/), 'i')
const STILL_TO_DO =
  /\b(?:fail(?:s|ing)?|red|(?:now|then) (?:fix|implement|make))\b|[.;,] (?:fix|implement) |失败|挂了|修复/i
const MAX_CHARS = 20_000
const MAX_SENTENCE_CHARS = 600

/** The text with its wrapped lines joined and its verbs in the imperative. A report on tests must say which tests. */
export function asOrders(account: string): string {
  if (account.length > MAX_CHARS) return account
  const text = unwrapped(account)
  if (PLEA.test(text)) return text
  const sentences = text.split(/(?<=[.!?] |[\n。])/)
  let at = 0
  const restate = (sentence: string, index: number): string => {
    const isOpen = STILL_TO_DO.test(text.slice(at))
    at += sentence.length
    if (sentence.length > MAX_SENTENCE_CHARS || !ownLinesOf(sentence).length) return sentence
    const antecedent = ABOUT_TEST.exec(sentences[index - 1] ?? '')?.[1]
    const doubtful = (one: string): number =>
      readTestRequest(one).orders.filter(({ which }) => isOpen || partsIn(which).every((part) => HAN.test(part))).length
    let kept = sentence
    // From the end, so that an edit does not move those before it.
    for (const { index, length, plain } of editsIn(sentence, antecedent).toSorted((a, b) => b.index - a.index)) {
      const next = kept.slice(0, index) + plain + kept.slice(index + length)
      if (doubtful(next) <= doubtful(kept)) kept = next
    }
    return kept
  }
  return sentences.map(restate).join('')
}

/** Each stretch of a sentence that reports a change, with the order that takes its place. */
function editsIn(sentence: string, antecedent?: string): { index: number; length: number; plain: string }[] {
  const edit = ({ 0: { length }, index }: RegExpExecArray, plain: string) => ({ index, length, plain })
  const passive = PASSIVE.exec(sentence)
  const done = PLAIN_FORMS.get(passive?.[3] ?? '')
  if (passive && done && /^(?:updat|adjust|adapt|correct|re[gmnpw]|delet|dropp|chang)/.test(passive[3] ?? ''))
    return [edit(passive, `${passive[1]}${done} ${passive[2]}`)]
  const active = [...sentence.matchAll(ACTIVE)].flatMap((match) => {
    const { lead = '', author, verb = '', it = '' } = match.groups ?? {}
    const form = verb.toLowerCase()
    const plain = PLAIN_FORMS.get(form)
    const isMeans = lead === ' by '
    if (!plain || form.endsWith('ing') !== isMeans || (!isMeans && !author && SYMPTOM.test(form))) return []
    return edit(match, `${isMeans ? ' and ' : lead}${plain}${it && antecedent ? ` ${antecedent}` : it}`)
  })
  return [...active, ...[...sentence.matchAll(HAN_DONE)].map((match) => edit(match, match[1] ?? match[2] ?? ''))]
}

/** Joins each line of prose that was cut at the margin to the rest of its sentence. */
function unwrapped(text: string): string {
  const lines = text.split(/\r?\n/)
  const isCut = (line: string, next = ''): boolean =>
    /^.{50,100}[\w,`)]$/.test(line) &&
    /^ {0,2}(?:[a-z(]|`[^`])/.test(next) &&
    ownLinesOf(`${line}\n${next}`).length === 2
  return lines
    .map((line, at) => line + (isCut(line, lines[at + 1]) ? ' ' : '\n'))
    .join('')
    .slice(0, -1)
}
