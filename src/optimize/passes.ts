// The passes over a function's graph. The order is the documentation.

import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { verifyGraph } from '../ir/verify.ts'
import { normalizeControlFlow, pruneBranches } from './control-flow.ts'
import { removeDeadCode } from './dead-code.ts'
import { refineBranches } from './refine.ts'
import { simplify } from './simplify.ts'

export interface Pass {
  readonly name: string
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
  { name: 'dead code', run: removeDeadCode },
  { name: 'normalize', run: normalize }, // last, when the most blocks are empty
]

/** Runs a pass, and can time it. */
export type PassRunner = <Result>(name: string, run: () => Result) => Result

const verifying = !!process.env.PHP_NATIVE_VERIFY

/** One round. The first has no conditions to refine by. */
export function runPasses(analysis: Analysis, timed: PassRunner, first: boolean): void {
  for (const { name, run } of first ? passes.slice(1) : passes) {
    timed(name, () => run(analysis))
    if (verifying) verifyGraph(analysis.graph, name)
  }
}
