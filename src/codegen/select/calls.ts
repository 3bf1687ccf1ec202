// Calls of the three kinds (through the uniform entry, to a version, to C), parameters, and the checks of their types.

import { valueBytes } from '../../backend/layouts.ts'
import type { Argument, Block, Operand, Pair } from '../../backend/lir.ts'
import { acceptedTags, type DeclaredType } from '../../ir/declared.ts'
import { type Instruction, type InstructionOf, undef, type Version } from '../../ir/ir.ts'
import { Effect } from '../../ir/operations.ts'
import { attributeOf, foreignOf, isBuiltin, isVariadic, requiredCount } from '../../ir/procedure.ts'
import { BOOL, FLOAT, INT, MIXED, OBJECT, REF, Tag, tagOf, typeOf, UNDEF } from '../../ir/type.ts'
import { dispatch } from '../../thresholds.ts'
import { nativeParameterType, nativeSignature, nativeSymbol, nativeType, signatures } from '../signatures.ts'
import {
  type Held,
  nothing,
  plain,
  type Representation,
  representationOf,
  tested,
  type ValueWriter,
} from '../values.ts'
import { address, immediate, isSet, type Test, test, zero } from '../writer.ts'
import { selectForeign } from './foreign.ts'
import { frame, type Selector } from './selector.ts'

export const hasFrame = (version: Version): boolean => (version.effects & Effect.Observes) !== 0

/** A plain function has no context to pass. */
export const parameterRepresentations = ({ procedure, parameterTypes }: Version): Representation[] =>
  parameterTypes.map((type, index) => (index === 0 && procedure.kind === 'function' ? 'none' : representationOf(type)))

const results = { none: 'void', bool: 'word', word: 'word', double: 'double', pair: 'value' } as const

const needsStackCheck = ({ op, data }: Instruction): boolean => op === 'invoke' && data.recursive && !hasFrame(data)

export function selectInvoke(code: Selector, instruction: Instruction & { op: 'invoke' }): Held {
  const version = instruction.data
  const args = parameterRepresentations(version).flatMap((representation, index) =>
    code.pass(instruction.args[index], representation),
  )
  if (hasFrame(version)) code.enterSite(instruction)
  // A frame checks the stack. Without one the caller does, once, which spares the calls that end a recursion.
  else if (needsStackCheck(instruction) && instruction.block!.instructions.find(needsStackCheck) === instruction)
    code.call('op_stack_check_at', code.site(instruction))
  return callVersion(code, version, args)
}

export function callVersion(code: ValueWriter, { returnType, symbol }: Version, args: Argument[]): Held {
  const representation = representationOf(returnType)
  const held = code.callFor(results[representation], returnType, address(symbol), args)
  return representation === 'bool' ? tested(isSet(code.asWord(held))) : held
}

function referenceOrNull(code: Selector, value: Instruction): Operand {
  const pointer = code.register()
  code.move(pointer, code.word(value))
  code.when(code.is(value, UNDEF), () => code.move(pointer, zero))
  return pointer
}

export function borrowedList(code: Selector, values: readonly Instruction[]): Operand {
  const room = code.scratch(values.length, Math.ceil(code.layouts.of.Array.bytes / valueBytes))
  return code.callForWord('op_borrowed_list', room, code.spill(values), immediate(values.length))
}

/** These builtins are a few instructions where they raise nothing, and then need neither a site nor a check. */
const quietCases: Partial<Record<string, (code: Selector, args: Operand[], bail: Block) => Held>> = {
  intdiv(code, [dividend, divisor], bail) {
    code.require(test(divisor, 'gt', 0), bail)
    return plain(code.compute('div', dividend, divisor), Tag.Int)
  },
  ord(code, [string], bail) {
    code.require(test(code.read(string, 'String.length'), 'eq', 1), bail)
    return plain(code.load(string, code.offsetOf('String.data'), 1), Tag.Int)
  },
}

export function selectNative(code: Selector, instruction: Instruction & { op: 'native' | 'spreadNative' }): Held {
  const { data, args, type } = instruction
  const quiet = isBuiltin(data) && data.kind === 'function' ? quietCases[data.name] : undefined
  const general = (): Held => callInC(code, instruction)
  // A constant divisor that is not positive has no place in a machine instruction.
  if (!quiet || args.some((value) => value.type.tags === INT && value.type.max <= 0n)) return general()
  const words = args.slice(1).map((value) => code.word(value))
  return code.withFastPath(instruction, type, (bail) => quiet(code, words, bail), general)
}

function callInC(code: Selector, instruction: Instruction & { op: 'native' | 'spreadNative' }): Held {
  const procedure = instruction.data
  const [context, ...values] = instruction.args
  const foreign = foreignOf(procedure)
  if (foreign) return selectForeign(code, foreign, values)
  const signature = nativeSignature(code.world, procedure)
  const args = procedure.params.flatMap((param, index): Argument[] => {
    if (param.variadic)
      return [instruction.op === 'native' ? code.word(values[index]) : borrowedList(code, values.slice(index))]
    if (param.byRef) return [referenceOrNull(code, values[index])]
    return code.pass(values[index], representationOf(nativeParameterType(code.world, procedure, index)))
  })
  if (procedure.kind === 'method') args.unshift(code.word(context))
  if (!attributeOf(procedure, 'Pure')) code.enterSite(instruction)
  const result = code.callTyped(address(nativeSymbol(procedure)), signature, ...args)
  if (!result || result.kind === 'pair') return result ?? nothing
  if (signature.returns === 'bool') return tested(isSet(result))
  return plain(result, tagOf(nativeType(code.world.returnType(procedure)))!)
}

export function selectCall(code: Selector, instruction: Instruction): Held {
  const [callee, , ...args] = instruction.args
  const { bits: target, tag: context } = code.box(callee)
  const values = code.spill(args)
  code.enterSite(instruction)
  const entry = code.read(target, 'Function.entry')
  return code.callTyped(entry, signatures.entry, context, values, immediate(args.length), target) as Pair
}

/** The tags that pass without the runtime's help. */
const maskOf = (declared: DeclaredType | null): number => (declared ? declared.mask & MIXED : MIXED)

export function selectParameter(code: Selector, instruction: Instruction & { op: 'parameter' }): Held {
  const { procedure } = code.analysis.graph
  const index = instruction.data
  const declared = code.world.parameterType(procedure, index)
  const mask = procedure.params[index].byRef ? (maskOf(declared) === MIXED ? REF : 0) : maskOf(declared)
  const isGiven = (): Test => test(code.read(frame, 'Frame.count'), 'gt', index)
  const given = (bail: Block): Held => {
    const value = code.loadPair(code.read(frame, 'Frame.args'), index * valueBytes)
    code.require(code.tagTest(value.tag, MIXED | UNDEF | REF, mask), bail)
    return value
  }
  const required = (bail: Block): Held => {
    code.require(isGiven(), bail)
    return given(bail)
  }
  const optional = (bail: Block): Held => {
    const value = code.pair()
    code.assign(value, code.held(undef))
    code.when(isGiven(), () => code.assign(value, given(bail)))
    return value
  }
  const general = (): Held => code.callForPair('op_parameter', frame, immediate(index), immediate(mask))
  const isRequired = index < requiredCount(procedure)
  const value =
    mask === 0 && isRequired
      ? general()
      : code.withFastPath(
          instruction,
          typeOf(MIXED | UNDEF | REF),
          isRequired ? required : optional,
          general,
          mask !== 0 && !declared?.groups.length,
        )
  if (code.ownership.isOwned(instruction)) code.call('op_parameter_take', frame, immediate(index), code.asPair(value))
  return value
}

export function selectArgumentCount(code: Selector, instruction: Instruction): Held {
  const { procedure } = code.analysis.graph
  const fits = (bail: Block): Held => {
    const least = requiredCount(procedure)
    const optional = code.compute('sub', code.read(frame, 'Frame.count'), immediate(least))
    code.require(test(optional, 'below', procedure.params.length - least + 1), bail)
    return nothing
  }
  return code.withFastPath(instruction, typeOf(0), fits, () => code.callRuntime(instruction), !isVariadic(procedure))
}

export function selectCheck(
  code: Selector,
  instruction: Instruction & { op: 'verifyArgument' | 'verifyReturn' },
): Held {
  const [value, called] = instruction.args
  const { world, statics } = code
  const [procedure, declared] =
    instruction.op === 'verifyReturn'
      ? [instruction.data, world.returnType(instruction.data)!]
      : [instruction.data.procedure, world.parameterType(instruction.data.procedure, instruction.data.index)!]
  const runtime = (): Held => {
    const common = [code.box(value), immediate(maskOf(declared)), statics.meta({ kind: 'function', procedure })]
    return instruction.op === 'verifyReturn'
      ? code.callForPair('op_verify_return', ...common, code.word(called), code.site(instruction))
      : code.callForPair('op_verify_argument', ...common, immediate(instruction.data.index), code.site(instruction))
  }
  if (value.type.tags === REF) {
    const holdsAccepted = (bail: Block): Held => {
      code.require(
        code.tagTest(
          code.load(code.word(value), code.offsetOf('Ref.value') + code.offsetOf('Value.tag')),
          MIXED,
          maskOf(declared),
        ),
        bail,
      )
      return code.held(value)
    }
    return code.withFastPath(instruction, typeOf(MIXED | REF), holdsAccepted, runtime)
  }
  const accepted = acceptedTags(declared, value.type)
  if (!(value.type.tags & accepted)) return runtime()
  const fast = (bail: Block): Held => {
    code.require(code.is(value, accepted), bail)
    return code.held(value)
  }
  // What fails comes back as null, which must stay recognisable until it has been discarded.
  const type = typeOf(instruction.type.tags & ~(INT | FLOAT | BOOL) ? MIXED : instruction.type.tags)
  return code.withFastPath(instruction, type, fast, runtime, declared.groups.length === 0)
}

export function selectClosure(code: Selector, { data: procedure, args }: InstructionOf<'closure'>): Held {
  const context = args.slice(0, 3).map((value) => code.word(value))
  const closure = code.callForWord('op_closure_new', code.statics.meta({ kind: 'function', procedure }), ...context)
  args
    .slice(3)
    .forEach(
      (value, index) =>
        void code.storePair(closure, code.offsetOf('Closure.variables') + index * valueBytes, code.box(value)),
    )
  return plain(closure, Tag.Object)
}

export function selectSpread(code: Selector, instruction: Instruction): Held {
  const [gathered, callee, source] = instruction.args
  const slot = code.spill([source])
  code.call('op_arguments_spread', code.word(gathered), code.box(callee), slot, code.site(instruction))
  code.release(code.loadPair(slot), typeOf(MIXED | REF))
  return code.held(gathered)
}

export function selectRequireMethod(code: Selector, instruction: Instruction & { op: 'requireMethod' }): Held {
  const [object, name, scope] = instruction.args
  const fast = (bail: Block): Held => {
    code.require(code.is(object, OBJECT), bail)
    const classes = instruction.data
    if (!classes) return nothing
    const [actual, found] = [code.read(code.word(object), 'Object.class'), code.block()]
    for (const info of classes.slice(0, dispatch.mostClassTestsInline)) {
      const next = code.block()
      code.branch(
        { condition: 'eq', left: actual, right: code.statics.meta({ kind: 'class', info }) },
        found,
        next,
        next,
      )
    }
    code.jump(bail, found)
    return nothing
  }
  const general = (): Held => {
    code.callForPair(
      'op_method',
      code.box(object),
      code.word(name),
      code.cache(name, scope),
      code.word(scope),
      code.site(instruction),
    )
    return nothing
  }
  return code.withFastPath(
    instruction,
    typeOf(0),
    fast,
    general,
    (instruction.data?.length ?? 0) <= dispatch.mostClassTestsInline,
  )
}
