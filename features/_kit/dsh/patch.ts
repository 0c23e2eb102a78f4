/**
 * Reads the text of an `apply_patch` call into the files that it changes.
 *
 * A patch that DSH accepts is read as DSH reads it. One that DSH rejects changes nothing, so it is read as far as it
 * makes sense, in case a release is more forgiving.
 */
import type { FileEdit } from '../api/calls.ts'

const END = '*** End Patch'
const END_OF_FILE = '*** End of File'
const MOVE = '*** Move to: '
const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)/s

interface Hunk {
  /** A line to find first, as given after `@@`. */
  anchor?: string
  old: string[]
  next: string[]
  endsFile?: boolean
}

interface Section {
  verb: string
  path: string
  body: string[]
}

// Space is Unicode's, which has the next-line character and not the byte order mark.
const trimEnd = (line: string): string => line.replace(/(?<!\p{White_Space})\p{White_Space}+$/u, '')
const trim = (line: string): string => trimEnd(line.replace(/^\p{White_Space}+/u, ''))

/** Look-alikes that a model types in plain ASCII. */
const plain = (line: string): string =>
  trim(line)
    .replace(/[\p{Dash_Punctuation}\u2212]/gu, '-')
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/\p{Space_Separator}/gu, ' ')

/** The ways to compare a hunk's lines with a file's, strictest first. */
const LIKENESSES = [(line: string): string => line, trimEnd, trim, plain]

function sectionsOf(patch: string): Section[] {
  const lines = patch.split(/\r{0,2}\n/)
  const last = lines.findLastIndex((line) => trim(line) === END)
  const sections: Section[] = []
  let current: Section | undefined
  for (const line of last < 0 ? lines : lines.slice(0, last)) {
    // In an update, a line that starts with a space is context, whatever follows.
    const bare = current?.verb === 'Update' ? trimEnd(line) : trim(line)
    const [, verb, path] = HEADER.exec(bare) ?? []
    if (verb && path) {
      current = { verb, path, body: [] }
      sections.push(current)
    } else if (bare === END) current = undefined
    else current?.body.push(line)
  }
  return sections
}

function hunksOf(body: readonly string[]): Hunk[] {
  const hunks: Hunk[] = []
  for (const line of body) {
    const bare = trimEnd(line)
    const hunk = hunks.at(-1)
    if (bare === '@@' || bare.startsWith('@@ ')) hunks.push({ anchor: bare.slice(3) || undefined, old: [], next: [] })
    else if (bare === END_OF_FILE && hunk) hunk.endsFile = true
    else if (!hunk?.endsFile && !line.startsWith('*')) {
      const { old, next } = hunk ?? { old: [], next: [] }
      if (!hunk) hunks.push({ old, next })
      if (!line.startsWith('+')) old.push(line.slice(1))
      if (!line.startsWith('-')) next.push(line.slice(1))
    }
  }
  return hunks
}

/** Where `wanted` first stands in `lines`, from a line on, or -1. */
function find(lines: readonly string[], wanted: readonly string[], from: number, atEnd = false): number {
  const last = lines.length - wanted.length
  for (const like of LIKENESSES) {
    const forms = wanted.map(like)
    for (let at = atEnd ? Math.max(last, 0) : from; at <= last; at++) {
      if (forms.every((form, offset) => like(lines[at + offset] ?? '') === form)) return at
    }
  }
  return -1
}

/** Undefined if a hunk fits nowhere, and DSH then refuses the patch. */
function applyHunks(before: string, hunks: readonly Hunk[]): string | undefined {
  const lines = before === '' ? [] : before.replace(/\r?\n$/, '').split(/\r?\n/)
  const done: string[][] = []
  const appended: string[][] = []
  let [copied, searched] = [0, 0]
  for (let { anchor, old, next, endsFile } of hunks) {
    if (anchor !== undefined) {
      searched = find(lines, [anchor], searched) + 1
      if (searched === 0) return undefined
    }
    if (old.length === 0) {
      appended.push(next)
      continue
    }
    let at = find(lines, old, searched, endsFile)
    // A blank last line may only part the hunk from what follows it in the patch.
    if (at < 0 && old.at(-1) === '') {
      old = old.slice(0, -1)
      next = next.at(-1) === '' ? next.slice(0, -1) : next
      at = find(lines, old, searched, endsFile)
    }
    if (at < 0) return undefined
    done.push(lines.slice(copied, at), next)
    copied = searched = at + old.length
  }
  return asText([...done, lines.slice(copied), ...appended].flat())
}

const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('')

function editsOf({ verb, path, body }: Section): FileEdit[] {
  if (verb === 'Delete') return [{ path, removes: true }]
  if (verb === 'Add') return [{ path, rewrite: () => asText(body.map((line) => line.slice(1))) }]
  const rewrite = (before: string): string | undefined => applyHunks(before, hunksOf(body))
  const move = body.map(trimEnd).find((line) => line.startsWith(MOVE))
  if (!move) return [{ path, rewrite }]
  return [
    { path: move.slice(MOVE.length), from: path, rewrite },
    { path, removes: true },
  ]
}

/** The edits that a patch makes, in order. A move writes the new path and then removes the old one. */
export function readPatch(patch: string): FileEdit[] {
  return sectionsOf(patch).flatMap(editsOf)
}
