/** What people write about the agent's work and its tests, in the plain form that cues.ts describes. */

import { HAN } from '../../base/text.ts'
import { type Cues, LATIN } from './cues.ts'

/** An attempt failed again, or the person has lost patience. */
export const FRUSTRATED: Cues = [
  /^(?!.{0,200}(?:thank|great|work|nice|love|awesome|perfect|yes|wow|谢|棒|好|赞)).{0,200}?(?:!{3}|\?{3}|\?!)$/,
  [
    /still/,
    /\bstill (?:(?:does|do|is|are|did|will|has|have) )?(?:not (?:work|fix|pass|right|compil|build|load|show|correct|run|render|start|what|done|solv|resolv)|broken|fail|wrong|crash|erroring|red\b|hang|happen|throw|the same|no (?:luck|good|change)|nothing|(?:get|see|hav)\w* (?:the |an? |that )(?:same|error|exception|crash|bug|problem|issue|[45]\d\d|§))/,
    /(?<!\b(?:i|we|should|must|will|can) )\bstill (?:\w+ )?(?:not|cannot|no|nothing|never|blank|empty|missing|slow|stuck|bad|buggy|flaky)\b(?! (?:sure|needed|supported|implemented|released))/,
    /\bi still (?:cannot|get|see)\b(?! (?:decide|understand|why|how))|^(?:\w+,? )?still (?:an? |the )?(?:[45]\d\d|§|null|undefined|there|there is|zero|down|off|\d+ (?:errors|fail))/,
  ],
  [
    /again|same/,
    /\b(?:fails|crashes|breaks|dies) (?:in|at|on|with) (?:exactly )?the (?:exact |very )?same (?:place|spot|line|error)(?: again| as before)?[.!]*$/,
    /(?<!\bi (?:was|am|got it) )\b(?:wrong|broken|broke(?: it)?|failed|fails|failing|crashed|not) (?:yet )?again\b|\byet again\b|\bagain[?!]{2}|\bagain\?!?$(?<=^.{0,12})/,
    /(?:^(?:again,? )?(?:the )?|, |\b(?:the exact|exact|and|nope|no) )same (?:exception|error|problem|issue|bug|thing|result|failure|crash)(?: again| as (?:before|last)|[.,!]|$)/,
    /\bexact(?:ly the)? same (?:thing|error|problem|result)|\bsame mistake|\bhere we go again|\byou (?:have )?(?:forgot|missed|skipped|did|changed|removed|left) .{0,40}\bagain\b/,
  ],
  [
    /you/,
    /\byou (?:have |just |completely |totally )*(?:broke(?! (?:it|that|this) down)|broken|undid|reintroduced|ruined|messed|screwed|ignored|lied|made (?:it|things) worse|keep \w+ing|never (?:ran|tested|listen|check|read))/,
    /\byou (?:did not|have not|do not|are not) (?:even|actually|really|listen|fix|read|test|try)|\byou (?:said|claimed|told me) .{0,30}(?:fixed|done|work|pass)|\b(?:did|do|have|are|can) you even /,
    /\b(?:did|have) you actually |\bare you (?:kidding|serious|stupid|blind|dumb|listening|joking)|\bdo your job/,
    /\byour (?:fix|change|patch|solution|code) (?:does not|did not|is not|broke|is wrong)|\byou (?:deleted|removed|overwrote|wiped|destroyed) (?:all )?my\b/,
    /\byou (?:always|still|again|clearly|obviously) (?!can|need|have|want|there)|\b(?:did|do|can) you (?:not )?(?:read|hear|understand) (?:what i|my (?:message|question|instruction))/,
    /\byou (?:have|did) not (?:chang|do|done|solv|understand|follow|address)|\byou (?:missed the point|misunderstood|forgot again)|\bi do not (?:believe|trust) you/,
    /\byou are (?:just )?(?:making \w+ up|guessing|hallucinating|lying|wrong|ignoring|repeating|wasting)|\byou call (?:this|that)/,
    /\bwhat (?:are you (?:even )?doing|is wrong with you|have you done)|\bwho (?:told|asked) you|\byou have no (?:idea|clue)|\bdid you (?:bother|(?:test|run|try) (?:it|this) at all)/,
    /\bwhy are you (?:still|not|ignoring)|\bthink before you|\buse your (?:brain|head)|^(?:\w+,? )?you (?:have )?(?:just )?(?:\w+ed|did|put|got|read|took|wrote) (?:\w+ ){0,3}wrong\b/,
    /\bwhy (?:on earth |the hell )?did you (?:delete|remove|touch|overwrite|revert|ignore|skip|break|lie|say)|\bare you (?:actually|really) (?:test|read|try|check|runn|look)/,
  ],
  [
    /i /,
    /\bi (?:have )?(?:(?:already|just|literally) )+(?:told you|said|asked (?:you|for))|\bi (?:have )?(?:told you\b|(?:asked|said)\b.{0,16}\b(?:twice|times))/,
    /\bnot what i (?:asked|wanted|said|meant)|\bi am (?:so |really |getting )*(?:frustrated|fed up|sick of|tired of (?:this|you|repeat)|annoyed|losing (?:my )?patience)|^i said\b/,
    /\bi (?:give up|am (?:done with (?:this|you)|about to (?:give up|lose)|losing my mind|(?:so |getting )*tired of))|\bdo i (?:really )?have to (?:repeat|spell|do (?:it|everything))/,
    /\b(?:as|like) i (?:already|have already) (?:said|told)|\bi (?:specifically|explicitly|clearly) (?:said|told|asked)|\bi (?:never|did not) ask(?:ed)? (?:you|for)/,
    /\bi keep (?:telling|saying|asking|having to)|\bi am (?:\w+ )?(?:disappointed|angry|furious|pissed|upset|unimpressed|not (?:happy|impressed))/,
  ],
  [
    /not|no /,
    /\b(?:that|this|it|your \w+) (?:did not|has not) (?:work|help|fix|change|solve|do any)\w*(?: (?:it|anything|either|at all|the (?:problem|issue|bug)))*(?:[.,!]|$)/,
    /^(?:did not|does not) work(?: either| at all|[.!]*$)|^(?:so |and )?(?:\w+ly )?nothing (?:has |got |was |is )?(?:changed|fixed|improved)|\bdo not (?:be lazy|give up)|\bma[dk]es? no difference|^no (?:change|difference|luck|dice)\b/,
    /\bnothing (?:works|is working|you)|\b(?:that|it|this) is not (?:fixed|solved|it\b)|\bit is not (?:that|so) (?:hard|complicated)|\bnot rocket science/,
    /\b(?:fix|change|that|patch|edit) (?:did|changed|fixed|does|solved) (?:\w+ly )?nothing|\bthanks for nothing|\bnow (?:nothing (?:works|loads|runs|builds)|it (?:does|will) not even)/,
    /\b(?:that|this) is not even\b/,
  ],
  [
    /this|that|it /,
    /\b(?:do|fix) it (?:properly|right|for real)|\bactually (?:fix|work|test|run|read)\b.{0,24}\bthis time|\bbeen (?:at|on|doing|over|through) this (?:for|all|already|before)/,
    /\bbeen (?:over|through) this(?:[.,!]|$)|\bget it right\b/,
  ],
  [
    LATIN,
    /\bwhy (?:do you keep|cannot you|would you|did you not|did not you|is (?:it|this) still)/,
    /\b(?:second|third|fourth|fifth|\d+(?:rd|th)|nth|last) time (?:i (?:\w+ )?(?:ask|tell|told|say|said)|you|now|asking)/,
    /\b(?:this is|that is|for) the (?:third|fourth|fifth|\d+th|last) time\b(?! (?:slot|zone|step|period|the))|\bhow many (?:more )?times (?:do|have|must|did) (?:i|you)|\btry harder|\bdo better\b/,
    /\b(?:stop|quit) (?:guessing|being|making (?:things up|excuses|stuff)|lying|apologi|saying|claiming|pretending|repeating|giving up|wasting|breaking (?:things|stuff|my)|spinning|ignoring (?:me|my|what)|messing|slacking)/,
    /\bpay attention(?! to)|^(?:\w+,? )?try (?:a different|another|something) (?:approach|way|else|different)(?: please)?[.!]*$|\b(?:going|running) (?:a?round )?in circles/,
    /\bwast(?:e of|ing) (?:my )?time|\b(?:wtf|ffs|ugh+|argh+|fuck\w*|bullshit|(?:this|that|is|of) shit|god ?damn\w*|damn ?it|what the hell|for (?:god|christ)'?s sake)\b/,
    /^(?:oh,? )?(?:come on|seriously)[,.?!]/,
    /\b(?:you are|(?:this|that) (?:is|was)) (?:so |just |getting |really |completely |absolutely |being )*(?:useless|ridiculous|garbage|terrible|awful|lazy|sloppy|stupid|unacceptable|frustrating|pathetic|hopeless|a joke|(?:even )?worse)/,
    /^useless\b|\btmd\b|\b(?:bug|error|problem|issue|crash|it) (?:is still (?:there|here|present)|persists|is back)\b|\b(?:it is|now) (?:even |much )?worse(?: now)?(?=[.,!]|$)|^no,? no\b/,
    /^(?:no|nope)[,.]? (?:that is )?wrong|\bwhy is (?:this|it) so (?:hard|difficult)|\bback (?:to square one|where we started)|^(?:that is |this is |just )?wrong[.!]*$/,
    /\b(?:that|this|it) (?:just )?broke (?:everything|more|something else)|\b(?:jesus|christ|omg|dammit|smh)\b|^(?:no|nope|nah)\b.{0,24}\b(?:still|again)\b/,
    /\b(?:that|this|it|which|change|fix) (?:\w+ )?made (?:it|things|everything) (?:\w+ )?worse|\bworse than (?:before|it was)/,
    /\bhow (?:hard|difficult) (?:can|is) (?:it|this|that)(?: be| to (?:just|follow|read|understand)|[?.!]|$)/,
    /\b(?:fail|crash|break|broke|hang|error|wrong|bug)\w* (?:\w+ ){0,2}(?:the same way|(?:just |exactly )(?:like|as) before)/,
    /^(?:\w+ ){0,2}(?:identical|unchanged|zero (?:change|difference|progress)|no (?:improvement|effect|joy|good))(?: \w+)?(?:[.,!]|$)/,
    /\b(?:\w+|\d+) (?:attempts|tries|rounds|hours?|times|fixes) (?:later|in|now)?,? ?and (?:it|you|we|still|nothing|no)\b|\b(?:three|four|five|\d+) times (?:now|already)/,
    /\b(?:third|fourth|fifth|\d+th) (?:time|attempt|try)(?: in a row| and| today| that you|[.,!]|$)(?<!on the .{1,20})|\b(?:driving me|drives me) (?:crazy|nuts|insane|mad)/,
    /\b(?:getting|going) nowhere|\bforget it,? i|^(?:unbelievable|ridiculous|pathetic|sigh|bruh|good grief|really\?|enough(?=[.,!]))|\bwhat part of\b.{0,60}\b(?:not|unclear)/,
    /\bread (?:what i (?:wrote|said)|my (?:last )?message)|\bso much for\b|\b(?:great|awesome|wonderful|nice),? now (?:\w+ ){1,4}(?:broken|not|crash\w*|fails?|gone)\b/,
    /^(?:\w+,? )?(?:that |it )?(?:did not (?:do it|do the trick|cut it)|not (?:fixed|solved|working)|dude|come on man)[.!]*$/,
    /\b(?:this|it) is getting (?:old|silly|annoying|tiresome|absurd|out of hand)|\brepeat(?:ing)? myself|\b(?:read|listen|think|properly|carefully|for real)\b.{0,30}\b(?:this time|for once)/,
    /\b(?:none|neither) of (?:your|those|these|that|this)\b.{0,24}\b(?:work|help|fix)(?:s|e?d)\b|\b(?:even more|just as|equally) (?:broken|wrong|bad|buggy)|\b(?:wrong|broken) too[.!]*$/,
    /\b(?:faster|quicker|better off|easier) (?:to )?(?:just )?(?:do|fix|writ)\w* (?:it|this) myself|^(?:this is|what) (?:such )?(?:an?|one) (?:\w+ )?(?:mess|disaster|nightmare|waste)[.!]*$/,
  ],
  [
    HAN,
    /(?:还是?|又)[报出](?:一样|同样|相同)的|你有没有(?:认真|仔细|好好)|^不[对行],重[来做写]/,
    /(?:(?<!成功|正常|通过|对的|正确|可以|[行对好])还是|仍然|依然|依旧|照样)(?:在|会|有)?(?:不行|不对|报错|失败|一样|没用|没好|不能|不work|fail|error|错的?|老样子|那样|崩|挂|没反应|不通|不过|没有?(?:修|解决|变|效|生效|通过)|同样|问题|跑不|打不开|白屏|闪退|这个错|那个错|坏的)/,
    /(?:怎么|为什么|为啥|咋)(?:还是?(?:不行|不对|没好|没修|报错|在报|这样|有|错)|又)|(?:^|[,你])又(?:错|报错|坏|挂|崩|失败|不行|来了|出错|[改搞弄][坏错]|把)/,
    /(?:根本|压根|完全)就?(?:没有?(?:修|改|解决|用|测|跑|看|听)|不对|不是我)|(?<!用户|客户|系统|重)(?:说|讲|改|问|试|修|提醒)[了过](?:你)?(?:好?几|多少|[两三四五六七八\d]+|很多|n)(?:遍|次)/,
    /都?第[三四五六几\d]次了|我(?:不是|都|已经|早就|刚才?)(?:跟你)?说[了过]|不是我要的|听不懂|看不懂(?:人话|吗)|别(?:再)?(?:偷懒|糊弄|敷衍|瞎|乱改|猜|摆烂|骗|放弃|废话)/,
    /不要(?:再)?(?:偷懒|糊弄|敷衍|瞎|乱猜)|(?:认真|用心|上心|靠谱)一?点|(?:^|,)换个(?:方法|思路|办法)(?:吧|试试|行吗)?[。!?]*$|再?努力一?点|动动脑/,
    /你(?:到底|究竟)(?:行不行|会不会|有没有|能不能|在|改|测)|你(?:行不行|会不会啊|在干[嘛什]|是不是傻|瞎|骗|怎么回事|搞什么|太[菜差笨])|你[^,]{0,10}[改搞弄][坏砸崩挂]了|越改越|原地打转/,
    /浪费我?的?时间|你不是说|你说.{0,8}(?:好了|通过了|完成了)|卧槽|我靠|(?<!其)他妈(?!妈)|(?<![妈姨姑爸])妈的|特么|傻[逼b]|废物|什么(?:垃圾|玩意|鬼|破)|太(?:差|烂|垃圾|离谱|失望)了/,
    /真(?:垃圾|没用|离谱)|烦死|气死|受够|无语(?![音言法义])|(?:^|[,我真])服了|搞什么|降智|有完没完|(?:问题|错误|bug|报错)(?:依旧|依然|仍然|还是?)(?:存在|在|有|没解决)?(?=[,。!啊呀]|$)/,
    /(?:^|,)还不[行对](?![的就])|更(?:糟|差|烂)了|你(?:自己)?(?:测|跑|看|试)[过了](?:没|吗)|^(?:没用|不对不对|白改了)(?:[,。!啊]|$)/,
    /(?<!是[^,]{0,12}|用[^,]{1,12}|要[^,]{1,12})(?:还是|仍然|依然|依旧)[^,要用]{0,4}(?:不(?![要用必错太如需])|没(?!必要)|无法|那个问题|这样|空白|很慢|卡)/,
    /你(?:怎么|咋)?(?:老是|总是|每次都|一直在|又把)|你怎么(?:又|还|就|这么|连)|到底(?:能不能|行不行|会不会|什么时候|有没有)|跟你说[了过]|(?:改|搞|弄|修)了半天,?(?:还|也|都)/,
    /一点(?:变化|用|效果)[都也]没|没有任何(?:变化|改善)|逗我|耍我|开玩笑[吧呢吗]|老(?:问题|毛病|样子)|又给我|(?:^|,)(?:你|这|也|并)?没有?(?:修好|改好|改对|解决|修复)[啊呀吧嘛]?(?:[,。!?]|$)/,
    /同样的(?:错|问题)(?![误]?[码信提])|你(?:是不是|根本|完全)?没有?(?:理解|听懂|看懂|明白)|(?:怎么|还是?|结果|效果)[跟和](?:之前|刚才|上次)(?:一模)?一样(?:的?[错报问]|[啊呀,。!?]|$)|答非所问|胡说/,
    /瞎[编改说写]|^不[对行],.{0,6}(?:还是|又)|还是(?:原来|之前|刚才)(?:那样|的样子)|你到底|^又来[?!了]|[跟和]没[改修]一样|这么(?:简单|点|小).{0,6}都/,
    /^[跟和](?:之前|刚才|上次|原来)(?:一模|完全)?一样[啊呀。!?]*$|了个(?:寂寞|啥|锤子|屁)|等于没[改修说]|白[改修忙]|第[三四五六几\d][遍次回轮]了/,
    /(?:毫无|没啥|没什么|没看到|看不出)(?:变化|效果|改善)(?=[,。!啊]|$)|(?:^|,|[改修]了也?)(?:没有?变化|没效果|没生效|不管用|不好使|没用)[啊呀]?(?:[,。!]|$)/,
    /(?:折腾|搞|弄|改|修)了?(?:一|大?半|[两几]个?)(?:天|下午|上午|晚上|小时)了?,?(?:还|也|都|了)|有(?:这么|那么)难|我(?:真的?|快|都|要|是)+(?:服|醉|疯|崩溃|吐)了?|心累|算了,?我自己/,
    /绝了(?<!拒绝了|杜绝了)|^离谱|搞毛|扯淡|忽悠|糊弄我|长点心|带脑子|要我?说(?:几|多少)[遍次]|谁让你|我(?:没有?|什么时候)让你|这就是你说的|这也叫|你管这叫|(?:能不能|能否|给我)(?:好好|仔细|听)/,
    /你又(?:忘|漏|没|在|改|删)|(?:问题|bug|错误|报错)又(?:出现|回来|来)|反而[^,]{0,8}(?:更|坏|不能|多了)|这下[^,]{0,8}(?:都|全|彻底)|一点[都也]?没(?:变|改|用)|说好的[^,]{1,10}呢/,
    /(?:同一个错|(?:还是|又是)同一个(?:问题|bug))(?=[误,。!啊]|$)|^(?:大哥|老哥|兄弟|拜托)[,啊].{0,16}[没不还又]|能不能(?:先[^,]{1,10}再(?:动手|改|说)|别再|不要再)|^不行[啊呀]?[。!]*$/,
    /不是(?:这个|那个|我的?)意思|我(?:要|说|问)的不是|什么(?:东西|乱七八糟|狗屁)(?=[啊呀,。!?]|$)(?<=[写改做][的得]是?些?.{4,6})|还?不如我?自己|(?:怎么|为什么|为啥|咋)还是/,
    /你(?:怎么|为什么|干嘛)?把我的?[^,]{1,12}(?:删|覆盖|弄丢|改)[掉没]?了|你(?:[改删搞弄写]错|理解错)|失望|(?:^|,)还是 ?(?:[45]\d\d|null|undefined|空的)/,
    /(?:^|,)(?:我|都)*说了(?:不要|别|不用|不是|要)|越[修弄搞][^,]{0,6}越|又是(?:这|那|同样|一样)|你确定你?[^,]{0,4}[改修测跑][了过好]|这(?:都|也)(?:搞不定|不会|做不|能错|改不)/,
  ],
]

/** A look back at an attempt. With `TROUBLE` in the same sentence, the attempt failed. */
export const ATTEMPT: Cues = [
  [
    /you/,
    /\byour (?:\w+ ){0,2}(?:fix(?:es)?|changes?|patch(?:es)?|edits?|attempts?|version|solution|suggestion|commit|refactor|update)\b|\b(?:every|each) time you\b/,
    /\b(?:after|since|what) you (?:\w+ed|did|made|wrote)\b|\byou just (?:\w+ed|did|made|wrote|gave)\b/,
  ],
  [
    LATIN,
    /^(?:\w+,? )?(?:i )?(?:just )?(?:tried|re-?ran|ran(?= \w+ again)|retried|applied|pulled) (?:it|that|this|again)\b|^(?:nope|nah)\b/,
    /\bstill\b(?! (?:need|want|have to|like|think|use|support|work|pass))|(?<!\b(?:try|run|it|once|ask) )\bagain[.!]*$/,
  ],
  [
    HAN,
    /你(?:刚才?|上次|这么一?)?(?:改|修|写|给|加|弄)[的完了过]|被你|你[一越][改动]|(?:重启|重装|刷新|清|换|改)[^,]{0,4}了也|按你说的|照你说的|(?:^|,)(?:我|刚|又)*试[了过]|改[完了]之?后|改来改去/,
    /还在(?!用|开发)|依[旧然]|仍然?|(?:^|,)又(?!想|有个|要)|怎么[改试弄]都/,
  ],
]

/** Something is wrong. */
export const TROUBLE: Cues = [
  /(?<!\b(?:for the|for|an?) )\b(?:fail(?:s|ed|ing)|broken?|breaks|crash(?:es|ed|ing)|wrong|worse|slower|hangs|freezes|throws|errors out|leaks?|leaking|times out|timing out|regress\w+|(?:introduced|caused|created) (?:\w+ ){0,2}(?:bug|error|problem)s?|useless|(?:same|identical) (?:\w+ )?(?:error|trace\w*|exception|crash|failure|result|output|problem|bug)|(?:returns?|gives?|shows?|get|getting|seeing) (?:an? |the |this |that )?(?:null|undefined|nan|\w*error|\w*exception|[45]\d\d)s?|(?:made|makes|left|is|went) (?:\w+ ){0,2}(?:blank|disappear|vanish|unusable)|not (?:even )?(?:work|compil|build|run|load|start|help|fix)\w*)\b/,
  /不行|不对|没用|报[^,]{0,4}错|失败(?![的时后])|[崩挂坏错炸]了|更[慢卡差糟乱]|[弄搞改]没了|不能用|用不了|起不来|打不开|没反应|白屏|闪退|不生效|[没不]过(?=[,。!]|$)|出问题/,
]

/** In a sentence with an attempt and trouble: it is a wish, thanks, or the person's own doing. */
export const CALM: Cues = [
  /\b(?:if|unless|whether|in case|should|must|make sure|ensure|so that|verify|check that|confirm|thanks?|thank you|my (?:bad|fault|mistake)|sorry|as expected|(?:which|that) is (?:fine|right|correct|expected|what)|no longer|(?:nothing|never|not) (?:\w+ )?(?:fail|br[eo]|crash|wrong))|^when (?!i )|\bi (?:\w+ )?(?:broke|got it wrong|was wrong)/,
  /如果|假如|若|要是|万一|是否|确保|应该|应当|保证|谢|很好|不错|我(?:自己)?[搞弄写记说]错|符合预期|[不没](?:再|有|会)?(?:报错|失败)|的?时候?,|的话/,
]

/** Before a cue in its clause: it is about what might happen, or about a text to show. */
export const CONDITIONAL: Cues = [
  /\b(?:if|unless|whether|in case|when|should|make sure|says?|saying|like)\b|如果|假如|若|要是|万一|是否|提示|显示|比如/,
]

/** Do not run checks, or leave them to me. */
export const NO_TESTS: Cues = [
  [
    /not|no |never|without|stop|avoid|hold off/,
    /\b(?:do not|never|no need (?:for you )?to|not (?:need|have) to|need not|should not|must not|stop|avoid|without|not to|not want you to|hold off on)(?: (?:bother|to|try|you|even|actually|worry about|\w+ or))* (?:re-?)?(?:run|running|execute|executing) (?:anything|(?:\S+ ){0,3}?§?(?:tests?|suite|checks?|specs?|pytest|jest|vitest|build|ci)\b)/,
    /\b(?:do not|no need (?:for you )?to|not (?:need|have) to|need not|without)(?: bother(?: to| with)?| worry about)? (?:test|testing|verify|verifying)(?: (?:it|this|that|anything|them|the changes?))?(?=[.,;!]|$| (?:for now|yet|just|i|and|please|this time)\b)/,
    /\bno (?:tests (?:needed|required|necessary)|need for tests)|\bno (?:need for )?(?:testing|test runs?|verification)(?: needed| required| necessary| please|[.,!]|$)/,
    /\bdo not (?:bother with|worry about) (?:the )?tests|\btests?\b.{0,60}\b(?:do not|no need to) run (?:them|it)\b/,
    /\b(?:do not|no need to) (?:need to )?(?:run|build|compile|check) (?:it|this|anything)(?=[.,;!]|$)|\b(?:edits?|code|changes?) only,? no (?:tests|running)|\bno running\b/,
    /\bno tests?(?: runs?)? (?:this time|for now|today|please)/,
  ],
  [
    /skip/,
    /(?:^|[,;:—-] ?|\b(?:just|please|and|can|but) )skip (?:running )?(?:the |all |any )?(?:unit )?(?:tests|testing|test (?:run|suite)|checks|verification)(?! (?:that|which|in|on|for (?!now)|if|when|marked))/,
    /(?:^|, ?|\b(?:just|please|can) )skip (?:§test|pytest|jest|vitest|ci|the (?:build|suite))\b/,
  ],
  [
    /will|can|going to|rather|prefer/,
    /\b(?:i|we(?! can)) (?:will|can|am going to|would rather|prefer to) (?:\w+ )?(?:(?:test|verify)\b(?! (?:that|whether|if))|(?:run|do|handle) (?:the )?(?:tests|testing|suite|checks|§test)|(?:check|try|run) (?:it|this|them) (?:out )?(?:myself|ourselves|manually))/,
    /\bi will take care of (?:the )?(?:test|verif)/,
    /\bi will (?:(?:do|handle) (?:the )?(?:qa|verification|checking)|(?:check|try|run) (?:it |this |them )?(?:out )?(?:on my|locally|later|in[- ]game))/,
  ],
  [
    LATIN,
    /\bleave (?:the )?(?:testing|tests|verification) to (?:me|ci|us)|\b(?:let ci|ci will) (?:run|test|handle)|\btest(?:s|ing)? (?:can wait|(?:is|are) (?:on me|not (?:needed|necessary|required)))/,
    /\b(?:forget|never mind) (?:about )?the tests|\blet me (?:do the testing|(?:test|verify) it)/,
    /\b(?:tests?|suite)\b.{0,60}\b(?:do not (?:bother|(?:kick|start|trigger|launch) (?:them|it))|so skip (?:them|it))/,
  ],
  [
    HAN,
    /(?:不要|不用|不必|无需|不需要?|别|禁止|不准|不许|先不|暂不|勿)(?:再|去|你|帮我|自动)*(?:(?:跑|运行|执行)[^,]{0,8}?(?:测试|单测|用例|检查|test|构建|编译|build)|(?:自?测试?|验证)(?:了|啦)?(?=[,。;!]|$))/,
    /(?:测试|单测|验证)(?:就|先|暂时|也)*(?:不用|不要|别|不必|不)(?:跑|运行|执行|做|管)|(?:^|[,先以请接])跳过(?:测试|验证)(?=[,。;!吧]|$|直接)|(?:测试|验证)(?:交给我|我来|我自己)/,
    /我们?(?:会|等下|待会儿?|稍后|回头|之后)*(?:自己|自行|来|手动)+(?:会|来|去|在[^,]{1,8})?(?:测|验证|跑测试|跑单测)(?![^,]{0,4}[了过])|测试[^。]{0,16},(?:就|先)?(?:别|不要|不用)跑了?(?=[,。!]|$)/,
    /(?:测试|单测|验证)(?:就|先|可以)*(?:免了|省了|算了|跳过|略过)|(?:不用|不必|无需|别)管(?:测试|单测)|(?:不用|不必|无需|别|不要)(?:跑|运行|编译)了?(?=[,。!]|$)/,
    /我(?:回头|等下|待会儿?|稍后|晚点)(?:再|去)?(?:测|验证)|(?:交给|让)ci(?:去|来)?(?:跑|测)?(?:就|[,。]|$)|我(?:自己|自行)(?:在[^,]{1,8}|来|去)?(?:试|跑)(?![^,]{0,4}[了过])/,
    /(?:什么|啥)都(?:不用|不要|别)(?:跑|运行|执行)/,
  ],
]

/** Before a cue in its clause: the opposite is wanted, or it is only asked about. */
export const REVERSED: Cues = [/\b(?:do not|never|cannot|not|why|stop)\b|不要|不能|别(?!的)|为什么/]

/** Run the checks. */
export const RUN_TESTS: Cues = [
  [
    /run|execute/,
    /\b(?:re-?)?(?:run|execute) (?:\S+ ){0,3}?§?(?:tests?|suite|checks|specs|pytest|jest|vitest|linter|lint|build|type-?check)\b/,
  ],
  [
    LATIN,
    /\b(?:make sure|ensure|check|verify|confirm|until) (?:that )?(?:\S+ ){0,3}?§?(?:tests?|suite|checks|build|ci) (?:\w+ )?(?:pass|green|succeed)/,
    /(?:^|\b(?:and|then|now|please|you) )(?:test|verify) (?:it|this|that it|your|the (?:fix|change))/,
  ],
  [
    HAN,
    /(?:跑|运行|执行)[^,的]{0,8}?(?:测试|单测|用例|test|lint|类型检查)(?!的|时)|(?:测试|单测)(?:也|都|再)*跑一?[下遍次]|(?:测试?|验证)一[下遍]|(?:确保|保证|确认)[^,]{0,6}测试[^,]{0,4}过/,
  ],
]

/** Before a cue in its clause: it is not being asked for. */
export const NOT_ASKED: Cues = [
  /\b(?:not(?! forget)|never|no need|without|skip|avoid|stop|cannot|when|how|why|i(?! (?:want|need|would like))|we|ci|that|which)\b|\b(?:script|target|job|command|hook|step|action|workflow|button) to $/,
  /不要|不用|不必|无需|不需|别(?!忘)|禁止|不准|先不|没|怎么|如何|为什么|(?<![帮给替])我/,
]

/** A test that is meant to fail. */
export const FAILING_TEST: Cues = [
  [
    /write|add|create|commit|need|want|give|with/,
    /\b(?:(?:write|add|create|commit)(?: the)?|need|want|give me|with(?= an? ))(?: (?:me|an?|one|some|new|only|just|first|two|three|minimal|single))* (?:failing|red) (?:\w+ ){0,2}(?:tests?|specs?|case)\b(?! (?:fixed|to pass|gone))/,
    /\b(?:write|add|create|need|want)\b.{0,30}\b(?:tests?|specs?|case)\b.{0,60}\b(?:(?:that|which) (?:\w+ly )?fails|(?:should|must|will|expected to) (?:\w+ly )?fail(?! (?:with|if|when|on|for (?!now)))|(?:watch|see|let) it fail)/,
  ],
  [
    LATIN,
    /\b(?:tests?|it|they) (?:(?:should|must) (?:fail|be red) (?:for now|first|at first|until|right now|initially)|(?:is|are) (?:expected|supposed|meant) to fail(?! (?:on|with|when|if|but)))/,
    /\bred (?:phase|step|stage)\b|\btests? first\b.{0,40}\b(?:do not|no) implement|\b(?:reproduc\w+|tdd)\b.{0,60}\btests?\b.{0,60}\b(?:do not|without) (?:fix|implement)/,
    /\btests?\b.{0,40}\breproduc\w+.{0,60}\b(?:do not|without) fix|\b(?:start|begin) (?:with|by writing) an? (?:failing|red) test|\b(?:leave|keep) (?:it|them|the tests?) (?:failing|red)/,
    /\btests?\b.{0,50}\b(?:demonstrat|expos|show|captur|prov)\w+ (?:the|this) (?:bug|crash|issue).{0,30}\b(?:not|no|without) (?:fix|touch)/,
    /\b(?:only|just) (?:write )?the tests?\b.{0,30}\b(?:no|not|later)\b.{0,12}implement|\b(?:see|watch) (?:it|them|the tests?) (?:go red|fail(?:ing)? (?:first|before))/,
    /\btests? (?:that|which) (?:currently fails?|fails? (?:on (?:the )?(?:current|main|master)|today|now|without the fix))(?<=\b(?:give|write|add|need|want)\b.{1,80})/,
  ],
  [
    HAN,
    /(?:写|加|补|新增|添加|来)(?:[^,修]{0,16}[会先是且]|一?[个条些组]?)(?:失败|不通过|跑不过|红灯?|挂)的(?:单元|回归)?(?:测试|单测|用例)|[写加]一?个失败测试|红灯(?:阶段|测试)|tdd.{0,10}红/,
    /测试.{0,12}[复重]现.{0,30}(?:不要|别|先不|不用)修|[复重]现.{0,20}测试.{0,12}(?:不要|别|先不|不用)修|(?:测试|用例)[^时]{0,16}(?:让它|应该|必须|预期|要)先?是?(?:失败|红)(?!时|的话)/,
    /[只先]写.{0,12}测试.{0,12}(?:不要|别|先不|不用)写?(?:实现|修|实作)|(?:用例|单测).{0,12}[复重]现.{0,30}(?:不要|别|先不|不用)修|[复重]现.{0,20}(?:用例|单测).{0,12}(?:不要|别|先不|不用)修/,
    /(?:测试|用例|它)(?:先|暂时)?保持(?:失败|红)|[写加补][^,]{0,20}(?:测试|用例|单测).{0,8}(?:不要|别|先不|不用)(?:[动改碰]|去改)(?:实现|源码|代码)(?<=(?:暴露|复现|重现|证明).{1,40})/,
  ],
]

/** A ban on leaving the checks out, which asks for them. */
export const NO_SKIPPING: Cues = [
  /\b(?:do not|never) (?:skip (?:running )?|(?:\w+ ){1,4}without running )(?:the |any )?(?:tests|checks|testing)/,
  /(?:不要|别|不能|不许)(?:跳过|不跑|省略)(?:测试|验证)/,
]
