import { AsyncLocalStorage } from 'node:async_hooks'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { setTimeout as pause } from 'node:timers/promises'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { bundled } from './bundle.ts'

const { php, inNode } = bundled('objects.php')

const failureOf = (call: PromiseLike<unknown>) => call.then(undefined, (reason) => reason)

async function collect(items: AsyncIterable<unknown>) {
  const all = []
  for await (const item of items) all.push(item)
  return all
}

describe('classes', () => {
  test('an instance stays in PHP, with its methods and properties', async () => {
    const account = new php.Account('Ann', 'Savings')
    expect(await account.add(5)).toBe(account)
    account.label = 'main'
    expect(await Promise.all([account.balance, account.label, account.kind])).toEqual([5, 'main', 'Savings'])
    expect([await php.balanceOf(account), await collect(account), await account.$then()]).toEqual([5, [5], 7])
    expect([account.hidden, account.listeners]).toEqual([undefined, undefined])
    expect(() => (account.balance = 1)).toThrow('no writable property "balance"')
    expect(() => (account.label = 1)).toThrow('Account::$label must be of type string, 1 given')
    await expect(php.balanceOf({ owner: 'Eve' })).rejects.toThrow('must be of type Bank\\Account, Object given')
  })

  test('a class has its static members, and knows its instances', async () => {
    const [opened, { account }] = [await php.Account.open('Bo'), await php.joint()]
    expect([opened instanceof php.Account, account instanceof php.Account, {} instanceof php.Account]).toEqual([
      true,
      true,
      false,
    ])
    expect([await php.Account.opened, php.Account.LIMIT, await account.owner]).toEqual([2, 100, 'both'])
    expect(await php.balanceOf(await php.openJoint())).toBe(0)
  })

  test('a returned interface shows its own methods only, and can be passed back', async () => {
    const statement = await (await new php.Account('Ann')).statement()
    expect([await statement.text(), await php.read(statement)]).toEqual(['Balance: 0', 'Balance: 0'])
    expect(statement.undeclared).toBe(undefined)
    await expect(php.balanceOf(statement)).rejects.toThrow(TypeError)
  })

  test("a constructor's exception reaches whoever awaits or uses the object", async () => {
    await expect(async () => await new php.Account('')).rejects.toThrow('No owner')
    await expect(new php.Account('').add(1)).rejects.toThrow('No owner')
  })

  test('disposing runs the destructor, after the calls made so far', async () => {
    const account = new php.Account('Ann')
    const balance = account.balance
    account[Symbol.dispose]()
    expect([await balance, await php.events()]).toEqual([0, ['closed Ann']])
    await expect(account.add(1)).rejects.toThrow('The Bank\\Account object has been disposed')
    await account.dispose()
  })

  test('garbage collection frees objects, streams and callbacks', async () => {
    const { stdout } = await inNode(`const listener = new WeakRef(() => {})
      await new php.Account('Ann').listen(listener.deref()); await php.numbers(9).next()
      const events = []
      while (events.length < 3 || listener.deref()) {
        await new Promise(setImmediate); gc(); events.push(...await php.events())
      }
      console.log(events.sort().join())`)
    expect(stdout).toBe('closed Ann,finally,made 0')
  })

  test('a handle whose child has died says so, and a waiting constructor moves on', async () => {
    const account = await new php.Account('Ann')
    const [, lost, later] = [failureOf(php.quit(3)), failureOf(account.add(1)), new php.Account('Bo')]
    expect(await lost).toMatchObject({ message: expect.stringContaining('lost when'), cause: { status: 3 } })
    expect(await later.owner).toBe('Bo')
    await account.dispose()
  })

  test("a pool's objects are spread over its children, and calls follow them", async () => {
    const pool = php.$pool({ size: 2 })
    const accounts = [new pool.Account('Ann'), new pool.Account('Bo')]
    await Promise.all(accounts.map((account, index) => account.add(index + 1)))
    expect(await Promise.all(accounts.map((account) => php.balanceOf(account)))).toEqual([1, 2])
    await expect(pool.identity(accounts)).rejects.toThrow('another PHP process')
    await pool[Symbol.asyncDispose]()
  })
})

describe('values', () => {
  test('objects, dates and unit enums come back as they went', async () => {
    const kind = fc.constantFrom('Current', 'Savings')
    const entry = fc.record(
      { cents: fc.maxSafeInteger(), at: fc.date({ noInvalidDate: true }), kind },
      { noNullPrototype: true },
    )
    const roundTrips = async (sent: unknown) => void expect(await php.entries(sent)).toEqual(sent)
    await fc.assert(fc.asyncProperty(fc.array(entry), roundTrips), { seed: 19, numRuns: 50 })
    expect(await php.nextDay(new Date(-1))).toEqual(new Date(86_399_999))
  })

  test("an exception has its public properties, without hiding the error's own", async () => {
    const error = await failureOf(new php.Account('Ann').add(-3))
    expect(error).toMatchObject({ name: 'Bank\\Overdrawn', missing: 3 })
    expect(error.properties).toStrictEqual({ missing: 3, limits: {}, name: 'own' })
  })

  test('large values pass in slices, in the order of their calls', async () => {
    const text = `x${'😀é'.repeat(800_000)}`
    const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, [`key${id % 300}`]: 'text'.repeat(40) }))
    const sent = { rows, texts: [text, text], last: 1 }
    const order: unknown[] = []
    await Promise.all([sent, 2].map(async (value) => order.push(await php.identity(value))))
    expect(JSON.stringify(order) === JSON.stringify([sent, 2])).toBe(true)
    await expect(php.identity({ sent, rows: [...rows, { id: Symbol() }] })).rejects.toThrow(
      '($value)["rows"][30000]["id"] must',
    )
  })
})

describe('streams', () => {
  test('PHP makes an item only when asked, and leaving the loop runs its finally', async () => {
    for await (const number of php.numbers(1e9)) {
      expect(await php.events()).toEqual([`made ${number}`])
      if (number === 1) break
    }
    expect(await php.events()).toEqual(['finally'])
  })

  test('errors end the loop', async () => {
    await expect(collect(php.numbers(3, 1))).rejects.toThrow('Failed')
    await expect(collect(php.numbers('3'))).rejects.toThrow('($limit) must be of type int')
    const numbers = php.numbers(3)
    await numbers.next()
    await failureOf(php.quit(0))
    await expect(numbers.next()).rejects.toThrow('The stream was lost')
  })

  test('an iterable is pulled as far as PHP reads, and then closed', async () => {
    const seen: unknown[] = []
    async function* source() {
      try {
        for (let number = 0; ; number++) yield seen.push(number)
      } finally {
        seen.push('closed')
      }
    }
    expect(await php.take(source(), 2)).toEqual([1, 2])
    await expect.poll(() => seen).toEqual([0, 1, 'closed'])
    expect([await php.take(new Set([4, 5]), 9), await php.take([6], 9)]).toEqual([[4, 5], [6]])
    await expect(php.take(new Set(['a']), 1)).rejects.toThrow("The iterable's item must be of type int")
  })

  test('an iterable loses no item and no error that comes before PHP reads it', async () => {
    const busy = php.map([1], () => pause(30, 1))
    const lengths = php.lengths(createInterface({ input: Readable.from(['a\nbcd\n']) }))
    const failure = new Error('No such file')
    const broken = failureOf(php.lengths(new Readable().destroy(failure)))
    await busy
    expect(await lengths).toEqual([1, 3])
    expect(await broken).toBe(failure)
  })

  test('an iterable loses no item behind an argument that is written in slices', async () => {
    const lines = createInterface({ input: Readable.from(['a\nbcd\n']) })
    expect(await php.lengthsAfter('x'.repeat(9_000_000), lines)).toEqual([9_000_000, 1, 3])
  })

  test('an iterable is closed if PHP never reads it, or its call is dropped', async () => {
    const closed: string[] = []
    const source = (name: string) => new ReadableStream({ cancel: () => void closed.push(name) })
    await php.doubled(source('unread')).return()
    const busy = php.map([1], () => pause(30, 1))
    await expect(php.$with({ timeout: 1 }).lengths(source('dropped'))).rejects.toMatchObject({ name: 'TimeoutError' })
    await busy
    await expect.poll(() => closed).toEqual(['unread', 'dropped'])
  })

  test('one stream can feed another', async () => {
    expect(await collect(php.doubled(php.doubled(php.numbers(3))))).toEqual([0, 4, 8])
  })
})

describe('callbacks', () => {
  test('may be synchronous or not, and may call back in', async () => {
    expect(await php.map([1, 2], (number) => number + 1)).toEqual([2, 3])
    const nested = async (number) => (await php.map([number], (inner) => pause(1, 2 * inner)))[0]
    expect(await php.map([1, 2], nested)).toEqual([2, 4])
    await expect(php.map([1], () => 'a')).rejects.toThrow("The callback's result must be of type int")
    await expect(php.map([1], 'strlen')).rejects.toThrow('must be of type callable')
  })

  test("other calls wait for the one that is in a callback, which keeps its caller's context", async () => {
    const storage = new AsyncLocalStorage()
    const slowly = () => pause(5).then(() => storage.getStore())
    const results = await Promise.all([1, 2].map((id) => storage.run(id, () => php.map([0], slowly))))
    expect([results, await php.events()]).toEqual([
      [[1], [2]],
      ['begin', 'end', 'begin', 'end'],
    ])
  })

  test('one that PHP keeps is called by later calls', async () => {
    const [account, balances] = [new php.Account('Ann'), []]
    await Promise.all([account.listen((balance) => balances.push(balance)), account.add(1), account.add(2)])
    expect(balances).toEqual([1, 3])
  })

  test('errors cross both ways, and come back as themselves', async () => {
    const thrown = new RangeError('Too far')
    expect(await php.attempt(() => Promise.reject(thrown))).toBe('RangeError: Too far')
    expect(await failureOf(php.map([1], () => Promise.reject(thrown)))).toBe(thrown)
    expect(await php.attempt(() => new php.Account('Ann').add(-4))).toBe('missing 4')
  })

  test('endless recursion is refused, and a cancelled call need not wait for its callback', async () => {
    const again = () => php.map([1], again)
    await expect(again()).rejects.toThrow('nested over 100 deep')
    const stuck = php.$with({ timeout: 20 }).attempt(() => new Promise(() => {}))
    expect([(await failureOf(stuck)).name, await php.identity(1)]).toEqual(['TimeoutError', 1])
  })
})

describe('synchronous calls', () => {
  test('share the child, its objects and the order of calls', async () => {
    const account = new php.Account('Ann')
    const added = account.add(2)
    expect([php.$sync.balanceOf(account), account.$sync.add(1).balance]).toEqual([2, 3])
    expect([...new php.$sync.Account('Bo').add(4), ...php.$sync.doubled(new Set([1]))]).toEqual([4, 2])
    expect(php.$sync.map([1], (number) => php.$sync.identity(number + 1))).toEqual([2])
    expect(php.$sync.identity('é'.repeat(3e6)).length).toBe(3e6)
    await added
  })

  test('throw what a call would reject with, and have a time limit', () => {
    expect(() => new php.$sync.Account('')).toThrow('No owner')
    expect(() => php.$sync.quit(3)).toThrow('The PHP program ended')
    expect(() => php.$sync.$with({ timeout: 20 }).processId(60e6)).toThrow('longer than 20 ms')
    expect(() => php.$sync.map([1], async () => 1)).toThrow('cannot wait for a promise')
    expect(php.$sync.identity(1)).toBe(1)
  })

  test('do not hang behind an asynchronous callback', async () => {
    const waiting = php.attempt(async () => 'late')
    expect(() => php.$sync.identity(1)).toThrow('cannot run while PHP waits')
    expect(await waiting).toBe('late')
  })
})

test('a hook gets the lines that a call prints, before its result', async () => {
  const lines: string[] = []
  await php.processId()
  php.$onOutput((line, stream) => lines.push(`${stream} ${line}`))
  onTestFinished(() => php.$onOutput())
  await php.say('a\nb', 'c\n')
  expect(lines.splice(0).sort()).toEqual(['stderr c', 'stdout a', 'stdout b'])
  php.$sync.say('é\n', 'é\n', 100_000)
  expect([lines.length, new Set(lines).size]).toEqual([200_000, 2])
})
