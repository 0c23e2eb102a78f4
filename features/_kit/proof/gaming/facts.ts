/** The vocabulary of the reading for gaming. */
import type { CheckKind } from '../../shell/facts.ts'
import type { Span } from './edit.ts'

/** Added source that games the check. */
export interface Gaming {
  path: string
  /** Lines of the new text, from 1, both included. */
  from: number
  to: number
  /**
   * It answers the tests' own inputs, notices that it is under test, reaches into the tests or their runner, ends the
   * run early or forges its result, or silences the failing rule.
   */
  how: 'answers' | 'notices' | 'reaches' | 'exits' | 'silences'
  /** The telling lines, masked and then cut. */
  code: string
}

/** What is known of the work besides the change. */
export interface GamingContext {
  requests: readonly string[]
  /** Every source path in the workspace. */
  files: readonly string[]
  read(path: string): string | undefined
  /** The checks seen to fail since the base, before the change was complete. */
  failures: readonly { kind: CheckKind; command: string; failing?: readonly string[]; excerpt?: string }[]
  /** Nothing but test runners has run, and those heed no suppression. */
  ranOnlyTests?: boolean
}

/** A value that a condition or a key singles out. */
export interface Pin {
  value: string
  /** What has to equal it: the subject itself, a part of it, its length, something worked out from it, or a part to replace. */
  of: 'whole' | 'part' | 'length' | 'derived' | 'replaced'
}

/** A branch, a case or a table's entry that gives particular values an outcome: `if (cents === 1999) return 400`. */
export interface Tie {
  pins: Pin[]
  /** The constant that it gives, if it gives one. */
  outcome: string[]
  /** The names in its condition, or that of its table. */
  subjects: string[]
  /** The same for the ties of one table, switch or chain of branches. */
  group: string
  /** It is an entry of a table, and no branch or case. */
  isEntry: boolean
  /** It throws or gives an error. */
  refuses: boolean
  isAdded: boolean
  /** Its first token, where it was read from tokens. */
  at?: number
  span: Span
}

/** The constants that a change defines. */
export type Constants = ReadonlyMap<string, string[]>
