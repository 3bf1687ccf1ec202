// Rewrites a graph one instruction at a time. What is emitted in place of an instruction throws to the same handler.

import { mayThrow } from '../analysis/effects.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { transfer } from '../analysis/transfer.ts'
import {
  addEdge,
  addEdgeLike,
  append,
  applyReplacements,
  handlerOf,
  moveSuccessors,
  orderBlocks,
  resolve,
} from '../ir/graph.ts'
import {
  type Block,
  type Emitter,
  type Instruction,
  newBlock,
  newInstruction,
  type PayloadOf,
  type Site,
} from '../ir/ir.ts'
import type { Op } from '../ir/operations.ts'
import { never, union } from '../ir/type.ts'

/** Gives the value to use in place of the instruction, which is then dropped; or nothing, to keep it. */
export type Rule = (editor: Editor, instruction: Instruction) => Instruction | undefined

export class Editor implements Emitter {
  readonly analysis: Analysis
  site: Site | null = null
  /** Where instructions are appended. */
  current!: Block
  changed = false
  readonly #rule: Rule
  /** The handler of the instruction being replaced, and a block that has an edge to it. */
  #handler: Block | undefined
  #model!: Block

  constructor(analysis: Analysis, rule: Rule) {
    this.analysis = analysis
    this.#rule = rule
  }

  get isCaught(): boolean {
    return this.#handler !== undefined
  }

  block(): Block {
    const block = newBlock()
    this.analysis.graph.blocks.push(block)
    return block
  }

  terminate<O extends Op>(op: O, args: Instruction[], data: PayloadOf<O> | undefined, ...successors: Block[]): void {
    append(this.current, newInstruction(op, args, data))
    for (const successor of successors) addEdge(this.current, successor)
  }

  /** Sends a pending exception to wherever the instruction being replaced would have sent it. */
  unwind(): void {
    this.terminate(this.#handler ? 'jump' : 'unwind', [], undefined)
    if (this.#handler) addEdgeLike(this.current, this.#handler, this.#model)
  }

  /** Ends the block after an instruction that has been appended, if it may throw to a handler. */
  guard(instruction: Instruction): void {
    if (!this.#handler || !mayThrow(this.analysis, instruction)) return
    const next = this.block()
    this.terminate('catch', [], instruction, next)
    addEdgeLike(this.current, this.#handler, this.#model)
    this.current = next
  }

  /** The new instruction goes through the rule too, unless it is `final`. */
  emit<O extends Op>(op: O, args: Instruction[], data?: PayloadOf<O>, final = false): Instruction {
    const { site } = this
    const instruction = newInstruction(op, args, data, site)
    instruction.block = this.current
    instruction.type = args.some(({ type }) => type.tags === 0) ? never : transfer(this.analysis, instruction)
    const replacement = final ? undefined : this.#rule(this, instruction)
    this.site = site
    if (replacement) return replacement
    append(this.current, instruction)
    this.guard(instruction)
    return instruction
  }

  /** Continues after all of `ends`, each an unfinished block with its value. */
  merge(ends: readonly (readonly [Block, Instruction])[]): Instruction {
    const done = this.block()
    for (const [block] of ends) {
      this.current = block
      this.terminate('jump', [], undefined, done)
    }
    this.current = done
    const phi = newInstruction(
      'phi',
      ends.map(([, value]) => value),
    )
    phi.type = phi.args.reduce((type, value) => union(type, value.type), never)
    phi.block = done
    done.phis.push(phi)
    return phi
  }

  choose(condition: Instruction, yes: () => Instruction, no: () => Instruction): Instruction {
    if (condition.op === 'const') return condition.data ? yes() : no()
    const blocks = [this.block(), this.block()]
    this.terminate('branch', [condition], undefined, ...blocks)
    const ends = [yes, no].map((alternative, index) => {
      this.current = blocks[index]
      const value = alternative()
      return [this.current, value] as const
    })
    return this.merge(ends)
  }

  #rewriteBlock(block: Block): void {
    const { instructions } = block
    const last = instructions[instructions.length - 1]
    const guarded = last.op === 'catch' ? last.data : undefined
    const handler = guarded?.block ? handlerOf(guarded) : undefined
    // The outgoing edges wait on a block of their own until it is known where the code ends.
    const tail = newBlock()
    moveSuccessors(block, tail)
    block.instructions = []
    this.current = block
    this.#model = tail
    for (const instruction of instructions) {
      const { args } = instruction
      for (let index = 0; index < args.length; index++) if (args[index].replacement) args[index] = resolve(args[index])
      this.site = instruction.site
      this.#handler = instruction === guarded ? handler : undefined
      const replacement = instruction.replacement ?? (instruction === last ? undefined : this.#rule(this, instruction))
      if (replacement) {
        instruction.replacement = replacement
        instruction.block = null
        this.changed = true
      } else append(this.current, instruction)
    }
    moveSuccessors(tail, this.current)
  }

  run(): boolean {
    const { graph } = this.analysis
    for (const block of [...graph.blocks]) this.#rewriteBlock(block)
    applyReplacements(graph)
    orderBlocks(graph)
    return this.changed
  }
}
