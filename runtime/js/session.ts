// The conversation with one running program: a stack of the calls in progress, in both directions.
//
// While PHP waits for a callback, it runs only the calls that this callback makes. Any other would land in the middle
// of the first call's work, such as its transaction.
import { Encoder } from './arguments.ts'
import { Call, earlier, Queue, releaseRequest } from './call.ts'
import { encodeThrown, toError, toRefusal } from './errors.ts'
import type { Link } from './host.ts'
import { type CallableLoan, IteratorLoan, isThenable, type Loan } from './loans.ts'
import type { Slot } from './pool.ts'
import type { Program } from './program.ts'
import { Reference } from './references.ts'
import { Decoder, type Proxies } from './results.ts'
import type { Signatures } from './signatures.ts'
import { Kind } from './wire.ts'

/** Far below what would overflow JavaScript's stack in synchronous calls. */
const nestingLimit = 100

/** A call from PHP to JavaScript. */
export class Frame {
  readonly session: Session
  /** The callback that made the call that made this one. */
  readonly parent: Frame | undefined
  readonly loan: CallableLoan
  readonly queue = new Queue()
  /** Sent when the queue is empty. */
  reply: Encoder | undefined

  constructor(session: Session, parent: Frame | undefined, loan: CallableLoan) {
    this.session = session
    this.parent = parent
    this.loan = loan
  }

  get isOpen(): boolean {
    return !this.reply && !this.session.ending
  }
}

export class Session {
  readonly slot: Slot
  readonly signatures: Signatures
  readonly link: Link
  readonly loans = new Map<number, Loan>()
  /** Steps of streams. They may also run while PHP waits for an iterable, which they may be feeding. */
  readonly steps = new Queue()
  /** How it ended. */
  ending: Error | undefined
  /** It is on its way out, and takes no more calls. */
  isEnding = false
  readonly #program: Program
  readonly #stack: (Call | Frame)[] = []
  /** The message that is being read in slices. */
  #incoming: { readonly decoder: Decoder; readonly proxies: Proxies } | undefined
  #garbage: number[] = []

  constructor(slot: Slot, program: Program) {
    this.slot = slot
    this.signatures = program.signatures
    this.#program = program
    this.link = slot.pool.launcher.start({
      onMessage: (message) => this.#receive(message),
      onEnd: (error) => this.#end(error),
      outputHook: () => slot.pool.outputHook,
    })
  }

  get isIdle(): boolean {
    return this.#stack.length === 0 && !this.isEnding && !this.link.hasExited
  }

  /** Something will happen without JavaScript's event loop. */
  get canProgress(): boolean {
    return !this.ending && (this.isEnding || this.link.hasExited || this.#stack.at(-1) instanceof Call)
  }

  get #isBlocking(): boolean {
    return this.#stack.some((entry) => entry instanceof Call && entry.caller.isSync)
  }

  get #canAwait(): boolean {
    return !this.link.cannotAwait && !this.#isBlocking
  }

  wait(): void {
    if (this.#incoming) this.#readSlice()
    else this.link.wait()
  }

  kill(): void {
    this.isEnding = true
    this.link.kill()
  }

  /** Sends the call, or settles it if it cannot run here. */
  start(call: Call): void {
    if (call.isSettled || !admit(call, this)) return
    if (this.#stack.length >= 2 * nestingLimit) {
      call.reject(new RangeError(`Calls and callbacks are nested over ${nestingLimit} deep`))
      return
    }
    call.session = this
    call.creates?.attach(this)
    if (this.#stack.push(call) === 1) this.link.keepAlive(true)
    this.#send(call.request)
  }

  /** JavaScript has collected the handle with this id. */
  collect(id: number): void {
    if (!this.ending && this.#garbage.push(id) === 1) queueMicrotask(() => this.slot.pool.dispatch())
  }

  /** If it is JavaScript's turn, sends what belongs to this session alone. Other calls are the pool's to hand out. */
  advance(): void {
    for (;;) {
      const top = this.#stack.at(-1)
      if (top instanceof Call || this.isEnding || this.link.hasExited) return
      const step = top?.loan instanceof IteratorLoan && !top.reply ? this.steps.peek() : undefined
      const call = this.#takeGarbage() ?? earlier(top?.queue.peek(), step)
      if (!call) {
        if (top?.reply) this.#send((this.#stack.pop() as Frame).reply!)
        return
      }
      if (!this.#program.isReady(call, top && !this.#canAwait)) return
      this.start(call)
    }
  }

  #takeGarbage(): Call | undefined {
    if (this.#garbage.length === 0 || this.#stack.length >= nestingLimit) return undefined
    const call = new Call(releaseRequest(this.signatures, this.#garbage.splice(0)), this.#program.background)
    // A destructor has thrown, and no caller is there to be told.
    call.onError = (error) => this.ending || console.error(error)
    return call
  }

  #send({ loans, parts }: Encoder): void {
    for (const loan of loans) this.loans.set(loan.id, loan)
    this.link.send(parts, this.loans.size > 0 && this.#canAwait)
  }

  #receive(message: Uint8Array): void {
    const { caller, self } = this.#stack.at(-1) as Call
    const refer = (id: number, classes: readonly number[]) => new Reference(this.signatures, id, classes).attach(this)
    const proxies: Proxies = {
      object: (id, classes) => caller.object(refer(id, classes)),
      stream: (id) => caller.stream(refer(id, [])),
      self,
    }
    this.#incoming = { decoder: new Decoder(message, proxies), proxies }
    this.#readSlice()
  }

  #readSlice(): void {
    const incoming = this.#incoming!
    const { decoder, proxies } = incoming
    decoder.nextSlice()
    // PHP is in the middle of a call, and may be unable to wait for the event loop.
    if ((decoder.kind === Kind.Call || this.#stack.length > 1) && !this.#canAwait) decoder.finish()
    if (!decoder.isDone) {
      this.#program.host.later(() => this.#incoming === incoming && this.#readSlice())
      return
    }
    this.#incoming = undefined
    const { kind, value } = decoder
    const call = this.#stack.at(-1) as Call
    const loan = this.loans.get(decoder.loanId) as CallableLoan
    if (kind === Kind.Call) {
      const frame = new Frame(this, call.scope, loan)
      this.#stack.push(frame)
      this.#runCallback(frame, value as unknown[])
    } else {
      this.#stack.pop()
      if (kind === Kind.Return) call.resolve(value)
      else if (kind === Kind.Throw) call.reject(toError(value as never, this, proxies))
      else call.reject(toRefusal(value as Uint8Array))
    }
    for (const id of decoder.returnedIds) this.#giveBack(id)
    this.slot.pool.dispatch()
  }

  #giveBack(id: number): void {
    const loan = this.loans.get(id)
    this.loans.delete(id)
    loan?.close()
  }

  #runCallback(frame: Frame, values: unknown[]): void {
    const { loan } = frame
    const program = this.#program
    const settle = (encode: () => Encoder): void => {
      try {
        frame.reply = encode()
      } catch (error) {
        frame.reply = encodeThrown(error, this)
      }
      program.leaveCallback(frame)
    }
    let result: unknown
    try {
      result = program.enterCallback(frame, () => {
        const given = loan.call(values)
        // Here, so that a thenable which starts its work only when asked does so within the callback.
        return isThenable(given) ? Promise.resolve(given) : given
      })
    } catch (error) {
      settle(() => encodeThrown(error, this))
      return
    }
    if (!(result instanceof Promise)) {
      settle(() => this.#encodeResult(loan, result))
    } else if (!this.#canAwait) {
      result.catch(() => {})
      const subject = program.blockingCalls > 0 ? 'A synchronous call' : 'Without JSPI, which this browser lacks, PHP'
      const problem = `${subject} cannot wait for a promise from a callback or an iterable`
      settle(() => encodeThrown(new TypeError(problem), this))
    } else {
      result
        .then(
          (value) => settle(() => this.#encodeResult(loan, value)),
          (error) => settle(() => encodeThrown(error, this)),
        )
        .then(() => this.slot.pool.dispatch())
    }
  }

  #encodeResult(loan: CallableLoan, result: unknown): Encoder {
    const reply = new Encoder(Kind.Return, this.signatures, () => loan.subject)
    reply.values(loan.valuesOf(result), [{ name: 'result', type: loan.type, isOptional: false }]).finish()
    for (const reference of reply.references) reference.checkIsIn(this)
    this.#program.lend(reply.loans)
    return reply
  }

  #end(ending: Error): void {
    this.isEnding = true
    // An answer that has arrived whole still counts.
    while (this.#incoming) this.#readSlice()
    this.ending = ending
    for (const entry of this.#stack.splice(0).reverse()) {
      if (entry instanceof Call) {
        entry.reject(entry.cancellation?.(ending) ?? ending)
        continue
      }
      this.#program.leaveCallback(entry)
      for (let call = entry.queue.peek(); call; call = entry.queue.peek()) call.reject(ending)
    }
    for (let step = this.steps.peek(); step; step = this.steps.peek()) admit(step, undefined)
    for (const id of [...this.loans.keys()]) this.#giveBack(id)
    this.slot.session = undefined
    this.slot.pool.dispatch()
  }
}

/** Settles a call whose objects are not in the session, which is undefined if it has not been started. */
export function admit(call: Call, session: Session | undefined): boolean {
  try {
    for (const reference of call.request.references) reference.checkIsIn(session)
    return true
  } catch (error) {
    if (call.releases) call.resolve(undefined)
    else call.reject(error)
    return false
  }
}
