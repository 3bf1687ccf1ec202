// Turns calls whose targets are known into direct ones, each to the version of the function for its arguments' types,
// and copies small versions in.

import { type Analysis, resolveCallee, type Target } from '../analysis/resolve.ts'
import { boundTypes, fitsDirectCall } from '../analysis/transfer.ts'
import { CALLABLE } from '../ir/declared.ts'
import { bindArguments, callNative } from '../ir/direct-call.ts'
import { append, copyBlocks, hasLoop } from '../ir/graph.ts'
import {
  type Block,
  constant,
  type Graph,
  type Instruction,
  type InstructionOf,
  inlinedSite,
  meta,
  nullValue,
  type Site,
  terminatorOf,
  unalias,
  type Version,
} from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { attributeOf, isBuiltin, isGenerator, isNative, isStatic } from '../ir/procedure.ts'
import { never, OBJECT, sameType } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { inlining } from '../thresholds.ts'
import type { Editor } from './editor.ts'
import { hasEndlessLoop } from './endless-paths.ts'
import { onlyInitializes } from './fresh-objects.ts'

/** `[parent::class, 'name']` and `'static::NAME'` are looked up in the caller's frame, which inlining would remove. */
function needsOwnFrame(world: World, { blocks }: Graph): boolean {
  const resolves = (instruction: Instruction): boolean => {
    if (instruction.op === 'native') return !!attributeOf(instruction.data, 'SeesCaller')
    if (instruction.op !== 'verifyArgument') return false
    return ((world.parameterType(instruction.data.procedure, instruction.data.index)?.mask ?? 0) & CALLABLE) !== 0
  }
  return blocks.some(({ instructions }) => instructions.some(resolves))
}

/** Only a frame has the object of a call, so a trace gives an inlined method that of its host. */
function keepsTracedObject(analysis: Analysis, version: Version, find: Instruction, context: Instruction): boolean {
  const { procedure, effects, graph } = version
  if (!analysis.world.assume.tracedObjects || !procedure.owner || !(effects & Effect.Observes)) return true
  if (procedure.kind !== 'method' || isBuiltin(procedure)) return false
  if (find.op === 'findConstructor') return onlyInitializes(analysis, graph)
  return isStatic(procedure) || (analysis.graph.procedure.kind === 'method' && unalias(context).op === 'context')
}

function isWorthInlining(editor: Editor, { graph, state, recursive, procedure, tier }: Version): boolean {
  if (state !== 'done' || recursive || isGenerator(procedure)) return false
  if (tier === 'hot' && editor.analysis.tier !== 'hot' && hasLoop(graph)) return false
  if (editor.analysis.graph.blocks.length > inlining.largestHost) return false
  if (editor.analysis.world.assume.lifetimes && hasEndlessLoop(graph)) return false
  if (procedure.kind !== 'function' && !isBuiltin(procedure) && needsOwnFrame(editor.analysis.world, graph))
    return false
  let size = 0
  for (const block of graph.blocks) {
    for (const { op } of block.instructions)
      if (op !== 'jump' && op !== 'refine' && op !== 'parameter') size += op === 'call' ? 4 : 1
  }
  const host = editor.analysis
  return (
    size <= inlining.largest[host.tier === 'hot' ? 'hot' : isBuiltin(host.graph.procedure) ? 'warmBuiltin' : 'warm']
  )
}

/**
 * The host's variables live until its end, to which a dead end does not lead. Pruning this edge keeps them until here.
 * Gives the block and the value with which it returns.
 */
function pretendToReturn(editor: Editor): [Block, Instruction] {
  const [unreached, onward] = [editor.block(), editor.block()]
  const nothing = editor.emit('refine', [nullValue], { bound: never }, true)
  editor.terminate('branch', [constant(false)], undefined, unreached, onward)
  editor.current = onward
  return [unreached, nothing]
}

export function inline(editor: Editor, graph: Graph, args: readonly Instruction[]): Instruction {
  const { procedure } = graph
  const call = editor.site
  const sites = new Map<Site | null, Site>()
  const blocks = copyBlocks(graph, (copy) => {
    if (copy.op === 'context') return args[0]
    if (copy.op === 'parameter' || copy.op === 'rest') return args[copy.data + 1]
    if (!sites.has(copy.site)) sites.set(copy.site, inlinedSite(copy.site, procedure, call))
    copy.site = sites.get(copy.site)!
    return undefined
  })
  editor.analysis.graph.blocks.push(...blocks)
  editor.analysis.graph.catches ||= graph.catches
  editor.terminate('jump', [], undefined, blocks[0])
  const ends: [Block, Instruction][] = []
  for (const block of blocks) {
    const { instructions, successors } = block
    const last = terminatorOf(block)
    block.instructions = []
    block.successors = []
    editor.current = block
    for (const [index, instruction] of instructions.slice(0, -1).entries()) {
      append(editor.current, instruction)
      if (instructions[index + 1].op === 'writeResult') continue
      const thrower = instruction.op === 'writeResult' ? instruction.args[0] : instruction
      if (last.op !== 'catch' || last.data !== thrower) editor.guard(thrower)
    }
    const isDeadEnd = last.op === 'unwind' || last.op === 'unreachable'
    if (isDeadEnd && editor.analysis.world.assume.destructors) ends.push(pretendToReturn(editor))
    if (last.op === 'return') ends.push([editor.current, last.args[0]])
    else if (last.op === 'unwind') editor.unwind()
    else {
      append(editor.current, last)
      editor.current.successors = successors
      for (const { predecessors } of successors) predecessors[predecessors.indexOf(block)] = editor.current
    }
  }
  return editor.merge(ends)
}

/** Makes sure of the receiver where PHP looks the method up, so that the call itself needs no lookup. */
export function checkReceiver(editor: Editor, find: InstructionOf<'findMethod'>): Instruction | undefined {
  const resolution = editor.analysis.versionFor && resolveCallee(editor.analysis, find)
  if (!resolution || resolution.certain) return undefined
  editor.emit(
    'requireMethod',
    [...find.args],
    resolution.total ? null : resolution.targets.flatMap(({ classes }) => classes),
  )
  return editor.emit('findMethod', [...find.args], 'checked', true)
}

export function callDirectly(editor: Editor, call: InstructionOf<'call'>): Instruction | undefined {
  const { analysis } = editor
  const { world, versionFor } = analysis
  const [callee, holder, ...args] = call.args
  const targets = versionFor ? resolveCallee(analysis, callee)?.targets : undefined
  if (!targets || args.some(({ type }) => type.tags === 0)) return undefined
  if (targets.length === 0) return nullValue
  // Null for a native, and undefined for a function that is entered through its uniform entry.
  const versions = targets.map((target) => {
    if (!fitsDirectCall(world, target.procedure, args)) return undefined
    return isNative(target.procedure) ? null : versionFor!(target.procedure, boundTypes(world, target, args))
  })
  if (callee.op === 'callee' && versions[0] === undefined) return undefined

  const callOne = (
    { procedure, context: given, contextType }: Target,
    version: Version | null | undefined,
  ): Instruction => {
    editor.site = call.site
    const context = sameType(given.type, contextType) ? given : editor.emit('refine', [given], { bound: contextType })
    if (version === undefined) {
      const known = editor.emit('callee', [meta({ kind: 'function', procedure }), context])
      return editor.emit('call', [known, holder, ...args], undefined, true)
    }
    if (!version) return callNative(world, editor, procedure, context, args)
    const bound = [context, ...bindArguments(world, editor, procedure, args)]
    const result =
      isWorthInlining(editor, version) && keepsTracedObject(analysis, version, unalias(callee), context)
        ? inline(editor, version.graph, bound)
        : editor.emit('invoke', bound, version)
    editor.site = call.site
    return result
  }
  const dispatch = (index: number): Instruction => {
    const target = targets[index]
    if (index === targets.length - 1) return callOne(target, versions[index])
    const object = editor.emit('refine', [target.context], {
      bound: { ...target.contextType, tags: OBJECT, class: null, exact: false },
    })
    const actual = editor.emit('classOfObject', [object])
    const [matched, ends] = [editor.block(), [] as [Block, Instruction][]]
    for (const info of target.classes) {
      const next = editor.block()
      editor.terminate(
        'branch',
        [editor.emit('sameWord', [actual, meta({ kind: 'class', info })])],
        undefined,
        matched,
        next,
      )
      editor.current = next
    }
    const others = dispatch(index + 1)
    ends.push([editor.current, others])
    editor.current = matched
    const own = callOne(target, versions[index])
    return editor.merge([[editor.current, own], ...ends])
  }
  const result = dispatch(0)
  // The arguments and the receiver must outlive an inlined body as they would have outlived the call.
  const lent = versions.every(Boolean)
    ? args.filter((_, index) => versions.every((one) => !one!.consumes[index + 1]))
    : []
  if (world.assume.lifetimes) editor.emit('keep', [...lent, holder])
  return result
}
