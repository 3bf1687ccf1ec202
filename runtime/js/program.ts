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
  readonly #scope: Scope<Frame>
  #openFrames = 0

  constructor(host: Host, signatures: Signatures) {
    this.host = host
    this.signatures = signatures
    this.#scope = host.createScope()
  }

  /** The innermost callback in progress that the running code belongs to. */
  get currentFrame(): Frame | undefined {
    let frame = this.#openFrames > 0 ? this.#scope.current() : undefined
    while (frame && !frame.isOpen) frame = frame.parent
    return frame
  }

  /** Lets the loans run in the application's present context, with its request ids and the like. */
  bind(loans: readonly Loan[]): void {
    if (loans.length === 0) return
    const enter = this.#scope.capture()
    for (const loan of loans) loan.enter = enter
  }

  enterCallback(frame: Frame, action: () => unknown): unknown {
    this.#openFrames++
    const run = () => this.#scope.run(frame, action)
    return frame.loan.enter ? frame.loan.enter(run) : run()
  }

  leaveCallback(): void {
    if (--this.#openFrames === 0) this.#scope.rest()
  }

  /** Whether all of the call's arguments are written, or it has failed. */
  isReady(call: Call): boolean {
    if (this.blockingCalls > 0) while (!call.writeSlice());
    return call.isSettled || call.request.isDone
  }
}
