// Declares the handles of PHP objects, and the exported classes, in TypeScript. Each has a synchronous twin.
import { isReserved } from '../../runtime/js/handles.ts'
import type { HandleSignature, Members } from '../../runtime/js/signatures.ts'
import type { Exports } from './signatures.ts'
import { commentOf, propertyName, type TypePrinter } from './type-printer.ts'

const block = (members: readonly string[]): string =>
  `{\n${members.map((member) => `${member.replace(/^/gm, '  ')}\n`).join('')}}`

export class ClassPrinter {
  readonly #exports: Exports
  readonly #types: TypePrinter
  readonly #handles: HandleSignature[]

  constructor(exports: Exports, types: TypePrinter) {
    this.#exports = exports
    this.#types = types
    this.#handles = exports.classes.filter((signature) => signature.kind === 'handle')
  }

  /** The exported classes, as members of an interface. */
  exportMembers(isSync: boolean): string[] {
    return this.#handles.flatMap(({ exportName, ancestors: [index] }) =>
      exportName ? `${propertyName(exportName)}: $Statics${index}${isSync ? 'Sync' : ''}` : [],
    )
  }

  declarations(): string[] {
    return this.#handles.flatMap((signature) => {
      const { exportName, ancestors } = signature
      const [index] = ancestors
      const lines = [this.#instance(signature, false), this.#instance(signature, true)]
      if (!exportName) return lines
      const comment = commentOf(this.#exports.classDescriptions[index])
      return [
        ...lines,
        `interface $Statics${index} ${this.#statics(signature, false)}`,
        `interface $Statics${index}Sync ${this.#statics(signature, true)}`,
        `${comment}declare const ${this.#types.handleName(index, false)}: $Statics${index}`,
        `export { ${this.#types.handleName(index, false)} as ${propertyName(exportName)} }`,
      ]
    })
  }

  #instance({ ancestors, instance, iterate, exportName }: HandleSignature, isSync: boolean): string {
    const { classes, operations, classDescriptions } = this.#exports
    const [index] = ancestors
    const name = this.#types.handleName(index, isSync)
    const done = isSync ? 'void' : 'globalThis.Promise<void>'
    const members = this.#members(instance, isSync)
    if (![...instance.methods, ...instance.properties].some(([member]) => member === 'dispose')) {
      members.push(`/** Lets PHP free the object, as \`using\` does. */\ndispose(): ${done}`)
    }
    if (iterate !== undefined) {
      const key = `globalThis.Symbol.${isSync ? 'iterator' : 'asyncIterator'}`
      members.push(`[${key}](): ${this.#types.result(operations[iterate], isSync)}`)
    }
    members.push(`$with(options: $Options): ${name}`, `readonly $sync: ${this.#types.handleName(index, true)}`)
    const brand = `$Instance<${ancestors.map((ancestor) => JSON.stringify(classes[ancestor].name)).join(' | ')}>`
    const parents = [brand, 'globalThis.Disposable', ...(isSync ? [] : ['globalThis.AsyncDisposable'])].join(', ')
    const modifier = exportName && !isSync ? '' : 'export '
    return `${commentOf(classDescriptions[index])}${modifier}interface ${name} extends ${parents} ${block(members)}`
  }

  #statics({ ancestors, statics, constants, construct }: HandleSignature, isSync: boolean): string {
    const { operations, descriptions } = this.#exports
    const name = this.#types.handleName(ancestors[0], isSync)
    const members = [
      ...constants.map(([constant, value]) => `readonly ${propertyName(constant)}: ${JSON.stringify(value)}`),
      ...this.#members(statics, isSync),
      `readonly prototype: ${name}`,
      `[globalThis.Symbol.hasInstance](value: unknown): value is ${name}`,
    ]
    if (construct === undefined) return block(members)
    const parameters = this.#types.parameters(operations[construct], { isArgument: true, isSync })
    return block([`${commentOf(descriptions[construct])}new ${parameters}: ${name}`, ...members])
  }

  #members({ methods, properties }: Members, isSync: boolean): string[] {
    const { operations, descriptions } = this.#exports
    const types = this.#types
    const lines = methods.map(([name, index]) => {
      // Unquoted, `new` would declare a constructor.
      const key = name === 'new' ? '"new"' : propertyName(name)
      return `${commentOf(descriptions[index])}${key}${types.signature(operations[index], isSync)}`
    })
    for (const [name, get, set] of properties) {
      const [key, literal] = [propertyName(name), JSON.stringify(name)]
      const result = types.result(operations[get], isSync)
      const isPlain = !isReserved(name) && !methods.some(([method]) => method === name)
      lines.push(`$get(name: ${literal}): ${result}`)
      if (isPlain) lines.push(`${commentOf(descriptions[get])}get ${key}(): ${result}`)
      if (set === undefined) continue
      const value = types.type(operations[set].parameters[0].type, { isArgument: true, isSync })
      lines.push(`$set(name: ${literal}, value: ${value}): ${types.result(operations[set], isSync)}`)
      if (isPlain) lines.push(`set ${key}(value: ${value})`)
    }
    return lines
  }
}
