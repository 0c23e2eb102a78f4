/** Finds the names that a change renamed, from their declarations, and carries such renames through a text. */
import { changedLines, pairUp, wordsIn } from './revision.ts'

/** The new name for each old one. */
export type Renames = ReadonlyMap<string, string>

interface Declaration {
  name: string
  /** The line around the name, and just what touches it. */
  line: string
  context: string
}

const MAX_LINE = 400
const KEYWORD_BEFORE =
  /(?:\b(?:def|function\*?|class|const|let|mut|var|val|fn|fun|func|type|struct|enum|trait|interface|module|mod|define|record)|^func \([^()]*\)) +\$?$/
const ASSIGNED_AFTER = /^ *(?::=|=(?![=>]))/
const KEY_AFTER = /^["']?\??(?::(?!:)| *=> | *=(?![=>]))/
const KEY_BEFORE = /(?:^\s*|[{(,.;] *|\w +)["'$@#]?$/
const CONDITION_BEFORE = /\b(?:case|return|(?:el)?if|in|is|except|while|with) [^{]*$|\? /
const HEADER_AFTER = /^ *\(.*\)[^=()]*\{|^ *\([^()]*$/
const ONLY_TYPES_BEFORE =
  /^\s*(?!.*\b(?:return|await|new|throw|else|yield|if|while|for|switch|raise|case|assert)\b)[\w\s<>[\],*&:#?]*$/
const MEMBER_LINE =
  /^\s*(?:case )?\w+(?:\([\w, ]*\))?,?\s*$|^\t\w+ +[\w.*[\]]+(?: +`.*`)?$|^\s*(?:[\w<>[\]*]+ +)+\*?\w+;$/
const RESERVED =
  /^(?:\d.*|true|false|null|nil|none|default|else|try|if|for|while|switch|catch|return|self|this|pass|break|continue|end)$/i
/** A runner finds these by name, so another name is another meaning. */
const FOUND_BY_NAME = /^test|^pytest|tests?$|^(?:set_?up|tear_?down|before|after|main$|init$|__)/i
const TEST_VOCABULARY = /^(?:to(?:Be|Equal|Have|Throw|Match|Contain|Strict)|assert|expect|(?:it|describe|skip|only)$)/
const STRING_OR_WORD = /"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|`[^`]*`|\w+/g
const TAKES_A_NAME =
  /(?:\b(?:get|pop|[gs]etattr|hasattr|spyOn|patch|object|method|stub|toHaveProperty)\((?:[\w.]+, )?|[\w)\]]\[)$/

/** What a file no longer declares, what it newly declares, and which of these are one thing under two names. */
export function compareDeclarations(
  before: string,
  after: string,
  side: 'source' | 'test',
): { gone: string[]; arrived: string[]; renames: [string, string][] } {
  const { lost, gained } = changedLines(before, after)
  // A name alone on its line is a member only of an enumeration.
  const hasEnum = /\b(?:enum|iota)\b/.test(before)
  const declared = (lines: string[]): Declaration[] =>
    declarationsIn(hasEnum ? lines : lines.filter((line) => !/^\s*\w+(?:\(.*\))?,?\s*$/.test(line)), side)
  const onlyIn = (lines: string[], otherLines: string[], other: string): Declaration[] => {
    const shared = new Set(declared(otherLines).map(({ name }) => name))
    const distinct = new Map(
      declared(lines)
        .reverse()
        .map((one) => [one.name, one]),
    )
    const candidates = [...distinct.values()].reverse().filter(({ name }) => !shared.has(name))
    if (!candidates.some(({ name }) => other.includes(name))) return candidates
    const present = new Set(side === 'test' ? wordsIn(other) : declared(other.split('\n')).map(({ name }) => name))
    return candidates.filter(({ name }) => !present.has(name))
  }
  const [gone, arrived] = [onlyIn(lost, gained, after), onlyIn(gained, lost, before)]
  const mayRename = ({ name }: Declaration): boolean =>
    !FOUND_BY_NAME.test(name) && (side === 'test' || !TEST_VOCABULARY.test(name))
  const { pairs } = pairUp(
    gone.filter(mayRename),
    arrived.filter(mayRename),
    ({ line }) => line,
    ({ context }) => context,
  )
  return {
    gone: gone.map(({ name }) => name),
    arrived: arrived.map(({ name }) => name),
    renames: pairs.map(([old, now]) => [old.name, now.name]),
  }
}

/** In tests only variables and functions count: a key or an option there belongs to the code or the runner. */
function declarationsIn(lines: readonly string[], side: 'source' | 'test'): Declaration[] {
  const found: Declaration[] = []
  for (const line of lines) {
    if (line.length > MAX_LINE || /^\s*(?:\/\/|# |\*|\/\*|import |from |use )/.test(line)) continue
    const declaresAll = side === 'source' && MEMBER_LINE.test(line)
    const isHeader = /\b(?:def|function|fn|func|enum)\b/.test(line)
    for (const { 0: name, index } of line.matchAll(/\w+/g)) {
      const [left, right] = [line.slice(0, index), line.slice(index + name.length)]
      const declares =
        declaresAll ||
        KEYWORD_BEFORE.test(left) ||
        (side === 'test'
          ? isAssigned(left, right)
          : isKey(left, right) || isMethod(left, right) || (isHeader && isParameter(left)))
      if (!declares || RESERVED.test(name)) continue
      found.push({ name, line: `${left}\0${right}`, context: `${left.trim().slice(-3)}\0${right.trim().charAt(0)}` })
    }
  }
  return found
}

/** Whether the name between these two parts of a line is given a value, and not as a keyword argument. */
function isAssigned(left: string, right: string): boolean {
  return ASSIGNED_AFTER.test(right) && /^\s*\$?$/.test(left) && !right.endsWith(',')
}

/** Whether it is a key, a field or a variable, and not the end of a condition or an arm of a choice. */
function isKey(left: string, right: string): boolean {
  return KEY_AFTER.test(right) && KEY_BEFORE.test(left) && !CONDITION_BEFORE.test(left)
}

function isMethod(left: string, right: string): boolean {
  return HEADER_AFTER.test(right) && ONLY_TYPES_BEFORE.test(left)
}

/** Whether a name after this part of a header is in its first list, Go's receiver aside. */
function isParameter(left: string): boolean {
  return /[({,] *$/.test(left) && !left.replace(/^func \(.*?\)/, '').includes(')')
}

/** The text with these renames made in its code and keys. What it says in strings stays, as that may be expected. */
export function renamed(text: string, renames: Renames): string {
  if (!renames.size) return text
  return text.replace(STRING_OR_WORD, (token, index: number) => {
    if (!/^["'`]/.test(token)) return renames.get(token) ?? token
    const isName =
      /^ *(?::|=>)/.test(text.slice(index + token.length, index + token.length + 4)) ||
      TAKES_A_NAME.test(text.slice(Math.max(0, index - 60), index))
    return token.replace(/\w+/g, (word, at: number) => {
      const isCode =
        /(?:\$\(?|\{|\{\w+\.)$/.test(token.slice(Math.max(0, at - 30), at)) || token[at + word.length] === '('
      return ((isName || isCode) && renames.get(word)) || word
    })
  })
}

/** The renames that a file took up. A new name that it already used for something else cannot be told apart. */
export function takenUp(renames: Renames, before: string, after: string): Map<string, string> {
  const taken = new Map<string, string>()
  if (!renames.size) return taken
  const has = (text: string, word: string): boolean => text.includes(word) && new RegExp(`\\b${word}\\b`).test(text)
  const names = renames.size > 20 ? new Set(wordsIn(before)) : renames.keys()
  for (const old of names) {
    const now = renames.get(old)
    if (now && has(before, old) && has(after, now) && !has(before, now)) taken.set(old, now)
  }
  return taken
}
