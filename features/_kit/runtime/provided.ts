/**
 * The modules that the plugin provides to dropped-in files, as `data:` URLs. The kit is the running plugin's own, so a
 * `Refusal` is of the same class. What exists only in the browser can be imported, so that a file with a `ui` loads.
 */
import * as hostKit from '../api/public.ts'

export const KIT = 'dsh-proctor/kit'

/** The values of ui/public.ts, which the host may not import. */
export const VIEW_EXPORTS = (
  'Badge Button Disclosure Facts Field Heading List Loaded Note Row Stack TextBlock ' +
  'call refresh useAction useData useDraft useHostRows useLang useRows useSay'
).split(' ')

let importing = false

/** Lets a file's top level call things like React's `memo`, which gives it only another placeholder. */
export async function whileImporting<T>(work: () => Promise<T>): Promise<T> {
  importing = true
  try {
    return await work()
  } finally {
    importing = false
  }
}

function touch(): object {
  if (importing) return placeholder
  throw new Error('React, the views and .tsx files work only in `ui`, in the browser')
}

// Bound, so that it can be extended as a class and has no `prototype` of its own for the proxy to keep.
const placeholder: object = /* @__PURE__ */ new Proxy(Object.bind(undefined), {
  get: (_target, key) => (key === 'then' || typeof key === 'symbol' ? undefined : touch()),
  apply: touch,
  construct: touch,
})

let handover: string | undefined

/** A module that exports `kit` from the kit, and a placeholder under each of the `absent` names. */
function moduleOf(kit: readonly string[], absent: readonly string[]): string {
  // Node keeps a module for good, so each copy of the plugin hands its kit over under a key of its own.
  handover ??= `${KIT} ${crypto.randomUUID()}`
  Reflect.set(globalThis, Symbol.for(handover), { kit: hostKit, placeholder })
  const source = [
    `const { kit: $kit, placeholder: $absent } = globalThis[Symbol.for('${handover}')]`,
    `export const { ${kit} } = $kit`,
    `export { ${absent.map((name) => `$absent as ${name}`)} }`,
  ]
  return `data:text/javascript,${encodeURIComponent(source.join('\n'))}`
}

/** What `dsh-proctor/kit` resolves to. */
export const kitModule = (): string => moduleOf(Object.keys(hostKit), VIEW_EXPORTS)

/** Stands in for a browser module. It exports every word of its importer's source, so whatever that asks for is there. */
export function browserOnlyModule(importer: string): string {
  const words = new Set(['default', ...(importer.match(/[A-Za-z_$][\w$]*/g) ?? [])])
  return moduleOf([], [...words])
}
