/** What is kept of the unproven work over a restart: versions, digests and runs, and no source or conversation. */

import { type Static, Type } from '@sinclair/typebox'
import { Check } from '@sinclair/typebox/value'
import { redact } from '../base/redact.ts'
import type { Proof } from './experiment/proof.ts'
import type { Run, Stamp } from './facts.ts'

/** What the work knows beside its workspace. */
export interface Memo {
  runs: Run[]
  setUp: number
  /** The ids of the test changes that the person asked for. */
  asked: string[]
  /** How many messages the person has sent since the base. */
  requests: number
  /** Something that may have written had not been looked at yet. */
  unlooked: boolean
  /** The source moved while that was so and the plugin was not there to see it. */
  lost: boolean
  /** What the experiments showed, and of which source. */
  proven?: { source: Stamp; proof: Proof }
  /** A digest of what the agent had committed of the work when it last pushed. */
  pushed?: string
}

function schema() {
  const change = Type.Object({ path: Type.String(), how: Type.String(), version: Type.String() })
  const [base, rest, documents] = [Type.String(), Type.String(), Type.String()]
  const run = { key: Type.String(), command: Type.String(), source: Type.Integer(), setUp: Type.Integer() }
  const stamp = Type.Object({ base, files: Type.Array(change), rest, documents })
  return Type.Object({
    format: Type.Literal(1),
    workspace: Type.Unknown(),
    stamps: Type.Array(stamp),
    /** Each names its stamp by its place in `stamps`. */
    runs: Type.Array(Type.Object(run)),
    setUp: Type.Integer(),
    asked: Type.Array(Type.String()),
    requests: Type.Integer(),
    unlooked: Type.Boolean(),
    lost: Type.Boolean(),
    pushed: Type.Optional(Type.String()),
    proven: Type.Optional(Type.Object({ source: stamp, proof: Type.Object({ state: Type.String() }) })),
  })
}

type Saved = Static<ReturnType<typeof schema>>

/** The work as JSON. */
export function pack({ runs, ...memo }: Memo, workspace: unknown): unknown {
  const stamps = [...new Set(runs.map(({ source }) => source))]
  const packed = runs.map((run) => ({
    ...run,
    excerpt: run.excerpt && redact(run.excerpt),
    source: stamps.indexOf(run.source),
  }))
  return { format: 1, workspace, stamps, runs: packed, ...memo }
}

/** What `pack` was given, or undefined for anything else. */
export function unpack(saved: unknown): { memo: Memo; workspace: unknown } | undefined {
  if (saved === undefined || !Check(schema(), saved)) return undefined
  const { format, workspace, stamps, runs, ...memo }: Saved = saved
  if (runs.some(({ source }) => !stamps[source])) return undefined
  return {
    workspace,
    memo: { ...memo, runs: runs.map((run) => ({ ...run, source: stamps[run.source] as Stamp }) as Run) } as Memo,
  }
}
