/** The features that the manual shows, and the one that the manual of 0.1.0 showed. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './paths.ts'

const read = (path) => readFileSync(join(ROOT, path), 'utf8')

export const MANUAL = read('docs/writing-a-feature.md')

const blocks = (lang) => [...MANUAL.matchAll(new RegExp(`\`\`\`${lang}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code)

export const [TALLY, TICKET] = blocks('ts')
export const [FOLDERS] = blocks('tsx')
export const [TSCONFIG] = blocks('json')

/** The text of each example, by its file name. */
export const EXAMPLES = Object.fromEntries(
  readdirSync(join(ROOT, 'docs/examples')).map((file) => [file, read(`docs/examples/${file}`)]),
)

export const RELEASED = read('tests/corpora/feature-of-0.1.0.txt')

/** That feature after the changelog's one step. */
export const UPGRADED = RELEASED.replaceAll(/\.\/_kit\/[^']+/g, 'dsh-proctor/kit')
