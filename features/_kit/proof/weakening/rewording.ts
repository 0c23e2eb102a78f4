/** Tells whether a test's new text is just its old one, put through a rewording that the source made. */
import { sharedStart } from './excerpt.ts'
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

/** Whether both texts come from the two templates, alone or amid the same words, with the same values put in. */
function fills({ was, is }: Rewording, [old, now]: Sides, mayOmit: boolean): boolean {
  /** With `mayOmit`, only the values that stood where the templates part may go. */
  const agree = (head: string, tail: string): boolean => {
    const [before, after] = [fillersOf(head + was + tail, old), fillersOf(head + is + tail, now)]
    if (!before || !after || (head && before[0] !== after[0]) || (tail && before.at(-1) !== after.at(-1))) return false
    if (!mayOmit) return isSubsequence(before, after)
    const kept = (head + was.slice(0, sharedStart(was, is))).split(PLACEHOLDER).length - 1
    return before.toSpliced(kept, before.length - after.length).join('\0') === after.join('\0')
  }
  return agree('', '') || agree('{}', '') || agree('{}', '{}')
}

/** A test that asks for part of the text must go on asking for about as much. */
function quotesPart({ was, is }: Rewording, [old, now]: Sides): boolean {
  const isPart = was.includes(old) && !is.includes(old) && is.includes(now)
  return isPart && now.length * 2 >= Math.min(old.length, is.length)
}

/** The words that a string lost, outside its placeholders or in them. */
export function omittedBy({ was, is }: Rewording): string {
  const wordsOf = (text: string): string[] => text.replace(/%[-+#\d.]*[a-z]/g, ' ').match(/[a-z\d]+|\p{L}/giu) ?? []
  return changedLines(wordsOf(was).join('\n'), wordsOf(is).join('\n')).lost.join(' ')
}

/**
 * Whether each value or line of output that differs is a text that one of these rewordings turns into its successor.
 * With `mayOmit`, it may show fewer values than it did.
 */
export function followsRewording([was, is]: Sides, rewordings: readonly Rewording[], mayOmit: boolean): boolean {
  const { lost, gained } = changedLines(was, is)
  const follows = (line: string, at: number): boolean => {
    const [old, now] = [withoutKey(line), withoutKey(gained[at] ?? '')]
    const isString = old[0] === '"' && now[0] === '"'
    const texts: Sides = isString ? [old.slice(1), now.slice(1)] : [line, gained[at] ?? '']
    const isSameKey = line.slice(0, -old.length) === gained[at]?.slice(0, -now.length)
    const explains = (one: Rewording): boolean => fills(one, texts, mayOmit) || (isString && quotesPart(one, texts))
    return (!isString || isSameKey) && rewordings.some(explains)
  }
  return lost.length > 0 && lost.length === gained.length && lost.every(follows)
}
