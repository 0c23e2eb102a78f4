/** Runs checks and Git outside DSH, with no sandbox. */
import { execFile, spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { attempt, type RunProgram } from '../_kit/proof/index.ts'
import type { ShellResult } from '../_kit/shell/index.ts'

/** How much of a check's output is kept, from its end. */
const MAX_OUTPUT = 4 * 2 ** 20
/** How long a check has to tidy up once it is told to stop, and how long its last output is waited for. */
const GRACE_MS = 2000
/** A hook that starts the program sets these for its own repository, and they would lead a check's Git astray. */
const OF_A_HOOK = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX)$/

const inherited = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_A_HOOK.test(name)))

export const runProgram: RunProgram = ({ argv: [name = '', ...args], env, input, maxBytes, isBinary }) =>
  new Promise((resolve, reject) => {
    const options = { env: { ...inherited(), ...env }, maxBuffer: maxBytes, encoding: 'buffer' } as const
    const child = execFile(name, args, options, (error, stdout) => {
      const exitCode = error ? error.code : 0
      if (typeof exitCode === 'number') resolve({ exitCode, stdout: stdout.toString(isBinary ? 'base64' : 'utf8') })
      else reject(error)
    })
    child.stdin?.on('error', () => undefined).end(input)
  })

/** Checks are written for the shell that DSH uses. A small container has only `sh`. */
function shell(): [string, ...string[]] {
  if (process.platform === 'win32') return ['pwsh', '-NoProfile', '-NonInteractive', '-Command']
  const hasBash = process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, 'bash')))
  return [hasBash ? 'bash' : '/bin/sh', '-c']
}

/** Runs a command line to its end, and then ends whatever it left running. Undefined if `signal` stopped it. */
export function runShell(
  command: string,
  cwd: string,
  seconds: number,
  signal: AbortSignal,
): Promise<ShellResult | undefined> {
  if (signal.aborted) return Promise.resolve(undefined)
  const [name, ...args] = shell()
  const env = { ...inherited(), NO_COLOR: '1' }
  const child = spawn(name, [...args, command], {
    cwd,
    env,
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const streams = [child.stdout, child.stderr].map((stream) => {
    const read = { text: '', size: 0 }
    stream.setEncoding('utf8').on('data', (text: string) => {
      read.size += text.length
      read.text = read.text.length > 2 * MAX_OUTPUT ? read.text.slice(-MAX_OUTPUT) + text : read.text + text
    })
    return read
  })
  const send = (how: NodeJS.Signals): unknown =>
    attempt(() => child.pid && process.kill(-child.pid, how)) ?? child.kill(how)
  const kill = (): unknown => send('SIGKILL')
  function stop(): void {
    send('SIGTERM')
    setTimeout(kill, GRACE_MS).unref()
  }
  const deadline = AbortSignal.timeout(seconds * 1000)
  for (const cause of [signal, deadline]) cause.addEventListener('abort', stop)
  process.once('exit', kill)
  return new Promise((resolve, reject) => {
    let timedOut = false
    child.once('error', reject).once('exit', () => {
      timedOut = deadline.aborted
      for (const cause of [signal, deadline]) cause.removeEventListener('abort', stop)
      process.off('exit', kill)
      kill()
      // A daemon that left the group may hold the pipes open for ever.
      setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], GRACE_MS).unref()
    })
    child.once('close', (exitCode) => {
      const output = streams.flatMap(({ text }) => text.slice(-MAX_OUTPUT) || []).join('\n')
      const truncated = streams.some(({ size }) => size > MAX_OUTPUT)
      resolve(signal.aborted ? undefined : { exitCode: timedOut ? null : exitCode, output, timedOut, truncated })
    })
  })
}
