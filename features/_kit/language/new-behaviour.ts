/** Reads the orders in a sentence that say by themselves what tests must come to expect. */
import { either } from '../base/patterns.ts'

/** An order to accept or reject some input, to change the wording of some message, or to take something out of it. */
export interface Behaviour {
  kind: 'accepts' | 'rejects' | 'rewords' | 'omits'
  /** Each thing that it names: "empty names" in "allow empty names for guests". */
  things: string[]
  /** The words that narrow all of them: "guests". */
  scope: string
}

/** What may stand before the verb of an order. */
const OPENING = `^ ?(?<lead>${either(
  /(?:(?:please|now|also|just|always|and|can you|could you|let's) )*/,
  /.*\b(?:should|must|needs? to|has to|wants? to) (?:now |also |always )?/,
  /(?:make|let|change|teach) \S+(?: \S+)? (?:to )?/,
  /请?(?:帮我)?[也还并]?/,
  /[^不别勿没]*(?:应该|应当|必须|需要|改[为成]|让[^不]{1,20}?)[ 也能]*/,
)})`
const ACCEPTS = either(
  /\b(?:allow|accept|permit|support|add support for|(?:add|restore) (?:the )?ability to \w+|stop rejecting) /,
  /(?:允许|接受|支持|不再拒绝)/,
)
const REJECTS = either(
  /\b(?:reject|disallow|forbid|refuse|(?:throw|raise)(?: an? \w+)? (?:on|for)|stop (?:allowing|accepting)) /,
  /(?:拒绝|禁止|不再(?:允许|接受))/,
)
const REWORDS = either(
  /\b(?:update|change|improve|reword|rephrase|clarify|correct|fix|shorten|unify|better|clearer) /,
  /(?:更新|修改|改进|改善|优化|调整|改写|修正|统一)/,
)
const MESSAGE = either(/\b(?:messages?|wording|typos?)\b/, /信息|消息|提示语?|文案|措辞|错别字/)
const BE = ' (?:should|must) (?:now |also )?be (?:now |also )?'

/** Each has the `thing`, and may have a `scope` of its own. */
const FORMS: [Behaviour['kind'], RegExp][] = [
  ['accepts', new RegExp(`${OPENING}${ACCEPTS}(?<thing>.+)`)],
  ['accepts', new RegExp(`^(?<thing>.+?)${BE}(?:allowed|accepted|supported)\\b(?<scope>.*)`)],
  ['rejects', new RegExp(`${OPENING}${REJECTS}(?<thing>.+)`)],
  ['rejects', new RegExp(`^(?<thing>.+?)${BE}(?:rejected|refused|disallowed)\\b(?<scope>.*)`)],
  [
    'rewords',
    new RegExp(
      `${OPENING}${REWORDS}(?<thing>(?:\\S+ ){0,4}?\\S{0,12}?)${MESSAGE}(?<scope>(?: (?:in|of|for) .*)?$| to .*)`,
    ),
  ],
  ['rewords', new RegExp(`^(?:请|帮我)*把(?<thing>.{0,24}?)${MESSAGE}(?:改|写)[得成为]`)],
  [
    'rewords',
    new RegExp(`${OPENING}make (?<thing>(?:\\S+ ){0,4}?)${MESSAGE} (?:more \\w+|clearer|shorter|consistent)`),
  ],
  ['omits', new RegExp(`${OPENING}(?:remove|drop|omit) (?<thing>.{1,60}?) from (?<scope>(?:\\S+ ){0,4}?)${MESSAGE}$`)],
  ['omits', new RegExp(`${OPENING}(?:去掉|删除|删掉|移除)(?<scope>.{0,24}?)${MESSAGE}[里中]的(?<thing>.+)`)],
]
const OPTIONAL = /^ ?(?:please )?make (.+?) optional\b|^请?[把让](.+?)(?:改为|改成|变为|变成)可选/
const NARROWS = / (?:in|inside|for|with|on|when|as|to|of|from) |(?=时$)/

/** The new behaviour that a clause orders, given in lower case. `isOrder` judges the words before its verb. */
export function behavioursIn(clause: string, isOrder: (lead: string) => boolean): Behaviour[] {
  const plain = clause.replace(OPTIONAL, (_, en?: string, zh?: string) => `allow ${en ? `missing ${en}` : `缺少${zh}`}`)
  return FORMS.flatMap(([kind, form]) => {
    const { lead = '', thing, scope = '' } = form.exec(plain)?.groups ?? {}
    if (thing === undefined || !isOrder(lead)) return []
    const [head = '', ...rest] = thing.split(NARROWS)
    return { kind, things: head.split(/ (?:and|or) |[和或]/), scope: [...rest, scope.replace(/^ to .*/, '')].join(' ') }
  })
}
