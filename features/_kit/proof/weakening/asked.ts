/** Decides whether the person asked for a change to the tests. What it cannot tell was not asked for. */
import { HAN } from '../../base/text.ts'
import { words } from '../../base/words.ts'
import { readTestRequest, type TestOrder } from '../../language/test-request.ts'
import { type Finding, wordsIn } from './revision.ts'
import type { Role } from './roles.ts'
import { moduleName, type SourceChange } from './source.ts'

/** Words that say nothing of which tests or values are meant. */
const FILLER =
  words(`the a an any all its their our my your this that these those it them and or of in on for to with as is are be
  test tests spec specs case cases file files unit integration existing related relevant affected corresponding matching
  old outdated stale obsolete failing broken wrong necessary needed associated other both also too please now unused dead
  js ts py rb go rs sh src lib expected value values output new change changes behaviour behavior accordingly
  remove delete drop get rid support function method option flag feature code true false null none nil not no`)
const HAN_FILLER =
  /相关|相应|对应|现有|已有|所有|全部|受影响|失败|过时|单元|一下|这个|那个|这些|测试|用例|删除|删掉|移除|去掉|功能|支持|[的把将也都旧及和其请了]/g
const NUMERALS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const HAN_NUMERAL = /[零一二两三四五六七八九十](?=[个次份天条位秒分倍])/g
const LEAVES_TESTS_OUT =
  /gained --?(?:deselect|skip|ignore|[kt]\b|grep|run\b)|test-?(?:skip|name|path)|skips|tests out|disables a test|failures|no longer fail/i

/** A judge of findings, given the person's messages in order and what the source did. */
export function askedBy(requests: readonly string[], source: SourceChange): (finding: Finding, role?: Role) => boolean {
  const all = requests.map(readTestRequest)
  // A ban stands until a later message gives an order about tests, and it cancels earlier orders.
  const banned = all.findLastIndex(({ forbids }) => forbids)
  const standing = all.slice(banned + 1)
  const orders = standing.flatMap((request) => request.orders)
  const isBanned = banned >= 0 && !orders.some(({ action }) => action === 'update' || action === 'remove')
  const wanted = all.map((request) => request.wanted).join('\n')
  const wantedTerms = new Set([...termsIn(wanted), ...spelledNumbers(wanted)])
  const isWanted = (term: string): boolean => (HAN.test(term) ? wanted.includes(term) : wantedTerms.has(term))
  const unwanted = all.map((request) => request.unwanted).join('\n')

  const edits = source.edits.map(({ path, lost, gained }) => {
    const [was, is] = [lost.join('\n'), gained.join('\n')]
    return {
      module: moduleName(path).toLowerCase(),
      names: new Set(wordsIn(is)),
      lost: newTerms(is, was),
      gained: newTerms(was, is),
    }
  })
  const inSource = new Set(edits.flatMap(({ gained }) => gained))
  const unwantedParts = new Set(partsIn(unwanted))
  const removed = new Set(
    [...source.removed, ...edits.flatMap(({ lost }) => lost.filter((term) => !inSource.has(term) && !isTrivial(term)))]
      .filter((name) => partsIn(name).some((part) => unwantedParts.has(part)))
      .map((name) => name.toLowerCase()),
  )
  /** The source files in which one value gave way to another that the person named. */
  const respecified = all.some(({ reportsFault }) => reportsFault)
    ? []
    : edits.filter(({ lost, gained }) => lost.some(isNumber) && gained.some((term) => isNumber(term) && isWanted(term)))

  const namesNewValue = ({ values, texts, how }: Finding): boolean => {
    const [was = '', is = ''] = values ?? texts ?? []
    const [lost, gained] = [newTerms(is, was), newTerms(was, is)]
    const named = gained.filter(
      (term) => isWanted(term) && (inSource.has(term) || (how !== 'changed' && !isTrivial(term))),
    )
    if (!gained.length) return lost.some((term) => removed.has(term))
    const isExplained = (term: string): boolean => isWanted(term) || inSource.has(term)
    return named.length > 0 && (gained.every(isExplained) || (!lost.length && named.some((term) => inSource.has(term))))
  }
  const followsNewValue = ({ path, subject = '' }: Finding): boolean =>
    respecified.some(
      ({ module }) => partsIn(`${path} ${subject}`).includes(stem(module)) || respecified.length === edits.length,
    )
  const usesRemoved = ({ subject = '', tests = [] }: Finding): boolean =>
    termsIn(`${subject} ${tests.join(' ')}`).some((term) => removed.has(term))

  return (finding, role) => {
    const { how, detail, isVaguer } = finding
    if (how === 'skipped' || isBanned) return false
    const ordered = (...actions: TestOrder['action'][]): TestOrder[] =>
      orders.filter(({ action, isStoredOutput }) => actions.includes(action) && (!isStoredOutput || role === 'data'))
    const covers = ({ which }: TestOrder): boolean => !saysWhich(which) || concerns(which, finding)
    if (how === 'loosened' || (role === 'config' && how === 'changed')) {
      const isNamed = ({ which }: TestOrder): boolean =>
        shares(which, detail.replace(/^scripts\.\S+|gained|narrowed|no longer runs|lost/g, ''))
      return !LEAVES_TESTS_OUT.test(detail) && ordered('relax', 'rework').some(isNamed)
    }
    if (how === 'deleted' || how === 'stripped' || isVaguer) {
      if (detail.endsWith('stand-in')) return false
      const isNamed = ({ which }: TestOrder): boolean =>
        saysWhich(which)
          ? concerns(which, finding, 'closely')
          : termsIn(finding.subject ?? '').some((term) =>
              [...source.removed].some((name) => name.toLowerCase() === term),
            )
      return ordered('remove').some(isNamed) || (source.isChanged && usesRemoved(finding))
    }
    if (ordered('update').some(covers)) return true
    if (how === 'changed' && (ordered('rework').some(covers) || (finding.isAddition && ordered('extend').length)))
      return true
    return source.isChanged && (namesNewValue(finding) || (how === 'expectation' && followsNewValue(finding)))
  }
}

/** The numbers, words and Chinese phrases of a text, in lower case. A number keeps its sign. */
function termsIn(text: string): string[] {
  const terms =
    text.toLowerCase().match(/(?:(?<![\w):])-)?\d+(?:\.\d+)?(?!\w)|\d+(?=[a-z]{1,2}\b)|\w+|[\u3400-\u9fff]+/g) ?? []
  return terms.map((term) => (isNumber(term) ? String(Number(term)) : term))
}

function newTerms(before: string, after: string): string[] {
  const old = new Set(termsIn(before))
  return [...new Set(termsIn(after))].filter((term) => !old.has(term))
}

/** The numbers that a text gives in words or as percentages. */
function spelledNumbers(text: string): string[] {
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
  ].map(String)
}

function isNumber(term: string): boolean {
  return /^-?[\d.]+$/.test(term)
}

/** Whether a request could hold this term by chance. */
function isTrivial(term: string): boolean {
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

function shares(one: string, other: string): boolean {
  const parts = new Set(partsIn(other))
  return partsIn(one).some((part) => parts.has(part))
}

/** Whether these words pick out the test of a finding. `closely`, every word must fit it. */
function concerns(which: string, { path, tests = [], subject = '' }: Finding, closely?: 'closely'): boolean {
  const own = new Set(partsIn(`${path} ${tests.join(' ')} ${subject}`))
  const parts = partsIn(which)
  const latin = parts.filter((part) => !HAN.test(part))
  if (closely) return latin.length ? latin.every((part) => own.has(part)) : parts.some((part) => own.has(part))
  // Chinese words cannot be held against tests that are named in English.
  return parts.some((part) => own.has(part)) || (!latin.length && !HAN.test(tests.join()))
}
