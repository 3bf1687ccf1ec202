// Compiles and runs PHP for the tests, in this process and from the compiler's source.
import { dirname } from 'node:path'
import { execa } from 'execa'
import { launcherFor } from '../../scripts/emulator.ts'
import { isError, renderPretty } from '../../src/diagnostics/index.ts'
import { compile } from '../../src/index.ts'
import { resolveOptions, type UserOptions } from '../../src/options.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { temporaryProject } from './project.ts'

export { temporaryProject }

const compiler = createCompiler()

export interface RunOptions extends UserOptions {
  args?: string[]
  input?: string
  env?: Record<string, string>
  /** More files beside main.php, by relative path. */
  files?: Record<string, string | Buffer>
}

/** Runs a PHP file as PHP would: warnings on stdout, and __DIR__ the file's own folder. */
export async function runFile(entry: string, { args = [], input = '', env, files, ...options }: RunOptions = {}) {
  const cwd = dirname(entry)
  const { executable, diagnostics } = await compiler.build({
    entry,
    root: cwd,
    options: resolveOptions({ cwd, ...options }, 'dev'),
  })
  if (!executable) throw new Error(renderPretty(diagnostics.filter(isError)))
  const [program, ...words] = [...launcherFor(options.target)!, executable, ...args]
  const result = await execa(program, words, {
    cwd,
    input,
    env: { PHP_NATIVE_DISPLAY_ERRORS: 'stdout', PHP_NATIVE_ROOT: cwd, ...env },
    encoding: 'buffer',
    stripFinalNewline: false,
    timeout: 60_000,
    reject: false,
  })
  if (result.exitCode === undefined) throw result
  return { stdout: Buffer.from(result.stdout), stderr: Buffer.from(result.stderr), status: result.exitCode }
}

/** What the program prints, with its folder left out of paths. Builds in dev mode unless told otherwise. */
export async function runNative(source: string, options: RunOptions = {}): Promise<string> {
  const project = temporaryProject({ ...options.files, 'main.php': source })
  const { stdout } = await runFile(project.path('main.php'), options)
  return stdout.toString().replaceAll(`${project.root}/`, '')
}

/** The text of `--emit FORM`. */
export async function emit(source: string, form: UserOptions['emit'], options: UserOptions = {}): Promise<string> {
  const project = temporaryProject({ 'main.php': source })
  return (await compile('main.php', { mode: 'dev', ...options, cwd: project.root, emit: form })).emitted!
}
