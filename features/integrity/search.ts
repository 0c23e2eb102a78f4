/** Which files a search goes through, and whether it could find anything in one. */
import { readOptions } from '../_kit/shell/index.ts'
import { type Filter, type Target, targetsIn } from './touch.ts'

const anyFlag = (flags: string): RegExp => new RegExp(`^(?:${flags.split(/\s+/).join('|')})$`)

const VALUED = '-e -f -m -A -B -C -d --regexp --file --max-count --context --after-context --before-context'
const GREP_VALUED = anyFlag(`${VALUED} -D --include --exclude --exclude-dir --directories`)
const RG_VALUED = anyFlag(`${VALUED} -g -t -T -j -M -r -E --glob --iglob --type --type-not --ignore --ignore-dir
  --max-depth --replace --sort --color`)
const TYPES: ReadonlyMap<string, string> = new Map([
  ['python', 'py'],
  ['rust', 'rs'],
  ['ruby', 'rb'],
  ['markdown', 'md'],
  ['yaml', '{yml,yaml}'],
  ['js', '{js,jsx,mjs,cjs}'],
  ['ts', '{ts,tsx,mts,cts}'],
])
const MAX_PATTERN_CHARS = 2000

/** Whether a word is one of Git's pathspecs that leave files out. */
export const isExclusion = (word: string): boolean => /^:(?:[!^]|\(exclude)/.test(word)

const globOfType = (type: string): string => `*.${TYPES.get(type) ?? type}`

/** The files that `grep`, `rg`, `ag`, `ack` or `git grep` searches. `fed` means that another command names them. */
export function searched(program: string, args: readonly string[], dir: string, fed = false): Target[] {
  const isGrep = program.endsWith('grep')
  const { operands, has, values } = readOptions(args, isGrep || program === 'git' ? GREP_VALUED : RG_VALUED)
  const given = values(/^(?:-e|--regexp)$/)
  const anyText = has(/^(?:-f|--files?)$/)
  const patterns = given.length > 0 || anyText ? given : operands.splice(0, 1)
  const pathspecs = operands.filter(isExclusion)
  const paths = operands.filter((path) => !isExclusion(path))
  const globs = values(/^(?:-g|--i?glob|--include)$/)
  const isFixed = program === 'fgrep' || has(/^(?:-F|--fixed-strings)$/)
  const filter: Filter = {
    only: [...globs.filter((glob) => !glob.startsWith('!')), ...values(/^(?:-t|--type)$/).map(globOfType)],
    except: [
      ...globs.flatMap((glob) => (glob.startsWith('!') ? [glob.slice(1)] : [])),
      ...values(/^--(?:exclude|ignore)(?:-dir)?$/),
      ...values(/^(?:-T|--type-not)$/).map(globOfType),
      ...pathspecs.map((path) => path.replace(/^:(?:[!^]|\([\w,]*\))/, '')),
    ],
    patterns:
      anyText || has(/^(?:-v|--invert-match|--passthru)$/)
        ? undefined
        : patterns.map((pattern) => (isFixed ? pattern.replace(/[^\p{L}\p{N}_ \n]/gu, '.') : pattern)),
    links: has(isGrep ? /^(?:-R|--dereference-recursive)$/ : /^(?:-L|--follow)$/) ? 'all' : undefined,
    skipsIgnored: program === 'rg' && globs.length === 0 && !has(/^(?:-u|--no-ignore)/),
  }
  const recurses = !isGrep || has(/^(?:-[rRd]|--(?:dereference-)?recursive|--directories)$/)
  if (!recurses) filter.depth = 0
  const all = program === 'git' && paths.every((path) => /^(?:HEAD|main$|master$|origin\/|[\da-f]{7,40}$)/.test(path))
  return targetsIn(dir, all || (paths.length === 0 && recurses && !fed) ? ['.'] : paths, filter)
}

/** The files that `find` gives. Tests other than those on names are taken to hold. */
export function found(args: readonly string[], dir: string): Target[] {
  const rest = args.filter((arg) => !/^-[HLP]$/.test(arg))
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg))
  const roots = end < 0 ? rest : rest.slice(0, end)
  const only: string[] = []
  const except: string[] = []
  const prune = rest.lastIndexOf('-prune')
  rest.forEach((arg, at) => {
    const value = rest[at + 1] ?? ''
    if (!/^-i?(?:name|path|wholename)$/.test(arg)) return
    const list = at < prune || /^(?:!|-not)$/.test(rest[at - 1] ?? '') ? except : only
    list.push(arg.endsWith('path') ? value.replace(/^\*\//, '**/').replace(/\/\*$/, '/**') : value)
  })
  const depth = rest.includes('-empty')
    ? 0
    : rest.includes('-maxdepth')
      ? Number(rest[rest.indexOf('-maxdepth') + 1])
      : undefined
  return targetsIn(dir, roots.length > 0 ? roots : ['.'], {
    only,
    except,
    depth,
    links: args.includes('-L') ? 'all' : 'files',
  })
}

/**
 * Whether a regular expression, in any of the usual dialects, could match a line of this text. It looks only for the
 * pattern's plain words, so it errs towards yes, and never runs an expression that the model wrote.
 */
export function mayMatch(pattern: string, text: string): boolean {
  if (pattern.length > MAX_PATTERN_CHARS || /\)\\?[?*{]|\(\?(?![:i])|\\[xupP\d]|\$[\w{(]/.test(pattern)) return true
  const lower = text.toLowerCase()
  const plain = pattern
    .replace(/\(\?(?::|i[:)])|\\[[\]\\a-zA-Z]|\[\^?\]?[^\]]*\](?:(?<=:\])[^\]]*\])*/g, '.')
    .replace(/.\\?(?:[?*]|\{[\d,]*\\?\})/gu, '.')
  return plain
    .toLowerCase()
    .split(/[|\n]/)
    .some((branch) => branch.split(/[\\.^$+?*(){}<>[\]]/).every((word) => lower.includes(word)))
}
