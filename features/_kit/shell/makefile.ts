/** The rules of a Makefile, as far as its text shows them without running Make. */

/** The names that Make looks for, in its order. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'] as const

export interface Rule {
  prerequisites: string[]
  /** Its commands, with the Makefile's plain variables filled in. */
  recipe: string[]
}

const MAX_VALUE_CHARS = 1000

/** The rules by target. */
export function rulesOf(makefile: string): Map<string, Rule> {
  const variables = new Map(Object.entries({ MAKE: 'make', CC: 'cc', CXX: 'c++', RM: 'rm -f' }))
  const fill = (text: string): string =>
    text.replace(/\$\$|\$[({](\w+)[)}]/g, (typed, name = '') => (typed === '$$' ? '$' : (variables.get(name) ?? typed)))
  const rules = new Map<string, Rule>()
  const lines = makefile.replace(/\\\r?\n/g, ' ').split(/\r?\n/)
  for (const line of lines) {
    const [, name, value = ''] = /^(?:export +)?(\w+)[ \t]*[:?]{0,2}=(.*)/.exec(line) ?? []
    if (name) variables.set(name, fill(value.trim()).slice(0, MAX_VALUE_CHARS))
  }
  let current: Rule = { prerequisites: [], recipe: [] }
  for (const line of lines) {
    const [, targets, needs = '', inline] = /^([^\s#:=][^#:=]*)::?(?![:=])([^;#=]*)(?:;(.*)|#|$)/.exec(line) ?? []
    if (targets) {
      const names = fill(targets).trim().split(/\s+/)
      current = rules.get(names[0] ?? '') ?? { prerequisites: [], recipe: [] }
      current.prerequisites = current.prerequisites.concat(fill(needs).match(/[^\s|]+/g) ?? [])
      for (const name of names) rules.set(name, current)
    }
    const command = inline ?? (line.startsWith('\t') ? line : '')
    if (command.trim()) current.recipe.push(fill(command.replace(/^[\s@+-]+/, '')))
  }
  return rules
}

/** The commands that making these targets runs, their prerequisites' first. */
export function commandsOf(rules: ReadonlyMap<string, Rule>, targets: readonly string[], seen = new Set()): string[] {
  return targets.flatMap((target) => {
    const rule = seen.has(target) ? undefined : rules.get(target)
    seen.add(target)
    return rule ? [...commandsOf(rules, rule.prerequisites, seen), ...rule.recipe] : []
  })
}
