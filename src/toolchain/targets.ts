// The machines that can be built for, and how to install what a build for each one needs.

import { thisMachine } from '../../runtime/js/machine.ts'
import type { Platform } from '../backend/output.ts'
import type { TargetName } from '../options.ts'
import { isWindows } from '../paths.ts'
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
  wasm32: { architecture: 'wasm32', format: 'wasm', zigTriple: 'wasm32-wasi' },
}

export function resolveTarget(given?: TargetName): Target {
  // Windows on ARM runs x86-64 programs.
  const host = isWindows ? 'windows-x86_64' : thisMachine()
  if (!Object.hasOwn(targets, host)) {
    throw new ToolchainError(
      `PHP can be compiled on Linux, macOS and Windows, on x86-64 and ARM64, but not on ${host}. Run the build in a container.`,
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
