// Times programs as WebAssembly under Node, beside PHP's best and, if it is installed, @php-wasm/node.
// Each time is that of the whole process, Node's start included, and each one's best run counts.
//
//   npm run bench:wasm -- [--runs 3] [--folder bench] [--php-wasm PROJECT] [--processor-time] [NAME...]
//
// PROJECT is a folder in which @php-wasm/node is installed. On a busy machine, use --processor-time.
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { packageRoot, wasmLauncher } from '../../src/paths.ts'
import {
  findPhp,
  geometricMean,
  importBuilt,
  jitOptions,
  median,
  millisecondsOf,
  printRow,
  programsIn,
  scratch,
} from './measure.ts'
import { bestCosts } from './meter.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    folder: { type: 'string', default: 'bench' },
    'php-wasm': { type: 'string' },
    'processor-time': { type: 'boolean' },
  },
})
const folder = resolve(packageRoot, values.folder)
const { compile } = await importBuilt('index')
const php = findPhp()

function contestants(source: string, module: string): Map<string, string[]> {
  const commands = new Map([['module', [...wasmLauncher, module]]])
  if (php) commands.set('PHP, JIT', [php, ...jitOptions, source]).set('PHP', [php, source])
  const runner = join(import.meta.dirname, 'php-wasm.mjs')
  return values['php-wasm']
    ? commands.set('php-wasm', [process.execPath, runner, values['php-wasm'], source])
    : commands
}

/** To compile and instantiate it. V8 remembers a module by its bytes, so each try has a custom section of its own. */
async function readyMilliseconds(bytes: Buffer): Promise<number> {
  const imports = { wasi_snapshot_preview1: new Proxy({}, { get: () => () => 0 }) }
  const times = []
  for (const letter of 'abcde') {
    const variant = Buffer.concat([bytes, Buffer.from(`\0\x02\x01${letter}`)])
    times.push(await millisecondsOf(() => WebAssembly.instantiate(variant, imports)))
  }
  return median(times)
}

const speedups = { "PHP's best": [] as number[], 'php-wasm': [] as number[] }
printRow(['Program', 'Gzipped', 'Ready in', 'Time', "Against PHP's best", 'Against php-wasm'])
printRow(Array(6).fill('-'.repeat(17)))
for (const name of positionals.length > 0 ? positionals : programsIn(folder)) {
  const source = join(folder, `${name}.php`)
  const { executable } = await compile(source, { mode: 'release', target: 'wasm32', output: join(scratch, name) })
  const expected = readFileSync(join(folder, `${name}.out`), 'utf8')
  const best = await bestCosts(name, contestants(source, executable), expected, Number(values.runs))
  const secondsOf = (who: string) => best.get(who)?.[values['processor-time'] ? 'processorSeconds' : 'seconds'] ?? NaN
  const own = secondsOf('module')
  speedups["PHP's best"].push(Math.min(secondsOf('PHP'), secondsOf('PHP, JIT')) / own)
  speedups['php-wasm'].push(secondsOf('php-wasm') / own)
  const bytes = readFileSync(executable)
  printRow([
    name,
    `${(gzipSync(bytes, { level: 9 }).length / 1000).toFixed(0)} KB`,
    `${(await readyMilliseconds(bytes)).toFixed(1)} ms`,
    `${own.toFixed(3)} s`,
    ...Object.values(speedups).map((list) => (list.at(-1) ? `${list.at(-1)!.toFixed(2)}x` : '')),
  ])
}
for (const [rival, list] of Object.entries(speedups)) {
  if (list[0]) console.log(`Geometric mean: ${geometricMean(list).toFixed(2)}x ${rival}`)
}
