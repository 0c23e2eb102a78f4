/** Rewrites PowerShell as Bash with the same simple commands, so that one parser serves both. */

import { either } from '../base/patterns.ts'

/** What stands between words. */
const TOKEN = new RegExp(
  either(
    /(?<blank>[ \t]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)/,
    /(?<joint>&&|\|\||[|;\r\n])/,
    /(?<redirect>[\d*]?>(?:&\d|>)?)/,
    /(?<open>[$@]?[({])|(?<close>[)}])|(?<call>&)/,
  ),
  'y',
)
/** A part of a word. */
const PIECE = new RegExp(
  either(
    /@'\r?\n(?<here>[\s\S]*?)(?:\r?\n'@|$)/,
    /@"\r?\n(?<hereDouble>[\s\S]*?)(?:\r?\n"@|$)/,
    /['‘’](?<single>(?:[^'‘’]|'')*)['‘’]/,
    /["“”](?<double>(?:[^"“”`]|`[\s\S]|"")*)["“”]/,
    /`(?<escaped>[^\r\n])/,
    /(?<bare>\$\{[^}\s]{0,99}\}|[^\s'"‘’“”`|;&(){}>])/,
  ),
  'y',
)
const KEYWORD = /^(?:if|elseif|else|try|catch|finally)$/i
/** A statement that only compares or shows values: `$LASTEXITCODE -ne 0`, `$_.Length`. */
const VALUE = /^\$(?:\?|[\w:]+(?:\.\w+)*)$/

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The Bash for a PowerShell command, or undefined when its quotes do not close or a string hides a command. */
export function powershellToBash(source: string): string | undefined {
  let bash = ''
  let statement: string[] = []
  let called = false
  const end = (joint: string): void => {
    if (statement.length > 0) bash += `${statement.join(' ')} ${joint} `
    statement = []
    called = false
  }
  for (let at = 0; at < source.length; ) {
    TOKEN.lastIndex = at
    const token = TOKEN.exec(source)?.groups
    if (token) {
      at = TOKEN.lastIndex
      if (token.joint) end(/[|&]/.test(token.joint) ? token.joint : ';')
      else if (token.redirect) statement.push(token.redirect.replace('*>&', '2>&').replace('*', '&'))
      else if (token.open || token.close) end(';')
      else if (token.call && statement.length > 0) end('&')
      else if (token.call) called = true
      continue
    }
    const word = readWord(source, at)
    if (!word) return undefined
    at = word.end
    const isFirst = statement.length === 0 && !called
    if (isFirst && KEYWORD.test(word.text)) continue
    const assignment =
      isFirst && word.text.startsWith('$') && /^\$([\w:]+)[ \t]*\+?=/.exec(source.slice(word.start, word.start + 200))
    if (assignment) {
      bash += `${assignment[1]?.replaceAll(':', '_')}=$_ ; `
      at = word.start + assignment[0].length
      continue
    }
    const isCall = source[at] === '('
    if (isFirst && !isCall && (word.quoted || VALUE.test(word.text) || /^\d+$/.test(word.text))) statement.push('echo')
    // A method call may do anything, so it becomes a program of its own.
    if (isCall && /\.\w+$|::/.test(word.text)) end(';')
    if (word.text.toLowerCase() === '$null') statement.push('/dev/null')
    else statement.push(word.text === '$LASTEXITCODE' ? '"$?"' : quote(word.text))
  }
  end(';')
  return bash
}

function readWord(
  source: string,
  start: number,
): { text: string; quoted: boolean; start: number; end: number } | undefined {
  let text = ''
  let quoted = false
  let end = start
  for (;;) {
    PIECE.lastIndex = end
    const piece = PIECE.exec(source)?.groups
    if (!piece) return end > start ? { text, quoted, start, end } : undefined
    const expandable = piece.double ?? piece.hereDouble
    if (expandable && /\$\((?!\$[\w:.]+\))/.test(expandable)) return undefined
    quoted ||= end === start && piece.bare === undefined && piece.escaped === undefined
    end = PIECE.lastIndex
    text +=
      expandable?.replace(/`([\s\S])|""/g, (_, char = '"') => (char === 'n' ? '\n' : char === 't' ? '\t' : char)) ??
      piece.single?.replaceAll("''", "'") ??
      piece.here ??
      piece.escaped ??
      piece.bare
  }
}
