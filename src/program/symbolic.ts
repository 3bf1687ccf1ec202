// Evaluates expressions before the program runs, to learn which paths and class names they can give.
//
// The answer decides only which files are compiled in; the expression itself still runs. So it errs towards more:
// a variable or property holds whatever is assigned to it anywhere in its function or class.

import type {
  ArrayLiteral,
  Binary,
  Call,
  ClassDeclaration,
  ClassReference,
  Expression,
  FunctionLike,
  MethodCall,
  Name,
  Node,
  StaticCall,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { remember } from './collections.ts'
import type { Declarations, DeclaredClass } from './declarations.ts'
import { isRelativeClassName } from './names.ts'
import { candidateNames, type ProgramFile } from './program.ts'
import { symbolicFunctions } from './symbolic-functions.ts'
import {
  combine,
  commonTruth,
  concatenate,
  elementsOf,
  hole,
  isExact,
  isTable,
  matcher,
  textOf,
  truthOf,
  union,
  unknown,
  type Value,
  type Values,
} from './symbolic-values.ts'
import { calleeName, globalNamed } from './syntax-queries.ts'
import { type Place, type Use, usageOf } from './usage.ts'
import { writesToProperties, writesToVariables } from './writes.ts'

export interface Routine {
  readonly node: FunctionLike
  readonly place: Place
}

/** What differs between asking about an expression where it stands and running an autoloader step by step. */
export interface Frame {
  readonly place: Place
  variable(name: string): Values
  /** Takes over an expression that has effects, or leaves it by giving undefined. */
  perform?(node: Expression): Values | undefined
}

export const placeIn = (file: ProgramFile, owner: ClassDeclaration | null, node: FunctionLike | null): Place => ({
  file,
  class: owner,
  function: node,
  outer: null,
  guarded: false,
  caught: false,
})

const knownConstants = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['directory_separator', '/'],
  ['path_separator', ':'],
])

function compare(operator: string, left: Value, right: Value): Value {
  const isKnown = (value: Value): boolean => value !== undefined && (typeof value !== 'string' || isExact(value))
  if (!isKnown(left) || !isKnown(right) || (isTable(left) && isTable(right))) return undefined
  if (operator === '===' || operator === '!==') return (left === right) === (operator === '===')
  if (typeof left !== typeof right) return undefined
  if (operator === '==' || operator === '!=') return (left === right) === (operator === '==')
  if (typeof left !== 'number' || typeof right !== 'number') return undefined
  const results = { '<': left < right, '<=': left <= right, '>': left > right, '>=': left >= right }
  return ({ ...results, '+': left + right, '-': left - right } as Record<string, Value>)[operator]
}

function elementAt(table: Value, key: Value): Values {
  if (!isTable(table)) return unknown
  const text = textOf(key)
  if (!text.includes(hole)) return union(table.entries.get(text) ?? [null], table.rest)
  const matches = matcher(text)
  return [...[...table.entries].flatMap(([name, values]) => (matches(name) ? values : [])), ...table.rest, null]
}

export class Evaluator {
  readonly declarations: Declarations
  readonly #pathOf: (file: ProgramFile) => string
  /** The values of variables, constants and properties. One that depends on itself finds `unknown` here. */
  readonly #known = new Map<object, Values>()

  /** `pathOf` gives `__FILE__`. */
  constructor(declarations: Declarations, pathOf: (file: ProgramFile) => string) {
    this.declarations = declarations
    this.#pathOf = pathOf
  }

  /** Newly found files may declare what was unknown. */
  forget(): void {
    this.#known.clear()
  }

  at({ node, place }: Use<Expression>): Values {
    return this.evaluate(node, this.frameAt(place))
  }

  frameAt(place: Place): Frame {
    return { place, variable: (name) => this.#variable(name, place) }
  }

  evaluate(node: Expression, frame: Frame): Values {
    const performed = frame.perform?.(node)
    if (performed) return performed
    const evaluate = (operand: Expression): Values => this.evaluate(operand, frame)
    switch (node.kind) {
      case 'String':
        return [node.value]
      case 'Int':
        return [Number(node.value)]
      case 'Interpolation':
        return node.parts.map(evaluate).reduce(concatenate, [''])
      case 'MagicConstant':
        return [this.#magicConstant(node.name, frame.place)]
      case 'Constant':
        return this.#constant(node.name)
      case 'Variable':
        return frame.variable(node.name)
      case 'Array':
        return [this.#table(node, frame)]
      case 'Index': {
        const global = globalNamed(node)
        if (global !== undefined) return this.#global(global)
        const keys = node.index ? evaluate(node.index) : unknown
        return union(...evaluate(node.base).flatMap((table) => keys.map((key) => elementAt(table, key))))
      }
      case 'Binary':
        return this.#binary(node, frame)
      case 'Unary':
        return combine([evaluate(node.operand)], (value) => {
          if (node.operator === '-' && typeof value === 'number') return -value
          return node.operator === '!' && truthOf(value) !== undefined ? !truthOf(value) : undefined
        })
      case 'Ternary': {
        const condition = evaluate(node.condition)
        const truth = commonTruth(condition)
        const consequent = truth === false ? [] : node.consequent ? evaluate(node.consequent) : condition
        return union(consequent, truth === true ? [] : evaluate(node.alternate))
      }
      case 'Match':
        return union(...node.arms.map((arm) => evaluate(arm.body)))
      case 'Isset':
        return combine(node.operands.map(evaluate), (...values) =>
          values.includes(null) ? false : values.includes(undefined) ? undefined : true,
        )
      case 'Assign':
        return evaluate(node.value)
      case 'Silence':
        return evaluate(node.operand)
      case 'Cast':
        return node.type === 'string' ? evaluate(node.operand).map(textOf) : unknown
      case 'ClassName':
        return [this.#className(node.class, frame.place)]
      case 'ClassConstant':
      case 'StaticProperty':
        if (node.name.kind !== 'Identifier') return unknown
        return this.#member(this.#className(node.class, frame.place), node.name.name, node.kind === 'ClassConstant')
      case 'Property':
        if (node.name.kind !== 'Identifier' || !isThis(node.object)) return unknown
        return this.#member(frame.place.class?.resolved, node.name.name, false)
      case 'Call':
        return this.#call(node, frame)
      case 'MethodCall':
      case 'StaticCall':
        return this.#result(this.routineCalled(node, frame.place))
      default:
        return unknown
    }
  }

  /** The user function or method that a call names, where that takes no knowledge of types. */
  routineCalled(node: Call | MethodCall | StaticCall, place: Place): Routine | undefined {
    if (node.kind === 'Call') {
      const names = node.callee.kind === 'Name' ? candidateNames(node.callee) : []
      return names.map((name) => this.function(name)).find(Boolean)
    }
    if (node.name.kind !== 'Identifier') return undefined
    if (node.kind === 'StaticCall') return this.method(this.#className(node.class, place), node.name.name)
    return isThis(node.object) ? this.method(place.class?.resolved, node.name.name) : undefined
  }

  function(name: string): Routine | undefined {
    if (this.declarations.builtins.provides('function', name)) return undefined
    const [info] = this.declarations.functions(name)
    return info && { node: info.node, place: placeIn(info.file, null, info.node) }
  }

  method(className: string | undefined, name: string): Routine | undefined {
    for (const { node: owner, file } of this.#lineage(className)) {
      const node = owner.members.find(
        (member) => member.kind === 'Method' && lowerCase(member.name) === lowerCase(name),
      )
      if (node?.kind === 'Method') return { node, place: placeIn(file, owner, node) }
    }
    return undefined
  }

  #lineage(name: string | undefined): DeclaredClass[] {
    const names = new Set(name ? [name] : [])
    const classes: DeclaredClass[] = []
    for (const next of names) {
      if (this.declarations.builtins.provides('class', next)) continue
      for (const declared of this.declarations.classes(next)) {
        classes.push(declared)
        for (const supertype of [declared.node.parent, ...declared.node.interfaces]) {
          if (supertype) names.add(supertype.resolved)
        }
      }
    }
    return classes
  }

  #once(key: object, compute: () => Values): Values {
    return remember(this.#known, key, () => {
      this.#known.set(key, unknown)
      return compute()
    })
  }

  #magicConstant(name: string, { file, class: owner }: Place): Value {
    const path = this.#pathOf(file)
    if (name === '__DIR__') return path.slice(0, path.lastIndexOf('/'))
    if (name === '__FILE__') return path
    return name === '__CLASS__' && owner?.type === 'class' ? owner.resolved : undefined
  }

  #className(node: ClassReference, place: Place): string | undefined {
    if (node.kind !== 'Name') return undefined
    if (!isRelativeClassName(node.resolved)) return node.resolved
    return lowerCase(node.resolved) === 'parent' ? place.class?.parent?.resolved : place.class?.resolved
  }

  #constant(name: Name): Values {
    const key = lowerCase(name.fallback ?? name.resolved)
    if (knownConstants.has(key)) return [knownConstants.get(key)]
    const candidates = candidateNames(name).map((text) => this.declarations.constants(text))
    const values = (candidates.find((found) => found.length > 0) ?? []).map(({ value, file }) =>
      this.#once(value, () => this.at({ node: value, place: placeIn(file, null, null) })),
    )
    return values.length > 0 ? union(...values) : unknown
  }

  #member(className: string | undefined, name: string, isConstant: boolean): Values {
    for (const { node: owner, file } of this.#lineage(className)) {
      const kind = isConstant ? 'ClassConstantDeclaration' : 'PropertyDeclaration'
      const node = owner.members.find((member) => member.kind === kind && member.name === name)
      const place = placeIn(file, owner, null)
      if (node?.kind === 'ClassConstantDeclaration') return this.#once(node, () => this.at({ node: node.value, place }))
      if (node?.kind !== 'PropertyDeclaration') continue
      return this.#once(node, () => {
        let values = node.default ? this.at({ node: node.default, place }) : []
        for (const { method, write } of writesToProperties(owner).get(name) ?? []) {
          values = this.#afterWrite(values, name, write, placeIn(file, owner, method))
        }
        return values.length > 0 ? values : unknown
      })
    }
    return unknown
  }

  #variable(name: string, place: Place): Values {
    const writes = writesToVariables(place.function ?? place.file.script).get(name)
    if (!writes && !place.function) return this.#global(name)
    if (!writes) {
      return place.function?.kind === 'ArrowFunction' && place.outer ? this.#variable(name, place.outer) : unknown
    }
    return this.#once(writes, () =>
      writes.reduce((values: Values, write) => this.#afterWrite(values, name, write, place), []),
    )
  }

  /** What any file may have left in a global. */
  #global(name: string): Values {
    const writes = this.declarations.files.flatMap((file) => usageOf(file).globalWrites.get(name) ?? [])
    return union(unknown, ...writes.map((write) => this.#once(write, () => this.at(write))))
  }

  #afterWrite(before: Values, name: string, write: Node, place: Place): Values {
    const evaluate = (node: Expression): Values => this.at({ node, place })
    switch (write.kind) {
      case 'Assign':
      case 'CompoundAssign': {
        const value = evaluate(write.value)
        if (write.target.kind === 'Index') return union(before, [{ entries: new Map(), rest: value }])
        if (write.kind === 'Assign' || write.operator === '??') return union(before, value)
        return union(before, write.operator === '.' ? concatenate(before.length ? before : unknown, value) : unknown)
      }
      case 'Foreach': {
        const isValue = write.value.kind === 'Variable' && write.value.name === name
        const tables = evaluate(write.subject).map((table): Values => {
          if (!isTable(table)) return unknown
          return isValue ? elementsOf(table) : [...table.entries.keys(), ...(table.rest.length > 0 ? unknown : [])]
        })
        const values = union(before, ...tables)
        return values.length > 0 ? values : unknown
      }
      case 'StaticVariable':
        return union(before, write.value ? evaluate(write.value) : [null])
      case 'ClosureUse':
        return place.outer ? this.#variable(name, place.outer) : unknown
      case 'Global':
        return place.function ? this.#variable(name, placeIn(place.file, null, null)) : unknown
      case 'Parameter':
        return union(unknown, write.default ? evaluate(write.default) : [])
      default:
        return unknown
    }
  }

  #table(node: ArrayLiteral, frame: Frame): Value {
    const entries = new Map<string, Values>()
    const rest: Value[] = []
    let next = 0
    for (const item of node.items) {
      if (!item) continue
      const values = this.evaluate(item.value, frame)
      const keys = item.key ? this.evaluate(item.key, frame).map(textOf) : [String(next++)]
      if (item.spread) rest.push(...values.flatMap((value) => (isTable(value) ? elementsOf(value) : unknown)))
      else if (keys.length === 1 && isExact(keys[0])) entries.set(keys[0], values)
      else rest.push(...values)
    }
    return { entries, rest }
  }

  #binary({ operator, left, right }: Binary, frame: Frame): Values {
    const first = this.evaluate(left, frame)
    if (operator === '&&' || operator === '||') {
      const [truth, decisive] = [commonTruth(first), operator === '||']
      if (truth === decisive) return [decisive]
      const second = commonTruth(this.evaluate(right, frame))
      return [second === decisive || truth !== undefined ? second : undefined]
    }
    if (operator === '??') {
      const present = first.filter((value) => value !== null)
      return present.length < first.length || first.includes(undefined)
        ? union(present, this.evaluate(right, frame))
        : first
    }
    const second = this.evaluate(right, frame)
    return operator === '.' ? concatenate(first, second) : combine([first, second], (a, b) => compare(operator, a, b))
  }

  #call(node: Call, frame: Frame): Values {
    const operation = symbolicFunctions.get(calleeName(node) ?? '')
    if (!operation) return this.#result(this.routineCalled(node, frame.place))
    if (node.args.some((argument) => argument.spread || argument.name !== null)) return unknown
    const operands = node.args.map((argument) => this.evaluate(argument.value, frame))
    return combine(operands, operation)
  }

  /** Only a body that is one `return` is followed: that is how a helper that gives a folder is written. */
  #result(routine: Routine | undefined): Values {
    const [statement] = routine?.node.body ?? []
    const value = statement?.kind === 'Return' && statement.value
    return routine && value ? this.#once(value, () => this.at({ node: value, place: routine.place })) : unknown
  }
}

export const isThis = (node: Expression): boolean => node.kind === 'Variable' && node.name === 'this'
