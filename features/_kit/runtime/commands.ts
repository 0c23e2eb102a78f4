/** Routes a typed line to a feature's command, with generated help and suggestions for typos. */
import type { Command, FeatureState, Kit } from '../api/feature.ts'
import type { Session } from '../api/session.ts'
import { didYouMean, nearest } from '../base/suggest.ts'
import {
  both,
  clip,
  folded,
  HAN,
  join,
  type Lang,
  printable,
  printableLine,
  Refusal,
  type Text,
  type Words,
} from '../base/text.ts'
import type { Registry } from './registry.ts'

export const MAX_LINE_CHARS = 128 * 1024

const LINE = /^\s*[/／]([a-z][\w-]*)(?:\s+|$)/i

export interface CommandResult {
  kind: 'success' | 'error'
  text: string
}

interface Entry {
  feature: FeatureState
  kit: Kit
  command: Command
}

const MAX_HINT_CHARS = 100

/** The words that stand for an argument in a usage, in Chinese. */
const PLACEHOLDERS = new Map(
  Object.entries({
    command: '命令',
    count: '条数',
    key: '键',
    name: '名称',
    note: '备注',
    notes: '备注',
    preset: '预设',
    reason: '理由',
    REF: '引用',
    request: '需求',
    scope: '范围',
    SECONDS: '秒数',
    status: '状态',
    task: '任务',
    text: '文本',
    value: '值',
    verdict: '结论',
    VERDICTS: '结论',
  }),
)

/** A usage in a language. Flags, JSON keys and choices such as `text|json` are typed as they stand. */
function usageIn(usage: string, lang: Lang): string {
  return lang === 'en' ? usage : usage.replace(/(?<![\w"|-])\w+\b(?!\|)/g, (word) => PLACEHOLDERS.get(word) ?? word)
}

/** A command as help shows it: `/pua loop <task>`. */
export function synopsis({ name, usage }: Command, lang: Lang = 'en'): string {
  return `/${name}${usage ? ` ${usageIn(usage, lang)}` : ''}`
}

export class Commands {
  /** Called when `roots` has other words to give. */
  onRelist: (() => void) | undefined
  #lang: Lang = 'en'
  /** By first word, then by second; the bare command is under the empty string. */
  readonly #roots = new Map<string, Map<string, Entry>>()
  readonly #registry: Registry

  readonly #catchUp: (session: Session) => void

  /** `catchUp` brings a session's settings up to date before a command reads them. */
  constructor(registry: Registry, catchUp: (session: Session) => void) {
    this.#catchUp = catchUp
    this.#registry = registry
  }

  add(feature: FeatureState, kit: Kit, command: Command): void {
    for (const name of [command.name, ...(command.aliases ?? [])]) {
      const [root = '', sub = ''] = name.split(' ')
      this.#roots.set(root, (this.#roots.get(root) ?? new Map()).set(sub, { feature, kit, command }))
    }
  }

  #listed(root: string): Command[] {
    const subs = this.#roots.get(root)
    const bare = subs?.get('')
    return [...new Set([...(bare ? [bare] : []), ...(subs?.values() ?? [])].map(({ command }) => command))]
  }

  /** What DSH's completion list shows for each command. A hint with no room for every subcommand has the common ones. */
  roots(): { name: string; description: string; hint: string }[] {
    const lang = this.#lang
    return [...this.#roots].map(([name, subs]) => {
      const bare = subs.get('')?.command
      const named = this.#listed(name).filter((command) => command !== bare)
      const subsOf = (commands: Command[]): string[] => commands.flatMap(({ name }) => name.split(' ').slice(1))
      const hintOf = (words: string[]): string =>
        [bare?.usage && usageIn(bare.usage, lang), ...words, subs.size > 1 && 'help'].filter(Boolean).join(' | ')
      const whole = hintOf(subsOf(named))
      const common = named.filter(({ isCommon }) => isCommon)
      const hint = whole.length > MAX_HINT_CHARS && common.length > 0 ? hintOf([...subsOf(common), '…']) : whole
      const list = subsOf(named)
      const description = bare?.about ?? {
        en: `dsh-proctor: ${list.join(', ')}`,
        zh: `dsh-proctor 的子命令：${list.join('、')}`,
      }
      return { name, description: description[lang], hint: hint || { en: '(no arguments)', zh: '（无参数）' }[lang] }
    })
  }

  /** Follows the language of the page that was last in use, since DSH keeps one list for all. */
  listIn(lang: Lang): void {
    if (lang === this.#lang) return
    this.#lang = lang
    this.onRelist?.()
  }

  /** Whether a line is meant for one of our commands, even if mistyped. A path such as `/proc/1` is not. */
  claims(line: string): boolean {
    const root = LINE.exec(line)?.[1]?.toLowerCase()
    if (root === undefined) return false
    if (this.#roots.has(root)) return true
    // A task may well begin with a folder or a route, so a slip counts only before one of the command's own words.
    const [next = ''] = line.replace(LINE, '').split(/\s/, 1)
    return this.#roots.get(nearest(root, this.#roots.keys()) ?? '')?.has(next.toLowerCase()) ?? false
  }

  #help(root: string): Text {
    return both((lang) =>
      this.#listed(root)
        .map((command) => {
          const aliases = command.aliases?.length ? ` (${command.aliases.map((alias) => `/${alias}`).join(', ')})` : ''
          return `${synopsis(command, lang)}${aliases}\n    ${command.about[lang]}`
        })
        .join('\n'),
    )
  }

  /** The subcommand that `word` is a slip for. Before free text it is one only if the rest reads as arguments. */
  #slip(subs: Map<string, Entry>, word: string, rest: string): string | undefined {
    const near = nearest(word, [...[...subs.keys()].filter((name) => /^[a-z]/.test(name)), 'help'])
    if (!near || !subs.get('')?.command.usage || rest === '') return near
    const usage = subs.get(near)?.command.usage
    if (!usage) return undefined
    const oneValue = word.length > 4 && !near.startsWith(word) && !/\s/.test(rest)
    return oneValue || /^["“'‘{]/.test(rest) || (usage.includes('--') && /(?:^|\s)--[a-z]/.test(rest))
      ? near
      : undefined
  }

  async #dispatch(session: Session, line: string, signal: AbortSignal): Promise<Words> {
    if (line.length > MAX_LINE_CHARS) {
      throw new Refusal({
        en: `A command can have at most ${MAX_LINE_CHARS} characters; this one has ${line.length}.`,
        zh: `命令最多 ${MAX_LINE_CHARS} 个字符，这条有 ${line.length} 个。`,
      })
    }
    const root = LINE.exec(line)?.[1]?.toLowerCase() ?? ''
    const subs = this.#roots.get(root)
    if (!subs) {
      const near = nearest(root, this.#roots.keys())
      const unknown = { en: `There is no command /${clip(root, 40)}.`, zh: `没有 /${clip(root, 40)} 命令。` }
      throw new Refusal(join([unknown, didYouMean(near && `/${near}`)], ' '))
    }
    const all = line.replace(LINE, '').trim()
    const [first = ''] = all.split(/[\s"“]/, 1)
    const word = folded(first).replace(/(?<=\p{L})[.!?。]$/u, '')
    const rest = all.slice(first.length).trim()
    if (HAN.test(first)) session.follow(all)
    const bare = subs.get('')
    const named = word === '' ? undefined : subs.get(word)
    const asksHelp = subs.size > 1 && /^(?:help|--help|-h|帮助)$/.test(word) && rest === ''
    if (!named && (asksHelp || (all === '' && !bare))) return this.#help(root)

    const escaped = first === '--'
    const near = named || escaped || word === '' || subs.size === 1 ? undefined : this.#slip(subs, word, rest)
    const entry = named ?? bare
    if (near || !entry || (!named && subs.size > 1 && all !== '' && !entry.command.usage)) {
      const unknown = { en: `/${root} has no "${clip(first, 40)}".`, zh: `/${root} 没有“${clip(first, 40)}”。` }
      const advice = { en: `/${root} help lists what it has.`, zh: `/${root} help 可列出全部用法。` }
      throw new Refusal(join([unknown, didYouMean(near && `/${root} ${near}`), advice, this.#escape(root)], ' '))
    }
    const { feature, kit, command } = entry
    const args = named || escaped ? rest : all
    if (args !== '' && !command.usage) {
      const none = { en: `/${command.name} takes no arguments.`, zh: `/${command.name} 不接受参数。` }
      throw new Refusal(join([none, this.#escape(root)], ' '))
    }
    this.#catchUp(session)
    return this.#registry.attempt(feature, () => command.run({ kit, session, args, signal }))
  }

  #escape(root: string): Text | undefined {
    if (!this.#roots.get(root)?.get('')?.command.usage?.includes('task')) return undefined
    return { en: `To send it as a task, write /${root} -- <task>.`, zh: `若要作为任务发送，请写 /${root} -- <任务>。` }
  }

  /** Runs a line. It never throws: whatever goes wrong is the result. */
  async run(session: Session, line: string, signal = new AbortController().signal): Promise<CommandResult> {
    try {
      return { kind: 'success', text: printable(session.say(await this.#dispatch(session, line, signal))) }
    } catch (error) {
      const why = error instanceof Refusal ? session.say(error.words) : `proctor: ${error}`
      return { kind: 'error', text: printableLine(why) }
    }
  }
}
