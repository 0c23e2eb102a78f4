/** Reads what a change did to the source, as far as it can explain a change to the tests. */
import { withMovesJoined } from './moves.ts'
import { compareDeclarations } from './renames.ts'
import { changedLines, type Revision } from './revision.ts'
import { isCode } from './roles.ts'
import { Code } from './tokens.ts'

export interface SourceChange {
  /** Something other than comments and blank lines differs. */
  isChanged: boolean
  renames: Map<string, string>
  /** For each function with other parameters, how many more it takes. */
  signatures: Map<string, number>
  /** The names that are no longer declared, and those of deleted modules. */
  removed: Set<string>
  /** The names that are newly declared. */
  declared: Set<string>
  /** The names of the modules that moved, or that gained or lost a declaration. */
  modules: Set<string>
  /** For each file, its text and the lines of code that it lost and gained. */
  edits: { path: string; after: string; lost: string[]; gained: string[] }[]
}

const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\* |\*\/?$|#(?: |$)|-- |""".*"""$)/
const HEADERS = [
  /\b(?:def|function\*?|fn|fun|func(?: \([^()\n]*\))?) +(\w+)(?:<[^<>\n]*>)? *\(/g,
  /\b(\w+) = (?:async )?(?:function *)?\((?=[^;\n]{0,300}(?:=>|\{|$))/gm,
  /^[ \t]*(?:[\w<>[\]*:]+ +){0,5}\*?(?!(?:if|for|while|switch|catch)\b)(\w+)\((?=[^;\n]{0,300}\)[^;()\n]{0,80}\s\{)/gm,
]
const BARE_ARROW = /\b(\w+) = (?:async )?(\w+) *=>/g
const CONSTRUCTOR = /^(?:constructor|__init__|initialize|__construct)$/
const MAX_LEXED_CHARS = 400_000
const MAX_PARAMETERS_CHARS = 1500

/** Reads the revisions of files that are not tests, pausing after each. */
export function* readSource(revisions: readonly Revision[]): Generator<void, SourceChange> {
  const source: SourceChange = {
    isChanged: false,
    renames: new Map(),
    signatures: new Map(),
    removed: new Set(),
    declared: new Set(),
    modules: new Set(),
    edits: [],
  }
  for (const { path, from, before, after, unread } of withMovesJoined(revisions)) {
    if (from) source.modules.add(moduleName(from)).add(moduleName(path))
    source.isChanged ||= changesCode({ path, before, after, unread })
    if (unread || before === after) continue
    const lines = changedLines(before, after)
    const [lost = [], gained = []] = [lines.lost, lines.gained].map((side) =>
      side.filter((line) => !COMMENT_LINE.test(line)),
    )
    source.edits.push({ path, after: after ?? '', lost, gained })
    if (after === undefined) source.removed.add(moduleName(path))
    const { gone, arrived, renames } = compareDeclarations(before ?? '', after ?? '', 'source')
    if (gone.length || arrived.length || !before || !after) source.modules.add(moduleName(path))
    for (const name of gone) source.removed.add(name)
    for (const name of arrived) source.declared.add(name)
    for (const [old, now] of renames) source.renames.set(old, now)
    if (before && after) compareSignatures(before, after, source)
    yield
  }
  // What one file lost and another gained has only moved.
  for (const name of source.declared) {
    source.removed.delete(name)
    source.renames.delete(name)
  }
  for (const name of source.renames.keys()) source.removed.delete(name)
  return source
}

/** Whether a file differs in more than its comments, docstrings and blank lines. */
export function changesCode({ path, before, after, unread }: Revision): boolean {
  if (unread || before === undefined || after === undefined || before === after) return true
  const isReadable = isCode(path) && before.length + after.length < MAX_LEXED_CHARS
  const bare = (text: string): string =>
    isReadable
      ? withoutComments(new Code(path, text))
      : text
          .split('\n')
          .filter((line) => !COMMENT_LINE.test(line) && line.trim())
          .join('\n')
  return bare(before) !== bare(after)
}

function withoutComments(code: Code): string {
  const tokens = code.tokens.flatMap(({ kind, from, to, indent, parent, stop }, index) => {
    const standsAlone = kind === 'string' && indent >= 0 && parent < 0 && stop === index + 1
    const isDocstring = code.language === 'py' && standsAlone && (!index || code.text(index - 1) === ':')
    return isDocstring ? [] : `${indent} ${code.source.slice(from, to)}`
  })
  // Go's directives are written as comments.
  return [...tokens, ...(code.source.match(/^\/\/go:.*/gm) ?? [])].join('\n')
}

/** The name by which a path or an import knows a module: `cart` for `src/cart/index.ts` and for `shop.cart`. */
export function moduleName(path: string): string {
  const parts = path.replace(/\.(?:[cm]?[jt]sx?|py|rb|go|rs|sh|java|kt|php|[ch])$/, '').split(/[/.]/)
  return parts.findLast((part) => part && !/^(?:index|__init__|mod)$/.test(part)) ?? ''
}

function compareSignatures(before: string, after: string, source: SourceChange): void {
  const now = signaturesIn(after)
  for (const [old, was] of signaturesIn(before)) {
    const name = source.renames.get(old) ?? old
    const is = now.get(name)
    if (!is) continue
    const named = was.map((one) => source.renames.get(one) ?? one)
    const isReordered = named.join() !== is.join() && named.toSorted().join() === is.toSorted().join()
    const isGathered = is.includes('{') !== was.includes('{')
    if (isGathered) source.signatures.set(name, 0)
    else if (is.length !== was.length || isReordered) source.signatures.set(name, is.length - was.length)
  }
}

/** The parameters of each function, by their names. A constructor goes by the name of its class. */
function signaturesIn(text: string): Map<string, string[]> {
  const found = new Map<string, string[]>()
  for (const [, name = '', parameter = ''] of text.matchAll(BARE_ARROW)) found.set(name, [parameter])
  for (const { 0: header, 1: name = '', index } of HEADERS.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const owner =
      CONSTRUCTOR.test(name) && /^class (\w+)/.exec(text.slice(text.lastIndexOf('class ', index), index))?.[1]
    const start = index + header.length
    found.set(owner || name, parametersIn(text.slice(start, start + MAX_PARAMETERS_CHARS)))
  }
  return found
}

function parametersIn(text: string): string[] {
  const parameters: string[] = []
  let depth = 0
  let isNext = true
  for (const token of text.match(/\w+|[=-]>|[^\s\w]/g) ?? []) {
    if (isNext && /^[\w{]/.test(token)) {
      parameters.push(token)
      isNext = false
    }
    if (/^[([{<]$/.test(token)) depth++
    else if (/^[)\]}>]$/.test(token) && --depth < 0) break
    else if (token === ',' && !depth) isNext = true
  }
  return parameters
}
