import { createVitePlugin } from 'unplugin'
import { viteAdapter } from '../../plugin-vite/vite.ts'
import { factoryFor } from '../plugin/core.ts'

export type { PluginOptions } from '../plugin/options.ts'

const phpNative = createVitePlugin(factoryFor(viteAdapter))

// The second name is what `require` returns.
export { phpNative as default, phpNative as 'module.exports' }
