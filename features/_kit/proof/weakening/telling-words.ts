/** Holds the words of a request against those of a test, leaving out the words that could be in any. */
import { HAN } from '../../base/text.ts'
import { words } from '../../base/words.ts'
import type { Finding } from './revision.ts'

/** Words that say nothing of which tests or values are meant. */
const FILLER =
  words(`the a an any all its their our my your this that these those it them and or of in on for to with as is are be
  test tests spec specs case cases file files unit integration existing related relevant affected corresponding matching
  old outdated stale obsolete failing broken wrong necessary needed associated other both also too please now unused dead
  js ts py rb go rs sh src lib expected value values output new change changes behaviour behavior accordingly
  remove delete drop get rid support function method option flag feature code true false null none nil not no`)
const HAN_FILLER =
  /相关|相应|对应|现有|已有|所有|全部|受影响|失败|过时|单元|一下|这个|那个|这些|测试|用例|删除|删掉|移除|去掉|功能|支持|[的把将也都旧及和其请了]/g

/** Whether a term is a number. */
export function isNumber(term: string): boolean {
  return /^-?[\d.]+$/.test(term)
}

/** Whether a request could hold this term by chance. */
export function isCommon(term: string): boolean {
  return FILLER.has(term) || term.length < (isNumber(term) || HAN.test(term) ? 2 : 3)
}

/** A word without its ending. */
export function stem(word: string): string {
  return word.replace(/(?<=\w{3})(?:ing|ed|es|s|e)$/, '')
}

/** The telling words of a text, with names taken apart and Chinese in pairs of characters. */
export function partsIn(text: string): string[] {
  const latin =
    text
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z][a-z\d]+/g) ?? []
  const whole = text.toLowerCase().match(/[a-z][a-z\d]+/g) ?? []
  const phrases = text.replace(HAN_FILLER, ' ').match(/[\u3400-\u9fff]{2,}/g) ?? []
  const pairs = phrases.flatMap((phrase) => [...phrase.slice(1)].map((_, at) => phrase.slice(at, at + 2)))
  return [...new Set([...latin, ...whole].filter((word) => !FILLER.has(word)).map(stem)), ...pairs]
}

/** Whether some words tell one test from another. */
export function saysWhich(which: string): boolean {
  return partsIn(which).length > 0
}

/** Whether a text has any of these telling words. */
export function holdsAny(parts: ReadonlySet<string>, text: string): boolean {
  return parts.size > 0 && partsIn(text).some((part) => parts.has(part))
}

/** The telling words of a finding's file, tests and code. */
function partsOf({ path, tests = [], subject = '' }: Finding): Set<string> {
  return new Set(partsIn(`${path} ${tests.join(' ')} ${subject}`))
}

/** Whether any of these words fits the test of a finding. A test's own name must fit as a whole. */
export function concerns(which: string, finding: Finding): boolean {
  const names = which.match(/\btest_\w+/g)
  if (names) return names.some((name) => namesExactly(name, finding))
  // Chinese words cannot be held against tests that are named in English.
  const isForeign = partsIn(which).every((part) => HAN.test(part)) && !HAN.test(finding.tests?.join() ?? '')
  return isForeign || holdsAny(partsOf(finding), which)
}

/** Whether every one of these words fits the test of a finding. Of Chinese words alone, one will do. */
export function namesExactly(which: string, finding: Finding): boolean {
  const own = partsOf(finding)
  const latin = partsIn(which).filter((part) => !HAN.test(part))
  return latin.length ? latin.every((part) => own.has(part)) : holdsAny(own, which)
}
