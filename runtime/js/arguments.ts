// Checks JavaScript arguments against their declared types. Only those types decide which class is instantiated.
import { type Classes, describeType, firstMatch, Mismatch, mixed, under } from './mismatch.ts'
import type { Field, FunctionSignature, ObjectSignature, ValueType } from './signatures.ts'
import { Instance, type Wire } from './wire.ts'

type PlainObject = Record<string, unknown>

const depthLimit = 512

// By tag and not by `instanceof`, since a test runner's values come from another realm.
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1)
const isObject = (value: unknown): value is PlainObject => tagOf(value) === 'Object'

function describeValue(value: unknown): string {
  if (typeof value === 'string') return value.length > 40 ? 'a string' : JSON.stringify(value)
  if (typeof value === 'function' || (typeof value === 'object' && value)) return tagOf(value)
  return String(value)
}

function toText(value: string): string {
  if (/\p{Surrogate}/u.test(value)) throw new Mismatch('holds half of a surrogate pair, which UTF-8 cannot express')
  return value
}

function toInt(value: unknown): bigint | undefined {
  if (Number.isSafeInteger(value)) return BigInt(value as number)
  if (Number.isInteger(value)) throw new Mismatch('is past 2^53, where a number is not exact; pass a bigint')
  if (typeof value !== 'bigint') return undefined
  if (BigInt.asIntN(64, value) !== value) throw new Mismatch('does not fit in 64 bits')
  return value
}

function kindOf(value: unknown): 'null' | 'bool' | 'int' | 'float' | 'string' | 'array' {
  if (value === null) return 'null'
  if (typeof value === 'boolean') return 'bool'
  if (typeof value === 'bigint' || (Number.isSafeInteger(value) && !Object.is(value, -0))) return 'int'
  if (typeof value === 'number') return 'float'
  return Array.isArray(value) || isObject(value) ? 'array' : 'string'
}

class ArgumentConverter {
  readonly #classes: Classes
  #depth = 0

  constructor(classes: Classes) {
    this.#classes = classes
  }

  convert(value: unknown, type: ValueType): Wire {
    if (++this.#depth > depthLimit) throw new RangeError(`contains itself, or is nested over ${depthLimit} deep`)
    try {
      const wire = this.#attempt(value, type)
      if (wire !== undefined) return wire
      throw new Mismatch(`must be of type ${describeType(type, this.#classes)}, ${describeValue(value)} given`)
    } finally {
      this.#depth--
    }
  }

  #attempt(value: unknown, type: ValueType): Wire | undefined {
    switch (type.kind) {
      case 'mixed':
        return this.#attempt(value, { kind: kindOf(value) })
      case 'null':
      case 'void':
      case 'never':
        return value === null ? null : undefined
      case 'bool':
        return typeof value === 'boolean' ? value : undefined
      case 'int':
        return toInt(value)
      case 'float':
        return typeof value === 'number' ? value : undefined
      case 'string':
        return typeof value === 'string'
          ? toText(value)
          : tagOf(value) === 'Uint8Array'
            ? (value as Uint8Array)
            : undefined
      case 'literal':
        return value === type.value ? this.#attempt(value, mixed) : undefined
      case 'array':
        return Array.isArray(value) ? this.#list(value, mixed) : this.#map(value, mixed, false)
      case 'list':
        return Array.isArray(value) ? this.#list(value, type.item) : undefined
      case 'map':
        return Array.isArray(value) && type.hasIntKeys
          ? this.#list(value, type.item)
          : this.#map(value, type.item, type.hasIntKeys)
      case 'shape':
        return (type.isList ? Array.isArray(value) : isObject(value))
          ? this.#fields(value as PlainObject, type.fields, type.isOpen)
          : undefined
      case 'class': {
        const signature = this.#classes[type.index]
        if (!('cases' in signature))
          return isObject(value) ? new Instance(type.index, this.#object(value, signature)) : undefined
        return signature.cases.includes(value as string)
          ? new Instance(type.index, this.convert(value, mixed))
          : undefined
      }
      case 'union':
        return firstMatch(type.members, (member) => this.#attempt(value, member))
    }
  }

  #list(items: readonly unknown[], type: ValueType): Wire[] {
    return Array.from(items, (item, index) => under(index, () => this.convert(item ?? null, type)))
  }

  #map(value: unknown, type: ValueType, hasIntKeys: boolean): Wire | undefined {
    if (!isObject(value)) return undefined
    const entries = new Map<string, Wire>()
    for (const [key, item] of Object.entries(value)) {
      if (item === undefined) continue
      if (hasIntKeys && !/^(0|-?[1-9]\d*)$/.test(key)) throw new Mismatch(`must have int keys, "${key}" given`)
      entries.set(
        toText(key),
        under(key, () => this.convert(item, type)),
      )
    }
    return entries
  }

  #fields(value: PlainObject, fields: readonly Field[], isOpen: boolean): Map<string, Wire> {
    const entries = new Map<string, Wire>()
    for (const { name, type, isOptional } of fields) {
      const item = Object.hasOwn(value, name) ? value[name] : undefined
      if (item !== undefined || !isOptional)
        entries.set(
          name,
          under(name, () => this.convert(item, type)),
        )
    }
    for (const [key, item] of Object.entries(value)) {
      if (entries.has(key) || item === undefined) continue
      if (!isOpen) throw new Mismatch(`has the unknown key "${key}"`)
      entries.set(
        toText(key),
        under(key, () => this.convert(item, mixed)),
      )
    }
    return entries
  }

  /** The constructor's named arguments, the properties to set after it, and those to compare. */
  #object(value: PlainObject, { parameters, assignable, locked, computed, isOpen }: ObjectSignature): Wire {
    const given = Object.fromEntries(Object.entries(value).filter(([key]) => !computed.includes(key)))
    const properties = this.#fields(given, [...parameters, ...assignable, ...locked], isOpen)
    const take = (fields: readonly Field[]) => {
      const taken = new Map<string, Wire>()
      for (const { name } of fields) {
        if (properties.has(name)) taken.set(name, properties.get(name)!)
        properties.delete(name)
      }
      return taken
    }
    return [take(parameters), properties, take(locked)]
  }
}

/** What PHP spreads into the call: positions, and names from the first argument that is left out. */
export function convertArguments(values: readonly unknown[], signature: FunctionSignature, classes: Classes): Wire {
  const { name, parameters, isVariadic } = signature
  const fixedCount = parameters.length - Number(isVariadic)
  if (values.length > fixedCount && !isVariadic) {
    throw new TypeError(`${name}() takes at most ${fixedCount} argument(s), ${values.length} given`)
  }
  const converter = new ArgumentConverter(classes)
  const entries = new Map<string, Wire>()
  let isNamed = false
  for (let position = 0; position < Math.max(values.length, fixedCount); position++) {
    const parameter = parameters[Math.min(position, parameters.length - 1)]
    // Variadic arguments have no names, so nothing before them can be left out.
    if (values[position] === undefined && parameter.isOptional && values.length <= fixedCount) {
      isNamed = true
      continue
    }
    try {
      entries.set(isNamed ? parameter.name : String(position), converter.convert(values[position], parameter.type))
    } catch (error) {
      const subject = `${name}(): Argument #${position + 1} ($${parameter.name})`
      if (error instanceof Mismatch) throw new TypeError(`${subject}${error.path} ${error.problem}`)
      throw error instanceof RangeError ? new TypeError(`${subject} ${error.message}`) : error
    }
  }
  return entries
}
