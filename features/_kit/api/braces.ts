/** `{{variables}}` in prompt text, read by DSH's rules but never thrown over. */
import { clip, join, type Text } from '../base/text.ts'

/** The variables that DSH gives every session. */
export const SESSION_VARIABLES = { provider: undefined, model: undefined, cwd: undefined }

const MAX_NAMED = 5

export interface Filled {
  text: string
  /** References that DSH would throw on, as written. */
  refused: string[]
}

/** Fills in the variables that have a value, and leaves every other reference as it is written. */
export function fill(template: string, variables: Record<string, string | undefined>): Filled {
  const refused = new Set<string>()
  const lastClose = template.lastIndexOf('}}')
  const text = template.replace(/\{\{(?:([^{}]*)\}\})?/g, (whole, name: string | undefined, at: number) => {
    if (name !== undefined && Object.hasOwn(variables, name)) return variables[name] ?? whole
    // An opening pair with no closing one after it is prose.
    if (at < lastClose) refused.add(clip(name === undefined ? template.slice(at, at + 17) : whole, name ? 60 : 16))
    return whole
  })
  return { text, refused: [...refused] }
}

/** The warning for references that no known variable fills, if there are any. */
export function describeRefused(where: string, refused: readonly string[]): Text | undefined {
  if (refused.length === 0) return undefined
  const list = join([...refused.slice(0, MAX_NAMED), refused.length > MAX_NAMED && '…'], ', ').en
  return {
    en: `${where} holds ${list}. DSH reads double braces as a variable, and fails every turn unless a plugin provides it.`,
    zh: `${where} 含有 ${list}。DSH 会把双花括号当作变量；若没有插件提供该变量，每个回合都会失败。`,
  }
}
