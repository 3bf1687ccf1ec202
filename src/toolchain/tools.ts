// Chooses the C compiler and the assembler for a target, and the flags that all C is built with.
import { readFileSync } from 'node:fs'
import { isWindows } from '../paths.ts'
import { type Cache, digestOf, keyOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { type Command, findProgram, programName, runTool, splitWords } from './run.ts'
import { installCommand, type Target } from './targets.ts'

export interface Tools {
  readonly target: Target
  /** Also drives the linker. */
  readonly compiler: Command
  /** For turning C into an object: the compiler, behind a launcher such as distcc if `CC` has one. */
  readonly objectCompiler: Command
  readonly family: 'gcc' | 'clang' | 'zig'
  /** On Linux. */
  readonly cLibrary?: 'glibc' | 'musl'
  /** Takes the input, then `-o` and the output. */
  readonly assembler: Command
  readonly flags: readonly string[]
  /** From PHP_NATIVE_CFLAGS, less the warning flags, which are always on. */
  readonly userFlags: readonly string[]
  readonly refusesWarnings: boolean
  /** Changes whenever the same source would give another object. */
  readonly identity: string
  /** Set if there is no compiler now. The rest describes the last one, whose work the cache may still hold. */
  readonly absence?: ToolchainError
}

const baseFlags = [
  '-std=gnu11',
  '-fwrapv',
  // Copying a Value through a vector register stalls on the two stores that have just written it.
  '-fno-tree-slp-vectorize',
  '-fno-strict-aliasing',
  '-ffp-contract=off',
  '-fno-math-errno',
  '-ffunction-sections',
  '-fdata-sections',
  '-fvisibility=hidden',
  '-fno-stack-protector',
  '-D_GNU_SOURCE=',
]

/** Bit fields are laid out as on other targets, and neither variables nor the extensions' libraries come from DLLs. */
const windowsFlags = [
  '-mno-ms-bitfields',
  '-fno-auto-import',
  ...['PCRE2_STATIC', 'LIBXML_STATIC', 'CURL_STATICLIB', 'SODIUM_STATIC', 'ZIP_STATIC'].map((name) => `-D${name}=`),
]

/** They run a compiler elsewhere or remember its work, and do not change what it makes. */
const launchers: ReadonlySet<string> = new Set(['distcc', 'icecc', 'ccache', 'sccache'])

/** Apple's compiler would otherwise build for no earlier macOS than the one that it runs on. Zig's default is the same. */
const OLDEST_MACOS = '13.0'

/** Lets an executable run on older machines than the one that builds it. */
export function deploymentFlags({ target, family, compiler }: Pick<Tools, 'target' | 'family' | 'compiler'>): string[] {
  // Told no target, Zig uses every instruction that this processor has.
  if (family === 'zig') return compiler.some((word) => /^--?(?:target|mcpu|march)/.test(word)) ? [] : ['-mcpu=baseline']
  const oldest = process.env.MACOSX_DEPLOYMENT_TARGET || OLDEST_MACOS
  return target.format === 'macho' ? [`-mmacosx-version-min=${oldest}`] : []
}

function missingCompiler(target: Target): ToolchainError {
  const zig = `install Zig (https://ziglang.org/download, or \`${isWindows ? 'winget install zig.zig' : 'brew install zig'}\`)`
  const problem = process.env.CC ? `CC names "${process.env.CC}", which was not found` : 'No C compiler was found'
  if (target.isHost && isWindows) return new ToolchainError(`${problem}. To get one, ${zig}.`)
  if (!target.isHost) {
    const debian = `run \`sudo apt install crossbuild-essential-${target.debianArchitecture}\` on Debian or Ubuntu, or `
    const offersGnu = target.gnuTriple && process.platform === 'linux'
    return new ToolchainError(
      `No C compiler for ${target.name} was found. To get one, ${offersGnu ? debian : ''}${zig}.`,
    )
  }
  const packages = { apt: 'build-essential', dnf: 'gcc glibc-static', apk: 'build-base', pacman: 'gcc', brew: 'gcc' }
  const command = process.platform === 'darwin' ? 'xcode-select --install' : installCommand(packages)
  return new ToolchainError(`${problem}. Install one with:\n  ${command}`)
}

function candidateCompilers(target: Target): Command[] {
  const zig = ['zig', 'cc', '-target', target.zigTriple]
  const chosen = process.env[target.isHost ? 'CC' : `CC_${target.name.replace('-', '_')}`]
  if (chosen) return [findProgram(chosen) ? [chosen] : splitWords(chosen)]
  // A GCC on Windows may be for any of several C libraries.
  if (isWindows) return [zig]
  if (target.isHost) return [['cc'], ['gcc'], ['clang'], zig]
  if (target.gnuTriple) return [[`${target.gnuTriple}-gcc`], [`${target.zigTriple}-gcc`], zig]
  if (target.format !== 'macho') return [zig]
  return process.platform === 'darwin' ? [['cc', '-arch', target.architecture.replace('aarch64', 'arm64')], zig] : [zig]
}

interface Probe {
  readonly family: Tools['family']
  readonly cLibrary?: Tools['cLibrary']
  readonly assembler?: string
  readonly digest: string
}

/** musl has no macro of its own, and a wrapper such as musl-gcc names glibc's machine. */
async function probeCLibrary(compiler: Command, cache: Cache): Promise<Tools['cLibrary']> {
  const preprocess = (input: string) => runTool("read the C library's headers", [...compiler, '-E', '-dM', input])
  const { stdout } = await cache.withInput('#include <stdio.h>\n', '.c', preprocess)
  return stdout.includes('__GLIBC__') ? 'glibc' : 'musl'
}

async function probeCompiler(
  compiler: Command,
  target: Target,
  cache: Cache,
): Promise<{ value: Probe; files: string[] }> {
  const ask = async (flag: string): Promise<string> => (await runTool('answer', [...compiler, flag])).stdout
  const version = await ask('--version')
  const family = /zig$/.test(programName(compiler[0])) ? 'zig' : version.includes('clang') ? 'clang' : 'gcc'
  const assembler = family === 'gcc' ? findProgram(await ask('-print-prog-name=as')) : undefined
  // The program may be a wrapper that stays the same while the compiler behind it changes.
  const backEnd = family === 'gcc' ? findProgram(await ask('-print-prog-name=cc1')) : undefined
  const programs = [compiler[0], assembler].filter((path) => path !== undefined)
  const digest = keyOf(version, family === 'zig' ? [] : programs.map((path) => digestOf(readFileSync(path))))
  const cLibrary = target.name.startsWith('linux') ? await probeCLibrary(compiler, cache) : undefined
  return { value: { family, cLibrary, assembler, digest }, files: backEnd ? [...programs, backEnd] : programs }
}

type FoundCompiler = Probe & Pick<Tools, 'compiler' | 'objectCompiler' | 'absence'>

async function findCompiler(target: Target, cache: Cache): Promise<FoundCompiler> {
  const lastKey = keyOf('last tools', target.name)
  const last = cache.get<FoundCompiler>(lastKey)?.value
  const isLaunched = (command: Command): boolean => command.length > 1 && launchers.has(programName(command[0]))
  const candidate = candidateCompilers(target).find((command) =>
    command.slice(0, isLaunched(command) ? 2 : 1).every(findProgram),
  )
  if (!candidate && last) return { ...last, absence: missingCompiler(target) }
  if (!candidate) throw missingCompiler(target)
  const located = ([program, ...args]: Command): Command => [findProgram(program)!, ...args]
  const compiler = located(candidate.slice(isLaunched(candidate) ? 1 : 0))
  const probe = await cache.remember(['compiler', target.name, compiler], () => probeCompiler(compiler, target, cache))
  // A launcher gets the compiler as it was typed, since its path may be another on the machine that runs it.
  const found = { compiler, objectCompiler: located(candidate), ...probe }
  if (keyOf(found) !== keyOf(last)) cache.putRecord(lastKey, found)
  return found
}

export async function findTools(target: Target, cache: Cache, debug = false): Promise<Tools> {
  const { compiler, objectCompiler, family, cLibrary, assembler, digest, absence } = await findCompiler(target, cache)
  const deployment = deploymentFlags({ target, family, compiler })
  const given = splitWords(process.env.PHP_NATIVE_CFLAGS)
  const userFlags = given.filter((flag) => !['-Wall', '-Wextra', '-Werror'].includes(flag))
  const flags = [
    ...baseFlags,
    ...deployment,
    ...(target.format === 'elf' && family !== 'zig' ? ['-fno-pie'] : []),
    // Only debuggers, profilers and sanitizers unwind the stack.
    ...(target.format === 'elf' && !debug && userFlags.length === 0
      ? ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']
      : []),
    ...(target.format === 'coff' ? windowsFlags : []),
    ...(target.architecture === 'x86_64' ? ['-fcf-protection=none'] : []),
    // GCC would clear a small structure with `rep stos`, which takes longer to start than memset takes to finish.
    ...(target.architecture === 'x86_64' && family === 'gcc' ? ['-mstringop-strategy=libcall'] : []),
    ...(family === 'zig' ? ['-fno-sanitize=undefined', '-g0'] : []),
  ]
  return {
    target,
    compiler,
    objectCompiler,
    family,
    cLibrary,
    assembler: assembler ? [assembler] : [...compiler, ...deployment, '-c'],
    flags,
    userFlags,
    refusesWarnings: given.includes('-Werror'),
    identity: keyOf(digest, target.name, compiler.slice(1), flags, userFlags),
    absence,
  }
}
