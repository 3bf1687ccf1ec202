// Compiles a library for the target from its source release, without running the release's own build scripts.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Cache, keyOf, objectKeyOf } from './cache.ts'
import type { Library } from './libraries.ts'
import type { LibraryDescription } from './manifests.ts'
import { inTurn, runTool } from './run.ts'
import { digestOfFiles, filesUnder, fromFiles } from './runtime-index.ts'
import type { Tools } from './tools.ts'
import { wasmFeatures } from './wasm.ts'

interface Recipe {
  /** A file that only this library's release has. */
  readonly landmark: string
  /** Headers to include from, each with the file that it is a copy of. */
  readonly headers: Readonly<Record<string, string>>
  readonly sourceFolder: string
  readonly sources: RegExp
  readonly flags: readonly string[]
  /** Left out for WebAssembly. */
  readonly nativeFlags?: readonly string[]
}

const recipes: Readonly<Partial<Record<string, Recipe>>> = {
  'pcre2.h': {
    landmark: 'src/pcre2.h.generic',
    headers: { 'pcre2.h': 'src/pcre2.h.generic', 'config.h': 'src/config.h.generic' },
    sourceFolder: 'src',
    // The others are programs, or are included by these.
    sources:
      /^pcre2_(?!dftables|fuzzsupport|jit_(?:match|misc|test)|printint|ucptables|chartables\.c$)\w+\.c(?:\.dist)?$/,
    flags: ['HAVE_CONFIG_H', 'HAVE_MEMMOVE', 'PCRE2_CODE_UNIT_WIDTH=8', 'PCRE2_STATIC', 'SUPPORT_UNICODE'].map(
      (name) => `-D${name}`,
    ),
    nativeFlags: ['-DSUPPORT_JIT'],
  },
  'zlib.h': {
    landmark: 'zlib.h',
    headers: { 'zlib.h': 'zlib.h', 'zconf.h': 'zconf.h' },
    sourceFolder: '.',
    sources: /\.c$/,
    flags: ['-DHAVE_UNISTD_H'],
  },
  // musl's, for a system whose C library has none.
  'crypt.h': {
    landmark: 'crypt_blowfish.c',
    headers: { 'crypt.h': '../../include/crypt.h', 'features.h': '../../include/features.h' },
    sourceFolder: '.',
    sources: /^crypt_\w+\.c$/,
    flags: ['-include', '../include/crypt.h', '-Dhidden=', '-Dweak_alias(old,new)=', '-D__crypt_r=crypt_r'],
  },
  'sqlite3.h': {
    landmark: 'sqlite3.c',
    headers: { 'sqlite3.h': 'sqlite3.h' },
    sourceFolder: '.',
    sources: /^sqlite3\.c$/,
    flags: ['-DSQLITE_OMIT_LOAD_EXTENSION', '-DSQLITE_ENABLE_COLUMN_METADATA', '-DSQLITE_ENABLE_MATH_FUNCTIONS'],
  },
}

/** Where Zig keeps the source of musl's crypt(). */
export function muslCryptFolder({ compiler, identity }: Tools, cache: Cache): Promise<string> {
  return cache.remember(['musl source', identity, compiler], async () => {
    const { stdout } = await runTool('find its C libraries', [compiler[0], 'env'])
    const [, quoted = '"."'] = /lib_dir"?\s*[:=]\s*("(?:[^"\\]|\\.)*")/.exec(stdout) ?? []
    const folder = resolve(JSON.parse(quoted), 'libc/musl/src/crypt')
    return { value: folder, files: [folder] }
  })
}

/** Gives nothing if the folder holds some other library. */
export async function buildFromSource(
  { headers: [header], title }: LibraryDescription,
  folder: string,
  { tools, cache, onProgress }: { tools: Tools; cache: Cache; onProgress?: (message: string) => void },
): Promise<Library | undefined> {
  const recipe = recipes[header]
  if (!recipe || !existsSync(join(folder, recipe.landmark))) return undefined
  const paths = filesUnder(folder, /\.(?:c|h|generic|dist)$/)
  const digest = fromFiles(cache, 'library source', folder, paths, () => digestOfFiles(folder, paths))
  const ownFlags = [...recipe.flags, ...(tools.target.format === 'wasm' ? wasmFeatures : (recipe.nativeFlags ?? []))]
  const identity = keyOf('library', tools.identity, digest, ownFlags)
  const headers = Object.entries(recipe.headers).map(
    ([name, path]) => [name, readFileSync(join(folder, path))] as const,
  )
  const compileFlags = ['-isystem', cache.putFolder(identity, new Map(headers))]
  const cwd = join(folder, recipe.sourceFolder)
  const compile = async (source: string): Promise<string> => {
    const key = objectKeyOf(identity, source)
    const write = async (output: string): Promise<null> => {
      onProgress?.(`Compiling ${title}: ${source}`)
      const flags = ['-O2', '-w', ...tools.flags, ...ownFlags, ...compileFlags]
      const command = [...tools.objectCompiler, ...flags, '-c', '-x', 'c', source, '-o', output]
      await runTool(`compile ${title}`, command, { cwd })
      return null
    }
    return (cache.getIntact(key) ?? (await inTurn(() => cache.putFileOnce(key, write)))).path
  }
  const sources = readdirSync(cwd).filter((name) => recipe.sources.test(name))
  return { compileFlags, linkFlags: await Promise.all(sources.sort().map(compile)), identity }
}
