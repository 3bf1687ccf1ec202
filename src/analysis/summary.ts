// What is known of a whole program before any of it is optimised. Nothing that happens later changes it.

import type { Graph } from '../ir/ir.ts'
import { isNative, type Procedure } from '../ir/procedure.ts'
import type { World } from '../ir/world.ts'
import { buildCallGraph, type CallGraph } from './call-graph.ts'
import { findDestructorEffects } from './destructors.ts'
import { estimateCalls } from './hotness.ts'
import { CallTargets } from './targets.ts'

export interface Summary {
  /** The top level of each file, and what JavaScript can call. */
  readonly roots: readonly Procedure[]
  readonly targets: CallTargets
  readonly callGraph: CallGraph
  /** An estimate of how often each function of the call graph is called. */
  readonly calls: ReadonlyMap<Procedure, number>
  /** What freeing an object can do. */
  readonly destructorEffects: number
}

function rootsOf(world: World): Procedure[] {
  const { files, exported } = world.program
  const exports = [
    ...(exported?.functions.map((info) => world.functionProcedure(info)) ?? []),
    ...(exported?.methods.map((info) => world.methodProcedure(info)) ?? []),
  ]
  return [...files.map((file) => world.fileProcedure(file)), ...exports.filter((one) => one.body && !isNative(one))]
}

export function analyzeProgram(world: World, graphOf: (procedure: Procedure) => Graph): Summary {
  const roots = rootsOf(world)
  const targets = new CallTargets(world)
  const callGraph = buildCallGraph(world, targets, roots, graphOf)
  const calls = estimateCalls(callGraph, roots)
  return { roots, targets, callGraph, calls, destructorEffects: findDestructorEffects(world, graphOf) }
}
