// Tells a server build that is the finished product from one that a framework goes on to work with. A framework may
// bundle it again, copy only the files that it can trace, or publish its assets with the client's.
import type { Environment, Plugin } from 'vite'
import type { Delivery } from '../src/plugin/builder.ts'
import { pluginName } from '../src/plugin/options.ts'

const worksOnOutput = ({ name, writeBundle, closeBundle, buildApp }: Plugin): boolean =>
  Boolean(writeBundle || closeBundle || buildApp) &&
  !name.startsWith(pluginName) &&
  !/^(vite|builtin|native):/.test(name)

export function isFrameworkServer({ config }: Environment): boolean {
  const { consumer, build, appType, plugins } = config
  if (consumer !== 'server' || build.lib) return false
  return appType === 'custom' || build.emitAssets || plugins.some(worksOnOutput)
}

/** An output that gets the public files is the site itself: its code runs once, to render pages, and is removed. */
export const frameworkDelivery = ({ config }: Environment): Delivery =>
  config.build.copyPublicDir && config.publicDir ? 'inline' : 'both'
