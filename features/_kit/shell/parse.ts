/** Turns a shell command into its simple commands, each with its folder, redirects and part in the exit code. */

import type { AndOr, Command, Pipeline, Statement, SyntaxNode } from 'unbash'
import { unbash } from '../base/libraries.ts'
import { words } from '../base/words.ts'
import { expand, fields, isDynamic, redirections } from './expand.ts'
import { isSystemProgram, resolvePath } from './paths.ts'
import { powershellToBash } from './powershell.ts'
import type { Step } from './step.ts'
import { inlineCode, programName, unwrap } from './wrappers.ts'

export type { Step }
export type Dialect = 'bash' | 'pwsh'

/** Past any of these limits the command is one opaque step. */
const MAX_CHARS = 200_000
const MAX_STEPS = 500
const MAX_DEPTH = 100
const MAX_VALUE_CHARS = 1000

const SHELLS = words('bash sh zsh dash ksh ash')
const CD = words('cd chdir pushd set-location sl push-location')

/** What a command inherits from the shell that it runs in. A subshell gets a copy. */
interface Shell {
  dialect: Dialect
  dir: string
  earlierDirs: readonly string[]
  variables: Map<string, string>
  errexit: boolean
  pipefail: boolean
  wrappers: readonly string[]
}

type Flow = Pick<Step, 'proven' | 'suspect' | 'conditional'>

const fork = (shell: Shell): Shell => ({ ...shell, variables: new Map(shell.variables) })
const masked = (flow: Flow): Flow => ({ ...flow, proven: false, suspect: false })

/** The simple commands of a shell command, in order. Never throws: what cannot be read becomes an opaque step. */
export function parseShell(command: string, options: { dialect?: Dialect; dir?: string } = {}): Step[] {
  const shell: Shell = {
    dialect: options.dialect ?? 'bash',
    dir: resolvePath('.', options.dir ?? '.'),
    earlierDirs: [],
    variables: new Map(),
    errexit: false,
    pipefail: false,
    wrappers: [],
  }
  const flow: Flow = { proven: true, suspect: true, conditional: false }
  try {
    const walker = new Walker()
    walker.source(command.replace(/^\uFEFF/, ''), fork(shell), flow)
    return walker.steps
  } catch {
    const walker = new Walker()
    walker.opaque(command, shell)
    return walker.steps
  }
}

class Walker {
  readonly steps: Step[] = []
  private joint: Step['joint'] = ';'
  private depth = 0
  private chars = 0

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
    if (this.steps.length >= MAX_STEPS) throw new RangeError('too many commands')
    const step: Step = {
      program: '',
      path: '',
      args: [],
      dir: shell.dir,
      reads: [],
      writes: [],
      wrappers: [...shell.wrappers],
      env: [],
      dynamic: false,
      joint: this.joint,
      ...flow,
      ...fields,
    }
    this.steps.push(step)
    this.joint = ';'
    return step
  }

  private visit(node: SyntaxNode, shell: Shell, flow: Flow, text = ''): void {
    if (++this.depth > MAX_DEPTH) throw new RangeError('nested too deeply')
    if (node.type.endsWith('Expansion') || node.type === 'ProcessSubstitution')
      this.charge('text' in node ? node.text : '')
    const children = (inner: Shell, innerFlow: Flow): void =>
      unbash().forEachChild(node, (child) => this.visit(child, inner, innerFlow))
    const branch: Flow = { ...flow, proven: false, conditional: true }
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
      case 'ArithmeticCommandExpansion': {
        const { joint } = this
        const from = this.steps.length
        if (node.script) this.visit(node.script, fork(shell), masked(flow), node.text)
        else this.opaque(node.text, shell)
        for (const step of this.steps.slice(from)) step.stdout ??= step.into ? undefined : '/dev/null'
        this.joint = joint
        break
      }
      case 'For':
        shell.variables.delete(node.name.value)
        this.add(shell, masked(flow), {
          program: 'for',
          args: node.wordlist?.map((word) => expand(word, shell.variables)) ?? [],
          env: [node.name.value],
        })
        children(shell, branch)
        break
      case 'TestCommand':
      case 'ArithmeticCommand':
        children(shell, flow)
        this.add(shell, flow, { program: 'test' })
        break
      case 'If':
        this.visit(node.clause, shell, masked(flow))
        this.joint = '&&'
        unbash().forEachChild(node, (child) => child !== node.clause && this.visit(child, shell, branch))
        break
      case 'Function':
      case 'Coproc':
        children(fork(shell), masked(branch))
        break
      case 'While':
      case 'Case':
      case 'Select':
      case 'ArithmeticFor':
        children(shell, branch)
        break
      default:
        children(shell, flow)
    }
    this.depth--
  }

  private sequence(statements: readonly Statement[], shell: Shell, flow: Flow): void {
    for (const [index, { command, background }] of statements.entries()) {
      if (background) {
        this.visit(command, fork(shell), { ...masked(flow), conditional: true })
        continue
      }
      // `set -e` does not stop at a failure inside `a && b`, but `a || exit 1` stops by itself.
      const stops = command.type === 'AndOr' ? endsInExit(command) : shell.errexit
      this.visit(command, shell, stops || index === statements.length - 1 ? flow : masked(flow))
      // What follows `exit 0` or `a && exit` may never run.
      if (this.steps.at(-1)?.program === 'exit' && !(command.type === 'AndOr' && stops))
        flow = { ...flow, proven: false, conditional: true }
    }
  }

  private andOr(node: AndOr, shell: Shell, flow: Flow): void {
    const operators = endsInExit(node) ? node.operators.slice(0, -1) : node.operators
    const lastOr = operators.lastIndexOf('||')
    node.commands.forEach((command, index) => {
      const joint = node.operators[index - 1]
      if (joint) this.joint = joint
      this.visit(command, shell, {
        proven: flow.proven && joint !== '||' && index > lastOr,
        suspect: flow.suspect && index > lastOr,
        conditional: flow.conditional || joint === '||',
      })
    })
  }

  private pipeline(node: Pipeline, shell: Shell, outer: Flow): void {
    const flow = node.prefixes.some((prefix) => prefix.type === 'Negation') ? masked(outer) : outer
    let feeding: Step[] = []
    node.commands.forEach((command, index) => {
      const from = this.steps.length
      if (index > 0) this.joint = '|'
      const decides = shell.pipefail || index === node.commands.length - 1
      this.visit(command, node.commands.length > 1 ? fork(shell) : shell, decides ? flow : masked(flow))
      const added = this.steps.slice(from)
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
    unbash().forEachChild(node, (child) => this.visit(child, shell, flow))
    const typed = [...(node.name ? [node.name] : []), ...node.args]
    const assignments = [...node.prefix, ...node.args].filter((part) => part.type === 'Assignment')
    const { argv, dir, wrappers, env } = unwrap(
      typed.flatMap((word) => fields(word, shell.variables)),
      shell.dir,
    )
    const [path = '', ...args] = argv
    const program = shell.dialect === 'pwsh' ? programName(path).toLowerCase() : programName(path)
    const redirected = redirections(node.redirects, shell.variables)
    const step = this.add(shell, flow, {
      ...redirected,
      program,
      path,
      args,
      dir,
      script: inlineCode(program, args) ?? redirected.script,
      wrappers: [...shell.wrappers, ...wrappers],
      env: [...assignments.map(({ name }) => name), ...env],
      dynamic: wrappers.includes('xargs') || typed.some((word) => word.type === 'Word' && word.parts?.some(isDynamic)),
    })
    if (program === '' || program === 'export') {
      for (const { name, value } of assignments) {
        if (value.type === 'Word') shell.variables.set(name, expand(value, shell.variables).slice(0, MAX_VALUE_CHARS))
      }
      if (shell.variables.size > MAX_STEPS) throw new RangeError('too many variables')
    }
    if (program === 'set') setOptions(args, shell)
    if (CD.has(program) || program === 'popd' || program === 'pop-location') changeFolder(step, shell)
    if (program === 'find') this.findActions(step, shell)
    const inner = innerScript(step)
    if (!inner) return
    const child: Shell = {
      ...fork(shell),
      dialect: inner.dialect,
      dir,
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
    const from = this.steps.length
    this.joint = outer.joint
    walk()
    for (const step of this.steps.slice(from)) {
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

function endsInExit({ commands, operators }: AndOr): boolean {
  const handler = commands.at(-1)
  const last = handler?.type === 'BraceGroup' ? handler.body.commands.at(-1)?.command : handler
  return (
    operators.at(-1) === '||' && last?.type === 'Command' && last.name?.value === 'exit' && last.args[0]?.text !== '0'
  )
}

function setOptions(args: readonly string[], shell: Shell): void {
  args.forEach((arg, index) => {
    const on = !(/^[-+]/.test(arg) ? arg : args[index - 1])?.startsWith('+')
    if (arg === 'errexit' || (/^[-+][a-z]+$/.test(arg) && arg.includes('e'))) shell.errexit = on
    if (arg === 'pipefail') shell.pipefail = on
  })
}

function changeFolder({ program, args }: Step, shell: Shell): void {
  const target = args.find((arg) => !/^(?:-.|\/d$)/.test(arg)) ?? '~'
  const { dir, earlierDirs } = shell
  if (program.startsWith('pop') || target === '-') {
    shell.dir = earlierDirs.at(-1) ?? dir
    shell.earlierDirs = earlierDirs.slice(0, -1)
    return
  }
  const known = target.replace(/^\$(?:PWD|\{PWD\}|\(pwd\))/, '.').replace(/^\$(?:HOME\b|\{HOME\})/, '~')
  shell.dir = known === '$(git rev-parse --show-toplevel)' ? '.' : resolvePath(dir, known)
  shell.earlierDirs = [...earlierDirs, dir]
  if (shell.dir.length > MAX_VALUE_CHARS) throw new RangeError('folder too long')
}

/** The commands that a shell started by this step is given as text. Flags after a script's name are that script's. */
function innerScript({ program, args, script }: Step): { text: string; dialect: Dialect } | undefined {
  if (program === 'eval') return { text: args.join(' '), dialect: 'bash' }
  const isOption = (arg: string): boolean => /^(?:-(?!-?(?:rc|init-)?file$)|\/\w$|bypass$)/i.test(arg)
  if (SHELLS.has(program)) {
    const at = args.findIndex((arg, index) => !isOption(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? ''))
    const text =
      at < 0 ? script : /^-[a-z]+$/.test(args[at - 1] ?? '') && args[at - 1]?.includes('c') ? args[at] : undefined
    return text === undefined ? undefined : { text, dialect: 'bash' }
  }
  if (program !== 'pwsh' && program !== 'powershell' && program !== 'cmd') return undefined
  const at = args.findIndex((arg) => /^(?:-c|-command|\/c)$/i.test(arg))
  return at >= 0 && args.slice(0, at).every(isOption)
    ? { text: args.slice(at + 1).join(' '), dialect: 'pwsh' }
    : undefined
}
