/** Reads a task for what is asked, however long or short the message is. */
import { hitsOf, passageOf } from './words/cues.ts'

export type Topic =
  | 'debugging'
  | 'feature'
  | 'review'
  | 'research'
  | 'architecture'
  | 'performance'
  | 'deployment'
  | 'testing'
  | 'simplification'
  | 'planning'
  | 'ux'
  | 'multi-agent'
  | 'process'
  | 'stuck'

/** What a task asks for. */
export interface Task {
  intent: 'build' | 'fix' | 'other'
  complex: boolean
  /** The few words of the message that decided. */
  reasons: string[]
  topic: Topic | undefined
}

const FIX = [/\b(?:fix|bug|debug|fails?|broken|crash\w*|wrong)\b|修|报错|不对|失败/]
const BUILD = [/\b(?:add|create|build|write|implement|make)\b|写|加|实现|生成|做/]
const HARD = [
  /\b(?:architecture|distributed|migrate|race|deadlock|leak|multi-tenant)\b|架构|分布式|迁移|死锁|泄漏|多租户/,
]

/** Reads a task, in English or Chinese. */
export function readTask(text: string): Task {
  const { plain } = passageOf(text)
  const [fix, build, hard] = [FIX, BUILD, HARD].map((cues) => hitsOf(plain, cues)[0]?.words)
  return {
    intent: fix ? 'fix' : build ? 'build' : 'other',
    complex: hard !== undefined,
    reasons: [fix ?? build, hard].filter((words) => words !== undefined),
    topic: fix ? 'debugging' : build ? 'feature' : undefined,
  }
}
