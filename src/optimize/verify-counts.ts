// Checks that the reference counts of a finished graph balance: on every path each count is given up once, no value is
// used without one, and paths that meet hold the same.

import { consumes, type Ownership } from '../analysis/ownership.ts'
import { type Block, type Graph, type Instruction, terminatorOf, unalias } from '../ir/ir.ts'
import { printGraph } from '../ir/print.ts'
import { COUNTED, may } from '../ir/type.ts'

type Counts = Map<Instruction, number>

const held = (counts: Counts): Instruction[] => [...counts].flatMap(([value, count]) => (count === 0 ? [] : value))

class CountChecker {
  readonly #ownership: Ownership
  readonly #abandoned = new Set<Instruction | undefined>()
  readonly #atEntry = new Map<Block, Counts>()

  constructor(ownership: Ownership) {
    this.#ownership = ownership
  }

  #change(counts: Counts, value: Instruction, by: number): void {
    const subject = unalias(value)
    counts.set(subject, (counts.get(subject) ?? 0) + by)
    if (counts.get(subject)! < 0) throw new Error(`a count of ${subject.op} is given up twice`)
  }

  #use(counts: Counts, user: Instruction, args: readonly Instruction[]): void {
    for (const value of args) {
      const owner = this.#ownership.ownerOf(value)
      if (owner && may(value.type, COUNTED) && !counts.get(owner) && !counts.get(unalias(value)))
        throw new Error(`${user.op} uses ${owner.op} after its release`)
    }
    args.forEach((value, index) => {
      if (consumes(user, index) && may(value.type, COUNTED)) this.#change(counts, value, -1)
    })
  }

  #run(counts: Counts, instruction: Instruction): void {
    const { op, args } = instruction
    if (op === 'retain') this.#change(counts, args[0], 1)
    else if (op === 'release' || op === 'discard') this.#change(counts, args[0], -1)
    else if (op === 'check') {
      const missed = held(counts).find((value) => !args.includes(value))
      if (missed) throw new Error(`an exception would leak ${missed.op}`)
    } else if (op !== 'writeResult' && op !== 'refine' && op !== 'defined') this.#use(counts, instruction, args)
    // What is abandoned keeps its count to the end of the process.
    if (op === 'abandon') for (const value of args) this.#abandoned.add(this.#ownership.ownerOf(value))
    if (this.#ownership.isOwned(instruction)) counts.set(instruction, 1)
  }

  #enter(from: Block, to: Block, counts: Counts): void {
    const position = to.predecessors.indexOf(from)
    for (const phi of to.phis)
      if (consumes(phi, 0) && may(phi.args[position].type, COUNTED)) this.#change(counts, phi.args[position], -1)
    for (const phi of to.phis) if (this.#ownership.isOwned(phi)) this.#change(counts, phi, 1)
    const known = this.#atEntry.get(to)
    const differing = known && [...held(known), ...held(counts)].find((value) => known.get(value) !== counts.get(value))
    if (differing) throw new Error(`the paths into b${to.id} disagree on the count of ${differing.op}`)
    this.#atEntry.set(to, counts)
  }

  visit(block: Block): void {
    const counts = new Map(this.#atEntry.get(block))
    for (const instruction of block.instructions) this.#run(counts, instruction)
    const remaining = held(counts).filter((value) => !this.#abandoned.has(value))
    const { op } = terminatorOf(block)
    if ((op === 'return' || op === 'unwind') && remaining.length > 0)
      throw new Error(`b${block.id} leaks ${remaining[0].op}`)
    for (const successor of block.successors)
      this.#enter(block, successor, new Map(held(counts).map((value) => [value, counts.get(value)!])))
  }
}

export function verifyCounts(graph: Graph, ownership: Ownership): void {
  const checker = new CountChecker(ownership)
  try {
    for (const block of graph.blocks) checker.visit(block)
  } catch (error) {
    throw new Error(`After "refcount", ${(error as Error).message}:\n${printGraph(graph)}`)
  }
}
