import { UsageError } from '../options.ts'
import { formatSize } from '../summary.ts'
import { cleanCache } from '../toolchain/eviction.ts'
import type { Invocation } from './arguments.ts'

export function clean({ operands }: Invocation): number {
  if (operands.length > 0) throw new UsageError('"clean" takes no file. PHP_NATIVE_CACHE_DIR names the cache.')
  const { folder, bytesFreed } = cleanCache()
  console.log(`Removed ${formatSize(bytesFreed)} from ${folder}`)
  return 0
}
