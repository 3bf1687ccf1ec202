// Builds libraries for one target into one prefix. A library whose release, recipe and compiler are unchanged is kept.
import * as fs from 'node:fs'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { attempt, keyOf } from '../../src/toolchain/cache.ts'
import { ToolchainError } from '../../src/toolchain/errors.ts'
import { type Command, findProgram } from '../../src/toolchain/run.ts'
import type { Target } from '../../src/toolchain/targets.ts'
import { recipes, type Site } from './recipes.ts'
import { type Release, type ReleaseName, releases } from './releases.ts'

const compilerFlags = [
  '-O2 -g0 -DNDEBUG -w -ffunction-sections -fdata-sections',
  '-fno-sanitize=undefined -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables',
].join(' ')

export class Workshop implements Site {
  readonly target: Target
  readonly prefix: string
  readonly #folder: string
  readonly #jobs: number

  constructor(target: Target, folder: string, jobs: number) {
    this.target = target
    this.prefix = join(folder, 'prefix')
    this.#folder = folder
    this.#jobs = jobs
    for (const part of ['bin', 'done', 'prefix/include']) fs.mkdirSync(join(folder, part), { recursive: true })
    // Build systems want each tool to be one word, and CMake finds the others by the compiler's prefix.
    const tools = { cc: `cc -target ${target.zigTriple}`, ar: 'ar', ranlib: 'ranlib' }
    for (const [name, command] of Object.entries(tools)) {
      fs.writeFileSync(join(folder, 'bin', `target-${name}`), `#!/bin/sh\nexec zig ${command} "$@"\n`, { mode: 0o755 })
    }
  }

  licenceOf(name: ReleaseName): string {
    return join(this.#folder, 'done', `${name}.txt`)
  }

  async build(name: ReleaseName, archiveOf: (release: Release) => string | Promise<string>): Promise<void> {
    const [release, recipe] = [releases[name], recipes[name]]
    const steps = recipe.steps(this)
    const [stampFile, stamp] = [join(this.#folder, 'done', name), keyOf(release.sha256, steps, compilerFlags)]
    if (attempt(() => fs.readFileSync(stampFile, 'utf8')) === stamp) return
    console.log(`Building ${name} ${release.version}`)
    const [source, log] = [join(this.#folder, name), join(this.#folder, `${name}.log`)]
    for (const path of [stampFile, source, log]) fs.rmSync(path, { recursive: true, force: true })
    fs.mkdirSync(source)
    // The zone data alone is not wrapped in a folder.
    const unpack = ['tar', '-xof', await archiveOf(release), `--strip-components=${name === 'tzdata' ? 0 : 1}`]
    for (const step of [unpack, ...steps]) await this.#run(step, source, log)
    const licences = recipe.licenceFiles.map((file) => fs.readFileSync(join(source, file), 'utf8'))
    fs.writeFileSync(this.licenceOf(name), licences.join('\n'))
    fs.writeFileSync(stampFile, stamp)
    fs.rmSync(source, { recursive: true })
  }

  async #run([program, ...args]: Command, cwd: string, log: string): Promise<void> {
    const tool = (name: string): string => `target-${name}`
    const env = {
      PATH: [join(this.#folder, 'bin'), process.env.PATH, '/usr/sbin'].join(delimiter),
      CC: tool('cc'),
      AR: tool('ar'),
      RANLIB: tool('ranlib'),
      CFLAGS: compilerFlags + this.#targetFlags(),
      MAKEFLAGS: `-j${this.#jobs}`,
      PKG_CONFIG_LIBDIR: join(this.prefix, 'lib/pkgconfig'),
      SOURCE_DATE_EPOCH: '0',
    }
    const output = { file: log, append: true }
    const { failed, code } = await execa(program, args, { cwd, env, stdout: output, stderr: output, reject: false })
    if (code === 'ENOENT') throw new ToolchainError(`Building the libraries needs ${program}. Install it.`)
    if (failed) throw new ToolchainError(`${program} failed in ${cwd}. Its output is in ${log}`)
  }

  #targetFlags(): string {
    // Windows unwinds the stack for longjmp().
    if (this.target.format === 'coff') return ' -fasynchronous-unwind-tables -funwind-tables'
    // The trial links of `configure` then use the C library that Zig has built for modules.
    if (this.target.format === 'wasm') return ' -s'
    // glibc's strerror_r() is not POSIX's, and its sigsetjmp() is a macro. It and musl agree on these names.
    return this.target.format === 'elf' ? ' -Dstrerror_r=__xpg_strerror_r -Dsigsetjmp=__sigsetjmp' : ''
  }
}

export function requireZig(): void {
  if (!findProgram('zig')) throw new ToolchainError('The libraries are built with Zig: https://ziglang.org/download')
}
