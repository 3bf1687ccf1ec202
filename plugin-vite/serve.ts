// Vite's development server, and Vitest. Nothing is emitted: Node code runs the executable in the cache, and a
// browser fetches it from a middleware.
import { existsSync } from 'node:fs'
import querystring from 'node:querystring'
import type { Connect, DevEnvironment, ViteDevServer } from 'vite'
import { type Binary, mediaTypeOf } from '../src/plugin/binary.ts'
import type { Build } from '../src/plugin/builder.ts'
import { join, resolve } from '../src/program/slash-paths.ts'
import { InputWatcher } from '../src/watch/watcher.ts'
import { PoolScripts } from './pools.ts'

const downloadFolder = '@php-native/'

export class DevServer {
  readonly poolScripts = new PoolScripts()
  readonly #server: ViteDevServer
  readonly #watchers = new Map<string, InputWatcher>()
  readonly #downloads = new Map<string, Binary>()
  /** For each entry, the environments in which it failed to load. */
  readonly #failures = new Map<string, Set<DevEnvironment>>()

  constructor(server: ViteDevServer) {
    this.#server = server
    server.middlewares.use((request, response, next) => this.#handle(request, response, next))
    const invalidatePoolSources = (file: string): void => {
      for (const { config, moduleGraph } of Object.values(server.environments)) {
        if (config.consumer === 'server') this.poolScripts.invalidateSources(moduleGraph, file)
      }
    }
    for (const event of ['change', 'unlink']) server.watcher.prependListener(event, invalidatePoolSources)
  }

  /** The URL that the latest executable of an entry can be fetched from. */
  publish(entry: string, binary: Binary): string {
    this.#downloads.set(entry, binary)
    const { base, server } = this.#server.config
    return `${server.origin ?? ''}${base}${downloadFolder}${binary.fileName}`
  }

  /** Vite's watcher cannot be told of folders or missing files, so all inputs are watched here. */
  follow(entry: string, build: Build, environment: DevEnvironment): void {
    const { server, logger } = this.#server.config
    if (server.watch === null) return
    if (!build.binary) this.#failures.set(entry, (this.#failures.get(entry) ?? new Set()).add(environment))
    const watcher =
      this.#watchers.get(entry) ??
      new InputWatcher({ onStale: () => this.#announce(entry), onError: (error) => logger.error(error.message) })
    this.#watchers.set(entry, watcher)
    watcher.follow(build.snapshot)
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.close()))
  }

  /** To Vite and Vitest, any change is a change of the entry, the one file that they know the module by. */
  #announce(entry: string): void {
    for (const { moduleGraph } of Object.values(this.#server.environments)) moduleGraph.onFileChange(entry)
    this.#server.watcher.emit('change', entry)
    // A module that never loaded takes no part in hot updates.
    for (const environment of this.#failures.get(entry) ?? []) environment.hot.send({ type: 'full-reload' })
    this.#failures.delete(entry)
  }

  readonly #handle: Connect.NextHandleFunction = (request, response, next) => {
    const url = URL.parse(`http://localhost${request.url}`)
    const binary = [...this.#downloads.values()].find(({ fileName }) =>
      url?.pathname.endsWith(downloadFolder + fileName),
    )
    if (binary) {
      response.writeHead(200, { 'Content-Type': mediaTypeOf(binary), 'Content-Length': binary.size })
      response.end(binary.bytes)
    } else if (url && this.#asksForSource(url)) {
      response.writeHead(403, { 'Content-Type': 'text/plain' })
      response.end('PHP source is not served. Import the file with ?native.\n')
    } else {
      next()
    }
  }

  /** Vite would hand any file under the root to whoever can reach the server. */
  #asksForSource({ pathname, searchParams }: URL): boolean {
    const { root, base, server } = this.#server.config
    const decoded = querystring.unescape(pathname)
    // On Windows, the last ending is another name for a file's content.
    if (!/\.php(?:::\$DATA)?[\\/]*$/i.test(decoded)) return false
    const isProxied = (rule: string) => (rule[0] === '^' ? new RegExp(rule).test(pathname) : pathname.startsWith(rule))
    if (Object.keys(server.proxy ?? {}).some(isProxied)) return false
    const path = decoded.startsWith(base) ? decoded.slice(base.length - 1) : decoded
    const file = path.startsWith('/@fs/') ? resolve(path.replace(/^\/@fs(?:\/(?=[a-z]:))?/i, '')) : join(root, path)
    if (!existsSync(file)) return false
    if (!searchParams.has('import')) return true
    // Left to Vite: the import that this plugin answers, and any other that the application itself makes.
    const query = [...searchParams.keys()].filter((key) => key !== 'import' && key !== 't').join('&')
    const modules = this.#server.environments.client.moduleGraph.getModulesByFile(file) ?? []
    return query !== 'native' && ![...modules].some(({ id }) => id === `${file}?${query}`)
  }
}
