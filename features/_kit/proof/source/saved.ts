/** What is kept of a workspace over a restart: versions and digests, and no content. */
import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Static, Type } from '@sinclair/typebox'
import { Check } from '@sinclair/typebox/value'
import { attempt } from './disk.ts'
import { Repository } from './repository.ts'

function schema() {
  const path = Type.String({ pattern: '^(?!/|(?:.*/)?\\.\\.(?:/|$))', minLength: 1 })
  const version = Type.Union([Type.Null(), Type.String({ pattern: '^[-xl](?:[\\da-f]{40,64}|\\?[-\\d.:]*)$' })])
  const cursor = Type.Object({
    size: Type.Integer({ minimum: 0 }),
    last: Type.String(),
    visited: Type.Array(Type.String()),
    rewriting: Type.Boolean(),
  })
  return Type.Object({
    format: Type.Literal(1),
    /** The identities of the workspace's folder and of its repository's. */
    place: Type.Tuple([Type.String(), Type.String()]),
    digest: Type.Integer(),
    offset: Type.Integer(),
    statDigest: Type.Optional(Type.Integer()),
    salt: Type.Integer(),
    blind: Type.Boolean(),
    missed: Type.Optional(Type.Union([Type.Literal('owed'), Type.Literal('lost')])),
    /** Path, original, latest version, whether it is a document, whether it is contested. */
    work: Type.Array(Type.Tuple([path, version, version, Type.Boolean(), Type.Boolean()])),
    /** Version or stamp, name, original. */
    authored: Type.Array(Type.Tuple([Type.String(), Type.String(), version])),
    committed: Type.Optional(Type.Array(Type.Tuple([path, version]))),
    cursors: Type.Array(Type.Tuple([Type.String(), cursor])),
    worktrees: Type.Array(path),
    outputs: Type.Array(path),
    pinned: Type.Array(path),
    untracked: Type.Optional(Type.Array(Type.Tuple([path, Type.Boolean()]))),
    byProducts: Type.Array(Type.Tuple([path, Type.String()])),
  })
}

export type Saved = Static<ReturnType<typeof schema>>

/** Tells a folder from a later one at the same path, which may be given the same inode. */
function identityOverTime(folder: string | undefined): string {
  const [own, ...around] = (folder ? [folder, dirname(folder), process.execPath] : []).map((path) =>
    attempt(() => statSync(path)),
  )
  // Where the time of creation is not kept, Node gives the time of the last change for it.
  const hasBirthTimes = [own, ...around].some((stats) => stats && stats.birthtimeMs !== stats.ctimeMs)
  return own ? `${own.ino}:${hasBirthTimes ? own.birthtimeMs : ''}` : ''
}

/** Which folder and which repository are at a root. */
export function placeOf(root: string): Saved['place'] {
  return [identityOverTime(root), identityOverTime(Repository.around(root)?.common)]
}

/** What was saved, if it is sound and is of this very folder. */
export function readSaved(saved: unknown, root: string): Saved | undefined {
  if (saved === undefined || !Check(schema(), saved)) return undefined
  const [folder, repository] = placeOf(root)
  const isSameRepository = !repository || !saved.place[1] || repository === saved.place[1]
  return folder === saved.place[0] && isSameRepository ? saved : undefined
}
