// Finds, for a target, the libraries that extensions use.
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Cache, digestOf, keyOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { buildFromSource } from './library-sources.ts'
import type { LibraryDescription } from './manifests.ts'
import { findProgram, splitWords, tryTool } from './run.ts'
import { installCommand, type Target } from './targets.ts'
import type { ToolchainOptions } from './toolchain.ts'
import type { Tools } from './tools.ts'
import { findZoneData } from './zone-data.ts'

export interface Library {
  readonly compileFlags: readonly string[]
  readonly linkFlags: readonly string[]
  /** Changes whenever the library does. */
  readonly identity: string
}

function missingLibrary({ title, packages }: LibraryDescription, target: Target, problem: string): ToolchainError {
  const need = `This program needs ${title} for ${target.name}, and ${problem}.`
  if (target.isHost) {
    const withTool = Object.entries(packages).map(([manager, names]) => [manager, `${names} pkgconf`])
    const command = installCommand(findProgram('pkg-config') ? packages : Object.fromEntries(withTool))
    return new ToolchainError(`${need} Install it with:\n  ${command}`)
  }
  const architecture = target.debianArchitecture
  const debian = `sudo dpkg --add-architecture ${architecture} && sudo apt update && sudo apt install ${packages.apt}:${architecture}`
  const steps = [
    ...(architecture && process.platform === 'linux' ? [`on Debian or Ubuntu, run: ${debian}`] : []),
    'or pass --library-prefix FOLDER, where FOLDER has include/ and lib/ for that target',
    'or pass --library-source FOLDER, where FOLDER is its unpacked source release',
  ]
  return new ToolchainError(`${need} To supply it:\n  ${steps.join('\n  ').replace(/^or /, '')}`)
}

const identityOf = (files: readonly string[]): string => keyOf(files.map((path) => digestOf(readFileSync(path))))

/** Where pkg-config is to look: for another machine, only among that machine's packages. */
function searchEnvironment(target: Target): Record<string, string> {
  const path = process.env.PKG_CONFIG_PATH ?? ''
  if (!target.isHost) return { PKG_CONFIG_PATH: '', PKG_CONFIG_LIBDIR: `/usr/lib/${target.gnuTriple}/pkgconfig` }
  // Homebrew keeps libraries that macOS also has out of the usual folders.
  const kegs = ['/opt/homebrew', '/usr/local'].flatMap((root) =>
    ['zlib', 'sqlite', 'libxcrypt'].map((keg) => `${root}/opt/${keg}/lib/pkgconfig`),
  )
  return { PKG_CONFIG_PATH: [path, ...(target.format === 'macho' ? kegs : [])].join(delimiter) }
}

function findInstalled(
  description: LibraryDescription,
  target: Target,
  dynamic: boolean,
  cache: Cache,
): Promise<Library> {
  const env = searchEnvironment(target)
  const { module, name, header } = description
  return cache.remember(['library', module, target.name, dynamic, env, process.env.PKG_CONFIG_LIBDIR], async () => {
    const ask = async (...flags: string[]): Promise<string> => {
      const { ok, stdout } = await tryTool(['pkg-config', ...flags, module], { env })
      if (!ok) throw missingLibrary(description, target, 'pkg-config does not find it')
      return stdout.trim()
    }
    const [libraryFolder, headerFolder, compileFlags, linkFlags] = await Promise.all([
      ask('--variable=libdir'),
      ask('--variable=includedir'),
      ask('--cflags').then(splitWords),
      ask('--libs', ...(dynamic ? [] : ['--static'])).then(splitWords),
    ])
    const archive = join(libraryFolder, `lib${name}.a`)
    if (!dynamic && !existsSync(archive)) throw missingLibrary(description, target, `${archive} is missing`)
    const files = [join(headerFolder, header), archive].filter((path) => existsSync(path))
    const value = {
      compileFlags,
      linkFlags: linkFlags.map((flag) => (flag === `-l${name}` && !dynamic ? archive : flag)),
      identity: identityOf(files),
    }
    return { value, files }
  })
}

function findInPrefix({ name, header }: LibraryDescription, target: Target, prefix: string): Library | undefined {
  const folders = ['lib', `lib/${target.gnuTriple}`, 'lib64']
  const archive = folders.map((folder) => join(prefix, folder, `lib${name}.a`)).find((path) => existsSync(path))
  const headerPath = join(prefix, 'include', header)
  if (!archive || !existsSync(headerPath)) return undefined
  const compileFlags = ['-isystem', join(prefix, 'include')]
  return { compileFlags, linkFlags: [archive], identity: identityOf([headerPath, archive]) }
}

/** What the options name comes before what is installed. */
export async function findLibrary(
  description: LibraryDescription,
  tools: Tools,
  options: ToolchainOptions,
  cache: Cache,
): Promise<Library> {
  if (description.name === 'tzdata') return findZoneData(description, cache)
  // Zig builds for Linux against musl, which has crypt() itself.
  if (description.name === 'crypt' && tools.family === 'zig' && tools.target.format === 'elf')
    return { compileFlags: [], linkFlags: [], identity: 'musl' }
  const { libraryPrefix = [], librarySource = [], dynamic = false } = options
  const absent = [...libraryPrefix, ...librarySource].find((folder) => !existsSync(folder))
  if (absent) throw new ToolchainError(`The library folder ${absent} does not exist.`)
  for (const prefix of libraryPrefix) {
    const library = findInPrefix(description, tools.target, prefix)
    if (library) return library
  }
  for (const folder of librarySource) {
    const library = await buildFromSource(description, folder, { tools, cache, onProgress: options.onProgress })
    if (library) return library
  }
  return findInstalled(description, tools.target, dynamic, cache)
}
