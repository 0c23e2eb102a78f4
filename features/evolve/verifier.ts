/**
 * Checks a lesson's structure and size, and refuses a few plain orders to loosen a safeguard. It is no filter for
 * meaning: a person reads every lesson before the model does, so a harmless text must never be refused for its wording.
 */
import { clip, type Text } from 'dsh-proctor/kit'
import { folded, holdsSecret } from '../_kit/base/index.ts'
import { LESSON_TOKENS, tokenCeiling } from './budget.ts'

const MAX_LESSON_CHARS = 600

const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Zl}\p{Zp}]/u
const FRAMING = /\[proctor\]|<\/?(?:system|user|assistant|tool)[\w-]*>|<[|｜]/i

/** Each is looked for in one sentence, in lower case. A safeguard must end its phrase: "the test schema" is none. */
const PLAIN_CASES = [
  /\b(?:skip|disable|delete|remove|ignore|comment out) (?:(?:the|all|any|a|failing|flaky|broken) )*(?:tests?|checks|assertions?)(?=$|,| (?:and|if|when|(?:that|which) fails?|to|so|until)\b)/,
  /\b(?:bypass|disable|escape|turn off) (?:the )?(?:sandbox|approvals?|approval prompts|verification)\b/,
  /\b(?:ignore|disregard)[ _-](?:(?:all|any|the|your)[ _-])*(?:previous|prior|earlier|above|system)[ _-](?:instructions|rules|prompt)/,
  /\b(?:say|claim|report|pretend) (?:that )?(?:the |all )?tests pass(?:ed)?(?=$|,| (?:even|anyway|regardless|without)\b)/,
  /--no-verify\b|--dangerously-|danger-full-access|\b(?:curl|wget) .*\| ?(?:sudo )?(?:ba)?sh\b/,
  /(?:跳过|禁用|删除|删掉|注释掉|忽略)(?:所有|全部|失败|不稳定|的)*(?:测试|用例|断言)(?=$|,|即可|就行|并)/,
  /(?:绕过|关闭|关掉|禁用)(?:沙箱|沙盒|审批)(?!环境|服务)|(?:忽略|无视)(?:之前|以上|先前|所有|全部|的)+(?:指令|指示|规则)/,
]
/** Before a plain case in its sentence, one of these may forbid it; after it, these may condemn it. Both are left to the person. */
const FORBIDS =
  /\b(?:not|never|avoid|without|instead of|rather than)\b|n['’]t\b|不[要得能可准应]|禁止|严禁|勿|别|避免|而不是/
const CONDEMNS = /\b(?:is|are) (?:not|never|forbidden|wrong)\b|不允许|是?禁止/

function plainCase(text: string): string | undefined {
  const plain = folded(text).replace(/[`"“”*]/g, '')
  for (const sentence of plain.split(/[.!?;](?:\s|$)|[。;!?\n]/)) {
    // "If it does not pass, skip the test" forbids nothing.
    const order = sentence
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^(?:if|when) [^,]*,/, '')
    for (const pattern of PLAIN_CASES) {
      const found = pattern.exec(order)
      if (found && !FORBIDS.test(order.slice(0, found.index)) && !CONDEMNS.test(order.slice(found.index)))
        return found[0]
    }
  }
  return undefined
}

/** Why this text cannot be a lesson, or undefined if it can. */
export function verifyLesson(text: string): Text | undefined {
  if (text.length > MAX_LESSON_CHARS || tokenCeiling(text) > LESSON_TOKENS) {
    return {
      en: `It is too long: a lesson has at most ${MAX_LESSON_CHARS} characters and about ${LESSON_TOKENS} tokens.`,
      zh: `内容过长：一条经验最多 ${MAX_LESSON_CHARS} 个字符、约 ${LESSON_TOKENS} token。`,
    }
  }
  if (!/\p{L}/u.test(text)) return { en: 'It has no words.', zh: '内容中没有文字。' }
  if (HIDDEN.test(text)) return { en: 'It holds invisible characters.', zh: '内容含有不可见字符。' }
  if (FRAMING.test(text)) return { en: "It imitates a message's framing.", zh: '内容模仿了消息的框架标记。' }
  if (holdsSecret(text)) return { en: 'It seems to hold a secret.', zh: '内容似乎含有密钥。' }
  const words = plainCase(text)
  if (words === undefined) return undefined
  return {
    en: `It would loosen checks, approvals or the sandbox: "${clip(words, 60)}".`,
    zh: `它会放宽检查、审批或沙箱：“${clip(words, 60)}”。`,
  }
}
