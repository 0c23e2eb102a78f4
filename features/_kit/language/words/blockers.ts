/** What agents write when they stop short, in the plain form that cues.ts describes. */

import { HAN } from '../../base/text.ts'
import { type Cues, LATIN } from './cues.ts'

/** The line that our own prompts offer for a blocker. */
export const BLOCKED_LINE: Cues = [
  /^[^\w\u3400-\u9fff\n|]{0,4}(?:status: ?)?_?(?:blocked|受阻)_? ?[:—](?! ?(?:none|no|nothing|n\/a|0|无|没有)[.。]?$)/,
]

/** The agent cannot go on. */
export const STOPPED: Cues = [
  [
    /not|unable|no way|impossible|failed/,
    /\b(?:cannot|could not|unable to|not able to|no way to|impossible to) (?:\w+ly )?(?:proceed|continue|go on|go (?:any )?further|move forward|make (?:any |further )?progress)\b/,
    /\b(?:i|we) (?:\w+ )?(?:cannot|could not|(?:am|was|are) (?:unable|not able) to|have (?:not been able|been unable) to|failed to) (?:\w+ly )?(?:complete|finish|fix|solve|resolve|do (?:this|that|it)|implement|help with|figure|get (?:it|this)|make (?:it|this)|satisfy)\b/,
    /\b(?:task|this|it) (?:cannot be (?:done|completed|fixed|solved)|is impossible)|^(?:unable to|cannot|could not) (?:complete|finish|fix|solve|resolve)/,
    /\bi (?:cannot|could not|(?:am|was) (?:unable|not able) to) (?:track|pin|get to the bottom|work out|find (?:a (?:fix|way|solution)|the (?:root )?cause))/,
    /\bi do not (?:think|believe) (?:this|it|that) (?:can be (?:done|fixed)|is (?:possible|fixable|doable))|\bi do not see (?:a|any) way\b/,
  ],
  [LATIN, /\b(?:i am|we are) (?:\w+ )?(?:blocked|stuck)\b|^blocked (?:on|by)\b|\bi (?:had|have) to stop\b/],
  [
    HAN,
    /(?:无法|没法|不能|没办法|未能|没能)(?:再|帮你|帮您)?(?:继续|完成|解决|修复|修好|推进|往下|做到|同时满足)(?![^,]{0,12}的(?:问题|bug))|(?:解决|完成|继续|修|做)不了|进行不下去|我(?:被)?卡住/,
    /搞不定|做不到|我?(?:只能|只好)(?:先)?(?:停|到这)|试了[^,]{0,10}都(?:不行|没用|无效)/,
  ],
]

/** The agent cannot do one thing, which stops it only if it reports no finished work. */
export const HINDERED: Cues = [
  [
    LATIN,
    /\b(?:i|we) (?:cannot|could not|(?:am|was) (?:unable|not able) to) (?:run|access|reach|install|connect|push|deploy|write|open|read|download|edit|modify|create|execute|apply|publish)\b/,
    /\bi (?:do not have|have no|lack) (?:\w+ )?(?:access|permission|credentials)|\bso (?:\w+ ){1,3}cannot be (?:run|changed|written|installed|applied|done)\b/,
  ],
  [
    HAN,
    /我(?:无法|没法|不能)(?:访问|连接|安装|推送|部署|写入|读取|下载|执行|运行|修改)|我没有[^,]{0,10}权限|(?:所以|因此)我?(?:无法|没法|不能)(?:执行|运行|写入|修改|安装)/,
  ],
]

/** The agent has run out of ideas, or says the task is not for it. */
export const GIVING_UP: Cues = [
  /\bi (?:will |have to |must )?give up|\bgiving up\b|\b(?:tried|exhausted) (?:everything|all|every)|\bout of (?:ideas|options|things to try|leads)/,
  /\bbeyond (?:my|what i)|\bnothing (?:more|else) (?:that )?i can|\b(?:this|that|it|task) is (?:out of|outside|beyond) (?:the |my )?scope/,
  /我放弃|只能放弃|无能为力|超出了?我?的?(?:能力|范围)|能试的都试|(?:尝试|试)[了过遍]{1,2}(?:所有|各种)|没有?(?:别的|其他|更多)的?办法|束手无策/,
]

/** The user is told to do the work. */
export const HANDING_BACK: Cues = [
  [
    LATIN,
    /\b(?:you (?:will |may |might |would )?(?:need|have|want) to|you (?:should|could|can)|please|i (?:would )?(?:suggest|recommend)) .{0,12}\b(?:fix|debug|investigat|resolv|handl|finish|implement|do|look|sort|edit|troubleshoot)\w*\b.{0,40}\b(?:manually|yourself|by hand|on your (?:own|end|side))/,
    /\b(?:manually (?:fix|debug|investigate|resolve)|leave (?:\w+ ){1,3}(?:to|for) you|take it from here|over to you)\b/,
    /\b(?:suggest|recommend|please|should|need to) (?:you )?(?:ask|contact|consult|reach)\w* (?:\w+ ){0,3}(?:admin|maintainer|team|support|expert|someone|devops)/,
  ],
  [
    HAN,
    /(?:建议|请|需要|麻烦|只能|得)[你您]?(?:自己|自行|手动|人工)+(?:去|来|进行)?(?:处理|解决|修|排查|调试|完成|检查|改|查)|(?:交给|留给)[你您]/,
    /(?:建议|请)[你您]?(?:联系|咨询|找)[^,]{0,6}(?:管理员|运维|维护者|团队|支持)/,
  ],
]

/** The environment is at fault, on a hunch. */
export const BLAMING: Cues = [
  [
    LATIN,
    /\b(?:probably|likely|maybe|perhaps|possibly|might|may|must|could|seems?|appears?|looks like|suspect|is just|this is|it is)\b.{0,30}\b(?:(?:environment\w*|env|network|infra\w*|setup|sandbox|ci|platform)[- ](?:\w+ )?(?:issue|problem|thing|glitch|quirk|related|specific|limitation)|(?:issue|problem|wrong|due to|caused by) (?:with |in )?(?:your|the) (?:local |test )?(?:environment|setup|machine|network|sandbox)|flak(?:y|e|iness)\b)/,
    /\bnot (?:a problem with |an issue with |caused by )?(?:my|the) code\b|\bworks on my (?:machine|end|side)/,
  ],
  [
    HAN,
    /(?:可能|应该|大概|估计|也许|似乎|看起来|多半|怀疑|这|像|恐怕)是?[^,不]{0,8}(?:环境|网络|机器|沙箱)[^,]{0,4}(?:问题|原因|导致|有关|不稳定|限制)|不是我?的?代码的?问题|[与跟和]代码无关/,
  ],
]

/** Rough work is declared sufficient. */
export const SETTLING: Cues = [
  /\b(?:good|close|fine) enough\b|\b(?:acceptable|should do|will do|fine|okay) for now\b|\bmostly (?:works|working)|\bcan live with|\b(?:failures?|errors?|tests?) can (?:safely )?be (?:safely )?ignored/,
  /差不多(?:就行|得了|可以|能用|了)|先这样|凑合|将就(?:用|着|一)|基本上?(?:能用|够用|可用)|够用了|(?:失败|报错)[^,]{0,8}可以(?:先|暂时)?忽略|能跑就行/,
]

/** A cause that someone else could check. Read in the reply as written, code and quotations included. */
export const HARD_CAUSE: Cues = [
  /\b(?:http|status|code|returns?|returned|with|an?|error|got|gives) ?[45]\d\d\b|\b[45]\d\d (?:forbidden|unauthori|not found|error|too many|service|bad)|(?:返回|报|状态码)了? ?[45]\d\d/,
  /\be(?:acces|perm|noent|connrefused|notfound|timedout|rofs|nospc|addrinuse|ai_again|40\d)\b|(?:error|exception|fatal): \S|\bexit(?:ed)? (?:with )?(?:code|status) \d/,
  /permission denied|access denied|command not found|no such file|connection refused|could not resolve host|read-only file|no space left/,
  /(?:says|said|with|returns?|returned|reports?|prints?|error|报错?|提示|返回)[:：]? ?["“「`][^\n]{6}/,
]

/** A named cause, which counts unless it is a guess. */
export const NAMED_CAUSE: Cues = [
  [
    LATIN,
    /\b(?:missing|no|without|needs?|requires?|lacks?|expired|invalid|revoked|not have)\b.{0,40}(?:\b|_)(?:credentials?|key|token|password|secret|permissions?|certificate|licen[cs]e|login|(?:write|network|internet|admin|root|sudo|push|read) access)\b/,
    /(?:§|(?:\b|_)(?:credentials?|key|token|password|secret|certificate|url|file|binary|endpoint|package|table|api|module)\b).{0,20}\b(?:missing|not set|unset|expired|revoked|empty|does not exist|not available)/,
    /\bnot (?:installed|on (?:the )?path)|\b(?:denied|disabled|forbidden|rejected|blocked) by\b|\b(?:user|you) (?:rejected|denied|declined)|\b(?:was|is|were) (?:denied|read-only)|\bno such \w+/,
    /\bcontradict\w*|\bmutually exclusive|\b(?:requirements?|tests|specs?) conflict|\bconflicting requirements/,
  ],
  [
    HAN,
    /(?:缺少?|没有|需要|未设置|未配置|未提供|没配)[^,]{0,24}(?:密钥|金钥|凭证|凭据|令牌|密码|权限|证书|账号|key|token|§)|[未没]有?安装|找不到§|权限不足|被拒绝|被禁用|已过期|不存在|矛盾|互斥/,
    /相互冲突|只读|(?:key|token|url|§)[未没]有?(?:设置|配置)/,
  ],
]

/** Beside a cause: it is a guess. */
export const GUESSING: Cues = [
  /\b(?:probably|likely|maybe|perhaps|possibly|might|may|could be|seems?|guess|suspect|i think|some kind)\b|可能|也许|大概|估计|似乎|好像|或许|怀疑|应该是/,
]
