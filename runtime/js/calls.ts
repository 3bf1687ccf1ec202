// Makes a program's exports callable from Node, with the program in child processes.
import { Child, type Launch } from './child.ts'
import type { Host, Launcher, Scope } from './host.ts'
import { type ModuleExports, PhpModule } from './module.ts'
import { isWindows } from './node.ts'
import type { Pool } from './pool.ts'
import { RelayedChild } from './relay.ts'
import type { Signatures } from './signatures.ts'

// Not the globals, which a test runner may have replaced.
const timers = process.getBuiltinModule('node:timers')
const restMilliseconds = 100

function createScope<Value>(): Scope<Value> {
  const { AsyncLocalStorage, AsyncResource } = process.getBuiltinModule('node:async_hooks')
  const storage = new AsyncLocalStorage<Value>()
  let isResting = true
  let isScheduled = false
  // Not at once: turning it on and off for each callback would cost more than it saves.
  function disable(): void {
    isScheduled = false
    if (isResting) storage.disable()
  }
  return {
    run(value, action) {
      isResting = false
      return storage.run(value, action)
    },
    current: () => storage.getStore(),
    rest() {
      isResting = true
      if (!isScheduled) timers.setTimeout(disable, restMilliseconds).unref()
      isScheduled = true
    },
    capture() {
      const resource = new AsyncResource('PhpCallback')
      return (action) => resource.runInAsyncScope(action)
    },
  }
}

/** What a development server's versions of each module have running, so that the next version can end it. */
function replacePools(key: string): (pool: Pool) => void {
  const shared = globalThis as Record<symbol, Map<string, Set<Pool>> | undefined>
  const byKey = (shared[Symbol.for('unplugin-php-native.pools')] ??= new Map())
  for (const pool of byKey.get(key) ?? []) void pool.close()
  byKey.set(key, new Set())
  return (pool) => byKey.get(key)!.add(pool)
}

export function connectThrough(launcher: Launcher, signatures: Signatures, reloadKey?: string): ModuleExports {
  const host: Host = {
    later: (action) => void timers.setImmediate(action),
    createScope,
    processorCount: () => process.getBuiltinModule('node:os').availableParallelism(),
  }
  return new PhpModule(host, signatures, reloadKey ? replacePools(reloadKey) : undefined).exportsOn(launcher)
}

export const connect = (launch: Launch, signatures: Signatures, reloadKey?: string): ModuleExports =>
  connectThrough({ start: (events) => new (isWindows ? RelayedChild : Child)(launch, events) }, signatures, reloadKey)
