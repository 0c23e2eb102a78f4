/** Loads the sets in this folder. All of them are model-written and model-labelled. */
import { readFileSync } from 'node:fs'

/** The rows of one JSON Lines file. */
export function rowsOf(name) {
  const lines = readFileSync(new URL(`${name}.jsonl`, import.meta.url), 'utf8').trim()
  return lines.split('\n').map((line) => JSON.parse(line))
}
