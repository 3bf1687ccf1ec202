// Calls of `extern` functions, and the loads and stores behind the fields of packed records.

import type { Operand } from '../../backend/lir.ts'
import type { Instruction } from '../../ir/ir.ts'
import { Tag } from '../../ir/type.ts'
import { bytesOf } from '../../program/packed-source.ts'
import type { CType, Foreign } from '../../syntax/ast.ts'
import { foreignSignature, signatures } from '../signatures.ts'
import { type Held, nothing, plain, tested } from '../values.ts'
import { address, immediate, test } from '../writer.ts'
import type { Selector } from './selector.ts'

function toC(code: Selector, type: CType, value: Instruction): Operand {
  if (type === 'float' || type === 'bool') return code.pass(value, type === 'float' ? 'double' : 'bool')[0] as Operand
  // A buffer's first property is the string that holds its records.
  if (type === 'buffer')
    return code.offset(code.load(code.word(value), code.offsetOf('Object.slots')), code.offsetOf('String.data'))
  return type === 'string' ? code.offset(code.word(value), code.offsetOf('String.data')) : code.word(value)
}

function fromC(code: Selector, type: CType, value: Operand): Held {
  switch (type) {
    case 'void':
      return nothing
    case 'float':
      return plain(value, Tag.Float)
    case 'bool':
      return tested(test(value, 'ne', 0))
    case 'string':
      return plain(code.callTyped(address('foreign_string'), signatures.foreignString, value) as Operand, Tag.String)
    case 'int32':
      return plain(code.compute('sar', code.compute('shl', value, immediate(32)), immediate(32)), Tag.Int)
    case 'uint32':
      return plain(code.compute('and', value, immediate(0xffffffff)), Tag.Int)
    default:
      return plain(value, Tag.Int)
  }
}

export function selectForeign(
  code: Selector,
  { symbol, params, result, access }: Foreign,
  values: readonly Instruction[],
): Held {
  const args = params.map((type, index) => toC(code, type, values[index]))
  const kind = result === 'float' ? 'double' : 'word'
  if (access === 'allocate')
    return plain(code.callTyped(address('packed_allocate'), signatures.packedAllocate, ...args) as Operand, Tag.String)
  if (access) {
    const field = code.compute('add', args[0], args[1])
    if (access === 'read') return fromC(code, result, code.load(field, 0, bytesOf(result), kind))
    code.store(field, 0, args[2], bytesOf(params[2]))
    return nothing
  }
  code.call('op_before_foreign_call')
  return fromC(code, result, code.callTyped(address(symbol), foreignSignature(params, result), ...args) as Operand)
}
