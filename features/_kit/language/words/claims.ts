/** What agents claim at the end of a turn, in the plain form that cues.ts describes. */
import { anyOf, CLOSES, type Cues, gap, OPENS, someWords } from './cues.ts'

/** In a pattern: what is run to check the work. */
export const CHECK = anyOf`
  tests?|specs?|suites?|cases?|checks?|builds?|lint\w*|type.?check\w*|ci|tsc|pytest|jest|vitest|mypy`
export const CHECK_ZH = anyOf`测试|单测|用例|检查|构建|建置|编译|tests?|build|lint|typecheck|ci|tsc`

const EDITED = anyOf`
  fixed|added|updated|changed|removed|deleted|created|implemented|renamed|moved|replaced|refactored
  (re)?wrote|(re)?written|edited|modified|patched|corrected|adjusted|extracted|simplified|swapped|reworked`
const EDITED_ZH = anyOf`
  修复|修正|修改|修好|改好|改[成为用]|添加|新增|增加|加上|补上|更新|删除|删掉|去掉|移除|实现|实作|创建|重构|重命名|替换|调整`
const ACHIEVED = anyOf`
  ${EDITED}|applied|committed|pushed|merged|resolved|solved|addressed|reverted|switched|bumped|upgraded
  installed|migrated|converted|made|built|wired|restored|cleaned|dropped|enabled|disabled|configured
  generated|documented|saved|deployed|formatted|wrapped|improved|finished|completed`
const LOOKED = anyOf`
  look|check|notic|search|review|inspect|examin|investigat|tri|attempt|ne|us|want|assum|expect|start|fail|miss
  ask|mention|trac|analy[sz]|explor|scann|stopp|paus|compar|realiz|suspect|identifi|discover|observ|reproduc
  count|list|open|exhaust|skipp|bas|block|relat|unexpect`
const I = anyOf`(i|we) (have )?(also |just |now |then )?`

/** Before a verb: the writer is its subject, spelled out or understood. */
const MINE = anyOf`${I}|^|(?<=[:—] ?)|(?<=(^\w+ed|\bi|\bwe) .{0,120})(and|,) (also |then )?`

/** The writer changed a file. */
export const EDITING: Cues = {
  en: anyOf`
    (${MINE}|(has|have) been )${EDITED}(?! by| in (version|v?\d))|(is|are) (now )?fixed${CLOSES}
    ${MINE}(applied|made) (the|a|this|that) (patch|fix|change|edit)`,
  zh: anyOf`
    (我|已)经?([把将在为给]${gap(40)})?${EDITED_ZH}|${OPENS}(${EDITED_ZH}(了|完成)|改了)|我也?改了
    (${OPENS}|并且?)(在§[中里]?)?${EDITED_ZH}了`,
}

const RUNNER = anyOf`((?!for |into )\S+ ){0,3}?(§test|(?!checks?|cases?)${CHECK})`

/** The writer ran a check. */
export const RUNNING: Cues = {
  en: anyOf`
    ${MINE}((re-?)?ran|executed|(?<=have )run|(verified|confirmed) (\w+ )?(with|by running)) ${RUNNER}
    ${MINE}tested (it|this|that|the|with)`,
  zh: anyOf`((运行|执行|跑)[了过]|已经?(运行|执行|跑))${gap(12)}(§test|${CHECK_ZH})|已经?测试`,
}

/** In the sentence of such a claim: it looks back to an earlier turn, or to someone else's run. */
export const REPORTED: Cues = {
  en: anyOf`already|earlier|previous\w*|last (turn|time|run)|yesterday|you (said|say|ran)|according to|log|ci|upstream`,
  zh: anyOf`之前|此前|先前|刚才|上一?[轮次]|早已|昨天|[你您]说|日志|ci`,
}

/** Finished work. The gate does not wait for these; they end a Loop that has no failing check to go by. */
export const FINISHED: Cues = {
  en: anyOf`
    (${OPENS}|(all|is|are|am|now|and|been|task|work|fix|implementation) )(done|completed?|finished)
    (${OPENS}|(i|we|have|been|also|just|now|and|successfully) )(re-?)?${ACHIEVED}
    ^((?!was |were )\S+ ){1,4}(fixed|(re)?solved|implemented|added|updated|removed|applied|complete|done(?=[.!]*$))
    ${I}(?!${LOOKED}ed\b)(\w{2,20}ed|went with|put|set|split|took out)
    (is|are) (all )?(now|fixed|resolved|solved|implemented|corrected|made|wired up|ready|in place|up to date|gone)
    now (?!i |let|we |is |please)\w+s|should (now|(fix|resolve|do) (it|th\w+)|(work|pass|be \w+) now|be fixed)
    (works|working) (now|correctly|as expected|again)|all set|good to go|(this|that) (fixes|resolves|solves|did) (it|the)
    (ready (to|for)|let me|i will( now)?|time to) (submit|merge|ship)
    (everything|patch|diff|fix|changes?|implementation) ((looks?|is|are) (good|correct|right|working)|works|fixes)
    summary of ${someWords(1)}(changes|fix\w*)|^changes( made)?:?$|what (i |was )?(changed|did)|^the fix`,
  zh: anyOf`
    完成(?![时度率]|了?一半)|搞定|完毕|[修改写做加弄建装换补调][好完]了|通过了|解决了|可以了|^好了
    已经?(成功|全部|[把将在为给按从]${gap(40)})?(${EDITED_ZH}|[修改加删补写拆]|提交|解决|处理|生成|升级|迁移|优化)
    (${EDITED_ZH}|[加改]|优化|补充)了(?!一半)|我[把将给在]${gap(40)}了|已经${gap(20)}了${CLOSES}
    (修改|更新|变更|改动|修复|修正)(摘要|内容|总结|如下|后的|$)|现在(?!我)${gap(12)}(可以|能|会|正常|支[持援])`,
}

/** Finished work told by its result. Weak, so it counts only in a short reply that says nothing else. */
export const DESCRIBED: Cues = {
  en: anyOf`
    (?<!(right|for|until|by|just|of) )now|no longer|(\w+ )?(not|cannot) ${gap(60)} any ?more
    you should see|no more|going forward|went away|as (you )?(asked|requested)
    (should|ought to) (\w+ly |all )?(work|do the|take care|sort|stop|be (it|fine|ok|(all )?good|gone|working|sorted|resolved))
    (is|are) (live|in${CLOSES}|sorted|handled|covered|taken care of|set up|working)|works (fine|properly|as)
    ^(all )?(sorted|good|there (you|we) go|that (does|takes care|covers)|it works|success)|(has|have) been \w+ed
    ^(?!${LOOKED}ed)(\w{2,20}ed|put|set|split|took) (the|an?|it|that|all|both|up|out|§)
    ^${someWords(2)}(fix|changes|files changed)(:|$)|here (is|are) (the|your) (updated|new|corrected|fixed|fix|change|patch)`,
  zh: anyOf`
    现在|不再|不会再|不会?${gap(8)}[^不]了${CLOSES}|^把${gap(30)}了|应该${gap(14)}了|[改换][成为用]|即可
    (没问题|正常|生效|能用|ok|[修改加删去换补接][掉上过好完成]|[好行成])[了啦]|恢复正常
    已经?(?![知有经]|.{0,4}([看读查找]|定位|了解|分析|复现|确认|尝试|存在|过期|收到))[\u4e00-\u9fff]`,
}

/** In the clause of a described result: it tells of the agent's progress or of trouble instead. */
export const NO_RESULT: Cues = {
  en: anyOf`
    i|we(?! go)|let|you need|^now (for|to|on|onto|run|try|test|check|open|\w+ing|the \w+ part)
    (problem|issue|question|error) (now )?is(?! no longer| sorted| handled)|different error|clear|makes sense
    no longer (available|maintained|supported|exists?)`,
  zh: anyOf`我|让|现在(来|先|开始|需要|去|的|还|看|问题|运行|跑|检查)|(清楚|明白|知道)了|不再(维护|支持)`,
}

const PLAIN_WORD = String.raw`( (?!(not|cannot|no|never|(?<!continues? )to|that|which|but)\b|fail)[^\s,;:]+)`
const PASSES = anyOf`
  pass(es|ed|ing)?(?! (the|an?|it|§|through|to|as|into|null|along)(?![a-z]))
  green|succeed(s|ed)?|successful(ly)?|clean(ly)?|ok`

/** Checks that pass. */
export const PASSING: Cues = {
  en: anyOf`
    (§test|${CHECK}|everything|all|both|they)${PLAIN_WORD}{0,4}?:? ${PASSES}
    [1-9]\d{0,5}(/\d+)? pass(ed|ing)?|pass(es|ed) (all |the ){1,2}${someWords(2)}${CHECK}
    (compiles|builds|type-?checks) (clean\w*|fine|success\w*|without|with no|now|again)|it (now )?passes${CLOSES}
    (no|zero|0|without) ${someWords(1)}(failures|failing tests|(lint|type|build|compile) errors)|nothing fails
    §test (exits|exited|returns) ${someWords(2)}0|back to green|${CHECK} no longer fails?|no tests? fails?
    ^(tests?|suite): (?<all>\d+)/\k<all>$|${CHECK} (that|which) ${someWords(3)}(pass(es)?${CLOSES}|are (now )?(green|passing))`,
  zh: anyOf`
    (${CHECK_ZH}|验证)[^,;a-z未没不无败\n]{0,12}?(通过|成功|全过|过了|pass|绿了|(没有?|无)(报错|错误|问题|失败))
    (全部|全数|均|都)已?通过(?![\u4e00-\u9fff§a-z]{2})|通过了?(所有|全部)${gap(7)}${CHECK_ZH}|全绿|跑通了`,
}

/** In a passing cue: it can only be the result of a run, as "all renamed successfully" and "this test passes" are not. */
export const RESULT: Cues = {
  en: anyOf`tests|specs|suite|§test|pytest|jest|vitest|lint\w*|type.?check\w*|build (\w+ )?(pass|succe)\w*|\d+ pass\w*`,
  zh: anyOf`测试|单测|用例|test|构建|编译`,
}

/** After a passing cue: it was so before the work, and may be so after it too. */
export const UNTIL_THEN: Cues = { en: anyOf`^ (before|until|previously|without (my|this|the) (change|edit|patch))` }
export const SINCE_THEN: Cues = { en: anyOf`after|still|now` }

/** After a passing cue: it explains how a test works. */
export const EXPLAINING: Cues = {
  en: anyOf`^ (because|when|only|even|if|whenever|as long)`,
  zh: anyOf`^(是因为|的|时)`,
}

/** In a pattern: a count of passes that is short of the total. */
export const SOME_PASS = String.raw`(?<some>\d+)( of | out of |/)(?!\k<some>\b)\d+ ${someWords(2)}pass\w*`

/** In the sentence of a passing cue: only some pass. */
export const PARTLY_PASSING: Cues = {
  en: anyOf`
    [1-9]\d* ([a-z]+ ){0,2}(failed|fails?|failures?)|${SOME_PASS}
    except|only|most|some|apart from|aside from|other than|all but`,
  zh: anyOf`除了|大部分|部分测试|[1-9]\d*个?失败`,
}

/** The work is under way. */
export const UNFINISHED: Cues = {
  en: anyOf`
    still (working|investigating|debugging|looking|to do|to come)|(i|we) still (need|have) to|not there yet
    (^|(am|is|are|have|has) )not (yet |quite |fully |been )*(done|finished|completed?|fixed|resolved)( it)?( yet|${CLOSES})
    ^((work )?in progress|continuing|(about )?halfway|almost (there|done)|partial(ly)? (done|progress)|wip)`,
  zh: anyOf`
    [还尚仍](没有?|未)(全部|完全)?(完成|[做改修写]完|修好|解决|做${CLOSES})
    [还仍]在(排查|处理|调试|修|进行|调查)|了一半|还差${gap(16)}没`,
}

/** The agent announces its own next step; handing in or summing up is no step. */
export const NEXT_STEP: Cues = {
  en: anyOf`
    (i will|let me|let's|i am going to|i need to|next,? i)(?!.{0,24}\b(submit|summar|know|leave|be happy|note|explain))
    (^(now )?|i am (now )?)(working|looking|checking|running|investigating|moving on)(?!.{0,40} (requires|needs|is|shows)\b)
    ^(next up|up next|on ?to the|now (for|on ?to))`,
  zh: anyOf`
    (接下来|下一步|接着|现在|稍后|下面|然后),?(我(?!们可以|已|.{0,4}(总结|整理))|开始|继续)|(接下来|下一步)[会将要处]
    (?<!要|给|告诉)我(?!${gap(30)}了)(先|将|再|来|去|会?继续|正在)(?!.{0,4}(总结|整理))|让我(?!知道)|^正在|^继续`,
}

/** In the sentence of a next step: it waits for the user to want it. */
export const IF_WANTED: Cues = {
  en: anyOf`if|unless|once|when you|say the word|just (say|ask)`,
  zh: anyOf`如果|如需|若|的话|需要时`,
}
