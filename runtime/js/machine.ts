// Matches executables with the machine that the bundle runs on. Left to the system, one for another machine would be
// handed to the shell, as if it were a script.
import { fs, procPath } from './node.ts'

export function thisMachine(): string {
  const names: Record<string, string> = { darwin: 'macos', win32: 'windows', x64: 'x86_64', arm64: 'aarch64' }
  return [process.platform, process.arch].map((name) => names[name] ?? name).join('-')
}

/** Picks among the executables built for several targets. */
export function forThisMachine(entry: string, byTarget: Record<string, () => string>): string {
  const machine = thisMachine()
  const target = byTarget[machine] ? machine : Object.keys(byTarget).find((each) => isEmulated(each, machine))
  if (target) return byTarget[target]()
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
