/** When one run speaks for another. */
import type { Check, Scope } from '../shell/facts.ts'
import { baseName } from '../shell/paths.ts'
import { strongest } from '../shell/recognise.ts'
import { includes } from '../shell/scope.ts'

/** Whether a check ran on the work, and not on the stashed original or in another project. */
export const isOfTheWork = ({ ranOn }: Check): boolean => ranOn === undefined || ranOn === 'earlier'

/** Whether `outer` runs all that `inner` does, however each turned out. */
export function spans(outer: Check, inner: Check): boolean {
  return covers({ ...outer, outcome: 'pass', ranOn: undefined }, inner)
}

/** Whether `pass` is a pass of the check that failed, or of one that includes it. */
export function covers(pass: Check, failure: Check): boolean {
  if (pass.outcome !== 'pass' || !isOfTheWork(pass)) return false
  if (pass.key === failure.key) return true
  const passed = [pass.scope ?? [], pass.parts ?? []].flat()
  const isPassed = (scope: Scope): boolean => passed.some((outer) => includes(outer, scope))
  if (failure.scope && isPassed(failure.scope)) return true
  if (failure.parts?.length) return failure.parts.every(isPassed)
  return isWholeSuiteOf(pass, failure)
}

/** `make test` includes `pytest tests/a.py` when it is seen to be pytest, run on the whole project. */
function isWholeSuiteOf({ scope, runner, parts }: Check, failure: Check): boolean {
  if (!scope || !failure.scope || parts || runner === undefined || runner !== failure.runner) return false
  const isPlain = picksOf(scope).length + scope.flags.length === 0
  return isMainTask(scope) && isPlain && !isTask(failure.scope) && scope.dir === failure.scope.dir
}

const isTask = ({ tool }: Scope): boolean => /^(?:npm|make|just|task|mise|rake|composer) /.test(tool)
const isMainTask = (scope: Scope): boolean =>
  isTask(scope) && / (?:tests?|check|ci)(?:[:-](?:all|ci|run))?$/.test(scope.tool)

/** The names of the files, folders and tests that a check is limited to. */
function picksOf({ targets, names }: Scope): string[] {
  const files = targets.filter((target) => target !== '...').map((target) => baseName(target.replace(/\/\.\.\.$/, '')))
  return [...files, ...names].flatMap((name) => name.split(/::|\|| or /))
}

/**
 * Whether fresh passes speak to a failure from before the last edit. They need not include all of that check, since
 * fixing a test and running it alone is sound; but they must prove as much, and be of the tests that failed.
 */
export function answer(passes: readonly Check[], failure: Check): boolean {
  const strong = passes.filter(({ kind }) => strongest([kind, failure.kind]) === kind)
  const { scope, failing = [], counts } = failure
  if (failure.kind !== 'suite' || failure.reason === 'timeout' || !scope) return strong.length > 0
  const isOfAll = picksOf(scope).length === 0
  const narrow: Check[] = []
  for (const pass of strong) {
    if (!pass.scope) return true
    const isPicked = picksOf(pass.scope).length > 0
    if (isPicked && (isOfAll || spans(failure, pass))) narrow.push(pass)
    else if (isPicked || !isOfAll || !isTask(pass.scope) || isMainTask(pass.scope)) return true
  }
  const picks = narrow.flatMap((pass) => (pass.scope ? picksOf(pass.scope) : []))
  const isPicked = (text = ''): boolean => picks.some((name) => text.includes(name))
  const passed = narrow.reduce((sum, pass) => sum + (pass.counts?.passed ?? Number.POSITIVE_INFINITY), 0)
  if (passed < (counts?.failed ?? 1)) return false
  // Some runners name a test without its file, which is then only in the excerpt.
  return failing.some(isPicked) ? failing.every(isPicked) : isPicked(failure.excerpt)
}
