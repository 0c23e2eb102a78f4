/**
 * The receipt: what has changed since the base, which checks ran, and what that proves. Always on.
 *
 * The person gets `/proctor receipt`, `/proctor accept`, a card under each turn, and on headless a verdict line on
 * stderr and the file named by `PROCTOR_RECEIPT`.
 * The model sees nothing, unless the person asks it from the card to fix a finding. Cost: no tokens and no requests.
 */
import {
  type Command,
  join,
  type Kit,
  oneLine,
  type Page,
  parseArguments,
  type Receipt,
  Refusal,
  type Session,
  sessionId,
  sessionOf,
  type Text,
  Type,
} from 'dsh-proctor/kit'
import { countsOfReceipt, refuseIfBusy } from './_kit/api/index.ts'
import { duration, isInside, messageOf } from './_kit/base/index.ts'
import {
  describeGaming,
  describeProof,
  describeTestChange,
  discardReceipt,
  explain,
  formatReceipt,
  isEventful,
  readFormat,
  realTarget,
  renderReceipt,
  VERDICTS,
  writeReceipt,
} from './_kit/proof/index.ts'
import { CSS, Latest, OfTurn, Refresher } from './receipt/card.tsx'
import { ACT, ACTIONS, type Action, RECEIPT } from './receipt/endpoints.ts'
import { fixRequest } from './receipt/fix-request.ts'
import { cardOf, hasCard, latestReceipt, supersede } from './receipt/turns.ts'

const MAX_PRINTED = 10

interface State {
  /** The latest turn's, stored or not. */
  latest?: Receipt
  /** The receipt that stands in the store while a turn is under way, and its row. */
  standIn?: { receipt: Receipt; id: number | undefined }
}

const state = (): State => ({})

const NO_RECEIPT: Text = { en: 'There is no receipt yet.', zh: '还没有回执。' }
const NOTHING_TO_FIX: Text = { en: 'There is nothing to fix.', zh: '没有需要修复的问题。' }
const NO_VERIFY: Text = {
  en: 'The verify feature is not running; /proctor doctor says why.',
  zh: 'verify 功能未在运行，可用 /proctor doctor 查看原因。',
}
const NOTHING_TO_ACCEPT: Text = { en: 'There is no unproven work to accept.', zh: '没有需要接受的未验证工作。' }
/** One line for a log: `[proctor] verdict=verified files=1 evidence=suite (…)`. */
function verdictLine(receipt: Receipt, session: Session): string {
  const { verdict, changedCount, evidence, command, exitCode, rounds, ending, durationMs } = receipt
  const fields = {
    verdict,
    files: changedCount,
    evidence,
    command: command && JSON.stringify(oneLine(command, 200)),
    exit: exitCode === null ? 'none' : exitCode,
    rounds,
    ending,
    time: duration(durationMs),
  }
  const pairs = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
  return `[proctor] ${pairs.join(' ')} (${oneLine(session.say(explain(receipt)), 600)})`
}

function writeFile({ host }: Kit, session: Session, receipt: Receipt): void {
  try {
    if (host.receiptFile && host.headless) writeReceipt(host.receiptFile, receipt)
  } catch (error) {
    const why = messageOf(error)
    session.notify({ en: `Could not write PROCTOR_RECEIPT: ${why}`, zh: `无法写入 PROCTOR_RECEIPT：${why}` })
  }
}

/** Leaves the receipt that is true if DSH is killed from now on, so that no earlier one speaks for this turn. */
async function standIn(kit: Kit, { root }: Session): Promise<void> {
  const current = root.state(state)
  const isCurrent = (): boolean =>
    current.standIn !== undefined && current.standIn.receipt.rounds === root.work.order?.rounds
  if (isCurrent()) return
  // The last turn's receipt comes first.
  await kit.settled()
  if (isCurrent() || !root.turn.open) return
  const [last, receipt] = [current.standIn?.id, root.work.unfinished()]
  current.standIn = { receipt, id: kit.store.append('receipt', root.id, receipt) }
  if (last !== undefined) kit.store.remove('receipt', last)
  const { receiptFile, headless } = kit.host
  if (!receiptFile || !headless) return
  // Inside the workspace, a file would dirty the tree that the agent and the checks see.
  if (root.work.order && !isInside(realTarget(receiptFile), realTarget(root.cwd))) writeFile(kit, root, receipt)
  else discardReceipt(receiptFile)
}

const substanceOf = ({ verdict, gap, changed, changedCount }: Receipt): string =>
  JSON.stringify([verdict, verdict === 'unverified' && gap, changed, changedCount])

/** Whether a receipt says anything new. One that only repeats what is carried, after a turn that did nothing, does not. */
function isNews(kit: Kit, session: Session, receipt: Receipt, didWork: boolean): boolean {
  const last = kit.store.latest<Receipt>('receipt', session.id, 1)[0]?.data
  if (receipt.accepted || receipt.requested || (receipt.ending !== undefined && receipt.ending !== last?.ending))
    return true
  const wasUnproven = last !== undefined && last.verdict !== 'verified' && !last.accepted && last.changedCount > 0
  if (!isEventful(receipt)) return wasUnproven
  return didWork || !last || last.accepted === true || substanceOf(last) !== substanceOf(receipt)
}

function keep(kit: Kit, session: Session, receipt: Receipt): void {
  const current = session.state(state)
  const { standIn } = current
  Object.assign(current, { latest: receipt, standIn: undefined })
  if (standIn?.id !== undefined) kit.store.remove('receipt', standIn.id)
  if (!isNews(kit, session, receipt, standIn !== undefined)) return
  // A turn's card is not given up for an answer that had nothing to judge.
  const isEmpty = receipt.requested && receipt.verdict === 'unchanged' && !receipt.base && !kit.host.headless
  if (isEmpty) return
  if (receipt.requested && hasCard(receipt)) supersede(kit, session.subject, receipt.turn)
  kit.store.append('receipt', receipt.accepted || receipt.requested ? session.subject : session.id, receipt)
  if (receipt.accepted) return
  kit.store.count(countsOfReceipt(receipt))
  if (!kit.host.headless) return
  writeFile(kit, session, receipt)
  kit.host.print(verdictLine(receipt, session))
  if (receipt.requested) return
  const { proof, gaming = [], testChanges = [] } = receipt
  const details = [
    ...(proof ? describeProof(proof, receipt.verdict === 'suspect') : []),
    ...gaming.map((one) => join([describeGaming(one), oneLine(one.code, 200)], ': ')),
    ...testChanges.filter(({ kind, suspect }) => kind !== 'harmless' || suspect).map(describeTestChange),
  ]
  for (const detail of details.slice(0, MAX_PRINTED)) kit.host.print(`[proctor]   ${session.say(detail)}`)
}

/** The latest receipt with something to show, in this process or an earlier one, else the latest turn's. */
function lastReceipt(kit: Kit, session: Session): Receipt | undefined {
  const { latest, standIn } = session.root.state(state)
  if (standIn) return standIn.receipt
  if (latest && (isEventful(latest) ? kit.store.problem : latest.checks.some(({ open }) => open))) return latest
  const stored = kit.store.latest<Receipt>('receipt', session.subject, 1)[0]?.data
  // That a branch is as its base says nothing of the agent's work, which may be committed.
  const isTelling = stored && !(stored.base && stored.verdict === 'unchanged')
  return isTelling ? stored : (latestReceipt(kit, session.subject) ?? stored ?? latest)
}

/** The same, unless it is a pass that the source has moved on from. */
async function presentReceipt(kit: Kit, session: Session): Promise<Receipt | undefined> {
  await kit.settled()
  const receipt = lastReceipt(kit, session)
  return receipt?.verdict === 'verified' && !session.root.agent.running ? session.work.standing(receipt) : receipt
}

async function act(kit: Kit, session: Session, action: Action): Promise<Text | undefined> {
  refuseIfBusy(kit, session)
  if (action === 'accept') return (await session.work.accept()) ? undefined : NOTHING_TO_ACCEPT
  if (action === 'check') {
    const verify = session.shared('verify')
    if (!verify) throw new Refusal(NO_VERIFY)
    return verify.run()
  }
  const receipt = latestReceipt(kit, session.id) ?? session.state(state).latest
  const request = receipt && fixRequest(receipt)
  if (!request) return NOTHING_TO_FIX
  session.instruct(request)
  return undefined
}

export function apply(kit: Kit): void {
  kit.on('human', (session) => {
    if (session.work.order && !session.isSubagent) standIn(kit, session).catch(() => undefined)
  })
  kit.on('call', (session, { mayWrite }) => (mayWrite ? standIn(kit, session) : undefined))
  kit.on('step', (session) => (session.shared('loop') ? standIn(kit, session) : undefined))
  kit.on('receipt', (session, receipt) => keep(kit, session, receipt))
  kit.on('status', async (session) => {
    const receipt = await presentReceipt(kit, session)
    return (
      receipt && [
        {
          label: { en: 'Last receipt', zh: '最近的回执' },
          value: join([VERDICTS[receipt.verdict], explain(receipt)], ' · '),
        },
      ]
    )
  })
  kit.share('receipt', (session) => lastReceipt(kit, session))

  kit.on('open', (session) => {
    const fork = !session.isSubagent && !session.recall('fork') && session.agent.fork
    if (fork) session.remember('fork', fork)
  })
  const input = Type.Object({ sessionId: sessionId(), turn: Type.Optional(Type.Integer({ minimum: 0 })) })
  kit.rpc(RECEIPT, input, async ({ sessionId, turn }) => {
    // The page hears that a turn has ended a moment before its receipt is stored.
    await kit.settled()
    // The turn that just ended has its card even if the store is out of use.
    const latest = kit.store.problem && kit.sessions.get(sessionId)?.state(state).latest
    const unstored = latest && isEventful(latest) && (turn ?? latest.turn) === latest.turn ? latest : undefined
    const wanted = turn ?? (unstored ?? latestReceipt(kit, sessionId))?.turn
    return wanted === undefined ? undefined : cardOf(kit, sessionId, wanted, unstored)
  })
  const action = Type.Union(ACTIONS.map((one) => Type.Literal(one)))
  kit.rpc(ACT, Type.Object({ sessionId: sessionId(), action }), (input) =>
    act(kit, sessionOf(kit, input.sessionId), input.action),
  )
}

export const commands: Command[] = [
  {
    name: 'proctor receipt',
    usage: '[--format text|json|markdown]',
    about: { en: 'Show what the latest work changed and proved.', zh: '查看最近一次工作改了什么、证明了什么。' },
    async run({ kit, session, args }) {
      const format = readFormat(parseArguments(args, { format: 'word' }, false).flags.format)
      const receipt = await presentReceipt(kit, session)
      if (!receipt && format === 'text') return NO_RECEIPT
      if (!receipt) throw new Refusal(NO_RECEIPT)
      return formatReceipt(receipt, format)
    },
  },
  {
    name: 'proctor accept',
    about: {
      en: 'Take the source as it is now for the base, on the record.',
      zh: '把当前源码作为基线，并留下记录。',
    },
    async run({ kit, session }) {
      refuseIfBusy(kit, session)
      const receipt = await session.work.accept()
      return receipt ? renderReceipt(receipt) : NOTHING_TO_ACCEPT
    },
  },
]

export function ui(page: Page): void {
  page.style(CSS)
  page.strip(60, Refresher)
  page.card(OfTurn, Latest)
}
