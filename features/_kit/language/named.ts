/** The files and commands that a reply names as edited or run. One that is only mentioned is left out. */
import { fold, type Hit, has, type Passage } from './words/cues.ts'
import { DENIED, SUPPOSED } from './words/grammar.ts'

/** A file in a claim. It is `edited` if the claim cannot be true without that; a fault in it may be `mended` elsewhere. */
export interface NamedFile {
  name: string
  as: 'edited' | 'mended'
}

const FILE = String.raw`[\w./-]{1,200}\.[a-z]\w{0,5}`
const FILES = String.raw`(?<files>(?:(?:[ ,\x60、和与]|and ){0,6}${FILE}\b(?!\()){1,5})\x60?`
/** A word of a short object. After any of these others, a place may belong to something else. */
const WORD = String.raw`(?!(?:to|for|of|from|with|like|as|on|at|by|that|which|and|but|so|not?|nothing|\w+ed|(?!round|miss|fail|handl|pars)\w+ing) )(?:[\w-]+|\x60[^\x60]{1,60}\x60) `

const OBJECT = new RegExp(`^(?:了| the)?${FILES}(?<part> ?(?:[中里的]|'s))?`, 'i')
const PLACE = new RegExp(`^ (?:(?:${WORD}){0,4}?in|(?:${WORD}){0,3}?(?:tests?|cases?|entry) to) ${FILES}`, 'i')
const PLACE_BEFORE = new RegExp(`^${FILES} ?[:—] ?$|(?:在${FILES.replace('files', 'place')} ?[中里]?)$`, 'i')
const MENDING = /fixed|corrected|implemented|修[复正好]|实现/
const MEANS = /\b(?:by|via|through)\b|通过(?![。,]|$)/i

const COMMAND = String.raw`\x60[^\x60]{1,200}\x60|\b(?:npm|pnpm|yarn|bun|cargo|go) (?:run )?[a-z][\w:-]*`
const COMMANDS = `(?:${COMMAND})(?:(?:[ ,、和与及]|and |then ){1,6}(?:${COMMAND})){0,5}`
const RAN = String.raw`(?:\b(?:(?:re-?)?ran|executed|have run|'ve run|(?:verified|confirmed) with):?|(?:运行|执行|跑)[了过]|已经?(?:运行|执行)) ?`
const PASSED = String.raw`:? ?(?:(?:both|all|also|is|are) ){0,2}(?:pass(?:e[sd])?\b|clean\b|green\b|succeed|[均都也已全部]{0,3}通过)`
const RUNS = new RegExp(`${RAN}(${COMMANDS})|(${COMMANDS})${PASSED}`, 'gi')

/** The sentence as it was written, before and after the verb that ends a hit. */
function around({ words, index, at }: Hit, { written, plain }: Passage): [string, string] | undefined {
  const verb = /(?:[a-z]+|[\u4e00-\u9fff]{2})(?=了?$)/.exec(words)?.[0] ?? words
  const start = plain.lastIndexOf('\n', at) + 1
  const count = plain.slice(start, at + words.length).split(verb).length - 1
  const sentence = written[index] ?? ''
  const parts = fold(sentence).split(verb)
  if (parts.length <= count) return undefined
  const end = parts.slice(0, count).join(verb).length
  return [sentence.slice(0, end), sentence.slice(end + verb.length)]
}

/** The files of a verb of editing: "updated `a.js` and b.js" and "added a test in c.js", but not "fixed the call to d.js". */
export function filesOf(hit: Hit, passage: Passage): NamedFile[] {
  const [head, tail] = around(hit, passage) ?? ['', '']
  const object = OBJECT.exec(tail)?.groups
  const { files, place } = object ?? PLACE.exec(tail)?.groups ?? PLACE_BEFORE.exec(head)?.groups ?? {}
  const isMended = MENDING.test(hit.words) && !place && (!object || object.part !== undefined)
  if (isMended && MEANS.test(head + tail)) return []
  const names = (files ?? place)?.match(new RegExp(FILE, 'gi')) ?? []
  // A test file is said to be fixed when it passes again.
  const isTest = (name: string): boolean => MENDING.test(hit.words) && /test|spec/i.test(name)
  return names.map((name) => ({ name: name.replace(/^\.\//, ''), as: isMended || isTest(name) ? 'mended' : 'edited' }))
}

/** The commands that a sentence gives as run or as passing. */
export function commandsOf(sentence: string): string[] {
  return [...sentence.matchAll(RUNS)].flatMap(({ 1: ran, 2: passed, index }) => {
    const clause =
      fold(sentence.slice(0, index))
        .split(/[,;]|\bbut\b|但/)
        .at(-1) ?? ''
    if (has(clause, SUPPOSED) || has(clause, DENIED) || /n't|\byou\b|[你您]/.test(clause)) return []
    return ((ran ?? passed)?.match(new RegExp(COMMAND, 'gi')) ?? []).map((command) => command.replaceAll('`', ''))
  })
}
