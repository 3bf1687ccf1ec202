// Times the programs of bench/ beside PHP, with and without its JIT, and beside C. The contestants take turns, so
// that noise hits them all; each one's best run counts, and a wrong output fails.
//
//   npm run bench -- [--mode dev] [--runs 3] [--folder bench] [NAME...]
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, geometricMean, importBuilt, jitOptions, printRow, programsIn, scratch } from './measure.ts'
import { bestCosts, compileC } from './meter.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    mode: { type: 'string', default: 'release' },
    runs: { type: 'string', default: '3' },
    folder: { type: 'string', default: 'bench' },
  },
})
const folder = resolve(packageRoot, values.folder)
const { compile } = await importBuilt('index')
const php = findPhp()

async function contestants(name: string): Promise<Map<string, string[]>> {
  const source = join(folder, `${name}.php`)
  const { executable } = await compile(source, { mode: values.mode, output: join(scratch, name) })
  const commands = new Map([['native', [executable]]])
  if (php) commands.set('PHP, JIT', [php, ...jitOptions, source])
  if (php) commands.set('PHP', [php, source])
  const inC = join(folder, 'c', `${name}.c`)
  return existsSync(inC) ? commands.set('C', [await compileC(inC, `${name}-c`)]) : commands
}

const columns = ['native', 'PHP, JIT', 'PHP', 'C']
const speedups: number[] = []
printRow(['Program', ...columns, "Against PHP's best"])
printRow(Array(columns.length + 2).fill('-'.repeat(17)))
for (const name of positionals.length > 0 ? positionals : programsIn(folder)) {
  const expected = readFileSync(join(folder, `${name}.out`), 'utf8')
  const best = await bestCosts(name, await contestants(name), expected, Number(values.runs))
  const secondsOf = (who: string) => best.get(who)!.seconds
  if (php) speedups.push(Math.min(secondsOf('PHP'), secondsOf('PHP, JIT')) / secondsOf('native'))
  const costs = columns.map((who) => best.get(who))
  const cells = costs.map((cost) => (cost ? `${cost.seconds.toFixed(3)} s, ${cost.megabytes.toFixed(0)} MB` : ''))
  printRow([name, ...cells, php ? `${speedups.at(-1)!.toFixed(2)}x` : ''])
}
if (php) console.log(`\nGeometric mean: ${geometricMean(speedups).toFixed(2)}x PHP's best`)
