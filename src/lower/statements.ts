// Lowers statements to blocks and edges.
//
// A `finally` block is lowered once. Each way into it sets a selector, which picks the way out.

import { valueBytes } from '../backend/layouts.ts'
import { VOID } from '../ir/declared.ts'
import { type Block, constant, Fetch, type Instruction, meta, nullValue, undef } from '../ir/ir.ts'
import { capturesOf, isBuiltin, isGenerator, summaryOf } from '../ir/procedure.ts'
import { NULL, OBJECT, UNDEF } from '../ir/type.ts'
import type { Expression, Foreach, Node, Return, Statement, StaticVariable, Switch, Try } from '../syntax/ast.ts'
import { isCall, lowerCall } from './calls.ts'
import { instanceOfNamed, lowerClassStatement } from './classes.ts'
import { lowerExit } from './exit.ts'
import {
  delaySubject,
  lower,
  lowerCondition,
  lowerConstantExpression,
  lowerLink,
  lowerMemberName,
} from './expressions.ts'
import { lowerPoll, lowerWithTicks } from './interrupts.ts'
import { type Enclosure, globals, type Lowering } from './lowering.ts'
import {
  assign,
  destructure,
  lowerPlace,
  lowerReference,
  lowerReferenceOrValue,
  noticeUnlessReference,
  type Place,
  takesReference,
  variablePlace,
  writePlace,
} from './places.ts'

function discard(code: Lowering, node: Expression): void {
  // PHP does not even look at a variable whose value is dropped.
  if (node.kind === 'Variable' && node.name !== 'this') return

  const value = isCall(node) ? lowerCall(code, node, true) : lower(code, node)
  // The value of an assignment lives on in its target.
  if (!/Assign|Update/.test(node.kind)) code.emit('keep', [value])
}

/**
 * Leaves the enclosures above `depth`, running their `finally` blocks, and then does `arrive`.
 * `result` names the variable with the value that is being returned, if any.
 */
function leave(code: Lowering, depth: number, arrive: () => void, result?: string): void {
  const { handler } = code
  for (const enclosure of code.enclosures.slice(depth).reverse()) {
    if (enclosure.kind === 'try') {
      const continuation = code.openBlock()
      code.set(enclosure.selector, constant(BigInt(enclosure.continuations.push(continuation))))
      code.set(exceptionVariable(enclosure), nullValue)
      code.set(waitingVariable(enclosure), result ? code.get(result) : nullValue)
      code.jump(enclosure.entry, continuation)
    }
    code.handler = enclosure.handler
    if (enclosure.held) code.emit('keep', [enclosure.held])
  }
  arrive()
  code.handler = handler
}

const exceptionVariable = ({ selector }: { selector: string }): string => `${selector}thrown`
const waitingVariable = ({ selector }: { selector: string }): string => `${selector}waiting`

function within(code: Lowering, enclosure: Enclosure, body: () => void): void {
  code.enclosures.push(enclosure)
  body()
  code.enclosures.pop()
}

function lowerLoopBody(code: Lowering, node: Node, body: Statement[], exit: Block, subject?: Instruction): void {
  const next = code.block()
  lowerPoll(code, node)
  within(code, { kind: 'loop', node, handler: code.handler, exit, next, held: subject }, () =>
    lowerStatements(code, body),
  )
  code.fallInto(next)
}

function lowerLoop(code: Lowering, node: Statement & { kind: 'While' | 'DoWhile' | 'For' }): void {
  const conditions = node.kind === 'For' ? node.conditions : [node.condition]
  const last = conditions.at(-1)
  const [header, exit] = [code.openBlock(), code.block()]
  const test = (): void => {
    for (const condition of conditions.slice(0, -1)) discard(code, condition)
    const body = code.block()
    if (last) lowerCondition(code, last, body, exit)
    else code.jump(body)
    code.current = body
  }
  if (node.kind === 'For') for (const expression of node.init) discard(code, expression)
  code.fallInto(header)
  if (node.kind !== 'DoWhile') test()
  lowerLoopBody(code, node, node.body, exit)
  if (node.kind === 'DoWhile') test()
  if (node.kind === 'For') for (const expression of node.step) discard(code, expression)
  // A loop that never ends would not reach the place where the variables are released.
  if (!last || code.evaluate(last)) code.keepVariables()
  code.jump(header, exit)
}

/** An undefined variable is warned about, and stays undefined. */
function lowerIteratedReference(code: Lowering, subject: Expression): Instruction {
  if (subject.kind !== 'Variable') return lowerReference(code, subject)
  return code.choose(
    code.is(lowerLink(code, subject, Fetch.Quiet), NULL),
    () => code.emit('toReference', [lower(code, subject)]),
    () => lowerReference(code, subject),
  )
}

function lowerForeach(code: Lowering, node: Foreach): void {
  const byReference = node.byRef || (node.value.kind === 'Array' && takesReference(node.value))
  const iterable = byReference ? lowerIteratedReference(code, node.subject) : lower(code, node.subject)
  code.at(node)
  const subject = code.emit(byReference ? 'iterateByReference' : 'iterate', [iterable, code.scope()])
  const next = code.temporary()
  const [header, body, exit] = [code.openBlock(), code.block(), code.block()]
  code.set(next, constant(0n))
  code.fallInto(header)
  const position = code.emit('iteratorSeek', [subject, code.get(next)])
  code.branch(code.emit('less', [position, constant(0n)]), exit, body, body)
  code.set(next, code.emit('add', [position, constant(1n)]))
  const value = code.emit(byReference ? 'iteratorReference' : 'iteratorValue', [subject, position])
  const key = node.key && code.emit('iteratorKey', [subject, position])
  if (node.value.kind === 'Array') destructure(code, node.value, value)
  else writePlace(code, lowerPlace(code, node.value), byReference ? 'bind' : 'assign', value)
  if (key) assign(code, node.key!, key)
  lowerLoopBody(code, node, node.body, exit, subject)
  code.jump(header, exit)
  code.emit('keep', [subject])
}

function lowerSwitch(code: Lowering, node: Switch): void {
  const subject = delaySubject(
    code,
    node.subject,
    node.cases.flatMap(({ test }) => test ?? []),
  )
  const held = code.world.actual.lifetimes && node.subject.kind !== 'Variable' ? subject() : undefined
  const bodies = node.cases.map(() => code.block())
  const exit = code.block()
  node.cases.forEach(({ test }, index) => {
    if (!test) return
    const next = code.block()
    const value = lower(code, test)
    code.at(test)
    code.branch(code.emit('equal', [subject(), value]), bodies[index], next, next)
  })
  code.jump(bodies[node.cases.findIndex(({ test }) => !test)] ?? exit)
  within(code, { kind: 'loop', node, handler: code.handler, exit, next: exit, held }, () => {
    node.cases.forEach(({ body }, index) => {
      code.fallInto(bodies[index])
      lowerStatements(code, body)
    })
  })
  code.fallInto(exit)
  if (held) code.emit('keep', [held])
}

function lowerCatches(code: Lowering, node: Try): void {
  const outer = code.handler
  const [handler, done] = [code.block(), code.block()]
  if (node.catches.length > 0) code.handler = handler
  lowerStatements(code, node.body)
  lowerPoll(code, node.body.at(-1) ?? node) // a time-out during the last call is caught here
  if (!isBuiltin(code.procedure) && code.world.actual.destructors) code.emit('settle', [])
  code.handler = outer
  code.jump(done, handler)
  const exception = code.emit('takeException', [])
  for (const { types, variable, body } of node.catches) {
    const matched = code.block()
    let next = matched
    for (const { resolved } of types) {
      next = code.block()
      code.branch(instanceOfNamed(code, exception, resolved), matched, next, next)
    }
    code.current = matched
    if (variable) assign(code, variable, exception)
    else code.emit('keep', [exception])
    lowerStatements(code, body)
    code.jump(done, next)
  }
  code.emit('rethrow', [exception])
  code.thrown()
  code.current = done
}

function lowerTry(code: Lowering, node: Try): void {
  const cleanup = node.finally
  if (!cleanup) {
    lowerCatches(code, node)
    return
  }
  const outer = code.handler
  const [handler, entry, done] = [code.block(), code.block(), code.openBlock()]
  const continuations: Block[] = []
  const enclosure: Enclosure = {
    kind: 'try',
    node,
    handler: outer,
    entry,
    selector: code.temporary(),
    continuations,
  }
  const thrown = exceptionVariable(enclosure)
  within(code, enclosure, () => {
    code.handler = handler
    lowerCatches(code, node)
    leave(code, code.enclosures.length - 1, () => code.jump(done))
  })
  code.handler = outer

  code.current = handler
  const exception = code.emit('takeException', [])
  code.when(code.emit('sameWord', [exception, meta({ kind: 'symbol', name: 'exit_signal' })]), () => {
    code.emit('rethrow', [exception])
    code.thrown()
  })
  code.set(enclosure.selector, constant(0n))
  code.set(thrown, exception)
  code.set(waitingVariable(enclosure), exception)
  code.fallInto(entry)
  const running: Enclosure = { kind: 'finally', node, handler: outer, held: code.get(waitingVariable(enclosure)) }
  code.protect(
    () => within(code, running, () => lowerStatements(code, cleanup)),
    () => code.emit('chainException', [code.get(thrown)]),
  )
  continuations.forEach((continuation, index) => {
    const next = code.block()
    code.branch(
      code.emit('identical', [code.get(enclosure.selector), constant(BigInt(index + 1))]),
      continuation,
      next,
      next,
    )
  })
  code.emit('rethrow', [code.assume(code.get(thrown), OBJECT)])
  code.thrown()
  code.current = done
}

/** `value` is undef at the end of the body. */
function verifyResult(code: Lowering, value: Instruction): Instruction {
  const { procedure, world } = code
  const type = isGenerator(procedure) ? null : world.returnType(procedure)
  if (!type || type.mask & VOID) return value === undef ? nullValue : value
  if (!isBuiltin(procedure)) return code.emit('verifyReturn', [value, code.calledClass()], procedure)
  if (value === undef || procedure.node?.byRef) return value === undef ? nullValue : value
  // Callers have relied on the declared type, so what is inferred later must be no wider.
  return code.emit('refine', [value], { bound: world.latticeType(type, procedure.file) })
}

const notAReference = 'Only variable references should be returned by reference'
const returnsReference = ({ procedure }: Lowering): boolean => !!procedure.node?.byRef && !isGenerator(procedure)

/** Checks a result, and makes it a reference if the function returns one. */
export function finishResult(code: Lowering, value: Instruction): Instruction {
  const result = verifyResult(code, value)
  if (!returnsReference(code)) return result
  if (!isBuiltin(code.procedure)) noticeUnlessReference(code, result, notAReference)
  return code.emit('toReference', [result])
}

function lowerReturn(code: Lowering, node: Return): void {
  const byReference = returnsReference(code)
  const value = node.value ? (byReference ? lowerReferenceOrValue : lower)(code, node.value) : nullValue
  code.at(node)
  const saved = code.temporary()
  code.set(saved, finishResult(code, value))
  const passesFinally = code.enclosures.some(({ kind }) => kind === 'try')
  const arrive = (): void => {
    const result = passesFinally ? code.assume(code.get(saved)) : code.get(saved)
    // A `finally` block may have changed what the reference holds.
    lowerExit(code, passesFinally && byReference ? verifyResult(code, result) : result)
  }
  leave(code, 0, arrive, saved)
}

function lowerBreak(code: Lowering, node: Statement & { kind: 'Break' | 'Continue' }): void {
  const loops = code.enclosures.filter((enclosure) => enclosure.kind === 'loop')
  const loop = loops[loops.length - (node.depth?.kind === 'Int' ? Number(node.depth.value) : 1)]
  leave(code, code.enclosures.indexOf(loop) + 1, () => code.jump(node.kind === 'Break' ? loop.exit : loop.next))
}

function labelBlock(code: Lowering, name: string): Block {
  if (!code.labels.has(name)) code.labels.set(name, code.openBlock())
  return code.labels.get(name)!
}

function lowerStaticVariable(code: Lowering, { name, value }: StaticVariable): void {
  const { procedure } = code
  const index = capturesOf(procedure).length + summaryOf(procedure).statics.findIndex((one) => one.name === name)
  const address =
    procedure.kind === 'closure'
      ? code.emit('address', [code.field('Closure.variables')], index * valueBytes)
      : code.emit('address', [code.traitStatics ?? meta({ kind: 'statics', procedure })], index * valueBytes)
  const slot: Place = { root: { kind: 'slot', address }, steps: [] }
  const isUnset = (): Instruction => code.is(code.emit('slotValue', [address]), UNDEF)
  code.when(isUnset(), () => {
    const initial = value ? lower(code, value) : nullValue
    // The initializer may have called the function again, and then the inner call's value stands.
    code.when(isUnset(), () => writePlace(code, slot, 'assign', initial))
  })
  writePlace(code, variablePlace(code, name), 'bind', writePlace(code, slot, 'reference'))
}

function lowerGlobal(code: Lowering, node: Expression & { kind: 'Variable' | 'VariableVariable' }): void {
  const name = node.kind === 'Variable' ? constant(node.name) : lowerMemberName(code, node.name)()
  const inTable = (base: Instruction): Place => ({ root: { kind: 'table', base, name: () => name }, steps: [] })
  const reference = writePlace(code, inTable(globals), 'reference')
  writePlace(
    code,
    node.kind === 'Variable' ? variablePlace(code, node.name) : inTable(code.variables()),
    'bind',
    reference,
  )
}

function lowerIf(code: Lowering, first: Statement & { kind: 'If' }): void {
  const done = code.block()
  let rest: Statement[] = [first]
  while (rest.length === 1 && rest[0].kind === 'If') {
    const { condition, consequent, alternate } = rest[0]
    const [yes, no] = [code.block(), code.block()]
    lowerCondition(code, condition, yes, no)
    code.current = yes
    lowerStatements(code, consequent)
    code.jump(done, no)
    rest = alternate ?? []
  }
  lowerStatements(code, rest)
  code.fallInto(done)
}

function lowerStatement(code: Lowering, node: Statement): void {
  const { procedure, world } = code
  code.at(node)
  switch (node.kind) {
    case 'ExpressionStatement':
      discard(code, node.expression)
      return
    case 'Echo':
      for (const value of node.values) code.emit('echo', [lower(code, value)])
      return
    case 'Block':
    case 'Namespace':
    case 'Declare':
      lowerStatements(code, node.body ?? [])
      return
    case 'If':
      lowerIf(code, node)
      return
    case 'While':
    case 'DoWhile':
    case 'For':
      lowerLoop(code, node)
      return
    case 'Foreach':
      lowerForeach(code, node)
      return
    case 'Switch':
      lowerSwitch(code, node)
      return
    case 'Break':
    case 'Continue':
      lowerBreak(code, node)
      return
    case 'Return':
      lowerReturn(code, node)
      return
    case 'Try':
      lowerTry(code, node)
      return
    case 'Goto': {
      const around = summaryOf(procedure).labels.get(node.label)!
      const depth = code.enclosures.findLastIndex((enclosure) => around.includes(enclosure.node)) + 1
      leave(code, depth, () => code.jump(labelBlock(code, node.label)))
      return
    }
    case 'Label':
      code.fallInto(labelBlock(code, node.name))
      lowerPoll(code, node)
      return
    case 'Global':
      for (const variable of node.variables) lowerGlobal(code, variable)
      return
    case 'Static':
      for (const variable of node.variables) lowerStaticVariable(code, variable)
      return
    case 'Unset':
      for (const target of node.targets) writePlace(code, lowerPlace(code, target), 'unset')
      return
    case 'Const':
      for (const { resolved, value } of node.items) {
        const annotations = meta({ kind: 'annotations', attributes: node.attributes, procedure })
        code.emit('declareConstant', [constant(resolved), lowerConstantExpression(code, value), annotations])
      }
      return
    case 'Function': {
      const info = procedure.file.functions.find((candidate) => candidate.node === node)!
      if (!info.topLevel)
        code.emit('declareFunction', [meta({ kind: 'function', procedure: world.functionProcedure(info) })])
      return
    }
    case 'Class':
      lowerClassStatement(code, node)
      return
    case 'Use':
    case 'HaltCompiler':
    case 'Ifdef':
      return
  }
}

export function lowerStatements(code: Lowering, statements: readonly Statement[]): void {
  for (const statement of statements) lowerWithTicks(code, statement, lowerStatement)
}
