// Optimises what the plan chose: from the top levels, every version that is invoked and every uniform entry that
// optimised code still calls. Any other uniform entry is cold, whatever its function's tier.

import { describeCalls } from '../analysis/call-graph.ts'
import { summarizeEffects } from '../analysis/effects.ts'
import { guessTypes, type Typing } from '../analysis/hints.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Summary } from '../analysis/summary.ts'
import type { Targets } from '../analysis/targets.ts'
import { forEachInstruction } from '../ir/graph.ts'
import type { Instance } from '../ir/ir.ts'
import type { Procedure } from '../ir/procedure.ts'
import type { World } from '../ir/world.ts'
import type { BaseGraphs } from './base-graphs.ts'
import { Optimizer } from './optimizer.ts'
import type { Observer } from './passes.ts'
import { findOverflow, type Plan } from './plan.ts'

export interface OptimizedProgram {
  readonly entries: ReadonlyMap<Procedure, Analysis>
  readonly versions: ReadonlyMap<Instance, Analysis>
  /** The likely types in each hot function. */
  readonly hints: ReadonlyMap<Analysis, Typing>
}

/** For a file that is compiled alone. */
export const nothingOptimized: OptimizedProgram = { entries: new Map(), versions: new Map(), hints: new Map() }

/** Recursion made the first summaries assume the worst. This finds the least that is consistent. */
function settleEffects(versions: OptimizedProgram['versions']): void {
  const calleesFirst = [...versions].reverse()
  for (const [instance] of calleesFirst) instance.effects = 0
  for (let changed = true; changed; ) {
    changed = false
    for (const [instance, analysis] of calleesFirst) {
      const effects = summarizeEffects(analysis)
      changed ||= effects !== instance.effects
      instance.effects = effects
    }
  }
}

export function optimizeProgram(
  world: World,
  bases: BaseGraphs,
  summary: Summary,
  plan: Plan,
  observer: Observer,
): OptimizedProgram {
  const optimizer = new Optimizer(world, bases, summary, plan, observer)
  const entries = new Map<Procedure, Analysis>()
  const versions = new Map<Instance, Analysis>()
  const followed = new Set<Targets>()
  const reached: Analysis[] = []
  const enter = (procedure: Procedure): void => {
    if (entries.has(procedure) || plan(procedure) === 'cold') return
    entries.set(procedure, optimizer.uniform(procedure))
    reached.push(entries.get(procedure)!)
  }
  summary.roots.forEach(enter)
  for (const { graph } of reached) {
    forEachInstruction(graph, (instruction) => {
      if (instruction.op !== 'invoke' || versions.has(instruction.data)) return
      const instance = instruction.data
      versions.set(instance, { world, summary, graph: instance.graph, instance, tier: instance.tier })
      reached.push(versions.get(instance)!)
    })
    for (const { targets } of describeCalls(world, summary.targets, graph).edges) {
      if (!followed.has(targets)) targets.forEach(enter)
      followed.add(targets)
    }
  }
  settleEffects(versions)
  for (const analysis of findOverflow(summary, reached)) analysis.tier = 'warm'
  return { entries, versions, hints: observer.time('propagate', () => guessTypes(reached)) }
}
