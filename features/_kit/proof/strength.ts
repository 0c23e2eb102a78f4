/** How much stands behind a `verified`, so that a whole suite with proof is not shown as one script is. */
import { join, type Text } from '../base/text.ts'
import type { Receipt } from './receipt.ts'

const SCOPES = {
  checks: { en: "project's checks", zh: '项目检查' },
  suite: { en: 'whole suite', zh: '全部测试' },
  part: { en: 'some tests', zh: '部分测试' },
  script: { en: 'only a script', zh: '仅一个脚本' },
  build: { en: 'only a build', zh: '仅构建' },
  lint: { en: 'only a lint', zh: '仅 lint' },
} satisfies Record<string, Text>

const PROVEN: Text = { en: ', with proof', zh: '，含实验证明' }
const GAPS: Text = { en: ', some lines never ran', zh: '，部分行未执行' }
const UNNOTICED: Text = { en: ', no test needs the change', zh: '，没有测试依赖此改动' }
const UNPROVEN: Text = { en: ', no experiment', zh: '，未做实验' }

export interface Strength {
  /** One, and one more each for the whole of the project's checks and for a proof with no gap. */
  level: number
  label: Text
}

/** Undefined for any other verdict. */
export function strengthOf({
  verdict,
  evidence = 'suite',
  checks,
  required = [],
  proof,
}: Receipt): Strength | undefined {
  if (verdict !== 'verified') return undefined
  const passes = checks.filter(({ kind, outcome, fresh }) => kind === evidence && outcome === 'pass' && fresh)
  const isPart = passes.length > 0 && passes.every(({ extent }) => extent === 'part')
  const isProjects = required.some(({ state }) => state !== 'not-applicable')
  const scope = isPart ? 'part' : evidence === 'script' && isProjects ? 'checks' : evidence
  const isWhole = scope === 'suite' || scope === 'checks'
  const wasTried = proof?.state === 'done' && (proof.turnedGreen || proof.runs > 0)
  const isNoticed = wasTried && (proof.turnedGreen || !!proof.failWithout || proof.originalTests?.outcome === 'fail')
  const hasGaps = !!proof?.neverRun?.length
  const shown = hasGaps ? GAPS : isNoticed ? PROVEN : wasTried ? UNNOTICED : isWhole && UNPROVEN
  const level = 1 + Number(isWhole) + Number(shown === PROVEN)
  return { level, label: join([SCOPES[scope], shown], '') }
}
