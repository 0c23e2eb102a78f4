/** Flattens a shell script into its simple commands, and says of each whether its failure would be noticed. */
import type { Command, SyntaxNode, TestExpression } from 'unbash'
import { unbash } from '../../base/libraries.ts'

export interface Step {
  /** Its assignments, name and arguments, unquoted. */
  words: string[]
  /** It never runs, or the script succeeds even if it fails. */
  masked: boolean
}

const MAX_DEPTH = 40
const FAILING = /^(?:false|fail|die|abort|error)/i

/** The steps of a script. `errexit` says whether it stops at the first failure, as under `set -e`. */
export function stepsOf(script: string, errexit: boolean): Step[] {
  const source = script.replace(/^@test .*\{/gm, 'bats_test() {')
  const steps: Step[] = []
  let stops = errexit || source !== script || /^#!\S+ -\w*e/.test(source)
  let pipefail = false

  /** Whether this code fails the script or counts a failure. */
  const fails = (node: SyntaxNode, depth: number): boolean => {
    const start = steps.length
    visit(node, false, depth)
    return steps
      .slice(start, start + 50)
      .some(({ words }) => isFailure(words) || /^\w*(?:fail|err|status|rc|code)\w*=/i.test(words[0] ?? ''))
  }

  const maskSince = (start: number, end: number): void => {
    for (const step of steps.slice(start, end)) step.masked = true
  }

  const visit = (node: SyntaxNode, masked: boolean, depth: number): void => {
    if (depth > MAX_DEPTH) return
    const start = steps.length
    if (node.type === 'Command') {
      const words = wordsOf(node)
      if (words[0] === 'set' && words.some((word) => /^[-+][a-z]*e|^errexit$/.test(word)))
        stops = !words[1]?.startsWith('+')
      pipefail ||= words[0] === 'set' && words.includes('pipefail')
      steps.push({ words, masked })
    } else if (node.type === 'TestCommand') steps.push({ words: ['[', ...testWords(node.expression, depth)], masked })
    else if (node.type === 'Statement') visit(node.command, masked || !!node.background, depth + 1)
    else if (node.type === 'Redirected') visit(node.command, masked, depth + 1)
    else if (node.type === 'CompoundList' || node.type === 'Script') {
      let ended = false
      for (const [position, statement] of node.commands.entries()) {
        const next = node.commands[position + 1]
        const heeded = stops || !next || source.slice(next.pos, Math.min(next.end, next.pos + 200)).includes('$?')
        const { command } = statement
        const decides =
          command.type !== 'Command' &&
          command.type !== 'Pipeline' &&
          command.type !== 'TestCommand' &&
          !(command.type === 'AndOr' && !command.operators.includes('||'))
        const words = command.type === 'Command' ? wordsOf(command) : []
        visit(
          statement,
          masked ||
            ended ||
            !(heeded || decides || /^(?:exit|exec|return|assert|check|expect)|^\w+=/.test(words[0] ?? '')),
          depth + 1,
        )
        ended ||= /^(?:exit|return|skip)$/.test(words[0] ?? '') && !isFailure(words)
      }
    } else if (node.type === 'Pipeline') {
      for (const [position, command] of node.commands.entries()) {
        visit(command, masked || (!pipefail && position < node.commands.length - 1), depth + 1)
      }
    } else if (node.type === 'AndOr') {
      let unmasked = start
      for (const [position, command] of node.commands.entries()) {
        const end = steps.length
        if (node.operators[position - 1] !== '||')
          visit(command, masked || (position > 0 && steps.at(-1)?.words[0] === 'exit'), depth + 1)
        else if (!fails(command, depth + 1) || masked) {
          maskSince(unmasked, steps.length)
          unmasked = end
        }
      }
    } else if (node.type === 'If') {
      visit(node.clause, masked, depth + 1)
      const end = steps.length
      const branches = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])]
      if (!branches.map((branch) => fails(branch, depth + 1)).includes(true)) maskSince(start, end)
      if (masked || steps[start]?.words[0] === 'false') maskSince(start, steps.length)
    } else if ('body' in node && node.body && typeof node.body === 'object') visit(node.body, masked, depth + 1)
  }

  visit(unbash().parse(source), false, 0)
  return steps
}

/** Whether this command ends the script, or its function, with a failure. */
export function isFailure([name = '', status = '0']: string[]): boolean {
  return /^(?:exit|return)$/.test(name) ? status !== '0' : FAILING.test(name)
}

function wordsOf({ prefix, name, args }: Command): string[] {
  return [...prefix, ...(name ? [name] : []), ...args].flatMap((part) => {
    if (part.type === 'Assignment') return `${part.name}=${part.value.type === 'Word' ? part.value.value : ''}`
    return part.type === 'Word' ? part.value : []
  })
}

function testWords(test: TestExpression, depth: number): string[] {
  if (depth > MAX_DEPTH) return []
  if (test.type === 'TestUnary') return [test.operator, test.operand.value]
  if (test.type === 'TestBinary') return [test.left.value, test.operator, test.right.value]
  if (test.type === 'TestNot') return ['!', ...testWords(test.operand, depth + 1)]
  if (test.type === 'TestGroup') return testWords(test.expression, depth + 1)
  return test.operands.flatMap((operand) => [test.operator, ...testWords(operand, depth + 1)]).slice(1)
}
