// Works out the signatures of a program's `#[Native\Export]` functions, from their declarations and doc comments.
import type {
  EnumSignature,
  Field,
  FunctionSignature,
  ObjectSignature,
  ResultForm,
  Signatures,
  ValueType,
} from '../../runtime/js/signatures.ts'
import { type Diagnostic, spanOf } from '../diagnostics/diagnostic.ts'
import { resolveNames, shortName } from '../program/names.ts'
import type { ClassInfo, FunctionInfo, Program, ProgramFile, PropertyInfo } from '../program/program.ts'
import {
  type Attribute,
  type Expression,
  type FunctionLike,
  type Located,
  Modifier,
  type Name,
  type Parameter,
  type Statement,
  type TypeNode,
} from '../syntax/ast.ts'
import { fromBytes, lowerCase } from '../syntax/source.ts'
import { checkAttributes, exportingFiles, isExport } from './attributes.ts'
import { exportDuplicate, exportOption, exportType } from './diagnostics.ts'
import { docText, documentedType, keywordType, membersOf, unionOf } from './doc-types.ts'

export interface Exports extends Signatures {
  /** The prose of each function's doc comment. */
  readonly descriptions: readonly string[]
}

export interface ExportSurvey {
  readonly exports: Exports
  /** Full names, as byte strings, in the order of the signatures. */
  readonly functionNames: readonly string[]
  readonly classNames: readonly string[]
  /** Named by a doc comment but not in the program; an autoloader may know them. */
  readonly absentClasses: readonly string[]
  readonly diagnostics: readonly Diagnostic[]
}

/** Where a type is written, and which way its values travel. */
interface Place {
  readonly file: ProgramFile
  readonly node: Located
  readonly owner?: ClassInfo
  readonly direction: 'argument' | 'result'
}

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] }

const mixed: ValueType = { kind: 'mixed' }
const keywordOf = (node: Expression | null): string => (node?.kind === 'Constant' ? lowerCase(node.name.text) : '')

/** A class name from a doc comment, under the namespace and imports in force there. */
function resolveDocName(written: string, { file: { script }, node }: Place): string {
  if (written.startsWith('\\')) return written.slice(1)
  const namespace = script.body.findLast((statement) => statement.kind === 'Namespace' && statement.start <= node.start)
  const scope = namespace?.kind === 'Namespace' ? namespace : script
  const qualification = written.includes('\\') ? 'qualified' : 'unqualified'
  const name: Name = { ...node, kind: 'Name', text: written, resolved: written, qualification }
  const body = [...scope.body.filter(({ kind }) => kind === 'Use'), name] as Statement[]
  resolveNames({ ...script, body: scope.kind === 'Namespace' ? [{ ...scope, body }] : body })
  return name.resolved
}

/** Which declared type a documented one can narrow. */
function familyOf(type: ValueType): string {
  if (type.kind === 'literal')
    return typeof type.value === 'string' ? 'string' : typeof type.value === 'number' ? 'int' : 'bool'
  if (type.kind === 'class') return `class ${type.index}`
  return ['list', 'map', 'shape'].includes(type.kind) ? 'array' : type.kind
}

/** The declared type decides what passes; a doc comment can only say more about it. */
function narrow(declared: ValueType, documented: ValueType | undefined): ValueType {
  if (!documented || declared.kind === 'mixed') return documented ?? declared
  const narrowMember = (member: ValueType) => {
    const matching = membersOf(documented).filter((other) => familyOf(other) === member.kind)
    return matching.length > 0 ? matching : [member]
  }
  return unionOf(membersOf(declared).flatMap(narrowMember))
}

function literalValue(node: Expression | null): string | number | undefined {
  if (node?.kind === 'String') return fromBytes(node.value)
  if (node?.kind === 'Int') return Number.isSafeInteger(Number(node.value)) ? Number(node.value) : undefined
  const operand = node?.kind === 'Unary' && node.operator === '-' ? literalValue(node.operand) : undefined
  return typeof operand === 'number' ? 0 - operand : undefined
}

function publicProperties(info: ClassInfo | null): PropertyInfo[] {
  if (!info) return []
  const isReadable = ({ modifiers }: PropertyInfo) => modifiers & Modifier.Public && !(modifiers & Modifier.Static)
  const all = [...publicProperties(info.parent), ...info.properties.filter(isReadable)]
  return [...new Map(all.map((property) => [property.name, property])).values()]
}

class Surveyor {
  readonly classes: (EnumSignature | Writable<ObjectSignature>)[] = []
  readonly classNames: string[] = []
  readonly absentClasses = new Set<string>()
  readonly diagnostics: Diagnostic[] = []
  readonly #program: Program
  readonly #serializing = new Set<ClassInfo>()
  readonly #described = new Set<string>()

  constructor(program: Program) {
    this.#program = program
  }

  function({ node, file, name }: FunctionInfo): FunctionSignature {
    const place: Place = { file, node: node.returnType ?? node, direction: 'result' }
    if (node.isGenerator) this.#refuse(place, 'A generator')
    return {
      name: fromBytes(shortName(name)),
      parameters: node.params.map((parameter) =>
        this.#parameter(parameter, node, { file, node: parameter, direction: 'argument' }),
      ),
      isVariadic: node.params.at(-1)?.variadic ?? false,
      result: narrow(
        this.#declared(node.returnType, place),
        this.#documented(node.docComment, 'return', undefined, place),
      ),
      ...this.#form(node.attributes.find(isExport)!, file),
    }
  }

  #form({ args }: Attribute, file: ProgramFile): ResultForm {
    const form = { binary: false, bigint: false }
    for (const argument of args) {
      const value = keywordOf(argument.value)
      const isKnown = (argument.name === 'binary' || argument.name === 'bigint') && /^(true|false)$/.test(value)
      if (isKnown) form[argument.name as keyof ResultForm] = value === 'true'
      else this.diagnostics.push(exportOption(spanOf(file.source, argument)))
    }
    return form
  }

  #refuse({ file, node }: Place, what: string): ValueType {
    this.diagnostics.push(exportType(spanOf(file.source, node), what))
    return mixed
  }

  #parameter(parameter: Parameter, { docComment }: FunctionLike, place: Place): Field {
    if (parameter.byRef) this.#refuse(place, 'A reference')
    const documented =
      this.#documented(docComment, 'param', parameter.name, place) ??
      this.#documented(parameter.docComment, 'var', undefined, place)
    const type = narrow(this.#declared(parameter.type, place), documented)
    return {
      name: fromBytes(parameter.name),
      type: keywordOf(parameter.default) === 'null' ? unionOf([type, { kind: 'null' }]) : type,
      isOptional: parameter.default !== null || parameter.variadic,
    }
  }

  #property({ node, name, type, file, owner }: PropertyInfo, direction: Place['direction']): Field {
    const place = { file, node, owner, direction }
    if (node.kind === 'Parameter') {
      return { ...this.#parameter(node, owner.findMethod('__construct')!.node, place), isOptional: false }
    }
    const documented = this.#documented(node.docComment, 'var', undefined, place)
    return { name: fromBytes(name), type: narrow(this.#declared(type, place), documented), isOptional: false }
  }

  #documented(comment: string | null, tag: string, variable: string | undefined, place: Place) {
    return documentedType(comment, tag, variable, (written) => {
      const name = written === 'object' ? 'stdClass' : resolveDocName(written, place)
      const info = this.#classNamed(name, place)
      if (!info) this.absentClasses.add(name)
      return info ? this.#class(info, place) : mixed
    })
  }

  #classNamed(name: string, { owner }: Place): ClassInfo | undefined {
    return /^(self|static)$/i.test(name) ? owner : this.#program.classes(name)[0]
  }

  #declared(node: TypeNode | null, place: Place): ValueType {
    switch (node?.kind) {
      case undefined:
        return mixed
      case 'NullableType':
        return unionOf([this.#declared(node.type, place), { kind: 'null' }])
      case 'UnionType':
        return unionOf(node.types.map((member) => this.#declared(member, place)))
      case 'IntersectionType':
        return this.#refuse(place, 'An intersection type')
      case 'BuiltinType':
        if (node.name === 'object') return this.#class(this.#program.classes('stdClass')[0], place)
        return keywordType(node.name) ?? this.#refuse(place, `The type ${node.name}`)
      case 'Name': {
        const info = this.#classNamed(node.resolved, place)
        if (!info) this.absentClasses.add(node.resolved)
        return info ? this.#class(info, place) : this.#refuse(place, `The unknown class ${node.resolved}`)
      }
    }
  }

  #class(info: ClassInfo, place: Place): ValueType {
    const isSerialized = info.kind !== 'enum' && info.isSubclassOf('JsonSerializable')
    if (isSerialized && place.direction === 'result') return this.#serialized(info)
    const isOpen = info.name === 'stdClass'
    const isData =
      info.kind === 'class' && (isOpen || info.file.origin !== 'builtin') && !info.isSubclassOf('Traversable')
    if (!isData && !info.node.backingType) return this.#refuse(place, `The ${info.kind} ${info.name}`)
    if (!this.classNames.includes(info.name)) {
      const name = fromBytes(info.name)
      this.classNames.push(info.name)
      this.classes.push(
        isData
          ? { name, properties: [], parameters: [], assignable: [], computed: [], locked: [], isOpen }
          : { name, cases: this.#cases(info) },
      )
    }
    const index = this.classNames.indexOf(info.name)
    const signature = this.classes[index]
    const task = `${place.direction} ${index}`
    if ('properties' in signature && !this.#described.has(task)) {
      this.#described.add(task)
      if (place.direction === 'argument') Object.assign(signature, this.#construction(info, place))
      else signature.properties = publicProperties(info).map((property) => this.#property(property, 'result'))
      if (place.direction === 'result' && signature.properties.length === 0 && info.properties.length > 0) {
        this.#refuse(place, `The class ${info.name}, which has no public property,`)
      }
    }
    return { kind: 'class', index }
  }

  /** What jsonSerialize() promises. A class that it names again has no type there. */
  #serialized(info: ClassInfo): ValueType {
    if (this.#serializing.has(info)) return mixed
    this.#serializing.add(info)
    const { node, file } = info.findMethod('jsonSerialize')!
    const place: Place = { file, node, owner: info, direction: 'result' }
    const documented = this.#documented(node.docComment, 'return', undefined, place)
    const type = narrow(this.#declared(node.returnType, place), documented)
    this.#serializing.delete(info)
    return type
  }

  #cases(info: ClassInfo): (string | number)[] {
    return info.constants.flatMap(({ node, file }) => {
      if (node.kind !== 'EnumCase') return []
      const value = literalValue(node.value)
      if (value === undefined)
        this.#refuse({ file, node, direction: 'result' }, 'A case whose value is not a plain literal')
      return value ?? []
    })
  }

  #construction(info: ClassInfo, place: Place): Partial<ObjectSignature> {
    const method = info.findMethod('__construct')
    const declared = method?.node.params ?? []
    if (info.modifiers & Modifier.Abstract || (method && !(method.modifiers & Modifier.Public))) {
      this.#refuse(place, `The class ${info.name}, which has no public constructor,`)
    }
    const parameters = declared.flatMap((node) =>
      node.variadic
        ? []
        : [this.#parameter(node, method!.node, { file: method!.file, node, owner: info, direction: 'argument' })],
    )
    const unwritable = Modifier.Readonly | Modifier.ProtectedSet | Modifier.PrivateSet
    const isAssignable = ({ name, modifiers, hooks }: PropertyInfo) =>
      !(modifiers & unwritable) &&
      !declared.some((node) => node.name === name) &&
      (hooks.length === 0 || hooks.some((hook) => hook.name === 'set'))
    const assignable = publicProperties(info)
      .filter(isAssignable)
      .map((property) => ({
        ...this.#property(property, 'argument'),
        isOptional: Boolean(method || property.default || !property.type),
      }))
    const others = publicProperties(info).filter(
      (property) => !isAssignable(property) && !declared.some((node) => node.name === property.name),
    )
    const isComputed = ({ modifiers, hooks }: PropertyInfo) => modifiers & Modifier.Readonly || hooks.length > 0
    const computed = others.filter(isComputed).map(({ name }) => fromBytes(name))
    const locked = others
      .filter((property) => !isComputed(property))
      .map((property) => ({ ...this.#property(property, 'argument'), isOptional: true }))
    return { parameters, assignable, computed, locked }
  }
}

/** Nothing for a program without the attribute. */
export function surveyExports(program: Program): ExportSurvey | undefined {
  const files = exportingFiles(program)
  const diagnostics = files.flatMap((file) => checkAttributes(file, program))
  const byName = new Map<string, FunctionInfo>()
  for (const info of files.flatMap((file) => file.functions).filter(({ node }) => node.attributes.some(isExport))) {
    const name = shortName(info.name)
    const other = byName.get(name)
    if (other) diagnostics.push(exportDuplicate(spanOf(info.file.source, info.node), name, other.name))
    else byName.set(name, info)
  }
  if (byName.size === 0 && diagnostics.length === 0) return undefined
  const exported = [...byName.values()]
  const surveyor = new Surveyor(program)
  const functions = exported.map((info) => surveyor.function(info))
  const descriptions = exported.map(({ node }) =>
    fromBytes(
      docText(node.docComment)
        .replace(/(^|\s)@.*/s, '')
        .trim(),
    ),
  )
  const distinct = new Map(surveyor.diagnostics.map((found) => [`${found.at.file.path}:${found.at.start}`, found]))
  return {
    exports: { functions, classes: surveyor.classes, descriptions },
    functionNames: exported.map(({ name }) => name),
    classNames: surveyor.classNames,
    absentClasses: [...surveyor.absentClasses],
    diagnostics: [...diagnostics, ...distinct.values()],
  }
}
