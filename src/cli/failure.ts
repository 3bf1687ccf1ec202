import { describeFailure, isEnvironmentFailure } from '../failure.ts'

/** Prints an error that ended a command, and returns the exit status for it. */
export function reportFailure(error: unknown): number {
  console.error(`php-native: ${describeFailure(error)}`)
  return isEnvironmentFailure(error) ? 2 : 70
}
