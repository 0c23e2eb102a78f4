/** What built-in features use of this layer: reading what people and agents write. */
export { languageOfLocale } from './prose.ts'
export type { Reply } from './reply.ts'
export { isAboutChecks, readTask, type Task, type Topic } from './task.ts'
