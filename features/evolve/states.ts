/** The life of a proposal: its states and a person's moves. Used by the host and the browser alike. */
import type { Text } from 'dsh-proctor/kit'

export const STATUSES = {
  pending: { en: 'pending', zh: '待审' },
  accepted: { en: 'accepted', zh: '已接受' },
  promoted: { en: 'promoted', zh: '已启用' },
  rejected: { en: 'rejected', zh: '已拒绝' },
  superseded: { en: 'superseded', zh: '已回滚' },
} satisfies Record<string, Text>

export type Status = keyof typeof STATUSES

export type Move = 'accept' | 'promote' | 'edit' | 'reject' | 'rollback'

/** The Chinese for each move, and for whatever else an audit trail records. */
export const ACTIONS = {
  accept: '接受',
  promote: '启用',
  edit: '编辑',
  reject: '拒绝',
  rollback: '回滚',
  add: '添加',
  share: '共享',
  purge: '清除',
  propose: '提出',
  refine: '改写',
  verify: '校验',
}

export const MOVES: Record<Move, { from: readonly Status[]; to: Status }> = {
  accept: { from: ['pending'], to: 'accepted' },
  promote: { from: ['accepted'], to: 'promoted' },
  edit: { from: ['pending', 'accepted', 'promoted'], to: 'pending' },
  reject: { from: ['pending', 'accepted'], to: 'rejected' },
  rollback: { from: ['promoted'], to: 'superseded' },
}

/** Where a promoted lesson is in force, given its scope. */
export const describeScope = (scope: string | null | undefined): Text =>
  scope ? { en: 'one workspace', zh: '单个工作区' } : { en: 'every workspace', zh: '所有工作区' }

/** The moves allowed from a state. A state with none is final. */
export function movesFrom(status: Status): Move[] {
  return (Object.keys(MOVES) as Move[]).filter((move) => MOVES[move].from.includes(status))
}

/** Whether a proposal in this state is under review or in force. */
export const isOpen = (status: Status): boolean => movesFrom(status).length > 0
