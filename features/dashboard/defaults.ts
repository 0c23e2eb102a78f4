/** Serves the saved defaults to their form. */
import { type Kit, Refusal, type Text, Type } from 'dsh-proctor/kit'
import { about, edits, type Item, itemOf, readEdit, readFields, show } from '../_kit/api/index.ts'
import { DEFAULTS, SAVE } from './endpoints.ts'

function defaultsOf(kit: Kit): Item[] {
  const { settings } = kit
  settings.reload()
  return settings.all.map((setting) => {
    const { value, layer } = settings.lookup(setting.key)
    return itemOf(kit, setting, layer === 'saved' ? value : undefined, settings.lookup(setting.key, 'saved'))
  })
}

function savedElsewhere({ label, own, inherited }: Item): Text {
  const value = show(own ?? inherited)
  return about(label, {
    en: `was saved elsewhere as ${value} while you edited it. Save again to replace that.`,
    zh: `在你编辑期间已在别处被保存为 ${value}。再次保存即可覆盖它。`,
  })
}

export function serveDefaults(kit: Kit): void {
  kit.rpc(DEFAULTS, Type.Object({}), () => defaultsOf(kit))
  kit.rpc(SAVE, Type.Object({ patch: edits(), seen: edits() }), ({ patch, seen }) => {
    const items = defaultsOf(kit)
    const values = readFields(patch, (typed, key) => {
      const item = items.find((one) => one.key === key)
      if (item && key in seen && item.own !== seen[key] && item.own !== typed) throw new Refusal(savedElsewhere(item))
      return readEdit(kit, key, typed)
    })
    kit.settings.save(values)
    return defaultsOf(kit)
  })
}
