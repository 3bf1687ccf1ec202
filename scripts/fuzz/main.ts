// Compares what generated programs print under PHP and in each of the compiler's modes.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { allFeatures, type Block, featuresOf, print } from './file.ts'
import { programsOf } from './generate.ts'
import { allEngines, type Difference, type Engine, judge } from './judge.ts'
import { reduce } from './reduce.ts'

const usage = `Usage: npm run fuzz -- [options]
  --seed N         of the first file (default: 1)
  --files N        how many files to try (default: 10)
  --programs N     in each file (default: 30)
  --engines LIST   of ${allEngines.join(', ')}; the first is the judge (default: php,dev,release)
  --with FEATURE   only seeds whose files have this one of ${allFeatures.join(', ')}
  --reduce         shrink each program that shows a difference
PHP names the PHP 8.5 executable.`

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    files: { type: 'string', default: '10' },
    programs: { type: 'string', default: '30' },
    engines: { type: 'string', default: 'php,dev,release' },
    with: { type: 'string' },
    reduce: { type: 'boolean' },
    help: { type: 'boolean' },
  },
})
const engines = values.engines.split(',') as Engine[]
const [first, files, size] = [values.seed, values.files, values.programs].map(Number)
const wanted = allFeatures.find((feature) => feature === values.with)
if (
  values.help ||
  wanted !== values.with ||
  !engines.every((engine) => allEngines.includes(engine)) ||
  ![first, files, size].every(Number.isInteger)
) {
  console.log(usage)
  process.exit(values.help ? 0 : 2)
}

function firstDifference({ expected, actual }: Difference): string {
  const position = [...expected, undefined].findIndex((character, index) => character !== actual[index])
  const excerpt = (text: string): string => text.slice(Math.max(0, position - 50), position + 90).replaceAll('\n', '⏎')
  return `  - ${excerpt(expected)}\n  + ${excerpt(actual)}`
}

async function shrink(seed: number, program: Block, { engine }: Difference): Promise<void> {
  const differencesIn = async (candidates: Block[]): Promise<readonly Difference[]> =>
    (await judge(candidates, seed, [engines[0], engine], folder)).differences
  const least = await reduce(program, async (candidates) =>
    (await differencesIn(candidates)).map(({ number }) => number),
  )
  console.log(print(least).replaceAll('§', ''), ...(await differencesIn([least])).map(firstDifference))
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'php-native-fuzz-')))
let [compared, failures] = [0, 0]
for (let [seed, tried] = [first, 0]; tried < files; seed++) {
  if (wanted && !featuresOf(seed).has(wanted)) continue
  tried++
  const programs = programsOf(seed, size)
  const title = `Seed ${seed} (${[...featuresOf(seed)].join(', ')})`
  try {
    const verdict = await judge(programs, seed, engines, folder)
    compared += verdict.compared
    console.log(`${title}: ${compared} programs so far`)
    for (const number of new Set(verdict.differences.map((difference) => difference.number))) {
      const differences = verdict.differences.filter((difference) => difference.number === number)
      failures++
      console.log(`Seed ${seed}, program ${number}, differs in ${differences.map(({ engine }) => engine).join(', ')}`)
      console.log(firstDifference(differences[0]))
      if (values.reduce) await shrink(seed, programs[number], differences[0])
    }
  } catch (error) {
    failures++
    console.log(title, error)
  }
}
rmSync(folder, { recursive: true })
console.log(`${compared} programs compared, ${failures} failures`)
process.exitCode = failures > 0 ? 1 : 0
