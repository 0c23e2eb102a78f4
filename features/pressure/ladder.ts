/** Counts real failures on each problem, and tells progress, a plain rerun and spinning apart. Pure. */

import { covers } from '../_kit/proof/index.ts'
import type { Check, Failure } from '../_kit/shell/index.ts'

const MAX_PROBLEMS = 12
const MAX_TRIED = 12
const MAX_NAMED = 3
/** An edit is small up to this many lines, and in the same place within this many. */
const SMALL_LINES = 6
const NEAR_LINES = 12
const TWEAKS = 3

/** Where an edit fell in its file. */
export interface Place {
  line: number
  lines: number
}

/** What the source was like at a failure. */
export interface Attempt {
  /** Equal for equal source; empty for the source as the work found it. */
  source: string
  /** The one file changed since the last check, when the change was small. */
  tweak?: { path: string; line: number }
}

export interface Problem {
  /** The command that last failed, to read, and the keys that it has failed under. */
  command: string
  keys: string[]
  /** The checks that must pass to clear it; none for a command that is no check. */
  checks: Check[]
  /** The runs that failed with no progress, and how many of those were spinning. */
  failures: number
  spins?: number
  /** The runs that failed, but less than before. */
  advances?: number
  error: string
  signature: string
  /** The source at the last failure, as `Attempt.source`. */
  source?: string
  /** The tests that failed last time, and not in the run of that check before it. */
  newly?: string[]
  /** By key: the best counts seen. */
  best: Record<string, Check['counts'] | null>
  tweaks: number
  tweak?: Attempt['tweak']
  tried: string[]
}

export type Move = 'failed' | 'progress' | 'tweaking' | 'flipping'

/** The failures, with each spin counted twice. */
export function weightOf({ failures, spins = 0 }: Problem): number {
  return failures + spins
}

/** L1 to L4 at a weight of 2, 3, 4 and 5. */
export function levelOf(problem: Problem): number {
  return Math.min(4, Math.max(0, weightOf(problem) - 1))
}

/** The lines that differ between two texts, as one span. */
export function placeOf(before: string, after: string): Place {
  const [old, next] = [before.split('\n'), after.split('\n')]
  const shorter = Math.min(old.length, next.length)
  let head = 0
  while (head < shorter && old[head] === next[head]) head++
  let tail = 0
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++
  return { line: head, lines: Math.max(old.length, next.length) - head - tail }
}

/** Whether these edits, all in one file, stay within a few neighbouring lines. */
export function isSmall(places: readonly Place[]): boolean {
  return places.every(
    ({ line, lines }) => lines <= SMALL_LINES && Math.abs(line - (places[0]?.line ?? 0)) <= NEAR_LINES,
  )
}

const withoutNumbers = (text: string): string => text.replace(/-?\d+(?:\.\d+)?/g, '#')
const includes = (outer: Check, inner: Check): boolean => covers({ ...outer, outcome: 'pass' }, inner)

function isSameProblem(problem: Problem, failure: Failure, check: Check | undefined): boolean {
  if (problem.keys.includes(failure.key)) return true
  if (!check) return false
  // Narrowing a failing suite to its failing test is the same problem; two unrelated test files are two.
  const related = problem.checks.some((known) => includes(known, check) || includes(check, known))
  return related || (problem.checks.length > 0 && failure.error.length > 24 && failure.error === problem.error)
}

function isProgress(problem: Problem, key: string, counts: Check['counts']): boolean {
  const best = problem.best[key]
  if (best === undefined || !counts || counts.failed === 0) return false
  // Tests that now run where nothing ran before are a step forward too.
  return best === null || counts.failed < best.failed || (counts.failed === best.failed && counts.passed > best.passed)
}

function isFlip({ tried }: Problem, source: string): boolean {
  const last = tried.at(-1)
  if (last === undefined || last === source || !tried.includes(source)) return false
  // Going back to the original once, to revert or to see what already failed, is sound.
  return (source !== '' && last !== '') || tried.length > 2
}

function countTweaks(problem: Problem, { tweak }: Attempt, sameError: boolean): number {
  if (!tweak) return 0
  const before = problem.tweak
  const near = before?.path === tweak.path && Math.abs(tweak.line - before.line) <= NEAR_LINES
  return sameError && near ? problem.tweaks + 1 : 1
}

/** Records a failure in `problems`, and says which problem it belongs to and what kind of move it was. */
export function fail(
  problems: Problem[],
  failure: Failure,
  check: Check | undefined,
  command: string,
  attempt: Attempt,
): { problem: Problem; move: Move } {
  const { key, error, signature } = failure
  const at = problems.findIndex((known) => isSameProblem(known, failure, check))
  const fresh: Problem = {
    command,
    keys: [],
    checks: [],
    failures: 0,
    error,
    signature,
    best: {},
    tweaks: 0,
    tried: [],
  }
  const problem = (at >= 0 && problems.splice(at, 1)[0]) || fresh
  if (problems.push(problem) > MAX_PROBLEMS) problems.shift()

  const progress = isProgress(problem, key, check?.counts)
  const sameError = signature === problem.signature || withoutNumbers(error) === withoutNumbers(problem.error)
  const rerun = problem.tried.at(-1) === attempt.source
  const flipped = isFlip(problem, attempt.source)
  if (!rerun) {
    problem.tweaks = progress ? 0 : countTweaks(problem, attempt, sameError)
    problem.tweak = attempt.tweak
    problem.tried = [...(flipped ? [] : problem.tried), attempt.source].slice(-MAX_TRIED)
  }
  const move = progress ? 'progress' : flipped ? 'flipping' : problem.tweaks >= TWEAKS ? 'tweaking' : 'failed'
  if (move === 'progress') problem.advances = (problem.advances ?? 0) + 1
  else problem.failures++
  if (move === 'flipping' || move === 'tweaking') problem.spins = (problem.spins ?? 0) + 1
  if (move !== 'failed') problem.tweaks = 0

  if (progress || !problem.keys.includes(key)) problem.best[key] = check?.counts ?? null
  const earlier = problem.checks.find((known) => known.key === key)
  const newly = check?.failing?.filter((name) => earlier?.failing?.includes(name) === false).slice(0, MAX_NAMED)
  if (earlier) earlier.failing = check?.failing
  if (!problem.keys.includes(key) && problem.keys.length < MAX_TRIED) {
    problem.keys.push(key)
    if (check) problem.checks.push({ ...check, excerpt: undefined })
  }
  return { problem: Object.assign(problem, { command, error, signature, newly, source: attempt.source }), move }
}

/** Removes and returns the problems that are solved: by these checks, or by a pass of the commands with these keys. */
export function pass(problems: Problem[], checks: readonly Check[], keys: readonly string[]): Problem[] {
  const solved = problems.filter((problem) => {
    if (problem.checks.length === 0) return problem.keys.some((key) => keys.includes(key))
    const left = problem.checks.filter((failing) => !checks.some((check) => covers(check, failing)))
    // The agent's scripts come and go, so once the project's checks pass they hold nothing open.
    const cleared = left.length < problem.checks.length && problem.checks.some(({ kind }) => kind !== 'script')
    return left.length === 0 || (cleared && left.every(({ kind }) => kind === 'script'))
  })
  for (const problem of solved) problems.splice(problems.indexOf(problem), 1)
  return solved
}
