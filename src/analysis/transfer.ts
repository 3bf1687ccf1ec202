// The type of each instruction's result, given the types of its arguments. Constants are types too, so this folds.

import { type Constant, intMax, intMin, isArray, truthOf } from '../ir/constant.ts'
import { acceptedTags, type DeclaredType, declaredType, STATIC } from '../ir/declared.ts'
import { canCallDirectly } from '../ir/direct-call.ts'
import { classConstantValue, evaluate } from '../ir/evaluate.ts'
import { foldConcat, foldToFloat, foldToInt } from '../ir/fold.ts'
import { handlerOf } from '../ir/graph.ts'
import { Fetch, fetchOf, type Instruction, type InstructionOf, textOfValue, wordOf } from '../ir/ir.ts'
import { operations } from '../ir/operations.ts'
import {
  attributeOf,
  capturesOf,
  isBuiltin,
  isGenerator,
  isNative,
  isStatic,
  type Procedure,
  parameterAt,
  requiredCount,
} from '../ir/procedure.ts'
import {
  ARRAY,
  arrayOf,
  BOOL,
  constantOf,
  FALSE,
  FLOAT,
  generalize,
  INT,
  instanceOf,
  intersect,
  intRange,
  isConstant,
  isEmptyArray,
  MIXED,
  may,
  mixed,
  NULL,
  NUMBER,
  never,
  OBJECT,
  only,
  RAW,
  REF,
  restrict,
  SCALAR,
  STRING,
  sizeType,
  TRUE,
  type Type,
  typeOf,
  typeOfConstant,
  UNDEF,
  union,
} from '../ir/type.ts'
import { canAccess, type World } from '../ir/world.ts'
import { precedesLoadedCode } from '../program/loaded-code.ts'
import { findAttribute } from '../program/program.ts'
import { arithmeticType, bitNotType, comparisonType, extremeType, stepType } from './arithmetic.ts'
import {
  definedType,
  elementsOf,
  elementType,
  keyTags,
  orNull,
  propertyType,
  writeResultType,
  writtenType,
} from './containers.ts'
import { loanResults, nativeResults } from './native-results.ts'
import { mayOverload, operatorType } from './overloads.ts'
import {
  type Analysis,
  callerBound,
  classPointerType,
  contractOf,
  declaredPropertyType,
  propertyReadBy,
  resolveCallee,
  scopeOf,
  type Target,
} from './resolve.ts'

const truth = (value: boolean | undefined): Type => typeOf(value === undefined ? BOOL : value ? TRUE : FALSE)

function folded(operand: Type, fold: (value: Constant) => Constant, otherwise: Type): Type {
  const value = isConstant(operand) ? fold(constantOf(operand)) : undefined
  return value === undefined ? otherwise : typeOfConstant(value)
}

export function contextType(world: World, procedure: Procedure): Type {
  if (procedure.kind === 'closure') return instanceOf(world.classNamed('Closure', procedure.file))
  if (procedure.kind !== 'method') return typeOf(RAW)
  return instanceOf(world.known(procedure.owner), false, isStatic(procedure) ? RAW : OBJECT)
}

/** What a parameter can hold on entry, whoever calls. */
export function generalParameterType(world: World, procedure: Procedure, index: number): Type {
  const { byRef, variadic } = procedure.params[index]
  const type = byRef ? typeOf(REF) : world.latticeType(world.parameterType(procedure, index), procedure.file)
  if (variadic) return arrayOf(type)
  return index < requiredCount(procedure) ? type : union(type, typeOf(UNDEF))
}

export function declaredResultType(world: World, procedure: Procedure): Type {
  if (isGenerator(procedure)) return instanceOf(world.classNamed('Generator', procedure.file))
  const type = world.latticeType(world.returnType(procedure), procedure.file)
  return procedure.node?.byRef ? union(type, typeOf(REF)) : type
}

/** The values that come through a check: those it accepts, and what it makes of the others. */
function checkedType(world: World, procedure: Procedure, declared: DeclaredType | null, given: Type): Type {
  if (!declared) return given
  const accepted = acceptedTags(declared, given) | REF
  if (only(given, accepted)) return given
  const allowed = world.latticeType(declared, procedure.file)
  const coerced = may(given, (SCALAR | OBJECT) & ~accepted) ? typeOf(declared.mask & (BOOL | NUMBER | STRING)) : never
  return union(union(intersect(given, allowed), coerced), restrict(given, REF))
}

/** The types of a direct call's context and parameters, as `bindArguments` will leave them. */
export function boundTypes(
  world: World,
  { procedure, contextType: context }: Target,
  args: readonly Instruction[],
): Type[] {
  const checked = (index: number): Type => {
    const given = args[index]?.type ?? typeOf(UNDEF)
    return given.tags === UNDEF ? given : checkedType(world, procedure, world.parameterType(procedure, index), given)
  }
  const types = procedure.params.map((param, index) => {
    if (!param.variadic) return checked(index)
    return arrayOf(
      args.slice(index).reduce((element, _, extra) => union(element, checked(index + extra)), never),
      INT,
    )
  })
  return [context, ...types]
}

/** References go where they are wanted and nowhere else, and nothing needs the uniform entry. */
export function fitsDirectCall(world: World, procedure: Procedure, args: readonly Instruction[]): boolean {
  const fits = (argument: Instruction, index: number): boolean =>
    parameterAt(procedure, index)?.byRef ? only(argument.type, REF) : !may(argument.type, REF)
  return canCallDirectly(world, procedure, args) && args.every(fits)
}

function callType(analysis: Analysis, call: Instruction): Type {
  const { world, versionFor } = analysis
  const [callee, , ...args] = call.args
  const resolution = resolveCallee(analysis, callee)
  const [named] = callee.args
  if (callee.op === 'callee' && named.op === 'meta' && named.data.kind === 'function' && !resolution) {
    return declaredResultType(world, named.data.procedure)
  }
  if (!resolution) {
    const contract = contractOf(analysis, callee)
    const isBinding = contract && !attributeOf(contract, 'Tentative')
    const promised = isBinding ? world.latticeType(world.returnType(contract), contract.file) : mixed
    return world.assume.returnedReferences ? union(promised, typeOf(REF)) : promised
  }
  return resolution.targets.reduce(
    (result, target) => {
      const { procedure } = target
      const direct = call.op === 'call' && !isNative(procedure) && fitsDirectCall(world, procedure, args)
      const version = direct ? versionFor?.(procedure, boundTypes(world, target, args)) : undefined
      return union(
        result,
        version && !procedure.node?.byRef ? version.returnType : declaredResultType(world, procedure),
      )
    },
    resolution.targets.length > 0 ? never : typeOf(NULL),
  )
}

/** 0 by value, 1 by reference, 2 by reference if possible. */
function passingModeType(analysis: Analysis, [callee, index, name]: Instruction[]): Type {
  const targets = wordOf(name) === 0 ? resolveCallee(analysis, callee)?.targets : undefined
  if (!targets) {
    const param = wordOf(name) === 0 ? contractOf(analysis, callee)?.params[wordOf(index)!] : undefined
    return param && !param.byRef ? intRange(0n, 0n) : intRange(0n, 2n)
  }
  return targets.reduce(
    (modes, { procedure }) => {
      const param = parameterAt(procedure, wordOf(index)!)
      const mode = !param?.byRef
        ? 0n
        : isBuiltin(procedure) && findAttribute(param.attributes, 'PreferReference')
          ? 2n
          : 1n
      return union(modes, intRange(mode, mode))
    },
    targets.length > 0 ? never : intRange(0n, 0n),
  )
}

function refinedType({ args: [value, other], data: { bound, relation } }: InstructionOf<'refine'>): Type {
  const type = intersect(value.type, bound)
  if (!relation || !other || !may(type, INT) || other.type.tags !== INT) return type
  const { min, max } = other.type
  const upper = relation === 'lt' ? max - 1n : relation === 'le' ? max : intMax
  const lower = relation === 'gt' ? min + 1n : relation === 'ge' ? min : intMin
  return union(restrict(type, ~INT), intersect(restrict(type, INT), intRange(lower, upper)))
}

function instanceOfType(value: Type, info: Type['class']): Type {
  if (!may(value, OBJECT)) return truth(false)
  if (!info || !value.class) return truth(undefined)
  if (value.class.isSubclassOf(info)) return truth(only(value, OBJECT) || undefined)
  return truth(value.exact ? false : undefined)
}

/** The class that an `instanceof` or a lookup by name is about, if it is known. */
export function classNamedBy({ world, graph }: Analysis, named: Instruction): Type['class'] {
  if (named.op === 'meta' && named.data.kind === 'className')
    return world.classNamed(named.data.name, graph.procedure.file)
  return named.type.exact ? world.known(named.type.class) : null
}

function classConstantType({ world }: Analysis, [owner, name, scope]: Instruction[]): Type {
  const text = textOfValue(name)
  const member = text === undefined || !owner.type.exact ? undefined : world.known(owner.type.class)?.findConstant(text)
  if (member?.node.kind === 'EnumCase') return instanceOf(member.owner, true)
  const value = classConstantValue(world, member, scopeOf(scope))
  return value === undefined ? mixed : typeOfConstant(value)
}

/** The value of a constant that is declared once, whose read then only has to check that it exists. */
function constantType({ world }: Analysis, named: Instruction): Type {
  if (!world.whole || named.op !== 'meta' || named.data.kind !== 'constantName') return mixed
  const candidates = [named.data.name, named.data.fallback ?? []]
    .flat()
    .flatMap((name) => world.program.constants(name))
  const [info] = candidates
  if (candidates.length !== 1 || !info.topLevel) return mixed
  if (world.program.loadsCode && info.file.origin !== 'builtin' && !precedesLoadedCode(world.program, info))
    return mixed
  const value = evaluate(info.value, { world, file: info.file, scope: null, topLevel: true })
  return value === undefined ? mixed : typeOfConstant(value)
}

function staticPropertyType({ world }: Analysis, [owner, name, scope, fetch]: Instruction[]): Type {
  const text = textOfValue(name)
  const info = text === undefined || !owner.type.exact ? undefined : world.known(owner.type.class)?.findProperty(text)
  if (!info?.type || !canAccess(info.modifiers, info.owner, scopeOf(scope))) return mixed
  const type = world.latticeType(declaredType(info.type, info.owner), info.file)
  return wordOf(fetch) === Fetch.Read ? type : orNull(type)
}

function toBoolType(world: World, operand: Type): Type {
  if (mayOverload(world, operand, 'casts')) return truth(undefined)
  if (isConstant(operand)) return truth(truthOf(constantOf(operand)))
  if (only(operand, NULL | FALSE) || isEmptyArray(operand)) return truth(false)
  if (only(operand, TRUE | OBJECT) || (operand.tags === INT && (operand.min > 0n || operand.max < 0n)))
    return truth(true)
  return truth(undefined)
}

/** A call's type covers what its reference holds too, since that was checked against the declared type. */
function isReturnedReference(value: Instruction): boolean {
  const isCall = ({ op, type }: Instruction): boolean => op === 'call' && type.tags !== REF
  return value.op === 'phi' ? value.args.every((input) => isCall(input) || !may(input.type, REF)) : isCall(value)
}

/** What a reference that is being lent holds, or else the value's own type. */
export const contentType = (value: Instruction): Type =>
  value.op === 'lend' ? definedType(value.args[0].type) : value.type

const unionOf = (values: readonly Instruction[]): Type => values.reduce((all, { type }) => union(all, type), never)

export function transfer(analysis: Analysis, instruction: Instruction): Type {
  const { world, graph, version } = analysis
  const { procedure } = graph
  const { args } = instruction
  const first = args[0]?.type
  const second = args[1]?.type
  switch (instruction.op) {
    case 'refine':
      return refinedType(instruction)
    case 'defined':
      return definedType(first)
    case 'own':
    case 'takeParameter':
      return first
    case 'context':
      return version?.parameterTypes[0] ?? contextType(world, procedure)
    case 'parameter':
    case 'rest':
      return version?.parameterTypes[instruction.data + 1] ?? generalParameterType(world, procedure, instruction.data)
    case 'capture': {
      if (first.closure) return first.closure.captures[instruction.data]
      const capture = capturesOf(procedure)[instruction.data]
      if (args[0].op !== 'context') return typeOf(MIXED | UNDEF | REF)
      return typeOf(capture.byRef ? REF : procedure.node!.kind === 'ArrowFunction' ? MIXED | UNDEF : MIXED)
    }
    case 'load':
      return instruction.data.type
    case 'sameWord': {
      const [left, right] = [scopeOf(args[0]), scopeOf(args[1])]
      return truth(left === undefined || right === undefined ? undefined : left === right)
    }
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
      return operatorType(world, [first, second], arithmeticType.bind(null, instruction.op))
    case 'bitNot':
      return operatorType(world, [first], bitNotType)
    case 'increment':
    case 'decrement':
      return operatorType(world, [first], stepType.bind(null, instruction.op))
    case 'equal':
    case 'identical':
    case 'less':
    case 'lessOrEqual':
    case 'compare':
      return comparisonType(instruction.op, first, second)
    case 'min':
    case 'max':
      return args.slice(1).reduce((type, value) => extremeType(instruction.op, type, value.type), first)
    case 'not':
      return truth(first.tags === BOOL ? undefined : first.tags === FALSE)
    case 'isType':
      return truth(only(first, instruction.data) ? true : may(first, instruction.data) ? undefined : false)
    case 'toBool':
      return toBoolType(world, first)
    case 'toInt':
      return first.tags === INT ? first : folded(first, foldToInt, typeOf(INT))
    case 'toFloat':
      return folded(first, foldToFloat, typeOf(FLOAT))
    case 'toText':
      return folded(first, (value) => foldConcat([value]), typeOf(STRING))
    case 'toArray':
      return first.tags === ARRAY ? first : typeOf(ARRAY)
    case 'toPrintable':
      return only(first, SCALAR & ~FLOAT) ? first : union(restrict(first, SCALAR & ~FLOAT), typeOf(STRING))
    case 'concat': {
      const text = args.every(({ type }) => isConstant(type))
        ? foldConcat(args.map(({ type }) => constantOf(type)))
        : undefined
      return text === undefined ? typeOf(STRING) : typeOfConstant(text)
    }
    case 'length':
      if (isEmptyArray(first)) return intRange(0n, 0n)
      // A guess may give it an operand of any type.
      if (!only(first, ARRAY | STRING)) return sizeType
      return folded(first, (value) => BigInt(isArray(value) ? value.entries.size : (value as string).length), sizeType)
    case 'list':
      return arrayOf(unionOf(args), args.length > 0 ? INT : 0)
    case 'shape':
      return arrayOf(unionOf(args), typeOfConstant(instruction.data).keys)
    case 'newArray':
      return arrayOf(never, 0)
    case 'arrayAdd':
      return arrayOf(first.element && union(first.element, args[2].type), first.keys | keyTags(second))
    case 'arrayUnion':
      return arrayOf(first.element && second.element && union(first.element, second.element), first.keys | second.keys)
    case 'arraySpread':
      return arrayOf(
        first.element && only(second, ARRAY) && second.element ? union(first.element, second.element) : null,
      )
    case 'element':
      return elementType(first, second, fetchOf(instruction))
    case 'deref':
    case 'unwrap':
      if (!may(first, REF)) return first
      return isReturnedReference(args[0]) ? restrict(first, ~REF) : union(restrict(first, ~REF), mixed)
    case 'reclaim': {
      const { data } = instruction
      return (data && loanResults.get(data.procedure.name)?.(contentType(args[0]), data.argumentCount)) ?? mixed
    }
    case 'write':
      return writtenType(world, instruction, handlerOf(instruction) !== undefined)
    case 'writeResult':
      return writeResultType(world, args[0] as InstructionOf<'write'>)
    case 'property': {
      const property = propertyReadBy(world, instruction)
      if (!may(first, OBJECT)) return typeOf(NULL)
      const type = property ? propertyType(world, property) : declaredPropertyType(world, instruction)
      return only(first, OBJECT) && fetchOf(instruction) === Fetch.Read ? type : orNull(type)
    }
    case 'staticProperty':
      return staticPropertyType(analysis, args)
    case 'classConstant':
      return classConstantType(analysis, args)
    case 'constant':
      return constantType(analysis, args[0])
    case 'classNamed':
    case 'builtinClass':
      return classPointerType(classNamedBy(analysis, args[0]), true)
    case 'classOfObject':
      return classPointerType(first.class, first.exact)
    case 'instanceOfNamed':
    case 'instanceOfClass':
      return instanceOfType(first, classNamedBy(analysis, args[1]))
    case 'new':
      return instanceOf(world.known(first.class), first.exact)
    case 'clone':
      return restrict(first, OBJECT)
    case 'passingMode':
      return passingModeType(analysis, args)
    case 'call':
    case 'callWithArray':
      return callType(analysis, instruction)
    case 'invoke':
      return instruction.data.returnType
    case 'spreadNative':
      return declaredResultType(world, instruction.data)
    case 'native': {
      const rule = instruction.data.kind === 'function' ? nativeResults.get(instruction.data.name) : undefined
      return rule?.(args.slice(1).map(contentType)) ?? declaredResultType(world, instruction.data)
    }
    case 'verifyArgument': {
      const { procedure: callee, index } = instruction.data
      return checkedType(world, callee, world.parameterType(callee, index), first)
    }
    case 'verifyReturn': {
      const declared = world.returnType(instruction.data)!
      const fitsStatic = declared.mask & STATIC && args[0].op === 'context'
      return fitsStatic ? first : checkedType(world, instruction.data, declared, restrict(first, ~UNDEF))
    }
    case 'closure': {
      const closure = { procedure: instruction.data, captures: args.slice(3).map(({ type }) => type) }
      return generalize({ ...contextType(world, instruction.data), closure })
    }
    case 'closureFrom': {
      const target = resolveCallee(analysis, args[0])?.targets[0]?.procedure
      const closure =
        target?.kind === 'function' && !callerBound.test(target.name) ? { procedure: target, captures: [] } : null
      return { ...instanceOf(world.classNamed('Closure', procedure.file)), closure }
    }
    case 'iterate':
      if (only(first, ARRAY)) return first
      // Anything that is not iterable gives an empty array.
      return union(union(restrict(first, ARRAY), arrayOf(never, 0)), typeOf(first.tags & OBJECT))
    case 'iteratorSeek':
      return intRange(-1n, 2n ** 62n)
    case 'iteratorValue':
      return only(first, ARRAY) ? elementsOf(first) : mixed
    case 'iteratorKey':
      return only(first, ARRAY) ? typeOf(first.keys) : mixed
    default:
      return typeOf(operations[instruction.op].tags)
  }
}
