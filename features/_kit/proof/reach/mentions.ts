/** What a file's text says about the other files that it uses. It errs towards too many, which raises no alarm. */

import { either } from '../../base/patterns.ts'
import { C, GO, JAVASCRIPT, type Language, languageOf, languageOfTool, PYTHON, RUST, SHELL } from './languages.ts'
import type { Source } from './survey.ts'

const STRING = /'([^'\n]{1,300})'|"([^"\n]{1,300})"|`([^`\n]{1,300})`/g
const JS_IMPORT =
  /\b(?:from|import|require|mock|requireActual|importActual|resolve)\s{0,80}(?:\(\s{0,80})?['"`]([^'"`\s]{1,300}|[^'"`\s/]{0,99}\/[^'"`\n]{1,300})['"`]/g
const PYTHON_IMPORT =
  /\b(?:from[ \t]+([\w.]+)[ \t]*)?\bimport[ \t]*(\([^()]{0,9000}\)|\*|[\w.]+(?: as \w+)?(?:[ \t]*,[\s\\]*[\w.]+(?: as \w+)?)*|\\[^)]{0,300})/g
const WHOLE_PATH = /^\.\.?\/|\.[a-z]{1,6}$/
/** The parts of `join(root, 'dist', 'cli.js')` and of `root / 'dist' / 'cli.js'`. */
const JOINED = /\b(?:[jJ]oin|resolve)\([^)\n]{1,200}|['"] \/ ['"]/g
/** Comments and docstrings that start a line. */
const COMMENT = /^[ \t]*(?:\/\/|#[ \t]|\/?\*[ *]).*|^[ \t]*r?"""[\s\S]{0,5000}?"""/gm
const PROCESS_LIBRARY = new RegExp(
  either(
    /\b(?:child_process|execa|shelljs|tinyexec|cross-spawn|zx|subprocess|pexpect|ProcessBuilder|Open3)\b/,
    /\b(?:assert_cmd|CARGO_BIN_EXE\w*|trycmd|snapbox|testscript)\b|"os\/exec"/,
  ),
)
const PROCESS_CALL = new RegExp(
  either(
    /(?<!platform\.)\b(?:system|popen|execv\w*|proc_open|shell_exec)\(/,
    /(?<!platform\.)\b(?:Process\.Start|Bun\.spawn\w*|Deno\.Command|getRuntime)\(/,
    /\bprocess::(?:\{[^}]{0,99})?Command\b/,
    // Shell text in a literal
    /(?<![^\s(=])\$`|Bun\.\$`|(?<![^\s(=])%x[({]/,
  ),
)
const STARTS_ITSELF =
  /\b(?:sys\.executable|execPath|os\.Executable|current_exe|fork)\b|['"`](?:node|python3?|ruby|php|java|go|cargo|npm|npx|tsx|bun|make)['"` ]/
const READS_FILES = /read_?(?:file|text|bytes)|\.read\(|\bBun\.file\(|\?raw\b/i
const LISTS_FILES = /readdir|listdir|iterdir|glob|sys\.path/
const REQUESTS =
  /(?<![\w.])fetch\(|\b(?:urlopen|requests\.\w+|httpx?\.(?:[gG]et|[pP]ost|request|\w*Client)|axios\.\w+|HTTPConnection)\(/
const LOCAL_ADDRESS = /\b(?:localhost|127\.0\.0\.1):/
/** In JavaScript and Python, an address with none of these is only data, as in the tests of a parser of URLs. */
const CLIENTS =
  /\b(?:curl|supertest|superagent|undici|axios|got|ky|\w*[sS]ockets?|grpc|urllib3|aiohttp|httpx|requests)\b|(?:Client|[cC]onnect)\w*\(/
/** A server in the test's own process, which is reached through its imports, or a stand-in for one. */
const OWN_SERVER = /httptest\.New|\.listen\(|\bcreateServer\(|\bserve_forever\b|['"](?:msw|nock)['"/]/
const DRIVES_BROWSERS = /\b(?:playwright|puppeteer|selenium|webdriver\w*|cypress|capybara|chromedp)\b/i
const LOADS_NATIVE_CODE =
  /\b(?:ctypes|cffi|ffi|loadLibrary|WebAssembly)\b|import "C"|(?:\.node|\.wasm|['"]bindings)['"]/

export interface Mentions {
  /** Modules that it imports, with slashes; those relative to the file start with a dot. */
  imports: string[]
  /** Other words of its strings that look like a path or a module. */
  paths: string[]
  /** It loads code of its own language that it does not name. */
  isDynamic: boolean
  /** It starts programs, or calls code in another language. */
  runsOthers: boolean
  listsFiles: boolean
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

/** Code without the comments and docstrings that start a line. */
export const withoutComments = (text: string): string => text.replace(COMMENT, '')

/** A file's language by its name, or else by its `#!` line. */
export function languageOfSource({ path, text }: Source): Language | undefined {
  const program = /^#!.*\b(python|node|ruby|(?:ba|z)?sh)/.exec(text.slice(0, 100))?.[1]
  return languageOf(path) ?? (program ? (languageOfTool(program) ?? SHELL) : undefined)
}

/** The files and the ways out of the project's code that a file mentions. */
export const mentionsOf = derived(({ text }, language): Mentions => {
  const joined = text.replace(JOINED, (call) => call.replace(/['"](?:, ?| \/ )['"]/g, '/'))
  const code = withoutComments(text)
  const startsPrograms = PROCESS_LIBRARY.test(code) || PROCESS_CALL.test(code)
  const callsNative = LOADS_NATIVE_CODE.test(code) || (language === RUST && code.includes('extern "C"'))
  const strings = [...joined.matchAll(STRING)].map((match) => match[1] ?? match[2] ?? match[3] ?? '')
  const isQuoted = language !== undefined && language !== SHELL
  const tokens = new Set((isQuoted ? strings.join(' ') : text).split(/[^\p{L}\d_@./-]+/u))
  // A file's name may hold spaces or brackets, at which its string was split.
  for (const string of strings) if (WHOLE_PATH.test(string)) tokens.add(string)
  const paths = [...tokens].filter((token) => token.length < 300 && /[./]/.test(token) && /\p{L}/u.test(token))
  const dotted = language === PYTHON ? paths.filter((path) => /^\w+(?:\.\w+)+$/.test(path)).flatMap(packagesOn) : []
  // `load helper` and `./bin/tool` name shell files with no extension.
  const bare = language === SHELL ? [...tokens].filter((token) => /^[\w-]+$/.test(token)) : []
  return {
    imports: [...new Set(importsIn(text, strings, language))],
    paths: [...paths, ...dotted, ...bare],
    isDynamic: isLoader(code, language) || (startsPrograms && STARTS_ITSELF.test(code)),
    runsOthers: language === SHELL || startsPrograms || callsNative,
    listsFiles: LISTS_FILES.test(code),
    callsServers: callsServers(code, language),
    drivesBrowsers: DRIVES_BROWSERS.test(code),
  }
})

/** Whether a file itself loads code that it does not name. It is much cheaper to ask than `mentionsOf`. */
export const loadsUnnamed = derived(({ text }, language): boolean => isLoader(withoutComments(text), language))

function isLoader(code: string, language: Language | undefined): boolean {
  return !!language?.dynamic.test(code) || (!!language?.evaluates?.test(code) && READS_FILES.test(code))
}

function callsServers(code: string, language: Language | undefined): boolean {
  if (OWN_SERVER.test(code)) return false
  const mayBeData = language === JAVASCRIPT || language === PYTHON
  return REQUESTS.test(code) || (LOCAL_ADDRESS.test(code) && (!mayBeData || CLIENTS.test(code)))
}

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
  return [...names].filter((name) => !/^(?:for|where|pub|extends|implements|self|[A-Z]|\d+)$/.test(name))
})

function importsIn(text: string, strings: readonly string[], language?: Language): string[] {
  if (language === PYTHON) return pythonImports(text)
  if (language === GO) return strings.filter((string) => /^[\w./~-]+$/.test(string))
  if (language !== JAVASCRIPT) return []
  return [...text.matchAll(JS_IMPORT)].map(([, name = '']) => name.replace(/\?.*|^file:\/\//g, ''))
}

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
