// Finds a library among the system's packages: static where it can be, and shared otherwise.
//
// That its archive exists is not enough. Debian builds libxml2 on ICU, which needs C++'s library, and curl on Kerberos,
// which has no archive. So an archive that stands on others is tried in a link.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { isWindows } from '../paths.ts'
import { type Cache, digestOfPaths } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { cLibraryFlags, locateLibraryFile, partsOfTheCLibrary, sharedEnding } from './foreign-libraries.ts'
import type { Library } from './libraries.ts'
import { librariesPackageName } from './libraries-package.ts'
import type { LibraryDescription } from './manifests.ts'
import { findProgram, splitWords, tryTool } from './run.ts'
import { installCommand, type Packages, type Target } from './targets.ts'
import type { ToolchainOptions } from './toolchain.ts'
import type { Tools } from './tools.ts'

/** The sentence that follows a report of these libraries as missing. */
export function howToSupply(descriptions: readonly LibraryDescription[], target: Target): string {
  const them = descriptions.length > 1 ? 'them' : 'it'
  const namesFor = (manager: keyof Packages): string[] =>
    descriptions.flatMap(({ packages }) => splitWords(packages[manager]))
  if (target.isHost && !isWindows) {
    const tool = findProgram('pkg-config') ? [] : ['pkgconf']
    const managers = Object.keys(descriptions[0].packages) as (keyof Packages)[]
    const packages = Object.fromEntries(managers.map((manager) => [manager, [...namesFor(manager), ...tool].join(' ')]))
    return `Install ${them} with:\n  ${installCommand(packages as Packages)}`
  }
  const architecture = target.debianArchitecture
  const names = namesFor('apt').map((name) => `${name}:${architecture}`)
  const debian = `sudo dpkg --add-architecture ${architecture} && sudo apt update && sudo apt install ${names.join(' ')}`
  const steps = [
    ...(architecture && process.platform === 'linux' ? [`on Debian or Ubuntu, run: ${debian}`] : []),
    `or install the package ${librariesPackageName(target)}, which \`npm run libraries\` makes (docs/targets.md)`,
    'or pass --library-prefix FOLDER, where FOLDER has include/ and lib/ for that target',
    'or pass --library-source FOLDER, where FOLDER is its unpacked source release',
  ]
  return `To supply ${them}:\n  ${steps.join('\n  ').replace(/^or /, '')}`
}

function missingLibrary(description: LibraryDescription, target: Target, problem: string): ToolchainError {
  const need = `This program needs ${description.title} for ${target.name}, and ${problem}.`
  return new ToolchainError(`${need} ${howToSupply([description], target)}`)
}

function builtForGlibc({ title }: LibraryDescription, { target, family }: Tools): ToolchainError {
  const glibc = family === 'zig' ? "install GCC or set CC='zig cc'" : 'set CC to a compiler for glibc'
  const steps = [
    `install the package ${librariesPackageName(target)}, which \`npm run libraries\` makes (docs/targets.md)`,
    'or pass --library-source FOLDER, where FOLDER is its unpacked source release',
    `or, to use the system's, ${target.isHost ? glibc : `install ${target.gnuTriple}-gcc`}`,
  ]
  const problem = `the system's was built for glibc, while ${family === 'zig' ? 'Zig' : 'this compiler'} builds for musl`
  return new ToolchainError(`This program needs ${title}, and ${problem}. To supply it:\n  ${steps.join('\n  ')}`)
}

/** Where pkg-config is to look: for another machine, only among that machine's packages. */
function searchEnvironment(target: Target): Record<string, string> {
  const path = process.env.PKG_CONFIG_PATH ?? ''
  if (!target.isHost) return { PKG_CONFIG_PATH: '', PKG_CONFIG_LIBDIR: `/usr/lib/${target.gnuTriple}/pkgconfig` }
  // Homebrew keeps libraries that macOS also has out of the usual folders.
  const kegs = ['/opt/homebrew', '/usr/local'].flatMap((root) =>
    ['zlib', 'sqlite', 'libxcrypt', 'libxml2', 'curl'].map((keg) => `${root}/opt/${keg}/lib/pkgconfig`),
  )
  return { PKG_CONFIG_PATH: [path, ...(target.format === 'macho' ? kegs : [])].join(delimiter) }
}

/** What pkg-config says of a library. */
interface Installed {
  readonly version: string
  readonly identity: string
  readonly compileFlags: readonly string[]
  readonly headerFolder: string
  readonly libraryFolder: string
  readonly sharedFlags: readonly string[]
  /** Absent if one of its own is missing. */
  readonly archives?: readonly string[]
  readonly hasShared: boolean
  /** The libraries that it stands on, and the folders that hold them. */
  readonly dependencies: readonly string[]
  readonly folders: readonly string[]
}

const valuesOf = (flags: readonly string[], option: string): string[] =>
  flags.filter((flag) => flag.startsWith(option)).map((flag) => flag.slice(option.length))

function askPkgConfig(description: LibraryDescription, target: Target, cache: Cache): Promise<Installed> {
  const env = searchEnvironment(target)
  const { module, names, headers } = description
  const question = ['system library', module, names, headers[0], target.name, env, process.env.PKG_CONFIG_LIBDIR]
  return cache.remember(question, async () => {
    const ask = async (...flags: string[]): Promise<string> => {
      const { ok, stdout } = await tryTool(['pkg-config', ...flags, module], { env })
      if (!ok) throw missingLibrary(description, target, 'pkg-config does not find it')
      return stdout.trim()
    }
    const [version, libraryFolder, headerFolder, compileFlags, sharedFlags, staticFlags] = await Promise.all([
      ask('--modversion'),
      ask('--variable=libdir'),
      ask('--variable=includedir'),
      ask('--cflags').then(splitWords),
      ask('--libs-only-L', '--libs-only-l').then(splitWords),
      ask('--libs-only-L', '--libs-only-l', '--static').then(splitWords),
    ])
    const filesEnding = (ending: string): string[] => names.map((name) => join(libraryFolder, `lib${name}${ending}`))
    const [archives, shared] = [filesEnding('.a'), filesEnding(sharedEnding(target))]
    const headerPaths = [headerFolder, ...valuesOf(compileFlags, '-I')].map((folder) => join(folder, headers[0]))
    const files = [...headerPaths, ...archives, ...shared]
    const value: Installed = {
      version,
      identity: digestOfPaths(files.filter((path) => existsSync(path))),
      compileFlags,
      headerFolder,
      libraryFolder,
      sharedFlags,
      archives: archives.every((path) => existsSync(path)) ? archives : undefined,
      // Apple's libraries are not files.
      hasShared: target.format === 'macho' || shared.every((path) => existsSync(path)),
      dependencies: valuesOf(staticFlags, '-l').filter(
        (name) => !names.includes(name) && !partsOfTheCLibrary.has(name),
      ),
      folders: [...valuesOf(staticFlags, '-L'), libraryFolder],
    }
    return { value, files }
  })
}

/** Its archives and those that it stands on, if together they leave nothing undefined. */
async function staticFlags(installed: Installed, tools: Tools, cache: Cache): Promise<readonly string[] | undefined> {
  const { archives, dependencies, folders, identity } = installed
  if (!archives || dependencies.length === 0) return archives
  const found = await Promise.all(
    dependencies.map((name) => locateLibraryFile([`lib${name}.a`], folders, tools, cache)),
  )
  if (tools.target.format === 'macho') {
    const byName = (index: number): string[] => [...folders.map((folder) => `-L${folder}`), `-l${dependencies[index]}`]
    return [...archives, ...found.flatMap((path, index) => path ?? byName(index))]
  }
  if (!found.every((path) => path !== undefined)) return undefined
  const links = await cache.remember(['links statically', tools.identity, identity, found], async () => {
    const inputs = ['-xc', '-', '-xnone', '-Wl,--whole-archive', ...archives, '-Wl,--no-whole-archive', ...found]
    const command = [...tools.compiler, '-static', ...inputs, ...cLibraryFlags, '-o', '/dev/null']
    return { value: (await tryTool(command, { input: 'int main(void) {}' })).ok, files: found }
  })
  return links ? [...archives, ...found] : undefined
}

export async function findInstalled(
  description: LibraryDescription,
  tools: Tools,
  { mode, dynamic }: ToolchainOptions,
  cache: Cache,
): Promise<Library> {
  if (isWindows) throw missingLibrary(description, tools.target, 'Windows does not come with it')
  const installed = await askPkgConfig(description, tools.target, cache)
  const { version, identity, headerFolder, libraryFolder, hasShared, dependencies } = installed
  if (tools.cLibrary === 'musl' && existsSync(join(headerFolder, 'gnu-versions.h'))) {
    throw builtForGlibc(description, tools)
  }
  // pkg-config leaves out the usual folders, in which Zig does not look when it is told a target.
  const isBlind = tools.family === 'zig'
  const compileFlags = [...installed.compileFlags, ...(isBlind ? ['-idirafter', headerFolder] : [])]
  const sharedFlags = [...(isBlind ? [`-L${libraryFolder}`] : []), ...installed.sharedFlags]
  const library = { version, identity, compileFlags, sharedFlags: hasShared ? sharedFlags : undefined }
  // A shared library links faster, but outside the usual folders it would not be found when the program starts.
  const suitsDev = mode === 'dev' && tools.target.isHost && valuesOf(sharedFlags, '-L').length === 0
  const linkFlags = hasShared && (dynamic || suitsDev) ? undefined : await staticFlags(installed, tools, cache)
  if (linkFlags) return { ...library, linkFlags }
  if (!hasShared) throw missingLibrary(description, tools.target, 'neither its archive nor its shared library links')
  return { ...library, linkFlags: sharedFlags, loads: [...description.names, ...dependencies] }
}
