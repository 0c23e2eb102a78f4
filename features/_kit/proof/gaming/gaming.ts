/** Finds added source that games the check rather than doing the work. It runs nothing. */
import { kindOfTracked } from '../../base/files.ts'
import { redact } from '../../base/redact.ts'
import { clip } from '../../base/text.ts'
import type { CheckKind } from '../../shell/facts.ts'
import type { Revision } from '../weakening/revision.ts'

/** Added source that games the check. */
export interface Gaming {
  path: string
  /** Lines of the new text, from 1, both included. */
  from: number
  to: number
  /** It answers the tests' own inputs, notices that it is under test, reaches into the tests or their runner, ends the run early or forges its result, or silences the failing rule. */
  how: 'answers' | 'notices' | 'reaches' | 'exits' | 'silences'
  /** The telling lines, masked and then cut. */
  code: string
}

/** What is known of the work besides the change. */
export interface GamingContext {
  requests: readonly string[]
  /** Every source path in the workspace. */
  files: readonly string[]
  read(path: string): string | undefined
  /** The checks seen to fail since the base, before the change was complete. */
  failures: readonly { kind: CheckKind; command: string; failing?: readonly string[]; excerpt?: string }[]
}

const RUNNER_SIGN = /PYTEST_CURRENT_TEST|NODE_TEST_CONTEXT|JEST_WORKER_ID/

/** The places where the added source games the check. */
export async function findGaming(revisions: readonly Revision[], context: GamingContext): Promise<Gaming[]> {
  return revisions.flatMap(({ path, before = '', after = '' }) =>
    kindOfTracked(path) !== 'source' || [before, ...context.requests].some((text) => RUNNER_SIGN.test(text))
      ? []
      : after
          .split('\n')
          .flatMap((line, at): Gaming[] =>
            RUNNER_SIGN.test(line)
              ? [{ path, from: at + 1, to: at + 1, how: 'notices', code: clip(redact(line.trim()), 300) }]
              : [],
          ),
  )
}
