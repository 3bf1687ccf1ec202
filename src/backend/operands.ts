// What each instruction reads and writes, so that no analysis has to list the instructions again.
import type {
  Argument,
  Block,
  Instruction,
  Operand,
  Pair,
  Register,
  Routine,
  Shape,
  Signature,
  Terminator,
} from './lir.ts'

/** An instruction of the low-level IR, or one that only the assembly emitters use. */
export type Step = Instruction | { op: 'mulHigh'; to: Register; left: Operand; right: Operand }

export function forEachPart<Part extends Operand>(value: Part | Pair<Part>, visit: (part: Part) => void): void {
  if (value.kind === 'pair') {
    visit(value.bits)
    visit(value.tag)
  } else visit(value)
}

export function forEachRead(step: Step | Terminator, visit: (operand: Operand) => void): void {
  switch (step.op) {
    case 'move':
    case 'bitcast':
    case 'toDouble':
      visit(step.from)
      break
    case 'load':
      visit(step.address)
      break
    case 'store':
      visit(step.from)
      visit(step.address)
      break
    case 'call':
      if (typeof step.target !== 'string') visit(step.target)
      for (const argument of step.args) forEachPart(argument, visit)
      break
    case 'switch':
    case 'return':
      if (step.value) forEachPart(step.value, visit)
      break
    case 'position':
    case 'jump':
    case 'unreachable':
      break
    default:
      visit(step.left)
      visit(step.right)
  }
}

export function forEachWrite(step: Step | Terminator, visit: (register: Register) => void): void {
  const { to } = step as { to?: Register | Pair<Register> }
  if (to) forEachPart(to, visit)
}

/** The preferred block comes first, except that a switch's default comes last. */
export function successorsOf(terminator: Terminator): Block[] {
  switch (terminator.op) {
    case 'jump':
      return [terminator.target]
    case 'branch':
      return [terminator.yes, terminator.no]
    case 'checked':
      return [terminator.ok, terminator.overflow]
    case 'switch':
      return [...terminator.cases.map((entry) => entry.target), terminator.otherwise]
    default:
      return []
  }
}

/** The blocks that the entry leads to without entering one that `admits` refuses. */
export function blocksReachedFrom(entry: Block, admits: (block: Block) => boolean = () => true): Set<Block> {
  const reached = new Set([entry])
  for (const block of reached) {
    for (const successor of successorsOf(block.terminator)) if (admits(successor)) reached.add(successor)
  }
  return reached
}

export const reachableBlocks = ({ blocks }: Routine): Set<Block> => blocksReachedFrom(blocks[0])
export const hotBlocks = ({ blocks }: Routine): Set<Block> => blocksReachedFrom(blocks[0], (block) => !block.cold)

export function shapeOf(argument: Argument): Shape {
  if (argument.kind === 'register') return argument.class
  return argument.kind === 'pair' || argument.kind === 'double' ? argument.kind : 'word'
}

export const signatureOf = ({ signature, params, returns }: Routine): Signature =>
  signature ?? { params: params.map(shapeOf), returns }

const conversionBuffer = new DataView(new ArrayBuffer(8))

export function bitsOfDouble(value: number): bigint {
  conversionBuffer.setFloat64(0, value)
  return conversionBuffer.getBigInt64(0)
}

export const signedWord = (value: bigint): bigint => BigInt.asIntN(64, value)
