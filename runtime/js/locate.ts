// Finds a bundle's executable and makes it runnable, whatever packing and deploying have done to it.
import { fs, path } from './node.ts'
import { hasDigest, makeRunnable, privateCopy, succeeds } from './private-copy.ts'

export { forThisMachine, ifForThisMachine, nativeTargetAmong } from './machine.ts'

/**
 * Names the executable's file: by itself, or by its path from the folder of a chunk. It goes through a function
 * because a file tracer such as @vercel/nft takes a path along only where it is passed to something unknown.
 */
export type Place = (at: (file: string | URL, relativePath?: string, mayBeFurtherUp?: boolean) => string) => string

function toPath(location: string): string {
  if (!location.startsWith('file:')) return location
  // A chunk that was imported with a query has it in its URL, before the path that was appended.
  return process.getBuiltinModule('node:url').fileURLToPath(location.replace(/[?#].*?(?=\/\.\.\/)/, ''))
}

function pathAt(place: Place, digest: string): string {
  return place((location, relativePath, mayBeFurtherUp) => {
    const file = toPath(String(location))
    if (relativePath === undefined) return path.resolve(file)
    const folder = file.endsWith(path.sep) ? file : path.dirname(file)
    return (mayBeFurtherUp && findUpwards(folder, relativePath, digest)) || path.resolve(folder, relativePath)
  })
}

function findUpwards(folder: string, relativePath: string, digest: string): string | undefined {
  const file = path.join(folder, relativePath)
  if (hasDigest(file, digest)) return file
  return folder === path.dirname(folder) ? undefined : findUpwards(path.dirname(folder), relativePath, digest)
}

/** Nothing if the file is missing. */
function runnableAt(file: string, digest: string): string | undefined {
  const twin = file.replace(/\.asar(?=[\\/])/, '.asar.unpacked')
  const found = [twin, file].find((candidate) => fs.existsSync(candidate))
  // WebAssembly is only read.
  if (!found || found.endsWith('.wasm')) return found
  // Electron can read a file inside an archive, but the system cannot start one.
  const isArchived = found !== twin
  if (!isArchived && makeRunnable(found)) return found
  if (!hasDigest(found, digest)) throw new Error(`${found} is not the executable that was built. Deploy it again.`)
  return privateCopy(path.basename(found), digest, () => fs.readFileSync(found))
}

/**
 * `label` is `php-native-binary:DIGEST:SIZE:ENTRY`. A build that bundles this code again replaces the label with the
 * path of its own copy, which is why `place` is only worked out on demand.
 */
export function locate(label: string, place: Place): string {
  const [scheme, digest, , entry] = label.split(':')
  if (scheme !== 'php-native-binary') return label
  const expected = pathAt(place, digest)
  const file = runnableAt(expected, digest)
  if (file) return file
  throw new Error(
    `The executable built from ${decodeURIComponent(entry)} is missing: expected it at ${expected}. ` +
      'Deploy it together with the bundle, or build with the option "inline: true".',
  )
}

/** For an executable that the chunk itself carries, in `pieces` of Brotli in Base64. A file at `place` saves the work. */
export function unpack(name: string, digest: string, pieces: readonly string[], place?: Place): string {
  let file: string | undefined
  // A second bundler may have left the place meaningless.
  if (place) succeeds(() => (file = runnableAt(pathAt(place, digest), digest)))
  const read = () => process.getBuiltinModule('node:zlib').brotliDecompressSync(Buffer.from(pieces.join(''), 'base64'))
  return file ?? privateCopy(name, digest, read)
}
