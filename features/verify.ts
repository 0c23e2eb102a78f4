/**
 * The verdict on demand: the project's checks and the proof, on the session's unproven work or on a whole branch.
 *
 * The person gets `/proctor verify`, and outside DSH the program `dsh-proctor verify`, whose half is in `verify/`.
 * The model sees nothing. Cost: no tokens and no requests.
 */

import {
  type Command,
  type CommandInput,
  join,
  type Kit,
  parseArguments,
  pua,
  Refusal,
  type Session,
  type Text,
  type Words,
} from 'dsh-proctor/kit'
import {
  type Audit,
  checksIn,
  defaultChecks,
  describeFailure,
  type JudgedChange,
  refuseIfBusy,
  soleCheck,
} from './_kit/api/index.ts'
import { type Audited, formatReceipt, type Originals, repositoryTop } from './_kit/proof/index.ts'
import { type Chosen, checksOnBase, termsOf } from './verify/checks.ts'
import { FLAGS, MISTAKE, type Options, readOptions } from './verify/options.ts'

const OUTPUT_CHARS = 4000

const CANCELLED: Text = { en: 'Cancelled, with no verdict.', zh: '已取消，没有结论。' }
const NO_WORK: Text = {
  en: 'The agent has no unproven work, so nothing was run. /proctor verify --base HEAD judges all that is uncommitted, and --base main a whole branch.',
  zh: '代理没有未验证的工作，因此未运行任何检查。/proctor verify --base HEAD 可验证所有未提交的改动，--base main 可验证整个分支。',
}

/** The checks for the session's own work: its last Loop's, else its project's as they were before that work. */
function checksOfSession(kit: Kit, session: Session, { verify }: Options, originals: Originals): Chosen {
  const timeout = session.get(pua.verificationTimeout)
  if (verify) return { checks: [soleCheck(verify, timeout)] }
  const ordered = session.work.order?.terms.checks ?? []
  if (ordered.length > 0) return { checks: ordered }
  const isOverridden = session.settings.lookup(pua.verify.key).layer === 'session'
  const checks = isOverridden ? [] : checksIn(session.settings.readProject(originals).values, timeout)
  return checks.length > 0 ? { checks } : defaultChecks(kit, session, originals)
}

function auditOf(kit: Kit, session: Session, options: Options): Audit {
  const { base, task } = options
  function choose(change: JudgedChange): Chosen {
    if (base === undefined) return checksOfSession(kit, session, options, change.originals)
    // The workspace's project file is the branch's, so only the layers around it may have a say.
    const setting = (key: string): unknown => session.settings.overrides[key] ?? kit.settings.lookup(key).value
    const [run, timeout] = [String(setting(pua.verify.key)), Number(setting(pua.verificationTimeout.key))]
    const own = run ? { checks: [soleCheck(run, timeout)] } : undefined
    return checksOnBase(options, { ...change, cwd: session.cwd, settings: kit.settings, timeout, own })
  }
  return { base, task, terms: (change) => termsOf(options, choose(change), session.get(pua.proof)) }
}

async function verify(kit: Kit, session: Session, options: Options, signal: AbortSignal): Promise<Audited> {
  refuseIfBusy(kit, session)
  if (options.task) session.follow(options.task)
  const audited = await session.checker.verify(auditOf(kit, session, options), signal)
  if (!audited) throw new Refusal(CANCELLED)
  return audited
}

const foundNoWork = ({ receipt, ran }: Audited): boolean =>
  receipt.verdict === 'unchanged' && ran.length === 0 && !receipt.base

async function run({ kit, session, args, signal }: CommandInput): Promise<Words> {
  kit.host.allowSuccess(false, MISTAKE)
  const options = readOptions(parseArguments(args, FLAGS, false).flags)
  const audited = await verify(kit, session.root, options, signal)
  const { receipt, ran } = audited
  kit.host.allowSuccess(!options.failOn.includes(receipt.verdict))
  const answer = formatReceipt(receipt, options.format)
  if (options.format !== 'text') return answer
  const red = receipt.verdict === 'failed' && ran.findLast(({ check }) => check.outcome !== 'pass')
  return join([answer, red && describeFailure(red, OUTPUT_CHARS), foundNoWork(audited) && NO_WORK])
}

/** What a card's button does. With no unproven work it judges all that is uncommitted, such as the person's own edits. */
async function recheck(kit: Kit, session: Session): Promise<Text | undefined> {
  const { signal } = new AbortController()
  if (!foundNoWork(await verify(kit, session, readOptions({}), signal))) return undefined
  const all = repositoryTop(session.cwd) && (await verify(kit, session, readOptions({ base: 'HEAD' }), signal))
  return all && all.receipt.verdict !== 'unchanged' ? undefined : NO_WORK
}

export function apply(kit: Kit): void {
  kit.share('verify', ({ root }) => ({ run: () => recheck(kit, root) }))
}

export const commands: Command[] = [
  {
    name: 'proctor verify',
    usage:
      '[--base REF] [--verify "<command>"] [--task "<request>"] [--format text|json|markdown] [--fail-on VERDICTS] [--timeout SECONDS] [--allow-test-changes[=expectations]] [--allow-old-failures] [--proof off]',
    about: {
      en: 'Run the checks and the proof now, with no model: on the unproven work, or with --base on the whole branch.',
      zh: '立即运行检查和证明，不调用模型：针对未验证的工作，或用 --base 针对整个分支。',
    },
    run,
  },
]
