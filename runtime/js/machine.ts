// Matches executables with the machine that the bundle runs on. Left to the system, one for another machine would be
// handed to the shell, as if it were a script.
import { fs, procPath } from './node.ts'

export function thisMachine(): string {
  const names: Record<string, string> = { darwin: 'macos', win32: 'windows', x64: 'x86_64', arm64: 'aarch64' }
  return [process.platform, process.arch].map((name) => names[name] ?? name).join('-')
}

/** The one whose executable this machine can start, if any. */
export function nativeTargetAmong(targets: readonly string[]): string | undefined {
  const machine = thisMachine()
  return targets.includes(machine) ? machine : targets.find((target) => isEmulated(target, machine))
}

/** Picks among the executables built for several targets. WebAssembly runs on any machine. */
export function forThisMachine(entry: string, byTarget: Record<string, () => string>): string {
  const machine = thisMachine()
  const locate = byTarget[nativeTargetAmong(Object.keys(byTarget)) ?? 'wasm32']
  if (locate) return locate()
  throw new Error(
    `${entry} was built for ${Object.keys(byTarget).join(' and ')}, but this machine is ${machine}. Add it to "targets".`,
  )
}

function isEmulated(target: string, machine: string): boolean {
  const [system, architecture] = target.split('-')
  if (!machine.startsWith(`${system}-`)) return false
  // Windows on ARM runs x86-64 programs.
  if (system === 'windows') return true
  // Rosetta runs either kind, whichever Node itself is.
  if (system === 'macos') return process.getBuiltinModule('node:os').cpus()[0].model.includes('Apple')
  return [`qemu-${architecture}`, 'rosetta'].some((name) => fs.existsSync(procPath('sys/fs/binfmt_misc', name)))
}

/** Gives back the executable, unless this machine cannot run it. */
export function ifForThisMachine(entry: string, target: string, executable: string): string {
  const machine = thisMachine()
  if (target === machine || isEmulated(target, machine)) return executable
  throw new Error(
    `${entry} was built for ${target}, but this machine is ${machine}. ` +
      `Build it with target: "${machine}", or for both with targets: ["${target}", "${machine}"].`,
  )
}
