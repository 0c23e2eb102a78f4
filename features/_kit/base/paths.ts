/** Where paths lie in relation to each other. Never touches the disk, so links must have been resolved. */
import { isAbsolute, posix, relative, sep } from 'node:path'

/** Whether an absolute path is this folder or lies below it. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path)
  return way.split(sep, 1)[0] !== '..' && !isAbsolute(way)
}

/** A path with forward slashes and the folders above it, nearest first: `a/b` gives `a/b`, `a` and `.`. */
export function upFrom(path: string): string[] {
  const parent = posix.dirname(path)
  return parent === path ? [path] : [path, ...upFrom(parent)]
}
