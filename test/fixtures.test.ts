// Every NAME.php under fixtures/ that has a NAME.out must print it, in both modes.
//
// PHP 8.5 makes the expected output, in the fixture's folder:   php NAME.php | sed "s#$PWD/##g" > NAME.out
// One area in one mode:                                         npx vitest run fixtures.test -t 'dev AREA/'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { modes } from '../src/options.ts'
import { toBytes } from '../src/syntax/source.ts'
import { runFile } from './helpers/index.ts'

const folder = join(import.meta.dirname, 'fixtures')
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.out'))
  .map((file) => file.slice(0, -'.out'.length))
  .filter((name) => existsSync(join(folder, `${name}.php`)))
  .sort()

describe.each(modes)('%s', (mode) => {
  for (const name of names) {
    test(name, async () => {
      const entry = join(folder, `${name}.php`)
      const { stdout } = await runFile(entry, { mode })
      const printed = stdout.toString('latin1').replaceAll(toBytes(`${dirname(entry)}/`), '')
      expect(printed).toBe(readFileSync(join(folder, `${name}.out`), 'latin1'))
    })
  }
})
