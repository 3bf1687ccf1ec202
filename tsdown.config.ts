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
    'run-wasm': 'src/cli/run-wasm.ts',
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
const runtimePart = (path: string, globalName?: string, more?: UserConfig): UserConfig => ({
  ...common,
  entry: { [path.replace('/', '-')]: `runtime/js/${path}.ts` },
  format: 'iife',
  globalName,
  outputOptions: { comments: false },
  ...more,
})

/** A worker's script goes into bundles as a string, which no later minifier touches. */
const forWorker: UserConfig = { minify: true }

const forBrowser: UserConfig = {
  platform: 'browser',
  target: 'es2022',
  banner: '/*! Contains @bjorn3/browser_wasi_shim, under the licences MIT OR Apache-2.0. */',
  deps: { onlyBundle: false },
  inputOptions: { resolve: { extensionAlias: { '.ts': ['.web.ts', '.ts'] } } },
}

export default defineConfig([
  compiler,
  runtimePart('locate', 'phpNativeLocate'),
  runtimePart('calls', 'phpNativeCalls'),
  runtimePart('wasm/node', 'phpNativeCalls'),
  runtimePart('wasm/node-worker', undefined, forWorker),
  runtimePart('wasm/web', 'phpNativeCalls', forBrowser),
  runtimePart('wasm/web-worker', undefined, { ...forBrowser, ...forWorker }),
])
