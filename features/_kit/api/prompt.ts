/** The system prompt as DSH assembles it, in parts that can be shown. */
import type { Text } from '../base/text.ts'
export interface Part {
  name: string
  text: string
  /** An estimate. */
  tokens: number
}

export interface Prompt {
  /** In the order sent. Empty sections are left out, as DSH leaves them out. */
  sections: Part[]
  /** What a complete persona removed. */
  dropped: Part[]
  /** The runtime context, which travels as a message. */
  contexts: Part[]
  tools: { names: string[]; tokens: number }
  warnings: Text[]
  /** What this view cannot know. */
  caveat?: Text
}

/** The names and places of a host's own sections. */
export interface Vocabulary {
  /** The persona is a prefix and a suffix, not one text. */
  split: boolean
  persona: string[]
  orders: Map<string, number>
}

/** What the name of each of our sections begins with. */
export const OURS = 'proctor:'

/** An estimated size: `~120 tokens`. */
export function size(tokens: number): Text {
  return { en: `~${tokens} tokens`, zh: `约 ${tokens} token` }
}

/** The estimated size of several parts together. */
export function totalSize(parts: readonly { tokens: number }[]): Text {
  return size(parts.reduce((sum, { tokens }) => sum + tokens, 0))
}
