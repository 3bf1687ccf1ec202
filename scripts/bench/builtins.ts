// Times the most used builtins beside PHP, on a small and a large input, and fails if one is a fifth slower.
//
//   npm run bench:builtins -- [NAME...]
import { join } from 'node:path'
import { execa } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, importBuilt, scratch } from './measure.ts'

type Nanoseconds = Record<string, [small: number, large: number]>

const allowedRatio = 1.2
const source = join(packageRoot, 'bench/builtins/builtins.php')
const php = findPhp() ?? process.exit(2)
const { compile } = await importBuilt('index')
const { executable } = await compile(source, { output: join(scratch, 'builtins') })

async function measure(command: string, ...args: string[]): Promise<Nanoseconds> {
  return JSON.parse((await execa(command, [...args, ...process.argv.slice(2)])).stdout)
}

const [ours, theirs] = [await measure(executable), await measure(php, source)]
const rows = Object.entries(ours).map(([name, [small, large]]) => {
  const [smallRatio, largeRatio] = [small / theirs[name][0], large / theirs[name][1]]
  return { name, small, smallRatio, large, largeRatio }
})
console.table(
  rows.map(({ name, small, smallRatio, large, largeRatio }) => ({
    builtin: name,
    'small (ns)': Math.round(small),
    "small, of PHP's time": Number(smallRatio.toFixed(2)),
    'large (ns)': Math.round(large),
    "large, of PHP's time": Number(largeRatio.toFixed(2)),
  })),
)
const slow = rows.filter(({ smallRatio, largeRatio }) => Math.max(smallRatio, largeRatio) > allowedRatio)
if (slow.length > 0) {
  console.error(`More than a fifth slower than PHP: ${slow.map(({ name }) => name).join(', ')}`)
  process.exitCode = 1
}
