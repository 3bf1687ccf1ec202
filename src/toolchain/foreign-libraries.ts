// The libraries that `extern` declarations and the `link` option name.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Cache, keyOf, stampOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { tryTool } from './run.ts'
import type { ForeignLibraries } from './toolchain.ts'
import type { Tools } from './tools.ts'

export interface ForeignLinkage {
  readonly flags: readonly string[]
  /** One of them exists only as a shared library, so the executable cannot be static. */
  readonly isShared: boolean
  readonly identity: string
}

/** They are linked in any case. */
const partsOfTheCLibrary = new Set(['c', 'm'])

export async function findForeignLibraries(
  { names, folders }: ForeignLibraries,
  tools: Tools,
  cache: Cache,
): Promise<ForeignLinkage> {
  const { compiler, target, identity } = tools
  const sharedEnding = target.format === 'elf' ? '.so' : '.dylib'
  const askCompiler = async (file: string): Promise<string | undefined> => {
    const key = keyOf('foreign library', identity, file)
    const known = cache.get<string>(key)?.value
    if (known && existsSync(known)) return known
    const { stdout: path } = await tryTool([...compiler, `-print-file-name=${file}`])
    if (!path.startsWith('/')) return undefined
    cache.putRecord(key, path)
    return path
  }
  const locate = async (name: string): Promise<string> => {
    const files = [`lib${name}.a`, `lib${name}${sharedEnding}`]
    const given = folders.flatMap((folder) => files.map((file) => join(folder, file))).find((path) => existsSync(path))
    const path = given ?? (await askCompiler(files[0])) ?? (await askCompiler(files[1]))
    // Apple's libraries are not files.
    if (path || target.format === 'macho') return path ?? `-l${name}`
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
    isShared: paths.some((path) => path.endsWith(sharedEnding)),
    identity: keyOf(flags, paths.map(stampOf)),
  }
}
