/** Ways to break a store, and what the fault tests share. */
import { expect } from 'bun:test'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../features/_kit/base/digest.ts'
import { fail, missing, openStore, promote } from './lessons.ts'
import { PATH } from './paths.ts'
import { later, storeFolder, until } from './scratch.ts'

export const EVERYTHING = {
  pua: { enabled: true, integrityGuard: true, subagents: true },
  ponytail: { mode: 'full' },
  router: { mode: 'on' },
}
export const LESSON = 'Use python3 in this project.'

export const storeIn = (home) => join(home, 'proctor/proctor.db')
export const fingerprint = (path) => digest(readFileSync(path, 'base64'))
export const count = (text, part) => text.split(part).length - 1

/** Runs `use` on a home's store, through a connection of its own. */
export function withStore(home, use) {
  const store = openStore(join(home, 'proctor'))
  try {
    return use(store)
  } finally {
    store.close()
  }
}

/** Gives a home a store with one promoted lesson. */
export function taught(home = storeFolder()) {
  withStore(home, (store) =>
    store.transaction((sql) => promote(sql, fail(sql, missing('python'), { times: 5 }), { words: LESSON })),
  )
  return home
}

/** Runs a module under Node, with the kit's `Store` in scope. */
export function underNode(source) {
  const store = JSON.stringify(join(import.meta.dirname, '../../features/_kit/base/store.ts'))
  const lead = `import { createRequire } from 'node:module'; import { Store } from ${store}
    globalThis.require = createRequire(${store})`
  const child = Bun.spawn(['node', '--no-warnings', '--input-type=module', '-e', `${lead}\n${source}`], {
    env: { ...process.env, PATH },
    stdin: 'pipe',
    stdout: 'pipe',
  })
  const kill = async () => {
    child.kill('SIGKILL')
    await child.exited
  }
  later(kill)
  const reader = child.stdout.getReader()
  return { child, kill, next: async () => Buffer.from((await reader.read()).value ?? []).toString() }
}

async function lock(path, sql) {
  const holder = underNode(`globalThis.db = new (require('node:sqlite').DatabaseSync)(${JSON.stringify(path)})
    db.exec('${sql}'); console.log('held'); process.stdin.resume()`)
  expect(await holder.next()).toBe('held\n')
  return holder.kill
}

function patch(path, change) {
  const before = readFileSync(path)
  const bytes = Buffer.from(before)
  writeFileSync(path, change(bytes) ?? bytes)
  return () => writeFileSync(path, before)
}

/** Each fault: what the message names, and how to bring it on. That resolves to what mends it. */
export const STORE_FAULTS = {
  'not a database': ['not a database', (path) => patch(path, (bytes) => bytes.fill('junk'))],
  'cut short': ['malformed', (path) => patch(path, (bytes) => bytes.subarray(0, 5000))],
  // The second page is the table of values.
  'damaged inside': ['malformed', (path) => patch(path, (bytes) => bytes.fill(0xff, 4096, 8192))],
  'locked for writing': ['locked', (path) => lock(path, 'BEGIN IMMEDIATE')],
  'locked outright': ['locked', (path) => lock(path, 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE')],
  // File modes do not bind root. SQLite opens a file read-only if its header has a later write version.
  'read-only': ['readonly', (path) => patch(path, (bytes) => bytes.fill(3, 18, 19))],
  'of a newer format': ['upgrade the plugin', (path) => patch(path, (bytes) => void bytes.writeUInt32BE(99, 60))],
}

export const breakStore = (home, fault) => STORE_FAULTS[fault][1](storeIn(home))

/** The process id that a command has left in a file. */
export const pidIn = (cwd, name = 'pid.log') =>
  until(() => existsSync(join(cwd, name)) && Number(readFileSync(join(cwd, name), 'utf8')))

/** A zombie that nobody has reaped counts as gone. */
export const isAlive = (pid) =>
  /^\s*[^Z\s]/.test(Bun.spawnSync(['ps', '-o', 'stat=', '-p', `${pid}`]).stdout.toString())

/** In every request, each tool call is followed at once by its result, as DeepSeek's API insists. */
export function expectPaired(requests) {
  for (const { messages } of requests.map(({ body }) => body)) {
    for (const [at, { tool_calls: calls = [] }] of messages.entries()) {
      const answers = messages.slice(at + 1, at + 1 + calls.length)
      expect(answers.map(({ tool_call_id }) => tool_call_id)).toEqual(calls.map(({ id }) => id))
    }
  }
}

/** Nothing was disabled, skipped or lost. */
export function expectSound({ printed, requests }) {
  expect(printed.filter((line) => /disabled|fault|store/.test(line))).toEqual([])
  expectPaired(requests)
}

/** A model step that waits: `reached` resolves when the request arrives, and `release` answers it. */
export function gate(step = 'Done.') {
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()]
  later(() => released.resolve(step))
  return {
    reached: reached.promise,
    release: () => released.resolve(step),
    step(request) {
      reached.resolve(request)
      return released.promise
    },
  }
}
