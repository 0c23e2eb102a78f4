/** Turns the changed parts of one file into pieces: runs of statements that one probe answers for. */
import { type Change, changesIn, type Step, type Unit } from './changes.ts'
import type { Outline, Part, Site } from './outline.ts'

/** A stretch of changed code that runs, or fails to, as one. */
export interface Piece {
  path: string
  /** Lines of the new text, from 1. */
  from: number
  to: number
  /**
   * - `file`: a new file. It has run once one of its named functions has or, if it has none, once it is loaded.
   * - `function`: a new named function or method, not a moved or renamed one, nor an inner one or a callback.
   * - `block`: changed statements of a function, or a branch of a new one.
   * - `top`: changed top-level code or constants.
   */
  kind: 'file' | 'function' | 'block' | 'top'
  /** The function that it is or lies in, or the constant that it declares. */
  name?: string
  /** It is only the condition of an added `if`. What the change does lies in the branch, which is another piece. */
  isCondition?: true
  /** Where `withProbes` puts its probes. */
  sites?: readonly Site[]
}

/** One changed file, with what it was. */
interface ChangedFile {
  path: string
  outline: Outline
  units: Unit[]
  /** Its top level before the change, if it existed. */
  oldTop: Unit | undefined
  /** It had a function that is gone from every file. */
  lostFunction: boolean
}

const JUMP = /^(?:return|throw|raise|break|continue|goto|panic|exit|\?)$/
const MAX_SITES = 50

/** The pieces of a file, and whether some of its changed code is in none of them. */
export function piecesIn(file: ChangedFile, origins: ReadonlyMap<Unit, Unit>): { pieces: Piece[]; isPartial: boolean } {
  const { path, outline, units, oldTop } = file
  const [top, ...functions] = units
  const lineOf = lineFinder(outline.source)
  const pieces: Piece[] = []
  let isPartial = false
  let users: Map<string, Unit[]> | undefined

  function add(start: number, end: number, fields: Omit<Piece, 'path' | 'from' | 'to'>): Piece {
    const piece = { path, from: lineOf(outline.at(start).from), to: lineOf(outline.at(end - 1).to - 1), ...fields }
    pieces.push(piece)
    return piece
  }

  /** Where nothing runs on load, the functions that name a constant answer for it. */
  function addConstant({ start, end, declares = [], isExported, kind }: Part, change: Change): void {
    if (kind === 'type' && change === 'added') return
    users ??= usersByWord(units)
    const using = declares.flatMap((name) => users?.get(name) ?? [])
    const sites = using.flatMap(({ part }) => part.site ?? [])
    const isUsedAbove = using.filter((unit) => unit === top).length > declares.length
    const isKnown = change !== 'beside' && sites.length > 0 && sites.length <= MAX_SITES
    if (isKnown) add(start, end, { kind: 'top', name: declares[0], sites })
    isPartial ||= !isKnown || !!isExported || isUsedAbove
  }

  function addUnit({ part: whole, steps }: Unit, changes: ReadonlyMap<Part, Change>, isNew: boolean): void {
    const jumps = jumpingParts(steps, outline.language === 'rs')
    /** For a part, the piece whose probe has run whenever the part is reached. */
    const covering = new Map<Part, Piece>()
    const lastChild = new Map<Part, Part>()
    const byHolder = new Map<Part, Piece>()
    for (const step of steps) {
      const { part, parent, words } = step
      if (parent && !words.length) continue
      const previous = parent && lastChild.get(parent.part)
      if (parent && part.kind !== 'function') lastChild.set(parent.part, part)
      const change = changes.get(part)
      if (!change) continue
      const isTop = whole === outline.root && !isInBranch(step)
      if (isTop && !oldTop) continue
      const isCondition =
        change === 'added' && /^(?:if|elif)$/.test(words[0] ?? '') && part.children.some((child) => changes.has(child))
      const end =
        part.kind === 'statement' && part.children[0]?.kind === 'statement' ? part.children[0].start : part.end
      const isFirst = !previous && parent?.part.kind === 'function' && changes.get(parent.part) === 'added'
      const followsOn = previous && !part.opensBranch && !jumps.has(previous)
      const leader = isFirst ? parent.part : followsOn ? previous : undefined
      const shared = leader && part.kind === 'statement' ? covering.get(leader) : undefined
      if (shared) {
        covering.set(part, shared)
        shared.to = Math.max(shared.to, lineOf(outline.at(end - 1).to - 1))
        if (!isCondition) delete shared.isCondition
        continue
      }
      let holder = step
      while (!holder.part.site && holder.parent) holder = holder.parent
      const sites = holder.part.site ? [holder.part.site] : whole === outline.root ? outline.onLoad : []
      if (!sites.length) {
        if (whole === outline.root) addConstant(part, change)
        else isPartial = true
        continue
      }
      if (byHolder.has(holder.part)) continue
      const kind = isNew && !parent ? 'function' : isTop ? 'top' : 'block'
      const isHeader = part.kind === 'function' && change !== 'added' && part.children[0]
      const last = part === outline.root ? 1 : isHeader ? isHeader.start : end
      const piece = add(part.start, last, {
        kind,
        ...(whole.name && { name: whole.name }),
        ...(isCondition && { isCondition }),
        sites,
      })
      byHolder.set(holder.part, piece)
      if (holder === step) covering.set(part, piece)
    }
  }

  /** A new file has run once one of its functions has or, if it has none, once it is loaded. */
  function addNewFile(): void {
    const hasCode = !!top?.steps.some(({ words, part }) => words.length && part.kind !== 'type')
    const added = pieces.flatMap(({ kind, sites = [] }) => (kind === 'function' ? sites : []))
    const moved = functions.flatMap((unit) => (origins.has(unit) ? (unit.part.site ?? []) : []))
    const isProbed = added.length
      ? functions.every(({ part }) => part.site)
      : hasCode && outline.onLoad.length > 0 && !moved.length
    const sites = added.length ? [...added, ...moved] : outline.onLoad
    if (isProbed) add(0, outline.tokens.length, { kind: 'file', sites })
    else isPartial ||= hasCode && !functions.length
  }

  for (const unit of units) {
    const origin = unit === top ? oldTop : origins.get(unit)
    if (!origin && unit !== top && isEmpty(outline, unit.part)) continue
    const changes = changesIn(origin?.steps ?? [], unit.steps)
    if (origin && unit !== top && origin.path !== path) changes.set(unit.part, 'edited')
    if (unit === top && file.lostFunction) changes.set(unit.part, 'beside')
    addUnit(unit, changes, !origin && unit !== top)
  }
  if (!oldTop) addNewFile()
  return { pieces: pieces.sort((one, other) => one.from - other.from || other.to - one.to), isPartial }
}

function isEmpty(outline: Outline, { end }: Part): boolean {
  return outline.text(end - 1) === '}' && outline.text(end - 2) === '{'
}

/** Whether a step of the top level may be passed over on load. The members of a class never are. */
function isInBranch({ part, parent }: Step): boolean {
  for (let outer = parent; outer?.parent; outer = outer.parent) {
    if (outer.part.kind !== 'type' && !outer.words.includes('class')) return true
  }
  return part.kind === 'function'
}

/** The statements after which the next may not run. */
function jumpingParts(steps: readonly Step[], hasTryOperator: boolean): Set<Part> {
  const jumps = new Set<Part>()
  for (const { part, parent, words } of steps.toReversed()) {
    if (words.some((word) => JUMP.test(word) && (word !== '?' || hasTryOperator))) jumps.add(part)
    if (parent && part.kind !== 'function' && jumps.has(part)) jumps.add(parent.part)
  }
  return jumps
}

/** The functions that hold each word, once each, and the top level once for each of its statements that does. */
function usersByWord(units: readonly Unit[]): Map<string, Unit[]> {
  const users = new Map<string, Unit[]>()
  for (const unit of units) {
    for (const word of unit.steps.flatMap(({ words }) => [...new Set(words)])) {
      const all = users.get(word) ?? []
      if (all.at(-1) !== unit || !unit.part.name) all.push(unit)
      users.set(word, all)
    }
  }
  return users
}

function lineFinder(source: string): (offset: number) => number {
  const breaks = [...source.matchAll(/\n/g)].map(({ index }) => index)
  return (offset) => {
    let [low, high] = [0, breaks.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((breaks[middle] ?? 0) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}
