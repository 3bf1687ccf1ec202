// Calls from JavaScript: their rate, large values beside JSON, stalls of the event loop, and memory on both sides.
// Arguments name the parts to run; without any, all of them run.
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { execaSync } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, median, millisecondsOf, report, scratch } from './measure.ts'

const source = join(import.meta.dirname, 'calls.php')
const outfile = join(scratch, 'dist/calls.mjs')
// In another process, so that the compiler's memory is not counted.
const buildScript = `import phpNative from 'unplugin-php-native/esbuild'
  import { build } from 'esbuild'
  const plugins = [phpNative({ types: false })]
  await build({ ...JSON.parse(process.argv[1]), bundle: true, platform: 'node', format: 'esm', plugins })`
const paths = JSON.stringify({ entryPoints: [`${source}?native`], outfile })
execaSync(process.execPath, ['--input-type=module', '-e', buildScript, paths], { cwd: packageRoot })
const php = await import(pathToFileURL(outfile).href)

/** The median time of each action. They take turns, so that other work on the machine slows them alike. */
async function compare(rounds: number, actions: (() => unknown)[]): Promise<number[]> {
  const times = actions.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, action] of actions.entries()) times[index].push(await millisecondsOf(action))
  }
  return times.map(median)
}

const rowsOf = (megabytes: number) =>
  Array.from({ length: 9100 * megabytes }, (_, id) => ({
    id,
    name: `${id % 10 ? 'Customer' : 'Clientèle'} ${id}`,
    email: `user${id}@example.com`,
    price: id + 0.25,
    active: id % 2 === 0,
    note: id % 3 ? null : 'call first',
  }))

async function small(): Promise<void> {
  const batch = 10_000
  const times = await compare(15, [
    async () => {
      for (let call = 0; call < batch; call++) await php.slugify(`Hello world ${call}`)
    },
    () => {
      for (let call = 0; call < batch; call++) php.$sync.slugify(`Hello world ${call}`)
    },
  ])
  const [rate, syncRate] = times.map((milliseconds) => Math.round((1000 * batch) / milliseconds))
  report('small calls', `${rate} a second`)
  report('small synchronous calls', `${syncRate} a second`, syncRate > rate)
  const command = findPhp()
  if (!command) return
  const runs = 50
  const script = `for _ in $(seq ${runs}); do "$0" "$1" Hello; done`
  const milliseconds = await millisecondsOf(() => execaSync('sh', ['-c', script, command, source]))
  report('starting php for each call', `${Math.round((1000 * runs) / milliseconds)} a second`)
}

async function rows(): Promise<void> {
  const sent = rowsOf(1)
  for (const [form, call] of Object.entries({ arrays: php.asArrays, objects: php.asObjects })) {
    const [direct, json] = await compare(61, [
      () => call(sent),
      async () => JSON.parse(await php.asJson(JSON.stringify(sent), form === 'arrays')),
    ])
    report(`1 MB of rows as ${form}`, `${direct.toFixed(1)} ms; as JSON ${json.toFixed(1)} ms`, direct < json)
  }
}

async function stalls(): Promise<void> {
  const cases = [
    ['rows as arrays', php.asArrays, () => rowsOf(50)],
    ['rows as objects', php.asObjects, () => rowsOf(50)],
    ['text', php.asText, () => Buffer.alloc(50e6, 'Un été ').toString()],
  ]
  for (const [label, call, make] of cases) {
    const sent = make()
    await nextTurn()
    let [longest, last] = [0, performance.now()]
    const tick = () => {
      longest = Math.max(longest, performance.now() - last)
      last = performance.now()
    }
    const timer = setInterval(tick, 1)
    const milliseconds = await millisecondsOf(() => call(sent))
    tick()
    clearInterval(timer)
    report(
      `50 MB of ${label}`,
      `${Math.round(milliseconds)} ms; longest stall ${Math.round(longest)} ms`,
      longest <= 100,
    )
  }
}

async function memory(): Promise<void> {
  const resident = (id: number) => Number(execaSync('ps', ['-o', 'rss=', '-p', String(id)]).stdout) / 1000
  const numbers = php.numbers(1e6)
  const cases: Record<string, (index: number) => unknown> = {
    'disposed handles': (index) => new php.Counter(index).dispose(),
    'collected handles': (index) => new php.Counter(index),
    items: () => numbers.next(),
    callbacks: (index) => php.apply(async (number: number) => number + index, 1),
  }
  for (const [label, action] of Object.entries(cases)) {
    const samples: string[] = []
    for (let index = 1; index <= 1e6; index++) {
      await action(index)
      if (index % 250_000 === 0)
        samples.push([process.pid, await php.processId()].map((id) => resident(id).toFixed(0)).join('+'))
    }
    report(`a million ${label}`, `Node+child after each quarter: ${samples.join(', ')} MB`)
  }
}

const named = process.argv.slice(2)
for (const part of [small, memory, rows, stalls]) {
  if (named.length === 0 || named.includes(part.name)) await part()
  await php.$close()
}
