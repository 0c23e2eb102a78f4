/** Writes the declarations of `dsh-proctor/kit`, with those of TypeBox, so that they need no other package. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative, sep } from 'node:path'

const IMPORT = /(\bfrom |\bimport\()['"](\.[^'"]+|@sinclair\/typebox)['"]/g

/** Has `tsc` declare the kit's entry point, and all that it imports, in `folder`. */
function declare(root: string, folder: string): void {
  const project = join(folder, 'tsconfig.json')
  const kit = join(root, 'features/_kit')
  const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true }
  const compilerOptions = { ...emit, rootDir: kit, outDir: folder, typeRoots: [join(root, 'node_modules/@types')] }
  const files = [join(kit, 'index.ts')]
  writeFileSync(project, JSON.stringify({ extends: join(root, 'tsconfig.json'), compilerOptions, files, include: [] }))
  const tsc = Bun.spawnSync([process.execPath, join(root, 'node_modules/typescript/bin/tsc'), '-p', project])
  if (!tsc.success) throw new Error(`tsc could not declare the kit: ${tsc.stdout}${tsc.stderr}`)
}

/** Fills `target` with `index.d.ts` and the declarations that it reaches. */
export function writeKitTypes(root: string, target: string): void {
  const declared = mkdtempSync(join(tmpdir(), 'proctor-types-'))
  const typebox = join(root, 'node_modules/@sinclair/typebox/build/esm')

  /** Copies a declaration file, then each that it imports. */
  function copy(from: string, to: string): void {
    if (existsSync(to)) return
    const imported: [from: string, to: string][] = []
    const text = readFileSync(from, 'utf8').replace(IMPORT, (_all, keyword: string, name: string) => {
      const [source, destination] = name.startsWith('.')
        ? [join(dirname(from), name), join(dirname(to), name)]
        : [join(typebox, 'index.mjs'), join(target, 'typebox/index.mjs')]
      const declarationOf = (path: string): string => path.replace(/\.(m?)[jt]sx?$/, '.d.$1ts')
      imported.push([declarationOf(source), declarationOf(destination)])
      const way = relative(dirname(to), destination).replaceAll(sep, '/')
      return `${keyword}'${way.startsWith('.') ? '' : './'}${way.replace(/\.tsx?$/, '.js')}'`
    })
    mkdirSync(dirname(to), { recursive: true })
    writeFileSync(to, text)
    for (const pair of imported) copy(...pair)
  }

  try {
    declare(root, declared)
    copy(join(declared, 'index.d.ts'), join(target, 'index.d.ts'))
  } finally {
    rmSync(declared, { recursive: true, force: true })
  }
}
