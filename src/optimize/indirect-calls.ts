// Makes plain calls, which can then be made direct, of what calls PHP code in other ways: named arguments, ArrayAccess,
// count(), and a callable that is likely to be one of a few closures.

import { type Analysis, resolveCallee } from '../analysis/resolve.ts'
import { contextType } from '../analysis/transfer.ts'
import { canCallDirectly } from '../ir/direct-call.ts'
import { forEachInstruction } from '../ir/graph.ts'
import {
  constant,
  Fetch,
  type Instruction,
  type InstructionOf,
  meta,
  nullPointer,
  textOfValue,
  undef,
  WriteArgument,
  wordOf,
} from '../ir/ir.ts'
import { capturesOf, isBuiltin, isStatic, isVariadic, type Procedure, requiredCount } from '../ir/procedure.ts'
import { MIXED, may, mixed, OBJECT, REF, typeOf, UNDEF } from '../ir/type.ts'
import { lowerCase } from '../syntax/source.ts'
import { dispatch } from '../thresholds.ts'
import type { Editor } from './editor.ts'

/** The arguments in the order of the parameters, if each has one of its own and none that is required is missing. */
function placeArguments(procedure: Procedure, added: readonly Instruction[]): Instruction[] | undefined {
  const placed: Instruction[] = []
  for (const [index, { args }] of added.entries()) {
    const name = textOfValue(args[1])
    const position = name === undefined ? index : procedure.params.findIndex((param) => param.name === name)
    if (position < 0 || placed[position]) return undefined
    placed[position] = args[2]
  }
  const all = Array.from(placed, (value) => value ?? undef)
  const required = requiredCount(procedure)
  return all.length >= required && !all.slice(0, required).includes(undef) ? all : undefined
}

/** For each call whose named arguments can be placed, its arguments; and nothing for each step that gathered them. */
export function planNamedArguments(analysis: Analysis): Map<Instruction, Instruction[]> {
  const plans = new Map<Instruction, Instruction[]>()
  if (!analysis.instanceFor) return plans
  forEachInstruction(analysis.graph, (call) => {
    if (call.op !== 'callWithArray') return
    const added: Instruction[] = []
    let [callee, , gathered] = call.args
    for (; gathered.op === 'addArgument'; gathered = gathered.args[0]) added.unshift(gathered)
    const targets = gathered.op === 'newArray' ? resolveCallee(analysis, callee)?.targets : undefined
    const procedure = targets?.length === 1 ? targets[0].procedure : undefined
    const placed = procedure && !isBuiltin(procedure) && !isVariadic(procedure) && placeArguments(procedure, added)
    if (!placed || (placed.includes(undef) && analysis.readsArguments?.(procedure))) return
    plans.set(call, placed)
    for (const step of added) plans.set(step, [])
  })
  return plans
}

function implementsOwn({ analysis }: Editor, { type }: Instruction, contract: string): boolean {
  if (!analysis.instanceFor || type.tags !== OBJECT || !type.class?.isSubclassOf(contract)) return false
  return analysis.tier === 'hot'
}

function callMethod(editor: Editor, object: Instruction, name: string, args: Instruction[]): Instruction {
  const callee = editor.emit('findMethod', [object, constant(name), nullPointer])
  return editor.emit('deref', [editor.emit('call', [callee, object, ...args])])
}

export function readOffset(editor: Editor, { args: [object, key, fetch] }: Instruction): Instruction | undefined {
  const applies = wordOf(fetch) === Fetch.Read && !may(key.type, UNDEF) && implementsOwn(editor, object, 'ArrayAccess')
  return applies ? callMethod(editor, object, 'offsetGet', [key]) : undefined
}

/** Tells whether it replaced the write. */
export function assignOffset(editor: Editor, { data, args }: InstructionOf<'write'>): boolean {
  const [object, key] = [args[WriteArgument.Root], args[WriteArgument.FirstStep]]
  if (data.root !== 'local' || data.action !== 'assign' || data.steps.length !== 1) return false
  // The write itself warns of an undefined key or value.
  if (args.some(({ op }) => op === 'defined')) return false
  if (editor.isCaught || !implementsOwn(editor, object, 'ArrayAccess')) return false
  callMethod(editor, object, 'offsetSet', [editor.emit('defined', [key], null), args[WriteArgument.Operand]])
  return true
}

/** Only the library's count() methods, whose results need no conversion and which leave no trace. */
export function countDirectly(editor: Editor, object: Instruction): Instruction | undefined {
  const method = object.type.exact ? object.type.class?.findMethod('count') : undefined
  if (method?.file.origin !== 'builtin' || !implementsOwn(editor, object, 'Countable')) return undefined
  return editor.emit('toInt', [callMethod(editor, object, 'count', [])])
}

/** For a callee that takes values, which is therefore given none. */
const withoutReference = (editor: Editor, given: Instruction): Instruction =>
  may(given.type, REF) ? editor.emit('refine', [given], { bound: mixed }) : given

/** Calls the first of `candidates` that `matches`, and else makes the call as it was. */
function testInTurn(
  editor: Editor,
  call: Instruction,
  [procedure, ...others]: readonly Procedure[],
  matches: (procedure: Instruction) => Instruction,
  callAs: (procedure: Procedure) => Instruction,
): Instruction {
  editor.site = call.site
  if (!procedure) return editor.emit('call', [...call.args], 'tested', true)
  return editor.choose(
    matches(meta({ kind: 'function', procedure })),
    () => callAs(procedure),
    () => testInTurn(editor, call, others, matches, callAs),
  )
}

export function testForClosures(editor: Editor, call: InstructionOf<'call'>): Instruction | undefined {
  const { analysis } = editor
  const [callee, holder, ...args] = call.args
  if (call.data || callee.op !== 'findCallable' || !analysis.storedClosures || analysis.tier !== 'hot') return undefined
  const [value] = callee.args
  const fitting = analysis.storedClosures.filter(
    ({ params }) => params.length === args.length && !params.some((param) => param.byRef || param.variadic),
  )
  if (!may(value.type, OBJECT) || fitting.length === 0 || fitting.length > dispatch.mostClosuresTested) return undefined
  if (resolveCallee(analysis, callee)) return undefined

  const callAs = (procedure: Procedure): Instruction => {
    const captures = capturesOf(procedure).map(({ byRef }) => typeOf(byRef ? REF : MIXED | UNDEF))
    const bound = { ...contextType(analysis.world, procedure), closure: { procedure, captures } }
    const closure = editor.emit('refine', [value], { bound })
    const known = editor.emit('findCallable', [closure, ...callee.args.slice(1)])
    return editor.emit('call', [known, holder, ...args.map((given) => withoutReference(editor, given))])
  }
  return testInTurn(editor, call, fitting, (procedure) => editor.emit('isClosureOf', [value, procedure]), callAs)
}

/** Where the classes cannot all be listed, the method that the lookup finds is tested for instead. */
export function testForMethods(editor: Editor, call: InstructionOf<'call'>): Instruction | undefined {
  const { analysis } = editor
  const [callee, object, ...args] = call.args
  const name = callee.op === 'findMethod' && textOfValue(callee.args[1])
  if (call.data || !name || !analysis.instanceFor) return undefined
  const most = dispatch.mostMethodsTested[analysis.tier === 'hot' ? 'hot' : 'warm']
  const likely = analysis.summary!.targets.methods(object.type, name)
  const isPlain = (method: Procedure): boolean =>
    lowerCase(method.name) === lowerCase(name) &&
    !isStatic(method) &&
    !isBuiltin(method) &&
    !!analysis.world.known(method.owner) &&
    !method.params.some(({ byRef }) => byRef)
  const hasVersions = (method: Procedure): boolean =>
    analysis.isOptimized!(method) && canCallDirectly(analysis.world, method, args) && !analysis.readsArguments!(method)
  if (likely.length === 0 || likely.length > most || !likely.every(isPlain)) return undefined
  if (!may(object.type, OBJECT) || resolveCallee(analysis, callee) || !likely.every(hasVersions)) return undefined

  const callAs = (procedure: Procedure): Instruction => {
    const receiver = editor.emit('refine', [object], { bound: contextType(analysis.world, procedure) })
    const known = editor.emit('callee', [meta({ kind: 'function', procedure }), receiver])
    return editor.emit('call', [known, object, ...args.map((given) => withoutReference(editor, given))])
  }
  return testInTurn(editor, call, likely, (procedure) => editor.emit('isCalleeOf', [callee, procedure]), callAs)
}
