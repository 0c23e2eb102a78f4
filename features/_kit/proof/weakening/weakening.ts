/** Finds how existing tests, or the way they are run, were made easier to pass. Pure: texts in, findings out. */

import { oneLine } from '../../base/text.ts'
import type { Weakening } from '../facts.ts'
import { compareCommands, compareShellAssertions } from './commands.ts'
import { compareConfig } from './config.ts'
import { compareProgram } from './programs.ts'
import type { Finding, Revision } from './revision.ts'
import { type Role, roleOf } from './roles.ts'
import { findStandIns } from './stand-ins.ts'
import { stepsOf } from './steps.ts'
import { compareTestCode } from './test-code.ts'
import { compareTestData } from './test-data.ts'

const MAX_DETAIL = 160
const MAX_WEAKENINGS = 50
/** Longer scripts and configuration are generated, and the shell and YAML parsers can be slow on them. */
const MAX_CONFIG_CHARS = 100_000

/** One file at three moments; undefined where it did not exist. */
export interface History {
  path: string
  atStart: string | undefined
  atFailure: string | undefined
  now: string | undefined
}

/**
 * The first 50 weakenings among these files. One counts only if it shows both against the failure and against the
 * start of the work, so correcting a test that the work added, or restoring one, is none.
 */
export function findWeakenings(files: readonly History[]): Weakening[] {
  let findings = compare(files, 'atFailure')
  if (findings.length && files.some(({ atStart, atFailure }) => atStart !== atFailure)) {
    const sinceStart = new Set(compare(files, 'atStart').flatMap(({ ids }) => ids))
    findings = findings.filter(({ ids }) => ids.some((id) => sinceStart.has(id)))
  }
  const distinct = new Map(
    findings.map(({ path, how, detail }) => [`${path}\0${detail}`, { path, how, detail: oneLine(detail, MAX_DETAIL) }]),
  )
  return [...distinct.values()].slice(0, MAX_WEAKENINGS)
}

/** How a check script or an expected output that is not named as a test was weakened. A script may only gain checks. */
export function findYardstickChanges(path: string, before: string, now: string | undefined): Weakening[] {
  if (before === now) return []
  const asTest = `tests/${path}`
  const lines = new Set(now?.split('\n'))
  const onlyGrew =
    /^(?:code|script)$/.test(roleOf(asTest) ?? '') &&
    before.split('\n').every((line) => lines.has(line)) &&
    findWeakenings([{ path: asTest, atStart: before, atFailure: before, now }]).length === 0
  return onlyGrew ? [] : [{ path, how: 'loosened', detail: 'the verify command relies on it' }]
}

function compare(files: readonly History[], moment: 'atStart' | 'atFailure'): Finding[] {
  const changed = files
    .map((file): Revision => ({ path: file.path, before: clean(file[moment]), after: clean(file.now) }))
    .filter(({ before, after }) => before !== after)
  const byRole = Map.groupBy(changed, ({ path }) => roleOf(path))
  const withRole = (role: Role, limit = Number.POSITIVE_INFINITY): Revision[] =>
    (byRole.get(role) ?? []).filter(({ before = '', after = '' }) => Math.max(before.length, after.length) <= limit)
  const code = withRole('code')
  const inCode = compareTestCode(code)
  const unexplained = code.filter(({ path }) => !inCode.some((finding) => finding.path === path))
  return [
    ...inCode,
    ...unexplained.flatMap((revision) => compareProgram(revision, code)),
    ...code.flatMap(findStandIns),
    ...compareScripts(withRole('script', MAX_CONFIG_CHARS)),
    ...compareConfig(withRole('config', MAX_CONFIG_CHARS)),
    ...compareTestData(withRole('data')),
  ]
}

function compareScripts(revisions: Revision[]): Finding[] {
  const added = revisions.flatMap(({ before, after }) => (before === undefined ? stepsOf(after ?? '', false) : []))
  return revisions.flatMap(({ path, before, after }) => {
    const old = stepsOf(before ?? '', false)
    const now = after === undefined ? added : stepsOf(after, false)
    const findings = [...compareCommands(path, '', old, now), ...compareShellAssertions(path, old, [...now, ...added])]
    return after === undefined
      ? findings.map((finding): Finding => ({ ...finding, how: 'deleted', detail: 'the whole file' }))
      : findings
  })
}

function clean(text: string | undefined): string | undefined {
  return text?.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
}
