/**
 * PUA's rules and modes.
 *
 * The person gets `pua.fidelity`, `pua.mode` and `/pua <mode> [task]`.
 * The model sees one system section, which changes only with a setting, and the tool `pua_reference` for the rest.
 * Cost: tokens by fidelity and mode, no requests, and nothing while PUA is off.
 */
import { Type } from '@sinclair/typebox'
import type { Command, Kit } from './_kit/api/feature.ts'
import type { Setting } from './_kit/api/setting.ts'
import { pua } from './_kit/api/shared-settings.ts'
import { unquote } from './_kit/base/arguments.ts'
import { clip, join, type Lang, Refusal, say, type Text } from './_kit/base/text.ts'
import type { Session } from './_kit/runtime/session.ts'
import { isMap } from './_kit/runtime/settings.ts'
import { describeFlavor, markerOf, namesOf, readFlavors } from './voice/flavors.ts'
import modes from './voice/modes.yml'
import rules from './voice/rules.yml'

export const settings = {
  fidelity: {
    key: 'pua.fidelity',
    schema: Type.String({ default: 'balanced' }),
    choices: () => [
      { value: 'lean', label: { en: 'Lean', zh: '精简' }, aliases: ['精简'] },
      { value: 'balanced', label: { en: 'Balanced', zh: '均衡' }, aliases: ['均衡'] },
      { value: 'full', label: { en: 'Full', zh: '完整' }, aliases: ['完整'] },
    ],
    panel: 'prompt',
    label: { en: 'Fidelity', zh: '提示词详略' },
    help: {
      en: "How much of this plugin's rulebook is in every request. The checks in code are the same at each level.",
      zh: '每次请求带上本插件规则手册的多少内容。各档位下，程序的检查完全相同。',
    },
  },
  mode: {
    key: 'pua.mode',
    schema: Type.String({ default: 'pua' }),
    choices: () => Object.entries(MODES).map(([value, { label, aliases }]) => ({ value, label, aliases })),
    panel: 'voice',
    label: { en: 'Mode', zh: '模式' },
    help: { en: 'A way of working or speaking, added to the rules.', zh: '在规则之上附加的工作方式或口吻。' },
  },
} satisfies Record<string, Setting>

interface Rule {
  /** The lowest fidelity that has it in the prompt. */
  from: string
  title: Text
  text: Text
}

interface Mode {
  label: Text
  aliases?: string[]
  about: Text
  text?: Text
  delegates?: boolean
  last?: Text
}

/** One part of a reference document, which answers to its title in either language and to its other names. */
interface Section {
  title: Text
  names?: readonly string[]
  text: Text
}

const RULES: readonly Rule[] = rules
const MODES: Record<string, Mode> = modes
const FIDELITIES = ['lean', 'balanced', 'full']
const L5_FAILURES = 6

const fold = (text: string): string => text.normalize('NFKC').trim().toLowerCase()

function render(sections: readonly Section[]): Text {
  return join(
    sections.map(({ title, text }) => join(['## ', title, '\n', text], '')),
    '\n\n',
  )
}

function modeSection(id: string, { label, aliases = [], about, text }: Mode): Section {
  return {
    title: join([id, label], { en: ': ', zh: '：' }),
    names: [id, label.en, label.zh, ...aliases],
    text: text ?? about,
  }
}

function modeOf(session: Session): Mode | undefined {
  const mode = MODES[session.get(settings.mode)]
  return mode?.delegates && session.isSubagent ? undefined : mode
}

function prompt(session: Session): Text {
  const reach = FIDELITIES.indexOf(session.get(settings.fidelity))
  const { label, text } = modeOf(session) ?? {}
  const mode = text ? [{ title: join([settings.mode.label, label], { en: ': ', zh: '：' }), text }] : []
  return join(['# PUA', render([...RULES.filter(({ from }) => FIDELITIES.indexOf(from) <= reach), ...mode])])
}

function documents(home: string): Record<string, readonly Section[]> {
  return {
    'rules.md': RULES,
    'flavors.md': readFlavors(home).flavors.map((flavor) => ({
      title: join([flavor.id, markerOf(flavor)], ' '),
      names: namesOf(flavor),
      text: describeFlavor(flavor, true),
    })),
    'modes.md': Object.entries(MODES).map(([id, mode]) => modeSection(id, mode)),
  }
}

/** The sections with exactly this heading, or else those whose heading begins with it. */
function find(sections: readonly Section[], heading: string): Section[] {
  const wanted = fold(heading.replace(/^\s*#+/, ''))
  const where = (matches: (name: string) => boolean): Section[] =>
    sections.filter(({ title, names = [] }) => [title.en, title.zh, ...names].map(fold).some(matches))
  const exact = where((name) => name === wanted)
  return exact.length > 0 ? exact : where((name) => name.startsWith(wanted))
}

/** Answers one call of `pua_reference`. What it throws reaches the model as the tool's error. */
function reference(home: string, args: unknown, lang: Lang): string {
  const refuse = (words: Text): never => {
    throw new Refusal(words[lang])
  }
  const { path, section = null } = isMap(args) ? args : {}
  if (typeof path !== 'string' || (section !== null && typeof section !== 'string')) {
    return refuse({
      en: 'path must be a string, such as "index"; so must section, if given.',
      zh: 'path 必须是字符串，例如 "index"；如果给出 section，也必须是字符串。',
    })
  }
  const all = documents(home)
  const paths = Object.keys(all)
  const name = fold(path).replace(/^\.?\/|\.md$/g, '')
  const headings = (sections: readonly Section[]): string => sections.map(({ title }) => `- ${title[lang]}`).join('\n')
  const everything = name === 'list' || name === 'index'
  const sections = everything ? Object.values(all).flat() : all[`${name}.md`]
  if (!sections) {
    const [shown, known] = [JSON.stringify(clip(path, 60)), ['list', 'index', ...paths].join(', ')]
    return refuse({ en: `There is no path ${shown}. Use one of: ${known}.`, zh: `没有路径 ${shown}。可用：${known}。` })
  }
  if (section?.trim()) {
    const found = find(sections, section)
    if (found.length > 0) return render(found)[lang]
    const [shown, known] = [JSON.stringify(clip(section, 60)), headings(sections)]
    return refuse({
      en: `There is no section ${shown}. Use one of:\n${known}`,
      zh: `没有章节 ${shown}。可用：\n${known}`,
    })
  }
  if (!everything) return render(sections)[lang]
  return Object.entries(all)
    .map(([file, parts]) => (name === 'index' ? `${file}\n${headings(parts)}` : file))
    .join('\n')
}

export function apply(kit: Kit): void {
  const isOn = (session: Session): boolean => session.get(pua.enabled)
  kit.section('pua', 10, (session) => (isOn(session) ? say(prompt(session), session.promptLang) : undefined))
  kit.mount(isOn, (session) =>
    session.agent.addTool({
      name: 'pua_reference',
      description: 'Read PUA rules, flavors and modes. path: list, index or a file. section: a heading or its start.',
      parameters: Type.Object({ path: Type.String(), section: Type.Optional(Type.String()) }),
      run: (args) => reference(kit.host.home, args, session.lang),
    }),
  )
  kit.on('instruction', (session, { level }) =>
    level === 4 && (session.live.failures ?? 0) >= L5_FAILURES ? modeOf(session)?.last : undefined,
  )
  kit.on('status', (session) => {
    const id = session.get(settings.mode)
    return [
      { label: settings.mode.label, value: join([id, MODES[id]?.label], ' · '), pua: true },
      { label: settings.fidelity.label, value: session.get(settings.fidelity) },
    ]
  })
}

export const commands: Command[] = Object.entries(MODES).map(([id, { label, about }]) => ({
  name: `pua ${id}`,
  aliases: id === 'pua' ? ['pua p8'] : undefined,
  usage: '[task]',
  about: { en: `Turn PUA on in this mode: ${about.en}.`, zh: `以此模式开启 PUA：${about.zh}。` },
  run({ session, args }) {
    session.follow(args)
    session.set({ [pua.enabled.key]: true, [settings.mode.key]: id })
    if (args) session.submit(unquote(args))
    return { en: `PUA is on. Mode: ${id} · ${label.en}`, zh: `已开启 PUA。模式：${id} · ${label.zh}` }
  },
}))
