// Times the programs of bench/ beside PHP, with and without its JIT, and beside C. The contestants take turns, so
// that noise hits them all; each one's best run counts, and a wrong output fails.
//
//   npm run bench -- [--mode dev] [--runs 3] [--folder bench] [NAME...]
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, importBuilt, scratch } from './measure.ts'
import { type Cost, compileC, runMetered } from './meter.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    mode: { type: 'string', default: 'release' },
    runs: { type: 'string', default: '3' },
    folder: { type: 'string', default: 'bench' },
  },
})
const folder = resolve(packageRoot, values.folder)
const programs = readdirSync(folder).flatMap((file) => /^(.*)\.php$/.exec(file)?.[1] ?? [])
const jitSettings = ['enable_cli=1', 'jit=tracing', 'jit_buffer_size=128M', 'file_update_protection=0']
const { compile } = await importBuilt('index')
const php = findPhp()

async function contestants(name: string): Promise<Map<string, string[]>> {
  const source = join(folder, `${name}.php`)
  const { executable } = await compile(source, { mode: values.mode, output: join(scratch, name) })
  const commands = new Map([['native', [executable]]])
  if (php) commands.set('PHP, JIT', [php, ...jitSettings.map((setting) => `-dopcache.${setting}`), source])
  if (php) commands.set('PHP', [php, source])
  const inC = join(folder, 'c', `${name}.c`)
  return existsSync(inC) ? commands.set('C', [await compileC(inC, `${name}-c`)]) : commands
}

async function bestCosts(name: string): Promise<Map<string, Cost>> {
  const commands = await contestants(name)
  const expected = readFileSync(join(folder, `${name}.out`), 'utf8')
  const best = new Map<string, Cost>()
  for (let round = 0; round < Number(values.runs); round++) {
    for (const [who, command] of commands) {
      const { stdout, ...cost } = await runMetered(command)
      if (stdout !== expected) throw new Error(`${name}: ${who} printed a wrong result`)
      if (cost.seconds < (best.get(who)?.seconds ?? Infinity)) best.set(who, cost)
    }
  }
  return best
}

const columns = ['native', 'PHP, JIT', 'PHP', 'C']
const printRow = (cells: string[]) => console.log(`| ${cells.map((cell) => cell.padEnd(17)).join(' | ')} |`)
const speedups: number[] = []
printRow(['Program', ...columns, "Against PHP's best"])
printRow(Array(columns.length + 2).fill('-'.repeat(17)))
for (const name of positionals.length > 0 ? positionals : programs) {
  const best = await bestCosts(name)
  const secondsOf = (who: string) => best.get(who)!.seconds
  if (php) speedups.push(Math.min(secondsOf('PHP'), secondsOf('PHP, JIT')) / secondsOf('native'))
  const costs = columns.map((who) => best.get(who))
  const cells = costs.map((cost) => (cost ? `${cost.seconds.toFixed(3)} s, ${cost.megabytes.toFixed(0)} MB` : ''))
  printRow([name, ...cells, php ? `${speedups.at(-1)!.toFixed(2)}x` : ''])
}
const geomean = Math.exp(speedups.reduce((sum, speedup) => sum + Math.log(speedup), 0) / speedups.length)
if (php) console.log(`\nGeometric mean: ${geomean.toFixed(2)}x PHP's best`)
