// Messages on a socket. runtime/extensions/native/channel.c is the other end.
//
// A synchronous call must be able to take over at any moment, so nothing waits in a stream's buffer: the socket's
// descriptor is written directly, and read directly while the event loop is blocked.
import type { Socket } from 'node:net'
import { MessageReader, writeHeader } from './messages.ts'
import { fs } from './node.ts'

/** Written at a time, before the event loop has a turn. */
const burstSize = 1 << 20
let scratch: Buffer | undefined

/** Undefined once the socket is closed. */
export function descriptorOf(socket: Socket | undefined): number | undefined {
  const descriptor = (socket as { _handle?: { fd: number } } | undefined)?._handle?.fd ?? -1
  return descriptor < 0 ? undefined : descriptor
}

const wouldBlock = (error: unknown): boolean => /^(EAGAIN|EINTR)$/.test((error as NodeJS.ErrnoException).code ?? '')

/** Undefined if nothing has come, and empty at the end. */
export function readNow(socket: Socket | undefined): Buffer | undefined {
  const descriptor = descriptorOf(socket)
  scratch ??= Buffer.allocUnsafe(1 << 18)
  try {
    const size = descriptor === undefined ? 0 : fs.readSync(descriptor, scratch, 0, scratch.length, null)
    const chunk = Buffer.allocUnsafe(size)
    scratch.copy(chunk, 0, 0, size)
    return chunk
  } catch (error) {
    if (error instanceof RangeError) throw error
    return wouldBlock(error) ? undefined : Buffer.alloc(0)
  }
}

/** The number of bytes that the socket took. One that is broken takes all: the child's end is reported elsewhere. */
export function writeNow(socket: Socket | undefined, bytes: Buffer, size = bytes.length): number {
  const descriptor = descriptorOf(socket)
  try {
    return descriptor === undefined ? size : fs.writeSync(descriptor, bytes, 0, size)
  } catch (error) {
    if (error instanceof RangeError) throw error
    return wouldBlock(error) ? 0 : size
  }
}

export class Channel {
  readonly #socket: Socket | undefined
  readonly #reader: MessageReader
  #unsent: Buffer[] = []

  constructor(socket: Socket | undefined, onMessage: (message: Buffer) => void) {
    this.#socket = socket
    this.#reader = new MessageReader(onMessage)
    socket?.on('data', (chunk: Buffer) => this.#reader.receive(chunk))
  }

  send(parts: Buffer[], flag: boolean): void {
    writeHeader(parts, flag)
    this.#unsent = parts
    this.flush()
  }

  /** Writes what fits. The child asks for the rest when it has read that. */
  flush(): void {
    const unsent = this.#unsent
    for (let total = 0; unsent.length > 0 && total < burstSize; ) {
      const wanted = Math.min(unsent[0].length, burstSize)
      const written = writeNow(this.#socket, unsent[0], wanted)
      total += written
      if (written === unsent[0].length) unsent.shift()
      else unsent[0] = unsent[0].subarray(written)
      if (written < wanted) return
    }
  }

  /** One write or read, without the event loop. */
  poll(): 'progress' | 'nothing' | 'end' {
    if (this.#unsent.length > 0) {
      this.flush()
      return 'nothing'
    }
    const chunk = readNow(this.#socket)
    if (!chunk?.length) return chunk ? 'end' : 'nothing'
    this.#reader.receive(chunk)
    return 'progress'
  }
}
