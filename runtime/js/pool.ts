// Hands calls to children, starting them on demand.
//
// A call is sent only to a child that has nothing else to do, and only once. So when a child dies, exactly one call
// can have been running, and those still waiting have not started.
import { Child, type Launch } from './child.ts'

interface Call {
  readonly message: Buffer
  readonly resolve: (reply: Buffer) => void
  readonly reject: (reason: unknown) => void
  readonly signal?: AbortSignal
  next?: Call
}

interface Slot {
  readonly child: Child
  call?: Call
  /** It is on its way out, and takes no more calls. */
  isEnding?: boolean
}

export class Pool {
  readonly #launch: Launch
  readonly #size: number
  readonly #slots = new Set<Slot>()
  #first: Call | undefined
  #last: Call | undefined
  #onClosed: (() => void)[] = []

  constructor(launch: Launch, size: number) {
    if (!Number.isInteger(size) || size < 1)
      throw new RangeError(`A pool's size must be a positive integer, not ${size}`)
    this.#launch = launch
    this.#size = size
  }

  call(message: Buffer, signal?: AbortSignal): Promise<Buffer> {
    signal?.throwIfAborted()
    let call: Call
    const reply = new Promise<Buffer>((resolve, reject) => {
      call = { message, resolve, reject, signal }
      if (this.#last) this.#last.next = call
      this.#first ??= call
      this.#last = call
    })
    this.#dispatch()
    if (!signal) return reply
    const cancel = () => this.#cancel(call)
    signal.addEventListener('abort', cancel)
    return reply.finally(() => signal.removeEventListener('abort', cancel))
  }

  /** Ends the children once the calls made so far are answered. A later call starts a new one. */
  close(): Promise<void> {
    const closed = new Promise<void>((resolve) => this.#onClosed.push(resolve))
    this.#dispatch()
    return closed
  }

  #cancel(call: Call): void {
    const slot = [...this.#slots].find((candidate) => candidate.call === call)
    if (slot) {
      slot.isEnding = true
      slot.child.kill()
    } else {
      call.reject(call.signal!.reason)
    }
  }

  #dispatch(): void {
    while (this.#first) {
      const call = this.#first
      try {
        if (!call.signal?.aborted && !this.#start(call)) return
      } catch (error) {
        call.reject(error)
      }
      this.#first = call.next
      call.next = undefined
    }
    this.#last = undefined
    const isClosing = this.#onClosed.length > 0
    for (const slot of this.#slots) {
      if (slot.call || slot.isEnding) continue
      slot.child.keepsNodeAlive(isClosing)
      slot.isEnding = isClosing
      if (isClosing) slot.child.finish()
    }
    if (this.#slots.size === 0) for (const resolve of this.#onClosed.splice(0)) resolve()
  }

  /** False if every child is busy. */
  #start(call: Call): boolean {
    const slot = this.#idleSlot() ?? (this.#slots.size < this.#size ? this.#newSlot() : undefined)
    if (!slot) {
      // A child that died while idle must still be seen to end.
      for (const { child } of this.#slots) if (child.hasExited) child.keepsNodeAlive(true)
      return false
    }
    slot.call = call
    slot.child.keepsNodeAlive(true)
    slot.child.send(call.message)
    return true
  }

  #idleSlot(): Slot | undefined {
    for (const slot of this.#slots) if (!slot.call && !slot.isEnding && !slot.child.hasExited) return slot
  }

  #newSlot(): Slot {
    const onReply = (reply: Buffer) => {
      slot.call?.resolve(reply)
      slot.call = undefined
      this.#dispatch()
    }
    const onEnd = (error: Error) => {
      const signal = slot.call?.signal
      slot.call?.reject(signal?.aborted ? Object.assign(error, { name: 'AbortError', cause: signal.reason }) : error)
      this.#slots.delete(slot)
      this.#dispatch()
    }
    const slot: Slot = { child: new Child(this.#launch, { onReply, onEnd }) }
    this.#slots.add(slot)
    return slot
  }
}
