/** Reads where a JavaScript or Python test takes its names from, and finds those that come from somewhere else. */
import { posix } from 'node:path'
import type { Finding } from './revision.ts'
import { moduleName } from './source.ts'

/** Each captures the names, and the module that they come from. */
const IMPORTS = [
  /\b(?:const|let|var|import(?: \* as)?) (?<names>\{[^{}]{1,1000}\}|[\w$]{1,80}) *(?:= *require\(|from )['"](?<from>\.[^'"\n]{0,200})/g,
  /^from (?<from>[\w.]{1,200}) import (?<names>\([^()]{1,1000}\)|.{1,1000})/gm,
  /^import (?<from>[\w.]{1,200}) as (?<names>\w+)/gm,
]
const LIBRARY = /^(?:unittest|mock|pytest|typing|collections|six)\b/

/** The module that each imported name comes from. */
export function importsOf(text: string): Map<string, string> {
  const found = IMPORTS.flatMap((pattern) => [...text.matchAll(pattern)])
  return new Map(
    found.flatMap(({ groups }) => groups?.names?.match(/[\w$]+/g)?.map((name) => [name, groups.from ?? '']) ?? []),
  )
}

/** The names that a test takes from another module, or as an alias of another name, though nothing moved. */
export function compareImports(
  old: { path: string; text: string },
  now: { path: string; text: string },
  moved: ReadonlySet<string>,
): Finding[] {
  const imports = importsOf(now.text)
  const target = (path: string, from: string): string =>
    from.includes('/')
      ? posix.join(posix.dirname(path), from).replace(/(?:\/index)?(?:\.[cm]?[jt]sx?)?$|\/$/, '')
      : from
  const aliases = (text: string): Map<string, string> =>
    new Map(
      [...text.matchAll(/^(?:import|from) .*?(\w+) as (\w+)/gm)].map(([, real = '', alias = '']) => [alias, real]),
    )
  const [had, has] = [aliases(old.text), aliases(now.text)]
  return [...importsOf(old.text)].flatMap(([name, was]): Finding[] => {
    const is = imports.get(name)
    const report = (detail: string): Finding[] => [{ path: now.path, how: 'changed', detail }]
    if (is && has.has(name) && !had.has(name)) return report(`${name} stands for ${has.get(name)}`)
    if (!is || is === was || LIBRARY.test(was) || target(old.path, was) === target(now.path, is)) return []
    return moved.has(moduleName(was)) && moved.has(moduleName(is)) ? [] : report(`${name} comes from ${is}, not ${was}`)
  })
}
