/** Bundles the host and browser halves into `lib/`, and packs the tarball into `dist/` unless `--no-pack` is given. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, resolve } from 'node:path'
import type { BuildConfig, BunPlugin } from 'bun'
import type { Feature } from './features/_kit/api/feature.ts'
import { messageOf } from './features/_kit/base/text.ts'
import { findProblems } from './features/_kit/runtime/catalog.ts'
import { featureFiles } from './features/_kit/runtime/discover.ts'
import manifest from './package.json'
import { fillPonytail } from './scripts/ponytail.ts'

const ROOT = import.meta.dirname
const HOST_EXPORTS = ['apply', 'commands', 'settings']
const BROWSER_EXPORTS = ['ui']
/** The libraries that features/_kit/base/libraries.ts loads on first use. */
const LAZY = ['diff', 'picomatch', 'smol-toml', 'unbash', 'yaml']
/** Every library in the tarball. Their licences travel with it. */
const BUNDLED = ['@sinclair/typebox', 'ignore', ...LAZY]

function fail(problems: readonly string[]): never {
  for (const problem of problems) console.error(`build: ${problem}`)
  process.exit(1)
}

/** Imports each feature, so that a file which does not load or declares nonsense is named here and not in DSH. */
async function checkFeatures(): Promise<void> {
  const features: Record<string, Feature> = {}
  for (const [name, path] of featureFiles()) {
    try {
      features[name] = await import(path)
    } catch (error) {
      fail([`features/${name}.ts: ${messageOf((error as AggregateError).errors?.[0] ?? error)}`])
    }
    const imports = new Bun.Transpiler({ loader: 'ts' }).scanImports(readFileSync(path))
    const other = imports.find((entry) => /^\.\/[^_][^/]*$/.test(entry.path))
    if (other) fail([`features/${name}.ts: it imports ${other.path}; what two features share belongs in the kit`])
  }
  const problems = findProblems(features)
  if (problems.length > 0) fail(problems)
}

/** Lists the features statically, and strips each of the exports that only the other half uses. */
async function half(keep: readonly string[], drop: string[]): Promise<BunPlugin> {
  const files = featureFiles().map(([name, path]) => {
    const source = readFileSync(path, 'utf8')
    const exports = new Bun.Transpiler({ loader: 'ts' }).scan(source).exports.filter((one) => keep.includes(one))
    return { name, path, source, exports }
  })
  const used = files.filter(({ exports }) => exports.length > 0)
  const listing = [
    ...used.map(({ path }, index) => `import * as f${index} from ${JSON.stringify(path)}`),
    'export const discover = async () => ({',
    ...used.map(({ name, exports }, index) => `"${name}": { ${exports.map((one) => `${one}: f${index}.${one}`)} },`),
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
    stripped.set(path, stripper.transformSync((await outputs[0]?.text()) ?? ''))
  }
  return {
    name: 'features',
    setup(build) {
      build.onLoad({ filter: /[\\/]features[\\/](?:_kit[\\/]runtime[\\/]discover|[^\\/]+)\.ts$/ }, ({ path }) => ({
        loader: 'js',
        contents: stripped.get(path) ?? listing,
      }))
    },
  }
}

/** Fails the build when a half reaches a module of the other, naming the file that imports it. */
function forbid(isForeign: (specifier: string) => boolean, where: string): BunPlugin {
  return {
    name: 'forbid',
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
        if (isForeign(path)) fail([`${importer.slice(ROOT.length + 1)}: ${path} would end up in the ${where} bundle`])
        return undefined
      })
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

async function bundle(entry: string, config: Partial<BuildConfig>): Promise<void> {
  const result = await Bun.build({
    entrypoints: [resolve(ROOT, entry)],
    outdir: join(ROOT, 'lib'),
    throw: false,
    ...config,
  })
  if (!result.success) fail(result.logs.map((log) => `${log.position?.file ?? entry}: ${log.message}`))
}

try {
  fillPonytail()
} catch (error) {
  fail([messageOf(error)])
}
await checkFeatures()
rmSync(join(ROOT, 'lib'), { recursive: true, force: true })

await bundle('host.ts', {
  target: 'node',
  minify: true,
  plugins: [
    lazyLibraries,
    await half(HOST_EXPORTS, BROWSER_EXPORTS),
    forbid((name) => /^(?:react|@deepseek-ai\/|bun\b)/.test(name), 'host'),
  ],
})
for (const name of LAZY) {
  await bundle(Bun.resolveSync(name, ROOT), { target: 'node', format: 'cjs', minify: true, naming: `${name}.cjs` })
}
await bundle('client.ts', {
  target: 'browser',
  format: 'cjs',
  minify: true,
  external: ['react'],
  banner: `window.__ModuleLoader__.load({id:"${manifest.name}",factory(require){const module={exports:{}},exports=module.exports;`,
  footer: 'return module.exports}})',
  plugins: [
    await half(BROWSER_EXPORTS, HOST_EXPORTS),
    forbid((name) => isBuiltin(name) || /^(?:@sinclair|yaml|unbash)/.test(name), 'browser'),
  ],
})

const notices = BUNDLED.map((name) => {
  const folder = join(ROOT, 'node_modules', name)
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry)) ?? fail([`${name} has no licence file`])
  return `# ${name}\n\n${readFileSync(join(folder, file), 'utf8')}`
})
writeFileSync(join(ROOT, 'lib/THIRD-PARTY.txt'), notices.join('\n'))

if (!process.argv.includes('--no-pack')) {
  const dist = join(ROOT, 'dist')
  rmSync(dist, { recursive: true, force: true })
  mkdirSync(dist)
  const pack = Bun.spawnSync([process.execPath, 'pm', 'pack', '--ignore-scripts', '--quiet', '--destination', dist], {
    cwd: ROOT,
  })
  if (!pack.success) fail([`packing failed: ${pack.stderr}`])
  console.log(`dist/${manifest.name}-${manifest.version}.tgz`)
}
