/** Reads a task for what is asked, however long or short the message is. */
import { type Cues, fold, type Hit, has, hitsOf, type Passage, passageOf } from './words/cues.ts'
import * as size from './words/difficulty.ts'
import * as asks from './words/intents.ts'
import { SUBJECTS, TOPICS } from './words/topics.ts'

/** The kind of work. `review` includes refactoring, and `testing` includes compliance. */
export type Topic = 'debugging' | 'feature' | (typeof TOPICS | typeof SUBJECTS)[number][0]

/** What a task asks for. */
export interface Task {
  /** `other` is a question, a review, a plan, an errand, or a change that neither adds nor repairs. */
  intent: 'build' | 'fix' | 'other'
  complex: boolean
  /** The few words of the message that decided; empty when nothing in it did. */
  reasons: string[]
  topic: Topic | undefined
}

const MOST_REASONS = 5
const LONGEST_REASON = 40
/** Characters at each end of a message that are searched for a pasted error. */
const ERROR_REACH = 2000
/** The score from which a task is complex: one hard problem, or two signs of size. */
const COMPLEX = 2
const LIST_MARK = /, |、|,(?=[\u4e00-\u9fff]{2,6}[,和及])| and |和|以及/g
const LIST_ITEM = /^[ \t]*(?:[-*•]|\d{1,2}[.)、])[ \t]?[^\s\d-]/gm

/** Reads a task, in English or Chinese. */
export function readTask(text: string): Task {
  const passage = passageOf(text)
  const ends = text.length > 2 * ERROR_REACH ? `${text.slice(0, ERROR_REACH)}\n${text.slice(-ERROR_REACH)}` : text
  const [intent, decider] = intentOf(passage.plain, has(fold(ends), asks.PASTED_ERROR))
  const { complex, signs } = difficultyOf(passage.plain, intent, ends.match(LIST_ITEM)?.length ?? 0)
  const reasons = [...(decider ? [decider] : []), ...signs].map((hit) => asWritten(hit, passage))
  return {
    intent,
    complex,
    reasons: [...new Set(reasons)].slice(0, MOST_REASONS),
    topic: topicOf(passage.plain, intent),
  }
}

function intentOf(plain: string, pastedError: boolean): [Task['intent'], Hit | undefined] {
  const meant = (cues: Cues): Hit[] => hitsOf(plain, cues).filter((hit) => !has(hit.before, asks.ASIDE))
  const order = (cues: Cues): Hit | undefined => meant(cues).find(isOrder)
  const repair = order(asks.REPAIR_VERBS)
  const build = order(asks.BUILD_VERBS)
  const read = order(asks.READ_VERBS)
  const chore = order(asks.CHORE_VERBS)
  const question = hitsOf(plain, asks.QUESTIONS)[0]
  // In "delete the broken symlink" the fault only says which thing is meant.
  const symptom = meant(asks.SYMPTOMS).find((hit) => ![build, read, chore, question].some((verb) => governs(verb, hit)))

  if (repair && leads(repair, build) && !governs(question, repair)) return ['fix', repair]
  if (!build && has(plain, asks.MEANING)) return ['other', question]
  if (read && leads(read, build, symptom) && !(build && has(build.before, asks.AND_THEN))) return ['other', read]
  const wanted = governs(question, build) ? undefined : build
  if (wanted && leads(wanted, symptom) && !pastedError) return ['build', wanted]
  if (symptom || (pastedError && !read)) return ['fix', symptom]
  if (wanted) return ['build', wanted]
  const wish = meant(asks.WISHES)[0]
  if (wish && leads(wish, chore) && !question) return ['build', wish]
  return ['other', question ?? chore ?? read]
}

/** "The build" and "my fix" ask for nothing: an English verb must head its clause, and a Chinese one not narrate. */
function isOrder({ words, before, after }: Hit): boolean {
  if (/^[a-z]/.test(words)) return has(before.trimStart(), asks.LEAD_IN)
  return !has(before, asks.NARRATING) && !/^[过的]|^了(?![吧。!]|$)/.test(after)
}

function leads(hit: Hit, ...others: (Hit | undefined)[]): boolean {
  return others.every((other) => !other || hit.at <= other.at)
}

/** Whether a hit comes after another in the same clause. */
function governs(head: Hit | undefined, hit: Hit | undefined): boolean {
  return !!head && !!hit && head.at < hit.at && hit.at <= head.at + head.words.length + head.after.length
}

function difficultyOf(plain: string, intent: Task['intent'], listItems: number): { complex: boolean; signs: Hit[] } {
  const distinct = (cues: Cues): Hit[] => [...new Map(hitsOf(plain, cues).map((hit) => [hit.words, hit])).values()]
  const hard = [
    ...distinct(size.HARD_PROBLEMS),
    ...distinct(size.BROAD_WORK),
    ...(intent === 'fix' ? distinct(size.ELUSIVE) : []),
  ]
  const large = distinct(size.LARGE)
  const trivial = distinct(size.TRIVIAL)
  const small = distinct(size.SMALL)
  const parts = Math.max(listItems, ...plain.split('\n').map((sentence) => sentence.match(LIST_MARK)?.length ?? 0))
  const manyParts = parts >= 3 && intent === 'build'
  const mild = Math.min(large.length, 3) + (manyParts ? 1 : 0) + (listItems >= 4 ? 1 : 0) - Math.min(small.length, 2)
  const score =
    2 * hard.length +
    Math.max(mild, 0) -
    3 * Math.min(trivial.length, 2) -
    (intent === 'fix' && hard.length === 0 ? 1 : 0)
  const complex = score >= COMPLEX
  return { complex, signs: complex ? [...hard, ...large] : [...trivial, ...small] }
}

function topicOf(plain: string, intent: Task['intent']): Topic | undefined {
  const topic = TOPICS.find(([, cues]) => has(plain, cues))?.[0]
  if (topic) return topic
  if (intent === 'fix') return 'debugging'
  return SUBJECTS.find(([, cues]) => has(plain, cues))?.[0] ?? (intent === 'build' ? 'feature' : undefined)
}

/** A hit's words in the writer's own letter case and script. */
function asWritten({ words, index }: Hit, { written }: Passage): string {
  const sentence = written[index] ?? ''
  const wanted = words
    .replace(/^[,:\s]+/, '')
    .trim()
    .slice(0, LONGEST_REASON)
  const at = fold(sentence).indexOf(wanted)
  return at < 0 ? wanted.replace(/§(?:test)?/g, '…') : sentence.slice(at, at + wanted.length)
}
