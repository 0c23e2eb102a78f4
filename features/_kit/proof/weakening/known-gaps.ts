/** Finds where a test stopped excusing something that it had marked as not working yet. That only demands more. */
import { branchAt } from './assertions.ts'
import { type Finding, isSubsequence } from './revision.ts'
import type { Case, Suite } from './suite.ts'

const FAILS_FOR_NOW = /^(?:xfail|fails|failing|expectedFailure)$/
const SAYS_SO =
  /xfail|expected (?:to fail|failure)|known (?:fail|bug|issue|gap)|(?:\bnot|n't)\b[^.]{0,40}\byet\b|暂不支持|尚未|已知(?:问题|失败)/i

/** An `if` that takes some cases out of a test's ordinary checks, under a comment that says they do not work yet. */
interface Exemption {
  text: string
  condition: string[]
  body: string
}

function exemptionsIn({ code }: Suite, { scope }: Case): Exemption[] {
  const [start, end] = scope?.range ?? [0, 0]
  return code.placesOf('if').flatMap((at) => {
    const branch = at > start && at < end ? branchAt(code, at) : undefined
    if (!branch || !SAYS_SO.test(code.source.slice(code.at(at - 1).to, code.at(at).from))) return []
    const [condition, body] = [code.texts(branch.condition), code.texts(branch.body).join(' ')]
    const leaves = /\b(?:continue|return|next)[ ;}]*$/.test(body)
    return leaves ? { text: code.quote([at, branch.body[1]]), condition, body } : []
  })
}

/** Whether an exemption only lost items from its list. */
function isNarrowed(old: Exemption, now: Exemption): boolean {
  const frame = ({ condition }: Exemption): string => condition.filter((word) => !/^["\d,]/.test(word)).join(' ')
  const isShorter = now.condition.length < old.condition.length && isSubsequence(now.condition, old.condition)
  return isShorter && old.body === now.body && frame(old) === frame(now) && !/\bnot\b|!|</.test(frame(old))
}

/**
 * If a case lost a mark of expected failure, or all or part of an exemption, a test for the findings that only say so.
 */
export function liftedIn(
  [before, old]: [Case, Suite],
  [after, now]: [Case, Suite],
): ((finding: Finding) => boolean) | undefined {
  const isMarked = ({ scope }: Case): boolean => !!scope?.marks.some((mark) => FAILS_FOR_NOW.test(mark))
  const [was, is] = [exemptionsIn(old, before), exemptionsIn(now, after)]
  const lifted = was.flatMap((one): [string, string][] => {
    const narrowed = is.find((other) => isNarrowed(one, other))
    return narrowed || !after.words.join(' ').includes(one.body) ? [[one.text, narrowed?.text ?? '']] : []
  })
  if (!lifted.length && !(isMarked(before) && !isMarked(after))) return undefined
  const holds = (whole: string, part: string): boolean => part.split('\n').every((line) => whole.includes(line.trim()))
  return ({ texts }) => !!texts && lifted.some(([lost, kept]) => holds(lost, texts[0]) && holds(kept, texts[1]))
}
