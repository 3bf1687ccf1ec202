// Lowers calls: first the callee is found, then each argument is evaluated in the way that the callee takes it.

import { callNative, canCallDirectly } from '../ir/direct-call.ts'
import { isRelativeClass } from '../ir/evaluate.ts'
import { constant, type Instruction, meta, nullPointer, nullValue, undef, word } from '../ir/ir.ts'
import { attributeOf, isBuiltin, isNative, type Procedure, parameterAt } from '../ir/procedure.ts'
import { STRING } from '../ir/type.ts'
import { type ArgumentPlace, findAttribute, mayTakeReference, type ReferenceParameters } from '../program/program.ts'
import type { Argument, Binary, Call, Expression, MethodCall, Name, New, StaticCall } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { declareClass, instanceOfNamed, lowerClass, lowerClassLink } from './classes.ts'
import { delayReceiver, lower, lowerChain } from './expressions.ts'
import { lowerPollAfterCall } from './interrupts.ts'
import { callWithLoans, lentVariable } from './loans.ts'
import type { Lowering } from './lowering.ts'
import { isPlainVariable, isRunAsOperation } from './operand-order.ts'
import { hasNullsafe, isPipe, isPlace, isVariable, lowerReference } from './places.ts'
import { lowerSpecialFunction } from './special-functions.ts'

type CallNode = Call | MethodCall | StaticCall | New
/** The last two ask the callee at run time, 'ifHeld' only about a variable that is itself a reference. */
type Mode = 'value' | 'reference' | 'prefer' | 'unknown' | 'ifHeld'
type Passing = (argument: ArgumentPlace) => Mode

interface Target {
  /** Emitted only if needed, for a function that is sure to exist. */
  readonly callee: () => Instruction
  /** What the callee's context is borrowed from. */
  readonly holder: Instruction
  readonly passing: Passing
  readonly procedure?: Procedure
  /** It may be marked #[NoDiscard]. */
  readonly mayInsist?: boolean
}

export const isCall = (node: Expression): node is CallNode =>
  node.kind === 'Call' || node.kind === 'MethodCall' || node.kind === 'StaticCall' || node.kind === 'New'

const passingOf =
  (procedure: Procedure): Passing =>
  (argument) => {
    const { params } = procedure
    if (typeof argument === 'object')
      return params.some(({ byRef, variadic }, index) => byRef && (variadic || index >= argument.from))
        ? 'unknown'
        : 'value'
    const index = typeof argument === 'number' ? argument : params.findIndex(({ name }) => name === argument)
    const param = parameterAt(procedure, index < 0 ? params.length : index)
    if (!param?.byRef) return 'value'
    return isBuiltin(procedure) && findAttribute(param.attributes, 'PreferReference') ? 'prefer' : 'reference'
  }

/** The library is compiled for any program. It hands a callback or a method a reference only where it holds one. */
function passingAmong(code: Lowering, name: string | null): Passing {
  if (isBuiltin(code.procedure)) return () => 'ifHeld'
  const { facts, loadsCode } = code.world.program
  if (loadsCode) return () => 'unknown'
  const group: ReferenceParameters = name === null ? facts.callableReferences : facts.methodReferences(lowerCase(name))
  return (argument) => (mayTakeReference(group, argument) ? 'unknown' : 'value')
}

/** An override takes each argument as the method that it overrides does, so loaded code cannot change these. */
function passingOfOwnMethod(code: Lowering, name: string | null): Passing {
  const { owner, kind } = code.procedure
  const isOwn = code.world.program.loadsCode && kind === 'method' && name !== null && lowerCase(name) !== '__construct'
  const method = isOwn ? owner?.methods.find((one) => lowerCase(one.name) === lowerCase(name)) : undefined
  const otherwise = passingOfMethod(code, name)
  if (!method || owner?.kind === 'trait') return otherwise
  const { params } = method.node
  return (argument) =>
    typeof argument === 'number' && params[argument]?.byRef === false ? 'value' : otherwise(argument)
}

function passingOfMethod(code: Lowering, name: string | null): Passing {
  if (name !== null && lowerCase(name) === '__invoke') return passingAmong(code, null)
  const own = isBuiltin(code.procedure) && name !== null ? code.procedure.owner?.findMethod(name) : undefined
  return own?.node.params.some((param) => param.byRef) ? () => 'unknown' : passingAmong(code, name)
}

function insists(code: Lowering, name: string | null): boolean {
  const { noDiscard } = code.world.actual
  return (
    !isBuiltin(code.procedure) &&
    (name === null
      ? [...noDiscard.values()].includes(null)
      : [lowerCase(name), '__call', '__callstatic'].some((candidate) => noDiscard.get(candidate) === null))
  )
}

/** A builtin's #[NoDiscard] methods have common names, so they get a path of their own that leaves the call as it is. */
function warnIfBuiltinInsists(code: Lowering, { name }: MethodCall, object: Instruction): void {
  if (name.kind !== 'Identifier' || isBuiltin(code.procedure)) return
  const owner = code.world.actual.noDiscard.get(lowerCase(name.name))
  if (!owner) return
  code.when(instanceOfNamed(code, object, owner), () =>
    code.emit('resultUnused', [code.emit('findMethod', [object, constant(name.name), code.scope()])]),
  )
}

function knownFunction(code: Lowering, procedure: Procedure): Target {
  return {
    callee: () => code.emit('callee', [meta({ kind: 'function', procedure }), nullPointer]),
    holder: undef,
    passing: passingOf(procedure),
    procedure,
    mayInsist: !!attributeOf(procedure, 'NoDiscard'),
  }
}

function findFunction(code: Lowering, name: Name): Target {
  const { world, procedure: caller } = code
  const infos = world.functionsNamed(name, caller.file)
  const procedures = infos.map((info) => world.functionProcedure(info))
  if (infos.length === 1 && world.alwaysExists(infos[0], caller.file) && world.sees(infos[0].file)) {
    return knownFunction(code, procedures[0])
  }
  const callee = code.emit('findFunction', [code.lookUp('functionName', name)])
  const passing: Passing = (argument) => {
    const modes = new Set(procedures.map((procedure) => passingOf(procedure)(argument)))
    return modes.size > 1 || world.program.loadsCode ? 'unknown' : ([...modes][0] ?? 'value')
  }
  return {
    callee: () => callee,
    holder: undef,
    passing,
    mayInsist: procedures.some((one) => attributeOf(one, 'NoDiscard')),
  }
}

function findCallable(code: Lowering, value: Instruction): Target {
  const callee = isBuiltin(code.procedure)
    ? code.emit('findCallback', [value])
    : code.emit('findCallable', [value, code.scope(), code.thisPointer()])
  return { callee: () => callee, holder: value, passing: passingAmong(code, null), mayInsist: insists(code, null) }
}

function lowerMethodName(code: Lowering, node: MethodCall | StaticCall): [Instruction, string | null] {
  if (node.name.kind === 'Identifier') return [constant(node.name.name), node.name.name]
  const name = lower(code, node.name)
  code.when(code.emit('not', [code.is(name, STRING)]), () => code.fail('Error', 'Method name must be a string'))
  return [code.assume(name, STRING), null]
}

function findMethod(code: Lowering, node: MethodCall): Target {
  const object = delayReceiver(code, node)()
  const [name, text] = lowerMethodName(code, node)
  code.at(node.name)
  const callee = code.emit('findMethod', [object, name, code.scope()])
  const passing = (isVariable(node.object, 'this') ? passingOfOwnMethod : passingOfMethod)(code, text)
  return { callee: () => callee, holder: object, passing, mayInsist: insists(code, text) }
}

function findStaticMethod(code: Lowering, node: StaticCall): Target {
  const { class: named } = node
  if (
    named.kind === 'StaticProperty' &&
    !named.parenthesized &&
    named.class.kind === 'Name' &&
    named.name.kind === 'Identifier'
  ) {
    const hook = node.name.kind === 'Identifier' ? lowerCase(node.name.name) : ''
    if (lowerCase(named.class.resolved) === 'parent' && (hook === 'get' || hook === 'set')) {
      const args = [
        lowerClass(code, named.class, true),
        constant(named.name.name),
        word(Number(hook === 'set')),
        code.thisPointer(),
      ]
      const callee = code.emit('findParentHook', args)
      return { callee: () => callee, holder: undef, passing: () => 'value' }
    }
  }
  const owner = lowerClassLink(code, named)
  const [name, text] = lowerMethodName(code, node)
  const forwarded = named.kind === 'Name' && isRelativeClass(named) ? code.calledClass() : nullPointer
  code.at(node.name)
  const callee = code.emit('findStaticMethod', [owner, name, code.scope(), code.thisPointer(), forwarded])
  return { callee: () => callee, holder: undef, passing: passingOfMethod(code, text), mayInsist: insists(code, text) }
}

/** An element or property of a value that lives nowhere, such as `[1, 2][0]`. */
function isInTemporary(node: Expression): boolean {
  if ((node.kind !== 'Index' && node.kind !== 'Property') || hasNullsafe(node)) return false
  const base = node.kind === 'Index' ? node.base : node.object
  if (base.kind === 'Index' || base.kind === 'Property') return isInTemporary(base)
  return node.kind === 'Index' ? !isPlace(node) : base.kind === 'Array' || base.kind === 'String'
}

function lowerArgument(code: Lowering, target: Target, { value, name }: Argument, index: number): Instruction {
  const mode = target.passing(name ?? index)
  const position = [word(index), name === null ? nullPointer : constant(name)]
  const temporary = isCall(value) || value.kind === 'AssignRef' || isPipe(value)
  const pass = (certain: Mode): Instruction => {
    if (certain === 'value') return lower(code, value)
    if (isInTemporary(value) && certain === 'reference')
      return code.fail('Error', 'Cannot use temporary expression in write context')
    if (isPlace(value)) return lowerReference(code, value)
    if (certain === 'prefer') return code.emit('toReference', [lower(code, value)])
    if (temporary) return lowerReference(code, value, 'Only variables should be passed by reference')
    lower(code, value)
    code.emit('cannotPassByReference', [target.callee(), ...position])
    return code.thrown()
  }
  if (mode !== 'unknown' && mode !== 'ifHeld') return pass(mode)
  if (mode === 'ifHeld' && !(value.kind === 'Variable' && code.usage.referenced.has(value.name))) return pass('value')
  const actual = code.emit('passingMode', [target.callee(), ...position])
  const modeIs = (number: bigint): Instruction => code.emit('identical', [actual, constant(number)])
  if (isPlace(value) || isInTemporary(value))
    return code.choose(
      modeIs(0n),
      () => pass('value'),
      () => pass('reference'),
    )
  // Any other expression is lowered once, however deeply such calls nest.
  const computed = isCall(value) ? lowerCall(code, value) : lower(code, value)
  const byReference = (): Instruction =>
    code.emit('passComputed', [target.callee(), ...position, computed, word(Number(temporary))])
  return code.choose(modeIs(0n), () => code.emit('deref', [computed]), byReference)
}

/** The position of each argument, if they can all be placed at build time. */
function positionsOf(args: readonly Argument[], procedure: Procedure | undefined): number[] | undefined {
  const positions = args.map(({ name, spread }, index) => {
    if (spread) return -1
    return name === null
      ? index
      : (procedure?.params.findIndex((param) => param.name === name && !param.variadic) ?? -1)
  })
  if (positions.includes(-1) || new Set(positions).size < positions.length) return undefined
  const skipsOnlyOptional = (procedure?.params ?? []).every(
    (param, index) =>
      positions.includes(index) || index > Math.max(...positions) || (isNative(procedure!) && param.default),
  )
  return skipsOnlyOptional && (args.every(({ name }) => name === null) || isNative(procedure!)) ? positions : undefined
}

function callWith(code: Lowering, target: Target, args: Instruction[]): Instruction {
  const { procedure } = target
  return procedure && isNative(procedure) && canCallDirectly(code.world, procedure, args)
    ? callNative(code.world, code, procedure, nullPointer, args)
    : code.emit('call', [target.callee(), target.holder, ...args])
}

function finishCall(code: Lowering, target: Target, node: CallNode, unused: boolean): Instruction {
  if (node.firstClassCallable) return code.emit('closureFrom', [target.callee(), target.holder])
  const beforeCall = (): void => {
    code.at(node.kind === 'MethodCall' || node.kind === 'StaticCall' ? node.name : node)
    if (unused && target.mayInsist) code.emit('resultUnused', [target.callee()])
    else if (unused && node.kind === 'MethodCall') warnIfBuiltinInsists(code, node, target.holder)
  }
  const positions = positionsOf(node.args, target.procedure)
  if (positions) {
    const values: Instruction[] = []
    const readsLate = node.kind === 'Call' && isRunAsOperation(code, node)
    const turnOf = ([, { value }]: [number, Argument]): number => Number(readsLate && isPlainVariable(value))
    const lent = new Map<number, string>()
    for (const [index, argument] of [...node.args.entries()].sort((left, right) => turnOf(left) - turnOf(right))) {
      const variable = lentVariable(code, target.procedure, positions[index], argument, node.args)
      if (variable !== undefined) lent.set(positions[index], variable)
      values[positions[index]] = variable === undefined ? lowerArgument(code, target, argument, index) : undef
    }
    beforeCall()
    const args = Array.from(values, (value) => value ?? undef)
    const call = (): Instruction => callWith(code, target, args)
    return lent.size > 0 ? callWithLoans(code, target.procedure!, args, lent, call) : call()
  }
  // A name takes as much room as a value.
  const room = node.args.length * (node.args.some(({ name }) => name !== null) ? 2 : 1)
  let gathered = code.emit('newArray', [word(room)])
  node.args.forEach((argument, index) => {
    if (!argument.spread) {
      const value = lowerArgument(code, target, argument, index)
      gathered = code.emit('addArgument', [
        gathered,
        argument.name === null ? nullPointer : constant(argument.name),
        value,
      ])
      return
    }
    const from = node.args.findIndex(({ spread }) => spread)
    const mayBind = argument.value.kind === 'Variable' && target.passing({ from }) !== 'value'
    const bind = mayBind && isPlace(argument.value) && !isBuiltin(code.procedure)
    const source = bind ? lowerReference(code, argument.value) : lower(code, argument.value)
    gathered = code.emit('spreadArguments', [gathered, target.callee(), source])
  })
  beforeCall()
  return code.emit('callWithArray', [target.callee(), target.holder, gathered])
}

function lowerNew(code: Lowering, node: New): Instruction {
  const created = node.class.kind === 'Class' ? declareClass(code, node.class) : lowerClass(code, node.class)
  code.at(node)
  const object = code.emit('new', [created])
  const construct = (): void => {
    const callee = code.emit('findConstructor', [object, code.scope()])
    finishCall(
      code,
      { callee: () => callee, holder: object, passing: passingOfConstructor(code, created) },
      node,
      false,
    )
  }
  const { world } = code
  const destructible = isBuiltin(code.procedure) ? false : world.actual.destructors
  if (destructible) code.protect(construct, () => code.emit('constructionFailed', [object]))
  else construct()
  return object
}

function passingOfConstructor(code: Lowering, created: Instruction): Passing {
  const pointer = created.op === 'builtinClass' ? created.args[0] : created
  const info = pointer.op === 'meta' && pointer.data.kind === 'class' ? code.world.known(pointer.data.info) : null
  if (!info) return passingAmong(code, '__construct')
  const method = info.findMethod('__construct')
  return method ? passingOf(code.world.methodProcedure(method)) : () => 'value'
}

/** Inside a chain. The result may be a reference. */
export function lowerCallLink(code: Lowering, node: CallNode, unused = false): Instruction {
  if (node.kind === 'New') return lowerNew(code, node)
  if (node.kind === 'MethodCall') return finishCall(code, findMethod(code, node), node, unused)
  if (node.kind === 'StaticCall') return finishCall(code, findStaticMethod(code, node), node, unused)
  const value = node.callee.kind === 'Name' ? null : lower(code, node.callee)
  code.at(node)
  const target = value ? findCallable(code, value) : findFunction(code, node.callee as Name)
  const builtin =
    target.procedure && isBuiltin(target.procedure) && !node.firstClassCallable ? target.procedure : undefined
  const special =
    builtin && lowerSpecialFunction(code, builtin.name, node, (call) => finishCall(code, target, call, unused))
  if (special) return special
  const result = finishCall(code, target, node, unused)
  lowerPollAfterCall(code, node)
  return result
}

export const lowerCall = (code: Lowering, node: CallNode, unused = false): Instruction =>
  lowerChain(code, node, nullValue, () => lowerCallLink(code, node, unused))

/** The result may be a reference. */
export function lowerPipe(code: Lowering, node: Binary): Instruction {
  const value = lower(code, node.left)
  const { right } = node
  const named = right.kind === 'Call' && right.firstClassCallable && right.callee.kind === 'Name' ? right.callee : null
  const target = named ? findFunction(code, named) : findCallable(code, lower(code, right))
  code.at(right)
  if (target.passing(0) !== 'value') {
    const position = [target.callee(), word(0), nullPointer]
    const refused = code.emit('identical', [code.emit('passingMode', position), constant(1n)])
    code.when(refused, () => code.emit('cannotPassByReference', position))
  }
  return callWith(code, target, [target.passing(0) === 'prefer' ? code.emit('toReference', [value]) : value])
}

/** Calls a function of the library, hidden or not, on the program's behalf. */
export function callBuiltin(code: Lowering, name: string, args: Instruction[]): Instruction {
  const { world } = code
  const [info] = world.program.functions(name, world.program.classes('Error')[0].file)
  return callWith(code, knownFunction(code, world.functionProcedure(info)), args)
}
