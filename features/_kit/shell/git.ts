/** Splits a Git command at its subcommand. */

import { readArguments } from './flags.ts'
import { resolvePath } from './paths.ts'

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
