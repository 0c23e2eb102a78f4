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
import { type Audit, checksIn, defaultChecks, describeFailure, soleCheck } from './_kit/api/index.ts'
import { formatReceipt, type Originals } from './_kit/proof/index.ts'
import { type Chosen, checksOnBase, termsOf } from './verify/checks.ts'
import { FLAGS, MISTAKE, type Options, readOptions } from './verify/options.ts'

const OUTPUT_CHARS = 4000

const BUSY: Text = {
  en: 'Work is under way. Let it finish, or cancel it, before you verify it.',
  zh: '工作仍在进行。请等它结束或将其取消后再验证。',
}
const CANCELLED: Text = { en: 'Cancelled, with no verdict.', zh: '已取消，没有结论。' }
const NO_WORK: Text = {
  en: 'The agent has no unproven work, so nothing was run. --base HEAD judges all that is uncommitted, and --base main a whole branch.',
  zh: '代理没有未验证的工作，因此未运行任何检查。--base HEAD 可验证所有未提交的改动，--base main 可验证整个分支。',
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
  function choose(root: string, originals: Originals): Chosen {
    if (base === undefined) return checksOfSession(kit, session, options, originals)
    // The workspace's project file is the branch's, so only the layers around it may have a say.
    const setting = (key: string): unknown => session.settings.overrides[key] ?? kit.settings.lookup(key).value
    const [run, timeout] = [String(setting(pua.verify.key)), Number(setting(pua.verificationTimeout.key))]
    const own = run ? { checks: [soleCheck(run, timeout)] } : undefined
    return checksOnBase(options, { root, cwd: session.cwd, originals, settings: kit.settings, timeout, own })
  }
  return { base, task, terms: (root, originals) => termsOf(options, choose(root, originals), session.get(pua.proof)) }
}

async function verify({ kit, session: { root: session }, args, signal }: CommandInput): Promise<Words> {
  const { host } = kit
  host.allowSuccess(false, MISTAKE)
  const options = readOptions(parseArguments(args, FLAGS, false).flags)
  // A headless command runs inside a turn of its own.
  if ((session.agent.running && !host.headless) || session.shared('loop') || session.checker.cancel)
    throw new Refusal(BUSY)
  if (options.task) session.follow(options.task)
  const audited = await session.checker.verify(auditOf(kit, session, options), signal)
  if (!audited) throw new Refusal(CANCELLED)
  const { receipt, ran } = audited
  host.allowSuccess(!options.failOn.includes(receipt.verdict))
  const answer = formatReceipt(receipt, options.format)
  const red = receipt.verdict === 'failed' && ran.findLast(({ check }) => check.outcome !== 'pass')
  const isEmpty = receipt.verdict === 'unchanged' && ran.length === 0 && options.base === undefined
  return options.format === 'text'
    ? join([answer, red && describeFailure(red, OUTPUT_CHARS), isEmpty && NO_WORK])
    : answer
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
    run: verify,
  },
]
