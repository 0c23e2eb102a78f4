/** Splits a Git command at its subcommand. */

import { readArguments, readOptions } from './flags.ts'
import { resolvePath } from './paths.ts'
import type { Step } from './step.ts'

export interface GitCommand {
  /** The folder that it runs in, after each `-C`. */
  dir: string
  /** The subcommand; empty if there is none. */
  name: string
  rest: string[]
  /** No option before the subcommand can make it run another program, or work on another tree. */
  isPlain: boolean
}

const VALUED = /^(?:-[Cc]|--git-dir|--work-tree|--namespace)$/
const PLAIN_FLAG = /^(?:-[CP]|--no-pager|--no-optional-locks|--version)$/
/** Most of Git's settings can name a program to run; these cannot. */
const PLAIN_CONFIG = /^(?:color\.\w+=\w+|core\.(?:quotepath=\w+|pager=cat|fsmonitor=false))$/i

/** Reads the arguments of `git`, started in the folder `start`. */
export function splitGit(args: readonly string[], start = '.'): GitCommand {
  const command: GitCommand = { dir: start, name: '', rest: [], isPlain: true }
  for (const { flag, value, at } of readArguments(args, (name) => VALUED.test(name))) {
    if (flag === undefined) return { ...command, name: value, rest: args.slice(at + 1) }
    if (flag === '-C') command.dir = resolvePath(command.dir, value ?? '.')
    command.isPlain &&= flag === '-c' ? PLAIN_CONFIG.test(value ?? '') : PLAIN_FLAG.test(flag)
  }
  return command
}

/** Commits whose changes a command may bring into a working tree, with no move of HEAD to say so. */
export interface Intake {
  dir: string
  /** As Git is told it: a name, or for a pick also a range. */
  ref: string
  /** A pick brings what a commit changed, and a merge all since the two histories parted. */
  isPick: boolean
}

const MERGE_VALUED = /^(?:-[mXsF]|--(?:mainline|message|strategy|strategy-option|file))$/

/** What a step may bring in by a squash, a cherry-pick, or a merge that stops before its commit. */
export function intakesOf({ program, args, dir: start }: Step): Intake[] {
  const { name, rest, dir } = splitGit(program === 'git' ? args : [], start)
  if (!/^(?:merge|pull|cherry-pick)$/.test(name)) return []
  const options = readOptions(rest, MERGE_VALUED)
  if (name === 'cherry-pick') return options.operands.map((ref) => ({ dir, ref, isPick: true }))
  const refs = !options.has(/^--squash$/) ? ['MERGE_HEAD'] : name === 'pull' ? ['FETCH_HEAD'] : options.operands
  return refs.map((ref) => ({ dir, ref, isPick: false }))
}
