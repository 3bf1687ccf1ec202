// The machines that can be built for, and how to install what a build for each one needs.
import type { Platform } from '../backend/output.ts'
import type { TargetName } from '../options.ts'
import { type System, systemOf } from '../systems.ts'
import { ToolchainError } from './errors.ts'
import { findProgram } from './run.ts'

export interface Target extends Platform {
  readonly name: TargetName
  readonly system: System
  readonly isHost: boolean
  /** Names the GNU cross compiler, and Debian's folder of libraries. */
  readonly gnuTriple?: string
  readonly zigTriple: string
  readonly debianArchitecture?: string
}

const targets: Record<TargetName, Omit<Target, 'name' | 'system' | 'isHost'>> = {
  'linux-x86_64': {
    architecture: 'x86_64',
    format: 'elf',
    gnuTriple: 'x86_64-linux-gnu',
    zigTriple: 'x86_64-linux-musl',
    debianArchitecture: 'amd64',
  },
  'linux-aarch64': {
    architecture: 'aarch64',
    format: 'elf',
    gnuTriple: 'aarch64-linux-gnu',
    zigTriple: 'aarch64-linux-musl',
    debianArchitecture: 'arm64',
  },
  'macos-aarch64': { architecture: 'aarch64', format: 'macho', zigTriple: 'aarch64-macos' },
  'macos-x86_64': { architecture: 'x86_64', format: 'macho', zigTriple: 'x86_64-macos' },
  'windows-x86_64': { architecture: 'x86_64', format: 'coff', zigTriple: 'x86_64-windows-gnu' },
}

export function resolveTarget(given?: TargetName): Target {
  const system = process.platform === 'darwin' ? 'macos' : process.platform
  const host = `${system}-${{ x64: 'x86_64', arm64: 'aarch64' }[process.arch as string] ?? process.arch}`
  if (!Object.hasOwn(targets, host)) {
    const wayOut = process.platform === 'win32' ? 'Run the build under WSL.' : 'Run the build in a container.'
    throw new ToolchainError(
      `PHP can be compiled on Linux and macOS, on x86-64 and ARM64, but not on ${host}. ${wayOut}`,
    )
  }
  const name = given ?? (host as TargetName)
  return { ...targets[name], name, system: systemOf(name), isHost: name === host }
}

export type Packages = Readonly<Record<'apt' | 'dnf' | 'apk' | 'pacman' | 'brew', string>>

const installers: Packages = {
  apt: 'sudo apt install',
  dnf: 'sudo dnf install',
  apk: 'apk add',
  pacman: 'sudo pacman -S',
  brew: 'brew install',
}

/** For the package manager of this machine. */
export function installCommand(packages: Packages): string {
  const managers = Object.keys(installers) as (keyof Packages)[]
  const manager = process.platform === 'darwin' ? 'brew' : (managers.find((name) => findProgram(name)) ?? 'apt')
  return `${installers[manager]} ${packages[manager]}`
}
