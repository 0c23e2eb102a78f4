/** Tells from its imports whether a test file needs DSH. */
import { readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

/** The two modules that start DSH: in the test's process, and as its child. */
const STARTS_DSH = /[\\/]support[\\/](?:in-process|installed)\.ts$/

/** The paths of a project's test files. */
export function testFiles(root: string): string[] {
  return [...new Bun.Glob('**/*.test.ts').scanSync({ cwd: join(root, 'tests'), absolute: true })]
}

/** Whether a file imports, directly or through others, a module that starts DSH. */
export function needsDsh(file: string): boolean {
  const reached = new Set([file])
  for (const path of reached) {
    if (STARTS_DSH.test(path)) return true
    for (const imported of importsOf(path)) reached.add(imported)
  }
  return false
}

const transpiler = new Bun.Transpiler({ loader: 'ts' })

/** The modules among the tests that a file imports. The product never imports from there. */
function importsOf(file: string): string[] {
  return transpiler
    .scanImports(readFileSync(file))
    .filter(({ path }) => path.startsWith('.') && path.endsWith('.ts'))
    .map(({ path }) => resolve(dirname(file), path))
    .filter((path) => /[\\/]tests[\\/]/.test(path))
}
