// Orders a routine's blocks for output, and estimates how often each one runs.
//
// Empty blocks are jumped over, loops are contiguous, and cold blocks come last. The routine itself is not changed.
import type { Block, Routine, Terminator } from './lir.ts'
import { hotBlocks, type Step, signedWord, successorsOf } from './operands.ts'

export interface FlowBlock {
  /** Its place in the output. */
  index: number
  steps: readonly Step[]
  /** Its targets are superseded by `successors`, which has the order of `successorsOf`. */
  readonly terminator: Terminator
  readonly successors: FlowBlock[]
  readonly predecessors: FlowBlock[]
  readonly cold: boolean
  loopDepth: number
  isLoopHeader: boolean
}

const MAX_JUMPS_THREADED = 16
const MAX_WEIGHED_DEPTH = 6

/** A cold block hardly runs, but its weight is not zero because its size counts too. */
export function weightOf(block: FlowBlock): number {
  return block.cold ? 0.1 : 6 ** Math.min(block.loopDepth, MAX_WEIGHED_DEPTH)
}

function skipEmpty(block: Block): Block {
  for (let hops = 0; hops < MAX_JUMPS_THREADED; hops++) {
    if (block.terminator.op !== 'jump' || block.instructions.some((step) => step.op !== 'position')) break
    block = block.terminator.target
  }
  return block
}

/** Where a test with nothing before it leads, if `steps` have just given its register a constant. */
function skipDecidedTest(steps: readonly Step[], target: Block): Block {
  const { terminator: test, instructions } = target
  if (test.op !== 'branch' || instructions.some(({ op }) => op !== 'position') || test.right.kind !== 'word')
    return target
  if (test.condition !== 'eq' && test.condition !== 'ne') return target
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index]
    if (step.op !== 'move') break
    if (step.to !== test.left) continue
    if (step.from.kind !== 'word') break
    const isEqual = signedWord(step.from.value) === signedWord(test.right.value)
    return skipEmpty(isEqual === (test.condition === 'eq') ? test.yes : test.no)
  }
  return target
}

function createBlock(steps: readonly Step[], terminator: Terminator, cold: boolean): FlowBlock {
  return { index: -1, steps, terminator, successors: [], predecessors: [], cold, loopDepth: 0, isLoopHeader: false }
}

/** The graph starts with a block of its own that nothing jumps back to, where the parameters arrive. */
function buildGraph(routine: Routine): FlowBlock[] {
  const hot = hotBlocks(routine)
  const known = new Map<Block, FlowBlock>()
  const blocks = [createBlock([], { op: 'jump', target: routine.blocks[0] }, false)]
  for (const block of blocks) {
    for (const written of successorsOf(block.terminator)) {
      const target =
        block.terminator.op === 'jump' ? skipDecidedTest(block.steps, skipEmpty(written)) : skipEmpty(written)
      let successor = known.get(target)
      if (!successor) {
        successor = createBlock(target.instructions, target.terminator, !hot.has(target))
        known.set(target, successor)
        blocks.push(successor)
      }
      block.successors.push(successor)
      successor.predecessors.push(block)
    }
  }
  return blocks
}

function numbered(blocks: FlowBlock[]): FlowBlock[] {
  for (let index = 0; index < blocks.length; index++) blocks[index].index = index
  return blocks
}

/** Successors that should follow a block closely come first. */
function byPreference({ successors }: FlowBlock): readonly FlowBlock[] {
  if (successors.length !== 2) return successors
  const [first, second] = successors
  const prefersSecond = first.cold === second.cold ? second.loopDepth > first.loopDepth : first.cold
  return prefersSecond ? [second, first] : successors
}

function reversePostorder(blocks: FlowBlock[]): FlowBlock[] {
  for (const block of blocks) block.index = -1
  const order: FlowBlock[] = []
  const path = [blocks[0]]
  const remaining = [blocks[0].successors.length]
  while (path.length > 0) {
    const top = path.length - 1
    if (remaining[top] === 0) {
      order.push(path.pop()!)
      remaining.pop()
      continue
    }
    const next = byPreference(path[top])[--remaining[top]]
    if (next.index === 0) continue
    next.index = 0
    path.push(next)
    remaining.push(next.successors.length)
  }
  return numbered(order.reverse())
}

/** Returns whether there is any loop. */
function measureLoops(blocks: FlowBlock[]): boolean {
  const lastHeader = new Int32Array(blocks.length)
  let found = false
  for (const header of blocks) {
    const pending = header.predecessors.filter((block) => block.index >= header.index)
    if (pending.length === 0) continue
    found = header.isLoopHeader = true
    header.loopDepth++
    lastHeader[header.index] = header.index
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (block.index < header.index || lastHeader[block.index] === header.index) continue
      lastHeader[block.index] = header.index
      block.loopDepth++
      for (const predecessor of block.predecessors) pending.push(predecessor)
    }
  }
  return found
}

export function layOut(routine: Routine): FlowBlock[] {
  let blocks = reversePostorder(buildGraph(routine))
  if (measureLoops(blocks)) blocks = reversePostorder(blocks)
  return numbered(blocks.filter((block) => !block.cold).concat(blocks.filter((block) => block.cold)))
}
