// What can happen when an object is freed, going by the code of the program's destructors.

import type { Graph } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import type { Procedure } from '../ir/procedure.ts'
import { may, OBJECT, type Type } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { summarizeEffects } from './effects.ts'
import { hierarchyOf } from './hierarchy.ts'

export function findDestructorEffects(world: World, graphOf: (procedure: Procedure) => Graph): number {
  const { assume, program } = world
  if (assume.closesSuspendedCode) return Effect.Any
  let effects: number = Effect.None
  for (const info of [...program.userClasses, ...program.builtins.classes]) {
    const method = info.findMethod('__destruct')
    if (!method?.node.body || method.owner !== info) continue
    const graph = graphOf(world.methodProcedure(method))
    // Calling one that is not public throws.
    effects |= Effect.Acts | Effect.Throws | summarizeEffects({ world, graph, version: null, tier: 'cold' })
  }
  return effects
}

/** Whether an object of the type may have a destructor of its own, apart from what it holds. */
export const mayHaveDestructor = (world: World, type: Type): boolean =>
  may(type, OBJECT) &&
  (hierarchyOf(world)
    .classesOf(type)
    ?.some((info) => info.findMethod('__destruct')) ??
    true)
