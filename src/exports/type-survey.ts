// Works out how the values of a PHP type pass, and gathers the classes and callbacks that the types name.
import {
  type CallbackSignature,
  type ClassSignature,
  type DataSignature,
  type Field,
  mixed,
  type ValueType,
} from '../../runtime/js/signatures.ts'
import { type Diagnostic, spanOf } from '../diagnostics/diagnostic.ts'
import type { ClassInfo, Program, PropertyInfo } from '../program/program.ts'
import { type FunctionLike, Modifier, type Parameter, type TypeNode } from '../syntax/ast.ts'
import { fromBytes } from '../syntax/source.ts'
import { exportType } from './diagnostics.ts'
import { documentedType, keywordType, type TypeResolver, unionOf } from './doc-types.ts'
import { keywordOf, literalValue, narrow, type Place, resolveDocName } from './places.ts'

const noMembers = { methods: [], properties: [] }
const iterators = /^(Generator|Iterator|IteratorAggregate|Traversable)$/

/** With those that it inherits. */
export function propertiesOf(info: ClassInfo | null): PropertyInfo[] {
  const all = info ? [...propertiesOf(info.parent), ...info.properties] : []
  return [...new Map(all.map((property) => [property.name, property])).values()]
}

const instanceProperties = (info: ClassInfo) =>
  propertiesOf(info).filter(({ modifiers }) => !(modifiers & Modifier.Static))
const publicProperties = (info: ClassInfo) =>
  instanceProperties(info).filter(({ modifiers }) => modifiers & Modifier.Public)

export const isWritable = ({ modifiers, hooks }: PropertyInfo): boolean =>
  !(modifiers & (Modifier.Readonly | Modifier.ProtectedSet | Modifier.PrivateSet)) &&
  (hooks.length === 0 || hooks.some((hook) => hook.name === 'set'))

export const isConstructible = (info: ClassInfo): boolean =>
  info.kind === 'class' &&
  !(info.modifiers & Modifier.Abstract) &&
  Boolean((info.findMethod('__construct')?.modifiers ?? Modifier.Public) & Modifier.Public)

export class TypeSurvey {
  readonly classes: ClassSignature[] = []
  /** One for each of `classes`. */
  readonly infos: ClassInfo[] = []
  readonly callbacks: CallbackSignature[] = []
  /** The handle classes whose members JavaScript can reach. It grows while they are surveyed. */
  readonly reachable = new Set<number>()
  /** Named but not in the program; an autoloader may know them. */
  readonly absentClasses = new Set<string>()
  readonly diagnostics: Diagnostic[] = []
  readonly #program: Program
  readonly #exported: ReadonlySet<ClassInfo>
  readonly #indices = new Map<string, number>()
  readonly #described = new Set<string>()
  readonly #serializing = new Set<ClassInfo>()

  constructor(program: Program, exported: ReadonlySet<ClassInfo>) {
    this.#program = program
    this.#exported = exported
  }

  parameter(parameter: Parameter, { docComment }: FunctionLike, place: Place, inherited?: ValueType): Field {
    const documented =
      this.documented(docComment, 'param', parameter.name, place) ??
      this.documented(parameter.docComment, 'var', undefined, place)
    const type = parameter.byRef
      ? this.#refuse(place, 'A reference')
      : narrow(this.declared(parameter.type, place), documented ?? inherited)
    return {
      name: fromBytes(parameter.name),
      type: keywordOf(parameter.default) === 'null' ? unionOf([type, { kind: 'null' }]) : type,
      isOptional: parameter.default !== null || parameter.variadic,
    }
  }

  property({ node, name, type, file, owner }: PropertyInfo, from: Place): Field {
    const place = { ...from, file, node, owner, called: owner }
    if (node.kind === 'Parameter') {
      return { ...this.parameter(node, owner.findMethod('__construct')!.node, place), isOptional: false }
    }
    const documented = this.documented(node.docComment, 'var', undefined, place)
    return { name: fromBytes(name), type: narrow(this.declared(type, place), documented), isOptional: false }
  }

  documented(comment: string | null, tag: string, variable: string | undefined, place: Place): ValueType | undefined {
    return documentedType(comment, tag, variable, this.#resolver(place))
  }

  declared(node: TypeNode | null, place: Place): ValueType {
    switch (node?.kind) {
      case undefined:
        return mixed
      case 'NullableType':
        return unionOf([this.declared(node.type, place), { kind: 'null' }])
      case 'UnionType':
        return unionOf(node.types.map((member) => this.declared(member, place)))
      case 'IntersectionType':
        // PHP checks the others.
        return place.isMember ? this.declared(node.types[0], place) : this.#refuse(place, 'An intersection type')
      case 'BuiltinType':
        if (node.name === 'callable') return this.#callback(undefined, mixed, place)
        return keywordType(node.name) ?? this.#named(node.name === 'object' ? 'stdClass' : node.name, place)!
      case 'Name':
        return this.#named(node.resolved, place) ?? this.#refuse(place, `The unknown class ${node.resolved}`)
    }
  }

  classNamed(name: string, { owner, called }: Partial<Place> = {}): ClassInfo | undefined {
    const relative = { self: owner, static: called ?? owner, parent: owner?.parent ?? undefined }
    const key = name.toLowerCase() as keyof typeof relative
    if (Object.hasOwn(relative, key)) return relative[key]
    const info = this.#program.classes(name)[0]
    if (!info) this.absentClasses.add(name)
    return info
  }

  /** The class itself, its parents, and then their interfaces. Of a name with several declarations, the first. */
  ancestryOf(info: ClassInfo): ClassInfo[] {
    const found = new Set([info])
    const add = (name: string | null, from: ClassInfo) => {
      const [ancestor] = name ? this.#program.classes(name, from.file) : []
      if (ancestor) found.add(ancestor)
    }
    for (const each of found) add(each.parentName, each)
    for (const each of found) for (const name of each.interfaceNames) add(name, each)
    return [...found]
  }

  handle(info: ClassInfo, isReachable: boolean): ValueType & { kind: 'class' } {
    const empty = { ancestors: [], instance: noMembers, statics: noMembers, constants: [] }
    const index = this.#indexOf(info, { kind: 'handle', name: fromBytes(info.name), ...empty })
    if (isReachable) this.reachable.add(index)
    return { kind: 'class', index }
  }

  /** The class's instances are copied. */
  data(info: ClassInfo, place: Place): ValueType & { kind: 'class' } {
    const empty = { properties: [], parameters: [], assignable: [], computed: [], locked: [] }
    const isOpen = info.name === 'stdClass'
    const index = this.#indexOf(info, { kind: 'data', name: fromBytes(info.name), isOpen, ...empty })
    const task = `${place.direction} ${index}`
    if (!this.#described.has(task)) {
      this.#described.add(task)
      const described =
        place.direction === 'argument'
          ? this.#construction(info, place)
          : { properties: publicProperties(info).map((property) => this.property(property, place)) }
      Object.assign(this.classes[index], described)
    }
    return { kind: 'class', index }
  }

  #resolver(place: Place): TypeResolver {
    const reversed: Place = { ...place, direction: place.direction === 'result' ? 'argument' : 'result' }
    return {
      classType: (written, parameters) =>
        this.#named(written === 'object' ? 'stdClass' : resolveDocName(written, place), place, parameters) ?? mixed,
      callbackType: (parameters, result) => this.#callback(parameters, result, place),
      reversed: () => this.#resolver(reversed),
      hasLooseLists: place.isMember && place.file.origin !== 'own',
    }
  }

  #refuse({ file, node, isMember, direction }: Place, what: string): ValueType {
    if (isMember) return direction === 'result' ? mixed : { kind: 'never' }
    this.diagnostics.push(exportType(spanOf(file.source, node), what))
    return mixed
  }

  #indexOf(info: ClassInfo, signature: ClassSignature): number {
    const key = `${signature.kind} ${info.name}`
    if (!this.#indices.has(key)) {
      this.#indices.set(key, this.classes.push(signature) - 1)
      this.infos.push(info)
    }
    return this.#indices.get(key)!
  }

  #callback(parameters: readonly Field[] | undefined, result: ValueType, place: Place): ValueType {
    if (place.direction === 'result') return this.#refuse(place, 'A callable result')
    const signature = { parameters, result, ...place.form }
    const key = JSON.stringify(signature)
    if (!this.#indices.has(key)) this.#indices.set(key, this.callbacks.push(signature) - 1)
    return { kind: 'callback', index: this.#indices.get(key)! }
  }

  #named(name: string, place: Place, parameters: readonly ValueType[] = []): ValueType | undefined {
    const info = this.classNamed(name, place)
    if (!info) return undefined
    const isResult = place.direction === 'result'
    if (this.#exported.has(info)) return this.handle(info, true)
    if (info.name === 'Closure') return this.#callback(undefined, mixed, place)
    if (info.name === 'stdClass') return this.data(info, place)
    if (info.kind === 'enum') return this.#enum(info, place)
    if (iterators.test(info.name) && (isResult || info.name !== 'IteratorAggregate')) {
      return { kind: 'stream', item: parameters[Math.min(1, parameters.length - 1)] ?? mixed }
    }
    if (info.isSubclassOf('DateTimeInterface')) {
      const index = this.#indexOf(info, { kind: 'date', name: 'Date' })
      return { kind: 'class', index }
    }
    if (isResult && info.isSubclassOf('JsonSerializable')) return this.#serialized(info, place)
    if (info.file.origin !== 'builtin') return this.#object(info, place)
    return place.isMember ? this.handle(info, isResult) : this.#refuse(place, `The ${info.kind} ${info.name}`)
  }

  /** A class of the program's that is not exported: its instances are copied if that can carry their data. */
  #object(info: ClassInfo, place: Place): ValueType {
    const [count, publicCount] = [instanceProperties(info).length, publicProperties(info).length]
    const isOpaque = info.kind !== 'class' || info.isSubclassOf('Traversable')
    const isRelated = [...this.#exported].some((other) => other.isSubclassOf(info) || info.isSubclassOf(other))
    // One without properties that has methods is there for its behaviour.
    const isRecord = !isOpaque && !isRelated && count === publicCount && (count > 0 || info.methods.length === 0)
    if (place.direction === 'argument') {
      if (isOpaque || !isConstructible(info)) return this.handle(info, false)
      return isRecord ? this.data(info, place) : unionOf([this.data(info, place), this.handle(info, false)])
    }
    const isCopied = place.isMember
      ? isRecord
      : !isOpaque && !isRelated && (publicCount > 0 || info.properties.length === 0)
    return isCopied ? this.data(info, place) : this.handle(info, true)
  }

  /** What jsonSerialize() promises. A class that it names again has no type there. */
  #serialized(info: ClassInfo, from: Place): ValueType {
    const method = info.findMethod('jsonSerialize')
    if (!method || this.#serializing.has(info)) return mixed
    this.#serializing.add(info)
    const { node, file, owner } = method
    const place = { ...from, file, node, owner, called: info }
    const documented = this.documented(node.docComment, 'return', undefined, place)
    const type = narrow(this.declared(node.returnType, place), documented)
    this.#serializing.delete(info)
    return type
  }

  #enum(info: ClassInfo, place: Place): ValueType {
    const cases: (string | number)[] = []
    for (const { name, node, file } of info.constants) {
      if (node.kind !== 'EnumCase') continue
      const value = node.value ? literalValue(node.value) : fromBytes(name)
      if (value === undefined)
        return this.#refuse({ ...place, file, node }, 'A case whose value is not a plain literal')
      cases.push(value)
    }
    return { kind: 'class', index: this.#indexOf(info, { kind: 'enum', name: fromBytes(info.name), cases }) }
  }

  #construction(info: ClassInfo, place: Place): Partial<DataSignature> {
    const method = info.findMethod('__construct')
    const declared = method?.node.params ?? []
    const parameters = declared
      .filter(({ variadic }) => !variadic)
      .map((node) =>
        this.parameter(node, method!.node, { ...place, file: method!.file, node, owner: info, called: info }),
      )
    const others = publicProperties(info).filter(({ name }) => !declared.some((node) => node.name === name))
    const assignable = others.filter(isWritable).map((property) => ({
      ...this.property(property, place),
      isOptional: Boolean(method || property.default || !property.type),
    }))
    const isComputed = ({ modifiers, hooks }: PropertyInfo) => modifiers & Modifier.Readonly || hooks.length > 0
    const unwritable = others.filter((property) => !isWritable(property))
    const computed = unwritable.filter(isComputed).map(({ name }) => fromBytes(name))
    const locked = unwritable
      .filter((property) => !isComputed(property))
      .map((property) => ({ ...this.property(property, { ...place, isMember: true }), isOptional: true }))
    return { parameters, assignable, computed, locked }
  }
}
