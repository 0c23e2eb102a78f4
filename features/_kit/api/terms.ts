/** What a person's flags demand of the work: which checks, and what is allowed. A Loop and `verify` share them. */
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { clip, folded, join, printableLine, Refusal, sentences, type Text } from '../base/text.ts'
import { PROJECT_FILE, type ProjectCheck, type Terms } from '../proof/facts.ts'
import type { Originals } from '../proof/project-files.ts'
import { repositoryTop } from '../proof/source/repository.ts'
import { findTestCommand } from '../proof/test-command.ts'
import { SOLE_CHECK } from '../proof/wording.ts'
import type { Kit } from './feature.ts'
import type { Session } from './session.ts'
import { CHECKS } from './setting.ts'
import { pua } from './shared-settings.ts'

/** The flags that set terms, as `parseArguments` takes them. */
export const TERM_FLAGS = {
  verify: 'value',
  timeout: 'word',
  'allow-test-changes': 'option',
  'allow-old-failures': 'switch',
  proof: 'word',
} as const

const BUSY: Text = {
  en: 'Work is under way. Let it finish, or cancel it, and try again.',
  zh: '工作仍在进行。请等它结束或将其取消后再试。',
}
const GIVE_VERIFY: Text = { en: 'Or give --verify.', zh: '也可以使用 --verify。' }
const FIX_OR_VERIFY: Text = { en: 'Fix it, or give --verify.', zh: '请修正它，或使用 --verify。' }
const UNTRUSTED: Text = {
  en: `This project's checks are in ${PROJECT_FILE}, which is new or has changed. Read it, then run /proctor trust (in CI, set PROCTOR_TRUST=1).`,
  zh: `此项目的检查写在 ${PROJECT_FILE} 中，而该文件是新的或已被修改。请先查看，再运行 /proctor trust（CI 中设置 PROCTOR_TRUST=1）。`,
}
const UNREAD: Text = {
  en: 'The store cannot be read, so a saved check may be out of reach. Give --verify, or see /proctor doctor.',
  zh: '无法读取存储，已保存的检查命令可能无法获取。请使用 --verify，或运行 /proctor doctor。',
}

/** The folder above this one, in the same repository, that has a project file. */
function projectAbove(folder: string): string | undefined {
  const top = repositoryTop(folder) ?? folder
  for (let at = folder; at !== top; ) {
    at = dirname(at)
    if (existsSync(resolve(at, PROJECT_FILE))) return at
  }
  return undefined
}

/** The checks to run where the person names none, and where they come from. It refuses rather than fall back on weaker ones. */
export function defaultChecks(
  kit: Kit,
  session: Session,
  originals?: Originals,
): { checks: readonly ProjectCheck[]; from?: string } {
  const { state: standing, asks = {}, problem, values } = session.settings.loadProject()
  const { checks } = session.checker
  if (session.settings.lookup(pua.verify.key).layer === 'session' && checks.length > 0)
    return { checks, from: pua.verify.key }
  if (standing === 'broken') throw new Refusal(join([problem, FIX_OR_VERIFY]))
  if (values[CHECKS]) return { checks, from: PROJECT_FILE }
  if (!values[pua.verify.key] && kit.settings.isIncomplete) throw new Refusal(UNREAD)
  if (standing === 'untrusted' && (asks[CHECKS] || asks[pua.verify.key]))
    throw new Refusal(sentences(UNTRUSTED, GIVE_VERIFY))
  const above = standing === 'absent' ? projectAbove(session.cwd) : undefined
  if (above) {
    const folder = printableLine(above)
    throw new Refusal({
      en: `This project's checks may be in ${PROJECT_FILE} in ${folder}. Start there, or give --verify.`,
      zh: `此项目的检查可能写在 ${folder} 的 ${PROJECT_FILE} 中。请在该目录启动，或使用 --verify。`,
    })
  }
  if (checks.length > 0) return { checks, from: pua.verify.key }
  const found = findTestCommand(session.cwd, originals)
  return { checks: found ? [soleCheck(found.command, session.get(pua.verificationTimeout))] : [], from: found?.from }
}

/** A bare command as the only check. */
export function soleCheck(run: string, timeout: number): ProjectCheck {
  return { name: SOLE_CHECK, run, timeout }
}

/** Reads an allowance: true, false, or where `other` is given, that word. */
function allowance<Other extends string = never>(name: string, typed: unknown, other?: Other): boolean | Other {
  const word = folded(String(typed ?? false))
  if (other && (word === other || `${word}s` === other)) return other
  if (['', 'true', 'all', 'false'].includes(word)) return word !== 'false'
  const shown = clip(word, 40)
  throw new Refusal({
    en: `${name} cannot be "${shown}": it must be ${other ? `${other}, ` : ''}true or false.`,
    zh: `${name} 不能是“${shown}”，可用的值：${other ? `${other}、` : ''}true 或 false。`,
  })
}

/** Reads the two allowances. `name` is what the first is called where it was typed. */
export function readAllowances(
  testChanges: unknown,
  oldFailures: unknown,
  name = '--allow-test-changes',
): Pick<Terms, 'allowTestChanges' | 'allowOldFailures'> {
  const allowed = allowance(name, testChanges, 'expectations')
  return {
    allowTestChanges: allowed === true ? 'all' : allowed || undefined,
    allowOldFailures: allowance('allowOldFailures', oldFailures) === true,
  }
}

/** Refuses to judge or accept work that the agent, a Loop or `verify` is still at. */
export function refuseIfBusy({ host }: Kit, { root }: Session): void {
  // A headless command runs inside a turn of its own.
  if ((root.agent.running && !host.headless) || root.shared('loop') || root.checker.cancel) throw new Refusal(BUSY)
}
