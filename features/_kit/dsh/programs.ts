/** Runs the plugin's own read-only programs, such as Git, in DSH's shell under a session's sandbox. */

import type { RunProgram } from '../proof/source/git.ts'
import { quoteWord } from '../shell/quote.ts'
import { runInShell } from './shell.ts'
import type { Context, RawAgent } from './types.ts'

const TIMEOUT_MS = 20_000

/** A command line that gives a program exactly these arguments. DSH's shell is PowerShell on Windows, and else Bash. */
export function commandLine(argv: readonly string[], platform = process.platform): string {
  if (platform !== 'win32') return argv.map(quoteWord).join(' ')
  // PowerShell takes typographic quotes for plain ones.
  return `& ${argv.map((word) => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`).join(' ')}; exit $LASTEXITCODE`
}

/** How a workspace runs programs for this agent. The sandbox is the session's at the time of each call. */
export function programRunner(ctx: Context, agent: RawAgent, workdir: string): RunProgram {
  return async ({ argv, env, input, maxBytes, isBinary }) => {
    const command = isBinary ? `set -o pipefail; ${commandLine(argv)} | base64` : commandLine(argv)
    const request = { command, env, workdir, timeoutMs: TIMEOUT_MS }
    const result = await runInShell(ctx, agent, { ...request, stdin: input || undefined, stdoutMaxBytes: maxBytes })
    if (result.exitCode === null) throw new Error(`${argv[0]} did not run`)
    if (result.stdout.truncated) throw new Error(`the output of ${argv[0]} was cut`)
    return { exitCode: result.exitCode, stdout: result.stdout.text }
  }
}
