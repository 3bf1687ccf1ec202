// The state of lowering one procedure: where its variables live, and what `$this`, `self` and `static` are in it.

import type { Field } from '../backend/layouts.ts'
import type { Constant } from '../ir/constant.ts'
import { evaluate } from '../ir/evaluate.ts'
import { type Block, constant, type Instruction, meta, nullPointer, type Site, undef, word } from '../ir/ir.ts'
import {
  isBuiltin,
  isGenerator,
  isStatic,
  isTraitMethod,
  type Procedure,
  summaryOf,
  superglobals,
} from '../ir/procedure.ts'
import { instanceOf, isFinal, MIXED, OBJECT, RAW, REF, type Type, typeOf, UNDEF } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import type { ClassInfo } from '../program/program.ts'
import type { Located, Name, Node } from '../syntax/ast.ts'
import { Builder } from './builder.ts'

/** The entry's variables that the table of globals must hold, although no other code can reach them. */
export interface Placement {
  readonly tabled: ReadonlySet<string>
  /** These are only assigned, so they are read from SSA form, and the table has a copy. */
  readonly mirrored: ReadonlySet<string>
}

/** What lowering finds out about variables. If that changes how they must be treated, it starts again. */
export interface Usage {
  /** May hold a reference. */
  readonly referenced: Set<string>
  readonly written: Set<string>
  /** Changed otherwise than by assignment. */
  readonly mutated: Set<string>
  readonly placement: Placement
  /** Reached by computed names, so all live in a table. */
  dynamic: boolean
  needsArguments: boolean
}

/** A statement that a jump may have to leave. */
export type Enclosure = {
  readonly node: Node
  readonly handler: Block | null
  /** Lives until it is left: the subject of a loop or switch, or the result or exception that waits for a `finally` block. */
  readonly held?: Instruction
} & (
  | { readonly kind: 'loop'; readonly exit: Block; readonly next: Block }
  | { readonly kind: 'try'; readonly entry: Block; readonly selector: string; readonly continuations: Block[] }
  | { readonly kind: 'finally' }
)

export const globals = meta({ kind: 'globals' })

/** Unless it is rebound, a closure has the `$this` of the method that made it. */
const isSureOfThis = (procedure: Procedure): boolean =>
  !isStatic(procedure) &&
  (procedure.kind === 'closure' ? isSureOfThis(procedure.enclosing!) : procedure.kind === 'method')

export class Lowering extends Builder {
  readonly world: World
  readonly procedure: Procedure
  readonly usage: Usage
  /** Undefined when it is settled at run time. */
  readonly knownScope: ClassInfo | null | undefined
  readonly context: Instruction
  readonly isEntry: boolean
  readonly labels = new Map<string, Block>()
  readonly parameters: (Instruction & { op: 'parameter' })[] = []
  readonly assignments: [string, Instruction][] = []
  enclosures: Enclosure[] = []
  /** Where a `?->` on null jumps to. */
  shortCircuit: Block | null = null
  /** The function's own variables, if they are in a table. */
  table: Instruction | null = null
  /** For func_get_args() in a generator, whose frame is gone. */
  savedArguments: Instruction | null = null
  inConstantExpression: boolean
  /** A loaded class shares the code of its trait's method, and enters it with a Function of its own. */
  readonly traitStatics: Instruction | null
  readonly #traitScope: Instruction | null
  readonly #sites = new Map<number, Site>()

  constructor(world: World, procedure: Procedure, usage: Usage) {
    super()
    this.world = world
    this.procedure = procedure
    this.usage = usage
    this.inConstantExpression = procedure.kind === 'initializer'
    this.knownScope = world.scopeOf(procedure)
    this.isEntry = procedure.kind === 'file' && procedure.file === world.program.entry
    this.context = this.add('context', [])
    const entered = isTraitMethod(procedure) ? this.field('Frame.function', typeOf(RAW), this.add('frame', [])) : null
    this.#traitScope = entered && this.field('Function.class', typeOf(RAW), entered)
    this.traitStatics = entered && this.field('Function.statics', typeOf(RAW), entered)
  }

  override set(name: string, value: Instruction): void {
    if (this.isEntry) this.assignments.push([name, value])
    super.set(name, value)
  }

  /** Attributes what follows to a node's line. */
  at({ line, start }: Pick<Located, 'line' | 'start'>): void {
    if (isBuiltin(this.procedure)) return
    let site = this.#sites.get(line)
    if (!site) {
      const { file } = this.procedure
      site = { file, line, offset: start, strict: file.strictTypes, inlined: null, parent: null }
      this.#sites.set(line, site)
    }
    this.site = site
  }

  evaluate(node: Node): Constant {
    const { world, procedure, knownScope } = this
    return evaluate(node, { world, file: procedure.file, scope: knownScope, topLevel: procedure.kind === 'file' })
  }

  /** A function or constant to look up at run time. */
  lookUp(kind: 'functionName' | 'constantName', { resolved: name, fallback, start }: Name): Instruction {
    const { program } = this.world
    const isContested =
      fallback && (kind === 'functionName' ? program.functions(name) : program.constants(name)).length > 0
    return meta({ kind, name, fallback, use: isContested ? `${this.procedure.id} ${start}` : undefined })
  }

  /** The position of a parameter whose current value the frame shows to traces, as it does in dev mode. */
  #shownPosition(name: string): number {
    const { world, procedure } = this
    if (!world.showsArguments(procedure) || isBuiltin(procedure) || isGenerator(procedure)) return -1
    return procedure.params.findIndex((param) => param.name === name && !param.variadic)
  }

  show(name: string, value: Instruction): void {
    const position = this.#shownPosition(name)
    if (position >= 0) this.emit('showParameter', [this.emit('frame', []), word(position), value])
  }

  /** The frame's count would make a write in place copy the value. */
  hide(name: string): void {
    const position = this.#shownPosition(name)
    if (position >= 0) this.emit('hideParameter', [this.emit('frame', []), word(position)])
  }

  /** The table that holds a variable, or null for one in SSA form. */
  tableOf(name: string): Instruction | null {
    if (superglobals.has(name)) {
      this.emit('prepareSuperglobal', [constant(name)])
      return globals
    }
    const isShared = this.world.program.facts.sharedGlobals.has(name) || this.usage.placement.tabled.has(name)
    return this.isEntry && isShared ? globals : this.table
  }

  /** All variables as a table. */
  variables(): Instruction {
    this.usage.dynamic = true
    return this.table ?? globals
  }

  /** Marks the end of the variables' lives. */
  keepVariables(op: 'keep' | 'abandon' = this.isEntry ? 'abandon' : 'keep'): void {
    const names = new Set([...this.procedure.params.map(({ name }) => name), ...summaryOf(this.procedure).variables])
    const values = this.table
      ? [this.table]
      : [...names].filter((name) => !this.usage.placement.mirrored.has(name)).map((name) => this.get(name))
    if (values.length > 0) this.emit(op, values)
  }

  field(field: Field, type: Type = typeOf(RAW), base: Instruction = this.context): Instruction {
    return this.emit('load', [base], { field, type })
  }

  /** A field that closures and included files both have. */
  #contextField(name: 'this' | 'scope' | 'called'): Instruction {
    return this.field(`${this.procedure.kind === 'closure' ? 'Closure' : 'IncludeContext'}.${name}`)
  }

  scope(): Instruction {
    if (this.knownScope === undefined) {
      return this.#traitScope ?? (this.procedure.kind === 'initializer' ? this.context : this.#contextField('scope'))
    }
    return this.knownScope ? meta({ kind: 'class', info: this.knownScope }) : nullPointer
  }

  /** The class that `static` means, or NULL. */
  calledClass(): Instruction {
    const { knownScope, procedure } = this
    if (knownScope === null || procedure.kind === 'initializer' || (knownScope && isFinal(knownScope)))
      return this.scope()
    if (procedure.kind !== 'method') return this.#contextField('called')
    return isStatic(procedure) ? this.context : this.emit('classOfObject', [this.context])
  }

  /** `$this`, or NULL. */
  thisPointer(): Instruction {
    const { knownScope, procedure } = this
    if (knownScope === null || isStatic(procedure) || procedure.kind === 'initializer') return nullPointer
    return procedure.kind === 'method' ? this.context : this.#contextField('this')
  }

  /** `$this`, or undef. */
  thisOrUndef(): Instruction {
    const pointer = this.thisPointer()
    if (pointer === nullPointer) return undef
    if (pointer === this.context) return pointer
    if (this.knownScope && isSureOfThis(this.procedure)) {
      return this.field('Closure.this', instanceOf(this.world.known(this.knownScope)))
    }
    const bound = instanceOf(this.world.known(this.knownScope), false, OBJECT | UNDEF)
    return this.emit('refine', [this.emit('maybeObject', [pointer])], { bound })
  }

  thisValue(): Instruction {
    const value = this.thisOrUndef()
    if (value === this.context || value.op === 'load') return value
    this.when(this.is(value, UNDEF), () => this.fail('Error', 'Using $this when not in object context'))
    return this.assume(value, OBJECT)
  }

  is(value: Instruction, tags: number): Instruction {
    return this.emit('isType', [value], tags)
  }

  /** States what the structure of the code guarantees, where inference could not see it. */
  assume(value: Instruction, tags: number = MIXED | REF): Instruction {
    return this.emit('refine', [value], { bound: typeOf(tags) })
  }

  /** Ends a path after an instruction that always throws. */
  thrown(): Instruction {
    const held = this.enclosures.flatMap((enclosure) => enclosure.held ?? [])
    if (held.length > 0) this.emit('keep', held)
    if (!this.handler) this.keepVariables()
    this.end('unreachable')
    return constant(null)
  }

  fail(className: string, message: string): Instruction {
    this.emit('throwError', [meta({ kind: 'symbol', name: `class_${className}` }), constant(message)])
    return this.thrown()
  }

  raise(level: keyof typeof errorLevels, message: string | Instruction): void {
    this.emit('raise', [word(errorLevels[level]), typeof message === 'string' ? constant(message) : message])
    if (level === 'Fatal error' || level === 'Parse error') this.end('unreachable')
  }
}

const errorLevels = { 'Fatal error': 64, 'Parse error': 4, Warning: 2, Notice: 8, Deprecated: 8192 } as const
