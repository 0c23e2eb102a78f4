/** The file that a job reads its receipt from. It describes this run, or does not exist. */
import { mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Receipt } from './receipt.ts'
import { attempt, readBytes } from './source/disk.ts'

/** Removes an earlier receipt. Anything else at the path, such as a device or a log that stdout goes to, is left. */
export function discardReceipt(path: string): void {
  const file = attempt(() => (statSync(path).isFile() ? realpathSync(path) : undefined))
  if (!file || !/^\s*\{.*"verdict"\s*:/s.test(readBytes(file)?.toString() ?? '')) return
  // In a folder that cannot be changed, the file may still be emptied.
  if (!attempt(() => [rmSync(file)])) attempt(() => writeFileSync(file, ''))
}

/** Writes a receipt as JSON, making its folder if need be. */
export function writeReceipt(path: string, receipt: Receipt): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, `${JSON.stringify(receipt, null, 2)}\n`)
}
