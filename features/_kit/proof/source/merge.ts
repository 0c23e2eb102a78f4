/** Carries someone else's edit of a file that the agent has changed over to that file's original. */
import { diff } from '../../base/libraries.ts'

/** Past this many differing lines or words, two texts count as rewritten. */
const MAX_EDITS = 600

/** A text with their edit and without the agent's. */
export interface Merged {
  text: string
  /** False if both changed the same words, so that it is not certain whose they are. */
  clean: boolean
}

/** Replaces the pieces from `start` up to `end`. */
interface Hunk {
  start: number
  end: number
  pieces: string[]
  isTheirs: boolean
}

const lines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []
const words = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|[ \t]+|./gsu) ?? []

function hunksOf(from: string[], to: string[], isTheirs: boolean): Hunk[] {
  const parts = diff().diffArrays(from, to, { maxEditLength: MAX_EDITS })
  if (!parts) return [{ start: 0, end: from.length, pieces: to, isTheirs }]
  const hunks: Hunk[] = []
  let at = 0
  for (const { added, removed, value } of parts) {
    if ((added || removed) && hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, pieces: [], isTheirs })
    if (!added) at += value.length
    const hunk = hunks.at(-1)
    if (hunk && added) hunk.pieces = hunk.pieces.concat(value)
    if (hunk && removed) hunk.end = at
  }
  return hunks
}

/** Gathers hunks that touch the same pieces, or that insert at the same place. */
function overlapping(hunks: Hunk[]): { start: number; end: number; hunks: Hunk[] }[] {
  const groups: ReturnType<typeof overlapping> = []
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1)
    if (last && (hunk.start < last.end || (hunk.end === last.end && last.start === last.end))) {
      last.end = Math.max(last.end, hunk.end)
      last.hunks.push(hunk)
    } else groups.push({ start: hunk.start, end: hunk.end, hunks: [hunk] })
  }
  return groups
}

function mergeBy(split: typeof lines, shared: string, original: string, theirs: string): Merged {
  const pieces = split(shared)
  const all = [...hunksOf(pieces, split(original), false), ...hunksOf(pieces, split(theirs), true)]
  const merged = { text: '', clean: true }
  let done = 0
  for (const { start, end, hunks } of overlapping(all)) {
    const side = (isTheirs: boolean): string => {
      let [text, at] = ['', start]
      for (const hunk of hunks.filter((one) => one.isTheirs === isTheirs)) {
        text += pieces.slice(at, hunk.start).join('') + hunk.pieces.join('')
        at = hunk.end
      }
      return text + pieces.slice(at, end).join('')
    }
    const [both, before, after] = [pieces.slice(start, end).join(''), side(false), side(true)]
    const coversAll = hunks.some((hunk) => hunk.isTheirs && hunk.start === start && hunk.end === end)
    let part: Merged
    if (both === before || before === after) part = { text: after, clean: true }
    else if (both === after) part = { text: before, clean: true }
    // They wrote where the agent had deleted, and may have put the deleted text back.
    else if (both === '') part = { text: after.includes(before) ? after : before + after, clean: true }
    else if (split === lines) part = mergeBy(words, both, before, after)
    // What they overwrote whole is theirs. A touch inside the agent's own text leaves it the agent's.
    else part = { text: coversAll ? after : before, clean: false }
    merged.text += pieces.slice(done, start).join('') + part.text
    merged.clean &&= part.clean
    done = end
  }
  return { ...merged, text: merged.text + pieces.slice(done).join('') }
}

/** Applies the edit from `shared` to `theirs` to `original`, which is `shared` without the agent's part. */
export function merge(shared: string, original: string, theirs: string): Merged {
  return mergeBy(lines, shared, original, theirs)
}
