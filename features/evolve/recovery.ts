/**
 * Follows a session's failures until each is got past. A command that fails and later passes on the same source has
 * recovered, and what ran between, or changed in the command, is its remedy. All of this is held in memory only.
 */
import type { Fact } from 'dsh-proctor/kit'
import { nearest } from '../_kit/base/index.ts'
import { movedBetween, type Source } from '../_kit/proof/index.ts'
import { isPlumbing, resolvePath, type Step, stepKey } from '../_kit/shell/index.ts'
import { effectOf, installs, isIdle, isNote, isScratch, isThrowaway, type Scene, wasEdited } from './between.ts'
import { broadSignatureOf, type Cause, family, isMissing, signatureOf } from './cause.ts'
import { argsOf, type Named, nameStep, toolOf } from './naming.ts'
import { areKin, changeIn, isSameWork, otherStart, type Remedy, type Run, targetOf } from './remedy.ts'

const MAX_ATTEMPTS = 20
const MAX_ACTIONS = 20
/** After more commands than these, nothing shows which of them mattered. */
const MAX_FIRST = 3

/** A failure that nothing has got past yet. */
export interface Attempt extends Run {
  pattern: string
  cause: Cause
  source: Source
  /** The steps before it in its own command, which evidently did not help. */
  tried: string[]
  actions: Step[]
  exported: string[]
  /** Something was edited that a look at the source may not show. */
  isEdited: boolean
  /** What was different when its error gave way to another. It stands if the command passes in the end. */
  partial?: Remedy
  /** How it ends if the turn does, since a changed command has passed. The command itself may yet pass, and tell more. */
  workaround?: Ending
  /** It has failed since the end of a turn last saw it. */
  hasJustFailed: boolean
  /** The proposal that it got while it had no remedy. */
  proposal?: string
}

/** How an attempt ended: by an `edit` of the source or of a typo, which is ordinary work, by a `remedy`, or with nothing to show why. */
export type Ending = { attempt: Attempt } & (
  | { how: 'edit' | 'unexplained' }
  | { how: 'remedy'; remedy: Remedy; target: Named | undefined }
)

interface Result extends Run {
  outcome: 'pass' | 'fail' | 'unknown' | 'unrun'
}

/** The step that a command's failure is of. */
export function failedStep({ call, judgement }: Fact): Step | undefined {
  const { key, program } = judgement?.failure ?? {}
  const { checks = [], steps = [] } = call.plan ?? {}
  return (
    checks.find(({ check }) => check.key === key)?.step ??
    steps.find((step) => step.program === program && stepKey(step) === key) ??
    steps.findLast((step) => step.program === program)
  )
}

function resultsOf(fact: Fact): Result[] {
  const { call, judgement } = fact
  const { steps = [], checks = [] } = call.plan ?? {}
  const failed = failedStep(fact)
  const failedAt = failed ? steps.indexOf(failed) : steps.length
  return steps.map((step, at) => {
    const planned = checks.find((one) => one.step === step)?.check
    const judged = planned && judgement?.checks.find(({ key }) => key === planned.key)
    const passed = step.proven && (failed ? at < failedAt : judgement?.outcome === 'pass')
    const otherwise = passed ? 'pass' : at > failedAt && step.joint === '&&' ? 'unrun' : 'unknown'
    return { step, check: judged ?? planned, outcome: step === failed ? 'fail' : (judged?.outcome ?? otherwise) }
  })
}

const spelt = ({ dir, path, args }: Step): string => JSON.stringify([dir, path, args])

/** The argument with which an installer names what was missing: `pyyaml==6` for `yaml`. */
function packageFor({ subject }: Cause, step: Step): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replaceAll('_', '-')
  const isIt = (arg: string): boolean =>
    new RegExp(`^(?:py|python-)?${plain(subject ?? '').replace(/[.+]/g, '\\$&')}(?![\\w-])`).test(plain(arg))
  return subject && installs(step) ? argsOf(step).slice(1).find(isIt) : undefined
}

/** Whether the thing missing was the one that the step set out to run. No edit can bring that. */
const lackedItself = ({ cause, step }: Attempt): boolean =>
  isMissing(cause) && [toolOf(step), family(step.program)].includes(family(cause.subject ?? ''))

/** Whether a step is the failed one again, with a typo in the program's name corrected. */
function correctsTypo(attempt: Attempt, step: Step): boolean {
  const [typed, meant] = [toolOf(attempt.step), toolOf(step)]
  const isRespelt = !areKin(typed, meant) && nearest(typed, [meant]) !== undefined
  return lackedItself(attempt) && isRespelt && String(argsOf(step)) === String(argsOf(attempt.step))
}

/** Whether two failures of one command are the same. Which of its tests fails first may vary from run to run. */
function isSameCause(a: Cause, b: Cause): boolean {
  const sign = a.kind === 'assertion' ? broadSignatureOf : signatureOf
  return sign(a) === sign(b)
}

/** Whether a step shows that the missing thing is there, or has a stand-in, whatever work it is given. */
function hasWhatWasMissing(attempt: Attempt, step: Step): boolean {
  const { cause, step: failed, actions } = attempt
  if (installs(step)) return false
  const isProgram = cause.kind === 'missing-program' && cause.subject === failed.program
  if (isProgram && areKin(family(step.program), family(failed.program))) return true
  if (lackedItself(attempt)) return toolOf(step) === toolOf(failed)
  return family(step.program) === family(failed.program) && actions.some((action) => packageFor(cause, action))
}

/** The commands to run first. Undefined if they are too many, or one cannot be told. */
function firstOf({ cause, actions }: Attempt, source: Source, root?: string): Named[] | undefined {
  const installer = actions.findLast((step) => packageFor(cause, step))
  if (installer) {
    const args = argsOf(installer)
    const own = [...args.slice(0, args[0] === 'pip' ? 2 : 1), packageFor(cause, installer) ?? '']
    const named = nameStep(installer, root, [...own, ...args.filter((arg) => /^(?:-[Dg]|--global)$/.test(arg))])
    return named && [named]
  }
  const others = actions.filter(({ program }) => program !== 'mkdir')
  const steps = actions.length > MAX_FIRST ? others : actions
  const isVague = (step: Step): boolean => isScratch(step, source, root) || /^p?kill/.test(step.program)
  const quiet = (step: Step): Step => ({
    ...step,
    args: step.args.filter((arg) => !/^(?:-q|--quiet|--silent)$/.test(arg)),
  })
  const named = steps.map((step) => (isVague(step) ? undefined : nameStep(quiet(step), root)))
  return named.length > MAX_FIRST || named.includes(undefined) ? undefined : (named as Named[])
}

/** Follows the failures of one session and its subagents, in the workspace at `root`. */
export class Recoveries {
  /** Oldest first. */
  attempts: Attempt[] = []
  readonly #authored = new Set<string>()
  /** Those of the authored files that are known to be source. */
  readonly #source = new Set<string>()

  /** Starts to follow a failure. The same one again starts afresh, since nothing before it has helped. */
  open(fact: Fact, pattern: string, cause: Cause, source: Source): void {
    const results = resultsOf(fact)
    const at = results.findIndex(({ step }) => step === failedStep(fact))
    const failed = results[at]
    if (!failed) return
    const isChore = isPlumbing(failed.step) || failed.step.program === 'git'
    if ((isChore && cause.kind !== 'missing-program') || failed.check?.ranOn === 'original') return
    const tried = results.slice(0, at).map(({ step }) => spelt(step))
    const fresh = () => ({ source, tried, actions: [], exported: [], isEdited: false, hasJustFailed: true })
    const repeated = this.attempts.filter((known) => isSameCause(known.cause, cause) && isSameWork(known, failed))
    for (const known of repeated) Object.assign(known, fresh(), { pattern, cause, partial: undefined })
    if (repeated.some(({ step }) => spelt(step) === spelt(failed.step))) return
    const attempt = { step: failed.step, check: failed.check, pattern, cause, ...fresh() }
    this.attempts = [...this.attempts, attempt].slice(-MAX_ATTEMPTS)
  }

  /** Ends the attempts that only a changed command has got past. */
  settle(): Ending[] {
    return this.#end(this.attempts.flatMap(({ workaround }) => workaround ?? []))
  }

  #end(endings: Ending[]): Ending[] {
    this.attempts = this.attempts.filter((attempt) => !endings.some((ending) => ending.attempt === attempt))
    return endings
  }

  /** Takes in a call, with the `cause` of its failure if it failed, and gives the attempts that it ends. */
  see(fact: Fact, cause: Cause | undefined, source: Source, root?: string): Ending[] {
    const { path, mayWrite } = fact.call
    const file = mayWrite && path && !fact.error && !isNote(path) ? resolvePath('.', path, root) : undefined
    const redirected = fact.call.plan?.steps.flatMap(({ writes, dir }) =>
      writes.map((to) => resolvePath(dir, to, root)),
    )
    for (const written of file ? [file] : (redirected ?? [])) if (!isNote(written)) this.#authored.add(written)
    if (file && source.changes.has(file)) this.#source.add(file)
    if (this.attempts.length === 0) return []
    const results = resultsOf(fact).filter(({ outcome }) => outcome !== 'unrun')
    const endings = this.attempts.flatMap((attempt) => {
      // An edit of the source shows in a look at it, unless it was undone.
      attempt.isEdited ||= file !== undefined && !this.#source.has(file)
      for (const result of results) {
        const ending = follow(attempt, result, cause, { source, root, authored: this.#authored })
        if (ending) return ending
      }
      return []
    })
    return this.#end(endings)
  }
}

function note(attempt: Attempt, result: Result): void {
  const { step, outcome } = result
  if (step.program === 'export') attempt.exported = [...attempt.exported, ...step.args].slice(-MAX_ACTIONS)
  const effect = effectOf(result)
  attempt.isEdited ||= effect === 'edit'
  const isKnown = [...attempt.tried, ...attempt.actions.map(spelt)].includes(spelt(step))
  if (effect === 'action' && outcome !== 'fail' && !isKnown)
    attempt.actions = [...attempt.actions, step].slice(-MAX_ACTIONS)
}

/** Whether a step runs the tests by another name, after the name that was tried did not exist. */
const isRenamed = ({ cause, step, check }: Attempt, retry: Run): boolean =>
  cause.kind === 'missing-script' &&
  retry.step.program === step.program &&
  check?.kind === 'suite' &&
  retry.check?.kind === 'suite'

/** Whether a retry that failed with `next` is at least past the attempt's own error. */
function hasMovedOn({ cause }: Attempt, { program }: Step, next: Cause | undefined): boolean {
  if (!next || isSameCause(next, cause)) return false
  return !isMissing(next) || (next.subject !== cause.subject && next.subject !== program)
}

/** The remedy that a change and the actions in between make up, if there is one and it can be told. */
function remedyOf(
  attempt: Attempt,
  { program }: Step,
  change: Remedy,
  isEdited: boolean,
  { source, root }: Scene,
): Remedy | undefined {
  const supplies = (step: Step): boolean => installs(step) || /^(?:source|\.)$/.test(step.program)
  const isStandIn = lackedItself(attempt) && program !== attempt.step.program
  // A test can pass by luck, so a script that shows no effect gets no credit.
  const mayBeLuck =
    /^(?:assertion|exception|timeout)$/.test(attempt.cause.kind) && movedBetween(attempt.source, source).length === 0
  const actions = attempt.actions.filter((step) =>
    isEdited || isStandIn ? supplies(step) : !(mayBeLuck && isIdle(step, root)),
  )
  const first = firstOf({ ...attempt, actions }, source, root)
  const remedy = first && { ...change, first: first.length > 0 ? first : undefined }
  return remedy && Object.values(remedy).some(Boolean) ? remedy : undefined
}

/** Takes in one step, which is a retry or something in between. `next` is the cause of its command's failure. */
function follow(attempt: Attempt, result: Result, next: Cause | undefined, scene: Scene): Ending | undefined {
  const { cause, step: failed, actions, exported } = attempt
  const { step, outcome } = result
  const { source, root } = scene
  if (correctsTypo(attempt, step)) return { attempt, how: 'edit' }
  const isSame = isSameWork(attempt, result, root)
  const isFound = isMissing(cause) && effectOf(result) !== 'edit' && hasWhatWasMissing(attempt, step)
  if (!isSame && !isFound && !isRenamed(attempt, result)) return void note(attempt, result)
  if (outcome === 'unknown' || (outcome === 'fail' && !hasMovedOn(attempt, step, next))) return undefined
  const target = (run: Run): Named | undefined =>
    isScratch(run.step, source, root) ? undefined : targetOf(run, (arg) => isThrowaway(arg, source), root)
  const standIn = lackedItself(attempt) ? otherStart(failed, step, root) : undefined
  const change = isSame
    ? changeIn(cause, attempt, result, exported, root)
    : { use: isFound ? standIn : target(result)?.command }
  const isChanged = !change || Object.values(change).some(Boolean)
  if (isChanged && attempt.workaround) return void note(attempt, result)
  const isEdited = attempt.isEdited || wasEdited(attempt.source, actions, scene)
  if (isEdited && !isFound) return { attempt, how: 'edit' }
  // A narrower or looser run leaves the failure standing.
  if (!change) return void note(attempt, result)

  const found = remedyOf(attempt, step, change, isEdited, scene)
  // Another error proves nothing, unless the first was that something was missing, and that has been supplied.
  if (outcome === 'fail' && !(isMissing(cause) && (isFound || actions.some(installs)))) {
    attempt.partial ??= found
    return undefined
  }
  const remedy = attempt.partial ?? found
  if (!remedy || !(target(attempt) || (isMissing(cause) && cause.subject))) return { attempt, how: 'unexplained' }
  // A command is best told as it was typed when it worked, unless the lesson is that very difference.
  const isAsRetried = (remedy.dir || remedy.without) && !remedy.added && !remedy.use
  const ending = { attempt, how: 'remedy', remedy, target: target(isAsRetried ? result : attempt) } as const
  if (!isChanged || lackedItself(attempt)) return ending
  attempt.workaround = ending
  return void note(attempt, result)
}
