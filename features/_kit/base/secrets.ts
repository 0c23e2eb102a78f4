/**
 * Finds secrets in text and masks them. Used by the host and the browser alike. Every pattern starts at a literal or at
 * the edge of a word and looks a bounded way ahead, so the time taken is linear in the text.
 */
import { literally } from './patterns.ts'
import { comparedSecrets, type SourceAt } from './secrets/comparisons.ts'
import { namedSecrets } from './secrets/names.ts'
import { shapedSecrets } from './secrets/shapes.ts'
import { MASK, type Span } from './secrets/values.ts'

/** Where a text's secrets lie, in order. Those that overlap are one, so that no rule leaves the rest of another's. */
function findSecrets(text: string, sourceAt?: SourceAt): Span[] {
  const found = [...shapedSecrets(text), ...namedSecrets(text), ...comparedSecrets(text, sourceAt)]
  const merged: [number, number][] = []
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else if (end > start) merged.push([start, end])
  }
  return merged
}

/** Short texts that were found to hold no secret. A session's whole state is masked and saved after every tool call. */
const clean = new Set<string>()
const MOST_CLEAN = 4096
const LONGEST_CLEAN = 1024

/** Replaces secrets with `[redacted]`; ordinary text comes back as it was. */
export function maskSecrets(text: string): string {
  if (clean.has(text)) return text
  const masked = maskOutput(text, undefined)
  if (masked === text && text.length <= LONGEST_CLEAN) {
    if (clean.size >= MOST_CLEAN) clean.clear()
    // A copy, since a slice would keep alive the whole text that it was cut from.
    clean.add(structuredClone(text))
  }
  return masked
}

/** The same for a program's output, where only the source may show that a failed assertion compared a secret. */
export function maskOutput(text: string, sourceAt: SourceAt | undefined): string {
  let result = ''
  let done = 0
  for (const [start, end] of findSecrets(text, sourceAt)) {
    result += text.slice(done, start) + MASK
    done = end
  }
  return result + text.slice(done)
}

/** A pattern for any of these words or phrases where it stands whole, the longest first. */
export function anyWord(words: readonly string[]): RegExp {
  const longestFirst = words.toSorted((a, b) => b.length - a.length)
  const choices = longestFirst.map(literally)
  return new RegExp(String.raw`(?<!\w)(?:${choices.join('|')})(?!\w)`, 'g')
}

/** How many of a command's secrets are looked for in what it printed. */
const MOST_ECHOES = 32

/**
 * Masks each word of a text that repeats a secret of `command`, or a part that a shell would split from one. After
 * `DB_PASSWORD= abc run`, the error `abc: command not found` becomes `[redacted]: command not found`.
 */
export function maskEchoes(text: string, command: string): string {
  const secrets = findSecrets(command).map((span) => command.slice(...span))
  const parts = secrets.flatMap((secret) => [secret, ...secret.split(/[\s&;|/\\]+/).filter((part) => part.length > 2)])
  const words = [...new Set(parts)].filter((word) => word.length < 400).slice(0, MOST_ECHOES)
  if (words.length === 0) return text
  return text.replace(anyWord(words), MASK)
}
