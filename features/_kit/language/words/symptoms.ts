/** How people describe a fault, in the plain form that cues.ts describes. */
import { anyOf, CLOSES, type Cues, gap, someWords } from './cues.ts'

const NO_BEHAVIOUR = anyOf`
  know|want|need|care|mind|remember|understand|sure|familiar|touch|change any|have to|think|like|recall|worry|bother
  an?\b|urgent|used|really|very`
const GIVES = anyOf`(get|gets|getting|got|giv\w+|return\w*|show\w*|see|seeing|raises?|hit|hitting|prints?)( me| as| up as)?`
const BAD_VALUE = anyOf`\w*errors?|\w*exception|warning|[45]\d\ds?|nan|undefined|null|none|garbage|stale|duplicates?|blank|nothing`

/** Something misbehaves. */
export const SYMPTOMS: Cues = {
  en: anyOf`
    bugs?|buggy|broken?|breaks|crash\w*|fail(s|ed|ing)|(they|\w+ly|but|to|\w+s) fail|wrong(ly)?|incorrect\w*|typos?
    misspel\w+|throws?|throwing|panics?|segfault\w*|hang(s|ing)?|freez\w+|frozen(?!-)|stuck|stalls?|leak(s|ing)?
    deadlock\w*|corrupt\w*|regress(ed|ion)|flak[ye]\w*|glitch\w*|garbled|complain\w*|die[sd]|killed|(blows|locks) up
    (does|do|is|are|will|did|has|have|can) ?not (\w+ly |even |be\w* |get\w* )?(?!${NO_BEHAVIOUR})\w+(?<!\bi \w+ ?not \w+)
    no longer|stop(ped|s) \w+ing|never (\w+s|get)|does nothing|nothing happens|off[- ]by|instead of|supposed to
    should (be|say|return|show|read)(?! able)|(is|are|go|goes) missing|missing ${someWords(1)}(semi|comma|import|brac|await)\w*
    forgot (to|an?|the)|what is (wrong|going on|causing)|i expected|not (defined|found)|errors out|erroring|misses
    ${GIVES} (an? |the |this )?(\w+ )?${BAD_VALUE}(?! message| if| when it| page| for)|(renders?|shows?|appears?) as
    overlap(s|ping)|overflow(s|ing)|misaligned|cut off|stretched|blurry|flicker\w*|inverted|reversed|swapped|backwards
    truncated|skip(s|ped|ping)|ignore[sd]|disappear\w*|vanish\w*|twice|duplicated|overwrit\w+|out of (order|sync|memory)
    (is|are|goes|comes? back) (blank|empty|off|stale|lost|dropped|red|down)|tim(es|ing|ed) out|oom\w*|exhausted
    drift\w*|diverg\w+|los(es|ing)|drop(s|ping)|\w+s drop|nan|unreadable|invisible|unresponsive|unusable
    slow(er|ly)?|sluggish|lag(s|gy|ging)|stutter\w*|spik(es?|ed|ing)|doubled|tripled|climbs?|grows|100%
    (?<!\b(i|we|to|must) )keeps? (on )?(?!ask|request)\w+ing|takes? (${someWords(2)}(seconds|minutes|hours)|forever)
    (someone else|each other)'s|intermittent\w*|sporadic\w*|occasional\w*|sometimes|randomly|race condition|inconsistent`,
  zh: anyOf`
    报了?个?错|[报抛]出?[a-z]{0,30}(error|exception)|出错|错误(?!提示|处理|码|页|信息|日志|边界)|错[了位乱别字]
    [写配打拼算弄搞传填用]错|不对|不正[确常]|异常(?!处理|检测|类)|失败(?![的时后则就])|(?<!de)bug|故障|[有出]问题
    崩|闪退|[挂坏][了掉]|[宕当][机掉]|乱码|[白黑]屏|[很]卡|卡[死住顿]|假死|死锁|锁死|死循环|无限|[泄洩][漏露]|溢出|越界
    超卖|串号|失效|漏洞|[的有]警告|没有?(反应|生效|效果|显示|居中|对齐|更新|保存|触发|返回|响应|数据|声音)
    不(生效|工作|显示|起作用|一致|一样|收敛|更新|释放|响应|准|见了|稳定|触发|刷新|动了|同步|应该)
    [打连起跑用点载录装收对找问示交译动传滚关删存过]不[开上来了动出到通过掉进]|无法|不能(正常|用|打开|登录|点)
    [少漏多](显示|算|传|写|打印)?了|漏掉|忘[了记]|[反差歪慢]了|应该是|应为|显示成|[变写拼打]成了|未定义|空白|缺[个了]
    [挡遮]住|重叠|超出|变形|闪烁|[跑破]版|被覆盖|会[丢乱]|丢(失|了|数据|消息|包|单|帧)|重复(扣|提交|消费|执行|发|下单|了)
    [总老]是|一直[涨增转在报是重]|越.越|[太很变别]慢|飙|暴涨|打满|耗尽|堆积|积压|oom|偶[发尔现]|时不时|有时|别人的
    怎么回事|(返回|回传|报|出现)了?(null|undefined|nan|空|[45]\d\d)|超时了|(经常|频繁|大量|就)(超时|断|掉|重启|full)`,
}

/** An error that was pasted, read in the message as written. */
export const PASTED_ERROR: Cues = {
  en: anyOf`
    \w{0,80}(error|exception)(\[\w{1,9}\]| ts\d{1,5})?:|traceback \(|panic(:|ked)|fatal:|warning:|npm err(or)?|\[(error|emerg)\]
    ^(--- )?fail(ed)?|^exception in|segmentation fault|command not found|\d{1,6} {1,3}error |\.[a-z]{1,4}[:(]\d{1,6}[:,]\d{1,4}\)?: `,
}

/** Before a symptom in its clause: it is the writer's own trouble, as in "I searched and can't find it". */
export const ABOUT_ME: Cues = {
  en: anyOf`i (am|have been|was|(?!just )\w+ $)`,
  zh: anyOf`^我(?![的们这])${gap(6)}$`,
}

/** Wondering at behaviour, which asks for its repair. */
export const PUZZLED: Cues = {
  en: anyOf`
    why (is|are|does|do|did|am|will|cannot)(?! (not )?(we|you|people)\b)
    what is (wrong|going on|causing)|how (do|can) i (fix|solve)`,
  zh: anyOf`(?<!你)(为什么|为啥)(?!要|用|选|我们|你)|怎么(回事|办|解决|修)|哪里?(有问题|错|不对)|什么(原因|引起|导致|造成)`,
}

const STATES = anyOf`is|are|was|were|has|have|go|get|come|stay|differ|show|end|see|look|take|say|lose|\w{2,20}([^\Wsu]s|ed)(?= )`

/** A sentence that describes, with a subject that is not the writer. */
export const STATEMENTS: Cues = {
  en: anyOf`^(?!(i|we(?! see| get)|you|here|thanks|please)\b)[\w§](\S{0,30} ){1,10}?${STATES}`,
  zh: anyOf`[没不会就都还总被变成][\u4e00-\u9fff]{1,8}|[\u4e00-\u9fff]{2,6}了${CLOSES}|是[^,]{1,6}(的|$)|返回了|只剩`,
}

/** In a question: it is about the fault that was described. */
export const ABOUT_THE_FAULT: Cues = {
  en: anyOf`why|caus\w+|reason|wrong|problem|issue|bug|fix|culprit|error|br[eo]a?k\w*|happen\w*`,
  zh: anyOf`原因|问题|错|导致|为什么|情况`,
}
