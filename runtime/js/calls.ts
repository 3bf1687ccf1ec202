// Makes a program's exported functions callable. Nothing starts until the first call.
import { convertArguments } from './arguments.ts'
import type { Launch } from './child.ts'
import { Pool } from './pool.ts'
import { convertResult, toError } from './results.ts'
import type { Signatures } from './signatures.ts'
import { decode, encode, type Wire } from './wire.ts'

function functionsOn(pool: Pool, { functions, classes }: Signatures, signal?: AbortSignal) {
  const entries = functions.map((signature, index) => {
    const call = async (...values: unknown[]): Promise<unknown> => {
      const request = encode([BigInt(index), convertArguments(values, signature, classes)])
      const [hasReturned, value] = decode(await pool.call(request, signal)) as Wire[]
      if (!hasReturned) throw toError(value)
      return convertResult(value, signature, classes)
    }
    return [signature.name, call] as const
  })
  return Object.fromEntries(entries)
}

/** What a development server's last version of each module has running, so that the next version can end it. */
function replacePools(key: string): Set<Pool> {
  const shared = globalThis as Record<symbol, Map<string, Set<Pool>> | undefined>
  const byKey = (shared[Symbol.for('unplugin-php-native.pools')] ??= new Map())
  for (const pool of byKey.get(key) ?? []) void pool.close()
  return byKey.set(key, new Set()).get(key)!
}

/** The module's named exports. Those that are not PHP functions start with `$`, as no PHP name can. */
export function connect(launch: Launch, signatures: Signatures, reloadKey?: string) {
  const pools = reloadKey ? replacePools(reloadKey) : undefined
  function $pool({ size = process.getBuiltinModule('node:os').availableParallelism() } = {}) {
    const pool = new Pool(launch, size)
    pools?.add(pool)
    const $with = ({ signal }: { signal?: AbortSignal }) => functionsOn(pool, signatures, signal)
    return { ...functionsOn(pool, signatures), $with, $close: () => pool.close() }
  }
  return { ...$pool({ size: 1 }), $pool }
}
