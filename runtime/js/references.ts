// JavaScript's hold on an object that stays in PHP. It ends when it is disposed or collected, or with the child.
import { allocate } from './platform.ts'
import type { Slot } from './pool.ts'
import type { Session } from './session.ts'
import type { Signatures } from './signatures.ts'

/** Where a handle keeps its Reference. */
export const referenceKey = Symbol('reference')

export const referenceOf = (value: unknown): Reference | undefined =>
  (value as { [referenceKey]?: Reference } | undefined)?.[referenceKey]

const collected = new FinalizationRegistry<[Session, number] | undefined>((held) => held?.[0].collect(held[1]))

const [batchSize, bytesPerHandle] = [1024, 2048]
let unweighed = 0

/**
 * The garbage collector sees nothing of what a handle holds in PHP, and would let ever more of them pile up. A buffer
 * that is never touched stands for each batch: it takes no memory, but counts towards the next full collection.
 */
function weigh(change: number): void {
  unweighed = Math.max(0, unweighed + change)
  if (unweighed < batchSize) return
  unweighed = 0
  collected.register(allocate(batchSize * bytesPerHandle), undefined)
}

export class Reference {
  readonly signatures: Signatures
  /** PHP counts up, and JavaScript down for the objects that it asks to construct. */
  readonly id: number
  /** The handle classes that it is an instance of; none for a stream or an exception. */
  readonly classes: readonly number[]
  slot: Slot | undefined
  /** Unknown until its constructor is called. */
  session: Session | undefined
  /** Why it was not constructed. */
  failure: { readonly reason: unknown } | undefined
  isDisposed = false

  constructor(signatures: Signatures, id: number, classes: readonly number[]) {
    this.signatures = signatures
    this.id = id
    this.classes = classes
  }

  get #name(): string {
    return this.classes.length > 0 ? `The ${this.signatures.classes[this.classes[0]].name} object` : 'The stream'
  }

  attach(session: Session): this {
    this.session = session
    this.slot = session.slot
    collected.register(this, [session, this.id], this)
    weigh(1)
    return this
  }

  /** PHP has let go of the object, or is about to be told to. */
  markDisposed(): void {
    this.isDisposed = true
    collected.unregister(this)
    weigh(-1)
  }

  /** For when a call is made. */
  checked(): this {
    if (this.isDisposed) throw new TypeError(`${this.#name} has been disposed`)
    return this
  }

  /** For when the call's turn has come. */
  checkIsIn(session: Session | undefined): void {
    if (this.failure) throw this.failure.reason
    const cause = this.session?.ending
    if (cause) throw new Error(`${this.#name} was lost when its PHP process ended`, { cause })
    if (!this.session) throw new Error(`${this.#name} waits to be constructed after the running call`)
    if (this.session !== session) throw new TypeError(`${this.#name} lives in another PHP process than this call`)
  }
}
