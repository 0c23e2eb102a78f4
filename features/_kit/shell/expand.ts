/** The values of a command's words and redirects, as far as its own text shows them. */

import type { Assignment, Command, CommandExpansionPart, Redirection, TestExpression, Word, WordPart } from 'unbash'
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

/** A command's assignments, name and arguments, unquoted and with nothing filled in. */
export function typedWords({ prefix, name, args }: Command): string[] {
  return [...prefix, ...(name ? [name] : []), ...args].flatMap((part) => {
    if (part.type === 'Assignment') return `${part.name}=${part.value.type === 'Word' ? part.value.value : ''}`
    return part.type === 'Word' ? part.value : []
  })
}

/** The operands and operators of a `[[ … ]]`, in order. */
export function testWords(test: TestExpression): (Word | string)[] {
  if (test.type === 'TestUnary') return [test.operator, test.operand]
  if (test.type === 'TestBinary') return [test.left, test.operator, test.right]
  if (test.type === 'TestNot') return ['!', ...testWords(test.operand)]
  if (test.type === 'TestGroup') return testWords(test.expression)
  return test.operands.flatMap((operand) => [test.operator, ...testWords(operand)]).slice(1)
}

/** The command substitution that is the whole value of a lone assignment. */
export function soleSubstitution([only, ...others]: readonly Assignment[]): CommandExpansionPart | undefined {
  const parts = only?.value.type === 'Word' && !only.index && others.length === 0 ? (only.value.parts ?? []) : []
  const [part, ...rest] = parts.flatMap((part): readonly WordPart[] =>
    part.type === 'DoubleQuoted' ? part.parts : [part],
  )
  return part?.type === 'CommandExpansion' && rest.length === 0 ? part : undefined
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
