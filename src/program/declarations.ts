// The declarations of the files found so far, and of the runtime, by name.

import type { ClassDeclaration } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import type { Builtins } from './builtins.ts'
import { append } from './collections.ts'
import { canonicalName } from './names.ts'
import type { ConstantInfo, FunctionInfo, ProgramFile } from './program.ts'

export interface DeclaredClass {
  readonly node: ClassDeclaration
  readonly file: ProgramFile
}

const none: readonly never[] = []

/** A builtin hides user declarations of its name, which can never take effect. */
export class Declarations {
  readonly builtins: Builtins
  readonly files: ProgramFile[] = []
  readonly #functions = new Map<string, FunctionInfo[]>()
  readonly #classes = new Map<string, DeclaredClass[]>()
  readonly #constants = new Map<string, ConstantInfo[]>()

  constructor(builtins: Builtins) {
    this.builtins = builtins
  }

  add(file: ProgramFile): void {
    this.files.push(file)
    for (const info of file.functions) append(this.#functions, lowerCase(info.name), info)
    for (const info of file.constants) append(this.#constants, canonicalName('constant', info.name), info)
    for (const node of file.classes) {
      if (node.name !== null) append(this.#classes, lowerCase(node.resolved), { node, file })
    }
  }

  functions(name: string, from?: ProgramFile): readonly FunctionInfo[] {
    const isInternal = from?.origin === 'builtin'
    const builtin = this.builtins.find('function', name, isInternal)
    return builtin?.functions ?? (isInternal ? none : (this.#functions.get(lowerCase(name)) ?? none))
  }

  classes(name: string, from?: ProgramFile): readonly DeclaredClass[] {
    const isInternal = from?.origin === 'builtin'
    const file = this.builtins.find('class', name, isInternal)
    if (file) return [{ node: file.classes[0], file }]
    return isInternal ? none : (this.#classes.get(lowerCase(name)) ?? none)
  }

  constants(name: string, from?: ProgramFile): readonly ConstantInfo[] {
    const isInternal = from?.origin === 'builtin'
    const key = canonicalName('constant', name)
    const builtin = this.builtins.find('constant', name, isInternal)
    if (builtin) return builtin.constants.filter((info) => canonicalName('constant', info.name) === key)
    return isInternal ? none : (this.#constants.get(key) ?? none)
  }
}
