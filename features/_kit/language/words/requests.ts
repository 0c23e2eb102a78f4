/** What people write about the agent's work and its tests, in the plain form that cues.ts describes. */
import { anyOf, CLOSES, type Cues, gap, OPENS, someWords } from './cues.ts'
import { CONDITIONAL } from './grammar.ts'

/** In a pattern: something is wrong. */
const WRONG = anyOf`
  broken?|breaks|fail(s|ed|ing)?|wrong|crash(es|ed|ing)?|hang(s|ing)|throw(s|ing)|worse|slower|red|blank|errors out
  (\w+ )?not (even )?(work|fix|pass|right|correct|compil|build|load|show|run|render|start|solv|help)\w*
  (get|see|return|give|show)\w* (an? |the |that )?(identical |same )?(\w*error|stack trace|\w*exception|null|undefined|[45]\d\d)s?`
const WRONG_ZH = anyOf`
  不[行对能通过]|没用|没好|报.{0,4}错|失败(?![的时后])|[崩挂坏错]了?|没反应|没有?(修|解决|变|效|生效|通过)
  用不了|起不来|打不开|白屏|闪退|不生效|不work|更[慢差糟]`
const NOTHING = anyOf`nothing|no (luck|good|change|difference|output)|cannot|empty|missing|slow|stuck`
const SAME = anyOf`(the )?(exact )?same (exception|error|problem|issue|bug|thing|result|failure|crash|mistake)`
const USELESS = anyOf`
  useless|ridiculous|garbage|terrible|awful|lazy|sloppy|stupid|unacceptable|frustrating|pathetic|hopeless|a joke|worse`

/** An attempt failed again, or the person has lost patience. Only plain cases: a miss costs just a reminder. */
export const FRUSTRATED: Cues = {
  en: anyOf`
    (?<!\b(i|we|should|must|will|can) )still (${WRONG}|happen\w*|there${CLOSES}|the same|(does )?${NOTHING})
    still (get|see|hav)\w* (${SAME}|${WRONG})|i still (get|see|cannot)(?! decide| understand| why| how)|^(no|nope)\b.{0,24}still
    (?<!\bi (was|am|got it) )(wrong|broken?|failed|fails|failing|crashed|not|yet) again|${OPENS}${SAME}( again| as|${CLOSES})
    (that|this|it|your \w+) (did|has) not (work|help|fix|change|solve)\w*( it| anything| either| at all| the \w+)*${CLOSES}
    ^(did|does) not work( either|[.!]*$)|^(nothing (has )?changed|no (change|difference|luck)${CLOSES})|made no difference
    (that|this|it) (did|fixed|changed) nothing|nothing (works|got fixed)|(^|(that|it) is )not fixed${CLOSES}|exact same thing
    (it is|now) even (worse|more broken)|just like before|^(no|nope)[,.]? (no|wrong|i said)|^i said|none of your|broke everything
    made (it|things|everything) (\w+ )?worse|worse than before|(bug|error|problem|issue) (persists|is back)
    you (have |just )*(broke(?! \w+ down)|broken|ruined|messed|screwed|ignored|lied|keep \w+ing|never (ran|tested|listen))
    you (just )?(undid|reintroduced|(deleted|removed|overwrote) my|\w+ed the wrong)|you (clearly |obviously )(did|have) not
    you (did|have|do|are) not (even|actually|listen\w*|(fix|chang)\w* anything)|(did|do|have|are|can) you even|why do you keep \w+ing
    you (said|claimed|told me) .{0,30}(fixed|done|work|pass)\w*|you are (just )?(guessing|lying|wrong|ignoring|making \w+ up)
    are you (kidding|serious|stupid|blind|listening|joking)|what is wrong with you|who (told|asked) you
    i (have |already |literally |just )*told you|i (have )?asked \w+ times
    i (already|literally|specifically|explicitly|clearly) (said|asked|told)
    not what i (asked|wanted|said|meant)|i keep (telling|saying|asking)|i give up|repeat(ing)? myself
    i am (so |really |getting )*(frustrated|fed up|sick of|tired of|annoyed|disappointed|angry|losing (my )?patience)
    (second|third|fourth|fifth|\d+(rd|th)|last) time (i (\w+ )?(ask\w*|tell|told|say|said)|you|now|in a row)
    (this is|for) the (third|fourth|fifth|\d+th|last) time(?! slot| zone| step)|how many (more )?times (do|have|must) (i|you)
    try harder|do better|do your job|do not (be lazy|give up)|(do|fix) it (properly|right|for real)|pay attention(?! to)
    (actually|just|get it right)\b.{0,30}\bthis time|did you (not )?read what i|how hard can|why is this so hard|been over this
    ^(\w+,? )?try (a different|another|something) (approach|way|else|different)( please)?[.!]*$|in circles
    (stop|quit) (guessing|being|making (things|excuses|stuff)|lying|saying|apologi\w+|pretending|repeating|wasting|ignoring m[ey])
    (you are|(this|that) (is|was)) (so |just |getting |really |completely |even )*${USELESS}|^${USELESS}[.!]*$
    wast(e of|ing) (my )?time|wtf|ffs|ugh+|argh+|fuck\w*|bullshit|damn ?it|what the hell|^(oh,? )?(come on|seriously)[,.?!]`,
  zh: anyOf`
    (?<!成功|正常|通过|对的|正确|可以|[行对好])(还是|仍然|依然|依旧|照样)[在会有]?(${WRONG_ZH}|无法|.不[上了]|fail|一样|同样|老|[这那][样个])
    (怎么|为什么|为啥|咋)(还是?|又)(${WRONG_ZH}|这样)|(^|[,你])又(${WRONG_ZH}|来了|出错|[改搞弄][坏错])|${OPENS}还不[行对]
    (根本|压根|完全)就?(没有?[修改解用测跑看听]|不对)|(问题|错误|bug|报错)(依旧|依然|仍然|还是?)(存在|在|有)?${CLOSES}
    ${OPENS}(没有?(修好|改好|改对|解决|变化|效果)|没用|不管用)[啊呀]?${CLOSES}|同样的(错误?|问题)${CLOSES}|越改越|更[糟差烂]了
    一点[都也]?没变|一点(变化|用|效果)[都也]没|[跟和](之前|刚才|上次|没改)(一模)?一样[啊呀。!?]*$|了也没用|又是[这那同]|同一个错
    到底能不能|跟你说[了过]|${OPENS}说了(不要|别)|不是这个意思|我要的不是|还?不如我自己|逗我|这(么简单)?都搞不定|^不[对行],重
    你(测|跑)过没|你有没有认真|你是不是没(理解|看|听)|你怎么老|你确定你|你把我的${gap(12)}删了|越修${gap(6)}越
    (?<!用户|客户|系统|重)[说讲改问试修][了过]你?(好?几|多少|[两三四五\d]+|很多)[遍次]|第[三四五六几\d][次遍]了
    我(不是|都|已经|早就|刚才?)(跟你)?说[了过]|不是我要的|听不懂|你不是说|你说.{0,8}(好了|通过了|完成了)|谁让你
    (别|不要)再?(偷懒|糊弄|敷衍|瞎|乱[改猜]|猜|摆烂|骗|放弃|废话)|(认真|用心|靠谱|努力)一?点|动动脑|原地打转
    ${OPENS}换个(方法|思路|办法)(吧|试试|行吗)?[。!?]*$|你${gap(10)}[改搞弄][坏砸崩挂]了
    你(到底[在改测]|(到底|究竟)(会不会|有没有)|(到底)?行不行|会不会啊|在干[嘛什]|是不是傻|怎么回事|太[菜差笨]|老是|总是|每次都|怎么[又还]|又[忘漏没把])
    浪费我?的?时间|卧槽|我靠|(?<!其)他妈(?!妈)|傻逼|废物|什么(垃圾|玩意|鬼|破)|太(差|烂|垃圾|离谱)了|搞什么
    烦死|气死|受够|失望|无语(?![音言法义])|(^|[,我真])服了|有完没完|降智`,
}

/** A look back at the agent's attempt. With `TROUBLE` in the same sentence, the attempt failed. */
export const ATTEMPT: Cues = {
  en: anyOf`
    your ${someWords(2)}(fix(es)?|changes?|patch|edits?|attempts?|solution|refactor)|(every|each) time you
    (after|since|what) you (\w+ed|did|made|wrote)|^(i )?(just )?(tried|re-?ran|applied) (it|that|this|again)|^nope`,
  zh: anyOf`你(刚才?|上次)?[改修写给加弄][的完了过]|被你|[按照]你说的|改[完了]之?后`,
}

/** Something is wrong. */
export const TROUBLE: Cues = { en: anyOf`(?<!\b(for the|for|an?) )${WRONG}|${SAME}`, zh: WRONG_ZH }

/** In a sentence with an attempt and trouble: it is a wish, thanks, or the person's own doing. */
export const CALM: Cues = {
  en: anyOf`
    if|unless|whether|should|must|make sure|ensure|so that|verify|confirm|thanks?|sorry|my (bad|fault|mistake)
    as expected|(which|that) is (fine|right|correct|expected)|no longer|(nothing|never|not) (\w+ )?(fail|br[eo]|crash)\w*`,
  zh: anyOf`${CONDITIONAL.zh}|是否|确保|应该|保证|谢|很好|不错|符合预期|[不没][再有会]?(报错|失败)|的话`,
}

/** A sentence that only asks whether something is so. */
export const ENQUIRY: Cues = { en: anyOf`^(is|are|does|do|did|will|would) (?!you\b).*\?$`, zh: anyOf`^[^你]*吗\?$` }

/** Before a cue in its clause: it is about what might happen, or about a text to show. */
export const HYPOTHETICAL: Cues = {
  en: anyOf`${CONDITIONAL.en}|should|make sure|says?|saying|like`,
  zh: anyOf`${CONDITIONAL.zh}|是否|提示|显示|比如`,
}

const CHECKS = anyOf`§test|tests?|suite|checks?|specs?|pytest|jest|vitest|build|ci`
const CHECKS_ZH = anyOf`测试|单测|用例|检查|test|构建|编译|build|lint`
const DO_NOT = anyOf`
  do not|never|no need (for you )?to|not (need|have|want you) to|(need|should|must) not|not to|without|avoid|stop|hold off on`
const NO_NEED = anyOf`${DO_NOT}( (bother|with|to|try|even|actually|worry about|\w+ or))*`
const SKIP = anyOf`(${OPENS}|(just|please|and|can|but|so) )skip`
const DO_NOT_ZH = anyOf`不要|不用|不必|无需|不需要?|别|禁止|不准|不许|先不|暂不|勿`

/** Do not run checks, or leave them to me. */
export const NO_TESTS: Cues = {
  en: anyOf`
    ${NO_NEED} (re-?)?(run|running|execute|executing) (anything|${someWords(3)}${CHECKS})
    ${NO_NEED} (test|testing|verify|verifying)( it| this| that| anything| the changes?)?(${CLOSES}|(?= for now| yet| just| i\b))
    (do not|no need to) (need to )?(run|build|compile|check) (it|this|them|anything)${CLOSES}
    (do not (bother with|worry about)|forget( about)?|never mind) (the )?tests|no running
    no (need for )?(testing|test runs?|verification)( needed| required| necessary| please|${CLOSES})
    no (need for tests|tests?( runs?)? (needed|required|necessary|this time|for now|today|please))
    ${SKIP} (running |the |all |any |unit )*(${CHECKS}|testing|verification)(?! (that|which|in|on|for (?!now)|if|when|marked))
    (i (will|can|am going to|would rather|prefer to)|we will|let me) (\w+ )?(test|verify)(?! that| whether| if)
    (i (will|can|am going to)|we will) (\w+ )?(run|do|handle|take care of) (the )?(${CHECKS}|testing|qa|verification)
    i will (check|try|run) (it |this |them )?(out )?(myself|manually|on my|locally|later|in[- ]game)
    leave (the )?(testing|tests|verification) to (me|ci|us)|(let ci|ci will) (run|test|handle)
    test(s|ing)? (can wait|(is|are) (on me|not (needed|necessary|required)))
    (tests?|suite)\b.{0,60}\b(do not (bother|(run|kick|start|trigger|launch) (them|it))|so skip (them|it))`,
  zh: anyOf`
    ${DO_NOT_ZH}(再|去|你|帮我|自动)*((跑|运行|执行)${gap(8)}${CHECKS_ZH}|(自?测试?|验证|跑|运行|编译|执行|管测试)[了啦]?${CLOSES})
    (测试|单测|验证)(就|先|暂时|也|可以)*((${DO_NOT_ZH}|不)(跑|运行|执行|做|管)|免了|省了|算了|跳过|略过|交给我|我来|我自己)
    (^|[,先以请接])跳过(测试|验证)(${CLOSES}|吧|直接)|(交给|让)ci[去来]?[跑测]?(就|${CLOSES})
    我们?会?(自己|自行|来|手动|等下|待会儿?|稍后|回头|晚点)+([会来去再]|在${gap(8)})?(测|验证|试|跑)(?!${gap(4)}[了过])`,
}

/** Before a cue in its clause: the opposite is wanted, or it is only asked about. */
export const REVERSED: Cues = { en: anyOf`never|cannot|not|why|stop`, zh: anyOf`不要|不能|别(?!的)|为什么` }

/** Run the checks. */
export const RUN_TESTS: Cues = {
  en: anyOf`
    (re-?)?(run|execute) ${someWords(3)}(${CHECKS}|linter|lint|type-?check)
    (make sure|ensure|check|verify|confirm|until) ${someWords(4)}${CHECKS} (\w+ )?(pass\w*|green|succeeds?)
    (^|(and|then|now|please|you) )(test|verify) (it|this|that it|your|the (fix|change))`,
  zh: anyOf`
    (跑|运行|执行)[^,的\n]{0,8}?(测试|单测|用例|test|lint|类型检查)(?![的时])|(测试|单测)[也都再]*跑一?[下遍次]
    (测试?|验证)一[下遍]|(确保|保证|确认)${gap(6)}测试${gap(4)}过`,
}

/** Before a cue in its clause: it is not being asked for. */
export const NOT_ASKED: Cues = {
  en: anyOf`
    not(?! forget)|never|no need|without|skip|avoid|stop|cannot|when|how|why|did|i(?! want| need| would like)|we|ci|that|which
    (script|target|job|command|hook|step|action|workflow|button) to $`,
  zh: anyOf`不要|不用|不必|无需|不需|别(?!忘)|禁止|不准|先不|没|怎么|如何|为什么|(?<![帮给替])我`,
}

/** A ban on leaving the checks out, which asks for them. */
export const NO_SKIPPING: Cues = {
  en: anyOf`(do not|never) (skip (running )?|(\w+ ){1,4}without running )(the |any )?(tests|checks|testing)`,
  zh: anyOf`(不要|别|不能|不许)(跳过|不跑|省略)(测试|验证)`,
}

const TEST = anyOf`tests?|specs?|case`
const TEST_ZH = anyOf`测试|单测|用例`
const WRITE = anyOf`write|add|create|commit|need|want|give me|(start|begin) (with|by writing)|with(?= an? )`
const NO_FIX = anyOf`(not|no|without) (fix|touch|implement)\w*`

/** A test that is meant to fail. */
export const FAILING_TEST: Cues = {
  en: anyOf`
    ${WRITE}( (me|an?|one|some|new|only|just|first|two|minimal|single))* (failing|red) ${someWords(2)}${TEST}(?! fixed| to pass)
    (write|add|create|commit) the (failing|red) ${TEST}|red (phase|step|stage)|(leave|keep) (it|them|the tests?) (failing|red)
    ${WRITE}\b.{0,30}\b${TEST}\b.{0,60}\b((that|which) (\w+ly )?fails?|(should|must|will) (\w+ly )?fail(?! with| if| when| on))
    (tests?|it|they) ((should|must) (fail|be red) (for now|first|at first|until)|(is|are) (expected|meant) to fail${CLOSES})
    (see|watch) (it|them|the tests?) (go red|fail\w*)|(reproduc\w+|tdd)\b.{0,60}\btests?\b.{0,60}\b${NO_FIX}
    (tests? first|(only|just) (write )?the tests?|tests?\b.{0,50}\b(reproduc|demonstrat|expos|show|captur|prov)\w*).{0,60}\b${NO_FIX}`,
  zh: anyOf`
    (写|加|补|新增|来)([^,修\n]{0,16}[会先是且]|一?[个条些组]?)(失败|不通过|跑不过|红灯?|挂)的?(单元|回归)?${TEST_ZH}
    红灯(阶段|测试)|tdd.{0,10}红|${TEST_ZH}[^时\n]{0,16}(让它|应该|必须|预期|要|保持)先?是?(失败|红)(?!时|的话)
    (${TEST_ZH}.{0,12}([复重]现|暴露)|([复重]现|暴露|[只先]写).{0,20}${TEST_ZH}).{0,30}${DO_NOT_ZH}[写动改碰]?(修|实现|实作|源码|代码)`,
}
