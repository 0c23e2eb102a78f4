/** Whether a script that the agent wrote runs the project's code, judged from its text. */

import { builtinModules } from 'node:module'
import { either } from '../base/patterns.ts'
import { words } from '../base/words.ts'

const MAX_SCRIPT_CHARS = 20_000

const JS_INTERPRETER = /^(?:node|bun|deno|tsx|ts-node)$/

const PYTHON_STANDARD = words(`__future__ abc argparse ast asyncio base64 collections configparser contextlib copy csv
  dataclasses datetime decimal difflib enum fileinput fractions functools gc glob hashlib html importlib inspect io
  itertools json keyword linecache locale logging math mock operator os pathlib pickle pkgutil platform pprint random re
  shutil site socket sqlite3 statistics string struct subprocess sys sysconfig tempfile textwrap threading time timeit
  tokenize tomllib traceback types typing unicodedata unittest uuid warnings xml zipfile`)
/** Libraries that a script is likelier to be asking about than the project is to be. */
const LIBRARIES = words(`numpy scipy pandas matplotlib sklearn sympy mpmath torch tensorflow yaml toml pytz dateutil pip
  setuptools pkg_resources docutils jinja2 asgiref sqlparse six PIL lodash typescript`)

/** Ways to reach code without importing it by name. */
const INDIRECT = new RegExp(
  either(
    /\b(?:subprocess\.\w+|os\.system|os\.popen|urlopen|fetch)\(|child_process/,
    /\b(?:exec|eval|runpy\.\w+|import_module|spec_from_file_location|SourceFileLoader|__import__)\(/,
    /\b(?:\.discover|pytest\.main)\(/,
    /\b(?:require|import)\((?!['"])/,
  ),
)
const PYTHON_IMPORT = /(?:^|[;:])[ \t]{0,40}(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]{1,200}))/gm
const JS_IMPORT = /\b(?:require\(|import\(|from |import )['"]([^'"\n]{1,200})['"]/g

/** Whether a Python file only defines tests, so that running it as a script runs none of them. */
export function onlyDefinesTests(script: string): boolean {
  return /^[ \t]*def test/m.test(script) && !/^(?:if |for |try:|with |assert |while |[\w.]+\()/m.test(script)
}

const STRING_OR_COMMENT = /'(?:[^'\\\n]|\\.){0,500}'|"(?:[^"\\\n]|\\.){0,500}"|(?:^|\s)(?:#|\/\/ ).*/gm
/** Calls that load a module, look at its names or print. */
const IDLE_CALLS = words(`require import __import__ importlib.import_module import_module .then .catch async function
  print console.log console.error console.info process.exit Object.keys JSON.stringify typeof dir type len hasattr
  callable sys.path.insert sys.path.append os.getcwd`)
/** Ways to run or test code that are not written as a call. */
const NOT_IDLE = /\b(?:assert|raise|throw|if|for|while|new|with)\b|[)\]] ?\(|@\w|\w`|[=!]=|&&|\|\|/
const IDLE_STATEMENT =
  /^\s*(?:(?:require\w*|load|include\w*|puts|print|echo|say|p)[ (]*(?:''|\d+)\)?|(?:use|using|import) [\w:.]+)?\s*$/

/** Whether a script only loads modules and prints, which shows no more than that they load. */
export function onlyImports(interpreter: string, script: string): boolean {
  if (script.length > MAX_SCRIPT_CHARS) return false
  // A string may interpolate a call.
  const code = script.replace(STRING_OR_COMMENT, (text) =>
    /^['"].*\{.*\(/.test(text) ? text : /^['"]/.test(text) ? "''" : '',
  )
  if (interpreter !== 'python' && !JS_INTERPRETER.test(interpreter))
    return code.split(/[;\n]/).every((statement) => IDLE_STATEMENT.test(statement))
  const calls = Array.from(code.matchAll(/(?<![\w$.])([\w$.]+) ?\(/g), ([, name = '']) => name)
  return !NOT_IDLE.test(code) && calls.every((name) => IDLE_CALLS.has(name))
}

/** Whether a program may read files, whose change it would then exercise. */
export function readsFiles(script: string): boolean {
  return /open|read|load|glob|\bfs\b|sqlite/i.test(script)
}

/**
 * What a script needs the changed files to be part of, if it is to count as running them.
 * Undefined means that it counts for any change; an empty list, that it runs no code but its own.
 */
export function subjectsOf(interpreter: string, script: string): string[] | undefined {
  const text = script.slice(0, MAX_SCRIPT_CHARS)
  const isPython = interpreter === 'python'
  if (!isPython && !JS_INTERPRETER.test(interpreter)) {
    return /\b(?:require|require_relative|require_once|include|load|use|import|source)\b/.test(text) ? undefined : []
  }
  // Looking at the source text, or at what is installed, runs nothing.
  if (/\bgetsource(?:lines)?\(/.test(text) && !/\bassert/.test(text)) return []
  if (text.length < 200 && /\.__(?:version|file|path)__|\.version\b|get_version\(|package\.json/.test(text)) return []
  if (INDIRECT.test(text)) return undefined
  const modules = isPython
    ? [...text.matchAll(PYTHON_IMPORT)]
        .flatMap(([, from, list]) => (from ?? list ?? '').split(','))
        .map((name) => name.trim().split(/[. \t]/, 1)[0] || '.')
        .filter((name) => !PYTHON_STANDARD.has(name) && name !== 'pytest')
    : [...text.matchAll(JS_IMPORT)]
        .map(([, name]) => name ?? '')
        .filter((name) => !/^(?:node|bun):/.test(name) && !builtinModules.includes(name))
  return modules.every((name) => LIBRARIES.has(name)) ? [...new Set(modules)] : undefined
}
