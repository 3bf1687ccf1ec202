// Answers from the class hierarchy: where a property lies, and which methods a call can reach.
//
// Only the whole program can list a class's descendants. A file compiled alone gets answers where the class is exact or
// final, or the member private.

import { isVirtual } from '../check/inherit-properties.ts'
import type { Constant } from '../ir/constant.ts'
import { accepts, type DeclaredType, declaredType } from '../ir/declared.ts'
import { evaluate } from '../ir/evaluate.ts'
import { FLOAT, may, OBJECT, RAW, type Type, typeOfConstant } from '../ir/type.ts'
import { canAccess, type World } from '../ir/world.ts'
import { remember } from '../program/collections.ts'
import { classOverloads, isOverloadedProperty } from '../program/overloads.ts'
import { type ClassInfo, findAttribute, type MethodInfo, type PropertyInfo } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { mayBeLazy } from './overloads.ts'

/** The runtime creates these without any code naming them. */
const coreClasses =
  'stdClass Closure Generator Exception Error TypeError ValueError ArgumentCountError ArithmeticError DivisionByZeroError UnhandledMatchError SensitiveParameterValue'

export interface ResolvedProperty {
  readonly info: PropertyInfo
  readonly slot: number
  readonly type: DeclaredType | null
  /** Some class that the object may have handles missing properties itself. */
  readonly magic: boolean
  /** A subclass that cannot be seen may give it hooks, so its slot serves only if the object's class has none. */
  readonly mayBeHooked: boolean
  readonly writable: boolean
}

/** The classes that share one implementation of a method. */
export interface Implementation {
  readonly method: MethodInfo
  readonly classes: ClassInfo[]
}

export interface ResolvedMethod {
  /** From the fewest classes to the most. */
  readonly implementations: readonly Implementation[]
  /** Every object of the type has it. For the others, the call throws. */
  readonly total: boolean
}

const supertypeNames = ({ parentName, interfaceNames, traitNames }: ClassInfo): string[] => [
  ...(parentName ? [parentName] : []),
  ...interfaceNames,
  ...traitNames,
]

const propertyMagic = ['__get', '__set', '__isset', '__unset']
const hasPropertyMagic = (world: World, info: ClassInfo): boolean =>
  mayBeLazy(world, info) || classOverloads(info, 'properties') || propertyMagic.some((name) => info.findMethod(name))

/** Undefined for a property that starts uninitialised, and for a default that must wait for run time. */
export function constantDefault(world: World, property: PropertyInfo): Constant {
  const { type, owner, file } = property
  if (!property.default) return type ? undefined : null
  const value = evaluate(property.default, { world, file, scope: owner })
  const declared = type && declaredType(type, owner)
  if (value === undefined || accepts(declared, typeOfConstant(value))) return value
  return typeof value === 'bigint' && declared!.mask & FLOAT ? Number(value) : undefined
}

export class Hierarchy {
  readonly #world: World
  readonly #slots = new Map<ClassInfo, readonly PropertyInfo[]>()
  readonly #defaults = new Map<ClassInfo, readonly Constant[] | undefined>()
  readonly #descendants = new Map<ClassInfo | null, readonly ClassInfo[] | null>()
  readonly #compiled = new Map<ClassInfo, readonly ClassInfo[]>()
  readonly #properties = new Map<string, ResolvedProperty | undefined>()
  readonly #methods = new Map<string, ResolvedMethod | undefined>()
  readonly #intercepted = new Map<string | undefined, boolean>()
  readonly #owners = new Map<string, ClassInfo | undefined>()
  readonly #declarable = new Map<ClassInfo, boolean>()
  #instantiable: ClassInfo[] | undefined

  constructor(world: World) {
    this.#world = world
  }

  get #classes(): readonly ClassInfo[] {
    const { program } = this.#world
    this.#instantiable ??= [
      ...new Set([
        ...program.userClasses,
        ...program.builtins.classes,
        ...coreClasses.split(' ').flatMap((name) => program.classes(name)),
      ]),
    ].filter((info) => (info.kind === 'class' || info.kind === 'enum') && !(info.modifiers & Modifier.Abstract))
    return this.#instantiable
  }

  /** False if it names an ancestor that nothing can stand for. */
  #canBeDeclared(info: ClassInfo): boolean {
    const { program } = this.#world
    if (!this.#declarable.has(info)) {
      this.#declarable.set(info, true)
      const exists = (name: string): boolean =>
        program.mayBeAlias(name) || program.classes(name, info.file).some((other) => this.#canBeDeclared(other))
      this.#declarable.set(info, supertypeNames(info).every(exists))
    }
    return this.#declarable.get(info)!
  }

  /** Everything that an incomplete class may turn out to inherit from; null if that could be any class. */
  #possibleAncestors(info: ClassInfo): Set<ClassInfo> | null {
    const { program } = this.#world
    const ancestors = new Set(this.#canBeDeclared(info) ? [info] : [])
    for (const ancestor of ancestors) {
      const resolved = [ancestor.parent, ...ancestor.interfaces, ...ancestor.traits]
      for (const name of supertypeNames(ancestor)) {
        const candidates = program.classes(name, ancestor.file)
        if (program.mayBeAlias(name) && !candidates.some((candidate) => resolved.includes(candidate))) return null
        for (const candidate of candidates) if (this.#canBeDeclared(candidate)) ancestors.add(candidate)
      }
    }
    return ancestors
  }

  /** The classes that an object of the type can have, if they can be listed. */
  classesOf(type: Type): readonly ClassInfo[] | null {
    if (type.class && type.exact) return [type.class]
    const base = type.class
    // Code that is not in view can extend any class that is not final.
    if (!this.#world.whole || this.#world.program.loadsCode)
      return base && base.modifiers & Modifier.Final ? [base] : null
    return remember(this.#descendants, base, () => {
      const uncertain = this.#classes.some((info) => {
        const ancestors = info.complete ? new Set() : this.#possibleAncestors(info)
        return !ancestors || (base ? ancestors.has(base) : ancestors.size > 0)
      })
      return uncertain ? null : this.#classes.filter((info) => info.complete && (!base || info.isSubclassOf(base)))
    })
  }

  /** Those of them that were compiled. */
  compiledClassesOf(base: ClassInfo): readonly ClassInfo[] {
    return remember(this.#compiled, base, () =>
      this.#classes.filter((info) => info.complete && info.isSubclassOf(base)),
    )
  }

  /** The property in each slot of an instance; `metadata.h` states the rule. */
  slotsOf(info: ClassInfo): readonly PropertyInfo[] {
    return remember(this.#slots, info, () => {
      const slots = info.parent ? [...this.slotsOf(info.parent)] : []
      for (const property of info.properties) {
        if (property.modifiers & Modifier.Static || isVirtual(property) || isOverloadedProperty(property)) continue
        const inherited = slots.findIndex(
          ({ name, modifiers }) => name === property.name && !(modifiers & Modifier.Private),
        )
        slots[inherited < 0 ? slots.length : inherited] = property
      }
      return slots
    })
  }

  /** The first `new` evaluates these too, which can throw or autoload unless they are known. */
  #hasKnownStatics(info: ClassInfo): boolean {
    const world = this.#world
    const ancestors = info.parent ? [info.parent, ...info.interfaces] : info.interfaces
    return (
      info.constants.every(
        ({ node, file, owner }) => node.value && evaluate(node.value, { world, file, scope: owner }) !== undefined,
      ) &&
      info.properties.every((property) => !property.default || constantDefault(world, property) !== undefined) &&
      ancestors.every((ancestor) => this.#hasKnownStatics(ancestor))
    )
  }

  /** What each slot starts as, if all of that is known. */
  defaultsOf(info: ClassInfo): readonly Constant[] | undefined {
    return remember(this.#defaults, info, () => {
      const slots = this.slotsOf(info)
      const values = slots.map((property) => constantDefault(this.#world, property))
      const isKnown = values.every((value, slot) => value !== undefined || !slots[slot].default)
      return isKnown && this.#hasKnownStatics(info) ? values : undefined
    })
  }

  /** Whether using the property on some object of the type may run a hook or a magic method. */
  intercepts(type: Type, name: string | undefined): boolean {
    if (!may(type, OBJECT)) return false
    const test = (info: ClassInfo): boolean => {
      const own = info.properties.some(
        (property) => property.hooks.length > 0 && (name ?? property.name) === property.name,
      )
      return own || hasPropertyMagic(this.#world, info) || (!!info.parent && test(info.parent))
    }
    const key = `${type.class?.id} ${type.exact} ${name}`
    return remember(this.#intercepted, key, () => this.classesOf(type)?.some(test) ?? true)
  }

  onlyClassWith(property: string): ClassInfo | undefined {
    return remember(this.#owners, property, () => {
      const owners = this.#classes.filter((info) => info.file.origin !== 'builtin' && info.findProperty(property))
      return owners.length === 1 && owners[0].complete ? owners[0] : undefined
    })
  }

  mayRunClone(type: Type): boolean {
    return this.classesOf(type)?.some((info) => info.findMethod('__clone')) ?? true
  }

  /** A stored property without hooks that every object of the type has, and that `scope` can read. */
  property(type: Type, name: string, scope: ClassInfo | null): ResolvedProperty | undefined {
    const base = type.class
    if (!base || !may(type, OBJECT) || base.kind === 'interface' || classOverloads(base, 'properties')) return undefined
    return remember(this.#properties, `${base.id} ${type.exact} ${scope?.id} ${name}`, () => {
      const shadow = scope?.properties.find((own) => own.name === name && own.modifiers & Modifier.Private)
      if (shadow && !base.isSubclassOf(scope!)) return undefined
      const info = shadow ?? base.findProperty(name)
      const slot = info ? this.slotsOf(shadow ? scope! : base).indexOf(info) : -1
      if (!info || slot < 0 || info.hooks.length > 0 || !canAccess(info.modifiers, info.owner, scope)) return undefined
      const classes = this.classesOf(type)
      const hooked = (candidate: ClassInfo | null): boolean =>
        !!candidate &&
        (candidate.properties.some((own) => own.name === name && own.hooks.length > 0) || hooked(candidate.parent))
      if (!shadow && (hooked(base) || classes?.some(hooked))) return undefined
      const { modifiers, owner } = info
      const restricted = modifiers & (Modifier.PrivateSet | Modifier.ProtectedSet | Modifier.Readonly)
      return {
        info,
        slot,
        type: info.type && declaredType(info.type, owner),
        magic: classes?.some((candidate) => hasPropertyMagic(this.#world, candidate)) ?? true,
        mayBeHooked: !shadow && !classes,
        writable: owner.kind !== 'enum' && (!restricted || scope === owner),
      }
    })
  }

  /** What `$object->name()` reaches, or `$class::name()` for a RAW type. */
  method(type: Type, name: string, scope: ClassInfo | null): ResolvedMethod | undefined {
    if (!may(type, OBJECT | RAW)) return undefined
    return remember(this.#methods, `${type.class?.id} ${type.exact} ${scope?.id} ${name}`, () => {
      const own = scope?.findMethod(name)
      const shadow = own && own.owner === scope && own.modifiers & Modifier.Private ? own : undefined
      const classes = this.classesOf(type)
      if (shadow && type.class?.isSubclassOf(scope!))
        return { implementations: [{ method: shadow, classes: [] }], total: true }
      if (!classes) return undefined
      const implementations: Implementation[] = []
      let total = true
      for (const info of classes) {
        const method = shadow && info.isSubclassOf(scope!) ? shadow : info.findMethod(name)
        if (!method && !info.findMethod('__call') && info.kind !== 'enum' && !/^__invoke$/i.test(name)) {
          total = false
          continue
        }
        if (!method?.node.body || !canAccess(method.modifiers, method.owner, scope)) return undefined
        if (findAttribute(method.node.attributes, 'Internal') && scope?.file.origin !== 'builtin') return undefined
        // Called on an object, a static method of a builtin may give way to a hidden twin.
        if (method.modifiers & Modifier.Static && may(type, OBJECT) && info.findMethod(`__${name}`)) return undefined
        const shared = implementations.find((implementation) => implementation.method === method)
        if (shared) shared.classes.push(info)
        else implementations.push({ method, classes: [info] })
      }
      implementations.sort((left, right) => left.classes.length - right.classes.length)
      return implementations.length > 0 ? { implementations, total } : undefined
    })
  }
}

const hierarchies = new WeakMap<World, Hierarchy>()

export function hierarchyOf(world: World): Hierarchy {
  if (!hierarchies.has(world)) hierarchies.set(world, new Hierarchy(world))
  return hierarchies.get(world)!
}

/** Instances need nothing but their slots filled. */
export function isPlainClass(info: ClassInfo): boolean {
  if (info.kind !== 'class' || info.modifiers & Modifier.Abstract || info.isSubclassOf('Throwable')) return false
  const native = (candidate: ClassInfo | null): boolean =>
    !!candidate &&
    ((candidate.file.origin === 'builtin' && !!findAttribute(candidate.node.attributes, 'Native')) ||
      native(candidate.parent))
  return !native(info) && info.name !== 'Closure' && info.name !== 'Generator'
}
