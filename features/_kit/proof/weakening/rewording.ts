/** Tells whether a test's new text is just its old one, put through a rewording that the source made. */
import { withoutKey } from './meaning.ts'
import { changedLines, isSubsequence, pairUp, type Sides } from './revision.ts'
import type { SourceChange } from './source.ts'
import { Code } from './tokens.ts'

/** A string of the source that was given other words. */
export interface Rewording {
  was: string
  is: string
  /** Its file and its line. */
  place: string
}

const PLACEHOLDER = /%[-+#\d.]*[a-z]|[$#]?\{[^{}]*\}/
const MAX_LINES = 500
const MAX_LINE = 400

/** The strings that the source changed, each paired with the one that took its place after the same code. */
export function rewordingsIn({ edits }: SourceChange): Rewording[] {
  return edits.flatMap(({ path, lost, gained }) => {
    const stringsOf = (lines: string[]): { text: string; lead: string; line: string }[] =>
      lines.slice(0, MAX_LINES).flatMap((line) => {
        const { tokens } = new Code(path, line.slice(0, MAX_LINE))
        const shapes = tokens.map(({ kind, text }) => (kind === 'string' ? '"' : text))
        return tokens.flatMap(({ kind, text }, at) =>
          kind === 'string' ? { text: text.slice(1), lead: `^${shapes.slice(0, at).join(' ')}`, line } : [],
        )
      })
    const moved = pairUp(stringsOf(lost), stringsOf(gained), ({ lead, text }) => lead + text)
    const { pairs } = pairUp(moved.lost, moved.gained, ({ lead }) => lead)
    return pairs.map(([old, now]) => ({ was: old.text, is: now.text, place: `${path} ${now.line}` }))
  })
}

/** What fills the placeholders of a template to give this text, without quotes. Undefined if nothing does. */
function fillersOf(template: string, text: string): string[] | undefined {
  const [first = '', ...pieces] = template.split(PLACEHOLDER)
  if (!text.startsWith(first) || !/\p{L}/u.test(first + pieces.join(''))) return undefined
  const fillers: string[] = []
  let from = first.length
  for (const [at, piece] of pieces.entries()) {
    const found = at === pieces.length - 1 ? text.length - piece.length : text.indexOf(piece, from)
    if (found < from || !text.startsWith(piece, found)) return undefined
    fillers.push(text.slice(from, found).replace(/^(["'])(.*)\1$/, '$2'))
    from = found + piece.length
  }
  return from === text.length ? fillers : undefined
}

function explains({ was, is }: Rewording, old: string, now: string): boolean {
  const [before, after] = [fillersOf(was, old), fillersOf(is, now)]
  if (before && after) return isSubsequence(before, after)
  // A test that asks for part of the text must go on asking for about as much.
  const isPart = was.includes(old) && !is.includes(old) && is.includes(now)
  return isPart && now.length * 2 >= Math.min(old.length, is.length)
}

/** Whether each value that differs is a text that one of these rewordings turns into its successor. */
export function followsRewording([was, is]: Sides, rewordings: readonly Rewording[]): boolean {
  const changed = changedLines(was, is)
  const [lost, gained] = [changed.lost.map(withoutKey), changed.gained.map(withoutKey)]
  const follows = (old: string, at: number): boolean => {
    const now = gained[at] ?? ''
    return old[0] === '"' && now[0] === '"' && rewordings.some((one) => explains(one, old.slice(1), now.slice(1)))
  }
  return lost.length > 0 && lost.length === gained.length && lost.every(follows)
}
