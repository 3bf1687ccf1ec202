// Lowers expressions to instructions, in PHP's order of evaluation.

import { convertedNans } from '../check/literal-value.ts'
import { type Constant, type Key, keyOf } from '../ir/constant.ts'
import { arithmeticOps } from '../ir/evaluate.ts'
import { type Block, constant, Fetch, type Instruction, meta, nullPointer, nullValue, undef, word } from '../ir/ir.ts'
import { capturesOf, isNamedAfterPath, qualifiedName } from '../ir/procedure.ts'
import { MIXED, NULL, OBJECT, STRING, UNDEF } from '../ir/type.ts'
import type {
  ArrayItem,
  ArrayLiteral,
  Binary,
  CastType,
  Expression,
  FunctionLike,
  MagicConstant,
  Match,
  MemberName,
  Yield,
} from '../syntax/ast.ts'
import { Modifier } from '../syntax/ast.ts'
import { literals } from '../thresholds.ts'
import { callBuiltin, isCall, lowerCallLink, lowerPipe } from './calls.ts'
import { lowerClass, lowerInstanceof, nameOfClass, nameOfScope } from './classes.ts'
import { globals, type Lowering } from './lowering.ts'
import { isPlainVariable, swapsOperands } from './operand-order.ts'
import {
  hasNullsafe,
  isPlace,
  isRawAccess,
  isVariable,
  lowerAssignment,
  lowerCompoundAssignment,
  lowerPlace,
  lowerReference,
  lowerReferenceAssignment,
  type Operand,
  rawValue,
  readPlace,
  tableContents,
  variablePlace,
  writePlace,
} from './places.ts'

/** PHP reads a plain variable only when the operator that uses it runs. */
export function delay(code: Lowering, node: Expression): Operand {
  if (node.kind === 'Variable')
    return Object.assign(() => lower(code, node), { variable: isPlainVariable(node) ? node.name : undefined })
  const value = lower(code, node)
  return () => value
}

export function lowerMemberName(code: Lowering, node: MemberName): () => Instruction {
  if (node.kind === 'Identifier') return () => constant(node.name)
  if (node.kind === 'String') return () => constant(node.value)
  const value = delay(code, node)
  return () => code.emit('toText', [value()])
}

/** Lowers a chain of accesses as a whole, giving `skipped` if a `?->` in it meets null. */
export function lowerChain(
  code: Lowering,
  node: Expression,
  skipped: Instruction,
  chain: () => Instruction,
): Instruction {
  if (!hasNullsafe(node)) return chain()
  const outer = code.shortCircuit
  const result = code.temporary()
  const [shortCircuit, done] = [code.block(), code.block()]
  code.shortCircuit = shortCircuit
  code.set(result, chain())
  code.shortCircuit = outer
  code.jump(done, shortCircuit)
  code.set(result, skipped)
  code.fallInto(done)
  return code.get(result)
}

type Access = Expression & { kind: 'Index' | 'Property' }

/** What stands left of `->` or `?->`. */
export function delayReceiver(
  code: Lowering,
  node: { object: Expression; nullsafe: boolean },
  fetch: number = Fetch.Read,
): () => Instruction {
  const delayed = delayBase(code, node.object, fetch)
  if (!node.nullsafe) return delayed
  const [object, present] = [delayed(), code.block()]
  code.branch(code.is(object, NULL), code.shortCircuit!, present, present)
  return () => object
}

const delayBase = (code: Lowering, node: Expression, fetch: number): (() => Instruction) =>
  isVariable(node, 'this') ? () => code.thisValue() : delayLink(code, node, fetch)

/** The container and key of an element, or the object and name of a property. */
function delayAccess(code: Lowering, node: Access, fetch: number): () => Instruction[] {
  if (node.kind === 'Index') {
    const base = delayBase(code, node.base, fetch)
    const key = node.index ? delay(code, node.index) : () => code.fail('Error', 'Cannot use [] for reading')
    return () => {
      const args = [base(), key()]
      code.at(node.index ?? node)
      return args
    }
  }
  const object = delayReceiver(code, node, fetch)
  const name = lowerMemberName(code, node.name)
  return () => {
    const args = [object(), name()]
    code.at(node.name)
    if (code.inConstantExpression) code.emit('requireEnum', [args[0]])
    return [...args, code.scope(), word(isRawAccess(code, node) ? fetch | Fetch.Raw : fetch)]
  }
}

const isGlobalsElement = (node: Expression): boolean => node.kind === 'Index' && isVariable(node.base, 'GLOBALS')

/** PHP evaluates all the keys and names along a chain before it fetches anything, which the result then does. */
function delayLink(code: Lowering, node: Expression, fetch: number): () => Instruction {
  if (node.kind === 'Property' || (node.kind === 'Index' && !isGlobalsElement(node))) {
    const args = delayAccess(code, node, fetch)
    return () =>
      node.kind === 'Property' ? code.emit('property', args()) : code.emit('element', [...args(), word(fetch)])
  }
  if (isVariable(node, 'GLOBALS')) return () => tableContents(code, globals)
  if (isVariable(node, 'this'))
    return () => (fetch === Fetch.Quiet ? code.emit('defined', [code.thisOrUndef()], null) : code.thisValue())
  if (node.kind !== 'StaticProperty' && !isPlace(node)) {
    const value = isCall(node) ? code.emit('deref', [lowerCallLink(code, node)]) : lower(code, node)
    return () => value
  }
  const place = lowerPlace(code, node)
  return () => {
    code.at(node)
    return readPlace(code, place, fetch)
  }
}

/** Lowers one link of a chain, inside the short circuit of the whole. */
export const lowerLink = (code: Lowering, node: Expression, fetch: number = Fetch.Read): Instruction =>
  delayLink(code, node, fetch)()

/** The value of a constant, or a default. */
export function lowerConstantExpression(code: Lowering, node: Expression): Instruction {
  const outer = code.inConstantExpression
  code.inConstantExpression = true
  const value = lower(code, node)
  code.inConstantExpression = outer
  return value
}

const lowerQuietly = (code: Lowering, node: Expression): Instruction =>
  lowerChain(code, node, nullValue, () => lowerLink(code, node, Fetch.Quiet))

function lowerPresence(code: Lowering, node: Expression, test: 'isset' | 'empty'): Instruction {
  const isset = test === 'isset'
  return lowerChain(code, node, constant(!isset), () => {
    if (node.kind === 'Property') {
      return code.emit(isset ? 'propertyIsset' : 'propertyEmpty', delayAccess(code, node, Fetch.Quiet)())
    }
    if (node.kind === 'Index' && !isGlobalsElement(node)) {
      return code.emit(isset ? 'elementIsset' : 'elementEmpty', delayAccess(code, node, Fetch.Quiet)())
    }
    const value = lowerLink(code, node, Fetch.Quiet)
    return isset ? code.is(value, MIXED & ~NULL) : code.emit('not', [code.emit('toBool', [value])])
  })
}

/** A NAN that PHP converts while it compiles has become `converted`. */
function operandsOf(
  node: Binary,
  converted: { kind: 'Int'; value: bigint } | { kind: 'String'; value: string },
): Expression[] {
  const nans = convertedNans(node)
  return [node.left, node.right].map((operand) => (nans.includes(operand) ? { ...operand, ...converted } : operand))
}

export function lowerCondition(code: Lowering, node: Expression, yes: Block, no: Block): void {
  const sequence = (first: (next: Block) => void, second: Expression): void => {
    const next = code.block()
    first(next)
    code.current = next
    lowerCondition(code, second, yes, no)
  }
  if (node.kind === 'Unary' && node.operator === '!') lowerCondition(code, node.operand, no, yes)
  else if (node.kind === 'Binary' && (node.operator === '&&' || node.operator === '||')) {
    const [left, right] = operandsOf(node, { kind: 'Int', value: 1n })
    const first = (next: Block): void =>
      node.operator === '&&' ? lowerCondition(code, left, next, no) : lowerCondition(code, left, yes, next)
    sequence(first, right)
  } else if (node.kind === 'Isset' && node.operands.length > 1) {
    const first: Expression = { ...node, operands: node.operands.slice(0, 1) }
    sequence((next) => lowerCondition(code, first, next, no), { ...node, operands: node.operands.slice(1) })
  } else code.branch(code.emit('toBool', [lower(code, node)]), yes, no)
}

const lowerTruth = (code: Lowering, node: Expression): Instruction =>
  code.choose(
    (yes, no) => lowerCondition(code, node, yes, no),
    () => constant(true),
    () => constant(false),
  )

/** `a . b . c` becomes one instruction, though each operand is still converted when PHP would convert it. */
function lowerConcatenation(code: Lowering, node: Binary): Instruction {
  const operands: Expression[] = []
  let leftmost: Expression = node
  while (leftmost.kind === 'Binary' && leftmost.operator === '.') {
    const [left, right] = operandsOf(leftmost, { kind: 'String', value: 'NAN' })
    operands.push(right)
    leftmost = left
  }
  const first = delay(code, leftmost)
  const parts: Instruction[] = []
  for (const operand of operands.reverse()) {
    const next = delay(code, operand)
    for (const value of parts.length === 0 ? [first(), next()] : [next()]) parts.push(code.emit('toPrintable', [value]))
  }
  return code.emit('concat', parts)
}

function lowerBinary(code: Lowering, node: Binary): Instruction {
  const { operator } = node
  if (operator === '.') return lowerConcatenation(code, node)
  if (operator === '&&' || operator === '||') return lowerTruth(code, node)
  if (operator === '|>') return code.emit('deref', [lowerPipe(code, node)])
  if (operator === '??') {
    const value = lowerQuietly(code, node.left)
    return code.choose(
      code.is(value, NULL),
      () => lower(code, node.right),
      () => value,
    )
  }
  const [first, second] = [delay(code, node.left), delay(code, node.right)]
  if (operator === '>' || operator === '>=') {
    // PHP turns these round, and so reads the variable on the right first.
    const operands = [second(), first()]
    code.at(node.right)
    return code.emit(operator === '>' ? 'less' : 'lessOrEqual', operands)
  }
  const [left, right] = [first(), second()]
  code.at(node.right)
  const not = (value: Instruction): Instruction => code.emit('not', [value])
  switch (operator) {
    case '==':
    case '===':
      return code.emit(operator === '==' ? 'equal' : 'identical', [left, right])
    case '!=':
    case '!==':
      return not(code.emit(operator === '!=' ? 'equal' : 'identical', [left, right]))
    case '<':
    case '<=':
      return code.emit(operator === '<' ? 'less' : 'lessOrEqual', [left, right])
    case '<=>':
      return code.emit('compare', [left, right])
    case 'xor':
      return not(code.emit('identical', [code.emit('toBool', [left]), code.emit('toBool', [right])]))
    default:
      return code.emit(arithmeticOps[operator]!, swapsOperands(code, node) ? [right, left] : [left, right])
  }
}

/** A variable that is undefined counts as the empty string, without the deprecation that null gets. */
function delayKey(code: Lowering, node: Expression): Operand {
  const key = delay(code, node)
  const { variable } = key
  if (variable === undefined) return key
  const undefinedKey = (): Instruction => {
    key()
    return constant('')
  }
  return () => code.choose(code.is(rawValue(code, variable), UNDEF), undefinedKey, key)
}

/** A long run of constants becomes data, as if it were spread. That would renumber int keys, so those end a run. */
function withConstantRunsSpread(code: Lowering, node: ArrayLiteral, items: readonly ArrayItem[]): ArrayItem[] {
  const isSpreadable = ({ key, value, byRef, spread }: ArrayItem): boolean =>
    !byRef && !spread && (!key || typeof keyOf(code.evaluate(key)) === 'string') && code.evaluate(value) !== undefined
  const runs: ArrayItem[][] = [[]]
  for (const item of items) {
    if (isSpreadable(item)) runs.at(-1)!.push(item)
    else runs.push([item], [])
  }
  return runs.flatMap((run) =>
    run.length < literals.shortestSpreadRun
      ? run
      : { ...run[0], key: null, spread: true, value: { ...node, items: run } },
  )
}

function lowerArray(code: Lowering, node: ArrayLiteral): Instruction {
  const items = node.items.filter((item) => item !== null)
  if (items.length <= literals.largestDirect && items.every((item) => !item.byRef && !item.spread)) {
    const values = (): Instruction[] => items.map((item) => lower(code, item.value))
    if (items.every((item) => !item.key)) return code.emit('list', values())
    const keys = items.map((item) => (item.key ? keyOf(code.evaluate(item.key)) : undefined))
    const entries = new Map<Key, Constant>(keys.filter((key) => key !== undefined).map((key) => [key, null]))
    if (entries.size === items.length) return code.emit('shape', values(), { entries })
  }
  let array = code.emit('newArray', [word(items.length)])
  for (const item of withConstantRunsSpread(code, node, items)) {
    const key = item.key ? delayKey(code, item.key) : () => undef
    const value = item.byRef ? lowerReference(code, item.value) : lower(code, item.value)
    array = item.spread ? code.emit('arraySpread', [array, value]) : code.emit('arrayAdd', [array, key(), value])
  }
  return array
}

/** Each comparison of a `switch` or `match` reads a variable again, and warns again if it is undefined. */
export function delaySubject(code: Lowering, node: Expression, tests: readonly Expression[]): Operand {
  const read = delay(code, node)
  const { variable } = read
  if (variable === undefined) return read
  const unchanging = tests.every((test) => code.evaluate(test) !== undefined) ? rawValue(code, variable) : undefined
  return () => code.emit('defined', [unchanging ?? rawValue(code, variable)], variable)
}

function lowerMatch(code: Lowering, node: Match): Instruction {
  const tests = node.arms.flatMap(({ conditions }) => conditions ?? [])
  // PHP looks ints and strings up in a table. A constant that it folds while finding that out loses its line.
  const firstOther = tests.find((test) => !/bigint|string/.test(typeof code.evaluate(test)))
  const comparesOnce = !firstOther
  const folded = firstOther?.kind === 'Constant' && code.evaluate(firstOther) !== undefined ? firstOther : undefined
  const computed = comparesOnce || node.subject.kind !== 'Variable' ? lower(code, node.subject) : undefined
  const read = computed ? () => computed : delaySubject(code, node.subject, tests)
  let subject = computed ?? nullValue
  const result = code.temporary()
  const bodies = node.arms.map(() => code.block())
  const done = code.block()
  node.arms.forEach((arm, index) => {
    for (const condition of arm.conditions ?? []) {
      const next = code.block()
      const value = lower(code, condition)
      code.at(condition === folded ? node.subject : condition)
      subject = read()
      code.branch(code.emit('identical', [subject, value]), bodies[index], next, next)
    }
  })
  const otherwise = node.arms.findIndex((arm) => !arm.conditions)
  if (otherwise >= 0) code.jump(bodies[otherwise])
  else {
    code.at(node)
    code.emit('unhandledMatch', [subject])
    code.thrown()
  }
  node.arms.forEach((arm, index) => {
    code.current = bodies[index]
    code.set(result, lower(code, arm.body))
    code.jump(done, done)
  })
  code.current = done
  if (computed && code.world.actual.lifetimes && node.subject.kind !== 'Variable') code.emit('keep', [computed])
  return code.get(result)
}

function lowerClosure(code: Lowering, node: FunctionLike): Instruction {
  const procedure = code.world.closureProcedure(node, code.procedure)
  code.at(node)
  const captures = capturesOf(procedure).map(({ name, byRef }) => {
    const place = variablePlace(code, name)
    if (byRef) return writePlace(code, place, 'reference')
    if (node.kind === 'Closure') return readPlace(code, place)
    // An arrow function leaves a variable that is undefined here undefined in it too.
    return rawValue(code, name)
  })
  if (isNamedAfterPath(procedure)) code.emit('nameClosure', [meta({ kind: 'function', procedure })])
  const object = node.modifiers & Modifier.Static ? nullPointer : code.thisPointer()
  return code.emit('closure', [object, code.scope(), code.calledClass(), ...captures], procedure)
}

export function suspend(code: Lowering): void {
  code.emit('suspend', [], { owned: [], others: [] })
}

function lowerYield(code: Lowering, node: Yield): Instruction {
  const key = node.key ? delay(code, node.key) : () => undef
  let value = nullValue
  if (node.value && code.procedure.node!.byRef) {
    value = lowerReference(code, node.value, 'Only variable references should be yielded by reference')
  } else if (node.value) value = lower(code, node.value)
  const args = [key(), value]
  code.at(node)
  return yieldAndResume(code, 'yield', args)
}

function yieldAndResume(code: Lowering, op: 'yield' | 'yieldFrom', args: Instruction[]): Instruction {
  code.emit(op, [code.emit('generator', []), ...args])
  suspend(code)
  return code.emit('received', [code.emit('generator', [])])
}

function lowerMagicConstant(code: Lowering, { name }: MagicConstant): Instruction {
  const { procedure } = code
  if (name === '__CLASS__') return nameOfScope(code)
  if (name === '__FILE__' || name === '__DIR__') {
    return code.emit(name === '__FILE__' ? 'filePath' : 'fileDirectory', [meta({ kind: 'file', file: procedure.file })])
  }
  if (procedure.kind !== 'closure') return constant(name === '__METHOD__' ? qualifiedName(procedure) : procedure.name)
  return code.emit('functionName', [meta({ kind: 'function', procedure })])
}

const casts = {
  int: 'toInt',
  float: 'toFloat',
  string: 'toText',
  bool: 'toBool',
  array: 'toArray',
  object: 'toObject',
} as const satisfies Partial<Record<CastType, string>>

function lowerClassConstant(code: Lowering, node: Expression & { kind: 'ClassConstant' }): Instruction {
  const owner = lowerClass(code, node.class)
  const name = node.name.kind === 'Identifier' ? constant(node.name.name) : lower(code, node.name)
  code.at(node)
  // A constant expression names the class as it is written.
  const isOwn = code.procedure.kind === 'initializer' && node.class.kind === 'Name' && node.class.text === 'self'
  const scope = isOwn ? code.world.known(code.knownScope) : null
  if (scope?.complete && node.name.kind === 'Identifier' && !scope.findConstant(node.name.name)) {
    return code.fail('Error', `Undefined constant self::${node.name.name}`)
  }
  const checked = node.name.kind === 'Identifier' ? name : code.emit('constantName', [name])
  return code.emit('classConstant', [owner, checked, code.scope()])
}

/** The variables, `$this` and the classes that a file or an `eval` runs with. */
function surroundings(code: Lowering): Instruction[] {
  // The globals that other code can reach are in the table already.
  return [code.isEntry ? globals : code.variables(), code.thisPointer(), code.scope(), code.calledClass()]
}

function lowerEval(code: Lowering, text: Instruction): Instruction {
  if (!code.world.program.loadsCode)
    return code.fail('Error', 'eval() needs the interpreter: build with --interpreter always')
  return code.emit('eval', [text, ...surroundings(code)])
}

function lowerInclude(code: Lowering, node: Expression & { kind: 'Include' }): Instruction {
  const path = lower(code, node.path)
  const flags = (node.type.endsWith('_once') ? 1 : 0) | (node.type.startsWith('require') ? 2 : 0)
  code.at(node)
  return code.emit('include', [path, word(flags), ...surroundings(code)])
}

const interpolate = (code: Lowering, parts: readonly Expression[]): Instruction =>
  code.emit(
    'concat',
    parts.map((part) => code.emit('toPrintable', [lower(code, part)])),
  )

export function lower(code: Lowering, node: Expression): Instruction {
  const known =
    node.kind === 'Binary' || node.kind === 'Ternary' || node.kind === 'Index' ? undefined : code.evaluate(node)
  if (known !== undefined) return constant(known)
  const after = (operand: Expression): Instruction => {
    const value = lower(code, operand)
    code.at(node)
    return value
  }
  switch (node.kind) {
    case 'Int':
    case 'Float':
    case 'String':
      return constant(node.value)
    case 'Variable':
    case 'VariableVariable':
    case 'Index':
    case 'Property':
    case 'StaticProperty':
    case 'Call':
    case 'MethodCall':
    case 'StaticCall':
    case 'New':
      return lowerChain(code, node, nullValue, () => lowerLink(code, node))
    case 'Interpolation':
      return interpolate(code, node.parts)
    case 'ShellExec':
      return callBuiltin(code, 'shell_exec', [interpolate(code, node.parts)])
    case 'Constant':
      code.at(node)
      return code.emit('constant', [code.lookUp('constantName', node.name)])
    case 'MagicConstant':
      return lowerMagicConstant(code, node)
    case 'ClassConstant':
      return lowerClassConstant(code, node)
    case 'ClassName':
      if (node.class.kind === 'Name') return nameOfClass(code, lowerClass(code, node.class, true))
      return code.assume(code.emit('classNameOf', [after(node.class)]), STRING)
    case 'Array':
      return lowerArray(code, node)
    case 'Binary':
      return lowerBinary(code, node)
    case 'Unary':
      if (node.operator === '!') return code.emit('not', [code.emit('toBool', [after(node.operand)])])
      if (node.operator === '~') return code.emit('bitNot', [after(node.operand)])
      return code.emit('multiply', [after(node.operand), constant(node.operator === '-' ? -1n : 1n)])
    case 'Update': {
      const place = lowerPlace(code, node.target)
      code.at(node)
      return writePlace(
        code,
        place,
        `${node.prefix ? 'pre' : 'post'}${node.operator === '++' ? 'Increment' : 'Decrement'}`,
      )
    }
    case 'Assign':
      return lowerAssignment(code, node)
    case 'AssignRef':
      return lowerReferenceAssignment(code, node)
    case 'CompoundAssign':
      return lowerCompoundAssignment(code, node)
    case 'Ternary': {
      const { condition, consequent } = node
      const otherwise = (): Instruction => lower(code, node.alternate)
      if (consequent) {
        return code.choose(
          (yes, no) => lowerCondition(code, condition, yes, no),
          () => lower(code, consequent),
          otherwise,
        )
      }
      const value = lower(code, condition)
      return code.choose(code.emit('toBool', [value]), () => value, otherwise)
    }
    case 'Cast':
      if (node.type === 'void' || node.type === 'unset') return after(node.operand)
      return code.emit(casts[node.type], [after(node.operand)])
    case 'Instanceof':
      return lowerInstanceof(code, node)
    case 'Isset':
      return node.operands.length > 1 ? lowerTruth(code, node) : lowerPresence(code, node.operands[0], 'isset')
    case 'Empty':
      return lowerPresence(code, node.operand, 'empty')
    case 'Silence': {
      const saved = code.emit('beginSilence', [])
      const restore = (): void => void code.emit('endSilence', [saved])
      const value = code.protect(() => lower(code, node.operand), restore)
      restore()
      return value
    }
    case 'Clone':
      return code.assume(code.emit('clone', [after(node.operand), code.scope()]), OBJECT)
    case 'Print':
      code.emit('echo', [after(node.operand)])
      return constant(1n)
    case 'Throw':
      code.emit('throw', [after(node.operand)])
      return code.thrown()
    case 'Eval':
      return lowerEval(code, after(node.operand))
    case 'Yield':
      return lowerYield(code, node)
    case 'YieldFrom':
      return yieldAndResume(code, 'yieldFrom', [after(node.operand)])
    case 'Include':
      return lowerInclude(code, node)
    case 'Match':
      return lowerMatch(code, node)
    case 'Closure':
    case 'ArrowFunction':
      return lowerClosure(code, node)
  }
}
