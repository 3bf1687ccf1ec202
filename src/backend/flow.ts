// Orders a routine's blocks for output, and estimates how often each one runs.
//
// Empty blocks are jumped over, loops are contiguous, and cold blocks come last. The routine itself is not changed.
import type { Block, Routine, Terminator } from './lir.ts'
import { type Step, successorsOf } from './operands.ts'
import { skipEmpty, threadJump } from './threading.ts'

export interface FlowBlock {
  /** Its place in the output. */
  index: number
  steps: readonly Step[]
  /** Its targets are superseded by `successors`, which has the order of `successorsOf`. */
  terminator: Terminator
  successors: FlowBlock[]
  readonly predecessors: FlowBlock[]
  cold: boolean
  loopDepth: number
  isLoopHeader: boolean
}

const MAX_WEIGHED_DEPTH = 6

/** A cold block hardly runs, but its weight is not zero because its size counts too. */
export function weightOf(block: FlowBlock): number {
  return block.cold ? 0.1 : 6 ** Math.min(block.loopDepth, MAX_WEIGHED_DEPTH)
}

function createBlock(steps: readonly Step[], written: Terminator): FlowBlock {
  const terminator = written.op === 'jump' ? threadJump(steps, written.target) : written
  return {
    index: -1,
    steps,
    terminator,
    successors: [],
    predecessors: [],
    cold: true,
    loopDepth: 0,
    isLoopHeader: false,
  }
}

/** Whatever only cold blocks lead to is cold too. */
function markHotBlocks(entry: FlowBlock, markedCold: ReadonlySet<FlowBlock>): void {
  const hot = new Set([entry])
  for (const block of hot) {
    block.cold = false
    for (const successor of block.successors) if (!markedCold.has(successor)) hot.add(successor)
  }
}

/** Appends the blocks that only this one leads to, so that a test stands with the load that feeds it. */
function absorbSuccessors(block: FlowBlock): void {
  for (let [next] = block.successors; block.terminator.op === 'jump'; [next] = block.successors) {
    if (next === block || next.predecessors.length > 1 || next.cold !== block.cold) return
    block.steps = block.steps.concat(next.steps)
    block.terminator = next.terminator
    block.successors = next.successors
    for (const { predecessors } of next.successors) predecessors[predecessors.indexOf(next)] = block
    next.terminator = { op: 'unreachable' }
    next.successors = []
  }
}

/** The graph starts with a block of its own that nothing jumps back to, where the parameters arrive. */
function buildGraph(routine: Routine): FlowBlock[] {
  const known = new Map<Block, FlowBlock>()
  const markedCold = new Set<FlowBlock>()
  const blocks = [createBlock([], { op: 'jump', target: routine.blocks[0] })]
  for (const block of blocks) {
    for (const written of successorsOf(block.terminator)) {
      const target = skipEmpty(written)
      let successor = known.get(target)
      if (!successor) {
        successor = createBlock(target.instructions, target.terminator)
        known.set(target, successor)
        blocks.push(successor)
        if (target.cold) markedCold.add(successor)
      }
      block.successors.push(successor)
      successor.predecessors.push(block)
    }
  }
  markHotBlocks(blocks[0], markedCold)
  blocks.slice(1).forEach(absorbSuccessors)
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
