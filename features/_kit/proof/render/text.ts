/** A receipt as plain text. */

import { both, duration, join, plural, type Text, type Words } from '../../base/text.ts'
import { describeGaming, describeProof } from '../experiment/wording.ts'
import type { Receipt } from '../receipt.ts'
import {
  BLIND,
  CHANGES,
  COLON,
  describeCheck,
  describeHow,
  describeMiss,
  describeSource,
  describeTestChange,
  describeTests,
  explain,
  HEADINGS,
  quoted,
  rowsToShow,
  STATES,
  testChangesOf,
  VERDICTS,
} from '../wording.ts'

function list(title: Text, items: readonly Words[]): Words | undefined {
  return items.length === 0 ? undefined : join([join([title, { en: ':', zh: '：' }], ''), ...items], '\n  ')
}

const indented = (words: Words): Text => join(['  ', words], '')

/** The whole receipt as plain text, with at most `most` files, or tests of a check, named. */
export function renderReceipt(receipt: Receipt, most = 20): Text {
  const { verdict, rounds, command, exitCode, changedCount, changed, documents = [], carried, missed = [] } = receipt
  const why = explain(receipt)
  const time = duration(receipt.durationMs)
  const files = (all: Receipt['changed'], total: number): Words[] => {
    const more = total - Math.min(most, all.length)
    const lines = all.slice(0, most).map(({ path, how }) => both((lang) => `${quoted(path)} (${CHANGES[how][lang]})`))
    return more > 0 ? [...lines, { en: `and ${more} more`, zh: `另有 ${more} 个` }] : lines
  }
  const changes = {
    en: `Changed ${plural(changedCount, 'file')}${carried ? `, ${carried} of them in earlier turns` : ''}`,
    zh: `改动了 ${changedCount} 个文件${carried ? `，其中 ${carried} 个来自之前的回合` : ''}`,
  }
  return join([
    { en: `Verdict: ${verdict} (${why.en})`, zh: `结论：${VERDICTS[verdict].zh} ${verdict}（${why.zh}）` },
    describeSource(receipt),
    rounds !== undefined && {
      en: `Loop: ${plural(rounds, 'round')} in ${time}`,
      zh: `Loop：${rounds} 轮，用时 ${time}`,
    },
    command !== undefined && {
      en: `Verify command: ${quoted(command)} (exit code ${exitCode ?? 'none'})`,
      zh: `验证命令：${quoted(command)}（退出码 ${exitCode ?? '无'}）`,
    },
    receipt.blind && !why.en.includes(BLIND.en) && both((lang) => `! ${BLIND[lang]}`),
    list(HEADINGS.proof, receipt.proof ? describeProof(receipt.proof, verdict === 'suspect') : []),
    list(
      HEADINGS.gaming,
      (receipt.gaming ?? []).slice(0, most).map((one) => join([describeGaming(one), quoted(one.code)], COLON)),
    ),
    list(changes, files(changed, changedCount)),
    list(HEADINGS.documents, files(documents, documents.length)),
    list(
      HEADINGS.required,
      rowsToShow(receipt).map((row) => join([`${quoted(row.name)} (${quoted(row.command)})`, STATES[row.state]], ': ')),
    ),
    list(
      HEADINGS.checks,
      receipt.checks.flatMap((check) => [
        join([quoted(check.command), describeCheck(check)], ': '),
        ...describeTests(check).slice(0, most).map(indented),
      ]),
    ),
    list(HEADINGS.missed, missed.slice(0, most).map(describeMiss)),
    list(
      HEADINGS.testChanges,
      testChangesOf(receipt).flatMap(([path, all]) =>
        all.length === 1 ? all.map(describeTestChange) : [`${quoted(path)}:`, ...all.map(describeHow).map(indented)],
      ),
    ),
    list(HEADINGS.protectedChanges, receipt.protectedChanges.map(quoted)),
  ])
}
