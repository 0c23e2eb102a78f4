/** The one reader of a program's arguments. Which flags take a value differs by program, so the caller says. */

/** An operand, or a flag with its value. `at` is the index of its first word. */
export type Argument = { flag: string; value?: string; at: number } | { flag?: undefined; value: string; at: number }

/** Whether a flag that has no `=` takes the word after it, if there is one. */
export type TakesValue = (flag: string, next: string | undefined) => boolean

/**
 * The flags and operands of a list of arguments, in order. `--` is a flag like any other, for the caller to stop at.
 * With `clusters`, `-rn` is two flags and `-eX` is `-e X`; without, a word such as `-run` is one flag.
 */
export function* readArguments(args: readonly string[], takesValue: TakesValue, clusters = false): Generator<Argument> {
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? ''
    const equals = word.indexOf('=')
    const takesNext = (flag: string): boolean => flag !== '--' && takesValue(flag, args[at + 1])
    if (!/^-./s.test(word)) yield { at, value: word }
    else if (equals < 0 && takesNext(word)) yield { at, flag: word, value: args[++at] }
    else if (clusters && !word.startsWith('--')) {
      for (let letter = 1; letter < word.length; letter++) {
        const flag = `-${word[letter]}`
        const isValued = takesNext(flag)
        yield { at, flag, value: isValued ? word.slice(letter + 1) || args[++at] : undefined }
        if (isValued) break
      }
    } else if (equals < 0) yield { at, flag: word }
    else yield { at, flag: word.slice(0, equals), value: word.slice(equals + 1) }
  }
}

/** A command's arguments, split. */
export interface Options {
  operands: string[]
  has(flag: RegExp): boolean
  values(flag: RegExp): string[]
}

/** Splits arguments as a POSIX utility does, with clusters and `--`. `valued` matches the flags that take a value. */
export function readOptions(args: readonly string[], valued = /^$/): Options {
  const flags: [name: string, value?: string][] = []
  let operands: string[] = []
  for (const { flag, value, at } of readArguments(args, (name) => valued.test(name), true)) {
    if (flag === '--') {
      operands = operands.concat(args.slice(at + 1))
      break
    }
    if (flag === undefined) operands.push(value)
    else flags.push([flag, value])
  }
  return {
    operands,
    has: (flag) => flags.some(([name]) => flag.test(name)),
    values: (flag) => flags.flatMap(([name, value]) => (value !== undefined && flag.test(name) ? [value] : [])),
  }
}
