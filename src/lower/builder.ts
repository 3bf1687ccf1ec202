// Appends instructions to a graph, and turns named variables into SSA values.
//
// Reading a variable that the block has not set makes a phi whose inputs are looked up only when the graph is complete.
// So blocks need no sealing, `goto` is nothing special, and long functions need no deep recursion.

import { addEdge, append, findDominators, findFrontiers, orderBlocks, removeTrivialPhis } from '../ir/graph.ts'
import {
  type Block,
  type Emitter,
  type Graph,
  type Instruction,
  newBlock,
  newInstruction,
  type PayloadOf,
  type Site,
  undef,
} from '../ir/ir.ts'
import { Effect, type Op, operations } from '../ir/operations.ts'

export class Builder implements Emitter {
  readonly blocks: Block[] = []
  current: Block
  site: Site | null = null
  /** Where an exception goes; null to leave the function. */
  handler: Block | null = null
  /** What each variable holds at the end of a block, as far as that has been set or looked up. */
  readonly #values = new Map<Block, Map<string, Instruction>>()
  readonly #setIn = new Map<string, Block[]>()
  /** Blocks that may gain predecessors after they have been entered. */
  readonly #open = new Set<Block>()
  /** By variable, the phis that have no inputs yet. */
  readonly #incomplete = new Map<string, Instruction[]>()
  #temporaries = 0

  constructor() {
    this.current = this.block()
  }

  block(): Block {
    const block = newBlock()
    block.id = this.blocks.push(block) - 1
    this.#values.set(block, new Map())
    return block
  }

  /** For a loop's header or a label. */
  openBlock(): Block {
    const block = this.block()
    this.#open.add(block)
    return block
  }

  /** The name of a variable that PHP code cannot see. */
  temporary(): string {
    return `#${this.#temporaries++}`
  }

  set(name: string, value: Instruction): void {
    this.#values.get(this.current)!.set(name, value)
    const blocks = this.#setIn.get(name) ?? this.#setIn.set(name, []).get(name)!
    if (blocks.at(-1) !== this.current) blocks.push(this.current)
  }

  get(name: string, from: Block = this.current): Instruction {
    let block = from
    let value = this.#values.get(block)!.get(name)
    while (!value && block.predecessors.length === 1 && !this.#open.has(block)) {
      block = block.predecessors[0]
      value = this.#values.get(block)!.get(name)
    }
    if (!value && block.predecessors.length === 0 && !this.#open.has(block)) value = undef
    value ??= this.#newPhi(name, block)
    this.#values.get(from)!.set(name, value)
    return value
  }

  #newPhi(name: string, block: Block): Instruction {
    const phi = newInstruction('phi', [])
    phi.block = block
    block.phis.push(phi)
    const phis = this.#incomplete.get(name) ?? this.#incomplete.set(name, []).get(name)!
    phis.push(phi)
    this.#values.get(block)!.set(name, phi)
    return phi
  }

  /** Appends an instruction, leaving it to the caller to `guard` it. */
  add<O extends Op>(op: O, args: Instruction[], data?: PayloadOf<O>): Instruction {
    return append(this.current, newInstruction(op, args, data, this.site))
  }

  guard(instruction: Instruction): void {
    if (!this.handler) return
    const next = this.block()
    this.#terminate('catch', [], instruction, next, this.handler)
    this.current = next
  }

  emit<O extends Op>(op: O, args: Instruction[], data?: PayloadOf<O>): Instruction {
    const instruction = this.add(op, args, data)
    if (operations[op].effects & (Effect.Throws | Effect.Warns)) this.guard(instruction)
    return instruction
  }

  #terminate<O extends Op>(op: O, args: Instruction[], data: PayloadOf<O> | undefined, ...successors: Block[]): void {
    this.add(op, args, data)
    for (const successor of successors) addEdge(this.current, successor)
  }

  /** Ends the block and continues in `next`, which by default nothing reaches. */
  jump(target: Block, next: Block = this.block()): void {
    this.#terminate('jump', [], undefined, target)
    this.current = next
  }

  fallInto(block: Block): void {
    this.jump(block, block)
  }

  branch(condition: Instruction, yes: Block, no: Block, next: Block = yes): void {
    this.#terminate('branch', [condition], undefined, yes, no)
    this.current = next
  }

  end(op: 'return' | 'unwind' | 'unreachable', ...args: Instruction[]): void {
    this.#terminate(op, args, undefined)
    this.current = this.block()
  }

  /** Passes the pending exception on. */
  propagate(): void {
    if (this.handler) this.jump(this.handler)
    else this.end('unwind')
  }

  when(condition: Instruction, then: () => void): void {
    const [yes, done] = [this.block(), this.block()]
    this.branch(condition, yes, done)
    then()
    this.fallInto(done)
  }

  /** The value of whichever alternative `test` jumps to. */
  choose(
    test: Instruction | ((yes: Block, no: Block) => void),
    yes: () => Instruction,
    no: () => Instruction,
  ): Instruction {
    const result = this.temporary()
    const [first, second, done] = [this.block(), this.block(), this.block()]
    if (typeof test === 'function') test(first, second)
    else this.branch(test, first, second)
    this.current = first
    this.set(result, yes())
    this.jump(done, second)
    this.set(result, no())
    this.fallInto(done)
    return this.get(result)
  }

  /** Runs `body` with `onThrow` as the code that an exception passes through. */
  protect<Result>(body: () => Result, onThrow: () => void): Result {
    const outer = this.handler
    const handler = this.block()
    this.handler = handler
    const result = body()
    this.handler = outer
    if (handler.predecessors.length > 0) {
      const resume = this.current
      this.current = handler
      onThrow()
      this.propagate()
      this.current = resume
    }
    return result
  }

  /** Orders the graph of these blocks, and completes its phis. Only where values can meet do any remain. */
  finish(graph: Graph): void {
    orderBlocks(graph)
    const { blocks } = graph
    const isReached = (block: Block): boolean => blocks[block.id] === block
    const dominators = findDominators(graph)
    const frontiers = findFrontiers(graph, dominators)
    for (const [name, phis] of this.#incomplete) {
      const meetings = new Set(
        this.#setIn
          .get(name)
          ?.filter(isReached)
          .flatMap(({ id }) => frontiers[id]),
      )
      for (const { id } of meetings) for (const block of frontiers[id]) meetings.add(block)
      const atEndOf = (from: Block): Instruction => {
        let block = from
        while (!this.#values.get(block)!.has(name) && !meetings.has(block) && block.id > 0)
          block = blocks[dominators[block.id]]
        const value = this.#values.get(block)!.get(name) ?? (block.id > 0 ? this.#newPhi(name, block) : undef)
        this.#values.get(from)!.set(name, value)
        return value
      }
      for (const phi of phis) {
        const block = phi.block!
        if (meetings.has(block)) phi.args = block.predecessors.map(atEndOf)
        else if (isReached(block)) phi.replacement = atEndOf(blocks[dominators[block.id]])
      }
    }
    removeTrivialPhis(graph)
  }
}
