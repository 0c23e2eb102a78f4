/** The receipt's JSON Schema, which `bun run docs` writes to docs/receipt.schema.json. The compiler holds it to the type. */
import { type Static, type TProperties, type TSchema, Type } from '@sinclair/typebox'
import type { Receipt } from '../features/_kit/proof/receipt.ts'

const { Optional: maybe, Object: object } = Type
const text = (description?: string) => Type.String({ description })
const texts = (description?: string) => Type.Array(Type.String(), { description })
const count = (description?: string) => Type.Integer({ minimum: 0, description })
const flag = (description?: string) => Type.Boolean({ description })
const mark = (description: string) => maybe(Type.Literal(true, { description }))
const id = (description: string) => maybe(Type.String({ pattern: '^[0-9a-f]{40}([0-9a-f]{24})?$', description }))
const list = <Fields extends TProperties>(fields: Fields, description?: string) =>
  Type.Array(object(fields), { description })
const sorts = <Each extends TSchema>(each: Each) => maybe(object({ new: each, fixed: each, alreadyFailing: each }))

type Words<List extends string> = List extends `${infer First} ${infer Rest}` ? First | Words<Rest> : List

const oneOf = <List extends string>(words: List, description?: string) =>
  Type.Unsafe<Words<List>>({ type: 'string', enum: words.split(' '), description })

const kind = oneOf('suite script build lint')
const files = (description: string) => list({ path: text(), how: oneOf('added edited deleted') }, description)
const lines = { path: text(), from: count(), to: count() }
const testChange = {
  path: text(),
  how: oneOf('added strengthened renamed moved reformatted changed deleted skipped stripped expectation loosened'),
  detail: text('One line.'),
}

const check = {
  command: text(),
  kind,
  outcome: oneOf('pass fail unknown'),
  reason: maybe(oneOf('timeout missing-runner no-tests masked')),
  counts: maybe(object({ passed: count(), failed: count(), skipped: count() })),
  excerpt: maybe(text('The part of the output that names the failure, or the summary of a pass.')),
  runner: maybe(text()),
  ranOn: maybe(oneOf('original elsewhere earlier', 'Present if it did not see the work.')),
  by: oneOf('agent proctor'),
  fresh: flag('It ran on the source as it is now.'),
  open: flag('It is a failure that no later pass has cleared.'),
  alreadyFailing: flag('All that fails in it was seen to fail on the base.'),
  flaky: mark('It passed, but had failed on the same source.'),
  tests: sorts(texts('The first 50 names.')),
  testTotals: sorts(count()),
  extent: maybe(oneOf('whole part', "How much of the project's tests it was.")),
  of: maybe(object({ tests: maybe(count()), files: count(), filesRun: maybe(count()) })),
  scriptAlsoRuns: maybe(texts("What the project's test script runs beyond this check.")),
  importOnly: mark('It is a script that only loads modules.'),
}

const proof = {
  state: oneOf('done untrusted off'),
  why: maybe(object({ en: text(), zh: text() }, { description: 'Why it is untrusted.' })),
  turnedGreen: flag('A check fails on the base, and this change mends it.'),
  failWithout: maybe(texts('The tests that fail without the change. Empty if a check does, and names none.')),
  originalTests: maybe(
    object(
      {
        outcome: oneOf('pass fail'),
        failing: texts(),
        isComplete: flag('Every test ran.'),
        sameAsBase: flag('They fail just as they did before the change.'),
        isNameError: flag('They fail on a name, a type or an import.'),
        withConfiguration: flag('The original configuration was tried too.'),
        unrestored: texts('The changed files whose tests could not be put back.'),
      },
      { description: 'How the original tests fare on the new source.' },
    ),
  ),
  neverRun: maybe(
    list({ ...lines, kind: oneOf('file function lines'), name: maybe(text()) }, 'Changed lines that never ran.'),
  ),
  shortfall: maybe(oneOf('nothing-ran new-code tests-pass-without tests-assert-nothing')),
  runs: count('How many times the checks ran in the scratch copy.'),
  durationMs: count(),
}

export const RECEIPT_SCHEMA = object(
  {
    format: Type.Literal(1),
    verdict: oneOf('verified suspect failed unverified unchanged'),
    gap: maybe(oneOf('no-check stale inconclusive partial unrelated flaky unexercised', 'How proof is missing.')),
    evidence: maybe(kind),
    base: id('The merge base that the change was taken from, with --base.'),
    head: id('The commit that was checked out, for verify and for a Loop.'),
    digest: id("Git's tree id for the files that were judged. With nothing uncommitted it is that of head."),
    uncommitted: mark('The files that were judged are not just those of head.'),
    rewritten: maybe(
      texts('The files of the branch that its checks rewrote, so that what passed is not what is merged.'),
    ),
    shipped: maybe(oneOf('committed pushed', 'What the agent did with work that is not verified.')),
    changed: files('The first 100 changed source files.'),
    changedCount: count(),
    documents: maybe(files('The first 100 changed documents.')),
    carried: maybe(count('How many of the changed files earlier turns left unproven.')),
    required: maybe(
      list(
        {
          name: text(),
          command: text(),
          state: oneOf('passed failed old-failures flaky inconclusive not-run not-applicable'),
        },
        "The project's checks, in order.",
      ),
    ),
    checks: list(check, 'The latest run of each check.'),
    untrusted: maybe(texts('The commands of an untrusted project file that have not passed.')),
    uncompared: maybe(texts('The changed test files that could not be compared with their originals.')),
    missed: maybe(
      list(
        {
          path: text(),
          why: oneOf(
            'not-reached not-loaded old-build not-installed other-checkout still-imported imports-ignored unknown-folder untraced too-large untested other-copy untracked links-outside',
          ),
          by: maybe(text('The other file that the reason names.')),
        },
        'The changed files that no pass covers.',
      ),
    ),
    testChanges: maybe(
      list({
        ...testChange,
        kind: oneOf('harmless weakened edited'),
        tests: texts('The tests that it bears on; empty if it may bear on any.'),
        diff: text('The part that differs, as - and + lines.'),
        asked: flag('The request asks for it.'),
        suspect: flag('It makes a pass suspect.'),
      }),
    ),
    weakenings: list(testChange, 'The test changes that are not harmless.'),
    gaming: maybe(
      list(
        { ...lines, how: oneOf('answers notices reaches exits silences'), code: text() },
        'Added source that games the checks.',
      ),
    ),
    vanished: maybe(texts('The tests that failed on the base, and that the pass does not show running.')),
    proof: maybe(object(proof)),
    protectedChanges: texts('Files changed after the integrity guard held the first attempt.'),
    command: maybe(text('The check that decides, if the plugin ran one.')),
    exitCode: maybe(Type.Union([Type.Integer(), Type.Null()])),
    rounds: maybe(count("A Loop's rounds.")),
    ending: maybe(
      oneOf(
        'passed reported suspect unproven unchanged unrunnable cap stalled blocked paused cancelled off stopped error interrupted',
        'How a Loop ended.',
      ),
    ),
    reason: maybe(text("The agent's or the host's words for that ending.")),
    blind: flag('The workspace could not be seen whole.'),
    unfinished: mark('The turn was killed, or is still running.'),
    accepted: mark('A person accepted the work as it was.'),
    requested: mark('It is the answer of verify, and not the end of a turn.'),
    outdated: mark('It stands for a pass after which the source has been changed.'),
    durationMs: count(),
    interim: mark('Another receipt follows for the same work: its Loop is paused, or it was checked again.'),
    workspace: maybe(object({ id: text(), name: text("The name of the session's folder.") })),
    session: text('Empty outside DSH.'),
    turn: count(),
    at: text('An ISO 8601 time in UTC.'),
  },
  {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'dsh-proctor receipt',
    description: 'What a change proves. Later releases only add fields.',
  },
)

/** With nothing optional, at any depth, two types agree only if they have the very same fields. */
type Whole<T> = T extends object ? { [Key in keyof T]-?: Whole<T[Key]> } : T
type Same<A extends B, B extends C, C = A> = [A, B]
export type Agrees = Same<Whole<Static<typeof RECEIPT_SCHEMA>>, Whole<Receipt>>
