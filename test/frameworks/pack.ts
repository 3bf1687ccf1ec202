// Packs the package once, for all the projects that install it.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { packageRoot } from '../../src/paths.ts'

export default async function pack({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'php-native-pack-'))
  await execa({ cwd: packageRoot })`npm pack --pack-destination ${folder}`
  provide('tarball', join(folder, readdirSync(folder)[0]))
  return () => rmSync(folder, { recursive: true })
}
