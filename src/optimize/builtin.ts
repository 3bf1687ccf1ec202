// Optimises a builtin that is marked #[Frequent], once for all programs. So it is fast even where no estimate foresaw
// the call, as when the runtime makes it.

import type { Analysis } from '../analysis/resolve.ts'
import { forEachInstruction } from '../ir/graph.ts'
import type { Version } from '../ir/ir.ts'
import { homeOf, type Procedure, summaryOf } from '../ir/procedure.ts'
import type { World } from '../ir/world.ts'
import type { ProgramFile } from '../program/program.ts'
import { tiers } from '../thresholds.ts'
import type { BaseGraphs } from './base-graphs.ts'
import { Optimizer } from './optimizer.ts'
import type { Observer } from './passes.ts'
import { frequentProcedures, type Plan } from './plan.ts'
import { type OptimizedProgram, settleEffects } from './program.ts'

export function optimizeBuiltin(
  world: World,
  home: ProgramFile,
  bases: BaseGraphs,
  observer: Observer,
): OptimizedProgram {
  // Static variables and closures have one definition, in the unit of their function.
  const canBeCopied = (procedure: Procedure): boolean =>
    summaryOf(procedure).statics.length === 0 &&
    !bases.of(procedure).blocks.some(({ instructions }) => instructions.some(({ op }) => op === 'closure'))
  const plan: Plan = (procedure) => {
    const size = bases.of(procedure).instructionCount
    if (homeOf(procedure) === home) return size <= tiers.largestOptimizedBuiltin ? 'warm' : 'cold'
    return size <= tiers.largestCopiedBuiltin && canBeCopied(procedure) ? 'warm' : 'cold'
  }
  const optimizer = new Optimizer(world, bases, undefined, plan, observer)
  const chosen = frequentProcedures(world, home, bases)
  const entries = new Map(chosen.map((procedure) => [procedure, optimizer.uniform(procedure, 'warm')]))
  const versions = new Map<Version, Analysis>()
  const follow = ({ graph }: Analysis): void =>
    forEachInstruction(graph, ({ op, data: version }) => {
      if (op !== 'invoke' || versions.has(version)) return
      versions.set(version, { world, graph: version.graph, version, tier: version.tier })
      follow(versions.get(version)!)
    })
  entries.forEach(follow)
  settleEffects(versions)
  return { entries, versions, adapted: new Map(), hints: new Map() }
}
