// How the cost of a first build grows with the program, once the runtime is cached. Each size is twice the one before.
// If there is a PHP, it judges what each executable prints.
//
//   npm run bench:scaling -- [--modes dev,release] [--percent 25,50,100] [SHAPE...]
import { randomInt } from 'node:crypto'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { distDirectory } from '../../src/paths.ts'
import { type Shape, shapes } from './large-programs.ts'
import { findPhp, scratch } from './measure.ts'
import { type Cost, runMetered } from './meter.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { modes: { type: 'string', default: 'dev,release' }, percent: { type: 'string', default: '25,50,100' } },
})
const php = findPhp()

async function build(shape: Shape, size: number, mode: string): Promise<Cost> {
  const folder = mkdtempSync(join(scratch, 'program-'))
  const [entry, output] = [join(folder, 'main.php'), join(folder, 'main')]
  for (const [name, text] of Object.entries(shape.files(size, randomInt(1e6)))) writeFileSync(join(folder, name), text)
  const cli = [process.execPath, join(distDirectory, 'cli.js')]
  const cost = await runMetered([...cli, 'build', entry, '--mode', mode, '-o', output])
  const { stdout } = await execa(output)
  if (php && stdout !== (await execa(php, ['-dmemory_limit=-1', entry])).stdout) throw new Error('A wrong result')
  return cost
}

for (const name of positionals.length > 0 ? positionals : Object.keys(shapes)) {
  const shape = shapes[name]
  for (const mode of values.modes.split(',')) {
    // Compiles the part of the runtime that this shape needs.
    await build(shape, 200, mode)
    for (const percent of values.percent.split(',')) {
      const size = (shape.size * Number(percent)) / 100
      const { processorSeconds, megabytes } = await build(shape, size, mode)
      console.log(
        `${name}, ${mode}, ${size} ${shape.unit}: ${processorSeconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
      )
    }
  }
}
