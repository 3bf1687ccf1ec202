// Describes functions and classes to the runtime, in the structures of `metadata.h` and `descriptions.h`.

import { constantDefault } from '../analysis/hierarchy.ts'
import { classWords, hasReferenceParameter } from '../backend/layouts.ts'
import type { Data, Datum, Pointer } from '../backend/lir.ts'
import { linkDiagnostics } from '../check/index.ts'
import { isVirtual } from '../check/inherit-properties.ts'
import { literalValue, namedLiteral } from '../check/literal-value.ts'
import { type DeclaredType, declaredType, runtimeName, typeText } from '../ir/declared.ts'
import { evaluate } from '../ir/evaluate.ts'
import {
  attributeText,
  capturesOf,
  hasUnknownDefault,
  isBuiltin,
  isGenerator,
  isNamedAfterPath,
  isVariadic,
  type Procedure,
  requiredCount,
  summaryOf,
} from '../ir/procedure.ts'
import type { InitializerContext, World } from '../ir/world.ts'
import { isOverloadedProperty } from '../program/overloads.ts'
import { type ClassConstantInfo, type ClassInfo, findAttribute, type PropertyInfo } from '../program/program.ts'
import { type Attribute, type Expression, forEachChild, Modifier, type Node, type Parameter } from '../syntax/ast.ts'
import { printExpression } from '../syntax/print.ts'
import { lowerCase } from '../syntax/source.ts'
import { datumOf, fileSymbol, lineWord, type Statics, thunkTag } from './statics.ts'

export const classSymbol = (info: ClassInfo): string => `class_${info.id}`
export const functionSymbol = (procedure: Procedure): string => `function_${procedure.id}`
export const entrySymbol = (procedure: Procedure): string => `entry_${procedure.id}`
export const staticsSymbol = (procedure: Procedure): string => `statics_${procedure.id}`

const bit = (position: number): number => 2 ** position

const Flag = {
  virtual: 512,
  builtin: bit(16),
  byReference: bit(19),
  variadic: bit(20),
  promoted: bit(21),
  generator: bit(22),
  closure: bit(23),
  interface: bit(24),
  trait: bit(25),
  enum: bit(26),
  anonymous: bit(27),
  enumCase: bit(28),
  file: bit(29),
  usesThis: bit(32),
  hasFinally: bit(33),
  hasReferenceParameter,
} as const

const attributeFlags: Readonly<Record<string, number>> = {
  Deprecated: bit(18),
  AllowDynamicProperties: bit(35),
  SensitiveParameter: bit(38),
  NoDiscard: bit(41),
}

/** These mean something only in the library, and are hidden from Reflection. */
const libraryFlags: Readonly<Record<string, number>> = {
  Internal: bit(17),
  Tentative: bit(36),
  PreferReference: bit(37),
  NotSerializable: bit(39),
  NotCloneable: bit(40),
  StrictProperties: bit(42),
  Indexed: bit(43),
  ConvertsProperties: bit(44),
  NoticesDiscard: bit(41),
  Omissible: 0,
  OnMention: 0,
  Overloads: 0,
  Frequent: 0,
  Inert: 0,
  NoticesLifetimes: 0,
  SeesCaller: 0,
  Native: 0,
  Pure: 0,
  Leaf: 0,
  Uses: 0,
}

interface Declared {
  readonly attributes: readonly Attribute[]
  readonly docComment?: string | null
}

export function declarationFlags(
  modifiers: number,
  { attributes }: Declared,
  builtin: boolean,
  set: Partial<Record<keyof typeof Flag, unknown>>,
): number {
  const impliesProtectedSet =
    (modifiers & (Modifier.Readonly | Modifier.Public | Modifier.SetVisibility)) ===
    (Modifier.Readonly | Modifier.Public)
  let flags =
    (modifiers & ~Modifier.PublicSet) + (impliesProtectedSet ? Modifier.ProtectedSet : 0) + (builtin ? Flag.builtin : 0)
  for (const [name, on] of Object.entries(set)) if (on) flags += Flag[name as keyof typeof Flag]
  for (const [name, value] of Object.entries(builtin ? { ...attributeFlags, ...libraryFlags } : attributeFlags)) {
    if (attributes.length > 0 && findAttribute(attributes, name)) flags += value
  }
  return flags
}

/** Each alias, followed by the "Trait::method" that it stands for. */
function traitAliases({ node, traits }: ClassInfo): string[] {
  const rules = node.members.flatMap((member) => (member.kind === 'TraitUse' ? member.adaptations : []))
  return rules.flatMap((rule) => {
    if (rule.kind !== 'TraitAlias' || rule.alias === null) return []
    const trait = rule.trait?.resolved ?? traits.find((used) => used.findMethod(rule.method))?.name
    return [rule.alias, `${trait}::${rule.method}`]
  })
}

function namesSomething(node: Node): boolean {
  if (node.kind === 'Constant') return namedLiteral(node.name) === undefined
  if (node.kind === 'ClassName') return literalValue(node) === undefined
  let found = ['ClassConstant', 'New', 'Call', 'StaticCall', 'Closure'].includes(node.kind)
  forEachChild(node, (child) => {
    found ||= namesSomething(child)
  })
  return found
}

/** How Reflection shows a default value. Null if it shows the value itself, which PHP knew as it compiled. */
function defaultText(value: Expression, builtin: boolean): string | null {
  return builtin || namesSomething(value) ? printExpression(value, { resolveNames: !builtin }) : null
}

export class Metadata {
  readonly #world: World
  readonly #statics: Statics
  /** Asks for a procedure's uniform entry, and gives its address. */
  readonly #entryOf: (procedure: Procedure) => Pointer

  constructor(world: World, statics: Statics, entryOf: (procedure: Procedure) => Pointer) {
    this.#world = world
    this.#statics = statics
    this.#entryOf = entryOf
  }

  initializer(value: Expression | null, context: InitializerContext): Datum[] {
    const known = value ? evaluate(value, { world: this.#world, file: context.file, scope: context.owner }) : undefined
    if (!value || known !== undefined) return this.#statics.value(known)
    return [this.#entryOf(this.#world.initializerProcedure(value, context)), thunkTag]
  }

  #type(type: DeclaredType | null): Pointer {
    if (!type) return null
    const statics = this.#statics
    const classes = type.groups.flatMap((names) => [...names.map((name) => datumOf(statics.className(name))), null])
    return datumOf(statics.intern('type', [type.mask, statics.text(typeText(type)), type.groups.length, ...classes]))
  }

  #attribute({ name, args, start, end, line }: Attribute, context: InitializerContext): Datum[] {
    const items = args.map((argument) => ({
      ...argument,
      kind: 'ArrayItem' as const,
      key: argument.name === null ? null : { ...argument, kind: 'String' as const, value: argument.name },
      byRef: false,
    }))
    const builtin = context.file.origin === 'builtin'
    const textOf = ({ name, value }: (typeof args)[number]): Pointer =>
      this.#statics.text((name === null ? '' : `${name} = `) + printExpression(value, { resolveNames: true }))
    const showsTexts = !builtin && args.some(({ value }) => namesSomething(value))
    return this.#statics.record('Attribute', {
      name: this.#statics.text(name.resolved),
      arguments: this.initializer({ kind: 'Array', syntax: 'short', items, start, end, line }, context),
      line: lineWord(line, context.file.strictTypes),
      texts: showsTexts ? this.#statics.table([...args.map(textOf), null]) : null,
    })
  }

  annotations(declared: Declared, context: InitializerContext, written: Expression | null = null): Pointer {
    const { reflection } = this.#world.assume
    const builtin = context.file.origin === 'builtin'
    const attributes = declared.attributes.filter(({ name }) =>
      reflection ? !(builtin && name.text in libraryFlags) : /^(?:Deprecated|NoDiscard)$/i.test(name.resolved),
    )
    const [docComment, source] = reflection
      ? [builtin ? null : declared.docComment, written && defaultText(written, builtin)]
      : []
    if (attributes.length === 0 && !docComment && !source) return null
    const statics = this.#statics
    const items = attributes.flatMap((attribute) => this.#attribute(attribute, context))
    return statics.table([statics.text(docComment), statics.text(source), attributes.length, ...items])
  }

  #parameter(procedure: Procedure, param: Parameter, index: number): Datum[] {
    const optional = index >= requiredCount(procedure) && !hasUnknownDefault(procedure, param)
    const value = optional ? param.default : null
    const set = { byReference: param.byRef, variadic: param.variadic, promoted: param.modifiers || param.hooks }
    return this.#statics.record('Parameter', {
      name: this.#statics.text(param.name),
      flags: declarationFlags(0, param, isBuiltin(procedure), set),
      type: this.#type(this.#world.parameterType(procedure, index)),
      // The function computes its own defaults, so for anything but Reflection it is enough to say that there is one.
      initializer:
        value && !this.#world.assume.reflection ? this.#statics.value(null) : this.initializer(value, procedure),
      annotations: this.annotations({ attributes: param.attributes }, procedure, value),
    })
  }

  describeFunction(procedure: Procedure, linkage: Data['linkage']): void {
    const statics = this.#statics
    const { node, kind, params, owner, file } = procedure
    const builtin = isBuiltin(procedure)
    const summary = summaryOf(procedure)
    const captures = capturesOf(procedure)
    const hasStatics = kind !== 'closure' && summary.statics.length > 0
    if (hasStatics) statics.define(staticsSymbol(procedure), [], 'local', 2 * summary.statics.length)
    const content = statics.record('Function', {
      entry: procedure.body ? this.#entryOf(procedure) : null,
      name: statics.text(isNamedAfterPath(procedure) ? `\0${procedure.name}` : procedure.name),
      class: owner ? datumOf(statics.meta({ kind: 'class', info: owner })) : null,
      flags: declarationFlags(procedure.modifiers, node ?? { attributes: [] }, builtin, {
        byReference: node?.byRef,
        variadic: isVariadic(procedure),
        generator: isGenerator(procedure),
        closure: kind === 'closure',
        file: kind === 'file',
        usesThis: summary.usesThis,
        hasFinally: summary.hasFinally,
        hasReferenceParameter: params.some((param) => param.byRef),
      }),
      required_count: requiredCount(procedure),
      parameter_count: params.length,
      parameters: statics.table(params.flatMap((param, index) => this.#parameter(procedure, param, index))),
      return_type: this.#type(this.#world.returnType(procedure)),
      file: builtin ? null : { symbol: fileSymbol(file) },
      line: builtin ? 0 : node?.line,
      end_line: builtin ? 0 : node?.endLine,
      annotations: node ? this.annotations(node, procedure) : null,
      capture_count: captures.length,
      static_count: summary.statics.length,
      variable_names: statics.table([
        ...statics.padded([...captures, ...summary.statics].map(({ name }) => statics.text(name))),
        ...summary.statics.flatMap(({ value }) =>
          statics.value((value && evaluate(value, { world: this.#world, file, scope: owner })) ?? null),
        ),
      ]),
      statics: hasStatics ? { symbol: staticsSymbol(procedure) } : null,
    })
    statics.define(functionSymbol(procedure), content, linkage)
  }

  #function(procedure: Procedure): Pointer {
    return datumOf(this.#statics.meta({ kind: 'function', procedure }))
  }

  #property(property: PropertyInfo): Datum[] {
    const { name, owner, file, node, type, hooks } = property
    const context = { file, owner, id: owner.id }
    const hook = (kind: string): Pointer => {
      const found = hooks.find((candidate) => lowerCase(candidate.name) === kind)
      return found ? this.#function(this.#world.hookProcedure(property, found)) : null
    }
    const virtual = hooks.length > 0 ? isVirtual(property) : isOverloadedProperty(property)
    const known = virtual ? undefined : constantDefault(this.#world, property)
    return this.#statics.record('PropertyDeclaration', {
      name: this.#statics.text(name),
      flags: declarationFlags(property.modifiers, node, file.origin === 'builtin', {
        virtual,
        promoted: node.kind === 'Parameter',
      }),
      type: this.#type(type && declaredType(type, owner.kind === 'trait' ? null : owner)),
      initializer: known === undefined ? this.initializer(property.default, context) : this.#statics.value(known),
      get: hook('get'),
      set: hook('set'),
      annotations: this.annotations(node, context, property.default),
    })
  }

  #constant({ name, modifiers, node, owner, file }: ClassConstantInfo): Datum[] {
    const context = { file, owner, id: owner.id }
    return this.#statics.record('ConstantDeclaration', {
      name: this.#statics.text(name),
      flags: declarationFlags(modifiers, node, file.origin === 'builtin', { enumCase: node.kind === 'EnumCase' }),
      type: this.#type(node.kind === 'EnumCase' || !node.type ? null : declaredType(node.type, owner)),
      initializer: this.initializer(node.value, context),
      annotations: this.annotations(node, context),
    })
  }

  describeClass(info: ClassInfo, linkage: Data['linkage']): void {
    const [world, statics] = [this.#world, this.#statics]
    const { node, file, kind, methods, properties, constants } = info
    const builtin = file.origin === 'builtin'
    const names = (list: readonly (string | null)[]): Pointer => statics.table(list.map((name) => statics.text(name)))
    const native = builtin ? attributeText(findAttribute(node.attributes, 'Native')) : undefined
    const kinds = {
      interface: kind === 'interface',
      trait: kind === 'trait',
      enum: kind === 'enum',
      anonymous: info.anonymous,
    }
    const declaration = statics.record('ClassDeclaration', {
      name: statics.text(runtimeName(info)),
      flags: declarationFlags(info.modifiers, node, builtin, kinds),
      parent: statics.text(info.parentName),
      interface_count: info.interfaceNames.length,
      interfaces: names(info.interfaceNames),
      trait_count: info.traitNames.length,
      traits: info.traitNames.length > 0 ? names([...info.traitNames, ...traitAliases(info), null]) : null,
      method_count: methods.length,
      methods: statics.table(methods.map((method) => this.#function(world.methodProcedure(method)))),
      property_count: properties.length,
      properties: statics.table(properties.flatMap((property) => this.#property(property))),
      constant_count: constants.length,
      constants: statics.table(constants.flatMap((member) => this.#constant(member))),
      backing_type: this.#type(node.backingType && declaredType(node.backingType, null)),
      file: builtin ? null : { symbol: fileSymbol(file) },
      line: builtin ? 0 : node.line,
      end_line: builtin ? 0 : node.endLine,
      annotations: this.annotations(node, { file, owner: info, id: info.id }),
      on_link: linkDiagnostics(world.program, info).length > 0 ? this.#entryOf(world.linkProcedure(info)) : null,
      native: native ? { symbol: native } : null,
    })
    const symbol = statics.define(`declaration_${info.id}`, declaration)
    statics.define(classSymbol(info), [datumOf(symbol)], linkage, classWords - 1)
  }
}
