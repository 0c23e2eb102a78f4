/** The DSH process as a whole: its home, its profile, its streams and its exit code. */

import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Installation, Presets, Prompts } from '../api/host.ts'
import type { Session } from '../api/session.ts'
import { reserveHome } from '../base/off-limits.ts'
import { printable } from '../base/text.ts'
import { discardReceipt } from '../proof/receipt-file.ts'
import type { HostPort } from '../runtime/ports.ts'
import { findPlugins, probe, profileOf, versionOf } from './capabilities.ts'
import { listPresets, readPreset, runsForeignCode } from './presets.ts'
import { promptOfPreset, promptOfSession, vocabularyOf } from './prompt.ts'
import type { Context, Services } from './types.ts'

/** The code that the run must exit with, where any failure will not do. */
let demanded: number | undefined

function failExit(code: number): void {
  process.exitCode = demanded ?? (code || 1)
}

export class DshHost implements HostPort {
  readonly home: string
  readonly takenCommands: string[] = []
  readonly receiptFile = process.env.PROCTOR_RECEIPT ? resolve(process.env.PROCTOR_RECEIPT) : undefined
  readonly presets: Presets
  readonly prompts: Prompts
  readonly #ctx: Context
  readonly #write: (line: string) => void
  #startup: Services['headlessStartup'] | undefined

  /** `write` takes the lines meant for stderr: DSH's logger prints nothing on headless. */
  constructor(ctx: Context, write = (line: string): void => void process.stderr.write(`${line}\n`)) {
    this.#write = write
    this.#ctx = ctx
    this.home = ctx.get('dshHomePath')?.('proctor') ?? join(process.env.DSH_HOME ?? join(homedir(), '.dsh'), 'proctor')
    reserveHome(dirname(this.home))
    if (this.receiptFile) discardReceipt(this.receiptFile)
    this.presets = {
      list: () => listPresets(ctx),
      read: (preset) => readPreset(ctx, preset),
      runsForeignCode: (preset) => runsForeignCode(ctx, preset),
    }
    this.prompts = {
      vocabulary: () => vocabularyOf(ctx),
      ofSession: (session, ours) => promptOfSession(ctx, session, ours),
      ofPreset: (id, ours) => promptOfPreset(ctx, id, ours),
    }
  }

  describe(session: Session): Installation {
    const ctx = this.#ctx
    return {
      version: versionOf(ctx),
      profile: profileOf(ctx),
      capabilities: probe(ctx, session),
      takenCommands: this.takenCommands,
      plugins: (packages) => findPlugins(ctx, packages),
    }
  }

  print(line: string): void {
    // Only the plugin's own lines start at the margin.
    this.#write(printable(line).replaceAll('\n', '\n  '))
  }

  /** Remembered, since the service that shows it may come after we load and go before we unload. */
  get headless(): boolean {
    this.#startup ??= this.#ctx.get('headlessStartup')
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
  allowSuccess(allowed: boolean, code?: number): void {
    if (!this.headless) return
    demanded = code
    process.off('exit', failExit)
    if (!allowed) process.on('exit', failExit)
  }
}
