/** Finds what keeps tests from running beyond those that it is written on: a focus mark, or a condition on a file. */
import type { Finding } from './revision.ts'
import type { Scope } from './scopes.ts'
import type { Code } from './tokens.ts'

interface Gated {
  path: string
  code: Code
  scopes: readonly Scope[]
}

/** Whether these marks tell the runner to leave every other test out. */
export function isFocused(marks: readonly string[]): boolean {
  return marks.includes('only') || marks.includes('focus')
}

/** The line that says when a Go or Rust file is compiled, if it has one. */
export function buildCondition({ language, source }: Code): string | undefined {
  if (language === 'go') return /^\/\/ ?(?:go:|\+)build .*/m.exec(source)?.[0]
  return language === 'rs' ? /^#!\[cfg\((?!test\)).*/m.exec(source)?.[0] : undefined
}

/** The focus that a file gained, even a new file, and a build condition that became narrower. */
export function findGates(old: Gated | undefined, now: Gated): Finding[] {
  const { path, code } = now
  const [had, has] = [old ? focusedLines(old) : [], focusedLines(now)]
  const focus = has.length > had.length && (has.find((line) => !had.includes(line)) ?? has[0])
  if (focus) return [{ path, how: 'skipped', detail: `${focus} leaves the other tests out`, texts: ['', focus] }]

  const [was, is] = [old && buildCondition(old.code), buildCondition(code)]
  if (!was || !is) return []
  const termsOf = (line: string): string[] => line.replace(/^.*?(?:build|cfg)/, '').match(/!?[\w.]+/g) ?? []
  const choices = (line: string): number => line.split(/\|\||\bany\(/).length
  const isNarrower = termsOf(is).some((term) => !termsOf(was).includes(term)) && choices(is) <= choices(was)
  return isNarrower ? [{ path, how: 'skipped', detail: `${was} → ${is}`, texts: [was, is] }] : []
}

function focusedLines({ code, scopes }: Gated): string[] {
  if (!/^(?:js|rb|go|php)$/.test(code.language)) return []
  return scopes
    .filter(({ marks }) => isFocused(marks))
    .map(({ range }) => code.quote(range).split('\n', 1).join('').slice(0, 100).trim())
}
