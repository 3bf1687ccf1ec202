// Development dependencies that the source imports are inlined, because one file loads faster than a package's many.
import { readdirSync } from 'node:fs'
import { parse } from 'node:path'
import { defineConfig, type UserConfig } from 'tsdown'

const entries = readdirSync('src/entries').map((file) => [parse(file).name, `src/entries/${file}`])
const common = { platform: 'node', target: 'node20.19', fixedExtension: false, dts: false } satisfies UserConfig

const compiler: UserConfig = {
  ...common,
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    worker: 'src/plugin/worker.ts',
    declare: 'src/plugin/declare.ts',
    loader: 'plugin-webpack/loader.ts',
    turbopack: 'plugin-next/loader.ts',
    hooks: 'plugin-node/hooks.ts',
    generate: 'src/plugin/generate.ts',
    ...Object.fromEntries(entries),
  },
  deps: { onlyBundle: false },
}

/** A part of runtime/js, as one statement that the plugin can copy into a module. */
const runtimePart = (name: string, globalName: string): UserConfig => ({
  ...common,
  entry: { [name]: `runtime/js/${name}.ts` },
  format: 'iife',
  globalName,
  outputOptions: { comments: false },
})

export default defineConfig([
  compiler,
  runtimePart('locate', 'phpNativeLocate'),
  runtimePart('calls', 'phpNativeCalls'),
])
