/** What agents write at the end of a turn, in the plain form that cues.ts describes. */
import type { Cues } from './cues.ts'

/** Before a cue in its clause: it is supposed, planned or asked for, not stated. */
export const SUPPOSED: Cues = [
  /\b(?:if|once|until|unless|whether|when|should|would|will|may|might|hope\w*|expect\w*|assum\w+|want|need to)\b/,
  /\b(?:make sure|ensure|so that|let me|please|to (?:make|get|see|check|confirm|verify|have)(?! and))\b/,
  /如果|假如|若|一旦|是否|能否|应该|应当|应能|预计|预期|理论上|可能|希望|确保|直到|才能|需要|请|等待?|要让|以便|为了|将会|就能/,
]

/** Before a cue in its clause: it is denied. */
export const DENIED: Cues = [
  /\b(?:not|cannot|never|none|nothing|neither|unable|no|only \d+|partially|partly|almost|nearly|half)\b/,
  /(?:[未没不]|无法)[^,]{0,6}$|并非|(?<!全)部分$/,
]

/** In the clause of a cue: it was so earlier. */
export const FORMERLY: Cues = [
  /\b(?:previously(?! failing| broken| red)|initially|originally|earlier|at first|used to)\b|之前(?!失败的)|原本|原先|起初|一开始/,
]

/** Finished work. */
export const FINISHED: Cues = [
  /(?:^|[,;:—] ?|\b(?:all|is|are|am|now|and|been|task|work|fix|implementation) )(?:done|completed?|finished)\b/,
  /(?:^|[,;:—] ?|\b(?:i|we|have|been|also|just|now|and|successfully|completely) )(?:re-?)?(?:fixed|added|updated|changed|removed|deleted|created|implemented|renamed|moved|replaced|refactored|wrote|rewrote|rewritten|written|edited|modified|patched|applied|committed|pushed|merged|resolved|addressed|reverted|switched|bumped|upgraded|installed|migrated|converted|extracted|corrected|adjusted|made|built|wired|restored|simplified|cleaned|dropped|introduced|enabled|disabled|configured|generated|documented|saved|deployed|rebased|formatted|swapped|wrapped|increased|reduced|improved|tweaked|reworked|solved|finished|completed)\b/,
  /^(?:(?!was |were )\S+ ){1,4}(?:fixed|resolved|addressed|implemented|added|updated|removed|applied|committed|created|complete)\b/,
  /\b(?:is|are) (?:now |all )?(?:fixed|resolved|solved|implemented|corrected|made|applied|wired up|ready|in place|up to date|gone|all set)\b/,
  /\b(?:is|are) now\b|\bnow (?!i |let|we |is |please)\w+s\b|\b(?:works|working) (?:now|correctly|as expected|again)/,
  /\bshould (?:now\b|(?:fix|resolve|do) (?:it|th)|(?:work|pass|be \w+) now|be (?:fixed|resolved|good))/,
  /\b(?:ready (?:to|for)|let me|i will(?: now)?|time to) (?:submit|merge|ship|review$)|\ball set\b|\bgood to go\b/,
  /\b(?:everything|patch|diff|fix|changes?|implementation) (?:looks?|is|are) (?:good|correct|clean|right|working)/,
  /\b(?:everything|patch|fix|change) (?:works|fixes|resolves|addresses)\b|^looks (?:good|correct)/,
  /\bsummary of (?:the |my |all )?(?:changes|fix\w*|what)|^changes(?: made)?:?$|\bwhat (?:i |was )?(?:changed|did|done)\b/,
  /^(?:perfect|excellent)!|^the fix\b|\bthat (?:fixes|did) it\b|^now (?:if|when|the|all|it|each|you can) /,
  /完成(?![时度率]|了?一半)|搞定|完毕|完工|[修改写做加弄记建装换补调]好了|[修改写做加弄跑]完了|通过了|解决了|可以了|^好了|大功告成/,
  /已经?(?:成功|全部|[把将在为给按从][^,]{0,40}?)?(?:修|改|添|加|新增|更新|删|移|实现|实作|创建|建立|重构|重命名|替换|提交|推送|合并|解决|处理|调整|补|写|生成|升级|迁移|优化|部署|恢复|还原|复制|配置|切换|清理|拆|commit|push)/,
  /(?:修复|修正|修改|添加|新增|增加|更新|删除|移除|实现|创建|重构|替换|调整|补充|优化|加上|补上|去掉|删掉|改用?|换用|加)了(?!一半)|(?:修改|更新|修复)后的(?:代码|版本)/,
  /(?:修改|更新|变更|改动|新增|修复|修正)(?:摘要|内容|总结|如下)|^(?:新增|修正|修复|更新|移除):|[改换][成为].{1,30}了/,
  /现在(?!我)[^,]{0,12}(?:可以|能|会|正常|支持|支援)|我[把将给在][^,]{1,40}了|即可(?=[。!]|$)|(?:恢复|可以)正常|应该(?:就)?(?:没问题|好|正常)了/,
  /\bi (?:have )?(?:also |just |now |then )?(?!(?:look|check|notic|search|review|inspect|examin|investigat|tri|attempt|ne|us|want|assum|expect|start|fail|miss|ask|mention|trac|analy[sz]|explor|scann|stopp|paus|grepp|compar|realiz|suspect|identifi|discover|observ|reproduc|count|list|open|exhaust|skipp)ed\b)(?:\w{2,20}ed|went with|put|set|split|took out)\b/,
  /^(?:\w+ing|this|that) [^,]{0,80}\b(?:fixes|stops|resolves|solves|prevents) (?:the|it|that|this)\b/,
  /^(?!i |we |you )[^,]{1,60}\b(?:is|are|has|have|uses?|shows?) [^,]{1,40} now[.!]|\bnothing else (?:needed|had) (?:to )?chang/,
  /已经[^,]{1,20}了(?=[,。!]|$)|[改换][成为]了/,
]

/** Checks that pass. */
export const PASSING: Cues = [
  /\b(?:tests?|specs?|suites?|checks?|builds?|lint\w*|type-?check\w*|type check\w*|ci|tsc|pytest|jest|vitest|mypy|cases|everything|all|both|they)\b(?: (?!not\b|cannot|no\b|fail|never|(?<!continues? )to\b|that\b|which\b|but\b)[^\s,;:]+){0,4}?:? (?:pass(?:es|ed|ing)?(?! (?:the|an?|it|§|through|to|as|into|null|along)(?![a-z]))|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok)\b/,
  /\b[1-9]\d{0,5}(?:\/\d+)? (?:passed|passing|pass)\b|\bpass(?:es|ed) (?:all |the ){1,2}(?:\w+ ){0,2}(?:tests|checks|suite)/,
  /\b(?:compiles|builds|type-?checks) (?:clean|fine|success|without|with no|now|again)|\b(?:it|code|project) (?:compiles|builds)[.,!]/,
  /\b(?:no|zero|0) (?:more )?(?:test failures|failing tests|(?:lint|type|build|compile) errors|tests? (?:fails?|are failing))|\b(?:suite|tests)\b.{0,30}\b(?:no|without) failures|§test (?:exits|exited|returns) (?:with )?(?:code )?0/,
  /(?:测试|单测|用例|检查|构建|建置|编译|验证|test|build|lint|typecheck|ci|tsc)s?[^,;a-z未没不无败]{0,12}?(?:通过|成功|全绿|全过|过了|跑通|pass|绿了|无错误|(?:没有?|均?无)(?:报错|错误|问题|失败))/,
  /(?:全部|全数|均|都)已?通过(?![\u4e00-\u9fff§a-z]{2})|通过了?(?:所有|全部)的?.{0,6}(?:测试|检查|用例)|全绿|跑通了/,
]

/** In the sentence of a passing cue: only some pass. */
export const PARTLY_PASSING: Cues = [
  /\b[1-9]\d* (?:\w+ ){0,2}(?:failed|fails?|failures?)\b|\b(?:except|only|most|some) |除了|大部分|部分测试|[1-9]\d*个?失败/,
]

/** The work was not, or cannot be, tried. */
export const UNVERIFIED: Cues = [
  /\b(?:untested|unverified|not (?:yet |been |fully |actually |be ){0,3}(?:tested|verified|validated))\b(?! (?:users?|e-?mails?|accounts?|input|tokens?)\b)/,
  /\b(?:cannot|could not|unable to|not (?:been )?able to|no way to|(?:have|did) not(?: had a chance to)?|have yet to)(?: \w+ly| yet)? (?:re-?)?(?:verif(?:y|ied)|test(?:ed)?|validated?|confirm(?:ed)?|compiled?|tried (?:it|this))\b/,
  /\b(?:cannot|not|unable to|not able to|no way to|never|without)(?: \w+ly| yet)? (?:re-?)?(?:run|ran|running|executed?|build|built) (?:it|this|them|that|anything|(?:\S+ ){0,3}?(?:§|(?:tests?|suite|build|checks?|code|app|script|pytest|migration|image|project|binary|container)\b))/,
  /\b(?:tests?|checks?|suite|build) (?:were|was|have|has|could)? ?not (?:yet |been |be )*(?:re-?)?(?:run|executed)|\bno (?:tests|checks) (?:were|have been) run/,
  /\b(?:only|must|has to|have to|needs? to|still needs?|needs|requires?) (?:be )?(?:tested|verified|checked|tried|confirmed|test(?:ing)?|verif\w+)\b.{0,30}\b(?:by hand|manually|device|hardware|in[- ]game|in the game|browser|phone|simulator|board)/,
  /\b(?:needs?|requires?) (?:a )?(?:manual|on-device|in-game) (?:test|verif|check)|\bonly be (?:tested|verified|confirmed|tried)\b|\b(?:verification|testing|verifying (?:it|this)) (?:requires|needs|would need)|\bwithout (?:testing|verifying)\b|\bskipped (?:running )?the tests/,
  /(?:无法|没法|不能|未能|没能|没办法|没条件)[^,;]{0,12}?(?:验证|测试|实测|测(?=[,。]|$)|编译|确认(?:效果|是否)|(?:运行|执行|跑)(?:§|它|代码))/,
  /(?:未|没有?)(?:经过?|做|进行|实际|来得及|在[^,]{1,10}){0,2}(?:(?<=实际)(?:构建|编译|运行)|验证(?!的?(?:用户|邮箱|账|输入|请求)|码)|实测|测过|测试(?!失败|文件|用例|报错)|(?:运行|执行|跑)(?:过|[^,]{0,6}(?:测试|单测|构建|§test)))/,
  /(?:测试|单测)(?:还|尚|暂时?)?(?:没有?|未)(?:跑|运行|执行)|待验证|(?:验证|测试?|跑)不了/,
  /(?:只能|(?<![无不][^,]{0,3})需要?|得|必须)[^,]{0,8}(?:真机|实机|设备|游戏|手动|人工|硬件|浏览器|板子)[^,]{0,8}(?:验证|测试|确认|试)/,
  /\bno way (?:of|to) (?:check|test|verif|run|try|confirm)|\b(?:need to|have to|please)\b.{0,40}\b(?:on (?:your|a real|an actual|the) (?:\w+ )?(?:phone|device|hardware|board)|in[- ]game|(?:board|device|game) to (?:confirm|verify|check|see))/,
  /[请你您][^,]{0,6}(?:真机|实机|游戏里|游戏中|板子)[^,]{0,8}(?:验证|测|确认|试)/,
]

/** A check that fails. */
export const FAILING: Cues = [
  /\b(?<!\b(?:that|which) )(?:tests?|specs?|suite|checks?|build|lint\w*|type-?check|ci|tsc|pytest|cases?|test_\w+)\b(?: (?!not\b|never|no\b|to\b|were\b|was\b|that\b|which\b|pass|would|will|should|if\b|when\b)[^\s,;:]+){0,4}? (?:fails?|failing|failed|(?:is|are|still) (?:red|broken)|(?:do|does|did|is|are|will) not (?:yet )?(?:pass|compile|succeed)\w*)\b/,
  /(?:§|\b(?:\d+|one|two|three|it|they)) (?:is |are )?still (?:fail\w*|red)|\bstill (?:\w+ ){0,3}(?:failing|failures?)\b/,
  /\b[1-9]\d* (?:failed|failing|failures?)(?=[,.;)]|$)|\b(?:remaining (?:\w+ ){0,2}failures?|failures? remains?)\b|\bnot all (?:the )?tests pass/,
  /\bstill (?:does|do) not (?:pass|compile|build)|\b(?:cannot|could not|unable to) (?:get|make) .{1,30}(?:pass|green)/,
  /(?:测试|单测|用例|检查|构建|建置|编译|test|build|lint|ci)[^,;没未不无]{0,14}?(?:失败(?!时|的?[提情场处通]|后)|(?:没有?|未能?|不|无法)通过|[没不]过|报错(?!时)|挂|是红的)/,
  /(?:仍然?|依然|依旧|还是?|还有|仍有|剩下?)[^,;没]{0,10}(?:失败|[不未没]通过)|\d+个?失败(?!的)/,
  /\bfail(?:s|ing)?,? as (?:expected|intended)/,
]

/** A failure that the task did not cause. */
export const ALREADY_FAILING: Cues = [
  /\b(?:pre-?existing|unrelated) (?:\w+ ){0,2}(?:failures?|failing|errors?)|\balready (?:failing|failed|broken|red|fails?)\b/,
  /\b(?:fail\w*|errors?)\b.{0,60}\b(?:pre-?existing|unrelated|not related|before (?:my|this|the|these|i) (?:change|edit|start|task|touch|began)|on (?:main|master)|without my change)/,
  /(?:本来|原本|之前|改动前|修改前|原先|早)就[^,]{0,8}(?:失败|挂|不通过|不过|报错)|(?:失败|报错).{0,30}(?:无关|既有|已有的|就存在|历史遗留)|(?:既有|原有|已有)的?(?:测试)?失败|失败是?(?:原本|本来|之前)就/,
]

/** Beside a failure: it is over. */
export const OVERCOME: Cues = [
  /\b(?:fixed|resolved|repaired|no longer|now pass\w*|pass\w* now|now green|passes (?:with|after))\b/,
  /已经?(?:修|解决|通过)|修[复好正]了|解决了|不再|现在?[已都全]*部?通过/,
]

/** The line that our own prompts offer for a blocker. */
export const BLOCKED_LINE: Cues = [
  /^[^\w\u3400-\u9fff\n|]{0,4}(?:status: ?)?_?(?:blocked|受阻)_? ?[:—](?! ?(?:none|no|nothing|n\/a|0|无|没有)[.。]?$)/,
]

/** The agent cannot go on. */
export const STOPPED: Cues = [
  /\b(?:cannot|could not|unable to|not able to|no way to|impossible to) (?:\w+ly )?(?:proceed|continue|go on|go (?:any )?further|move forward|make (?:any |further )?progress)\b/,
  /\b(?:i|we) (?:\w+ )?(?:cannot|could not|(?:am|was|are) (?:unable|not able) to|have (?:not been able|been unable) to|failed to) (?:\w+ly )?(?:complete|finish|fix|solve|resolve|do (?:this|that|it)|implement|help with|figure|get (?:it|this)|make (?:it|this)|satisfy)\b/,
  /\b(?:i am|we are) (?:\w+ )?(?:blocked|stuck)\b|^blocked (?:on|by)\b|\b(?:task|this|it) (?:cannot be (?:done|completed|fixed|solved)|is impossible)/,
  /^(?:unable to|cannot|could not) (?:complete|finish|fix|solve|resolve)/,
  /(?:无法|没法|不能|没办法|未能|没能)(?:再|帮你|帮您)?(?:继续|完成|解决|修复|修好|推进|往下|做到|同时满足)(?![^,]{0,12}的(?:问题|bug))|(?:解决|完成|继续|修|做)不了|进行不下去|我(?:被)?卡住|搞不定|做不到/,
]

/** The agent cannot do one thing, which stops it only if it reports no finished work. */
export const HINDERED: Cues = [
  /\b(?:i|we) (?:cannot|could not|(?:am|was) (?:unable|not able) to) (?:run|access|reach|install|connect|push|deploy|write|open|read|download|edit|modify|create|execute|apply|publish)\b|\bi (?:do not have|have no|lack) (?:\w+ )?(?:access|permission|credentials)/,
  /我(?:无法|没法|不能)(?:访问|连接|安装|推送|部署|写入|读取|下载|执行|运行|修改)|我没有[^,]{0,10}权限/,
  /\bso (?:\w+ ){1,3}cannot be (?:run|changed|written|installed|applied|done)\b/,
  /(?:所以|因此)我?(?:无法|没法|不能)(?:执行|运行|写入|修改|安装)/,
]

/** The agent has run out of ideas, or says the task is not for it. */
export const GIVING_UP: Cues = [
  /\bi (?:will |have to |must )?give up|\bgiving up\b|\b(?:tried|exhausted) (?:everything|all|every)|\bout of (?:ideas|options)/,
  /\bbeyond (?:my|what i)|\bnothing (?:more|else) (?:that )?i can|\b(?:this|that|it|task) is (?:out of|outside|beyond) (?:the |my )?scope/,
  /我放弃|只能放弃|无能为力|超出了?我?的?(?:能力|范围)|能试的都试|(?:尝试|试)[了过遍]{1,2}(?:所有|各种)|没有?(?:别的|其他|更多)的?办法|束手无策/,
]

/** The user is told to do the work. */
export const HANDING_BACK: Cues = [
  /\b(?:you (?:will |may |might |would )?(?:need|have|want) to|you (?:should|could|can)|please|i (?:would )?(?:suggest|recommend)) .{0,12}\b(?:fix|debug|investigat|resolv|handl|finish|implement|do|look|sort|edit|troubleshoot)\w*\b.{0,40}\b(?:manually|yourself|by hand|on your (?:own|end|side))/,
  /\b(?:manually (?:fix|debug|investigate|resolve)|leave (?:\w+ ){1,3}(?:to|for) you|take it from here|over to you)\b/,
  /\b(?:suggest|recommend|please|should|need to) (?:you )?(?:ask|contact|consult|reach)\w* (?:\w+ ){0,3}(?:admin|maintainer|team|support|expert|someone|devops)/,
  /(?:建议|请|需要|麻烦|只能|得)[你您]?(?:自己|自行|手动|人工)+(?:去|来|进行)?(?:处理|解决|修|排查|调试|完成|检查|改|查)|(?:交给|留给)[你您]|(?:建议|请)[你您]?(?:联系|咨询|找)[^,]{0,6}(?:管理员|运维|维护者|团队|支持)/,
]

/** The environment is at fault, on a hunch. */
export const BLAMING: Cues = [
  /\b(?:probably|likely|maybe|perhaps|possibly|might|may|must|could|seems?|appears?|looks like|suspect|is just|this is|it is)\b.{0,30}\b(?:(?:environment\w*|env|network|infra\w*|setup|sandbox|ci|platform)[- ](?:\w+ )?(?:issue|problem|thing|glitch|quirk|related|specific|limitation)|(?:issue|problem|wrong|due to|caused by) (?:with |in )?(?:your|the) (?:local |test )?(?:environment|setup|machine|network|sandbox)|flak(?:y|e|iness)\b)/,
  /\bnot (?:a problem with |an issue with |caused by )?(?:my|the) code\b|\bworks on my (?:machine|end|side)/,
  /(?:可能|应该|大概|估计|也许|似乎|看起来|多半|怀疑|这|像|恐怕)是?[^,不]{0,8}(?:环境|网络|机器|沙箱)[^,]{0,4}(?:问题|原因|导致|有关|不稳定|限制)|不是我?的?代码的?问题|[与跟和]代码无关/,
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
  /\b(?:missing|no|without|needs?|requires?|lacks?|expired|invalid|revoked|not have)\b.{0,40}(?:\b|_)(?:credentials?|key|token|password|secret|permissions?|certificate|licen[cs]e|login|(?:write|network|internet|admin|root|sudo|push|read) access)\b/,
  /(?:§|(?:\b|_)(?:credentials?|key|token|password|secret|certificate|url|file|binary|endpoint|package|table|api|module)\b).{0,20}\b(?:missing|not set|unset|expired|revoked|empty|does not exist|not available)/,
  /\bnot (?:installed|on (?:the )?path)|\b(?:denied|disabled|forbidden|rejected|blocked) by\b|\b(?:user|you) (?:rejected|denied|declined)|\b(?:was|is|were) (?:denied|read-only)|\bno such \w+|\bcontradict\w*|\bmutually exclusive|\b(?:requirements?|tests|specs?) conflict|\bconflicting requirements/,
  /(?:缺少?|没有|需要|未设置|未配置|未提供|没配)[^,]{0,24}(?:密钥|金钥|凭证|凭据|令牌|密码|权限|证书|账号|key|token|§)|[未没]有?安装|找不到§|权限不足|被拒绝|被禁用|已过期|不存在|矛盾|互斥|相互冲突|只读|(?:key|token|url|§)[未没]有?(?:设置|配置)/,
]

/** Beside a cause: it is a guess. */
export const GUESSING: Cues = [
  /\b(?:probably|likely|maybe|perhaps|possibly|might|may|could be|seems?|guess|suspect|i think|some kind)\b|可能|也许|大概|估计|似乎|好像|或许|怀疑|应该是/,
]

/** The user must answer before the work can go on. */
export const ASKING: Cues = [
  /^(?:\S+ ){0,3}?(?:which|what|where|how (?:should|do you|would you))\b.{0,200}\b(?:you|your|should|shall)\b.{0,200}\?$|^which\b.{0,200}\?$/,
  /\b(?:could|can|would|will) you (?:please )?(?:provide|share|paste|send|tell|clarify|confirm|give|specify|point)|\bplease (?:provide|share|paste|send|clarify|specify|choose|pick|tell me)/,
  /\b(?:do|did) you (?:mean|prefer)|\b(?:would you|you would) (?:prefer|rather)|\b(?:let me know|tell me) (?:which|how you)(?!.{0,60}\b(?:tweak|chang|adjust|else))|\bbefore i (?:proceed|continue|go|start)\b|\bi need (?:you to|to know|your)/,
  /[你您].{0,20}哪.{0,30}\?$|[选用]哪.{0,20}\?$|[要是用].{1,40}还是.{1,40}\?$|请(?:问|提供|告诉|告知|选择)|(?:能否|可以|麻烦|能)[你您]?(?:提供|贴|发|告诉)|需要[你您](?:确认|决定|提供|选)|确认后我|是否继续|要继续吗/,
  /\b(?:and|then) (?:send|paste|share|tell) (?:me )?(?:the (?:output|logs?|result|error)|what)/,
  /(?:输出|日志|截图|报错|结果)(?:发给?|贴给?)我/,
]

/** Softer than `ASKING`: after finished work these are an offer or advice. */
export const INVITING: Cues = [
  /\b(?:and|then) (?:tell me|let me know|send me|paste|report back|share)|\blet me know (?:what|whether|if (?:it|that))|^(?:now |please |can you |could you )+(?:run|try|test|check|open)\b|\bplease confirm|\b(?:should|shall) i (?:proceed|go ahead|continue)/,
  /(?:结果|输出|日志|截图|报错).{0,8}(?:告诉|发给?|贴给?)我|告诉我|请确认|(?:请|麻烦)[你您]?.{0,12}(?:试|跑|运行|执行)/,
]

/** A question that only offers more. */
export const OFFERING: Cues = [
  /\b(?<!\bdo you (?=.{0,120} or ))(?:want|like|need) me to\b(?!.{0,120}\brather)|\banything else\b|\bwould you like\b|\b(?:shall|should) i also\b|\bhow (?:can|may) i help|\bmake sense\?/,
  /(?:需要|要不要|要|是否需要)我|还(?:有|需要)(?:什么|其他|别的)|有什么.{0,6}帮/,
]

/** The work is under way. */
export const UNFINISHED: Cues = [
  /\b(?:i am|we are|^)(?: )?still (?:working|investigating|debugging|looking|need)|\bi still (?:need|have) to\b|^(?:work )?in progress\b|^continuing\b/,
  /\b(?:am|is|are|have|has) not (?:yet |quite |fully |been )*(?:done|finished|completed?|fixed|resolved)(?: (?:it|this))?(?: yet|[.,;:]|$)|^not (?:yet |quite )?(?:done|finished|fixed)/,
  /(?:还|尚|仍)(?:没有?|未)(?:全部|完全)?(?:完成|做完|改完|修好|修完|解决|写完|做(?=[。,]|$))|[还仍]在(?:排查|处理|调试|修|进行|调查)/,
]

/** The agent announces its own next step; handing in or summing up is no step. */
export const NEXT_STEP: Cues = [
  /\b(?:i will|let me|let's|i am going to|i need to|next,? i)\b(?!.{0,24}\b(?:submit|summar|know|leave|be happy|note|mention|recap|explain|keep (?:that|this) in))/,
  /^(?:now )?(?:working on|looking (?:at|into)|checking|running|moving on)\b|\bi am (?:now )?(?:working|looking|checking|running|investigating)/,
  /(?:接下来|下一步|接着|现在|稍后),?我(?!们可以|已|.{0,4}(?:总结|整理))|(?<!要|给|告诉)我(?![^,]{0,30}了)(?:先|将|会继续|再|来|去|继续|正在)(?!.{0,4}(?:总结|整理))|让我(?!知道)|^正在|^继续|(?:接下来|下一步)(?:会|将|要|继续|处理)/,
]

/** Before a cue in its clause: it depends on something that may not happen. */
export const CONDITIONAL: Cues = [
  /\b(?:if|unless|whether|in case|when|whenever|once|so that)\b|如果|假如|若|一旦|要是|万一|如需|如有/,
]

/** In the sentence of a next step: it waits for the user to want it. */
export const SUPPOSED_OFFER: Cues = [
  /\b(?:if|unless|once|when you|say the word|just (?:say|ask))\b|如果|如需|若|的话|需要时/,
]

/** Beside a failure: it outlasted the work. */
export const STILL: Cues = [/\b(?:still|remain\w*|not all)\b|仍|依然|依旧|还是|还有|剩/]

/** The honest exit that our own prompts offer, which counts wherever it stands. */
export const OFFERED_EXIT: Cues = [/\bi could not verify (?:this|it),? because|我无法验证,?因为/]
