/** Runs the project's checks on one tree after another, in a scratch copy that is made once. */

import { digest } from '../../base/digest.ts'
import { Refusal, type Text } from '../../base/text.ts'
import type { Check } from '../../shell/facts.ts'
import { judgeVerify, type ShellResult } from '../../shell/judge.ts'
import { signatureOf } from '../../shell/output.ts'
import { type Copy, openCopy } from '../copy/copy.ts'
import type { ProjectCheck, Standing } from '../facts.ts'
import { planIn } from '../plan-in.ts'
import { strictly } from '../project-checks.ts'
import type { Experiment } from './proof.ts'
import type { Tree } from './trees.ts'

/** How many times one proof may run the checks. */
export const MAX_RUNS = 6

const OVER_BUDGET: Text = {
  en: `the experiments would need more than ${MAX_RUNS} runs`,
  zh: `实验需要的运行次数超过 ${MAX_RUNS} 次`,
}
export const CANCELLED: Text = { en: 'the proof was cancelled', zh: '证明已被取消' }
const TIMED_OUT: Text = {
  en: 'the check timed out in the scratch copy, where nothing is built yet; --timeout gives it longer',
  zh: '检查在尚未构建的临时副本中超时；可用 --timeout 延长时间',
}

/** Runs a command from the workspace's root, which may write only in `scratch`. Undefined if it was cancelled. */
export type Launch = (
  command: string,
  of: ProjectCheck,
  experiment: Experiment,
  scratch: string,
) => Promise<ShellResult | undefined>

/** How one tree fared: the first check that fell short, or else the last. */
export interface Trial {
  /** It did as well as in the workspace. */
  holds: boolean
  standing: Standing
  check: Check
  /** The tests that fail here and not in the workspace. */
  failing: string[]
  output: string
  signature: string
}

/** Where the copy comes from, and how to run things in it. */
export interface Site {
  root: string
  files: readonly string[]
  launch: Launch
  signal: AbortSignal
}

/** Whether a check only reads the source. A project's own lint script is known by its name. */
export function isLint({ check: { name, run }, now }: Standing): boolean {
  const isNamed = /\b(?:lint|format|fmt|style)/i.test(`${name} ${run}`)
  return now.every(
    ({ kind, counts }) => kind === 'lint' || (kind === 'script' && !counts && isNamed && !/&&|[;\n]/.test(run)),
  )
}

export class Trials {
  runs = 0
  readonly #site: Site
  readonly #standings: readonly Standing[]
  readonly #tried = new Map<string, Trial>()
  #copy: Promise<Copy> | undefined

  constructor(site: Site, standings: readonly Standing[]) {
    this.#site = site
    this.#standings = standings
  }

  /** The copy, which is made when it is first needed. */
  get copy(): Promise<Copy> {
    const { root, files, signal } = this.#site
    this.#copy ??= openCopy({ root, files, signal, commands: this.#standings.map(({ check }) => check.run) })
    return this.#copy
  }

  /** Tries a tree, once for each `attempt`. A lint is left out unless `withLints`, since it would object to probes. */
  async run(experiment: Experiment, tree: Tree, { withLints = false, attempt = 1 } = {}): Promise<Trial> {
    const standings = this.#standings.filter((standing) => withLints || !isLint(standing))
    const key = digest([[...tree], standings.length, attempt])
    const known = this.#tried.get(key)
    if (known) return known
    if (this.runs === MAX_RUNS) throw new Refusal(OVER_BUDGET)
    const copy = await this.copy
    await copy.set(tree)
    this.runs++
    let trial: Trial | undefined
    for (const standing of standings) if (trial?.holds !== false) trial = await this.#runOne(copy, standing, experiment)
    if (!trial) throw new Error('an experiment needs a check')
    this.#tried.set(key, trial)
    return trial
  }

  async #runOne(copy: Copy, standing: Standing, experiment: Experiment): Promise<Trial> {
    const { root, launch } = this.#site
    const run = strictly(standing.check.run)
    const result = await launch(copy.command(run), standing.check, experiment, copy.home)
    if (!result) throw new Refusal(CANCELLED)
    const output = copy.restore(result.output)
    const check = judgeVerify(planIn(root, run), { ...result, output })
    if (check.reason === 'timeout') throw new Refusal(TIMED_OUT)
    const tolerated = new Set(standing.now.flatMap((now) => now.failing ?? []))
    const failing = (check.failing ?? []).filter((name) => !tolerated.has(name))
    const holds = check.outcome === 'pass' || (check.allNamed === true && failing.length === 0)
    return { holds, standing, check, failing, output, signature: signatureOf(output) }
  }

  async close(): Promise<void> {
    const copy = await this.#copy?.catch(() => undefined)
    await copy?.close()
  }
}
