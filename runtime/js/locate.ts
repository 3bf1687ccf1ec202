// Finds a bundle's executable and makes it runnable, whatever packing and deploying have done to it.
import { fs, path } from './node.ts'

/** The file or URL of the running chunk, and the executable's path from its folder. */
export type Place = [chunk: string | URL, relativePath: string, mayBeFurtherUp?: boolean]

/**
 * `label` is `php-native-binary:DIGEST:SIZE:ENTRY`. A build that bundles this code again replaces the label with the
 * path of its own copy, which is why `place` is only worked out on demand.
 */
export function locate(label: string, place: () => Place): string {
  const [scheme, digest, , entry] = label.split(':')
  if (scheme !== 'php-native-binary') return label
  const [chunk, relativePath, mayBeFurtherUp] = place()
  const chunkUrl = String(chunk)
  const base = chunkUrl.startsWith('file:') ? process.getBuiltinModule('node:url').fileURLToPath(chunkUrl) : chunkUrl
  const folder = base.endsWith(path.sep) ? base : path.dirname(base)
  const expected = path.resolve(folder, relativePath)
  const file = mayBeFurtherUp ? (findUpwards(folder, relativePath, digest) ?? expected) : expected
  const twin = file.replace(/\.asar(?=\/)/, '.asar.unpacked')
  const found = [twin, file].find((candidate) => fs.existsSync(candidate))
  if (!found) {
    throw new Error(
      `The executable built from ${decodeURIComponent(entry)} is missing: expected it at ${expected}. ` +
        'Deploy it together with the bundle.',
    )
  }
  // Electron can read a file inside an archive, but the system cannot start one.
  const isArchived = found !== twin
  return !isArchived && makeRunnable(found) ? found : privateCopy(found, digest)
}

/** Picks among the executables built for several targets. */
export function forThisMachine(entry: string, byTarget: Record<string, () => string>): string {
  const names: Record<string, string> = { darwin: 'macos', x64: 'x86_64', arm64: 'aarch64' }
  const machine = [process.platform, process.arch].map((name) => names[name] ?? name).join('-')
  if (byTarget[machine]) return byTarget[machine]()
  throw new Error(
    `${entry} was built for ${Object.keys(byTarget).join(' and ')}, but this machine is ${machine}. Add it to "targets".`,
  )
}

function hasDigest(file: string, digest: string): boolean {
  if (!fs.existsSync(file)) return false
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256')
  return hash.update(fs.readFileSync(file)).digest('hex').startsWith(digest)
}

function findUpwards(folder: string, relativePath: string, digest: string): string | undefined {
  const file = path.join(folder, relativePath)
  if (hasDigest(file, digest)) return file
  return folder === path.dirname(folder) ? undefined : findUpwards(path.dirname(folder), relativePath, digest)
}

function succeeds(action: () => void): boolean {
  try {
    action()
    return true
  } catch {
    return false
  }
}

function makeRunnable(file: string): boolean {
  const isRunnable = () => succeeds(() => fs.accessSync(file, fs.constants.X_OK))
  return isRunnable() || (succeeds(() => fs.chmodSync(file, fs.statSync(file).mode | 0o111)) && isRunnable())
}

/** Makes the folder if need be. Anyone else who could write to it could swap the program. */
function isPrivateFolder(folder: string): boolean {
  if (!succeeds(() => fs.mkdirSync(folder, { recursive: true, mode: 0o700 }))) return false
  const stats = fs.lstatSync(folder)
  return stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0
}

function privateCopy(file: string, digest: string): string {
  if (!hasDigest(file, digest)) throw new Error(`${file} is not the executable that was built. Deploy it again.`)
  const { XDG_CACHE_HOME, HOME } = process.env
  const parents = [process.getBuiltinModule('node:os').tmpdir(), XDG_CACHE_HOME ?? (HOME && path.join(HOME, '.cache'))]
  for (const parent of parents) {
    const folder = parent && path.resolve(parent, `php-native-${process.getuid?.()}`)
    if (!folder || !isPrivateFolder(folder)) continue
    const copy = path.join(folder, `${digest}-${path.basename(file)}`)
    const write = () => {
      const draft = `${copy}.${Math.random().toString(36).slice(2)}`
      fs.writeFileSync(draft, fs.readFileSync(file), { mode: 0o700 })
      fs.renameSync(draft, copy)
    }
    if ((hasDigest(copy, digest) || succeeds(write)) && makeRunnable(copy)) return copy
  }
  throw new Error(`${file} cannot be run in place, and there is no private folder for a copy. Set TMPDIR to one.`)
}
