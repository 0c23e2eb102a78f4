import { afterAll, afterEach } from 'bun:test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PATH } from './paths.ts'
import { cleanUp, cleanUpFile, removeShared, sharedFolder } from './scratch.ts'

// The pytest plugins that a machine happens to have can take five times as long to load as pytest.
Object.assign(process.env, { LANG: 'C.UTF-8', PATH, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' })
// Each DSH, npm and dsh-proctor uses the code that earlier ones compiled, whatever its TMPDIR.
process.env.NODE_COMPILE_CACHE = join(sharedFolder(), 'compiled')
// What the `npm test` that started this run says about this project is not for the tests' projects.
for (const name of Object.keys(process.env)) if (/^npm_(?!config_registry$)/.test(name)) delete process.env[name]
for (const name of ['LC_ALL', 'PONYTAIL_DEFAULT_MODE', 'PROCTOR_TRUST', 'PROCTOR_RECEIPT']) delete process.env[name]
afterEach(cleanUp, 60_000)
afterAll(() => cleanUpFile().finally(removeShared), 60_000)

// These tests boot DSH, and Bun resets the timeout to 5 s for each file, with no setting for it in bunfig.toml.
Bun.plugin({
  name: 'timeout',
  setup(build) {
    build.onLoad({ filter: /\.test\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: `import { setDefaultTimeout as allow } from 'bun:test'; allow(180_000); ${readFileSync(path, 'utf8')}`,
    }))
  },
})
