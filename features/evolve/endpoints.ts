/** What the settings page asks of the evolver. */

import type { Endpoint, Found, Text, Words } from 'dsh-proctor/kit'
import type { Query } from '../_kit/ui/index.ts'
import type { Evaluation } from './evaluation.ts'
import type { Purge } from './purge.ts'
import type { Lesson, Pattern } from './records.ts'
import type { Move, Status } from './states.ts'

export type LessonRow = Lesson & { title: Text }
export type PatternRow = Pattern & { title: Text; seen: string; advice?: Text }

export interface Detail {
  lesson: LessonRow
  evaluation: Evaluation
  lines: Words[]
  history: Words[]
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
