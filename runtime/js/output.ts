// Passes on what a child prints: line by line to the application's hook, or else as it is to stderr.
import type { OutputHook } from './host.ts'

/** A longer line is passed on in parts. */
const longestLine = 1 << 20
const tailBytes = 4096

export class Output {
  /** The last bytes, for the error that says how the child ended. */
  tail: Buffer = Buffer.alloc(0)
  readonly #stream: 'stdout' | 'stderr'
  readonly #hook: () => OutputHook | undefined
  readonly #decoder = new (process.getBuiltinModule('node:string_decoder').StringDecoder)()
  #unfinished = ''

  constructor(stream: 'stdout' | 'stderr', hook: () => OutputHook | undefined) {
    this.#stream = stream
    this.#hook = hook
  }

  write(chunk: Buffer): void {
    this.tail = Buffer.concat([this.tail, chunk.subarray(-tailBytes)]).subarray(-tailBytes)
    if (!this.#hook()) {
      process.stderr.write(chunk)
      return
    }
    const lines = this.#decoder.write(chunk).split('\n')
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
      const hook = this.#hook() ?? ((text) => process.stderr.write(`${text}\n`))
      hook(line, this.#stream)
    } catch (error) {
      // As from any listener, but not through the call that is being answered.
      queueMicrotask(() => {
        throw error
      })
    }
  }
}
