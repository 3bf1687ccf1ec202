export type { BuildInputs, BuildResult, PhaseTiming } from './compiler.ts'
export { type Options, UsageError, type UserOptions } from './options.ts'
