// Walking and editing the control-flow graph.

import { type Block, type Graph, type Instruction, newBlock, newInstruction, terminatorOf } from './ir.ts'

export function append(block: Block, instruction: Instruction): Instruction {
  instruction.block = block
  block.instructions.push(instruction)
  return instruction
}

export function addEdge(from: Block, to: Block): void {
  from.successors.push(to)
  to.predecessors.push(from)
}

/** Adds an edge that gives the phis of `to` the same values as the one from `model` does. */
export function addEdgeLike(from: Block, to: Block, model: Block): void {
  const index = to.predecessors.indexOf(model)
  for (const phi of to.phis) phi.args.push(phi.args[index])
  addEdge(from, to)
}

export function removePredecessor(block: Block, predecessor: Block): void {
  const index = block.predecessors.indexOf(predecessor)
  block.predecessors.splice(index, 1)
  for (const phi of block.phis) phi.args.splice(index, 1)
}

/** Turns the terminator into a jump, or a dead end. The other successors learn of it from `orderBlocks`, all at once. */
export function keepOnlySuccessor(block: Block, kept: Block | undefined): void {
  block.successors = kept ? [kept] : []
  block.instructions.pop()
  append(block, newInstruction(kept ? 'jump' : 'unreachable', []))
}

/** Hands the outgoing edges of one block to another, which has none. */
export function moveSuccessors(from: Block, to: Block): void {
  to.successors = from.successors
  from.successors = []
  for (const { predecessors } of to.successors) predecessors[predecessors.indexOf(from)] = to
}

/** Puts an empty block on an edge. The caller adds it to the graph. */
export function splitEdge(from: Block, to: Block, position = to.predecessors.indexOf(from)): Block {
  const middle = newBlock()
  from.successors[from.successors.indexOf(to)] = middle
  to.predecessors[position] = middle
  middle.predecessors.push(from)
  middle.successors.push(to)
  append(middle, newInstruction('jump', []))
  return middle
}

/** The handler that an instruction throws to, if it has one in this function. */
export function handlerOf(instruction: Instruction): Block | undefined {
  const terminator: Instruction | undefined = terminatorOf(instruction.block!)
  return terminator?.op === 'catch' && terminator.data === instruction ? instruction.block!.successors[1] : undefined
}

export function forEachInstruction(graph: Graph, visit: (instruction: Instruction, block: Block) => void): void {
  for (const block of graph.blocks) {
    for (const phi of block.phis) visit(phi, block)
    for (const instruction of block.instructions) visit(instruction, block)
  }
}

/** Drops the blocks that the entry cannot reach and the edges given up, and puts the rest in reverse postorder. */
export function orderBlocks(graph: Graph): void {
  const entry = graph.blocks[0]
  const seen = new Set([entry])
  const postorder: Block[] = []
  const path = [entry]
  const remaining = [entry.successors.length]
  while (path.length > 0) {
    const top = path.length - 1
    if (remaining[top] === 0) {
      postorder.push(path.pop()!)
      remaining.pop()
      continue
    }
    // Taking the last successor first keeps the order of the source.
    const next = path[top].successors[--remaining[top]]
    if (seen.has(next)) continue
    seen.add(next)
    path.push(next)
    remaining.push(next.successors.length)
  }
  graph.blocks = postorder.reverse()
  graph.blocks.forEach((block, id) => {
    block.id = id
    const leadsHere = (predecessor: Block): boolean => seen.has(predecessor) && predecessor.successors.includes(block)
    if (block.predecessors.every(leadsHere)) return
    const kept = block.predecessors.map(leadsHere)
    for (const phi of block.phis) phi.args = phi.args.filter((_, index) => kept[index])
    block.predecessors = block.predecessors.filter(leadsHere)
  })
}

export function renumber(graph: Graph): void {
  let count = 0
  forEachInstruction(graph, (instruction) => {
    instruction.id = count++
  })
  graph.instructionCount = count
}

export function resolve(value: Instruction): Instruction {
  let final = value
  while (final.replacement) final = final.replacement
  if (final !== value) value.replacement = final
  return final
}

export function applyReplacements(graph: Graph): void {
  forEachInstruction(graph, ({ args }) => {
    for (let index = 0; index < args.length; index++) if (args[index].replacement) args[index] = resolve(args[index])
  })
}

const sameValue = (left: Instruction, right: Instruction): boolean =>
  left === right || (left.op === 'const' && right.op === 'const' && Object.is(left.data, right.data))

function onlyInput(phi: Instruction): Instruction | undefined {
  let input: Instruction | undefined
  for (const argument of phi.args) {
    const value = resolve(argument)
    if (value === phi || (input && sameValue(value, input))) continue
    if (input) return undefined
    input = value
  }
  return input
}

/** Replaces each phi that merges only one value by that value. */
export function removeTrivialPhis(graph: Graph): void {
  for (let changed = true; changed; ) {
    changed = false
    for (const block of graph.blocks) {
      if (block.phis.length === 0) continue
      block.phis = block.phis.filter((phi) => {
        phi.replacement ??= onlyInput(phi) ?? null
        if (phi.replacement) changed = true
        return !phi.replacement
      })
    }
  }
  applyReplacements(graph)
}

/** The immediate dominator of each block, by id, for an ordered graph (Cooper, Harvey and Kennedy). */
export function findDominators(graph: Graph): Int32Array {
  const dominators = new Int32Array(graph.blocks.length).fill(-1)
  dominators[0] = 0
  for (let changed = true; changed; ) {
    changed = false
    for (const block of graph.blocks) {
      let common = -1
      for (const predecessor of block.predecessors) {
        let other = predecessor.id
        if (dominators[other] < 0) continue
        if (common < 0) common = other
        while (common !== other) {
          if (common > other) common = dominators[common]
          else other = dominators[other]
        }
      }
      if (block.id === 0 || dominators[block.id] === common) continue
      dominators[block.id] = common
      changed = true
    }
  }
  return dominators
}

/** For each block, by id, those where paths through it first meet paths that avoid it. */
export function findFrontiers(graph: Graph, dominators: Int32Array): Block[][] {
  const frontiers = graph.blocks.map((): Block[] => [])
  for (const block of graph.blocks) {
    for (let { id } of block.predecessors) {
      for (; id !== dominators[block.id] && frontiers[id].at(-1) !== block; id = dominators[id])
        frontiers[id].push(block)
    }
  }
  return frontiers
}

/** The users of each instruction, by id, for a numbered graph. */
export function findUsers(graph: Graph): Instruction[][] {
  const users: Instruction[][] = Array.from({ length: graph.instructionCount }, () => [])
  forEachInstruction(graph, (instruction) => {
    for (const argument of instruction.args) if (argument.id >= 0) users[argument.id].push(instruction)
  })
  return users
}

export const isLoopHeader = (block: Block): boolean => block.predecessors.some(({ id }) => id >= block.id)
export const hasLoop = (graph: Graph): boolean => graph.blocks.some(isLoopHeader)

/** Fresh copies of the blocks of an ordered, numbered graph. `adjust` may give a value to use in place of a copy. */
export function copyBlocks(graph: Graph, adjust: (copy: Instruction) => Instruction | undefined): Block[] {
  const blocks = graph.blocks.map(newBlock)
  const copies: Instruction[] = new Array(graph.instructionCount)
  const copyAll = (originals: Instruction[], block: Block): Instruction[] =>
    originals.flatMap((original) => {
      const data = original.op === 'catch' ? copies[original.data.id] : original.data
      const copy = newInstruction(original.op, original.args, data as never, original.site)
      copy.type = original.type
      copy.block = block
      const substitute = adjust(copy)
      copies[original.id] = substitute ?? copy
      return substitute ? [] : [copy]
    })
  for (const original of graph.blocks) {
    const block = blocks[original.id]
    block.phis = copyAll(original.phis, block)
    block.instructions = copyAll(original.instructions, block)
    block.predecessors = original.predecessors.map(({ id }) => blocks[id])
    block.successors = original.successors.map(({ id }) => blocks[id])
  }
  forEachInstruction({ ...graph, blocks }, (copy) => {
    copy.args = copy.args.map((argument) => (argument.id >= 0 ? copies[argument.id] : argument))
  })
  return blocks
}

/** Whether the branch asks a callee that is not known if it takes an argument by value, which nearly all do. */
function asksHowToPass({ op, args: [condition] }: Instruction): boolean {
  if (op !== 'branch' || condition.op !== 'identical') return false
  const [mode, wanted] = condition.args
  return mode.op === 'passingMode' && mode.type.min < mode.type.max && wanted.op === 'const' && wanted.data === 0n
}

/** Blocks that only an exception reaches, that only lead to one, or that call what was thought unlikely. */
export function findColdBlocks({ blocks }: Graph): boolean[] {
  const doomed: boolean[] = []
  for (const block of blocks.toReversed()) {
    const { op } = terminatorOf(block)
    const onward = op === 'catch' ? block.successors.slice(0, 1) : block.successors
    doomed[block.id] = op !== 'return' && onward.every(({ id }) => doomed[id] === true)
  }
  const cold = [false]
  for (const block of blocks.slice(1)) {
    const isRare = (from: Block): boolean =>
      from.id >= block.id ||
      cold[from.id] ||
      (from.successors[1] === block && (terminatorOf(from).op === 'catch' || asksHowToPass(terminatorOf(from))))
    const isFallback = block.instructions.some(({ op, data }) => op === 'call' && data === 'tested')
    cold[block.id] = (doomed[block.id] && !doomed[0]) || isFallback || block.predecessors.every(isRare)
  }
  return cold
}
