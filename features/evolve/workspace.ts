/** The workspace as the evolver knows it: a repository's worktrees are one. */
import type { Session } from 'dsh-proctor/kit'
import { repositoryId } from '../_kit/proof/index.ts'

const known = (): { id?: string } => ({})

/** The id of a session's workspace. In a linked worktree it is that of the same folder in the main one. */
export function workspaceOf({ root }: Session): string {
  const state = root.state(known)
  state.id ??= repositoryId(root.cwd) ?? root.workspaceId
  return state.id
}

/** The ids that stand for a session's workspace. Store format 1 has ids of single worktrees too. */
export const idsOf = (session: Session): [string, string] => [workspaceOf(session), session.root.workspaceId]

/** Whether a stored id is one of them. */
export const isHere = (session: Session, id: string): boolean => idsOf(session).includes(id)
