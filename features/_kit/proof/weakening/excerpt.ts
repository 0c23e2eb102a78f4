/** Shows the part of a text that differs, with secrets masked before anything is cut. */
import { redact } from '../../base/redact.ts'
import { clip } from '../../base/text.ts'
import { changedLines, type Sides } from './revision.ts'

const MAX_DIFF = 1000
const MAX_LINE = 200
const MAX_LINES = 12
/** Characters shown before the first one that differs. */
const LEAD = 40

/** The lines that differ, marked `-` and `+`, in at most 1,000 characters. */
export function excerpt(texts: Sides): string {
  // A line from the middle of a key looks like any other.
  const [before, after] = texts.map((text) => (text.includes('PRIVATE KEY') ? redact(text) : text))
  const { lost, gained } = changedLines(before, after)
  const [old = [], now = []] = [lost, gained].map((lines) =>
    lines.slice(0, MAX_LINES).map((line) => redact(line.trim())),
  )
  const side = (mark: string, lines: string[], others: string[], total: number): string[] => {
    const marked = lines.map((line, at) => `${mark} ${clip(fromDifference(line, others[at], MAX_LINE), MAX_LINE)}`)
    const text = [...marked, ...(total > lines.length ? [`${mark} …`] : [])].join('\n')
    return text ? [clip(text, others.length ? MAX_DIFF / 2 - 1 : MAX_DIFF)] : []
  }
  return [...side('-', old, now, lost.length), ...side('+', now, old, gained.length)].join('\n')
}

/** A line of the text, and the new line that is for the most part the same. */
export function rewrittenLine(text: string, newLines: readonly string[]): Sides | undefined {
  const backwards = (line: string): string => [...line].reverse().join('')
  for (const old of text.split('\n', MAX_LINES).map((line) => line.trim())) {
    const isAlike = (now: string): boolean =>
      now !== old &&
      sharedStart(old, now) + sharedStart(backwards(old), backwards(now)) > 0.7 * Math.max(old.length, now.length)
    const now = newLines.map((line) => line.trim()).find((line) => line.length < MAX_DIFF && isAlike(line))
    if (now) return [old, now]
  }
  return undefined
}

/** How many characters two texts start with in common. */
export function sharedStart(one: string, other: string): number {
  let same = 0
  while (same < one.length && one[same] === other[same]) same++
  return same
}

/** A line that is longer than `max`, from shortly before where it departs from the other. */
export function fromDifference(line: string, other: string | undefined, max: number): string {
  if (line.length <= max || other === undefined) return line
  const start = Math.min(sharedStart(line, other) - Math.min(LEAD, max / 3), line.length - max + 1)
  return start > 0 ? `…${line.slice(start).toWellFormed()}` : line
}
