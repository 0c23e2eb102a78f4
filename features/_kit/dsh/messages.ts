/** DSH messages: making ours, and reading anyone's. */
import type { Block, DshSession, Message } from './types.ts'

const PLUGIN = 'proctor'

function message(text: string, source: Message['source']): Message {
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** A message in the person's name, for a task that they typed after a command. */
export function userMessage(text: string): Message {
  return message(text, { kind: 'user' })
}

/** A message in the plugin's name. From log format 4 the name is part of the kind, and the older shape is rejected. */
export function pluginMessage(session: DshSession, text: string): Message {
  return message(text, session.header.version >= 4 ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN })
}

/** Whether a plugin, by default this one, sent the message, in any shape of source. */
export function isFrom({ source }: Message, plugin = PLUGIN): boolean {
  return source.plugin === plugin || source.kind === `plugin:${plugin}` || source.kind === plugin
}

/** The text blocks of a message or a tool result, joined. */
export function textOf(content: readonly Block[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
}
