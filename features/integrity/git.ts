/** What a Git command reads from the history, and what it overwrites in the work tree. */
import { readOptions, splitGit } from '../_kit/shell/index.ts'
import { isExclusion, searched } from './search.ts'
import { type Target, type Touch, targetsIn, touching } from './touch.ts'

const VALUED = /^(?:-[bBSGe]|--(?:source|grep|author|format|pretty|exclude))$/

/** What a Git command touches, apart from the patch that it may apply. */
export function gitTouches(args: readonly string[], start: string): Touch[] {
  const { dir, name, rest } = splitGit(args, start)
  const { operands, has } = readOptions(rest, VALUED)
  const paths = operands.filter((path) => !isExclusion(path))
  const trees = (typed: string[]): Target[] => targetsIn(dir, typed, {})
  const everything = touching('sweep', targetsIn('.', ['.'], {}))
  const forced = has(/^(?:-f|--force|--discard-changes)$/)
  switch (name) {
    case 'grep':
      return touching('read', searched('git', rest, dir))
    case 'show':
    case 'cat-file':
    case 'diff':
    case 'log':
    case 'blame':
    case 'annotate':
    case 'archive':
      return paths.flatMap((word): Touch[] => {
        const path = word.slice(word.lastIndexOf(':') + 1)
        // `HEAD:path` starts at the top of the repository, unless it begins with a dot.
        if (path !== word) return [{ how: 'read', dir: /^\.\.?\//.test(path) ? dir : '.', path }]
        return [{ how: rest.includes('--') ? 'read' : 'use', dir, path }]
      })
    case 'rm':
    case 'mv':
      return has(/^(?:-n|--dry-run|--cached)$/)
        ? []
        : touching('remove', trees(name === 'mv' ? paths.slice(0, -1) : paths))
    case 'reset':
      return has(/^--hard$/) ? everything : []
    case 'switch':
      return forced ? everything : []
    case 'clean':
      return has(/^(?:-n|--dry-run|-X)$/) ? [] : touching('sweep', trees(paths.length > 0 ? paths : ['.']))
    case 'checkout':
    case 'restore': {
      if (has(/^(?:-[bBS]|--staged|--orphan)$/) && !has(/^(?:-W|--worktree)$/)) return []
      if (forced && !rest.includes('--')) return everything
      const files = rest.includes('--') ? rest.slice(rest.indexOf('--') + 1) : paths
      // A file that the work tree lacks can be brought back from the history.
      const fetched = rest.includes('--') || name === 'restore' ? touching('list', targetsIn(dir, files)) : []
      return [...fetched, ...touching('sweep', trees(files.map((path) => (path === ':/' ? '.' : path))))]
    }
    default:
      return []
  }
}
