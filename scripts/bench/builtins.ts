// Times builtins and the language's operations beside PHP, on a small and a large input, and fails if one is a fifth
// slower.
//
//   npm run bench:builtins -- [NAME...]
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, importBuilt, scratch } from './measure.ts'

type Nanoseconds = Record<string, [small: number, large: number]>

const allowedRatio = 1.2
const mostRounds = 5
const folder = join(packageRoot, 'bench/builtins')
const php = findPhp() ?? process.exit(2)
const { compile } = await importBuilt('index')
const programs: { source: string; executable: string }[] = []
for (const name of readdirSync(folder).filter((name) => name !== 'timing.php')) {
  const source = join(folder, name)
  programs.push({ source, executable: (await compile(source, { output: join(scratch, name) })).executable })
}

const [ours, theirs]: Nanoseconds[] = [{}, {}]

async function measure(best: Nanoseconds, command: string, ...args: string[]): Promise<void> {
  const times: Nanoseconds = JSON.parse((await execa(command, args)).stdout)
  for (const [name, [small, large]] of Object.entries(times)) {
    const [bestSmall, bestLarge] = best[name] ?? [small, large]
    best[name] = [Math.min(small, bestSmall), Math.min(large, bestLarge)]
  }
}

const compare = () =>
  Object.entries(ours).map(([name, [small, large]]) => {
    const [smallRatio, largeRatio] = [small / theirs[name][0], large / theirs[name][1]]
    return { name, small, smallRatio, large, largeRatio }
  })

// Other work on the machine only ever adds time, so what looks slow is timed again, and both sides keep their best.
let slow = process.argv.slice(2)
for (let round = 0; round === 0 || (round < mostRounds && slow.length > 0); round++) {
  for (const { source, executable } of programs) {
    await measure(ours, executable, ...slow)
    await measure(theirs, php, source, ...slow)
  }
  slow = compare()
    .filter(({ smallRatio, largeRatio }) => Math.max(smallRatio, largeRatio) > allowedRatio)
    .map(({ name }) => name)
}
console.table(
  compare().map(({ name, small, smallRatio, large, largeRatio }) => ({
    builtin: name,
    'small (ns)': Math.round(small),
    "small, of PHP's time": Number(smallRatio.toFixed(2)),
    'large (ns)': Math.round(large),
    "large, of PHP's time": Number(largeRatio.toFixed(2)),
  })),
)
if (slow.length > 0) {
  console.error(`More than a fifth slower than PHP: ${slow.join(', ')}`)
  process.exitCode = 1
}
