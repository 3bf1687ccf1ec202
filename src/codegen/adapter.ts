// The uniform entry of a function that has a version for any arguments. It hands them over, so the body is written once.

import { valueBytes } from '../backend/layouts.ts'
import type { Block, Operand, Register, Routine } from '../backend/lir.ts'
import { undef, type Version } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { requiredCount } from '../ir/procedure.ts'
import { COUNTED, may, Tag, tagOf } from '../ir/type.ts'
import { callVersion, hasFrame, parameterRepresentations } from './select/calls.ts'
import { signatures } from './signatures.ts'
import type { Statics } from './statics.ts'
import { type Held, nothing, plain, ValueWriter } from './values.ts'
import { address, immediate, test } from './writer.ts'

class AdapterWriter extends ValueWriter {
  readonly #version: Version
  readonly #context = this.register()
  readonly #args = this.register()
  readonly #count = this.register()
  readonly #function = this.register()

  constructor(statics: Statics, version: Version) {
    super(statics)
    this.#version = version
  }

  #receive(refused: Block): void {
    if (this.#version.procedure.params.length === 0) return
    const given = [this.#function, this.#context, this.#args, this.#count]
    const isReceived = this.callTyped(address('op_arguments_receive'), signatures.receiveArguments, ...given)
    this.require(test(isReceived as Register, 'ne', 0), refused)
  }

  #argument(index: number): Held {
    const { procedure, consumes, parameterTypes } = this.#version
    const value = this.pair()
    const load = (): void => {
      this.assign(value, this.loadPair(this.#args, index * valueBytes))
      if (consumes[index + 1] && may(parameterTypes[index + 1], COUNTED))
        this.store(this.#args, index * valueBytes + this.offsetOf('Value.tag'), immediate(Tag.Null))
    }
    if (index < requiredCount(procedure)) load()
    else {
      this.assign(value, this.held(undef))
      this.when(test(this.#count, 'gt', index), load)
    }
    return value
  }

  /** What a version gives when it throws may be half made, and it may have no frame to have been traced by. */
  #noteThrow(given: Held, callSite: Operand | undefined, thrown: Block): void {
    const normal = this.block()
    this.branch(test(this.loadPointer(address('pending_exception')), 'ne', 0), this.block(true), normal)
    if (callSite) this.call('op_trace_add', this.#function, callSite)
    if (may(this.#version.returnType, COUNTED)) this.discard(given)
    this.jump(thrown, normal)
  }

  write(symbol: string): Routine {
    const version = this.#version
    const [result, failed, done] = [this.pair(), this.block(true), this.block()]
    this.#receive(failed)
    const site = address('current_site')
    const callSite = hasFrame(version) ? undefined : this.loadPointer(site)
    const args = parameterRepresentations(version).flatMap((representation, index) => {
      const value = index > 0 ? this.#argument(index - 1) : plain(this.#context, tagOf(version.parameterTypes[0])!)
      return this.represent(value, representation)
    })
    const given = callVersion(this, version, args)
    if (callSite) this.store(site, 0, callSite, this.layouts.pointerBytes)
    if (version.effects & Effect.Throws) this.#noteThrow(given, callSite, failed)
    this.assign(result, given)
    this.jump(done, failed)
    this.assign(result, nothing)
    this.jump(done)
    this.when(test(this.#count, 'ne', 0), () =>
      this.callTyped(address('op_arguments_release'), signatures.releaseArguments, this.#args, this.#count),
    )
    this.end({ op: 'return', value: result })
    return {
      symbol,
      params: [this.#context, this.#args, this.#count, this.#function],
      returns: 'pair',
      signature: signatures.entry,
      blocks: this.blocks,
      registerCount: this.registerCount,
      stackBytes: 0,
      exported: true,
      tier: 'cold',
    }
  }
}

export const writeAdapter = (symbol: string, version: Version, statics: Statics): Routine =>
  new AdapterWriter(statics, version).write(symbol)
