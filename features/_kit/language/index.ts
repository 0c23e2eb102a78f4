/** What built-in features use of this layer: reading what people and agents write. */
export { languageOfLocale } from './prose.ts'
export type { Reply } from './reply.ts'
export type { Request } from './request.ts'
export { asWritten, isAboutChecks, lettersIn, readTask, type Task, type Topic } from './task.ts'
