// What the benchmarks share.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execaSync } from 'execa'
import { distDirectory } from '../../src/paths.ts'

/** Removed on exit. */
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'php-native-bench-')))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))

/** The package is measured as it ships. */
export const importBuilt = (name: string) => import(pathToFileURL(join(distDirectory, `${name}.js`)).href)

/** PHP 8.5, named by $PHP or on the PATH. */
export function findPhp(): string | undefined {
  const php = process.env.PHP ?? 'php'
  if (!execaSync(php, ['-r', 'exit(PHP_VERSION_ID >= 80500 ? 0 : 1);'], { reject: false }).failed) return php
  console.error('There is no PHP 8.5 to compare with. Set PHP to its path.')
}

export const programsIn = (folder: string): string[] =>
  readdirSync(folder).flatMap((file) => /^(.*)\.php$/.exec(file)?.[1] ?? [])

export const jitOptions = ['enable_cli=1', 'jit=tracing', 'jit_buffer_size=128M', 'file_update_protection=0'].map(
  (setting) => `-dopcache.${setting}`,
)

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length)

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

export async function millisecondsOf(action: () => unknown): Promise<number> {
  const start = performance.now()
  await action()
  return performance.now() - start
}

export const printRow = (cells: string[]) => console.log(`| ${cells.map((cell) => cell.padEnd(17)).join(' | ')} |`)

export function report(label: string, figure: string, isMet = true): void {
  console.log(`${label.padEnd(34)} ${figure}${isMet ? '' : '  MISSED'}`)
  if (!isMet) process.exitCode = 1
}
