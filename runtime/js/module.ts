// The named exports of a PHP module, on any host. Nothing starts until the first call.
import { type CallOptions, Client } from './client.ts'
import { Handles } from './handles.ts'
import type { Host, Launcher, OutputHook } from './host.ts'
import { Pool } from './pool.ts'
import { Program } from './program.ts'
import { defineProperty } from './results.ts'
import type { Signatures } from './signatures.ts'

export type ModuleExports = Record<string, unknown>

function defineLazily(target: object, name: string, make: () => unknown): void {
  let value: unknown
  Object.defineProperty(target, name, { enumerable: true, configurable: true, get: () => (value ??= make()) })
}

/** The functions and classes. Whatever else starts with `$`, as no PHP name can. */
function exportsOn(client: Client, signatures: Signatures): ModuleExports {
  const exports = { $with: (options: CallOptions) => exportsOn(client.with(options), signatures) }
  for (const index of signatures.functions) {
    defineProperty(exports, signatures.operations[index].name, (...values: unknown[]) => client.invoke(index, values))
  }
  for (const [index, signature] of signatures.classes.entries()) {
    if (signature.kind !== 'handle' || !signature.exportName) continue
    defineLazily(exports, signature.exportName, () => client.handles.classFor(index, client))
  }
  if (!client.isSync) defineLazily(exports, '$sync', () => exportsOn(client.sync, signatures))
  return exports
}

export class PhpModule {
  readonly #program: Program
  readonly #handles: Handles
  readonly #onStart: ((pool: Pool) => void) | undefined

  /** `onStart` is told of a pool whenever it starts a program. */
  constructor(host: Host, signatures: Signatures, onStart?: (pool: Pool) => void) {
    this.#program = new Program(host, signatures)
    this.#handles = new Handles(signatures)
    this.#onStart = onStart
  }

  exportsOn(launcher: Launcher): ModuleExports {
    const $pool = this.poolsOn(launcher)
    const $onOutput = (hook?: OutputHook) => void (this.#program.outputHook = hook)
    return Object.assign($pool({ size: 1 }), { $pool, $onOutput })
  }

  /** Gives the function `$pool`. */
  poolsOn(launcher: Launcher): (options?: { size?: number; onOutput?: OutputHook }) => ModuleExports {
    const program = this.#program
    return ({ size = program.host.processorCount(), onOutput } = {}) => {
      const pool = new Pool(program, launcher, size, onOutput)
      pool.onStart = () => this.#onStart?.(pool)
      const client = new Client(this.#handles, pool)
      program.background ??= client
      const $ready = async () => void (await client.start())
      const $close = () => pool.close()
      return Object.assign(exportsOn(client, program.signatures), { $ready, $close, [Symbol.asyncDispose]: $close })
    }
  }
}
