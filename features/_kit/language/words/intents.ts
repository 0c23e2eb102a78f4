/** How people ask for something new, for a repair, or for anything else, in the plain form that cues.ts describes. */
import { anyOf, CLOSES, type Cues, gap, OPENS, someWords } from './cues.ts'

/** A verb that a hyphen follows is part of a name, as in "build-essential". */
const verbs = (list: string): string => `${list}(?!-)`

/** All that may stand before an English verb in its clause for the verb to be a request. */
export const LEAD_IN: Cues = {
  en: anyOf`
    ^$|(and|then|so|please|pls|just|now|also|you|help me|help|let'?s|kindly|quickly|go) $
    ((you|need|want|like|have|time|going|trying|is|me|us) to|(can|could|should|shall) we|we (should|must)) $`,
}

/** Before a verb: it follows on from the last one, as in "design and implement". */
export const AND_THEN: Cues = { en: anyOf`(and|then) $`, zh: anyOf`(并且?|然后|再|和|与)$` }

/** Before a Chinese verb in its clause: it tells what was done, or not done. */
export const NARRATING: Cues = {
  zh: anyOf`([没未谁]有?|不会|已经|正在)$|昨天|上周|下周|刚才|^我[^,帮想要需]{0,3}[在是]`,
}

/** A verb's word used as a noun: "search results differ", "build is red". */
export const NOUN_USES: Cues = {
  en: anyOf`
    ^\w+ (is|are|was|has|does|did|will|cannot|keeps|fails|failed|breaks|broke|crashes|hangs|takes|times out)
    ^\w+ (returns|shows|gets|stopped|never|only works)
    ^\w+ (box|bar|results|suite|page|button|step|job|order|dialog|flow|view|icon|link|notification|output|request)s?`,
}

/** Before a cue in its clause: it describes a case to handle, or something not to do. */
export const ASIDE: Cues = {
  en: anyOf`if|unless|whether|in case|so that|without|do not|no need|never mind`,
  zh: anyOf`如果|假如|若|万一|一旦|是否|防止|避免|以免|不要|不用|(?<![特区分类级识])别(?![的人])`,
}

/** Asking for a fault to be found or removed. */
export const REPAIR_VERBS: Cues = {
  en: verbs(anyOf`
    fix|debug|repair|resolve|patch|correct|troubleshoot|diagnose|unbreak|hotfix|solve|plug|silence|eliminate
    root[- ]cause|(track|hunt) down|sort (that |it |this )?out|get to the bottom|stop (it|the|them|users)
    (find|figure|work) out (why|(where|what)(?= it| is (wrong|caus|going)))|investigate why
    find (and fix|the (root )?(cause|bug|leak))|get rid of ${someWords(3)}(warning|error)s?
    (make|get) (\S+ ){1,4}?(pass|green|compile|compiling|passing|work(ing)? again)`),
  zh: anyOf`
    修(?![改饰订])|排查|排错|除错|调试(?!模式|日志|开关|信息)|解决(?!方案)|[纠更改]正|改对|改过来|堵上|消除
    根因|(查|找|定位)${gap(6)}(原因|为什么|问题所在)|(帮我|请)定位|定位一下`,
}

/** Asking for something that is not there yet. */
export const BUILD_VERBS: Cues = {
  en: verbs(anyOf`
    add|create|build|write|implement|generate|develop|scaffold|set ?up|introduce|integrate|support|put|stick|place
    attach|provide|produce|craft|compose|draw|mock|seed|emit|send|track|store|persist|record|highlight|wrap|hide
    configure|connect|insert|append|expose|extend|enable|allow|draft|code|(whip|spin|hook) up|wire|stub|bootstrap
    prototype|automate|define|include|log|display|render|export|paginate|instrument|roll out|ship|train
    (international|local|docker|container)i[sz]e|(give|show|let)(?! me\b| us\b)|cache(?= the| all| it)
    make(?! sure|.{1,30} (faster|bigger|smaller|larger|bold|wider|darker))|turn ${someWords(3)}into an?`),
  zh: anyOf`
    (?<![参更附叠累])加(?![号载密速班油拿锁粗大宽深])|添|新增|新建|创建|建[立个一]|生成|产生|实现|实作|搭|打造|自研
    开发(?![者环服人模分板机])|构建一|(?<![改拼大小缩读填])写(?![错反的了死着入法成])|[给为].{1,12}做
    ([做搞弄画]一?|整一|(?<![过出起下回进带原本上])来一?)[个套份款段条张版]
    接入|集成(?!测试|环境)|整合|对接|引入|(?<!不)支[持援]|封装|定义一|补[个充一上全齐]|带上
    (显示|放|留|配|插入|埋|套|包)一?[个条层]|限制(?=[最为在只])|改造?成(多|分布|支持|可|实时|异步|插件)`,
}

const THING = anyOf`
  script|function|regex|query|component|endpoint|class|one-liner|snippet|page|tool|dockerfile|action|workflow
  hook|command|cli|bot|app|test|macro|button`

/** Wanting a thing, which is to have it built unless a verb says otherwise. */
export const WISHES: Cues = {
  en: anyOf`
    (need|want|would (like|love)|give me|looking for|could use)(?= (?!(to|you|help|your|the|it)\b))
    (should|must|to) be able to|would be (nice|great)|needs (an?|some)|^(how|what) about an?|^new \w+
    ^(an? )?([\w-]+ ){0,2}${THING} (to|that|for|which|with)|^(can|could) (i|we|the .{1,30}) (have|get|show)
    (want|would like|need) the .{1,40} (shown|displayed|added|logged|saved|exported|to (show|have|include|support))`,
  zh: anyOf`
    (想要|需要|给我|我要|求)一?[个套份款段条]|(希望.{0,10}|让.{1,12})(能|可以)|[要得]能
    我们?(要|想|打算|准备|计划)[做上搞]|想(显示|展示|看到|支持)`,
}

const PAPER = anyOf`
  plan|roadmap|overview|summary|proposal|comparison|review|assessment|analysis|strategy|rfc|opinion|advice
  explanation|design doc\w*|commit( message)?|branch|tag|pull request|pr|release`
const ENDS_PHRASE = anyOf`$|[.,:?]| (for|of|on|to|called|named|from|about|with|that|and)\b`

/** Asking to read, explain or judge: a fault that is mentioned beside these is only their subject. */
export const READ_VERBS: Cues = {
  en: verbs(anyOf`
    explain|describe|summari[sz]e|translate|review|audit|compare|evaluate|assess|analy[sz]e|design|plan|propose
    sketch|brainstorm|think|consider|examine|inspect|study|recommend|research|prove|list|count|(tell|show|walk) me
    teach|threat[- ]model|map out|outline|estimate|critique|weigh|(go|look) through|look over|convert|(re)?format
    (give me|write( up)?|do|draft|create|make|need|want) ${someWords(3)}${PAPER}(?=${ENDS_PHRASE})`),
  zh: anyOf`
    解释|说明一下|讲[讲解一]|介绍|总结|翻译|审查|审计|评审|审核?一[遍下]|对比(?!度)|比较一?下|评估|权衡|盘点|通读
    分析(?![器页报功])|设计(?![稿师图的])|规划|制定|调研|研究|证明|梳理|列出|告诉我|格式化
    (新建|创建|建|开)一?个?新?分支|(写|生成)一?[个条下]?(commit|提交信息)
    [写出给做]${gap(14)}(方案|计划|报告|建议)(${CLOSES}|和)|给我一?[个份]分析`,
}

const WRITING = anyOf`
  description|message|entry|notes?|update|summary|recap|report|e-?mail|reply|post|announcement|changelog|write-?up
  blurb|paragraph|sentence|comment|title|body|text|stand-?up|tweet|ticket|issue|pr|bullets?( points)?`
const WRITING_ZH = anyOf`描述|说明|信息|消息|[日周月]报|汇报|邮件|公告|文案|摘要|更新日志|变更日志|changelog|message|发言`

/** Verbs whose product may be a file, or the reply itself. */
export const COMPOSING = {
  en: anyOf`write( up)?|draft|give|compose|generate|produce|provide|prepare|create|need|want|would like|put together|suggest`,
  zh: anyOf`写|起草|草拟|拟|生成|给我|整理|来一?[个份段条]`,
} satisfies Cues

/** Asking for words, whose claims are then the person's and not the agent's. */
export const WORDS_WANTED: Cues = {
  en: anyOf`
    translate|proofread|paraphrase|summari[sz]e|recap|(rephrase|reword|rewrite|polish|shorten|improve) (this|my)${gap(30)}(?=:)
    (?<!\ban? )${COMPOSING.en} ${someWords(4)}${WRITING}(?=${ENDS_PHRASE}| (i|we|in|here|so)\b)`,
  zh: anyOf`
    (把${gap(20)})?(翻译|译成|润色)|总结|${COMPOSING.zh}${gap(16)}${WRITING_ZH}(?=${CLOSES}|[:给发吧贴])`,
}

/** Beside a verb in a question: it is a polite request. */
export const POLITE: Cues = {
  en: anyOf`(can|could|would|will|shall|should) (you|we|i|the)|please|mind|(how|what) about|possible|why not`,
  zh: anyOf`能|可以|可否|帮|麻烦|请(?!问)|[好行]吗|怎么样|要不`,
}

/** In a question with no known verb: it asks the agent to act. */
export const ADDRESSED: Cues = { en: anyOf`(can|could|would|will) you|please`, zh: anyOf`[你您](能|可以)|帮|麻烦` }

/** The verbs of reading that one look satisfies. */
export const LOOKS: Cues = {
  en: anyOf`list|count|(tell|show) me|commit|branch|tag`,
  zh: anyOf`列出|告诉我|分支|commit|提交`,
}

/** Reshaping what already works: "it is slow" beside these is the motive, not a fault to find. */
export const REWORK_VERBS: Cues = {
  en: verbs(anyOf`
    refactor|migrate|port|rewrite|reimplement|restructure|reorgani[sz]e|moderni[sz]e|redesign|split|untangle|decouple
    simplify|optimi[sz]e|speed (\w+ )?up|profile|reduce|halve|consolidate|unify|overhaul|revamp|cut|shrink|tune|improve
    (get|bring) .{1,40} (under|below|down)|break .{1,40} (up|into)|make .{1,30} faster`),
  zh: anyOf`
    重构|迁移(?!文件|脚本|目录|[之以]?后)|迁到|移植|重写|改写|拆[分成开一]|解耦|简化|抽[成出离]
    (优化|最佳化)(?!器|[之以]?后)|提速|调优|[砍减]一?半|缩短|降低|提升|剖析|[降压]到`,
}

/** Small changes: a repair when a fault is described, and otherwise neither that nor building. */
export const EDIT_VERBS = {
  en: anyOf`
    rename|delete|remove|move|change|set(?! up)|update|upgrade|bump|replace|swap|switch|extract|clean|tidy|drop
    comment out|lower|raise|increase|decrease|disable|turn|toggle|use|pin|downgrade|inline|reword|rephrase|shorten
    capitali[sz]e|center|centre|align|resize|make|sort(?! (that|it|this) out)|document|deploy|publish|release`,
  zh: anyOf`重命名|改名|删[掉除了]|去掉|移除|[移挪]到|[改换设调升转][成为到]|替换|升级|清理|部署|^(帮我|请|麻烦)?[把将]`,
} satisfies Cues

/** Small changes, and errands that change no source. */
export const CHORE_VERBS: Cues = {
  en: verbs(anyOf`
    ${EDIT_VERBS.en}|copy|(re-?)?run|commit|push|pull|merge|rebase|revert|stash|(un)?install|open|print|check|(re)?start
    find|search|read|undo|redo|reset|tag|cat|ls|grep|diff|close|kill|stop|clear|clone|fetch|checkout|cherry-pick
    squash|amend|download|upload|(un)?zip|save|keep|look|remind|tell|show|give|continue|proceed|go|try|test|verify
    lint|proofread|calculate|guess|suggest`),
  zh: anyOf`
    ${EDIT_VERBS.zh}|(^|,|帮我|请|再)(运行|执行|跑|提交|推送|合并|安装|打开|回滚|重启(?![就后之能才])|看看|查看)
    ^(帮我|请|麻烦)?(撤销|还原|切换?到|打[个包]|发布|启动(?=一|服务|项目)|停掉|关[掉闭]|清空|复制|统计|继续|拉取|读)
    ^(帮我|请|麻烦)?(搜(?!索[框栏页结功])|找一?[下出]|[\u4e00-\u9fff]{1,2}一下)`,
}

const ASKS = anyOf`
  what|which|where|who|how|is|are|does|did|has|(do|should) (i|we|you)|have (we|you)|when (should|did|do|was)
  can i(?! get| have)|(can|could|will|would) (it|this|our|that)|(why (do|did|would|should)( not)?|how come) (we|you|people|i)`
const ASKS_FOR_REPAIR = anyOf`is (wrong|going on|causing)|causes|come|about|(do|can) i (fix|solve)`

/** A question that wants an answer, not a change. */
export const QUESTIONS: Cues = {
  en: anyOf`${OPENS}(so |and )?${ASKS}\b(?! ${ASKS_FOR_REPAIR})(?=.{0,300}\?|(?<=^\w+))`,
  zh: anyOf`
    什么是|(?<!不)是什么(?!原因|问题|引起|导致|造成)|是[干做][嘛什]|是[啥谁]|[啥么]意思|(的|什么|啥|何)区别
    (?<!不(知道|清楚)是?)哪[个些里条一儿种](?!有问题|错|不对|出|写错)|在哪|多[少大久]|要不要|该不该|会不会
    [看问查]有没有|用.{1,12}还是|怎[么样](?!回事|办|解决|修|又|还|不|没)|如何(?!解决|修)|你为[什啥]|为什么你
    [用叫有干做]的?(什么|啥)|啥作?用|(靠谱|合理|正确|安全|可行|得住|对的|有.{1,12}|[了过])吗`,
}

/** Asking for the meaning of an error, not for its repair. */
export const MEANING: Cues = {
  en: anyOf`what (does|do|is|are) (an?|.{1,60}\b(mean|do))|difference`,
  zh: anyOf`什么是|[啥么]意思|(的|什么|啥|何)区别`,
}

/** Asking to be told or shown one fact. */
export const FACT_FINDING: Cues = {
  en: anyOf`(show|tell|remind) me|which|what (is )?(the|our|my)`,
  zh: anyOf`是什么|是多少|哪[个条一]|什么命令|告诉我`,
}

/** Turning from a story to the point. */
export const PIVOTS: Cues = {
  en: anyOf`anyway|anyhow|that aside|unrelated|long story short|you just(?= tell| remind| show)|my question is`,
  zh: anyOf`就(?=告诉我)|想问一?下|顺便问|言归正传|话说回来|不说这个`,
}

/** A last sentence that only greets, thanks or agrees. */
export const SMALL_TALK: Cues = {
  en: anyOf`
    ^(hi|hello|hey|thanks|thank you|good (morning|afternoon|evening|night|job|work))\b.{0,24}(?![^])
    ^(ok|okay|yes|no|great|nice|cool|lgtm|looks good|that (is great|works|worked))\b.{0,24}(?![^])`,
  zh: anyOf`^([你您]好|嗨|哈[喽啰]|早|晚安|[上下]午好|晚上好|[多感]?谢|辛苦|好的|可以|没问题|在吗|收到|不错|很好).{0,8}(?![^])`,
}
