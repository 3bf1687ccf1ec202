// The process that generated.ts starts: a request on stdin, the reply on stdout.
import { dirname, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { describeFailure } from '../failure.ts'
import { Cache, keyOf } from '../toolchain/cache.ts'
import { Builder, failureOf } from './builder.ts'
import type { GenerateReply, GenerateRequest } from './generated.ts'
import { commonJsCode, moduleCode } from './module.ts'

/** This shares stderr with the application, so only a build that keeps the user waiting says anything. */
const quietMilliseconds = 3000

async function generate({ entry, format, root, options }: GenerateRequest): Promise<GenerateReply> {
  const build = await new Builder(options).build(entry, {
    root,
    platform: 'node',
    isDevelopment: process.env.NODE_ENV !== 'production',
    isServing: true,
    outputFolders: [],
    log: (line) => performance.now() > quietMilliseconds && console.error(`[php-native] ${line}`),
  })
  for (const warning of build.warnings) console.error(warning.formatted)
  if (!build.binary) return { failure: failureOf(build) }
  const code = (format === 'mjs' ? moduleCode : commonJsCode)(build.binary, { root: dirname(entry) })
  // Test runners neither transform nor measure what is in a folder of that name.
  const name = `node_modules/module.${format}`
  const cache = new Cache()
  const folder = cache.putFolder(keyOf('module', code), new Map([[name, Buffer.from(code)]]))
  return { module: join(folder, name), executable: build.binary.path, cacheFolder: cache.folder }
}

const request = (await json(process.stdin)) as GenerateRequest
process.stdout.write(JSON.stringify(await generate(request).catch((error) => ({ failure: describeFailure(error) }))))
