/** Reads configuration of any format into one flat shape. */
import { toml, yaml } from '../../base/libraries.ts'
import { Code } from './tokens.ts'

/** Values by dotted key. A list's items share one key. */
export type Settings = Map<string, string[]>

type Add = (key: string, value: string) => void

const MAX_KEY = 300

/** The settings of a file; undefined if it cannot be read as its format. */
export function readSettings(path: string, text: string): Settings | undefined {
  const settings: Settings = new Map()
  const add: Add = (key, value) => {
    const values = settings.get(key)
    if (values) values.push(value)
    else settings.set(key, [value])
  }
  if (/\.(?:ya?ml|toml)$/.test(path)) {
    try {
      const isToml = path.endsWith('.toml')
      readTree(isToml ? toml().parse(text) : yaml().parse(text, { uniqueKeys: false, logLevel: 'error' }), '', add)
    } catch {
      return undefined
    }
  } else if (/ignore$/.test(path)) {
    for (const line of text.split('\n')) if (/^[^#!\s]/.test(line)) add('ignore', line.trim())
  } else if (path.endsWith('.rspec')) add('addopts', text.replaceAll('\n', ' '))
  else if (/(?:makefile|justfile)$/i.test(path)) readMakefile(text, add)
  else if (text.trimStart().startsWith('<')) readXml(text, add)
  else if (/\.(?:ini|cfg|flake8|pylintrc|coveragerc)$/.test(path)) readIni(text, add)
  else readCode(new Code(path, text), add)
  return settings
}

function join(outer: string, key: string): string {
  return (outer && key ? `${outer}.${key}` : outer || key).slice(-MAX_KEY)
}

function readTree(value: unknown, key: string, add: Add): void {
  if (Array.isArray(value)) for (const item of value) readTree(item, key, add)
  else if (value && typeof value === 'object' && !(value instanceof Date)) {
    for (const [name, item] of Object.entries(value)) readTree(item, join(key, name), add)
  } else add(key, String(value))
}

/** JSON with comments, and configuration written as code: each literal is filed under the names that lead to it. */
function readCode(code: Code, add: Add): void {
  const keys = new Map<number, string>()
  const outerKeys = new Map<number, string>()
  const outerOf = (bracket: number): string => outerKeys.get(bracket) ?? ''
  const isScript = code.language === 'java' || code.language === 'rb'
  for (const [index, { kind, text, parent, pair, indent }] of code.tokens.entries()) {
    const next = code.text(index + 1)
    const current = keys.get(parent) ?? outerOf(parent)
    const isValue = kind === 'string' || kind === 'number' || /^(?:true|false)$/i.test(text)
    const namesBlock = isScript && !isValue && (indent >= 0 || /^[.{]$/.test(code.text(index - 1)))
    if (kind !== 'mark' && (next === ':' || next === '=' || namesBlock)) {
      if (!isValue || !/^[:?]$/.test(code.text(index - 1)))
        keys.set(parent, join(outerOf(parent), text.replace('"', '')))
    } else if (isValue)
      add(current, kind === 'string' ? text.slice(1) : (code.text(index - 1) === '-' ? '-' : '') + text.toLowerCase())
    else if (pair > index) outerKeys.set(index, current)
    else if (text === ';' || (text === ',' && code.text(parent) === '{')) keys.delete(parent)
  }
}

function readIni(text: string, add: Add): void {
  const entries: { key: string; lines: string[] }[] = []
  let section = ''
  for (const line of text.split('\n')) {
    const header = /^\[([\w.: -]+)\]/.exec(line)?.[1]
    const [, name, rest = ''] = /^([\w.-]+)[ \t]*[=:](.*)/.exec(line) ?? []
    if (header) section = header.replace(':', '.')
    else if (name) entries.push({ key: join(section, name), lines: [rest] })
    else if (!/^\s*[#;]/.test(line)) entries.at(-1)?.lines.push(line)
  }
  for (const { key, lines } of entries) {
    const values = lines.join('\n').split(/(?:addopts|commands)$/.test(key) ? '\n' : /[\s,]+/)
    for (const value of values.filter(Boolean)) add(key, /^(?:True|False)$/.test(value) ? value.toLowerCase() : value)
  }
}

function readXml(text: string, add: Add): void {
  const open = ['']
  for (const [, closing, name, attributes = '', content = ''] of text.matchAll(
    /<!--[\s\S]*?(?:-->|$)|<(\/?)([\w.:-]+)(?![\w.:-])([^<>]*)>([^<]*)/g,
  )) {
    if (!name) continue
    if (closing) {
      open.pop()
      continue
    }
    const key = join(open.at(-1) ?? '', name)
    for (const [, attribute = '', value = ''] of attributes.matchAll(/\s([\w-]+)=["']([^"']*)/g))
      add(join(key, attribute), value)
    if (attributes.endsWith('/')) continue
    open.push(key)
    if (content.trim()) add(key, content.trim())
  }
}

/** Each target becomes a script that first makes its prerequisites. */
function readMakefile(text: string, add: Add): void {
  const variables = new Map<string, string>()
  const lines = text.replaceAll('\\\n', ' ').split('\n')
  for (const line of lines) {
    const [, name, operator, value = ''] = /^(\w+)[ \t]*([:?+]?=)(.*)/.exec(line) ?? []
    if (name)
      variables.set(name, `${operator === '+=' ? (variables.get(name) ?? '') : ''} ${value}`.trim().slice(0, MAX_KEY))
  }
  variables.set('MAKE', 'make')
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? `$${name}`).replaceAll('$$', '$')
  let target = ''
  for (const line of lines) {
    const [, name, rest = ''] = /^([\w.-]+)[ \t]*:(?!=)([^#]*)/.exec(line) ?? []
    const [, prefix = '', recipe] = /^[ \t]+([@+-]*)(.*)/.exec(line) ?? []
    if (name) {
      target = `scripts.${name}`
      const [prerequisites = '', ...inline] = expand(rest).split(';')
      for (const prerequisite of prerequisites.match(/\S+/g) ?? []) add(target, `make ${prerequisite}`)
      add(target, inline.join(';'))
    } else if (recipe && target && !recipe.startsWith('#'))
      add(target, prefix.includes('-') ? `{ ${expand(recipe)}; } || true` : expand(recipe))
  }
}
