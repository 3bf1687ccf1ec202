// Hands calls to children, starting them on demand.
//
// A call is sent only to a child that has nothing else to do, and only once. So when a child dies, the calls that are
// still waiting have not started, and can go to the next one unless they need its objects.
import { type Call, earlier, Queue } from './call.ts'
import type { Launcher, OutputHook } from './host.ts'
import type { Program } from './program.ts'
import { admit, Session } from './session.ts'

/** The place of one child, and of those that follow it. */
export class Slot {
  readonly pool: Pool
  /** The calls that only this child can answer. */
  readonly queue = new Queue()
  session: Session | undefined

  constructor(pool: Pool) {
    this.pool = pool
  }
}

export class Pool {
  readonly program: Program
  readonly launcher: Launcher
  readonly #size: number
  readonly #outputHook: OutputHook | undefined
  readonly #slots: Slot[] = []
  readonly #queue = new Queue()
  #onClosed: (() => void)[] = []
  #objectCount = 0
  /** Told whenever a child starts. */
  onStart: (() => void) | undefined

  constructor(program: Program, launcher: Launcher, size: number, outputHook?: OutputHook) {
    if (!Number.isInteger(size) || size < 1)
      throw new RangeError(`A pool's size must be a positive integer, not ${size}`)
    this.program = program
    this.launcher = launcher
    this.#size = size
    this.#outputHook = outputHook
  }

  get outputHook(): OutputHook | undefined {
    return this.#outputHook ?? this.program.outputHook
  }

  /** Gives the pool that will run the call: that of its objects, if it has any. */
  submit(call: Call): Pool {
    const { request, creates } = call
    const { program } = this
    let slot = request.references[0]?.slot
    const pool = slot?.pool ?? this
    pool.launcher.check?.(call)
    const frames = program.currentFrames
    const frame = frames.find(({ session }) => (slot ? session.slot === slot : session.slot.pool === this))
    call.scope = frames[0]
    slot = frame?.session.slot ?? slot ?? (creates && this.#slotForObject())
    if (creates) creates.slot = slot
    call.slot = slot
    program.lend(request.loans)
    const steps = call.isStep ? slot?.session?.steps : undefined
    const queue = frame?.queue ?? steps ?? slot?.queue ?? this.#queue
    queue.push(call)

    if (!request.isDone) pool.#writeLater(call)
    pool.dispatch()
    return pool
  }

  /** A waiting call is dropped, and a running one ends with its child. */
  cancel(call: Call, name: string, reason: unknown): void {
    if (call.isSettled) return
    if (call.session) {
      const details = name === 'TimeoutError' ? { name, message: (reason as Error).message } : { name, cause: reason }
      // The calls around it are lost too, but were not cancelled.
      call.cancellation ??= (ending) => Object.assign(new Error(ending.message), ending, details)
      call.session.kill()
    } else {
      call.reject(reason)
      this.dispatch()
    }
  }

  /** Blocks until the call is settled. Those before it are answered meanwhile. */
  wait(call: Call, timeout: number): void {
    const deadline = performance.now() + timeout
    this.program.blockingCalls++
    try {
      if (!call.session) this.dispatch()
      for (let round = 0; !call.isSettled; round++) {
        const slots = call.session ? [call.session.slot] : call.slot ? [call.slot] : this.#slots
        const busy = slots.filter(({ session }) => session?.canProgress)
        if (busy.length === 0) this.#abandon(call)
        else busy[round % busy.length].session!.wait()
        if (call.isSettled || call.cancellation || performance.now() < deadline) continue
        this.cancel(call, 'TimeoutError', timeoutError(timeout))
      }
    } catch (error) {
      // Such as a stack overflow, after which the two sides may no longer agree on whose turn it is.
      call.session?.kill()
      call.reject(error)
    } finally {
      this.program.blockingCalls--
    }
  }

  /** Ends the children once the calls made so far are answered. A later call starts a new one. */
  close(): Promise<void> {
    const closed = new Promise<void>((resolve) => this.#onClosed.push(resolve))
    this.dispatch()
    return closed
  }

  /** Sends all that can be sent. */
  dispatch(): void {
    const slots = this.#slots
    for (const slot of slots) this.#feed(slot)
    while (slots.length < this.#size && this.#queue.peek()?.request.isDone) this.#feed(this.#newSlot())

    const isWaiting = (slot: Slot) => this.#nextFor(slot) !== undefined
    const isClosing = this.#onClosed.length > 0 && !this.#queue.peek()
    for (const slot of slots) {
      const { session } = slot
      if (!session) continue
      if (!session.isIdle) {
        // A child that died while idle must still be seen to end.
        if (session.link.hasExited && (isClosing || isWaiting(slot))) session.link.keepAlive(true)
      } else if (isClosing && !isWaiting(slot)) {
        session.isEnding = true
        session.link.keepAlive(true)
        session.link.finish()
      } else {
        session.link.keepAlive(false)
      }
    }
    if (isClosing && !slots.some((slot) => slot.session || isWaiting(slot))) {
      for (const resolve of this.#onClosed.splice(0)) resolve()
    }
  }

  #abandon(call: Call): void {
    call.session?.kill()
    call.reject(new Error('A synchronous call cannot run while PHP waits for an asynchronous callback of another call'))
  }

  #writeLater(call: Call): void {
    this.program.host.later(() => (call.writeSlice() ? this.dispatch() : this.#writeLater(call)))
  }

  #nextFor(slot: Slot): Call | undefined {
    return earlier(earlier(slot.queue.peek(), slot.session?.steps.peek()), this.#queue.peek())
  }

  #feed(slot: Slot): void {
    slot.session?.advance()
    while (!slot.session || slot.session.isIdle) {
      const call = this.#nextFor(slot)
      if (!call || !this.program.isReady(call)) return
      if (call.isSettled || !admit(call, slot.session)) continue
      try {
        if (!slot.session) this.onStart?.()
        slot.session ??= new Session(slot, this.program)
        slot.session.start(call)
      } catch (error) {
        call.reject(error)
      }
    }
  }

  #newSlot(): Slot {
    const slot = new Slot(this)
    this.#slots.push(slot)
    return slot
  }

  /** Objects stay where they are made, so they are dealt out in turn. */
  #slotForObject(): Slot {
    return this.#slots[this.#objectCount++ % this.#size] ?? this.#newSlot()
  }
}

export const timeoutError = (milliseconds: number): Error =>
  Object.assign(new Error(`The call of PHP took longer than ${milliseconds} ms`), { name: 'TimeoutError' })
