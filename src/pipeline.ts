// The compiler, from a PHP entry to an executable. The program is loaded, and then goes through `stages`.

import { randomUUID } from 'node:crypto'
import { copyFile, mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { checkProgram } from './check/index.ts'
import { listIr } from './codegen/listing.ts'
import { Planner } from './codegen/objects.ts'
import type { BuildRequest, BuildResult, Compiler } from './compiler.ts'
import { type Diagnostic, isError } from './diagnostics/diagnostic.ts'
import { loadProgramWithExports } from './exports/load.ts'
import { type EmitForm, type Mode, type Options, passNames } from './options.ts'
import { describeContents } from './program/contents.ts'
import { createProgramCache } from './program/load.ts'
import type { Program } from './program/program.ts'
import { Stopwatch } from './stopwatch.ts'
import { dumpAst, dumpTokens } from './syntax/dump.ts'
import { needsSharedLibraries } from './toolchain/diagnostics.ts'
import { type CompiledObject, createToolchain, type ForeignLibraries, type Toolchain } from './toolchain/index.ts'
import { describeComponents } from './toolchain/licenses.ts'
import { replaceFile } from './toolchain/replace-file.ts'
import { limitJobs } from './toolchain/run.ts'

/** An earlier output stays whole until the new one is, and may be running meanwhile. */
async function install(executable: string, output: string): Promise<void> {
  const temporary = `${output}.${randomUUID()}`
  await mkdir(dirname(output), { recursive: true })
  await copyFile(executable, temporary)
  replaceFile(temporary, output)
}

function foreignLibraries({ files }: Program, { link, linkPath }: Options): ForeignLibraries {
  const declared = files.flatMap(({ functions }) => functions.flatMap(({ node }) => node.foreign?.library ?? []))
  return { names: [...declared, ...link], folders: linkPath }
}

/** What a build has when the program has been loaded. */
interface Build {
  readonly request: BuildRequest
  readonly program: Program
  readonly diagnostics: Diagnostic[]
  readonly planner: () => Planner
  readonly toolchain: (mode?: Mode) => Toolchain
  objects: readonly CompiledObject[]
}

/** A stage that gives a result ends the build. */
type Outcome = Partial<BuildResult> | undefined

function check({ request, program, diagnostics }: Build): Outcome {
  diagnostics.push(...checkProgram(program, request.options))
  if (diagnostics.some(isError)) return { ok: false }
  return request.checkOnly ? { contents: describeContents(program) } : undefined
}

async function emitText(form: EmitForm, { request, program, planner, toolchain }: Build): Promise<string> {
  if (form === 'tokens') return dumpTokens(program.entry.source)
  if (form === 'ast') return dumpAst(program.entry.script)
  if (form === 'ir')
    return planner()
      .own.map(({ gather }) => listIr(gather, request.options.after))
      .join('\n')
  return (
    await Promise.all(
      planner()
        .units()
        .map((unit) => toolchain().emitText(unit, form)),
    )
  ).join('\n')
}

async function compile(build: Build): Promise<Outcome> {
  const { emit, jobs } = build.request.options
  limitJobs(jobs)
  if (emit) return { emitted: await emitText(emit, build) }
  build.objects = await build.planner().compile(build.toolchain(), build.toolchain('dev'))
  return undefined
}

async function link({ request, program, diagnostics, planner, toolchain, objects }: Build): Promise<Outcome> {
  const { options, output } = request
  const { path, hash, sharedLibraries, components } = await toolchain().link(
    objects,
    foreignLibraries(program, options),
  )
  if (sharedLibraries.length > 0) diagnostics.push(needsSharedLibraries(program.entry.source, sharedLibraries))
  if (output) await install(path, output)
  if (output && options.licenses) await writeFile(`${output}.licenses.txt`, describeComponents(components))
  if (output && options.sourceMap) {
    const { assembly, map } = await toolchain().sourceMap(planner().units())
    await Promise.all([writeFile(`${output}.s`, assembly), writeFile(`${output}.map`, map)])
  }
  return { executable: path, hash }
}

interface Stage {
  /** What `--timings` shows of it. The last takes whatever time the others do not. */
  readonly phases: readonly string[]
  readonly run: (build: Build) => Outcome | Promise<Outcome>
}

/** These take turns as files are found. `ifdef` comes before anything follows an include of an inactive branch. */
const loadingPhases = ['parse', 'magic constants', 'ifdef', 'autoload registry', 'includes', 'names', 'autoload']

/** For each unit that the cache does not have: codegen/translate.ts runs the first ones, and optimize/passes.ts the passes. */
const unitPhases = ['lower', 'analyze', 'plan', 'optimize', ...passNames.slice(1), 'codegen', 'assemble']

const stages: readonly Stage[] = [
  { phases: ['check'], run: check }, // before anything is pruned, so that dead code is diagnosed too
  { phases: unitPhases, run: compile },
  { phases: ['link'], run: link },
]

const phases = [...loadingPhases, ...stages.flatMap((stage) => stage.phases)]

/** Each holds megabytes, and every project has its own. The one that was used longest ago goes first. */
const mostToolchains = 32

export function createCompiler(): Compiler {
  const cache = createProgramCache()
  const toolchains = new Map<string, Toolchain>()
  const listeners = new Set<(message: string) => void>()
  const onProgress = (message: string): void => {
    for (const listener of listeners) listener(message)
  }

  function toolchainFor({ target, dynamic, debug, libraryPrefix, librarySource, cwd }: Options, mode: Mode): Toolchain {
    const settings = { mode, target, dynamic, debug, libraryPrefix, librarySource, cwd }
    const key = JSON.stringify(settings)
    const toolchain = toolchains.get(key) ?? createToolchain({ ...settings, onProgress })
    toolchains.delete(key)
    toolchains.set(key, toolchain)
    if (toolchains.size > mostToolchains) toolchains.delete(toolchains.keys().next().value!)
    return toolchain
  }

  async function runStages(request: BuildRequest): Promise<BuildResult> {
    const { entry, options, output, root = output && dirname(output) } = request
    const watch = new Stopwatch()
    const { program, exports } = loadProgramWithExports({ entry, options, root }, cache, watch.time)
    const build: Build = {
      request,
      program,
      diagnostics: [...program.diagnostics],
      planner: () => new Planner(program, options, watch.time),
      toolchain: (mode = options.mode) => toolchainFor(options, mode),
      objects: [],
    }
    let outcome: Outcome
    for (const stage of stages) {
      watch.switchTo(stage.phases.at(-1)!)
      outcome = await stage.run(build)
      if (outcome) break
    }
    const { diagnostics } = build
    return { ok: true, diagnostics, exports, inputs: program.inputs, ...outcome, timings: watch.timings(phases) }
  }

  return {
    async build(request) {
      const listener = (message: string): void => request.onProgress?.(message)
      listeners.add(listener)
      try {
        return await runStages(request)
      } finally {
        listeners.delete(listener)
      }
    },
  }
}
