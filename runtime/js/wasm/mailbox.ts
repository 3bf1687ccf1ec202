// A port between two of Node's threads, on which either may block.
import type { MessagePort } from 'node:worker_threads'

const { receiveMessageOnPort } = process.getBuiltinModule('node:worker_threads')

/** A sender that is this far ahead waits, as a process does that has filled a pipe. */
const capacity = 1024

export interface MailboxEnd {
  readonly port: MessagePort
  /** The number of unread messages in each direction, in shared memory. */
  readonly unread: Int32Array
  readonly side: 0 | 1
}

export class Mailbox<Incoming, Outgoing> {
  readonly #end: MailboxEnd

  constructor(end: MailboxEnd, onMessage: (message: Incoming) => void) {
    this.#end = end
    end.port.on('message', (message: Incoming) => onMessage(this.#taken(message)))
  }

  send(message: Outgoing, transferred: ArrayBuffer[] = []): void {
    const { port, unread, side } = this.#end
    port.postMessage(message, transferred)
    let count = Atomics.add(unread, 1 - side, 1) + 1
    Atomics.notify(unread, 1 - side)
    for (; count >= capacity; count = Atomics.load(unread, 1 - side)) Atomics.wait(unread, 1 - side, count)
  }

  /** Nothing if the time is up. */
  receive(milliseconds?: number): Incoming | undefined {
    const { port, unread, side } = this.#end
    Atomics.wait(unread, side, 0, milliseconds)
    const received = receiveMessageOnPort(port)
    return received && this.#taken(received.message)
  }

  #taken(message: Incoming): Incoming {
    const { unread, side } = this.#end
    if (Atomics.sub(unread, side, 1) >= capacity) Atomics.notify(unread, side)
    return message
  }
}
