/** Runs the project's checks on one tree after another, in a scratch copy that is made once. */
import { digest } from '../../base/digest.ts'
import { Refusal, type Text } from '../../base/text.ts'
import type { ShellResult } from '../../shell/judge.ts'
import { signatureOf } from '../../shell/output.ts'
import { type Copy, type CopyOptions, openCopy } from '../copy/copy.ts'
import type { ProjectCheck, Standing, Unstamped } from '../facts.ts'
import { planIn } from '../plan-in.ts'
import { strictly } from '../project-checks.ts'
import { hashOf } from '../source/disk.ts'
import { wholeRun } from '../watch-run.ts'
import type { Experiment } from './proof.ts'
import type { Tree } from './trees.ts'

/** How many times one proof may run the checks, the run of the base aside. */
export const MAX_RUNS = 6

/** What a compiler, a loader or a runtime says when a name has moved, gone or changed its type. */
export const NAME_ERROR = new RegExp(
  [
    '(?:Import|ModuleNotFound|Attribute|Name|Reference|Type|Argument|NoMethod|Load)Error',
    'cannot find|not found|no such file|no rule to make|unresolved|does not provide an export',
    'undefined(?::| reference| \\()|is not (?:a function|a constructor|defined)|no (?:member|field|method)',
    'implicit declaration|too (?:few|many) arguments|not enough arguments|error\\[E0|error TS\\d|build failed',
  ].join('|'),
  'i',
)

const OVER_BUDGET: Text = {
  en: `the experiments would need more than ${MAX_RUNS} runs`,
  zh: `实验需要的运行次数超过 ${MAX_RUNS} 次`,
}
export const CANCELLED: Text = { en: 'the proof was cancelled', zh: '证明已被取消' }
const HANG_FACTOR = 3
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
  check: Unstamped
  /** The tests that fail here and not in the workspace. */
  failing: string[]
  output: string
  signature: string
}

/** Where the copy comes from, and how to run things in it. */
export interface Site extends Pick<CopyOptions, 'root' | 'files' | 'signal' | 'sharesCaches'> {
  launch: Launch
  /** For a branch, the files and folders that are on disk and would not be merged with it. */
  strays?: () => Promise<string[]>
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
  /** Some tree did as well here as the source does in the workspace, so the copy can be run. */
  isSound = false
  readonly site: Site
  readonly #commands: readonly string[]
  readonly #tried = new Map<string, Trial>()
  /** The longest that each check took to pass in the copy. */
  readonly #passMs = new Map<Standing, number>()
  #copy: Promise<Copy> | undefined

  constructor(site: Site, standings: readonly Standing[]) {
    this.site = site
    this.#commands = standings.map(({ check }) => check.run)
  }

  /** The copy, which is made when it is first needed. */
  get copy(): Promise<Copy> {
    this.#copy ??= openCopy({ ...this.site, commands: this.#commands })
    return this.#copy
  }

  /** Tries a tree, once for each `attempt`, as far as the first check that falls short. */
  async run(experiment: Experiment, tree: Tree, standings: readonly Standing[], attempt = 1): Promise<Trial> {
    const contents = [...tree].map(([path, content]) => [path, Buffer.isBuffer(content) ? hashOf(content) : content])
    const key = digest([contents, standings.length, attempt])
    const known = this.#tried.get(key)
    if (known) return known
    if (this.#tried.size === MAX_RUNS) throw new Refusal(OVER_BUDGET)
    const trial = (await this.each(experiment, tree, standings, ({ holds }) => holds)).at(-1)
    if (!trial) throw new Error('an experiment needs a check')
    this.#tried.set(key, trial)
    return trial
  }

  /** Runs the checks on a tree in turn, for as long as each one's result lets the next go on. */
  async each(
    experiment: Experiment,
    tree: Tree,
    standings: readonly Standing[],
    goesOn: (trial: Trial) => boolean,
  ): Promise<Trial[]> {
    const copy = await this.copy
    await copy.set(tree)
    this.runs++
    const trials: Trial[] = []
    for (const standing of standings) {
      const trial = await this.#runOne(copy, standing, experiment)
      trials.push(trial)
      if (!goesOn(trial)) break
    }
    this.isSound ||= trials.every(({ holds }) => holds)
    return trials
  }

  async #runOne(copy: Copy, standing: Standing, experiment: Experiment): Promise<Trial> {
    const { root, launch } = this.site
    const run = strictly(standing.check.run)
    const began = performance.now()
    const result = await launch(copy.command(run), standing.check, experiment, copy.home)
    if (!result) throw new Refusal(CANCELLED)
    const output = copy.restore(result.output)
    const check = wholeRun(planIn(root, run), { ...result, output }, 'proctor')
    const [tookMs, passMs] = [performance.now() - began, this.#passMs.get(standing)]
    // New tests may hang on the original source. That is a failure, if the check takes far less where it passes.
    const hangs = experiment === 'original-source' && passMs !== undefined && tookMs > HANG_FACTOR * passMs
    if (check.reason === 'timeout' && !hangs) throw new Refusal(TIMED_OUT)
    if (check.outcome === 'pass') this.#passMs.set(standing, Math.max(tookMs, passMs ?? 0))
    const tolerated = new Set(standing.now.flatMap((now) => now.failing ?? []))
    const failing = (check.failing ?? []).filter((name) => !tolerated.has(name))
    const holds =
      check.outcome === 'pass' || (check.reason !== 'timeout' && check.allNamed === true && failing.length === 0)
    return { holds, standing, check, failing, output, signature: signatureOf(output) }
  }

  async close(): Promise<void> {
    const copy = await this.#copy?.catch(() => undefined)
    await copy?.close()
  }
}
