/** What a file's text says about the other files that it uses. It errs towards too many, which only costs an alarm missed. */

import { C, GO, JAVASCRIPT, type Language, languageOf, PYTHON, RUST, SHELL } from './languages.ts'
import type { Source } from './survey.ts'

const STRING = /'([^'\n]{1,300})'|"([^"\n]{1,300})"|`([^`\n]{1,300})`/g
const JS_IMPORT =
  /\b(?:from|import|require|mock|requireActual|importActual|resolve)\s*\(?\s*['"`]([^'"`\s]{1,300})['"`]/g
const PYTHON_IMPORT =
  /\b(?:from[ \t]+([\w.]+)[ \t]*)?\bimport[ \t]*(\([^)]{0,9000}\)|\*|[\w.]+(?: as \w+)?(?:[ \t]*,[\s\\]*[\w.]+(?: as \w+)?)*|\\[^)]{0,300})/g
const STARTS_PROGRAMS =
  /\b(?:subprocess|child_process|execa|pexpect|ProcessBuilder|Open3|assert_cmd|CARGO_BIN_EXE\w*|testscript|shelljs|tinyexec|cross-spawn|zx)\b|"os\/exec"|\b(?:system|popen|execv\w*|proc_open|shell_exec|Command::new|Process\.Start|Bun\.spawn\w*|Deno\.Command|getRuntime)\(|\$`|%x[({]/
const CALLS_SERVERS =
  /\b(?:localhost|127\.0\.0\.1|urlopen|base_?url)\b|\b(?:fetch|requests\.\w+|httpx?\.[gG]et|axios\.\w+)\(/i
const DRIVES_BROWSERS = /\b(?:playwright|puppeteer|selenium|webdriver\w*|cypress|capybara|chromedp)\b/i
const LOADS_NATIVE_CODE =
  /\b(?:ctypes|cffi|ffi|loadLibrary|WebAssembly|bindings)\b|import "C"|extern "C"|\.(?:node|wasm)['"]/

export interface Mentions {
  /** Modules that it imports, with slashes; those relative to the file start with a dot. */
  imports: string[]
  /** Other words of its strings that look like a path or a module. */
  paths: string[]
  /** It loads code of its own language that it does not name. */
  isDynamic: boolean
  /** It starts programs, or calls code in another language. */
  runsOthers: boolean
  callsServers: boolean
  drivesBrowsers: boolean
}

/** Remembers what is derived from a text for as long as that text is kept. */
function derived<Value>(derive: (source: Source, language?: Language) => Value): (source: Source) => Value {
  const known = new WeakMap<Source, Value>()
  return (source) => {
    const value = known.get(source) ?? derive(source, languageOfSource(source))
    known.set(source, value)
    return value
  }
}

/** A file's language by its name, or else by its `#!` line. */
export function languageOfSource({ path, text }: Source): Language | undefined {
  const program = /^#!.*\b(python|node|ruby|(?:ba|z)?sh)/.exec(text.slice(0, 100))?.[1]
  const extension = program && ({ python: 'py', node: 'js', ruby: 'rb' }[program] ?? 'sh')
  return languageOf(path) ?? languageOf(`.${extension}`)
}

/** The files and the ways out of the project's code that a file mentions. */
export const mentionsOf = derived(({ text }, language): Mentions => {
  const strings = [...text.matchAll(STRING)].map((match) => match[1] ?? match[2] ?? match[3] ?? '')
  const isQuoted = language !== undefined && language !== SHELL
  const tokens = new Set((isQuoted ? strings.join(' ') : text).split(/[^\p{L}\d_@./-]+/u))
  const paths = [...tokens].filter((token) => token.length < 300 && /[./]/.test(token) && /\p{L}/u.test(token))
  const imports =
    language === PYTHON
      ? pythonImports(text)
      : language === JAVASCRIPT
        ? [...text.matchAll(JS_IMPORT)].map(([, name = '']) => name.replace(/\?.*/, ''))
        : language === GO
          ? strings.filter((string) => /^[\w./~-]+$/.test(string))
          : []
  const dotted = language === PYTHON ? paths.filter((path) => /^\w+(?:\.\w+)+$/.test(path)).flatMap(packagesOn) : []
  // `load helper` and `./bin/tool` name shell files with no extension.
  const bare = language === SHELL ? [...tokens].filter((token) => /^[\w-]+$/.test(token)) : []
  return {
    imports: [...new Set(imports)],
    paths: [...paths, ...dotted, ...bare],
    isDynamic: language?.dynamic.test(text) ?? false,
    runsOthers: language === SHELL || STARTS_PROGRAMS.test(text) || LOADS_NATIVE_CODE.test(text),
    callsServers: CALLS_SERVERS.test(text),
    drivesBrowsers: DRIVES_BROWSERS.test(text),
  }
})

/** The names that a file uses. To Rust, `mod name;` only says that a file exists. */
export const wordsOf = derived(({ text }, language): ReadonlySet<string> => {
  const used = language === RUST ? text.replace(/\bmod \w+;/g, '') : text
  return new Set(used.match(/\w+/g))
})

/** The names by which other files can use this one, in a language that links by symbol. */
export const declaredIn = derived(({ path, text }, language): string[] => {
  // What a header holds is used by including it.
  if (language === C && !C.test.test(path)) return []
  const heads = (language?.declares ?? []).flatMap((pattern) =>
    [...text.matchAll(pattern)].map((match) => match.slice(1)),
  )
  const names = new Set(heads.join(' ').match(/\w+/g))
  return [...names].filter((name) => !/^(?:main|for|where|pub|extends|implements|self|[A-Z]|\d+)$/.test(name))
})

function pythonImports(text: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '']) => {
    const names = list.match(/[\w.]+/g) ?? []
    if (from === undefined) return names.flatMap(packagesOn)
    const module = from.replace(/^\.+/, '')
    const dots = from.length - module.length
    const start = dots === 0 ? '' : `./${'../'.repeat(dots - 1)}`
    const inside = names.map((name) => (module ? `${module.replaceAll('.', '/')}/${name}` : name))
    return [...packagesOn(module), ...inside].map((path) => start + path)
  })
}

/** `a.b.c` loads `a`, `a/b` and `a/b/c`. */
function packagesOn(module: string): string[] {
  const parts = module.split('.', 12)
  return parts.map((_, at) => parts.slice(0, at + 1).join('/'))
}
