// Tells a failure that the user can mend from a fault of ours. Only the second is worth a stack trace.
import { UsageError } from './options.ts'
import { ToolchainError } from './toolchain/errors.ts'

export const isEnvironmentFailure = (error: unknown): error is Error =>
  error instanceof UsageError || error instanceof ToolchainError || (error instanceof Error && 'syscall' in error)

export const describeFailure = (error: unknown): string =>
  isEnvironmentFailure(error)
    ? error.message
    : `The compiler failed; this is a fault of its own.\n${error instanceof Error ? error.stack : error}`
