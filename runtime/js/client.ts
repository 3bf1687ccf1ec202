// Makes calls in one manner: on a pool, synchronously or not, with a signal and a time limit.
import type { Encoder } from './arguments.ts'
import { Call, type Caller, releaseRequest, startRequest } from './call.ts'
import type { Handles } from './handles.ts'
import { type Pool, timeoutError } from './pool.ts'
import { Reference, referenceOf } from './references.ts'
import type { Signatures } from './signatures.ts'
import { AsyncStream, SyncStream } from './streams.ts'
import { Builtin } from './wire.ts'

export interface CallOptions {
  readonly signal?: AbortSignal
  /** In milliseconds. */
  readonly timeout?: number
}

const syncTimeout = 30_000
const longestTimer = 2 ** 31 - 1
let lastCreatedId = 0

export class Client implements Caller {
  readonly handles: Handles
  readonly isSync: boolean
  readonly #pool: Pool
  readonly #signatures: Signatures
  readonly #options: CallOptions

  constructor(handles: Handles, pool: Pool, isSync = false, options: CallOptions = {}) {
    this.handles = handles
    this.isSync = isSync
    this.#pool = pool
    this.#signatures = pool.program.signatures
    this.#options = options
  }

  with({ signal = this.#options.signal, timeout = this.#options.timeout }: CallOptions): Client {
    if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0)) {
      throw new RangeError(`A timeout must be a positive number of milliseconds, not ${timeout}`)
    }
    return new Client(this.handles, this.#pool, this.isSync, { signal, timeout })
  }

  get sync(): Client {
    return new Client(this.handles, this.#pool, true, this.#options)
  }

  /** For the objects that a call gives, which outlive its signal. */
  get lasting(): Client {
    const { signal, timeout } = this.#options
    return signal ? new Client(this.handles, this.#pool, this.isSync, { timeout }) : this
  }

  object(reference: Reference): unknown {
    return this.handles.wrap(reference, this.lasting)
  }

  stream(reference: Reference): unknown {
    return this.isSync ? new SyncStream(reference, this) : new AsyncStream(reference, this)
  }

  /** Gives a result, a promise or a stream. Only a synchronous client throws. */
  invoke(operation: number, values: unknown[], self?: object): unknown {
    const { result } = this.#signatures.operations[operation]
    if (result.kind === 'stream' && !result.array) return this.#open(operation, values, self)
    return this.#run(() => this.#prepare(operation, values, self))
  }

  /** Throws at once for wrong arguments. Later calls queue up behind the constructor, so they need not wait for it. */
  construct(operation: number, values: unknown[], classes: readonly number[]): [Reference, outcome: unknown] {
    const reference = new Reference(this.#signatures, --lastCreatedId, classes)
    const call = this.#prepare(operation, values, undefined, reference)
    return [reference, this.#run(() => call)]
  }

  /** Throws at once for a wrong value. */
  assign(operation: number, value: unknown, self?: object): unknown {
    const call = this.#prepare(operation, [value], self)
    return this.#run(() => call)
  }

  /** Gives a stream's next item in a list, or an empty list. */
  step(reference: Reference): unknown {
    const request = startRequest(this.#signatures, Builtin.Next, reference.id, 0).values([], [])
    return this.#run(() => Object.assign(this.#callOn(request, reference), { isStep: true }))
  }

  /** Has the program started, by a call that does nothing. */
  start(): unknown {
    return this.#run(() => new Call(releaseRequest(this.#signatures, []), this))
  }

  release(reference: Reference): unknown {
    if (reference.isDisposed) return this.isSync ? undefined : Promise.resolve()
    reference.markDisposed()
    const call = this.#callOn(releaseRequest(this.#signatures, [reference.id]), reference)
    call.releases = reference
    call.isStep = reference.classes.length === 0 && reference.session !== undefined
    return this.lasting.#run(() => call)
  }

  #callOn(request: Encoder, reference: Reference): Call {
    request.references.unshift(reference)
    return new Call(request, this)
  }

  #open(operation: number, values: unknown[], self?: object): unknown {
    const reference = new Reference(this.#signatures, --lastCreatedId, [])
    const opening = this.#run(() => this.#prepare(operation, values, self, reference))
    return this.isSync ? new SyncStream(reference, this) : new AsyncStream(reference, this, opening as Promise<void>)
  }

  #prepare(operation: number, values: unknown[], self?: object, creates?: Reference): Call {
    const { name, parameters, isVariadic } = this.#signatures.operations[operation]
    const fixedCount = parameters.length - Number(isVariadic)
    if (values.length > fixedCount && !isVariadic) {
      throw new TypeError(`${name}() takes at most ${fixedCount} argument(s), ${values.length} given`)
    }
    // Variadic arguments have no names, so nothing before them can be left out.
    const fields =
      values.length > fixedCount ? parameters.map((field) => ({ ...field, isOptional: false })) : parameters
    while (values.length < fixedCount) values.push(undefined)
    const subjectOf = (position: number) =>
      name.includes('$')
        ? name
        : `${name}(): Argument #${position + 1} ($${parameters[Math.min(position, parameters.length - 1)].name})`
    const target = referenceOf(self)?.checked()
    const request = startRequest(this.#signatures, operation, target?.id ?? 0, creates?.id ?? 0, subjectOf)
    if (target) request.references.push(target)
    const call = new Call(request.values(values, fields), this)
    call.self = self
    call.creates = creates
    return call
  }

  #run(prepare: () => Call): unknown {
    if (this.isSync) return this.#block(prepare())
    return new Promise((resolve, reject) => {
      const call = prepare()
      call.onResult = resolve
      call.onError = reject
      const { signal, timeout } = this.#options
      if (signal?.aborted) call.reject(signal.reason)
      else if (signal || timeout) this.#submitCancellable(call)
      else this.#pool.submit(call)
    })
  }

  #submitCancellable(call: Call): void {
    const { signal, timeout = Number.POSITIVE_INFINITY } = this.#options
    const { onResult, onError } = call
    let pool = this.#pool
    const abort = () => pool.cancel(call, 'AbortError', signal!.reason)
    const expire = () => pool.cancel(call, 'TimeoutError', timeoutError(timeout))
    const timer = timeout <= longestTimer ? setTimeout(expire, timeout) : undefined
    const after = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', abort)
      settle(outcome)
    }
    signal?.addEventListener('abort', abort)
    call.onResult = after(onResult)
    call.onError = after(onError)
    pool = pool.submit(call)
  }

  #block(call: Call): unknown {
    const { signal, timeout = syncTimeout } = this.#options
    signal?.throwIfAborted()
    let outcome: unknown
    let hasFailed = false
    call.onResult = (value) => (outcome = value)
    call.onError = (reason) => {
      outcome = reason
      hasFailed = true
    }
    this.#pool.submit(call).wait(call, timeout)
    if (hasFailed) throw outcome
    return outcome
  }
}
