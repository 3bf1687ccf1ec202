// Compresses libmagic's database into a header, since the machine that runs the program may have none.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { isWindows } from '../paths.ts'
import type { Cache } from './cache.ts'
import { dataHeader } from './data-header.ts'
import { ToolchainError } from './errors.ts'
import type { Library } from './libraries.ts'
import type { LibraryDescription } from './manifests.ts'
import { installCommand } from './targets.ts'

const systemPrefixes = ['/usr', '/opt/homebrew/opt/libmagic', '/usr/local/opt/libmagic', '/usr/local']

/** The database must be of the library's version, so the `prefixes` that may supply that come first. */
export async function findMagicData(
  { headers: [header], packages }: LibraryDescription,
  prefixes: readonly string[],
  cache: Cache,
): Promise<Library> {
  const path = [...prefixes, ...systemPrefixes]
    .flatMap((prefix) => ['share/misc', 'share/file/misc'].map((folder) => join(prefix, folder, 'magic.mgc')))
    .find((candidate) => existsSync(candidate))
  if (!path) {
    const wayOut = isWindows
      ? 'Pass --library-prefix FOLDER, where FOLDER has share/misc/magic.mgc.'
      : `Install it with:\n  ${installCommand(packages)}`
    throw new ToolchainError(`This program uses fileinfo, and libmagic's database is missing. ${wayOut}`)
  }
  return cache.remember(['magic database', path], async () => {
    const database = readFileSync(path)
    const preface = `#define MAGIC_DATABASE_SIZE ${database.length}\n`
    const { value, file } = dataHeader(cache, header, 'magic_pack', deflateSync(database), preface)
    return { value, files: [path, file] }
  })
}
