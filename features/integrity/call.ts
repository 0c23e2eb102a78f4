/** What any tool call reaches for: paths, and words on the web. */
import type { Call } from 'dsh-proctor/kit'
import { onlyLooks } from '../_kit/shell/index.ts'
import { scriptTouches } from './script.ts'
import { type Files, shellTouches } from './shell.ts'
import { type Touch, targetsIn, touching } from './touch.ts'

const PATH_KEY = /(?:path|file|filename|source|destination|directory|cwd)s?$/i
const URL = /\bhttps?:\/\/(?!localhost\b|127\.|\[::1\])[^\s'"`]+/g

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

/** The paths that a call reads or changes, as typed. */
export function touchesOf({ tool, args, plan, path, mayWrite }: Call, files: Files): Touch[] {
  if (plan) return shellTouches(plan.steps, files)
  if (tool === 'run_code') return mayWrite ? scriptTouches(strings(args.code).join(), '.') : []
  if (tool === 'glob') {
    const base = strings(args.pattern).map((pattern) => pattern.split(/[*?[{]/, 1)[0] || '.')
    return touching('list', targetsIn(path ?? '.', base))
  }
  if (tool === 'grep') {
    const only = strings(args.include)
    const within = { only, patterns: strings(args.pattern), skipsIgnored: only.length === 0 }
    return [{ how: 'read', dir: '.', path: path ?? '.', within }]
  }
  if (path !== undefined) return [{ how: mayWrite ? 'change' : 'read', dir: '.', path }]
  // Another plugin's tool is known only by its own name and those of its arguments.
  const paths = Object.entries(args).flatMap(([key, value]) => (PATH_KEY.test(key) ? strings(value) : []))
  if (/delete|remove|move|rename/i.test(tool)) return touching('remove', targetsIn('.', paths, {}))
  return touching(/write|edit|patch|replace/i.test(tool) ? 'change' : 'use', targetsIn('.', paths))
}

/** The queries and addresses that a call sends to the web. */
export function lookupsOf({ tool, args, plan }: Call): string[] {
  if (!plan) return /web|fetch|browse/i.test(tool) ? [args.query, args.queries, args.url].flatMap(strings) : []
  return plan.steps.flatMap((step) => {
    if (onlyLooks(step) || step.program === 'tee' || step.args[0] === 'commit') return []
    const line = step.args.join(' ')
    if (step.program === 'gh' && step.args[0] === 'search') return [line]
    const addresses = `${line} ${step.script ?? ''}`.match(URL) ?? []
    // These take a query in arguments of its own.
    return addresses.length > 0 && /^(?:curl|https?)$/.test(step.program) ? [line] : addresses
  })
}

/** A file's text as a file tool would leave it, or undefined for any other call. */
export function textAfter({ path, args }: Call, before: string): string | undefined {
  const [whole] = strings(args.content ?? args.file_text)
  const [old] = strings(args.old_string ?? args.old_str)
  const [replacement = ''] = strings(args.new_string ?? args.new_str)
  return path === undefined ? undefined : (whole ?? (old && before.replaceAll(old, () => replacement)))
}
