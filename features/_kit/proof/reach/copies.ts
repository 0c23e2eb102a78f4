/** Whether Python found another copy of a changed module first: on PYTHONPATH, installed, or by an editable install. */
import { delimiter, posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { upFrom } from '../../base/paths.ts'
import type { PythonSetting } from '../../shell/facts.ts'
import { resolvePath } from '../../shell/paths.ts'
import { PYTEST_SETTINGS } from '../run-documents.ts'
import { sitePackagesOf, sitesOf } from './installed.ts'
import { packageOf } from './packages.ts'
import type { Run } from './runs.ts'
import { isWithin, type Source, type Survey } from './survey.ts'
import type { Walk } from './walk.ts'

/** With `hasEnv`, something typed before the check may have chosen a Python that the command does not name. */
type Setting = PythonSetting & { hasEnv: boolean }

/** The folders that the editable installs of a site add to the path. */
function editablesIn(survey: Survey, site: string): string[] {
  const names = survey.list(site).map(({ name }) => name)
  return names.sort().flatMap((name) => {
    const isFinder = /^__editable__.*finder\.py$/.test(name)
    const text = isFinder || /\.(?:pth|egg-link)$/.test(name) ? (survey.text(`${site}/${name}`) ?? '') : ''
    const mapping = isFinder ? (/^MAPPING\b.*/m.exec(text)?.[0] ?? '') : ''
    const folders = isFinder
      ? [...mapping.matchAll(/': '([^']+)'/g)].map(([, path = '']) => posix.dirname(path.replaceAll('\\\\', '/')))
      : text.split(/\r?\n/).filter((line) => !/^(?:$|#|import\s)/.test(line))
    return folders.map((folder) => resolvePath(site, folder, survey.project.root))
  })
}

/** The workspace's own virtualenv, or else the Conda environment that is active. */
function usualSites(survey: Survey, run: Run): string[] {
  const [own, conda] = [sitePackagesOf(survey, run.dir), process.env.CONDA_PREFIX]
  return own.length === 0 && conda ? sitesOf(survey, conda) : own
}

/** Where Python looks, in order, with whether each is a folder of installed packages. */
function searchPathOf(survey: Survey, run: Run, { path, home, hasEnv }: Setting): [string, boolean][] {
  const inherited = (process.env.PYTHONPATH ?? '').split(delimiter).filter(Boolean)
  const given = path ?? inherited.map((folder) => resolvePath(run.dir, folder, survey.project.root))
  const active = home ?? (hasEnv ? undefined : process.env.VIRTUAL_ENV)
  const sites = active ? sitesOf(survey, active) : hasEnv ? [] : usualSites(survey, run)
  const folders = [...given, ...sites.flatMap((site) => [site, ...editablesIn(survey, site)])]
  return folders.map((folder) => [folder, sites.includes(folder)])
}

/** The kind of copy that the tests loaded in place of this module, if they did and it differs. */
export async function copyLoadedFor(
  survey: Survey,
  run: Run,
  setting: Setting,
  walk: () => Promise<Walk>,
  path: string,
): Promise<'old-build' | 'other-copy' | undefined> {
  const home = packageOf(survey, posix.dirname(path)).dir
  const top = [posix.join(home, 'src'), home].find((dir) => isWithin(dir, path)) ?? home
  const isFromTop = top === run.dir || (top === home && isWithin(top, run.dir))
  if (fileKind(path) === 'test') return undefined
  if (!setting.isBare && (isFromTop || run.targets.some((target) => isWithin(top, target)))) return undefined
  const textIn = (folder: string): string | undefined => survey.text(posix.join(folder, posix.relative(top, path)))
  // A folder that only the shell knows may be the workspace's own.
  const [first, isInstalled] =
    survey
      .once('search path', () => searchPathOf(survey, run, setting))
      .find(([folder]) => /[$`]/.test(folder) || textIn(folder) !== undefined) ?? []
  if (first === undefined || (textIn(first) ?? survey.text(path)) === survey.text(path)) return undefined
  const settings = upFrom(run.dir).flatMap((dir) => PYTEST_SETTINGS.map((name) => survey.text(posix.join(dir, name))))
  if (/pythonpath/i.test(settings.join())) return undefined
  // pytest puts first the folder above a test's outermost package.
  const rootOf = (file: string): string | undefined =>
    upFrom(posix.dirname(file)).find((dir) => !survey.stat(posix.join(dir, '__init__.py')))
  const addsPath = ({ path: file, text }: Source): boolean =>
    text.includes('sys.path') || ((fileKind(file) === 'test' || file.endsWith('conftest.py')) && rootOf(file) === top)
  const tests = await walk()
  if ((await tests.reads(addsPath)) || tests.isCut || !tests.found.has(path)) return undefined
  return isInstalled ? 'old-build' : 'other-copy'
}
