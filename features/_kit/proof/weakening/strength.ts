/** Says whether one assertion is as strong as another. */
import type { Assertion } from './suite.ts'

/** Every literal of an assertion, without the keys that they stand under. */
export function literals({ inputs, values }: Assertion): string[] {
  return [...inputs, ...values].map((value) => value.replace(/^[\w$]+:/, ''))
}

/** Whether the new assertion demands at least what the old one did. `words` are the tokens of its case. */
export function upholds(now: Assertion, old: Assertion, words: ReadonlySet<string>): boolean {
  if (now.vacuous) return false
  if (now.isRow !== old.isRow) return isSubsequence(literals(old).sort(), literals(now).sort())
  if (now.isRow) return isSubsequence(literals(old), literals(now))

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
  if (old.operands > 1 || now.operands < 2 || now.negated) return false
  const value = now.values.join()
  if (old.negated ? old.values.join() === 'null' : old.relation === 'defined') return value !== 'undefined'
  return !old.negated && !old.relation && !old.values.length && !/^(?:0|"|null|undefined)$/.test(value)
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0
  for (const item of whole) if (item === part[found]) found++
  return found >= part.length
}
