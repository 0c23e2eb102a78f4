/** Finds the statements that a failure's stack points at. Node prints an assertion's values, but not its source. */
import type { SourceAt } from '../base/secrets/comparisons.ts'
import { resolvePath } from './paths.ts'
import type { Plan } from './plan.ts'

const FRAME = /(?:^|[\s(])(?:file:\/\/)?([^\s():]{1,300}\.[a-z]{1,4}):(\d{1,6}):\d{1,4}\b/
const MAX_FILES = 8
const MAX_LINES = 4
const MAX_CHARS = 1000

/** Reads the source behind the lines of one command's output, from the first few files that they name. */
export function framesOf({ steps, context: { read } }: Plan): SourceAt | undefined {
  if (!read) return undefined
  const files = new Map<string, string[] | undefined>()
  return (line) => {
    const [, file, number] = FRAME.exec(line.slice(0, MAX_CHARS)) ?? []
    if (!file || file.includes('node_modules/')) return undefined
    if (!files.has(file) && files.size < MAX_FILES)
      files.set(file, read(resolvePath(steps.at(-1)?.dir ?? '.', file))?.split('\n'))
    const lines = files.get(file)?.slice(Number(number) - 1, Number(number) - 1 + MAX_LINES) ?? []
    const last = lines.findIndex((text) => !/[(,]\s*$/.test(text))
    return lines
      .slice(0, last < 0 ? undefined : last + 1)
      .join('\n')
      .slice(0, MAX_CHARS)
  }
}
