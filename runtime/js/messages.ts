// Messages as a stream of bytes: each after its length.
import { headerSize } from './wire.ts'

/** Fills in the room at the start of the first part. The flag takes the highest bit of the length. */
export function writeHeader(parts: readonly Buffer[], flag: boolean): void {
  const size = parts.reduce((sum, part) => sum + part.length, -headerSize)
  parts[0].writeUInt32LE(size + (flag ? 2 ** 31 : 0))
}

export class MessageReader {
  readonly #onMessage: (message: Buffer) => void
  #header: Buffer | undefined
  #message: Buffer | undefined
  #filled = 0

  constructor(onMessage: (message: Buffer) => void) {
    this.#onMessage = onMessage
  }

  /** The sides take turns, so a chunk never holds the start of a second message. */
  receive(received: Buffer): void {
    let chunk = this.#header ? Buffer.concat([this.#header, received]) : received
    this.#header = undefined
    if (!this.#message) {
      if (chunk.length < headerSize) {
        this.#header = chunk
        return
      }
      const size = chunk.readUInt32LE()
      chunk = chunk.subarray(headerSize)
      if (chunk.length === size) {
        this.#onMessage(chunk)
        return
      }
      this.#message = Buffer.allocUnsafe(size)
      this.#filled = 0
    }
    const message = this.#message
    this.#filled += chunk.copy(message, this.#filled)
    if (this.#filled < message.length) return
    this.#message = undefined
    this.#onMessage(message)
  }
}
