// The JavaScript classes of objects that stay in PHP. Members that are not PHP's start with `$`, as no PHP name can.
import type { CallOptions, Client } from './client.ts'
import { type Reference, referenceKey, referenceOf } from './references.ts'
import type { HandleSignature, Members, Signatures } from './signatures.ts'

const clientKey = Symbol('client')

/** A handle, or an exported class, whose static members have no `$this`. */
interface Target {
  readonly [clientKey]: Client
  readonly [referenceKey]?: Reference
}

function define(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true })
}

/** `clientOf` is given `this`, which a static method may lack: `ids.map(User.find)`. */
function addMembers(target: object, { methods, properties }: Members, clientOf: (self: Target) => Client): void {
  const propertyNamed = (name: string, isWritten: boolean) => {
    const operation = properties.find(([other]) => other === name)?.[isWritten ? 2 : 1]
    if (operation === undefined) throw new TypeError(`There is no ${isWritten ? 'writable ' : ''}property "${name}"`)
    return operation
  }
  define(target, '$get', function (this: Target, name: string) {
    return clientOf(this).invoke(propertyNamed(name, false), [], this)
  })
  define(target, '$set', function (this: Target, name: string, value: unknown) {
    return clientOf(this).invoke(propertyNamed(name, true), [value], this)
  })
  for (const [name, get] of properties) {
    if (isReserved(name)) continue
    Object.defineProperty(target, name, {
      configurable: true,
      get(this: Target) {
        return clientOf(this).invoke(get, [], this)
      },
      set(this: Target, value: unknown) {
        clientOf(this).assign(propertyNamed(name, true), value, this)
      },
    })
  }
  for (const [name, operation] of methods) {
    define(target, name, function (this: Target, ...values: unknown[]) {
      return clientOf(this).invoke(operation, values, this)
    })
  }
}

/** JavaScript gives these a meaning of its own, so a PHP method has them with a `$`, and a property only by `$get`. */
export const isReserved = (name: string): boolean => ['then', 'constructor', 'prototype', 'toJSON'].includes(name)

function attach<Handle extends object>(handle: Handle, reference: Reference, client: Client): Handle {
  return Object.defineProperties(handle, { [referenceKey]: { value: reference }, [clientKey]: { value: client } })
}

/** Until its constructor has returned, a handle can be awaited, which gives the handle or the exception. */
function makeAwaitable(handle: { then?: unknown }, construction: Promise<unknown>): void {
  const ready = construction.then(() => {
    delete handle.then
    return handle
  })
  // Each call on the handle rejects with the same error.
  ready.catch(() => {})
  define(handle, 'then', ready.then.bind(ready))
}

export class Handles {
  readonly #classes: Signatures['classes']
  readonly #prototypes = [new Map<number, object>(), new Map<number, object>()]

  constructor({ classes }: Signatures) {
    this.#classes = classes
  }

  wrap(reference: Reference, client: Client): object {
    return attach(Object.create(this.#prototypeOf(reference.classes[0], client.isSync)), reference, client)
  }

  /** An exported class, whose constructor and static members call through the client. */
  classFor(index: number, client: Client): object {
    const { name, exportName, construct, ancestors, statics, constants } = this.#classes[index] as HandleSignature
    function Class(this: object, ...values: unknown[]) {
      if (!new.target) throw new TypeError(`Class constructor ${exportName} cannot be invoked without 'new'`)
      if (construct === undefined) throw new TypeError(`${name} has no public constructor`)
      const [reference, outcome] = client.construct(construct, values, ancestors)
      attach(this, reference, client.lasting)
      if (!client.isSync) makeAwaitable(this, outcome as Promise<unknown>)
    }
    Class.prototype = this.#prototypeOf(index, client.isSync)
    if (!Object.hasOwn(Class.prototype, 'constructor')) define(Class.prototype, 'constructor', Class)
    define(Class, 'name', exportName)
    define(Class, Symbol.hasInstance, function (this: typeof Class, value: unknown) {
      if (this !== Class) return Function.prototype[Symbol.hasInstance].call(this, value)
      const reference = referenceOf(value)
      return reference?.signatures.classes[index]?.name === name && reference.classes.includes(index)
    })
    for (const [constant, value] of constants) define(Class, constant, value)
    addMembers(Class, statics, () => client)
    return Class
  }

  #prototypeOf(index: number, isSync: boolean): object {
    const known = this.#prototypes[Number(isSync)]
    if (!known.has(index)) known.set(index, this.#makePrototype(this.#classes[index] as HandleSignature, isSync))
    return known.get(index)!
  }

  #makePrototype({ name, instance, iterate }: HandleSignature, isSync: boolean): object {
    const prototype = {}
    const view = (self: Target, client: Client) => this.wrap(self[referenceKey]!, client)
    function dispose(this: Target) {
      return this[clientKey].release(this[referenceKey]!)
    }
    for (const key of ['dispose', Symbol.dispose, Symbol.asyncDispose]) define(prototype, key, dispose)
    define(prototype, Symbol.toStringTag, `PHP ${name}`)
    define(prototype, Symbol.for('nodejs.util.inspect.custom'), () => `[PHP ${name}]`)
    define(prototype, 'toJSON', () => {
      throw new TypeError(`A ${name} object stays in PHP, so it has no JSON. Read its properties first.`)
    })
    define(prototype, '$with', function (this: Target, options: CallOptions) {
      return view(this, this[clientKey].with(options))
    })
    Object.defineProperty(prototype, '$sync', {
      get(this: Target) {
        return view(this, this[clientKey].sync)
      },
    })
    if (iterate !== undefined) {
      define(prototype, isSync ? Symbol.iterator : Symbol.asyncIterator, function (this: Target) {
        return this[clientKey].invoke(iterate, [], this)
      })
    }
    addMembers(prototype, instance, (self) => self[clientKey])
    return prototype
  }
}
