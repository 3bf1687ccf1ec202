// Calls of WebAssembly, wherever it runs. A scenario uses nothing but its argument, since a page gets only its text.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import phpNative from '../../dist/esbuild.js'
import { hasChromium, launchChromium, serveOutput } from '../helpers/browser.ts'
import { hasWasmToolchain } from '../helpers/wasm.ts'

const source = join(import.meta.dirname, 'wasm.php')
const folder = mkdtempSync(join(tmpdir(), 'php-native-wasm-'))
const forNode = join(folder, 'node/php.mjs')
let browser: Awaited<ReturnType<typeof launchChromium>>
let server: Awaited<ReturnType<typeof serveOutput>>

beforeAll(async () => {
  if (!hasWasmToolchain) return
  const options = {
    mode: 'dev',
    types: false,
    target: 'wasm32',
    browser: [source],
    embed: [join(import.meta.dirname, 'wasm.txt')],
  }
  const common = { entryPoints: [`${source}?native`], bundle: true, format: 'esm', logLevel: 'silent' } as const
  await build({ ...common, outfile: forNode, platform: 'node', plugins: [phpNative(options)] })
  await build({ ...common, outfile: join(folder, 'dist/php.js'), minify: true, plugins: [phpNative(options)] })
  writeFileSync(join(folder, 'dist/index.html'), '<link rel="icon" href="data:,">')
  server = await serveOutput(folder)
  if (hasChromium) browser = await launchChromium()
})
afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()])
  rmSync(folder, { recursive: true })
})

async function inNode(scenario) {
  const php = await import(forNode)
  return scenario(php).finally(php.$close)
}

async function inPage(scenario, prepare = async (_page) => {}) {
  const page = await browser.newPage()
  await prepare(page)
  await page.goto(server.url)
  return page.evaluate(`import('/php.js').then(${scenario})`).finally(() => page.close())
}

const inPool = (scenario) => inPage(`(php) => (${scenario})(php.$pool({ size: 1 }))`)
const withoutJspi = (scenario) => inPage(scenario, (page) => page.addInitScript('delete WebAssembly.Suspending'))

const places = { inNode, ...(hasChromium && { inPage, inPool, withoutJspi }) }
const placesWith = (...names: string[]) =>
  Object.entries(hasWasmToolchain ? places : {}).filter(([name]) => names.length === 0 || names.includes(name))

describe.each(placesWith())('%s', (_, run) => {
  test('values, objects and streams pass', async () => {
    const values = await run(async (php) => {
      const cart = new php.Cart()
      await (await cart.add('tea')).add('thé')
      const long = 'é'.repeat(3e6)
      const sent = [null, 1.5, -(2n ** 63n), 2n ** 60n + 1n, '\ufeffé😀', { key: [[], 'plain'] }, new Date(5)]
      const streamed: unknown[] = []
      for await (const number of php.doubled([1, 2 ** 40])) streamed.push(number)
      const bytes = await php.identity(new Uint8Array([255, 0]))
      return [await php.identity(sent), [...bytes], await cart.items, streamed, (await php.identity(long)) === long]
    })
    expect(values).toEqual([
      [null, 1.5, -(2n ** 63n), 2n ** 60n + 1n, '\ufeffé😀', { key: [[], 'plain'] }, new Date(5)],
      [255, 0],
      ['tea', 'thé'],
      [2, 2 ** 41],
      true,
    ])
  })

  test('temporary files, embedded files and zones work', async () => {
    expect(await run((php) => php.describe_world())).toEqual(['written', 'embedded', '14:00 CEST', 8])
  })

  test('an exception leaves the instance running', async () => {
    const outcome = await run(async (php) => {
      await php.count_calls()
      const { name, message, code, file, line, cause } = await php.fail('throw').catch((error) => error)
      return [name, message, code, file.split('/').at(-1), line, cause.message, await php.count_calls()]
    })
    expect(outcome).toEqual(['DomainException', 'Café', 7, 'wasm.php', 57, 'first', 2])
  })

  test('after exit, a fatal error or endless recursion, the next call has a fresh instance', async () => {
    const outcomes = await run(async (php) => {
      const outcomes: unknown[] = []
      for (const how of ['exit', 'fatal', 'recursion']) {
        const cart = await new php.Cart()
        await php.count_calls()
        const [error, count] = await Promise.all([php.fail(how).catch((error) => error), php.count_calls()])
        outcomes.push([error.status, error.message, count, await cart.items.catch(String)])
      }
      return outcomes
    })
    const lost = expect.stringContaining('was lost')
    expect(outcomes).toEqual([
      [3, 'The PHP program ended with status 3', 1, lost],
      [255, expect.stringContaining('Allowed memory size'), 1, lost],
      [255, expect.stringContaining('Infinite recursion?'), 1, lost],
    ])
  })
})

test.each(placesWith('inNode', 'inPage', 'inPool'))('%s, callbacks wait and call back in', async (_, run) => {
  const results = await run(async (php) => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 5))
    const inner = (number) => pause().then(async () => (await php.identity(number)) + 1)
    const streamed: unknown[] = []
    for await (const number of php.doubled(php.doubled([1, 2]))) streamed.push(number)
    const thrown = new Error('mine')
    return [
      await php.apply((number) => php.apply(inner, number), 1),
      await php.apply((number) => pause().then(() => php.apply(inner, number)), 2),
      await Promise.all([3, 4].map((number) => php.apply(inner, number))),
      streamed,
      (await php.apply(() => Promise.reject(thrown), 0).catch((error) => error)) === thrown,
      await php.apply(() => php.fail('exit'), 0).catch((error) => error.status),
    ]
  })
  expect(results).toEqual([2, 3, [4, 5], [4, 8], true, 3])
})

describe.each(placesWith('inNode', 'inPage', 'withoutJspi'))('%s', (_, run) => {
  test('synchronous calls work once it is ready, also in a callback and after an exit', async () => {
    const results = await run(async ({ $ready, $sync, apply }) => {
      await $ready()
      const long = 'x'.repeat(5e6)
      const results = [$sync.apply((number) => $sync.identity(number + 1), 1), [...$sync.doubled(new Set([4]))]]
      results.push((await apply((text) => $sync.identity(text), long)) === long)
      try {
        $sync.fail('exit')
      } catch (error) {
        results.push(error.status, $sync.count_calls())
      }
      return results
    })
    expect(results).toEqual([2, [8], true, 3, 1])
  })

  test('a hook gets what is printed, as far as the shutdown functions', async () => {
    const lines = await run(async (php) => {
      const lines: string[] = []
      php.$onOutput((line, stream) => lines.push(`${stream} ${line}`))
      await php.say('one\ntwo')
      await php.$close()
      php.$onOutput()
      return lines
    })
    expect(lines).toEqual(['stdout one', 'stdout two', 'stderr goodbye'])
  })
})

test.each(placesWith('inNode', 'inPage'))('%s, a pool works beside an endless call, and cancels it', async (_, run) => {
  const results = await run(async (php) => {
    const pool = php.$pool({ size: 2 })
    const controller = new AbortController()
    const spinning = pool.$with({ signal: controller.signal }).spin()
    const beside = await pool.identity('beside')
    controller.abort()
    const results = [beside, await spinning.catch((error) => error.name), await pool.identity('after')]
    await pool.$close()
    return results
  })
  expect(results).toEqual(['beside', 'AbortError', 'after'])
})

describe.runIf(hasWasmToolchain)('Node', () => {
  test('reads its files, waits for a call, and lets an idle program end in order', async () => {
    writeFileSync(join(folder, 'note.txt'), 'noted')
    const script = `import * as php from './node/php.mjs'\nphp.read_file('note.txt').then((text) => php.say(text + '\\n'))`
    const { stdout, stderr } = await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: folder })
    expect([stdout, stderr]).toEqual(['', 'noted\ngoodbye'])
  })

  test('makes, changes, lists and removes files', async () => {
    const results = await inNode((php) => php.use_files(folder))
    expect(results).toEqual(['one TWO', 7, ['.', '..', 'b.txt'], false, true, true])
  })

  test.runIf(process.platform === 'linux')(
    "closes an instance's files, also when it is stopped, and never Node's own",
    async () => {
      const script = `import { readdirSync } from 'node:fs'
      import * as php from './node/php.mjs'
      const count = () => readdirSync('/proc/self/fd').length
      const before = [process.stdout, process.stderr] && count()
      for (let round = 0; round < 3; round++) await php.hold_files().then(php.$close)
      for (let round = 0; round < 3; round++) await php.hold_files().then(() => php.$with({ timeout: 100 }).spin()).catch(String)
      for (let round = 0; round < 1200 && count() > before; round++) await new Promise((go) => setTimeout(go, 50))
      console.log(String(count() - before))`
      const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: folder })
      expect(stdout).toBe('0')
    },
  )

  test('a synchronous call has its time limit', async () => {
    await expect(inNode(async (php) => php.$sync.$with({ timeout: 200 }).spin())).rejects.toThrow('longer than 200 ms')
  })
})

describe.runIf(hasWasmToolchain && hasChromium)('a browser', () => {
  test('fetches nothing before the first call, tries again after a failure, and needs no media type', async () => {
    let requests = 0
    const answer = async (route) =>
      route.fulfill(++requests === 1 ? { status: 503 } : { response: await route.fetch(), contentType: 'text/plain' })
    const results = await inPage(
      async (php) => {
        await new Promise((resolve) => setTimeout(resolve, 100))
        return [await php.identity(1).catch(String), await Promise.all([php.identity(2), php.$pool().identity(3)])]
      },
      (page) => page.route('**/*.wasm', answer),
    )
    expect(results).toEqual([expect.stringMatching(/Cannot load the PHP module from .*\.wasm: .*503/), [2, 3]])
    expect(requests).toBe(2)
  })

  test('takes a module that the application has compiled', async () => {
    const result = await inPage(async (php) => {
      const module = await WebAssembly.compileStreaming(fetch(php.default))
      Object.assign(globalThis, { fetch: undefined })
      await php.$ready(module)
      return php.$sync.identity('given')
    })
    expect(result).toBe('given')
  })

  test('says what it cannot do, and goes on', async () => {
    const messages = await withoutJspi(async (php) => {
      const pool = php.$pool()
      const attempts = [
        () => php.$sync.identity(1),
        () => pool.$sync.identity(1),
        () => pool.apply(String, 1),
        () => php.apply(async () => 1, 1),
        () => php.apply(String, 'still running'),
      ]
      const messages: string[] = []
      for (const attempt of attempts) messages.push(await (async () => attempt())().catch(String))
      return messages
    })
    const expected = [
      'await $ready()',
      'no synchronous calls',
      'cannot take a callback',
      'Without JSPI',
      'still running',
    ]
    expect(messages).toEqual(expected.map((text) => expect.stringContaining(text)))
  })
})
