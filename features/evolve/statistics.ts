/** Compares two shares of failing sessions, in a way that stays honest however often someone looks. */

export interface Cohort {
  sessions: number
  /** The sessions in which the pattern occurred, once or many times. */
  hits: number
}

export type Finding = 'improved' | 'regressed' | 'neutral' | 'insufficient'

export interface Comparison {
  finding: Finding
  /** The share with the lesson minus the share without, and its interval. Absent with too little data. */
  change?: { value: number; low: number; high: number }
}

/**
 * O'Brien and Fleming's boundary: at a share `t` of the planned information, the interval is `BOUNDARY / √t` standard
 * errors wide. Someone who looks after every session then crosses it by chance, on a given side, about 4% of the time.
 */
const BOUNDARY = 2.1

/** Wilson's interval for a share, as distances below and above it. */
function wilson({ sessions, hits }: Cohort, z: number): { share: number; below: number; above: number } {
  const share = hits / sessions
  const centre = (hits + (z * z) / 2) / (sessions + z * z)
  const half = (z * Math.sqrt(hits * (1 - share) + (z * z) / 4)) / (sessions + z * z)
  return { share, below: share - (centre - half), above: centre + half - share }
}

/** Newcombe's interval for the change, and what it shows. `progress` is the share of the planned information in hand. */
export function compare(
  without: Cohort,
  exposed: Cohort,
  progress: number,
  fewest: number,
  smallest: number,
): Comparison {
  if (Math.min(without.sessions, exposed.sessions) < fewest) return { finding: 'insufficient' }
  const z = BOUNDARY / Math.sqrt(progress)
  const [before, after] = [wilson(without, z), wilson(exposed, z)]
  const value = after.share - before.share
  const low = value - Math.hypot(after.below, before.above)
  const high = value + Math.hypot(after.above, before.below)
  const clear = Math.abs(value) >= smallest && (high < 0 || low > 0)
  return { finding: clear ? (value < 0 ? 'improved' : 'regressed') : 'neutral', change: { value, low, high } }
}
