// Runs the plugin's own tests with the bundlers that are installed in the folder BUNDLERS, in place of ours.
import { join } from 'node:path'
import { mergeConfig } from 'vitest/config'
import packageInfo from '../../package.json' with { type: 'json' }
import { packageRoot } from '../../src/paths.ts'
import ordinary from '../../vitest.config.ts'

const otherBundlers = {
  name: 'other-bundlers',
  enforce: 'pre',
  resolveId(source) {
    if (!Object.hasOwn(packageInfo.peerDependencies, source)) return null
    return this.resolve(source, join(process.env.BUNDLERS!, 'package.json'))
  },
}

export default (context) => mergeConfig(ordinary(context), { root: packageRoot, plugins: [otherBundlers] })
