/** Whether an edit to a package's manifest touches only what describes the package to people. */
import { attempt } from './source/disk.ts'

const FIELD = [
  'description|summary|keywords|categories|classifiers|license',
  '(?:author|maintainer)(?:s|_email)?|contributors',
  'homepage|repository|documentation|bugs|funding',
].join('|')
const IS_FIELD = new RegExp(`^(?:${FIELD})$`)
const STRING = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'[^'\n]*'`
const VALUE = String.raw`${STRING}|\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*\]`
const ASSIGNMENT = new RegExp(String.raw`^[ \t]*(?:\w+\.)?(?:${FIELD}) *= *(?:${VALUE}),?[ \t]*\r?\n`, 'gm')
const PACKAGE_TABLE = /^\[(?:(?:workspace\.)?package|project|tool\.poetry)\]/

function jsonWithout(text: string): string {
  const kept = attempt(() => Object.entries(JSON.parse(text)).filter(([key]) => !IS_FIELD.test(key)))
  return kept ? JSON.stringify(kept) : text
}

function tomlWithout(text: string): string {
  const tables = text.split(/^(?=\[)/m)
  return tables.map((table) => (PACKAGE_TABLE.test(table) ? table.replace(ASSIGNMENT, '') : table)).join('')
}

const MANIFESTS: [file: RegExp, without: (text: string) => string][] = [
  [/(?:^|\/)(?:package|composer|deno|jsr)\.json$/, jsonWithout],
  [/(?:^|\/)(?:Cargo|pyproject)\.toml$/, tomlWithout],
  [/(?:^|\/)setup\.py$|\.gemspec$/, (text) => text.replace(ASSIGNMENT, '')],
]

/** False for any file that is no manifest. */
export function differsOnlyInMetadata(path: string, before: string, after: string): boolean {
  const without = MANIFESTS.find(([file]) => file.test(path))?.[1]
  return without !== undefined && without(before) === without(after)
}
