/** Small text files that people and agents write. */
import { closeSync, readFileSync, statSync } from 'node:fs'
import { openToRead } from './off-limits.ts'
import { Refusal } from './text.ts'

const MAX_BYTES = 1024 * 1024

/** Reads a UTF-8 file of at most 1 MiB, without its BOM. Undefined if there is no regular file at `path`. */
export function readText(path: string): string | undefined {
  let size: number
  try {
    const stat = statSync(path)
    if (!stat.isFile()) return undefined
    size = stat.size
  } catch {
    return undefined
  }
  if (size > MAX_BYTES) throw new Refusal({ en: 'it is larger than 1 MiB', zh: '文件超过 1 MiB' })
  try {
    const descriptor = openToRead(path)
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(descriptor))
    } finally {
      closeSync(descriptor)
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code?.startsWith('E') && !code.startsWith('ERR_')) {
      throw new Refusal({ en: `it cannot be read (${code})`, zh: `无法读取（${code}）` })
    }
    throw new Refusal({ en: 'it is not UTF-8; save it as UTF-8', zh: '不是 UTF-8 编码，请另存为 UTF-8' })
  }
}

/** Reads a file that is only a clue: one that cannot be read is as good as absent. */
export function peekText(path: string): string | undefined {
  try {
    return readText(path)
  } catch {
    return undefined
  }
}
