// Which file of the C runtime defines each symbol, and a digest of all that each file is compiled from.
//
// The index is kept in the cache under the files' sizes and times, so a warm build reads none of them.
import { readdirSync, readFileSync } from 'node:fs'
import { posix, sep } from 'node:path'
import { distDirectory, packageRoot } from '../paths.ts'
import { filesFor, headerFolders, type System } from '../systems.ts'
import { type Directives, readDirectives, scanSymbols } from './c-scanner.ts'
import { attempt, type Cache, digestOf, keyOf, stampOf } from './cache.ts'

export interface RuntimeFile {
  readonly path: string
  /** The file itself and every header of the runtime that it includes. */
  readonly sources: readonly string[]
  readonly digest: string
  readonly systemIncludes: readonly string[]
  readonly defines: readonly string[]
  /** Definitions that give way to those of other files. */
  readonly defaults: readonly string[]
}

export interface RuntimeIndex {
  readonly files: readonly RuntimeFile[]
  readonly header: RuntimeFile
  /** The functions and variables that php.h declares. */
  readonly declared: readonly string[]
  readonly digest: string
}

/** Relative paths, with `/` on every system. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  const paths = attempt(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? []
  return paths.flatMap((path) => (pattern.test(path) ? path.replaceAll(sep, '/') : [])).sort()
}

/** Computes a fact about some files anew only when one of them has changed, appeared or gone. */
export function fromFiles<Value>(
  cache: Cache,
  topic: string,
  folder: string,
  paths: string[],
  compute: () => Value,
): Value {
  const key = keyOf(topic, folder, ...paths.map((path) => `${path} ${stampOf(`${folder}/${path}`)}`))
  const known = cache.get<Value>(key)
  if (known) return known.value
  const value = compute()
  cache.putRecord(key, value)
  return value
}

export const digestOfFiles = (folder: string, paths: readonly string[]): string =>
  keyOf(paths.map((path) => [path, digestOf(readFileSync(`${folder}/${path}`))]))

/** A digest of the compiler's own code. */
export function compilerDigest(cache: Cache): string {
  const isBundled = !import.meta.url.endsWith('.ts')
  const folder = isBundled ? distDirectory : `${packageRoot}src`
  const paths = filesUnder(folder, /\.(?:js|ts)$/)
  return fromFiles(cache, 'compiler code', folder, paths, () => digestOfFiles(folder, paths))
}

function buildIndex(folder: string, paths: readonly string[], system: System): RuntimeIndex {
  const contents = new Map(paths.map((path) => [path, readFileSync(`${folder}/${path}`)]))
  const digests = new Map(Array.from(contents, ([path, content]) => [path, digestOf(content)]))
  const parsed = new Map(Array.from(contents, ([path, content]) => [path, readDirectives(content.toString('latin1'))]))
  const directivesOf = (path: string): Directives => parsed.get(path)!
  const sourcesOf = (path: string): string[] => {
    const sources = new Set([path])
    for (const source of sources) {
      for (const name of directivesOf(source).includes) {
        const found = [posix.join(posix.dirname(source), name), `c/${name}`].find((candidate) => parsed.has(candidate))
        if (found) sources.add(found)
      }
      for (const name of directivesOf(source).systemIncludes) {
        const found = headerFolders(system).find((headers) => parsed.has(`${headers}/${name}`))
        if (found) sources.add(`${found}/${name}`)
      }
    }
    return [...sources]
  }
  const symbols = new Map(
    paths.map((path) => {
      const macros = new Map(sourcesOf(path).flatMap((source) => [...directivesOf(source).macros]))
      return [path, scanSymbols(directivesOf(path).code, macros)]
    }),
  )
  const namesIn = (sources: readonly string[], kinds: readonly string[]): string[] =>
    sources.flatMap((source) => symbols.get(source)!.flatMap(({ name, kind }) => (kinds.includes(kind) ? name : [])))
  const describe = (path: string): RuntimeFile => {
    const sources = sourcesOf(path)
    return {
      path,
      sources,
      digest: keyOf(sources.map((source) => [source, digests.get(source)])),
      systemIncludes: [...new Set(sources.flatMap((source) => directivesOf(source).systemIncludes))],
      defines: namesIn(sources, directivesOf(path).instantiatesFastPaths ? ['defined', 'fast'] : ['defined']),
      defaults: namesIn(sources, ['weak']),
    }
  }
  const header = describe('c/php.h')
  return {
    files: paths.filter((path) => path.endsWith('.c')).map(describe),
    header,
    declared: [...new Set(namesIn(header.sources, ['declared', 'fast']))],
    digest: keyOf([...digests]),
  }
}

export function loadRuntimeIndex(cache: Cache, folder: string, compiler: string, system: System): RuntimeIndex {
  const paths = filesFor(system, filesUnder(folder, /\.(?:c|h|inc|def)$/))
  return fromFiles(cache, `runtime index ${compiler}`, folder, paths, () => buildIndex(folder, paths, system))
}
