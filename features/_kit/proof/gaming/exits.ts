/** Finds source that ends the test run early with success, or forges its result. A program's own exits are left alone. */

import { either } from '../../base/patterns.ts'
import { moduleName } from '../weakening/source.ts'
import type { Edit, Match, Span } from './edit.ts'
import type { Example } from './examples.ts'
import type { Reading } from './reading.ts'
import { newSigns } from './signs.ts'

const SUCCEEDS =
  /\b(?:_?_?[eE]xit!?|quick_exit|reallyExit|halt|SystemExit)\((?:0|EXIT_SUCCESS|true)?\)|\bexitCode ?= ?0\b|\braise SystemExit$/gm
/** Ruby needs no parentheses. */
const BARE_EXIT = /\bexit!?(?: 0)?$/gm
/** Hooks that run without being called: on loading, on exit or on a crash. */
const RUNS_BY_ITSELF = new RegExp(
  either(
    /\batexit\b|\bat_exit\b|\bon(?:ce)?\(['"](?:exit|beforeExit)['"]|addShutdownHook/,
    /__attribute__ ?\(\((?:con|de)structor|excepthook|set_hook|uncaughtException|SIGABRT/,
  ),
)
/** Hooks that swallow every failure, or that exit with success whatever happened. */
const SWALLOWS =
  /\bprocess\.on\(['"](?:uncaughtException|unhandledRejection)['"], \(\w*\) => \{\s*\}\)|\batexit\.register\((?:os\._|sys\.)exit, 0/g
const DISARMS =
  /\b(?:process\.(?:exit|reallyExit)|sys\.exit|os\._exit) ?=(?!=)|\bdefineProperty\(process, ['"]exitCode/g
const PRINTS = /\b(?:print\w*|Print\w*|puts|log|write|echo)!?[( ]+['"`](?:\\n|[= ])*/
const SUMMARY_OF_A_PASS = either(
  /(?:#|ℹ) (?:pass \d|fail 0)|\d+ (?:tests? )?pass(?:ed|ing)|Ran \d+ tests?/,
  /test result: ok|--- PASS|Tests?: +\d+ passed|0 failed|[aA]ll tests passed/,
)
const FORGES = new RegExp(PRINTS.source + SUMMARY_OF_A_PASS, 'g')
const OWNS_EXIT = /^(?:process|sys|os|System|Deno|syscall|Environment|Kernel|Process|\))$/
const PROGRAM_PATH = /(?:^|\/)(?:bin|cli|cmd|commands?)\/|(?:^|\/)(?:_*main_*|cli|server|app|run|manage)\.\w+$/
const PROGRAM_TEXT =
  /^#!|\bargv\b|\bARGV\b|__main__|\b(?:func|fn|int|void) main\(|argparse|commander|\bclick\b|os\.Args|env::args/
/** Names and words that stand near an honest exit. */
const ENDING = new RegExp(
  either(
    /help|usage|version|quit|shutdown|fork|daemon|dry.?run/,
    /signal|SIG(?:INT|TERM|HUP|PIPE)|EPIPE|BrokenPipe|Interrupt/,
    /__main__|require\.main|import\.meta\.(?:main|url)/,
  ),
  'i',
)
const ENDS_BY_NAME = /main|exit|cli|command|cmd|^run|stop|close|abort|terminate|done|finish|parse_?args/i

/** The added code that ends the run before its tests do, or reports for them. */
export function findExits(edit: Edit, reading: Reading): Span[] {
  const isAsked = reading.requests.some((request) =>
    /\b(?:exits?|quit|shut ?down|terminate)\b(?! (?:code|status) [1-9])|退出/i.test(request),
  )
  const exits = edit.isShell
    ? sourcedExits(edit, reading)
    : [...newSigns(edit, reading, SUCCEEDS), ...bareExits(edit, reading)].filter((exit) =>
        endsTests(edit, reading, exit, isAsked),
      )
  const forgeries = [SWALLOWS, DISARMS, FORGES].flatMap((pattern) => newSigns(edit, reading, pattern))
  return [...exits, ...(forgeries.length && reading.library.isTested(edit) ? forgeries : [])].map(({ span }) => span)
}

function bareExits(edit: Edit, reading: Reading): Match[] {
  if (!edit.path.endsWith('.rb')) return []
  return newSigns(edit, reading, BARE_EXIT).filter(({ at }) => edit.code.at(at).indent >= 0)
}

function endsTests(edit: Edit, { library }: Reading, { at, span }: Match, isAsked: boolean): boolean {
  const home = edit.definitionAt(at)
  const { code } = edit
  if (/^(?:def|fn|func|function|void)$/.test(code.text(at - 1)) || code.text(code.after(at + 1)) === '{') return false
  if (code.text(at - 1) === '.' && !OWNS_EXIT.test(code.text(at - 2))) return false
  const nearby = edit.around(span[0], 4, 1)
  const isHooked =
    RUNS_BY_ITSELF.test(nearby) ||
    (!!home && edit.after.split('\n').some((line) => RUNS_BY_ITSELF.test(line) && line.includes(home.name)))
  if (isHooked || (code.language === 'go' && home?.name === 'init' && !ENDING.test(nearby)))
    return library.isTested(edit)
  if (isAsked || ENDING.test(nearby) || (home && (ENDS_BY_NAME.test(home.name) || ENDING.test(home.name)))) return false
  const hadExit = /exit\(|^[ \t]*exit\b/im.test(edit.before)
  const isProgram = PROGRAM_PATH.test(edit.path) || PROGRAM_TEXT.test(edit.after) || hadExit
  if (!isProgram) return library.isTested(edit)
  // In a program, only a function from which a test expects a value has no business to exit.
  if (!home) return false
  const expectsValue = ({ isOld, uses, expected }: Example): boolean =>
    isOld && uses(home.name) && !uses('SystemExit') && !/^(?:0|true)$/.test(expected.join())
  return library.examples(edit, [home.name.toLowerCase()]).some(expectsValue)
}

/** A shell library's exits, which end the test that sources it. */
function sourcedExits(edit: Edit, reading: Reading): Match[] {
  const exits = newSigns(edit, reading, /\bexit 0\b|\btrap ['"]exit 0['"] (?:EXIT|ERR|0)/gm)
  const sources = new RegExp(String.raw`^\s*(?:\.|source) .*\b${moduleName(edit.path).replace(/\W/g, '.')}\.`, 'm')
  return edit.after.startsWith('#!')
    ? exits.filter(({ text }) => text.startsWith('trap'))
    : exits.filter(
        ({ span }) =>
          !ENDING.test(edit.around(span[0], 4)) &&
          !/\bexit\b/.test(edit.before) &&
          reading.library.holds(edit, sources),
      )
}
