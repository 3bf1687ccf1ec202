// Data of the build machine as a header, which the runtime includes as if it were a library's.
import { join } from 'node:path'
import { type Cache, digestOf } from './cache.ts'
import type { Library } from './libraries.ts'

/** The header holds `preface`, and then the bytes as the static string `symbol`. */
export function dataHeader(
  cache: Cache,
  header: string,
  symbol: string,
  bytes: Buffer,
  preface = '',
): { value: Library; file: string } {
  const identity = digestOf(bytes)
  const literal = bytes
    .toString('hex')
    .replace(/../g, '\\x$&')
    .replace(/.{1,4000}/g, '"$&"\n')
  const source = Buffer.from(`${preface}static const char ${symbol}[] =\n${literal};\n`)
  const folder = cache.putFolder(identity, new Map([[header, source]]))
  return { value: { compileFlags: ['-isystem', folder], linkFlags: [], identity }, file: join(folder, header) }
}
