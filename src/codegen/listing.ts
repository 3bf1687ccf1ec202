// The IR of a unit as text, for --emit ir.

import type { Analysis } from '../analysis/resolve.ts'
import type { Instruction } from '../ir/ir.ts'
import { printGraph } from '../ir/print.ts'
import { isBuiltin, qualifiedName } from '../ir/procedure.ts'
import { describeType } from '../ir/type.ts'
import type { Observer } from '../optimize/passes.ts'
import type { PassName } from '../options.ts'
import type { UnitBuilder } from './unit.ts'

function print({ graph, version, world, tier }: Analysis, guarded?: ReadonlySet<Instruction>): string {
  const name = qualifiedName(graph.procedure) || '{main}'
  const parameters = version ? `(${version.parameterTypes.slice(1).map(describeType).join(', ')})` : ''
  return printGraph(graph, `${name}${parameters}${world.whole ? ` [${tier}]` : ''}`, guarded)
}

const isListed = ({ graph, version }: Analysis): boolean => !isBuiltin(graph.procedure) || version !== null

/** Each function when it has been optimised, or else each time that it leaves the named pass. */
export function listIr(gather: (after: Observer['after']) => UnitBuilder, pass?: PassName): string {
  const printed: string[] = []
  const show: Observer['after'] = (name, analysis, guarded) => {
    if (name === pass && isListed(analysis)) printed.push(print(analysis, guarded))
  }
  if (pass) Array.from(gather(show).finish('listing').routines)
  else for (const [, analysis] of gather(undefined).functions()) if (isListed(analysis)) printed.push(print(analysis))
  return printed.join('\n')
}
