// Gives seeded mutations of valid inputs to the compiler's readers and to the call channel.
//
//   npm run fuzz:inputs -- [--seed 1] [--inputs 2000] [--readers source,channel] [SAMPLE.php...]
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { mutate } from './mutate.ts'
import { Random } from './random.ts'
import { readers } from './readers.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    inputs: { type: 'string', default: '2000' },
    readers: { type: 'string', default: Object.keys(readers).join() },
  },
})
const slowMilliseconds = 10_000

for (const name of values.readers.split(',')) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'php-native-fuzz-')))
  const reader = await readers[name](folder, positionals)
  const random = new Random(Number(values.seed))
  let [accepted, faults] = [0, 0]
  for (let number = 0; number < Number(values.inputs); number++) {
    const [input, start] = [mutate(random, reader.samples), performance.now()]
    try {
      accepted += Number(await reader.read(input))
      if (performance.now() - start > slowMilliseconds) throw new Error('It was slow')
    } catch (error) {
      faults++
      const path = join(folder, `input-${number}`)
      writeFileSync(path, input, 'latin1')
      console.log(`${path}: ${(error as Error).stack?.split('\n', 4).join('\n')}`)
    }
  }
  reader.close?.()
  console.log(`${name}: ${values.inputs} inputs, ${accepted} accepted, ${faults} faults`)
  if (faults > 0) process.exitCode = 1
  else rmSync(folder, { recursive: true })
}
