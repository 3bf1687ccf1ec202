// Runs the functions given to `spl_autoload_register` at build time, to learn which file each would load for a class.
//
// Where a condition is unknown both ways are taken, so the answer covers whatever the real run can do.

import type { Call, Expression, Foreach, FunctionLike, Statement } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { withoutLeadingBackslash } from './names.ts'
import { type Evaluator, type Frame, isThis, type Routine } from './symbolic.ts'
import {
  commonTruth,
  concatenate,
  hole,
  isExact,
  isTable,
  textOf,
  union,
  unknown,
  type Values,
} from './symbolic-values.ts'
import { calleeName, forEachDescendant } from './syntax-queries.ts'
import type { Place, Use } from './usage.ts'

/** `default` is PHP's own `spl_autoload`; nothing is known of an `opaque` one. */
export type Rule = Routine | 'default' | 'opaque'

/** A path that a rule includes, which may have holes. */
export interface Attempt {
  readonly path: string
  readonly place: Place
}

type Outcome = 'next' | 'continue' | 'break' | 'return'

const fileTests = new Set(['file_exists', 'is_file', 'is_readable'])
const maxCallDepth = 6
const maxIterations = 16
/** In statements. A rule may build a large table once, but then has little to do for each class. */
const allowance = { atFirst: 200_000, forEachClass: 300 }

function assignedValue(name: string, { function: scope, file }: Place): Expression | undefined {
  let value: Expression | undefined
  forEachDescendant(scope ?? file.script, (node) => {
    if (node.kind === 'Assign' && node.target.kind === 'Variable' && node.target.name === name) value ??= node.value
  })
  return value
}

function callableAt(callable: Expression, place: Place, evaluator: Evaluator): Routine | undefined {
  const written = (node: Expression): Expression =>
    (node.kind === 'Variable' && assignedValue(node.name, place)) || node
  const textAt = (node: Expression): string =>
    withoutLeadingBackslash(evaluator.at({ node, place }).find(isExact) ?? '')
  const node = written(callable)
  if (node.kind === 'Closure' || node.kind === 'ArrowFunction') {
    return { node, place: { ...place, function: node, outer: place } }
  }
  if ('firstClassCallable' in node && node.firstClassCallable && node.kind !== 'New') {
    return evaluator.routineCalled(node, place)
  }
  if (node.kind !== 'Array') {
    const [name, method] = textAt(node).split('::')
    return method ? evaluator.method(name, method) : evaluator.function(name)
  }
  const [target, method] = node.items.map((item) => item && written(item.value))
  if (!target || !method) return undefined
  const created = target.kind === 'New' && target.class.kind === 'Name' ? target.class : undefined
  const className = isThis(target)
    ? place.class?.resolved
    : textAt(created ? { ...created, kind: 'ClassName', class: created } : target)
  return evaluator.method(className, textAt(method))
}

/** Undefined if the callable is not known, perhaps because its file has not been found yet. */
export function ruleOf({ node, place }: Use<Call>, evaluator: Evaluator): Rule | undefined {
  const callable = node.args.find(({ name }) => name === null || name === 'callback')?.value
  if (
    !callable ||
    evaluator.at({ node: callable, place }).some((value) => value === null || value === 'spl_autoload')
  ) {
    return 'default'
  }
  return callableAt(callable, place, evaluator)
}

export class RuleRunner {
  readonly evaluator: Evaluator
  readonly fileExists: (attempt: Attempt) => boolean
  /** The functions that have run as part of a rule. What they include depends on the class that is asked for. */
  readonly loaders = new Set<FunctionLike>()
  /** Static variables last from one class to the next, as they do in PHP, so a class map is built once. */
  readonly statics = new Map<object, Values>()
  readonly #allowances = new Map<FunctionLike, number>()
  attempts: Attempt[] = []
  statementCount = 0

  constructor(evaluator: Evaluator, fileExists: (attempt: Attempt) => boolean) {
    this.evaluator = evaluator
    this.fileExists = fileExists
  }

  /** `className` may have holes. A rule that has proved too costly to follow may include any file. */
  run(routine: Routine, className: string): Attempt[] {
    const left = this.#allowances.get(routine.node) ?? allowance.atFirst
    if (left < 0) return [{ path: hole, place: routine.place }]
    this.attempts = []
    this.statementCount = 0
    new Activation(this, routine, 0).call([[className]])
    this.#allowances.set(routine.node, left + allowance.forEachClass - this.statementCount)
    return this.attempts
  }
}

export const defaultRulePaths = (className: string): string[] =>
  ['.inc', '.php'].map((extension) => lowerCase(className).replaceAll('\\', '/') + extension)

class Activation implements Frame {
  readonly place: Place
  readonly #runner: RuleRunner
  readonly #node: FunctionLike
  readonly #depth: number
  readonly #statics = new Map<string, object>()
  #variables = new Map<string, Values>()
  #returned: Values = []

  constructor(runner: RuleRunner, { node, place }: Routine, depth: number) {
    this.#runner = runner
    this.#node = node
    this.#depth = depth
    this.place = place
  }

  call(args: readonly Values[]): Values {
    this.#runner.loaders.add(this.#node)
    this.#node.params.forEach((parameter, index) => {
      this.#variables.set(parameter.name, args[index] ?? (parameter.default ? this.#value(parameter.default) : unknown))
    })
    const outcome = this.#runAll(this.#node.body ?? [])
    for (const [name, key] of this.#statics) this.#runner.statics.set(key, this.variable(name))
    return outcome === 'return' ? this.#returned : union(this.#returned, [null])
  }

  variable(name: string): Values {
    return this.#variables.get(name) ?? this.#runner.evaluator.frameAt(this.place).variable(name)
  }

  perform(node: Expression): Values | undefined {
    switch (node.kind) {
      case 'Include':
        for (const path of this.#value(node.path)) {
          if (path !== null && path !== false) this.#runner.attempts.push({ path: textOf(path), place: this.place })
        }
        return unknown
      case 'Assign':
        return this.#assign(node.target, this.#value(node.value))
      case 'CompoundAssign': {
        const { operator, target, value, start, end, line } = node
        if (operator === '.') return this.#assign(target, concatenate(this.#value(target), this.#value(value)))
        return this.#assign(
          target,
          this.#value({ kind: 'Binary', operator, left: target, right: value, start, end, line }),
        )
      }
      case 'Update':
        return this.#assign(node.target, unknown)
      case 'Call':
      case 'MethodCall':
      case 'StaticCall': {
        const args = (): Values[] => node.args.map((argument) => this.#value(argument.value))
        if (node.kind === 'Call' && fileTests.has(calleeName(node) ?? '')) {
          const { place } = this
          return union(
            (args()[0] ?? unknown).map((path) =>
              isExact(path) ? this.#runner.fileExists({ path, place }) : undefined,
            ),
          )
        }
        const routine = this.#runner.evaluator.routineCalled(node, this.place)
        if (!routine) {
          // What is called through a value or on another object may include any file.
          const isOpaque = node.kind === 'MethodCall' || (node.kind === 'Call' && node.callee.kind !== 'Name')
          if (isOpaque && node.args.length > 0) this.#runner.attempts.push({ path: hole, place: this.place })
          return undefined
        }
        return this.#depth < maxCallDepth
          ? new Activation(this.#runner, routine, this.#depth + 1).call(args())
          : unknown
      }
      default:
        return undefined
    }
  }

  #value(node: Expression): Values {
    return this.#runner.evaluator.evaluate(node, this)
  }

  #assign(target: Expression, values: Values): Values {
    if (target.kind === 'Variable') this.#variables.set(target.name, values)
    else if (target.kind === 'Index') this.#assign(target.base, unknown)
    else if (target.kind === 'Array') for (const item of target.items) if (item) this.#assign(item.value, unknown)
    return values
  }

  #runAll(statements: readonly Statement[]): Outcome {
    for (const statement of statements) {
      const outcome = this.#run(statement)
      if (outcome !== 'next') return outcome
    }
    return 'next'
  }

  #run(node: Statement): Outcome {
    this.#runner.statementCount++
    switch (node.kind) {
      case 'ExpressionStatement':
        this.#value(node.expression)
        return node.expression.kind === 'Throw' ? 'return' : 'next'
      case 'Return':
        this.#returned = union(this.#returned, node.value ? this.#value(node.value) : [null])
        return 'return'
      case 'Block':
      case 'Try':
        return this.#runAll(node.body)
      case 'If': {
        const truth = commonTruth(this.#value(node.condition))
        if (truth === undefined) return this.#runEach([node.consequent, node.alternate ?? []])
        return this.#runAll(truth ? node.consequent : (node.alternate ?? []))
      }
      case 'Switch':
        this.#runEach([[], ...node.cases.map((branch) => branch.body)])
        return 'next'
      case 'Static':
        for (const variable of node.variables) {
          const initial = (): Values => (variable.value ? this.#value(variable.value) : [null])
          this.#statics.set(variable.name, variable)
          this.#variables.set(variable.name, this.#runner.statics.get(variable) ?? initial())
        }
        return 'next'
      case 'Foreach':
        return this.#runForeach(node)
      case 'For':
        this.#runEach([[], node.body])
        return 'next'
      case 'While':
      case 'DoWhile':
        return this.#runLoop(node.condition, node.body, node.kind === 'DoWhile')
      case 'Break':
        return 'break'
      case 'Continue':
        return 'continue'
      default:
        return 'next'
    }
  }

  /** Runs each alternative from the same state, and goes on with what any that does not return leaves. */
  #runEach(alternatives: readonly (readonly Statement[])[]): Outcome {
    const before = this.#variables
    const merged = new Map<string, Values>()
    const outcomes = alternatives.map((statements) => {
      this.#variables = new Map(before)
      const outcome = this.#runAll(statements)
      if (outcome === 'return') return outcome
      for (const [name, values] of this.#variables) {
        const earlier = merged.get(name) ?? values
        merged.set(name, earlier === values ? values : union(earlier, values))
      }
      return outcome
    })
    if (outcomes.every((outcome) => outcome === 'return')) return 'return'
    this.#variables = merged
    return outcomes.includes('next') ? 'next' : 'continue'
  }

  #runForeach(node: Foreach): Outcome {
    const subjects = this.#value(node.subject)
    const isCertain = subjects.length === 1 && isTable(subjects[0]) && subjects[0].rest.length === 0
    const rounds = subjects.flatMap((table): [string | undefined, Values][] => {
      if (!isTable(table)) return [[undefined, unknown]]
      return table.rest.length > 0 ? [...table.entries, [undefined, table.rest]] : [...table.entries]
    })
    for (const [key, values] of rounds) {
      if (node.key) this.#assign(node.key, [key])
      this.#assign(node.value, values)
      const outcome = isCertain ? this.#runAll(node.body) : this.#runEach([node.body, []])
      if (outcome === 'return') return outcome
      if (outcome === 'break') break
    }
    return 'next'
  }

  #runLoop(condition: Expression, body: readonly Statement[], entersFirst: boolean): Outcome {
    for (let round = 0; round < maxIterations; round++) {
      const truth = round === 0 && entersFirst ? true : commonTruth(this.#value(condition))
      if (truth === false) break
      const outcome = truth ? this.#runAll(body) : this.#runEach([body, []])
      if (outcome === 'return') return outcome
      if (outcome === 'break' || !truth) break
    }
    return 'next'
  }
}
