// The passes over a function's graph. The order is the documentation.

import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Instruction } from '../ir/ir.ts'
import { isVerifying, verifyGraph } from '../ir/verify.ts'
import type { PassName } from '../options.ts'
import { normalizeControlFlow, pruneBranches } from './control-flow.ts'
import { removeDeadCode } from './dead-code.ts'
import { elideKeeps } from './keeps.ts'
import { refineBranches } from './refine.ts'
import { simplify } from './simplify.ts'

export interface Pass {
  readonly name: PassName
  readonly run: (analysis: Analysis) => unknown
}

/** A branch that goes leaves its condition unused. */
const normalize = (analysis: Analysis): unknown => normalizeControlFlow(analysis) && removeDeadCode(analysis)

export const passes: readonly Pass[] = [
  { name: 'refine', run: refineBranches }, // uses the conditions that the previous round laid bare
  { name: 'propagate', run: inferTypes }, // constants are types
  { name: 'prune', run: pruneBranches }, // before simplifying, so that nothing is spent on code that cannot run
  { name: 'simplify', run: simplify }, // also devirtualises, specialises and inlines
  { name: 'prune', run: pruneBranches }, // handlers of instructions that have gone
  { name: 'dead-code', run: removeDeadCode },
  { name: 'normalize', run: normalize }, // last, when the most blocks are empty
]

/** For a graph that has just been lowered, which has no conditions to refine by. */
export const localPasses: readonly Pass[] = passes.slice(1)

/** Once no more calls become direct. */
export const finalPasses: readonly Pass[] = [
  { name: 'keeps', run: elideKeeps }, // needs the effects of the callees
  { name: 'prune', run: pruneBranches }, // their handlers
  { name: 'dead-code', run: removeDeadCode },
]

/** Runs a step, and can time it. */
export type PassRunner = <Result>(name: string, run: () => Result) => Result

export interface Observer {
  readonly time: PassRunner
  /** Shown each function after lowering, and after each pass. */
  readonly after?: (pass: PassName, analysis: Analysis, guarded?: ReadonlySet<Instruction>) => void
}

export function runPasses(table: readonly Pass[], analysis: Analysis, observer: Observer): void {
  for (const { name, run } of table) {
    observer.time(name, () => run(analysis))
    if (isVerifying) verifyGraph(analysis.graph, name)
    observer.after?.(name, analysis)
  }
}
