/** Finds the changed pieces of code, and puts a probe in each, so that one run of a check tells which of them ran. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Revision } from '../weakening/revision.ts'

/** A stretch of changed code that runs, or fails to, as one. */
export interface Piece {
  path: string
  /** Lines of the new text, from 1. */
  from: number
  to: number
  kind: 'file' | 'function' | 'block' | 'top'
  name?: string
}

/** The changed code, the changed files that cannot be probed, and those in which no code changed. */
export function piecesOf(revisions: readonly Revision[]): { pieces: Piece[]; others: string[]; inert: string[] } {
  const found = { pieces: [] as Piece[], others: [] as string[], inert: [] as string[] }
  for (const { path, before, after } of revisions) {
    if (!after || !/\.(?:[cm]?js|py)$/.test(path)) found.others.push(path)
    else if (before === after) found.inert.push(path)
    else found.pieces.push({ path, from: 1, to: after.trimEnd().split('\n').length, kind: before ? 'top' : 'file' })
  }
  return found
}

/** The files to write so that a piece that runs leaves a mark in the absolute folder `marks`. */
export function withProbes(
  revisions: readonly Revision[],
  pieces: readonly Piece[],
  marks: string,
): Map<string, string> {
  return new Map(
    pieces.map(({ path }, index) => {
      const mark = JSON.stringify(join(marks, String(index)))
      const probe = path.endsWith('.py')
        ? `open(${mark}, 'w').close()`
        : `;process.getBuiltinModule('fs').writeFileSync(${mark}, '')`
      return [path, `${revisions.find((revision) => revision.path === path)?.after}\n${probe}\n`]
    }),
  )
}

/** The pieces that left a mark. */
export function piecesRun(pieces: readonly Piece[], marks: string): Set<Piece> {
  return new Set(pieces.filter((_, index) => existsSync(join(marks, String(index)))))
}
