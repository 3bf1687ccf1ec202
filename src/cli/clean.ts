import { UsageError } from '../options.ts'
import type { Invocation } from './arguments.ts'

export function clean(_invocation: Invocation): number {
  throw new UsageError('"clean" is not available yet.')
}
