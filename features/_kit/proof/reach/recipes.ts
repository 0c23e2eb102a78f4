/** Which C and C++ files a hand-written Makefile compiles for its targets, where its text shows all of them. */

import { posix } from 'node:path'
import type { Scope } from '../../shell/facts.ts'
import { rulesOf } from '../../shell/makefile.ts'
import { C, languageOf, stemOf } from './languages.ts'
import { mentionsOf } from './mentions.ts'
import { makefileIn } from './runs.ts'
import type { Survey } from './survey.ts'

/** Variables that Make fills from the rule, or that hold options and no source. */
const HARMLESS = /\$[@<^?*]|\$[({](?:[@<^*][DF]|\w*(?:FLAGS|LIBS)|AR|RANLIB)[)}]/g
/** Ways of building or running something that the rules do not name. */
const OPAQUE = /[$*`]|(?:^|[\s;&|(/])(?:g?make|cmake|ctest|ninja|meson|(?:ba)?sh|python[\d.]*|perl|ruby|node|find)\s/

/** Whether the Makefile shows that `make` with this scope compiles C, and not this file. */
export async function isNeverCompiled(survey: Survey, scope: Scope, path: string): Promise<boolean> {
  const stems = await survey.once(scope, () => stemsCompiled(survey, scope))
  return stems !== undefined && !stems.has(stemOf(path))
}

/** The stems of all that the targets may compile or include; undefined if that cannot be told. */
async function stemsCompiled(survey: Survey, scope: Scope): Promise<Set<string> | undefined> {
  const { tool, dir, targets, flags } = scope
  if (!tool.startsWith('make ') || targets.length + flags.length > 0) return undefined
  const makefile = makefileIn(survey, dir)
  const text = makefile.replace(/\\\r?\n/g, ' ')
  const included = [...text.matchAll(/^[-s]?include (.*)/gm)].flatMap(([, names = '']) => names.trim().split(/\s+/))
  if (included.some((name) => name.includes('$') || survey.stat(posix.join(dir, name)))) return undefined
  // A variable may be appended to or set under a condition, so whatever any of them names counts.
  const assignments = text.match(/^[ \t]*(?:\w+ +)?\w+[ \t]*[:?+!]{0,2}=.*/gm)?.join('\n') ?? ''
  if (/\*|\$\((?:eval|call|shell find)\b/.test(assignments) || /^(?:define |\$\((?:eval|foreach))/m.test(text))
    return undefined

  const rules = rulesOf(makefile)
  const goals = tool.split(' ').slice(1)
  if (!goals.every((goal) => rules.has(goal))) return undefined
  const patterns = [...rules.keys()].filter((name) => /[%$]|^\.\w+\.\w+$/.test(name))
  const wordsIn = (line: string): string[] => line.match(/[\w./+-]+/g)?.map((word) => word.replace(/^\.\//, '')) ?? []
  const named = new Set([...goals, ...patterns, ...wordsIn(assignments)])
  for (const name of named) {
    const rule = rules.get(name) ?? rules.get(`lib${name.slice(2)}.a`) ?? rules.get(`lib${name.slice(2)}.so`)
    for (const line of rule ? [rule.prerequisites.join(' '), ...rule.recipe] : []) {
      const plain = line.replace(HARMLESS, '')
      if (OPAQUE.test(plain)) return undefined
      for (const word of wordsIn(plain)) named.add(word)
    }
  }
  const isScript = (name: string): boolean =>
    (languageOf(name) ?? C) !== C || survey.text(posix.join(dir, name))?.startsWith('#!') === true
  if ([...named].some((name) => /[./]/.test(name) && isScript(name))) return undefined

  const sources = await survey.filter((path) => languageOf(path) === C)
  const stems = new Set([...named].map(stemOf))
  let isCompiling = false
  for (const stem of stems) {
    for (const path of await survey.filter((path) => stemOf(path) === stem, sources)) {
      const source = await survey.open(path)
      if (!source || mentionsOf(source).runsOthers || /^[ \t]*# *include +\w/m.test(source.text)) return undefined
      isCompiling = true
      for (const [, name = ''] of source.text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm))
        stems.add(stemOf(name))
    }
  }
  return isCompiling ? stems : undefined
}
