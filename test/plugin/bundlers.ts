// The six real bundlers behind one interface, so that each scenario is written once.
import { rspack } from '@rspack/core'
import * as esbuild from 'esbuild'
import * as rolldown from 'rolldown'
import * as rollup from 'rollup'
import * as vite from 'vite'
import webpack from 'webpack'
import esbuildPlugin from '../../dist/esbuild.js'
import rolldownPlugin from '../../dist/rolldown.js'
import rollupPlugin from '../../dist/rollup.js'
import rspackPlugin from '../../dist/rspack.js'
import vitePlugin from '../../dist/vite.js'
import webpackPlugin from '../../dist/webpack.js'

export interface Setup {
  root: string
  /** Default: src/main.js. It is written to dist/js/main.mjs, or .cjs. */
  input?: string
  format?: 'es' | 'cjs'
  browser?: boolean
  minify?: boolean
  options?: object
  /** Further plugins, for Rollup and Rolldown. */
  plugins?: object[]
  /** Merged into the bundler's own configuration. */
  config?: { output?: object; [key: string]: unknown }
}

/** Called after each build of a watcher, with the text of its errors. */
type OnBuild = (errors: string) => void

export interface Bundler {
  name: string
  /** Rejects with the errors, as the bundler would print them; resolves to the warnings. */
  build(setup: Setup): Promise<string>
  /** Resolves to the function that stops it. */
  watch(setup: Setup, onBuild: OnBuild): Promise<() => Promise<unknown>>
}

/** Every line that a plugin has logged. */
export const log: string[] = []

const inputOf = ({ root, input = 'src/main.js' }: Setup) => `${root}/${input}`
const outputName = ({ format }: Setup) => `js/main.${format === 'cjs' ? 'cjs' : 'mjs'}`
const optionsOf = ({ root, options }: Setup) => ({ mode: 'dev', cwd: root, ...options })

function describeLog(entry): string {
  if (entry.errors) return entry.errors.map(describeLog).join('\n')
  const { loc, message, frame = '' } = entry
  return `${loc ? `${loc.file}:${loc.line}` : ''} ${message}\n${frame}`
}

// Rolldown remarks on any plugin that takes its time, as a first build does.
const isWarning = (level: string, entry) => level === 'warn' && entry.code !== 'PLUGIN_TIMINGS'

const rethrow = (error) => Promise.reject(new Error(describeLog(error)))

function listen(watcher, onBuild: OnBuild) {
  watcher.on('event', async (event) => {
    if (event.code === 'BUNDLE_END') onBuild('')
    if (event.code === 'ERROR') onBuild(describeLog(event.error))
    await event.result?.close()
  })
  return () => watcher.close()
}

function rollupFamily(name: string, bundler, plugin): Bundler {
  const configOf = (setup: Setup, warnings: string[] = []) => ({
    input: inputOf(setup),
    external: [/^node:/],
    plugins: [plugin({ ...(setup.browser && { platform: 'browser' }), ...optionsOf(setup) }), setup.plugins],
    onLog: (level, entry) => (isWarning(level, entry) ? warnings.push(describeLog(entry)) : log.push(entry.message)),
    output: {
      dir: `${setup.root}/dist`,
      format: setup.format ?? 'es',
      entryFileNames: outputName(setup),
      sourcemap: true,
      ...(name === 'rolldown' && { minify: setup.minify ?? false }),
    },
    ...(name === 'rolldown' && !setup.browser && { platform: 'node' }),
    ...setup.config,
  })
  return {
    name,
    async build(setup) {
      const warnings: string[] = []
      const config = configOf(setup, warnings)
      const bundle = await bundler[name](config).catch(rethrow)
      await bundle
        .write(config.output)
        .catch(rethrow)
        .finally(() => bundle.close())
      return warnings.join('\n')
    },
    watch: async (setup, onBuild) => listen(bundler.watch(configOf(setup)), onBuild),
  }
}

export function viteConfig(setup: Setup, warnings: string[] = []): vite.InlineConfig {
  const customLogger = Object.assign(vite.createLogger('silent'), { info: (line) => log.push(line) })
  const config = {
    root: setup.root,
    configFile: false,
    logLevel: 'silent',
    customLogger,
    plugins: [vitePlugin(optionsOf(setup))],
    build: {
      ssr: !setup.browser,
      minify: setup.minify ?? false,
      emptyOutDir: false,
      rollupOptions: {
        input: inputOf(setup),
        output: { format: setup.format ?? 'es', entryFileNames: outputName(setup) },
        onLog: (level, entry) => isWarning(level, entry) && warnings.push(describeLog(entry)),
      },
    },
  }
  return vite.mergeConfig(config, setup.config ?? {})
}

const viteBundler: Bundler = {
  name: 'vite',
  async build(setup) {
    const warnings: string[] = []
    await vite.build(viteConfig(setup, warnings)).catch(rethrow)
    return warnings.join('\n')
  },
  watch: async (setup, onBuild) =>
    listen(await vite.build(vite.mergeConfig(viteConfig(setup), { build: { watch: {} } })), onBuild),
}

function webpackFamily(name: string, bundler, plugin): Bundler {
  function compilerOf(setup: Setup) {
    const isModule = setup.format !== 'cjs'
    const compiler = bundler({
      context: setup.root,
      entry: inputOf(setup),
      mode: 'production',
      target: setup.browser ? 'web' : 'node20',
      optimization: { minimize: setup.minify ?? false },
      performance: false,
      ...(name === 'webpack' && { experiments: { outputModule: isModule } }),
      plugins: [plugin(optionsOf(setup))],
      ...setup.config,
      output: { path: `${setup.root}/dist`, filename: outputName(setup), module: isModule, ...setup.config?.output },
    })
    compiler.hooks.infrastructureLog.tap('test', (origin, _type, [line]) => {
      if (origin === 'unplugin-php-native') log.push(line)
      return true
    })
    return compiler
  }
  const textOf = (stats, kind: 'errors' | 'warnings') =>
    stats
      .toJson({ all: false, [kind]: true })
      [kind].map(({ message }) => message)
      .join('\n')
  return {
    name,
    build: (setup) =>
      new Promise((resolve, reject) => {
        const compiler = compilerOf(setup)
        compiler.run((error, stats) => {
          const errors = error?.stack ?? textOf(stats, 'errors')
          const warnings = stats && textOf(stats, 'warnings')
          compiler.close(() => (errors ? reject(new Error(errors)) : resolve(warnings)))
        })
      }),
    async watch(setup, onBuild) {
      const watching = compilerOf(setup).watch({}, (error, stats) => onBuild(error?.stack ?? textOf(stats, 'errors')))
      return () => new Promise((resolve) => watching.close(resolve))
    },
  }
}

export const esbuildConfig = (setup: Setup): esbuild.BuildOptions => ({
  absWorkingDir: setup.root,
  entryPoints: { 'js/main': inputOf(setup) },
  outdir: 'dist',
  outExtension: { '.js': setup.format === 'cjs' ? '.cjs' : '.mjs' },
  bundle: true,
  minify: setup.minify ?? false,
  platform: setup.browser ? 'browser' : 'node',
  format: setup.format === 'cjs' ? 'cjs' : 'esm',
  logLevel: 'silent',
  plugins: [esbuildPlugin(optionsOf(setup))],
  ...setup.config,
})

const esbuildText = (messages: esbuild.Message[], kind: 'error' | 'warning' = 'error') =>
  esbuild.formatMessagesSync(messages, { kind }).join('')

const esbuildBundler: Bundler = {
  name: 'esbuild',
  build: (setup) =>
    esbuild.build(esbuildConfig(setup)).then(
      ({ warnings }) => esbuildText(warnings, 'warning'),
      ({ errors }) => Promise.reject(new Error(esbuildText(errors))),
    ),
  async watch(setup, onBuild) {
    const config = esbuildConfig(setup)
    config.plugins!.push({ name: 'test', setup: (build) => build.onEnd(({ errors }) => onBuild(esbuildText(errors))) })
    const context = await esbuild.context(config)
    await context.watch()
    return () => context.dispose()
  },
}

export const bundlers: Bundler[] = [
  viteBundler,
  rollupFamily('rollup', rollup, rollupPlugin),
  rollupFamily('rolldown', rolldown, rolldownPlugin),
  webpackFamily('webpack', webpack, webpackPlugin),
  webpackFamily('rspack', rspack, rspackPlugin),
  esbuildBundler,
]
