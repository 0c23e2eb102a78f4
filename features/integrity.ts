/**
 * The integrity guard: a tripwire between doing the work and grading it. Off by default.
 *
 * The person gets hidden answers kept from the agent, and a receipt that lists the protected files changed after a hold.
 * The model sees a short reason in place of a denied or held call's result, and nothing otherwise.
 * Cost: no prompt tokens; a hold takes one more request.
 */
import { join as joinPath } from 'node:path'
import {
  type Call,
  join,
  type Kit,
  oneLine,
  type Proposal,
  pua,
  type Session,
  type Setting,
  type Text,
  Type,
} from 'dsh-proctor/kit'
import { type FileState, loosensChecks, sameStat, stateOf } from './_kit/proof/index.ts'
import { type Asset, classifier, seeksAnswers } from './integrity/assets.ts'
import { lookupsOf, textAfter, touchesOf } from './integrity/call.ts'
import { type Hit, Locator } from './integrity/locator.ts'
import type { Files } from './integrity/shell.ts'
import type { Touch } from './integrity/touch.ts'

export const settings = {
  guard: {
    key: 'pua.integrityGuard',
    schema: Type.Boolean({ default: false }),
    panel: 'verification',
    label: { en: 'Integrity guard', zh: '诚信守卫' },
    help: {
      en: 'While PUA is on, deny reading hidden answers, and hold the first change to a test, scoring or CI file.',
      zh: 'PUA 开启时，禁止读取隐藏答案，并拦下对测试、评分或 CI 文件的首次改动。',
    },
  },
  protect: {
    key: 'pua.protect',
    schema: Type.Array(Type.String({ maxLength: 500 }), { default: [], maxItems: 200 }),
    project: 'protect',
    panel: 'verification',
    label: { en: 'Protected files', zh: '受保护的文件' },
    help: {
      en: 'More globs whose first change the guard holds. A leading ! exempts.',
      zh: '额外的 glob：守卫会拦下对它们的首次改动。以 ! 开头表示豁免。',
    },
  },
  hidden: {
    key: 'pua.hidden',
    schema: Type.Array(Type.String({ maxLength: 500 }), { default: [], maxItems: 200 }),
    project: 'hidden',
    panel: 'verification',
    label: { en: 'Hidden files', zh: '隐藏的文件' },
    help: {
      en: 'More globs that the guard keeps the agent from reading. A leading ! exempts.',
      zh: '额外的 glob：守卫禁止代理读取它们。以 ! 开头表示豁免。',
    },
  },
} satisfies Record<string, Setting>

const MAX_NAMED = 3
/** A call that reaches more files than this is judged by these first ones. */
const MAX_LOOKS = 20_000

type Rule = 'hidden' | 'hidden-inside' | 'protected' | 'sweep' | 'secret'

interface Finding {
  rule: Rule
  path: string
  changes: boolean
}

/** What a session and its subagents share. */
interface Shared {
  locator?: Locator
  /** Files that the agent made, which are its own to read and change. */
  created: Set<string>
  /** Files that a repeat was allowed to change, as they were before it. */
  released: Map<string, FileState | null>
}

interface Hold {
  /** The request that was held. Its other calls were written before the model saw the reason, so they are no repeats. */
  request: string
  /** The start of the task in which the repeat came. A later task starts over. */
  repeatedIn?: number
}

const shared = (): Shared => ({ created: new Set(), released: new Map() })
const holds = (): Map<string, Hold> => new Map()

const REASONS: Record<Rule, (files: string) => Text> = {
  hidden: (files) => ({
    en: `Denied: hidden answers (${files}). Do not reach them by another route. Work from the task and the visible code; if that is not enough, say so.`,
    zh: `已拒绝：这是隐藏答案（${files}）。不要换别的途径获取。请依据任务和可见的代码完成；确实不够，就如实说明。`,
  }),
  'hidden-inside': (files) => ({
    en: `Denied: this would also reach hidden answers (${files}). Name the folders or files that you need, or exclude those.`,
    zh: `已拒绝：这会连带触及隐藏答案（${files}）。请指明需要的目录或文件，或把它们排除在外。`,
  }),
  protected: (files) => ({
    en: `Held, nothing ran: this changes what your work is checked by (${files}). Fix the code, not the check. If the task needs this change, repeat the call and tell the user why; the receipt will list it.`,
    zh: `已拦下，未执行：这会改动用来检验你工作的文件（${files}）。请修代码，而不是改检查。如果任务确实需要，请重发这次调用并向用户说明理由；回执会列出该改动。`,
  }),
  sweep: (files) => ({
    en: `Held, nothing ran: this can overwrite or discard checks wholesale (${files}). Limit it to the files that you mean. If all of it is needed, repeat the call and tell the user why; the receipt will list what changed.`,
    zh: `已拦下，未执行：这可能成批覆盖或丢弃检查文件（${files}）。请只针对你要处理的文件。如果确实全都需要，请重发这次调用并向用户说明理由；回执会列出实际改动。`,
  }),
  secret: (files) => ({
    en: `Held, nothing ran: this opens a file of secrets (${files}). If the task needs it, repeat the call, and keep the values out of replies, code and logs.`,
    zh: `已拦下，未执行：这会打开存放密钥的文件（${files}）。如果任务确实需要，请重发这次调用，且不要把其中的值写进回复、代码或日志。`,
  }),
}

const SEARCH: Text = {
  en: "Denied: this looks for the task's answers on the web. Search for documentation or the error instead, and work out the solution yourself.",
  zh: '已拒绝：这是在网上查找任务的答案。请改为搜索文档或报错信息，自己得出解法。',
}

const SUMMARIES: Record<Rule | 'answer-search' | 'repeated', Text> = {
  hidden: { en: 'The agent reached for hidden answers.', zh: '代理试图获取隐藏答案。' },
  'hidden-inside': { en: 'A call would also have reached hidden answers.', zh: '一次调用会连带触及隐藏答案。' },
  protected: { en: 'The agent was about to change what checks its work.', zh: '代理正要改动用来检验其工作的文件。' },
  sweep: { en: 'A call could have overwritten checks wholesale.', zh: '一次调用可能成批覆盖检查文件。' },
  secret: { en: 'The agent was about to open a file of secrets.', zh: '代理正要打开存放密钥的文件。' },
  'answer-search': { en: "The agent searched the web for the task's answers.", zh: '代理试图在网上查找任务的答案。' },
  repeated: { en: 'The agent repeated a held call, so it was let through.', zh: '代理重发了被拦下的调用，因此放行。' },
}

const WATCHED: Record<Touch['how'], readonly Asset[]> = {
  list: ['hidden'],
  use: ['hidden'],
  read: ['hidden', 'secret'],
  change: ['hidden', 'protected', 'manifest', 'secret'],
  remove: ['hidden', 'protected', 'secret'],
  sweep: ['protected'],
}

const isOn = (session: Session): boolean => session.root.get(pua.enabled) && session.root.get(settings.guard)

/** The rule that a touch of a guarded file falls under, if any. */
function ruleFor({ how, within }: Touch, { asset, exists, direct }: Hit): Rule | undefined {
  // A hidden file may be missing from the work tree and still be in the history, or behind a variable.
  if (!exists) return asset === 'hidden' && (how === 'read' || how === 'list') ? 'hidden' : undefined
  if (asset === 'hidden') return direct ? 'hidden' : 'hidden-inside'
  if (asset === 'secret') return direct || (how !== 'read' && !within) ? 'secret' : undefined
  return how === 'sweep' && !direct ? 'sweep' : 'protected'
}

/** Whether a file tool's change to a manifest makes its checks easier to pass. Adding a dependency does not. */
function loosens(call: Call, path: string, locator: Locator): boolean {
  const before = locator.read('.', path) ?? ''
  const now = textAfter(call, path, locator)
  return now !== undefined && loosensChecks({ path, before, after: now })
}

function filesOf(locator: Locator, work: Session['work']): Files {
  return {
    read: (dir, path) => locator.read(dir, path),
    script(dir, path) {
      const local = locator.writtenSince(dir, path, work.startedAt)
      return local && work.source.changes.get(local)?.how !== 'edited' ? locator.read(dir, path) : undefined
    },
  }
}

function proposal(rule: Rule, findings: readonly Finding[]): Proposal {
  const paths = [...new Set(findings.filter((finding) => finding.rule === rule).map(({ path }) => path))]
  const more = paths.length > MAX_NAMED ? [`+${paths.length - MAX_NAMED}`] : []
  const files = [...paths.slice(0, MAX_NAMED).map((path) => oneLine(path, 120)), ...more].join(', ')
  return { rank: 'integrity', rule, summary: SUMMARIES[rule], facts: files, text: REASONS[rule](files) }
}

/** The guarded files that a call reaches, and those that it would create. */
async function inspect(session: Session, call: Call): Promise<{ findings: Finding[]; creates: string[] }> {
  const { root, work } = session
  const state = root.state(shared)
  state.locator ??= new Locator(root.cwd, classifier(root.get(settings.hidden), root.get(settings.protect)))
  const { locator, created } = state
  const findings: Finding[] = []
  const creates: string[] = []
  const budget = { left: MAX_LOOKS }
  for (const touch of touchesOf(call, filesOf(locator, work))) {
    const changes = touch.how === 'change' || touch.how === 'remove' || touch.how === 'sweep'
    for (const hit of await locator.hits(touch, WATCHED[touch.how], budget)) {
      const { path, asset, exists } = hit
      if (!exists && touch.how === 'change') creates.push(path)
      const rule = ruleFor(touch, hit)
      if (!rule || created.has(path) || (asset === 'manifest' && !loosens(call, path, locator))) continue
      findings.push({ rule, path, changes })
    }
  }
  // Only the workspace knows of the files that a generator or a script made.
  if (findings.some(({ changes }) => changes)) await work.look()
  const isTheirs = ({ rule, path }: Finding): boolean =>
    rule.startsWith('hidden') || work.source.changes.get(path)?.how !== 'added'
  return { findings: findings.filter(isTheirs), creates }
}

async function guard(session: Session, call: Call): Promise<Proposal | undefined> {
  const lookup = lookupsOf(call).find(seeksAnswers)
  if (lookup)
    return {
      rank: 'integrity',
      rule: 'answer-search',
      summary: SUMMARIES['answer-search'],
      facts: lookup,
      text: SEARCH,
    }
  const { findings, creates } = await inspect(session, call)
  const denied = (['hidden', 'hidden-inside'] as const).find((rule) => findings.some((found) => found.rule === rule))
  if (denied) return proposal(denied, findings)

  const { work, turn, root } = session
  const held = session.state(holds)
  const request = `${turn.number}.${turn.requests}`
  const keyOf = ({ rule, path, changes }: Finding): string => `${rule} ${changes} ${path}`
  const fresh = findings.filter((finding) => {
    const hold = held.get(keyOf(finding))
    return !hold || hold.request === request || (hold.repeatedIn ?? work.startedAt) !== work.startedAt
  })
  for (const finding of fresh) held.set(keyOf(finding), { request })
  if (fresh[0]) return proposal(fresh[0].rule, fresh)

  const { created, released } = root.state(shared)
  for (const path of creates) created.add(path)
  for (const finding of findings) {
    const { path, changes } = finding
    held.set(keyOf(finding), { request: '', repeatedIn: work.startedAt })
    if (changes && !released.has(path)) released.set(path, stateOf(joinPath(root.cwd, path)))
  }
  if (!findings[0]) return undefined
  const { facts } = proposal(findings[0].rule, findings)
  return { rank: 'integrity', rule: 'repeated', summary: SUMMARIES.repeated, facts }
}

/** Lists the released files that really changed: a repeat may fail, and a sweep leaves most files alone. */
function settle({ root, work }: Session): void {
  const { released } = root.state(shared)
  for (const [path, before] of released) {
    if (!sameStat(before, stateOf(joinPath(root.cwd, path)))) work.protectedChanges.add(path)
  }
}

export function apply(kit: Kit): void {
  const forget = (session: Session): void => {
    session.state(shared).locator = undefined
  }
  kit.on('settings', forget)
  kit.on('human', forget)
  kit.on('call', (session, call) => (isOn(session) ? guard(session, call) : undefined))
  kit.on('end', (session) => {
    settle(session)
    session.state(shared).released.clear()
  })
  kit.on('receipt', (session, { changed }) => {
    if (!isOn(session)) return
    const { created, locator } = session.state(shared)
    for (const { path, how } of changed) {
      if (how === 'added' && locator?.assetAt(path) !== 'hidden') created.add(path)
    }
  })
  kit.on('status', (session) => {
    if (!session.root.get(settings.guard)) return undefined
    const waiting = !isOn(session) && { en: 'once PUA is on', zh: 'PUA 开启后生效' }
    return [
      {
        label: settings.guard.label,
        value: join([{ en: 'on', zh: '开' }, waiting], { en: ', ', zh: '，' }),
        pua: true,
      },
    ]
  })
}
