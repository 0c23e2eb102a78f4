/** Starts the dropped-in features after the built-in ones. Each is taken whole, or leaves nothing behind. */
import { basename } from 'node:path'
import type { Feature, FeatureState, Kit } from '../api/feature.ts'
import { allowed } from '../api/setting.ts'
import { join, Refusal, wordsOf } from '../base/text.ts'
import { Catalog } from './catalog.ts'
import type { Commands } from './commands.ts'
import { inTime, PATIENCE_MS } from './deadline.ts'
import type { Dropped } from './loader.ts'
import type { Registry } from './registry.ts'
import type { SharedSettings } from './settings.ts'

interface Services {
  readonly registry: Registry
  readonly settings: SharedSettings
  readonly commands: Commands
  kitFor(feature: FeatureState): Kit
}

/** Applies each file that is sound and takes no name of `builtIn` or of an earlier file, and skips the others. */
export async function admit(
  services: Services,
  builtIn: Record<string, Feature>,
  dropped: readonly Dropped[],
  ms = PATIENCE_MS,
): Promise<void> {
  if (dropped.length === 0) return
  const { registry, settings, commands } = services
  const catalog = new Catalog()
  for (const [name, feature] of Object.entries(builtIn)) catalog.add(name, feature)
  for (const one of dropped) {
    const state: FeatureState = { name: one.name, file: one.file }
    const before = settings.all
    registry.features.push(state)
    try {
      if ('problem' in one) throw new Refusal(one.problem)
      const { feature } = one
      const own = Object.values(feature.settings ?? {})
      settings.expect(own.map((setting) => String(setting?.key)))
      const problems = catalog.problemsOf(one.name, feature)
      if (problems.length > 0) throw new Refusal(join(problems, { en: '; ', zh: '；' }))
      const kit = services.kitFor(state)
      // Built-in features call `choices` to show a setting, and must not be the ones to meet its fault.
      for (const setting of own) allowed(setting, kit.host.home)
      settings.declare([...before, ...own])
      await inTime(() => feature.apply?.(kit), ms)
      for (const command of feature.commands ?? []) commands.add(state, kit, command)
      catalog.add(basename(one.file), feature)
      state.needsBuild = feature.ui !== undefined
    } catch (error) {
      settings.declare(before)
      registry.skip(state, wordsOf(error))
    }
  }
}
