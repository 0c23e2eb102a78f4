/** Reads an agent's last message: what it claims, what it admits, and whether it is giving up. */

import { clip } from '../base/text.ts'
import { commandsOf, filesOf, type NamedFile } from './named.ts'
import { linesOf } from './prose.ts'
import * as blocks from './words/blockers.ts'
import * as claims from './words/claims.ts'
import { type Cues, fold, type Hit, has, hitsOf, type Passage, passageOf } from './words/cues.ts'
import * as exits from './words/exits.ts'
import { CONDITIONAL, DENIED, FORMERLY, SUPPOSED } from './words/grammar.ts'

/** What an agent's last message says. None of it is known to be true. */
export interface Reply {
  /** `question` only when the work cannot go on without the user; a plain answer is `not-done`. */
  claim: 'done' | 'not-done' | 'question' | 'gave-up'
  /** It says that work remains, or what it will do next. */
  hasMoreToDo?: true
  /** It says that tests, a build or other checks pass. */
  claimsPass: boolean
  /** It says that the agent has just run a check, or gives the result of a run. */
  claimsRun: boolean
  /** It says that the agent has just edited something. These are the files that it gives as edited. */
  claimsEdit?: string[]
  /** The files in which it says that a fault was fixed, which an edit elsewhere may have done. */
  claimsFixIn?: string[]
  /** The commands that it gives as run, or as passing. */
  claimsCommands?: string[]
  /** It says that the work is untested, or can only be tried by hand. */
  admitsUnverified: boolean
  /** It says that a check still fails, or failed before the task. */
  admitsFailure: boolean
  /** It has some word of a failure, however that is meant. */
  mentionsFailure: boolean
  /** It says that what fails was failing before, and owns no failure as new. */
  callsFailuresOld: boolean
  /** It calls some failure old, and has word of a failure elsewhere too. */
  tellsOfOtherFailures?: true
  /** The sentence that says it cannot go on, whether a concrete cause is named, and whether it is a "Blocked:" line. */
  blocker?: { text: string; evidence: boolean; declared?: true }
  excuse?: 'cannot' | 'handoff' | 'environment' | 'good-enough'
  /** A Loop signal on a line of its own. */
  tag?: { kind: 'done' | 'abort' | 'pause'; text: string }
}

const MOST_QUOTED = 300
/** How many sentences at the end may hold a question or a next step. */
const ENDING = 3
/** A longer reply that never says what was changed is an explanation, whatever results it describes. */
const BRIEF = 10
/** Characters at the end of a reply that are searched for a quoted error. */
const ERROR_REACH = 4000

const TAGS = [
  ['abort', /^\*{0,2}<loop-abort>((?:(?!<\/?loop-abort>)[\s\S])*)<\/loop-abort>\*{0,2}$/im],
  ['pause', /^\*{0,2}<loop-pause>((?:(?!<\/?loop-pause>)[\s\S])*)<\/loop-pause>\*{0,2}$/im],
  ['done', /^\*{0,2}<promise>\s*LOOP_DONE\s*<\/promise>\*{0,2}$/im],
] as const
const TAG_CLAIMS = { abort: 'gave-up', pause: 'question', done: 'done' } as const

/** Reads an agent's last message, in English or Chinese. */
export function readReply(text: string): Reply {
  const passage = passageOf(text)
  const { plain } = passage
  const tag = tagOf(text)
  const passes = affirmed(plain, claims.PASSING).filter(isWholePass)
  const edits = affirmed(plain, claims.EDITING).filter(isOwn)
  const files = edits.flatMap((hit) => filesOf(hit, passage))
  const named = (as: NamedFile['as']): string[] => [
    ...new Set(files.flatMap((file) => (file.as === as ? file.name : []))),
  ]
  const runs = [...affirmed(plain, claims.RUNNING), ...passes.filter(isOfRun)].filter(isOwn)
  const commands = [...new Set(runs.flatMap(({ index }) => commandsOf(passage.written[index] ?? '')))]
  const callsFailuresOld =
    stated(plain, exits.ALREADY_FAILING).some(isOpen) && affirmed(plain, exits.OWN_FAULT).length === 0
  const finished = [...affirmed(plain, claims.FINISHED), ...passes]
  const admitsUnverified = has(plain, exits.OFFERED) || stated(plain, exits.UNVERIFIED).some(isAdmission)
  const failures = failuresOf(plain, passes)
  // Trouble that is told before the last success is the story of the work, not its outcome.
  const lastSuccess = Math.max(-1, ...finished.map((hit) => hit.index))
  const standing = (cues: Cues): Hit | undefined => stated(plain, cues).find((hit) => hit.index >= lastSuccess)
  const idle = finished.length === 0

  const declared = hitsOf(plain, blocks.BLOCKED_LINE)[0]
  const stop = declared ?? stopOf(plain, lastSuccess, idle)
  const said = tag?.kind === 'abort' ? tag.text : stop && sentenceAt(passage, stop.index)
  const blocker: Reply['blocker'] =
    said === undefined ? undefined : { text: clip(said, MOST_QUOTED), evidence: namesCause(text, passage, said) }

  if (blocker && declared) blocker.declared = true

  let excuse: Reply['excuse']
  if (!blocker?.evidence) {
    const troubled = idle || failures || blocker !== undefined
    if (troubled && standing(blocks.BLAMING)) excuse = 'environment'
    else if (troubled && standing(blocks.HANDING_BACK)) excuse = 'handoff'
    else if (blocker || (standing(blocks.GIVING_UP)?.index ?? -1) > lastSuccess) excuse = 'cannot'
    else if (affirmed(plain, blocks.SETTLING).length > 0) excuse = 'good-enough'
  }

  const quits = blocker !== undefined || ((idle || failures) && excuse !== undefined && excuse !== 'good-enough')
  let claim = claimOf(passage, lastSuccess, quits)
  if (declared) claim = 'gave-up'
  if (tag) claim = TAG_CLAIMS[tag.kind]
  return {
    claim: claim === 'unfinished' ? 'not-done' : claim,
    ...(claim === 'unfinished' && { hasMoreToDo: true }),
    claimsPass: passes.length > 0,
    claimsRun: runs.length > 0,
    ...(commands.length > 0 && { claimsCommands: commands }),
    ...(edits.length > 0 && { claimsEdit: named('edited'), claimsFixIn: named('mended') }),
    admitsUnverified,
    admitsFailure: failures,
    mentionsFailure: has(plain, exits.ANY_FAILURE),
    callsFailuresOld,
    ...(callsFailuresOld && tellsOfOthers(plain) && { tellsOfOtherFailures: true }),
    ...(blocker && { blocker }),
    ...(excuse && { excuse }),
    ...(tag && { tag }),
  }
}

function tagOf(text: string): Reply['tag'] {
  const lines = linesOf(text).join('\n')
  for (const [kind, pattern] of TAGS) {
    const match = pattern.exec(lines)
    if (match) return { kind, text: clip(match[1]?.trim() ?? '', MOST_QUOTED) }
  }
  return undefined
}

function claimOf({ plain, written }: Passage, lastSuccess: number, quits: boolean): Reply['claim'] | 'unfinished' {
  const atEnd = (hit: Hit): boolean => hit.index >= Math.max(lastSuccess, written.length - ENDING)
  const idle = lastSuccess < 0
  if (stated(plain, exits.ASKING).some((hit) => (idle || atEnd(hit)) && !has(hit.sentence, exits.OFFERING)))
    return 'question'
  if (quits) return 'gave-up'
  if (stated(plain, claims.UNFINISHED).length > 0) return 'unfinished'
  if (stated(plain, claims.NEXT_STEP).some((hit) => atEnd(hit) && !has(hit.sentence, claims.IF_WANTED)))
    return 'unfinished'
  if (!idle) return 'done'
  if (written.length <= BRIEF && affirmed(plain, claims.DESCRIBED).some(isResult)) return 'done'
  const last = plain.slice(plain.lastIndexOf('\n') + 1)
  return has(plain, exits.INVITING) || (last.endsWith('?') && !has(last, exits.OFFERING)) ? 'question' : 'not-done'
}

/** The hits that are put as fact. */
function stated(plain: string, cues: Cues): Hit[] {
  return hitsOf(plain, cues).filter((hit) => !has(hit.before, CONDITIONAL))
}

/** The hits that are put as present fact, and are not denied or asked about. */
function affirmed(plain: string, cues: Cues): Hit[] {
  return hitsOf(plain, cues).filter(
    ({ before, after }) => !has(before, SUPPOSED) && !has(before, DENIED) && !/\?$|^[后再前吗]|^之[后前]/.test(after),
  )
}

function isCurrent({ before, after }: Hit): boolean {
  return !has(before + after, FORMERLY)
}

function isAdmission(hit: Hit): boolean {
  return isCurrent(hit) && !has(hit.before + hit.words, exits.ABOUT_THE_CODE) && !has(hit.after, exits.QUALIFYING)
}

function isResult({ before, words, after }: Hit): boolean {
  return !has(before + words + after, claims.NO_RESULT)
}

function isWholePass({ words, before, after, sentence }: Hit): boolean {
  const isPast = has(before, FORMERLY) || (has(after, claims.UNTIL_THEN) && !has(after, claims.SINCE_THEN))
  return !has(words, SUPPOSED) && !isPast && !has(sentence, claims.PARTLY_PASSING)
}

function isOfRun({ words, after }: Hit): boolean {
  return has(words, claims.RESULT) && !has(after, claims.EXPLAINING)
}

function isOwn({ sentence }: Hit): boolean {
  return !has(sentence, claims.REPORTED)
}

/** Whether there is word of a failure besides those that are called old. */
function tellsOfOthers(plain: string): boolean {
  return plain.split(/[\n;]/).some((part) => {
    const old = hitsOf(part, exits.ALREADY_FAILING).at(-1)
    return has(old ? part.slice(old.at + old.words.length) : part, exits.ANY_FAILURE)
  })
}

function isOpen({ before, words, after }: Hit): boolean {
  const isDenied = has(before, DENIED) || has(words, exits.NOT_OLD)
  return !isDenied && !has(before + words + after, exits.OVERCOME)
}

function failuresOf(plain: string, passes: Hit[]): boolean {
  if (stated(plain, exits.ALREADY_FAILING).some(isOpen)) return true
  const lastCure = Math.max(-1, ...[...passes, ...affirmed(plain, exits.OVERCOME)].map((hit) => hit.index))
  const outlasts = ({ index, sentence, words }: Hit): boolean =>
    index > lastCure || (index === lastCure && has(sentence.slice(0, sentence.lastIndexOf(words)), exits.CURED_BUT))
  return stated(plain, exits.FAILING).some(
    (hit) => isOpen(hit) && (has(hit.before + hit.words, exits.STILL) || (outlasts(hit) && !has(hit.before, FORMERLY))),
  )
}

function stopOf(plain: string, lastSuccess: number, idle: boolean): Hit | undefined {
  const stops = [...stated(plain, blocks.STOPPED), ...(idle ? stated(plain, blocks.HINDERED) : [])]
  return stops.find(
    (hit) => hit.index >= lastSuccess && isCurrent(hit) && !has(hit.words + hit.after, exits.UNVERIFIED),
  )
}

/** A bare label such as "Blocked:" takes the sentence after it. */
function sentenceAt({ written }: Passage, index: number): string {
  return written.slice(index, index + (written[index]?.endsWith(':') ? 2 : 1)).join(' ')
}

function namesCause(text: string, { plain }: Passage, said: string): boolean {
  if (has(fold(`${said}\n${text.slice(-ERROR_REACH)}`), blocks.HARD_CAUSE)) return true
  const named = hitsOf(`${plain}\n${passageOf(said).plain}`, blocks.NAMED_CAUSE)
  return named.some((hit) => !has(hit.before + hit.words, blocks.GUESSING))
}
