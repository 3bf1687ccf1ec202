// One call of PHP, from when it is made until it is settled.
import { Encoder } from './arguments.ts'
import type { Slot } from './pool.ts'
import type { Reference } from './references.ts'
import type { Frame, Session } from './session.ts'
import type { Field, Signatures } from './signatures.ts'
import { Builtin, Kind } from './wire.ts'

/** Makes handles and streams that are called in the way that their call was. */
export interface Caller {
  readonly isSync: boolean
  object(reference: Reference): unknown
  stream(reference: Reference): unknown
}

const ignore = (): void => {}
let lastOrder = 0

export class Call {
  readonly order = ++lastOrder
  readonly request: Encoder
  readonly caller: Caller
  /** The handle whose method this is. */
  self: unknown
  /** The object that it constructs, or the stream that it opens. */
  creates: Reference | undefined
  /** The object that it lets go of, which is no loss if that has gone already. */
  releases: Reference | undefined
  /** It continues a stream. */
  isStep = false
  /** The callback that made it. */
  scope: Frame | undefined
  /** Set if it can run nowhere else. */
  slot: Slot | undefined
  /** Set once it is sent. */
  session: Session | undefined
  isSettled = false
  /** Turns the end of the child that was killed for it into its error. */
  cancellation: ((ending: Error) => Error) | undefined
  onResult: (value: unknown) => void = ignore
  onError: (reason: unknown) => void = ignore
  next: Call | undefined

  constructor(request: Encoder, caller: Caller) {
    this.request = request
    this.caller = caller
  }

  resolve(value: unknown): void {
    if (this.isSettled) return
    this.isSettled = true
    this.onResult(value)
  }

  reject(reason: unknown): void {
    if (this.isSettled) return
    this.isSettled = true
    if (this.creates) this.creates.failure = { reason }
    // The loans of a call that was sent are PHP's to give back.
    if (!this.session) for (const loan of this.request.loans) loan.close()
    this.onError(reason)
  }

  /** Writes a slice of the arguments, if any is left. False while more are. */
  writeSlice(): boolean {
    try {
      if (!this.isSettled && !this.request.isDone) this.request.nextSlice()
    } catch (error) {
      this.reject(error)
    }
    return this.isSettled || this.request.isDone
  }
}

/** The start of a call's message, which its arguments complete. */
export function startRequest(
  signatures: Signatures,
  operation: number,
  selfId: number,
  createdId: number,
  subjectOf: (position: number) => string = String,
): Encoder {
  const request = new Encoder(Kind.Call, signatures, subjectOf)
  request.int(operation)
  request.int(selfId)
  request.int(createdId)
  return request
}

const idFields: Field[] = [{ name: 'id', type: { kind: 'int' }, isOptional: false }]

export const releaseRequest = (signatures: Signatures, ids: readonly number[]): Encoder =>
  startRequest(signatures, Builtin.Release, 0, 0).values(ids, idFields).finish()

export class Queue {
  #first: Call | undefined
  #last: Call | undefined

  push(call: Call): void {
    if (this.#first) this.#last!.next = call
    else this.#first = call
    this.#last = call
  }

  /** The first call that still waits. */
  peek(): Call | undefined {
    while (this.#first && (this.#first.session || this.#first.isSettled)) {
      const { next } = this.#first
      this.#first.next = undefined
      this.#first = next
    }
    if (!this.#first) this.#last = undefined
    return this.#first
  }
}

export const earlier = (left: Call | undefined, right: Call | undefined): Call | undefined =>
  left && right ? (left.order < right.order ? left : right) : (left ?? right)
