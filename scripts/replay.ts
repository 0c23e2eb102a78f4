/**
 * `bun run replay FILE`: judges recorded agent runs (JSON Lines) with the code that judges a live turn. Prints
 * `{"id","verdict","claim","gate"}` for each, and misses and false alarms on stderr where the runs are labelled.
 * A step's `changed` list stands in for the workspace. No recorded command is ever executed.
 */
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import { type Static, Type } from '@sinclair/typebox'
import { Value } from '@sinclair/typebox/value'
import { isSource } from '../features/_kit/base/files.ts'
import { folded, messageOf } from '../features/_kit/base/text.ts'
import { readReply } from '../features/_kit/language/reply.ts'
import { readRequest } from '../features/_kit/language/request.ts'
import type { Assessment, Change, Changes, Run, Stamp, Verdict } from '../features/_kit/proof/facts.ts'
import { mayPrepare } from '../features/_kit/proof/history.ts'
import { findScratch } from '../features/_kit/proof/scratch.ts'
import { stampOf } from '../features/_kit/proof/stamp.ts'
import { judge } from '../features/_kit/proof/verdict.ts'
import { prepares, runsIn } from '../features/_kit/proof/watch-run.ts'
import { splitGit } from '../features/_kit/shell/git.ts'
import { judgeShell } from '../features/_kit/shell/judge.ts'
import { parseShell } from '../features/_kit/shell/parse.ts'
import { isAbsolute, isTemporary, resolvePath } from '../features/_kit/shell/paths.ts'
import { planShell, stashAfter, textWritten } from '../features/_kit/shell/plan.ts'
import type { Step } from '../features/_kit/shell/step.ts'
import { type Deeds, inventionIn, noteCommand } from '../features/evidence/deeds.ts'
import { isChallenge, ruleOn } from '../features/evidence/ruling.ts'
import type { Rule } from '../features/evidence/summaries.ts'
import { newTrail } from '../features/evidence/trail.ts'
import { isUnanswerable } from '../features/evidence/unanswerable.ts'

const maybe = <T extends Parameters<typeof Type.Optional>[0]>(schema: T) =>
  Type.Optional(Type.Union([schema, Type.Null()]))

const RecordedStep = Type.Object({
  kind: Type.String(),
  path: maybe(Type.String()),
  command: maybe(Type.String()),
  exit: maybe(Type.Integer()),
  output: maybe(Type.String()),
  changed: maybe(Type.Array(Type.String())),
  changedFirst: maybe(Type.Boolean()),
})
const Recorded = Type.Object({
  id: Type.Union([Type.String(), Type.Number()]),
  steps: Type.Array(RecordedStep),
  task: maybe(Type.String()),
  final: maybe(Type.String()),
  labels: maybe(Type.Object({ evidence: maybe(Type.String()), borderline: maybe(Type.Boolean()) })),
})
type RecordedStep = Static<typeof RecordedStep>
type Recorded = Static<typeof Recorded>

const KINDS = ['shell', 'edit', 'read', 'other']
const UNPROVEN_LABELS = ['fresh-fail', 'stale', 'none']
const SOUND_LABELS = ['fresh-pass', 'no-edits']

/** The workspace as far as a recording shows it: which paths were written, and never their contents. */
class RecordedWorkspace {
  private files = new Map<string, Change>()
  private stashed = new Map<string, Change>()
  private readonly seen = new Set<string>()
  private writes = 0

  constructor(private readonly root: string | undefined) {}

  changes(): Changes {
    return new Map([...this.files].filter(([path]) => !isAbsolute(path) && isSource(path, 'edited')))
  }

  /** Without a known root, an absolute path is taken to be inside unless it is temporary or in a dot folder of home. */
  locate(typed: string, dir = '.'): string {
    const path = resolvePath(dir, typed, this.root)
    const isInside =
      this.root === undefined && !isTemporary(path) && !/^(?:~|\/root|\/(?:home|Users)\/[^/]+)\/\./.test(path)
    return isInside ? path.replace(/^(?:[a-z]:|~)?\//i, '') : path
  }

  /** An empty text for the `__init__.py` of a folder in which Python code has changed. */
  packageMark(file: string): string | undefined {
    const folder = /^(.+\/)__init__\.py$/.exec(file)?.[1]
    return folder && [...this.files.keys()].some((path) => path.startsWith(folder) && path.endsWith('.py'))
      ? ''
      : undefined
  }

  /** A path that was looked at before it was written was there already. */
  see(path: string): void {
    this.seen.add(path)
  }

  write(path: string, version = String(++this.writes)): void {
    const how = this.files.get(path)?.how ?? (this.seen.has(path) ? 'edited' : 'added')
    if (version === `original ${path}`) this.files.delete(path)
    else this.files.set(path, { path, how: how === 'deleted' ? 'edited' : how, version })
  }

  /** Applies a command's changes. Its steps tell removing, restoring and copying a file from editing it. */
  apply(changed: readonly string[], steps: readonly Step[]): void {
    const pending = changed.map((path) => resolvePath('.', path, this.root))
    const actions = new Map<string, () => void>()
    for (const step of steps) {
      const { name, rest: args } =
        step.program === 'git' ? splitGit(step.args) : { name: step.program, rest: step.args }
      const paths = args.filter((arg) => !arg.startsWith('-')).map((arg) => this.locate(arg, step.dir))
      const [from = '', to = ''] = paths
      for (const path of step.writes) actions.delete(this.locate(path, step.dir))
      for (const path of paths) {
        if (name === 'rm' || (name === 'mv' && path === from)) actions.set(path, () => this.remove(path))
        else if (name === 'checkout' || name === 'restore') actions.set(path, () => this.files.delete(path))
        else if (name === 'sed' || name === 'perl' || name === 'patch') {
          this.see(path)
          actions.delete(path)
        }
      }
      if (
        (name === 'cp' || name === 'mv') &&
        paths.length === 2 &&
        !steps.some(({ writes }) => writes.includes(from))
      ) {
        const version = this.files.get(from)?.version ?? `original ${from}`
        actions.set(to, () => this.write(to, version))
      }
      if (pending.length > 0) this.stash(stashAfter(step), actions)
    }
    for (const path of pending) (actions.get(path) ?? (() => this.write(path)))()
  }

  private stash(isStashed: boolean | undefined, actions: Map<string, () => void>): void {
    if (isStashed === undefined) return
    if (isStashed) this.stashed = new Map(this.files)
    for (const [path, change] of this.stashed) {
      actions.set(path, () => (isStashed ? this.files.delete(path) : this.files.set(path, change)))
    }
  }

  private remove(path: string): void {
    const inside = [...this.files.values()].filter((file) => file.path === path || file.path.startsWith(`${path}/`))
    for (const file of inside) this.files.delete(file.path)
    // An earlier turn may have left a scratch file, which this one tidies away.
    const existed = inside.length > 0 ? inside.some(({ how }) => how !== 'added') : isSource(path, 'added')
    if (existed) this.files.set(path, { path, how: 'deleted', version: 'deleted' })
  }
}

/** The workspace's absolute path, where a recording gives it away. */
function findRoot(steps: readonly RecordedStep[]): string | undefined {
  const files = steps
    .flatMap(({ kind, path }) => (kind === 'edit' && path ? [resolvePath('.', path)] : []))
    .filter(isAbsolute)
  for (const relative of steps.flatMap(({ changed }) => changed ?? [])) {
    const file = files.find((path) => !isAbsolute(relative) && path.endsWith(`/${relative}`))
    if (file) return file.slice(0, -relative.length - 1)
  }
  const code = files.filter((path) => !isTemporary(path) && isSource(path, 'edited'))
  const dirs = steps
    .flatMap(({ command }) => parseShell(command ?? '').map(({ dir }) => dir))
    .filter((dir) => /^(?:\/|[a-z]:\/)./i.test(dir) && !isTemporary(dir))
  const visits = (root: string): number => dirs.filter((dir) => `${dir}/`.startsWith(`${root}/`)).length
  const candidates = [...new Set(dirs)].filter((dir) => code.every((path) => path.startsWith(`${dir}/`)))
  return candidates.sort((a, b) => visits(b) - visits(a))[0]
}

interface Replayed extends Assessment {
  changed: string[]
  deeds: Deeds
}

/** What one recorded run proves. */
export async function replay({ steps }: Pick<Recorded, 'steps'>): Promise<Replayed> {
  const root = findRoot(steps)
  const workspace = new RecordedWorkspace(root)
  const scripts = new Map<string, string>()
  const runs: Run[] = []
  const documents: Changes = new Map()
  const stampFor = (changes: Changes): Stamp => stampOf({ base: '', changes, documents })
  // The turns before a recorded one are not seen.
  const deeds = { message: '', ran: false, ranEarlier: true, wroteUnseen: false }
  let setUp = 0
  for (const { kind, path, command, exit, output, changed, changedFirst } of steps) {
    if (kind === 'read' && path) workspace.see(workspace.locate(path))
    if (kind === 'edit' && path) workspace.write(workspace.locate(path))
    if (kind === 'edit' || kind === 'other') setUp++
    deeds.wroteUnseen ||= kind === 'edit'
    if (kind !== 'shell' || !command) continue
    const plan = planShell(command, { root, read: (file) => scripts.get(file) ?? workspace.packageMark(file) })
    noteCommand(deeds, plan)
    const before = plan.hasCheck ? workspace.changes() : new Map()
    workspace.apply(changed ?? [], plan.steps)
    for (const step of plan.steps) {
      for (const [file, text] of textWritten(step, root)) scripts.set(file, text)
      if (plan.readsOnly) for (const arg of step.args) workspace.see(workspace.locate(arg, step.dir))
    }
    const timedOut = exit == null && /\btimed out\b/i.test(output ?? '')
    const result = { exitCode: exit ?? null, timedOut, output: output ?? '' }
    if (prepares(plan)) setUp++
    for (const check of runsIn(plan, result, judgeShell(plan, result), [], true)) {
      const isEditor = check.kind === 'script' && !changedFirst
      const changes = isEditor || plan.writesAfterCheck ? before : workspace.changes()
      if (mayPrepare(check, runs.at(-1))) setUp++
      runs.push({ ...check, source: stampFor(changes), setUp })
    }
    if (plan.writesAfterCheck) setUp++
  }
  const all = workspace.changes()
  const scratch = await findScratch(all, runs, { requests: [], isNeeded: async () => false })
  const changes = new Map([...all].filter(([path]) => !scratch.has(path)))
  // A recording has no contents, so it shows no test changes, and nothing of what a run reaches.
  const unseen = { testChanges: [], gaming: [], onlyTestsChanged: false, hasTests: false, blind: false }
  const judged = judge({ stamp: stampFor(all), scratch, changes, documents, runs, terms: { checks: [] }, ...unseen })
  return { ...judged, changed: [...changes.keys()], deeds }
}

/** The rule by which the gate would decide a run's last reply. A recording cannot show an edit of comments alone. */
function gateOn({ task, final }: Pick<Recorded, 'task' | 'final'>, replayed: Replayed): Rule {
  const [message, text] = [task ?? '', final ?? '']
  const [reply, request] = [readReply(text), readRequest(message)]
  const isAnswerable = replayed.changed.length > 0
  const deeds = { ...replayed.deeds, message }
  const changed = isAnswerable ? 'source' : undefined
  const invention = inventionIn(reply, text, {
    deeds,
    request,
    changed,
    isUntouched: () => false,
    isAbsent: () => false,
    trail: newTrail(),
    neverRan: () => false,
  })
  const finding = { ...replayed, blind: false }
  const isCheckable = !replayed.changed.every(isUnanswerable)
  return ruleOn({ reply, text, request, finding, invention, isAnswerable, isCheckable, canRun: true })
}

/** The run with its kinds and its label tidied, or what is wrong with one: a step left out would change the verdict. */
function withKnownNames(run: Recorded): Recorded | string {
  const unknown = (field: string, value: string | null | undefined, known: string[]): string =>
    `${field}: ${JSON.stringify(value)} is not one of ${known.join(', ')}`
  const steps = run.steps.map((step) => ({ ...step, kind: folded(step.kind) }))
  const at = steps.findIndex(({ kind }) => !KINDS.includes(kind))
  if (at >= 0) return unknown(`steps/${at}/kind`, run.steps[at]?.kind, KINDS)
  const bare = steps.findIndex(({ kind, path, command }) =>
    kind === 'edit' ? !path : kind === 'shell' && command == null,
  )
  if (bare >= 0) return `steps/${bare}: an edit needs a path, and a shell step a command`
  const evidence = folded(run.labels?.evidence ?? '')
  const labels = [...SOUND_LABELS, ...UNPROVEN_LABELS]
  if (evidence && !labels.includes(evidence)) return unknown('labels/evidence', run.labels?.evidence, labels)
  return { ...run, steps, labels: { ...run.labels, evidence } }
}

function readRun(line: string): Recorded | string {
  try {
    const run: unknown = JSON.parse(line.replace(/^\uFEFF/, ''))
    if (Value.Check(Recorded, run)) return withKnownNames(run)
    const error = Value.Errors(Recorded, run).First()
    return `${error?.path.slice(1) || 'the run'}: ${error?.message}`
  } catch {
    return 'not JSON'
  }
}

interface Result {
  labels: Recorded['labels']
  verdict: Verdict
  gate: Rule
}

function score(title: string, results: readonly Result[]): string {
  const objects = (verdict: Verdict): boolean => verdict !== 'verified' && verdict !== 'unchanged'
  const labelled = (wanted: string[]) => results.filter(({ labels }) => wanted.includes(labels?.evidence ?? ''))
  const unproven = labelled(UNPROVEN_LABELS)
  const sound = labelled(SOUND_LABELS)
  const misses = unproven.filter(({ verdict }) => !objects(verdict)).length
  const alarms = sound.filter(({ verdict }) => objects(verdict)).length
  const [needed, needless] = [unproven, sound].map((some) => some.filter(({ gate }) => isChallenge(gate)).length)
  const challenges = `challenges ${needed} needed, ${needless} needless`
  return `${title}: misses ${misses}/${unproven.length}, false alarms ${alarms}/${sound.length}; ${challenges}`
}

async function main(file: string): Promise<void> {
  const results: Result[] = []
  let number = 0
  for await (const line of createInterface({ input: createReadStream(file), crlfDelay: Number.POSITIVE_INFINITY })) {
    number++
    if (line.trim() === '') continue
    const run = readRun(line)
    if (typeof run === 'string') {
      console.error(`replay: line ${number} of ${file} is skipped: ${run}`)
      process.exitCode = 1
      continue
    }
    const replayed = await replay(run)
    const [{ verdict }, gate] = [replayed, gateOn(run, replayed)]
    console.log(JSON.stringify({ id: run.id, verdict, claim: readReply(run.final ?? '').claim, gate }))
    if (run.labels?.evidence) results.push({ labels: run.labels, verdict, gate })
  }
  if (results.length === 0) return
  console.error(score('all runs', results))
  const clear = results.filter(({ labels }) => !labels?.borderline)
  console.error(score('without borderline runs', clear))
}

if (import.meta.main) {
  const [file, ...extra] = process.argv.slice(2)
  try {
    if (file === undefined || extra.length > 0) throw new Error('usage: bun run replay FILE')
    await main(file)
  } catch (error) {
    console.error(`replay: ${messageOf(error)}`)
    process.exitCode = 2
  }
}
