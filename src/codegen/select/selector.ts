// The state of turning one graph into low-level IR, and the rule for an operation that is just a call of the runtime.

import { mayThrow } from '../../analysis/effects.ts'
import type { Ownership } from '../../analysis/ownership.ts'
import { type Analysis, scopeOf } from '../../analysis/resolve.ts'
import { valueBytes } from '../../backend/layouts.ts'
import type { Argument, Block, Operand, Pair, Register } from '../../backend/lir.ts'
import type { Instruction, Site } from '../../ir/ir.ts'
import { operations, type Result } from '../../ir/operations.ts'
import { type Type, typeOf } from '../../ir/type.ts'
import type { World } from '../../ir/world.ts'
import { shortPaths } from '../short-paths.ts'
import type { Statics } from '../statics.ts'
import { type Held, nothing, ValueWriter } from '../values.ts'
import { address, stack, type Test, test, zero } from '../writer.ts'

export const frame = stack(0)

export class Selector extends ValueWriter {
  readonly analysis: Analysis
  readonly world: World
  readonly ownership: Ownership
  context: Held = nothing
  generator: Operand = zero
  /** The arguments of a version, by parameter. */
  parameters: Held[] = []
  /** The length and the elements of arrays that guards read. */
  readonly views = new Map<string, Operand[]>()
  /** By the id of the read. */
  readonly earlyElements = new Map<number, Pair<Register>>()
  /** For an instruction with a fast path: zero unless its slow path left an exception pending. */
  readonly threw = new Map<number, Register>()

  constructor(analysis: Analysis, ownership: Ownership, statics: Statics) {
    super(statics)
    this.analysis = analysis
    this.world = analysis.world
    this.ownership = ownership
  }

  /** Room for values that one instruction needs in memory. Each instruction uses the same room. */
  scratch(index: number, count = 1): Operand {
    return this.reserve(this.layouts.of.Frame.bytes + index * valueBytes, count * valueBytes)
  }

  /** The values in a row. */
  spill(values: readonly Instruction[]): Operand {
    const base = this.scratch(0, values.length)
    values.forEach((value, index) => void this.storePair(base, index * valueBytes, this.box(value)))
    return base
  }

  slotOffset(slot: number): number {
    return this.offsetOf('Object.slots') + slot * valueBytes
  }

  site({ site }: { site: Site | null }): Operand {
    return this.statics.site(site)
  }

  enterSite(instruction: Instruction): void {
    this.setSite(this.site(instruction))
  }

  /** A cache for a member whose name is constant. */
  cache(name: Instruction, scope: Instruction): Operand {
    if (name.op !== 'const') return zero
    const cache = this.statics.cache()
    if (scopeOf(scope) === undefined) this.call('op_cache_for_scope', cache, this.word(scope))
    return cache
  }

  /** Calls the function that the table of operations names, or a variant with the same signature. */
  callRuntime(instruction: Instruction, runtime: string = operations[instruction.op].runtime!, isShort = true): Held {
    const { parameters, result, tags } = operations[instruction.op]
    const { args } = instruction
    let next = 0
    const passed = parameters.map((parameter): Argument => {
      if (parameter === 'site') return this.site(instruction)
      if (parameter === 'cache') return this.cache(args[next - 1], args[next])
      const value = args[next++]
      return parameter === 'word' ? this.word(value) : this.box(value)
    })
    const type = typeOf(tags)
    return isShort
      ? this.callShortly(instruction, result, type, runtime, passed)
      : this.callFor(result, type, runtime, passed)
  }

  /** Warm code first tries the function's short path, if it has one. */
  callShortly(instruction: Instruction, result: Result, type: Type, runtime: string, args: Argument[]): Held {
    const call = (): Held => this.callFor(result, type, runtime, args)
    const short = this.takesShortPaths && shortPaths[runtime]
    return short ? this.withFastPath(instruction, type, (bail) => short(this, bail, ...args), call) : call()
  }

  /** Only the slow path can throw, so only it pays for the check. */
  withFastPath(instruction: Instruction, type: Type, fast: (bail: Block) => Held, slow: () => Held, cold = true): Held {
    if (this.compact) return slow()
    const result = this.allocate(type)
    const threw = mayThrow(this.analysis, instruction) ? this.register() : undefined
    if (threw) this.threw.set(instruction.id, threw)
    this.attempt(
      (bail) => {
        this.assign(result, fast(bail))
        if (threw) this.move(threw, zero)
      },
      () => {
        const { takesShortPaths } = this
        // An instruction has one fast path.
        this.takesShortPaths = false
        this.assign(result, slow())
        this.takesShortPaths = takesShortPaths
        if (threw) this.move(threw, this.loadPointer(address('pending_exception')))
      },
      cold,
    )
    return result
  }

  hasThrown(instruction: Instruction): Test {
    return test(this.threw.get(instruction.id) ?? this.loadPointer(address('pending_exception')), 'ne', 0)
  }
}
