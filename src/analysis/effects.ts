// What an instruction can do besides giving its result, given the types of its arguments and what the program assumes.

import { accepts, CALLABLE, type DeclaredType } from '../ir/declared.ts'
import { HandlerKind } from '../ir/error-handlers.ts'
import { foldArithmetic, mayBeNumeric } from '../ir/fold.ts'
import { forEachInstruction, hasLoop } from '../ir/graph.ts'
import {
  Fetch,
  fetchOf,
  type Instruction,
  type InstructionOf,
  isFloating,
  type Site,
  textOfValue,
  WriteArgument,
  wordOf,
} from '../ir/ir.ts'
import { Effect, hasTrait, operations } from '../ir/operations.ts'
import { attributeOf, attributeText, foreignOf, isBuiltin, isGenerator } from '../ir/procedure.ts'
import {
  ARRAY,
  BOOL,
  COUNTED,
  FLOAT,
  INT,
  isConstant,
  may,
  mayHoldIdentity,
  mixed,
  NULL,
  NUMBER,
  OBJECT,
  only,
  REF,
  SCALAR,
  STRING,
  TRUE,
  type Type,
  UNDEF,
} from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import type { Overload } from '../program/overloads.ts'
import { findAttribute } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { elementsOf, overwrittenType, propertyType, writtenProperty } from './containers.ts'
import { hierarchyOf, isPlainClass } from './hierarchy.ts'
import { mayOverload } from './overloads.ts'
import { type Analysis, resolveCallee, resolveProperty } from './resolve.ts'

const { None, Acts, Throws, Warns, Writes, Any } = Effect
const Fails = Throws | Warns

const QUIET_NUMBER = NULL | BOOL | NUMBER
const QUIET_INT = NULL | BOOL | INT

function arithmeticEffects({ op, args }: Instruction): number {
  const right = args[1]?.type
  const integral = op !== 'add' && op !== 'subtract' && op !== 'multiply' && op !== 'divide' && op !== 'power'
  const quiet = args.every(({ type }) => only(type, integral ? QUIET_INT : QUIET_NUMBER))
  const conversion = quiet ? None : args.every(({ type }) => only(type, QUIET_NUMBER)) ? Warns : Fails
  const positive = right?.tags === INT && right.min > 0n
  if (op === 'divide' || op === 'modulo') {
    return (
      conversion |
      (positive || (op === 'divide' && typeof right.known === 'number' && right.known >= 1) ? None : Throws)
    )
  }
  if (op === 'shiftLeft' || op === 'shiftRight')
    return conversion | (right.tags === INT && right.min >= 0n ? None : Throws)
  return op === 'power' && !(right.tags === INT && right.min >= 0n) ? conversion | Warns : conversion
}

function comparisonEffects(left: Type, right: Type): number {
  const plainText = (type: Type): boolean => typeof type.known === 'string' && !mayBeNumeric(type.known)
  if (!mayHoldIdentity(left) && !mayHoldIdentity(right)) {
    // NAN warns where it is converted to a string or a bool.
    const converts = (one: Type, other: Type): boolean => may(one, FLOAT) && !only(other, NUMBER) && !plainText(other)
    return converts(left, right) || converts(right, left) ? Warns : None
  }
  if (only(left, NULL | BOOL) || only(right, NULL | BOOL)) return Warns
  // An object is converted by its own code only to compare with a string, directly or inside another object or array.
  return only(left, NUMBER | NULL) || only(right, NUMBER | NULL) ? Warns : Any
}

function elementEffects(world: World, container: Type, key: Type, quiet: boolean): number {
  if (may(container, OBJECT) && world.assume.arrayAccess) return Any
  if (only(container, ARRAY | NULL) && only(key, INT | STRING)) return quiet ? None : Warns
  if (only(container, STRING) && only(key, INT)) return quiet ? None : Warns
  return only(container, ARRAY | NULL) && only(key, SCALAR) ? Warns : Fails
}

/** `governing` is the place whose `strict_types` applies. Only a conversion, which that forbids, can warn or run code. */
function checkEffects(world: World, declared: DeclaredType | null, given: Type, governing: Site | null): number {
  if (accepts(declared, given) || (!declared && only(given, REF))) return None
  const { mask } = declared!
  const converts = !governing?.strict || (governing.inlined !== null && isBuiltin(governing.inlined))
  if ((converts && mask & STRING && may(given, OBJECT | REF)) || (mask & CALLABLE && world.assume.autoloaders))
    return Any
  if (may(given, REF)) return Fails | Writes
  const warns = mask & CALLABLE || (converts && mask & (BOOL | NUMBER | STRING) && may(given, NULL | FLOAT | STRING))
  return warns ? Fails : Throws
}

/** What freeing an object can do. */
export const destructorEffects = ({ world, summary }: Analysis): number =>
  summary?.destructorEffects ?? (world.assume.destructors ? Any : None)

function writeEffects(analysis: Analysis, write: InstructionOf<'write'>): number {
  const { world } = analysis
  const { data, args } = write
  const { assume } = world
  const hierarchy = hierarchyOf(world)
  const operand = args[WriteArgument.Operand].type
  const keys = args.slice(WriteArgument.FirstStep)
  const frees = (old: Type): number =>
    !may(old, COUNTED) ? None : Writes | (mayHoldIdentity(old) ? destructorEffects(analysis) : None)
  // A typed property, or a reference that one holds, converts an object by its __toString.
  const converts = may(operand, OBJECT) || data.action === 'concat'

  const old = overwrittenType(write)
  if (old) {
    if (data.action === 'concat' && (may(old, OBJECT) || may(operand, OBJECT))) return Any
    const certain = data.action === 'assign' && keys.every(({ type }) => only(type, INT | STRING))
    return Acts | Writes | frees(old) | (certain ? None : Fails)
  }
  const property = writtenProperty(world, write)
  if (property && !property.magic && data.steps.length === 1) {
    const held = propertyType(world, property)
    if (converts && !accepts(property.type, operand) && may(held, STRING)) return Any
    if (data.action === 'concat' && (may(held, OBJECT) || may(operand, OBJECT))) return Any
    // A readonly property has no old value, except while __clone() runs.
    const isFirst = property.info.modifiers & Modifier.Readonly && !hierarchy.mayRunClone(args[WriteArgument.Root].type)
    return Acts | Fails | (isFirst ? None : frees(held))
  }
  const intercepted = data.steps.some((step, index) => {
    const container =
      index === 0 && (data.root === 'object' || data.root === 'local') ? args[WriteArgument.Root].type : mixed
    if (step !== 'element') return hierarchy.intercepts(container, textOfValue(keys[index]))
    const held = index === 1 && property ? propertyType(world, property) : container
    return assume.arrayAccess && may(held, OBJECT | REF)
  })
  return intercepted || converts || data.root === 'static' ? Any : Acts | Fails | frees(mixed)
}

function propertyEffects(world: World, { op, args: [object, name, scope, fetch] }: Instruction): number {
  const property = resolveProperty(world, object.type, name, scope)
  if (property ? property.magic : hierarchyOf(world).intercepts(object.type, textOfValue(name))) return Any
  if (op === 'propertyEmpty' && property && may(propertyType(world, property), FLOAT)) return Warns // at a NAN
  return op !== 'property' || wordOf(fetch) === Fetch.Quiet ? (property ? None : Fails) : Fails
}

function nativeEffects({ data: procedure, args }: InstructionOf<'native' | 'spreadNative'>): number {
  if (attributeOf(procedure, 'Pure')) return None
  if (foreignOf(procedure)) return Acts
  const leaf = attributeOf(procedure, 'Leaf')
  if (!leaf || (attributeText(leaf) === 'scalars' && args.slice(1).some(({ type }) => mayHoldIdentity(type))))
    return Any
  return (
    Acts |
    (attributeText(leaf) === 'quiet' ? Throws : Fails) |
    (args.some(({ type }) => may(type, REF)) ? Writes : None)
  )
}

/** Whether making an instance can only succeed. */
export const isQuietlyInstantiable = (world: World, type: Type): boolean =>
  world.whole &&
  !!type.class?.complete &&
  type.exact &&
  isPlainClass(type.class) &&
  // Making one of these is when the destructors of cyclic garbage run.
  !type.class.findMethod('__destruct') &&
  !!hierarchyOf(world).defaultsOf(type.class)

function ownEffects(analysis: Analysis, instruction: Instruction): number {
  const { world, version } = analysis
  const { args } = instruction
  const first = args[0]?.type
  switch (instruction.op) {
    case 'defined':
      return instruction.data !== null && may(first, UNDEF) ? Warns : None
    case 'deferUndefined':
      return may(first, TRUE) ? Acts : None
    case 'settleUndefined':
      return args.some(({ type }) => may(type, TRUE)) ? Warns : None
    case 'keep':
      return args.some((value) => !isFloating(value) && mayHoldIdentity(value.type))
        ? Acts | destructorEffects(analysis)
        : Acts
    case 'settle':
      return Acts | destructorEffects(analysis)
    case 'echo':
      if (world.assume.outputHandlers || world.assume.interrupts.signals || may(first, OBJECT)) return Any
      return Acts | Throws | (may(first, ARRAY | FLOAT) ? Warns : None)
    case 'parameter':
    case 'rest':
      return version ? None : Any
    case 'checkArgumentCount':
      return version ? None : Throws
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'divide':
    case 'power':
    case 'modulo':
    case 'shiftLeft':
    case 'shiftRight':
    case 'bitAnd':
    case 'bitOr':
    case 'bitXor':
      // A known result is not enough: the range of `1 % 0` is one number too.
      return args.every(({ type }) => only(type, NUMBER) && isConstant(type)) &&
        foldArithmetic(instruction.op, first.known, args[1].type.known) !== undefined
        ? None
        : arithmeticEffects(instruction)
    case 'bitNot':
      return only(first, INT | STRING) ? None : Fails
    case 'increment':
    case 'decrement':
      return only(first, NUMBER) ? None : Fails
    case 'identical':
      return None
    case 'equal':
    case 'less':
    case 'lessOrEqual':
    case 'compare':
      return comparisonEffects(first, args[1].type)
    case 'min':
    case 'max':
      return args.every(({ type }) => only(type, NUMBER))
        ? None
        : args.some(({ type }) => mayHoldIdentity(type))
          ? Any
          : Warns
    case 'toBool':
    case 'toArray':
    case 'toObject':
      return (may(first, FLOAT) ? Warns : None) | (instruction.op === 'toBool' ? None : may(first, OBJECT) ? Any : Acts)
    case 'toInt':
      return may(first, FLOAT | STRING | OBJECT) && !isConstant(instruction.type) ? Warns : None
    case 'toFloat':
      return may(first, OBJECT) ? Warns : None
    case 'toText':
    case 'toPrintable':
      return may(first, OBJECT) ? Any : may(first, ARRAY | FLOAT) ? Warns : None
    case 'arrayAdd':
      return only(args[1].type, INT | STRING) ? None : Fails
    case 'arraySpread':
      return only(args[1].type, ARRAY) ? Throws : Any
    case 'element':
      if (isConstant(first) && isConstant(instruction.type) && instruction.type.tags !== NULL) return None
      return elementEffects(world, first, args[1].type, fetchOf(instruction) === Fetch.Quiet)
    case 'elementIsset':
      return elementEffects(world, first, args[1].type, true)
    case 'elementEmpty':
      return elementEffects(world, first, args[1].type, true) | (may(elementsOf(first), FLOAT) ? Warns : None)
    case 'write':
      return writeEffects(analysis, instruction)
    case 'property':
    case 'propertyIsset':
    case 'propertyEmpty':
      return propertyEffects(world, instruction)
    case 'classConstant': {
      if (isConstant(instruction.type)) return None
      const member = first.exact ? world.known(first.class)?.findConstant(textOfValue(args[1]) ?? '') : undefined
      const isCase = member?.node.kind === 'EnumCase' && !findAttribute(member.node.attributes, 'Deprecated')
      return isCase && (!member.node.value || /^(?:Int|String)$/.test(member.node.value.kind)) ? Acts | Throws : Any
    }
    case 'constant':
      return isConstant(instruction.type) ? Fails : Any
    case 'poll':
    case 'entryPoll':
      return world.assume.interrupts.signals ? Any : Acts
    case 'classNamed':
      return world.assume.autoloaders ? Any : Throws
    case 'new':
      return isQuietlyInstantiable(world, first) ? Acts : Any
    case 'findFunction':
    case 'findMethod':
    case 'findStaticMethod':
    case 'findConstructor':
    case 'findCallable':
    case 'findCallback':
      if (instruction.data === 'checked') return None
      return resolveCallee(analysis, instruction)?.certain ? None : operations[instruction.op].effects
    case 'invoke':
      return instruction.data.effects | (instruction.data.recursive ? Acts : None)
    case 'native':
    case 'spreadNative':
      return nativeEffects(instruction)
    case 'verifyArgument': {
      const { data, site } = instruction
      const call = site?.inlined === data.procedure ? site.parent : null
      return checkEffects(world, world.parameterType(data.procedure, data.index), first, call)
    }
    case 'verifyReturn':
      return checkEffects(world, world.returnType(instruction.data), first, instruction.site)
    case 'iterate':
      return only(first, ARRAY) ? None : may(first, OBJECT) ? Any : Warns
    case 'iteratorSeek':
    case 'iteratorValue':
    case 'iteratorKey':
      return only(first, ARRAY) ? None : Any
    default:
      return operations[instruction.op].effects
  }
}

/** An overloaded cast or comparison reads what may change, so it stays where it is; and it may fail. */
function overloadEffects(world: World, { op, args }: Instruction): number {
  const some = (kind: Overload): boolean => args.some(({ type }) => mayOverload(world, type, kind))
  switch (op) {
    case 'toBool':
      return some('casts') ? Acts : None
    case 'toInt':
    case 'toFloat':
      return some('casts') ? Acts | Fails : None
    case 'equal':
    case 'less':
    case 'lessOrEqual':
    case 'compare':
      return some('casts') || some('comparison') ? Acts | Fails : None
    default:
      return None
  }
}

export function effectsOf(analysis: Analysis, instruction: Instruction): number {
  if (operations[instruction.op].effects === None) return None
  const effects = ownEffects(analysis, instruction) | overloadEffects(analysis.world, instruction)
  const { errorHandler } = analysis.world.assume
  if (!(effects & Warns) || errorHandler === HandlerKind.None) return effects
  if (errorHandler === HandlerKind.Throws) return effects | Throws
  // Code that catches what the handler throws does resume.
  const resumes = errorHandler === HandlerKind.Any || analysis.graph.catches
  return resumes ? Any : effects | (Any & ~Writes)
}

export const mayThrow = (analysis: Analysis, instruction: Instruction): boolean =>
  (effectsOf(analysis, instruction) & Throws) !== 0

/** What calling the function can do. */
export function summarizeEffects(analysis: Analysis): number {
  const { procedure } = analysis.graph
  // Of a generator, only the defaults of its parameters run during the call.
  if (isGenerator(procedure))
    return procedure.params.some((param) => param.default) ? Effect.Any : Effect.Acts | Effect.Throws | Effect.Observes
  // A loop might never end, which is something that a program can count on.
  let effects: number = hasLoop(analysis.graph) ? Effect.Acts : Effect.None
  forEachInstruction(analysis.graph, (instruction) => {
    if (instruction.op === 'unwind') effects |= Effect.Throws
    else if (!hasTrait(instruction.op, 'flow')) effects |= effectsOf(analysis, instruction)
  })
  // The library has no sites of its own, so it needs a frame to say where it was called.
  return isBuiltin(procedure) && effects & (Effect.Throws | Effect.Warns) ? effects | Effect.Observes : effects
}
