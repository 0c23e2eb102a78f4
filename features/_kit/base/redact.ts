/** Removes secrets and home folders from text before it is stored or printed. */

import { homedir } from 'node:os'
import { literally } from './patterns.ts'
import { secrecyOf } from './secrets/names.ts'
import { MASK } from './secrets/values.ts'
import { maskSecrets } from './secrets.ts'

const PATH_START = String.raw`(?:(?<![\p{Script=Latin}\d_.~@*})\]/\\-])|(?<=file://|\\[nrt]|\[[\d;]{0,12}m|\s-[IL]))`
const USER = String.raw`[\p{L}\d_](?:[\p{L}\d_.@-]{0,62}[\p{L}\d_])?`
const HOMES = [
  String.raw`/?[A-Za-z]:[\\/]{1,8}[Uu]sers[\\/]{1,8}${USER}(?:(?: ${USER}){1,2}(?=\\))?`,
  `(?:(?:/mnt)?/[a-z]/Users|(?:/var)?/home|/Users)/${USER}`,
  '/root',
]

let home: { folder: string; pattern: RegExp } | undefined

/** Replaces secrets with `[redacted]` and home folders with `~`; ordinary text comes back as it was. */
export function redact(text: string): string {
  // One removal can bring another secret into view, as when it joins a name to a value.
  let current = text
  for (let pass = 0; pass < 8; pass++) {
    const masked = maskSecrets(current)
    const next = /[/\\]/.test(masked) ? masked.replace(homePattern(), '~') : masked
    if (next === current) return current
    current = next
  }
  return MASK
}

/** Whether redacting this text would mask a secret. A home folder is none. */
export function holdsSecret(text: string): boolean {
  return maskSecrets(text) !== text
}

/** Copies a JSON value with every string redacted, and with fields such as `password` masked whole. */
export function redactDeep<T>(value: T): T {
  if (typeof value === 'string') return redact(value) as T
  if (Array.isArray(value)) return value.map(redactDeep) as T
  if (value === null || typeof value !== 'object') return value
  const fields = Object.entries(value).map(([name, field]) => [
    redact(name),
    typeof field === 'string' && field && secrecyOf(name) === 'certain' ? MASK : redactDeep(field),
  ])
  return Object.fromEntries(fields) as T
}

function homePattern(): RegExp {
  const folder = homedir()
  if (home?.folder !== folder) {
    const parts = folder.replace(/[\\/]$/, '').split(/[\\/]/)
    const own = parts.map(literally).join(String.raw`[\\/]{1,8}`)
    const folders = parts.length > 1 ? [own, ...HOMES] : HOMES
    const end = String.raw`(?![\p{Script=Latin}\d_-]|\.\w)`
    home = { folder, pattern: new RegExp(`(?=[/\\\\]|[A-Za-z]:)${PATH_START}(?:${folders.join('|')})${end}`, 'gu') }
  }
  return home.pattern
}
