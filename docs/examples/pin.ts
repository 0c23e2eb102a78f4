/**
 * `/pin <note>` keeps a note before the agent for the whole session, through compaction and restarts.
 *
 * The model sees each note once, and again after compaction. Cost: the notes' own tokens.
 */
import { type Command, join, type Kit, Refusal, type Session } from 'dsh-proctor/kit'

const MAX_NOTES = 10

const notesOf = (session: Session): string[] => session.recall<string[]>('pin.notes') ?? []

export function apply(kit: Kit): void {
  kit.guidance('pin', (session) =>
    notesOf(session).map((note) => session.say({ en: `The user pinned: ${note}`, zh: `用户置顶：${note}` })),
  )
}

export const commands: Command[] = [
  {
    name: 'pin',
    usage: '[note]',
    about: { en: 'Pin a note for the agent, or list the notes.', zh: '为代理置顶一条备注，或列出所有备注。' },
    run({ session, args }) {
      const notes = args ? [...notesOf(session), args] : notesOf(session)
      if (notes.length > MAX_NOTES)
        throw new Refusal({ en: `A session holds ${MAX_NOTES} notes.`, zh: `每个会话最多 ${MAX_NOTES} 条备注。` })
      session.remember('pin.notes', notes)
      return notes.length > 0 ? join(notes) : { en: 'Nothing is pinned.', zh: '没有置顶的备注。' }
    },
  },
]
