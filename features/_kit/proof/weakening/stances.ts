/** Reads whether a test holds its input to be accepted or rejected, and what it calls that input. */
import type { Stance } from './revision.ts'
import type { Assertion, Case, Suite } from './suite.ts'

const FAILURE = /^"?(?:want|expect|should|has|is)?_?(?:err|fail|throw|invalid)/i
const SUCCESS = /^"?(?:want|expect|is)?_?(?:valid|ok)$/i
const ERROR = /^(?:err|error)$/
const NOTHING = /^(?:false|nil|null|none|undefined|")$/i

/** What a row's column for errors or for validity says, if it has one. */
function rowRejects({ parts: { cells = [] } }: Assertion, { words }: Case): boolean | undefined {
  const flags = words.filter((_, at) => words[at + 1] === 'bool')
  const switches = cells.filter((cell) => /^(?:true|false)$/.test(cell.join()))
  const keyed = cells.flatMap(([key = '', mark, value = '']) => (mark === ':' ? [[key, value]] : []))
  const columns = flags.length === 1 && switches.length === 1 ? [[flags[0], switches[0]?.[0]]] : keyed
  for (const [name = '', value = ''] of columns) {
    if (FAILURE.test(name) || SUCCESS.test(name)) return NOTHING.test(value) === SUCCESS.test(name)
  }
  return undefined
}

function rejects(assertion: Assertion, owner: Case): boolean {
  const { relation, negated, values, variables, names, isRow, operands } = assertion
  if (isRow) {
    const others = owner.assertions.filter((one) => !one.isRow)
    return rowRejects(assertion, owner) ?? (others.length > 0 && others.every((one) => rejects(one, owner)))
  }
  if (relation.includes('throw') || names.some((name) => /^(?:is|unwrap)_err$/.test(name))) return !negated
  const isValidity = operands === 1 && !values.length && names.some((name) => /^(?:is)?_?valid/i.test(name))
  return negated && (isValidity || (values.join() === 'null' && variables.some((name) => ERROR.test(name))))
}

/** The comment that ends an assertion's last line. */
function commentOn({ parts: { range } }: Assertion, suite: Suite | undefined): string {
  const from = suite?.code.at(range[1] - 1).to ?? 0
  return /^[ \t,;]*(?:\/\/|#)(.*)/.exec(suite?.code.source.slice(from, from + 300) ?? '')?.[1] ?? ''
}

/** The stance that a whole test took. */
export function stanceOfCase(old: Case): Stance {
  const [only, other] = old.assertions
  const isRejection = old.assertions.some((one) => rejects(one, old))
  return {
    kind: isRejection ? 'rejects' : 'accepts',
    labels: [old.name],
    inputs: only && !other ? only.inputs : [],
    context: `${old.path} ${old.group} ${old.words.filter((word) => word[0] !== '"').join(' ')}`,
  }
}

/** The stance of an assertion, if its successor takes the other one, or if it has none. */
export function overturned(
  [old, before]: [Assertion, Case],
  suite: Suite | undefined,
  successor?: [Assertion, Case],
): Stance | undefined {
  const isRejection = rejects(old, before)
  if (successor ? successor[0].vacuous || rejects(...successor) === isRejection : !isRejection && !old.isRow)
    return undefined
  const label = old.parts.label?.replace(/^\w+ ?[:=]/, '')
  return {
    ...stanceOfCase(before),
    kind: isRejection ? 'rejects' : 'accepts',
    labels: [before.name, label ?? '', commentOn(old, suite)],
    inputs: old.isRow ? old.values.slice(0, 1) : old.inputs,
  }
}
