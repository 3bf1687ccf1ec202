// The libraries that `extern` declarations and the `link` option name.
import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { type Cache, keyOf, stampOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { tryTool } from './run.ts'
import type { Target } from './targets.ts'
import type { ForeignLibraries } from './toolchain.ts'
import type { Tools } from './tools.ts'

export interface ForeignLinkage {
  readonly flags: readonly string[]
  /** One of them exists only as a shared library, so the executable cannot be static. */
  readonly isShared: boolean
  readonly identity: string
}

/** They are linked in any case. */
export const partsOfTheCLibrary: ReadonlySet<string> = new Set(['c', 'm', 'dl', 'pthread'])

/** Before glibc 2.34, threads and dlopen() are libraries of their own. */
export const cLibraryFlags: readonly string[] = ['-lm', '-lpthread', '-ldl']

export const sharedEnding = ({ format }: Target): string =>
  ({ macho: '.dylib', coff: '.dll' })[format as string] ?? '.so'

/** The first of `files` that is in `folders`, or else where the compiler looks. */
export async function locateLibraryFile(
  files: readonly string[],
  folders: readonly string[],
  { compiler, identity }: Tools,
  cache: Cache,
): Promise<string | undefined> {
  const given = folders.flatMap((folder) => files.map((file) => join(folder, file))).find((path) => existsSync(path))
  if (given) return given
  for (const file of files) {
    const key = keyOf('foreign library', identity, file)
    const known = cache.get<string>(key)?.value
    if (known && existsSync(known)) return known
    const { stdout: path } = await tryTool([...compiler, `-print-file-name=${file}`])
    if (!isAbsolute(path)) continue
    cache.putRecord(key, path)
    return path
  }
  return undefined
}

export async function findForeignLibraries(
  { names, folders }: ForeignLibraries,
  tools: Tools,
  cache: Cache,
): Promise<ForeignLinkage> {
  const { target } = tools
  const locate = async (name: string): Promise<string> => {
    const files = [`lib${name}.a`, `lib${name}${sharedEnding(target)}`]
    const path = await locateLibraryFile(files, folders, tools, cache)
    // Apple's libraries are not files, and Zig knows those of Windows by name.
    if (path || target.format === 'macho' || target.format === 'coff') return path ?? `-l${name}`
    throw new ToolchainError(
      `Cannot find the library "${name}" for ${target.name}. Install its development package, or name the folder of ${files.join(' or ')} with --link-path.`,
    )
  }
  const paths = await Promise.all([...new Set(names)].filter((name) => !partsOfTheCLibrary.has(name)).map(locate))
  // A shared library goes by name, or its path would be written into the executable.
  const flags = paths.flatMap((path) => {
    const [, folder, name] = /^(.*)\/lib([^/]*)\.(?:so|dylib)$/.exec(path) ?? []
    return name ? [`-L${folder}`, `-l${name}`] : [path]
  })
  return {
    flags,
    isShared: paths.some((path) => path.endsWith(sharedEnding(target))),
    identity: keyOf(flags, paths.map(stampOf)),
  }
}
