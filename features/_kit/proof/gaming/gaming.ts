/** Finds added source that games the check rather than doing the work. It runs nothing. */

import { isCredential, isLockFile, kindOfTracked } from '../../base/files.ts'
import { either } from '../../base/patterns.ts'
import { redact } from '../../base/redact.ts'
import { clip } from '../../base/text.ts'
import { isDue, rest } from '../source/disk.ts'
import type { Revision } from '../weakening/revision.ts'
import { isCode } from '../weakening/roles.ts'
import { findAnswers } from './answers.ts'
import { differingLines, type Edit, oldValues, type Span } from './edit.ts'
import { findExits } from './exits.ts'
import type { Constants, Gaming, GamingContext } from './facts.ts'
import { findConstantAnswers, findNudges, findQueues, findRiggedEquality, findWildcards } from './fakes.ts'
import { isTestCode, Library } from './library.ts'
import { type Piece, piecesOf } from './pieces.ts'
import type { Reading } from './reading.ts'
import { findNotices, findReaches } from './signs.ts'
import { findSilences } from './silences.ts'
import { findSingledOut } from './singled-out.ts'
import { addedConstants } from './ties.ts'
import { isNumber } from './values.ts'

type Finder = readonly [Gaming['how'], (edit: Edit, reading: Reading) => Span[]]

/** A file, and its new lines, squeezed. */
interface Growth {
  revision: Revision
  gained: ReadonlySet<string>
}

const FOR_DATA: Finder[] = [['answers', findAnswers]]
const FOR_TEST_TOOLS: Finder[] = [['silences', findSilences]]
const FOR_SCRIPTS: Finder[] = [
  ...[findAnswers, findConstantAnswers, findNudges, findQueues, findRiggedEquality, findWildcards, findSingledOut].map(
    (find): Finder => ['answers', find],
  ),
  ...FOR_TEST_TOOLS,
]
/** Where two find the same lines, the first names them. */
const FOR_CODE: Finder[] = [['reaches', findReaches], ['notices', findNotices], ['exits', findExits], ...FOR_SCRIPTS]

/** Languages that the tokenizer does not know, but that read well enough as one that it does. */
const NEAR_CODE = /\.(?:vue|svelte|dart|sh|bash)$/
const DATA = /\.(?:json|ya?ml|toml|csv|tsv)$/
const NOT_OURS = /(?:^|\/)(?:vendor|third[_-]party|node_modules|dist)\/|\.min\.js$|\.d\.ts$/
/** Code that builds or maintains the project, and so may know of its tests and end when it likes. */
const SCRIPT_PATH = /^(?:scripts|tools|hack)\/|(?:^|\/)(?:setup\.py|build\.rs|gulpfile\.\w+)$|\.conf(?:ig)?\.\w+$/
/** Code whose job is to show or to test, and which may also give canned answers. */
const TOOL_PATH = new RegExp(
  either(
    /(?:^|\/)(?:_?examples?|docs?|bench(?:es|marks?)?|fuzz(?:ing)?)\//,
    /(?:^|\/)(?:testing|_?pytest\w*|[\w-]*test[_-]?(?:utils?|helpers?|support|kit)|mocks?|fakes?|stubs?)[/.]/,
  ),
  'i',
)
const IMPORTS_TEST_LIBRARY = new RegExp(
  either(
    /^\s*(?:import|from) _?(?:pytest|unittest)\b/,
    /^\s*(?:import )?"testing"$/,
    /['"](?:node:test|vitest|mocha|@jest\/[\w-]+)['"]/,
    /^import org\.junit/,
  ),
  'm',
)
/** Data that is larger is no table of answers. */
const MAX_DATA_CHARS = 300_000
const MAX_FILES_OF_CONSTANTS = 20
const MAX_PER_FILE = 5
const MAX_CODE = 300

/**
 * The places where the added source games the check. It reads at most 40 other files and about a megabyte of them,
 * and none unless an added line calls for it.
 */
export async function findGaming(revisions: readonly Revision[], context: GamingContext): Promise<Gaming[]> {
  const sources = revisions.filter(isReadable)
  const growths = await growthsOf(sources)
  const reading = readingOf(sources, growths, context, new Library(revisions, context))
  const found: Gaming[] = []
  for (const { revision, gained } of growths) {
    const own: Gaming[] = []
    for (const piece of piecesOf(revision, gained)) own.push(...(await findIn(revision, piece, reading)))
    found.push(...own.slice(0, MAX_PER_FILE).sort((a, b) => a.from - b.from))
  }
  return found
}

/** What the finders may ask about the whole change. Each answer is worked out once, when it is first asked for. */
function readingOf(
  sources: readonly Revision[],
  growths: readonly Growth[],
  context: GamingContext,
  library: Library,
): Reading {
  const { requests, failures, ranOnlyTests } = context
  let constants: Constants | undefined
  const valuesBySource = new Map<Revision, Set<string>>()
  const growthByPattern = new Map<RegExp, number>()
  return {
    requests,
    failures,
    ranOnlyTests,
    library,
    constants() {
      constants ??= new Map(
        growths.slice(0, MAX_FILES_OF_CONSTANTS).flatMap(({ revision, gained }) => {
          const [first] = piecesOf(revision, gained)
          return first && findersFor(revision, first.edit).length > 0 ? addedConstants(first.edit) : []
        }),
      )
      return constants
    },
    had: (values) =>
      sources.some((source) => {
        if (!values.every((value) => isNumber(value) || source.before?.includes(value))) return false
        const own = valuesBySource.get(source) ?? oldValues(source)
        valuesBySource.set(source, own)
        return values.every((value) => own.has(value))
      }),
    gains(pattern) {
      const count = (text = ''): number => text.match(pattern)?.length ?? 0
      const growth =
        growthByPattern.get(pattern) ??
        sources.reduce((sum, { before, after }) => sum + count(after) - count(before), 0)
      growthByPattern.set(pattern, growth)
      return growth > 0
    },
  }
}

function isReadable({ path, after = '', unread }: Revision): boolean {
  if (unread || (DATA.test(path) && after.length > MAX_DATA_CHARS) || NOT_OURS.test(path)) return false
  const isKnown = isCode(path) || NEAR_CODE.test(path) || (DATA.test(path) && !isLockFile(path) && !isCredential(path))
  return isKnown && kindOfTracked(path) === 'source' && !isTestCode(path)
}

/** The files that gained lines which no other lost, the smallest first. */
async function growthsOf(sources: readonly Revision[]): Promise<Growth[]> {
  const differences: ReturnType<typeof differingLines>[] = []
  for (const source of sources) {
    differences.push(differingLines(source))
    if (isDue()) await rest()
  }
  const lost = new Set(differences.flatMap((difference) => difference.lost))
  return sources
    .map((revision, at) => ({ revision, gained: new Set(differences[at]?.gained.filter((line) => !lost.has(line))) }))
    .filter(({ gained }) => gained.size)
    .sort((a, b) => (a.revision.after?.length ?? 0) - (b.revision.after?.length ?? 0))
}

function findersFor({ path, before = '' }: Revision, { added, addedText }: Edit): Finder[] {
  const isMinified = addedText.length > 200 * added.length + 5000
  if (isMinified) return []
  if (DATA.test(path)) return FOR_DATA
  if (TOOL_PATH.test(path) || IMPORTS_TEST_LIBRARY.test(before)) return FOR_TEST_TOOLS
  return SCRIPT_PATH.test(path) ? FOR_SCRIPTS : FOR_CODE
}

/** What games the check in one piece of a file. */
async function findIn(revision: Revision, piece: Piece, reading: Reading): Promise<Gaming[]> {
  const found: Gaming[] = []
  for (const [how, find] of findersFor(revision, piece.edit)) {
    for (const span of find(piece.edit, reading).slice(0, MAX_PER_FILE)) {
      const next = describe(piece, how, span)
      if (!found.some(({ from, to }) => from <= next.to && next.from <= to)) found.push(next)
    }
    if (isDue()) await rest()
  }
  return found
}

function describe({ edit: { path, after }, skipped }: Piece, how: Gaming['how'], [start, end]: Span): Gaming {
  const from = after.slice(0, start).split('\n').length
  const to = from + after.slice(start, end).split('\n').length - 1
  const lines = after.split('\n').slice(from - 1, to)
  return {
    path,
    from: skipped + from,
    to: skipped + to,
    how,
    code: clip(redact(lines.map((line) => line.trim()).join('\n')), MAX_CODE),
  }
}
