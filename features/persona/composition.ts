/** Reads what a preset's composition declares about the prompt. Nothing in it is run: `!!js` stays source text. */
import { Refusal } from 'dsh-proctor/kit'
import type { ScalarTag } from 'yaml'
import { isMap, messageOf, type Values, yaml } from '../_kit/base/index.ts'

export const LIMITS = { chars: 1024 * 1024, tokens: 100_000, aliases: 200, rows: 5000, depth: 100 } as const

const PERSONA_PLUGIN = '@deepseek-ai/dsh-persona'

/** One row that bears on the prompt. */
export interface Row {
  /** As it is written, for the preview. */
  source: Values
  config: unknown
  /** Whether it or a group around it is disabled; `maybe` when an expression decides. */
  off: boolean | 'maybe'
}

export interface Composition {
  personas: Row[]
  registrars: Row[]
  /** The other rows, groups included. */
  others: Row[]
}

/** The source of a `!!js` value, which DSH's loader holds in this shape. Undefined for any other value. */
export function expressionOf(value: unknown): string | undefined {
  return isMap(value) && typeof value.__jsExpr === 'string' ? value.__jsExpr : undefined
}

const JS_TAG: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  identify: (value) => expressionOf(value) !== undefined,
  resolve: (source) => ({ __jsExpr: source }),
  stringify: ({ value }) => JSON.stringify(expressionOf(value)),
}

function tooMany(limit: number, en: string, zh: string): Refusal {
  return new Refusal({ en: `it has more than ${limit} ${en}`, zh: `${zh}超过 ${limit} 个` })
}

/** Lexing is cheap, and resolving an alias costs a walk of the whole document, so both are counted first. */
function checkSize(text: string): void {
  if (text.length > LIMITS.chars) throw tooMany(LIMITS.chars, 'characters', '字符')
  let tokens = 0
  let aliases = 0
  for (const token of new (yaml().Lexer)().lex(text)) {
    if (++tokens > LIMITS.tokens) throw tooMany(LIMITS.tokens, 'YAML tokens', 'YAML 记号')
    if (token.startsWith('*') && ++aliases > LIMITS.aliases) throw tooMany(LIMITS.aliases, 'aliases', '别名')
  }
}

function parse(source: string): unknown {
  // YAML counts a lone carriage return as a line break, as DSH's parser does; this library does not.
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  checkSize(text)
  try {
    // A repeated key is DSH's to report, and looking for one takes quadratic time.
    const options = { customTags: [JS_TAG], uniqueKeys: false, maxAliasCount: LIMITS.aliases + 1 }
    // DSH knows plain JSON values only, whatever a tag or a %YAML line asks for.
    return yaml().parse(text, { ...options, schema: 'core', resolveKnownTags: false, merge: false, logLevel: 'error' })
  } catch (error) {
    const why = messageOf(error).split('\n', 1)[0]?.replace(/:$/, '')
    throw new Refusal({ en: `it is not valid YAML: ${why}`, zh: `不是有效的 YAML：${why}` })
  }
}

/** Aliases can make a short text stand for a vast value, or for one that holds itself. */
function checkExpansion(rows: unknown): void {
  let chars = 0
  let nodes = 0
  function visit(value: unknown, depth: number): void {
    chars += typeof value === 'string' ? value.length : 0
    if (chars > 2 * LIMITS.chars || ++nodes > LIMITS.tokens || depth > LIMITS.depth) {
      throw new Refusal({ en: 'it is too large or too deep with its aliases expanded', zh: '展开别名后过大或嵌套过深' })
    }
    for (const [key, child] of typeof value === 'object' && value ? Object.entries(value) : []) {
      chars += key.length
      visit(child, depth + 1)
    }
  }
  visit(rows, 0)
}

/** Finds the persona rows and section lists, groups included, or refuses with the cause. */
export function readComposition(text: string): Composition {
  const found: Composition = { personas: [], registrars: [], others: [] }
  const rows = parse(text)
  checkExpansion(rows)
  if (!Array.isArray(rows)) {
    throw new Refusal({
      en: 'it is not a list of plugin rows, each beginning with "- "',
      zh: '不是插件行的列表（每行应以 “- ” 开头）',
    })
  }
  let count = 0
  function walk(list: readonly unknown[], groupOff: Row['off']): void {
    for (const source of list.filter(isMap)) {
      if (++count > LIMITS.rows) throw tooMany(LIMITS.rows, 'rows', '插件行')
      const { id, name, config, disabled, group } = source
      const own = expressionOf(disabled) === undefined ? Boolean(disabled) : 'maybe'
      const off = groupOff === true || own || groupOff
      if (group && Array.isArray(config)) {
        found.others.push({ source, config, off })
        walk(config, off)
      } else if (name === PERSONA_PLUGIN) found.personas.push({ source, config, off })
      else if (
        id === 'prompt-sections' ||
        (typeof name === 'string' && /(?:^|[\\/])prompt-sections\.mjs$/.test(name))
      ) {
        found.registrars.push({ source, config, off })
      } else found.others.push({ source, config, off })
    }
  }
  walk(rows, false)
  return found
}

/** Writes rows back in the shape that a composition carries them. */
export function writeRows(rows: readonly Row[]): string {
  const options = { customTags: [JS_TAG], lineWidth: 0, aliasDuplicateObjects: false, singleQuote: true }
  return yaml().stringify(
    rows.map(({ source }) => source),
    options,
  )
}
