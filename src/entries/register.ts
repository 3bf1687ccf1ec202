// For `node --import unplugin-php-native/register`: PHP imports with no bundler.
import Module from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { load } from '../../plugin-node/hooks.ts'
import { distDirectory } from '../paths.ts'
import { generatedModule } from '../plugin/generated.ts'
import { parseRequest } from '../plugin/request.ts'

const loader = Module as typeof Module & {
  registerHooks?(hooks: { load: typeof load }): void
  _resolveFilename(request: string, ...rest: unknown[]): string
}

// The first came with Node 22.15, and the second is deprecated in its favour.
if (loader.registerHooks) loader.registerHooks({ load })
else loader.register(pathToFileURL(join(distDirectory, 'hooks.js')))

// `require` knows no queries, and in Node 20 no hooks.
const resolveFilename = loader._resolveFilename
const generated = new Map<string, string>()
loader._resolveFilename = function (request, ...rest) {
  if (!request.endsWith('.php?native')) return resolveFilename.call(this, request, ...rest)
  const entry = resolveFilename.call(this, parseRequest(request).file, ...rest)
  if (!generated.has(entry)) generated.set(entry, generatedModule(entry, 'cjs'))
  return generated.get(entry)!
}
