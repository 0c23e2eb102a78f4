/** The flags of `verify`, which are the same inside DSH and outside it. */
import { clip, pua, Refusal, type Setting } from 'dsh-proctor/kit'
import { parseSetting, readAllowances, TERM_FLAGS } from '../_kit/api/index.ts'
import { didYouMean, folded, nearest, sentences } from '../_kit/base/index.ts'
import { type Format, readFormat, type Terms, VERDICTS, type Verdict } from '../_kit/proof/index.ts'

export const FLAGS = { base: 'word', task: 'value', format: 'word', 'fail-on': 'value', ...TERM_FLAGS } as const

/** The exit code of a run that gave no verdict, such as one with an unknown ref. */
export const MISTAKE = 2

const SHORTFALLS: readonly Verdict[] = ['suspect', 'failed', 'unverified']

export interface Options {
  base?: string
  task?: string
  verify?: string
  timeout?: number
  proves?: boolean
  format: Format
  failOn: readonly Verdict[]
  allowances: Pick<Terms, 'allowTestChanges' | 'allowOldFailures'>
}

function readVerdicts(typed: string): Verdict[] {
  const words = folded(typed).match(/[^\s,、]+/g) ?? ['']
  const all = Object.keys(VERDICTS) as Verdict[]
  if (words.join() === 'none') return []
  return words.map((word) => {
    const verdict = all.find((one) => one === word || VERDICTS[one].zh === word)
    if (verdict) return verdict
    const problem = {
      en: `--fail-on cannot have "${clip(word, 40)}": it takes none, or a list such as ${SHORTFALLS}.`,
      zh: `--fail-on 不能包含“${clip(word, 40)}”，可用 none，或形如 ${SHORTFALLS} 的列表。`,
    }
    throw new Refusal(sentences(problem, didYouMean(nearest(word, all))))
  })
}

/** Checks every flag, before anything is run. */
export function readOptions(flags: Partial<Record<keyof typeof FLAGS, string>>): Options {
  // An empty value is as a rule a variable that a workflow did not set.
  for (const name of ['base', 'verify'] as const)
    if (flags[name]?.trim() === '') throw new Refusal({ en: `--${name} is empty.`, zh: `--${name} 的值为空。` })
  const read = <T>(name: keyof typeof FLAGS, setting: Setting): T | undefined =>
    flags[name] === undefined ? undefined : (parseSetting(setting, flags[name], '', `--${name}`) as T)
  return {
    base: flags.base?.trim(),
    task: flags.task,
    verify: read('verify', pua.verify),
    timeout: read('timeout', pua.verificationTimeout),
    proves: read('proof', pua.proof),
    format: readFormat(flags.format),
    failOn: flags['fail-on'] === undefined ? SHORTFALLS : readVerdicts(flags['fail-on']),
    allowances: readAllowances(flags['allow-test-changes'], 'allow-old-failures' in flags),
  }
}
