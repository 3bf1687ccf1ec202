// What all the pools of one PHP module share.
import type { Call, Caller } from './call.ts'
import type { Host, OutputHook, Scope } from './host.ts'
import type { Loan } from './loans.ts'
import type { Frame } from './session.ts'
import type { Signatures } from './signatures.ts'

export class Program {
  readonly host: Host
  readonly signatures: Signatures
  /** For the calls that the application does not make itself. */
  background!: Caller
  outputHook: OutputHook | undefined
  /** The number of synchronous calls in progress. While there are any, nothing can wait for the event loop. */
  blockingCalls = 0
  readonly #scope: Scope<Frame> | undefined
  readonly #openFrames: Frame[] = []

  constructor(host: Host, signatures: Signatures) {
    this.host = host
    this.signatures = signatures
    this.#scope = host.createScope?.()
  }

  /** The callbacks in progress that the running code belongs to, the innermost first. */
  get currentFrames(): readonly Frame[] {
    if (this.#openFrames.length === 0) return this.#openFrames
    if (!this.#scope) return this.#openFrames.filter(({ isOpen }) => isOpen).reverse()
    const frames: Frame[] = []
    for (let frame = this.#scope.current(); frame; frame = frame.parent) if (frame.isOpen) frames.push(frame)
    return frames
  }

  /** The loans will run in the application's present context, with its request ids and the like. */
  lend(loans: readonly Loan[]): void {
    if (loans.length === 0) return
    const enter = this.#scope?.capture()
    for (const loan of loans) {
      loan.enter = enter
      loan.open()
    }
  }

  enterCallback(frame: Frame, action: () => unknown): unknown {
    const scope = this.#scope
    this.#openFrames.push(frame)
    const run = () => (scope ? scope.run(frame, action) : action())
    return frame.loan.enter ? frame.loan.enter(run) : run()
  }

  /** The callback has settled, or its program has ended, whichever is first. */
  leaveCallback(frame: Frame): void {
    const index = this.#openFrames.lastIndexOf(frame)
    if (index >= 0) this.#openFrames.splice(index, 1)
    if (this.#openFrames.length === 0) this.#scope?.rest()
  }

  /** Whether all of the call's arguments are written, or it has failed. */
  isReady(call: Call, isUrgent = false): boolean {
    if (isUrgent || this.blockingCalls > 0) while (!call.writeSlice());
    return call.isSettled || call.request.isDone
  }
}
