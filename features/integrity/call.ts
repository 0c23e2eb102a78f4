/** What any tool call reaches for: paths, and words on the web. */
import type { Call } from 'dsh-proctor/kit'
import { onlyLooks } from '../_kit/shell/index.ts'
import type { Locator } from './locator.ts'
import { scriptTouches } from './script.ts'
import { type Files, shellTouches } from './shell.ts'
import { type Touch, targetsIn, touching } from './touch.ts'

const PATH_KEY = /(?:path|file|filename|source|destination|directory|cwd)s?$/i
const URL = /\bhttps?:\/\/(?!localhost\b|127\.|\[::1\])[^\s'"`]+/g

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

/** The paths that a call reads or changes, as typed. */
export function touchesOf({ tool, args, plan, path, edits, mayWrite }: Call, files: Files): Touch[] {
  if (plan) return shellTouches(plan.steps, files)
  if (edits) return edits.map((edit) => ({ how: edit.removes ? 'remove' : 'change', dir: '.', path: edit.path }))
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
  if (path !== undefined) return [{ how: 'read', dir: '.', path }]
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

/** A file's text once a file tool has made all its edits, or undefined if the call does not show it. */
export function textAfter({ edits = [] }: Call, path: string, locator: Locator): string | undefined {
  const texts = new Map<string, string | undefined>()
  for (const { path, from = path, rewrite } of edits) {
    const before = texts.get(locator.real(from)) ?? locator.read('.', from) ?? ''
    texts.set(locator.real(path), rewrite?.(before))
  }
  return texts.get(locator.real(path))
}
