// Estimates how often each function is called, by following the call graph from the top levels.
//
// A function is as hot as its hottest chain of callers makes it. A chain passes through a function once, so the cycles
// that dispatch by name makes up do not feed themselves; entering a cycle counts as entering a loop.

import type { Procedure } from '../ir/procedure.ts'
import { estimates } from '../thresholds.ts'
import type { CallGraph } from './call-graph.ts'
import type { Targets } from './targets.ts'

/** A list of targets stands between its callers and its members, which keeps the graph linear in the program. */
type Vertex = Procedure | Targets
type Successors = (vertex: Vertex) => readonly (readonly [Vertex, number])[]

/** The strongly connected components, callers first (Tarjan, without recursion). */
function findComponents(roots: readonly Vertex[], successorsOf: Successors): Vertex[][] {
  const order = new Map<Vertex, number>()
  const open: Vertex[] = []
  const components: Vertex[][] = []
  const path: { vertex: Vertex; lowest: number; height: number; rest: Vertex[] }[] = []
  const enter = (vertex: Vertex): void => {
    path.push({ vertex, lowest: order.size, height: open.length, rest: successorsOf(vertex).map(([next]) => next) })
    order.set(vertex, order.size)
    open.push(vertex)
  }
  for (const root of roots) {
    if (!order.has(root)) enter(root)
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.pop()
      if (next && !order.has(next)) enter(next)
      else if (next) top.lowest = Math.min(top.lowest, order.get(next)!)
      else {
        path.pop()
        if (top.lowest < order.get(top.vertex)!) path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, top.lowest)
        else {
          components.push(open.splice(top.height))
          for (const member of components.at(-1)!) order.set(member, Infinity)
        }
      }
    }
  }
  return components.reverse()
}

/** Loops that are nested across many calls seldom all run long, so each counts for less than the one around it. */
const amplify = (calls: number, factor: number): number =>
  factor <= 1 || calls <= 1 ? calls * factor : calls * factor ** (1 / (1 + estimates.nestingDamper * Math.log(calls)))

const shareOfOne = ({ length }: Targets): number =>
  Math.min(length ** estimates.dispatchExponent, estimates.mostDispatchedCalls / length)

export function estimateCalls(graph: CallGraph, roots: readonly Procedure[]): ReadonlyMap<Procedure, number> {
  const successorsOf: Successors = (vertex) =>
    'id' in vertex
      ? (graph.get(vertex)?.edges.map(({ targets, frequency }) => [targets, frequency]) ?? [])
      : vertex.map((target) => [target, shareOfOne(vertex)])
  const calls = new Map<Vertex, number>(roots.map((root) => [root, 1]))
  for (const component of findComponents(roots, successorsOf)) {
    if (component.length > 1)
      for (const member of component) calls.set(member, amplify(calls.get(member) ?? 0, estimates.tripsPerLoop))
    const members = new Set(component)
    const settled = new Set<Vertex>()
    const waiting = new Set(component.filter((member) => calls.get(member)))
    while (waiting.size > 0) {
      const hottest = [...waiting].reduce((best, other) => (calls.get(other)! > calls.get(best)! ? other : best))
      waiting.delete(hottest)
      settled.add(hottest)
      for (const [next, factor] of successorsOf(hottest)) {
        const reached = amplify(calls.get(hottest)!, factor)
        if (settled.has(next) || reached <= (calls.get(next) ?? 0)) continue
        calls.set(next, reached)
        if (members.has(next)) waiting.add(next)
      }
    }
  }
  return new Map([...graph.keys()].map((procedure) => [procedure, calls.get(procedure) ?? 0]))
}
