// The kinds of operating system, and which files of the runtime each one uses.
//
// A folder that is named for a system, in runtime/c/os or in an extension, is only for targets of that system.
import type { TargetName } from './options.ts'

export type System = 'posix' | 'windows' | 'wasi'

/** The folders that each system takes files from, the best first. */
const folders: Readonly<Record<System, readonly System[]>> = {
  posix: ['posix'],
  windows: ['windows'],
  wasi: ['wasi', 'posix'],
}

const systemFolder = /^((?:c\/os|extensions\/\w+)\/)(posix|windows|wasi)\//

/** Of this machine, if there is no target. */
export function systemOf(target: TargetName | undefined): System {
  if (!target) return process.platform === 'win32' ? 'windows' : 'posix'
  return target.startsWith('windows') ? 'windows' : target === 'wasm32' ? 'wasi' : 'posix'
}

/** Windows starts only a file whose name ends in `.exe`. */
export const executableName = (name: string, target: TargetName | undefined): string =>
  systemOf(target) === 'windows' && !/\.exe$/i.test(name) ? `${name}.exe` : name

/** Lower is better, and a shared file comes last. Nothing for another system's file. `path` is from runtime/. */
export function rankOf(path: string, system: System): number | undefined {
  const owner = systemFolder.exec(path)?.[2] as System | undefined
  if (!owner) return folders[system].length
  return folders[system].includes(owner) ? folders[system].indexOf(owner) : undefined
}

/** The files of C that a system uses. One in its folder takes the place of any other of the same name. */
export function filesFor(system: System, paths: readonly string[]): string[] {
  const chosen = new Map<string, string>()
  for (const path of paths) {
    const [place, rank] = [path.replace(systemFolder, '$1'), rankOf(path, system)]
    const rival = chosen.get(place)
    if (rank !== undefined && (!rival || rank < rankOf(rival, system)!)) chosen.set(place, path)
  }
  return [...chosen.values()].sort()
}

/** Searched before the C library's own headers, so a system can supply what its C library lacks. */
export const headerFolders = (system: System): string[] => folders[system].map((name) => `c/os/${name}/include`)
