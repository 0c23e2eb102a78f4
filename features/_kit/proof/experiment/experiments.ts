/** The experiments, which are large, and are loaded together when a change first needs one. */
export { runBase } from './base.ts'
export { prove } from './prove.ts'
export { Trials } from './trials.ts'
export { outputsAmong } from './untracked.ts'
