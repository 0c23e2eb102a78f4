/** Finds the features in the folder. The build replaces this module with the same list as static imports. */
import { readdirSync } from 'node:fs'
import { join, parse } from 'node:path'
import type { Feature } from '../api/feature.ts'

const FOLDER = join(import.meta.dirname, '../..')

/** The path of each feature file, by the feature's name. Names that begin with `_` are not features. */
export function featureFiles(): [name: string, path: string][] {
  const files = readdirSync(FOLDER).filter((file) => /^[^_.].*(?<!\.d)\.(?:tsx?|mjs)$/.test(file))
  return files
    .map((file): [string, string] => [parse(file).name, join(FOLDER, file)])
    .sort(([a], [b]) => (a < b ? -1 : 1))
}

/** Imports every feature. */
export async function discover(): Promise<Record<string, Feature>> {
  return Object.fromEntries(await Promise.all(featureFiles().map(async ([name, path]) => [name, await import(path)])))
}
