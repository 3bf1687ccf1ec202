// Decides where speed is worth code, since the C compiler's time grows with all that it is given.
//
// Nothing tells which code of a large package runs most. So own code of a modest size gets every optimisation, and
// the rest gets those that cost little or that plainly pay: small functions, numbers, and closures to inline.

import type { Analysis } from '../analysis/resolve.ts'
import { hasLoop } from '../ir/graph.ts'
import type { Graph } from '../ir/ir.ts'
import { isBuiltin, type Procedure } from '../ir/procedure.ts'
import { ARRAY, may, NULL, NUMBER, only, type Type } from '../ir/type.ts'
import type { World } from '../ir/world.ts'

const mostLavishBytes = 60_000
/** In instructions, as are the next two. */
const largestSmallFunction = 60
const lavishVersionBudget = 2400
const frugalVersionBudget = 360
const mostVersions = 24

const ownBytes = new WeakMap<World, number>()

export function isLavish(world: World, { file, owner }: Procedure): boolean {
  if (!ownBytes.has(world)) {
    const own = world.program.files.filter(({ origin }) => origin === 'own')
    ownBytes.set(
      world,
      own.reduce((sum, { source }) => sum + source.text.length, 0),
    )
  }
  return (owner?.file ?? file).origin === 'own' && ownBytes.get(world)! <= mostLavishBytes
}

const isNumeric = (type: Type): boolean =>
  type.tags === ARRAY ? !!type.element && isNumeric(type.element) : may(type, NUMBER) && only(type, NUMBER | NULL)

const computational = new WeakMap<Graph, boolean>()
const arithmetic = /^(?:add|subtract|multiply|divide|modulo|shift|bit|less|increment|decrement)/

/** At least a sixth of what it does is arithmetic. */
export function isComputational(graph: Graph): boolean {
  if (!computational.has(graph)) {
    const count = graph.blocks
      .flatMap(({ instructions }) => instructions)
      .filter(({ op }) => arithmetic.test(op)).length
    computational.set(graph, count * 6 >= graph.instructionCount)
  }
  return computational.get(graph)!
}

/** Whether all of the runtime's fast paths are inlined in it, and its loops get an optimistic copy. */
export const deservesCode = ({ world, graph, instance }: Analysis): boolean =>
  isLavish(world, graph.procedure) ||
  isComputational(graph) ||
  (instance?.parameterTypes.slice(1).some(({ closure }) => closure && isLavish(world, closure.procedure)) ?? false)

/** In instructions. */
const largestSmallProgram = 20_000

/** Which of a program's optimised functions get all of the fast paths inlined. A small one can afford it in every loop. */
export function findWorthInlining(optimized: readonly Analysis[]): Set<Analysis> {
  const isSmallProgram = optimized.reduce((sum, { graph }) => sum + graph.instructionCount, 0) <= largestSmallProgram
  return new Set(
    optimized.filter(
      (analysis) =>
        deservesCode(analysis) || (isSmallProgram && hasLoop(analysis.graph) && !isBuiltin(analysis.graph.procedure)),
    ),
  )
}

/** How many versions a function may have before one for these argument types is refused. */
export function versionLimit(world: World, base: Graph, types: readonly Type[]): number {
  const size = base.instructionCount
  const takesClosure = types.slice(1).some(({ closure }) => closure)
  if (isLavish(world, base.procedure) || (types.some(isNumeric) && isComputational(base))) {
    const limit = Math.min(
      mostVersions,
      Math.max(2, (hasLoop(base) ? lavishVersionBudget : lavishVersionBudget / 4) / size),
    )
    return takesClosure ? limit * 16 : limit
  }
  // What takes a closure is only worth anything when it knows which.
  if (takesClosure) return (lavishVersionBudget * 4) / size
  return size <= largestSmallFunction ? Math.min(mostVersions, frugalVersionBudget / size) : 0
}

export const isSmall = (graph: Graph): boolean => graph.instructionCount <= largestSmallFunction

/** The runtime's fast paths that are about as short as a call of them. Frugal code inlines no others. */
export const shortFastPaths: ReadonlySet<string> = new Set([
  'value_release',
  'string_release_briefly',
  'array_release',
  'object_release',
  'array_own',
  'array_seek',
  'op_array_literal',
  'op_is_text',
  'op_class_named',
  'op_class_constant',
  'op_constant',
  'op_function_named',
  'op_method',
  'op_property_peek',
  'op_cache_for_scope',
  'op_frame_leave_direct',
  'op_stack_check_at',
  'op_exception_take',
  'op_borrowed_list',
])
