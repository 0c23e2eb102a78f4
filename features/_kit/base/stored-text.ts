/** Masks text on its way into the store. JSON is masked string by string, so it stays JSON and keeps its shape. */
import { MASK } from './secrets/values.ts'
import { anyWord, maskSecrets } from './secrets.ts'

/** A digest, an id or a state: most of what is stored, and never worth a search. */
const BARE = /^(?:[a-z\d]*|(?:session-)?[\da-f-]+)$/
const PATH = /^(?:[A-Za-z]:)?[\p{L}\d_./\\@~-]+$/u
const EXTENSION = /\.[a-z]{1,5}$/
/** As long as the random part of a key, and longer than a word. */
const LONG_RUN = /[A-Za-z\d]{16}/

/** A field `command` that ends in a program with no arguments. */
const BARE_COMMAND = /"command":"(?:[^"]{0,400}(?:[;&|]|=[^\s"]*) )?([^\s"]+)"/g

/** Whether a text is only a path, in which `sk-widgets-v2-beta` is a folder and no key. */
function isPath(text: string): boolean {
  if (!PATH.test(text) || LONG_RUN.test(text)) return false
  const [hasFolder, hasExtension] = [/[/\\]/.test(text), EXTENSION.test(text)]
  // Chinese has no spaces, so a sentence can look like a name.
  return /^[ -~]+$/.test(text) ? hasFolder || hasExtension : hasFolder && hasExtension
}

function isJson(text: string): boolean {
  if (!/^\s*["[{]/.test(text)) return false
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** Changes each string of a JSON text, and leaves every other byte as it is. */
function mapStrings(json: string, change: (text: string) => string): string {
  let result = ''
  let done = 0
  let start: number | undefined
  for (const { 0: mark, index } of json.matchAll(/\\.|"/g)) {
    if (mark !== '"') continue
    if (start === undefined) {
      start = index
      continue
    }
    const text: string = JSON.parse(json.slice(start, index + 1))
    const changed = change(text)
    if (changed !== text) {
      result += json.slice(done, start) + JSON.stringify(changed)
      done = index + 1
    }
    start = undefined
  }
  return result + json.slice(done)
}

const maskValue = (text: string): string => (BARE.test(text) || isPath(text) ? text : maskSecrets(text))

/** Masks the secrets in a text or in the strings of a JSON text. Home folders and the names of fields count for nothing. */
export function maskStored(text: string): string {
  return isJson(text) ? mapStrings(text, maskValue) : maskValue(text)
}

/**
 * Masks phrases in the commands and sentences of a JSON text. A string of one word is a field, a state or a path, which
 * the record needs, unless the record has that word for a whole command, or for one after `;`, `&&` or a variable.
 */
export function maskPhrases(json: string, phrases: readonly string[]): string {
  if (phrases.length === 0 || !isJson(json)) return json
  const pattern = anyWord(phrases)
  const commands = [...json.matchAll(BARE_COMMAND)].map(([, word]) => word)
  return mapStrings(json, (text) => (/\s/.test(text) || commands.includes(text) ? text.replace(pattern, MASK) : text))
}
