// What every link to an instance does, whichever thread that runs in.
import { endingError } from '../errors.ts'
import type { Link, LinkEvents } from '../host.ts'
import { Output } from '../output.ts'
import { adopt } from '../platform.ts'
import type { Report, Request } from './instance.ts'

export abstract class InstanceLink implements Link {
  readonly #events: LinkEvents
  readonly #outputs: readonly [Output, Output]
  #ending: Error | undefined
  #hasEnded = false

  constructor(events: LinkEvents) {
    this.#events = events
    this.#outputs = [new Output('stdout', events.outputHook), new Output('stderr', events.outputHook)]
  }

  protected abstract post(request: Request): void
  /** As `wait`, for an instance that is still running. */
  protected abstract progress(): void
  protected abstract stop(): void

  get hasExited(): boolean {
    return this.#ending !== undefined
  }

  send(parts: Uint8Array[], mayAwait?: boolean): void {
    this.post({ parts, mayAwait })
  }

  wait(): void {
    if (this.#ending) this.#announceEnd()
    else this.progress()
  }

  keepAlive(_isKept: boolean): void {}

  finish(): void {
    this.post({ parts: [] })
  }

  kill(): void {
    this.end(endingError(null, 'SIGKILL', this.#outputs[1].tail))
  }

  protected receive(report: Report): void {
    if (this.#ending) return
    if ('printed' in report) {
      this.#outputs[report.stream].write(report.printed)
    } else if ('message' in report) {
      this.#flushOutput()
      this.#events.onMessage(adopt(report.message))
    } else {
      this.end(endingError(report.status, null, `${this.#outputs[1].tail}\n${report.trap ?? ''}`.trim()))
    }
  }

  /** The session is told later, since it may be the one that asks. */
  protected end(ending: Error): void {
    if (this.#ending) return
    this.#ending = ending
    this.stop()
    void Promise.resolve().then(() => this.#announceEnd())
  }

  #announceEnd(): void {
    if (this.#hasEnded) return
    this.#hasEnded = true
    this.#flushOutput()
    this.#events.onEnd(this.#ending!)
  }

  #flushOutput(): void {
    for (const output of this.#outputs) output.flush()
  }
}
