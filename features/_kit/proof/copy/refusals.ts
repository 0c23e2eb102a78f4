/** Why there is no copy that can be trusted. */
import { messageOf, Refusal } from '../../base/text.ts'

export const needsPosix = (): Refusal =>
  new Refusal({ en: 'A scratch copy cannot be run from PowerShell.', zh: '无法从 PowerShell 运行临时副本。' })

export const noPlace = (): Refusal =>
  new Refusal({
    en: 'No temporary folder lies outside the workspace and has a plain path. Set TMPDIR to one.',
    zh: '没有位于工作区之外且路径不含特殊字符的临时文件夹。请将 TMPDIR 设为这样的文件夹。',
  })

export const tooManyFiles = (limit: number): Refusal =>
  new Refusal({ en: `A scratch copy would hold over ${limit} files.`, zh: `临时副本的文件数将超过 ${limit}。` })

export const tooScattered = (limit: number): Refusal =>
  new Refusal({
    en: `The workspace depends on over ${limit} files and folders outside it.`,
    zh: `工作区依赖的外部文件和文件夹超过 ${limit} 个。`,
  })

export function tooLarge(limit: number): Refusal {
  const size = `${Math.floor(limit / 2 ** 20)} MB`
  return new Refusal({
    en: `A scratch copy would take more than the ${size} that it may use on this disk.`,
    zh: `临时副本将超过它在此磁盘上可用的 ${size}。`,
  })
}

export const changedSince = (path: string): Refusal =>
  new Refusal({ en: `${path} changed after the scratch copy was made.`, zh: `${path} 在临时副本建立后发生了变化。` })

export const notInCopy = (path: string): Refusal =>
  new Refusal({ en: `${path} cannot be held in a scratch copy.`, zh: `${path} 无法放入临时副本。` })

/** Any fault of the file system, such as a full disk, as a refusal. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  const why = messageOf(error)
  return new Refusal({ en: `The scratch copy could not be written: ${why}`, zh: `无法写入临时副本：${why}` })
}
