/** Cuts a large changed file into pieces that can be read one at a time, without holding the event loop. */
import type { Revision } from '../weakening/revision.ts'
import { Edit, squeezed } from './edit.ts'

/** A file within both of these is read whole, and a larger one in pieces of half to one times as much. */
const MAX_CHARS = 300_000
const MAX_ADDED_LINES = 2000
/** A line that is longer is generated. */
const MAX_LINE_CHARS = 5000

/** Part of a file, after so many of its lines. */
export interface Piece {
  edit: Edit
  skipped: number
}

/** The pieces of a file that hold one of the `gained` lines. They are cut between top-level definitions where possible. */
export function* piecesOf(revision: Revision, gained: ReadonlySet<string>): Generator<Piece> {
  const { path, before = '', after = '' } = revision
  const lines = after.split('\n')
  const isAdded = lines.map((line) => line.length <= MAX_LINE_CHARS && gained.has(squeezed(line)))
  const readable = new Set(lines.flatMap((line, at) => (isAdded[at] ? squeezed(line) : [])))
  if (readable.size === 0) return
  if (Math.max(before.length, after.length) <= MAX_CHARS && isAdded.filter(Boolean).length <= MAX_ADDED_LINES)
    return yield { edit: new Edit(revision, readable), skipped: 0 }

  let [from, chars, added] = [0, 0, 0]
  for (const [at, line] of lines.entries()) {
    chars += line.length + 1
    added += Number(isAdded[at])
    const fill = Math.max(chars / MAX_CHARS, added / MAX_ADDED_LINES)
    const endsDefinition = line.trim() === '' && /^\S/.test(lines[at + 1] ?? '')
    if (at < lines.length - 1 && fill < (endsDefinition ? 0.5 : 1)) continue
    const own = lines.slice(from, at + 1).map((text) => (text.length > MAX_LINE_CHARS ? '' : text))
    const kept = own.filter((_, index) => !isAdded[from + index])
    if (added > 0)
      yield { edit: new Edit({ path, before: kept.join('\n'), after: own.join('\n') }, readable), skipped: from }
    ;[from, chars, added] = [at + 1, 0, 0]
  }
}
