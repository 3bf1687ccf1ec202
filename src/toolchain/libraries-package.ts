// The npm package that holds one target's libraries, as `npm run libraries` makes it.
//
// It has include/, lib/, zoneinfo/ and licenses/. Its package.json lists the libraries, under their names to pkg-config.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { packageRoot } from '../paths.ts'
import { attempt } from './cache.ts'
import { ToolchainError } from './errors.ts'
import type { Target } from './targets.ts'

export interface PackagedLibrary {
  readonly version: string
  /** The archives of the libraries that it stands on, in link order. */
  readonly uses: readonly string[]
}

export interface LibrariesPackage {
  readonly folder: string
  readonly libraries: Readonly<Partial<Record<string, PackagedLibrary>>>
}

export const librariesPackageName = ({ name }: Target): string => `unplugin-php-native-libraries-${name}`

export const licenseFileOf = (folder: string, module: string): string => join(folder, 'licenses', `${module}.txt`)

function read(folder: string, target: Target): LibrariesPackage {
  const path = join(folder, 'package.json')
  const manifest = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}
  if (manifest.name === librariesPackageName(target)) return { folder, libraries: manifest.libraries }
  throw new ToolchainError(`${folder} is not the package ${librariesPackageName(target)}.`)
}

/** The one that PHP_NATIVE_LIBRARIES names, or else one that is installed for `project` or beside the compiler. */
export function findLibrariesPackage(target: Target, project: string): LibrariesPackage | undefined {
  if (process.env.PHP_NATIVE_LIBRARIES) return read(resolve(process.env.PHP_NATIVE_LIBRARIES), target)
  const manifest = `${librariesPackageName(target)}/package.json`
  const found = [project, packageRoot]
    .map((folder) => attempt(() => createRequire(join(folder, 'package.json')).resolve(manifest)))
    .find((path) => path !== undefined)
  return found === undefined ? undefined : read(dirname(found), target)
}
