// One running program, as a child process.
//
// Messages travel on descriptor 3, and what it prints on 5 and 6. Descriptor 4 is the lifeline. It closes when this
// process ends, however that happens, and the child then ends too; a byte on it says that the end is an orderly one.
// A byte from the child asks for more of a long message.
import type { ChildProcess, SpawnOptions } from 'node:child_process'
import type { Socket } from 'node:net'
import { Channel, descriptorOf, readNow, writeNow } from './channel.ts'
import { endingError } from './errors.ts'
import type { Link, LinkEvents } from './host.ts'
import { childProcess, farewells, fs, procPath } from './node.ts'
import { Output } from './output.ts'
import { headerSize } from './wire.ts'

export interface Launch {
  readonly executable: string
  /** Where `__DIR__` starts, if not at the executable. */
  readonly root?: string
}

export const spawnOptions = ({ root }: Launch, isCaptured: boolean): SpawnOptions => ({
  env: {
    ...process.env,
    PHP_NATIVE_CALLS: isCaptured ? 'capture' : 'serve',
    PHP_NATIVE_ROOT: root,
    PHP_NATIVE_IN_PLACE: root && '1',
  },
  stdio: ['ignore', 2, 2, 'pipe', 'pipe', 'pipe', 'pipe'],
  // A signal to Node's process group, such as Ctrl-C, is for Node to handle.
  detached: true,
})

type Exit = readonly [status: number | null, signal: string | null]

/** Enough to empty a socket, and few enough to get away from a program that never stops printing. */
const drainReads = 4

/** Node learns how a child ended only in its event loop. Linux tells sooner. */
function unreapedExit(pid: number | undefined): Exit {
  const path = procPath(String(pid), 'stat')
  if (!fs.existsSync(path)) return [null, null]
  const code = Number(fs.readFileSync(path, 'latin1').trim().split(' ').at(-1))
  const { signals } = process.getBuiltinModule('node:os').constants
  const signal = Object.entries(signals).find(([, number]) => number === (code & 0x7f))
  return signal ? [null, signal[0]] : [code >> 8, null]
}

export class Child implements Link {
  readonly #executable: string
  readonly #events: LinkEvents
  readonly #process: ChildProcess
  readonly #sockets: Socket[]
  readonly #channel: Channel
  readonly #outputs: (readonly [Socket, Output])[]
  #isKeptAlive = true
  #canBlock = false
  #hasEnded = false
  hasExited = false

  constructor(launch: Launch, events: LinkEvents) {
    this.#executable = launch.executable
    this.#events = events
    this.#process = childProcess.spawn(this.#executable, [], spawnOptions(launch, events.outputHook() !== undefined))
    this.#sockets = (this.#process.stdio?.slice(3) ?? []) as Socket[]
    const [channel, lifeline, ...printed] = this.#sockets
    // A broken pipe means that the child has ended, which is reported below.
    for (const socket of this.#sockets) socket.on('error', () => {})
    for (const socket of this.#sockets.slice(1)) socket.unref()
    this.#channel = new Channel(channel, (message) => this.#deliver(message))
    lifeline?.on('data', () => this.#channel.flush())
    this.#outputs = printed.map((socket, index) => {
      const output = new Output(index === 0 ? 'stdout' : 'stderr', events.outputHook)
      socket.on('data', (chunk: Buffer) => output.write(chunk))
      return [socket, output]
    })
    farewells().add(this.#farewell)

    this.#process.on('error', (error) => this.#process.pid ?? this.#end(error))
    this.#process.on('exit', (...exit) => {
      this.hasExited = true
      // An answer may still be on its way. No fork or other program has the channel, so its end comes soon.
      const end = () => this.#end(this.#errorFor(exit))
      if (channel.destroyed) end()
      else channel.on('close', end)
    })
  }

  send(parts: Uint8Array[]): void {
    this.#channel.send(parts as Buffer[], this.#events.outputHook() !== undefined)
  }

  wait(): void {
    if (!this.#canBlock) this.#allowBlocking()
    const outcome = this.#channel.poll()
    // A child that has filled its output's socket waits for it to be read.
    if (outcome === 'nothing') this.#drainOutput()
    // Its requests for more must not pile up. Each is answered, since the wait may end before this child's message does.
    if (outcome === 'nothing' && readNow(this.#sockets[1])?.length) this.#channel.flush()
    if (outcome !== 'end' || this.#hasEnded) return
    const { pid, exitCode, signalCode } = this.#process
    const error = this.#errorFor(this.hasExited ? [exitCode, signalCode] : unreapedExit(pid))
    // It may only have replaced itself by another program.
    this.#process.kill('SIGKILL')
    this.#end(error)
  }

  keepAlive(isKept: boolean): void {
    // Bun counts these calls, where Node only notes the last.
    if (isKept === this.#isKeptAlive) return
    this.#isKeptAlive = isKept
    this.#process[isKept ? 'ref' : 'unref']()
    this.#sockets[0]?.[isKept ? 'ref' : 'unref']()
  }

  finish(): void {
    this.send([Buffer.alloc(headerSize)])
  }

  kill(): void {
    if (!this.#process.pid || !this.#process.kill('SIGKILL')) return
    try {
      process.kill(-this.#process.pid, 'SIGHUP')
    } catch {
      // It had started no other program.
    }
  }

  readonly #farewell = (): void => {
    this.#flushOutput()
    writeNow(this.#sockets[1], Buffer.alloc(1))
  }

  #deliver(message: Buffer): void {
    if (this.#events.outputHook()) this.#flushOutput()
    if (!this.#hasEnded) this.#events.onMessage(message)
  }

  /** Node has no way to make a socket block for a limited time, so the executable is asked to do that. */
  #allowBlocking(): void {
    this.#canBlock = true
    const stdio = ['ignore', 'ignore', 'ignore', descriptorOf(this.#sockets[0]) ?? 'ignore'] as const
    const env = { ...process.env, PHP_NATIVE_CALLS: 'block' }
    const { error } = childProcess.spawnSync(this.#executable, [], { env, stdio: [...stdio] })
    if (!this.#process.pid) this.#end(error ?? new Error(`Cannot start ${this.#executable}`))
  }

  #drainOutput(): void {
    for (const [socket, output] of this.#outputs) {
      for (let count = 0; count < drainReads; count++) {
        const chunk = readNow(socket)
        if (!chunk?.length) break
        output.write(chunk)
      }
    }
  }

  #flushOutput(): void {
    this.#drainOutput()
    for (const [, output] of this.#outputs) output.flush()
  }

  #errorFor([status, signal]: Exit): Error {
    this.#flushOutput()
    return endingError(status, signal, this.#outputs[1]?.[1].tail ?? '')
  }

  /** The output's sockets stay open for as long as a program that the child started has them. */
  #end(error: Error): void {
    if (this.#hasEnded) return
    this.#hasEnded = this.hasExited = true
    farewells().delete(this.#farewell)
    for (const socket of this.#sockets.slice(0, 2)) socket.destroy()
    this.#events.onEnd(error)
  }
}
