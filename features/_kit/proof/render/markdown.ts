/** A receipt as a short summary for a job page or a pull-request comment. Whatever is foreign stays text in it. */

import {
  both,
  duration,
  fenced,
  type Lang,
  oneLine,
  plural,
  printable,
  say,
  type Text,
  type Words,
} from '../../base/text.ts'
import { describeGaming, describeProof, placeOf } from '../experiment/wording.ts'
import type { Verdict } from '../facts.ts'
import type { Receipt } from '../receipt.ts'
import {
  BLIND,
  describeHow,
  describeMiss,
  describeSource,
  detailBesideDiff,
  explain,
  HEADINGS,
  quoted,
  TEST_STATES,
  testChangesOf,
  VERDICTS,
} from '../wording.ts'
import { checkRows } from './check-rows.ts'

/** How many items a section has. With all of them full, the whole still fits a comment on GitHub. */
const MOST = 12

const SIGNS: Record<Verdict, string> = { verified: '✅', suspect: '⚠️', failed: '❌', unverified: '❔', unchanged: '➖' }
const COLUMNS: Text = { en: '| Check | Result |', zh: '| 检查 | 结果 |' }
const TESTS: Text = { en: 'Tests', zh: '测试' }

/** A word that no renderer takes for markup, a link, a mention or an emoji, with the punctuation around it. */
const PLAIN = /^[("]*[/+-]*(?:[a-z\d]+(?:['-][a-z\d]+)*'?)?[)",.:;]*$/i

function code(text: string): string {
  const line = quoted(text)
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1)
  return line.includes('`') || !line ? `${ticks} ${line} ${ticks}` : ticks + line + ticks
}

/** A sentence that may quote anything, with each word that is not plain set as code. */
function prose(sentence: string): string {
  return sentence.replace(/[!-~]+/g, (word) => {
    const [, open = '', inner = '', close = ''] = /^([("]*)(.+?)([)",.:;]*)$/.exec(word) ?? []
    return PLAIN.test(word) ? word : open + code(inner) + close
  })
}

/** The same, with each of the `phrases` that stands in it by itself set as code in one piece. */
function proseWith(sentence: string, [phrase, ...others]: readonly string[]): string {
  if (phrase === undefined) return prose(sentence)
  const [before = '', after] = sentence.split(phrase, 2)
  const rest = sentence.slice(before.length + phrase.length)
  const standsAlone = after !== undefined && !/[!-~]$/.test(before) && /^[,.;]?(?![!-~])/.test(rest)
  return standsAlone ? proseWith(before, others) + code(phrase) + proseWith(rest, others) : proseWith(sentence, others)
}

/** A backslash would undo the escape of a bar that follows it. */
const row = (...cells: string[]): string =>
  `| ${cells.map((cell) => cell.replace(/\\(?=\|)/g, '\\ ').replaceAll('|', '\\|')).join(' | ')} |`

const block = (text: string, kind: string): string => fenced(printable(text)).replace('\n', `${kind}\n`)

function render(receipt: Receipt, lang: Lang): string {
  const { verdict, changedCount, proof, gaming = [], missed = [] } = receipt
  const names = [
    ...receipt.checks.flatMap(({ command, tests }) => [
      command,
      ...(tests?.new ?? []),
      ...(tests?.alreadyFailing ?? []),
    ]),
    ...(proof?.originalTests?.failing ?? []),
  ]
  const phrases = names.map((name) => oneLine(name, 80)).filter((name) => name.includes(' '))
  const words = (text: Words): string =>
    proseWith(
      say(text, lang),
      phrases.sort((a, b) => b.length - a.length),
    )
  const more = (count: number): string[] =>
    count > MOST ? [say({ en: `and ${count - MOST} more`, zh: `另有 ${count - MOST} 项` }, lang)] : []
  const section = (title: Text, parts: readonly string[]): string[] =>
    parts.length > 0 ? [`#### ${title[lang]}`, ...parts.slice(0, MOST), ...more(parts.length)] : []
  const bullets = (items: readonly string[], total = items.length): string[] =>
    items.length > 0 ? [[...items.slice(0, MOST), ...more(total)].map((item) => `- ${item}`).join('\n')] : []

  const runs = receipt.checks.filter(({ fresh }) => fresh)
  const rows = checkRows(receipt).map(({ name, command, result }) =>
    row(`${name ? `${words(quoted(name))}: ` : ''}${code(command)}`, words(result)),
  )
  const tests = (['new', 'alreadyFailing', 'fixed'] as const).flatMap((sort) => {
    const names = [...new Set(runs.flatMap((run) => run.tests?.[sort] ?? []))]
    const total = Math.max(names.length, ...runs.map(({ testTotals }) => testTotals?.[sort] ?? 0))
    const label = TEST_STATES[sort][lang]
    return bullets(
      names.map((name) => `${label}: ${code(name)}`),
      total,
    )
  })
  const output = runs.flatMap(({ outcome, excerpt }) => (outcome !== 'pass' && excerpt ? block(excerpt, 'text') : []))
  const testChanges = testChangesOf(receipt)
    .flatMap(([, changes]) => changes)
    .toSorted((a, b) => Number(b.suspect ?? false) - Number(a.suspect ?? false))
    .map((change) => {
      const detail = detailBesideDiff(change, lang)
      const title = `${change.suspect ? `${SIGNS.suspect} ` : ''}${code(change.path)}: ${words(describeHow({ ...change, detail: '' }))}${detail && ` (${code(detail)})`}`
      return change.diff && change.how !== 'added' ? `${title}\n\n${block(change.diff, 'diff')}` : title
    })
  const unrun = (proof?.neverRun ?? []).map((one) => code(placeOf(one)) + (one.name ? ` (${code(one.name)})` : ''))
  const shown = proof ? describeProof(proof, verdict === 'suspect', { listsUnrun: false }) : []
  const why = explain(receipt)
  const files = { en: `${plural(changedCount, 'file')} changed`, zh: `改动了 ${changedCount} 个文件` }
  return [
    `### ${SIGNS[verdict]} dsh-proctor: ${lang === 'en' ? verdict : `${VERDICTS[verdict].zh} ${verdict}`}`,
    words({ en: `${why.en.charAt(0).toUpperCase()}${why.en.slice(1)}.`, zh: `${why.zh}。` }),
    ...(receipt.blind && !why.en.includes(BLIND.en) ? [`${SIGNS.suspect} ${words(BLIND)}`] : []),
    ...(rows.length > 0 ? [[COLUMNS[lang], '| --- | --- |', ...rows.slice(0, 4 * MOST)].join('\n')] : []),
    ...section(TESTS, [...tests, ...output.slice(0, 3)]),
    ...section(HEADINGS.proof, bullets(shown.map(words))),
    ...section(
      HEADINGS.gaming,
      gaming.map((one) => `${words(describeGaming(one))}\n\n${block(one.code, 'text')}`),
    ),
    ...section(HEADINGS.testChanges, testChanges),
    ...section(HEADINGS.neverRun, bullets(unrun)),
    ...section(HEADINGS.missed, bullets(missed.map(describeMiss).map(words))),
    ...section(HEADINGS.protectedChanges, bullets(receipt.protectedChanges.map(code))),
    [files, describeSource(receipt), !receipt.accepted && !receipt.outdated && duration(receipt.durationMs)]
      .flatMap((part) => (part ? say(part, lang) : []))
      .join(' · '),
  ].join('\n\n')
}

/** The verdict, a row for each check, the tests that are new or fixed, test changes as diffs, and lines that never ran. */
export function renderMarkdown(receipt: Receipt): Text {
  return both((lang) => render(receipt, lang))
}
