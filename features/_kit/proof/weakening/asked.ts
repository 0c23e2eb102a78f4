/** Decides whether the person asked for a change to the tests. What it cannot tell was not asked for. */
import { HAN } from '../../base/text.ts'
import { proseOf } from '../../language/prose.ts'
import { readTestRequest, type TestOrder } from '../../language/test-request.ts'
import { leavesTestsOut } from '../test-change.ts'
import { calledForBy, followsNewName } from './respecified.ts'
import { changedLines, type Finding, wordsIn } from './revision.ts'
import type { Role } from './roles.ts'
import type { SourceChange } from './source.ts'
import { concerns, holdsAny, isCommon, isNumber, namesExactly, partsIn, saysWhich } from './telling-words.ts'

const KEYWORDS = /\b(?:const|let|var|export|return|def|func|fn|pub|self|int|static|final|if|assert|expect)\b/g
const FAILURE = /\b(?:exit|fail)|退出码|失败/
/** "Relax the linter" speaks for any of its settings, and "replace the linter" for none. */
const LINTING = /\b(?:lint(?:er|ing)?|rule)s?\b/g
const LOOSENS = /^(?:relax|loosen|disable|turn off|switch off)\b/
/** A word that is written as only code is: `ParseError`, `SQLError`, `max_depth`. */
const NAME = /[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z\d]_[a-z\d]|[A-Z]_[A-Z]/
const NUMERALS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const HAN_NUMERAL = /[零一二两三四五六七八九十](?=[个次份天条位秒分倍])/g

/** What the person's messages, taken together, ask for. */
interface Asks {
  orders: TestOrder[]
  isWanted: (term: string) => boolean
  /** Whether an order of any kind holds this term. */
  isOrdered: (term: string) => boolean
  /** Whether an order or the summary of a fix holds this term. */
  isTopic: (term: string) => boolean
  /** Whether they wanted this text, or gave it in quotes as the topic of a fix and the source gained it in quotes. */
  isQuoted: (text: string) => boolean
  /** Whether they wanted these letters, in this very case, and the source gained them. */
  isSpelled: (letters: string) => boolean
  /** The terms that the source gained. */
  inSource: ReadonlySet<string>
  /** The terms that they wanted removed, and that left the source. */
  removed: ReadonlySet<string>
  /** The terms that they wanted something else in place of, and that left the source. */
  replaced: ReadonlySet<string>
  /** The names that are no longer declared, whether or not they said so. */
  undeclared: ReadonlySet<string>
  /** The words around a number of the source that they gave another value. */
  respecified: ReadonlySet<string>
  /** Whether new behaviour that they ordered calls for this change. */
  callsFor: (finding: Finding) => boolean
}

/** A judge of findings, given the person's messages in order and what the source did. */
export function askedBy(requests: readonly string[], source: SourceChange): (finding: Finding, role?: Role) => boolean {
  const asks = asksOf(requests, source)
  return (finding, role) => {
    const { how, detail, isVaguer, isAddition, path, tests = [], subject = '', excusedTool } = finding
    if (!asks || how === 'skipped') return false
    if (source.isChanged && asks.callsFor(finding)) return true
    const ordered = (...actions: TestOrder['action'][]): string[] =>
      asks.orders.flatMap(({ action, of, which }) =>
        actions.includes(action) && (of === 'tests' || (of === 'stored' && role === 'data')) ? which : [],
      )
    if (!isVaguer && asks.orders.some((order) => coversDocumentation(order, finding))) return true
    if (excusedTool)
      return ordered('relax').some((which) => FAILURE.test(which) && termsIn(which).includes(excusedTool))
    if (how === 'loosened' || (role === 'config' && how === 'changed')) {
      const setting = new Set(partsIn(detail.replace(/^scripts\.\S+|gained|narrowed|no longer runs|lost/g, '')))
      const isMeant = (which: string): boolean =>
        holdsAny(setting, LOOSENS.test(which) ? which : which.replace(LINTING, ''))
      return !leavesTestsOut(detail) && ordered('relax', 'rework').some(isMeant)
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

/** Whether an order is about the very documentation that holds a doc test. Correcting it may drop an example, but not all. */
function coversDocumentation({ action, of, which }: TestOrder, { how, path, documents }: Finding): boolean {
  if (of !== 'documentation' || !documents) return false
  const named = wordsIn(which)
  const place = new Set(wordsIn(`${path} ${documents.name} s function method class`.toLowerCase()))
  if (!named.includes(documents.name.toLowerCase()) || named.some((word) => !place.has(word))) return false
  return action === 'remove' ? how === 'deleted' : documents.hasExamples
}

/** Undefined while the person has said to leave the tests alone, which stands until a later order about them. */
function asksOf(requests: readonly string[], source: SourceChange): Asks | undefined {
  const all = requests.map(readTestRequest)
  const ban = all.findLastIndex(({ forbids }) => forbids)
  const orders = all.slice(ban + 1).flatMap((request) => request.orders)
  const liftsBan = ({ action, of }: TestOrder): boolean =>
    of !== 'documentation' && (action === 'update' || action === 'remove')
  if (ban >= 0 && !orders.some(liftsBan)) return undefined

  const wanted = all.map((request) => request.wanted).join('\n')
  const wantedTerms = new Set([...termsIn(wanted), ...spelledValues(wanted)])
  const isWanted = (term: string): boolean => (HAN.test(term) ? wanted.includes(term) : wantedTerms.has(term))
  const unwanted = new Set(all.flatMap((request) => partsIn(request.unwanted)))
  const edits = source.edits.map(({ after, lost, gained }) => {
    const [was, is] = [lost.join('\n'), gained.join('\n')]
    return { after, lines: gained, lost: newTerms(is, was), gained: newTerms(was, is) }
  })
  const inSource = new Set(edits.flatMap(({ gained }) => gained))
  const vanishedOf = (isNamed: (term: string) => boolean): string[] =>
    edits.flatMap(({ after, lost }) =>
      lost.filter((term) => !isCommon(term) && !inSource.has(term) && isNamed(term) && !termsIn(after).includes(term)),
    )
  const vanished = vanishedOf((term) => holdsAny(unwanted, term))
  const isNewNumber = (term: string): boolean => isNumber(term) && isWanted(term) && inSource.has(term)
  // Where something fails, a test that follows no named value is more likely bent than respecified.
  const reportsFault = all.some((request) => request.reportsFault)
  const renumbered = reportsFault ? [] : edits.filter(({ lost }) => lost.some(isNumber))
  const around = renumbered.flatMap(({ after, lines }) =>
    lines
      .filter((line) => termsIn(line).some(isNewNumber))
      .slice(0, 5)
      .flatMap((line) => [line, ...headersUsing(line, after)]),
  )
  const removed = [...[...source.removed].filter((name) => holdsAny(unwanted, name)), ...vanished]
  const [written, wantedLetters] = [new Set(lettersIn(requests.join('\n'))), new Set(lettersIn(wanted))]
  const spelled = new Set(source.edits.flatMap(({ lost, gained }) => newLetters(lost.join('\n'), gained.join('\n'))))
  const replaced = new Set(reportsFault ? [] : all.flatMap((request) => termsIn(request.replaced)))
  const behaviours = all.flatMap((request) => request.behaviours)
  const orderedTerms = new Set(all.flatMap((request) => termsIn(request.ordered)))
  const mended = all.map((request) => request.mended).join('\n')
  const topics = new Set([...orderedTerms, ...termsIn(mended)])
  const isNewLiteral = (text: string): boolean =>
    quotes(mended, text.toLowerCase()) &&
    source.edits.some(({ lost, gained }) => quotes(gained.join('\n'), text) && !quotes(lost.join('\n'), text))
  const [isCalledFor, prose] = [calledForBy(behaviours, source), reportsFault ? '' : requests.map(proseOf).join('\n')]
  return {
    orders,
    callsFor: (finding) => isCalledFor(finding) || (!finding.isVaguer && followsNewName(finding, source, prose)),
    isSpelled: (letters) => spelled.has(letters) && written.has(letters) && wantedLetters.has(letters.toLowerCase()),
    isWanted,
    isOrdered: (term) => orderedTerms.has(term),
    isTopic: (term) => topics.has(term) && !isCommon(term),
    isQuoted: (text) => (/^(?=.*\W).{5}/.test(text) && wanted.includes(text.toLowerCase())) || isNewLiteral(text),
    inSource,
    removed: new Set(removed.map((name) => name.toLowerCase())),
    replaced: new Set(vanishedOf((term) => replaced.has(term))),
    undeclared: new Set([...source.removed].map((name) => name.toLowerCase())),
    respecified: new Set(partsIn(around.join(' ').replace(KEYWORDS, ''))),
  }
}

/** Whether a passage has this text between quotes. */
function quotes(passage: string, text: string): boolean {
  return [...'"\'`'].some((mark) => passage.includes(mark + text + mark))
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
function namesNewValue(
  { values, texts, how }: Finding,
  { isWanted, isOrdered, isTopic, isQuoted, inSource, removed, replaced }: Asks,
): boolean {
  // pytest's `match=` only introduces the message.
  const [was = '', is = ''] = values?.map((side) => side.replace(/^match:/gm, '')) ?? texts ?? []
  const strings = changedLines(was, is).gained.map((value) => /^(?:\w*:)?"(.+)/.exec(value)?.[1])
  if (values && strings.length && strings.every((text) => text && isQuoted(text))) return true
  const [lost, gained] = [newTerms(is, was), newTerms(was, is)]
  const kept = termsIn(was).filter((term) => !replaced.has(term))
  if (lost.length > 0 && kept.join() === termsIn(is).join()) return true
  if (!gained.length) return lost.some((term) => removed.has(term))
  const names = new Set(wordsIn(is).flatMap((word) => (NAME.test(word) ? word.toLowerCase() : [])))
  // Where a test keeps all that it expected, the mere topic of the work explains what it gains.
  const onlyGains = how === 'expectation' && !lost.length
  const named = gained.filter((term) =>
    inSource.has(term)
      ? isWanted(term) || (names.has(term) && isOrdered(term)) || (onlyGains && isTopic(term))
      : isWanted(term) && how !== 'changed' && !isCommon(term),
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
