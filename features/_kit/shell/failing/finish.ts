/** Whether a failure kept other tests from running. Any of those might fail too, so no list of failures is whole. */

import { resolve } from 'node:path'
import { peekText } from '../../base/read-text.ts'
import { entriesIn, programsIn } from '../cargo.ts'
import { commandsOf, MAKEFILES, rulesOf } from '../makefile.ts'
import { resolvePath } from '../paths.ts'
import { decides, type Plan, type PlannedCheck, planShell } from '../plan.ts'
import type { Step } from '../step.ts'

const MAX_DEPTH = 3
const MAX_SOURCE_FILES = 500

const BAIL_FLAG =
  /^(?:-[vqs]*x[vqs]*|-b|--?(?:bail|maxfail|max-failures|fail-?fast|exitfirst|stop-on-\w+|gtest_fail_fast)(?:=.*)?)$/
/** What runners print when they leave tests unrun. */
const STOPPED = [
  /^!+ (?:stopping after|Interrupted)|^Test Suites: .* of \d+ total|^Bail(?:ed)? out|^ *`--fail-fast` is on/m,
  /^ +\d+ (?:did not run|interrupted)$|^ +Summary \[.*\] \d+\/\d+ tests run|^ {2}[✘✖] Timed out while running/m,
  /^\[INFO\] .* SKIPPED$|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^ *ERROR +run failed/m,
]

/** By runner, the files in which it can be told to stop at a failure, which its output then does not show. */
const SETTINGS: Readonly<Record<string, string>> = {
  mocha:
    '.mocharc.json .mocharc.jsonc .mocharc.js .mocharc.cjs .mocharc.yml .mocharc.yaml test/mocha.opts package.json',
  vitest: 'vitest.config.ts vitest.config.mts vitest.config.js vitest.config.mjs vite.config.ts vite.config.js',
  jest: 'jest.config.js jest.config.cjs jest.config.mjs jest.config.ts jest.config.json package.json',
  rspec: '.rspec spec/spec_helper.rb spec/rails_helper.rb spec/support/jasmine.json spec/support/jasmine.mjs',
  phpunit: 'phpunit.xml phpunit.xml.dist phpunit.dist.xml',
  maven: 'pom.xml',
  gradle: 'build.gradle build.gradle.kts',
}
const BAIL_SETTING =
  /\b(?:bail|fail_?fast|stopOn(?:Spec)?(?:Failure|Error|Defect)|skipAfterFailureCount)['"]? ?[:=>] ?['"]?(?:true|[1-9]\d*\b(?!\.))|^--(?:bail|fail-fast)\b/im

/** Whether the configuration of one of these runners, in the folder `dir`, stops it at a failure. */
export function bailsBySetting(runners: readonly string[], dir: string, root?: string): boolean {
  const files = new Set(runners.flatMap((runner) => SETTINGS[runner]?.split(' ') ?? []))
  const bails = (file: string): boolean =>
    BAIL_SETTING.test((peekText(resolve(root ?? '', dir, file)) ?? '').replace(/^[ \t]*(?:#|\/\/).*/gm, ''))
  return root !== undefined && [...files].some(bails)
}

/** Whether the runner's own output shows that it stopped early, or leaves it open. */
export function stoppedEarly(text: string, step: Pick<Step, 'args' | 'dir'>, root?: string): boolean {
  if (STOPPED.some((pattern) => pattern.test(text))) return true
  // Gradle stops at the first project that fails, and says nothing of the others.
  if (/^Execution failed for task ':\w[^:']*:/m.test(text)) return !step.args.includes('--continue')
  const isLastTarget = /^error: (?:\d+ targets? failed|doctest failed, to rerun pass `--doc)/m.test(text)
  if (isLastTarget || !/^error: (?:doc)?test failed, to rerun/m.test(text)) return false
  const picked = step.args.filter((arg) => /^--(?:lib|bin|test|doc|workspace|all|tests|bins|all-targets)$/.test(arg))
  if (/^--(?:lib|bin|test|doc)$/.test(picked.join())) return false
  return root === undefined || (text.match(/^test result: /gm)?.length ?? 0) < cargoTargets(resolve(root, step.dir))
}

/** How many test programs Cargo runs in a crate, one after another until one fails. Infinite unless the layout is plain. */
function cargoTargets(crate: string): number {
  const manifest = peekText(resolve(crate, 'Cargo.toml')) ?? ''
  const sources = entriesIn(resolve(crate, 'src'), true).filter((path) => path.endsWith('.rs'))
  const isPlain = manifest.includes('[package]') && !/^(?:\[\[|members|path *=)/m.test(manifest)
  const hasExamples = (path: string): boolean =>
    /^\s{0,40}(?:\/\/[/!]| \*).*```|doc *= *include_str/m.test(peekText(resolve(crate, 'src', path)) ?? '')
  if (!isPlain || sources.length > MAX_SOURCE_FILES || sources.some(hasExamples)) return Number.POSITIVE_INFINITY
  return programsIn(crate)
}

/** How many summaries a command prints if it runs all its tests. Infinite if a failing test may stop the rest unseen. */
export function summariesDue(plan: Plan, depth = 0): number {
  const suites = plan.checks.filter(({ check }) => check.kind === 'suite')
  const last = plan.steps.findLast(decides)
  // Where no runner is known, the last program is the one that tests.
  const from = suites.at(-1)?.step ?? last
  const isBuild = plan.checks.some(({ step, check }) => step === from && /^(?:build|lint)$/.test(check.kind))
  const isFollowed = from && last && plan.steps.indexOf(last) > plan.steps.indexOf(from)
  if (!from || isFollowed || isBuild || isOpenEnded(from)) return Number.POSITIVE_INFINITY
  const scripts = plan.checks.filter(({ check, step }) => check.kind === 'script' && step !== from)
  return suites.length > 0
    ? suites.reduce((total, suite) => total + summariesDueOf(suite, plan, depth), 0)
    : 1 + scripts.length
}

/** The same for one check, through the package script, Make rule or shell script that it runs. */
export function summariesDueOf(planned: PlannedCheck, { context }: Plan, depth = 0): number {
  const { step, check } = planned
  if (isOpenEnded(step)) return Number.POSITIVE_INFINITY
  const dir = check.scope?.dir ?? step.dir
  const [tool = '', ...targets] = check.scope?.tool.split(' ') ?? []
  // A failure skips the script that the package manager would run afterwards.
  if (tool === 'npm' && context.script?.(dir, `post${targets.at(-1)}`)) return Number.POSITIVE_INFINITY
  const makefile = (): string => MAKEFILES.map((name) => context.read?.(resolvePath(dir, name))).find(Boolean) ?? ''
  const recipe = (): string[] => commandsOf(rulesOf(makefile()), targets).map((line) => `(${line}\n)`)
  const body = planned.body ?? (tool === 'make' ? recipe().join(' && ') : tool.endsWith('.sh') && context.read?.(tool))
  if (!body) return 1
  return depth < MAX_DEPTH ? summariesDue(planShell(body, { ...context, dir }), depth + 1) : Number.POSITIVE_INFINITY
}

/** In a loop or a branch there is no telling how many runs were meant. */
const isOpenEnded = ({ conditional, args }: Step): boolean => conditional || args.some((arg) => BAIL_FLAG.test(arg))
