import { bunPlugin } from '../../plugin-bun/bun.ts'

export type { PluginOptions } from '../plugin/options.ts'

// The second name is what `require` returns.
export { bunPlugin as default, bunPlugin as 'module.exports' }
