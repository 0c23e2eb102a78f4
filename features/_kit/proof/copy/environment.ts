/** The variables under which a check acts on the copy alone, and leaves the person's caches as they are. */
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { quoteWord } from '../../shell/quote.ts'
import { attempt, textOf } from '../source/disk.ts'
import type { Mirror } from './mirror.ts'
import { managedEnvironment, sharedCargoTarget, type Variables } from './outside.ts'

/** Turns Python to the copy wherever an editable install, in any interpreter, leads it to the real workspace. */
function siteCustomize({ prefix, folders }: Mirror): string {
  return `import os, sys
from importlib.machinery import PathFinder

def moved(path):
    real = os.path.realpath(path)
    inside = any((real + '/').startswith(folder + '/') for folder in ${JSON.stringify(folders)})
    return ${JSON.stringify(prefix)} + real if inside else path

here = os.path.dirname(__file__)
sys.path[:] = [moved(path) for path in sys.path if path != here]
for name, module in list(sys.modules.items()):
    if name.startswith('__editable__') and hasattr(module, 'MAPPING'):
        module.MAPPING.update({key: moved(path) for key, path in module.MAPPING.items()})
        for paths in getattr(module, 'NAMESPACES', {}).values():
            paths[:] = map(moved, paths)

shadowed = PathFinder.find_spec('sitecustomize')
if shadowed:
    from importlib.util import module_from_spec
    sys.modules['sitecustomize'] = module_from_spec(shadowed)
    shadowed.loader.exec_module(sys.modules['sitecustomize'])
`
}

/** The line that makes a Meson build folder's binary state again, from the options that it recorded as text. */
function configureMeson(build: string): string[] {
  const source = attempt(() => JSON.parse(textOf(join(build, 'meson-info/meson-info.json'))).directories.source)
  if (typeof source !== 'string') return []
  const state = quoteWord(join(build, 'meson-private/coredata.dat'))
  return [`[ -e ${state} ] || meson setup --wipe ${quoteWord(build)} ${quoteWord(source)} >/dev/null 2>&1`]
}

/** Writes the copy's start-up files in `home`, and returns what turns a check into a command line for the copy. */
export async function prepareShell(
  home: string,
  real: string,
  mirror: Mirror,
  env: Variables,
  { mesonBuilds, sharesCaches }: { mesonBuilds: readonly string[]; sharesCaches?: boolean },
): Promise<(run: string) => string> {
  const [temporary, python, script] = [join(home, 'tmp'), join(home, 'python'), join(home, 'enter.sh')]
  const venv = managedEnvironment(real, env)
  const target = env.CARGO_TARGET_DIR || env.CARGO_BUILD_TARGET_DIR || sharedCargoTarget(env)
  const fixed = {
    TMPDIR: temporary,
    ...(!sharesCaches && { GOCACHE: join(home, 'go-build') }),
    PYTHONDONTWRITEBYTECODE: '1',
    npm_config_logs_dir: temporary,
    npm_config_update_notifier: 'false',
    // These would see that the project has moved, and install it again.
    UV_NO_SYNC: '1',
    npm_config_verify_deps_before_run: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    ...(venv && { VIRTUAL_ENV: mirror.relocate(venv) }),
    ...(target?.startsWith('/') && {
      CARGO_TARGET_DIR: mirror.relocate(target) === target ? join(home, 'target') : mirror.relocate(target),
    }),
  }
  const moved = Object.entries(env).flatMap(([name, value = '']) => {
    const relocated = mirror.relocate(value)
    // The shell may have been denied a variable that this process has.
    return relocated !== value && /^[A-Za-z_]\w*$/.test(name)
      ? `[ -z "\${${name}+set}" ] || export ${name}=${quoteWord(relocated)}`
      : []
  })
  const lines = [
    ...moved,
    ...Object.entries(fixed).map(([name, value]) => `export ${name}=${quoteWord(value)}`),
    `export PYTHONPATH=${quoteWord(python)}\${PYTHONPATH:+:$PYTHONPATH}`,
    ...mesonBuilds.flatMap((build) => configureMeson(mirror.prefix + build)),
    // Twice, so that `cd -` stays in the copy.
    `cd ${quoteWord(mirror.prefix + real)} && cd .`,
  ]
  await Promise.all([mkdir(temporary), mkdir(python)])
  await writeFile(join(python, 'sitecustomize.py'), siteCustomize(mirror))
  await writeFile(script, `${lines.join('\n')}\n`)
  return (run) => {
    const relocated = mirror.relocate(run).replace(/\bPYTHONPATH=/g, () => `PYTHONPATH=${python}:`)
    return `. ${quoteWord(script)} || exit\n${relocated}`
  }
}
