// How this machine runs an executable that was built for a target.
import type { TargetName } from '../src/options.ts'
import { wasmLauncher } from '../src/paths.ts'
import { resolveTarget } from '../src/toolchain/targets.ts'

/** The words that go before the executable's path, or undefined if it cannot be run here. */
export function launcherFor(name?: TargetName): string[] | undefined {
  const { isHost, format, architecture } = resolveTarget(name)
  if (isHost) return []
  if (format === 'wasm') return [...wasmLauncher]
  // QEMU takes seconds to track the addresses that the heap reserves, unless it offers fewer.
  return format === 'elf' && process.platform === 'linux' ? [`qemu-${architecture}`, '-R', '8G'] : undefined
}
