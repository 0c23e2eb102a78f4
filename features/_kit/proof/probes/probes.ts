/**
 * Finds the changed pieces of code, and puts a probe in each, so that one run of a check tells which of them ran.
 * It reads JavaScript, TypeScript, Python, Go, Rust, C and plain C++. Where no probe can go it says so, and never guesses.
 */
import { readdirSync } from 'node:fs'
import { withMovesJoined } from '../weakening/moves.ts'
import type { Revision } from '../weakening/revision.ts'
import { C } from './c.ts'
import { pairFunctions, type Unit, unitsOf } from './changes.ts'
import { Go } from './go.ts'
import { insertProbes } from './insertion.ts'
import { JavaScript } from './javascript.ts'
import { type Language, Unclear } from './lexer.ts'
import type { Outline } from './outline.ts'
import { type Piece, piecesIn } from './pieces.ts'
import { Python } from './python.ts'
import { Rust } from './rust.ts'

export type { Piece }

/** The most pieces of one change. Blocks are given up first. */
const MAX_PIECES = 500
const MAX_FILE_CHARS = 500_000
const KEPT_FIRST: Piece['kind'][] = ['file', 'function', 'top', 'block']

const READERS: { paths: RegExp; language: Language; Reader: new (source: string, path: string) => Outline }[] = [
  { paths: /\.(?:[cm]?[jt]s|[jt]sx)$/, language: 'js', Reader: JavaScript },
  { paths: /\.py$/, language: 'py', Reader: Python },
  { paths: /\.go$/, language: 'go', Reader: Go },
  { paths: /\.rs$/, language: 'rs', Reader: Rust },
  { paths: /\.(?:c|cc|cpp|cxx|h|hh|hpp)$/, language: 'c', Reader: C },
]

function read(path: string, source: string): { outline: Outline; units: Unit[] } | undefined {
  const reader = READERS.find(({ paths }) => paths.test(path))
  // A replacement character stands for bytes that writing the text back would lose.
  if (!reader || source.length > MAX_FILE_CHARS || source.includes('\uFFFD')) return undefined
  try {
    const outline = new reader.Reader(source, path)
    outline.read()
    return { outline, units: unitsOf(path, outline) }
  } catch (error) {
    if (error instanceof Unclear || error instanceof RangeError) return undefined
    throw error
  }
}

/** Whether a change left a file that could be read as code so that it cannot, as a syntax error does. */
export function isGarbled({ path, before, after }: Revision): boolean {
  return before !== undefined && after !== undefined && !read(path, after) && read(path, before) !== undefined
}

/**
 * The changed code of these source revisions. Comments, formatting, imports and types are no pieces; re-exports are.
 * `others` are the files with a change that no probe answers for, which may have pieces too: another language, data,
 * deleted code, a `const fn`. `inert` are those in which no code changed.
 */
export function piecesOf(
  revisions: readonly Revision[],
  most = MAX_PIECES,
): { pieces: Piece[]; others: string[]; inert: string[] } {
  const others = new Set<string>()
  const files = withMovesJoined(revisions).flatMap(({ path, before, after, unread }) => {
    if (!unread && (before === after || /\.(?:d\.[cm]?ts|pyi)$/.test(path))) return []
    const [old, now] = [before, after].map((text) => (text === undefined || unread ? undefined : read(path, text)))
    const isRead = now && (old || before === undefined)
    if (!isRead) others.add(path)
    return [{ path, old, now: isRead ? now : undefined }]
  })
  const functionsOf = (side: 'old' | 'now'): Unit[] => files.flatMap((file) => file[side]?.units.slice(1) ?? [])
  const { origins, lost } = pairFunctions(functionsOf('old'), functionsOf('now'))
  const losers = new Set(lost.map(({ path }) => path))
  const found = files.flatMap(({ path, old, now }) => {
    if (!now) return []
    const { pieces, isPartial } = piecesIn(
      { path, ...now, oldTop: old?.units[0], lostFunction: losers.has(path) },
      origins,
    )
    if (isPartial) others.add(path)
    return pieces
  })
  const dropped = new Set(found.toSorted((a, b) => KEPT_FIRST.indexOf(a.kind) - KEPT_FIRST.indexOf(b.kind)).slice(most))
  for (const { path } of dropped) others.add(path)
  const probed = new Set(found.map(({ path }) => path))
  return {
    pieces: found.filter((piece) => !dropped.has(piece)),
    others: [...others],
    inert: revisions.map(({ path }) => path).filter((path) => !others.has(path) && !probed.has(path)),
  }
}

/** The files to write so that a piece that runs leaves a mark in `marks`, an absolute folder that is new and empty. */
export function withProbes(
  revisions: readonly Revision[],
  pieces: readonly Piece[],
  marks: string,
): Map<string, string> {
  const probes = pieces.flatMap(({ path, sites = [] }, id) => sites.map((site) => ({ ...site, id, path })))
  const byPath = Map.groupBy(probes, ({ path }) => path)
  const files = new Map<string, string>()
  for (const { path, after: text } of revisions) {
    const [own, language] = [byPath.get(path), READERS.find(({ paths }) => paths.test(path))?.language]
    if (own && language && text !== undefined)
      files.set(path, insertProbes({ path, text, language }, own, marks, pieces.length))
  }
  return files
}

/** Which of the pieces given to `withProbes` have left a mark. */
export function piecesRun(pieces: readonly Piece[], marks: string): Set<Piece> {
  const names = new Set(readdirSync(marks))
  return new Set(pieces.filter((_, id) => names.has(String(id))))
}
