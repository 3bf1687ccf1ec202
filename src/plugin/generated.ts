// PHP imports where nothing bundles. The hooks of `require`, Jest and Bun cannot wait for a promise, so a process of
// its own builds the executable and writes the module for it, both into the cache.
import { spawnSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { distDirectory } from '../paths.ts'
import { holdWhileRunning } from '../toolchain/eviction.ts'
import type { PluginOptions } from './options.ts'
import { folderHolding, manifestFrom } from './packages.ts'

export type ModuleFormat = 'mjs' | 'cjs'

export interface GenerateRequest {
  readonly entry: string
  readonly format: ModuleFormat
  readonly root: string
  readonly options: PluginOptions
}

export type GenerateReply = { failure: string } | { module: string; executable: string; cacheFolder: string }

/** There is no configuration file to hold them, so they are under `phpNative` in the entry's package.json. */
const settingsFor = (entry: string): Pick<GenerateRequest, 'root' | 'options'> => ({
  root: folderHolding('package.json', dirname(entry)) ?? process.cwd(),
  options: manifestFrom(dirname(entry)).phpNative ?? {},
})

/** The path of the module that stands for `entry`. */
export function generatedModule(entry: string, format: ModuleFormat, given?: PluginOptions): string {
  const settings = given ? { root: process.cwd(), options: given } : settingsFor(entry)
  const request: GenerateRequest = { entry, format, ...settings }
  const { stdout, error, status, signal } = spawnSync(process.execPath, [join(distDirectory, 'generate.js')], {
    input: JSON.stringify(request),
    // The application's flags, such as a debugger or these very hooks, are not meant for the compiler.
    env: { ...process.env, NODE_OPTIONS: '' },
    stdio: ['pipe', 'pipe', 'inherit'],
    encoding: 'utf8',
  })
  if (status !== 0) throw error ?? new Error(`The compiler ended with ${signal ?? `status ${status}`} on ${entry}`)
  const reply: GenerateReply = JSON.parse(stdout)
  if ('failure' in reply) throw new Error(reply.failure)
  holdWhileRunning(reply.cacheFolder, reply.executable)
  return reply.module
}
