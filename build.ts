/** Bundles the host, the program and the browser half into `lib/`, and packs the tarball into `dist/` unless `--no-pack` is given. */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, relative, resolve } from 'node:path'
import type { BuildConfig, BunPlugin } from 'bun'
import { messageOf } from './features/_kit/base/text.ts'
import { featureFiles } from './features/_kit/runtime/discover.ts'
import * as browserKit from './features/_kit/ui/public.ts'
import manifest from './package.json'
import { checkFeatures } from './scripts/check-features.ts'
import { writeKitTypes } from './scripts/kit-types.ts'

const ROOT = import.meta.dirname
const HOST_EXPORTS = ['apply', 'commands', 'settings']
const BROWSER_EXPORTS = ['ui']
/** What the kit offers that would bring TypeBox into the browser. */
const NEED_TYPEBOX = ['Type', 'pua', 'sessionId']
/** The libraries that features/_kit/base/libraries.ts loads on first use. */
const LAZY = ['diff', 'picomatch', 'smol-toml', 'unbash', 'yaml']
/** Every library in the tarball. Their licences travel with it. */
const BUNDLED = ['@sinclair/typebox', 'ignore', ...LAZY]

function fail(problems: readonly string[]): never {
  for (const problem of problems) console.error(`build: ${problem}`)
  process.exit(1)
}

/**
 * Lists the features statically, and strips each of the exports that only the other half uses. What is left may not
 * import a `foreign` name from the kit.
 */
async function half(keep: readonly string[], drop: string[], foreign: readonly string[]): Promise<BunPlugin> {
  const files = featureFiles().map(([name, path]) => {
    const source = new Bun.Transpiler({
      loader: path.endsWith('x') ? 'tsx' : 'ts',
      autoImportJSX: true,
      tsconfig: { compilerOptions: { jsx: 'react-jsx' } },
    }).transformSync(readFileSync(path))
    const exports = new Bun.Transpiler({ loader: 'js' }).scan(source).exports.filter((one) => keep.includes(one))
    return { name, path, source, exports }
  })
  const used = files.filter(({ exports }) => exports.length > 0)
  // The host also knows the features that have nothing for it, so that no dropped-in file takes one's name.
  const listed = keep === HOST_EXPORTS ? files : used
  const listing = [
    ...used.map(({ path }, index) => `import * as f${index} from ${JSON.stringify(path)}`),
    'export const discover = async () => ({',
    ...listed.map(
      (file) => `"${file.name}": { ${file.exports.map((one) => `${one}: f${used.indexOf(file)}.${one}`)} },`,
    ),
    '})',
  ].join('\n')
  const stripper = new Bun.Transpiler({
    loader: 'ts',
    exports: { eliminate: drop },
    trimUnusedImports: true,
    treeShaking: true,
  })
  const stripped = new Map<string, string>()
  for (const { path, source } of used) {
    // Only the bundler drops the functions that a removed export used, and only the transpiler then drops their imports.
    const files = { [path]: stripper.transformSync(source) }
    const { outputs } = await Bun.build({ entrypoints: [path], files, external: ['*'], target: 'node' })
    const kept = stripper.transformSync((await outputs[0]?.text()) ?? '')
    const names = [...kept.matchAll(/import \{([^}]*)\} from "dsh-proctor\/kit"/g)].flatMap(
      ([, list]) => list?.match(/\w+/g) ?? [],
    )
    const stray = names.find((name) => foreign.includes(name))
    const where = keep === BROWSER_EXPORTS ? 'browser' : 'host'
    if (stray) fail([`${relative(ROOT, path)}: ${stray} would end up in the ${where} bundle`])
    stripped.set(path, kept)
  }
  return {
    name: 'features',
    setup(build) {
      build.onLoad(
        { filter: /[\\/]features[\\/](?:_kit[\\/]runtime[\\/]discover|[^\\/]+)\.(?:tsx?|mjs)$/ },
        ({ path }) => ({
          loader: 'js',
          contents: stripped.get(path) ?? listing,
        }),
      )
    },
  }
}

/** Leaves each lazy library to its own file. */
const lazyLibraries: BunPlugin = {
  name: 'lazy',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:${LAZY.join('|')})$`) }, ({ path, kind }) =>
      kind === 'require-call' ? { path: `./${path}.cjs`, external: true } : undefined,
    )
  },
}

/** Bundles entry points. It fails, naming the importer, if the result would use a module that `isForeign`. */
async function bundle(
  entries: readonly string[],
  config: Partial<BuildConfig>,
  isForeign?: (name: string) => boolean,
): Promise<void> {
  const { success, logs, metafile } = await Bun.build({
    entrypoints: entries.map((entry) => resolve(ROOT, entry)),
    outdir: join(ROOT, 'lib'),
    throw: false,
    metafile: true,
    jsx: { runtime: 'automatic', development: false },
    ...config,
  })
  if (!success) fail(logs.map((log) => `${log.position?.file ?? entries}: ${log.message}`))
  const kept = Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file]?.bytesInOutput),
  )
  const where = config.target === 'browser' ? 'browser' : 'host'
  const strays = kept
    .filter((file) => !file.includes('node_modules'))
    .flatMap((file) =>
      (metafile?.inputs[file]?.imports ?? [])
        .map(({ original, path }) => original ?? path)
        .filter((name) => isForeign?.(name))
        .map((name) => `${file}: ${name} would end up in the ${where} bundle`),
    )
  if (strays.length > 0) fail(strays)
}

/** Lets a feature make the files that it ships, if its folder has a `prepare.ts`. */
async function prepareFeatures(): Promise<void> {
  for (const [name] of featureFiles()) {
    const path = join(ROOT, 'features', name, 'prepare.ts')
    try {
      if (existsSync(path)) await (await import(path)).prepare()
    } catch (error) {
      fail([messageOf(error)])
    }
  }
}

await prepareFeatures()
const problems = await checkFeatures(ROOT)
if (problems.length > 0) fail(problems)
rmSync(join(ROOT, 'lib'), { recursive: true, force: true })

// Chunks that the host shared with the other two would be more files for DSH to load at every start.
for (const entries of [['host.ts'], ['cli.ts', 'features/_kit/proof/thread/worker.ts']]) {
  await bundle(
    entries,
    {
      target: 'node',
      minify: true,
      // What is imported on first use gets a file of its own, which start-up never parses.
      splitting: true,
      naming: '[name].[ext]',
      plugins: [lazyLibraries, await half(HOST_EXPORTS, BROWSER_EXPORTS, Object.keys(browserKit))],
    },
    (name) => /^(?:react|@deepseek-ai\/|bun\b)/.test(name),
  )
}
for (const name of LAZY) {
  await bundle([Bun.resolveSync(name, ROOT)], { target: 'node', format: 'cjs', minify: true, naming: `${name}.cjs` })
}
await bundle(
  ['client.ts'],
  {
    target: 'browser',
    format: 'cjs',
    minify: true,
    external: ['react', 'react/jsx-runtime'],
    banner: `window.__ModuleLoader__.load({id:"${manifest.name}",factory(require){const module={exports:{}},exports=module.exports;`,
    footer: 'return module.exports}})',
    plugins: [await half(BROWSER_EXPORTS, HOST_EXPORTS, NEED_TYPEBOX)],
  },
  (name) => isBuiltin(name) || BUNDLED.some((library) => name.startsWith(library)),
)

writeKitTypes(ROOT, join(ROOT, 'lib/types'))

const notices = BUNDLED.map((name) => {
  const folder = join(ROOT, 'node_modules', name)
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry)) ?? fail([`${name} has no licence file`])
  return `# ${name}\n\n${readFileSync(join(folder, file), 'utf8')}`
})
writeFileSync(join(ROOT, 'lib/THIRD-PARTY.txt'), notices.join('\n'))

if (!process.argv.includes('--no-pack')) {
  const [dist, staged] = [join(ROOT, 'dist'), join(ROOT, 'dist/package')]
  rmSync(dist, { recursive: true, force: true })
  mkdirSync(staged, { recursive: true })
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(join(ROOT, path), join(staged, path), { recursive: true })
  // The tarball is built already, and npm warns of a `prepare` script even where it would not run it.
  const { scripts, devDependencies, allowScripts, ...shipped } = manifest
  writeFileSync(join(staged, 'package.json'), `${JSON.stringify(shipped, null, 2)}\n`)
  const pack = Bun.spawnSync([process.execPath, 'pm', 'pack', '--ignore-scripts', '--quiet', '--destination', dist], {
    cwd: staged,
  })
  rmSync(staged, { recursive: true })
  if (!pack.success) fail([`packing failed: ${pack.stderr}`])
  console.log(`dist/${manifest.name}-${manifest.version}.tgz`)
}
