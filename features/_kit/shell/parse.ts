/** Turns a shell command into its simple commands, each with its folder, redirects and part in the exit code. */

import type { AndOr, ArithmeticFor, Command, For, If, Pipeline, Statement, SyntaxNode } from 'unbash'
import { unbash } from '../base/libraries.ts'
import { expand, fields, isDynamic, redirections, soleSubstitution, testWords, typedWords } from './expand.ts'
import { endsInExit, type Flow, guarded, ignored, masked, maybe, roundsOver, roundsUpTo } from './flow.ts'
import { isSystemProgram, resolvePath } from './paths.ts'
import { powershellToBash } from './powershell.ts'
import { type Dialect, fork, innerScript, MAX_VALUE_CHARS, type Shell, setOptions, update } from './state.ts'
import type { Step } from './step.ts'
import { inlineCode, programName, unwrap } from './wrappers.ts'

/** Past any of these limits the command is one opaque step. */
const MAX_CHARS = 200_000
const MAX_STEPS = 500
const MAX_DEPTH = 100

export interface ParseOptions {
  dialect?: Dialect
  dir?: string
  /** It starts as under `set -e`. */
  errexit?: boolean
  /** For a script file, which may be far longer than a command. */
  maxSteps?: number
}

/** The simple commands of a shell command, in order. Never throws: what cannot be read becomes an opaque step. */
export function parseShell(command: string, options: ParseOptions = {}): Step[] {
  const { dialect = 'bash', dir = '.', errexit = false, maxSteps = MAX_STEPS } = options
  const shell: Shell = {
    dialect,
    dir: resolvePath('.', dir),
    earlierDirs: [],
    variables: new Map(),
    places: new Map(),
    statuses: new Map(),
    errexit,
    pipefail: false,
    wrappers: [],
    setting: [],
    isInner: false,
  }
  const flow: Flow = { proven: true, suspect: true, conditional: false }
  try {
    const walker = new Walker(maxSteps)
    walker.source(command.replace(/^\uFEFF/, ''), fork(shell), flow)
    return walker.steps
  } catch {
    const walker = new Walker(maxSteps)
    walker.opaque(command, shell)
    return walker.steps
  }
}

class Walker {
  readonly steps: Step[] = []
  private joint: Step['joint'] = ';'
  private depth = 0
  private chars = 0
  private readonly maxSteps: number

  constructor(maxSteps: number) {
    this.maxSteps = maxSteps
  }

  source(text: string, shell: Shell, flow: Flow): void {
    this.charge(text)
    if (bracketDepth(text) > MAX_DEPTH) throw new RangeError('nested too deeply')
    const bash = shell.dialect === 'pwsh' ? powershellToBash(text) : text.replaceAll('\r\n', '\n')
    if (bash === undefined) this.opaque(text, shell)
    else this.visit(unbash().parse(bash), shell, flow, text)
  }

  opaque(text: string, shell: Shell): void {
    const args = text.slice(0, MAX_CHARS).match(/[^\s'"`;|&()<>]+/g) ?? []
    this.add(shell, { proven: false, suspect: true, conditional: true }, { args, dynamic: true, opaque: true })
  }

  /** Nested text is scanned again at each level, so it counts again. */
  private charge(text: string): void {
    this.chars += text.length
    if (this.chars > MAX_CHARS) throw new RangeError('command too long')
  }

  private add(shell: Shell, flow: Flow, fields: Partial<Step>): Step {
    if (this.steps.length >= this.maxSteps) throw new RangeError('too many commands')
    const step: Step = {
      program: '',
      path: '',
      args: [],
      dir: shell.dir,
      reads: [],
      writes: [],
      wrappers: [...shell.wrappers],
      env: [],
      setting: shell.setting,
      dynamic: false,
      joint: this.joint,
      ...flow,
      ...fields,
    }
    this.steps.push(step)
    this.joint = ';'
    return step
  }

  /** The steps that a walk adds. */
  private added(walk: () => void): Step[] {
    const from = this.steps.length
    walk()
    return this.steps.slice(from)
  }

  private visit(node: SyntaxNode, shell: Shell, flow: Flow, text = ''): void {
    if (++this.depth > MAX_DEPTH) throw new RangeError('nested too deeply')
    if (node.type.endsWith('Expansion') || node.type === 'ProcessSubstitution')
      this.charge('text' in node ? node.text : '')
    const children = (inner: Shell, innerFlow: Flow): void =>
      unbash().forEachChild(node, (child) => this.visit(child, inner, innerFlow))
    const branch = maybe(flow)
    switch (node.type) {
      case 'Script':
        this.sequence(node.commands, shell, node.errors?.length ? masked(branch) : flow)
        if (node.errors?.length) this.opaque(text, shell)
        break
      case 'CompoundList':
        this.sequence(node.commands, shell, flow)
        break
      case 'AndOr':
        this.andOr(node, shell, flow)
        break
      case 'Pipeline':
        this.pipeline(node, shell, flow)
        break
      case 'Command':
        this.command(node, shell, flow)
        break
      case 'Redirected':
        for (const redirect of node.redirects) this.visit(redirect, shell, flow)
        this.enclose(this.add(shell, masked(flow), redirections(node.redirects, shell.variables)), () =>
          this.visit(node.command, shell, flow),
        )
        break
      case 'Subshell':
        children(fork(shell), flow)
        break
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'ArithmeticCommandExpansion':
        this.substitution(node, shell, masked(flow))
        break
      case 'For':
      case 'ArithmeticFor':
        this.loop(node, shell, flow, flow)
        break
      case 'TestCommand': {
        children(shell, flow)
        const words = testWords(node.expression)
        const args = words.map((word) => (typeof word === 'string' ? word : expand(word, shell.variables)))
        const typed = words.map((word) => (typeof word === 'string' ? word : word.value))
        this.add(shell, flow, { program: 'test', args, ...asTyped(['[', ...typed], shell) })
        break
      }
      case 'ArithmeticCommand':
        children(shell, flow)
        this.add(shell, flow, { program: 'test' })
        break
      case 'If':
        this.branches(node, shell, flow)
        break
      case 'Function':
      case 'Coproc':
        children(fork(shell), masked(branch))
        break
      case 'While':
        this.visit(node.clause, shell, ignored(branch, 'tested'))
        this.visit(node.body, shell, branch)
        break
      case 'Case':
      case 'Select':
        children(shell, branch)
        break
      default:
        children(shell, flow)
    }
    this.depth--
  }

  private substitution({ script, text }: { script?: SyntaxNode; text: string }, shell: Shell, flow: Flow): void {
    const { joint } = this
    const inner = { ...fork(shell), isInner: true }
    const steps = this.added(() => (script ? this.visit(script, inner, flow, text) : this.opaque(text, shell)))
    for (const step of steps)
      if (!step.into && !step.stdout) Object.assign(step, { stdout: '/dev/null', captured: text })
    this.joint = joint
  }

  /** `flow` is that of a statement whose failure ends the shell; the last statement has `tail` in any case. */
  private sequence(statements: readonly Statement[], shell: Shell, flow: Flow, tail = flow): void {
    for (const [index, { command, background }] of statements.entries()) {
      if (background) {
        this.visit(command, fork(shell), ignored(masked(maybe(flow)), 'lost'))
        continue
      }
      // `set -e` does not stop at a failure inside `a && b`, but `a || exit 1` stops by itself.
      const stops = command.type === 'AndOr' ? endsInExit(command) : shell.errexit
      const isLast = index === statements.length - 1
      const isSimple = /^(?:Command|Pipeline|TestCommand|AndOr)$/.test(command.type)
      const passedOver = isSimple && !shell.errexit ? ignored(masked(flow), 'dropped') : masked(flow)
      const own = stops ? flow : isLast ? tail : passedOver
      const steps = this.added(() => {
        if (command.type === 'For' || command.type === 'ArithmeticFor') this.loop(command, shell, flow, own)
        else this.visit(command, shell, own)
      })
      shell.statuses.set('?', steps)
      const { program = '', args = [] } = steps.at(-1) ?? {}
      // What follows `exit 0` or `a && exit` may never run.
      if (/^(?:exit|break|continue)$/.test(program) && !(command.type === 'AndOr' && stops))
        [flow, tail] = [maybe(flow), maybe(tail)]
      const isEnd = program === 'skip' || (/^(?:exit|return)$/.test(program) && (args[0] ?? '0') === '0')
      if (isEnd && command.type === 'Command') [flow, tail] = [ignored(flow, 'lost'), ignored(tail, 'lost')]
    }
  }

  /** A loop that certainly runs proves what would have ended the shell. Its own exit code is only its last round's. */
  private loop(node: For | ArithmeticFor, shell: Shell, ending: Flow, own: Flow): void {
    let rounds = node.type === 'For' ? 0 : roundsUpTo(node)
    if (node.type === 'For') {
      const args = node.wordlist?.map((word) => expand(word, shell.variables)) ?? []
      rounds = roundsOver(args)
      shell.variables.delete(node.name.value)
      this.add(shell, masked(own), { program: 'for', args, env: [node.name.value] })
    }
    unbash().forEachChild(node, (child) => child !== node.body && this.visit(child, shell, maybe(own)))
    const repeats = rounds * (own.conditional ? (own.repeats ?? 0) : 1) || undefined
    const body = { ...maybe(ending), proven: ending.proven && rounds > 0, repeats }
    if (++this.depth > MAX_DEPTH) throw new RangeError('nested too deeply')
    this.sequence(node.body.commands, shell, body, { ...maybe(own), repeats })
    this.depth--
  }

  private branches(node: If, shell: Shell, outer: Flow): void {
    let flow = outer
    for (const { clause, then } of [node, ...node.elif]) {
      const tested = this.added(() => this.visit(clause, shell, ignored(masked(flow), 'tested')))
      this.joint = '&&'
      this.visit(then, shell, guarded(maybe(flow), tested, true))
      flow = guarded(maybe(flow), tested, false)
    }
    if (node.else) this.visit(node.else, shell, flow)
  }

  private andOr(node: AndOr, shell: Shell, outer: Flow): void {
    const operators = endsInExit(node) ? node.operators.slice(0, -1) : node.operators
    const lastOr = operators.lastIndexOf('||')
    const from = this.steps.length
    node.commands.forEach((command, index) => {
      const joint = node.operators[index - 1]
      if (joint) this.joint = joint
      const reached = joint
        ? guarded(joint === '||' ? maybe(outer) : outer, this.steps.slice(from), joint === '&&')
        : outer
      const flow = node.operators.includes('||', index) ? ignored(reached, 'tested') : reached
      const steps = this.added(() =>
        this.visit(command, shell, {
          ...flow,
          proven: flow.proven && index > lastOr,
          suspect: flow.suspect && index > lastOr,
        }),
      )
      shell.statuses.set('?', steps)
    })
  }

  private pipeline(node: Pipeline, shell: Shell, outer: Flow): void {
    const isNegated = node.prefixes.some((prefix) => prefix.type === 'Negation')
    const flow = isNegated ? { ...masked(outer), negated: !outer.negated } : outer
    let feeding: Step[] = []
    node.commands.forEach((command, index) => {
      if (index > 0) this.joint = '|'
      const decides = shell.pipefail || index === node.commands.length - 1
      const own = node.commands.length > 1 ? fork(shell) : shell
      const added = this.added(() => this.visit(command, own, decides ? flow : ignored(masked(flow), 'lost')))
      const reader = command.type === 'Command' ? added.at(-1) : added[0]
      for (const step of feeding) {
        step.into ??= reader
        if (node.operators[index - 1] === '|&') step.stderr ??= '&1'
        if (reader && step.program === 'cat') reader.script ??= step.script
      }
      feeding = added
    })
  }

  private command(node: Command, shell: Shell, flow: Flow): void {
    const typed = [...(node.name ? [node.name] : []), ...node.args]
    const assignments = [...node.prefix, ...node.args].filter((part) => part.type === 'Assignment')
    // The exit code of `out=$(npm test)` is that of `npm test`.
    const assigned = typed.length === 0 ? soleSubstitution(assignments) : undefined
    if (assigned) {
      this.charge(assigned.text)
      this.substitution(assigned, shell, flow)
      for (const redirect of node.redirects) this.visit(redirect, shell, flow)
    } else unbash().forEachChild(node, (child) => this.visit(child, shell, flow))
    const prefix = node.prefix.flatMap((part) => (part.type === 'Assignment' ? part.text : []))
    const all = typed.flatMap((word) => fields(word, shell.variables))
    const { argv, dir, wrappers, env } = unwrap(all, shell.dir)
    const [path = '', ...args] = argv
    const program = shell.dialect === 'pwsh' ? programName(path).toLowerCase() : programName(path)
    const redirected = redirections(node.redirects, shell.variables)
    const step = this.add(shell, assigned ? masked(flow) : flow, {
      ...redirected,
      ...asTyped(typedWords(node), shell),
      program,
      path,
      args,
      dir,
      script: inlineCode(program, args) ?? redirected.script,
      wrappers: [...shell.wrappers, ...wrappers],
      env: [...assignments.map(({ name }) => name), ...env],
      setting: [...shell.setting, ...prefix, ...all.slice(0, all.length - argv.length)],
      dynamic: wrappers.includes('xargs') || typed.some((word) => word.type === 'Word' && word.parts?.some(isDynamic)),
    })
    if (program === '' || program === 'export') {
      for (const { name, value } of assignments) {
        if (value.type === 'Word') shell.variables.set(name, expand(value, shell.variables).slice(0, MAX_VALUE_CHARS))
        shell.statuses.set(name, step.statusOf ?? [])
      }
      if (shell.variables.size > this.maxSteps) throw new RangeError('too many variables')
    }
    update(shell, step)
    if (program === 'find') this.findActions(step, shell)
    const inner = innerScript(step)
    if (!inner) return
    const child: Shell = {
      ...fork(shell),
      dialect: inner.dialect,
      dir,
      setting: step.setting,
      isInner: true,
      wrappers: [...step.wrappers, isSystemProgram(path) ? program : path],
    }
    if (program !== 'eval') Object.assign(child, { errexit: false, pipefail: false })
    setOptions(args, child)
    // The shell itself stays as a bare step, which keeps its redirects and variables.
    Object.assign(step, masked(flow), { program: '', path: '', args: [], wrappers: child.wrappers })
    this.enclose(step, () => this.source(inner.text, child, flow))
    if (step.dynamic) this.add(child, masked(flow), { dynamic: true, opaque: true, args })
  }

  /** Walks commands that share the redirects of an enclosing bare step. */
  private enclose(outer: Step, walk: () => void): void {
    this.joint = outer.joint
    for (const step of this.added(walk)) {
      if (!step.into) step.stdout ??= outer.stdout
      step.stderr ??= outer.stderr
    }
  }

  private findActions({ args }: Step, shell: Shell): void {
    for (let at = 0; at < args.length; at++) {
      if (!/^-(?:exec|ok)(?:dir)?$/.test(args[at] ?? '')) continue
      const from = at + 1
      while (at < args.length && args[at] !== ';' && args[at] !== '+') at++
      const { argv, wrappers, env } = unwrap(args.slice(from, at), shell.dir)
      const [path = '', ...rest] = argv
      const flow: Flow = { proven: false, suspect: false, conditional: true }
      this.add(shell, flow, { program: programName(path), path, args: rest, wrappers, env, dynamic: true })
    }
  }
}

/** A step's words as typed, and the steps whose exit code they mention. */
function asTyped(words: string[], { isInner, statuses }: Shell): Pick<Step, 'words' | 'statusOf'> {
  const mentions = words.join(' ').matchAll(/\$\{?(\?|\w+)/g)
  const names = Array.from(mentions, ([, name = '']) => (/^(?:PIPESTATUS|LASTEXITCODE)$/i.test(name) ? '?' : name))
  return {
    words: isInner ? undefined : words,
    statusOf: names.map((name) => statuses.get(name)).find((steps) => steps?.length),
  }
}

/** A quick look before parsing, since the parser scans its input once more for each level of nesting. */
function bracketDepth(text: string): number {
  let depth = 0
  let deepest = 0
  for (const [bracket] of text.matchAll(/[(){}]/g)) {
    depth = Math.max(0, depth + (bracket === '(' || bracket === '{' ? 1 : -1))
    deepest = Math.max(deepest, depth)
  }
  return deepest
}
