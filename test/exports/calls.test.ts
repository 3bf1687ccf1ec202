import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isRunning } from '../../src/toolchain/cache.ts'
import { bundled } from './bundle.ts'

const { php, source, inNode } = bundled('library.php')

test('any value comes back as it went', async () => {
  const text = fc.string({ unit: 'binary' })
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, false, 2n ** 63n - 1n, -(2n ** 63n), '\ufeff\ufffd\0'),
      fc.maxSafeInteger(),
      fc.double(),
      fc.date({ noInvalidDate: true }),
      text,
      fc.uint8Array().map((bytes) => Buffer.from([0xff, ...bytes])),
      fc.array(tie('value')),
      // An empty map, or one with the keys 0, 1, 2, is a list to PHP.
      fc
        .array(fc.tuple(fc.oneof(text, fc.constantFrom('__proto__', '7')), tie('value')))
        .map((entries) => Object.fromEntries([...entries, ['key', 1]])),
    ),
  }))
  const roundTrips = async (sent: unknown) => void expect(await php.identity(sent)).toEqual(sent)
  await fc.assert(fc.asyncProperty(value, roundTrips), { seed: 9, numRuns: 300 })
  await roundTrips('é'.repeat(1_000_000))
})

test('declared types decide the form of a result', async () => {
  expect(await php.tally([])).toEqual({ counts: {}, unique: [] })
  expect(Object.entries((await php.tally(['__proto__', 'a', 'a'])).counts)).toEqual([
    ['__proto__', 1],
    ['a', 2],
  ])
  expect(await php.sum(2n ** 60n, 1)).toBe(2n ** 60n + 1n)
  expect(await php.reverse(new Uint8Array([0, 65, 255]))).toEqual(Buffer.from([255, 65, 0]))
  await expect(php.twice(2 ** 52 + 1)).rejects.toThrow('bigint: true')
  await expect(php.firstByte('é')).rejects.toThrow('binary: true')
})

test('objects and enums are made from their declared types only', async () => {
  const part = { name: 'lid', size: 'l', parts: [] }
  expect(await php.enlarge({ name: 'box', parts: [{ name: 'lid' }] })).toEqual({
    name: 'box',
    size: 'l',
    parts: [part],
  })
  expect(await php.enlarge(null)).toBe(null)
  expect(await php.typeOf({ class: 'Shop\\Item', classIndex: 0, from: [] })).toBe('array')
})

test.each([
  ['slugify', [5], 'slugify(): Argument #1 ($title) must be of type string, 5 given'],
  ['slugify', [], '($title) must be of type string, undefined given'],
  ['slugify', ['\ud800'], 'surrogate'],
  ['twice', [1, 2], 'at most 1'],
  ['twice', [1.5], '($number) must be of type int'],
  ['twice', [2 ** 53], 'pass a bigint'],
  ['twice', [2n ** 63n], '64 bits'],
  ['tally', [['a', 1]], '($words)[1] must be of type string'],
  ['enlarge', [{ name: 'box', size: 'xl' }], '($item)["size"] must be of type "s"|"l", "xl" given'],
  ['enlarge', [{ name: 'box', secret: '' }], 'unknown key "secret"'],
  ['identity', [new Map()], 'Map given'],
  ['identity', [new Date(Number.NaN)], 'invalid Date'],
  ['identity', [() => 1], 'Function given'],
])('%s refuses a wrong argument (%#)', async (name, values, message) => {
  const error = await php[name](...values).catch((reason) => reason)
  expect(error).toBeInstanceOf(TypeError)
  expect(error.message).toContain(message)
})

test('refuses a value that contains itself', async () => {
  const cycle: unknown[] = []
  cycle.push(cycle)
  await expect(php.identity(cycle)).rejects.toThrow('($value) contains itself')
})

test('refuses a result that cannot arrive whole', async () => {
  await expect(php.opaque(true)).rejects.toThrow('contains itself')
  await expect(php.opaque(false)).rejects.toThrow('Closure cannot be returned')
})

test('an exception rejects with all that PHP knows of it, and the child lives on', async () => {
  await php.counter()
  const error = await php.delete().catch((reason) => reason)
  const line =
    readFileSync(source, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes('Outer')) + 1
  expect(error).toMatchObject({ name: 'DomainException', message: 'Outer', code: 7, line })
  expect(error.file).toMatch(/library\.php$/)
  expect(error.trace).toContain('Shop\\delete()')
  expect(error.cause).toMatchObject({ phpClass: 'RuntimeException', message: 'Inner' })
  expect(await php.counter()).toBe(2)
})

test('exit rejects only the running call, and the others move to a new child', async () => {
  const results = await Promise.allSettled([php.counter(), php.counter(), php.quit(3), php.counter(), php.counter()])
  expect(results.map((result) => result.value)).toEqual([1, 2, undefined, 1, 2])
  expect(results[2].reason).toMatchObject({ status: 3, stderr: 'last words' })
})

test('cancelling ends a running call, and drops a waiting one', async () => {
  const [running, waiting] = [new AbortController(), new AbortController()]
  const calls = [php.$with(running).processId(60e6), php.$with(waiting).counter(), php.counter()]
  waiting.abort()
  running.abort()
  const results = await Promise.allSettled(calls)
  expect(results.map((result) => result.reason?.name ?? result.value)).toEqual(['AbortError', 'AbortError', 1])
})

test('a pool runs calls side by side, and closes when they are answered', async () => {
  const pool = php.$pool({ size: 3 })
  const calls = Array.from({ length: 9 }, () => pool.processId())
  await pool.$close()
  const children = new Set(await Promise.all(calls))
  expect(children.size).toBe(3)
  expect([...children].filter(isRunning)).toEqual([])
})

test('a pending call keeps Node alive, an idle child does not, and echo goes to stderr', async () => {
  const { stdout, stderr } = await inNode(
    "php.processId(100_000).then(() => php.slugify('A b', undefined, '_')).then(console.log)",
  )
  expect([stdout, stderr]).toEqual(['a_b', 'noise on stdout'])
})

test('a busy child does not outlive a killed Node', async () => {
  // The child shares Node's stderr, so this resolves only when both have ended.
  const { signal, durationMs } = await inNode(
    "await php.counter(); php.processId(120e6); setTimeout(() => process.kill(process.pid, 'SIGKILL'), 50)",
  )
  expect([signal, durationMs < 120_000]).toEqual(['SIGKILL', true])
})

test('an undefined property is left out', async () => {
  expect(await php.identity({ a: [1, undefined], b: undefined })).toStrictEqual({ a: [1, null] })
})

test('a JsonSerializable result is what it serialises', async () => {
  expect(await php.prices()).toEqual([{ currency: 'EUR', cents: 500 }])
})

test('a result can be passed back, unless that would lose its state', async () => {
  const cart = await php.save({ quantity: 2 })
  expect(await php.save({ ...cart, quantity: 3 })).toEqual({ quantity: 3, total: 15, label: '3 items', status: 'new' })
  await expect(php.save({ ...cart, status: 'paid' })).rejects.toThrow('$status cannot be set')
})

test.each(['return', 'throw', 'exit'])('a forked process that ends by %s answers no call', async (ending) => {
  const { stdout } = await inNode(`console.log(await php.forks('${ending}'), await php.slugify('A b'))`)
  expect(stdout).toBe(`status ${{ return: 0, throw: 255, exit: 3 }[ending]} a-b`)
})

test('a signal to the process group is left to Node', async () => {
  const { stdout } = await inNode(`process.on('SIGINT', () => {}); const id = await php.processId()
    const call = php.processId(100_000); process.kill(-process.pid, 'SIGINT'); console.log(await call === id)`)
  expect(stdout).toBe('true')
})

test.each(['', 'process.exit()'])('shutdown functions finish, and are heard, after Node ends: %s', async (ending) => {
  expect((await inNode(`await php.lingers(); ${ending}`)).stderr).toBe('slept 0, done')
})

test('cancelling ends the programs that the call started', async () => {
  // They share Node's stderr, so this resolves only when all have ended.
  const { durationMs } = await inNode(`await php.counter()
    await php.$with({ signal: AbortSignal.timeout(100) }).shell('sleep 100 >&1').catch(() => {})`)
  expect(durationMs).toBeLessThan(100_000)
})
