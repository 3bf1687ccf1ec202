// The compiler, from a PHP entry to an executable. `phases` lists its steps; `build` runs them.

import { randomUUID } from 'node:crypto'
import { copyFile, mkdir, rename, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { checkProgram } from './check/index.ts'
import { listIr } from './codegen/listing.ts'
import { Planner } from './codegen/objects.ts'
import type { BuildRequest, BuildResult, Compiler, PhaseTiming } from './compiler.ts'
import { isError } from './diagnostics/diagnostic.ts'
import { loadProgramWithExports } from './exports/load.ts'
import type { PassRunner } from './optimize/passes.ts'
import type { Mode, Options } from './options.ts'
import { describeContents } from './program/contents.ts'
import { createProgramCache } from './program/load.ts'
import type { Program } from './program/program.ts'
import { dumpAst, dumpTokens } from './syntax/dump.ts'
import { needsSharedLibraries } from './toolchain/diagnostics.ts'
import { createToolchain, type ForeignLibraries, type Toolchain } from './toolchain/index.ts'

/** In order. The first seven take turns as files are found, and the next nine run on each function. */
export const phases = [
  'parse', //             syntax/: bytes to tokens to a tree
  'magic constants', //   program/
  'ifdef', //             before anything follows an include that an inactive branch names
  'autoload registry', // Composer's metadata and spl_autoload_register rules
  'includes',
  'names',
  'autoload', //          the files of the classes that are named
  'check', //             check/: before pruning, so that dead code is diagnosed too
  'lower', //             ir/: the tree to SSA, with constant expressions folded
  'analyze', //           analysis/: the call graph, and how often each function runs
  'plan', //              optimize/: a tier for each function
  'optimize', //          its versions
  'refine', //            optimize/passes.ts has the order of these six
  'propagate',
  'prune',
  'simplify',
  'dead-code',
  'normalize',
  'keeps',
  'speculate',
  'refcount', //           last, since moving code afterwards would unbalance the counts
  'codegen',
  'assemble', //          toolchain/: emitting, `as` or the C compiler, and the runtime's objects
  'link',
] as const

/** Charges each moment to the innermost phase that is running. */
class Stopwatch {
  readonly #spent = new Map<string, number>()
  #running = ''
  #since = performance.now()

  /** Gives the phase that was running. */
  switchTo(name: string): string {
    const [previous, now] = [this.#running, performance.now()]
    this.#spent.set(previous, (this.#spent.get(previous) ?? 0) + now - this.#since)
    this.#running = name
    this.#since = now
    return previous
  }

  readonly time: PassRunner = (name, run) => {
    const outer = this.switchTo(name)
    try {
      return run()
    } finally {
      this.switchTo(outer)
    }
  }

  get timings(): PhaseTiming[] {
    this.switchTo('')
    return phases.flatMap((name) => (this.#spent.has(name) ? [{ name, milliseconds: this.#spent.get(name)! }] : []))
  }
}

/** An earlier output stays whole until the new one is, and may be running meanwhile. */
async function install(executable: string, output: string): Promise<void> {
  const temporary = `${output}.${randomUUID()}`
  await mkdir(dirname(output), { recursive: true })
  await copyFile(executable, temporary)
  await rename(temporary, output)
}

function foreignLibraries({ files }: Program, { link, linkPath }: Options): ForeignLibraries {
  const declared = files.flatMap(({ functions }) => functions.flatMap(({ node }) => node.foreign?.library ?? []))
  return { names: [...declared, ...link], folders: linkPath }
}

async function emit(program: Program, options: Options, planner: Planner, toolchain: Toolchain): Promise<string> {
  const form = options.emit!
  if (form === 'tokens') return dumpTokens(program.entry.source)
  if (form === 'ast') return dumpAst(program.entry.script)
  if (form === 'ir') return planner.own.map(({ gather }) => listIr(gather, options.after)).join('\n')
  return (await Promise.all(planner.units().map((unit) => toolchain.emitText(unit, form)))).join('\n')
}

export function createCompiler(): Compiler {
  const cache = createProgramCache()
  const toolchains = new Map<string, Toolchain>()
  const listeners = new Set<(message: string) => void>()
  const onProgress = (message: string): void => {
    for (const listener of listeners) listener(message)
  }

  function toolchainFor({ target, dynamic, debug, libraryPrefix, librarySource }: Options, mode: Mode): Toolchain {
    const settings = { mode, target, dynamic, debug, libraryPrefix, librarySource }
    const key = JSON.stringify(settings)
    if (!toolchains.has(key)) toolchains.set(key, createToolchain({ ...settings, onProgress }))
    return toolchains.get(key)!
  }

  async function build({ entry, options, output, root, checkOnly }: BuildRequest): Promise<BuildResult> {
    const watch = new Stopwatch()
    const { program, exports } = loadProgramWithExports(
      { entry, options, root: root ?? (output && dirname(output)) },
      cache,
      watch.time,
    )
    const diagnostics = [...program.diagnostics, ...watch.time('check', () => checkProgram(program, options))]
    const result = (fields: Partial<BuildResult>): BuildResult => {
      return { ok: true, diagnostics, exports, inputs: program.inputs, ...fields, timings: watch.timings }
    }
    if (diagnostics.some(isError)) return result({ ok: false })
    if (checkOnly) return result({ contents: describeContents(program) })

    const toolchain = toolchainFor(options, options.mode)
    const planner = new Planner(program, options, watch.time)
    watch.switchTo('assemble')
    if (options.emit) return result({ emitted: await emit(program, options, planner, toolchain) })
    const objects = await planner.compile(toolchain, toolchainFor(options, 'dev'))
    watch.switchTo('link')
    const { path, hash, sharedLibraries } = await toolchain.link(objects, foreignLibraries(program, options))
    if (sharedLibraries.length > 0) diagnostics.push(needsSharedLibraries(program.entry.source, sharedLibraries))
    if (output) await install(path, output)
    if (output && options.sourceMap) {
      const { assembly, map } = await toolchain.sourceMap(new Planner(program, options, watch.time).units())
      await Promise.all([writeFile(`${output}.s`, assembly), writeFile(`${output}.map`, map)])
    }
    return result({ executable: path, hash })
  }

  return {
    async build(request) {
      const listener = (message: string): void => request.onProgress?.(message)
      listeners.add(listener)
      try {
        return await build(request)
      } finally {
        listeners.delete(listener)
      }
    },
  }
}
