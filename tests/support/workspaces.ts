/** A folder under a `Workspace`, with real Git, and the ways in which an agent and a person change it. */
import { execFileSync, spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { redactDeep } from '../../features/_kit/base/redact.ts'
import { Workspace } from '../../features/_kit/proof/source/workspace.ts'
import { folder, writeFiles } from './scratch.ts'

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  // Else each commit starts one more Git, which finds nothing to tidy.
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'maintenance.auto',
  GIT_CONFIG_VALUE_0: 'false',
  GIT_EDITOR: 'true',
  GIT_AUTHOR_NAME: 't',
  GIT_AUTHOR_EMAIL: 't@example.com',
  GIT_COMMITTER_NAME: 't',
  GIT_COMMITTER_EMAIL: 't@example.com',
}

/** Runs a program directly, as the workspace's `run`. */
export async function runProgram({ argv: [name, ...args], env, input, maxBytes, isBinary }) {
  const { status, stdout, error } = spawnSync(name, args, { env: { ...ENV, ...env }, input, maxBuffer: maxBytes })
  if (error) throw error
  return { exitCode: status, stdout: stdout.toString(isBinary ? 'base64' : 'utf8') }
}

export const listed = (changes) => Object.fromEntries([...changes.values()].map(({ path, how }) => [path, how]))

/**
 * A project of `files`, committed on `main` unless `git` is false, and then prepared by `setup`. The workspace is its
 * subfolder `under`, and has had its first look unless `look` is false. An action is a shell script, a function, or
 * texts by path, where null removes.
 */
export async function project(files = {}, { git = true, setup, under = '', look = true, ...options } = {}) {
  const root = folder(files)
  const originals = join(folder(), 'originals')
  const at = (path) => join(root, path)
  const act = (action) => {
    if (typeof action === 'function') return action()
    if (typeof action === 'string')
      return execFileSync('bash', ['-ec', action], { cwd: root, env: ENV, stdio: 'pipe' }).toString()
    for (const [path, text] of Object.entries(action ?? {})) {
      if (text === null) rmSync(at(path), { recursive: true, force: true })
      else writeFiles(root, { [path]: text })
    }
  }
  if (git) act('git init -q -b main; git add -A; git commit -q --allow-empty -m first')
  act(setup)
  const open = (saved) => new Workspace(at(under), { originals, exclude: [], run: runProgram, ...options, saved })
  const by = (actor) => async (action) => {
    act(action)
    return listed((await made.workspace.look(actor)).changes)
  }
  const made = {
    root,
    originals,
    at,
    act,
    open,
    workspace: open(),
    agent: by('agent'),
    person: by('others'),
    check: by('check'),
    source: () => made.workspace.source,
    original: (path) => made.workspace.original(path),
    async tool(path, text) {
      await made.workspace.watch(at(path))
      act({ [path]: text })
      return listed((await made.workspace.note(at(path))).changes)
    },
    /** Goes on from what the store would give back. */
    restart() {
      made.workspace = open(JSON.parse(JSON.stringify(redactDeep(made.workspace.save()))))
    },
  }
  if (look) await made.workspace.look('others')
  return made
}
