// Where the package's own files are. This module lies one folder below the package's root both as source (src/)
// and as part of any bundled chunk (dist/ is flat), so one relative URL serves both.
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Of the machine that builds. */
export const isWindows: boolean = process.platform === 'win32'

export const packageRoot: string = fileURLToPath(new URL('..', import.meta.url))
export const runtimeDirectory: string = join(packageRoot, 'runtime')
export const extensionsDirectory: string = join(runtimeDirectory, 'extensions')
export const distDirectory: string = join(packageRoot, 'dist')

/** The words that go before the path of a WebAssembly module, to run it. */
export const wasmLauncher: readonly string[] = [process.execPath, join(distDirectory, 'run-wasm.js')]
