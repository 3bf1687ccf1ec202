// Each function's graph as it is before anything is known of its callers or callees. Later stages work on copies.

import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { copyBlocks, renumber, resolve } from '../ir/graph.ts'
import type { Graph } from '../ir/ir.ts'
import type { Procedure } from '../ir/procedure.ts'
import { mayHoldIdentity } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { lowerProcedure } from '../lower/index.ts'
import { remember } from '../program/collections.ts'
import { localPasses, type Observer, runPasses } from './passes.ts'

export function copyOf(graph: Graph): Graph {
  const copy = { ...graph, blocks: copyBlocks(graph, () => undefined) }
  copy.blocks.forEach((block, id) => {
    block.id = id
  })
  renumber(copy)
  return copy
}

export class BaseGraphs {
  readonly #world: World
  readonly #observer: Observer
  readonly #graphs = new Map<Procedure, Graph>()

  constructor(world: World, observer: Observer) {
    this.#world = world
    this.#observer = observer
  }

  #unoptimized(graph: Graph): Analysis {
    return { world: this.#world, graph, version: null, tier: 'cold' }
  }

  /** When the program ends, destructors run in the order of the table of globals. Other variables can stay out of it. */
  #lowerEntry(procedure: Procedure): Graph {
    const { graph, assignments, mutated } = lowerProcedure(this.#world, procedure)
    inferTypes(this.#unoptimized(graph))
    const holders = assignments.filter(([, value]) => mayHoldIdentity(resolve(value).type)).map(([name]) => name)
    const tabled = new Set(holders.filter((name) => mutated.has(name)))
    const mirrored = new Set(holders.filter((name) => !mutated.has(name) && !name.startsWith('#')))
    return lowerProcedure(this.#world, procedure, { tabled, mirrored }).graph
  }

  #lower(procedure: Procedure): Graph {
    const { actual, program } = this.#world
    const ordersGlobals = actual.destructors && procedure.kind === 'file' && procedure.file === program.entry
    const lower = (): Graph =>
      ordersGlobals ? this.#lowerEntry(procedure) : lowerProcedure(this.#world, procedure).graph
    const analysis = this.#unoptimized(this.#observer.time('lower', lower))
    this.#observer.after?.('lower', analysis)
    runPasses(localPasses, analysis, this.#observer)
    return analysis.graph
  }

  readonly of = (procedure: Procedure): Graph => remember(this.#graphs, procedure, () => this.#lower(procedure))

  forget(procedures: Iterable<Procedure>): void {
    for (const procedure of procedures) this.#graphs.delete(procedure)
  }

  /** The graph itself, as the uniform entry of a cold function. It comes last, since the caller will change it. */
  take(procedure: Procedure): Analysis {
    const graph = this.#graphs.get(procedure) ?? this.#lower(procedure)
    this.#graphs.delete(procedure)
    return this.#unoptimized(graph)
  }
}
