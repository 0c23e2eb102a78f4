/** Compares outlines: which function was which, and which statements differ. Layout and quoting style never count. */

import { diff } from '../../base/libraries.ts'
import { pairUp } from '../weakening/revision.ts'
import type { Token } from './lexer.ts'
import type { Outline, Part } from './outline.ts'

/** A statement, or the opening of a branch, in the order of the text. */
export interface Step {
  part: Part
  parent: Step | undefined
  depth: number
  /** Its own tokens, without those of the parts inside it. A branch's opening has none. */
  words: string[]
}

/** A named function, or what a file holds beside them. The first step is the unit's own. */
export interface Unit {
  path: string
  part: Part
  steps: Step[]
}

/** How a step differs: it is new, it replaces something, or something was deleted beside it. */
export type Change = 'added' | 'edited' | 'beside'

const MAX_EDITS = 1000
const MAX_LIKENESS_PAIRS = 2500
const MIN_LIKENESS = 0.7

/** The file's top level, then its named functions. */
export function unitsOf(path: string, outline: Outline): Unit[] {
  const units: Unit[] = []
  const addUnit = (part: Part): void => {
    const unit = { path, part, steps: [] }
    units.push(unit)
    addSteps(part, undefined, unit.steps)
  }
  const addSteps = (part: Part, parent: Step | undefined, steps: Step[]): void => {
    const step = { part, parent, depth: parent ? parent.depth + 1 : 0, words: ownWords(outline, part) }
    if (parent && !step.words.length && !part.children.length) return
    if (parent && parent.part !== steps[0]?.part && part.opensBranch && parent.part.kind !== 'type')
      steps.push({ ...step, words: [] })
    steps.push(step)
    for (const child of part.children) {
      if (child.name && child.kind === 'function') addUnit(child)
      else addSteps(child, step, steps)
    }
  }
  addUnit(outline.root)
  return units
}

function ownWords(outline: Outline, { start, end, children }: Part): string[] {
  const words: string[] = []
  for (let index = start, child = 0; index < end; index++) {
    if (index === children[child]?.start) {
      index = (children[child++]?.end ?? end) - 1
      continue
    }
    const { kind, text, isInert } = outline.at(index)
    // In Python `(a,)` is a tuple, where `f(a,)` is only layout.
    const closer = outline.at(index + 1)
    const isTuple = outline.language === 'py' && closer.pair >= index - 2 && outline.at(closer.pair - 1).kind === 'mark'
    const isTrailing = text === ',' && closer.pair < index && !isTuple
    if (!isInert && text !== ';' && !isTrailing) words.push(...wordsOf(kind, text))
  }
  return words
}

/** A token without its layout and quoting style. A directive is several words. */
function wordsOf(kind: Token['kind'], text: string): string[] {
  if (kind === 'directive') return text.replace(/\/\*[\s\S]*?\*\/|\s\/\/.*|\\$/gm, '').match(/"[^"]*"|\w+|\S/g) ?? []
  if (kind !== 'literal') return [text]
  const isJsx = text.startsWith('<')
  return [isJsx ? text.replace(/\s+/g, ' ').replace(/ ?([<>{}]) ?/g, '$1') : text.replace(/^(\w*)'(.*)'$/s, '$1"$2"')]
}

const keyOf = ({ depth, words }: Step): string => `${depth} ${words.join(' ')}`
const textOf = ({ steps }: Unit): string => steps.map(keyOf).join('\n')

/** For each function, the one that it was: by name, else by its body, wherever that has moved from. */
export function pairFunctions(
  before: readonly Unit[],
  after: readonly Unit[],
): { origins: Map<Unit, Unit>; lost: Unit[] } {
  const ownName = ({ part }: Unit): string | undefined => part.name?.split('.').at(-1)
  const { pairs, lost, gained } = pairUp(
    before,
    after,
    (unit) => `${unit.path} ${unit.part.name} ${textOf(unit)}`,
    (unit) => `${unit.path} ${unit.part.name}`,
    (unit) => textOf(unit).replaceAll(` ${ownName(unit)} `, ' '),
    (unit) => unit.part.name ?? '',
  )
  const origins = new Map(pairs.map(([old, unit]) => [unit, old]))
  const free = new Map(lost.map((unit) => [unit, wordPairs(unit)]))
  for (const unit of lost.length * gained.length <= MAX_LIKENESS_PAIRS ? gained : []) {
    const own = wordPairs(unit)
    const likeness = (other: Set<string>): number =>
      (2 * [...own].filter((pair) => other.has(pair)).length) / (own.size + other.size)
    const [best] = [...free].map(([old, other]) => ({ old, score: likeness(other) })).sort((a, b) => b.score - a.score)
    if (!best || best.score < MIN_LIKENESS) continue
    origins.set(unit, best.old)
    free.delete(best.old)
  }
  return { origins, lost: [...free.keys()] }
}

function wordPairs({ steps }: Unit): Set<string> {
  return new Set(steps.flatMap(({ words }) => words.map((word, index) => `${words[index - 1]} ${word}`)))
}

/** The parts of `after` that differ from `before`. */
export function changesIn(before: readonly Step[], after: readonly Step[]): Map<Part, Change> {
  const runs = before.length
    ? diff().diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDITS })
    : undefined
  if (!runs) return new Map(after.map(({ part }) => [part, before.length ? 'edited' : 'added']))
  const changes = new Map<Part, Change>()
  let [old, next] = [0, 0]
  for (const [index, { added, removed, count }] of runs.entries()) {
    if (added) {
      for (const { part } of after.slice(next, next + count))
        changes.set(part, runs[index - 1]?.removed ? 'edited' : 'added')
    } else if (removed && !runs[index + 1]?.added) {
      const depth = before[old]?.depth ?? 0
      // What follows a deleted statement in its branch runs when that would have. Failing that, what led to it does.
      let place = after[next]?.depth === depth && after[next]?.words.length ? after[next] : after[next - 1]
      while (place?.parent && place.depth > depth) place = place.parent
      if (place && !changes.has(place.part)) changes.set(place.part, 'beside')
    }
    if (!added) old += count
    if (!removed) next += count
  }
  return changes
}
