/** YAML that people write. */
import { yaml } from './libraries.ts'
import { messageOf, Refusal } from './text.ts'

/** Parses one document, or refuses with the line at fault. An empty one is `null`. */
export function parseYaml(text: string): unknown {
  try {
    return yaml().parse(text, { logLevel: 'error' })
  } catch (error) {
    const why = messageOf(error).split('\n', 1)[0]?.replace(/:$/, '')
    throw new Refusal({ en: `it is not valid YAML: ${why}`, zh: `不是有效的 YAML：${why}` })
  }
}
