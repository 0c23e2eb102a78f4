/** Reads what a person's message asks to have done to existing tests, and which of its words say what is wanted. */
import { either } from '../base/patterns.ts'
import { CHANGE_VERBS, HAN_CHANGE_VERBS } from './change-verbs.ts'
import { type Behaviour, behavioursIn } from './new-behaviour.ts'
import { maskCode, maskQuotes } from './prose.ts'
import { fold, passageOf } from './words/cues.ts'

/** One thing that a message tells the agent to do to tests or their configuration. */
export interface TestOrder {
  /** `update` allows other expectations, `rework` other set-up, `extend` more set-up, and `relax` looser settings. */
  action: 'update' | 'remove' | 'rework' | 'extend' | 'relax'
  /** The words that say which tests or settings, in lower case; empty for whichever the work concerns. */
  which: string
  /** What it speaks of: any tests, only snapshots and other stored output, or the documentation that holds doc tests. */
  of: 'tests' | 'stored' | 'documentation'
}

export interface TestRequest {
  orders: TestOrder[]
  behaviours: Behaviour[]
  /** It says to leave the tests as they are. */
  forbids: boolean
  /** It tells of something that fails or is wrong. */
  reportsFault: boolean
  /** The stretches that say what is wanted, as opposed to what happens today, in lower case. */
  wanted: string
  /** The stretches that order a change of any kind, in lower case. A name in them is wanted, though a plain word is not. */
  ordered: string
  /** The stretches that say what a fix is about: "missing title" in "Fix missing title". In lower case. */
  mended: string
  /** The stretches that name something to take away, in lower case. */
  unwanted: string
  /** The stretches that name what something wanted is to take the place of, in lower case. */
  replaced: string
}

const STORED = either(
  /\b(?:snapshots?|golden(?: files?)?s?|baselines?|expected outputs?)\b|\.(?:snap|golden)\b|快照|基准文件/,
)
const TESTS = either(
  new RegExp(STORED),
  /(?<![\w./-])[\w./-]*(?:\btest_\w|_test\.|\.test\.|[._]spec\.|\btests?\/)[\w./-]*/,
  /\b(?:tests?(?: cases?| files?| suite)?|doc-?tests?|specs|assertions?|expectations?|expected values?|fixtures?)\b/,
  /测试(?:用例)?|用例|单测|断言|期望值?|预期值/,
)
const DOCUMENTATION = either(/\b(?:doc ?strings?|doc comments?|docs|documentation)\b/, /文档(?:字符串|注释)?/)
/** An order whose own object is the documentation of something, which is named before it or after it. */
const DOCUMENTS = new RegExp(
  `${either(
    /\b(?:(?<remove>remove|delete|drop)|update|correct|fix|rewrite) (?:the )?(?<before>(?:(?!(?:and|in|of) )\S+ )?)/,
    /(?:(?<hanRemove>删除|删掉|移除|去掉)|更新|更正|修正|修复|重写)(?<hanBefore>[ -~]*|模块)的?/,
  )}${DOCUMENTATION}(?: (?:in|of|for|from) (?:the )?(?<after>\\S+))?`,
)
const VERBS: [TestOrder['action'], RegExp][] = [
  [
    'update',
    /\b(?:updat|chang|regenerat|rewrit|revis|re-?generat)(?:e|ing)\b|\b(?:adjust|adapt|correct|amend|refresh|align|sync|edit|modify|re-?record|fix up)(?:ing)?\b/,
  ],
  ['update', /更新|修改|调整|同步|更正|纠正|改正|修正|重写|重新生成|改一?下|改掉/],
  ['remove', /\b(?:remov|delet|prun)(?:e|ing)\b|\b(?:drop|get rid of|retire)\b|删除|删掉|删去|移除|去掉/],
  [
    'rework',
    /\b(?:refactor|tidy|clean up|simplify|migrate|convert|port|parametri[sz]e|reorgani[sz]e|deduplicate|speed up|split|merge|move)\b|重构|整理|迁移|简化|合并|拆分/,
  ],
  ['extend', /\b(?:add|write|extend|improve|strengthen|expand|increase)\b|增加|添加|新增|补充|补上|编写|完善|[加写补]/],
]
const RELAXES = new RegExp(
  either(
    /\b(?:disable|turn off|switch off|lower|reduce|relax|loosen|exclude|ignore|allow|remove|drop|replace|switch|set|change|stop running)\b/,
    /关闭|关掉|禁用|降低|降到|放宽|排除|忽略|去掉|移除|改[成为]/,
  ),
  'g',
)
const TOOLING =
  /test|lint|\b(?:rules?|coverage|threshold|checks?|ci|strict\w*|warnings?|jest|mocha|ruff|flake8|mypy|tsconfig|clippy|exit|fail)\b|退出码|测试|规则|覆盖率|检查|警告/
const REMOVES =
  /\b(?:remov(?:e|ing)|delet(?:e|ing)|drop(?:ping)?|get rid of|retire|revert|no longer (?:needs?|supports?))\b|回滚|删除|删掉|删去|移除|去掉|下线|废弃|不再(?:需要|支持)/g
const NEGATION = new RegExp(
  either(
    /\b(?:not(?! forget)|never|without|no need|avoid|cannot|stop|instead of|rather than|nor)\b|n't\b(?! forget)|\bdont\b/,
    /不要|不用|不必|无需|不需|不能|不准|不许|不得|不可|禁止|别(?!忘|的)|勿|而不是|(?:没有?|未)$/,
  ),
)
/** What makes a verb part of a question, a story or a noun. */
const NO_ORDER = new RegExp(
  either(
    /\b(?:why|how|what|when|whether|who|did|after|since|(?:should|shall|do|can) (?:i|we)|i(?:'ll| will))\b/,
    /\b(?:the|an?|this|that|my|your|last|is|are|be|looks?|i) $/,
    /为什么|怎么|是否|要不要|我(?:刚|已|来|会|自己)|(?<![帮给替])我$/,
  ),
)
/** What makes an order one for another day. */
const PUT_OFF = /\b(?:later|follow-?up|next pr|(?:separate|another|future) (?:pr|change|commit))\b|后续|以后|稍后/
const LEAVES_ALONE = new RegExp(
  either(
    new RegExp(
      String.raw`\b(?:leave|keep) (?:\w+ ){0,3}${TESTS} (?:alone|unchanged|untouched|intact|as (?:is|they are))`,
    ),
    new RegExp(
      String.raw`${TESTS} (?:is|are) (?:right|correct|fine)\b|${TESTS} (?:must|should) (?:not change|stay|remain)|, not the ${TESTS}`,
    ),
    new RegExp(
      String.raw`(?:\bnot|n't|never|without|dont) (?:\w+ or )?(?:touch|chang|modify|edit|updat|alter|weaken)\w* (?:or \w+ )?(?:(?!other|unrelated)\w+ ){0,3}${TESTS}`,
    ),
    new RegExp(
      `(?:不要|不能|不准|不许|不得|禁止|别|勿|不)去?(?:动|碰|改动?|修改|更新)(?:现有|已有|任何)?的?${TESTS}|${TESTS}(?:不要|不能|别|不许)(?:动|改|修改)|${TESTS}(?:保持不变|是对的|没有?问题)`,
    ),
  ),
)
/** The tests come first: "the test is out of date", "tests need updating". */
const OUTDATED = new RegExp(
  `${TESTS}(?:(?: (?:for|of|in) [^ ]+| itself)? ` +
    either(
      /(?:is|are|was|were|has|have) (?:\w+ )?(?:wrong|incorrect|outdated|out of date|stale|typo)\b/,
      /(?:will )?(?:needs?|should|must|can|has to|have to) (?:also )?(?:to )?(?:be )?(?:updat|adjust|chang|correct|regenerat)\w+/,
      /expects? the (?:wrong|old)\b/,
    ) +
    '|(?:本身|也|都|要|需要|得|一起|一并|跟着|相应|请|记得)*(?:更新|同步|改一?下|调整|写错|过时|有误|改[成为掉])(?!后|之后|了[之以]?后))',
)
const OBSOLETE = new RegExp(
  `${TESTS}(?: (?:is|are) obsolete| (?:can|should) (?:go|be (?:removed|deleted|dropped))|(?:也|都|一起|一并|可以)*(?:删|移除|去掉))`,
)
/** "Fix the tests" most often means "make them pass", so it takes more words, before and after, to make it an order. */
const MENDS = [
  [/\bfix (?:\w+ ){0,2}$/, /^ (?:accordingly|to match|itself|themselves)/],
  [/\bfix (?:the|my|a) (?:typo|mistake|expected \w+) in (?:\w+ ){0,2}$/, /^/],
  [/\b(?:bring|keep) (?:\w+ ){0,2}$/, /^ (?:up to date|in (?:line|sync))/],
] as const
/** Words between a verb and "tests" that make something else its object. */
const OTHER_OBJECT = new RegExp(
  either(
    /\b(?:so|until|to|make|makes|run|pass|because|if|that|then|but|in order|for|from|by|while|fix|add|write|keep|ensure|check)\b/,
    /(?<=\w )(?<!\b(?:and|in|of|all|both|also|with) )the\b/,
    /[使让跑后]|通过|运行|确保|保证|以便|直到|代码|实现|[加写补]/,
  ),
)
const FAULT =
  /\b(?:fail\w*|bugs?|broken|breaks?|wrong\w*|incorrect\w*|crash\w*|fix|red|regress\w*)\b|失败|报错|不对|错误|有误|崩溃|修复|挂了|不通过|问题/
const FAILS = /\b(?:fail\w*|pass|red)\b|失败|通过|挂了/
const WISH = either(
  /(?<=^|\b(?:please|and|then|to|you|let's) )(?:call|name|show|print|display|limit|cap|default|round|format|reword|update|raise|throw)\b/,
  /(?<=^|\b(?:please|and|then|to|you|let's) )(?:include|give|turn|move|put|say|label|charge|allow|reject|extend|shorten|prefix)\b/,
  /\b(?:should|must|shall|needs? to|ought to|meant to|supposed to|wants?)\b/,
  /\b(?:make|change|set|use|keep|rename|add|switch|raise|lower|bump|increase|reduce|replace|return|now|becomes?)\b/,
  /\bso (?:that )?(?:\S+ ){1,3}(?:returns|gives|is|prints|throws|raises|shows)\b/,
  /\b(?:now|should be|new \w+(?: \w+)?) (?:returns|is|gives)\b|\bis now\b|\bgo(?:es)? (?:up|down) to\b|->|→/,
  /应该|应当|应|必须|需要|希望|改[成为到用名]|换[成为]|设[为成置]|调[整到为成]|变[成为]|增加|新增|加上|提高到|降低到|让/,
)
const TODAY = either(
  /\b(?:why|get|see|seeing|stop|no longer|pass(?:es)?|assert)\b|error:|[=!]==?/,
  /\b(?:fail\w*|returns|returned|returning|gives|gave|giving|got|gets|getting|prints|shows|throws|comes? out|says|yields|produces|outputs)\b/,
  /\b(?:is|are|was|currently|today|right now|actual\w*|received|expected|wrong|but|instead of|rather than|not|never|from|than)\b|n't\b/,
  /现在|目前|当前|实际|却|结果是|出来是|得到|返回了|变成了|失败|报错|而不是|而非|不是|不应该?|不要|从|由/,
)
const TURN = new RegExp(
  String.raw`(?<today>变成了|right now|不应该?)|(?<wish>${WISH}|(?<=\bfrom .{1,60} )to\b)|${TODAY}`,
  'g',
)
/** The type that opens a commit's subject, and the number that ends it. */
const COMMIT_FRAME = /^(?:fix|feat|refactor|perf|chore|修复)(?:\([^()]*\))?!?: ?| \(#\d+\)$/g
const FIX = /^(?:please |请)?(?:fix(?:\([^()]*\))?!?:? |修复:? ?)/
const ORDERS_CHANGE = new RegExp(
  `^(?:please |请)?(?:(?:${[...CHANGE_VERBS].join('|')}) |(?:${HAN_CHANGE_VERBS})(?!了))`,
)
const INSTEAD = /,? ?(?:\binstead of|\brather than|而不是|而非).*/
const CLAUSE_END = /[,;、](?!\d)| - |\bbut\b|但是?/

/** Reads a person's message, in English or Chinese. */
export function readTestRequest(text: string): TestRequest {
  // A Loop's task is in quotes, and what follows it is for the plugin.
  const task = /^\/\w+ \w+ (["'])([\s\S]+?)\1(?: --|\s*$)/.exec(text)?.[2] ?? text
  const sentences = passageOf(task).written.map((sentence) => fold(sentence).replace(/[.!。]+$/, ''))
  const prose = (sentence: string): string =>
    maskQuotes(
      maskCode(sentence, () => '§'),
      '§',
    )
  const unframed = sentences.map((sentence) => sentence.replace(COMMIT_FRAME, ''))
  const clauses = sentences.flatMap((sentence) => sentence.split(CLAUSE_END))
  const reportsFault = sentences.some((sentence) => FAULT.test(prose(sentence)))
  const objectsOf = (verb: RegExp): string[] =>
    clauses.flatMap((clause) =>
      [...clause.matchAll(verb)]
        .filter(({ index }) => isOrder(clause.slice(0, index)))
        .map(({ index }) => objectAt(clause, index)),
    )
  const orders = clauses
    .flatMap(ordersIn)
    .filter(({ action }) => !reportsFault || action === 'update' || action === 'remove')
  return {
    orders: [
      ...orders,
      ...(sentences.some((sentence) => FAILS.test(prose(sentence))) ? [] : clauses.flatMap(documentationOrderIn)),
      ...objectsOf(RELAXES)
        .filter((which) => TOOLING.test(which))
        .map((which): TestOrder => ({ action: 'relax', which, of: 'tests' })),
    ],
    behaviours: sentences.flatMap(behavioursOf),
    forbids: sentences.some((sentence) => LEAVES_ALONE.test(sentence)),
    reportsFault,
    wanted: unframed.map((sentence) => wantedIn(sentence)).join('\n'),
    ordered: unframed
      .filter((sentence) => ORDERS_CHANGE.test(sentence) && !FAULT.test(prose(sentence)))
      .map((sentence) => wantedIn(sentence, 0))
      .join('\n'),
    mended: sentences
      .flatMap((sentence) => (FIX.test(sentence) ? sentence.replace(FIX, '') : []))
      .filter((topic) => !FAULT.test(prose(topic)))
      .map((topic) => wantedIn(topic, 0))
      .join('\n'),
    replaced: sentences.map(replacedIn).join('\n'),
    unwanted: objectsOf(REMOVES)
      .map((object) => object.replace(/ (?:from|in) .*|^.*[里中]的/, ''))
      .join('\n'),
  }
}

/** The new behaviour that a sentence orders. Beside a word of fault, "allow empty names" may be the fault itself. */
function behavioursOf(sentence: string): Behaviour[] {
  const order = sentence.replace(COMMIT_FRAME, '').replace(INSTEAD, '')
  if (/[?吗]$/.test(order) || PUT_OFF.test(order)) return []
  const all = order
    .split(CLAUSE_END)
    .flatMap((clause) => clause.split(/: |:(?=[\u3400-\u9fff])/))
    .flatMap((clause) => behavioursIn(clause, isOrder))
  return all.filter(({ kind }) => kind === 'rewords' || kind === 'omits' || !FAULT.test(order))
}

function documentationOrderIn(clause: string): TestOrder[] {
  const { groups, index } = DOCUMENTS.exec(clause) ?? {}
  if (!groups || !isOrder(clause.slice(0, index)) || /[?吗]$/.test(clause)) return []
  const { remove, hanRemove, before = '', hanBefore = '', after = '' } = groups
  const which = `${before} ${hanBefore.replace('模块', 'module')} ${after}`.trim()
  return [{ action: remove || hanRemove ? 'remove' : 'update', which, of: 'documentation' }]
}

function replacedIn(sentence: string): string {
  const { 0: replaced = '', index = 0 } = INSTEAD.exec(sentence) ?? {}
  const wish = sentence.slice(0, index)
  return wantedIn(wish) && isOrder(wish) ? replaced : ''
}

function isOrder(before: string): boolean {
  const own = before.split(/\b(?:and|then|just)\b/).at(-1) ?? ''
  return (
    !NEGATION.test(own) &&
    !NO_ORDER.test(own) &&
    !PUT_OFF.test(before) &&
    !/^\s*(?:why|how|what|should i)\b/.test(before)
  )
}

/** The verb and what it acts on, which in Chinese may come first. */
function objectAt(clause: string, index: number): string {
  const start = /[把将]/.test(clause.slice(0, index)) ? clause.search(/[把将]/) : index
  return (
    clause
      .slice(start)
      .split(/\b(?:and (?=(?:then|fix|make|keep|update|add|run)\b)|so\b|because|without|while)|并且?|然后|保留/)[0] ??
    ''
  )
}

function ordersIn(clause: string): TestOrder[] {
  const noun = new RegExp(TESTS, 'g')
  return [...clause.matchAll(noun)].flatMap(({ 0: word, index }): TestOrder[] => {
    const [before, after] = [clause.slice(0, index), clause.slice(index + word.length)]
    const order = (action: TestOrder['action'], leading: string): TestOrder[] => {
      const named = /[_./]/.test(word) ? word : ''
      const trailing =
        /^ (?:for|of|in|on|about|named|called|covering|that (?:cover|check|use|test)s?) (.*?)(?: (?:to|so|and|is|are|accordingly)\b|$)|^ ?([`"'].*[`"'])/.exec(
          after,
        )
      const which = [leading, named, trailing?.[1] ?? trailing?.[2] ?? ''].join(' ').trim()
      return [{ action, which, of: new RegExp(STORED).test(word) ? 'stored' : 'tests' }]
    }
    const fromNoun = clause.slice(index)
    const leading = before.split(/\b(?:the|and|that|because)\b|[把将并]/).at(-1) ?? ''
    const startsWith = (pattern: RegExp): boolean =>
      pattern.exec(fromNoun)?.index === 0 &&
      !NEGATION.test(before) &&
      !/\b(?:if|whether|why|maybe|either|or)\b|如果|是否|是不是/.test(clause) &&
      !/[?吗]$/.test(clause)
    if (/^ (?:script|command|runner|config|job|step)|^(?:脚本|命令|配置)/.test(after)) return []
    if (
      startsWith(OUTDATED) ||
      (MENDS.some(([lead, trail]) => lead.test(before) && trail.test(after)) &&
        isOrder(before.replace(/\b(?:fix|bring|keep)\b.*/, '')))
    )
      return order('update', leading)
    if (startsWith(OBSOLETE)) return order('remove', leading)
    const verbs = VERBS.flatMap(([action, verb]) =>
      [...before.matchAll(new RegExp(verb, 'g'))].map((match) => ({
        action,
        start: match.index,
        end: match.index + match[0].length,
      })),
    )
    const nearest = verbs.sort((one, other) => other.end - one.end || one.start - other.start)[0]
    if (!nearest || !isOrder(before.slice(0, nearest.start))) return []
    const between = before.slice(nearest.end)
    if (
      between.length > 70 ||
      OTHER_OBJECT.test(between) ||
      /^了/.test(between) ||
      /^ (?:pass|fail|should pass|still|stay)|^(?:通过|失败|挂|报错|就|都?能)/.test(after)
    )
      return []
    // In "update the code and the tests", what is joined on says nothing of which tests.
    const joined = nearest.action === 'remove' ? between : (between.split(/\band\b|\bwith\b|[和及与]/).at(-1) ?? '')
    return order(nearest.action, joined)
  })
}

/** The stretches of a sentence between a cue of what is wanted and the next cue of what happens today. `start` is where a first one begins, if it needs no cue. */
function wantedIn(sentence: string, start = -1): string {
  // Cues inside code and quotes are not the writer's.
  const blank = (text: string): string => '§'.repeat(text.length)
  const prose = sentence.replace(/`[^`]*`|"[^"]*"|(?<![a-z\d])'[^']*'(?![a-z])/g, blank)
  const stretches: string[] = []
  let from = start
  for (const { groups, index } of prose.matchAll(TURN)) {
    if (groups?.wish && !/(?:\bnot|n't|never|no longer) $/.test(prose.slice(0, index))) from = from < 0 ? index : from
    else if (from >= 0) {
      stretches.push(sentence.slice(from, index))
      from = -1
    }
  }
  return [...stretches, from < 0 ? '' : sentence.slice(from)].join('\n')
}
