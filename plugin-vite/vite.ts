// The adapter for Vite: the Rollup hooks when it builds, the development server's when it serves.
import { dirname, resolve } from 'node:path'
import type { PluginContext } from 'rollup'
import { createVitePlugin } from 'unplugin'
import type { DevEnvironment, Environment, Plugin } from 'vite'
import { UsageError } from '../src/options.ts'
import type { Builder } from '../src/plugin/builder.ts'
import { type Adapter, pluginsFor, scriptOrComponent } from '../src/plugin/core.ts'
import { moduleCode } from '../src/plugin/module.ts'
import { pluginName } from '../src/plugin/options.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { BrowserCalls } from './browser-calls.ts'
import { leaveForServer, packagesToBundle } from './dependencies.ts'
import { frameworkDelivery, isFrameworkServer } from './framework.ts'
import { poolExport } from './pools.ts'
import { binaryOrThrow } from './report.ts'
import { buildHooks, loadedIds, type RollupHost } from './rollup.ts'
import { DevServer } from './serve.ts'

const environmentOf = (context: unknown): Environment => (context as { environment: Environment }).environment

function hostOf(context: unknown): RollupHost {
  const environment = environmentOf(context)
  const { root, command, mode, build, consumer, builder, isWorker, environments, plugins } = environment.config
  const isServing = command === 'serve'
  // Vitest runs even its jsdom tests, which Vite takes for client code, in Node.
  const isVitest = isServing && plugins.some(({ name }) => name.startsWith('vitest'))
  const hasServerBuild = builder && Object.values(environments).some((other) => other.consumer === 'server')
  const isFramework = isFrameworkServer(environment)
  return {
    name: environment.name,
    root,
    platform: consumer === 'server' || isVitest || (!isServing && build.lib) ? 'node' : 'browser',
    isDevelopment: isServing || Boolean(build.watch) || mode === 'development',
    isServing,
    outputFolders: Object.values(environments).map((other) => resolve(root, other.build.outDir)),
    delivery: isFramework ? frameworkDelivery(environment) : 'file',
    // Frameworks publish what they find among a server's assets.
    assetsFolder: isFramework ? 'php-native' : build.lib ? '' : build.assetsDir,
    emitsEntries: !isServing && !isWorker && !(hasServerBuild && consumer === 'client'),
    // What Vite writes for its own assets. Before Vite 8, Rollup's way ignores `base` and fails in a worker.
    urlOf: (referenceId) => `"__VITE_ASSET__${referenceId}__"`,
    log: (line) => environment.getTopLevelConfig().logger.info(`[php-native] ${line}`),
  }
}

export function viteAdapter(builder: Builder, everEmitted = new Set<string>()): Adapter {
  const browserCalls = new BrowserCalls()
  const hooks = buildHooks(builder, hostOf, browserCalls, everEmitted)
  // A restart makes the new server before it closes the old one.
  const devServers = new WeakMap<Environment, DevServer>()

  async function serve(context: PluginContext, id: string) {
    const host = hostOf(context)
    const { file } = parseRequest(id)
    const devServer = devServers.get(environmentOf(context))
    const build = await builder.build(id, host)
    devServer?.follow(file, build, environmentOf(context) as DevEnvironment)
    const binary = binaryOrThrow(context, build)
    const url = builder.platformOf(host) === 'browser' && devServer?.publish(file, binary)
    const code = moduleCode(
      binary,
      url ? { url: JSON.stringify(url) } : { root: dirname(file), reloadKey: `${host.name}:${file}` },
    )
    return { code, map: { mappings: '' }, moduleType: 'js' }
  }

  let noExternal: string[] = []
  const serverHooks: Omit<Plugin, 'name'> = {
    enforce: 'pre',
    config: {
      // After a framework has had its say.
      order: 'post',
      handler({ root = '.', appType }, { command }) {
        noExternal = packagesToBundle(resolve(root), command === 'build' && appType === 'custom')
        // A worker is a build of its own, with plugins of its own.
        const workerPlugin = createVitePlugin(() => pluginsFor(builder, viteAdapter(builder, everEmitted)))
        return { worker: { plugins: () => [workerPlugin()] } }
      },
    },
    configEnvironment(_name, config) {
      // Vite 6 gives this hook no context.
      const optimizeDeps = leaveForServer(Boolean(this?.meta.rolldownVersion))
      const addsToList = noExternal.length > 0 && config.resolve?.noExternal !== true
      return addsToList ? { optimizeDeps, resolve: { noExternal } } : { optimizeDeps }
    },
    configResolved({ environments, command, build, root }) {
      if (!environments) throw new UsageError(`${pluginName} needs Vite 6 or later, and this is Vite 5 or older.`)
      if (command === 'build' && build.lib) builder.declareImports(root)
    },
    configureServer(server) {
      const devServer = new DevServer(server)
      for (const environment of Object.values(server.environments)) devServers.set(environment, devServer)
    },
    transform: {
      filter: { code: poolExport },
      handler(code, id) {
        devServers.get(this.environment)?.poolScripts.note(id, code)
      },
    },

    async closeBundle() {
      await devServers.get(this.environment)?.close()
    },
  }
  const load = {
    filter: { id: loadedIds },
    handler(this: PluginContext, id: string) {
      return nativeRequest.test(id) && hostOf(this).isServing ? serve(this, id) : hooks.load.handler.call(this, id)
    },
  }
  const plugin = { vite: { ...({ ...hooks, load } as object), ...serverHooks } }
  return { plugin, hostOf, scripts: scriptOrComponent, onBrowserCalls: browserCalls.note }
}
