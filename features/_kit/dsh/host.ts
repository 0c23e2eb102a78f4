/** The DSH process as a whole: its home, its profile, its streams and its exit code. */
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { reserveHome } from '../base/off-limits.ts'
import type { Context, Services } from './types.ts'

function failExit(code: number): void {
  if (code === 0) process.exitCode = 1
}

export class Host {
  /** The plugin's folder in the DSH home. */
  readonly home: string
  /** Commands that could not be registered because another plugin has the name. */
  readonly takenCommands: string[] = []
  /** Writes a line to stderr. DSH's logger prints nothing on headless. */
  readonly print: (line: string) => void
  /** DSH's own context, for the adapter's modules only. */
  readonly ctx: Context
  #startup: Services['headlessStartup'] | undefined

  constructor(ctx: Context, print = (line: string): void => void process.stderr.write(`${line}\n`)) {
    this.print = print
    this.ctx = ctx
    this.home = ctx.get('dshHomePath')?.('proctor') ?? join(process.env.DSH_HOME ?? join(homedir(), '.dsh'), 'proctor')
    reserveHome(dirname(this.home))
  }

  /** Remembered, since the service that shows it may come after we load and go before we unload. */
  get headless(): boolean {
    this.#startup ??= this.ctx.get('headlessStartup')
    return this.#startup !== undefined
  }

  /** Writes to a headless run's stdout, which belongs to the answer. Under `--json` it belongs to DSH's events. */
  answer(text: string): void {
    if (!this.headless) return
    if (this.#startup?.json) this.print(text)
    else process.stdout.write(`${text}\n`)
  }

  /**
   * Decides whether a headless run may exit 0. DSH overwrites `process.exitCode` and exits 0 on SIGTERM, so a refusal
   * waits for the exit itself, and outlives the plugin's unloading, which comes first.
   */
  allowSuccess(allowed: boolean): void {
    if (!this.headless) return
    process.off('exit', failExit)
    if (!allowed) process.on('exit', failExit)
  }
}
