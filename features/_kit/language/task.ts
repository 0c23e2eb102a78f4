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
/** Lengths in letters: of a question that one look can answer, and of a request that goes into circumstances. */
const BRIEF = 70
const DETAILED = 55
const HARD_FOR = { build: size.AMBITIOUS, fix: size.ELUSIVE, other: size.FAR_REACHING }
const LIST_MARK = /, |、|,(?=[\u4e00-\u9fff]{2,6}[,和及])| and |和|以及/g
const LIST_ITEM = /^[ \t]*(?:[-*•]|\d{1,2}[.)、])[ \t]?[^\s\d-]/gm

/** Reads a task, in English or Chinese. */
export function readTask(text: string): Task {
  const passage = passageOf(text)
  const ends = text.length > 2 * ERROR_REACH ? `${text.slice(0, ERROR_REACH)}\n${text.slice(-ERROR_REACH)}` : text
  const plain = withoutStory(passage.plain)
  const [intent, decider] = intentOf(plain, has(fold(ends), asks.PASTED_ERROR))
  const { complex, signs } = difficultyOf(plain, intent, ends.match(LIST_ITEM)?.length ?? 0)
  const reasons = [...(decider ? [decider] : []), ...signs].map((hit) => asWritten(hit, passage))
  return {
    intent,
    complex,
    reasons: [...new Set(reasons)].slice(0, MOST_REASONS),
    topic: topicOf(plain, intent),
  }
}

/** Drops a story that only leads up to a question of fact. Its line breaks stay, since a hit knows its sentence by them. */
function withoutStory(plain: string): string {
  const at = hitsOf(plain, asks.PIVOTS).at(-1)?.at ?? plain.length
  const point = plain.slice(at)
  const isAside = weightOf(point) < 2 * BRIEF && has(point, asks.FACT_FINDING) && !has(point, asks.ABOUT_THE_FAULT)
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
  const symptom = meant(asks.SYMPTOMS).find(
    (hit) => !heads.some((head) => governs(head, hit)) && !has(hit.before, asks.ABOUT_ME),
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
    !!symptom && !last.includes(symptom.words) && has(last, asks.FACT_FINDING) && !has(last, asks.ABOUT_THE_FAULT)
  if (symptom && leads(symptom, question) && !digresses) return ['fix', symptom]
  const why = hitsOf(plain, asks.PUZZLED)[0]
  if (why) return ['fix', symptom ?? why]
  if (build) return ['build', build]
  const errand = question ?? chore ?? read
  if (errand || has(plain, asks.SMALL_TALK)) return ['other', errand]
  // Symptoms are endless, but someone who only says how the software behaves is reporting a fault.
  const report = hitsOf(plain, asks.STATEMENTS)[0]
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

function difficultyOf(plain: string, intent: Task['intent'], listItems: number): { complex: boolean; signs: Hit[] } {
  const distinct = (cues: Cues): Hit[] => [...new Map(hitsOf(plain, cues).map((hit) => [hit.words, hit])).values()]
  const hard = [...distinct(size.HARD_PROBLEMS), ...distinct(size.BROAD_WORK), ...distinct(HARD_FOR[intent])]
  const large = distinct(size.LARGE)
  const trivial = distinct(size.TRIVIAL)
  const small = distinct(size.SMALL)

  let bulk = Math.min(large.length, 3) - Math.min(small.length, 2)
  let modest = false
  // With no sign of smallness, one sign of size is enough.
  const open = small.length === 0 && !plain.includes('§')
  if (intent === 'build') {
    const parts = Math.max(listItems, ...plain.split('\n').map((sentence) => sentence.match(LIST_MARK)?.length ?? 0))
    const signs = [
      open,
      open && (parts >= 2 || weightOf(plain) > DETAILED),
      parts >= 3,
      parts >= 4,
      has(plain, size.DEMANDS),
    ]
    bulk += signs.filter(Boolean).length
    modest = parts < 2 && has(plain, size.SMALL_ADDITION)
  } else if (intent === 'fix') {
    bulk += Math.min(distinct(size.AT_RUN_TIME).length, 2) + (open ? Number(weightOf(plain) > DETAILED) : -1)
  } else {
    bulk += Number(open && has(plain, asks.REWORK_VERBS)) + Math.min(distinct(size.SWEEPING).length, 2)
    modest = weightOf(plain) < BRIEF && has(plain, size.LOOKUPS)
  }
  const complex = 2 * hard.length + Math.max(bulk, 0) - 3 * Math.min(trivial.length, 2) - Number(modest) >= COMPLEX
  return { complex, signs: complex ? [...hard, ...large] : [...trivial, ...small] }
}

/** A Chinese character says about as much as three letters. */
function weightOf(plain: string): number {
  return plain.length + 2 * (plain.match(/[\u4e00-\u9fff]/g)?.length ?? 0)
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
