// A unit as one file of assembly.

import { AArch64Writer } from './aarch64.ts'
import { emitData } from './data.ts'
import type { Routine, Unit } from './lir.ts'
import { type AssemblyOptions, Output, quotePath } from './output.ts'
import { markName } from './source-map.ts'
import { X86Writer } from './x86-64.ts'

const writers = { x86_64: X86Writer, aarch64: AArch64Writer }

export class AssemblyFile {
  private readonly unit: Unit
  private readonly output: Output
  private readonly Writer: (typeof writers)[keyof typeof writers]
  private filesNamed = 0
  private dataSeen = 0

  constructor(unit: Unit, options: AssemblyOptions) {
    const { architecture } = options.platform
    if (architecture === 'wasm32') throw new Error('WebAssembly is made only through C')
    this.unit = unit
    this.output = new Output(options)
    this.Writer = writers[architecture]
  }

  add(routine: Routine): void {
    const { output } = this
    const { files, data } = this.unit
    const { debug } = output.options
    for (; debug && this.filesNamed < files.length; this.filesNamed++) {
      const name = debug === 'marks' ? markName(this.filesNamed) : files[this.filesNamed]
      output.line(`.file ${this.filesNamed + 1} ${quotePath(name)}`)
    }
    while (this.dataSeen < data.length) output.hideIfLocal(data[this.dataSeen++])
    new this.Writer(output, routine).write()
  }

  /** `promoted` are the local symbols that other files of the same unit refer to. */
  finish(promoted: ReadonlySet<string> = new Set()): Buffer {
    emitData(this.output, this.unit.data)
    this.output.promote(promoted)
    return this.output.finish()
  }
}

export function emitAssembly(unit: Unit, options: AssemblyOptions): string {
  const file = new AssemblyFile(unit, options)
  for (const routine of unit.routines) file.add(routine)
  return file.finish().toString('latin1')
}
