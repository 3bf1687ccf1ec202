// Turbopack takes no plugins, only rules that name loaders.
import { randomUUID } from 'node:crypto'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { distDirectory } from '../src/paths.ts'
import { binaryNameEnding, labelScheme } from '../src/plugin/binary.ts'
import type { PluginOptions } from '../src/plugin/options.ts'
import type { LoaderOptions, Runtime } from './loader.ts'

export type TurbopackRules = Record<string, unknown>

const runtimes: readonly Runtime[] = ['browser', 'edge-light', 'node']
const needsRewriting = new RegExp(`new\\s+URL\\s*\\([^)]*\\.php\\?|${labelScheme}[0-9a-f]`)

const nextVersion = (): number =>
  Number.parseInt(createRequire(join(process.cwd(), '_'))('next/package.json').version, 10)

export function turbopackRules(given: TurbopackRules = {}, options: PluginOptions): TurbopackRules {
  // The loader reads it, which keeps its results out of Turbopack's persistent cache: see loader.ts.
  process.env.PHP_NATIVE_RUN ??= randomUUID()
  const loaders = (runtime: Runtime) => {
    // Next refuses options that JSON would change, such as an undefined one.
    const loaderOptions: LoaderOptions = JSON.parse(JSON.stringify({ runtime, options }))
    return [{ loader: join(distDirectory, 'turbopack.js'), options: loaderOptions }]
  }
  if (nextVersion() < 16) {
    const byRuntime = runtimes.map((runtime) => [runtime, { loaders: loaders(runtime), as: '*.js' }])
    return { ...given, '*.php': Object.fromEntries(byRuntime) }
  }
  const rules = { ...given }
  function add(glob: string, conditions: readonly object[], as?: string): void {
    const added = runtimes.map((runtime) => ({
      condition: { all: [runtime, ...conditions] },
      loaders: loaders(runtime),
      ...(as && { as }),
    }))
    rules[glob] = [...[rules[glob] ?? []].flat(), ...added]
  }
  add('*.php', [], '*.js')
  add('*-*', [{ path: binaryNameEnding }], '*.js')
  add('*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}', [{ content: needsRewriting }])
  return rules
}
