// A unit as one file of assembly.

import { AArch64Writer } from './aarch64.ts'
import { emitData } from './data.ts'
import type { Unit } from './lir.ts'
import { type AssemblyOptions, Output, quotePath } from './output.ts'
import { markName } from './source-map.ts'
import { X86Writer } from './x86-64.ts'

const writers = { x86_64: X86Writer, aarch64: AArch64Writer }

export function emitAssembly(unit: Unit, options: AssemblyOptions): string {
  const { architecture } = options.platform
  if (architecture === 'wasm32') throw new Error('WebAssembly is made only through C')
  const output = new Output(options)
  const Writer = writers[architecture]
  if (unit.routines.length > 0) output.hideLocalData(unit)
  if (options.debug && unit.routines.length > 0) {
    for (const [index, file] of unit.files.entries()) {
      output.line(`.file ${index + 1} ${quotePath(options.debug === 'marks' ? markName(index) : file)}`)
    }
  }
  for (const routine of unit.routines) new Writer(output, routine).write()
  emitData(output, unit.data)
  return output.finish()
}
