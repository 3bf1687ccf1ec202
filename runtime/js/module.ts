// The named exports of a PHP module, on any host. Nothing starts until the first call.
import { type CallOptions, Client } from './client.ts'
import { Handles } from './handles.ts'
import type { Host, OutputHook } from './host.ts'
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

/** `onStart` is told of a pool whenever it starts a child. */
export function createModule(host: Host, signatures: Signatures, onStart?: (pool: Pool) => void): ModuleExports {
  const program = new Program(host, signatures)
  const handles = new Handles(signatures)
  function $pool({ size = host.processorCount(), onOutput }: { size?: number; onOutput?: OutputHook } = {}) {
    const pool = new Pool(program, size, onOutput)
    pool.onStart = () => onStart?.(pool)
    const client = new Client(handles, pool)
    program.background ??= client
    const $close = () => pool.close()
    return Object.assign(exportsOn(client, signatures), { $close, [Symbol.asyncDispose]: $close })
  }
  const $onOutput = (hook?: OutputHook) => void (program.outputHook = hook)
  return Object.assign($pool({ size: 1 }), { $pool, $onOutput })
}
