// Links objects into an executable.
//
// A release goes through the C compiler, which knows its platform. For a dev build on Linux the compiler is asked once
// what it would run, and the fastest linker installed is then run directly, which halves the time.
import { existsSync } from 'node:fs'
import type { Cache } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { cLibraryFlags } from './foreign-libraries.ts'
import { type Command, findProgram, runTool, tryTool } from './run.ts'
import type { ToolchainOptions } from './toolchain.ts'
import type { Tools } from './tools.ts'

const fastLinkers = ['mold', 'ld.lld', 'ld.gold']
const INPUTS = 'inputs.o'
const OUTPUT = 'output'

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
    const { target, family, userFlags } = this.tools
    const { mode, dynamic, debug } = this.options
    const isSanitized = userFlags.some((flag) => flag.startsWith('-fsanitize='))
    const strips = mode === 'release' && !debug && !isSanitized
    if (target.format === 'macho') return ['-Wl,-dead_strip', ...(strips ? ['-Wl,-S,-x'] : []), ...userFlags]
    const isStatic = !dynamic && !isSanitized && (mode === 'release' || !target.isHost)
    return [
      ...(isStatic ? ['-static'] : ['-Wl,--as-needed']),
      ...(family === 'zig' ? [] : ['-no-pie']),
      ...(isStatic && family !== 'zig' ? ['-Wl,--wrap=__libc_dlopen_mode'] : []), // see no_modules.c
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
    const driver = [...compiler, ...this.driverFlags(), '-o', OUTPUT, INPUTS, ...cLibraryFlags]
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

  /** The C library's archive, since a static executable changes with it. */
  async staticLibraries(): Promise<string[]> {
    const { compiler, family, identity } = this.tools
    if (family === 'zig' || !this.isStatic) return []
    return this.cache.remember(['C library', identity, compiler], async () => {
      const { stdout } = await runTool('find the C library', [...compiler, '-print-file-name=libc.a'])
      if (existsSync(stdout)) return { value: [stdout], files: [stdout] }
      throw new ToolchainError(
        'The static C library (libc.a) is missing. Install it (on Fedora: `sudo dnf install glibc-static`), or use --dynamic.',
      )
    })
  }

  async link(inputs: readonly string[], output: string): Promise<void> {
    const template = await this.command()
    const command = template.flatMap((word) => (word === INPUTS ? inputs : word === OUTPUT ? output : word))
    // A library's own folder is searched before the system's, which may have another release of it.
    const isFolder = (word: string): boolean => word.startsWith('-L')
    if (template.some(isFolder)) command.splice(command.findIndex(isFolder), 0, ...inputs.filter(isFolder))
    await runTool('link the program', command)
  }
}
