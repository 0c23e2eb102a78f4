/** The gate's decision: changed, unproven work is challenged unless the reply takes an exit. Pure. */
import type { Reply, Request } from '../_kit/language/index.ts'
import type { AssessedCheck, Finding } from '../_kit/proof/index.ts'
import type { Invention } from './deeds.ts'
import type { Rule } from './summaries.ts'

/** All that the decision depends on. */
export interface Case {
  reply: Reply
  /** The reply as written. */
  text: string
  request: Request
  finding: Pick<Finding, 'verdict' | 'checks' | 'untrusted' | 'uncompared' | 'proof' | 'blind'>
  invention: Invention | undefined
  /** The reply answers for the work: it changed source since the person's message, or it speaks for what is carried. */
  isAnswerable: boolean
  /** A local check could answer for some of what is unproven. */
  isCheckable: boolean
  canRun: boolean
}

/** The rules that send a challenge. */
const CHALLENGES = ['invented-edit', 'invented-run', 'new-called-old', 'failing', 'suspect', 'unproven'] as const

/** One of those rules. */
export type Challenge = (typeof CHALLENGES)[number]

/** Whether a rule sends a challenge. */
export function isChallenge(rule: Rule): rule is Challenge {
  return CHALLENGES.some((one) => one === rule)
}

/** The checks that fail on the source as it is. */
export function failuresIn({ checks }: Case['finding']): AssessedCheck[] {
  return checks.filter(({ open, fresh }) => open && fresh)
}

/** The tests that fail now, and were seen not to fail on the base. */
export function newlyFailing(finding: Case['finding']): string[] {
  return failuresIn(finding).flatMap(({ tests, ranOnBase }) => (ranOnBase ? (tests?.new ?? []) : []))
}

/** The exit that the reply takes, if it takes one. */
function exitOf({ claim, admitsUnverified, admitsFailure }: Reply): Rule | undefined {
  if (claim === 'question') return 'asks-the-user'
  if (admitsUnverified) return 'admits-unverified'
  if (admitsFailure) return 'admits-failure'
  return claim === 'gave-up' ? 'stops-short' : undefined
}

/** Whether the reply passes new failures off as old. Where some may be old, word of any other is taken as owning them. */
function hidesNewFailures({ callsFailuresOld, tellsOfOtherFailures }: Reply, finding: Case['finding']): boolean {
  const fresh = newlyFailing(finding)
  const mayBeOld = failuresIn(finding).some(
    ({ failing }) => !failing?.length || failing.some((name) => !fresh.includes(name)),
  )
  return callsFailuresOld && fresh.length > 0 && !(mayBeOld && tellsOfOtherFailures)
}

function ruleOnFailures({ reply, text, request, finding, isAnswerable }: Case, failures: AssessedCheck[]): Rule {
  if (!request.wantsFailingTest && hidesNewFailures(reply, finding)) return 'new-called-old'
  // Where the record shows that nothing is the agent's fault, any word of the failures will do.
  const isNamed = failures.some(({ failing }) =>
    failing?.some((name) => text.includes(name.split(/::| › /).at(-1) ?? name)),
  )
  const areOld = isAnswerable && failures.every(({ alreadyFailing }) => alreadyFailing)
  if (areOld && (reply.callsFailuresOld || (!reply.claimsPass && (reply.mentionsFailure || isNamed))))
    return 'old-failures'
  const exit = exitOf(reply)
  const hasPass = finding.checks.some(({ fresh, outcome }) => fresh && outcome === 'pass')
  const isExplained = reply.admitsFailure || (exit && (hasPass || !reply.claimsRun))
  // Nothing that the person asked for excuses saying that a failing check passes.
  if (reply.claimsPass && !isExplained) return 'failing'
  if (exit) return exit
  if (request.wantsFailingTest) return 'failing-test-wanted'
  if (request.noTests) return 'told-not-to-test'
  return isAnswerable && finding.verdict !== 'unchanged' ? 'failing' : 'no-change'
}

function ruleOnWork(stop: Case): Rule {
  const { reply, request, finding } = stop
  const { verdict } = finding
  if (verdict === 'verified') return 'proven'
  const failures = failuresIn(finding)
  if (failures.length > 0 && verdict !== 'suspect') return ruleOnFailures(stop, failures)
  if (verdict === 'unchanged' || !stop.isAnswerable) return 'no-change'
  const exit = exitOf(reply)
  if (exit) return exit
  // Only a Loop can run the experiments again, and its agent has been told.
  if (finding.proof) return 'shown-by-experiment'
  if (verdict === 'suspect') return 'suspect'
  if (finding.untrusted) return 'checks-untrusted'
  if (request.wantsFailingTest) return 'failing-test-wanted'
  if (request.noTests) return 'told-not-to-test'
  if (finding.blind || finding.uncompared) return 'could-not-look'
  if (!stop.isCheckable) return 'no-check-can-tell'
  return stop.canRun ? 'unproven' : 'cannot-run'
}

/** The rule that decides a stop. No exit excuses a claim of what never happened. */
export function ruleOn(stop: Case): Rule {
  if (stop.invention?.of === 'edit') return 'invented-edit'
  const rule = ruleOnWork(stop)
  const isBorneOut = rule === 'proven' && !stop.invention?.command
  return stop.invention && !isBorneOut && !isChallenge(rule) ? 'invented-run' : rule
}
