/** The checks for a branch. They come from the base, so that the branch cannot choose easier ones. */
import { dirname, join, relative, sep } from 'node:path'
import { both, pua, Refusal, say, type Text } from 'dsh-proctor/kit'
import { checksIn, type JudgedChange, type Known, readAsks, soleCheck } from '../_kit/api/index.ts'
import { printableLine, type Values } from '../_kit/base/index.ts'
import { findTestCommand, PROJECT_FILE, type ProjectCheck, realTarget, type Terms } from '../_kit/proof/index.ts'
import { quoteWord } from '../_kit/shell/index.ts'
import type { Options } from './options.ts'

/** The checks, and where they come from. */
export interface Chosen {
  checks: readonly ProjectCheck[]
  from?: string
}

export interface Surroundings extends JudgedChange {
  /** The folder in the repository where the person is. */
  cwd: string
  settings: Known
  /** In seconds, for a check that the project gives no timeout. */
  timeout: number
  /** The person's own check, for a project whose file names none. */
  own?: Chosen
}

const UNUSABLE: Text = { en: `${PROJECT_FILE} on the base cannot be used: `, zh: `基线上的 ${PROJECT_FILE} 无法使用：` }
const REMEDY: Text = { en: ' Fix it there, or give --verify.', zh: '请在基线上修正它，或使用 --verify。' }

function asksIn(folder: string, { settings, originals }: Surroundings): Values {
  try {
    return readAsks(folder, settings, originals) ?? {}
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Refusal(
      both(
        (lang) =>
          UNUSABLE[lang] +
          printableLine(say(error.words, lang)).replace(/[^.。?？]$/, lang === 'en' ? '$&.' : '$&。') +
          REMEDY[lang],
      ),
    )
  }
}

/** A subfolder's checks, as they are run from the top. */
function fromTop(root: string, folder: string, { checks, from }: Chosen): Chosen {
  const inner = relative(root, folder).replaceAll(sep, '/')
  if (!inner) return { checks, from }
  const moved = checks.map(({ run, when, ...check }) => ({
    ...check,
    run: `cd ${quoteWord(`./${inner}`)}${run.includes('\n') ? '\n' : ' && '}${run}`,
    when: when?.map((glob) => glob.replace(/^(!?)(?:\.?\/)?/, (_, not: string) => `${not}${inner}/`)),
  }))
  return { checks: moved, from }
}

/** `--verify`; else the nearest project file on the base that names checks; else the nearest test command there. */
export function checksOnBase({ verify }: Options, around: Surroundings): Chosen {
  const { root, changes, originals, own } = around
  const cwd = realTarget(around.cwd)
  const above = [cwd]
  for (const folder of above) if (folder !== root && folder !== dirname(folder)) above.push(dirname(folder))
  // One package's checks cannot answer for a change in another.
  const folders = above.filter((folder) =>
    [...changes.keys()].every((path) => join(root, path).startsWith(folder + sep)),
  )
  if (verify) return fromTop(root, cwd, { checks: [soleCheck(verify, around.timeout)] })
  for (const folder of folders) {
    const checks = checksIn(asksIn(folder, around), around.timeout)
    if (checks.length > 0) return fromTop(root, folder, { checks, from: join(relative(root, folder), PROJECT_FILE) })
  }
  if (own) return fromTop(root, cwd, own)
  for (const folder of folders) {
    const found = findTestCommand(folder, originals)
    if (!found) continue
    const checks = checksIn({ ...asksIn(folder, around), [pua.verify.key]: found.command }, around.timeout)
    return fromTop(root, folder, { checks, from: join(relative(root, folder), found.from) })
  }
  return { checks: [] }
}

/** The terms that the flags set for some checks. `proves` is the default for `--proof`. */
export function termsOf(options: Options, { checks }: Chosen, proves: boolean): Terms {
  return {
    checks: checks.map((check) => ({ ...check, timeout: options.timeout ?? check.timeout })),
    skipsProof: !(options.proves ?? proves),
    ...options.allowances,
  }
}
