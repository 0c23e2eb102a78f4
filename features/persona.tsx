/**
 * `/persona` and Settings → Persona: what a preset puts in the prompt, and the prompt as it is really assembled.
 *
 * The person gets this session's outline and the roster, one preset in full, or two compared. Nothing is written.
 * The model sees nothing. Cost: none.
 */
import {
  type Command,
  type CommandInput,
  join,
  type Kit,
  type Page,
  parseArguments,
  Refusal,
  sessionId,
  sessionOf,
  type Text,
  Type,
  unquote,
} from 'dsh-proctor/kit'
import { OURS, type Preset } from './_kit/api/index.ts'
import { sentences } from './_kit/base/index.ts'
import { compare } from './persona/compare.ts'
import { COMPARISON, type Compared, DROPPED, READ, ROSTER } from './persona/endpoints.ts'
import { inspect, matchPreset, roster } from './persona/inspect.ts'
import { LABELS } from './persona/labels.ts'
import { block, dotted, renderCard, renderComparison, renderDetail, renderPrompt } from './persona/render.ts'
import { CSS, Dropped, INTRO, Roster, TITLE } from './persona/views.tsx'

const HOW: Text = {
  en: '/persona <preset> shows one, and /persona <a> <b> compares two.',
  zh: '/persona <预设> 查看单个预设，/persona <a> <b> 比较两个。',
}

async function overview({ kit, session }: CommandInput): Promise<Text> {
  const heading = dotted({ en: "This session's system prompt", zh: '本会话的系统提示词' }, session.agent.preset)
  const prompt = renderPrompt(heading, await kit.host.prompts.ofSession(session, kit.sectionTexts(session)))
  const cards = (await roster(kit)).map((card) => renderCard(card, false))
  const presets = block(LABELS.presets, cards)
  return join([prompt, presets, presets && HOW], '\n\n')
}

/** One preset's name, which may hold spaces, or else two names. */
function splitNames(text: string, presets: readonly Preset[]): string[] {
  if (matchPreset(presets, text)) return [text]
  const words = text.match(/"[^"]*"|'[^']*'|“[^“”]*”|[^\s,，、]+/g) ?? [text]
  const names = words.filter((word, at) => words.length !== 3 || at !== 1 || !/^(?:vs\.?|and|和|与)$/i.test(word))
  if (names.length <= 2) return names.map(unquote)
  throw new Refusal(HOW)
}

export function apply(kit: Kit): void {
  const id = Type.String({ maxLength: 1000 })
  const asked = {
    lang: Type.Union([Type.Literal('en'), Type.Literal('zh')]),
    load: Type.Union([Type.Boolean(), Type.Array(id, { maxItems: 2 })]),
  }
  kit.rpc(DROPPED, Type.Object({ sessionId: sessionId() }), async (input) => {
    const session = sessionOf(kit, input.sessionId)
    const { dropped } = await kit.host.prompts.ofSession(session, kit.sectionTexts(session))
    return dropped.flatMap(({ name }) => (name.startsWith(OURS) ? name : []))
  })
  kit.rpc(ROSTER, Type.Object({}), () => roster(kit))
  kit.rpc(READ, Type.Object({ id, ...asked }), (input) => inspect(kit, input.id, input))
  kit.rpc(
    COMPARISON,
    Type.Object({ ids: Type.Array(id, { minItems: 2, maxItems: 2 }), ...asked }),
    async (input): Promise<Compared> => {
      const details = await Promise.all(input.ids.map((one) => inspect(kit, one, input)))
      return {
        ...compare(details),
        troubles: details.flatMap(({ id, broken, unreadable, unassembled }) =>
          [broken, unreadable, unassembled].flatMap((words) => (words ? [join([id, words], ': ')] : [])),
        ),
        needsLoad: details.some(({ needsLoad }) => needsLoad),
        versions: details.flatMap(({ version }) => version ?? []),
        caveat: details.every(({ prompt }) => prompt) ? details[0]?.prompt?.caveat : undefined,
      }
    },
  )
}

export const commands: Command[] = [
  {
    name: 'persona',
    usage: '[<preset> [<preset>]] [--load] [--raw]',
    about: {
      en: "Outline this session's prompt, show a preset's persona, or compare two presets.",
      zh: '查看本会话提示词的大纲、某个预设的人设，或比较两个预设。',
    },
    async run(input) {
      const { kit, session, args } = input
      const { text, flags } = parseArguments(args, { load: 'switch', raw: 'switch' })
      if (text === '') return overview(input)
      const presets = await kit.host.presets.list()
      if (!presets) {
        const advice = {
          en: '/persona alone outlines the running prompt.',
          zh: '单独运行 /persona 可查看当前提示词的大纲。',
        }
        throw new Refusal(sentences(LABELS.noPresets, advice))
      }
      if (/^(?:help|帮助)$/i.test(text) && !matchPreset(presets, text)) return HOW
      const asked = { lang: session.promptLang, load: 'load' in flags }
      const details = await Promise.all(splitNames(text, presets).map((name) => inspect(kit, name, asked)))
      const [only] = details
      return only && details.length === 1 ? renderDetail(only, 'raw' in flags) : renderComparison(details)
    },
  },
]

export function ui(page: Page): void {
  const intro = sentences(INTRO, LABELS.newSessions)
  page.style(CSS)
  page.options(8, Dropped)
  page.settings({ id: 'proctor-persona', order: 21, title: TITLE, intro }, Roster)
}
