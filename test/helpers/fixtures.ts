// Every NAME.php under fixtures/ that has a NAME.out must print it.
//
// PHP 8.5 makes the expected output, in the fixture's folder:   php NAME.php | sed "s#$PWD/##g" > NAME.out
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { toBytes } from '../../src/syntax/source.ts'
import { runFile } from './index.ts'

const folder = join(import.meta.dirname, '../fixtures')
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.out'))
  .map((file) => file.slice(0, -'.out'.length))
  .filter((name) => existsSync(join(folder, `${name}.php`)))
  .sort()

/** These compile much of the library. */
const slowAreas = { dev: /^extensions\//, release: /^(?:extensions|system|text)\// }

export function testFixtures({ slow }) {
  describe.each(['dev', 'release'])('%s', (mode) => {
    for (const name of names.filter((name) => slowAreas[mode].test(name) === slow)) {
      test(name, async () => {
        const entry = join(folder, `${name}.php`)
        const { stdout } = await runFile(entry, { mode })
        const printed = stdout.toString('latin1').replaceAll(toBytes(`${dirname(entry)}/`), '')
        expect(printed).toBe(readFileSync(join(folder, `${name}.out`), 'latin1'))
      })
    }
  })
}
