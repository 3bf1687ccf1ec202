// Runs a file of programs in several ways, and finds the programs on which they disagree with the first.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { checkProgram } from '../../src/check/index.ts'
import { Planner } from '../../src/codegen/objects.ts'
import { isError, renderPretty } from '../../src/diagnostics/index.ts'
import { type Mode, resolveOptions, type TargetName } from '../../src/options.ts'
import { createProgramCache, loadProgram } from '../../src/program/load.ts'
import { createToolchain, type Toolchain } from '../../src/toolchain/index.ts'
import { launcherFor } from '../emulator.ts'
import { type Block, filesOf } from './file.ts'

/** `optimized` is release mode's optimiser with dev mode's assembly, which spares the C compiler's time. */
export const allEngines = ['php', 'dev', 'optimized', 'release', 'interpreted', 'wasm-dev', 'wasm'] as const
export type Engine = (typeof allEngines)[number]

export interface Difference {
  readonly number: number
  readonly engine: Engine
  readonly expected: string
  readonly actual: string
}

export interface Verdict {
  /** The programs that the first engine ran to their end. */
  readonly compared: number
  readonly differences: readonly Difference[]
}

const cache = createProgramCache()
const toolchainsFor = (target?: TargetName): Record<Mode, Toolchain> => ({
  dev: createToolchain({ mode: 'dev', target }),
  release: createToolchain({ mode: 'release', target }),
})
const [nativeToolchains, wasmToolchains] = [toolchainsFor(), toolchainsFor('wasm32')]

let interpreter: Promise<string[]> | undefined

function buildInterpreter(folder: string): Promise<string[]> {
  const entry = join(folder, 'interpret.php')
  writeFileSync(entry, '<?php array_shift($argv); require $argv[0];')
  return commandFor('dev', entry, folder)
}

async function commandFor(engine: Engine, entry: string, folder: string): Promise<string[]> {
  if (engine === 'php') return [process.env.PHP ?? 'php', '-n', '-d', 'display_errors=1', '-d', 'html_errors=0', entry]
  if (engine === 'interpreted') {
    interpreter ??= buildInterpreter(folder)
    return [...(await interpreter), entry]
  }
  const target = engine.startsWith('wasm') ? 'wasm32' : undefined
  const toolchains = target ? wasmToolchains : nativeToolchains
  const options = resolveOptions({ cwd: folder, target }, engine.endsWith('dev') ? 'dev' : 'release')
  const program = loadProgram({ entry, options, root: folder }, cache)
  const errors = [...program.diagnostics, ...checkProgram(program, options)].filter(isError)
  if (errors.length > 0) throw new Error(renderPretty(errors))
  const toolchain = toolchains[engine === 'optimized' ? 'dev' : options.mode]
  const objects = await new Planner(program, options, (_, run) => run()).compile(toolchain, toolchains.dev)
  return [...launcherFor(target)!, (await toolchain.link(objects)).path]
}

/** docs/language.md allows destructors that run together another order. */
const sortDestructors = (text: string): string =>
  text.replace(/(?:~\d+ )+/g, (run) => run.split(/(?=~)/).sort().join(''))

const unfinished = '\n(did not finish)'

/** What each program prints. One that ends the process does not hide those after it. */
async function outputsOf(engine: Engine, entry: string, folder: string, count: number): Promise<string[]> {
  const [file, ...args] = await commandFor(engine, entry, folder)
  const env = { PHP_NATIVE_DISPLAY_ERRORS: 'stdout', PHP_NATIVE_ROOT: folder }
  const outputs: string[] = []
  while (outputs.length < count) {
    const { stdout, shortMessage, code } = await execa(file, [...args, String(outputs.length)], {
      env,
      encoding: 'latin1',
      stripFinalNewline: false,
      timeout: 20_000,
      reject: false,
    })
    if (code === 'ENOENT') throw new Error(shortMessage)
    const printed = sortDestructors(stdout)
      .replaceAll(`${folder}/`, '')
      .split(/\n<<\d+\n/)
      .slice(1)
    for (const text of printed) outputs.push(text.includes('\n>>\n') ? text.split('\n>>\n')[0] : text + unfinished)
    if (printed.length === 0) throw new Error(`${engine} ran nothing: ${stdout}`)
  }
  return outputs
}

export async function judge(
  programs: readonly Block[],
  seed: number,
  [reference, ...others]: readonly Engine[],
  folder: string,
): Promise<Verdict> {
  const entry = join(folder, 'main.php')
  for (const [path, text] of Object.entries(filesOf(programs, seed))) writeFileSync(join(folder, path), text)
  const expected = await outputsOf(reference, entry, folder, programs.length)
  const differences: Difference[] = []
  for (const engine of others) {
    for (const [number, actual] of (await outputsOf(engine, entry, folder, programs.length)).entries()) {
      if (expected[number].endsWith(unfinished) || actual === expected[number]) continue
      differences.push({ number, engine, expected: expected[number], actual })
    }
  }
  return { compared: expected.filter((output) => !output.endsWith(unfinished)).length, differences }
}
