/** The packed tarball, installed in a throwaway DSH home and run by the real `dsh` under Node. */
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { startModel } from './model.ts'
import { DSH_BIN, PATH, ROOT, TESTING } from './paths.ts'
import { folder, later, sharedFolder, until } from './scratch.ts'
import { webClient } from './web-client.ts'

/** Until a scripted model says otherwise, DSH's model and search point at a closed port on loopback. */
const OFFLINE = {
  DEEPSEEK_BASE_URL: 'http://127.0.0.1:9',
  DEEPSEEK_SEARCH_BASE_URL: 'http://127.0.0.1:9',
  DSH_TELEMETRY_DISABLED: '1',
}

const off = (...ids) => ids.map((id) => ({ id, disabled: true }))
/** Other providers' models and telemetry: no test uses them, and they are two thirds of the files that DSH loads. */
const UNUSED_ROWS = off('llm-pi-ai', 'session-telemetry-otel')
/** The schemas of the page's calls, of which a headless run has none. */
const PAGE_ROWS = off('typert-loader')

function mustRun(command, options) {
  const { success, stdout, stderr } = Bun.spawnSync(command, options)
  if (!success) throw new Error(`${command.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout.toString()
}

/** The homes that `leanHome` gave out. On any other, and on another release, DSH runs with all its rows. */
const leanHomes = new Set()

/** A shared folder, which `fill` makes for the first to ask. It gets its name, as a link, only when it is whole. */
function madeOnce(name, fill) {
  const link = join(sharedFolder(), name)
  if (existsSync(link)) return link
  const made = mkdtempSync(`${link}-`)
  fill(made)
  try {
    symlinkSync(made, link)
  } catch (error) {
    if (error.code !== 'EEXIST') throw error
  }
  return link
}

/** Copies the sources to `target`, where they can be changed and built without touching the checkout. */
export function copySources(target) {
  const skipped = ['.git', '.runtime', 'node_modules', 'dist', 'lib', 'tests']
  for (const name of readdirSync(ROOT).filter((entry) => !skipped.includes(entry)))
    cpSync(join(ROOT, name), join(target, name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(target, 'node_modules'))
  return target
}

const tarballIn = (root) => join(root, 'dist', readdirSync(join(root, 'dist'))[0])

/** Builds the sources in `root`, and returns the tarball's path. */
export function build(root) {
  mustRun([process.execPath, 'build.ts'], { cwd: root })
  return tarballIn(root)
}

/** The tarball of the sources as they are now, built once a run. */
export const tarball = () => tarballIn(madeOnce('build', (root) => build(copySources(root))))

/** Runs `dsh plugin --profile <profile> …` on a home. */
export function plugin(home, profile, ...args) {
  return mustRun(['node', DSH_BIN, 'plugin', '--profile', profile, ...args], {
    cwd: home,
    env: { ...process.env, ...OFFLINE, PATH, DSH_HOME: home },
  })
}

/** An empty DSH home, on which a test's DSH leaves out the rows that no test uses. */
export function leanHome() {
  const home = folder()
  if (TESTING && !process.env.DSH_DIR) leanHomes.add(home)
  return home
}

/**
 * A new DSH home with the plugin installed in one profile. In a test the plugin's own folder is a link to one that all
 * homes share, so that Node compiles it once. Ask for a home with its `own` to change or remove those files.
 */
export function installedHome(profile = 'headless', { own = !TESTING } = {}) {
  const template = realpathSync(madeOnce(profile, (home) => plugin(home, profile, 'add', tarball())))
  const home = leanHome()
  const installed = (root) => join(root, 'profiles', profile, 'node_modules/dsh-proctor')
  const filter = (path) => own || path !== installed(template)
  cpSync(template, home, { recursive: true, verbatimSymlinks: true, filter })
  if (!own) symlinkSync(installed(template), installed(home))
  return home
}

/** DSH links each of its hundreds of packages into a home at every start, unless it finds the links there. */
function shareLinks(home) {
  const [links, own] = [join(sharedFolder(), 'links/node_modules'), join(home, 'profiles/node_modules')]
  mkdirSync(links, { recursive: true })
  if (!existsSync(own)) symlinkSync(links, own)
}

function launch(
  profile,
  args,
  { script = [], files, config, patches = [], env, home = installedHome(profile), cwd = folder(files) },
) {
  const model = startModel(script)
  later(model.stop)
  if (leanHomes.has(home)) shareLinks(home)
  const scratch = folder()
  const unused = [...UNUSED_ROWS, ...(profile === 'headless' ? PAGE_ROWS : [])]
  const rows = [...(leanHomes.has(home) ? unused : []), ...(config ? [{ id: 'proctor', config }] : []), ...patches]
  writeFileSync(join(scratch, 'patch.yml'), JSON.stringify(rows))
  const receiptFile = join(scratch, 'receipt.json')
  const child = Bun.spawn(
    [
      'node',
      DSH_BIN,
      '--profile',
      profile,
      ...(rows.length > 0 ? ['--patch', join(scratch, 'patch.yml')] : []),
      ...args,
    ],
    {
      cwd,
      env: {
        ...process.env,
        LANG: 'C.UTF-8',
        ...model.env,
        PATH,
        DSH_HOME: home,
        PROCTOR_RECEIPT: receiptFile,
        ...env,
      },
      stdout: 'pipe',
      stderr: 'pipe',
    },
  )
  const stop = async () => {
    child.kill()
    await child.exited
  }
  later(stop)
  return { child, model, requests: model.requests, home, cwd, receiptFile, stop }
}

/** Starts a headless task. `done` resolves to its exit code, streams and receipt file. */
export function startHeadless(task, options = {}) {
  const run = launch('headless', [task], options)
  const { child, receiptFile } = run
  const done = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]).then(([code, stdout, stderr]) => {
    const receipt = existsSync(receiptFile) ? JSON.parse(readFileSync(receiptFile, 'utf8')) : undefined
    return { ...run, code, stdout, stderr, receipt }
  })
  return { ...run, done }
}

/** Runs a headless task to its end. */
export const headless = (task, options) => startHeadless(task, options).done

/** Starts the web profile on loopback, with a client for the calls that its page makes. */
export async function web(options = {}) {
  const probe = Bun.serve({ hostname: '127.0.0.1', port: options.port ?? 0, fetch: () => new Response() })
  const { port } = probe
  await probe.stop()
  const run = launch('web', ['--no-open', '--port', String(port)], options)
  const url = `http://127.0.0.1:${port}`
  const stderr = run.child.stderr.text()

  const stdout = []
  void run.child.stdout.pipeTo(new WritableStream({ write: (chunk) => void stdout.push(chunk) }))
  const ready = (probe) =>
    until(async () => {
      if (run.child.exitCode !== null) throw new Error(`dsh web exited:\n${await stderr}`)
      return probe()
    }, 'dsh web')

  /** The address to open in a browser, with the launch token of a later release. */
  const entry = await ready(() => /dsh web: (http\S+)\s/.exec(Buffer.concat(stdout).toString())?.[1])
  const { later: isLater, post, api, history } = await webClient(entry)
  await ready(() => api('session.list').catch(() => undefined))
  if (!isLater) await api('settings.update', { ns: 'ui-onboarding', patch: { welcomeNoticeVersion: '2026-08-13.1' } })
  const { workspaceId } = (await api('workspace.create', { path: run.cwd })).workspace

  function attach(sessionId) {
    const events = () => history(sessionId)
    const lastTurn = async () => (await events()).findLast(({ type }) => type === 'turn/end')?.seq ?? -1
    const isIdle = async () => !(await api('session.list')).items.find((one) => one.sessionId === sessionId)?.running
    const idle = () => until(isIdle, 'idle')
    const start = async (line) =>
      (await api('commands/execute', { args: { agentId: sessionId, line, images: [] } }))?.result
    return {
      sessionId,
      events,
      idle,
      /** Runs a command without waiting for a turn that it starts. */
      start,
      async command(line) {
        const result = await start(line)
        await idle()
        return result
      },
      async prompt(text) {
        const before = await lastTurn()
        await api('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
        // The log is costly to fetch, so it is not asked for while the turn runs.
        await until(async () => (await isIdle()) && (await lastTurn()) > before, 'the turn')
        await idle()
      },
    }
  }
  const open = async (agentPreset) => attach((await api('session.create', { workspaceId, agentPreset })).sessionId)
  /** Calls one of the plugin's endpoints: `{value}` or `{refusal}`. */
  const rpc = (name, payload) => api(name, payload, '/proctor')
  return { ...run, url, entry, port, stderr, post, api, rpc, open, attach }
}
