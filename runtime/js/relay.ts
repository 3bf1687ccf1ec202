// One running program on Windows, as a child process that a thread of its own looks after.
//
// The pipes are those of child.ts, but on Windows only an event loop can read one, and a synchronous call blocks this
// thread's. So the other thread passes on what arrives, and this one can sleep on a counter that the two share.
import type { MessagePort } from 'node:worker_threads'
import { type Launch, spawnOptions } from './child.ts'
import { endingError } from './errors.ts'
import type { Link, LinkEvents } from './host.ts'
import { MessageReader, writeHeader } from './messages.ts'
import { farewells } from './node.ts'
import { Output } from './output.ts'
import { headerSize } from './wire.ts'

type Report =
  | readonly [kind: 'message' | 'stdout' | 'stderr', bytes: Uint8Array]
  | readonly [kind: 'exit', status: number | null, signal: string | null]
  | readonly [kind: 'failure', message: string, properties: object]
  | readonly [kind: 'farewell']

const waitMilliseconds = 5
const farewellSeconds = 1

// As text, so that no bundler rewrites it. `unread` counts the reports on their way: past a limit the thread waits, and
// so does a program that keeps printing. What a program printed before it answered is read within a turn of the loop.
const relaySource = `
const { executable, options, port, unread } = process.getBuiltinModule('node:worker_threads').workerData
function report(...fields) {
  port.postMessage(fields)
  Atomics.add(unread, 0, 1)
  Atomics.notify(unread, 0)
  for (let count; (count = Atomics.load(unread, 0)) > 64; ) Atomics.wait(unread, 0, count)
}
const afterOutput = (action) => setImmediate(setImmediate, action)
const fail = (error) => report('failure', error.message, { ...error })
process.on('uncaughtException', fail)
const child = process.getBuiltinModule('node:child_process').spawn(executable, [], options)
child.on('error', (error) => child.pid ?? fail(error))
const [channel, lifeline, stdout, stderr] = child.stdio.slice(3)
for (const pipe of [channel, lifeline, stdout, stderr]) pipe.on('error', () => {})
lifeline.resume()
stdout.on('data', (chunk) => report('stdout', chunk))
stderr.on('data', (chunk) => report('stderr', chunk))
channel.on('data', (chunk) => afterOutput(() => report('message', chunk)))
child.on('exit', (...exit) => {
  const end = () => afterOutput(() => report('exit', ...exit))
  if (channel.destroyed) end()
  else channel.on('close', end)
})
child.on('close', () => afterOutput(() => afterOutput(() => port.close())))
port.on('message', (order) => {
  if (order === 'kill') child.kill('SIGKILL')
  else if (order === 'farewell') afterOutput(() => lifeline.write('.', () => report(order)))
  else channel.write(order)
})
`

export class RelayedChild implements Link {
  readonly #events: LinkEvents
  readonly #port: MessagePort
  readonly #unread = new Int32Array(new SharedArrayBuffer(4))
  readonly #reader: MessageReader
  readonly #outputs: Readonly<Record<'stdout' | 'stderr', Output>>
  #isLeaving = false
  hasExited = false

  constructor(launch: Launch, events: LinkEvents) {
    const { MessageChannel, Worker } = process.getBuiltinModule('node:worker_threads')
    const { port1, port2: port } = new MessageChannel()
    this.#events = events
    this.#port = port1
    this.#reader = new MessageReader((message) => this.#deliver(message))
    this.#outputs = { stdout: new Output('stdout', events.outputHook), stderr: new Output('stderr', events.outputHook) }
    const workerData = {
      executable: launch.executable,
      options: spawnOptions(launch, true),
      port,
      unread: this.#unread,
    }
    // The application's flags and preloaded modules are not meant for this thread.
    new Worker(relaySource, { eval: true, workerData, transferList: [port], execArgv: [], env: {} })
      .on('error', (error) => this.#end(error))
      .unref()
    port1.on('message', (report: Report) => this.#receive(report))
    farewells().add(this.#farewell)
  }

  send(parts: Uint8Array[]): void {
    // All that it prints comes this way, since Node knows how to write UTF-8 to a console.
    writeHeader(parts as Buffer[], true)
    // In memory of its own, which can be handed over without another copy.
    const message = Buffer.allocUnsafeSlow(parts.reduce((size, part) => size + part.length, 0))
    let filled = 0
    for (const part of parts) filled += (part as Buffer).copy(message, filled)
    this.#port.postMessage(message, [message.buffer])
  }

  wait(): void {
    Atomics.wait(this.#unread, 0, 0, waitMilliseconds)
    const received = process.getBuiltinModule('node:worker_threads').receiveMessageOnPort(this.#port)
    if (received) this.#receive(received.message)
  }

  keepAlive(isKept: boolean): void {
    this.#port[isKept && !this.hasExited ? 'ref' : 'unref']()
  }

  finish(): void {
    this.send([Buffer.alloc(headerSize)])
  }

  kill(): void {
    this.#port.postMessage('kill')
  }

  /** The thread ends with this one, so it has to be waited for. */
  readonly #farewell = (): void => {
    this.#isLeaving = true
    this.#port.postMessage('farewell')
    const deadline = process.uptime() + farewellSeconds
    while (!this.hasExited && process.uptime() < deadline) this.wait()
    this.#flushOutput()
  }

  #receive(report: Report): void {
    Atomics.sub(this.#unread, 0, 1)
    Atomics.notify(this.#unread, 0)
    if (report[0] === 'stdout' || report[0] === 'stderr') this.#outputs[report[0]].write(report[1])
    else if (this.#isLeaving) this.hasExited ||= report[0] !== 'message'
    else if (report[0] === 'message') {
      this.#reader.receive(Buffer.from(report[1].buffer, report[1].byteOffset, report[1].length))
    } else if (report[0] === 'failure') this.#end(Object.assign(new Error(report[1]), report[2]))
    else if (report[0] === 'exit') {
      this.#flushOutput()
      this.#end(endingError(report[1], report[2], this.#outputs.stderr.tail))
    }
  }

  #deliver(message: Buffer): void {
    if (this.#events.outputHook()) this.#flushOutput()
    if (!this.hasExited) this.#events.onMessage(message)
  }

  #flushOutput(): void {
    for (const output of Object.values(this.#outputs)) output.flush()
  }

  #end(error: Error): void {
    if (this.hasExited) return
    this.hasExited = true
    farewells().delete(this.#farewell)
    this.#port.unref()
    this.#events.onEnd(error)
  }
}
