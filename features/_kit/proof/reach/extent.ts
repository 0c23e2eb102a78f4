/** Whether a run of tests was the project's whole suite, and how much of it if not. */
import type { Check } from '../../shell/facts.ts'
import { runsCode } from '../../shell/recognise.ts'
import type { Extent } from '../facts.ts'
import { languageOf, RUST } from './languages.ts'
import { type Run, testScriptOf } from './runs.ts'
import { homeOf, isUnfiltered, type Selection, takesWorkspace, testsIn } from './selection.ts'
import { isWithin, type Survey } from './survey.ts'

/** The commands by which a project says what its tests are. */
const PROJECTS_OWN = /^(?:npm test|(?:make|just|task|rake|mise|composer|deno|ninja) (?:test|tests|check|spec)|rake)$/

/** The extent of a check that is a suite. */
export async function extentOf(
  survey: Survey,
  { scope, parts }: Check,
  runs: readonly Run[],
  selections: () => Promise<Selection[]>,
): Promise<Extent> {
  const isBare = scope?.dir === '.' && scope.targets.length + scope.names.length + scope.flags.length === 0
  if (isBare && PROJECTS_OWN.test(scope.tool)) return { extent: 'whole' }
  if (!scope && !parts) return { extent: 'part' }

  const suites = runs.filter(runsCode)
  const script = await testScriptOf(survey, scope?.dir ?? '.')
  const isRun = (step: Run): boolean => runs.some(({ tool }) => tool === step.tool)
  const others = script.filter((step) => !step.runs.some(isRun))
  const isDirect = others.length < script.length && runs.some(({ tool }) => tool === scope?.tool)
  const also = isDirect && others.length > 0 ? { scriptAlsoRuns: others.map(({ command }) => command) } : {}
  const isOtherSuite = (run: Run): boolean =>
    run.kind === 'suite' && run.form === 'runner' && !run.tool.startsWith('npm ')
  const leavesSuite = others.some((step) =>
    step.runs.some((run) => isOtherSuite(run) && (isDirect || !suites[0]?.language)),
  )
  if (leavesSuite) return { extent: 'part', ...also }

  const isNamedPart = (run: Run): boolean =>
    /^(?:npm run|make|just|task|rake) /.test(run.tool) && !PROJECTS_OWN.test(run.tool)
  const isEverything = (run: Run): boolean =>
    isUnfiltered(survey, run) && homeOf(survey, run) === '.' && !isNamedPart(run)
  // A crate at the root of a workspace is tested without the other members.
  const leavesMembers = (run: Run): boolean =>
    run.language === RUST &&
    !takesWorkspace(run) &&
    /^\[package\][\s\S]*^\[workspace\]|^\[workspace\][\s\S]*^\[package\]/m.test(survey.text('Cargo.toml') ?? '')
  if (suites.some((run) => isEverything(run) && !leavesMembers(run))) return { extent: 'whole', ...also }

  const picked = await selections()
  if (picked.some(({ starts }) => !starts) || picked.every(({ tests }) => tests.length === 0)) {
    const isWrapper = isBare && suites.every(({ form }) => form !== 'runner')
    return { extent: isWrapper ? 'whole' : 'part', ...also }
  }
  const languages = new Set(suites.flatMap(({ language }) => language ?? []))
  const isElsewhere = (path: string): boolean => !suites.some((run) => isWithin(homeOf(survey, run), path))
  const all = new Set(await survey.filter((path) => isElsewhere(path) && !!languageOf(path), await survey.tests()))
  for (const language of languages) for (const path of await testsIn(survey, language)) all.add(path)
  const filesRun = new Set(picked.flatMap(({ tests }) => tests).filter((path) => all.has(path))).size
  const isFiltered = picked.some(({ isFiltered }) => isFiltered)
  if (filesRun === all.size && !isFiltered) return { extent: 'whole', ...also }
  if (all.size === 0) return { extent: 'part', ...also }
  // A filter by name picks files only roughly.
  const isCounted = filesRun > 0 && (!isFiltered || filesRun === 1)
  return { extent: 'part', of: { files: all.size, ...(isCounted && { filesRun }) }, ...also }
}
