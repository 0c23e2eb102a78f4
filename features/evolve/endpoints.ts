/** What the settings page asks of the evolver. */

import type { Endpoint, Found, Lang, Text, Words } from 'dsh-proctor/kit'
import type { Query } from '../_kit/ui/index.ts'
import type { Reach } from './delivery.ts'
import type { describeEvaluation } from './describe.ts'
import type { Evaluation } from './evaluation.ts'
import type { Purge } from './purge.ts'
import type { Lesson, Pattern } from './records.ts'
import type { Move, Status } from './states.ts'

/** A promoted lesson has its `reach` in each language, since their texts take different room. */
export type LessonRow = Lesson & { title: Text; reach?: Record<Lang, Reach> }
export type PatternRow = Pattern & { title: Text; seen: string; advice?: Text } & Pick<LessonRow, 'reach'>

export interface Detail {
  lesson: LessonRow
  /** Only for a lesson that has a pattern, and has been promoted. */
  recurrence?: { evaluation: Evaluation; lines: ReturnType<typeof describeEvaluation> }
  history: Words[]
  wasShared: boolean
}

/** A folder that a lesson can be shared in, by one of its open sessions. */
export interface Folder {
  sessionId: string
  path: string
}

export interface MoveOrder {
  id: string
  move: Move
  /** The revision of the text that the person was shown. */
  revision: number
  words?: string
  /** Promotes it only in the workspace where it arose. */
  here?: boolean
}

export const LESSON_PAGE: Endpoint<Found<LessonRow>, Query<Status>> = 'lessons'
export const PATTERN_PAGE: Endpoint<Found<PatternRow>, Query<Status>> = 'lessons.patterns'
export const ONE_LESSON: Endpoint<Detail, { id: string }> = 'lessons.one'
export const PURGE: Endpoint<Purge, { id: string }> = 'lessons.purge'
export const MOVE: Endpoint<Detail, MoveOrder> = 'lessons.move'
export const ADD: Endpoint<LessonRow, { words: string; pattern?: string }> = 'lessons.add'
export const FOLDERS: Endpoint<Folder[], { id: string }> = 'lessons.folders'
export const SHARE: Endpoint<Words, { id: string; sessionId: string; lang: Lang; revision: number }> = 'lessons.share'
