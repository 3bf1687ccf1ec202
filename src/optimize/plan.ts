// Gives each function one of three tiers, by how much it is expected to run. src/thresholds.ts has the numbers.
//
//   hot    every optimisation, then the C compiler, which inlines the runtime's fast paths
//   warm   direct calls and small inlined ones, then our own assembly, which calls the fast paths
//   cold   local types alone, written for size

import type { Analysis } from '../analysis/resolve.ts'
import type { Summary } from '../analysis/summary.ts'
import type { Tier } from '../backend/lir.ts'
import { hasLoop } from '../ir/graph.ts'
import type { Graph } from '../ir/ir.ts'
import { isBuiltin, type Procedure } from '../ir/procedure.ts'
import type { Type } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { type ClassInfo, type FunctionInfo, findAttribute, type ProgramFile } from '../program/program.ts'
import { tiers, versions } from '../thresholds.ts'
import type { BaseGraphs } from './base-graphs.ts'

export type Plan = (procedure: Procedure) => Tier

const densityOf = ({ callGraph, calls }: Summary, procedure: Procedure): number =>
  (calls.get(procedure) ?? 0) * (callGraph.get(procedure)?.intensity ?? 0)

export function planTiers(summary: Summary): Plan {
  const ranked = Array.from(summary.callGraph, ([procedure, { size, intensity }]) => {
    const density = densityOf(summary, procedure)
    const isLongAndRare = size > tiers.largestHotRunningOnce && density <= 1
    return { procedure, size, density, runsOnce: intensity <= 1 && (procedure.kind === 'file' || isLongAndRare) }
  }).sort((left, right) => right.density - left.density)
  const planned = new Map<Procedure, Tier>()
  let room = tiers.hotBudget
  for (const { procedure, size, density, runsOnce } of ranked) {
    if (density < tiers.leastWarmDensity && procedure.kind !== 'file') continue
    if (isBuiltin(procedure) && size > tiers.largestOptimizedBuiltin) continue
    const isHot = density >= tiers.leastHotDensity && size <= room && !runsOnce
    if (isHot) room -= size
    planned.set(procedure, isHot ? 'hot' : 'warm')
  }
  return (procedure) => planned.get(procedure) ?? 'cold'
}

/** Versions and inlining multiply code. These are the hot functions that no longer fit. */
export function findOverflow(summary: Summary, optimized: readonly Analysis[]): Set<Analysis> {
  const density = ({ graph }: Analysis): number => densityOf(summary, graph.procedure)
  let room = tiers.optimizedHotBudget
  const overflows = ({ graph: { instructionCount } }: Analysis): boolean => {
    if (instructionCount > room) return true
    room -= instructionCount
    return false
  }
  const hot = optimized.filter(({ tier }) => tier === 'hot')
  return new Set(hot.sort((left, right) => density(right) - density(left)).filter(overflows))
}

export const isSmall = (graph: Graph): boolean => graph.instructionCount <= versions.largestSmall

/** Whether its uniform entry should call its general version, which takes longer than having the body again. */
export const sharesBody = (tier: Tier, base: Graph): boolean => tier === 'warm' && !isSmall(base)

/** How many versions a function may have before these argument types get the general one. */
export function versionLimit(tier: Tier, base: Graph, types: readonly Type[]): number {
  const size = base.instructionCount
  // What takes a closure is only worth anything when it knows which.
  const takesClosure = types.slice(1).some(({ closure }) => closure)
  if (tier === 'hot') {
    const limit = Math.min(versions.most, Math.max(2, versions.budget.hot / (hasLoop(base) ? size : 4 * size)))
    return takesClosure ? limit * 16 : limit
  }
  if (takesClosure) return (versions.budget.hot * 4) / size
  return isSmall(base) ? Math.min(versions.most, versions.budget.warm / size) : 0
}

/** Those of a builtin whose uniform entries are always warm. */
export function frequentProcedures(world: World, file: ProgramFile, bases: BaseGraphs): Procedure[] {
  if (file.origin !== 'builtin') return []
  const isMarked = ({ node }: FunctionInfo | ClassInfo): boolean => !!findAttribute(node.attributes, 'Frequent')
  const classes = file.topLevelClasses.map((node) => world.program.classOf(node)).filter(isMarked)
  return [
    ...file.functions.filter(isMarked).map((info) => world.functionProcedure(info)),
    ...classes.flatMap(({ methods }) => methods.map((info) => world.methodProcedure(info))),
  ].filter((procedure) => procedure.body && bases.of(procedure).instructionCount <= tiers.largestOptimizedBuiltin)
}
