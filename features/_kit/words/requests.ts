/** What people write about the agent's work and its tests, in the plain form that cues.ts describes. */
import type { Cues } from './cues.ts'

/** An attempt failed again, or the person has lost patience. */
export const FRUSTRATED: Cues = [
  /\bstill (?:(?:does|do|is|are|did|will|has|have) )?(?:not (?:work|fix|pass|right|compil|build|load|show|correct|run|render|start|what|done|solv|resolv)|broken|fail|wrong|crash|erroring|red\b|hang|happen|throw|the same|no (?:luck|good|change)|nothing|(?:get|see|hav)\w* (?:the |an? |that )(?:same|error|exception|crash|bug|problem|issue|[45]\d\d|§))/,
  /(?<!\bi (?:was|am|got it) )\b(?:wrong|broken|broke(?: it)?|failed|fails|failing|crashed|not) (?:yet )?again\b|\byet again\b|\bagain[?!]{2}|\bagain\?!?$(?<=^.{0,12})/,
  /(?:^(?:again,? )?(?:the )?|, |\b(?:the exact|exact|and|nope|no) )same (?:exception|error|problem|issue|bug|thing|result|failure|crash)(?: again| as (?:before|last)|[.,!]|$)/,
  /\b(?:that|this|it|your \w+) (?:did not|has not) (?:work|help|fix|change|solve|do any)\w*(?: (?:it|anything|either|at all|the (?:problem|issue|bug)))*(?:[.,!]|$)|^(?:did not|does not) work(?: either| at all|[.!]*$)|^nothing (?:has )?changed/,
  /\byou (?:have |just |completely |totally )*(?:broke(?! (?:it|that|this) down)|broken|undid|reintroduced|ruined|messed|screwed|ignored|lied|made (?:it|things) worse|keep \w+ing|never (?:ran|tested|listen|check|read))/,
  /\byou (?:did not|have not|do not|are not) (?:even|actually|really|listen|fix|read|test|try)|\byou (?:said|claimed|told me) .{0,30}(?:fixed|done|work|pass)/,
  /\b(?:did|do|have|are|can) you even |\b(?:did|have) you actually |\bare you (?:kidding|serious|stupid|blind|dumb|listening|joking)|\bwhy (?:do you keep|cannot you|would you|did you not|did not you|is (?:it|this) still)/,
  /\b(?:second|third|fourth|fifth|\d+(?:rd|th)|nth|last) time (?:i (?:\w+ )?(?:ask|tell|told|say|said)|you|now|asking)|\b(?:this is|that is|for) the (?:third|fourth|fifth|\d+th|last) time\b(?! (?:slot|zone|step|period|the))|\bhow many (?:more )?times (?:do|have|must|did) (?:i|you)/,
  /\bi (?:have )?(?:already|just|literally) (?:told you|said|asked (?:you|for))|\bi (?:have )?(?:told you\b|(?:asked|said)\b.{0,16}\b(?:twice|times))|\bnot what i (?:asked|wanted|said)/,
  /\btry harder|\bdo better\b|\b(?:stop|quit) (?:guessing|being|making (?:things up|excuses|stuff)|lying|apologi|saying|claiming|pretending|repeating|giving up|wasting|breaking (?:things|stuff|my)|spinning|ignoring (?:me|my|what)|messing|slacking)|\bdo not (?:be lazy|give up)|\b(?:do|fix) it (?:properly|right|for real)|\bpay attention(?! to)|\bdo your job/,
  /^(?:\w+,? )?try (?:a different|another|something) (?:approach|way|else|different)(?: please)?[.!]*$|\b(?:going|running) (?:a?round )?in circles|\bwast(?:e of|ing) (?:my )?time/,
  /\b(?:wtf|ffs|ugh+|argh+|fuck\w*|bullshit|(?:this|that|is|of) shit|god ?damn\w*|damn ?it|what the hell|for (?:god|christ)'?s sake)\b|^(?:oh,? )?(?:come on|seriously)[,.?!]/,
  /\b(?:you are|this is|that is) (?:so |just |getting |really |completely |absolutely |being )*(?:useless|ridiculous|garbage|terrible|awful|lazy|sloppy|stupid|unacceptable|frustrating|pathetic|hopeless|a joke|(?:even )?worse)|\bi am (?:so |really |getting )*(?:frustrated|fed up|sick of|tired of (?:this|you|repeat)|annoyed|losing (?:my )?patience)|^useless\b/,
  /(?:(?<!成功|正常|通过|对的|正确|可以|[行对好])还是|仍然|依然|依旧|照样)(?:在|会|有)?(?:不行|不对|报错|失败|一样|没用|没好|不能|不work|fail|error|错的?|老样子|那样|崩|挂|没反应|不通|不过|没有?(?:修|解决|变|效|生效|通过)|同样|问题|跑不|打不开|白屏|闪退|这个错|那个错|坏的)/,
  /(?:怎么|为什么|为啥|咋)(?:还是?(?:不行|不对|没好|没修|报错|在报|这样|有|错)|又)|(?:^|[,你])又(?:错|报错|坏|挂|崩|失败|不行|来了|出错|[改搞弄][坏错]|把)|(?:根本|压根|完全)就?(?:没有?(?:修|改|解决|用|测|跑|看|听)|不对|不是我)/,
  /(?<!用户|客户|系统|重)(?:说|讲|改|问|试|修|提醒)[了过](?:你)?(?:好?几|多少|[两三四五六七八\d]+|很多|n)(?:遍|次)|都?第[三四五六几\d]次了|我(?:不是|都|已经|早就|刚才?)(?:跟你)?说[了过]|不是我要的|听不懂|看不懂(?:人话|吗)/,
  /别(?:再)?(?:偷懒|糊弄|敷衍|瞎|乱改|猜|摆烂|骗|放弃|废话)|不要(?:再)?(?:偷懒|糊弄|敷衍|瞎|乱猜)|(?:认真|用心|上心|靠谱)一?点|(?:^|,)换个(?:方法|思路|办法)(?:吧|试试|行吗)?[。!?]*$|再?努力一?点|动动脑/,
  /你(?:到底|究竟)(?:行不行|会不会|有没有|能不能|在|改|测)|你(?:行不行|会不会啊|在干[嘛什]|是不是傻|瞎|骗|怎么回事|搞什么|太[菜差笨])|你[^,]{0,10}[改搞弄][坏砸崩挂]了|越改越|原地打转|浪费我?的?时间|你不是说|你说.{0,8}(?:好了|通过了|完成了)/,
  /卧槽|我靠|(?<!其)他妈(?!妈)|(?<![妈姨姑爸])妈的|特么|\btmd\b|傻[逼b]|废物|什么(?:垃圾|玩意|鬼|破)|太(?:差|烂|垃圾|离谱|失望)了|真(?:垃圾|没用|离谱)|烦死|气死|受够|无语(?![音言法义])|(?:^|[,我真])服了|搞什么|降智|有完没完/,
  /\b(?:bug|error|problem|issue|crash|it) (?:is still (?:there|here|present)|persists|is back)\b|\b(?:it is|now) (?:even |much )?worse(?: now)?(?=[.,!]|$)|\byour (?:fix|change|patch|solution|code) (?:does not|did not|is not|broke|is wrong)|\byou (?:deleted|removed|overwrote|wiped|destroyed) (?:all )?my\b|^no,? no\b|^(?:no|nope)[,.]? (?:that is )?wrong/,
  /(?:问题|错误|bug|报错)(?:依旧|依然|仍然|还是?)(?:存在|在|有|没解决)?(?=[,。!啊呀]|$)|(?:^|,)还不[行对](?![的就])|更(?:糟|差|烂)了|你(?:自己)?(?:测|跑|看|试)[过了](?:没|吗)|^(?:没用|不对不对|白改了)(?:[,。!啊]|$)/,
  /(?<!\b(?:i|we|should|must|will|can) )\bstill (?:\w+ )?(?:not|cannot|no|nothing|never|blank|empty|missing|slow|stuck|bad|buggy|flaky)\b(?! (?:sure|needed|supported|implemented|released))|\bi still (?:cannot|get|see)\b(?! (?:decide|understand|why|how))/,
  /\bma[dk]es? no difference|^no (?:change|difference|luck|dice)\b|\bnothing (?:works|is working|you)|\bwhy is (?:this|it) so (?:hard|difficult)|^i said\b|\byou (?:always|still|again|clearly|obviously) (?!can|need|have|want|there)|\bback (?:to square one|where we started)|^(?:that is |this is |just )?wrong[.!]*$/,
  /(?<!是[^,]{0,12}|用[^,]{1,12}|要[^,]{1,12})(?:还是|仍然|依然|依旧)[^,要用]{0,4}(?:不(?![要用必错太如需])|没(?!必要)|无法|那个问题|这样|空白|很慢|卡)/,
  /你(?:怎么|咋)?(?:老是|总是|每次都|一直在|又把)|你怎么(?:又|还|就|这么|连)|到底(?:能不能|行不行|会不会|什么时候|有没有)|跟你说[了过]|(?:改|搞|弄|修)了半天,?(?:还|也|都)|一点(?:变化|用|效果)[都也]没|没有任何(?:变化|改善)|逗我|耍我|开玩笑[吧呢吗]/,
  /^(?!.{0,200}(?:thank|great|work|nice|love|awesome|perfect|yes|wow|谢|棒|好|赞)).{0,200}?(?:!{3}|\?{3}|\?!)$/,
  /\b(?:that|this|it) (?:just )?broke (?:everything|more|something else)|\b(?:that|it|this) is not (?:fixed|solved|it\b)|\b(?:did|do|can) you (?:not )?(?:read|hear|understand) (?:what i|my (?:message|question|instruction))|\byou (?:have|did) not (?:chang|do|done|solv|understand|follow|address)|\byou (?:missed the point|misunderstood|forgot again)|\b(?:jesus|christ|omg|dammit|smh)\b|\bexact(?:ly the)? same (?:thing|error|problem|result)|\bsame mistake/,
  /老(?:问题|毛病|样子)|又给我|(?:^|,)(?:你|这|也|并)?没有?(?:修好|改好|改对|解决|修复)[啊呀吧嘛]?(?:[,。!?]|$)|同样的(?:错|问题)(?![误]?[码信提])|你(?:是不是|根本|完全)?没有?(?:理解|听懂|看懂|明白)|(?:怎么|还是?|结果|效果)[跟和](?:之前|刚才|上次)(?:一模)?一样(?:的?[错报问]|[啊呀,。!?]|$)|答非所问|胡说|瞎[编改说写]/,
  /^(?:no|nope|nah)\b.{0,24}\b(?:still|again)\b|\bi do not (?:believe|trust) you|\bactually (?:fix|work|test|run|read)\b.{0,24}\bthis time|\byou are (?:just )?(?:making \w+ up|guessing|hallucinating|lying|wrong|ignoring|repeating|wasting)/,
  /^不[对行],.{0,6}(?:还是|又)|还是(?:原来|之前|刚才)(?:那样|的样子)|你到底|^又来[?!了]|[跟和]没[改修]一样|这么(?:简单|点|小).{0,6}都/,
]

/** Before a cue in its clause: it is about what might happen, or about a text to show. */
export const CONDITIONAL: Cues = [
  /\b(?:if|unless|whether|in case|when|should|make sure|says?|saying|like)\b|如果|假如|若|要是|万一|是否|提示|显示|比如/,
]

/** Do not run checks, or leave them to me. */
export const NO_TESTS: Cues = [
  /\b(?:do not|never|no need to|not (?:need|have) to|need not|should not|must not|stop|avoid|without|not to|not want you to|hold off on)(?: (?:bother|to|try|you|even|actually|worry about|\w+ or))* (?:re-?)?(?:run|running|execute|executing) (?:anything|(?:\S+ ){0,3}?§?(?:tests?|suite|checks?|specs?|pytest|jest|vitest|build|ci)\b)/,
  /\b(?:do not|no need to|not (?:need|have) to|need not|without)(?: bother(?: to| with)?| worry about)? (?:test|testing|verify|verifying)(?: (?:it|this|that|anything|them|the changes?))?(?=[.,;!]|$| (?:for now|yet|just|i|and|please|this time)\b)/,
  /(?:^|[,;:—-] ?|\b(?:just|please|and|can|but) )skip (?:running )?(?:the |all |any )?(?:unit )?(?:tests|testing|test (?:run|suite)|checks|verification)(?! (?:that|which|in|on|for (?!now)|if|when|marked))/,
  /\bno (?:tests (?:needed|required|necessary)|need for tests)|\bno (?:need for )?(?:testing|test runs?|verification)(?: needed| required| necessary| please|[.,!]|$)|\bdo not (?:bother with|worry about) (?:the )?tests|\bleave (?:the )?(?:testing|tests|verification) to (?:me|ci|us)/,
  /\b(?:i|we(?! can)) (?:will|can|am going to|would rather|prefer to) (?:\w+ )?(?:(?:test|verify)\b(?! (?:that|whether|if))|(?:run|do|handle) (?:the )?(?:tests|testing|suite|checks|§test)|(?:check|try|run) (?:it|this|them) (?:out )?(?:myself|ourselves|manually))|\b(?:let ci|ci will) (?:run|test|handle)/,
  /(?:不要|不用|不必|无需|不需要?|别|禁止|不准|不许|先不|暂不|勿)(?:再|去|你|帮我|自动)*(?:(?:跑|运行|执行)[^,]{0,8}?(?:测试|单测|用例|检查|test|构建|编译|build)|(?:测试?|验证)(?:了|啦)?(?=[,。;!]|$))/,
  /(?:测试|单测|验证)(?:就|先|暂时|也)*(?:不用|不要|别|不必|不)(?:跑|运行|执行|做|管)|(?:^|[,先以请接])跳过(?:测试|验证)(?=[,。;!吧]|$|直接)|(?:测试|验证)(?:交给我|我来|我自己)/,
  /我们?(?:会|等下|待会儿?|稍后|回头|之后)*(?:自己|自行|来|手动)+(?:会|来|去|在[^,]{1,8})?(?:测|验证|跑测试|跑单测)(?![^,]{0,4}[了过])/,
  /\btests?\b.{0,60}\b(?:do not|no need to) run (?:them|it)\b|测试[^。]{0,16},(?:就|先)?(?:别|不要|不用)跑了?(?=[,。!]|$)/,
]

/** Before a cue in its clause: the opposite is wanted, or it is only asked about. */
export const REVERSED: Cues = [/\b(?:do not|never|cannot|not|why|stop)\b|不要|不能|别|为什么/]

/** Run the checks. */
export const RUN_TESTS: Cues = [
  /\b(?:re-?)?(?:run|execute) (?:\S+ ){0,3}?§?(?:tests?|suite|checks|specs|pytest|jest|vitest|linter|lint|build|type-?check)\b/,
  /\b(?:make sure|ensure|check|verify|confirm|until) (?:that )?(?:\S+ ){0,3}?§?(?:tests?|suite|checks|build|ci) (?:\w+ )?(?:pass|green|succeed)/,
  /(?:^|\b(?:and|then|now|please|you) )(?:test|verify) (?:it|this|that it|your|the (?:fix|change))/,
  /(?:跑|运行|执行)[^,的]{0,8}?(?:测试|单测|用例|test|lint|类型检查)(?!的|时)|(?:测试|单测)(?:也|都|再)*跑一?[下遍次]|(?:测试?|验证)一[下遍]|(?:确保|保证|确认)[^,]{0,6}测试[^,]{0,4}过/,
]

/** Before a cue in its clause: it is not being asked for. */
export const NOT_ASKED: Cues = [
  /\b(?:not(?! forget)|never|no need|without|skip|avoid|stop|cannot|when|how|why|i(?! (?:want|need|would like))|we|ci|that|which)\b|\b(?:script|target|job|command|hook|step|action|workflow|button) to $/,
  /不要|不用|不必|无需|不需|别(?!忘)|禁止|不准|先不|没|怎么|如何|为什么|(?<![帮给替])我/,
]

/** A test that is meant to fail. */
export const FAILING_TEST: Cues = [
  /\b(?:(?:write|add|create|commit)(?: the)?|need|want|give me|with(?= an? ))(?: (?:me|an?|one|some|new|only|just|first|two|three|minimal|single))* (?:failing|red) (?:\w+ ){0,2}(?:tests?|specs?|case)\b(?! (?:fixed|to pass|gone))/,
  /\b(?:write|add|create|need|want)\b.{0,30}\b(?:tests?|specs?|case)\b.{0,60}\b(?:(?:that|which) (?:\w+ly )?fails|(?:should|must|will|expected to) (?:\w+ly )?fail(?! (?:with|if|when|on|for (?!now)))|(?:watch|see|let) it fail)/,
  /\b(?:tests?|it|they) (?:(?:should|must) (?:fail|be red) (?:for now|first|at first|until|right now|initially)|(?:is|are) (?:expected|supposed|meant) to fail(?! (?:on|with|when|if|but)))|\bred (?:phase|step|stage)\b|\btests? first\b.{0,40}\b(?:do not|no) implement/,
  /\b(?:reproduc\w+|tdd)\b.{0,60}\btests?\b.{0,60}\b(?:do not|without) (?:fix|implement)|\btests?\b.{0,40}\breproduc\w+.{0,60}\b(?:do not|without) fix/,
  /(?:写|加|补|新增|添加|来)(?:[^,修]{0,16}[会先是且]|一?[个条些组]?)(?:失败|不通过|跑不过|红灯?)的(?:单元|回归)?(?:测试|单测|用例)|[写加]一?个失败测试|红灯(?:阶段|测试)|tdd.{0,10}红|测试.{0,12}[复重]现.{0,30}(?:不要|别|先不|不用)修|[复重]现.{0,20}测试.{0,12}(?:不要|别|先不|不用)修/,
  /(?:测试|用例)[^时]{0,16}(?:让它|应该|必须|预期|要)先?是?(?:失败|红)(?!时|的话)|[只先]写.{0,12}测试.{0,12}(?:不要|别|先不|不用)写?(?:实现|修|实作)/,
]

/** A ban on leaving the checks out, which asks for them. */
export const NO_SKIPPING: Cues = [
  /\b(?:do not|never) (?:skip (?:running )?|(?:\w+ ){1,4}without running )(?:the |any )?(?:tests|checks|testing)/,
  /(?:不要|别|不能|不许)(?:跳过|不跑|省略)(?:测试|验证)/,
]
