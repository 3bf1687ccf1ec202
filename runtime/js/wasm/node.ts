// Makes a program's exports callable from Node, with the program as WebAssembly in worker threads. As with a child
// process, the event loop stays free, a call can be cancelled, and PHP can wait for a callback.
import type { MessagePort, Worker } from 'node:worker_threads'
import { connect as connectChild, connectThrough } from '../calls.ts'
import type { Launch } from '../child.ts'
import type { LinkEvents } from '../host.ts'
import type { ModuleExports } from '../module.ts'
import { farewells, fs } from '../node.ts'
import type { Signatures } from '../signatures.ts'
import type { Report, Request } from './instance.ts'
import { InstanceLink } from './link.ts'
import { Mailbox } from './mailbox.ts'
import type { WorkerData } from './node-worker.ts'
import { requestPosting } from './transfer.ts'

const stackMegabytes = 256
const [waitMilliseconds, millisecondsToFinish] = [5, 5000]

class ThreadLink extends InstanceLink {
  readonly #worker: Worker
  readonly #port: MessagePort
  readonly #mailbox: Mailbox<Report, WebAssembly.Module | Request>
  #isKeptAlive = true

  constructor({ executable, root }: Launch, script: string, compile: () => WebAssembly.Module, events: LinkEvents) {
    super(events)
    const threads = process.getBuiltinModule('node:worker_threads')
    const { port1, port2 } = new threads.MessageChannel()
    const unread = new Int32Array(new SharedArrayBuffer(8))
    const { PHP_NATIVE_ROOT, ...inherited } = process.env
    const env = { ...inherited, PHP_NATIVE_CALLS: 'serve', PWD: process.cwd(), ...(root && { PHP_NATIVE_ROOT: root }) }
    this.#port = port1
    this.#mailbox = new Mailbox({ port: port1, unread, side: 0 }, (report) => this.receive(report))
    this.#worker = new threads.Worker(script, {
      eval: true,
      workerData: { mailbox: { port: port2, unread, side: 1 }, executable, env } satisfies WorkerData,
      transferList: [port2],
      // The application's flags and loaders are not meant for this thread, and Node calls its WASI experimental.
      env: {},
      execArgv: ['--no-warnings'],
      resourceLimits: { stackSizeMb: stackMegabytes },
    })
    this.#worker.on('error', (error) => this.end(error)).unref()
    farewells().add(this.#farewell)
    try {
      // While the thread starts.
      this.#mailbox.send(compile())
    } catch (error) {
      this.end(error as Error)
    }
  }

  override keepAlive(isKept: boolean): void {
    if (isKept === this.#isKeptAlive) return
    this.#isKeptAlive = isKept
    this.#port[isKept ? 'ref' : 'unref']()
  }

  protected post(request: Request): void {
    this.#mailbox.send(...requestPosting(request))
  }

  protected progress(): void {
    const report = this.#mailbox.receive(waitMilliseconds)
    if (report) this.receive(report)
  }

  protected stop(): void {
    farewells().delete(this.#farewell)
    this.#port.close()
    void this.#worker.terminate()
  }

  /** A thread ends with Node, so an idle program has its time for shutdown functions and destructors now. */
  readonly #farewell = (): void => {
    if (this.#isKeptAlive) return
    this.finish()
    const deadline = performance.now() + millisecondsToFinish
    while (!this.hasExited && performance.now() < deadline) this.progress()
    if (this.hasExited) this.wait()
  }
}

/** `script` is node-worker.ts. Without it the executable is a native one, which a machine among `targets` gets. */
export function connect(launch: Launch, signatures: Signatures, script?: string): ModuleExports {
  if (!script) return connectChild(launch, signatures)
  let module: WebAssembly.Module | undefined
  const compile = () => (module ??= new WebAssembly.Module(fs.readFileSync(launch.executable)))
  return connectThrough({ start: (events) => new ThreadLink(launch, script, compile, events) }, signatures)
}
