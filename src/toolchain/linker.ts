// Links objects into an executable.
//
// A release goes through the C compiler, which knows its platform. For a dev build on Linux the compiler is asked once
// what it would run, and the fastest linker installed is then run directly, which halves the time.
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join, sep } from 'node:path'
import { isWindows } from '../paths.ts'
import { executableName } from '../systems.ts'
import { attempt, type Cache } from './cache.ts'
import { cLibraryFlags, locateLibraryFile } from './foreign-libraries.ts'
import { replaceFile } from './replace-file.ts'
import { type Command, findProgram, runTool, tryTool } from './run.ts'
import type { ToolchainOptions } from './toolchain.ts'
import { deploymentFlags, type Tools } from './tools.ts'
import { refuseMismatches, wasmLinkFlags } from './wasm.ts'

const fastLinkers = ['mold', 'ld.lld', 'ld.gold']
const INPUTS = 'inputs.o'
const OUTPUT = 'output'
/** Apple's linker signs an executable with its file's name, so all are linked under one. */
const PROGRAM_NAME = 'program'

/** glibc's functions that no_modules.c replaces in a static link. */
const moduleLoading = ['__libc_dlopen_mode', '__libc_dlsym', '__libc_dlclose']

/** Parts of Windows. An executable loads only those that it calls. */
const windowsLibraries = ['ntdll', 'advapi32', 'bcrypt', 'crypt32', 'iphlpapi', 'user32', 'ws2_32'].map(
  (name) => `-l${name}`,
)

export class Linker {
  private readonly tools: Tools
  private readonly options: ToolchainOptions
  private readonly cache: Cache

  constructor(tools: Tools, options: ToolchainOptions, cache: Cache) {
    this.tools = tools
    this.options = options
    this.cache = cache
  }

  private driverFlags(): string[] {
    const { target, family, cLibrary, userFlags } = this.tools
    const { mode, dynamic, debug } = this.options
    const isSanitized = userFlags.some((flag) => flag.startsWith('-fsanitize='))
    const strips = mode === 'release' && !debug && !isSanitized
    if (target.format === 'wasm') return [...wasmLinkFlags(family, debug), ...userFlags]
    if (target.format === 'macho') return ['-Wl,-dead_strip', ...(strips ? ['-Wl,-S,-x'] : []), ...userFlags]
    // Symbols go to a file of their own there, and Zig would build its C library a second time for them.
    if (target.format === 'coff')
      return ['-Wl,--gc-sections', ...(debug ? [] : ['-s']), ...windowsLibraries, ...userFlags]
    const isStatic = !dynamic && !isSanitized && (mode === 'release' || !target.isHost)
    return [
      ...(isStatic ? ['-static'] : ['-Wl,--as-needed']),
      ...(family === 'zig' ? [] : ['-no-pie']),
      ...(isStatic && cLibrary === 'glibc' ? moduleLoading.map((name) => `-Wl,--wrap=${name}`) : []),
      '-Wl,--gc-sections,--build-id=none',
      ...(strips ? ['-s'] : []),
      ...userFlags,
    ]
  }

  get isStatic(): boolean {
    return this.driverFlags().includes('-static')
  }

  /** With `INPUTS` and `OUTPUT` standing for those of a build. */
  async command(): Promise<Command> {
    const { compiler, target, family, identity } = this.tools
    const driver = [
      ...compiler,
      ...deploymentFlags(this.tools),
      ...this.driverFlags(),
      '-o',
      OUTPUT,
      INPUTS,
      ...(target.format === 'coff' ? [] : cLibraryFlags),
    ]
    if (this.options.mode === 'release' || !target.isHost || target.format !== 'elf' || family === 'zig') return driver
    const linker = [...fastLinkers, 'ld'].map(findProgram).find(Boolean)
    if (!linker) return driver
    return this.cache.remember(['linker', identity, linker, driver], async () => {
      const { stderr } = await tryTool([...driver.map((word) => (word === INPUTS ? `-Wl,${INPUTS}` : word)), '-###'])
      const line = stderr.split('\n').findLast((text) => text.startsWith(' ') && text.includes(INPUTS)) ?? ''
      const words = Array.from(
        line.matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g),
        ([word, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? word,
      )
      const args = words.slice(1).filter((word, index) => !word.startsWith('-plugin') && words[index] !== '-plugin')
      const files = [linker, ...args.filter((word) => word.startsWith('/') && existsSync(word))]
      return { value: args.includes(INPUTS) && args.includes(OUTPUT) ? [linker, ...args] : driver, files }
    })
  }

  /** The C library's archive, since a static executable changes with it. Nothing if it is needed and missing. */
  async staticLibraries(): Promise<string[] | undefined> {
    const { family, cLibrary } = this.tools
    if (!this.isStatic) return []
    // Zig brings the sources of musl, but of glibc only the names.
    if (family === 'zig') return cLibrary === 'glibc' ? undefined : []
    const archive = await locateLibraryFile(['libc.a'], [], this.tools, this.cache)
    return archive === undefined ? undefined : [archive]
  }

  async link(inputs: readonly string[], output: string): Promise<void> {
    const folder = `${output}.d`
    const program = join(folder, executableName(PROGRAM_NAME, this.tools.target.name))
    mkdirSync(folder)
    try {
      // A command line on Windows holds only a few hundred paths.
      const list = inputs.map((input) => `"${input.replaceAll(sep, '/')}"\n`).join('')
      if (isWindows) await this.cache.withInput(list, '.rsp', (file) => this.run([`@${file}`], program))
      else await this.run(inputs, program)
      replaceFile(program, output)
    } finally {
      attempt(() => rmSync(folder, { recursive: true }))
    }
  }

  private async run(inputs: readonly string[], output: string): Promise<void> {
    const template = await this.command()
    const command = template.flatMap((word) => (word === INPUTS ? inputs : word === OUTPUT ? output : word))
    // A library's own folder is searched before the system's, which may have another release of it.
    const isFolder = (word: string): boolean => word.startsWith('-L')
    if (template.some(isFolder)) command.splice(command.findIndex(isFolder), 0, ...inputs.filter(isFolder))
    refuseMismatches((await runTool('link the program', command)).stderr)
  }
}
