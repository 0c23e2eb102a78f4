/** Finds English that is left in text meant for a reader of Chinese. */
import { VERDICTS } from '../../features/_kit/proof/wording.ts'
import { STATUSES } from '../../features/evolve/states.ts'

/** Names, and words that a person types as they stand, which read the same in both languages. */
const NAMES = `deepseek flash glob id kib npm pua proctor dsh loop ponytail token agent yaml json git lint headless english markdown ci url node sqlite
  lite full ultra react spec weak mixed fast deep`

/** Words of the JSON and the commands, which may stand on a line beside their translation. */
const GLOSSES = { ...VERDICTS, ...STATUSES }

/** What is typed or quoted rather than read. */
const LITERALS = [
  /`[^`]*`|"[^"]*"|“[^”]*”|\{\{\w+\}\}|!!js/g,
  // A setting's value, and the values that it allows.
  / = \w+|(?:可用的值|可选)：.*/g,
  // A command with its arguments.
  /(?<![\w.])\/[a-z](?:[<[ ][\u4e00-\u9fff]+[>\] ]|[ -~])*/g,
  // A flag with its value.
  /--[a-z-]+ [\w|]+/g,
  // Paths, keys and flags.
  /[\w~$-]*(?:[./:_=@\\][\w*-]+)+|--?[a-z][\w-]*/gi,
]

/**
 * The English words in `text`, each with its line. `given` is whatever the test itself put there, such as its files
 * and commands, and any other words that are expected.
 */
export function untranslated(text, given = '') {
  const known = new Set(`${NAMES} ${given}`.toLowerCase().match(/[a-z]+/g))
  return [...new Set(text.split('\n'))].flatMap((line) => {
    const words =
      LITERALS.reduce((rest, literal) => rest.replace(literal, ' '), line).match(
        /(?<![a-z\d])[a-z]{2,}(?![a-z\d])/gi,
      ) ?? []
    const left = words.filter((word) => !known.has(word.toLowerCase()) && !line.includes(GLOSSES[word]?.zh ?? '\n'))
    return left.length > 0 ? [`${left.join(' ')} ← ${line.trim()}`] : []
  })
}
