// Gives a PHP result the form that its declaration promises. PHP does not enforce doc comments, so this does.
import { type Classes, describeType, firstMatch, Mismatch, mixed, under } from './mismatch.ts'
import type { Field, FunctionSignature, ResultForm, ValueType } from './signatures.ts'
import { Properties, type Wire } from './wire.ts'

const safeLimit = BigInt(Number.MAX_SAFE_INTEGER)
const isSafe = (value: bigint): boolean => value <= safeLimit && value >= -safeLimit

function describeWire(wire: Wire): string {
  if (wire === null) return 'null'
  if (wire instanceof Map) return wire instanceof Properties ? 'an object' : 'an array that is not a list'
  if (Array.isArray(wire)) return 'a list'
  return typeof wire === 'object' || typeof wire === 'string' ? 'a string' : String(wire)
}

/** PHP has one kind of array, so a list will do wherever a map is declared. */
function entriesOf(wire: Wire): Map<string, Wire> | undefined {
  if (Array.isArray(wire)) return new Map(wire.map((item, index) => [String(index), item]))
  return wire instanceof Map && !(wire instanceof Properties) ? wire : undefined
}

class ResultConverter {
  readonly #classes: Classes
  readonly #form: ResultForm

  constructor(classes: Classes, form: ResultForm) {
    this.#classes = classes
    this.#form = form
  }

  convert(wire: Wire, type: ValueType): unknown {
    const value = this.#attempt(wire, type)
    if (value !== undefined) return value
    throw new Mismatch(`must be of type ${describeType(type, this.#classes)}, ${describeWire(wire)} returned`)
  }

  #attempt(wire: Wire, type: ValueType): unknown {
    switch (type.kind) {
      case 'mixed':
        return this.#untyped(wire)
      case 'null':
      case 'void':
      case 'never':
        return wire === null ? null : undefined
      case 'bool':
        return typeof wire === 'boolean' ? wire : undefined
      case 'int':
        if (typeof wire !== 'bigint') return undefined
        if (this.#form.bigint || isSafe(wire)) return this.#untyped(wire)
        throw new Mismatch(`is ${wire}, which a number cannot hold exactly; use #[Native\\Export(bigint: true)]`)
      case 'float':
        return typeof wire === 'number' ? wire : typeof wire === 'bigint' && isSafe(wire) ? Number(wire) : undefined
      case 'string':
        if (typeof wire !== 'string' && !(wire instanceof Uint8Array)) return undefined
        if (this.#form.binary || typeof wire === 'string') return this.#untyped(wire)
        throw new Mismatch('is not UTF-8 text; use #[Native\\Export(binary: true)]')
      case 'literal':
        return (typeof wire === 'bigint' ? Number(wire) : wire) === type.value ? type.value : undefined
      case 'array':
        return Array.isArray(wire) || entriesOf(wire) ? this.#untyped(wire) : undefined
      case 'list':
        return Array.isArray(wire) ? this.#list(wire, type.item) : undefined
      case 'map':
        return this.#record(entriesOf(wire), [], type.item)
      case 'shape': {
        if (type.isList && !Array.isArray(wire)) return undefined
        const record = this.#record(entriesOf(wire), type.fields, mixed)
        return record && type.isList ? Object.values(record) : record
      }
      case 'class': {
        const signature = this.#classes[type.index]
        if ('cases' in signature)
          return signature.cases.find((value) => value === (typeof wire === 'bigint' ? Number(wire) : wire))
        return wire instanceof Properties ? this.#record(wire, signature.properties, mixed) : undefined
      }
      case 'union':
        return firstMatch(type.members, (member) => this.#attempt(wire, member))
    }
  }

  #untyped(wire: Wire): unknown {
    if (typeof wire === 'bigint') return this.#form.bigint || !isSafe(wire) ? wire : Number(wire)
    if (typeof wire === 'string') return this.#form.binary ? Buffer.from(wire) : wire
    if (Array.isArray(wire)) return this.#list(wire, mixed)
    return wire instanceof Map ? this.#record(wire, [], mixed) : wire
  }

  #list(items: readonly Wire[], type: ValueType): unknown[] {
    return items.map((item, index) => under(index, () => this.convert(item, type)))
  }

  #record(entries: Map<string, Wire> | undefined, fields: readonly Field[], otherType: ValueType): object | undefined {
    if (!entries) return undefined
    const absent = fields.find(({ name, isOptional }) => !isOptional && !entries.has(name))
    if (absent) throw new Mismatch(`lacks "${absent.name}"`)
    const typeOf = (key: string) => fields.find(({ name }) => name === key)?.type ?? otherType
    // fromEntries defines own properties, so a key such as __proto__ stays data.
    return Object.fromEntries(
      Array.from(entries, ([key, item]) => [key, under(key, () => this.convert(item, typeOf(key)))]),
    )
  }
}

export function convertResult(wire: Wire, signature: FunctionSignature, classes: Classes): unknown {
  if (signature.result.kind === 'void') return undefined
  try {
    return new ResultConverter(classes, signature).convert(wire, signature.result)
  } catch (error) {
    throw error instanceof Mismatch
      ? new TypeError(`${signature.name}(): Return value${error.path} ${error.problem}`)
      : error
  }
}

/** A Throwable that an exported function let out. */
export function toError(wire: Wire): Error {
  const [phpClass, message, code, file, line, trace, previous] = wire as Wire[]
  const text = (part: Wire) => (part as string | Buffer).toString()
  const error = new Error(text(message), previous ? { cause: toError(previous) } : undefined)
  const facts = { phpClass: text(phpClass), file: text(file), line: Number(line), trace: text(trace) }
  const stack = `${facts.phpClass}: ${error.message}\n    at ${facts.file}:${facts.line}`
  return Object.assign(error, facts, {
    name: facts.phpClass,
    code: typeof code === 'bigint' ? Number(code) : code,
    stack,
  })
}
