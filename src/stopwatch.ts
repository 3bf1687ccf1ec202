import type { PhaseTiming } from './compiler.ts'
import type { PassRunner } from './optimize/passes.ts'

/** Charges each moment to the innermost phase that is running. */
export class Stopwatch {
  readonly #spent = new Map<string, number>()
  #running = ''
  #since = performance.now()

  /** Gives the phase that was running. */
  switchTo(name: string): string {
    const [previous, now] = [this.#running, performance.now()]
    this.#spent.set(previous, (this.#spent.get(previous) ?? 0) + now - this.#since)
    this.#running = name
    this.#since = now
    return previous
  }

  readonly time: PassRunner = (name, run) => {
    const outer = this.switchTo(name)
    try {
      return run()
    } finally {
      this.switchTo(outer)
    }
  }

  /** Of those phases that ran, in the order given. */
  timings(phases: readonly string[]): PhaseTiming[] {
    this.switchTo('')
    return phases.flatMap((name) => (this.#spent.has(name) ? [{ name, milliseconds: this.#spent.get(name)! }] : []))
  }
}
