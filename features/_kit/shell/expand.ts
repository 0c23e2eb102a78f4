/** The values of a command's words and redirects, as far as its own text shows them. */

import type { Command, Redirection, Word, WordPart } from 'unbash'
import type { Step } from './step.ts'

type Variables = ReadonlyMap<string, string>

const DEVICE = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d)$/

/** Whether part of a word is only known when the command runs. */
export function isDynamic(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.some(isDynamic)
  return part.type.endsWith('Expansion') || part.type === 'ProcessSubstitution'
}

/** A word's value, with the variables that the command itself set filled in. */
export function expand(word: Word, variables: Variables): string {
  if (variables.size === 0 || !word.parts) return word.value
  const value = (part: WordPart): string => {
    if (part.type === 'DoubleQuoted') return part.parts.map(value).join('')
    if ('value' in part) return part.value
    return variables.get(/^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? '') ?? part.text
  }
  return word.parts.map(value).join('')
}

/** The arguments that a word becomes: an unquoted variable may hold several. */
export function fields(word: Command['args'][number], variables: Variables): string[] {
  if (word.type === 'Assignment') return [word.text]
  const value = expand(word, variables)
  return value !== word.value && /^\$\w+$/.test(word.text) ? value.split(' ', 20).filter(Boolean) : [value]
}

/** What a command's redirects mean for its step. */
export function redirections(redirects: readonly Redirection[], variables: Variables): Partial<Step> {
  const result: Pick<Step, 'reads' | 'writes' | 'script' | 'stdout' | 'stderr'> = { reads: [], writes: [] }
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      result.script = redirect.body.text
      continue
    }
    const target = redirect.target ? expand(redirect.target, variables) : ''
    const { operator, descriptor } = redirect
    const isCopy = operator.endsWith('&') && /^[\d-]$/.test(target)
    const isFile = !isCopy && !DEVICE.test(target)
    if (operator === '<<<') result.script = target
    else if (isFile && operator.startsWith('<')) result.reads.push(target)
    if (!operator.includes('>')) continue
    if (isFile) result.writes.push(target)
    const stream = descriptor?.type === 'FileDescriptor' ? descriptor.value : 1
    if (stream === 2) result.stderr = isCopy ? '&1' : target
    else if (stream === 1 && !isCopy) result.stdout = target
    if (operator.startsWith('&')) result.stderr = '&1'
  }
  return result
}
