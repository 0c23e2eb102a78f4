/** Runs the project's checks for a session, in DSH's shell. */
import { relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ShellOutput } from '../api/agent.ts'
import type { Fact } from '../api/calls.ts'
import type { Host } from '../api/host.ts'
import { checksIn } from '../api/project-file.ts'
import type { Session } from '../api/session.ts'
import type { ProjectFile } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'
import { soleCheck } from '../api/terms.ts'
import type { Audit, Checker } from '../api/work.ts'
import { printableLine, type Text } from '../base/text.ts'
import { type Audited, audit } from '../proof/audit.ts'
import type { Experiment } from '../proof/experiment/proof.ts'
import type { Launch } from '../proof/experiment/trials.ts'
import { describeRun, EXPERIMENTS } from '../proof/experiment/wording.ts'
import type { ProjectCheck, Terms } from '../proof/facts.ts'
import { type Checked, type Execute, runChecks } from '../proof/run-checks.ts'
import { realTarget } from '../proof/source/disk.ts'
import type { Finding } from '../proof/work.ts'
import { display } from '../shell/plan.ts'
import type { Jobs } from './jobs.ts'
import type { SessionWork } from './work.ts'

const POLL_MS = 50
/** Go builds nothing without its cache, which lies where DSH's sandbox lets no command write. */
const GO_CACHE_DENIED = /go-build\S*: (?:permission denied|read-only file system|operation not permitted)/i
const OWN_GO_CACHE =
  'export GOCACHE="$(dirname "$(mktemp -u)")/proctor-go-build-$(id -u)"; mkdir -m 700 -p "$GOCACHE"\n'

/** What a checker needs of its session and of the plugin. */
export interface Surroundings {
  session: Session
  host: Host
  work: SessionWork
  /** The project file, as it was last read. */
  project(): ProjectFile
  announce(fact: Fact): void
  subagentsAreWorking(): boolean
  jobs: Jobs
  /** Aborted when the session closes. */
  closing: AbortSignal
}

export class SessionChecker implements Checker {
  running: Checker['running']
  cancel: Checker['cancel']
  readonly #around: Surroundings
  #prelude = ''

  constructor(around: Surroundings) {
    this.#around = around
  }

  get checks(): ProjectCheck[] {
    const { root } = this.#around.session
    const timeout = root.get(pua.verificationTimeout)
    const { value, layer } = root.settings.lookup(pua.verify.key)
    const declared = layer !== 'session' && this.#around.project().checks
    if (declared) return declared.map((check) => ({ timeout, ...check }))
    return value ? [soleCheck(String(value), timeout)] : []
  }

  get untrusted(): ProjectCheck[] {
    const { settings } = this.#around.session.root
    const { state, asks = {} } = this.#around.project()
    if (state !== 'untrusted' || settings.lookup(pua.verify.key).layer === 'session') return []
    return checksIn(asks, 0)
  }

  enforce(): void {
    const { session, host, work } = this.#around
    if (session.isSubagent) return
    work.task.enforced = true
    host.allowSuccess(false)
  }

  async run(signal: AbortSignal, again = false): Promise<Checked | undefined> {
    const { work } = this.#around
    await work.closed
    return this.#run(work.terms, signal, again)
  }

  async runFirst(signal: AbortSignal): Promise<Checked | undefined> {
    const { work } = this.#around
    const { terms, engine } = work
    await work.look()
    // Old failures can be told only in a check that has run on the base, whichever paths come to change.
    const checks = terms.allowOldFailures ? terms.checks.map(({ when, ...check }) => check) : terms.checks
    const outcome = await this.#run({ ...terms, checks }, signal, true)
    const finding = outcome?.finding
    const isGreen = finding?.required.every(({ state }) => state === 'passed' || state === 'not-applicable')
    const isProven = finding?.verdict === 'verified' || finding?.verdict === 'unchanged'
    if (finding && isGreen && isProven && engine.isAsFound(finding)) engine.moveBase({ keepsRequest: true })
    return outcome
  }

  async #run(terms: Terms, signal: AbortSignal, again: boolean): Promise<Checked | undefined> {
    const { work, announce } = this.#around
    const { task, engine } = work
    const execute: Execute = (command, of) => {
      task.checked = true
      return this.#shell(command, of, signal)
    }
    const outcome = await runChecks(engine, terms, execute, again)
    for (const { check, plan } of outcome?.ran ?? []) {
      const call = { tool: 'verify', args: {}, mayWrite: !plan.readsOnly, plan }
      announce({ call, by: 'proctor', judgement: { role: 'check', outcome: check.outcome, checks: [check] } })
    }
    return outcome
  }

  async #shell(
    command: string,
    { run, timeout }: ProjectCheck,
    signal: AbortSignal,
    { experiment, scratch }: { experiment?: Text; scratch?: string } = {},
  ): Promise<ShellOutput | undefined> {
    this.running = { command: display(run), since: Date.now(), experiment }
    const attempt = (): Promise<ShellOutput> =>
      this.#around.session.agent.shell(this.#prelude + command, timeout * 1000, signal, scratch)
    try {
      let result = await attempt()
      if (result.exitCode !== 0 && !this.#prelude && GO_CACHE_DENIED.test(result.output)) {
        this.#prelude = OWN_GO_CACHE
        result = await attempt()
      }
      return result.aborted || signal.aborted ? undefined : result
    } finally {
      this.running = undefined
    }
  }

  /** On headless, says what is about to run. */
  #progress(of: ProjectCheck, experiment?: Experiment): void {
    const { session, host } = this.#around
    if (host.headless) host.print(`[proctor] ${printableLine(session.say(describeRun(display(of.run), experiment)))}`)
  }

  #launcher(signal: AbortSignal): Launch {
    return (command, of, experiment, scratch) => {
      this.#progress(of, experiment)
      return this.#shell(command, of, signal, { experiment: EXPERIMENTS[experiment], scratch })
    }
  }

  async verify({ base, task, terms }: Audit, given: AbortSignal): Promise<Audited | undefined> {
    const { session, work, closing } = this.#around
    const stopping = new AbortController()
    const signal = AbortSignal.any([given, closing, stopping.signal])
    this.cancel = () => stopping.abort()
    try {
      return await work.audit(base, async ({ work: engine, base: commit, originals }) => {
        const up = relative(realTarget(session.cwd), realTarget(engine.root))
        const execute: Execute = (command, of) => {
          this.#progress(of)
          return this.#shell(up ? `cd ${up}\n${command}` : command, of, signal)
        }
        const runners = { execute, launch: this.#launcher(signal), signal }
        const occasion = { ...work.origin, turn: work.turn, base: commit }
        return audit(engine, terms({ root: engine.root, changes: engine.source.changes, originals }), runners, {
          ...occasion,
          task,
        })
      })
    } finally {
      this.cancel = undefined
    }
  }

  async prove(signal: AbortSignal): Promise<Finding | undefined> {
    const { work } = this.#around
    await work.closed
    const finding = await work.engine.prove(work.terms, { launch: this.#launcher(signal), signal })
    return signal.aborted ? undefined : finding
  }

  get hasHelpers(): boolean {
    const { session, subagentsAreWorking, jobs } = this.#around
    return (!session.isSubagent && subagentsAreWorking()) || jobs.areRunning('all')
  }

  async waitForHelpers(which: 'editors' | 'all', seconds: number, signal: AbortSignal): Promise<boolean> {
    const { session, subagentsAreWorking, jobs } = this.#around
    const deadline = Date.now() + seconds * 1000
    const isBusy = (): boolean => subagentsAreWorking() || (Date.now() < deadline && jobs.areRunning(which))
    const wasBusy = isBusy()
    while (isBusy() && !signal.aborted && !session.agent.hasMail) await sleep(POLL_MS)
    if (wasBusy) this.#around.work.engine.expire()
    if (Date.now() >= deadline) jobs.stopWaitingFor(which)
    return wasBusy
  }
}
