// Chooses the .phpt cases to run.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

export function casesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path]
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' })
  return names.filter((name) => name.endsWith('.phpt')).map((name) => join(path, name))
}

export function evenlySpread(files: readonly string[], sample: number): string[] {
  const count = Math.min(sample, files.length)
  const step = files.length / count
  return Array.from({ length: count }, (_, index) => files[Math.floor(step * index + step / 2)])
}
