// The dependencies that have to pass through the plugin, although Vite would handle them without it.

import type { Plugin as EsbuildPlugin } from 'esbuild'
import type { DepOptimizationOptions, Plugin } from 'vite'
import { pluginName } from '../src/plugin/options.ts'
import { manifestFrom } from '../src/plugin/packages.ts'
import { dirname, resolve } from '../src/program/slash-paths.ts'

/**
 * Those that server code must not leave external: packages that ship PHP source, which Node cannot load, and in a
 * framework's build, development dependencies that hold an executable, which its adapter would bundle without us.
 */
export function packagesToBundle(root: string, isFrameworkBuild: boolean): string[] {
  const { dependencies = {}, devDependencies = {} } = manifestFrom(root)
  return Object.keys({ ...dependencies, ...devDependencies }).filter((name) => {
    const manifest = manifestFrom(root, name)
    if (manifest.peerDependencies?.[pluginName]) return true
    return isFrameworkBuild && !dependencies[name] && manifest.devDependencies?.[pluginName]
  })
}

/** Keeps a package's PHP imports out of the development server's pre-bundled dependencies. */
export function leaveForServer(usesRolldown: boolean): DepOptimizationOptions {
  const name = `${pluginName}:dependencies`
  const filter = /^\..*\.php\?native$/
  const forRolldown: Plugin = {
    name,
    resolveId: {
      filter: { id: filter },
      handler: (source, importer) => ({ id: resolve(dirname(importer!), source), external: 'absolute' }),
    },
  }
  const forEsbuild: EsbuildPlugin = {
    name,
    setup: (build) =>
      build.onResolve({ filter }, ({ path, resolveDir }) => ({ path: resolve(resolveDir, path), external: true })),
  }
  return usesRolldown ? { rolldownOptions: { plugins: [forRolldown] } } : { esbuildOptions: { plugins: [forEsbuild] } }
}
