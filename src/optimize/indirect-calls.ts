// Makes plain calls, which can then be made direct, of what calls PHP code in other ways: named arguments, ArrayAccess,
// count(), and a callable that is likely to be one of a few closures.

import { type Analysis, resolveCallee } from '../analysis/resolve.ts'
import { contextType } from '../analysis/transfer.ts'
import { forEachInstruction } from '../ir/graph.ts'
import {
  constant,
  Fetch,
  type Graph,
  type Instruction,
  type InstructionOf,
  meta,
  nullPointer,
  textOfValue,
  undef,
  WriteArgument,
  wordOf,
} from '../ir/ir.ts'
import { capturesOf, isBuiltin, isVariadic, type Procedure, requiredCount } from '../ir/procedure.ts'
import { MIXED, may, mixed, OBJECT, REF, typeOf, UNDEF } from '../ir/type.ts'
import type { Editor } from './editor.ts'
import { deservesCode } from './plan.ts'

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
  return deservesCode(analysis)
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

export function closuresStoredBy(graph: Graph): Procedure[] {
  const stored: Procedure[] = []
  forEachInstruction(graph, (user) => {
    const named = user.op === 'call' && user.args[0].op === 'callee' ? user.args[0].args[0] : undefined
    const callsBuiltin = named?.op === 'meta' && named.data.kind === 'function' && isBuiltin(named.data.procedure)
    if (callsBuiltin || /^(?:keep|abandon|native|findCallable)$/.test(user.op)) return
    if (user.op === 'verifyArgument' && isBuiltin(user.data.procedure)) return
    const given = user.op === 'call' ? user.args.slice(2) : user.args
    for (const value of given) if (value.op === 'closure') stored.push(value.data)
  })
  return stored
}

/** Testing for more costs more than a call through the uniform entry. */
const mostClosuresTested = 4

export function testForClosures(editor: Editor, call: InstructionOf<'call'>): Instruction | undefined {
  const { analysis } = editor
  const [callee, holder, ...args] = call.args
  if (call.data || callee.op !== 'findCallable' || !analysis.storedClosures || !deservesCode(analysis)) return undefined
  const [value] = callee.args
  const fitting = [...analysis.storedClosures].filter(
    ({ params }) => params.length === args.length && !params.some((param) => param.byRef || param.variadic),
  )
  if (!may(value.type, OBJECT) || fitting.length === 0 || fitting.length > mostClosuresTested) return undefined
  if (resolveCallee(analysis, callee)) return undefined

  const callAs = (procedure: Procedure): Instruction => {
    const captures = capturesOf(procedure).map(({ byRef }) => typeOf(byRef ? REF : MIXED | UNDEF))
    const bound = { ...contextType(analysis.world, procedure), closure: { procedure, captures } }
    const closure = editor.emit('refine', [value], { bound })
    const known = editor.emit('findCallable', [closure, ...callee.args.slice(1)])
    const values = args.map((given) =>
      may(given.type, REF) ? editor.emit('refine', [given], { bound: mixed }) : given,
    )
    return editor.emit('call', [known, holder, ...values])
  }
  const dispatch = ([procedure, ...others]: readonly Procedure[]): Instruction => {
    editor.site = call.site
    if (!procedure) return editor.emit('call', [...call.args], 'tested', true)
    const matches = editor.emit('isClosureOf', [value, meta({ kind: 'function', procedure })])
    return editor.choose(
      matches,
      () => callAs(procedure),
      () => dispatch(others),
    )
  }
  return dispatch(fitting)
}
