/**
 * Finds cues in a message. Tables of cues are written against one plain form of the text: a sentence a line, lower
 * case, Simplified characters, contractions spelled out, `§` for code, paths and quoted strings, and `§test` for a
 * command that runs a check. So `.` in a cue never leaves its sentence, and `^` and `$` are the sentence's ends.
 */
import { HAN } from '../../base/text.ts'
import { maskCode, maskQuotes, ownLinesOf } from '../prose.ts'
import { simplified } from './simplified.ts'

/**
 * The wordings of one meaning, as a pattern for each language. English ones match whole words only. Compiling them is
 * most of a first reading's cost, so each is compiled on first use, and only for a text that has its script.
 */
export interface Cues {
  en?: string
  zh?: string
}

/** A pattern that matches any of these lines. It may be a part of another. */
export function anyOf(lines: TemplateStringsArray, ...parts: string[]): string {
  const source = String.raw(lines, ...parts).trim()
  return `(${source.replace(/\n\s*/g, '|')})`
}

/** In a pattern: up to this many words, each with the space after it. */
export const someWords = (most: number): string => String.raw`(\S+ ){0,${most}}?`

/** In a pattern: up to this many characters of the same clause. */
export const gap = (most: number): string => String.raw`[^,;\n]{0,${most}}?`

/** In a pattern: the start of a clause, and its end. */
export const OPENS = '(?<=^|[,;:—] ?)'
export const CLOSES = '(?=[,.;!?。)]|$)'

/** A message, sentence by sentence. */
export interface Passage {
  /** The sentences as they were written. */
  written: string[]
  /** The same sentences in plain form, one a line. */
  plain: string
}

/** One place where a cue matched; its strings are in plain form. */
export interface Hit {
  words: string
  /** Where the words start in `Passage.plain`. */
  at: number
  /** The sentence's position in `Passage.written`. */
  index: number
  sentence: string
  /** The rest of the cue's own clause, on each side. */
  before: string
  after: string
}

const SENTENCE = /(?:`[^`\n]{1,300}`|"[^"\n]{1,300}"|[^\n.!?。]|(?<![\u3400-\u9fff])[.!?](?=[!-~]))+[.!?。]*/g
const CLAUSE_END = /[,;:—~]| - |\b(?:but|however|although|though)\b|但是?|不过|可是/
const CHECK_COMMAND =
  /^`+(?:[\w./-]+ ){0,4}(?:test|tests|pytest|jest|vitest|tsc|lint|build|check|typecheck|clippy|vet|mypy|ruff|eslint|rspec)(?:[ :`])/
const BARE_NEGATIVE = /\b(do|does|did|is|are|was|were|has|have|had|could|would|should|need|must)n'?t\b/g
const CONTRACTIONS: Record<string, string> = { m: ' am', ve: ' have', ll: ' will', re: ' are', d: ' would', s: ' is' }
/** How far a clause is followed on each side of a cue, and how many hits are weighed. */
const REACH = 120
const MOST_HITS = 40
const LONG_TEXT = 1000

const WORD_EDGE = String.raw`(?!\B\w)`
const PLAIN_GROUP = /(\\.|\[(?:\\.|[^\]])*\])|\((?!\?)/g

const compiled = new Map<string, RegExp>()

/** Lower-cases and simplifies a text without moving any character. */
export function fold(text: string): string {
  return simplified(text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase()))
}

/** Splits the writer's own words into sentences, and puts them in plain form. */
export function passageOf(text: string): Passage {
  const own = ownLinesOf(text).join('\n')
  const unquoted = /^"[^"]*"$/.test(own) ? own.slice(1, -1) : own
  const written = (unquoted.match(SENTENCE) ?? []).flatMap((sentence) => sentence.trim() || [])
  const masked = maskCode(written.join('\n'), (code) => (CHECK_COMMAND.test(code) ? '§test' : '§'))
  const plain = fold(maskQuotes(masked, '§'))
    .replace(/\bcan(?:'?t| not)\b/g, 'cannot')
    .replace(/\bwon'?t\b/g, 'will not')
    .replace(BARE_NEGATIVE, '$1 not')
    .replace(/(?<=\w)'(m|ve|ll|re|d)\b|(?<=\b(?:it|that|there|here|what|everything))'(s)\b/g, spellOut)
    .replace(/(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])|[*\u2600-\u27bf]|[\ud83c-\ud83e][\udc00-\udfff]/g, '')
    .replace(/^ +| (?= |$)/gm, '')
  return { written, plain }
}

function spellOut(whole: string): string {
  return CONTRACTIONS[whole.slice(1)] ?? whole
}

function patternOf(source: string, edge: string, plain: string): RegExp {
  let pattern = compiled.get(source)
  if (!pattern) {
    pattern = new RegExp(edge + source.replace(PLAIN_GROUP, (_, kept) => kept ?? '(?:') + edge, 'gm')
    compiled.set(source, pattern)
    // For a short first text V8 makes bytecode, which takes four times as long as the machine code it makes for a long one.
    pattern.lastIndex = LONG_TEXT
    pattern.test(plain.slice(0, LONG_TEXT).padEnd(LONG_TEXT))
  }
  pattern.lastIndex = 0
  return pattern
}

/** The patterns of a table that could match this text. */
function patternsFor(plain: string, { en, zh }: Cues): RegExp[] {
  return [
    ...(en && /[ -~§]|^$/.test(plain) ? [patternOf(en, WORD_EDGE, plain)] : []),
    ...(zh && HAN.test(plain) ? [patternOf(zh, '', plain)] : []),
  ]
}

/** Whether any of the cues is in a text in plain form. */
export function has(plain: string, cues: Cues): boolean {
  return patternsFor(plain, cues).some((pattern) => pattern.test(plain))
}

function matchesOf(plain: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (let match = pattern.exec(plain); match; match = pattern.exec(plain)) matches.push(match)
  return matches
}

/** The places where the cues match, in order; the last ones if there are very many. */
export function hitsOf(plain: string, cues: Cues): Hit[] {
  const matches = patternsFor(plain, cues)
    .flatMap((pattern) => matchesOf(plain, pattern))
    .sort((one, other) => one.index - other.index)
  let index = 0
  let start = 0
  let end = lineEnd(plain, 0)
  return matches.slice(-MOST_HITS).map(({ 0: words, index: at }) => {
    while (end < at) {
      index++
      start = end + 1
      end = lineEnd(plain, start)
    }
    const past = at + words.length
    const left = plain.slice(Math.max(start, at - REACH), at)
    const right = plain.slice(past, Math.min(end, past + REACH))
    const before = left.split(CLAUSE_END).at(-1) ?? ''
    return { words, at, index, sentence: left + words + right, before, after: right.split(CLAUSE_END)[0] ?? '' }
  })
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from)
  return end < 0 ? text.length : end
}
