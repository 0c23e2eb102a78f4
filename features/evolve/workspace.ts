/** The workspace as the evolver knows it: a repository's worktrees are one. */
import { basename, dirname, join } from 'node:path'
import type { Session } from 'dsh-proctor/kit'
import { digest } from '../_kit/base/index.ts'
import { Repository, realTarget } from '../_kit/proof/index.ts'

const known = (): { id?: string } => ({})

function identify({ cwd, workspaceId }: Session): string {
  const repository = Repository.around(realTarget(cwd))
  if (!repository) return workspaceId
  const common = realTarget(repository.common)
  const main = basename(common) === '.git' ? dirname(common) : common
  return digest(join(main, repository.inner.slice(0, -1))).slice(0, 16)
}

/** The id of a session's workspace. In a linked worktree it is that of the same folder in the main one. */
export function workspaceOf({ root }: Session): string {
  const state = root.state(known)
  state.id ??= identify(root)
  return state.id
}

/** Whether a stored id stands for this session's workspace. Store format 1 has ids of single worktrees too. */
export const isHere = (session: Session, id: string): boolean =>
  id === workspaceOf(session) || id === session.root.workspaceId
