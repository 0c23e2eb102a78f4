/** Masks the secrets among a command's words, before they are joined, sorted or cut. */

import { maskSecrets } from '../base/secrets.ts'

/** Unquoted, each of these would end a secret's value early. */
const ENDS_VALUE = ' \t\r\n"\'`&;|\\,(){}[]<>，。；'
/** The private-use characters that stand in for them, and for a script. */
const STAND_IN = 0xe000
const SCRIPT = String.fromCharCode(STAND_IN + ENDS_VALUE.length)

const hide = (word: string): string =>
  word.replace(/\W/g, (char) =>
    ENDS_VALUE.includes(char) ? String.fromCharCode(STAND_IN + ENDS_VALUE.indexOf(char)) : char,
  )
const show = (word: string): string =>
  word.replace(/[\ue000-\ue0ff]/g, (char) => ENDS_VALUE[char.charCodeAt(0) - STAND_IN] ?? char)

/**
 * A command's arguments with each secret masked to the end of its word: `--password`, `a b` gives `--password`,
 * `[redacted]`. The word that is its inline `script` is left for the caller, who may need to read it first.
 */
export function maskArguments(program: string, args: readonly string[], script?: string): string[] {
  const isValue = (arg: string, at: number): boolean => /^(?:-|\w+=)/.test(arg) || /^-[^=]+$/.test(args[at - 1] ?? '')
  const whole = args.map((arg, at) => (arg === script ? SCRIPT : hide(isValue(arg, at) ? arg : maskSecrets(arg))))
  const [, ...masked] = maskSecrets([hide(program), ...whole].join(' ')).split(' ')
  return masked.map((word) => (word === SCRIPT ? (script ?? '') : maskSecrets(show(word))))
}
