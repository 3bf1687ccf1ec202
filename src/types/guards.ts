// The instructions whose types are spoilt only by an outcome that working programs avoid: an int that overflows, a
// missing element, a property of null. codegen/speculation.ts compiles a copy of a function in which none happens.

import { Fetch, type Instruction, wordOf } from '../ir/ir.ts'
import { elementsOf, propertyType } from './containers.ts'
import { type Analysis, resolveProperty } from './resolve.ts'
import { ARRAY, FLOAT, INT, may, OBJECT, only, restrict, STRING, type Type, typeOf, union } from './type.ts'

/** The instruction's type when it goes well, if it is one that a guard can make sure of. */
export function guardedType({ world }: Analysis, { op, args }: Instruction, general: Type): Type | undefined {
  const first = args[0]?.type
  switch (op) {
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'increment':
    case 'decrement':
      return may(general, FLOAT) && args.every(({ type }) => type.tags === INT) ? restrict(general, INT) : undefined
    case 'element': {
      const fetch = wordOf(args[2])
      const isPlain = may(first, OBJECT) ? !world.assume.arrayAccess : may(first, ARRAY | STRING)
      if (fetch === Fetch.Quiet || !isPlain || !may(args[1].type, INT | STRING)) return undefined
      return union(elementsOf(first), typeOf(first.tags & STRING))
    }
    case 'property': {
      const property = wordOf(args[3]) === Fetch.Read ? resolveProperty(world, first, args[1], args[2]) : undefined
      if (!property || property.magic) return undefined
      const type = propertyType(world, property)
      return only(first, OBJECT) && may(type, ARRAY) ? undefined : type
    }
    default:
      return undefined
  }
}
