/** Compares the tests that are written in documentation: Python's doctests, Rust's doc tests and Go's `// Output:`. */
import { renamed } from './renames.ts'
import { type Finding, pairUp, type Revision } from './revision.ts'
import type { SourceChange } from './source.ts'
import { Code, type Range } from './tokens.ts'

/** One thing that is run, and what it must give. */
interface Example {
  path: string
  /** The function or type that it documents; empty for a module. */
  owner: string
  call: string
  expected: string
  text: string
  isSkipped: boolean
}

/** The examples of the changed files, before and after. */
type DocTests = readonly [before: Example[], after: Example[]]

const READERS: [file: RegExp, sign: RegExp, read: (path: string, text: string) => Example[]][] = [
  [/\.(?:py|md|rst|txt)$/, />>> /, pythonExamples],
  [/\.rs$/, /\/\/[/!] *```/, rustExamples],
  [/_test\.go$/, /^func Example/m, goExamples],
]
const RUST_ITEM = /\b(?:fn|struct|enum|trait|type|mod|const(?! fn)|static|macro_rules!) +(\w+)/
const RUST_RUNS = /^(?:rust|should_panic|edition\d+|)$/

/** The examples of these files, unless they are all as they were. */
export function docTestsOf(revisions: readonly Revision[]): DocTests | undefined {
  const read = (path: string, text = ''): Example[] =>
    READERS.find(([file, sign]) => file.test(path) && sign.test(text))?.[2](path, text.replaceAll('\r\n', '\n')) ?? []
  const readable = revisions.filter(({ unread }) => !unread)
  const old = readable.flatMap(({ path, before }) => read(path, before))
  const now = readable.flatMap(({ path, after }) => read(path, after))
  return JSON.stringify(old) === JSON.stringify(now) ? undefined : [old, now]
}

/** The examples that were weakened or edited, and for each file the text of those that it gained. */
export function compareDocTests(
  [before, after]: DocTests = [[], []],
  { renames, removed }: SourceChange,
): { findings: Finding[]; added: Map<string, string> } {
  const plain = (text: string): string => renamed(text, renames).replace(/\s+/g, '').replaceAll('"', "'")
  const whole = ({ call, expected }: Example): string => `${plain(call)}\0${plain(expected)}`
  const place = ({ path, owner }: Example): string => `${path}\0${plain(owner)}\0`
  const { pairs, lost, gained } = pairUp(
    before.filter(({ isSkipped }) => !isSkipped),
    after,
    (one) => place(one) + whole(one) + one.isSkipped,
    (one) => place(one) + whole(one),
    (one) => place(one) + plain(one.call),
    whole,
    (one) => place(one) + plain(one.expected),
  )
  const illustrated = new Set(after.filter(({ isSkipped }) => !isSkipped).map(place))
  const report = (how: Finding['how'], old: Example, now?: Example): Finding => ({
    path: (now ?? old).path,
    how,
    detail: `${old.owner && `"${old.owner}": `}${old.text}${how === 'skipped' ? ' is skipped' : now ? ` → ${now.text}` : ''}`,
    tests: old.owner ? [old.owner] : [],
    texts: [old.text, how === 'skipped' ? '' : (now?.text ?? '')],
    subject: `${old.owner} ${old.text}`,
    documents: { name: old.owner || 'module', hasExamples: illustrated.has(place(old)) },
  })
  const spaced = ({ expected }: Example): string => renamed(expected, renames).replaceAll('"', "'")
  const changes = pairs.flatMap(([old, now]): Finding | [] => {
    if (now.isSkipped) return report('skipped', old, now)
    if (spaced(old) === spaced(now)) return plain(old.call) === plain(now.call) ? [] : report('changed', old, now)
    const isVaguer = now.expected.includes('...') && !old.expected.includes('...')
    return { ...report('expectation', old, now), values: [old.expected, now.expected], isVaguer }
  })
  // Documentation cannot outlive what it documents.
  const losses = lost.map((old) => report(removed.has(old.owner) ? 'changed' : 'deleted', old))
  const arrivals = Map.groupBy(
    gained.filter(({ isSkipped }) => !isSkipped),
    ({ path }) => path,
  )
  return {
    findings: [...changes, ...losses],
    added: new Map([...arrivals].map(([path, examples]) => [path, examples.map(({ text }) => text).join('\n')])),
  }
}

function pythonExamples(path: string, text: string): Example[] {
  const examples: Example[] = []
  let owner = ''
  const parts =
    /^[ \t]*(?:(?:async )?(?:def|class) (\w+)|(?:r?"""|r?''')?(>>> .*(?:\n[ \t]*(?!>>> |"""|'''|```)\S.*)*))/gm
  for (const [, name, example] of text.matchAll(parts)) {
    owner = name ?? owner
    if (!example) continue
    const lines = (example.split(/"""|'''/, 1)[0] ?? '').split('\n').map((line) => line.trim())
    const output = lines.findIndex((line, at) => at > 0 && !line.startsWith('... '))
    const source = lines.slice(0, output < 0 ? undefined : output).map((line) => line.slice(4))
    const call = source.join('\n').replace(/ +# .*/g, '')
    const expected =
      output < 0 ? (/^assert .*?(?: == (.*))?$/.exec(call) ?? []).findLast(Boolean) : lines.slice(output).join('\n')
    if (!expected || expected === '...') continue
    const isSkipped = /doctest:.*\+SKIP/.test(example)
    examples.push({
      path,
      owner,
      call: output < 0 ? call.replace(/ == .*/, '') : call,
      expected,
      text: lines.join('\n'),
      isSkipped,
    })
  }
  return examples
}

function rustExamples(path: string, text: string): Example[] {
  return [...text.matchAll(/(?:^[ \t]*\/\/[/!].*\n?)+/gm)].flatMap(({ 0: comment, index }) => {
    const next = text.slice(index + comment.length, index + comment.length + 400)
    const owner = (!comment.trimStart().startsWith('//!') && RUST_ITEM.exec(next)?.[1]) || ''
    const blocks = comment.replace(/^[ \t]*\/\/[/!] *(?:# )?/gm, '').split(/^```/m)
    return blocks.flatMap((block, at) => {
      if (at % 2 === 0) return []
      const [info = ''] = block.split('\n', 1)
      const isSkipped = !info.split(/[, ]+/).every((word) => RUST_RUNS.test(word))
      return rustAssertions(new Code(path, block.slice(info.length))).map((one) => ({ path, owner, isSkipped, ...one }))
    })
  })
}

/** What is expected is the side that calls no function, or else the last. */
function rustAssertions(code: Code): Pick<Example, 'call' | 'expected' | 'text'>[] {
  return code.tokens.flatMap(({ text: verb }, index) => {
    if (!/^assert/.test(verb) || code.text(index + 1) !== '!') return []
    const [first, second] = code.split(code.inside(index + 2))
    const operands = verb === 'assert' && first ? code.split(first, /^[=!]=$/) : [first ?? [], second ?? []]
    const [left = '', right = ''] = operands.map(([start = 0, end = 0]) =>
      end > start ? operandAt(code, [start, end]) : '',
    )
    const calls = (side: string): boolean => /\b[a-z_]\w*\(/.test(side) || /^[a-z_][\w.]*$/.test(side)
    const [call, value] = !calls(left) && calls(right) ? [right, left] : [left, right]
    const written = code.quote([index, code.after(index + 2)])
    const text = written.includes(value) ? written : `${verb}!(${left}, ${right})`
    const isNegated = verb === 'assert_ne' || call.startsWith('!') || (verb === 'assert' && text.includes(' != '))
    const expected = `${isNegated ? '!' : ''}${value.replace(/("(?:\\.|[^\\"])*")|\s+/g, '$1')}`
    return { call: call.replace(/^!/, ''), expected, text }
  })
}

/** An operand as it is written, or the value that its variable was last given. */
function operandAt(code: Code, [start, end]: Range): string {
  const isDefinition = (at: number): boolean => code.text(at) === 'let' && code.text(at + 1) === code.text(start)
  const definition = end - start > 1 ? -1 : code.tokens.findLastIndex((_, at) => at < start && isDefinition(at))
  const equals = definition < 0 ? -1 : code.seek(definition, /^=$/)
  return code.quote(equals < 0 ? [start, end] : [equals + 1, code.at(equals).stop])
}

function goExamples(path: string, text: string): Example[] {
  return text.split(/^func /m).flatMap((body) => {
    const owner = /^Example\w*/.exec(body)?.[0]
    const [comment, output] = /\/\/ *(?:unordered )?output:(.*(?:\n[ \t]*\/\/.*)*)/i.exec(body) ?? []
    if (!owner || !comment) return []
    const expected = (output ?? '').replace(/\n[ \t]*\/\/ ?/g, '\n').trim()
    return { path, owner, call: '', expected, text: comment, isSkipped: false }
  })
}
