// Makes plain calls, which can then be made direct, of what calls PHP code in other ways: named arguments, ArrayAccess,
// count(), and a callable that is likely to be one of a few closures.

import { hierarchyOf } from '../analysis/hierarchy.ts'
import { type Analysis, contractOf, resolveCallee, scopeOf } from '../analysis/resolve.ts'
import { contextType } from '../analysis/transfer.ts'
import { canCallDirectly } from '../ir/direct-call.ts'
import { forEachInstruction } from '../ir/graph.ts'
import {
  type Block,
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
import { instanceOf, MIXED, may, mixed, OBJECT, only, REF, type Type, typeOf, UNDEF } from '../ir/type.ts'
import { canAccess } from '../ir/world.ts'
import type { ClassInfo, MethodInfo } from '../program/program.ts'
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
  if (!analysis.versionFor) return plans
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
  if (!analysis.versionFor || type.tags !== OBJECT || !type.class?.isSubclassOf(contract)) return false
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

/** Calls the first candidate that `matches`, and else what `otherwise` finds. */
function testInTurn<Candidate>(
  editor: Editor,
  call: Instruction,
  candidates: readonly Candidate[],
  matches: (candidate: Candidate) => Instruction,
  callAs: (candidate: Candidate) => Instruction,
  otherwise = (): Instruction => call.args[0],
): Instruction {
  const ends: [Block, Instruction][] = []
  const endWith = (result: Instruction): void => void ends.push([editor.current, result])
  for (const candidate of candidates) {
    const [matched, next] = [editor.block(), editor.block()]
    editor.site = call.site
    editor.terminate('branch', [matches(candidate)], undefined, matched, next)
    editor.current = matched
    endWith(callAs(candidate))
    editor.current = next
  }
  editor.site = call.site
  endWith(editor.emit('call', [otherwise(), ...call.args.slice(1)], 'tested', true))
  return editor.merge(ends)
}

const named = (procedure: Procedure): Instruction => meta({ kind: 'function', procedure })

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
  return testInTurn(editor, call, fitting, (procedure) => editor.emit('isClosureOf', [value, named(procedure)]), callAs)
}

/** The methods that a lookup which cannot be resolved is likely to find, if they are few and plain. */
function likelyMethods(analysis: Analysis, find: Instruction): readonly Procedure[] | undefined {
  const [object] = find.args
  const name = find.op === 'findMethod' && textOfValue(find.args[1])
  if (!name || !analysis.versionFor || !analysis.summary || !may(object.type, OBJECT)) return undefined
  const most = dispatch.mostMethodsTested[analysis.tier === 'hot' ? 'hot' : 'warm']
  const likely = analysis.summary.targets.methods(object.type, name)
  const isPlain = (method: Procedure): boolean =>
    lowerCase(method.name) === lowerCase(name) &&
    !isStatic(method) &&
    !isBuiltin(method) &&
    !!analysis.world.known(method.owner) &&
    !method.params.some(({ byRef }) => byRef) &&
    analysis.isOptimized!(method) &&
    !analysis.readsArguments!(method)
  const areFew = likely.length > 0 && likely.length <= most
  return areFew && likely.every(isPlain) && !resolveCallee(analysis, find) ? likely : undefined
}

/** The compiled classes of the receiver, if each has a method of its own and no object of its type can lack one. */
function likelyClasses(analysis: Analysis, find: Instruction): readonly ClassInfo[] | undefined {
  const { world } = analysis
  const methods = likelyMethods(analysis, find)
  if (!methods || !contractOf(analysis, find)) return undefined
  const classes = hierarchyOf(world).compiledClassesOf(find.args[0].type.class!)
  const reached = classes.map((info) => world.known(info)?.findMethod(methods[0].name))
  const isLikely = (method: MethodInfo | undefined): boolean =>
    !!method &&
    canAccess(method.modifiers, method.owner, scopeOf(find.args[2]) ?? null) &&
    methods.includes(world.methodProcedure(method))
  return classes.length > 0 && new Set(reached).size === classes.length && reached.every(isLikely) ? classes : undefined
}

/** Leaves only a test for an object where PHP looks the method up, so that the likely classes need no lookup. */
export function postponeLookup(editor: Editor, find: InstructionOf<'findMethod'>): Instruction | undefined {
  if (find.data || !likelyClasses(editor.analysis, find)) return undefined
  if (!only(find.args[0].type, OBJECT)) editor.emit('requireMethod', [...find.args], null)
  return editor.emit('findMethod', [...find.args], 'checked', true)
}

/** Where the classes cannot all be listed, tests for the likely ones, or else for the method that the lookup finds. */
export function testForMethods(editor: Editor, call: InstructionOf<'call'>): Instruction | undefined {
  const { analysis } = editor
  const { world } = analysis
  const [callee, object, ...args] = call.args
  const methods = call.data ? undefined : likelyMethods(analysis, callee)
  if (!methods?.every((method) => canCallDirectly(world, method, args))) return undefined

  const callAs = (procedure: Procedure, bound: Type): Instruction => {
    const known = editor.emit('callee', [named(procedure), editor.emit('refine', [object], { bound })])
    return editor.emit('call', [known, object, ...args.map((given) => withoutReference(editor, given))])
  }
  const classes = callee.data === 'checked' && likelyClasses(analysis, callee)
  if (!classes) {
    const isFound = (method: Procedure): Instruction => editor.emit('isCalleeOf', [callee, named(method)])
    return testInTurn(editor, call, methods, isFound, (method) => callAs(method, contextType(world, method)))
  }
  const actual = editor.emit('classOfObject', [editor.emit('refine', [object], { bound: typeOf(OBJECT) })])
  return testInTurn(
    editor,
    call,
    classes,
    (info) => editor.emit('sameWord', [actual, meta({ kind: 'class', info })]),
    (info) => callAs(world.methodProcedure(info.findMethod(methods[0].name)!), instanceOf(info, true)),
    () => editor.emit('findMethod', [...callee.args], 'checked', true),
  )
}
