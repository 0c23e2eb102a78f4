/** `dsh-proctor/kit`: all that a feature needs, in DSH and in the browser. docs/writing-a-feature.md is its manual. */
export * from './api/public.ts'
export * from './ui/public.ts'
