// A PHP generator or iterator as a JavaScript one. PHP makes an item only when it is asked for, and nothing ahead.
import type { Client } from './client.ts'
import type { Reference } from './references.ts'

type Step = IteratorResult<unknown, undefined>

const finished = (): Step => ({ done: true, value: undefined })

/** PHP lets go of a stream that has reached its end. */
function stepOf(items: unknown, reference: Reference): Step {
  if ((items as unknown[]).length > 0) return { done: false, value: (items as unknown[])[0] }
  reference.markDisposed()
  return finished()
}

export class SyncStream implements IterableIterator<unknown>, Disposable {
  readonly #reference: Reference
  readonly #client: Client

  constructor(reference: Reference, client: Client) {
    this.#reference = reference
    this.#client = client
  }

  next(): Step {
    if (this.#reference.isDisposed) return finished()
    try {
      return stepOf(this.#client.step(this.#reference), this.#reference)
    } catch (error) {
      this.return()
      throw error
    }
  }

  return(): Step {
    this.#client.release(this.#reference)
    return finished()
  }

  [Symbol.iterator](): this {
    return this
  }

  [Symbol.dispose](): void {
    this.return()
  }
}

export class AsyncStream implements AsyncIterableIterator<unknown>, AsyncDisposable {
  readonly #reference: Reference
  readonly #client: Client
  /** The call that makes the stream. Its failure is that of the first step. */
  readonly #opening: Promise<unknown> | undefined
  #last: Promise<unknown>

  constructor(reference: Reference, client: Client, opening?: Promise<unknown>) {
    this.#reference = reference
    this.#client = client
    this.#opening = opening
    this.#last = Promise.resolve(opening).catch(() => {})
  }

  next(): Promise<Step> {
    return this.#inTurn(async () => {
      if (this.#reference.isDisposed) return finished()
      try {
        await this.#opening
        return stepOf(await this.#client.step(this.#reference), this.#reference)
      } catch (error) {
        await this.#client.release(this.#reference)
        throw error
      }
    })
  }

  return(): Promise<Step> {
    return this.#inTurn(async () => {
      await this.#client.release(this.#reference)
      return finished()
    })
  }

  [Symbol.asyncIterator](): this {
    return this
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.return()
  }

  /** As with an async generator, a request waits for those before it. */
  #inTurn(action: () => Promise<Step>): Promise<Step> {
    const step = this.#last.then(action)
    const ignore = () => {}
    this.#last = step.then(ignore, ignore)
    return step
  }
}
