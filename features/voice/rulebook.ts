/** PUA's rules and modes: the system section made of them, and the reference that the model can look them up in. */
import { both, clip, join, type Lang, Refusal, type Text } from 'dsh-proctor/kit'
import { folded, isMap, labelled } from '../_kit/base/index.ts'
import { describeFlavor, markerOf, namesOf, readFlavors } from './flavors.ts'
import modes from './modes.yml'
import rules from './rules.yml'

interface Rule {
  /** The lowest fidelity that has it in the prompt. */
  from: string
  title: Text
  text: Text
}

export interface Mode {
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
export const MODE: Text = { en: 'Mode', zh: '模式' }
export const MODES: Record<string, Mode> = modes
const PERSONA = /«([^»]*)»/g
const FIDELITIES = ['lean', 'balanced', 'full']

/** The rules, with or without the words that belong to the persona. */
function rulesFor(isPlain: boolean): Rule[] {
  const choose = (text: string): string => text.replace(PERSONA, isPlain ? '' : '$1')
  return RULES.map((rule) => ({ ...rule, text: both((lang) => choose(rule.text[lang])) }))
}

function render(sections: readonly Section[]): Text {
  return join(
    sections.map(({ title, text }) => join(['## ', title, '\n', text], '')),
    '\n\n',
  )
}

function modeSection(id: string, { label, aliases = [], about, text }: Mode): Section {
  return {
    title: labelled(id, label),
    names: [id, label.en, label.zh, ...aliases],
    text: text ?? about,
  }
}

/** The system section: the rules of this fidelity, then the mode's own text. */
export function promptFor(fidelity: string, { label, text }: Partial<Mode> = {}, isPlain = false): Text {
  const reach = FIDELITIES.indexOf(fidelity)
  const mode = label && text ? [{ title: labelled(MODE, label), text }] : []
  return join([
    '# PUA',
    render([...rulesFor(isPlain).filter(({ from }) => FIDELITIES.indexOf(from) <= reach), ...mode]),
  ])
}

function documents(home: string, isPlain: boolean): Record<string, readonly Section[]> {
  return {
    'rules.md': rulesFor(isPlain),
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
  const wanted = folded(heading.replace(/^\s*#+/, ''))
  const where = (matches: (name: string) => boolean): Section[] =>
    sections.filter(({ title, names = [] }) => [title.en, title.zh, ...names].map(folded).some(matches))
  const exact = where((name) => name === wanted)
  return exact.length > 0 ? exact : where((name) => name.startsWith(wanted))
}

/** Answers one call of `pua_reference`. What it throws reaches the model as the tool's error. */
export function reference(home: string, args: unknown, lang: Lang, isPlain = false): string {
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
  const all = documents(home, isPlain)
  const paths = Object.keys(all)
  const name = folded(path).replace(/^\.?\/|\.md$/g, '')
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
