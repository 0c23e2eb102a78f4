/** YAML, loaded on first use: most runs read none, and the library is the slowest part of start-up. */
import { Refusal } from './text.ts'

/** The `yaml` library. */
export function yaml(): typeof import('yaml') {
  return require('yaml')
}

/** Parses one document, or refuses with the line at fault. An empty one is `null`. */
export function parseYaml(text: string): unknown {
  try {
    return yaml().parse(text, { logLevel: 'error' })
  } catch (error) {
    const why = (error as Error).message.split('\n', 1)[0]?.replace(/:$/, '')
    throw new Refusal({ en: `it is not valid YAML: ${why}`, zh: `不是有效的 YAML：${why}` })
  }
}
