// Optimises what the plan chose: from the top levels, every version that is invoked and every uniform entry that
// optimised code still calls. Any other uniform entry calls its function's general version, or else is cold.

import { describeCalls } from '../analysis/call-graph.ts'
import { summarizeEffects } from '../analysis/effects.ts'
import { guessTypes, type Typing } from '../analysis/hints.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Summary } from '../analysis/summary.ts'
import type { Targets } from '../analysis/targets.ts'
import type { Tier } from '../backend/lir.ts'
import { forEachInstruction } from '../ir/graph.ts'
import type { Graph, Version } from '../ir/ir.ts'
import {
  attributeOf,
  homeOf,
  isBuiltin,
  isGenerator,
  isNative,
  isTraitMethod,
  isVariadic,
  type Procedure,
} from '../ir/procedure.ts'
import type { World } from '../ir/world.ts'
import { dispatch } from '../thresholds.ts'
import type { BaseGraphs } from './base-graphs.ts'
import { Optimizer } from './optimizer.ts'
import type { Observer } from './passes.ts'
import { findOverflow, frequentProcedures, type Plan, sharesBody } from './plan.ts'

export interface OptimizedProgram {
  readonly entries: ReadonlyMap<Procedure, Analysis>
  readonly versions: ReadonlyMap<Version, Analysis>
  /** The functions whose uniform entries only call one of those. */
  readonly adapted: ReadonlyMap<Procedure, Version>
  /** The likely types in each hot function. */
  readonly hints: ReadonlyMap<Analysis, Typing>
}

/** For a file that is compiled alone. */
export const nothingOptimized: OptimizedProgram = {
  entries: new Map(),
  versions: new Map(),
  adapted: new Map(),
  hints: new Map(),
}

/** Recursion made the first summaries assume the worst. This finds the least that is consistent. */
export function settleEffects(versions: OptimizedProgram['versions']): void {
  const calleesFirst = [...versions].reverse()
  for (const [version] of calleesFirst) version.effects = 0
  for (let changed = true; changed; ) {
    changed = false
    for (const [version, analysis] of calleesFirst) {
      const effects = summarizeEffects(analysis)
      changed ||= effects !== version.effects
      version.effects = effects
    }
  }
}

/** A builtin counts its arguments, and the others need the frame that holds them. */
const canAdapt = ({ procedure, needsArguments }: Graph): boolean =>
  (procedure.kind === 'function' || procedure.kind === 'method') &&
  !needsArguments &&
  ![isBuiltin, isNative, isVariadic, isGenerator, isTraitMethod].some((test) => test(procedure)) &&
  !attributeOf(procedure, 'Deprecated')

/** Those that some call is likely to reach directly. */
function findNamedCallees({ callGraph }: Summary): Set<Procedure> {
  const lists = [...callGraph.values()].flatMap(({ edges }) => edges.map(({ targets }) => targets))
  return new Set(lists.filter(({ length }) => length <= dispatch.mostMethodsTested.warm).flat())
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
  const versions = new Map<Version, Analysis>()
  const followed = new Set<Targets>()
  const reached: Analysis[] = []
  const entered = new Set<Procedure>()
  const isCalledByName = findNamedCallees(summary)
  const reach = (version: Version): void => {
    if (versions.has(version)) return
    versions.set(version, { world, summary, graph: version.graph, version, tier: version.tier })
    reached.push(versions.get(version)!)
  }
  const optimizeEntry = (procedure: Procedure, tier: Tier): void => {
    entries.set(procedure, optimizer.uniform(procedure, tier))
    reached.push(entries.get(procedure)!)
  }
  const enter = (procedure: Procedure): void => {
    if (entered.has(procedure) || plan(procedure) === 'cold') return
    entered.add(procedure)
    const base = bases.of(procedure)
    if (isCalledByName.has(procedure) && sharesBody(plan(procedure), base) && canAdapt(base)) {
      reach(optimizer.general(procedure))
      return
    }
    optimizeEntry(procedure, plan(procedure))
    // The program now has its own copy of that builtin, which must be no slower than the shared one.
    for (const other of frequentProcedures(world, homeOf(procedure), bases))
      if (plan(other) === 'cold' && !entries.has(other)) optimizeEntry(other, 'warm')
  }
  summary.roots.forEach(enter)
  for (const { graph } of reached) {
    forEachInstruction(graph, (instruction) => {
      if (instruction.op === 'invoke') reach(instruction.data)
    })
    for (const { targets } of describeCalls(world, summary.targets, graph).edges) {
      if (!followed.has(targets)) targets.forEach(enter)
      followed.add(targets)
    }
  }
  settleEffects(versions)
  for (const analysis of findOverflow(summary, reached)) analysis.tier = 'warm'
  const adaptable = [...versions.keys()].filter(
    ({ procedure, isGeneral }) => isGeneral && !entries.has(procedure) && canAdapt(bases.of(procedure)),
  )
  const adapted = new Map(adaptable.map((version) => [version.procedure, version]))
  return { entries, versions, adapted, hints: observer.time('propagate', () => guessTypes(reached)) }
}
