/** What makes a task hard or easy, in the plain form that cues.ts describes. */
import type { Cues } from './cues.ts'

/** Problems that are hard however briefly they are put. */
export const HARD_PROBLEMS: Cues = [
  // Concurrency and distribution
  /\b(?:concurren\w+|dead-?lock\w*|livelock|race conditions?|data race|races?\b|thread[- ]?safe\w*|multi-?thread\w*|threads|(?:lock|wait)-free|contention|paralleli[sz]\w+|starvation|atomic(?:ity|ally)|lineariz\w+|serializab\w+|isolation level|backpressure|reentran\w+)\b/,
  /\b(?:distributed|consensus|raft|paxos|crdts?|shard\w*|replica\w*|failover|leader election|split[- ]brain|more than one (?:node|instance|replica|worker|server)|partition\w*|(?:eventual|strong)(?:ly)? consisten\w+|exactly[- ]once|idempoten\w+|sagas?|two-phase|event[- ](?:sourc\w+|driven)|cqrs|outbox|high(?:ly)?[- ]availab\w+|fault[- ]toleran\w+|disaster recovery|active-active|service mesh|cache (?:invalidation|coherence|stampede))\b/,
  /并发|并行化|死锁|竞态|竞争条件|线程安全|多线程|执行绪|无锁|锁竞争|分布式|分散式|一致性|共识|分库|分表|分片|主从|多活|容灾|灾备|高可用|故障转移|脑裂|选主|幂等|不丢不重|事件溯源|事件驱动|秒杀|超卖|雪崩|击穿|熔断|读写分离|集群|丛集/,
  // Structure and scale
  /\b(?:(?<!cpu )(?:re-?)?architect\w*|micro-?(?:services?|frontends?)|monolith\w*|monorepo|multi-?(?:tenan\w+|region|player|currency|cloud|user|agent)|tenants?|scal(?:able|ability|ing)|scale (?:it|this|to|out|up|the)|decoupl\w+|modulari[sz]\w+|circular dependenc\w+|dependency graph|module boundaries|domain[- ]driven|tech(?:nical)? debt|legacy|zero[- ]downtime|(?:without|no) downtime|backwards?[- ]compatib\w+|cross-platform|\d+x|(?:m|b)illions?|terabytes?|\d+k (?:\w+ )?(?:users|requests|rps|qps|connections))\b/,
  /架构|微服务|微前端|单体|多租户|租户|(?:水平|横向|弹性)(?:扩|伸)|可扩展|扩容|解耦|模块化|模组化|循环依赖|领域驱动|技术债|遗留|祖传|屎山|不停[机服]|零停机|平滑|向[后下]兼容|跨平台|[百千]万|亿|[十百]倍|海量|中台/,
  // Performance and memory
  /\b(?:memory (?:leak|usage|keeps|grow|corrupt|climb)\w*|leak(?:s|ing)?|oom\w*|out of memory|use[- ]after[- ]free|heap|undefined behaviou?r|segfault\w*|gc pauses?|latency|throughput|bottlenecks?|p9\d+|cpu(?! arch)|performance|profil(?:e (?:the|it|and)|ing)|exhaust\w+|simd|cuda|gpu|\d+ ?fps|cold starts?)\b/,
  /(?:内存|记忆体).{0,6}(?:涨|增|溢出|占用|爆|高)|[泄洩][漏露]|oom|full ?gc|段错误|性能|效能|吞吐|瓶颈|延迟(?!加载|\d)|cpu|qps|tps|慢查询|耗尽|打满|堆积|积压|压测|掉帧|卡顿/,
  // Security and money
  /\b(?:security|vulnerab\w+|threat[- ]model|pen(?:etration )?test\w*|injection|privilege|end-to-end encrypt\w+|e2ee|encryption|cryptograph\w+|key rotation|sso|single sign|saml|oidc|oauth2?|mfa|2fa|two-factor|passkeys?|rbac|abac|access control|authenticat\w+|authori[sz]ation|permissions? (?:model|system)|row-level|sandbox(?:ing|ed)|zero[- ]trust|gdpr|hipaa|pci|soc ?2|complian\w+|prorat\w+|reconcil\w+|ledger|subscriptions?|payments|double[- ]charg\w+|(?:charged|billed) twice|fraud)\b/,
  /安全(?:性|审|漏洞|风险|问题|隐患|加固)|漏洞|越权|渗透|威胁建模|端[到对]端加密|密钥轮换|单点登[录入]|单一登入|双因素|鉴权|认证(?:体系|系统|授权)|权限(?:控制|管理|系统|模型|体系)|合规|等保|对账|计费|分账|结算|风控|重复扣|接入.{0,6}支付|沙箱/,
  // Deep machinery and large features
  /\b(?:compilers?(?! (?:error|warning|says|complain))|transpiler|interpreter|type (?:checker|inference|system)|garbage collector|allocator|jit|virtual machine|bytecode|kernel|device driver|file ?system|emulator|debugger|language server|parser|dsl|ray ?trac\w+|physics|pathfinding|solver|b\+?-?tree|lsm|write-ahead|query (?:planner|optimi[sz]er)|scheduler|protocol|incremental|engine|orchestrat\w+|operator for)\b/,
  /\b(?:offline|real-?time|collaborat\w+|package manager for|(?:two|several|multiple) (?:people|users) (?:can |to )?edit|(?:two-way|bi-?directional) sync\w*|conflict resolution|undo\W+(?:and )?redo|version history|full-text|semantic search|recommendations?|plugin (?:system|api)|plugins|i18n|internationali[sz]\w+|right-to-left|accessib\w+|wcag|server-side rendering|ssr|hot[- ]reload\w*|resumable|webrtc|transcod\w+|canary|blue-green|observability|tracing|etl|data warehouse|fine-?tun\w+|rag|neural|training|machine learning|job queue|daylight saving|dst|multiple (?:currencies|regions|tenants|languages|time ?zones))\b/,
  /编译器|解释器|直译器|类型(?:推导|检查器|系统)|垃圾回收|分配器|虚拟机|字节码|内核|驱动程序|文件系统|模拟器|解析器|光线追踪|物理(?:模拟|引擎)|求解器|调度(?:器|系统)|(?<!开源|许可|用户)协议栈?|引擎|离线|实时|即时|同时编辑|包管理器|协[同作]|联机|多人|双向同步|撤销.?重做|全文(?:搜索|检索)|推荐(?:系统|算法)|(?:插件|外挂)(?:系统|机制|化)|国际化|多语言|多币种|无障碍|服务端渲染|热更新|断点续传|音视频|直播|灰度|蓝绿|链路追踪|可观测|数据仓库|数仓|微调|训练|工作流|审批流|消息队列|低代码|夏令时/,
  /\b(?:mvcc|static analy[sz]\w+|live cursors|presence|netcode|matching engine|vector (?:search|index)|webassembly|ebpf|smart contracts?|zero-knowledge|formal verif\w+|fuzz(?:er|ing)|cdc|change data capture|backfill|exploit\w*|privacy|personal data|pii)\b/,
  /静态分析|撮合|向量(?:检索|索引)|智能合约|形式化|多端|漫游|个人信息|隐私|被利用|长连接|[十百千]万|每秒/,
  /\b(?:(?:snapshot|tenant|process) isolation|conflict merg\w+|data residency|multi-?(?:master|primary|device|cluster|node)|vector clocks?|gossip|quorum|consistent hash\w+|operational transform\w*|peer-to-peer|p2p|nat traversal|stream processing|event bus|message broker|service discovery|api gateway|time[- ]series (?:database|store)|inverted index|bm25|anomaly detection|forecast\w+|constraint (?:solv|satisf)\w+|route (?:planner|optimi)\w*|symbolic|autograd|backprop\w*|reinforcement|quantiz\w+|bootloader|rtos|hypervisor|coroutine runtime|async runtime|memory model|zero-copy|io_uring|double-entry|escrow|blockchain|white-label\w*)\b/,
  /快照隔离|隔离级别|合并冲突(?<=自动合并冲突)|冲突(?:合并|检测)|多[主设集](?:备|群)?同步|点对点|穿透|流(?:式)?计算|流处理|服务发现|注册中心|配置中心|时序数据库|倒排|异常检测|预测模型|[路排][径线班课程]规划|强化学习|量化(?:交易|回测)|回测|操作系统内核|协程库|零拷贝|复式记账|区块链|不可篡改|知识库|知识图谱|数据(?:治理|血缘|湖)|反欺诈|重新划分|负载均衡器/,
]

/** Faults with no known place or cause. */
export const ELUSIVE: Cues = [
  /\b(?:intermittent\w*|sporadic\w*|occasional\w*|sometimes|randomly|at random|random \w+s|flak[yi]\w*|non-?determin\w+|heisenbug|rarely|now and then|once in a while|every (?:few|other|couple|so often|morning|night)|(?:one|once|1) (?:\w+ )?(?:in|out of) (?:\d+|five|ten|twenty|a \w+)|\d+% of|over time|after (?:a few|several|a while|about|\d+ (?:hours|days|minutes))|silently|mysterious\w*)\b/,
  /\b(?:under (?:\w+ )?(?:load|traffic|pressure)|only (?:\w+ )?(?:in|on|under) (?:prod\w*|release|ci|staging|arm\w*|some)|in prod(?:uction)?|locally but|(?:cannot|could not|hard to|unable to) repro\w*|no (?:idea|clue)|(?:nobody|no one) (?:knows|can)|nothing in the logs|root[- ]cause|(?:find|figure|work) out why|track (?:it )?down|get to the bottom|investigate|diagnose|some (?:users|customers|nodes|requests|orders)|someone else's|(?:other|another|each other)\w* ?\w*'s?(?= ))/,
  /\b(?:corrupt\w*|data loss|los(?:es?|ing|t) (?:\w+ )?(?:data|messages|writes|events|updates|records|orders)|go(?:es)? missing|drift\w*|diverg\w+|out of sync|inconsisten\w+|keeps? (?:growing|climbing|rising|restarting)|doubled|tripled|slow(?:er)?|sluggish|takes? (?:\w+ ){1,2}(?:seconds|minutes|hours)|hangs?|freezes|(?:after|since) (?:we |the )?(?:upgrad|migrat)\w+)\b/,
  /偶[发尔现然]|时不时|有时|间歇|随机(?:失败|崩|挂|出现|报|掉|断)|概率|几率|不定时|时好时坏|每隔|每天(?:凌晨|晚|早)|一段时间|跑.{0,3}[天久]|莫名|诡异|[复重]现不|(?:无法|难以|很难|不好)[复重]现|线上|生产环境|正式环境|本地(?:正常|没问题|好)|高峰|根因|根本原因|[查找]不[到出]原因|不知道(?:为什么|哪|原因)|排查|定位(?:一下|问题|原因)|部分用户|别人的|串号/,
  /丢(?:数据|消息|单|包)|(?:数据|消息|订单|资料).{0,4}(?:丢|损坏|错乱|遗失)|不一致|对不上|不收敛|越来越|每次都不|一直涨|飙|[太很变别]慢|慢了|要[十好]?[几\d]+多?(?:秒|分钟)|卡死|假死|升级[^,]{0,12}后/,
  /\b(?:at the same time|same (?:second|instant|moment)|simultaneous\w*|two (?:people|users|requests|workers)|(?:several|multiple) (?:instances|workers|nodes)|battery|overnight|times out|timing out)\b/,
  /同时|多实例|多[个台](?:节点|实例|机器)|量一?大|只增不减|上线后|连接数|耗电/,
  /\b(?:only (?:happens|occurs|fails|crashes|reproduces)|but only|during (?:shutdown|startup|deploys?|failover)|in flight|(?:already|have) tried|ruled out|i suspect|work out the cause|roughly \d+|(?:once|twice) a (?:day|week))\b/,
  /只有.{1,24}才|只在.{1,16}(?:出现|发生|复现)|试过|排除了|怀疑|[一二两三四五]成|重启.{0,4}(?:就|能|才)(?:好|恢复)/,
  /\b(?:(?:\d+|one) in \d+|each time|differs? between|different (?:results|\w+ each)|(?:all|every) day|never (?:comes? down|recovers?|released|freed)|no errors?|for some \w+|(?:longer|larger|bigger|more) than (?:an?|\d+)|but not (?:at|in|on|with)|works? (?:fine )?(?:on|in|with|locally).{1,40} but|since (?:we|the last|last)|where it comes from|every so often|at (?:month|quarter|year) end|some (?:\w+ )?(?:devices|machines|clients|pods|servers))\b/,
  /隔三差五|跑着跑着|用着用着|[百千万]次|[也都]?[不没]有?报错|每次.{0,3}不[是一同]|一?部分(?:客户|机器|设备|请求|订单|机型)|个别|少数|都在涨|不降|不释放|超过.{1,5}(?:小时|分钟|万)|撞在一起|哪来的|查查|看着都|没事$|月底|(?:换|改|切|迁)了?[^,]{1,10}[以之]后,.{0,20}(?:部分|大量)/,
  /\b(?:pass(?:es)?|works?|fine|ok)\b.{1,50}\b(?:but|and|yet) (?:\w+ ){0,3}(?:fail|break|crash|drop|hang|die)\w*|\b(?:two or three|multiple|several) times|\bthe longer|\bfind the cause/,
  /(?:正常|都过|没问题|好好的|没事),.{1,20}[就却不会]|越.越[慢卡大多]|重复[发扣执消]|[找查]一?下?原因/,
  /\bon \w+ only\b|\b(?:a|one) (?:third|quarter|fifth|tenth) of\b|\bpattern\b|\bdid not help\b/,
  /每[周天月].{0,6}一次|只有.{1,12}(?:这样|会|有)|分之[一二三]|规律|也没用|大量/,
  /\b(?:a few times|times a (?:day|week|hour)|every \w+ (?:run|request|time|deploy)|a handful|in common|but works|only (?:when|after|with|for|part)|eventually|gradually|at scale|peak|what is causing|stale|vanish\w*)\b/,
  /有几次|某些|[跑试].{1,3}次.{0,4}一次|悄悄|静默|共同点|而且只|,.{1,8}(?:没问题|正常|没事)[。,]?$|逐渐|慢慢|久了|压力|什么(?:引起|导致|造成)|旧数据|脏数据/,
]

/** Work that is broad or open-ended by its nature. */
export const BROAD_WORK: Cues = [
  /\b(?:re-?design|overhaul|revamp|restructur\w+|reorgani[sz]e|moderni[sz]e|untangle|harden|migrat(?:e|ing)|migration (?:plan|from|to|path|strategy)|port (?:it|this|the|our)|from scratch|ground up|production[- ](?:ready|grade)|clone(?=$|[.,]| of| with)|trade-?offs?|pros and cons|strateg(?:y|ies)|roadmap|feasib\w+|prove|proof|audit|evaluate|assess|thorough\w*|comprehensive\w*|in[- ]depth|deep dive|systematic\w*|post-?mortem|capacity|what would it take|how (?:should|would) (?:we|you|i)|should we)\b/,
  /(?:^|\b(?:and|please|you|me|to) )(?:design|plan|propose|research)\b/,
  /\b(?:whole|entire|across (?:the|all|our|every)|throughout (?:the|our)|all (?:of )?our|every) (?:\w+ )?(?:code ?base|system|app|application|project|repo\w*|stack|platform|product|site|services?|modules?|backend|frontend|api|endpoints?|editor|pipeline)\b|\b(?:codebase|repo|project|system|site)-wide|\ball (?:\w+ )?(?:services|modules|endpoints|packages)|\bend[- ]to[- ]end\b/,
  /重新设计|设计(?![稿师图的])|改造|重写|迁移(?!文件|脚本|目录)|移植|从零|从头|生产级|权衡|取舍|利弊|优缺点|选型|方案|策略|路线图|规划|制定|可行性|证明|审计|评估|调研|梳理|全面|深入|彻底|系统性|复盘|全链路|全站|完整的?(?:链路|流程)|(?:整个|全部|所有)的?(?:系统|项目|专案|仓库|代码库|应用|服务|模块|后端|前端|接口)|一套|类似.{1,16}的|仿.{1,8}的/,
  /\b(?:go through the (?:repo|code\w*)|workload|survives?|stays? (?:correct|consistent)|time-travel|\w+-compatible|ai (?:that|opponent|player)|(?:their|its) own \w+s)\b/,
  /通读|找出所有|潜在|[撑扛]得住|可维护性|手写一个(?!函数|防抖|节流)|自定义(?:表单|字段|规则|流程)/,
]

/** Signs of size, of which one alone means little. */
export const LARGE: Cues = [
  /\b(?:implement|develop|integrate|refactor\w*|rewrite|optimi[sz]e|analy[sz]e|review|compare|recommend|weigh|split|upgrade|speed (?:\w+ )?up|replace our|introduce|set up)\b|^build\b/,
  /\b(?:system|platform|framework|pipeline|infrastructure|service|services|backend|(?<!to (?:the|our|my) (?:\w+ )?)(?:app|application)|dashboard|site|website|game|marketplace|portal|sdk|library|layers?|module|code ?base|workflow|database|schema|cluster|kubernetes|k8s|terraform|kafka|queue|cach(?:e|ing)|syncs?|resume|conflicts|hosted|accounts|quotas|cli|crawler|bot|extension|streaming|transactions?|rollback|billing|payment|checkout|auth|algorithm|websockets?|graphql|rate limit\w*|notifications?|isolated|everywhere|while keeping|without (?:breaking|changing|losing)|edge cases|guarantee\w*)\b/,
  /实现|实作|开发(?![服环者])|搭建|集成|接入|重构|优化|分析|审查|评审|对比|拆分?|引入|升级|系统|平台|框架|流水线|后台|服务(?!器)|应用|网站|商城|游戏|小程序|app|模块|模组|数据库|资料库|缓存|快取|同步|队列|事务|回滚|支付|权限|算法|限流|爬虫|代理池|监控|告警|业务|兼容|保证|隔离|k8s|kafka/,
  /\b(?:client|server|editor|tool|engine|backup|restore|recovery|search|analytics|reporting|moderation|versioning|encrypt\w*|detection|recognition|ingest\w*|provision\w*|persistence|storage|gateway|proxy|network\w*|video|audio|chat|pricing|inventory|scheduling|rules|data model|integration|api|class|invalidation|maintainab\w+|approach|build times?)\b/,
  /编辑器|客户端|服务端|网关|中间件|管线|管道|备份|恢复|搜索|识别|检测|存储|联网|视频|音频|聊天|库存|订单|规则|(?:数据|权限|领域)模型|机制|体系|自研|插件|扩展|报表|退款|维护|结构(?!体)|打包时间/,
]

/** Things so small that a hard word beside them is only where they are. */
export const TRIVIAL: Cues = [
  /\b(?:typos?|misspel\w+|spelling|docstring|(?:an?|the|this|that) (?:\w+ )?comment|rename|semicolon|comma|indent\w*|whitespace|one[- ]liner?|(?:a|one|single) (?:line|sentence|word)|line \d+|heading|copyright|licen[cs]e|changelog|readme|(?:a|the|broken|dead) link|unused|hello world|version number|bump|placeholder|tooltip|wording|that is all|nothing else|(?:forgot|missing) (?:to |an? |the )?import|translate this|this (?:sentence|paragraph)|colou?r)\b(?! toleran)/,
  /\bwhat (?:is an? |does .{1,40} (?:mean|stand for))|^what (?:is|are) (?:\S+ )?\S+\?|\bdifference between|\b(?:which|what) (?:\w+ )?(?:branch|version|port|(?:a|this|that|the) (?:\w+ )?(?:file|folder)|command|line)\b|\bhow many (?:lines|files|tests)|\bwhere is\b|^(?:please )?(?:list|open|print|show me|run|delete|commit|push|install|count)\b/,
  /错别?字|拼写|拼错|打错|写错|注释|注解|重命名|改名|分号|逗号|括号|缩进|空格|[一两]行|一句话|第\d+行|标题|版权|版本号|文案|颜色|未使用|没用的|readme|hello world|就行|而已|小问题|翻译成|润色|配错/,
  /什么是|是什么意思|是啥|的?区别|哪[个条一]{1,2}(?:分支|版本|文件|档案|命令|目录|端口)|在哪|有多[大少]|^(?:帮我|请)?(?:列出|打开|运行|执行|跑一?下|删[掉除]|提交|安装)/,
  /\b(?:(?:quick|small|silly|dumb|simple|tiny) (?:question|thing|one|favou?r|change|tweak)|one thing|nothing fancy|all i (?:need|want)|in (?:one|a|two) sentences?|yes or no|off[- ]by[- ]one)\b/,
  /就好(?=[。!]|$)(?<!重启就好)|其实就是|就一个问题|问一句|小忙|小改动|别的.{0,4}不[要用]动/,
]

/** Signs of a small task, of which one cancels one sign of size. */
export const SMALL: Cues = [
  /\b(?:simple|tiny|small|quick|basic|minimal|little|just|button|flag|option|field|column|label|icon|logo|function|helper|method|regex|script|snippet|variable|constant|spinner|footer|header|title|file|folder|import|config|a (?:unit )?test|an? (?:\S+ )?endpoint|(?:a|sql|this) query)\b/,
  /简单|小的|按钮|参数|字段|栏位|图标|函数|函式|方法|正则|脚本(?!语言)|变量|变数|常量|页脚|[个份](?:文件|档案)|配置|提示|[加写]一[条列]|一个.{0,12}接口|排序/,
  /\b(?:checkbox|dropdown|modal|dialog|popup|toast|banner|badge|navbar|nav|sidebar|menu|tab|form|input|textarea|textbox|link|image(?! (?:pipeline|process))|avatar|favicon|font|margin|padding|border|scrollbar|css|\d+ ?px|toggle|counter|slider|card|row|page|component|template|shortcut|progress bar|alt text|breadcrumbs?)\b/,
  /\b(?:enum|(?:a|typescript) (?:type|interface)|getter|setter|param\w*|argument|property|prop|attribute|loop|condition|array|list|string|type hints?|alias|route|decorator|wrapper|util\w*|assertion|snapshot(?! isol)|struct|lint\w*|eslint|prettier|makefile|dockerfile|gitignore|cron\w*|env\w* var\w*|a few lines|example|sample|fake|dummy|decimals?|date|default|log line|warning|message|one (?:random )?\w+)\b/,
  /复选框|下拉|弹窗|输入框|表单|导航|侧边栏|[菜选]单|链接|连结|图片(?!处理)|头像|字体|边距|边框|滚动条|进度条|样式|css|开关|切换|卡片|页面|[首一表情录入]页|组件|元件|模板|快捷键|钮/,
  /枚举|属性|循环|条件|数组|列表|字符串|字串|路由|语句|单元测试|单测|个测试|几行|小工具|示例|例子|假[数资]|小数|日期|默认值|预设值|警告|单位|语法|dockerfile/,
  /结构体|sql(?!.{0,4}(?:优化|引擎|解析))|[写加补][条行段]|类型定义|命令|别名|钩子|请求头|响应头|时间戳|水印|二维码|验证码(?![、,])|图表|[柱饼线]状?图|表格|倒计时|计算器|待办/,
  /\b(?:chart|table row|timestamp|headers?|middleware|hook|calculator|countdown|timer|todo|greeting|cookie|redirect to|sitemap|meta tags?|sort order|spacing|emoji|gzip|cors)\b/,
]

/** One small thing to add, whatever hard subject it is named after. */
export const SMALL_ADDITION: Cues = [
  /\b(?:add|put|write|create) (?:an?|one) (?:\S+ ){0,2}(?:link|button|test|flag|field|column|label|icon|badge|tab|note|log|line|constant|alias|entry|section|getter|stub|todo)\b/,
  /[加写放补]上?一?[个条行列][^,]{0,10}(?:链接|连结|按钮|测试|字段|栏位|图标|日志|常量|入口|说明|参数|todo)/,
]

/** Conditions that the new thing must meet. */
export const DEMANDS: Cues = [
  /\b(?:must|has to|needs to|it should|should (?:also )?(?:handle|support))\b|要能|必须|还要|并且|而且|同时|要求|包[含括]/,
]

/** A fault in a running system, which reading one line will not find. */
export const AT_RUN_TIME: Cues = [
  /\b(?:goroutines?|workers?|pods?|nodes?|regions?|instances?|containers?|connections?|sockets?|tls|dns|handshakes?|load balancer|proxies|packets?|jobs|consumers?|webhooks?|balances?|sessions?|tokens?|locks?|memory|disk|traffic|customers|users|devices|optimi[sz]er|firmware|driver|shutdown|restarts?|requests|events|results)\b/,
  /协程|线程|进程|节点|实例|容器|pod|连接|握手|tls|dns|负载|消费|回调|余额|账户|会话|锁|内存|记忆体|磁盘|流量|客户|用户|设备|固件|重启|音画|任务|最佳化|计算结果|状态/,
  /\b(?:deploy\w*|rolling|backups?|restor\w+|tables|database|production|50[234]s?|probes?|cluster|queue|cache|bluetooth|emails|pipeline|model|accuracy|servers?|service|whenever|during|even with|several)\b/,
  /发版|发布|滚动更新|备份|数据库|好几|50[234]|探针|队列|缓存|蓝牙|网关|服务|模型|准确率|上线|每次|每晚|日志/,
  /\b(?:jvm|gc|cdn|health checks?|kernel|safari|ios|android|time ?zones?|upstream|lambda|redis|postgres|mysql|ci|staging|threads?|process(?:es)?|transactions?|invoices|orders|payments|uploads|sync\w*|behind|forever|pauses)\b/,
  /jvm|gc|cdn|健康检查|停顿|核心|驱动|装置|safari|ios|安卓|时区|夏天|上游|redis|mysql|[主从]库|事务|订单|支付|回放|传输|直连|定时/,
]

/** Whole products and guarantees: large when they are to be built. */
export const AMBITIOUS: Cues = [
  /\b(?:(?:write|build|create|implement|develop|make) (?:me |us )?(?:an?|our own|my own) (?:[\w+-]+ ){0,3}?(?:client|server|editor|browser|database|framework|shell|spreadsheet|emulator|renderer|language|store|platform|system|marketplace|crm|cms|ide|os|sdk|debugger|bundler|balancer)(?=$|[.,:]| (?:that|with|for|in|like|which))|point-in-time|deterministic|tamper-\w+|audit trail|self-healing|auto-?scal\w+|pluggable|extensible|resilient)\b/,
  /自研|手写一个.{0,12}(?:框架|库|react|vue|器)|富文本|人脸|语音识别|联网对战|数据管[道线]|资料管线|防刷|薅羊毛|反作弊|补跑|高并发|可插拔|自动(?:扩|伸)缩?/,
  /(?<!would )\b(?:like|similar to|alternative to) (?!this|that|the|an?\b|to\b|so\b|it\b|you\b|§)\w+[.,]?$|\bacross (?:files|devices|services|processes|machines|tabs)|\bsafely\b/,
  /仿照|对标|跨(?:文件|设备|服务|进程|端)|安全地|[扛撑]住/,
]

/** Changes and judgements that reach far, though they add and repair nothing. */
export const FAR_REACHING: Cues = [
  /\b(?:upgrade|move|switch|convert|go)\b.{0,40}\bfrom \S+ (?:[\d.]+ )?to (?:\S+ )?\S+(?<=\d|script)|\b(?:\d[\d,]{3,}|\d+k)[- ]lines?\b|\b(?:optimi[sz]e|speed (?:\w+ )?up|get|bring|cut|reduce|shrink)\b.{0,50}\b\d+ ?(?:ms|s|seconds?|minutes|hours|%|[kmg]b)|\b(?:halve|in half|replace our|bundle size|(?:approach|design|this) sound|what happens when|could (?:break|go wrong)|risks?|weaknesses)\b|\btakes (?:\w+ ){1,2}(?:seconds|minutes|hours)/,
  /(?:angular|vue|react|python|java|jdk|spring ?boot|rails|django|webpack|php|\.net) ?\d+升级?到|[千万]行|(?:优化|降|压|缩短)到|[砍减]一半|替换掉?我们|包体积|减半|要[十好]?[几\d]+多?(?:秒|分钟)|风险|隐患|几个(?:角度|方面)/,
  /\b(?:how .{1,40} (?:flows?|gets from|travels?|interacts?|fits? together)|could be lost|data flow|life ?cycle of|best (?:approach|architecture)|which .{1,30} (?:fits|suits))\b/,
  /全过程|全流程|数据流|调用链|依赖关系|哪些环节|怎么(?:演进|拆|选)|分阶段|分步/,
]

/** A question of fact. */
export const LOOKUPS: Cues = [
  /^(?:what is (?:the|our|my)|which|where|who|when|does|do we|is there|how (?:many|much|big|do i))\b|哪[个些里]|多少|有没有|用的/,
]

/** Signs of breadth in a change or a question, of which one alone means little. */
export const SWEEPING: Cues = [
  /\b(?:whole|entire|every|everything|everywhere|test suite|(?:convert|move|switch|port)\b(?=.{1,40}\bfrom \w+ to \w)|its own|advi[sc]e|choosing|given our|analysis|priorities|teams|times faster|map out|bill|costs?|best way|long[- ]term|options)\b/,
  /所有|全部|从.{1,16}[换迁切转]到|独立|建议|结合|优先级|团队|[两三四五\d]倍|[三五\d]成|账单|成本|盘点|流程|长期|哪些(?:方|办)/,
]
