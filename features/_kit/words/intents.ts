/** How people ask for something new, for a repair, or for anything else, in the plain form that cues.ts describes. */
import type { Cues } from './cues.ts'

/** All that may stand before an English verb in its clause for the verb to be a request. */
export const LEAD_IN: Cues = [
  /(?:^|\b(?:and|then|so|please|pls|just|now|also|you|you to|help me|help|let's|lets|(?:need|want|like|have|time|going|trying|is|me|us) to|(?:can|could|should|shall) we|we (?:should|must)|kindly|quickly|go) )$(?<!\n)/,
]

/** Before a cue in its clause: it describes a case to handle, or something not to do. */
export const ASIDE: Cues = [
  /\b(?:if|unless|whether|in case|so that|without|do not|no need|never mind)\b|如果|假如|若|万一|一旦|是否|防止|避免|以免|不要|不用|(?<![特区分类级识])别(?![的人])/,
]

export const REPAIR_VERBS: Cues = [
  /\b(?:fix|debug|repair|resolve|patch|correct|troubleshoot|diagnose|unbreak|hotfix|solve|plug|silence|eliminate|root[- ]cause|track down|hunt down|sort out|get to the bottom|speed (?:\w+ )?up|optimi[sz]e|stop (?:it|the|them|users)|(?:find|figure|work) out why|find (?:and fix|the (?:root )?(?:cause|bug|leak))|investigate why)\b(?!-)/,
  /\b(?:make|get) (?:\S+ ){1,4}?(?:pass|green|faster|compile|compiling|passing|(?:working|work) again)\b|\bget rid of (?:\w+ ){1,3}(?:warning|error)/,
  /修(?![改饰订])|排查|排错|除错|调试(?!模式|日志|开关|信息)|解决(?!方案)|纠正|更正|改正|改对|改过来|堵上|根因|(?:查|找|定位)[^,]{0,6}(?:原因|为什么|问题所在)|(?:帮我|请)定位|定位一下|优化(?!器|建议|方案)|提速|消除/,
]

export const BUILD_VERBS: Cues = [
  /\b(?:add|create|build|write|implement|make(?! sure| (?:the|it|this) (?:\w+ ){0,2}(?:bigger|smaller|larger|bold|red|blue|green|wider|darker))|generate|develop|scaffold|set ?up|introduce|integrate|support|put|insert|append|expose|extend|enable|allow|let(?! me| us|')|draft|code|whip up|spin up|wire|hook up|stub|bootstrap|prototype|automate|define|include|log|display|render|give(?! me)|show(?! me)|export|cache|validate|paginate|internationali[sz]e|locali[sz]e|dockeri[sz]e|containeri[sz]e|instrument|roll out|ship|train|port|rewrite|reimplement|turn (?:\w+ ){1,3}into an?)\b(?!-)/,
  /(?<![参更附追叠累])加(?![载密速班油拿锁粗大宽深])|添加|追加|新增|新建|创建|建立|建个|建一|生成|产生一|实现|实作|开发(?![者环服人模分])|搭建?|构建一|编写|撰写|(?<![改拼手大小缩读填])写(?![错反的了死着入法成])|(?:[做搞弄来画]一?|整一)[个套份款段条张版]|整个(?=小|简单)|(?:给|为).{1,12}做|接入|集成|整合|对接|引入|(?<!不)支[持援]|封装|补[个充一上全齐]|放一?个|多显示|重写|移植|打造|改造?成(?:多|分布|支持|可|实时|异步|插件)/,
]

/** Wanting a thing, which is to have it built unless a verb says otherwise. */
export const WISHES: Cues = [
  /\b(?:need|want|would like|would love|give me|looking for|could use) (?!to\b|you\b|help\b|your\b|the\b|it\b)|\b(?:should|must|to) be able to\b|\bwould be (?:nice|great)\b/,
  /^(?:an? |new )?(?:\w+ ){0,2}(?:script|function|regex|query|component|endpoint|class|one-liner|snippet|page|tool|dockerfile) (?:to|that|for|which)\b|^new \w+/,
  /(?:想要|需要|给我|我要|求)一?[个套份款段条]|希望.{0,10}(?:能|可以)|让.{1,12}(?:能|可以)/,
  /\bneeds (?:an?|some) |^(?:how|what) about an? |^(?:can|could) (?:we|the .{1,30}) (?:have|get|show) /,
]

/** Asking to read, explain or judge: a fault that is mentioned beside these is only their subject. */
export const READ_VERBS: Cues = [
  /\b(?:explain|describe|summari[sz]e|translate|review|audit|compare|evaluate|assess|analy[sz]e|design|plan|propose|recommend|research|prove|list|count|tell me|show me|walk me|teach|threat[- ]model|map out|outline|estimate|critique|weigh|go through|look (?:over|through)|convert|format|reformat)\b(?!-)/,
  /\b(?:give me|write(?: up)?|draft|create|make|need|want) (?:an? |the |some |your )?(?:\w+ ){0,2}(?:plan|roadmap|overview|summary|proposal|comparison|review|assessment|analysis|strategy|rfc|opinion|advice|explanation|design doc\w*|commit(?: message)?|branch|tag|pull request|pr|release)(?=$|[.,:?]| (?:for|of|on|to|called|named|from|about|with|that)\b)/,
  /解释|说明一下|讲[讲解一]|介绍|总结|翻译|审查|审计|评审|审核一下|对比(?!度)|比较一?下|评估|分析(?![器页报功])|设计(?![稿师图的])|规划|制定|调研|研究|证明|梳理|列出|权衡|告诉我|格式化|(?:新建|创建|建|开)一?个?新?分支|[写生成]{1,2}一?[个条下]?(?:commit|提交信息)|[写出给做]一?[个份]?[^,]{0,12}(?:方案|计划|报告|建议)(?=[,。]|$)/,
]

/** Small changes and errands: a repair when a fault is described, and otherwise neither that nor building. */
export const CHORE_VERBS: Cues = [
  /\b(?:rename|delete|remove|move|copy|change|set(?! up)|update|upgrade|bump|replace|swap|switch|run|commit|push|pull|merge|rebase|revert|stash|install|uninstall|open|print|check|deploy|restart|start|refactor|split|extract|clean|tidy|simplify|migrate|restructure|find|search|read|drop|comment out|sort)\b(?!-)/,
  /重命名|改名|删[掉除了]|去掉|移除|移到|挪到|[改换设调升转](?:成|为|到)|替换|升级|重构|拆分|迁移|清理|(?:^|,|帮我|请)(?:运行|执行|跑|提交|推送|合并|安装|打开|部署|回滚|重启|看看|查看)/,
]

/** A question that wants an answer, not a change. */
export const QUESTIONS: Cues = [
  /(?:^|(?<=[,:] ))(?:so |and )?(?:what|which|where|who|how|is|are|does|do (?:i|we|you)|should (?:i|we)|when (?:should|did|do|was)|can i)\b(?! (?:is (?:wrong|going on|causing)|causes|come|about|(?:do|can) i (?:fix|solve)))(?=.{0,300}\?|(?<=^\w+))/,
  /什么是|(?<!不)是什么(?!原因|问题)|是干[嘛什]|[啥么]意思|区别|哪[个些里条一儿种](?!有问题|错|不对|出|写错)|在哪|多[少大久]|要不要|该不该/,
  /怎[么样](?!回事|办|解决|修|又|还|不|没)|如何(?!解决|修)/,
]

/** Asking for the meaning of an error, not for its repair. */
export const MEANING: Cues = [
  /\bwhat (?:does|do|is|are) (?:an? |.{1,60}\b(?:mean|do)\b)|\bdifference\b|什么是|[啥么]意思|区别/,
]

/** Something misbehaves. */
export const SYMPTOMS: Cues = [
  /\b(?:bugs?|buggy|broken?|breaks|crash\w*|fail(?:s|ed|ing)|(?:tests?|builds?|jobs?|requests?|they|\w+ly|but|to|\w+s) fail|wrong(?:ly)?|incorrect\w*|typos?|misspel\w+|throws?|throwing|panics?|segfault\w*|hang(?:s|ing)?|freez\w+|frozen|stuck|stalls?|leak(?:s|ing)?|deadlock\w*|corrupt\w*|regress(?:ed|ion)|flak[ye]\w*|glitch\w*|garbled|mojibake|complain\w*|dies|died|killed|blows up|erroring|errors out)\b/,
  /\b(?:does|do|is|are|will|did|has|have|can)(?: )?not (?:\w+ly |even |be |been |being |get |getting )?(?!know|want|need|care|mind|remember|understand|sure|familiar|touch|change any|have to|think|like|recall|worry|bother|an?\b|urgent|used|really|very)\w+(?<!\bi (?:do|did|have|can) ?not \w+)/,
  /\b(?:no longer|stopped \w+ing|stops \w+ing|never (?:\w+s|gets?)\b|does nothing|nothing happens|off[- ]by|instead of|supposed to|should (?:be|say|return|show|read)\b(?! able)|(?:is|are) missing|missing (?:an? |the )?(?:semi|comma|import|brac|paren|await|return|quote)|forgot (?:to|an?|the)\b|what is (?:wrong|going on|causing)|something is off)/,
  /\b(?:get|gets|getting|got|gives?|giving|returns?|returning|shows?|showing|see|seeing|raises?|hit|hitting|prints?) (?:me |as |up as )?(?:an? |the |this )?(?:\w+ )?(?:\w*errors?|\w*exception|warning|[45]\d\ds?|nan|undefined|null|none|garbage|stale|duplicates?|blank|nothing|19[67]\d)\b(?! (?:message|if|when it|page|for))/,
  /\b(?:overlap(?:s|ping)|overflow(?:s|ing)|misaligned|cut off|stretched|squashed|blurry|flicker\w*|inverted|reversed|swapped|backwards|upside down|truncated|skipp(?:ed|ing)|skips|ignores|ignored|disappear\w*|vanish\w*|twice|double[- ]\w+(?:ed|ing)|duplicated|out of (?:order|sync|memory)|(?:is|are|goes|comes? back) (?:blank|empty|off|stale|lost|dropped|wrong|red|down)|go(?:es)? missing|tim(?:es|ing|ed) out|oom\w*|exhausted|drift\w*|diverg\w+|los(?:es|ing)|drop(?:s|ping)|\w+s drop|nan)\b/,
  /\b(?:slow(?:er|ly)?|sluggish|lag(?:s|gy|ging)|stutter\w*|spik(?:es?|ed|ing)|doubled|tripled|(?<!\b(?:i|we) )keeps? (?:on )?(?!ask|request)\w+ing|keep (?:getting|seeing)|takes? (?:\w+ ){1,2}(?:seconds|minutes|hours)|takes? forever|100%|climbs?|grows|someone else's|other (?:users|people|tenants|customers)'s?|each other's|intermittent\w*|sporadic\w*|occasional\w*|sometimes|randomly|random \w+s in|race condition|inconsistent)(?!\w)/,
  /^why (?:is|are|does|do|did|am|will|cannot) (?!we\b|you\b|people\b)|\bbut (?:the|it) (?:\w+ )?(?:listens|expects|says|shows|returns|uses|is)\b/,
  /报了?个?错|出错|错误(?!提示|处理|码|页|信息|日志|边界)|错[了位乱别字]|[写配打拼算弄搞传填用]错|不对|不正[确常]|异常(?!处理|检测|类)|失败(?![的时后则就])|崩|闪退|挂[了掉]|坏[了掉]|bug|故障|有问题|出问题|乱码|白屏|黑屏|卡[死住顿]|很卡|假死|死锁|死循环|[泄洩][漏露]|溢出|越界|超卖|串号|宕机|当机|失效|漏洞|的警告/,
  /没有?(?:反应|生效|效果|显示|居中|对齐|更新|保存|触发|返回|响应|数据|声音)|不(?:生效|工作|显示|起作用|一致|一样|收敛|更新|释放|响应|准|见了|稳定|触发|刷新|动了)|[打连起跑用点加载登录装收对找访问显示提交编译启动传滚关删存]不[开上来了动出到通过掉进]|无法|不能(?:正常|用|打开|登录|点)/,
  /[少漏多]了|漏掉|忘了|忘记|反了|应该是|应为|显示成|变成了|挡住|遮住|重叠|超出|变形|歪了|闪烁|丢(?:失|了|数据|消息|包|单|帧)|会丢|重复(?:扣|提交|消费|执行|发|下单|了)|两次|总是|老是|一直(?:涨|增|转|在|报|是|重)|越来越|[太很变特别]慢|慢了|飙|暴涨|打满|耗尽|堆积|积压|oom|偶[发尔现]|时不时|有时|别人的|怎么回事|(?:返回|回传|报|出现)了?(?:null|undefined|nan|空|[45]\d\d)|超时了|(?:经常|频繁|大量)(?:超时|断|掉|重启|full)/,
  /\b(?:unreadable|invisible|unresponsive|unusable|unclickable|(?:hidden|stuck) behind|as soon as i|i expected|an extra \w+|overwrit\w+|clobber\w*|drains?|ends? up with|too (?:early|late|many|long|high|low)|by itself|on its own|for no reason|even (?:though|when|after)|says §|is not defined|not found|nothing in the logs)(?!\w)/,
  /找不到|未定义|not defined|不应该|差了|空白|跑版|破版|缺[个少了]|就自己|自动就|互相覆盖|被覆盖|就超时|两遍|只增不减|明明|却|居然|竟然|哪里(?:错|不对)/,
]

/** An error that was pasted, read in the message as written. */
export const PASTED_ERROR: Cues = [
  /(?:error|exception)(?:\[\w{1,9}\]| ts\d{1,5})?:|traceback \(|\bpanic(?::|ked)|\bfatal:|npm err|\[(?:error|emerg)\]|^(?:--- )?fail(?:ed)?\b|segmentation fault|command not found|\d {1,3}error {1,3}|^exception in|\bwarning:/,
]

/** Before a verb: it follows on from the last one, as in "design and implement". */
export const AND_THEN: Cues = [/\b(?:and|then) $|(?:并且?|然后|再|和|与)$/]

/** Before a Chinese verb in its clause: it tells what was done, or not done. */
export const NARRATING: Cues = [/(?:[没未谁]有?|不会|已经|正在)$|昨天|上周|下周|刚才|^我[^,帮想要需]{0,3}(?:在|是)/]
