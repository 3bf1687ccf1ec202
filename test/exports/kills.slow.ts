import { setTimeout as pause } from 'node:timers/promises'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isRunning } from '../../src/toolchain/cache.ts'
import { bundled } from './bundle.ts'

describe.each(['dev', 'release'] as const)('%s', (mode) => {
  const { php } = bundled('objects.php', mode)

  /** Each gives its own number back, by another way. */
  const ways: Record<string, (on: typeof php, id: number) => Promise<unknown>> = {
    plain: (on, id) => on.identity(id),
    large: async (on, id) => (await on.identity(Array(700_000).fill({ id }))).at(-1).id,
    sync: async (on, id) => on.$sync.identity(id),
    object: (on, id) => new on.Account('Ann').add(id).then((account) => account.balance),
    record: async (on, id) => (await on.entries([{ cents: 0, at: new Date(id) }]))[0].at.getTime(),
    exception: (on, id) => new on.Account('Ann').add(-id).catch((error) => error.missing ?? Promise.reject(error)),
    callback: async (on, id) => (await on.map([id], (number) => pause(1).then(() => on.identity(number))))[0],
    syncCallback: async (on, id) => (await on.map([id], (number) => on.$sync.identity(number)))[0],
    async stream(on, id) {
      let sum = 0
      for await (const number of on.doubled(new Set([id + 1000, -1000]))) sum += number
      return sum / 2
    },
  }
  const cheapWays = fc.constantFrom(...Object.keys(ways).filter((name) => name !== 'large'))
  const step = fc.record({
    way: fc.oneof({ arbitrary: cheapWays, weight: 60 }, { arbitrary: fc.constant('large'), weight: 1 }),
    delay: fc.nat(30),
    ending: fc.constantFrom(...Array(12).fill('none'), 'SIGKILL', 'SIGTERM', 'timeout', 'exit', 'close'),
  })

  test('whenever children die, each call is answered rightly or told why not', async () => {
    let answered = 0
    async function run(size: number, steps: { way: string; delay: number; ending: string }[]) {
      const pool = php.$pool({ size })
      const children: number[] = await Promise.all(Array.from({ length: size }, () => pool.processId()))
      const calls = steps.map(async ({ way, delay, ending }, index) => {
        await pause(delay)
        const call = ways[way](ending === 'timeout' ? pool.$with({ timeout: 1 }) : pool, index + 1)
        const outcome = call.catch((error) => error)
        const child = children[index % size]
        if (ending.startsWith('SIG') && isRunning(child)) process.kill(child, ending)
        if (ending === 'exit') await pool.quit(1).catch(() => {})
        if (ending === 'close') await pool.$close()
        return outcome
      })
      for (const [index, outcome] of (await Promise.all(calls)).entries()) {
        if (outcome instanceof Error) expect(outcome.message).toMatch(/ended|took longer|while PHP waits|cannot wait/)
        else expect(outcome).toBe(index + 1)
        if (outcome === index + 1) answered++
      }
      expect(await pool.identity('alive').catch(() => pool.identity('alive'))).toBe('alive')
      await pool.$close()
    }
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 2 }),
      fc.array(step, { minLength: 20, maxLength: 30 }),
      run,
    )
    await fc.assert(property, { seed: 19, numRuns: 60, endOnFailure: true, timeout: 60_000 })
    expect(answered).toBeGreaterThan(500)
  })

  test('a long message is finished although a synchronous call waited meanwhile for either child', async () => {
    const pool = php.$pool({ size: 2 })
    const text = 'x'.repeat(3_500_000)
    for (let round = 0; round < 50; round++) {
      const calls = [text, text.slice(0, round * 2000)].map((sent) => pool.identity(sent))
      expect(pool.$sync.identity(round)).toBe(round)
      expect((await Promise.all(calls)).map(({ length }) => length)).toEqual([text.length, round * 2000])
    }
    await pool.$close()
  })
})
