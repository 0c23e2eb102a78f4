/** The few questions put to Git itself. All only read, and none starts a program that the repository names. */
import { randomUUID } from 'node:crypto'
import { isDue, nameOf, rest } from './disk.ts'
import type { Repository } from './repository.ts'
import { type Version, versionInGit } from './version.ts'

/** A program to run, which is trusted to end soon and to write nothing. */
export interface Program {
  /** Its name and its arguments, which no shell may reinterpret. */
  argv: readonly string[]
  /** Added to the environment. */
  env: Readonly<Record<string, string>>
  input: string
  /** The most standard output that is wanted. */
  maxBytes: number
  /** Its output is no text, and is wanted in Base64. */
  isBinary?: boolean
}

/** Runs a program, and gives its standard output as UTF-8. It rejects if the program did not end or its output was cut. */
export type RunProgram = (program: Program) => Promise<{ exitCode: number; stdout: string }>

/** A file or a submodule, as a commit or the index has it. */
export interface Entry {
  /** From the repository's top. */
  name: string
  mode: string
  id: string
  version: Version
}

/** One file that differs between a commit and others. */
export interface Difference {
  /** From the repository's top. */
  name: string
  /** In each commit that it was compared with. */
  from: Version[]
  to: Version
}

/** How one commit differs from others. */
export interface Comparison {
  /** Its author, date and subject, which a rebase or a cherry-pick keeps. */
  stamp: string
  files: Difference[]
}

const MAX_OUTPUT_BYTES = 48 * 2 ** 20
const SETTINGS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.quotePath=true', 'protocol.allow=never']
/** A partial clone would fetch a missing object, over the network and by a program of its choosing. */
const ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', GIT_TERMINAL_PROMPT: '0' }
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

/** Git quotes every unusual byte of a name, so names survive a shell that decodes its output. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name
  const byte = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code)
  return nameOf(Buffer.from(name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, byte), 'latin1'))
}

function fieldsOf(line: string): { fields: string[]; name: string } {
  const [head = '', name = ''] = line.split('\t')
  return { fields: head.replace(/^:+/, '').split(' '), name: unquote(name) }
}

/** Git in one working tree. An answer is undefined when Git is missing, may not run or fails. */
export class Git {
  readonly #repository: Repository
  readonly #run: RunProgram | undefined

  constructor(repository: Repository, run: RunProgram | undefined) {
    this.#repository = repository
    this.#run = run
  }

  async #call(
    args: string[],
    lines: string[] = [],
    isBinary = false,
  ): Promise<Awaited<ReturnType<RunProgram>> | undefined> {
    const settings = SETTINGS.flatMap((setting) => ['-c', setting])
    const argv = ['git', '-C', this.#repository.top, '--no-pager', '--no-replace-objects', ...settings, ...args]
    const input = lines.map((line) => `${line}\n`).join('')
    try {
      return await this.#run?.({ argv, env: ENV, input, maxBytes: MAX_OUTPUT_BYTES, ...(isBinary && { isBinary }) })
    } catch {
      return undefined
    }
  }

  async #lines(args: string[], input?: string[]): Promise<string[] | undefined> {
    const result = await this.#call(args, input)
    return result?.exitCode === 0 ? result.stdout.split(/\r?\n/).filter(Boolean) : undefined
  }

  /** The settings that decide what Git would add, from all of its configuration files. */
  async settings(): Promise<{ excludesFile?: string; convertsLineEnds: boolean }> {
    const lines = await this.#lines(['config', '--get-regexp', '^core.(excludesfile|autocrlf)$'])
    const setting = (key: string): string | undefined =>
      lines?.findLast((line) => line.startsWith(`${key} `))?.slice(key.length + 1)
    const convertsLineEnds = /^(?:true|input|yes|on|1)$/i.test(setting('core.autocrlf') ?? '')
    return { excludesFile: setting('core.excludesfile'), convertsLineEnds }
  }

  /** The files of a commit, or with none named, of the index. */
  async files(commit?: string): Promise<Entry[] | undefined> {
    const lines = await this.#lines(commit ? ['ls-tree', '-r', commit] : ['ls-files', '--stage'])
    const files: Entry[] = []
    for (const line of lines ?? []) {
      if (isDue()) await rest()
      const { fields, name } = fieldsOf(line)
      const [mode = '', id = ''] = [fields[0], fields[commit ? 2 : 1]]
      files.push({ name, mode, id, version: versionInGit(mode, id) })
    }
    return lines && files
  }

  /** Compares the first commit of each list with the rest, or a lone commit with its parents. */
  async compare(lists: string[][]): Promise<Comparison[] | undefined> {
    const options = '--stdin -r -c --raw --root --always --no-abbrev --no-renames --no-ext-diff --no-textconv'
    const lines = await this.#lines(
      ['diff-tree', ...options.split(' '), '--format=@%at %ae %s'],
      lists.map((commits) => commits.join(' ')),
    )
    const comparisons: Comparison[] = []
    for (const line of lines ?? []) {
      if (isDue()) await rest()
      if (line.startsWith('@')) comparisons.push({ stamp: line, files: [] })
      if (!line.startsWith(':')) continue
      const { fields, name } = fieldsOf(line)
      const count = (fields.length - 1) / 2
      const from = fields.slice(0, count).map((mode, at) => versionInGit(mode, fields[count + at] ?? ''))
      const to = from.pop() ?? null
      comparisons.at(-1)?.files.push({ name, from, to })
    }
    return comparisons.length === lists.length ? comparisons : undefined
  }

  /** Whether Git runs here at all. It does not in a repository of another user's. */
  async isUsable(): Promise<boolean> {
    return (await this.#lines(['rev-parse', '--git-dir'])) !== undefined
  }

  /** The commit that a branch, a tag or any other name stands for. */
  async commit(name: string): Promise<string | undefined> {
    return (await this.#lines(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]))?.[0]
  }

  /** The commit of each branch, remote ones too, and each tag, by the name that people type. */
  async names(): Promise<[name: string, id: string][]> {
    const format = '--format=%(refname:lstrip=2) %(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)'
    const lines = await this.#lines(['for-each-ref', format, 'refs/heads', 'refs/remotes', 'refs/tags'])
    return (lines ?? []).map((line) => line.split(' ') as [string, string])
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    return (await this.#lines(['merge-base', one, other]))?.[0]
  }

  /** One content, byte for byte. */
  async bytes(id: string): Promise<Buffer | undefined> {
    const result = await this.#call(['cat-file', 'blob', id], [], true)
    return result?.exitCode === 0 ? Buffer.from(result.stdout, 'base64') : undefined
  }

  async isAncestor(commit: string, of: string): Promise<boolean | undefined> {
    const code = (await this.#call(['merge-base', '--is-ancestor', commit, of]))?.exitCode
    return code === 0 || code === 1 ? code === 0 : undefined
  }

  /** The texts of those contents that Git has, up to a size for each and for all, by id. */
  async texts(ids: string[], maxEach: number, maxAll: number): Promise<Map<string, string>> {
    let left = maxAll
    const wanted = ((await this.#lines(['cat-file', '--batch-check'], ids)) ?? []).flatMap((line) => {
      const [id = '', type, size] = line.split(' ')
      if (type !== 'blob' || Number(size) > Math.min(maxEach, left)) return []
      left -= Number(size)
      return id
    })
    // Decoded output cannot be cut by byte counts, so each text follows a mark that none of them can hold.
    const mark = randomUUID()
    const result = wanted.length > 0 ? await this.#call(['cat-file', `--batch=${mark}`], wanted) : undefined
    const parts = result?.exitCode === 0 ? result.stdout.split(mark).slice(1) : []
    if (parts.length !== wanted.length) return new Map()
    // PowerShell may end every line that it passes on with CRLF.
    const text = (part = ''): string => (part.startsWith('\r') ? part.replaceAll('\r\n', '\n') : part).slice(1, -1)
    return new Map(wanted.map((id, at) => [id, text(parts[at])]))
  }
}
