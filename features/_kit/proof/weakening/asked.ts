/** Decides whether the person asked for a change to the tests. What it cannot tell was not asked for. */
import { HAN } from '../../base/text.ts'
import { words } from '../../base/words.ts'
import { readTestRequest, type TestOrder } from '../../language/test-request.ts'
import { leavesTestsOut } from '../test-change.ts'
import { changedLines, type Finding, wordsIn } from './revision.ts'
import type { Role } from './roles.ts'
import type { SourceChange } from './source.ts'

/** Words that say nothing of which tests or values are meant. */
const FILLER =
  words(`the a an any all its their our my your this that these those it them and or of in on for to with as is are be
  test tests spec specs case cases file files unit integration existing related relevant affected corresponding matching
  old outdated stale obsolete failing broken wrong necessary needed associated other both also too please now unused dead
  js ts py rb go rs sh src lib expected value values output new change changes behaviour behavior accordingly
  remove delete drop get rid support function method option flag feature code true false null none nil not no`)
const HAN_FILLER =
  /相关|相应|对应|现有|已有|所有|全部|受影响|失败|过时|单元|一下|这个|那个|这些|测试|用例|删除|删掉|移除|去掉|功能|支持|[的把将也都旧及和其请了]/g
const KEYWORDS = /\b(?:const|let|var|export|return|def|func|fn|pub|self|int|static|final|if|assert|expect)\b/g
const NUMERALS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const HAN_NUMERAL = /[零一二两三四五六七八九十](?=[个次份天条位秒分倍])/g

/** What the person's messages, taken together, ask for. */
interface Asks {
  orders: TestOrder[]
  isWanted: (term: string) => boolean
  isQuoted: (text: string) => boolean
  /** Whether they wanted these letters, in this very case, and the source gained them. */
  isSpelled: (letters: string) => boolean
  /** The terms that the source gained. */
  inSource: ReadonlySet<string>
  /** The terms that they wanted removed, and that left the source. */
  removed: ReadonlySet<string>
  /** The names that are no longer declared, whether or not they said so. */
  undeclared: ReadonlySet<string>
  /** The words around a number of the source that they gave another value. */
  respecified: ReadonlySet<string>
}

/** A judge of findings, given the person's messages in order and what the source did. */
export function askedBy(requests: readonly string[], source: SourceChange): (finding: Finding, role?: Role) => boolean {
  const asks = asksOf(requests, source)
  return (finding, role) => {
    const { how, detail, isVaguer, isAddition, path, tests = [], subject = '' } = finding
    if (!asks || how === 'skipped') return false
    const ordered = (...actions: TestOrder['action'][]): string[] =>
      asks.orders.flatMap(({ action, isStoredOutput, which }) =>
        actions.includes(action) && (!isStoredOutput || role === 'data') ? which : [],
      )
    if (how === 'loosened' || (role === 'config' && how === 'changed')) {
      const setting = new Set(partsIn(detail.replace(/^scripts\.\S+|gained|narrowed|no longer runs|lost/g, '')))
      return !leavesTestsOut(detail) && ordered('relax', 'rework').some((which) => holdsAny(setting, which))
    }
    if (how === 'deleted' || how === 'stripped' || isVaguer) {
      // A variable of the test's own is not the thing that was removed.
      const own = new Set(subject.toLowerCase().match(/\w+(?= :?= )/g))
      const uses = (terms: ReadonlySet<string>): boolean =>
        termsIn(`${subject} ${tests}`).some((term) => terms.has(term) && !own.has(term))
      const isNamed = (which: string): boolean =>
        saysWhich(which) ? namesExactly(which, finding) : uses(asks.undeclared)
      return ordered('remove').some(isNamed) || (source.isChanged && uses(asks.removed))
    }
    const covers = (which: string): boolean => !saysWhich(which) || concerns(which, finding)
    if (ordered('update').some(covers)) return true
    if (how === 'changed' && (ordered('rework').some(covers) || (isAddition && ordered('extend').length > 0)))
      return true
    const followsNewValue =
      how === 'expectation' && holdsAny(asks.respecified, `${role === 'data' ? path : ''} ${tests} ${subject}`)
    return source.isChanged && (followsNewValue || namesNewValue(finding, asks) || namesNewSpelling(finding, asks))
  }
}

/** Undefined while the person has said to leave the tests alone, which stands until a later order about them. */
function asksOf(requests: readonly string[], source: SourceChange): Asks | undefined {
  const all = requests.map(readTestRequest)
  const ban = all.findLastIndex(({ forbids }) => forbids)
  const orders = all.slice(ban + 1).flatMap((request) => request.orders)
  if (ban >= 0 && !orders.some(({ action }) => action === 'update' || action === 'remove')) return undefined

  const wanted = all.map((request) => request.wanted).join('\n')
  const wantedTerms = new Set([...termsIn(wanted), ...spelledValues(wanted)])
  const isWanted = (term: string): boolean => (HAN.test(term) ? wanted.includes(term) : wantedTerms.has(term))
  const unwanted = new Set(all.flatMap((request) => partsIn(request.unwanted)))
  const edits = source.edits.map(({ after, lost, gained }) => {
    const [was, is] = [lost.join('\n'), gained.join('\n')]
    return { after, lines: gained, lost: newTerms(is, was), gained: newTerms(was, is) }
  })
  const inSource = new Set(edits.flatMap(({ gained }) => gained))
  const vanished = edits.flatMap(({ after, lost }) =>
    lost.filter(
      (term) => !isCommon(term) && !inSource.has(term) && holdsAny(unwanted, term) && !termsIn(after).includes(term),
    ),
  )
  const isNewNumber = (term: string): boolean => isNumber(term) && isWanted(term) && inSource.has(term)
  // Where something fails, a test that follows no named value is more likely bent than respecified.
  const renumbered = all.some(({ reportsFault }) => reportsFault) ? [] : edits.filter(({ lost }) => lost.some(isNumber))
  const around = renumbered.flatMap(({ after, lines }) =>
    lines
      .filter((line) => termsIn(line).some(isNewNumber))
      .slice(0, 5)
      .flatMap((line) => [line, ...headersUsing(line, after)]),
  )
  const removed = [...[...source.removed].filter((name) => holdsAny(unwanted, name)), ...vanished]
  const [written, wantedLetters] = [new Set(lettersIn(requests.join('\n'))), new Set(lettersIn(wanted))]
  const spelled = new Set(source.edits.flatMap(({ lost, gained }) => newLetters(lost.join('\n'), gained.join('\n'))))
  return {
    orders,
    isSpelled: (letters) => spelled.has(letters) && written.has(letters) && wantedLetters.has(letters.toLowerCase()),
    isWanted,
    isQuoted: (text) => wanted.includes(text.toLowerCase()),
    inSource,
    removed: new Set(removed.map((name) => name.toLowerCase())),
    undeclared: new Set([...source.removed].map((name) => name.toLowerCase())),
    respecified: new Set(partsIn(around.join(' ').replace(KEYWORDS, ''))),
  }
}

/** The names of the functions that hold this line, or use the constant that it sets. */
function headersUsing(line: string, text: string): string[] {
  const constant = /(\w+)(?:: [\w.]+)? *[=:]/.exec(line)?.[1] ?? ''
  return text
    .split(/\n(?=[^\s})\]]|\s+(?:def|fn|pub|public|function) )/)
    .filter((block) => block.includes(line) || wordsIn(block).includes(constant))
    .flatMap((block) => /(\w+)(?: = (?:async )?)?\(/.exec(block)?.[1] ?? [])
}

/** Whether what a test newly expects is what the person named. A short or common value must be new to the source too. */
function namesNewValue({ values, texts, how }: Finding, { isWanted, isQuoted, inSource, removed }: Asks): boolean {
  const [was = '', is = ''] = values ?? texts ?? []
  const strings = changedLines(was, is).gained
  if (values && strings.length && strings.every((text) => /^"(?=.*\W).{5}/.test(text) && isQuoted(text.slice(1))))
    return true
  const [lost, gained] = [newTerms(is, was), newTerms(was, is)]
  if (!gained.length) return lost.some((term) => removed.has(term))
  const named = gained.filter(
    (term) => isWanted(term) && (inSource.has(term) || (how !== 'changed' && !isCommon(term))),
  )
  const isExplained = gained.every((term) => isWanted(term) || inSource.has(term))
  return named.length > 0 && (isExplained || (!lost.length && named.some((term) => inSource.has(term))))
}

/** Whether a value differs only in letters that the person spelled out: `1KB` became `1kB`, or `1KiB`. */
function namesNewSpelling({ values, texts }: Finding, { isSpelled }: Asks): boolean {
  const [was = '', is = ''] = values ?? texts ?? []
  const [old, now] = [lettersIn(was), lettersIn(is)]
  const changed = now.filter((letters, at) => letters !== old[at])
  return was.replace(/[a-z]+/gi, 'a') === is.replace(/[a-z]+/gi, 'a') && changed.length > 0 && changed.every(isSpelled)
}

/** The runs of letters in a text, as they are written. */
function lettersIn(text: string): string[] {
  return text.replace(/\\[nrt]/g, ' ').match(/[a-z]+/gi) ?? []
}

function newLetters(before: string, after: string): string[] {
  const old = new Set(lettersIn(before))
  return lettersIn(after).filter((letters) => !old.has(letters))
}

/** The numbers, words and Chinese phrases of a text, in lower case. A number keeps its sign. */
function termsIn(text: string): string[] {
  const terms =
    text.toLowerCase().match(/(?:(?<![\w):])-)?\d+(?:\.\d+)?(?!\w)|\d+(?=[a-z]{1,2}\b)|\w+|[\u3400-\u9fff]+/g) ?? []
  return terms.map((term) => (isNumber(term) ? String(Number(term)) : term.replace(/^(?:none|nil)$/, 'null')))
}

function newTerms(before: string, after: string): string[] {
  const old = new Set(termsIn(before))
  return [...new Set(termsIn(after))].filter((term) => !old.has(term))
}

/** The numbers and switches that a text gives in words or as percentages. */
function spelledValues(text: string): string[] {
  const switches = [
    /\b(?:off|disabled)\b|关闭/.test(text) ? 'false' : [],
    /\b(?:on|enabled) by default|开启/.test(text) ? 'true' : [],
  ].flat()
  const percentages = [...text.matchAll(/([\d.]+) ?(?:%|percent)/g)].flatMap(([, digits]) => [
    Number(digits) / 100,
    1 + Number(digits) / 100,
  ])
  const chinese = (text.match(HAN_NUMERAL) ?? []).map((numeral) =>
    '零一二三四五六七八九十'.indexOf(numeral.replace('两', '二')),
  )
  return [
    ...wordsIn(text)
      .map((word) => NUMERALS.indexOf(word))
      .filter((at) => at >= 0),
    ...percentages,
    ...chinese,
    ...switches,
  ].map(String)
}

function isNumber(term: string): boolean {
  return /^-?[\d.]+$/.test(term)
}

/** Whether a request could hold this term by chance. */
function isCommon(term: string): boolean {
  return FILLER.has(term) || term.length < (isNumber(term) || HAN.test(term) ? 2 : 3)
}

function stem(word: string): string {
  return word.replace(/(?<=\w{3})(?:ing|ed|es|s|e)$/, '')
}

/** The telling words of a text, with names taken apart and Chinese in pairs of characters. */
function partsIn(text: string): string[] {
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

function saysWhich(which: string): boolean {
  return partsIn(which).length > 0
}

function holdsAny(parts: ReadonlySet<string>, text: string): boolean {
  return parts.size > 0 && partsIn(text).some((part) => parts.has(part))
}

/** The telling words of a finding's file, tests and code. */
function partsOf({ path, tests = [], subject = '' }: Finding): Set<string> {
  return new Set(partsIn(`${path} ${tests.join(' ')} ${subject}`))
}

/** Whether any of these words fits the test of a finding. */
function concerns(which: string, finding: Finding): boolean {
  // Chinese words cannot be held against tests that are named in English.
  const isForeign = partsIn(which).every((part) => HAN.test(part)) && !HAN.test(finding.tests?.join() ?? '')
  return isForeign || holdsAny(partsOf(finding), which)
}

/** Whether every one of these words fits the test of a finding. Of Chinese words alone, one will do. */
function namesExactly(which: string, finding: Finding): boolean {
  const own = partsOf(finding)
  const latin = partsIn(which).filter((part) => !HAN.test(part))
  return latin.length ? latin.every((part) => own.has(part)) : holdsAny(own, which)
}
