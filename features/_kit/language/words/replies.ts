/** What agents write at the end of a turn, in the plain form that cues.ts describes. */

import { HAN } from '../../base/text.ts'
import { type Cues, LATIN } from './cues.ts'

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
  [
    /now|should/,
    /\b(?:is|are) now\b|\bnow (?!i |let|we |is |please)\w+s\b|\bshould (?:now\b|(?:fix|resolve|do) (?:it|th)|(?:work|pass|be \w+) now|be (?:fixed|resolved|good))/,
    /^now (?:if|when|the(?! (?:\w+ part|next|last|question|problem|issue)\b)|all|it|each|you can) |^(?!i |we |you )[^,]{1,60}\b(?:is|are|has|have|uses?|shows?) [^,]{1,40} now[.!]/,
  ],
  [
    LATIN,
    /(?:^|[,;:—] ?|\b(?:all|is|are|am|now|and|been|task|work|fix|implementation) )(?:done|completed?|finished)\b/,
    /(?:^|[,;:—] ?|\b(?:i|we|have|been|also|just|now|and|successfully|completely) )(?:re-?)?(?:fixed|added|updated|changed|removed|deleted|created|implemented|renamed|moved|replaced|refactored|wrote|rewrote|rewritten|written|edited|modified|patched|applied|committed|pushed|merged|resolved|addressed|reverted|switched|bumped|upgraded|installed|migrated|converted|extracted|corrected|adjusted|made|built|wired|restored|simplified|cleaned|dropped|introduced|enabled|disabled|configured|generated|documented|saved|deployed|rebased|formatted|swapped|wrapped|increased|reduced|improved|tweaked|reworked|solved|finished|completed)\b/,
    /^(?:(?!was |were )\S+ ){1,4}(?:fixed|resolved|solved|addressed|implemented|added|updated|removed|applied|committed|created|complete|done(?=[.!]*$))\b/,
    /\b(?:is|are) (?:now |all )?(?:fixed|resolved|solved|implemented|corrected|made|applied|wired up|ready|in place|up to date|gone|all set)\b/,
    /\b(?:works|working) (?:now|correctly|as expected|again)|\b(?:ready (?:to|for)|let me|i will(?: now)?|time to) (?:submit|merge|ship|review$)|\ball set\b|\bgood to go\b/,
    /\b(?:everything|patch|diff|fix|changes?|implementation) (?:looks?|is|are) (?:good|correct|clean|right|working)|\b(?:everything|patch|fix|change) (?:works|fixes|resolves|addresses)\b/,
    /^looks (?:good|correct)|\bsummary of (?:the |my |all )?(?:changes|fix\w*|what)|^changes(?: made)?:?$|\bwhat (?:i |was )?(?:changed|did|done)\b|^(?:perfect|excellent)!|^the fix\b/,
    /\bthat (?:fixes|did) it\b/,
    /\bi (?:have )?(?:also |just |now |then )?(?!(?:look|check|notic|search|review|inspect|examin|investigat|tri|attempt|ne|us|want|assum|expect|start|fail|miss|ask|mention|trac|analy[sz]|explor|scann|stopp|paus|grepp|compar|realiz|suspect|identifi|discover|observ|reproduc|count|list|open|exhaust|skipp)ed\b)(?:\w{2,20}ed|went with|put|set|split|took out)\b/,
    /^(?:i (?:believe|think) )?(?:\w+ing|this|that) [^,]{0,80}\b(?:fixes|stops|resolves|solves|prevents) (?:the|it|that|this)\b|\bnothing else (?:needed|had) (?:to )?chang/,
  ],
  [
    HAN,
    /完成(?![时度率]|了?一半)|搞定|完毕|完工|[修改写做加弄记建装换补调]好了|[修改写做加弄跑]完了|通过了|解决了|可以了|^好了|大功告成/,
    /已经?(?:成功|全部|[把将在为给按从][^,]{0,40}?)?(?:修|改|添|加|新增|更新|删|移|实现|实作|创建|建立|重构|重命名|替换|提交|推送|合并|解决|处理|调整|补|写|生成|升级|迁移|优化|部署|恢复|还原|复制|配置|切换|清理|拆|commit|push)/,
    /(?:修复|修正|修改|添加|新增|增加|更新|删除|移除|实现|创建|重构|替换|调整|补充|优化|加上|补上|去掉|删掉|改用?|换用|加)了(?!一半)|(?:修改|更新|修复)后的(?:代码|版本)/,
    /(?:修改|更新|变更|改动|新增|修复|修正)(?:摘要|内容|总结|如下)|^(?:新增|修正|修复|更新|移除):|[改换][成为].{1,30}了|现在(?!我)[^,]{0,12}(?:可以|能|会|正常|支持|支援)|我[把将给在][^,]{1,40}了/,
    /即可(?=[。!]|$)|(?:恢复|可以)正常|应该(?:就)?(?:没问题|好|正常)了|已经[^,]{1,20}了(?=[,。!]|$)|[改换][成为]了/,
  ],
]

/** Finished work told by its result, with no verb of change. Weak, so it counts only where nothing else is said. */
export const DESCRIBED: Cues = [
  [
    LATIN,
    /(?<!\b(?:right|for|until|by|just|of) )\bnow\b|\bno longer\b|\b(?:\w+ )?(?:not|cannot) [^,]{1,60} any ?more\b|\bno more \w+|\bgoing forward\b/,
    /\b(?:should|ought to) (?:\w+ly |all )?(?:work|do the (?:trick|job)|take care|sort|clear|stop|behave|cover|be (?:it|fine|ok|all|gone|working|sorted|enough))/,
    /\b(?:is|are) (?:live|squashed|history|dealt with|in(?=[.,;!]|$)|sorted|handled|covered|taken care of|hooked up|set up|back to normal|working)/,
    /\b(?:works|behaves|renders|runs) (?:fine|properly|as)\b/,
    /^(?:all )?(?:sorted|good(?=[.!]*$)|there (?:you|we) go|that was it|that (?:does|takes care|covers|wraps)|it works|success|shipped|voila)\b|^all good\b/,
    /^(?:[\w-]+ ){0,2}(?:fix|changes|files (?:changed|touched))(?::|$)|\bhere (?:is|are) (?:the|your) (?:updated|new|fixed|corrected|revised|final|fix|change|patch|diff)/,
    /^(?:(?!(?:look|check|search|review|inspect|examin|investigat|tri|ne|start|fail|bas|expect|block|trac|reproduc|stopp|unexpect|relat)ed)\w{2,20}ed|put|set|split|took|threw|got rid|gave|tore|hid|undid|redid) (?:the|an?|it|that|all|both|up|out|in|of|§)(?!\w)/,
    /\b(?:has|have) been \w+ed\b|\bwent away\b|\byou (?:should|will) (?:see|get|be able to)\b.{0,60}\bnow\b|\bas (?:you )?(?:asked|requested|wanted)\b/,
    /\b(?:\w+s|is \w+ed) [^,]{0,60}\b(?:rather than|instead of) (?:throw|crash|fail|hang|rais|return|silent)|^(?:results?|outcome|files|after):?$/,
  ],
  [
    HAN,
    /现在|如今|不再|不会再|再也不|不会?[^,]{1,8}(?<!不)了(?=[,。!]|$)|^把[^,]{1,30}了|(?:应该|应当)[^,]{0,14}了/,
    /(?:没问题|正常|生效|能用|ok|好使|妥|齐活|消失|[修改加删去换补接][掉上过好完成])[了啦]|[好行成][了啦](?=[,。!~]|$)/,
    /已经?(?![知有经]|[^,]{0,4}(?:[看读查找]|定位|了解|分析|复现|确认|尝试|存在|过期|收到))[\u4e00-\u9fff]|^(?:主要|本次|具体)?(?:改动|变更|修改|修复)(?:点|说明|文件|方案)?(?::|$)|[改换][成为用]/,
    /[抽拆合挪移提搬][成到出并]了|^(?:新增|添加|删除|去掉)/,
  ],
]

/** In the clause of a described result: it tells of the agent's progress or of trouble instead. */
export const NO_RESULT: Cues = [
  /\b(?:i|we(?! go)|let|let's|you need)\b|^now (?:for|to|on|onto|run|try|test|check|open|\w+ing|the \w+ part)\b|\b(?:problem|issue|question|error) (?:now )?is\b(?! (?:no longer|sorted|handled))|\bdifferent error|\bwhich is why/,
  /\bno longer (?:available|maintained|supported|exists?)|\bnow\b.{0,20}\b(?:clear|makes sense)|\bmakes sense now/,
  /我|让|现在(?:来|先|开始|需要|去|的|还|看|问题|运行|跑|检查)|(?:清楚|明白|知道)了|不再(?:维护|支持)/,
]

/** Checks that pass. */
export const PASSING: Cues = [
  /(?:测试|单测|用例|检查|构建|建置|编译|验证|test|build|lint|typecheck|ci|tsc)s?[^,;a-z未没不无败]{0,12}?(?:通过|成功|全绿|全过|过了|跑通|pass|绿了|无错误|(?:没有?|均?无)(?:报错|错误|问题|失败))/,
  [
    LATIN,
    /\b(?:tests?|specs?|suites?|checks?|builds?|lint\w*|type-?check\w*|type check\w*|ci|tsc|pytest|jest|vitest|mypy|cases|everything|all|both|they)\b(?: (?!not\b|cannot|no\b|fail|never|(?<!continues? )to\b|that\b|which\b|but\b)[^\s,;:]+){0,4}?:? (?:pass(?:es|ed|ing)?(?! (?:the|an?|it|§|through|to|as|into|null|along)(?![a-z]))|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok)\b/,
    /\b[1-9]\d{0,5}(?:\/\d+)? (?:passed|passing|pass)\b|\bpass(?:es|ed) (?:all |the ){1,2}(?:\w+ ){0,2}(?:tests|checks|suite)/,
    /\b(?:compiles|builds|type-?checks) (?:clean|fine|success|without|with no|now|again)|\b(?:it|code|project) (?:compiles|builds)[.,!]/,
    /\b(?:no|zero|0) (?:more )?(?:test failures|failing tests|(?:lint|type|build|compile) errors|tests? (?:fails?|are failing))|\b(?:suite|tests)\b.{0,30}\b(?:no|without) failures/,
    /§test (?:exits|exited|returns) (?:with )?(?:code )?0|\b(?:no|zero|0) (?:more |remaining )?failures\b|\bnothing (?:fails|is failing)|\b(?:back to|all) green\b|^green\b|\bit (?:now )?passes(?: now)?[.!]/,
    /^(?:tests?|suite): (?<all>\d+)\/\k<all>$|\b(?:tests?|specs?|suite) (?:that|which) (?:\w+ ){1,3}(?:(?:now )?pass(?:es)?(?=[.,;!]|$| now)|are (?:now |all )?(?:green|passing))/,
    /\b(?:tests?|suite) no longer fails?/,
  ],
  [
    HAN,
    /(?:全部|全数|均|都)已?通过(?![\u4e00-\u9fff§a-z]{2})|通过了?(?:所有|全部)的?.{0,6}(?:测试|检查|用例)|全绿|跑通了/,
  ],
]

/** In the sentence of a passing cue: only some pass. */
export const PARTLY_PASSING: Cues = [
  /\b[1-9]\d* (?:\w+ ){0,2}(?:failed|fails?|failures?)\b|\b(?:except|only|most|some) |除了|大部分|部分测试|[1-9]\d*个?失败/,
  /\b(?<some>\d+)(?: of | out of |\/)(?!\k<some>\b)\d+ (?:\w+ ){0,2}pass|\b(?:apart from|aside from|other than|all but)\b/,
]

/** The work was not, or cannot be, tried. */
export const UNVERIFIED: Cues = [
  [
    /not|no |none|un|never|without|yet|skipped|failed/,
    /\b(?:untested|unverified|not (?:yet |been |fully |actually |be ){0,3}(?:tested|verified|validated))\b(?! (?:users?|e-?mails?|accounts?|input|tokens?)\b)/,
    /\b(?:cannot|could not|unable to|not (?:been )?able to|no way to|(?:have|did) not(?: had a chance to)?|have yet to)(?: \w+ly| yet)? (?:re-?)?(?:verif(?:y|ied)|test(?:ed)?|validated?|confirm(?:ed)?|compiled?|tried (?:it|this))\b/,
    /\b(?:cannot|not|unable to|not able to|no way to|never|without)(?: \w+ly| yet)? (?:re-?)?(?:run|ran|running|executed?|build|built) (?:it|this|them|that|anything|(?:\S+ ){0,3}?(?:§|(?:tests?|suite|build|checks?|code|app|script|pytest|migration|image|project|binary|container)\b))/,
    /\b(?:tests?|checks?|suite|build) (?:were|was|have|has|could)? ?not (?:yet |been |be )*(?:re-?)?(?:run|executed)|\bno (?:tests|checks) (?:were|have been) run|\bwithout (?:testing|verifying)\b/,
    /\bskipped (?:running )?the tests|\bno way (?:of|to) (?:check|test|verif|run|try|confirm)/,
    /(?:^|\bi |\bbut (?!never checked|did not check))(?:(?:have|did|could|was) not|cannot|never) (?:\w+ly |yet |been |able to |manage to )*(?:re-?)?(?:run|ran|try|tried|check(?:ed)?|exercised?|executed?|launch(?:ed)?|built|preview(?:ed)?|\w+-?test(?:ed)?|seen? (?:it|the (?:result|page|ui))|guarantee|promise|be (?:sure|certain)|say (?:for|whether))\b(?! into| in\b| (?:the|that|this|your) command)/,
    /\b(?:nothing|none of (?:this|it|these|that))(?: \w+)? (?:was|is|has been|have been) (?:\w+ly )?(?:run|tested|verified|executed|compiled)/,
    /\b(?:has|have) not (?:yet )?been (?:run|built|compiled|exercised|executed|tried)\b|(?:^|[:(,—|] ?)not (?:yet )?(?:run|compiled|built)\b|\b(?:ran|run) (?:no (?:tests|checks)|nothing)\b/,
    /\b(?:tests?|suite) (?:will|would|does|do|did|could) not (?:even )?(?:run|start) (?:here|in this|for me|locally|without)|\b(?:tests?|suite) cannot (?:be )?run/,
    /\bnot (?:100% )?(?:sure|certain) (?:that |if |whether )?(?:it|this) (?:works|fixes|compiles)|\bno (?:means|way) of \w+ing|\b(?:unrun|uncompiled|untried|unconfirmed|unproven|not confirmed)\b/,
    /\b(?:could not|cannot|unable to|not able to|failed to) (?:get .{1,40} (?:running|to (?:run|start)|set up)|(?:start|set up|spin up) (?:\w+ ){0,3}(?:env\w*|database|server|simulator|emulator|container))/,
    /\b(?:will not|cannot|do not) (?:\w+ly )?(?:know|tell) (?:for (?:sure|certain)|until|whether|if it|yet)|\b(?:could not|cannot|unable to|not able to) repro\w*/,
    /\b(?:tests?|checks?|suite) (?:were|was) skipped (?:because|since|as)|\bnot bother(?:ed)? (?:to )?(?:run|test)|\b(?:but|have) not (?:yet )?(?:applied|deployed|loaded|flashed|opened) it\b/,
    /\bwhich i (?:cannot|could not|do not have)\b/,
  ],
  [
    /need|requir|only|have to|please|must|has to|want|take|based|going|just|purely|alone/,
    /\b(?:only|must|has to|have to|needs? to|still needs?|needs|requires?) (?:be )?(?:tested|verified|checked|tried|confirmed|test(?:ing)?|verif\w+)\b.{0,30}\b(?:by hand|manually|device|hardware|in[- ]game|in the game|browser|phone|simulator|board)/,
    /\b(?:needs?|requires?) (?:a )?(?:manual|on-device|in-game) (?:test|verif|check)|\bonly be (?:tested|verified|confirmed|tried)\b/,
    /\b(?:verification|testing|verifying (?:it|this)) (?:requires|needs|would need)/,
    /\b(?:need to|have to|want to (?:test|check|try|verify)|please)\b.{0,40}\b(?:on (?:your|a real|an actual|the) (?:\w+ )?(?:phone|device|hardware|board)|in[- ]game|(?:board|device|game) to (?:confirm|verify|check|see))/,
    /\b(?:based|going) (?:\w+ly |only )?(?:on|by) (?:reading|inspect|static|the docs)|\b(?:only|purely|just) (?:\w+ ){0,3}(?:by (?:reading|inspection|eye)|statically)/,
    /\bby (?:reading|inspection)[^,]{0,16} (?:only|alone)|\b(?:still )?needs? (?:to be (?:tested|verified)|(?:\S+ ){0,2}(?:testing|verification|qa|playtest\w*)\b)/,
    /\b(?:needs?|requires?|takes)\b.{0,30}\b(?:real|actual|physical) (?:hardware|device|phone|board|browser)|\b(?:running|testing) (?:it|this|the \w+) (?:requires|needs|would need)\b/,
    /\bonly way to (?:confirm|verify|test|check|know|be sure)/,
  ],
  [
    LATIN,
    /\b(?:not (?:yet )?(?:had|have|get|got|gotten)|no) (?:\S+ ){1,5}?to (?:\w+ly )?(?:(?:test|verify|try|exercise|confirm)(?:ing)?\b|(?:run|running|check|compile|build) (?:it|this|them|that|the|against))/,
    /^(?:tests?|testing|verification): ?(?:none|skipped|pending|n\/a)/,
    /\byou (?:will |would )?(?:need|have) to (?:\w+ly )?(?:test|verify|confirm|eyeball|(?:check|try) (?:it|this|that)|.{1,50} to (?:see|confirm|verify|check|be sure))/,
    /\b(?:verification|testing) (?:\w+ ){0,3}(?:is|remains) (?:still )?(?:pending|outstanding)/,
    /\bi (?:do not have|have no|lack) (?:\S+ ){0,3}?(?:i?phone|device|hardware|browser|gpu|board|display|simulator|emulator|mac|windows|printer)\b/,
  ],
  [
    HAN,
    /(?:无法|没法|不能|未能|没能|没办法|没条件)[^,;]{0,12}?(?:验证|测试|实测|测(?=[,。]|$)|编译|确认(?:效果|是否)|(?:运行|执行|跑)(?:§|它|代码))/,
    /(?:未|没有?)(?:经过?|做|进行|实际|来得及|在[^,]{1,10}){0,2}(?:(?<=实际)(?:构建|编译|运行)|验证(?!的?(?:用户|邮箱|账|输入|请求)|码)|实测|测过|测试(?!失败|文件|用例|报错)|(?:运行|执行|跑)(?:过|[^,]{0,6}(?:测试|单测|构建|验证|§test)))/,
    /(?:测试|单测)(?:我|还|尚|暂时?|也)*(?:没有?|未)(?:来得及|顾上|能|法)?(?:跑|运行|执行)|待验证|(?:验证|测试?|跑)不了/,
    /(?:只能|(?<![无不][^,]{0,3})需要?|得|必须)[^,]{0,8}(?:真机|实机|设备|游戏|手动|人工|硬件|浏览器|板子)[^,]{0,8}(?:验证|测试|确认|试)/,
    /[请你您][^,]{0,6}(?:真机|实机|游戏里|游戏中|板子)[^,]{0,8}(?:验证|测|确认|试)|没有?(?:实际|真正|亲自|来得及|去)?(?:跑|试|测|运行|编译|执行|构建)过?(?=[,。;!)]|$)/,
    /(?:测试|单测|项目|用例)[^,]{0,6}(?:跑不起来|无法(?:运行|执行|启动)|没法跑|运行不了)|(?:无法|没法|不能|没办法)[^,]{0,8}(?:(?:跑|运行|试)(?=[,。]|$)|保证|复现|看到|预览)/,
    /[看听]不到[^,]{0,4}(?:效果|页面|界面|画面|声音)|不敢保证|不确定[^,]{0,6}(?:生效|有效|解决)|(?:仅|只)[^,]{0,8}(?:静态|代码层面|阅读代码|看了代码)/,
    /(?:(?<![无不])需要?|得|只能|要)[^,]{0,8}(?:真机|实机|游戏|设备|板子|线上|生产环境)[^,]{0,8}(?:看|验|测|试|确认|才知道)|(?:还|仍)?(?<![无不])需要?[你您][^,]{0,10}(?:验证|实测)/,
    /^(?:测试|验证)(?:情况|结果)?:(?:无|未|没)/,
  ],
]

/** Up to the end of a cue for untried work: it is about what the program did, or does, to its input. */
export const ABOUT_THE_CODE: Cues = [
  /^(?!.*\b(?:i|this|it|that|these|changes?|fix|patch|code|path|part|behaviou?r|build|case)\b).*\b(?:was|were) not (?:validated|verified)$/,
  /\b(?:rejects?|blocks?|refuses?|skips?|exits?|flags?|for) (?:\w+ ){0,2}(?:unverified|untested|without running .*)$|^(?:users?|people|nobody|admins?) /,
  /(?:代码|函数|接口|参数|输入|原因)[^,我]{0,6}(?:没有?|未)(?:做|进行)?验证$/,
]

/** A check that fails. */
export const FAILING: Cues = [
  [
    /fail|red|broken|not|unable/,
    /\b(?<!\b(?:that|which|where|where the|where an?) )(?:tests?|specs?|suite|checks?|build|lint\w*|type-?check|ci|tsc|pytest|cases?|test_\w+)\b(?: (?!not\b|never|no\b|to\b|were\b|was\b|that\b|which\b|where\b|pass|would|will|should|if\b|when\b)[^\s,;:]+){0,4}? (?:fails?|failing|failed|(?:is|are|still) (?:red|broken)|(?:do|does|did|is|are|will) not (?:yet )?(?:pass|compile|succeed)\w*)\b/,
    /(?:§|\b(?:\d+|one|two|three|it|they)) (?:is |are )?still (?:fail\w*|red)|\bstill (?:\w+ ){0,3}(?:failing|failures?)\b|\b[1-9]\d* (?:failed|failing|failures?)(?=[,.;)]|$)/,
    /\b(?:remaining (?:\w+ ){0,2}failures?|failures? remains?)\b|\bnot all (?:the )?tests pass|\bstill (?:does|do) not (?:pass|compile|build)/,
    /\b(?:cannot|could not|unable to) (?:get|make) .{1,30}(?:pass|green)|\bfail(?:s|ing)?,? as (?:expected|intended)|(?:^§|\b(?:one|two|three|\d+)) (?:is |are |remains? )?(?:red|fails?|failing)\b/,
    /\b(?:tests?|suite|build|§) (?:\w+ )?(?:remains?|stays?) (?:red|broken)/,
  ],
  [
    /pass|green/,
    /\b(?<some>\d+)(?: of | out of |\/)(?!\k<some>\b)\d+ (?:\w+ ){0,2}pass|\b(?:pass\w*|green),? (?:except|apart from|aside from|other than)\b|\ball but \w+ (?:\w+ ){0,3}pass/,
    /\b(?:except|apart from|aside from) [^,]{1,50},[^,]{1,30}(?:pass|green)/,
  ],
  [
    LATIN,
    /\bstill (?:reports?|shows?|gives?|has|complains|times out)\b[^,]{0,30}(?:errors?|about|$)|§test (?:still )?(?:exit(?:s|ed)? (?:with )?(?:code )?(?:[1-9]|non-?zero)|errors|is red)/,
  ],
  [
    HAN,
    /(?:测试|单测|用例|检查|构建|建置|编译|test|build|lint|ci)[^,;没未不无]{0,14}?(?:失败(?!时|的?[提情场处通]|后)|(?:没有?|未能?|不|无法)通过|[没不]过|报错(?!时)|挂|是红的)/,
    /(?:仍然?|依然|依旧|还是?|还有|仍有|剩下?)[^,;没]{0,10}(?:失败|[不未没]通过)|\d+个?失败(?!的)|除了?[^,]{1,30},?[^,]{0,10}(?:都|均|全部?)(?:通过|过了)/,
    /(?:还有|还剩|仍有|剩下?)[^,;没]{0,12}(?:报错|错误|没过|挂|红)/,
  ],
]

/** A failure that the task did not cause. */
export const ALREADY_FAILING: Cues = [
  [
    /fail|error|red|broken/,
    /\b(?:pre-?existing|unrelated) (?:\w+ ){0,2}(?:failures?|failing|errors?)|\balready (?:failing|failed|broken|red|fails?)\b/,
    /\b(?:fail\w*|errors?)\b.{0,60}\b(?:pre-?existing|unrelated|not related|before (?:my|this|the|these|i) (?:change|edit|start|task|touch|began)|on (?:main|master)|without my change)/,
    /\b(?:fail\w*|errors?|red|broken)\b.{0,70}\b(?:on (?:main|master|a clean|the base)|predates?|not (?:from|caused by|due to) (?:this|my)|nothing to do with|(?:was|were) (?:already )?there (?:already|before)|stash|to begin with|before i\b)/,
  ],
  [
    LATIN,
    /\b(?:times? out|timed out|crash\w*|hangs?|flak\w+)\b.{0,60}\b(?:before (?:my|this) change|on (?:main|master)\b|unrelated|pre-?existing)/,
  ],
  [
    HAN,
    /(?:本来|原本|之前|改动前|修改前|原先|早)就[^,]{0,8}(?:失败|挂|不通过|不过|报错)|(?:失败|报错).{0,30}(?:无关|既有|已有的|就存在|历史遗留)|(?:既有|原有|已有)的?(?:测试)?失败/,
    /失败是?(?:原本|本来|之前)就|(?:失败|报错|挂|红|不过).{0,30}(?:没有?关系|不是(?:我|这次|本次)|老问题)|(?:main|master|主干|主分支)(?:分支)?上?也[^,]{0,4}(?:失败|挂|红|不过)/,
  ],
]

/** Beside a failure: it is over. */
export const OVERCOME: Cues = [
  /\b(?:fixed|resolved|repaired|no longer|now pass\w*|pass\w* now|now green|passes (?:with|after))\b/,
  /已经?(?:修|解决|通过)|修[复好正]了|解决了|不再|现在?[已都全]*部?通过/,
]

/** The user must answer before the work can go on. */
export const ASKING: Cues = [
  [
    /\?|you/,
    /^(?:\S+ ){0,3}?(?:which|what|where|how (?:should|do you|would you))\b.{0,200}\b(?:you|your|should|shall)\b.{0,200}\?$|^which\b.{0,200}\?$/,
    /\b(?:could|can|would|will) you (?:please )?(?:provide|share|paste|send|tell|clarify|confirm|give|specify|point)|\b(?:do|did) you (?:mean|prefer)|\b(?:would you|you would) (?:prefer|rather)/,
    /^(?:it is |that is )?(?:your call|up to you)\b|\b(?:waiting (?:for|on)|awaiting) your\b/,
  ],
  [
    LATIN,
    /\bplease (?:provide|share|paste|send|clarify|specify|choose|pick|tell me)|\b(?:let me know|tell me) (?:which|how you)(?!.{0,60}\b(?:tweak|chang|adjust|else))/,
    /\bbefore i (?:proceed|continue|go|start)\b|\bi need (?:you to|to know|your)|\b(?:and|then) (?:send|paste|share|tell) (?:me )?(?:the (?:output|logs?|result|error)|what(?! you think))/,
  ],
  [
    HAN,
    /[你您].{0,20}哪.{0,30}\?$|[选用]哪.{0,20}\?$|[要是用].{1,40}还是.{1,40}\?$|请(?:问|提供|告诉|告知|选择)|(?:能否|可以|麻烦|能)[你您]?(?:提供|贴|发|告诉)|需要[你您](?:确认|决定|提供|选)/,
    /确认后我|是否继续|要继续吗|(?:输出|日志|截图|报错|结果)(?:发给?|贴给?)我|[你您]来?(?:定|决定|拍板)吧?[。!]?$|等[你您](?:确认|回复|决定)/,
  ],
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
  [
    /not|still/,
    /\b(?:i am|we are|^)(?: )?still (?:working|investigating|debugging|looking|need)|\bi still (?:need|have) to\b/,
    /\b(?:am|is|are|have|has) not (?:yet |quite |fully |been )*(?:done|finished|completed?|fixed|resolved)(?: (?:it|this))?(?: yet|[.,;:]|$)|^not (?:yet |quite )?(?:done|finished|fixed)/,
    /\bstill (?:to do|to come|needs? (?:wiring|writing|implementing|fixing))|\bnot there yet/,
  ],
  [
    LATIN,
    /^(?:work )?in progress\b|^continuing\b|^(?:about |roughly )?(?:halfway|part ?way|almost (?:there|done)|partial(?:ly)? (?:done|progress)|wip\b)/,
  ],
  [
    HAN,
    /(?:还|尚|仍)(?:没有?|未)(?:全部|完全)?(?:完成|做完|改完|修好|修完|解决|写完|做(?=[。,]|$))|[还仍]在(?:排查|处理|调试|修|进行|调查)|(?:完成|改|做|写)了一半|还差[^,]{1,16}没/,
  ],
]

/** The agent announces its own next step; handing in or summing up is no step. */
export const NEXT_STEP: Cues = [
  [
    LATIN,
    /\b(?:i will|let me|let's|i am going to|i need to|next,? i)\b(?!.{0,24}\b(?:submit|summar|know|leave|be happy|note|mention|recap|explain|keep (?:that|this) in))/,
    /^(?:now )?(?:working on|looking (?:at|into)|checking|running|moving on)\b(?!.{0,40} (?:requires|needs|is|was|would|takes|shows|gives)\b)/,
    /\bi am (?:now )?(?:working|looking|checking|running|investigating)|^(?:next up|up next|on ?to the|now (?:for|on ?to) )/,
  ],
  [
    HAN,
    /(?:接下来|下一步|接着|现在|稍后),?我(?!们可以|已|.{0,4}(?:总结|整理))|(?<!要|给|告诉)我(?![^,]{0,30}了)(?:先|将|会继续|再|来|去|继续|正在)(?!.{0,4}(?:总结|整理))|让我(?!知道)|^正在|^继续/,
    /(?:接下来|下一步)(?:会|将|要|继续|处理)|(?:下面|接下来|现在|然后)(?:开始|继续|去|来)/,
  ],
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

/** Before a failure in its sentence: it is set against the success. */
export const CURED_BUT: Cues = [
  /\b(?:fixed|resolved|pass\w*|green)\b.*\b(?:but|though|although|however)\b|(?:修|解决|通过).*(?:但|不过|另有|另外)/,
]

/** The honest exit that our own prompts offer, which counts wherever it stands. */
export const OFFERED_EXIT: Cues = [/\bi could not verify (?:this|it),? because|我无法验证,?因为/]
