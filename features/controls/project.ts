/** The project file, as a person drafts it and trusts it. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join as joinPath } from 'node:path'
import { join, Refusal, type Session, type Text, type Words } from 'dsh-proctor/kit'
import { CHECKS, type DeclaredCheck } from '../_kit/api/index.ts'
import { messageOf, type Values, yaml } from '../_kit/base/index.ts'
import { draftChecks, PROJECT_FILE, realTarget } from '../_kit/proof/index.ts'

const DRAFT_ONLY: Text = {
  en: 'Nothing was written. /proctor init --write saves and trusts this.',
  zh: '尚未写入任何内容。运行 /proctor init --write 可保存并信任它。',
}
const NOTHING_TO_DRAFT: Text = {
  en: `No build, lint or test command was found here. Write ${PROJECT_FILE} yourself, with a line such as "verify: make check".`,
  zh: `没有找到构建、lint 或测试命令。请自行编写 ${PROJECT_FILE}，例如写一行 “verify: make check”。`,
}

/** What a project file sets, a line for each thing, with every command whole. */
export function describeAsks({ [CHECKS]: checks = [], ...others }: Values): string[] {
  const lines = (checks as DeclaredCheck[]).map(({ name, run, ...more }) => {
    const limits = Object.keys(more).length > 0 ? ` ${JSON.stringify(more)}` : ''
    return `${CHECKS}.${name} = ${JSON.stringify(run)}${limits}`
  })
  return [...lines, ...Object.entries(others).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)]
}

/** Trusts exactly these settings, and puts them in force from the next task. */
export function trust(session: Session, asks: Values): void {
  session.settings.trustProject(asks)
  session.notices.dismiss()
  session.settings.refreshProject()
}

/** Drafts a project file from the project's own scripts, and with `write`, saves and trusts it. */
export function init(session: Session, write: boolean): Words {
  const { cwd } = session
  const path = joinPath(cwd, PROJECT_FILE)
  const drafted = draftChecks(cwd)
  if (drafted.length === 0) throw new Refusal(NOTHING_TO_DRAFT)
  const text = yaml().stringify(
    { [CHECKS]: Object.fromEntries(drafted.map(({ name, run }) => [name, run])) },
    { lineWidth: 0 },
  )
  if (!write) return join([`# ${PROJECT_FILE}`, text, DRAFT_ONLY])
  try {
    if (realTarget(path) !== joinPath(realTarget(cwd), PROJECT_FILE)) throw new Error('.dsh is a link')
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text, { flag: 'wx' })
  } catch (error) {
    const why = existsSync(path) ? { en: 'it exists already', zh: '文件已存在' } : messageOf(error)
    throw new Refusal(join([{ en: `${PROJECT_FILE} was not written: `, zh: `未写入 ${PROJECT_FILE}：` }, why], ''))
  }
  trust(session, session.settings.readProject().asks ?? {})
  return join([{ en: `Wrote and trusted ${PROJECT_FILE}:`, zh: `已写入并信任 ${PROJECT_FILE}：` }, text.trimEnd()])
}
