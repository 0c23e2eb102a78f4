/**
 * Every receipt, found by verdict and workspace.
 *
 * The person gets `/proctor history`, and on the Proctor page the counts of the verdicts, which open to their receipts.
 * The model sees nothing. Cost: none.
 */
import {
  type Command,
  clip,
  join,
  type Kit,
  oneLine,
  type Page,
  parseArguments,
  plural,
  Refusal,
  type Text,
  Type,
} from 'dsh-proctor/kit'
import { totalsOf } from './_kit/api/index.ts'
import { didYouMean, folded, minuteOf, nearest, sentences } from './_kit/base/index.ts'
import { KINDS, type Kind, LINES, type Line, NO_RECEIPTS, OVERVIEW, WHOLE } from './history/endpoints.ts'
import { findLines, findReceipt, findWorkspaces } from './history/queries.ts'
import { CSS, History, TITLE } from './history/views.tsx'

const SHOWN = 30

function readKind(typed: string): Kind | undefined {
  const word = folded(typed)
  const kinds = Object.keys(KINDS) as Kind[]
  const kind = kinds.find((one) => one === word || KINDS[one].zh === word)
  if (kind || !word) return kind
  const problem = {
    en: `There is no verdict "${clip(typed, 40)}". Give one of ${kinds.join(', ')}.`,
    zh: `没有“${clip(typed, 40)}”这种结论。可用：${kinds.join('、')}。`,
  }
  throw new Refusal(sentences(problem, didYouMean(word === 'all' ? '--all' : nearest(word, kinds))))
}

function describe({ at, kind, turn, files, why, workspace, session }: Line, isOfAll: boolean): Text {
  const head = [
    minuteOf(at),
    KINDS[kind],
    { en: plural(files, 'file'), zh: `${files} 个文件` },
    isOfAll && workspace && oneLine(workspace, 60),
    isOfAll && oneLine(session, 60),
    turn > 0 && { en: `turn ${turn}`, zh: `第 ${turn} 回合` },
  ]
  return join([join(head, ' · '), why], '\n    ')
}

export function apply(kit: Kit): void {
  const { store } = kit
  kit.rpc(OVERVIEW, Type.Object({}), () => ({
    counts: totalsOf([store.totals()]).verdicts,
    workspaces: findWorkspaces(store),
  }))
  const query = Type.Object({
    kind: Type.Optional(Type.Union((Object.keys(KINDS) as Kind[]).map((kind) => Type.Literal(kind)))),
    workspace: Type.Optional(Type.String({ maxLength: 64 })),
    search: Type.String({ maxLength: 0 }),
    offset: Type.Integer({ minimum: 0, maximum: 1e6 }),
    limit: Type.Integer({ minimum: 1, maximum: 100 }),
  })
  kit.rpc(LINES, query, ({ kind, workspace, offset, limit }) => findLines(store, { kind, workspace }, offset, limit))
  kit.rpc(WHOLE, Type.Object({ id: Type.String({ pattern: '^\\d{1,15}$' }) }), ({ id }) => findReceipt(store, id))
}

export const commands: Command[] = [
  {
    name: 'proctor history',
    usage: '[verdict] [--all]',
    about: {
      en: "List this session's receipts, or with --all every session's, newest first.",
      zh: '列出本会话的回执（--all 列出所有会话的），最新的在前。',
    },
    async run({ kit, session, args }) {
      const { text, flags } = parseArguments(args, { all: 'switch' })
      const isOfAll = 'all' in flags
      await kit.settled()
      const filter = { kind: readKind(text), session: isOfAll ? undefined : session.subject }
      const { rows, total } = findLines(kit.store, filter, 0, SHOWN)
      const more = total - rows.length
      const elsewhere = { en: '--all looks in every session.', zh: '加上 --all 可查看所有会话。' }
      const older = {
        en: `And ${more} older; the Proctor page in Settings lists them all.`,
        zh: `另有 ${more} 条更早的，可在“设置”的 Proctor 页面查看全部。`,
      }
      return total === 0
        ? sentences(NO_RECEIPTS, !isOfAll && elsewhere)
        : join([...rows.map((row) => describe(row, isOfAll)), more > 0 && older])
    },
  },
]

export function ui(page: Page): void {
  page.style(CSS)
  page.block({ order: 5, title: TITLE }, History)
}
