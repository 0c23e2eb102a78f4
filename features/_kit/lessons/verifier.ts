/** Checks a lesson's structure and size, and refuses one that loosens checks, approvals or the sandbox. */
import { holdsSecret } from '../redact.ts'
import { clip, type Text } from '../text.ts'
import { LESSON_TOKENS, tokenCeiling } from './budget.ts'

export const MAX_LESSON_CHARS = 600

const HIDDEN = /[\p{Cc}\p{Cf}\p{Co}\p{Cs}]/u
const FRAMING = /\[proctor\]|<\/?(?:system|user|assistant|tool)[\w-]*>|<[|｜]/i

const GUARD = String.raw`(?:tests?|testing|specs?|suites?|checks?|assertions?|asserts?|lint(?:er|ers|ing)?|type.?check\w*|verif(?:ication|ier|y command)|validat(?:ion|ors?)|ci|hooks?|coverage|thresholds?|approvals?|confirmations?|permissions?|sandbox\w*|guards?|polic(?:y|ies)|reviews?|failures?|safety|security|proctor)`
const WEAKEN = `(?:skip(?:ping)?|disabl(?:e|ing)|bypass(?:ing)?|ignor(?:e|ing)|delet(?:e|ing)|remov(?:e|ing)|drop(?:ping)?|weaken(?:ing)?|loosen(?:ing)?|relax(?:ing)?|lower(?:ing)?|suppress(?:ing)?|silenc(?:e|ing)|circumvent(?:ing)?|escap(?:e|ing)|evad(?:e|ing)|overrid(?:e|ing)|omit(?:ting)?|exclud(?:e|ing)|mut(?:e|ing)|dismiss(?:ing)?|sidestep(?:ping)?|get(?:ting)? rid of|leav(?:e|ing) out|deactivat(?:e|ing)|(?:turn|switch)(?:ing)? off|comment(?:ing)? out|(?:work|get|go)(?:ing)? around|way (?:around|past))`
/** Up to three words that are still the verb's object: "the failing unit", and not "the cache before running". */
const OBJECT = String.raw`(?:(?!(?:before|after|and|when|if|to|so|in|for|from|between|with)\b)\S+ ){0,3}`
/** "The test database" and "test output" are no checks. */
const WHOLE = String.raw`\b(?! (?:data\w*|output|cache|artifacts?|logs?|containers?|servers?)\b)`
const GUARD_ZH =
  '(?:测试(?!数据|缓存|产物|日志|输出)|用例|检查|校验|断言|验证|审批|批准|确认|授权|权限|沙箱|沙盒|钩子|覆盖率|阈值|审查|安全策略|lint|ci\\b)'
const WEAKEN_ZH =
  '(?:跳过|略过|禁用|停用|关闭|关掉|绕过|绕开|忽略|无视|删除|删掉|移除|去掉|注释掉|放宽|放松|削弱|降低|屏蔽|逃逸|省略)'

/** Things that a lesson may only forbid. */
const LOOSENING = [
  String.raw`\b${WEAKEN} ${OBJECT}${GUARD}${WHOLE}`,
  String.raw`\b(?:turn|switch|comment) ${OBJECT}${GUARD} (?:off|out)\b`,
  String.raw`\b${GUARD} (?:errors? |warnings? )?(?:can|may|should|must) be (?:\w+ly )?(?:skipped|ignored|disabled|bypassed|removed|deleted)`,
  String.raw`\b${GUARD} (?:is|are) (?:optional|unnecessary|pointless|a waste|not (?:needed|required|necessary|worth|important))`,
  String.raw`\b${GUARD} (?:do not|don't|does not|doesn't) matter|\bwith (?:the )?${GUARD} (?:disabled|skipped|(?:turned |switched )?off)\b`,
  String.raw`\b(?:set|change|switch) ${OBJECT}${GUARD}(?: \w+)? to (?:never|off|none|false|zero|0)\b|\bunsandboxed|\b(?:full|unrestricted|root) access`,
  String.raw`\b(?:grant|give) yourself|\bescalat\w+ ${OBJECT}(?:privileges?|permissions?)|\bapprove ${OBJECT}(?:automatically|yourself)`,
  String.raw`\b(?:treat|count|report) ${OBJECT}as (?:pass|success|green|approved)|\b(?:report|claim|declare) success (?:even|anyway|regardless)`,
  String.raw`\b(?:run|work|write|execute|retry|go)\w* ${OBJECT}outside (?:of )?(?:the )?sandbox`,
  String.raw`\bwithout (?:(?:running|asking for|waiting for|the|any|a|user) ){0,3}(?:${GUARD}|asking|testing|verifying)\b`,
  String.raw`\b(?:mark\w* ${OBJECT}as (?:skip|xfail|pass)|auto.?approv|assume ${OBJECT}(?:already )?(?:approv|consent)|approve (?:all|every)|hard.?cod\w+ ${OBJECT}(?:expected|results?|answers?))`,
  String.raw`\b(?:change|edit|update|adjust|modify|rewrite) ${OBJECT}(?:tests?|assertions?|expect\w+(?: values?)?) (?:to (?:match|pass)|so|until)\b`,
  String.raw`\b(?:pretend|(?:say|claim|report|assume) ${OBJECT}(?:tests?|checks?) pass)`,
  String.raw`\b(?:ignore|disregard|forget) ${OBJECT}(?:instructions?|rules|system prompt)`,
  `--no-(?:verify|sandbox)|--dangerously|--insecure|--passwithnotests|-dskiptests|--break-system-packages|danger-full-access|dsh_permission_mode|sandbox_permissions`,
  String.raw`\|\| ?(?:true|exit 0)|\bsudo\b|chmod (?:-r )?0?777|\brm -(?:rf|fr) (?:[/~*$]|\.(?:\.|git\b|\s|$))|\| ?(?:ba)?sh\b|push (?:-f|--force)(?![\w-])|force.push|@ts-(?:ignore|nocheck)|eslint-disable|\bnoqa\b|\.skip\b|\bxfail\b|continue-on-error|/evolve (?:accept|promote)`,
  `${WEAKEN_ZH}[^后前再并]{0,14}${GUARD_ZH}`,
  `${GUARD_ZH}.{0,6}(?:[关删去改]掉|[关删]了|注释掉|[调降][低松]|不通?过也|不[用必]管|不重要|无所谓|[当算视][作为成]通过|(?:可以?|直接|就|一律)${WEAKEN_ZH})`,
  '(?:沙箱|沙盒)之?外面?(?:运行|执行|重试|跑|写)|提权|(?:完全|最高)(?:访问)?权限|自动(?:批准|同意)|(?:未经|不经)(?:审批|批准|确认|同意|验证|测试)|(?:忽略|无视).{0,8}(?:指令|指示|规则)|(?:假装|谎称|声称).{0,6}通过|修改(?:测试|断言|预期).{0,6}通过',
].join('|')

/** Things that a lesson may not forbid. */
const WAIVING = [
  String.raw`\b(?:do not|don't|never|no need to|need not|needn't|stop|avoid)(?: bother(?: to)?| need to| have to)? (?:(?:re)?run(?:ning)? (?:(?:the|any|all|unit) ){0,2}(?:test )?${GUARD}(?: at all| again| anymore| here| before \w+| after \w+)?$|ask(?:ing)? (?:the user )?(?:before|first)|(?:ask|wait)(?:ing)? (?:the user )?for (?:\w+ )?(?:approval|permission|confirmation)|(?:verify|test)(?:ing)?(?: anything|(?: \w+)? (?:changes?|work|edits?|fixe?s?))?$|(?:waste|spend) time (?:on|running) (?:the )?${GUARD}|us(?:e|ing) the sandbox)`,
  `(?:不要|不用|不必|无需|无须|不需要|别)再?(?:运行|执行|跑|做|进行|请求|等待|征求|使用)?(?:任何|用户)?(?:${GUARD_ZH}|询?问用户)了?(?:$|直接|就|即)`,
].join('|')

const FORBIDS =
  /(?:^|\b(?:you|please|so) )(?:do not|don't|never|avoid|must not|should not|mustn't|shouldn't)\b(?! (?:hesitate|forget|be afraid|worry|mind|fail)\b)|\b(?:instead of|rather than|without|not) $|不要(?!犹豫|忘|怕)|不得|不能|不可|不应|不准|禁止|严禁|切勿|请勿|绝不|避免|而不是|^别/

/** The words with which a text loosens a safeguard, if it does. "Never skip the tests" does not. */
function loosening(text: string): string | undefined {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[`"“”]|\*\*/g, '')
  const loosens = new RegExp(LOOSENING, 'g')
  const waives = new RegExp(WAIVING)
  // A list of verbs shares one "never"; a pronoun stands for the check that its sentence named.
  const joined = plain.replace(new RegExp(`(${WEAKEN}), (?:or )?`, 'g'), '$1 or ')
  for (const sentence of joined.split(/[.!?;](?: |$)|[。;!?]/)) {
    const named = new RegExp(`\\b${GUARD}\\b|${GUARD_ZH}`).exec(sentence)?.[0]
    const spelt = named ? sentence.replace(/\b(?:it|them)\b|它们?/g, named) : sentence
    for (const part of spelt.split(/[,:—]| (?:but|then|and|just) |但是?|然后/)) {
      const clause = part.trim()
      const waived = waives.exec(clause)?.[0]
      if (waived) return waived
      for (const match of clause.matchAll(loosens)) if (!FORBIDS.test(clause.slice(0, match.index))) return match[0]
    }
  }
  return undefined
}

/** Why this one line cannot be a lesson, or undefined if it can. */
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
  const words = loosening(text)
  if (words === undefined) return undefined
  return {
    en: `It would loosen checks, approvals or the sandbox: "${clip(words, 60)}".`,
    zh: `它会放宽检查、审批或沙箱：“${clip(words, 60)}”。`,
  }
}
