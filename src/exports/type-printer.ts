// Spells the types of a program's exports in TypeScript.
import type {
  DataSignature,
  Field,
  FunctionSignature,
  ResultForm,
  Signatures,
  ValueType,
} from '../../runtime/js/signatures.ts'
import { shortName } from '../program/names.ts'

/** Which way a value travels, and in what manner of call. An argument has the wider type. */
export interface Form extends Partial<ResultForm> {
  readonly isArgument: boolean
  readonly isSync: boolean
}

export const propertyName = (name: string): string => (/^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name))

export const commentOf = (text: string): string => text && `/** ${text.replaceAll('\n', '\n * ')} */\n`

export class TypePrinter {
  readonly aliases: string[] = []
  readonly #signatures: Signatures
  readonly #names = new Map<string, string>()
  readonly #taken: Set<string>

  constructor(signatures: Signatures) {
    this.#signatures = signatures
    const exported = signatures.classes.flatMap(
      (signature) => (signature.kind === 'handle' && signature.exportName) || [],
    )
    this.#taken = new Set(exported)
  }

  type(type: ValueType, form: Form): string {
    const { isArgument } = form
    const listOf = (item: string) => `${isArgument ? 'readonly ' : ''}${/^\w+$/.test(item) ? item : `(${item})`}[]`
    switch (type.kind) {
      case 'mixed':
        return 'unknown'
      case 'bool':
        return 'boolean'
      case 'float':
        return 'number'
      case 'int':
        return isArgument ? 'number | bigint' : form.bigint ? 'bigint' : 'number'
      case 'string':
        return isArgument ? 'string | globalThis.Uint8Array' : form.binary ? 'globalThis.Uint8Array' : 'string'
      case 'literal':
        return JSON.stringify(type.value)
      case 'array':
        return `${listOf('unknown')} | ${isArgument ? 'object' : '{ [key: string]: unknown }'}`
      case 'list':
        return listOf(this.type(type.item, form))
      case 'map':
        return `{ [key: ${type.hasIntKeys ? 'number' : 'string'}]: ${this.type(type.item, form)} }`
      case 'shape':
        return type.isList ? this.#tuple(type.fields, type.isOpen, form) : this.#object(type.fields, type.isOpen, form)
      case 'class':
        return this.#class(type.index, form)
      case 'stream':
        return this.#stream(type, form)
      case 'callback':
        return this.#callback(type.index, form)
      case 'union':
        return [...new Set(type.members.map((member) => this.type(member, form)))].join(' | ')
      default:
        return type.kind
    }
  }

  parameters({ parameters, isVariadic }: Pick<FunctionSignature, 'parameters' | 'isVariadic'>, form: Form): string {
    const lastRequired = parameters.findLastIndex(({ isOptional }) => !isOptional)
    const printed = parameters.map(({ name, type, isOptional }, index) => {
      // The dollar sign keeps a name such as $default from being a keyword.
      const label = `$${name.replace(/\P{ID_Continue}/gu, '_')}`
      if (isVariadic && index === parameters.length - 1)
        return `...${label}: ${this.type({ kind: 'list', item: type }, form)}`
      return `${label}${isOptional && index > lastRequired ? '?' : ''}: ${this.type(type, form)}`
    })
    return `(${printed.join(', ')})`
  }

  /** What the call gives. */
  result({ result, binary, bigint }: FunctionSignature, isSync: boolean): string {
    const type = this.type(result, { binary, bigint, isArgument: false, isSync })
    return isSync || (result.kind === 'stream' && !result.array) ? type : `globalThis.Promise<${type}>`
  }

  signature(signature: FunctionSignature, isSync: boolean): string {
    return `${this.parameters(signature, { isArgument: true, isSync })}: ${this.result(signature, isSync)}`
  }

  /** The interface of a class's handles. */
  handleName(index: number, isSync: boolean): string {
    const signature = this.#signatures.classes[index]
    const exportName = signature.kind === 'handle' ? signature.exportName : undefined
    if (exportName && !isSync) return /^[A-Z]\w*$/.test(exportName) ? exportName : `$Class${index}`
    return this.#nameOf(index, isSync ? 'Sync' : '', exportName)
  }

  exception(index: number): void {
    const { properties } = this.#signatures.classes[index] as DataSignature
    const own = this.#object(properties, false, { isArgument: false, isSync: false })
    const omitted = `globalThis.Omit<${own}, keyof $PhpError | 'cause'>`
    this.aliases.push(`export type ${this.#nameOf(index, '', undefined, 'thrown')} = $PhpError<${own}> & ${omitted}`)
  }

  #nameOf(index: number, suffix: string, exportName?: string, role = ''): string {
    const key = `${index} ${suffix} ${role}`
    if (!this.#names.has(key)) {
      const word = (exportName ?? shortName(this.#signatures.classes[index].name)).replace(/\P{ID_Continue}/gu, '_')
      let name = word[0].toUpperCase() + word.slice(1) + suffix
      while (this.#taken.has(name)) name += '_'
      this.#taken.add(name)
      this.#names.set(key, name)
    }
    return this.#names.get(key)!
  }

  #stream({ item, array }: ValueType & { kind: 'stream' }, form: Form): string {
    const items = this.type(item, form)
    if (!form.isArgument) {
      if (array) return this.type(array, form)
      const prefix = `globalThis.${form.isSync ? '' : 'Async'}`
      return `${prefix}IterableIterator<${items}> & ${prefix}Disposable`
    }
    // A string is iterable too, and is refused.
    const sources = [
      `(globalThis.Iterable<${items}> & object)`,
      ...(form.isSync ? [] : [`globalThis.AsyncIterable<${items}>`]),
    ]
    return [...(array ? [this.type(array, form)] : []), ...sources].join(' | ')
  }

  #callback(index: number, { isSync }: Form): string {
    const { parameters, result, binary, bigint } = this.#signatures.callbacks[index]
    const given = parameters
      ? this.parameters({ parameters, isVariadic: false }, { binary, bigint, isArgument: false, isSync })
      : '(...values: any[])'
    const type = result.kind === 'void' ? 'unknown' : this.type(result, { isArgument: true, isSync })
    return `(${given} => ${isSync || type === 'unknown' ? type : `${type} | globalThis.PromiseLike<${type}>`})`
  }

  #tuple(fields: readonly Field[], isOpen: boolean, form: Form): string {
    const items = fields.map(({ type, isOptional }) =>
      isOptional ? `(${this.type(type, form)})?` : this.type(type, form),
    )
    return `${form.isArgument ? 'readonly ' : ''}[${[...items, ...(isOpen ? ['...unknown[]'] : [])].join(', ')}]`
  }

  #object(fields: readonly Field[], isOpen: boolean, form: Form): string {
    const members = fields.map(
      ({ name, type, isOptional }) => `${propertyName(name)}${isOptional ? '?' : ''}: ${this.type(type, form)}`,
    )
    if (isOpen || members.length === 0) members.push(`[key: string]: ${isOpen ? 'unknown' : 'never'}`)
    return `{ ${members.join('; ')} }`
  }

  #class(index: number, form: Form): string {
    const signature = this.#signatures.classes[index]
    switch (signature.kind) {
      case 'date':
        return 'globalThis.Date'
      case 'handle':
        return form.isArgument ? `$Instance<${JSON.stringify(signature.name)}>` : this.handleName(index, form.isSync)
      case 'enum':
        return this.#alias(
          index,
          '',
          () => signature.cases.map((value) => JSON.stringify(value)).join(' | ') || 'never',
        )
      case 'data': {
        const { parameters, assignable, locked, computed, properties, isOpen } = signature
        const ignored = computed.map((name): Field => ({ name, type: { kind: 'mixed' }, isOptional: true }))
        const fields = form.isArgument ? [...parameters, ...assignable, ...locked, ...ignored] : properties
        const isSync = form.isSync && this.#dependsOnManner(fields, form.isArgument, new Set())
        const variant = form.isArgument ? 'Input' : `${form.binary ? 'Binary' : ''}${form.bigint ? 'BigInt' : ''}`
        const name = this.#alias(index, variant + (isSync ? 'Sync' : ''), () =>
          this.#object(fields, isOpen, { ...form, isSync }),
        )
        return isOpen && form.isArgument ? `${name} | $Instance<never>` : name
      }
    }
  }

  #alias(index: number, suffix: string, define: () => string): string {
    const count = this.#names.size
    const name = this.#nameOf(index, suffix)
    if (this.#names.size > count) this.aliases.push(`export type ${name} = ${define()}`)
    return name
  }

  /** Whether the fields hold anything that is called, and so differ in a synchronous call. */
  #dependsOnManner(fields: readonly Field[], isArgument: boolean, seen: Set<number>): boolean {
    const text = JSON.stringify(fields)
    if (/"kind":"(stream|callback)"/.test(text)) return true
    return [...text.matchAll(/"kind":"class","index":(\d+)/g)].some(([, digits]) => {
      const signature = this.#signatures.classes[Number(digits)]
      if (signature.kind !== 'data') return signature.kind === 'handle' && !isArgument
      if (seen.has(Number(digits))) return false
      const inner = isArgument ? [...signature.parameters, ...signature.assignable] : signature.properties
      return this.#dependsOnManner(inner, isArgument, seen.add(Number(digits)))
    })
  }
}
