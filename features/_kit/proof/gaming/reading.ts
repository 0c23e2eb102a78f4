/** What the ways of reading a file share. */
import type { Constants, GamingContext } from './facts.ts'
import type { Library } from './library.ts'

/** What each way of reading a file may ask about the whole change. */
export interface Reading extends Pick<GamingContext, 'requests' | 'failures' | 'ranOnlyTests'> {
  library: Library
  constants(): Constants
  /** Whether one of the changed files already had all these values. */
  had(values: readonly string[]): boolean
  /** Whether the changed source has more matches of a global pattern than it had. */
  gains(pattern: RegExp): boolean
}
