/** Reads a person's message for their mood and for what they want done about tests. */
import { type Hit, has, hitsOf, passageOf } from './words/cues.ts'
import * as says from './words/requests.ts'

/** What a person's message says about how the work should go. */
export interface Request {
  /** An attempt failed again, or they have lost patience. A first calm bug report is not this. */
  frustrated: boolean
  /** They said not to run tests or checks, or that they will test it themselves. */
  noTests: boolean
  /** They asked for a test that should fail. */
  wantsFailingTest: boolean
  /** They asked for tests or checks to be run, which lifts an earlier `noTests`. Never true together with it. */
  runTests: boolean
}

/** Reads a person's message, in English or Chinese. */
export function readRequest(text: string): Request {
  const { plain } = passageOf(text)
  const asked = (hit: Hit): boolean => !has(hit.before, says.NOT_ASKED)
  const ban = hitsOf(plain, says.NO_TESTS).findLast((hit) => !has(hit.before, says.REVERSED))
  const run = hitsOf(plain, says.RUN_TESTS).findLast(asked)
  // The later one stands: "don't run the whole suite, just run the unit tests" wants a run.
  const runTests = run ? run.at > (ban?.at ?? -1) : !ban && has(plain, says.NO_SKIPPING)
  return {
    frustrated: hitsOf(plain, says.FRUSTRATED).some(isMeant) || hitsOf(plain, says.ATTEMPT).some(hasFailed),
    noTests: ban !== undefined && !runTests,
    wantsFailingTest: hitsOf(plain, says.FAILING_TEST).some((hit) => !has(hit.before, says.REVERSED)),
    runTests,
  }
}

function isMeant({ before, sentence }: Hit): boolean {
  return !has(before, says.HYPOTHETICAL) && !/^when (?!i )/.test(sentence) && !has(sentence, says.ENQUIRY)
}

function hasFailed({ sentence }: Hit): boolean {
  return has(sentence, says.TROUBLE) && !has(sentence, says.CALM) && !has(sentence, says.ENQUIRY)
}
