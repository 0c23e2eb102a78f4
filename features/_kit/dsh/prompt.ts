/** The system prompt as DSH assembles it, for a live session or for a preset, only to be shown. */

import { describeRefused, fill } from '../api/braces.ts'
import type { SectionTexts } from '../api/host.ts'
import { OURS, type Part, type Prompt, type Vocabulary } from '../api/prompt.ts'
import type { Session } from '../api/session.ts'
import { estimateTokens, messageOf, Refusal, type Text } from '../base/text.ts'
import { dshAgentOf } from './agent.ts'
import { withPresetScope } from './presets.ts'
import type { Assembly, Context, RawAgent } from './types.ts'

/** What the prompt service has beyond registration. `layers` is not public, but nothing else tells a section's order. */
interface Assembler {
  assemble(context: object): Promise<Assembly & { contexts: Piece[] }>
  getSectionOrder?(name: string): number | undefined
  layers?: { global?: { sections?: { entries?(): Iterable<[string, Registered]> } } }
}

/** A section, or on later hosts every registration under its name, of which the last counts. */
type Registered = { order: number } | { definition: { order: number } }[]

const orderOf = (section: Registered): number =>
  Array.isArray(section) ? (section.at(-1)?.definition.order ?? 0) : section.order

interface Piece {
  name: string
  text: string
  interpolate?: boolean
}

/** Name, order on the first hosts, and the key under which later ones publish theirs. */
const LANDMARKS = [
  ['harness:identity', -100, 'HARNESS_IDENTITY'],
  ['plan:policy', 50, 'PLAN_POLICY'],
  ['tool:*', 100, 'TOOL_BASH'],
] as const

const NO_SESSION: Text = {
  en: "Assembled without a session: {{model}} and {{cwd}} stay unfilled, dsh-proctor's sections follow your defaults, and the runtime context, tools given to one session, and whatever depends on the model, task or plan mode are missing. /persona in a session shows it all.",
  zh: '组装时没有会话：{{model}} 和 {{cwd}} 未填入，dsh-proctor 的段落按默认设置生成，运行时上下文、按会话添加的工具，以及取决于模型、任务或计划模式的内容不在其中。在会话中运行 /persona 可查看全部。',
}
const MID_TURN: Text = {
  en: 'A turn is running, so plugins were not asked for their last changes, such as a switched model or hidden tools.',
  zh: '回合正在进行，因此未包含插件在最后一步所做的改动（如切换的模型、隐藏的工具）。',
}

const assemblerOf = (ctx: Context): Assembler => ctx.get('systemPrompt') as unknown as Assembler

/** Reads the deployment's own sections, assembling nothing. */
export function vocabularyOf(ctx: Context): Vocabulary {
  const service = assemblerOf(ctx)
  const registered = [...(service.layers?.global?.sections?.entries?.() ?? [])]
  const prefix = 'deployment:persona-prefix'
  const suffix = 'deployment:persona-suffix'
  const split = registered.some(([name]) => name === prefix) || (registered.length === 0 && !!service.getSectionOrder)
  const persona = split ? [prefix, suffix] : ['deployment:persona']
  const orders = new Map<string, number>([
    ...LANDMARKS.map(([name, order, key]) => [name, service.getSectionOrder?.(key) ?? order] as const),
    ...persona.map((name) => [name, name === suffix ? 10_200 : 0] as const),
    ...registered.map(([name, section]) => [name, orderOf(section)] as const),
  ])
  if (registered.some(([name]) => name.startsWith('tool:'))) orders.delete('tool:*')
  return { split, persona, orders }
}

/** With `ours` given it fills in our sections itself; with `hooks` off no plugin hears of the assembly. */
async function assemble(
  ctx: Context,
  context: { agent?: RawAgent; scope: object },
  hooks: boolean,
  ours?: SectionTexts,
): Promise<Prompt> {
  // DSH applies a complete persona after the listeners, so the outermost one still sees what it removes.
  let before: Piece[] = []
  const off = ctx.on(
    'system-prompt/assemble',
    async (assembly, asked, next) => {
      if (asked !== context) return next()
      const result = hooks ? await next() : assembly
      before = result.sections
      return result
    },
    { prepend: true },
  )
  const { sections, contexts, tools = [], variables } = await assemblerOf(ctx).assemble(context).finally(off)

  function render({ name, text, interpolate }: Piece): Part & { refused: string[] } {
    const own = name.startsWith(OURS) && text.startsWith('{{proctor_') ? ours?.get(name.slice(OURS.length)) : undefined
    const filled =
      own !== undefined || interpolate === false ? { text: own ?? text, refused: [] } : fill(text, variables)
    return { name, ...filled, tokens: estimateTokens(filled.text) }
  }
  const parts = (pieces: readonly Piece[]): Part[] =>
    pieces.map(render).flatMap(({ name, text, tokens }) => (text ? [{ name, text, tokens }] : []))
  const kept = new Set(sections.map(({ name }) => name))
  return {
    sections: parts(sections),
    dropped: parts(before.filter(({ name }) => !kept.has(name))),
    contexts: parts(contexts),
    tools: { names: tools.map(({ name }) => name), tokens: tools.length && estimateTokens(JSON.stringify(tools)) },
    warnings: [...sections, ...contexts].flatMap((piece) => describeRefused(piece.name, render(piece).refused) ?? []),
  }
}

function refuse(error: unknown): never {
  if (error instanceof Refusal) throw error
  const why = messageOf(error)
  throw new Refusal({ en: `DSH could not assemble the prompt: ${why}`, zh: `DSH 无法组装提示词：${why}` })
}

/** The prompt of a session's next request. */
export async function promptOfSession(ctx: Context, session: Session, ours: SectionTexts): Promise<Prompt> {
  const agent = dshAgentOf(session).raw
  const context = { agent, scope: agent }
  if (!session.agent.running) return assemble(ctx, context, true).catch(refuse)
  // DSH's own listener pins the model for the request in flight, and a preview must not pin another.
  return { ...(await assemble(ctx, context, false, ours).catch(refuse)), caveat: MID_TURN }
}

/** The prompt that a preset gives a new session, as far as that is known without one. */
export async function promptOfPreset(ctx: Context, id: string, ours: SectionTexts): Promise<Prompt> {
  const use = (scope: object): Promise<Prompt> => assemble(ctx, { scope }, true, ours)
  return { ...(await withPresetScope(ctx, id, use).catch(refuse)), caveat: NO_SESSION }
}
