// Builds programs for a target. Where they can be run, under QEMU or Wine if need be, each must print its NAME.out.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { globSync } from 'tinyglobby'
import { isError, renderPretty } from '../src/diagnostics/index.ts'
import { type Mode, modes, resolveOptions, type TargetName } from '../src/options.ts'
import { packageRoot, runtimeDirectory } from '../src/paths.ts'
import { createCompiler } from '../src/pipeline.ts'
import { toBytes } from '../src/syntax/source.ts'
import { Cache } from '../src/toolchain/cache.ts'
import { findLibrary } from '../src/toolchain/libraries.ts'
import { librariesIncludedBy } from '../src/toolchain/manifests.ts'
import { runTool } from '../src/toolchain/run.ts'
import { runtimeFlags } from '../src/toolchain/runtime.ts'
import { compilerDigest, loadRuntimeIndex } from '../src/toolchain/runtime-index.ts'
import { resolveTarget } from '../src/toolchain/targets.ts'
import { findTools } from '../src/toolchain/tools.ts'
import { launcherFor, portableOutput } from './emulator.ts'

const usage = `Usage: npm run cross -- --target TARGET [options] [FILE.php...]
  FILE.php                 programs (default: the benchmarks and the fixtures)
  --mode MODE              dev or release (default: both)
  --runtime                in place of programs, compile every C file of the runtime, refusing warnings
  --library-prefix FOLDER  as for a build
  --library-source FOLDER  as for a build`

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string' },
    mode: { type: 'string' },
    runtime: { type: 'boolean' },
    'library-prefix': { type: 'string', multiple: true },
    'library-source': { type: 'string', multiple: true },
  },
})
if (!values.target) {
  console.error(usage)
  process.exit(2)
}

const startFolder = process.env.INIT_CWD ?? process.cwd()
const options = resolveOptions({
  cwd: startFolder,
  mode: values.mode as Mode | undefined,
  target: values.target as TargetName,
  libraryPrefix: values['library-prefix'],
  librarySource: values['library-source'],
})
const target = resolveTarget(options.target)
const launcher = launcherFor(options.target)
const compiler = createCompiler()
let [passed, total] = [0, 0]

async function report(name: string, check: () => Promise<void>): Promise<void> {
  total++
  try {
    await check()
    passed++
    console.log(`ok   ${name}`)
  } catch (error) {
    console.log(`FAIL ${name}: ${(error as Error).message}`)
  }
}

function checkMachOHeader(executable: string): void {
  const header = readFileSync(executable)
  const [magic, processor, fileType] = [0, 4, 12].map((offset) => header.readUInt32LE(offset))
  const expectedProcessor = target.architecture === 'x86_64' ? 0x01000007 : 0x0100000c
  if (magic !== 0xfeedfacf || processor !== expectedProcessor || fileType !== 2) {
    throw new Error(`${executable} is not a Mach-O executable for ${target.architecture}`)
  }
}

async function checkProgram(entry: string, mode: Mode): Promise<void> {
  const cwd = dirname(entry)
  const { executable, diagnostics } = await compiler.build({ entry, root: cwd, options: { ...options, mode, cwd } })
  if (!executable) throw new Error(renderPretty(diagnostics.filter(isError)))
  if (target.format === 'macho') checkMachOHeader(executable)
  if (!launcher) return
  const [program, ...args] = [...launcher, executable]
  const run = await execa(program, args, {
    cwd,
    input: '',
    env: { PHP_NATIVE_DISPLAY_ERRORS: 'stdout', PHP_NATIVE_ROOT: cwd },
    encoding: 'latin1',
    stripFinalNewline: false,
    timeout: 120_000,
    reject: false,
  })
  if (run.exitCode === undefined) throw new Error(run.shortMessage)
  const printed = portableOutput(run.stdout, toBytes(cwd), options.target).split('\n')
  const expected = readFileSync(entry.replace(/\.php$/, '.out'), 'latin1').split('\n')
  const line = [...expected, undefined].findIndex((text, index) => text !== printed[index])
  if (line >= 0) throw new Error(`line ${line + 1} differs\n  - ${expected[line]}\n  + ${printed[line]}`)
}

/** The fixtures whose output holds only on POSIX. The file gives each one's reason. */
function leftOut(): string[] {
  if (target.system !== 'windows') return []
  const reasons: object = JSON.parse(readFileSync(join(packageRoot, 'test/windows/left-out.json'), 'utf8'))
  return Object.keys(reasons).map((name) => `test/fixtures/${name}*`)
}

async function checkPrograms(): Promise<void> {
  const patterns = ['bench/*.out', 'test/fixtures/**/*.out']
  const outputs = globSync(patterns, { cwd: packageRoot, absolute: true, ignore: leftOut() })
  const entries = positionals.length > 0 ? positionals : outputs.map((path) => path.replace(/\.out$/, '.php')).sort()
  for (const mode of values.mode ? [options.mode] : modes) {
    for (const entry of entries.map((path) => resolve(startFolder, path))) {
      await report(`${mode} ${relative(startFolder, entry)}`, () => checkProgram(entry, mode))
    }
  }
}

async function checkRuntime(): Promise<void> {
  if (target.format === 'wasm')
    throw new Error('--runtime is not for wasm32, where the C of absent builtins is never compiled')
  const cache = new Cache()
  const cwd = runtimeDirectory
  const tools = await findTools(target, cache)
  const scratch = mkdtempSync(join(tmpdir(), 'php-native-cross-'))
  for (const { path, systemIncludes } of loadRuntimeIndex(cache, cwd, compilerDigest(cache), target.system).files) {
    await report(path, async () => {
      const needed = librariesIncludedBy(systemIncludes)
      const libraries = await Promise.all(needed.map((library) => findLibrary(library, tools, options, cache)))
      const command = [...tools.compiler, '-O0', '-Werror', ...runtimeFlags(tools, libraries), '-c', path]
      await runTool('compile it', [...command, '-o', join(scratch, 'runtime.o')], { cwd })
    })
  }
  rmSync(scratch, { recursive: true })
}

await (values.runtime ? checkRuntime() : checkPrograms())
console.log(`${target.name}: ${passed}/${total} ${launcher && !values.runtime ? 'ran' : 'built, not run'}`)
process.exitCode = passed === total ? 0 : 1
