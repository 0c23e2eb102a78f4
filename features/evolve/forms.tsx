/** What a person does to lessons on the settings page: moves, adding, sharing and purging. Typed text is kept as a draft. */
import {
  Button,
  type ButtonProps,
  call,
  Field,
  Loaded,
  Note,
  Row,
  refresh,
  type Text,
  useAction,
  useData,
  useDraft,
  useLang,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useRef, useState } from 'react'
import {
  ADD,
  FOLDERS,
  LESSON_PAGE,
  type LessonRow,
  type MoveOrder,
  ONE_LESSON,
  PATTERN_PAGE,
  PURGE,
  SHARE,
} from './endpoints.ts'
import type { Purge } from './purge.ts'
import { ACTIONS, type Move, movesFrom } from './states.ts'

const LABELS: Record<Move, string> = {
  accept: 'Accept',
  promote: 'Promote',
  edit: 'Edit',
  reject: 'Reject',
  rollback: 'Roll back',
}
const CANCEL: Text = { en: 'Cancel', zh: '取消' }
const EDIT_HELP: Text = {
  en: 'It serves both languages. A changed text goes back to pending.',
  zh: '该文本用于两种语言；有改动时，保存后回到待审状态。',
}
const CHANGED_ELSEWHERE: Text = {
  en: 'The lesson was changed elsewhere since you began, and now reads as above. What you typed is kept.',
  zh: '你开始输入之后，这条经验已在别处被修改，当前内容见上方。你输入的文字已保留。',
}
const CLOSED_ELSEWHERE: Text = {
  en: 'The lesson has moved on elsewhere, so this no longer applies. What you typed is kept for you to copy.',
  zh: '这条经验的状态已在别处改变，此操作不再适用。你输入的文字已保留，可供复制。',
}
const NO_FOLDER: Text = {
  en: 'Open a session in the project first, so that there is a folder to write to.',
  zh: '请先在项目中打开一个会话，以便确定写入哪个目录。',
}
const shareHelp = (path: string): Text => ({
  en: `The lesson is added to .dsh/proctor.yml in ${path}. Commit the file, and it reaches colleagues and CI.`,
  zh: `经验会添加到 ${path} 的 .dsh/proctor.yml。提交该文件后，同事和 CI 也能获得它。`,
})
const PURGE_WARNING: Text = {
  en: "This erases the pattern's names and error line, and the text and notes of all its proposals. It cannot be undone. DSH's own session logs keep their copies.",
  zh: '这会清除该模式的名称和错误行，以及其所有提案的文本和备注，且无法撤销。DSH 自己的会话日志仍会保留副本。',
}

/** Takes a purge's answer. It is shown above the lists, since the purged row may leave the page or the filter. */
export type Report = (purge: Purge) => void

/** A move that takes words, as far as it is typed. It answers for the revision that was on screen when it opened. */
interface Form {
  move: Move
  words: string
  revision: number
}

/** The form that is open on a proposal. */
export const useForm = (id: string) => useDraft<Form | undefined>(`lesson:${id}`, undefined)

/** Asks where to share a lesson, and writes it there. */
function Share({ lesson: { id, revision }, close }: { lesson: LessonRow; close(answer?: Words): void }): ReactNode {
  const lang = useLang()
  const action = useAction()
  const folders = useData(FOLDERS, { id })
  const [picked, pick] = useState<string>()
  const sessionId = picked ?? folders.value?.[0]?.sessionId
  async function write(sessionId: string): Promise<void> {
    try {
      close(await call(SHARE, { id, revision, sessionId, lang }))
    } finally {
      refresh(ONE_LESSON)
    }
  }
  return (
    <Loaded data={folders}>
      {sessionId ? (
        <Field
          kind="choice"
          label={{ en: 'Project folder', zh: '项目目录' }}
          help={shareHelp(folders.value?.find((folder) => folder.sessionId === sessionId)?.path ?? '')}
          value={sessionId}
          choices={folders.value?.map((folder) => ({ value: folder.sessionId, label: folder.path }))}
          onChange={pick}
        />
      ) : (
        <Note tone="warn" text={NO_FOLDER} />
      )}
      <Note tone="bad" text={action.refusal} />
      <Row>
        <Button
          label={{ en: 'Write to the project file', zh: '写入项目文件' }}
          kind="primary"
          disabled={action.busy || !sessionId}
          onClick={() => sessionId && action.run(() => write(sessionId))}
        />
        <Button label={CANCEL} onClick={() => close()} />
      </Row>
    </Loaded>
  )
}

interface MovesProps {
  lesson: LessonRow
  send(order: Omit<MoveOrder, 'id'>): Promise<LessonRow>
}

/** A proposal's moves. Accept keeps its place once used, so that a double click cannot promote. */
export function Moves({ lesson, send }: MovesProps): ReactNode {
  const say = useSay()
  const action = useAction()
  const frame = useRef<HTMLDivElement>(null)
  const { id, status, revision, text, origin } = lesson
  const [form, setForm] = useForm(id)
  const [sharing, setSharing] = useState<{ isAsking?: boolean; answer?: Words }>({})
  const allowed = movesFrom(status)
  const show = (next?: Form, isAsking = false): Promise<boolean> =>
    action.run(() => {
      setForm(next)
      setSharing({ isAsking })
      frame.current?.focus()
    })
  const run = (order: Omit<MoveOrder, 'id' | 'revision'>) => (): unknown => {
    if (action.busy) return undefined
    frame.current?.focus()
    return action.run(async () => {
      const saved = await send({ ...order, revision })
      // The person may have typed on meanwhile.
      const isUnsent = (latest: Form): boolean => latest.move === 'edit' && latest.words !== order.words
      setForm((latest) => (latest && isUnsent(latest) ? { ...latest, revision: saved.revision } : undefined))
    })
  }
  const button = (move: Move, more?: Partial<ButtonProps>): ReactNode => {
    const ask = (): unknown => show({ move, revision, words: move === 'edit' ? say(text) : '' })
    const onClick = move === 'accept' || move === 'promote' ? run({ move }) : ask
    const label = { en: LABELS[move], zh: ACTIONS[move] }
    return <Button label={label} disabled={action.busy || !allowed.includes(move)} onClick={onClick} {...more} />
  }
  const isEdit = form?.move === 'edit'
  const isStale = form !== undefined && form.revision !== revision && !action.busy
  const save = isStale ? { en: 'Save anyway', zh: '仍然保存' } : { en: 'Save', zh: '保存' }
  const submit = form && run({ move: form.move, words: form.words })
  const buttons = form ? (
    <>
      {button(form.move, { onClick: submit, ...(isEdit ? { kind: 'primary', label: save } : { kind: 'danger' }) })}
      <Button label={CANCEL} onClick={() => show()} />
    </>
  ) : status === 'promoted' ? (
    <>
      <Button label={{ en: 'Share', zh: '共享' }} disabled={action.busy} onClick={() => show(undefined, true)} />
      {button('edit')}
      {button('rollback', { kind: 'danger' })}
    </>
  ) : (
    <>
      {button('accept', { kind: status === 'pending' ? 'primary' : undefined })}
      {button('promote', { kind: status === 'accepted' ? 'primary' : undefined })}
      {origin !== '' &&
        button('promote', {
          label: { en: 'Promote where it arose', zh: '仅在来源工作区启用' },
          onClick: run({ move: 'promote', here: true }),
        })}
      {button('edit')}
      {button('reject', { kind: 'danger' })}
    </>
  )
  function closeShare(answer?: Words): void {
    setSharing({ answer })
    frame.current?.focus()
  }
  const isSharing = sharing.isAsking && status === 'promoted'
  const isClosed = form && !allowed.includes(form.move) && !action.busy
  return (
    <div className="pr-stack" ref={frame} tabIndex={-1}>
      {form && (
        <Field
          kind={isEdit ? 'area' : 'line'}
          label={isEdit ? { en: 'New text', zh: '新文本' } : { en: 'Reason', zh: '理由' }}
          help={isEdit ? EDIT_HELP : undefined}
          value={form.words}
          refusal={action.refusal}
          autoFocus
          onEnter={submit}
          onChange={(words) => setForm((latest) => ({ ...(latest ?? form), words }))}
        />
      )}
      <Note tone="warn" text={isClosed ? CLOSED_ELSEWHERE : isStale ? CHANGED_ELSEWHERE : undefined} />
      <Note tone="bad" text={form ? undefined : action.refusal} />
      {sharing.answer && (
        <div className="pr-lines">
          <Note tone="info" text={sharing.answer} />
        </div>
      )}
      {isSharing ? <Share lesson={lesson} close={closeShare} /> : (form || allowed.length > 0) && <Row>{buttons}</Row>}
    </div>
  )
}

/** A button that opens to a form for a person's own lesson, for a `pattern` or for none. */
export function Add({ pattern, added }: { pattern?: string; added?(id: string): void }): ReactNode {
  const action = useAction()
  const frame = useRef<HTMLDivElement>(null)
  const [words, setWords] = useDraft<string | undefined>(`lesson:new:${pattern ?? ''}`, undefined)
  async function add(sent: string): Promise<void> {
    frame.current?.focus()
    const { id } = await call(ADD, { words: sent, pattern })
    setWords((latest) => (latest === sent ? undefined : latest))
    added?.(id)
    refresh(LESSON_PAGE, PATTERN_PAGE)
  }
  function cancel(): void {
    setWords(undefined)
    frame.current?.focus()
  }
  const label = pattern ? { en: 'Add a lesson for it', zh: '为它添加经验' } : { en: 'Add a lesson', zh: '添加经验' }
  return (
    <div className="pr-stack" ref={frame} tabIndex={-1}>
      {words === undefined ? (
        <Row>
          <Button label={label} onClick={() => setWords('')} />
        </Row>
      ) : (
        <>
          <Field
            kind="area"
            label={{ en: 'New lesson', zh: '新经验' }}
            help={{
              en: 'Say what to do, and when. It starts as pending, for you to accept and promote.',
              zh: '写明何时该做什么。添加后为待审状态，可再接受并启用。',
            }}
            value={words}
            refusal={action.refusal}
            autoFocus={words === ''}
            onChange={setWords}
          />
          <Row>
            <Button
              label={{ en: 'Add', zh: '添加' }}
              kind="primary"
              disabled={action.busy}
              onClick={() => action.run(() => add(words))}
            />
            <Button label={CANCEL} onClick={() => action.run(cancel)} />
          </Row>
        </>
      )}
    </div>
  )
}

/** Purges after a confirmation. Cancel takes the place of the first button, so that a double click cannot purge. */
export function PurgeButton({ id, report }: { id: string; report: Report }): ReactNode {
  const action = useAction()
  const [isAsking, setAsking] = useState(false)
  const [, setForm] = useForm(id)
  async function confirm(): Promise<void> {
    report(await call(PURGE, { id }))
    setAsking(false)
    setForm(undefined)
    refresh(ONE_LESSON, PATTERN_PAGE, LESSON_PAGE)
  }
  return (
    <div className="pr-stack">
      <Row>
        <Button
          label={isAsking ? CANCEL : { en: 'Purge', zh: '清除' }}
          disabled={action.busy}
          onClick={() => setAsking(!isAsking)}
        />
      </Row>
      {isAsking && (
        <Note tone="warn" text={PURGE_WARNING}>
          <Button
            label={{ en: 'Purge for good', zh: '永久清除' }}
            kind="danger"
            disabled={action.busy}
            onClick={() => action.run(confirm)}
          />
        </Note>
      )}
      <Note tone="bad" text={action.refusal} />
    </div>
  )
}
