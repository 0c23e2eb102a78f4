/** Gathers what is known of the presets, for `/persona` and the Persona page alike. */
import { stat } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { clip, join, type Kit, type Lang, Refusal, type Words } from 'dsh-proctor/kit'
import type { Preset, Prompt } from '../_kit/api/index.ts'
import { didYouMean, digest, folded, HAN, nearest } from '../_kit/base/index.ts'
import { LIMITS, readComposition } from './composition.ts'
import { type Declared, describeComposition } from './declared.ts'
import { type BADGES, LABELS } from './labels.ts'

/** One preset, as the roster shows it. */
export interface Card {
  id: string
  name: Words
  description: Words
  isDefault: boolean
  badge: keyof typeof BADGES
  broken?: string
  /** Why there are no readings. */
  unreadable?: Words
  warnings: Words[]
}

export interface Detail extends Card {
  raw?: string
  declared?: Declared
  prompt?: Prompt
  /** Why there is no prompt, when DSH failed to assemble one. */
  unassembled?: Words
  /** There is no prompt until the person asks for the preset to be loaded. */
  needsLoad?: boolean
  /** Stands for the composition as it was read, for a preset that is loaded only when the person asks. */
  version?: string
}

export interface Asked {
  lang: Lang
  /** DSH may load a preset that is not its own: as it is now, or only in one of these versions. */
  load: boolean | string[]
}

type Listed = Preset & { isDefault: boolean }

function refusalOf(error: unknown): Words {
  if (error instanceof Refusal) return error.words
  throw error
}

/** DSH's own presets are named in Chinese alone, and an English reader has their ids. */
function localised({ trust }: Preset, text = ''): Words {
  return trust === 'system' && HAN.test(text) ? { en: '', zh: text } : text
}

async function read(kit: Kit, preset: Listed): Promise<Detail> {
  const { id, isDefault, broken } = preset
  const found: Pick<Detail, 'raw' | 'declared' | 'unreadable'> = {}
  try {
    const raw = await kit.host.presets.read(preset)
    found.raw = clip(raw, LIMITS.chars)
    found.declared = describeComposition(readComposition(raw), kit.host.prompts.vocabulary())
  } catch (error) {
    const lead = found.raw !== undefined && { en: 'The composition has no readings: ', zh: '无法解读组合：' }
    found.unreadable = join([lead, refusalOf(error)], '')
  }
  const rows = found.declared?.personas.length
  const readable = rows === undefined ? 'unreadable' : rows > 1 ? 'several' : rows === 1 ? 'custom' : 'inherited'
  return {
    id,
    name: localised(preset, preset.name),
    description: localised(preset, preset.description),
    isDefault,
    badge: broken === undefined ? readable : 'broken',
    broken,
    warnings: found.declared?.warnings ?? [],
    ...found,
  }
}

/** A card for each preset. None is loaded. */
export async function roster(kit: Kit): Promise<Card[]> {
  const cards: Card[] = []
  for (const preset of (await kit.host.presets.list()) ?? []) {
    const { raw, declared, ...card } = await read(kit, preset)
    cards.push(card)
    // Parsing is synchronous, and running sessions should not wait for a long roster.
    await setImmediate()
  }
  return cards
}

/** The preset with this id, or else with this id or name in any letter case. */
export function matchPreset<T extends Preset>(presets: readonly T[], typed: string): T | undefined {
  return (
    presets.find(({ id }) => id === typed) ??
    presets.find(({ id }) => folded(id) === folded(typed)) ??
    presets.find(({ name }) => name !== undefined && folded(name) === folded(typed))
  )
}

/** DSH loads a preset afresh, with the files that it includes, whenever its own file has been written. */
async function versionOf({ id, path }: Preset, raw: string | undefined): Promise<string> {
  const file = path ? await stat(path).catch(() => undefined) : undefined
  return digest([id, raw, file?.mtimeMs])
}

/** Everything about one preset, or a refusal if there is none by that name. */
export async function inspect(kit: Kit, typed: string, { lang, load }: Asked): Promise<Detail> {
  const presets = await kit.host.presets.list()
  if (!presets) throw new Refusal(LABELS.noPresets)
  const preset = matchPreset(presets, typed)
  if (!preset) {
    const name = clip(typed, 60)
    const ids = presets.map(({ id }) => id)
    const unknown = { en: `There is no preset "${name}".`, zh: `没有名为“${name}”的预设。` }
    throw new Refusal(join([unknown, didYouMean(nearest(name, ids))], ' '))
  }
  const detail = await read(kit, preset)
  if (preset.broken !== undefined) return detail
  if (load !== true && kit.host.presets.runsForeignCode(preset)) {
    detail.version = await versionOf(preset, detail.raw)
    if (!(load || []).includes(detail.version)) return { ...detail, needsLoad: true }
  }
  return kit.host.prompts.ofPreset(preset.id, kit.sectionTexts(lang)).then(
    (prompt) => ({ ...detail, prompt }),
    (error: unknown) => ({ ...detail, unassembled: refusalOf(error) }),
  )
}
