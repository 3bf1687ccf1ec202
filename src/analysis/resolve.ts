// Works out, from the types of an instruction's arguments, which property it uses or which functions it can call.

import type { Tier } from '../backend/lir.ts'
import { declaredType } from '../ir/declared.ts'
import { type Graph, type Instruction, nullPointer, textOfValue, unalias, type Version, wordOf } from '../ir/ir.ts'
import { isStatic, type Procedure } from '../ir/procedure.ts'
import { instanceOf, mixed, NULL, OBJECT, only, RAW, restrict, type Type } from '../ir/type.ts'
import { canAccess, type World } from '../ir/world.ts'
import type { ClassInfo, MethodInfo } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { dispatch } from '../thresholds.ts'
import { hierarchyOf, type ResolvedProperty } from './hierarchy.ts'
import type { Summary } from './summary.ts'

/** One function being analysed. */
export interface Analysis {
  readonly world: World
  readonly graph: Graph
  /** Null for the uniform entry. */
  readonly version: Version | null
  tier: Tier
  /** Absent for a file that is compiled alone, and until the whole program has been analysed. */
  readonly summary?: Summary
  /** The version of a function for these types of context and arguments. Absent until types are worth it. */
  readonly versionFor?: (procedure: Procedure, types: readonly Type[]) => Version | undefined
  /** The hot closures that are made for more than a call of a builtin. */
  readonly storedClosures?: readonly Procedure[]
  /** Whether a call of it from here would get a version. */
  readonly isOptimized?: (procedure: Procedure) => boolean
  readonly readsArguments?: (procedure: Procedure) => boolean
}

/** The class that a `scope` argument holds, or undefined if it is settled at run time. */
export function scopeOf(value: Instruction): ClassInfo | null | undefined {
  if (wordOf(value) === 0) return null
  return value.op === 'meta' && value.data.kind === 'class' ? value.data.info : undefined
}

export function resolveProperty(
  world: World,
  object: Type,
  name: Instruction,
  scope: Instruction,
): ResolvedProperty | undefined {
  const text = textOfValue(name)
  const from = scopeOf(scope)
  if (text === undefined || from === undefined || (from && !world.known(from))) return undefined
  return hierarchyOf(world).property(object, text, from)
}

export const propertyReadBy = (
  world: World,
  { args: [object, name, scope] }: Instruction,
): ResolvedProperty | undefined => resolveProperty(world, object.type, name, scope)

export interface Target {
  readonly procedure: Procedure
  readonly context: Instruction
  readonly contextType: Type
  /** The classes of the context for which it is the target. The last target takes whatever is left. */
  readonly classes: readonly ClassInfo[]
}

export interface Resolution {
  /** Empty for a class without a constructor. */
  readonly targets: readonly Target[]
  /** Finding the callee cannot fail. */
  readonly certain: boolean
  /** It cannot fail for an object. */
  readonly total: boolean
}

function single(procedure: Procedure, context: Instruction, certain = true, contextType = context.type): Resolution {
  return { targets: [{ procedure, context, contextType, classes: [] }], certain, total: true }
}

function resolveMethod(world: World, find: Instruction & { op: 'findMethod' }): Resolution | undefined {
  const [object, name, scope] = find.args
  const [text, from] = [textOfValue(name), scopeOf(scope)]
  const found = text !== undefined && from !== undefined && hierarchyOf(world).method(object.type, text, from)
  if (!found) return undefined
  const { implementations, total } = found
  const tests = implementations.slice(0, -1).reduce((sum, { classes }) => sum + classes.length, 0)
  if (tests > dispatch.mostClassTests || implementations.some(({ method }) => method.modifiers & Modifier.Static))
    return undefined
  const targets = implementations.map(({ method, classes }): Target => {
    const inherited = object.type.class?.isSubclassOf(method.owner)
      ? restrict(object.type, OBJECT)
      : instanceOf(method.owner)
    const contextType = classes.length === 1 && !object.type.exact ? instanceOf(classes[0], true) : inherited
    return { procedure: world.methodProcedure(method), context: object, contextType, classes }
  })
  return { targets, total, certain: find.data === 'checked' || (total && only(object.type, OBJECT)) }
}

function resolveStaticMethod(
  world: World,
  [owner, name, scope, object, forwarded]: Instruction[],
): Resolution | undefined {
  const [text, from, info] = [textOfValue(name), scopeOf(scope), owner.type.class]
  if (text === undefined || from === undefined || !info) return undefined
  const method = info.findMethod(text)
  if (!method?.node.body || !canAccess(method.modifiers, method.owner, from)) return undefined
  if (!owner.type.exact) {
    const overrides = (other: ClassInfo): boolean =>
      (!other.complete || other.isSubclassOf(info)) && other.findMethod(text) !== method
    const isOpen = world.program.loadsCode && !((info.modifiers | method.modifiers) & Modifier.Final)
    if (isOpen || info.file.origin === 'builtin' || world.program.userClasses.some(overrides)) return undefined
  }
  const procedure = world.methodProcedure(method)
  if (isStatic(procedure)) return single(procedure, forwarded === nullPointer ? owner : forwarded)
  return object.type.tags === OBJECT && object.type.class?.isSubclassOf(info) && owner.type.exact
    ? single(procedure, object)
    : undefined
}

/** The declaration that whatever a method call reaches must be compatible with, even in a class that is not known. */
export function contractOf({ world }: Analysis, callee: Instruction): Procedure | undefined {
  const find = unalias(callee)
  if (find.op !== 'findMethod' && find.op !== 'findStaticMethod') return undefined
  const [{ type }, name, scope] = find.args
  const [text, from] = [textOfValue(name), scopeOf(scope)]
  const method = text === undefined || from === undefined ? undefined : type.class?.findMethod(text)
  // A private method of the caller's class would come first, and constructors need not be compatible.
  const isHidden = (member: MethodInfo | undefined): boolean => !!member && (member.modifiers & Modifier.Private) !== 0
  if (!method || isHidden(method) || isHidden(from?.findMethod(text!)) || text!.startsWith('__')) return undefined
  return canAccess(method.modifiers, method.owner, from) ? world.methodProcedure(method) : undefined
}

/** The declared type of a property holds in every subclass, whatever hooks or magic methods that has. */
export function declaredPropertyType(world: World, { args: [{ type: object }, name, scope] }: Instruction): Type {
  const [text, from] = [textOfValue(name), scopeOf(scope)]
  const info = text === undefined || from === undefined ? undefined : object.class?.findProperty(text)
  const shadow = from?.findProperty(text ?? '')
  const isShadowed = !!shadow && shadow !== info && (shadow.modifiers & Modifier.Private) !== 0
  if (!info?.type || info.file.origin === 'builtin' || isShadowed || info.modifiers & Modifier.Static) return mixed
  // A property that cannot be written may be redeclared with a narrower type, and one that cannot be read with a wider.
  if (info.hooks.length > 0 || !canAccess(info.modifiers, info.owner, from)) return mixed
  return world.latticeType(declaredType(info.type, info.owner), info.file)
}

function resolveFunction(world: World, graph: Graph, names: readonly string[]): Resolution | undefined {
  const { file } = graph.procedure
  const candidates = names.flatMap((name) => world.program.functions(name, world.home ?? undefined))
  if (candidates.length !== 1 || (world.program.loadsCode && !candidates[0].topLevel)) return undefined
  return single(world.functionProcedure(candidates[0]), nullPointer, world.alwaysExists(candidates[0], file))
}

export function resolveCallee({ world, graph }: Analysis, callee: Instruction): Resolution | undefined {
  const find = unalias(callee)
  const [first] = find.args
  if (!world.resolvesNames) return undefined
  switch (find.op) {
    case 'callee':
      return first.op === 'meta' && first.data.kind === 'function'
        ? single(first.data.procedure, find.args[1])
        : undefined
    case 'findFunction':
      if (first.op !== 'meta' || first.data.kind !== 'functionName') return undefined
      return resolveFunction(world, graph, [first.data.name, first.data.fallback ?? []].flat())
    case 'findMethod':
      return resolveMethod(world, find)
    case 'findStaticMethod':
      return resolveStaticMethod(world, find.args)
    case 'findConstructor': {
      const info = first.type.exact ? first.type.class : null
      const method = info?.findMethod('__construct')
      if (!info || (!method && info.file.origin === 'builtin' && info.name !== 'stdClass' && !info.parent))
        return undefined
      if (!method) return { targets: [], certain: true, total: true }
      return canAccess(method.modifiers, method.owner, scopeOf(find.args[1]))
        ? single(world.methodProcedure(method), first)
        : undefined
    }
    case 'findCallable':
    case 'findCallback': {
      const { closure, tags } = first.type
      if (closure)
        return only(first.type, OBJECT | NULL)
          ? single(closure.procedure, first, tags === OBJECT, restrict(first.type, OBJECT))
          : undefined
      const name = textOfValue(first)
      return name !== undefined && /^\w+$/.test(name) && !callerBound.test(name)
        ? resolveFunction(world, graph, [name])
        : undefined
    }
    default:
      return undefined
  }
}

/** These refuse to be called through a value. */
export const callerBound = /^(?:compact|extract|get_defined_vars|func_(?:get_args?|num_args))$/i

export const classPointerType = (info: ClassInfo | null, exact: boolean): Type => instanceOf(info, exact, RAW)
