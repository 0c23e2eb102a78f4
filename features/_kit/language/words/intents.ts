/** How people ask for something new, for a repair, or for anything else, in the plain form that cues.ts describes. */
import type { Cues } from './cues.ts'

/** All that may stand before an English verb in its clause for the verb to be a request. */
export const LEAD_IN: Cues = [
  /(?:^|\b(?:and|then|so|please|pls|just|now|also|you|you to|help me|help|let's|lets|(?:need|want|like|have|time|going|trying|is|me|us) to|(?:can|could|should|shall) we|we (?:should|must)|kindly|quickly|go) )$/,
]

/** Before a cue in its clause: it describes a case to handle, or something not to do. */
export const ASIDE: Cues = [
  /\b(?:if|unless|whether|in case|so that|without|do not|no need|never mind)\b|如果|假如|若|万一|一旦|是否|防止|避免|以免|不要|不用|(?<![特区分类级识])别(?![的人])/,
]

/** Asking for a fault to be found or removed. */
export const REPAIR_VERBS: Cues = [
  /\b(?:fix|debug|repair|resolve|patch|correct|troubleshoot|diagnose|unbreak|hotfix|solve|plug|silence|eliminate|root[- ]cause|track down|hunt down|sort out|get to the bottom|stop (?:it|the|them|users)|(?:find|figure|work) out why|find (?:and fix|the (?:root )?(?:cause|bug|leak))|investigate why)\b(?!-)/,
  /\b(?:make|get) (?:\S+ ){1,4}?(?:pass|green|compile|compiling|passing|(?:working|work) again)\b|\bget rid of (?:\w+ ){1,3}(?:warning|error)/,
  /修(?![改饰订])|排查|排错|除错|调试(?!模式|日志|开关|信息)|解决(?!方案)|纠正|更正|改正|改对|改过来|堵上|根因|(?:查|找|定位)[^,]{0,6}(?:原因|为什么|问题所在)|(?:帮我|请)定位|定位一下|消除/,
  /\bsort (?:that|it|this)(?: out)?(?=[.?]|$)|\b(?:find|figure|work) out (?:where|what)(?= it| is (?:wrong|caus|going))/,
]

/** Asking for something that is not there yet. */
export const BUILD_VERBS: Cues = [
  /\b(?:add|create|build|write|implement|make(?! sure|.{1,30} faster| (?:the|it|this) (?:\w+ ){0,2}(?:bigger|smaller|larger|bold|red|blue|green|wider|darker))|generate|develop|scaffold|set ?up|introduce|integrate|support|put|stick|place|attach|provide|produce|craft|compose|draw|mock|seed|emit|send|track|store|persist|record|highlight|wrap|hide|configure|connect|insert|append|expose|extend|enable|allow|let(?= (?!me\b|us\b))|draft|code|whip up|spin up|wire|hook up|stub|bootstrap|prototype|automate|define|include|log|display|render|give(?! me)|show(?! me)|export|cache(?= (?:the|all|it))|paginate|internationali[sz]e|locali[sz]e|dockeri[sz]e|containeri[sz]e|instrument|roll out|ship|train|turn (?:\w+ ){1,3}into an?)\b(?!-)/,
  /(?<![参更附追叠累])加(?![号载密速班油拿锁粗大宽深])|添|留一?[个条]|追加|新增|新建|创建|建立|建个|建一|生成|产生一|实现|实作|开发(?![者环服人模分板机])|搭建?|构建一|编写|撰写|(?<![改拼手大小缩读填])写(?![错反的了死着入法成])|(?:[做搞弄画]一?|整一|(?<![过出起下回进带原本]|(?<![栏面页边])上)来一?)[个套份款段条张版]|整个(?=小|简单)|(?:给|为).{1,12}做|接入|集成(?!测试|环境)|整合|对接|自研|定义一|限制(?=最|为|在|只)|显示一?个|(?<![多导输弹])出一?[个条](?=[^,]{0,8}(?:语句|脚本|配置|页面|接口|模板))|(?:配|插入|埋|套|包)一?[个层]|引入|(?<!不)支[持援]|封装|补[个充一上全齐]|放一?个|多显示(?!了)|带上|手写|产生(?=[一两十几\d])|打造|改造?成(?:多|分布|支持|可|实时|异步|插件)/,
]

/** Wanting a thing, which is to have it built unless a verb says otherwise. */
export const WISHES: Cues = [
  /\b(?:need|want|would like|would love|give me|looking for|could use) (?!to\b|you\b|help\b|your\b|the\b|it\b)|\b(?:should|must|to) be able to\b|\bwould be (?:nice|great)\b/,
  /^(?:an? |new )?(?:[\w-]+ ){0,2}(?:file(?= with)|script|function|regex|query|component|endpoint|class|one-liner|snippet|page|tool|dockerfile|action|workflow|hook|command|cli|bot|app|test|macro|button) (?:to|that|for|which|with)\b|^new \w+/,
  /(?:想要|需要|给我|我要|求)一?[个套份款段条]|希望.{0,10}(?:能|可以)|让.{1,12}(?:能|可以)/,
  /\bneeds (?:an?|some) |^(?:how|what) about an? |^(?:can|could) (?:i|we|the .{1,30}) (?:have|get|show) /,
  /我们?(?:要|想|打算|准备|计划)(?:做|上|搞)|(?:要|得)能/,
  /\b(?:want|would like|need) the .{1,40} (?:shown|displayed|added|logged|saved|exported|to (?:show|have|include|support))\b|想(?:显示|展示|看到|支持)/,
]

/** Asking to read, explain or judge: a fault that is mentioned beside these is only their subject. */
export const READ_VERBS: Cues = [
  /\b(?:explain|describe|summari[sz]e|translate|review|audit|compare|evaluate|assess|analy[sz]e|design|plan|propose|sketch|brainstorm|think|consider|examine|inspect|study|recommend|research|prove|list|count|tell me|show me|walk me|teach|threat[- ]model|map out|outline|estimate|critique|weigh|go through|look (?:over|through)|convert|format|reformat)\b(?!-)/,
  /\b(?:give me|write(?: up)?|do|draft|create|make|need|want) (?:an? |the |some |your )?(?:\w+ ){0,2}(?:plan|roadmap|overview|summary|proposal|comparison|review|assessment|analysis|strategy|rfc|opinion|advice|explanation|design doc\w*|commit(?: message)?|branch|tag|pull request|pr|release)(?=$|[.,:?]| (?:for|of|on|to|called|named|from|about|with|that|and)\b)/,
  /解释|说明一下|讲[讲解一]|介绍|总结|翻译|审查|审计|评审|审核一下|对比(?!度)|比较一?下|评估|分析(?![器页报功])|设计(?![稿师图的])|规划|制定|调研|研究|证明|梳理|列出|权衡|告诉我|格式化|(?:新建|创建|建|开)一?个?新?分支|[写生成]{1,2}一?[个条下]?(?:commit|提交信息)|[写出给做]一?[个份]?[^,]{0,12}(?:方案|计划|报告|建议)(?=[,。和]|$)|给我一?[个份]分析|盘点|审一[遍下]|通读/,
]

/** Small changes and errands: a repair when a fault is described, and otherwise neither that nor building. */
export const CHORE_VERBS: Cues = [
  /\b(?:rename|delete|remove|move|copy|change|set(?! up)|update|upgrade|bump|replace|swap|switch|run|commit|push|pull|merge|rebase|revert|stash|install|uninstall|open|print|check|deploy|restart|start|extract|clean|tidy|find|search|read|drop|comment out|sort(?! (?:that|it|this)(?: out)?[.?]?$)|undo|redo|reset|tag|cat|ls|grep|diff|lower|raise|increase|decrease|disable|turn|toggle|close|kill|stop|clear|clone|fetch|checkout|cherry-pick|squash|amend|publish|release|download|upload|zip|unzip|save|use|keep|look|remind|tell|show|give|continue|proceed|go|try|test|verify|lint|pin|downgrade|inline|reword|rephrase|proofread|shorten|capitali[sz]e|calculate|guess|suggest|center|centre|align|resize|make)\b(?!-)/,
  /重命名|改名|删[掉除了]|去掉|移除|移到|挪到|[改换设调升转](?:成|为|到)|替换|升级|清理|(?:^|,|帮我|请)(?:运行|执行|跑|提交|推送|合并|安装|打开|部署|回滚|重启(?![就后之能才])|看看|查看)/,
  /^(?:帮我|请|麻烦)?(?:把|将|撤销|还原|切换?到|打个|打包|发布|启动(?=一|服务|项目)|停掉|关掉|关闭|清空|复制|下载(?=一)|搜(?!索[框栏页结功])|找一?[下出]|统计|算一?[下算]|更新一?下|同步一下|继续|拉一?下|拉取|读|念|数一?[下数]|[\u4e00-\u9fff]{1,2}一下)/,
]

/** A question that wants an answer, not a change. */
export const QUESTIONS: Cues = [
  /(?:^|(?<=[,:] ))(?:so |and )?(?:what|which|where|who|how|is|are|does|do (?:i|we|you)|should (?:i|we)|when (?:should|did|do|was)|can i(?! get| have)|(?:can|could|will|would) (?:it|this|our|that)|did|has|have (?:we|you)|why (?:do|did|would|should) (?:we|you|people|i))\b(?! (?:is (?:wrong|going on|causing)|causes|come|about|(?:do|can) i (?:fix|solve)))(?=.{0,300}\?|(?<=^\w+))/,
  /什么是|(?<!不)是什么(?!原因|问题|引起|导致|造成)|是[干做][嘛什]|[啥么]意思|(?:的|什么|啥|何)区别|(?<!不(?:知道|清楚)是?)哪[个些里条一儿种](?!有问题|错|不对|出|写错)|在哪|多[少大久]|要不要|该不该|(?:看|问|查)看?有没有|用.{1,12}还是/,
  /怎[么样](?!回事|办|解决|修|又|还|不|没)|如何(?!解决|修)/,
  /是啥|啥(?:作用|用)|(?:用|叫|有|干|做)的?(?:什么|啥)|是谁|会不会|(?:靠谱|合理|正确|安全|可行|得住|对的|有.{1,12})吗/,
]

/** Asking for the meaning of an error, not for its repair. */
export const MEANING: Cues = [
  /\bwhat (?:does|do|is|are) (?:an? |.{1,60}\b(?:mean|do)\b)|\bdifference\b|什么是|[啥么]意思|(?:的|什么|啥|何)区别/,
]

/** Something misbehaves. */
export const SYMPTOMS: Cues = [
  /\b(?:bugs?|buggy|broken?|breaks|crash\w*|fail(?:s|ed|ing)|(?:tests?|builds?|jobs?|requests?|they|\w+ly|but|to|\w+s) fail|wrong(?:ly)?|incorrect\w*|typos?|misspel\w+|throws?|throwing|panics?|segfault\w*|hang(?:s|ing)?|freez\w+|frozen(?!-)|stuck|stalls?|leak(?:s|ing)?|deadlock\w*|corrupt\w*|regress(?:ed|ion)|flak[ye]\w*|glitch\w*|garbled|mojibake|complain\w*|dies|died|killed|blows up|locks up|explodes|misses|erroring|errors out)\b/,
  /\b(?:does|do|is|are|will|did|has|have|can)(?: )?not (?:\w+ly |even |be |been |being |get |getting )?(?!know|want|need|care|mind|remember|understand|sure|familiar|touch|change any|have to|think|like|recall|worry|bother|an?\b|urgent|used|really|very)\w+(?<!\bi (?:do|did|have|can) ?not \w+)/,
  /\b(?:no longer|stopped \w+ing|stops \w+ing|never (?:\w+s|gets?)\b|does nothing|nothing happens|off[- ]by|instead of|supposed to|should (?:be|say|return|show|read)\b(?! able)|(?:is|are) missing|missing (?:an? |the )?(?:semi|comma|import|brac|paren|await|return|quote)|forgot (?:to|an?|the)\b|what is (?:wrong|going on|causing)|something is off)/,
  /\b(?:get|gets|getting|got|gives?|giving|returns?|returning|shows?|showing|see|seeing|raises?|hit|hitting|prints?) (?:me |as |up as )?(?:an? |the |this )?(?:\w+ )?(?:\w*errors?|\w*exception|warning|[45]\d\ds?|nan|undefined|null|none|garbage|stale|duplicates?|blank|nothing|19[67]\d)\b(?! (?:message|if|when it|page|for))/,
  /\b(?:overlap(?:s|ping)|overflow(?:s|ing)|misaligned|cut off|stretched|squashed|blurry|flicker\w*|inverted|reversed|swapped|backwards|upside down|truncated|skipp(?:ed|ing)|skips|ignores|ignored|disappear\w*|vanish\w*|(?:charged|sent|runs?|fires?|called|shown|displayed|appears?) twice|double[- ]\w+(?:ed|ing)|duplicated|out of (?:order|sync|memory)|(?:is|are|goes|comes? back) (?:blank|empty|off|stale|lost|dropped|wrong|red|down)|go(?:es)? missing|tim(?:es|ing|ed) out|oom\w*|exhausted|drift\w*|diverg\w+|los(?:es|ing)|drop(?:s|ping)|\w+s drop|nan)\b/,
  /\b(?:slow(?:er|ly)?|sluggish|lag(?:s|gy|ging)|stutter\w*|spik(?:es?|ed|ing)|doubled|tripled|(?<!\b(?:i|we|to|must) )keeps? (?:on )?(?!ask|request)\w+ing|keep (?:getting|seeing)|takes? (?:\w+ ){1,2}(?:seconds|minutes|hours)|takes? forever|100%|climbs?|grows|someone else's|other (?:users|people|tenants|customers)'s?|each other's|intermittent\w*|sporadic\w*|occasional\w*|sometimes|randomly|random \w+s in|race condition|inconsistent)(?!\w)/,
  /报了?个?错|[报抛]出?[a-z]{0,30}(?:error|exception)|当掉|无限|出错|错误(?!提示|处理|码|页|信息|日志|边界)|错[了位乱别字]|[写配打拼算弄搞传填用]错|不对|不正[确常]|异常(?!处理|检测|类)|失败(?![的时后则就])|崩|闪退|挂[了掉]|坏[了掉]|(?<!de)bug|故障|有问题|出问题|乱码|白屏|黑屏|卡[死住顿]|很卡|假死|死锁|死循环|[泄洩][漏露]|溢出|越界|超卖|串号|宕机|当机|失效|漏洞|[的有]警告|锁死/,
  /没有?(?:反应|生效|效果|显示|居中|对齐|更新|保存|触发|返回|响应|数据|声音)|不(?:生效|工作|显示|起作用|一致|一样|收敛|更新|释放|响应|准|见了|稳定|触发|刷新|动了)|[打连起跑用点加载登录装收对找访问显示提交编译启动传滚关删存]不[开上来了动出到通过掉进]|无法|不能(?:正常|用|打开|登录|点)/,
  /[少漏多](?:显示|算|传|写|打印)?了|漏掉|忘了|忘记|反了|应该是|应为|显示成|变成了|挡住|遮住|重叠|超出|变形|歪了|闪烁|丢(?:失|了|数据|消息|包|单|帧)|会丢|重复(?:扣|提交|消费|执行|发|下单|了)|总是|老是|一直(?:涨|增|转|在|报|是|重)|越来越|越.越|过不了|[太很变特别]慢|慢了|飙|暴涨|打满|耗尽|堆积|积压|oom|偶[发尔现]|时不时|有时|别人的|怎么回事|(?:返回|回传|报|出现)了?(?:null|undefined|nan|空|[45]\d\d)|超时了|(?:经常|频繁|大量)(?:超时|断|掉|重启|full)/,
  /\b(?:unreadable|invisible|unresponsive|unusable|i expected|overwrit\w+|not defined|not found|(?:renders?|shows?|displays?|appears?) as|still points|stays \w+ed)\b/,
  /提示找不到|未定义|不应该|差了|空白|跑版|破版|缺[个了]|被覆盖|就超时|[写拼打]成了|多出|不同步|会乱|不降/,
]

/** An error that was pasted, read in the message as written. */
export const PASTED_ERROR: Cues = [
  /(?:error|exception)(?:\[\w{1,9}\]| ts\d{1,5})?:|traceback \(|\bpanic(?::|ked)|\bfatal:|npm err|\[(?:error|emerg)\]|^(?:--- )?fail(?:ed)?\b|segmentation fault|command not found|\d {1,3}error {1,3}|^exception in|\bwarning:/,
  /\.[a-z]{1,4}[:(]\d{1,6}[:,]\d{1,4}\)?: /,
]

/** Before a verb: it follows on from the last one, as in "design and implement". */
export const AND_THEN: Cues = [/\b(?:and|then) $|(?:并且?|然后|再|和|与)$/]

/** Before a Chinese verb in its clause: it tells what was done, or not done. */
export const NARRATING: Cues = [/(?:[没未谁]有?|不会|已经|正在)$|昨天|上周|下周|刚才|^我[^,帮想要需]{0,3}(?:在|是)/]

/** Reshaping what already works: "it is slow" beside these is the motive, not a fault to find. */
export const REWORK_VERBS: Cues = [
  /\b(?:refactor|migrate|port|rewrite|reimplement|restructure|reorgani[sz]e|moderni[sz]e|redesign|split|untangle|decouple|simplify|optimi[sz]e|speed (?:\w+ )?up|profile|reduce|(?:get|bring) .{1,40} (?:under|below|down)|halve|break .{1,40} (?:up|into)|consolidate|unify|overhaul|revamp|cut|shrink|tune|improve|make .{1,30} faster)\b(?!-)/,
  /重构|迁移(?!文件|脚本|目录|[之以]?后)|迁到|移植|重写|改写|拆[分成开]|拆一下|解耦|简化|优化(?![器后])|提速|调优|最佳化(?![之以]?后)|抽[成出离]|[砍减]一半|减半|缩短|降低|提升|剖析|降到|压到/,
]

/** Before a symptom in its clause: it is the writer's own trouble, as in "I searched and can't find it". */
export const ABOUT_ME: Cues = [/\bi (?:am|have been|was|(?:\w+ )?$)(?<!\bi (?:just )?)|^我(?![的们这])[^,]{0,6}$/]

/** Wondering at behaviour, which asks for its repair. */
export const PUZZLED: Cues = [
  /\bwhy (?:is|are|does|do|did|am|will|cannot) (?!we\b|you\b|people\b)|\bwhat is (?:wrong|going on|causing)|\bhow (?:do|can) i (?:fix|solve)/,
  /(?:为什么|为啥)(?!要|用|选|我们)|怎么(?:回事|办|解决|修)|哪里?(?:有问题|错|不对)|什么(?:原因|引起|导致|造成)/,
]

/** A last sentence that only greets, thanks or agrees. */
export const SMALL_TALK: Cues = [
  /^(?:hi|hello|hey|thanks|thank you|good (?:morning|afternoon|evening|night|job|work)|ok|okay|yes|no|great|nice|cool|lgtm|looks good|that (?:is great|works|worked))\b.{0,24}$(?![\s\S])/,
  /^(?:你好|您好|嗨|哈[喽啰]|早|晚安|[上下]午好|晚上好|谢|多谢|感谢|辛苦|好的|可以|没问题|在吗|收到|不错|很好).{0,8}$(?![\s\S])/,
]

/** A sentence that describes, with a subject that is not the writer. */
export const STATEMENTS: Cues = [
  /^(?!(?:i|we(?! (?:see|get))|you|here|thanks|please)\b)[\w§](?:\S{0,30} ){1,10}?(?:is|are|was|were|has|have|go|get|come|stay|differ|show|end|see|look|take|say|lose|\w{2,20}(?:[^\Wsu]s|ed)(?= ))\b/,
  /(?:[没不会就都还总被]|变|成)[\u4e00-\u9fff]{1,8}|[\u4e00-\u9fff]{2,6}了(?=[,。!]|$)|是[^,]{1,6}(?:的|$)|返回了|只剩/,
]

/** A verb's word used as a noun: "search results differ", "build is red". */
export const NOUN_USES: Cues = [
  /^\w+ (?:is|are|was|has|does|did|will|cannot|keeps|fails|failed|breaks|broke|crashes|hangs|takes|times out|returns|shows|gets|stopped|never|only works)\b/,
  /^(?:search|push|log|test|checkout|upload|download|export|build|sort|list|save|delete|reset|print|copy|install|update|close) (?:box|bar|results|suite|page|button|step|job|order|dialog|flow|view|icon|link|notification|output|request)s?\b/,
]

/** Asking to be told or shown one fact. */
export const FACT_FINDING: Cues = [
  /\b(?:show me|tell me|remind me|which|what (?:is )?(?:the|our|my))\b|是什么|是多少|哪[个条一]|什么命令|告诉我/,
]

/** Turning from a story to the point. */
export const PIVOTS: Cues = [
  /\b(?:anyway|anyhow|that aside|unrelated|long story short|you just (?=tell|remind|show)|my question is)/,
  /就(?=告诉我)|想问一?下|顺便问|言归正传|话说回来|不说这个/,
]

/** In a question: it is about the fault that was described. */
export const ABOUT_THE_FAULT: Cues = [
  /\b(?:why|caus\w+|reason|wrong|problem|issue|bug|fix|culprit|error|br[eo]a?k\w*|happen\w*)\b|原因|问题|错|导致|为什么|情况/,
]
