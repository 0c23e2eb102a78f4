/** The import rule of docs/architecture.md, over type imports too. The build and one test both hold the source to it. */
import { readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'

const KIT = 'features/_kit/'
const PUBLIC = `${KIT}index.ts`
const UPGRADE = "import from dsh-proctor/kit instead: replace each './_kit/…' path with 'dsh-proctor/kit'"

/** What each layer may import, beside itself. */
const BELOW: Record<string, readonly string[]> = {
  base: [],
  shell: ['base'],
  language: ['base'],
  proof: ['base', 'shell', 'language'],
  api: ['base', 'shell', 'language', 'proof'],
  ui: ['base', 'proof', 'api'],
  runtime: ['base', 'shell', 'language', 'proof', 'api'],
  dsh: ['base', 'shell', 'language', 'proof', 'api', 'runtime'],
}
const ENTRY_POINTS = [
  PUBLIC,
  ...['base', 'shell', 'language', 'proof', 'api', 'ui'].map((one) => `${KIT}${one}/index.ts`),
]

/** The source files that each source file imports, by their paths from the root. */
export type Imports = ReadonlyMap<string, readonly string[]>

/** Reads the imports of everything in `features/`. */
export function readImports(root: string): Imports {
  const files = readdirSync(join(root, 'features'), { recursive: true, encoding: 'utf8' })
    .map((file) => posix.join('features', file.replaceAll('\\', '/')))
    .filter((file) => /\.(?:tsx?|mjs)$/.test(file))
  const importsOf = (file: string): string[] =>
    [...readFileSync(join(root, file), 'utf8').matchAll(/(?:\bfrom |\bimport[ (])['"](\.[^'"]+|dsh-proctor\/kit)['"]/g)]
      .map(([, name = '']) => (name.startsWith('.') ? posix.join(posix.dirname(file), name) : PUBLIC))
      .filter((target) => files.includes(target) || (featureOf(file) !== undefined && target.startsWith(KIT)))
  return new Map(files.map((file) => [file, importsOf(file)]))
}

/** The feature that a file belongs to, or undefined for a file of the kit. */
export function featureOf(file: string): string | undefined {
  return file.startsWith(KIT) ? undefined : file.split('/')[1]?.replace(/\.\w+$/, '')
}

const layerOf = (file: string): string => file.slice(KIT.length).split('/')[0] ?? ''

function objection(file: string, target: string): string | undefined {
  const feature = featureOf(file)
  if (featureOf(target) !== undefined)
    return featureOf(target) === feature ? undefined : 'what two features share belongs in the kit'
  if (feature !== undefined) return ENTRY_POINTS.includes(target) ? undefined : UPGRADE
  const [from, to] = [layerOf(file), layerOf(target)]
  return file === PUBLIC || from === to || BELOW[from]?.includes(to) ? undefined : `${from} may not import ${to}`
}

function findCircles(imports: Imports): string[] {
  const circles: string[] = []
  const done = new Set<string>()
  function visit(file: string, path: readonly string[]): void {
    if (path.includes(file)) circles.push(`${file}: it is in a circle: ${path.slice(path.indexOf(file)).join(' → ')}`)
    if (done.has(file)) return
    done.add(file)
    for (const target of imports.get(file) ?? []) visit(target, [...path, file])
  }
  for (const file of imports.keys()) visit(file, [])
  return circles
}

/** Every import that goes upwards, sideways or round, each as one line that begins with the file. */
export function findBadImports(imports: Imports): string[] {
  const crossings = [...imports].flatMap(([file, targets]) =>
    targets.flatMap((target) => {
      const why = objection(file, target)
      return why ? `${file}: it imports ${target}; ${why}` : []
    }),
  )
  return [...new Set([...crossings, ...findCircles(imports)])]
}
