/** Programs whose only job is to start another, and how to find that other. */

import { words } from '../base/words.ts'
import { readArguments } from './flags.ts'
import { baseName, isSystemProgram, resolvePath } from './paths.ts'

interface Wrapper {
  /** Flags that take a value in the next word. */
  valued?: string
  /** Flags whose value is the folder to run in. */
  chdir?: string
  /** Words before the wrapped program, such as a duration or a container. */
  operands?: number
}

const NODE: Wrapper = { valued: '-p --package -w --workspace --filter -F', chdir: '--prefix -C --dir --cwd' }
const CONDA: Wrapper = { valued: '-n --name -p --prefix -e --environment', chdir: '--cwd' }
const UV: Wrapper = {
  valued: '--with --with-requirements --from --python -p --extra --group --package --project --env-file',
  chdir: '--directory',
}
const CONTAINER: Wrapper = {
  valued: '-e --env -u --user -w --workdir -v --volume -p --name --network --platform --env-file --entrypoint',
  operands: 1,
}

const alike = (wrapper: Wrapper, names: string): [string, Wrapper][] => names.split(', ').map((name) => [name, wrapper])

const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map<string, Wrapper>([
  ['env', { valued: '-u --unset -a --argv0', chdir: '-C --chdir' }],
  ...alike({ valued: '-s --signal -k --kill-after', operands: 1 }, 'timeout, gtimeout'),
  ['sudo', { valued: '-u --user -g --group -p', chdir: '-D --chdir' }],
  ['xargs', { valued: '-I -n -P -L -d -s -E -a --arg-file --delimiter --max-args --max-procs' }],
  ['nice', { valued: '-n' }],
  ['time', { valued: '-f -o' }],
  ['stdbuf', { valued: '-i -o -e' }],
  ['xvfb-run', { valued: '-s -n' }],
  ['xcrun', { valued: '--sdk -sdk' }],
  ['dotenv', { valued: '-e -f' }],
  ...alike({ valued: '-r --reporter' }, 'c8, nyc'),
  ['coverage run', { valued: '--source --rcfile --include --omit' }],
  ['rustup run', { operands: 1 }],
  ...alike({}, 'command, builtin, exec, nohup, setsid, cross-env, corepack, valgrind, busybox, nix develop'),
  ...alike({}, 'bundle exec, composer exec, poetry run, pipenv run, pdm run, rye run, pipx run, mise exec, mise x'),
  ...alike(NODE, 'npx, pnpx, bunx, bun x, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx'),
  ...alike(CONDA, 'conda run, mamba run, micromamba run, pixi run'),
  ...alike(UV, 'uv run, uvx, uv tool run'),
  ...alike(CONTAINER, 'docker exec, docker run, podman exec, podman run'),
  ...alike(CONTAINER, 'docker compose exec, docker compose run, docker-compose exec, docker-compose run'),
])

const CODE_FLAGS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ['python', words('-c')],
  ['php', words('-r')],
  ['deno', words('eval')],
  ...['node', 'bun', 'tsx', 'ts-node'].map((name) => [name, words('-e --eval -p --print')] as const),
  ...['ruby', 'perl', 'lua', 'Rscript', 'julia', 'elixir'].map((name) => [name, words('-e -E')] as const),
])

export interface Unwrapped {
  argv: string[]
  dir: string
  wrappers: string[]
  env: string[]
}

/** A program's base name, without a Windows extension. */
export function programName(path: string): string {
  const name = baseName(path)
  return /\.(?:exe|cmd|bat)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name
}

/** One name for the versions of an interpreter: `python3.12` and `py` are `python`. */
export function interpreterOf(program: string): string {
  return /^(?:python[\d.]*|py|pypy3?)$/.test(program) ? 'python' : program === 'nodejs' ? 'node' : program
}

/** The code given to an interpreter on its command line. */
export function inlineCode(program: string, args: readonly string[]): string | undefined {
  const flags = CODE_FLAGS.get(interpreterOf(program))
  if (!flags) return undefined
  // Flags after a script or a module are that script's.
  const end = args.findIndex((arg) => flags.has(arg) || arg === '-m' || arg === 'test' || /\.\w{2,3}$/.test(arg))
  return flags.has(args[end] ?? '') ? args[end + 1] : undefined
}

/** Removes every leading wrapper from a command's words. */
export function unwrap(argv: string[], dir: string): Unwrapped {
  const result: Unwrapped = { argv, dir, wrappers: [], env: [] }
  while (result.wrappers.length < 16 && unwrapOnce(result));
  return result
}

function unwrapOnce(command: Unwrapped): boolean {
  const { argv } = command
  const first = programName(argv[0] ?? '')
  const name = [`${first} ${argv[1]} ${argv[2]}`, `${first} ${argv[1]}`, first].find((key) => WRAPPERS.has(key))
  if (name === undefined || (name === 'command' && /^-[vV]/.test(argv[1] ?? ''))) return false
  const wrapper = WRAPPERS.get(name) ?? {}
  const env: string[] = []
  let { dir } = command
  let operands = wrapper.operands ?? 0
  const rest = argv.slice(Math.max(name.split(' ').length, first === 'mise' ? argv.indexOf('--') : 0))
  const among = (flags: string | undefined, flag: string): boolean => flags?.split(' ').includes(flag) ?? false
  const takesValue = (flag: string): boolean => among(wrapper.valued, flag) || among(wrapper.chdir, flag)
  let start = rest.length
  for (const { flag, value, at } of readArguments(rest, takesValue)) {
    if (flag !== undefined) {
      if (name === 'env' && /^(?:-\w*S|--s)/.test(flag)) return false
      if (among(wrapper.chdir, flag)) dir = resolvePath(dir, value ?? '.')
    } else if (/^\w+=/.test(value)) env.push(value.slice(0, value.indexOf('=')))
    else if (value !== '-' && operands-- <= 0) {
      start = at
      break
    }
  }
  const [program, ...args] = rest.slice(start)
  if (program === undefined) return false
  // `npx jest@29` runs `jest`.
  command.argv = [wrapper === NODE ? program.replace(/(?<=\w)@[\w.^~-]*$/, '') : program, ...args]
  command.dir = dir
  command.env = command.env.concat(env)
  command.wrappers.push(isSystemProgram(argv[0] ?? '') ? name : (argv[0] ?? name))
  return true
}
