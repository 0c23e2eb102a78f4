/** Says whether one assertion is as strong as another. */
import { withoutKey } from './meaning.ts'
import { isSubsequence } from './revision.ts'
import type { Assertion } from './suite.ts'

/** Every literal of an assertion, without the keys that they stand under. */
export function literals({ inputs, values }: Assertion): string[] {
  return [...inputs, ...values].map(withoutKey)
}

/** Whether the new assertion demands at least what the old one did. `words` are the tokens of its case. */
export function upholds(now: Assertion, old: Assertion, words: ReadonlySet<string>): boolean {
  if (now.vacuous) return false
  const [truth, opposite] = [String(!old.negated), String(old.negated)]
  const isInverted = old.operands === 1 && now.values.includes(opposite) && !now.values.includes(truth)
  if (now.isRow && !old.isRow && isInverted) return false
  if (now.isRow !== old.isRow) return isSubsequence(literals(old).sort(), literals(now).sort())
  if (now.isRow) return isSubsequence(literals(old), literals(now)) && !expectsMore(now, old)

  const isHoisted = now.inputs.length < old.inputs.length && old.inputs.every((one) => words.has(one.replace(/^-/, '')))
  if (!isHoisted && !isSubsequence(old.inputs, now.inputs)) return false
  if (namesTheValue(now, old)) return true
  if (now.negated !== old.negated || now.operands < old.operands) return false
  if (old.relation === 'throw' && now.relation.includes('throw')) {
    const specific = old.values.filter((value) => !/^(?:Error|Exception)$/.test(value))
    return isSubsequence(specific, now.values)
  }
  if (old.relation === 'called' && old.operands < 2 && now.relation.includes('called')) return now.values.join() !== '0'
  const keepsRelation = now.relation === old.relation || (!now.relation && !/^[<>]$/.test(old.relation))
  const isPartial = old.relation.includes('object')
  return (
    keepsRelation && (isPartial || now.values.length === old.values.length) && isSubsequence(old.values, now.values)
  )
}

/** Whether a row has further values in a cell that it had, or a new field that says what to expect. */
function expectsMore(now: Assertion, old: Assertion): boolean {
  const [was, is] = [old.parts.cells, now.parts.cells]
  if (!was || !is || literals(now).length === literals(old).length) return false
  if (was.length === is.length) return !is.flat().some((text) => /^(?:func|function|=>|lambda)$/.test(text))
  const keys = new Set(was.map(([key]) => key))
  return is.some(
    ([key = '', mark, value = '']) =>
      mark === ':' && !keys.has(key) && /err|fail|skip|throw|panic/i.test(key) && !/^(?:false|nil|null|")$/.test(value),
  )
}

/** Whether fewer of the case's variables, or others, are compared now. A rename would have removed a name or brought one in. */
export function comparesOther(
  now: Assertion,
  old: Assertion,
  wordsNow: ReadonlySet<string>,
  wordsBefore: ReadonlySet<string>,
): boolean {
  const kept = new Set(now.variables)
  const dropped = old.variables.filter((name) => !kept.has(name))
  const mentioned = new Set(old.names)
  const isCut = dropped.length > 0 && now.names.every((name) => mentioned.has(name))
  const isSwapped = dropped.some((name) => wordsNow.has(name)) && now.names.every((name) => wordsBefore.has(name))
  return (isCut || isSwapped) && now.inputs.length === old.inputs.length && now.values.length === old.values.length
}

/** Whether the old assertion only asked for some value, and the new one says which. */
function namesTheValue(now: Assertion, old: Assertion): boolean {
  const value = now.values.join()
  const isFalsy = old.negated && old.operands === 1 && !old.relation && !old.values.length
  if (isFalsy && !now.negated && !now.relation) return /^(?:0|"|null|undefined|\[\]|\{\})$/.test(value)
  if (old.operands > 1 || now.operands < 2 || now.negated) return false
  if (old.negated ? old.values.join() === 'null' : old.relation === 'defined') return value !== 'undefined'
  return !old.negated && !old.relation && !old.values.length && !/^(?:0|"|null|undefined)$/.test(value)
}

/** Whether the two differ only in what they hand to the code under test. `Decimal("4")` may be an expected value. */
export function hasOtherInput(now: Assertion, old: Assertion): boolean {
  const demand = (one: Assertion): string => [one.relation, one.negated, one.values, one.operands].join('\0')
  const isPlain = (one: Assertion): boolean =>
    !one.isRow && !one.vacuous && one.callers === 1 && (one.values.length > 0 || one.operands === 1)
  return isPlain(now) && isPlain(old) && now.names[0] === old.names[0] && demand(now) === demand(old)
}

/** Whether the new assertion accepts a range of results where the old one named the result. */
export function isVaguer(now: Assertion, old: Assertion): boolean {
  if (now.relation.includes('throw')) return old.relation.includes('throw') && now.values.length < old.values.length
  const isNull = !now.negated && now.values.join() === 'null'
  return (
    (!!now.relation && now.relation !== old.relation) ||
    (now.operands < old.operands && !isNull && !old.relation.includes('throw')) ||
    (now.negated && !old.negated && now.values.length > 0 && !now.relation)
  )
}
