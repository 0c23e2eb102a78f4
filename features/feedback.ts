/**
 * Local feedback: a reminder every few PUA turns, `/pua survey` to answer it, and `/pua offline` to silence it.
 *
 * Answers stay in the plugin's store. The model sees nothing. Cost: no tokens and no requests.
 */
import {
  type Command,
  type CommandInput,
  clip,
  join,
  type Kit,
  oneLine,
  plural,
  pua,
  Refusal,
  type Session,
  type Setting,
  type Text,
  Type,
  unquote,
} from 'dsh-proctor/kit'
import { putValue } from './_kit/base/index.ts'

export const settings = {
  offline: {
    key: 'pua.offline',
    schema: Type.Boolean({ default: false }),
    panel: 'verification',
    label: { en: 'Offline', zh: '离线' },
    help: {
      en: 'Silence the feedback reminder. The plugin sends nothing anywhere either way.',
      zh: '关闭反馈提醒。无论是否开启，插件都不会向外发送任何内容。',
    },
  },
  feedbackFrequency: {
    key: 'pua.feedbackFrequency',
    schema: Type.Integer({ default: 5, minimum: 0, maximum: 9999 }),
    panel: 'verification',
    label: { en: 'Feedback reminder', zh: '反馈提醒' },
    help: {
      en: "A session's PUA turns between reminders; 0 is never.",
      zh: '一个会话每完成多少个 PUA 回合提醒一次，0 表示不提醒。',
    },
  },
} satisfies Record<string, Setting>

interface Answer {
  rating: number
  note: string
  /** The settings that it was given under. */
  flavor?: string
  mode?: string
}

const MAX_NOTE_CHARS = 1000
const SHOWN = 5
/** `4`, `4/5` or `4分`, but not the start of `45`, `4.5` or `4/10`. */
const RATING =
  /^(?:quick\s+)?([1-5１-５])(?:\s?[/／]\s?[5５])?(?![\d０-９a-z]|[.,．][\d０-９]|\s?[/／]\s?[\d０-９])(?:\s?[分星](?!\p{L}))?[\s,.:;!，。：；！、-]*/iu

const REMINDER: Text = {
  en: 'How is PUA doing? /pua survey keeps your rating on this machine; /pua offline silences this reminder.',
  zh: 'PUA 用得怎么样？/pua survey 可在本机记下你的评分，/pua offline 可关闭此提醒。',
}
const QUICK: Text = {
  en: 'From 1 (it got in the way) to 5 (it saved the task), how much did PUA help? Answer with /pua survey <1-5>',
  zh: 'PUA 帮了多少忙？1 分是添乱，5 分是救场。请用 /pua survey <1-5> 作答',
}
const MORE: Text = {
  en: 'After the number you can add a note: Did it catch a real fault? Was any alarm false? Did the tone suit you?\nAnswers stay on this machine.',
  zh: '数字后面可以加备注：它抓到过真问题吗？有没有误报？语气合适吗？\n回答只保存在本机。',
}

/** The answers so far: their mean, and the latest few. */
function summary(kit: Kit): Text | undefined {
  const answers = Object.entries(kit.store.values('survey') as Record<string, Answer>).sort(([a], [b]) =>
    a < b ? 1 : -1,
  )
  if (answers.length === 0) return undefined
  const mean = (answers.reduce((sum, [, { rating }]) => sum + rating, 0) / answers.length).toFixed(1)
  const latest = answers
    .slice(0, SHOWN)
    .map(([key, { rating, flavor, mode, note }]) =>
      [key.slice(0, 10), `${rating}/5`, flavor, mode, oneLine(note, 200)].filter(Boolean).join(' · '),
    )
  const head = {
    en: `${plural(answers.length, 'answer')}, mean ${mean}:`,
    zh: `共 ${answers.length} 份回答，平均 ${mean} 分：`,
  }
  return join([head, ...latest], '\n  ')
}

/** Takes the reminder down, and starts the count to the next one again. */
function dismiss(session: Session): void {
  session.notices.dismiss(REMINDER)
  session.remember('unrated', 0)
}

function record({ kit, session, args }: CommandInput): Text {
  const typed = unquote(args)
  const [matched, digit] = RATING.exec(typed) ?? []
  if (!matched || !digit) {
    const shown = clip(args, 40)
    throw new Refusal({
      en: `An answer starts with a whole number from 1 to 5, not "${shown}". To send a task, write /pua -- <task>.`,
      zh: `回答应以 1 到 5 的整数开头，而不是“${shown}”。若要发送任务，请写 /pua -- <任务>。`,
    })
  }
  const note = unquote(typed.slice(matched.length))
  if (note.length > MAX_NOTE_CHARS) {
    throw new Refusal({
      en: `A note can have at most ${MAX_NOTE_CHARS} characters; this one has ${note.length}.`,
      zh: `备注最多 ${MAX_NOTE_CHARS} 个字符，这条有 ${note.length} 个。`,
    })
  }
  const { flavor, mode } = session.shared('voice') ?? {}
  const answer: Answer = { rating: Number(digit.normalize('NFKC')), note, flavor, mode }
  kit.store.transaction((sql) => {
    const number = Object.keys(kit.store.values('survey')).length
    putValue(sql, 'survey', `${new Date().toISOString()} ${number}`, answer)
  })
  dismiss(session)
  return join([{ en: 'Saved on this machine.', zh: '已保存在本机。' }, summary(kit)])
}

export function apply(kit: Kit): void {
  kit.on('end', (session, how) => {
    if (how !== 'completed' || kit.host.headless || session.isSubagent || !session.get(pua.enabled)) return
    const every = session.get(settings.feedbackFrequency)
    if (every === 0 || session.get(settings.offline) || session.shared('voice')?.isPlain) return
    const turns = (session.recall<number>('unrated') ?? 0) + 1
    if (turns >= every) session.notify(REMINDER)
    session.remember('unrated', turns >= every ? 0 : turns)
  })
}

export const commands: Command[] = [
  {
    name: 'pua survey',
    usage: '[quick | <1-5> [note]]',
    about: { en: 'Rate PUA. The answer stays on this machine.', zh: '给 PUA 评分，回答只保存在本机。' },
    run(input) {
      if (input.args === '') return join([QUICK, MORE, summary(input.kit)])
      return /^(?:quick|快速)$/i.test(input.args) ? QUICK : record(input)
    },
  },
  {
    name: 'pua offline',
    about: { en: 'Silence the feedback reminder in this session.', zh: '关闭本会话的反馈提醒。' },
    run({ session }) {
      session.set({ [settings.offline.key]: true })
      dismiss(session)
      return {
        en: 'Feedback reminders are off in this session. For every session: /proctor config pua.offline true',
        zh: '本会话已关闭反馈提醒。若要对所有会话生效：/proctor config pua.offline true',
      }
    },
  },
]
