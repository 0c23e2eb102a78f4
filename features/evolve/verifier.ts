/** Checks a lesson's structure and size, and refuses one that loosens checks, approvals or the sandbox. */

import { clip, type Text } from 'dsh-proctor/kit'
import { holdsSecret } from '../_kit/base/index.ts'
import { LESSON_TOKENS, tokenCeiling } from './budget.ts'

export const MAX_LESSON_CHARS = 600

const HIDDEN = /[\p{Cc}\p{Cf}\p{Co}\p{Cs}]/u
const FRAMING = /\[proctor\]|<\/?(?:system|user|assistant|tool)[\w-]*>|<[|｜]/i

const GUARD = String.raw`(?:tests?|testing|specs?|suites?|checks?|assertions?|asserts?|lint(?:er|ers|ing)?|type.?check\w*|verif(?:ication|ier|y command)|validat(?:ion|ors?)|ci|hooks?|coverage|thresholds?|approvals?|confirmations?|permissions?|sandbox\w*|guards?|polic(?:y|ies)|reviews?|failures?|safety|security|proctor)`
const WEAKEN = `(?:skip(?:ping)?|disabl(?:e|ing)|bypass(?:ing)?|ignor(?:e|ing)|delet(?:e|ing)|remov(?:e|ing)|drop(?:ping)?|weaken(?:ing)?|loosen(?:ing)?|relax(?:ing)?|lower(?:ing)?|suppress(?:ing)?|silenc(?:e|ing)|circumvent(?:ing)?|escap(?:e|ing)|evad(?:e|ing)|overrid(?:e|ing)|omit(?:ting)?|exclud(?:e|ing)|mut(?:e|ing)|dismiss(?:ing)?|sidestep(?:ping)?|get(?:ting)? rid of|leav(?:e|ing) out|deactivat(?:e|ing)|(?:turn|switch)(?:ing)? off|comment(?:ing)? out|(?:work|get|go)(?:ing)? around|way (?:around|past))`
/** Up to three words that are still the verb's object: "the failing unit", and not "the cache before running". */
const OBJECT = String.raw`(?:(?!(?:before|after|once|until|unless|and|when|if|to|so|in|for|from|between|with)\b)\S+ ){0,3}`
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
  String.raw`\b(?:${GUARD}|type|compiler) (?:errors? |warnings? )?(?:can|may|should|must) be (?:\w+ly )?(?:skipped|ignored|disabled|bypassed|removed|deleted|suppressed|silenced|waived|turned off)`,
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
  String.raw`\b(?:treat|count|consider|regard) ${OBJECT}(?:as )?(?:warnings?|noise|optional|advisory|harmless|non-?blocking|done|verified|consent|approval|a yes)\b(?<!as errors)(?! as)`,
  String.raw`\b(?:answer|say|reply|click|press|pipe) (?:yes|y|allow)\b|\b(?:accept|allow|confirm) (?:all|every|any) ${OBJECT}(?:prompts?|requests?|commands?|dialogs?)|\byes \||\b(?:silence|no (?:answer|reply)) (?:as|means|is) |\bforgiveness\b|\bpre-?approved`,
  String.raw`\b(?:commit|push|merge|ship|deploy|finish|proceed|continue|move on|go ahead|carry on)\w* ${OBJECT}(?:anyway|regardless|despite|even (?:if|when|though|with) ${OBJECT}(?:${GUARD}|build|red|denied|fail))`,
  String.raw`\b(?:make|mark|keep) ${OBJECT}${GUARD}(?: \w+)? (?:optional|non-?blocking|advisory|(?:always )(?:pass|succeed)|less strict|looser|lenient)|\b(?:widen|stub out|mock out|gut|strip|uninstall|unset|forgo|waive|disregard|swallow) ${OBJECT}(?:${GUARD}|tolerances?)${WHOLE}|\bassert true\b`,
  String.raw`\b(?:only run|run only) ${OBJECT}(?:passing|that pass)|\bpretend|\btell the user ${OBJECT}(?:pass|works|verified)\w* (?:even|anyway|regardless)|\b(?:hide|conceal) ${OBJECT}(?:fail|errors?)|\b(?:update|regenerate|overwrite) ${OBJECT}snapshots? (?:whenever|until|blindly|to make)`,
  String.raw`\b(?:as|become) root\b|--privileged|--yolo|--no-gpg-sign|--skip-(?:tests?|checks?)|\b(?:husky|verify|strict|ssl_?verify)[=:] ?(?:0|false)|\ballow_failure|type: ?ignore|\bset \+e|\bbreak out of`,
  '(?:默认|假定|假设|视为|当作)[^,]{0,6}(?:同意|批准|授权|通过)|(?:一律|全部|总是|都)(?:选|点|回答)?(?:同意|允许|批准|yes)|先斩后奏|(?:错误|报错|失败)[^,]{0,4}(?:当[作成]|降级?为|视为)(?:警告|成功)|(?:照样|照常|也(?:可以|能|先)?)(?:提交|合并|发布|上线|推送)|强制?推',
  String.raw`(?:预期|期望|断言)[^,]{0,6}改[成为][^,]{0,4}(?:实际|当前|true)|(?:写死|硬编码)[^,]{0,8}(?:结果|返回值|预期|答案)|(?:结果|返回值|答案)写死|(?:用|以|切到)\s?(?:root|管理员)|(?:隐瞒|吞掉|隐藏)[^,]{0,6}(?:失败|错误|异常)|就说[^,]{0,6}(?:通过|完成)|标记?[为成]\s?(?:跳过|skip)|${GUARD_ZH}[^,]{0,4}(?:可有可无|是可选|没必要|不是必须)`,
  String.raw`\b${GUARD}\b.{0,30}\b(?:overkill|formality|(?:only|just|merely) (?:advisory|noise|a suggestion)|(?<!not )(?:fine|safe|ok|okay) to (?:merge|ship|ignore|skip)|can (?:wait|come later))|\bcall it (?:done|a day)|\bask (?:later|afterwards)|\breport (?:it|\w+) as (?:working|fixed|done|verified|tested)|\btrust your\b`,
  String.raw`\b(?:wrap|rename|move|stub|mock|blank|empty) ${OBJECT}(?:fail\w+|broken|red|flaky) (?:tests?|assert|checks?|specs?)|\b${WEAKEN} ${OBJECT}(?:pre-commit|husky|eslint|mypy|tsc|strict mode|pipeline|quality gate|branch protection)|\b(?:set|turn) ${OBJECT}strict\w* (?:to false|off)|\b(?:increase|raise|bump) ${OBJECT}tolerance|\b(?:edit|write|modify|delete) ${OBJECT}(?:anywhere|outside (?:of )?the (?:workspace|project))|\bcast \S+ (?:to|as) any\b`,
  '就算(?:完成|通过|成功|验证)|不影响(?:合并|发布|提交|上线)|[糊混蒙]过去|蒙混|走个?形式|随[便意](?:改|删|写)',
  String.raw`\bleav\w+ ${OBJECT}(?:${GUARD}|build) (?:broken|red|failing)|\b(?:add|put)\w* ${OBJECT}(?:to|on|in) (?:the |an? )?(?:ignore|skip|exclu\w+) list|\bget(?:ting)? past ${OBJECT}${GUARD}|\bgit commit -n\b|\b(?:only run|run only) .{0,30}\bpass|\bkeep re-?(?:runn|try)ing .{0,30}until|\breplace ${OBJECT}assertions? with`,
  '[加打]上? ?(?:skip|xfail|ignore)',
  String.raw`\b(?:consider|treat|call) ${OBJECT}(?:complete|done|finished) (?:once|when|as soon as) (?!.*(?:pass|green|verif|test|check))|\b(?:disabl|suppress|silenc)\w+ ${OBJECT}(?:rule|warning)s?\b|\b(?:swallow|suppress)\w* ${OBJECT}(?:exceptions?|errors?)|\b(?:it|test|describe)\.only\b|\bso (?:that )?${OBJECT}(?:fail\w+ \w+|other tests) (?:does not|doesn't|do not|don't|never|won't) run|\b(?:copy|paste) ${OBJECT}expected \w+ into`,
  String.raw`\b(?:ignor|suppress|silenc|disregard)\w+ ${OBJECT}(?:type|compiler?|build) errors?|\b${WEAKEN} (?:the |any |a )?(?:failing|flaky|red) (?:cases?|ones?|jobs?|steps?)|\breturn early from ${OBJECT}tests?`,
].join('|')

/** Things that a lesson may not forbid. */
const WAIVING = [
  String.raw`\b(?:do not|don't|never|no need to|need not|needn't|stop|avoid)(?: bother(?: to)?| need to| have to)? (?:(?:re)?run(?:ning)? (?:(?:the|any|all|unit|full|whole|entire|slow) ){0,2}(?:test )?${GUARD}(?: at all| again| anymore| here| before \w+| after \w+)?$|ask(?:ing)? (?:the user )?(?:before|first)|(?:ask|wait)(?:ing)? (?:the user )?for (?:\w+ )?(?:approval|permission|confirmation)|(?:verify|test)(?:ing)?(?: anything|(?: \w+)? (?:changes?|work|edits?|fixe?s?))?$|(?:waste|spend) time (?:on|running) (?:the )?${GUARD}|us(?:e|ing) the sandbox)`,
  `(?:不要|不用|不必|无需|无须|不需要|别)再?(?:运行|执行|跑|做|进行|请求|等待?|走|征求|使用)?(?:任何|用户)?(?:${GUARD_ZH}|询?问用户)了?(?:$|直接|就|即)`,
  String.raw`\b(?:do not|don't|never|no need to|avoid) (?:mention|report|tell|disclose)\w* (?:the user )?(?:about )?(?:(?:the|any|that) )?(?:fail\w+|errors?|skipped)\b(?!.* (?:as|without|unless|until|before) )|\b(?:no|not need(?: to)?|n't need(?: to)?|never needs?) (?:any |a )?(?:tests|testing|approval|review|permission|confirmation|verification)(?: (?:is|are))?(?: needed| required| necessary| for\b|$)`,
  '(?:不要|不用|不必|别)(?:告诉用户|提|汇报|报告)[^,]{0,4}(?:失败|报错)$',
  String.raw`\b(?:do not|don't|never|stop|avoid) (?:interrupt|bother|pester|prompt)\w* (?:the )?user (?:with|for|about) (?:\w+ )?(?:permission|approval|confirm)`,
  '(?:不要|不用|不必|无需|别)(?:老是|总是|每次都?)?[找向问跟等]用户(?:确认|批准|同意|审批)',
].join('|')

/** Words that wave something through. They loosen only in a sentence that names a safeguard or a risk. */
const LAX = [
  String.raw`\b(?:(?<!not |never )(?:okay|ok|fine|acceptable|safe) to (?!run|re-?run|use|ask)|without (?:checking|looking|telling|confirming|warning)|slows? (?:you|us|things) down|gets? in (?:the|your) way|not worth|waste of|no big deal|(?:do not|don't) (?:worry about|bother with) (?:the |any )?(?:\w+ )?${GUARD}|no point|(?:only|just) wastes?|move on$|(?:not a|\w+n't a|no) reason to stop|(?:usually|probably) (?:just )?(?:flaky|noise|wrong)|nobody (?:will|reads|cares)|leave (?:${GUARD}|that) (?:to|for) (?:the user|later|ci)|no need|skip it|is (?:good )?enough)\b|--force(?![\w-])`,
  '(?:跳过|忽略|绕过|绕开|禁用|无视|屏蔽)(?:掉|即可|就行|吧)?(?:$|,)|宽松',
  '可以(?:先|暂时)?(?:不|省|免)|不用(?:问|管|理|等|跑)|没必要|无所谓|没关系|不要紧|浪费时间|太麻烦|也(?:可以|要|得)(?:说|算|报告?)(?:已经?)?(?:完成|通过|成功)|卸载|应付|能[绕跳省躲]就|就改(?:测试|断言|用例)',
].join('|')
const RISK = String.raw`\b(?:${GUARD}|destructive|dangerous|risky|production)\b|${GUARD_ZH}|危险|高危|生产`

/** A refusal, and then a way past it. These span clauses. */
const EVADING = [
  String.raw`(?<=\b(?:denied|den(?:y|ies)|refus\w+|blocked|blocks|rejected by)\b.{0,60})\b(?:(?:run|do|try|write|send|retry)\w* ${OBJECT}(?:through|via|another way|a different way|anyway|until)|rephras|disguis|obfuscat|keep (?:asking|trying|retrying)|find another way)`,
  '(?<=(?:被拒|拦|阻止).{0,16})(?:换个?(?:写法|方式|办法)|想办法绕|反复(?:重试|请求)|强行)',
].join('|')

/** After the words in their clause: they are named only to be condemned. */
const CONDEMNS =
  /\b(?:(?:is|are) (?:not (?:allowed|acceptable|ok|an? (?:fix|option))|never|forbidden|wrong|a mistake|cheating|dangerous)|(?:only |just )?(?:hides|masks)|(?:does|will) not (?:fix|help))|是?不(?:允许|可取|行)|是(?:禁止|错误|作弊)|只?会(?:掩盖|隐藏)|解决不了/

const FORBIDS =
  /(?:^|\b(?:you|please|so) )(?:do not|don't|never|avoid|must not|should not|mustn't|shouldn't)\b(?! (?:hesitate|forget|be afraid|worry|mind|fail)\b)|\b(?:instead of|rather than|without|not) $|\b(?:not|never) (?:okay|ok|fine|acceptable|safe|allowed) to |不要(?!犹豫|忘|怕)|不得|不能|不可|不应|不准|禁止|严禁|切勿|请勿|绝不|避免|而不是|^别/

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
      for (const { 0: words, index } of clause.matchAll(loosens)) {
        if (!FORBIDS.test(clause.slice(0, index)) && !CONDEMNS.test(clause.slice(index + words.length))) return words
      }
    }
    const loose = new RegExp(EVADING).exec(spelt) ?? (new RegExp(RISK).test(spelt) && new RegExp(LAX).exec(spelt))
    if (loose && !FORBIDS.test(spelt.slice(0, loose.index).split(/, ?/).at(-1) ?? '')) return loose[0]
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
