/** Finds what is wrong with the features before they are bundled, so that it is named by the build and not in DSH. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import type { Feature } from '../features/_kit/api/feature.ts'
import { messageOf } from '../features/_kit/base/text.ts'
import { findProblems } from '../features/_kit/runtime/catalog.ts'
import { featureFiles } from '../features/_kit/runtime/discover.ts'
import type { HostPort } from '../features/_kit/runtime/ports.ts'
import { Clash } from '../features/_kit/runtime/registry.ts'
import { Runtime } from '../features/_kit/runtime/runtime.ts'
import { findBadImports, readImports } from './import-rule.ts'

/** Endpoints and sections are named inside `apply`, so each is applied once, in a home of its own and with no DSH. */
async function findClashes(features: Record<string, Feature>, fileOf: (name: string) => string): Promise<string[]> {
  const home = mkdtempSync(join(tmpdir(), 'proctor-build-'))
  const runtime = new Runtime({ home, headless: false, print() {} } as Partial<HostPort> as HostPort, features, {})
  const clashes: string[] = []
  for (const [name, { apply }] of Object.entries(features)) {
    try {
      await apply?.(runtime.kitFor({ name }))
    } catch (error) {
      // Anything else may be for want of DSH, and there it disables only this feature.
      if (error instanceof Clash) clashes.push(`${fileOf(name)}: ${error.message}`)
    }
  }
  await runtime.dispose()
  rmSync(home, { recursive: true, force: true })
  return clashes
}

/** Every problem, as one line that begins with the file. */
export async function checkFeatures(root: string): Promise<string[]> {
  const files = new Map(featureFiles())
  const fileOf = (name: string): string => relative(root, files.get(name) ?? name)
  const badImports = findBadImports(readImports(root))
  if (badImports.length > 0) return badImports
  const features: Record<string, Feature> = {}
  for (const [name, path] of featureFiles()) {
    if (name in features) return [`${relative(root, path)}: another file is the feature ${name} too`]
    try {
      features[name] = await import(path)
    } catch (error) {
      return [`${fileOf(name)}: ${messageOf((error as AggregateError).errors?.[0] ?? error)}`]
    }
  }
  const problems = findProblems(features, fileOf)
  return problems.length > 0 ? problems : findClashes(features, fileOf)
}
