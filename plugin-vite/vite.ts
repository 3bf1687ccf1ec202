// The adapter for Vite: the Rollup hooks when it builds, the development server's when it serves.
import { dirname, resolve } from 'node:path'
import type { PluginContext } from 'rollup'
import { createVitePlugin } from 'unplugin'
import type { DevEnvironment, Environment, Plugin } from 'vite'
import type { Builder } from '../src/plugin/builder.ts'
import { type Adapter, pluginsFor, scriptOrComponent } from '../src/plugin/core.ts'
import { moduleCode } from '../src/plugin/module.ts'
import { pluginName } from '../src/plugin/options.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { binaryOrThrow } from './report.ts'
import { buildHooks, type RollupHost } from './rollup.ts'
import { DevServer } from './serve.ts'

const environmentOf = (context: unknown): Environment => (context as { environment: Environment }).environment

function hostOf(context: unknown): RollupHost {
  const environment = environmentOf(context)
  const { root, command, mode, build, consumer, builder, isWorker, environments, plugins } = environment.config
  const isServing = command === 'serve'
  // Vitest runs even its jsdom tests, which Vite takes for client code, in Node.
  const isVitest = isServing && plugins.some(({ name }) => name.startsWith('vitest'))
  const hasServerBuild = builder && Object.values(environments).some((other) => other.consumer === 'server')
  return {
    name: environment.name,
    root,
    platform: consumer === 'server' || isVitest || (!isServing && build.lib) ? 'node' : 'browser',
    isDevelopment: isServing || Boolean(build.watch) || mode === 'development',
    isServing,
    outputFolders: Object.values(environments).map((other) => resolve(root, other.build.outDir)),
    assetsFolder: build.lib ? '' : build.assetsDir,
    emitsEntries: !isServing && !isWorker && !(hasServerBuild && consumer === 'client'),
    log: (line) => environment.getTopLevelConfig().logger.info(`[php-native] ${line}`),
  }
}

/** Keeps a package's PHP imports out of the development server's pre-bundled dependencies. */
const leaveForServer: Plugin = {
  name: `${pluginName}:dependencies`,
  resolveId: {
    filter: { id: /^\..*\.php\?native$/ },
    handler: (source, importer) => ({ id: resolve(dirname(importer!), source), external: 'absolute' }),
  },
}

export function viteAdapter(builder: Builder, everEmitted = new Set<string>()): Adapter {
  const hooks = buildHooks(builder, hostOf, everEmitted)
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

  const serverHooks: Omit<Plugin, 'name'> = {
    enforce: 'pre',
    // A worker is a build of its own, with plugins of its own.
    config: () => ({
      worker: { plugins: () => [createVitePlugin(() => pluginsFor(builder, viteAdapter(builder, everEmitted)))()] },
    }),
    configEnvironment: () => ({ optimizeDeps: { rolldownOptions: { plugins: [leaveForServer] } } }),
    configureServer(server) {
      const devServer = new DevServer(server)
      for (const environment of Object.values(server.environments)) devServers.set(environment, devServer)
    },
    async closeBundle() {
      await devServers.get(this.environment)?.close()
    },
  }
  const load = {
    filter: { id: nativeRequest },
    handler(this: PluginContext, id: string) {
      return hostOf(this).isServing ? serve(this, id) : hooks.load.handler.call(this, id)
    },
  }
  return { plugin: { vite: { ...({ ...hooks, load } as object), ...serverHooks } }, hostOf, scripts: scriptOrComponent }
}
