/// <reference lib="webworker" />
// One running program, as an instance of a WASI module. runtime/extensions/native/wasi/channel.c is the other end.
//
// The module imports nothing but WASI, so messages pass through a descriptor that exists only here. `_start` runs the
// top level and is then left by an exception. Each call from JavaScript enters anew, also one that a callback makes.
// To wait for a callback, the thread blocks if it can, and otherwise the entry is suspended through JSPI.
import { headerSize, Kind } from '../wire.ts'

export interface Wasi {
  readonly wasiImport: WebAssembly.ModuleImports
  start(instance: WebAssembly.Instance): unknown
}

/** A message with room for its header. One without parts asks the program to end. */
export interface Request {
  readonly parts: readonly Uint8Array[]
  readonly mayAwait?: boolean
}

export type Report =
  | { readonly message: Uint8Array<ArrayBuffer> }
  | { readonly stream: 0 | 1; readonly printed: Uint8Array<ArrayBuffer> }
  | { readonly status: number | null; readonly trap?: string }

interface Exports {
  readonly memory: WebAssembly.Memory
  php_native_answer(): void
  php_native_finish(): void
  /** Ends the program with PHP's fatal error for endless recursion. */
  php_native_overflow(): void
}

/** A call in progress. */
interface Entry {
  readonly maySuspend: boolean
  hasBegun?: boolean
  resume?: () => void
}

interface Jspi {
  Suspending?: new (wait: () => Promise<void>) => WebAssembly.ImportValue
  promising(entry: () => void): () => Promise<void>
}

type Transfer = (descriptor: number, vectors: number, count: number, result: number) => number

const channel = 1 << 20
const Errno = { None: 0, Again: 6 } as const
const jspi = WebAssembly as unknown as Jspi
/** Thrown through PHP's frames, which do not catch it. */
const leave = Symbol('leave')

export const hasJspi = jspi.Suspending !== undefined

export const sizeOf = (parts: readonly Uint8Array[]): number => parts.reduce((sum, part) => sum + part.length, 0)

export function joined(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(sizeOf(parts))
  copyParts(parts, whole, 0)
  return whole
}

function copyParts(parts: readonly Uint8Array[], target: Uint8Array, skipped: number): void {
  let position = 0
  for (const part of parts) {
    const wanted = part === parts[0] ? part.subarray(skipped) : part
    target.set(wanted, position)
    position += wanted.length
  }
}

const isReply = ({ parts }: Request): boolean => parts.length > 0 && parts[0][headerSize] !== Kind.Call

export class Instance {
  readonly imports: WebAssembly.Imports
  /** Set it before the first `run`. */
  instantiated: WebAssembly.Instance | undefined
  /** The sides take turns, so there is at most one. */
  inbox: Request | undefined
  readonly #wasi: Wasi
  readonly #report: (report: Report) => void
  readonly #block: (() => Request) | undefined
  readonly #entries: Entry[] = []
  #exports: Exports | undefined
  /** The message whose length PHP has been told. */
  #announced: readonly Uint8Array[] | undefined
  #sent: Uint8Array<ArrayBuffer> | undefined
  #deliveries = 0
  #hasOverflowed = false
  #hasEnded = false

  /** `block` waits for the next request. */
  constructor(wasi: Wasi, report: (report: Report) => void, block?: () => Request) {
    this.#wasi = wasi
    this.#report = report
    this.#block = block
    const { fd_read, fd_write } = wasi.wasiImport as Record<string, Transfer>
    const read: Transfer = (descriptor, vectors, count, result) =>
      descriptor === channel ? this.#read(vectors, result) : fd_read(descriptor, vectors, count, result)
    const write: Transfer = (descriptor, vectors, count, result) =>
      descriptor === channel || descriptor === 1 || descriptor === 2
        ? this.#write(descriptor, this.#buffers(vectors, count), result)
        : fd_write(descriptor, vectors, count, result)
    const suspend = () => new Promise<void>((resume) => Object.assign(this.#entries.at(-1)!, { resume }))
    const exit = (status: number) => {
      this.#end({ status })
      throw leave
    }
    const yields = jspi.Suspending && { sched_yield: new jspi.Suspending(suspend) }
    this.imports = {
      wasi_snapshot_preview1: { ...wasi.wasiImport, fd_read: read, fd_write: write, proc_exit: exit, ...yields },
    }
  }

  /** Whether a call in progress can wait for the event loop. */
  get canSuspend(): boolean {
    return hasJspi && this.#entries.every(({ maySuspend }) => maySuspend)
  }

  /** Acts on the inbox. False if nothing can happen before the event loop has a turn. */
  run(): boolean {
    const { inbox } = this
    if (!inbox || this.#hasEnded) return false
    if (isReply(inbox)) {
      this.#entries.at(-1)!.resume?.()
      return false
    }
    if (!this.#exports) this.#start()
    this.#attempt(() => this.#enter(inbox, this.#exports!))
    return true
  }

  /** PHP goes no further, and nothing more is reported. */
  stop(): void {
    this.#hasEnded = true
  }

  #start(): void {
    this.#exports = this.instantiated!.exports as unknown as Exports
    const { inbox } = this
    // An output hook that calls PHP must not enter while the top level runs.
    this.inbox = undefined
    this.#attempt(() => {
      this.#wasi.start(this.instantiated!)
      this.#end({ status: 0 })
    })
    this.inbox = inbox
  }

  #enter({ parts, mayAwait }: Request, exports: Exports): void {
    if (parts.length === 0) {
      this.inbox = undefined
      exports.php_native_finish()
      return
    }
    // Entries share one stack in the module's memory, so an inner one may be suspended only after the outer ones.
    const maySuspend = Boolean(mayAwait) && !this.#block && this.#deliveries === 0 && this.canSuspend
    this.#entries.push({ maySuspend })
    if (!maySuspend) exports.php_native_answer()
    else
      jspi
        .promising(exports.php_native_answer)()
        .catch((error) => this.#trap(error))
  }

  /** PHP reads a message's length, and then the message. Nothing to read makes it return from its entry. */
  #read(vectors: number, result: number): number {
    const entry = this.#entries.at(-1)
    if (!entry) throw leave
    const announced = this.#announced
    if (announced) {
      const [buffer] = this.#buffers(vectors, 1)
      copyParts(announced, buffer, headerSize)
      this.#announced = undefined
      return this.#succeed(result, buffer.length)
    }
    const isAnswered = this.#sent !== undefined && this.#sent[0] !== Kind.Call
    if (isAnswered) this.#entries.pop()
    this.#deliver()
    if (isAnswered) return this.#succeed(result, 0)
    if (entry.hasBegun && !this.#awaitReply(entry)) return Errno.Again
    entry.hasBegun = true
    this.#announced = this.inbox!.parts
    this.inbox = undefined
    this.#view.setUint32(this.#view.getUint32(vectors >>> 0, true), sizeOf(this.#announced) - headerSize, true)
    return this.#succeed(result, headerSize)
  }

  #deliver(): void {
    const message = this.#sent
    if (!message) return
    this.#sent = undefined
    this.#deliveries++
    this.#report({ message })
    this.#deliveries--
    if (this.#hasEnded) throw leave
  }

  /** Answers the callback's own calls meanwhile. False if the entry has to be suspended. */
  #awaitReply({ maySuspend }: Entry): boolean {
    for (;;) {
      if (this.#hasEnded) throw leave
      this.inbox ??= this.#block?.()
      if (this.inbox && isReply(this.inbox)) return true
      if (maySuspend || !this.run()) return false
    }
  }

  #write(descriptor: number, buffers: Uint8Array[], result: number): number {
    const bytes = joined(buffers)
    // A report may take the bytes away to another thread.
    const { length } = bytes
    if (descriptor === channel) this.#sent = bytes
    else this.#report({ stream: descriptor === 1 ? 0 : 1, printed: bytes })
    if (this.#hasEnded) throw leave
    return this.#succeed(result, length)
  }

  /** Made anew, since the memory may have grown. */
  get #view(): DataView {
    return new DataView(this.#exports!.memory.buffer)
  }

  #buffers(vectors: number, count: number): Uint8Array[] {
    const view = this.#view
    const buffers: Uint8Array[] = []
    for (let at = vectors >>> 0; buffers.length < count; at += 8) {
      buffers.push(new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true)))
    }
    return buffers
  }

  #succeed(result: number, size: number): number {
    this.#view.setUint32(result >>> 0, size, true)
    return Errno.None
  }

  #trap(error: unknown): void {
    if (error === leave || this.#hasEnded) return
    // The engine's own stack may run out before the program's. Each engine has its own words for that.
    if (this.#hasOverflowed || !/call stack size|too much recursion/.test(String(error))) {
      this.#end({ status: null, trap: String(error) })
      return
    }
    this.#hasOverflowed = true
    this.#attempt(() => this.#exports!.php_native_overflow())
  }

  #attempt(action: () => void): void {
    try {
      if (!this.#hasEnded) action()
    } catch (error) {
      this.#trap(error)
    }
  }

  #end(report: Report): void {
    if (this.#hasEnded) return
    this.stop()
    this.#report(report)
  }
}
