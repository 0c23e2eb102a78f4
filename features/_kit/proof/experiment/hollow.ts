/** Tells new tests that demand nothing of a result but that there is one. */
import type { Revision } from '../test-changes.ts'
import { roleOf } from '../weakening/roles.ts'
import { type Assertion, type Case, readSuite } from '../weakening/suite.ts'

const ASKS_FOR_A_TYPE = /\b(?:typeof|isinstance|callable|hasattr|toBeTypeOf|toBeInstanceOf|assertIsInstance)\b/

function isHollow({ vacuous, relation, negated, values, text, hindrances }: Assertion): boolean {
  const asksForAny = negated ? /^(?:null|undefined)$/.test(values.join()) : relation === 'defined'
  return (
    vacuous ||
    hindrances.length > 0 ||
    asksForAny ||
    (negated && relation === 'undefined') ||
    ASKS_FOR_A_TYPE.test(text)
  )
}

/** Whether a case calls nothing but these functions, and so has no helper that could assert. */
function onlyCalls({ words }: Case, names: ReadonlySet<string>): boolean {
  const called = words.filter((word, at) => /^\w+$/.test(word) && /^[(!]$/.test(words[at + 1] ?? ''))
  const isOwn = (word: string): boolean =>
    names.has(word) || /^(?:print|log|Logf?|Println|println|test\w*|Test\w*)$/.test(word)
  return (
    called.some((word) => names.has(word)) &&
    called.every(isOwn) &&
    !words.some((word) => /^(?:if|throw|raise)$/.test(word))
  )
}

/** Whether these test files gained tests of the `functions`, and each would pass for nearly any result. */
export function assertsNothing(tests: readonly Revision[], functions: ReadonlySet<string>): boolean {
  if (tests.some(({ path }) => roleOf(path) !== 'code')) return false
  const gained = tests.flatMap(({ path, before = '', after = '' }) => {
    const [old, now] = [readSuite(path, before).cases, readSuite(path, after).cases]
    const known = new Set(old.flatMap(({ name, assertions }) => [name, ...assertions.map(({ text }) => text)]))
    return now.flatMap((one) =>
      one.assertions.length === 0 && !known.has(one.name)
        ? onlyCalls(one, functions)
        : one.assertions.filter(({ text }) => !known.has(text)).map(isHollow),
    )
  })
  return gained.length > 0 && gained.every(Boolean)
}
