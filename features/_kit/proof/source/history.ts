/**
 * How HEAD moved since the last look, from Git's reflog: it alone tells a commit that was made here from one that
 * arrived. With no reflog, or no Git to run, there are no steps, and what a checkout brings counts as an edit.
 */
import { join } from 'node:path'
import { digest } from '../../base/digest.ts'
import type { Intake } from '../../shell/git.ts'
import { readBytes, stateOf } from './disk.ts'
import type { Difference, Git } from './git.ts'
import type { Repository } from './repository.ts'

const MAX_TAIL_BYTES = 512 * 1024
const MAX_VISITED = 20
const MAX_INTAKES = 20

/**
 * - `switch`: to a commit that was already there, by a checkout, a reset or the start of a rebase.
 * - `advance`: forward to one, by a pull or a fast-forward.
 * - `merge`, `pick`: Git made the commit, from others.
 * - `resolve`: a merge that was finished by hand.
 * - `write`: any other new commit, whose content is its maker's.
 * - `intake`: no move at all. Git put the changes of other commits in the working tree, and did not commit them.
 */
export type StepKind = 'switch' | 'advance' | 'merge' | 'resolve' | 'pick' | 'write' | 'intake'

/** One move of HEAD. A file that a merge took from neither parent has the second parent's version as well. */
export interface Step {
  kind: StepKind
  stamp: string
  files: Difference[]
}

/** How far one working tree's reflog has been read. */
export interface Cursor {
  size: number
  /** A digest of the last line, by which the place is found again after Git has pruned the log. */
  last: string
  /** The commits that HEAD has been on since others last moved it. Going back to one of them drops nothing. */
  visited: string[]
  /** The agent is rebasing onto a commit that the branch already had, and so is rewriting its history. */
  rewriting: boolean
}

interface Line {
  from: string
  to: string
  action: string
  detail: string
}

/** The place before a reflog's first line. */
export const START: Cursor = { size: 0, last: '', visited: [], rewriting: false }

const isNone = (commit: string): boolean => /^0+$/.test(commit)
const markOf = (line: string): string => digest(line).slice(0, 12)

function parse(line: string): Line | [] {
  const [, from, to, action = '', detail = ''] =
    /^([\da-f]+) ([\da-f]+) [^\t]*(?:\t(.*?)(?:: (.*))?)?$/s.exec(line) ?? []
  return from && to ? { from, to, action, detail } : []
}

function kindOf({ from, action, detail }: Line): StepKind {
  if (/^(?:checkout|reset|clone|initial pull)$|\((?:start|finish|abort|reset)\)$/.test(action)) return 'switch'
  if (action === 'commit (merge)') return 'resolve'
  if (/^(?:commit|revert|am)\b/.test(action)) return 'write'
  if (/^fast-forward(?: \(|$)/i.test(detail)) return 'advance'
  if (action === 'cherry-pick' || action.endsWith('(pick)')) return 'pick'
  if (/^(?:merge|pull)\b/.test(action) && detail.startsWith('Merge made')) return 'merge'
  return !action && isNone(from) ? 'switch' : 'write'
}

/** Whether a move stays on its branch, and so drops commits if it goes backwards. */
function mayDrop({ action, detail }: Line): boolean {
  return action === 'reset' || action.endsWith('(start)') || /^moving from (\S+) to \1$/.test(detail)
}

/** The lines after a cursor, and the cursor after them. With no cursor, there are none. */
export function readLog(repository: Repository, cursor?: Cursor): { lines: Line[]; cursor: Cursor } {
  const file = join(repository.own, 'logs', 'HEAD')
  const size = stateOf(file)?.size ?? 0
  if (size === cursor?.size) return { lines: [], cursor }
  const offset = Math.max(0, cursor ? size - MAX_TAIL_BYTES : size - 4096)
  const tail = readBytes(file, false, offset)?.toString('latin1') ?? ''
  const whole = tail.slice(0, tail.lastIndexOf('\n') + 1)
  const texts = whole.split('\n').slice(0, -1)
  const head = texts
    .slice(-1)
    .flatMap(parse)
    .map(({ to }) => to)
  const end = {
    ...(cursor ?? { ...START, visited: head }),
    size: offset + whole.length,
    last: markOf(texts.at(-1) ?? ''),
  }
  if (!cursor) return { lines: [], cursor: end }
  let read = whole.slice(0, Math.max(0, cursor.size - offset)).split('\n').length - 1
  if (cursor.size > 0 && markOf(texts[read - 1] ?? '') !== cursor.last)
    read = texts.findLastIndex((text) => markOf(text) === cursor.last) + 1 || texts.length
  return { lines: texts.slice(read).flatMap(parse), cursor: end }
}

/** What some lines of a reflog did to the files. It brings `cursor` up to date, even with no `git` to ask. */
export async function stepsOf(lines: Line[], cursor: Cursor, git: Git | undefined, isAgent: boolean): Promise<Step[]> {
  const moves: (Line & { kind: StepKind })[] = []
  for (const line of lines) {
    const { from, to, action } = line
    // A branch that is renamed seems to go and come back.
    if (action === 'Branch') continue
    let kind = kindOf(line)
    const isNewPlace = isAgent && from !== to && !isNone(from) && !cursor.visited.includes(to)
    const drops = isNewPlace && mayDrop(line) && (await git?.isAncestor(to, from)) !== false
    if (action.endsWith('(start)')) cursor.rewriting = drops
    if (cursor.rewriting && kind !== 'switch') kind = 'write'
    if (/\((?:finish|abort)\)$/.test(action)) cursor.rewriting = false
    if (drops || from === to || isNone(to)) continue
    cursor.visited = [...(isAgent ? cursor.visited : []), to].slice(-MAX_VISITED)
    moves.push({ ...line, kind })
  }
  if (moves.length === 0) return []
  // Git takes the commits of a pair for child and parent from then on, so it is asked about true parents first.
  const merges = moves.filter(({ kind }) => kind === 'merge' || kind === 'resolve')
  const pairs = moves.map(({ from, to }) => [to, isNone(from) ? to : from])
  const answers = await git?.compare([...merges.map(({ to }) => [to]), ...pairs])
  const steps: Step[] = []
  for (const [at, move] of moves.entries()) {
    const answer = answers?.[merges.length + at]
    if (!answer) break
    const mixed = new Map(answers[merges.indexOf(move)]?.files.map((file) => [file.name, file]))
    const first = isNone(move.from) ? await git?.files(move.to) : undefined
    const files =
      first?.map(({ name, version }) => ({ name, from: [null], to: version })) ??
      answer.files.map((file) => mixed.get(file.name) ?? file)
    steps.push({ kind: move.kind, stamp: markOf(answer.stamp), files })
  }
  return steps
}

/** The changes of one intake. Undefined if Git does not know its commits, or the agent has only just made them. */
async function stepOf({ ref, isPick }: Intake, lines: readonly Line[], git: Git): Promise<Step | undefined> {
  const [start, end] = ref.includes('..') ? ref.split('..') : [`${ref}^`, ref]
  const to = await git.commit(end || 'HEAD')
  if (!to || lines.some((line) => line.to === to && kindOf(line) === 'write')) return undefined
  const from = await git.mergeBase(to, (isPick && start) || 'HEAD')
  const [answer] = (from && (await git.compare([[to, from]]))) || []
  return answer && { kind: 'intake', stamp: markOf(answer.stamp), files: answer.files }
}

/** The steps that some lines of a reflog came to, with each intake before the commit that holds it, or else at the end. */
export async function withIntakes(moves: Step[], intakes: readonly Intake[], lines: Line[], git: Git): Promise<Step[]> {
  const steps = [...moves]
  for (const intake of intakes.slice(0, MAX_INTAKES)) {
    const step = await stepOf(intake, lines, git)
    const isCommitted = ({ kind, stamp }: Step): boolean => /^(?:pick|advance)$/.test(kind) && stamp === step?.stamp
    if (!step || (intake.isPick && moves.some(isCommitted))) continue
    const holds = ({ files }: Step): boolean => {
      const names = new Set(files.map(({ name }) => name))
      return step.files.every(({ name }) => names.has(name))
    }
    const lastMove = steps.findLastIndex(({ kind }) => kind !== 'write')
    const at = steps.findIndex((other, index) => index > lastMove && holds(other))
    steps.splice(at < 0 ? steps.length : at, 0, step)
  }
  return steps
}
