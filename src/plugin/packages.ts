// Reads package.json files.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { PluginOptions } from './options.ts'

type Dependencies = Readonly<Record<string, string>>

export interface Manifest {
  readonly dependencies?: Dependencies
  readonly devDependencies?: Dependencies
  readonly peerDependencies?: Dependencies
  readonly phpNative?: PluginOptions
}

/** `folder` or the nearest one above it, whichever has this relative path in it. */
export function folderHolding(path: string, folder: string): string | undefined {
  if (existsSync(join(folder, path))) return folder
  return folder === dirname(folder) ? undefined : folderHolding(path, dirname(folder))
}

/** The manifest of the package that `folder` lies in, or of the dependency of that name. Empty if there is none. */
export function manifestFrom(folder: string, dependency?: string): Manifest {
  const path = join(dependency ? `node_modules/${dependency}` : '', 'package.json')
  const holder = folderHolding(path, folder)
  return holder ? JSON.parse(readFileSync(join(holder, path), 'utf8').replace(/^\uFEFF/, '')) : {}
}
