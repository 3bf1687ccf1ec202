// Makes a program's exports callable in a browser: in the thread that calls them, and for a pool in Web Workers.
import type { Call } from '../call.ts'
import type { Host, Launcher, LinkEvents } from '../host.ts'
import { type ModuleExports, PhpModule } from '../module.ts'
import type { Signatures } from '../signatures.ts'
import { hasJspi, Instance, type Report, type Request } from './instance.ts'
import { InstanceLink } from './link.ts'
import { ModuleSource } from './source.ts'
import { requestPosting } from './transfer.ts'
import { webWasi } from './web-wasi.ts'

class LocalLink extends InstanceLink {
  readonly #source: ModuleSource
  readonly #instance = new Instance(webWasi(), (report) => this.receive(report))
  readonly #instantiation: Promise<void>

  constructor(source: ModuleSource, events: LinkEvents) {
    super(events)
    this.#source = source
    this.#instantiation = this.#instantiate().catch((error) => this.end(error))
  }

  get cannotAwait(): boolean {
    return !this.#instance.canSuspend
  }

  async #instantiate(): Promise<void> {
    const instance = this.#instance
    const module = await this.#source.load()
    // A synchronous call may come first, before this or meanwhile.
    const instantiated = instance.instantiated ?? (await WebAssembly.instantiate(module, instance.imports))
    instance.instantiated ??= instantiated
  }

  protected post(request: Request): void {
    const instance = this.#instance
    instance.inbox = request
    void (instance.instantiated ? Promise.resolve() : this.#instantiation).then(() => instance.run())
  }

  protected progress(): void {
    const instance = this.#instance
    instance.instantiated ??= new WebAssembly.Instance(this.#source.module!, instance.imports)
    if (!instance.run()) throw new Error('A synchronous call cannot run while PHP is in the middle of another call')
  }

  protected stop(): void {
    this.#instance.stop()
  }
}

class WorkerLink extends InstanceLink {
  readonly #worker: Worker
  readonly #start: Promise<void>

  constructor(source: ModuleSource, scriptUrl: string, events: LinkEvents) {
    super(events)
    this.#worker = new Worker(scriptUrl)
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => this.receive(data)
    this.#worker.onerror = ({ message = 'a Content Security Policy must allow "worker-src blob:"' }) =>
      this.end(new Error(`The Web Worker of a PHP pool failed: ${message}`))
    this.#start = source
      .load()
      .then((module) => this.#worker.postMessage(module))
      .catch((error) => this.end(error))
  }

  protected post(request: Request): void {
    void this.#start.then(() => this.#worker.postMessage(...requestPosting(request)))
  }

  protected progress(): void {
    throw new Error(cannotBlock)
  }

  protected stop(): void {
    this.#worker.terminate()
  }
}

const cannotBlock = 'A browser cannot wait for a Web Worker, so a pool has no synchronous calls'

function localLauncher(source: ModuleSource): Launcher {
  return {
    start: (events) => new LocalLink(source, events),
    check({ caller }: Call) {
      if (caller.isSync && !source.module)
        throw new Error('PHP is not loaded yet. Before a synchronous call, await $ready().')
    },
  }
}

function workerLauncher(source: ModuleSource, script: string): Launcher {
  // From a Blob, so that no bundler has to know of the worker, and the bundle may come from another origin.
  let scriptUrl: string | undefined
  return {
    start(events) {
      scriptUrl ??= URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))
      return new WorkerLink(source, scriptUrl, events)
    },
    check({ caller, request }: Call) {
      if (caller.isSync) throw new Error(cannotBlock)
      if (request.loans.length > 0 && !hasJspi) {
        throw new TypeError('Without JSPI, which this browser lacks, a pool cannot take a callback or an iterable')
      }
    },
  }
}

const host: Host = {
  later: (action) => void setTimeout(action),
  processorCount: () => navigator.hardwareConcurrency,
}

/** In place of `$pool` there is `poolWith`, which makes it from web-worker.ts: a bundle without pools drops that. */
export function connect(url: string, signatures: Signatures): ModuleExports {
  const source = new ModuleSource(url)
  const module = new PhpModule(host, signatures)
  const exports = module.exportsOn(localLauncher(source))
  const start = exports.$ready as () => Promise<void>
  return Object.assign(exports, {
    poolWith: (script: string) => module.poolsOn(workerLauncher(source, script)),
    async $ready(given?: unknown) {
      if (given !== undefined && !(given instanceof WebAssembly.Module)) {
        throw new TypeError('$ready() takes a WebAssembly.Module, or nothing')
      }
      source.module ??= given
      await start()
    },
  })
}
