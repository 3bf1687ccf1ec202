// How this machine runs an executable that was built for a target.
import type { TargetName } from '../src/options.ts'
import { wasmLauncher } from '../src/paths.ts'
import { systemOf } from '../src/systems.ts'
import { resolveTarget } from '../src/toolchain/targets.ts'

/** The words that go before the executable's path, or undefined if it cannot be run here. */
export function launcherFor(name?: TargetName): string[] | undefined {
  const { isHost, format, architecture } = resolveTarget(name)
  if (isHost) return []
  if (format === 'wasm') return [...wasmLauncher]
  if (format === 'coff') return ['wine']
  // QEMU takes seconds to track the addresses that the heap reserves, unless it offers fewer.
  return format === 'elf' && process.platform === 'linux' ? [`qemu-${architecture}`, '-R', '8G'] : undefined
}

/** What a program printed, with the ends of its lines as on Linux, and the paths under `folder` from there. */
export function portableOutput(output: string, folder: string, name?: TargetName): string {
  if (systemOf(name) !== 'windows') return output.replaceAll(`${folder}/`, '')
  // Wine has the machine's own files on drive Z.
  const prefix = `${process.platform === 'win32' ? '' : 'Z:'}${folder.replaceAll('/', '\\')}`
  const [first, ...paths] = output.replaceAll('\r\n', '\n').replaceAll(`${prefix}/`, '').split(`${prefix}\\`)
  return first + paths.map((text) => text.replace(/^[\w\\.-]*/, (path) => path.replaceAll('\\', '/'))).join('')
}
