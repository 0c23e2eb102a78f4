/** What built-in features use of this layer: text, files and the store. */
export { parseArgv, parseJsonMap } from './arguments.ts'
export { digest } from './digest.ts'
export { fileKind, isCredential, isSkippedFolder, isSource } from './files.ts'
export { picomatch, yaml } from './libraries.ts'
export { isInside } from './paths.ts'
export { either } from './patterns.ts'
export { peekText, readText } from './read-text.ts'
export { holdsSecret, redact } from './redact.ts'
export { maskEchoes } from './secrets.ts'
export { type Entry, LOG_LIMITS, putValue, type Sql, STORE_FORMAT } from './store.ts'
export { didYouMean, nearest } from './suggest.ts'
export {
  duration,
  estimateTokens,
  folded,
  HAN,
  inert,
  labelled,
  messageOf,
  minuteOf,
  printable,
  printableLine,
  sentences,
  within,
  wordsOf,
} from './text.ts'
export { flatten, isMap, type Values } from './values.ts'
export { words } from './words.ts'
export { parseYaml } from './yaml.ts'
