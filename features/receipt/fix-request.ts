/** What the agent is told when the person asks it to mend what a receipt found. */
import { both, fenced, join, type Receipt, type Text } from 'dsh-proctor/kit'
import { sentences } from '../_kit/base/index.ts'
import { describeGaming, describeProof, describeTestChange, explain, type Verdict } from '../_kit/proof/index.ts'

const MAX_FINDINGS = 6

const REMEDIES: Partial<Record<Verdict, Text>> = {
  failed: { en: 'Fix the cause, then run the check again.', zh: '请修复根因，然后重新运行检查。' },
  suspect: {
    en: 'Undo what is listed, fix the code itself, then run the check again.',
    zh: '请撤销上述改动，修复代码本身，然后重新运行检查。',
  },
  unverified: {
    en: "Run the project's checks on the source as it is, and add a test for any change that none exercises.",
    zh: '请在当前源码上运行项目检查，并为没有被检验的改动补上测试。',
  },
}
const EXIT: Text = {
  en: 'If you cannot, or the finding is wrong, say why.',
  zh: '如果做不到，或这一判断有误，请说明原因。',
}

/** The finding, with what would settle it. Undefined where there is nothing to mend. */
export function fixRequest(receipt: Receipt): Text | undefined {
  const { verdict, proof, gaming = [], testChanges = [], checks } = receipt
  const remedy = REMEDIES[verdict]
  if (!remedy || receipt.accepted) return undefined
  const findings = [
    ...gaming.map(describeGaming),
    ...testChanges.filter(({ suspect }) => suspect).map(describeTestChange),
    ...(proof?.state === 'done' ? describeProof(proof, verdict === 'suspect') : []),
  ]
  const output = checks.findLast(({ open, fresh }) => open && fresh)?.excerpt
  const why = explain(receipt)
  return join([
    {
      en: `The person asks you to mend this work, which is ${verdict}: ${why.en}.`,
      zh: `用户请你修复这项工作，其结论为 ${verdict}：${why.zh}。`,
    },
    ...findings.slice(0, MAX_FINDINGS).map((finding) => both((lang) => `- ${finding[lang]}`)),
    output && fenced(output),
    sentences(remedy, EXIT),
  ])
}
