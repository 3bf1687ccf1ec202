// Selects the low-level instructions for one instruction that is not about control.

import { valueBytes } from '../../backend/layouts.ts'
import { constant, type Instruction } from '../../ir/ir.ts'
import { operations, type RuntimeOp } from '../../ir/operations.ts'
import { INT, NUMBER, only, STRING, Tag, TRUE, tagOf } from '../../ir/type.ts'
import { type Held, nothing, plain, tested } from '../values.ts'
import { immediate, pair, test } from '../writer.ts'
import {
  selectArgumentCount,
  selectCall,
  selectCheck,
  selectClosure,
  selectInvoke,
  selectNative,
  selectParameter,
  selectRequireMethod,
  selectSpread,
} from './calls.ts'
import { lengthOf, negate, selectArithmetic, selectComparison, selectExtreme, selectToBool } from './operators.ts'
import {
  counted,
  selectConcat,
  selectDefined,
  selectDeref,
  selectElement,
  selectIteration,
  selectList,
  selectMaybeObject,
  selectNew,
  selectProperty,
  selectUnwrap,
} from './reads.ts'
import { frame, type Selector } from './selector.ts'
import { selectWrite } from './writes.ts'

export function select(code: Selector, instruction: Instruction, next: Instruction): Held {
  const { args } = instruction
  const [first, second, third] = args
  const array = (runtime: string, ...passed: Parameters<Selector['callForWord']>[1][]): Held =>
    plain(code.callForWord(runtime, ...passed), Tag.Array)
  switch (instruction.op) {
    case 'refine':
    case 'own':
      return code.held(first)
    case 'writeResult':
      return code.held(instruction)
    case 'keep':
    case 'settle':
    case 'abandon':
      return nothing
    case 'retain':
      code.retain(code.held(first), first.type)
      return nothing
    case 'release':
      code.release(code.held(first), first.type, instruction.site ? code.site(instruction) : undefined)
      return nothing
    case 'discard':
      code.discard(code.held(first))
      return nothing
    case 'defined':
      return selectDefined(code, instruction)
    case 'deferUndefined': {
      const defer = (): void =>
        code.call('op_undefined_defer', code.word(second), code.word(third), code.site(instruction))
      code.when(code.is(first, TRUE), defer, true)
      return nothing
    }
    case 'settleUndefined':
      for (const flag of args) code.when(code.is(flag, TRUE), () => code.call('op_undefined_settle'), true)
      return nothing
    case 'context':
      return code.context
    case 'frame':
      return plain(frame, Tag.Int)
    case 'generator':
      return plain(code.generator, Tag.Int)
    case 'parameter':
      return code.parameters[instruction.data] ?? selectParameter(code, instruction)
    case 'checkArgumentCount':
      return selectArgumentCount(code, instruction)
    case 'takeParameter':
      code.call('op_parameter_take', frame, immediate(instruction.data), code.box(first))
      return code.held(first)
    case 'rest':
      return code.parameters[instruction.data] ?? array('op_parameter_rest', frame, immediate(instruction.data))
    case 'capture':
      return code.loadPair(code.word(first), code.offsetOf('Closure.variables') + instruction.data * valueBytes)
    case 'load':
      return plain(code.read(code.word(first), instruction.data.field), tagOf(instruction.data.type)!)
    case 'address':
      return plain(code.offset(code.word(first), instruction.data), Tag.Int)
    case 'classOfObject':
      return plain(code.read(code.word(first), 'Object.class'), Tag.Int)
    case 'maybeObject':
      return selectMaybeObject(code, instruction)
    case 'sameWord':
      return tested(test(code.word(first), 'eq', code.word(second)))
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'divide':
    case 'modulo':
    case 'shiftLeft':
    case 'shiftRight':
    case 'bitAnd':
    case 'bitOr':
    case 'bitXor':
    case 'increment':
    case 'decrement':
      return selectArithmetic(code, instruction)
    case 'bitNot':
      return first.type.tags === INT
        ? plain(code.compute('xor', code.word(first), immediate(-1)), Tag.Int)
        : code.callRuntime(instruction)
    case 'equal':
    case 'identical':
    case 'less':
    case 'lessOrEqual':
      return selectComparison(code, instruction)
    case 'min':
    case 'max':
      return selectExtreme(code, instruction)
    case 'not':
      return tested(negate(code, code.asTest(code.held(first))))
    case 'isType':
      return tested(code.is(first, instruction.data))
    case 'toBool':
      return selectToBool(code, instruction)
    case 'toFloat':
      return only(first.type, NUMBER) ? plain(code.number(first), Tag.Float) : code.callRuntime(instruction)
    case 'echo':
      if (first.type.tags !== STRING) return code.callRuntime(instruction)
      code.call('op_echo_string', code.word(first), code.site(instruction))
      return nothing
    case 'length':
      return lengthOf(code, first)
    case 'concat':
    case 'append':
      return selectConcat(code, instruction)
    case 'list':
      return selectList(code, instruction)
    case 'shape':
      return array('op_array_from_shape', code.statics.arrayLiteral(instruction.data), code.spill(args))
    case 'arrayAdd':
    case 'arraySpread':
    case 'addArgument': {
      const owned = array('array_own', code.word(first))
      const runtime = { arrayAdd: 'op_array_add', arraySpread: 'op_array_spread', addArgument: 'op_arguments_add' }[
        instruction.op
      ]
      const key = instruction.op === 'addArgument' ? code.word(second) : code.box(second)
      code.call(runtime, code.asWord(owned), key, ...(third ? [code.box(third)] : []), code.site(instruction))
      return owned
    }
    case 'element':
    case 'elementIsset':
      return selectElement(code, instruction)
    case 'deref':
      return selectDeref(code, instruction)
    case 'unwrap':
      return selectUnwrap(code, instruction)
    case 'slotValue':
      return counted(code, instruction, code.loadPair(code.word(first)))
    case 'variable':
      return counted(code, instruction, code.callForPair('op_variable_get', code.word(first), code.word(second)))
    case 'write':
      return selectWrite(code, instruction, next.op === 'writeResult' ? next : undefined)
    case 'property':
      return selectProperty(code, instruction)
    case 'new':
      return selectNew(code, instruction)
    case 'initialize': {
      const old = constant(instruction.data.old)
      code.storePair(code.word(first), code.slotOffset(instruction.data.slot), code.box(second))
      code.release(code.held(old), old.type)
      return nothing
    }
    case 'callee':
      return pair(code.word(first), code.word(second))
    case 'isCalleeOf':
      return tested(test(code.box(first).bits, 'eq', code.word(second)))
    case 'requireMethod':
      return selectRequireMethod(code, instruction)
    case 'call':
      return selectCall(code, instruction)
    case 'spreadArguments':
      return selectSpread(code, instruction)
    case 'callWithArray':
      return code.callForPair('op_call_array', code.box(first), code.word(third), code.site(instruction))
    case 'invoke':
      return selectInvoke(code, instruction)
    case 'native':
    case 'spreadNative':
      return selectNative(code, instruction)
    case 'verifyArgument':
    case 'verifyReturn':
      return selectCheck(code, instruction)
    case 'closure':
      return selectClosure(code, instruction)
    case 'closureFrom':
      return plain(code.callForWord('op_closure_from', code.box(first)), Tag.Object)
    case 'iteratorSeek':
    case 'iteratorValue':
    case 'iteratorKey':
      return selectIteration(code, instruction)
    case 'const':
    case 'meta':
    case 'phi':
    case 'suspend':
    case 'check':
    case 'jump':
    case 'branch':
    case 'catch':
    case 'return':
    case 'unwind':
    case 'unreachable':
      throw new Error(`The operation ${instruction.op} is not selected by itself`)
    default:
      // An operation that has neither a rule here nor a function of the runtime fails to type-check.
      return code.callRuntime(instruction, operations[instruction.op satisfies RuntimeOp].runtime)
  }
}
