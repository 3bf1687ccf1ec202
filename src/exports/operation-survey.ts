// Works out what JavaScript can ask for: the exported functions, and the public members of the classes with handles.
import { isReserved } from '../../runtime/js/handles.ts'
import {
  type FunctionSignature,
  type HandleSignature,
  type Members,
  mixed,
  type ResultForm,
  type ValueType,
} from '../../runtime/js/signatures.ts'
import { shortName } from '../program/names.ts'
import { type FunctionInfo, findAttribute, type MethodInfo } from '../program/program.ts'
import { type FunctionLike, Modifier } from '../syntax/ast.ts'
import { fromBytes, lowerCase } from '../syntax/source.ts'
import { formOf } from './attributes.ts'
import { descriptionOf, membersOf, thrownNames } from './doc-types.ts'
import { literalValue, narrow, type Place, resolveDocName } from './places.ts'
import { isConstructible, isWritable, propertiesOf, type TypeSurvey } from './type-survey.ts'

/** What PHP does for an operation: see server.php and handles.php in runtime/extensions/native. */
export interface Target {
  readonly action: 'function' | 'method' | 'static' | 'new' | 'get' | 'set' | 'getStatic' | 'setStatic' | 'iterate'
  /** Of the function or member, as a byte string. */
  readonly name?: string
  readonly classIndex?: number
}

const plainForm: ResultForm = { binary: false, bigint: false }
const magicNames: Readonly<Record<string, string>> = { __tostring: 'toString', __invoke: '$invoke' }

const isVisible = ({
  modifiers,
  node,
  file,
}: Pick<MethodInfo, 'modifiers' | 'file'> & { node: Pick<FunctionLike, 'attributes'> }) =>
  Boolean(modifiers & Modifier.Public) && !(file.origin === 'builtin' && findAttribute(node.attributes, 'Internal'))

/** Nothing for a method that PHP calls by itself. */
function javaScriptName({ name }: MethodInfo): string | undefined {
  if (name.startsWith('__')) return magicNames[lowerCase(name)]
  return isReserved(name) ? `$${name}` : fromBytes(name)
}

export class OperationSurvey {
  readonly operations: FunctionSignature[] = []
  readonly targets: Target[] = []
  /** Those that the operations call, unless a subclass overrides them. */
  readonly methods = new Set<MethodInfo>()
  /** The prose of each operation's doc comment. */
  readonly descriptions: string[] = []
  /** The classes that are documented as thrown, and have public properties. */
  readonly exceptions = new Set<number>()
  readonly #types: TypeSurvey
  /** Subclasses share what they inherit. */
  readonly #indices = new Map<string, number>()

  constructor(types: TypeSurvey) {
    this.#types = types
  }

  function({ node, file, name }: FunctionInfo): number {
    const form = { ...plainForm, ...formOf(node.attributes, file, this.#types.diagnostics) }
    const place: Place = { file, node, direction: 'result', form, isMember: false }
    const signature = this.#signature(fromBytes(shortName(name)), node, place, [])
    return this.#add(signature, { action: 'function', name }, node.docComment)
  }

  /** Only an exported class has a constructor and static members. Of a builtin one, only an interface has any. */
  members(classIndex: number, isExported: boolean): Partial<HandleSignature> {
    const info = this.#types.infos[classIndex]
    if (info.file.origin === 'builtin' && info.kind === 'class' && !isExported) return {}
    const form = { ...plainForm, ...formOf(info.node.attributes, info.file, this.#types.diagnostics) }
    const place: Place = { ...info, owner: info, called: info, direction: 'result', form, isMember: true }
    const members = { instance: this.#members(place), iterate: this.#iterate(place) }
    if (!isExported) return members
    const constants = this.#types
      .ancestryOf(info)
      .flatMap((ancestor) => ancestor.constants)
      .filter((constant) => info.findConstant(constant.name) === constant && isVisible(constant))
      .map(({ name, node }) => [fromBytes(name), literalValue(node.value)] as const)
      .filter((entry): entry is [string, string | number] => entry[1] !== undefined && !isReserved(entry[0]))
    const construct = isConstructible(info) ? this.#construct(place, classIndex) : undefined
    return { ...members, statics: this.#members(place, classIndex), constants, construct }
  }

  #add(signature: FunctionSignature, target: Target, comment: string | null): number {
    const key = JSON.stringify([signature, target])
    if (!this.#indices.has(key)) {
      this.#indices.set(key, this.operations.push(signature) - 1)
      this.targets.push(target)
      this.descriptions.push(descriptionOf(comment))
    }
    return this.#indices.get(key)!
  }

  /** The static members if there is a `classIndex`, and else those of instances. */
  #members(place: Place, classIndex?: number): Members {
    const info = place.called!
    const isStatic = classIndex !== undefined
    const belongs = (member: Parameters<typeof isVisible>[0]) =>
      isVisible(member) && Boolean(member.modifiers & Modifier.Static) === isStatic
    const methods = new Map<string, number>()
    const seen = new Set<string>()
    for (const method of this.#types.ancestryOf(info).flatMap((ancestor) => ancestor.methods)) {
      const name = javaScriptName(method)
      const isOverridden = seen.has(lowerCase(method.name))
      seen.add(lowerCase(method.name))
      if (!name || isOverridden || !belongs(method)) continue
      if (methods.has(name) && method.name.startsWith('__')) continue
      const target: Target = { action: isStatic ? 'static' : 'method', name: method.name, classIndex }
      methods.set(name, this.#add(this.#method(method, place), target, method.node.docComment))
    }

    const properties = propertiesOf(info)
      .filter(belongs)
      .map((property) => {
        const name = fromBytes(`${shortName(property.owner.name)}::$${property.name}`)
        const access = (action: Target['action'], parts: Pick<FunctionSignature, 'parameters' | 'result'>) =>
          this.#add(
            { name, isVariadic: false, ...parts, ...place.form },
            { action, name: property.name, classIndex },
            property.node.docComment,
          )
        const result = this.#types.property(property, place).type
        const get = access(isStatic ? 'getStatic' : 'get', { parameters: [], result })
        if (!isWritable(property)) return [fromBytes(property.name), get] as const
        const parameters = [this.#types.property(property, { ...place, direction: 'argument' })]
        const set = access(isStatic ? 'setStatic' : 'set', { parameters, result: { kind: 'void' } })
        return [fromBytes(property.name), get, set] as const
      })
    return { methods: [...methods], properties }
  }

  #method(method: MethodInfo, from: Place): FunctionSignature {
    const { node, file, owner, name } = method
    this.methods.add(method)
    const form = { ...from.form, ...formOf(node.attributes, file, this.#types.diagnostics) }
    // A constructor is no contract for those of subclasses.
    const overridden = this.#types
      .ancestryOf(owner)
      .slice(1)
      .flatMap(({ methods }) => methods.filter((other) => other.name === name && lowerCase(name) !== '__construct'))
    const title = fromBytes(`${shortName(owner.name)}::${name}`)
    return this.#signature(title, node, { ...from, file, node, owner, form }, overridden)
  }

  #construct(place: Place, classIndex: number): number {
    const info = place.called!
    const method = info.findMethod('__construct')
    const signature = method ? this.#method(method, place) : { parameters: [], isVariadic: false, ...place.form }
    const name = fromBytes(`${shortName(info.name)}::__construct`)
    const comment = method?.node.docComment ?? null
    return this.#add({ ...signature, name, result: { kind: 'void' } }, { action: 'new', classIndex }, comment)
  }

  #iterate(place: Place): number | undefined {
    const info = place.called!
    if (!info.isSubclassOf('Traversable')) return undefined
    const isAggregate = info.isSubclassOf('IteratorAggregate')
    const method = info.findMethod(isAggregate ? 'getIterator' : 'current')
    const given = method ? this.#method(method, place).result : mixed
    const item = !isAggregate ? given : given.kind === 'stream' ? given.item : mixed
    const signature = { name: 'foreach', parameters: [], isVariadic: false, ...place.form }
    return this.#add({ ...signature, result: { kind: 'stream', item } }, { action: 'iterate' }, null)
  }

  /** What its own doc comment leaves out comes from those of the methods that it overrides. */
  #signature(name: string, node: FunctionLike, place: Place, overridden: readonly MethodInfo[]): FunctionSignature {
    const types = this.#types
    const inherited = (tag: string, variable: string | undefined, at: Place): ValueType | undefined => {
      for (const { node, file, owner } of overridden) {
        const type = types.documented(node.docComment, tag, variable, { ...at, node, file, owner })
        if (type) return type
      }
    }
    const parameters = node.params.map((parameter) => {
      const at: Place = { ...place, node: parameter, direction: 'argument' }
      return types.parameter(parameter, node, at, inherited('param', parameter.name, at))
    })
    const at = { ...place, node: node.returnType ?? node }
    const documented = types.documented(node.docComment, 'return', undefined, at) ?? inherited('return', undefined, at)
    const result = narrow(types.declared(node.returnType, at), documented)
    this.#noteExceptions(node, place)
    const isVariadic = node.params.at(-1)?.variadic ?? false
    return { name, parameters, isVariadic, result: node.isGenerator ? streamOf(result) : eager(result), ...place.form }
  }

  #noteExceptions({ docComment }: FunctionLike, place: Place): void {
    for (const written of thrownNames(docComment)) {
      const info = this.#types.classNamed(resolveDocName(written, place), place)
      const isOwn = info?.file.origin !== 'builtin' && info?.isSubclassOf('Throwable')
      if (isOwn && propertiesOf(info!).some(isVisible)) {
        this.exceptions.add(this.#types.data(info!, { ...place, isMember: true, form: plainForm }).index)
      }
    }
  }
}

/** A generator is a stream, however it is declared. */
function streamOf(type: ValueType): ValueType {
  const member = membersOf(type).find((candidate) => 'item' in candidate)
  return { kind: 'stream', item: member && 'item' in member ? member.item : mixed }
}

/** Any other `iterable` is awaited, and is an array. */
const eager = (type: ValueType): ValueType => (type.kind === 'stream' && type.array ? type.array : type)
