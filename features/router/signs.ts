/** What the classifier sees of a task: its words, their pairs, and its shape. */
import { lettersIn, type Task } from '../_kit/language/index.ts'

const TOKEN = /[a-z]+|[\u3400-\u9fff§?]/g
const LIST_MARK = /,|、| and |和/g
/** Two characters that may be a word, since neither is a particle. */
const CHINESE_WORD = /^(?:(?![的了个一把和在是里下])[\u3400-\u9fff]){2}$/
const LENGTHS = [20, 35, 50, 70, 100, 160]
const MOST_PARTS = 4
/** A request comes early in a message, and the examples are short, so the rest would only add noise. */
const MOST_TOKENS = 120

const isChinese = (token: string): boolean => token > '\u3000'
const stemOf = (word: string): string => word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, '').slice(0, 6)

/** The signs in a task, each with the words that a person would know it by, or none. */
export function signsOf({ plain, intent }: Task): Map<string, string> {
  const text = plain.trim()
  const tokens = (text.match(TOKEN) ?? []).slice(0, MOST_TOKENS)
  const signs = new Map<string, string>()
  for (const [at, token] of tokens.entries()) {
    const [stem, previous] = [stemOf(token), tokens[at - 1]]
    signs.set(stem, /^[a-z]{4}/.test(token) ? token : '')
    if (previous) signs.set(`${stemOf(previous)} ${stem}`, CHINESE_WORD.test(previous + token) ? previous + token : '')
    if (at < (isChinese(token) ? 3 : 2)) signs.set(`^${stem}`, '')
  }
  const parts = Math.min(text.match(LIST_MARK)?.length ?? 0, MOST_PARTS)
  const shapes = [
    ...LENGTHS.filter((length) => lettersIn(text) > length).map((length) => `#${length}`),
    ...Array.from({ length: parts }, (_, part) => `&${part}`),
    ...(signs.has('§') ? ['§'] : []),
    '*',
  ]
  for (const shape of shapes) signs.set(shape, '').set(`${intent}${shape}`, '')
  return signs
}
