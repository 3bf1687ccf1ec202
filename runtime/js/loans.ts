// What JavaScript lends to PHP: functions, iterables and thrown values. PHP gives a loan back when it frees the last
// value that stands for it.
import type { ValueType } from './signatures.ts'

let lastId = 0

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

const isNodeStream = (value: object): value is NodeJS.ReadableStream => 'pipe' in value && 'on' in value

export class Loan<Lent = unknown> {
  readonly id = ++lastId
  readonly lent: Lent
  /** Enters the asynchronous context in which it was lent. */
  enter?: <Result>(action: () => Result) => Result

  constructor(lent: Lent) {
    this.lent = lent
  }

  /** Called as it is lent, which may be long before PHP uses it. */
  open(): void {}

  close(): void {}
}

export abstract class CallableLoan<Lent = unknown> extends Loan<Lent> {
  /** Of what it gives to PHP. */
  readonly type: ValueType
  abstract readonly subject: string

  constructor(lent: Lent, type: ValueType) {
    super(lent)
    this.type = type
  }

  /** May give a promise. */
  abstract call(values: unknown[]): unknown
  /** What PHP gets for the settled result of `call`: one value, or none. */
  abstract valuesOf(result: unknown): unknown[]
}

export class CallbackLoan extends CallableLoan<CallableFunction> {
  readonly subject = "The callback's result"

  call(values: unknown[]): unknown {
    return Reflect.apply(this.lent, undefined, values)
  }

  valuesOf(result: unknown): unknown[] {
    return this.type.kind === 'void' ? [] : [result ?? null]
  }
}

export class IteratorLoan extends CallableLoan<Iterable<unknown> | AsyncIterable<unknown>> {
  readonly subject = "The iterable's item"
  #iterator: Iterator<unknown> | AsyncIterator<unknown> | undefined
  #isFinished = false

  /** A source of events, such as a file's lines, keeps only those that come once it has an iterator. */
  override open(): Iterator<unknown> | AsyncIterator<unknown> {
    const { lent } = this
    if (this.#iterator) return this.#iterator
    // A Node stream's iterator gives its error at the first pull. Until then, one that nothing hears would end Node.
    if (isNodeStream(lent)) lent.on('error', () => {})
    this.#iterator = Symbol.asyncIterator in lent ? lent[Symbol.asyncIterator]() : lent[Symbol.iterator]()
    return this.#iterator
  }

  call(): unknown {
    return this.open().next()
  }

  valuesOf(result: unknown): unknown[] {
    const { done, value } = result as IteratorResult<unknown>
    this.#isFinished = Boolean(done)
    return done ? [] : [value ?? null]
  }

  /** As when a loop is left early. No call is left to take a failure, so it is only reported. */
  override close(): void {
    if (this.#isFinished) return
    const leave = async () => this.#iterator?.return?.()
    leave().catch(console.error)
  }
}
