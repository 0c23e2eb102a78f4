/** Path arithmetic for shell text, which may be POSIX or Windows whatever the host is. Never touches the disk. */

import { posix } from 'node:path'

/** Whether a forward-slash path starts at a root, a drive or the home folder. */
export function isAbsolute(path: string): boolean {
  return /^(?:\/|[a-z]:(?:\/|$)|~(?:\/|$))/i.test(path)
}

/** Whether part of a path is only known when the command runs. */
export function isComputed(path: string): boolean {
  return /\$[\w{(]|`/.test(path)
}

/** A path as seen from `dir`, with forward slashes; made relative to `root` when it lies inside. */
export function resolvePath(dir: string, path: string, root?: string): string {
  const typed = path.replaceAll('\\', '/')
  const joined = posix.normalize(isAbsolute(typed) ? typed : `${dir}/${typed}`)
  const resolved = joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined
  if (root === undefined) return resolved
  const base = resolvePath('.', root)
  const full = resolvePath(base, resolved)
  const fold = (text: string): string => (base[1] === ':' ? text.toLowerCase() : text)
  if (fold(full) === fold(base)) return '.'
  const prefix = base.endsWith('/') ? base : `${base}/`
  return fold(full).startsWith(fold(prefix)) ? full.slice(prefix.length) : full
}

/** The last part of a POSIX or Windows path. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
}

/** Whether a resolved path is in the system's folder for temporary files. */
export function isTemporary(path: string): boolean {
  return /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)(?:\/|$)|\/AppData\/Local\/Temp(?:\/|$)|^\$\{?(?:TMPDIR|env:TE?MP)/i.test(
    path,
  )
}

/** Whether a program as typed is the system's own, and not a file of the project that has the same name. */
export function isSystemProgram(path: string): boolean {
  return /^(?:(?:\/usr)?\/bin\/)?[^/\\]*$/.test(path)
}
