// The stages between a checked program and a unit's low-level IR.

import { analyzeProgram } from '../analysis/summary.ts'
import type { World } from '../ir/world.ts'
import { BaseGraphs } from '../optimize/base-graphs.ts'
import { optimizeBuiltin } from '../optimize/builtin.ts'
import type { Observer } from '../optimize/passes.ts'
import { planTiers } from '../optimize/plan.ts'
import { nothingOptimized, type OptimizedProgram, optimizeProgram } from '../optimize/program.ts'

export interface Translation {
  readonly bases: BaseGraphs
  readonly optimized: OptimizedProgram
}

/** What is not optimised is only lowered, which happens as its functions are needed. */
export function translate(world: World, observer: Observer, optimizes: boolean): Translation {
  const bases = new BaseGraphs(world, observer)
  const { home } = world
  if (optimizes && home?.origin === 'builtin')
    return { bases, optimized: observer.time('optimize', () => optimizeBuiltin(world, home, bases, observer)) }
  if (!world.whole) return { bases, optimized: nothingOptimized }
  const summary = observer.time('analyze', () => analyzeProgram(world, bases.of))
  const plan = observer.time('plan', () => planTiers(summary))
  const optimized = observer.time('optimize', () => optimizeProgram(world, bases, summary, plan, observer))
  bases.forget([...optimized.entries.keys(), ...optimized.adapted.keys()])
  return { bases, optimized }
}
