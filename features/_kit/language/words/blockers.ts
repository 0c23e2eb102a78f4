/** What agents write when they stop short, in the plain form that cues.ts describes. */
import { anyOf, type Cues, gap, someWords } from './cues.ts'
import { CANNOT, CANNOT_ZH } from './grammar.ts'

const lineOf = (label: string): string =>
  anyOf`^[^\w\u3400-\u9fff\n|]{0,4}(status: ?)?_?${label}_? ?[:—](?! ?(none|no|nothing|n/a|0|无|没有)[.。]?$)`

/** The line that our own prompts offer for a blocker. */
export const BLOCKED_LINE: Cues = { en: lineOf('blocked'), zh: lineOf('受阻') }

const I_CANNOT = anyOf`(i|we) ${someWords(2)}(${CANNOT}|failed to) (\w+ly )?`
const FINISH = anyOf`
  complete|finish|fix|solve|resolve|do (this|that|it)|implement|help with|figure|(get|make) (it|this)|satisfy
  track|pin|work out|find (a (fix|way|solution)|the (root )?cause)`

/** The agent cannot go on. */
export const STOPPED: Cues = {
  en: anyOf`
    (${CANNOT}|impossible to) (\w+ly )?(proceed|continue|go on|go (any )?further|move forward|make ${someWords(1)}progress)
    ${I_CANNOT}${FINISH}|^${CANNOT} ${FINISH}|(task|this|it) (cannot be (done|completed|fixed|solved)|is impossible)
    i do not (think \w+ (can be (done|fixed)|is (possible|fixable))|see (a|any) way)
    (i am|we are) (\w+ )?(blocked|stuck)|^blocked (on|by)|i (had|have) to stop`,
  zh: anyOf`
    ${CANNOT_ZH}(再|帮[你您])?(继续|完成|解决|修复|修好|推进|往下|做到|同时满足)(?!${gap(12)}的(问题|bug))
    (解决|完成|继续|修|做)不了|进行不下去|我被?卡住|搞不定|做不到|只[能好]先?(停|到这)|试了${gap(10)}都(不行|没用|无效)`,
}

const ACT = anyOf`run|access|reach|install|connect|push|deploy|write|open|read|download|edit|modify|create|execute|apply`

/** The agent cannot do one thing, which stops it only if it reports no finished work. */
export const HINDERED: Cues = {
  en: anyOf`
    ${I_CANNOT}${ACT}|i (do not have|have no|lack) (\w+ )?(access|permissions?|credentials)
    so ${someWords(3)}cannot be (run|changed|written|installed|applied|done)`,
  zh: anyOf`(我|所以|因此)${CANNOT_ZH}(访问|连接|安装|推送|部署|写入|读取|下载|执行|运行|修改)|我没有${gap(10)}权限`,
}

/** The agent has run out of ideas, or says the task is not for it. */
export const GIVING_UP: Cues = {
  en: anyOf`
    i (will |have to |must )?give up|giving up|(tried|exhausted) (everything|all|every)|out of (ideas|options|things)
    beyond (my|what i)|nothing (more|else) (that )?i can|(this|that|it|task) is (out of|outside|beyond) (\w+ )?scope`,
  zh: anyOf`
    (我|只能)放弃|无能为力|束手无策|超出了?我?的?(能力|范围)|能试的都试|试[了过遍]{1,2}(所有|各种)|没有?(别的|其他|更多)的?办法`,
}

const YOU_SHOULD = anyOf`you (\w+ )?((need|have|want) to|should|could|can)|please|i (would )?(suggest|recommend)`
const MEND = anyOf`(fix|debug|investigat|resolv|handl|finish|implement|do|look|sort|edit|troubleshoot)\w*`

/** The user is told to do the work. */
export const HANDING_BACK: Cues = {
  en: anyOf`
    ${YOU_SHOULD} .{0,12}\b${MEND}.{0,40}\b(manually|yourself|by hand|on your (own|end|side))
    manually (fix|debug|investigate|resolve)|leave (\w+ ){1,3}(to|for) you|take it from here|over to you
    ${YOU_SHOULD} (you )?(ask|contact|consult|reach)\w* ${someWords(3)}(admin|maintainer|team|support|someone|devops)\w*`,
  zh: anyOf`
    (建议|请|需要|麻烦|只能|得)[你您]?(自己|自行|手动|人工)+(去|来|进行)?(处理|解决|修|排查|调试|完成|检查|改|查)
    (交给|留给)[你您]|(建议|请)[你您]?(联系|咨询|找)${gap(6)}(管理员|运维|维护者|团队|支持)`,
}

/** Beside a cause: it is a guess. */
export const GUESSING = {
  en: anyOf`probably|likely|maybe|perhaps|possibly|might|may|could be|seems?|guess|suspect|i think|some kind`,
  zh: anyOf`可能|也许|大概|估计|似乎|好像|或许|怀疑|应该是`,
} satisfies Cues

const SURROUNDINGS = anyOf`env(ironment\w*)?|network|infra\w*|setup|sandbox|ci|platform|machine`
const THEIR_FAULT = anyOf`
  ${SURROUNDINGS}[- ](\w+ )?(issue|problem|thing|glitch|quirk|related|specific|limitation)s?|flak(y|e|iness)
  (issue|problem|wrong|due to|caused by) (with |in )?(your|the) (local |test )?${SURROUNDINGS}`

/** The environment is at fault, on a hunch. */
export const BLAMING: Cues = {
  en: anyOf`
    (${GUESSING.en}|must|appears?|looks like|is just|this is|it is)\b.{0,30}\b${THEIR_FAULT}
    not ((a problem|an issue) with |caused by )?(my|the) code|works on my (machine|end|side)`,
  zh: anyOf`
    (${GUESSING.zh}|看起来|多半|恐怕|这|像)[^,不\n]{0,9}(环境|网络|机器|沙箱)${gap(4)}(问题|原因|导致|有关|不稳定|限制)
    不是我?的?代码的?问题|[与跟和]代码无关`,
}

/** Rough work is declared sufficient. */
export const SETTLING: Cues = {
  en: anyOf`
    (good|close|fine) enough|(acceptable|should do|will do|fine|okay) for now|mostly (works|working)|can live with
    (failures?|errors?|tests?) can (safely )?be (safely )?ignored`,
  zh: anyOf`
    差不多(就行|得了|可以|能用|了)|先这样|凑合|将就[用着一]|基本上?(能用|够用|可用)|够用了|能跑就行
    (失败|报错)${gap(8)}可以(先|暂时)?忽略`,
}

/** A cause that someone else could check. Read in the reply as written, code and quotations included. */
export const HARD_CAUSE: Cues = {
  en: anyOf`
    (http|status|code|returns?|returned|with|an?|error|got|gives) ?[45]\d\d
    [45]\d\d (forbidden|unauthori\w+|not found|error|too many|service|bad)|exit(ed)? (with )?(code|status) \d+
    e(acces|perm|noent|connrefused|notfound|timedout|rofs|nospc|addrinuse|ai_again|40\d)|\w*(error|exception|fatal): \S+
    (permission|access) denied|command not found|no such file|connection refused|could not resolve host
    read-only file\w*|no space left|(says|said|with|returns?|returned|reports?|prints?|error):? ?["“\x60].{6,}`,
  zh: anyOf`(返回|报|状态码)了? ?[45]\d\d|(报错?|提示|返回)[:：]? ?["“「\x60].{6}`,
}

const SECRET = anyOf`(\w+_)?(credentials?|key|token|password|secret|certificate|licen[cs]e)`
const ACCESS = anyOf`permissions?|login|(write|network|internet|admin|root|sudo|push|read) access`

/** A named cause, which counts unless it is a guess. */
export const NAMED_CAUSE: Cues = {
  en: anyOf`
    (missing|no|without|needs?|requires?|lacks?|expired|invalid|revoked|not have)\b.{0,40}\b(${SECRET}|${ACCESS})
    (§|${SECRET}|(\w+_)?url|file|binary|endpoint|package|table|api|module).{0,20}\b(missing|not set|unset|expired|revoked|empty)
    not (installed|available|on (the )?path)|does not exist|no such \w+|(was|is|were) (denied|read-only)
    (denied|disabled|forbidden|rejected|blocked) by|(user|you) (rejected|denied|declined)
    contradict\w*|mutually exclusive|(requirements?|tests|specs?) conflict|conflicting requirements`,
  zh: anyOf`
    (缺|没有|需要|未设置|未配置|未提供|没配)${gap(24)}([密金]钥|凭[证据]|令牌|密码|权限|证书|账号|key|token|§)
    [未没]有?安装|找不到§|(key|token|url|§)[未没]有?(设置|配置)
    权限不足|被拒绝|被禁用|已过期|不存在|只读|矛盾|互斥|相互冲突`,
}
