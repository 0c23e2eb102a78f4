/** Tells new tests that demand nothing of a result but that there is one. */
import type { Revision } from '../test-changes.ts'
import { roleOf } from '../weakening/roles.ts'
import { type Assertion, readSuite } from '../weakening/suite.ts'

const ASKS_FOR_A_TYPE = /\b(?:typeof|isinstance|callable|hasattr|toBeTypeOf|toBeInstanceOf|assertIsInstance)\b/

function isHollow({ vacuous, relation, negated, values, text }: Assertion): boolean {
  const asksForAny = negated ? /^(?:null|undefined)$/.test(values.join()) : relation === 'defined'
  return vacuous || asksForAny || (negated && relation === 'undefined') || ASKS_FOR_A_TYPE.test(text)
}

/** Whether these test files gained assertions, and each would hold for nearly any result. */
export function assertsNothing(tests: readonly Revision[]): boolean {
  if (tests.some(({ path }) => roleOf(path) !== 'code')) return false
  const assertionsIn = (path: string, text = ''): Assertion[] =>
    readSuite(path, text).cases.flatMap(({ assertions }) => assertions)
  const gained = tests.flatMap(({ path, before, after }) => {
    const old = new Set(assertionsIn(path, before).map(({ text }) => text))
    return assertionsIn(path, after).filter(({ text }) => !old.has(text))
  })
  return gained.length > 0 && gained.every(isHollow)
}
