// One running program, which answers one call at a time.
//
// Calls travel on descriptor 3. Descriptor 4 closes when this process ends, however that happens, and the child then
// ends too. A byte on it says that the end was an orderly one.
import type { ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import { childProcess } from './node.ts'
import { headerSize } from './wire.ts'

export interface Launch {
  readonly executable: string
  /** Where `__DIR__` starts, if not at the executable. */
  readonly root?: string
}

export interface ChildEvents {
  onReply(message: Buffer): void
  /** Called once; `error` says how it ended. */
  onEnd(error: Error): void
}

const stderrTailBytes = 4096
/** How long to wait for the rest of the output, when something that the child started keeps its pipes open. */
const drainMilliseconds = 200

/** Those of all running children. Shared by every copy of this code, so that there is one listener. */
function lifelines(): Set<Socket> {
  const shared = globalThis as Record<symbol, Set<Socket> | undefined>
  const key = Symbol.for('unplugin-php-native.lifelines')
  if (!shared[key]) {
    process.on('exit', () => {
      for (const lifeline of lifelines()) lifeline.write('.')
    })
  }
  return (shared[key] ??= new Set())
}

export class Child {
  readonly #process: ChildProcess
  readonly #channel: Socket
  readonly #handles: (ChildProcess | Socket)[]
  #received: Buffer[] = []
  #receivedSize = 0
  #stderrTail: Buffer = Buffer.alloc(0)
  #isKept = true
  hasExited = false

  constructor({ executable, root }: Launch, events: ChildEvents) {
    const env = { ...process.env, PHP_NATIVE_CALLS: '1', PHP_NATIVE_ROOT: root, PHP_NATIVE_IN_PLACE: root && '1' }
    this.#process = childProcess.spawn(executable, [], {
      env,
      stdio: ['ignore', 2, 'pipe', 'pipe', 'pipe'],
      // A signal to Node's process group, such as Ctrl-C, is for Node to handle.
      detached: true,
    })
    const pipes = (this.#process.stdio?.slice(2) ?? []) as Socket[]
    const [stderr, channel, lifeline] = pipes
    if (lifeline) lifelines().add(lifeline)
    this.#channel = channel
    this.#handles = [this.#process, ...pipes]
    // A broken pipe means that the child has ended, which is reported below.
    for (const pipe of pipes) pipe.on('error', () => {}).resume()
    channel?.on('data', (chunk: Buffer) => this.#receive(chunk, events))
    stderr?.on('data', (chunk: Buffer) => {
      process.stderr.write(chunk)
      this.#stderrTail = Buffer.concat([this.#stderrTail, chunk]).subarray(-stderrTailBytes)
    })

    let failure: Error | undefined
    this.#process.on('error', (error) => (failure = error))
    this.#process.on('exit', () => {
      this.hasExited = true
      lifelines().delete(lifeline)
      setTimeout(() => pipes.map((pipe) => pipe.destroy()), drainMilliseconds).unref()
    })
    this.#process.on('close', (status, signal) => {
      const stderr = this.#stderrTail.toString().trim()
      const summary = `The PHP program ended with ${signal ? `signal ${signal}` : `status ${status}`}`
      events.onEnd(
        failure ?? Object.assign(new Error(stderr ? `${summary}:\n${stderr}` : summary), { status, signal, stderr }),
      )
    })
  }

  send(message: Buffer): void {
    this.#channel?.write(message)
  }

  keepsNodeAlive(isKept: boolean): void {
    // Bun counts these calls, where Node only notes the last.
    if (isKept === this.#isKept) return
    this.#isKept = isKept
    for (const handle of this.#handles) handle[isKept ? 'ref' : 'unref']()
  }

  /** Lets the program end as usual, with its shutdown functions and destructors. */
  finish(): void {
    this.#channel?.end()
  }

  kill(): void {
    if (!this.#process.kill('SIGKILL')) return
    try {
      process.kill(-this.#process.pid!, 'SIGHUP')
    } catch {
      // It had started no other program.
    }
  }

  #receive(chunk: Buffer, events: ChildEvents): void {
    this.#received.push(chunk)
    this.#receivedSize += chunk.length
    if (this.#receivedSize < headerSize) return
    if (this.#received[0].length < headerSize) this.#received = [Buffer.concat(this.#received)]
    if (this.#receivedSize < headerSize + this.#received[0].readUInt32LE()) return
    const message = this.#received.length === 1 ? this.#received[0] : Buffer.concat(this.#received)
    this.#received = []
    this.#receivedSize = 0
    events.onReply(message)
  }
}
