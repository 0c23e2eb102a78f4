/** The failing tests of `node --test`, in either of its reporters, and of other runners that print TAP. */

import { groupsOf, type Named, oneEach, qualified, type Reader, sections, sumOf } from './named.ts'

/** A test or suite in a report that indents children and closes each parent after them. */
interface Entry {
  indent: number
  title: string
  failed: boolean
  /** What follows its title. */
  detail: string
}

const TAP_ENTRY = /^( *)(not )?ok \d+ - (.*)\n((?:\1 {2}---\n(?:\1 {2}.*\n|\n)*)?)/gm
const SPEC_ENTRY = /^( *)([✔✖⚠▶﹣]) (.*) \(([\d.]+ms)\)( # .*)?$/gm
const SPEC_LISTED = /^(?:test at (.*):\d+:\d+\n)?✖ (?:(.*) \(([\d.]+ms)\)( # .*)?|.*)$/gm
const NODE_COUNT = /^ℹ (?:fail|cancelled) (\d+)$/gm

/** Each failed entry with the titles of its suites and itself, and whether an entry inside it failed too. */
function failures(entries: readonly Entry[]): (Entry & { path: string[]; isParent: boolean })[] {
  const open: ReturnType<typeof failures> = []
  return entries.toReversed().flatMap((entry) => {
    while ((open.at(-1)?.indent ?? -1) >= entry.indent) open.pop()
    const placed = { ...entry, path: [...open.map(({ title }) => title), entry.title], isParent: false }
    // Without its suites, which a cut has removed, it would get another name than in a whole output.
    const isRooted = (open[0] ?? entry).indent === 0
    if (entry.failed) for (const parent of open) parent.isParent = true
    open.push(placed)
    return entry.failed && isRooted ? [placed] : []
  })
}

/** A file that fails to load is reported as a test whose title is its path. */
function nameOf(file: string, path: readonly string[], local: (path: string) => string): string {
  return local(path.join()) === local(file) ? local(file) : qualified(local(file), ...path)
}

/** Node's TAP, which gives each failure's file and says whether it is only that of its children. */
export const nodeTap: Reader = (text, local) => {
  const entries = groupsOf(text, TAP_ENTRY).map(([indent = '', not, title = '', detail = '']) => ({
    indent: indent.length,
    title: title.replace(/\\([#\\])/g, '$1'),
    failed: not !== '' && detail.includes(' failureType: ') && !/ # (?:TODO|SKIP)/.test(title),
    detail,
  }))
  const failed = failures(entries)
  const names = failed
    .filter(({ detail }) => !detail.includes("failureType: 'subtestsFailed'"))
    .map(({ path, detail }) => nameOf(/^ *location: '(.*):\d+:\d+'$/m.exec(detail)?.[1] ?? '', path, local))
  const tests = failed.filter(({ detail }) => !detail.includes(" type: 'suite'"))
  // A suite whose hook failed is not counted, so only the report's first line shows that none is missing.
  const isWhole = new Set(names).size === names.length && text.includes('TAP version')
  return { names, explains: isWhole ? tests.length : undefined }
}

/** Node's own reporter. Its tree gives the suites and its closing list the files; a test's duration pairs the two. */
export const nodeSpec: Reader = (text, local) => {
  const listed = sections(text, /^✖ failing tests:$/m, /^(?:> |ℹ tests )/m)
  const failed = failures(
    groupsOf(text, SPEC_ENTRY).map(([indent = '', mark, title = '', time = '', directive]) => ({
      indent: indent.length,
      title,
      failed: (mark === '✖' || mark === '▶') && directive === '',
      // Before version 22 every suite closes with `▶`, whatever its result.
      detail: mark === '▶' ? '' : time,
    })),
  )
  // The list repeats the tree's lines unindented, so a test's first line is the one in the tree.
  const seen = Map.groupBy(failed, ({ title, detail }) => `${title} ${detail}`)
  const entries = groupsOf(listed, SPEC_LISTED).filter(([, , , directive]) => directive === '')
  const names = entries.flatMap(([file = '', title, time]) => {
    const lines = seen.get(`${title} ${time}`) ?? []
    return lines.length > 1 ? nameOf(file, lines.at(-1)?.path ?? [], local) : []
  })
  const counted = sumOf(text, NODE_COUNT)
  // The count takes in parent tests and leaves out suites, which look alike.
  const agrees = counted <= names.length + failed.filter(({ isParent }) => isParent).length
  const isListed = [...seen.values()].every((lines) => lines.length > 1 || lines[0]?.isParent || !lines[0]?.detail)
  const isWhole = new Set(names).size === entries.length && agrees && isListed
  return { names, explains: isWhole ? counted : undefined }
}

/** Flat TAP. tape counts assertions under a comment that names their test; Bats and the rest count tests. */
export function flatTap(text: string): Named {
  const isTape = /^ {4}operator: \w+$|^TAP version 13\n# /m.test(text)
  if (/ failureType: |# Subtest: /.test(text)) return { names: [], explains: 0 }
  const names: string[] = []
  let test: string | undefined
  for (const [comment, title = ''] of groupsOf(text, /^(?:# (.*)|not ok \d+ (?:- )?(.*))$/gm)) {
    if (comment) test = comment
    else if (title && (test || !isTape) && !/# (?:TODO|SKIP)/i.test(title))
      names.push((isTape && test) || title.replace(/ (?:in \d+ms|# time=.*)$/, ''))
  }
  return isTape ? { names, explains: names.length } : oneEach(names)
}
