/** Loads the sets in this folder. All of them are model-written and model-labelled. */
import { readFileSync } from 'node:fs'

/** The rows of one JSON Lines file, or of the file that is given in its place. */
export function rowsOf(name, file = new URL(`${name}.jsonl`, import.meta.url)) {
  const lines = readFileSync(file, 'utf8').trim()
  return lines.split('\n').map((line) => JSON.parse(line))
}
