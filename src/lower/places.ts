// Lowers what can be written to: variables, elements and properties, and the patterns that destructure into them.
//
// As in PHP, the keys and names along a place are evaluated first, then the value, and only then is anything looked up.

import { arithmeticOps } from '../ir/evaluate.ts'
import {
  constant,
  type Emitter,
  Fetch,
  type Instruction,
  isUpdate,
  nullPointer,
  textOfValue,
  undef,
  type WritePath,
  word,
} from '../ir/ir.ts'
import { superglobals } from '../ir/procedure.ts'
import { ARRAY, FALSE, NULL, OBJECT, REF, typeOf, UNDEF } from '../ir/type.ts'
import type { ArrayLiteral, Binary, Expression, Property } from '../syntax/ast.ts'
import { isCall, lowerCall, lowerPipe } from './calls.ts'
import { delayClass } from './classes.ts'
import { delay, lower, lowerMemberName } from './expressions.ts'
import { globals, type Lowering } from './lowering.ts'
import { isPlainVariable } from './operand-order.ts'

/** `variable` names the plain variable that it reads. */
export type Operand = (() => Instruction) & { readonly variable?: string }

type Root =
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'temporary'; readonly value: Operand }
  /** `written` says how the name was given, if not as a plain variable. */
  | {
      readonly kind: 'table'
      readonly base: Instruction
      readonly name: Operand
      readonly written?: 'computed' | 'global'
    }
  | { readonly kind: 'static'; readonly owner: Operand; readonly name: Operand }
  | { readonly kind: 'slot'; readonly address: Instruction }

export interface Place {
  readonly root: Root
  readonly steps: readonly { readonly kind: WritePath['steps'][number]; readonly key: Operand }[]
}

export const isVariable = (node: Expression, name: string): boolean => node.kind === 'Variable' && node.name === name

export function isPlace(node: Expression): boolean {
  if (node.kind === 'Variable') return node.name !== 'GLOBALS'
  if (node.kind === 'VariableVariable' || node.kind === 'StaticProperty') return !hasNullsafe(node)
  if (node.kind !== 'Index' && node.kind !== 'Property') return false
  const base = node.kind === 'Index' ? node.base : node.object
  return (
    !hasNullsafe(node) && (node.kind === 'Property' || isVariable(base, 'GLOBALS') || isPlace(base) || isCall(base))
  )
}

/** Whether a `?->` further left can cut the whole chain short. */
export function hasNullsafe(node: Expression): boolean {
  if (node.kind === 'Property' || node.kind === 'MethodCall') return node.nullsafe || hasNullsafe(node.object)
  if (node.kind === 'Index') return hasNullsafe(node.base)
  return (
    (node.kind === 'StaticProperty' || node.kind === 'StaticCall') &&
    node.class.kind !== 'Name' &&
    hasNullsafe(node.class)
  )
}

/** Inside its own hook, `$this->name` means the stored value. */
export const isRawAccess = ({ procedure }: Lowering, { object, name }: Property): boolean =>
  isVariable(object, 'this') && name.kind === 'Identifier' && name.name === procedure.hookOf

export function variablePlace(code: Lowering, name: string): Place {
  const table = code.tableOf(name)
  const written = superglobals.has(name) ? 'global' : undefined
  return {
    root: table ? { kind: 'table', base: table, name: () => constant(name), written } : { kind: 'variable', name },
    steps: [],
  }
}

export const temporaryPlace = (value: Instruction): Place => ({
  root: { kind: 'temporary', value: () => value },
  steps: [],
})

export const extend = ({ root, steps }: Place, kind: Place['steps'][number]['kind'], key: Operand): Place => ({
  root,
  steps: [...steps, { kind, key }],
})

export function lowerPlace(code: Lowering, node: Expression): Place {
  const inTable = (base: Instruction, name: Expression): Place => ({
    root: {
      kind: 'table',
      base,
      name: lowerMemberName(code, name),
      written: node.kind === 'Index' ? 'global' : 'computed',
    },
    steps: [],
  })
  switch (node.kind) {
    case 'Variable':
      if (node.name === 'this' || node.name === 'GLOBALS') return temporaryPlace(lower(code, node))
      return variablePlace(code, node.name)
    case 'VariableVariable':
      return inTable(code.variables(), node.name)
    case 'StaticProperty':
      return {
        root: { kind: 'static', owner: delayClass(code, node.class), name: lowerMemberName(code, node.name) },
        steps: [],
      }
    case 'Index':
      if (node.index && isVariable(node.base, 'GLOBALS')) return inTable(globals, node.index)
      return extend(lowerPlace(code, node.base), 'element', node.index ? delay(code, node.index) : () => undef)
    case 'Property': {
      const kind = isRawAccess(code, node) ? 'rawProperty' : 'property'
      return extend(lowerPlace(code, node.object), kind, lowerMemberName(code, node.name))
    }
    default:
      return temporaryPlace(isCall(node) ? lowerCall(code, node) : lower(code, node))
  }
}

/** The value of a variable in SSA form, which may be undef. */
function storedValue(code: Lowering, name: string): Instruction {
  const value = code.get(name)
  return code.usage.referenced.has(name) ? code.emit('deref', [value]) : value
}

/** The value of a variable wherever it lives, which may be undef. */
export function rawValue(code: Lowering, name: string): Instruction {
  const table = code.tableOf(name)
  return table ? code.emit('variable', [table, constant(name)]) : storedValue(code, name)
}

function readRoot(code: Lowering, root: Root, fetch: number): Instruction {
  switch (root.kind) {
    case 'variable':
      return code.emit('defined', [storedValue(code, root.name)], fetch === Fetch.Quiet ? null : root.name)
    case 'temporary':
      return code.emit('deref', [root.value()])
    case 'slot':
      return code.emit('deref', [code.emit('slotValue', [root.address])])
    case 'static':
      return code.emit('staticProperty', [root.owner(), root.name(), code.scope(), word(fetch)])
    case 'table':
      return readFromTable(code, root, root.name(), fetch)
  }
}

const isThis = (code: Lowering, name: Instruction): Instruction => code.emit('identical', [name, constant('this')])

function readFromTable(code: Lowering, root: Root & { kind: 'table' }, name: Instruction, fetch: number): Instruction {
  const stored = (): Instruction => code.emit('variable', [root.base, name])
  const value =
    root.written === 'computed' ? code.choose(isThis(code, name), () => code.thisOrUndef(), stored) : stored()
  if (fetch === Fetch.Quiet) return code.emit('defined', [value], null)
  if (name.op === 'const' && !root.written) return code.emit('defined', [value], name.data as string)
  const subject = constant(root.written === 'global' ? 'Undefined global variable $' : 'Undefined variable $')
  code.when(code.is(value, UNDEF), () => code.emit('raise', [word(2), code.emit('concat', [subject, name])]))
  return code.emit('defined', [value], null)
}

/** Evaluates the name, and raises what a write to the variable itself calls for. */
function prepareTableWrite(
  code: Lowering,
  root: Root & { kind: 'table' },
  { steps }: Place,
  action: WritePath['action'],
): Instruction {
  const name = root.name()
  if (root.written === 'computed' && steps.length === 0 && action === 'assign') {
    code.when(isThis(code, name), () => code.fail('Error', 'Cannot re-assign $this'))
  } else if (root.written === 'global' && isUpdate(action)) {
    code.when(code.is(code.emit('variable', [root.base, name]), UNDEF), () => {
      const empty = readFromTable(code, root, name, Fetch.Read)
      writePlace(code, { root: { ...root, name: () => name }, steps: [] }, 'assign', empty)
    })
  }
  return name
}

export function readPlace(code: Lowering, { root, steps }: Place, fetch: number = Fetch.Read): Instruction {
  return steps.reduce(
    (value, { kind, key }) =>
      kind === 'element'
        ? code.emit('element', [value, key(), word(fetch)])
        : code.emit('property', [value, key(), code.scope(), word(kind === 'rawProperty' ? fetch | Fetch.Raw : fetch)]),
    readRoot(code, root, fetch),
  )
}

/** Replaces a variable in SSA form, even one that holds a reference. */
export function rebind(code: Lowering, name: string, value: Instruction): void {
  const old = code.get(name)
  code.usage.written.add(name)
  code.set(name, value)
  code.show(name, value)
  if (code.usage.placement.mirrored.has(name)) {
    const mirror: Place = { root: { kind: 'table', base: globals, name: () => constant(name) }, steps: [] }
    writePlace(code, mirror, value === undef ? 'unset' : 'assign', value)
  } else if (old !== undef) code.emit('keep', [old])
}

/** A union of arrays cannot throw, so no handler holds on to the old one, and it can grow in place. */
function addInPlace(code: Emitter, old: Instruction, operand: Instruction): Instruction {
  const add = (): Instruction => code.emit('add', [old, operand])
  if (operand.op === 'const' && operand.type.tags !== ARRAY) return add()
  const isArray = (value: Instruction): Instruction => code.emit('isType', [value], ARRAY)
  const asArray = (value: Instruction): Instruction => code.emit('refine', [value], { bound: typeOf(ARRAY) })
  const areArrays = code.choose(
    isArray(operand),
    () => isArray(old),
    () => constant(false),
  )
  return code.choose(areArrays, () => code.emit('arrayUnion', [asArray(old), asArray(operand)]), add)
}

/** The operation that an update applies. `concat` takes printable operands. */
export function applyUpdate(
  code: Emitter,
  action: WritePath['action'],
  old: Instruction,
  operand: Instruction,
): Instruction {
  if (action === 'concat') return code.emit('concat', [code.emit('toText', [old]), code.emit('toPrintable', [operand])])
  if (action === 'add') return addInPlace(code, old, operand)
  if (action === 'preIncrement' || action === 'postIncrement') return code.emit('increment', [old])
  if (action === 'preDecrement' || action === 'postDecrement') return code.emit('decrement', [old])
  return code.emit(action as 'add', [old, operand])
}

export const yieldsOldValue = (action: WritePath['action']): boolean => action.startsWith('post')

/** Does what needs no `write` to a variable in SSA form. */
function writeVariable(
  code: Lowering,
  name: string,
  action: WritePath['action'],
  operand: Instruction,
): Instruction | undefined {
  const { referenced, written } = code.usage
  if (action === 'reference') {
    const reference = code.emit('toReference', [code.get(name)])
    referenced.add(name)
    written.add(name)
    code.set(name, reference)
    code.show(name, reference)
    return reference
  }
  if (action === 'bind') referenced.add(name)
  else if (action !== 'unset' && referenced.has(name)) return undefined
  if (action === 'bind' || action === 'unset' || action === 'assign') {
    rebind(code, name, operand)
    return operand
  }
  const old = code.emit('defined', [code.get(name)], name)
  // An undefined variable is null from here on, even if the operator throws.
  code.set(name, old)
  if (action === 'concat' || action === 'add') code.hide(name)
  const updated = applyUpdate(code, action, old, operand)
  written.add(name)
  code.set(name, updated)
  code.show(name, updated)
  return yieldsOldValue(action) ? old : updated
}

/** Reads a key or the value for a write. If it is an undefined variable, the write warns when it gets to it. */
function readForWrite(code: Lowering, operand: Operand, isKey: boolean, undefinedFlags: Instruction[]): Instruction {
  if (operand.variable === undefined) return operand()
  const value = rawValue(code, operand.variable)
  const isUndefined = code.is(value, UNDEF)
  undefinedFlags.push(isUndefined)
  code.emit('deferUndefined', [isUndefined, constant(operand.variable), word(Number(isKey))])
  return code.emit('defined', [value], null)
}

/** The value to write to a place. A variable is read last, unless the place lies in it or has no step to take first. */
function lowerWritten(code: Lowering, { root, steps }: Place, node: Expression): Instruction | Operand {
  const isLate = steps.length > 1 || steps[0]?.kind === 'element'
  const isRoot = root.kind === 'variable' && isVariable(node, root.name)
  return isLate && !isRoot ? delay(code, node) : lower(code, node)
}

/** Gives the value of the expression, or for `reference` and `bind` the reference. */
export function writePlace(
  code: Lowering,
  place: Place,
  action: WritePath['action'],
  written: Instruction | Operand = undef,
): Instruction {
  const { root, steps } = place
  // This may throw, so it comes before any warning is deferred.
  const owner = root.kind === 'static' ? root.owner() : undef
  const undefinedFlags: Instruction[] = []
  const operand = typeof written === 'function' ? readForWrite(code, written, false, undefinedFlags) : written
  const name = root.kind === 'variable' ? root.name : null
  const isAssigned = steps.length === 0 && (action === 'assign' || action === 'unset')
  if (name !== null && !isAssigned && (steps[0]?.kind ?? 'element') === 'element') code.usage.mutated.add(name)
  const direct = name !== null && steps.length === 0 && writeVariable(code, name, action, operand)
  if (direct) return direct

  const keys = steps.map(({ key }) => {
    if (key.variable !== name || action === 'unset' || steps[0].kind !== 'element')
      return readForWrite(code, key, true, undefinedFlags)
    // In `$a[$a] = 1`, an empty variable has become an array by the time it is read as the key.
    return code.choose(
      code.is(storedValue(code, name), UNDEF | NULL | FALSE),
      () => constant({ entries: new Map() }),
      key,
    )
  })
  let kind: WritePath['root']
  let rootArgs: Instruction[]
  if (root.kind === 'table') [kind, rootArgs] = ['table', [root.base, prepareTableWrite(code, root, place, action)]]
  else if (root.kind === 'static') [kind, rootArgs] = ['static', [owner, root.name()]]
  else if (root.kind === 'slot') [kind, rootArgs] = ['slot', [root.address, undef]]
  else if (steps.length > 0 && steps[0].kind !== 'element') {
    const quiet = action === 'unset' ? steps.length === 1 : !isUpdate(action)
    ;[kind, rootArgs] = ['object', [readRoot(code, root, quiet ? Fetch.Quiet : Fetch.Read), undef]]
  } else [kind, rootArgs] = ['local', [root.kind === 'variable' ? code.get(root.name) : root.value(), undef]]

  const needsScope = kind === 'static' || steps.some((step) => step.kind !== 'element')
  const args = [needsScope ? code.scope() : nullPointer, operand, ...rootArgs, ...keys]
  const isOwnTable = root.kind === 'table' && root.base === code.table
  const variable = kind === 'local' ? name : (isOwnTable && textOfValue(rootArgs[1])) || null
  if (variable !== null) code.hide(variable)
  const write = code.add('write', args, { root: kind, name, steps: steps.map((step) => step.kind), action })
  if (kind === 'local' && name !== null) {
    code.usage.written.add(name)
    code.set(name, write)
  }
  const result = action === 'unset' || action === 'bind' ? operand : code.add('writeResult', [write])
  code.guard(write)
  if (variable !== null) code.show(variable, isOwnTable ? code.emit('variable', rootArgs) : write)
  if (undefinedFlags.length > 0) code.emit('settleUndefined', undefinedFlags)
  return result
}

export const isPipe = (node: Expression): node is Binary => node.kind === 'Binary' && node.operator === '|>'

/** A reference to what an expression names, or its value if it names nothing. */
export function lowerReferenceOrValue(code: Lowering, node: Expression): Instruction {
  if (isVariable(node, 'this')) return code.emit('toReference', [code.thisValue()])
  if (isPipe(node)) return lowerPipe(code, node)
  if (!isPlace(node)) return isCall(node) ? lowerCall(code, node) : lower(code, node)
  const place = lowerPlace(code, node)
  code.at(node)
  return writePlace(code, place, 'reference')
}

export function noticeUnlessReference(code: Lowering, value: Instruction, notice: string): void {
  code.when(code.emit('not', [code.is(value, REF)]), () => code.raise('Notice', notice))
}

/** A call that returns no reference gives a new one, and the notice. */
export function lowerReference(code: Lowering, node: Expression, notice?: string): Instruction {
  const value = lowerReferenceOrValue(code, node)
  if (isPlace(node)) return value
  if (notice) noticeUnlessReference(code, value, notice)
  return code.emit('toReference', [value])
}

export const takesReference = (pattern: ArrayLiteral): boolean =>
  pattern.items.some((item) => item && (item.byRef || (item.value.kind === 'Array' && takesReference(item.value))))

/** `source` is a reference if the pattern takes any. */
export function destructure(code: Lowering, pattern: ArrayLiteral, source: Instruction): void {
  pattern.items.forEach((item, position) => {
    if (!item) return
    const key = item.key ? lower(code, item.key) : constant(BigInt(position))
    code.at(item)
    if (item.byRef || (item.value.kind === 'Array' && takesReference(item.value))) {
      const reference = writePlace(
        code,
        extend(temporaryPlace(source), 'element', () => key),
        'reference',
      )
      if (item.value.kind === 'Array') destructure(code, item.value, reference)
      else writePlace(code, lowerPlace(code, item.value), 'bind', reference)
    } else assign(code, item.value, code.emit('element', [code.emit('deref', [source]), key, word(Fetch.List)]))
  })
}

/** Stores a value that has already been computed. */
export function assign(code: Lowering, target: Expression, value: Instruction): void {
  if (target.kind === 'Array') destructure(code, target, value)
  else writePlace(code, lowerPlace(code, target), 'assign', value)
}

export function lowerAssignment(code: Lowering, node: Expression & { kind: 'Assign' }): Instruction {
  const { target } = node
  if (target.kind !== 'Array') {
    const place = lowerPlace(code, target)
    const value = lowerWritten(code, place, node.value)
    code.at(target.kind === 'Variable' ? node : target)
    return writePlace(code, place, 'assign', value)
  }
  const byReference = takesReference(target)
  const notice = 'Attempting to set reference to non referenceable value'
  const source = byReference ? lowerReference(code, node.value, notice) : lower(code, node.value)
  destructure(code, target, source)
  // Elements that are not taken last to the end. A swap takes them all, and needs no array.
  const takesAll = source.op === 'list' && source.args.length === target.items.filter(Boolean).length
  if (code.world.actual.destructors && !takesAll) code.emit('keep', [source])
  return byReference ? code.emit('deref', [source]) : source
}

export function lowerReferenceAssignment(code: Lowering, node: Expression & { kind: 'AssignRef' }): Instruction {
  const place = lowerPlace(code, node.target)
  if (!isCall(node.value)) {
    const reference = lowerReference(code, node.value)
    code.at(node)
    return code.emit('deref', [writePlace(code, place, 'bind', reference)])
  }
  const value = lowerCall(code, node.value)
  code.at(node)
  return code.choose(
    code.is(value, REF),
    () => code.emit('deref', [writePlace(code, place, 'bind', code.assume(value, REF))]),
    () => {
      code.raise('Notice', 'Only variables should be assigned by reference')
      return writePlace(code, place, 'assign', code.emit('deref', [value]))
    },
  )
}

function lowerCoalescingAssignment(code: Lowering, target: Expression, value: Expression): Instruction {
  const place = lowerPlace(code, target)
  const old = readPlace(code, place, Fetch.Quiet)
  return code.choose(
    code.is(old, NULL),
    () => {
      const assigned = lowerWritten(code, place, value)
      code.at(target)
      return writePlace(code, place, 'assign', assigned)
    },
    () => old,
  )
}

/** `$a .= $a` converts an array or an object only once, unless the variable is a reference. */
function convertBeforeDoubling(code: Lowering, place: Place, name: string): void {
  const value = place.root.kind === 'variable' ? code.get(name) : rawValue(code, name)
  code.when(code.is(value, ARRAY | OBJECT), () =>
    writePlace(code, place, 'assign', code.emit('toText', [code.assume(value)])),
  )
}

export function lowerCompoundAssignment(code: Lowering, node: Expression & { kind: 'CompoundAssign' }): Instruction {
  const { operator, target } = node
  if (operator === '??') return lowerCoalescingAssignment(code, target, node.value)
  const place = lowerPlace(code, target)
  if (operator === '.' && target.kind === 'Variable' && isPlainVariable(target) && isVariable(node.value, target.name))
    convertBeforeDoubling(code, place, target.name)
  const value = lowerWritten(code, place, node.value)
  code.at(node)
  return writePlace(code, place, arithmeticOps[operator] ?? 'concat', value)
}

/** A table's variables as an array. */
export const tableContents = (code: Lowering, table: Instruction): Instruction =>
  code.assume(code.emit('deref', [table]), ARRAY)
