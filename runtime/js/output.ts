// Passes on what a program prints: line by line to the application's hook, or else to stderr or the console.
import type { OutputHook } from './host.ts'
import { printBytes, printLine } from './platform.ts'

/** A longer line is passed on in parts. */
const longestLine = 1 << 20
const tailBytes = 4096

export class Output {
  readonly #stream: 'stdout' | 'stderr'
  readonly #hook: () => OutputHook | undefined
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  readonly #tail = new Uint8Array(tailBytes)
  #tailSize = 0
  #unfinished = ''

  constructor(stream: 'stdout' | 'stderr', hook: () => OutputHook | undefined) {
    this.#stream = stream
    this.#hook = hook
  }

  /** The last that was printed, for the error that says how the program ended. */
  get tail(): string {
    return new TextDecoder().decode(this.#tail.subarray(tailBytes - this.#tailSize)).trim()
  }

  write(chunk: Uint8Array): void {
    const last = chunk.subarray(-tailBytes)
    this.#tail.copyWithin(0, last.length).set(last, tailBytes - last.length)
    this.#tailSize = Math.min(tailBytes, this.#tailSize + last.length)
    if (printBytes && !this.#hook()) {
      printBytes(chunk)
      return
    }
    const lines = this.#decoder.decode(chunk, { stream: true }).split('\n')
    lines[0] = this.#unfinished + lines[0]
    this.#unfinished = lines.pop()!
    for (const line of lines) this.#emit(line.endsWith('\r') ? line.slice(0, -1) : line)
    if (this.#unfinished.length > longestLine) this.flush()
  }

  /** Passes on a line that has no end yet. */
  flush(): void {
    const line = this.#unfinished
    this.#unfinished = ''
    if (line) this.#emit(line)
  }

  #emit(line: string): void {
    try {
      const hook = this.#hook() ?? printLine
      hook(line, this.#stream)
    } catch (error) {
      // As from any listener, but not through the call that is being answered.
      queueMicrotask(() => {
        throw error
      })
    }
  }
}
