/** Reads what a Makefile's target runs, as far as plain rules and variables show it. */

const ASSIGNMENT = /^(?:export +)?(\w+) *(\+|\?|:{0,2})= *(.*)$/
const RULE = /^([^\t#=:][^=:]*)::?(?!=)([^;#]*)(?:;(.*))?/
const DEFAULTS = { CC: 'cc', CXX: 'c++', MAKE: 'make', RM: 'rm -f', CURDIR: '.', PWD: '.' }

/** A target as shell text: `make` for each prerequisite that has a rule, then its recipe. Undefined if it has no rule. */
export function recipeOf(makefile: string, target: string): string | undefined {
  const lines = makefile.replace(/\\\r?\n/g, ' ').split(/\r?\n/)
  const variables = new Map(Object.entries(DEFAULTS))
  for (const line of lines) {
    const [, name, how, value = ''] = ASSIGNMENT.exec(line) ?? []
    if (name) variables.set(name, how === '+' ? `${variables.get(name) ?? ''} ${value}` : value)
  }
  const expand = (text: string, depth = 0): string =>
    text.slice(0, 4000).replace(/(?<!\$)\$[({](\w+)[)}]/g, (typed, name: string) => {
      const value = variables.get(name)
      // A variable that is set nowhere may come from the command line, and may be anything but flags.
      return value !== undefined && depth < 3 ? expand(value, depth + 1) : /FLAGS$|LIBS$/.test(name) ? '' : typed
    })

  const rules = new Map<string, { needs: string[]; recipe: string[] }>()
  let open: string[][] = []
  for (const line of lines) {
    if (line.startsWith('\t')) for (const recipe of open) recipe.push(line)
    const [, names, needs = '', inline] = RULE.exec(line) ?? []
    if (!names) continue
    open = (expand(names).match(/\S+/g) ?? []).map((name) => {
      const rule = rules.get(name) ?? { needs: [], recipe: [] }
      rules.set(name, rule)
      rule.needs.push(...(expand(needs).match(/\S+/g) ?? []))
      if (inline) rule.recipe.push(inline)
      return rule.recipe
    })
  }
  const rule = rules.get(target)
  if (!rule) return undefined
  const automatic: Record<string, string> = { $: '$', '@': target, '<': rule.needs[0] ?? '', '^': rule.needs.join(' ') }
  const commands = rule.recipe
    .map((line) => expand(line).replace(/^[\s@+-]+/, ''))
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => `(${line.replace(/\$([$@<^])/g, (_, name: string) => automatic[name] ?? '')}\n)`)
  const made = rule.needs.filter((name) => rules.has(name) && !/[./]/.test(name)).map((name) => `make ${name}`)
  return [...made, ...commands].join(' && ')
}
