/** Finds ties in shell scripts and data files, line by line, since their values need no quotes. */
import type { Edit, Span } from './edit.ts'
import type { Pin, Tie } from './facts.ts'

const WORD = String.raw`(?:"([^"$]*)"|'([^']*)'|([^\s"'$;|)\]]+))`
const SHELL_TIE = new RegExp(
  String.raw`(?:(?: ==?| -eq) +${WORD} *\]*(?:; *then| *&&[ {]*)|^\s*${WORD}\))\s*(?:echo|printf(?: '%s\\n')?) +${WORD}`,
  'gm',
)
const DATA_TIE =
  /^[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\n:=]+?)) *(?:: | = |[,\t](?![^\n]*[,\t]))(?:"([^"\n]*)"|'([^'\n]*)'|([^\n]+))$/gm

/** The ties of a shell script or a data file. */
export function tiesInLines(edit: Edit): Tie[] {
  const { isShell } = edit
  const added = new Set(edit.added.map(({ span }) => span[0]))
  return [...edit.after.matchAll(isShell ? SHELL_TIE : DATA_TIE)].map((match) => {
    const [key = '', value = ''] = match.slice(1).filter((part) => part !== undefined)
    const span: Span = [match.index + match[0].search(/\S/), match.index + match[0].length]
    const isAdded = added.has(edit.after.lastIndexOf('\n', span[0]) + 1)
    const pins = (edit.path.endsWith('.csv') && match[3] ? key.split(',') : [key]).map(
      (one): Pin => ({ value: one, of: 'whole' }),
    )
    return {
      pins,
      outcome: [value.replace(/\\n$/, '')],
      subjects: [],
      group: '',
      isEntry: !isShell,
      refuses: false,
      isAdded,
      span,
    }
  })
}
