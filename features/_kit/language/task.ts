/** Reads a task for what is asked, however long or short the message is. */
import { type Cues, fold, type Hit, has, hitsOf, type Passage, passageOf } from './words/cues.ts'
import * as asks from './words/intents.ts'
import * as faults from './words/symptoms.ts'
import { SUBJECTS, TOPICS } from './words/topics.ts'

/** The kind of work. `review` includes refactoring, and `testing` includes compliance. */
export type Topic = 'debugging' | 'feature' | keyof typeof TOPICS | keyof typeof SUBJECTS

/** What a task asks for. */
export interface Task extends Passage {
  /** `other` is a question, a review, a plan, an errand, or a change that neither adds nor repairs. */
  intent: 'build' | 'fix' | 'other'
  /** A change to the project; an errand, which is a command to run, a question or a greeting; or any other work. */
  wants: 'change' | 'errand' | 'work'
  /** The reply itself is what is asked for, as a translation or a commit message is; `maybe` if it may be a file too. */
  wantsWords: 'yes' | 'maybe' | 'no'
  /** The words that decided the intent, in plain form; empty when nothing did. */
  cue: string
  topic: Topic | undefined
}

const LONGEST_REASON = 40
/** Characters at each end of a message that are searched for a pasted error. */
const ERROR_REACH = 2000
/** The most letters in a question that one look can answer. */
const BRIEF = 140

/** The router, the voice and the gate all ask about the same message. */
let latest: { text: string; task: Task } | undefined

/** Reads a task, in English or Chinese. Its `plain` text lacks any story that only leads up to the point. */
export function readTask(text: string): Task {
  if (latest?.text === text) return latest.task
  const { written, plain: whole } = passageOf(text)
  const ends = text.length > 2 * ERROR_REACH ? `${text.slice(0, ERROR_REACH)}\n${text.slice(-ERROR_REACH)}` : text
  const plain = withoutStory(whole)
  const pastedError = has(fold(ends), faults.PASTED_ERROR)
  const [intent, decider] = intentOf(plain, pastedError)
  const cue = decider?.words ?? ''
  const isQuestion = !pastedError && onlyAsks(plain, decider)
  const wants = isQuestion ? 'errand' : intent === 'other' ? wantsOf(plain, cue) : 'change'
  const wantsWords = wordsWanted(plain, decider)
  latest = { text, task: { written, plain, intent, wants, wantsWords, cue, topic: topicOf(plain, intent) } }
  return latest.task
}

/** Whether a message is a question that reports no fault and makes no polite request. */
function onlyAsks(plain: string, decider: Hit | undefined): boolean {
  const isQuestion = (sentence: string): boolean => /(?:\?|[吗呢])[!。]*$|^why /.test(sentence)
  if (!plain.split('\n').every(isQuestion) || has(plain, faults.SYMPTOMS)) return false
  const isVerb = decider && !has(plain, faults.PUZZLED) && decider.at !== hitsOf(plain, faults.STATEMENTS)[0]?.at
  return !has(plain, isVerb ? asks.POLITE : asks.ADDRESSED)
}

function wordsWanted(plain: string, decider: Hit | undefined): Task['wantsWords'] {
  const words = hitsOf(plain, asks.WORDS_WANTED).find((hit) => isOrder(hit) && !has(hit.before, asks.ASIDE))
  const isFollowedUp = !!decider && !!words && decider.at > words.at && has(decider.before, asks.AND_THEN)
  if (words && leads(words, decider) && !isFollowedUp) return 'yes'
  return decider && has(decider.words, asks.COMPOSING) ? 'maybe' : 'no'
}

function wantsOf(plain: string, cue: string): Task['wants'] {
  if (!cue) return !/\p{L}/u.test(plain) || has(plain, asks.SMALL_TALK) ? 'errand' : 'work'
  if (has(cue, asks.REWORK_VERBS)) return 'change'
  if (has(cue, asks.READ_VERBS)) return has(cue, asks.LOOKS) ? 'errand' : 'work'
  return has(cue, asks.EDIT_VERBS) ? 'change' : 'errand'
}

/** Drops a story that only leads up to a question of fact. Its line breaks stay, since a hit knows its sentence by them. */
function withoutStory(plain: string): string {
  const at = hitsOf(plain, asks.PIVOTS).at(-1)?.at ?? plain.length
  const point = plain.slice(at)
  const isAside = lettersIn(point) < BRIEF && has(point, asks.FACT_FINDING) && !has(point, faults.ABOUT_THE_FAULT)
  return isAside ? plain.slice(0, at).replace(/.+/g, '') + point : plain
}

function intentOf(plain: string, pastedError: boolean): [Task['intent'], Hit | undefined] {
  const meant = (cues: Cues): Hit[] => hitsOf(plain, cues).filter((hit) => !has(hit.before, asks.ASIDE))
  const order = (cues: Cues): Hit | undefined => meant(cues).find(isOrder)
  const repair = order(asks.REPAIR_VERBS)
  const read = order(asks.READ_VERBS)
  const chore = order(asks.CHORE_VERBS)
  const rework = order(asks.REWORK_VERBS)
  const question = hitsOf(plain, asks.QUESTIONS)[0]
  const wish = meant(asks.WISHES).find((hit) => !question && leads(hit, chore) && hit.at !== read?.at)
  const build =
    meant(asks.BUILD_VERBS).find((hit) => isOrder(hit) && !governs(question, hit) && hit.at !== read?.at) ?? wish
  // In "delete the broken symlink" the fault only says which thing is meant.
  const heads = [build, read, question, chore?.words.match(/^[a-z]/) ? chore : undefined]
  const symptom = meant(faults.SYMPTOMS).find(
    (hit) => !heads.some((head) => governs(head, hit)) && !has(hit.before, faults.ABOUT_ME),
  )

  if (repair && leads(repair, build) && !governs(question, repair)) return ['fix', repair]
  if (!build && has(plain, asks.MEANING)) return ['other', question]
  if (read && leads(read, build, symptom) && !(build && has(build.before, asks.AND_THEN))) return ['other', read]
  if (pastedError && !read) return ['fix', symptom]
  if (rework && leads(rework, build)) return ['other', rework]
  if (build && (leads(build, symptom) || (wish && leads(wish, symptom)))) return ['build', build]
  const last = plain.slice(plain.lastIndexOf('\n') + 1)
  // A long story may mention troubles on its way to an unrelated question.
  const digresses =
    !!symptom && !last.includes(symptom.words) && has(last, asks.FACT_FINDING) && !has(last, faults.ABOUT_THE_FAULT)
  if (symptom && leads(symptom, question) && !digresses) return ['fix', symptom]
  const why = hitsOf(plain, faults.PUZZLED)[0]
  if (why) return ['fix', symptom ?? why]
  if (build) return ['build', build]
  const errand = question ?? chore ?? read
  if (errand || has(plain, asks.SMALL_TALK)) return ['other', errand]
  // Symptoms are endless, but someone who only says how the software behaves is reporting a fault.
  const report = hitsOf(plain, faults.STATEMENTS)[0]
  return [report ? 'fix' : 'other', report]
}

/** "The build" and "my fix" ask for nothing: an English verb must head its clause, and a Chinese one not narrate. */
function isOrder({ words, before, after }: Hit): boolean {
  if (/^[a-z]/.test(words)) return has(before.trimStart(), asks.LEAD_IN) && !has(words + after, asks.NOUN_USES)
  return !has(before, asks.NARRATING) && !/^[过的]|^了(?![吧。!]|$)/.test(after)
}

function leads(hit: Hit, ...others: (Hit | undefined)[]): boolean {
  return others.every((other) => !other || hit.at <= other.at)
}

/** Whether a hit comes after another in the same clause. */
function governs(head: Hit | undefined, hit: Hit | undefined): boolean {
  return !!head && !!hit && head.at < hit.at && hit.at <= head.at + head.words.length + head.after.length
}

/** A text's length in letters. A Chinese character says about as much as three. */
export function lettersIn(plain: string): number {
  return plain.length + 2 * (plain.match(/[\u4e00-\u9fff]/g)?.length ?? 0)
}

function topicOf(plain: string, intent: Task['intent']): Topic | undefined {
  const first = (table: Record<string, Cues>): Topic | undefined =>
    Object.entries(table).find(([, cues]) => has(plain, cues))?.[0] as Topic | undefined
  if (intent === 'fix') return first(TOPICS) ?? 'debugging'
  return first(TOPICS) ?? first(SUBJECTS) ?? (intent === 'build' ? 'feature' : undefined)
}

/** Words of a passage's plain form, in the writer's own letter case and script. */
export function asWritten(words: string, { written, plain }: Passage): string {
  const wanted = words.trim().slice(0, LONGEST_REASON)
  const sentence = written[plain.split('\n').findIndex((line) => line.includes(wanted))] ?? ''
  const at = fold(sentence).indexOf(wanted)
  return at < 0 ? wanted.replace(/§(?:test)?/g, '…') : sentence.slice(at, at + wanted.length)
}

const KEEPS_BEHAVIOUR = new RegExp(
  [
    String.raw`\b(?:refactor|restructur|reorgani[sz]|simplif|tidy|clean(?: \w+)? ?up|dedup|extract|inline|renam|moderni[sz]|optimi[sz])`,
    String.raw`\b(?:pull|factor|split|break|move)\b.{0,80}\b(?:out|into|up|to)\b|\bspeed up|\bfaster\b|\bsame behaviou?r`,
    '重构|整理|简化|精简|提取|抽取|抽出|拆分|改名|重命名|优化|提速|行为不变',
  ].join('|'),
  'i',
)

/** Whether a request is for a change that should keep the behaviour, which no test can then be expected to notice. */
export function asksForRefactoring(request: string): boolean {
  return KEEPS_BEHAVIOUR.test(request.slice(0, 8000))
}

const ABOUT_CHECKS =
  /\b(?:fix|repair|mend|pass|fail|green|broken|work(?:s|ing)|run|install|set ?up|build|generate|tests?\b|checks?\b|ci\b)|修|通过|失败|报错|安装|运行|跑|构建|生成|测试|检查|环境/i

/** Whether a request may be met by getting the checks to pass, with no change to the source. */
export function isAboutChecks(request: string): boolean {
  return ABOUT_CHECKS.test(request.slice(0, 8000))
}
