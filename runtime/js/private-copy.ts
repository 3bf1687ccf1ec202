// Keeps a runnable copy of an executable that cannot be run where it is, in a folder that only the user can enter.
import { fs, isWindows, path } from './node.ts'

export function succeeds(action: () => unknown): boolean {
  try {
    action()
    return true
  } catch {
    return false
  }
}

export function hasDigest(file: string, digest: string): boolean {
  if (!fs.existsSync(file)) return false
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256')
  return hash.update(fs.readFileSync(file)).digest('hex').startsWith(digest)
}

export function makeRunnable(file: string): boolean {
  const isRunnable = () => succeeds(() => fs.accessSync(file, fs.constants.X_OK))
  return isRunnable() || (succeeds(() => fs.chmodSync(file, fs.statSync(file).mode | 0o111)) && isRunnable())
}

/** On Windows, the user's folder for what does not follow them to other machines. */
export const localAppData = (): string =>
  process.env.LOCALAPPDATA || path.join(process.getBuiltinModule('node:os').homedir(), 'AppData', 'Local')

function candidateFolders(): string[] {
  if (isWindows) return [path.join(localAppData(), 'php-native', 'programs')]
  const { XDG_CACHE_HOME, HOME } = process.env
  const parents = [process.getBuiltinModule('node:os').tmpdir(), XDG_CACHE_HOME ?? (HOME && path.join(HOME, '.cache'))]
  return parents.flatMap((parent) => (parent ? path.resolve(parent, `php-native-${process.getuid?.()}`) : []))
}

/** Makes the folder if need be. Anyone else who could write to it could swap the program. */
function isPrivateFolder(folder: string): boolean {
  if (!succeeds(() => fs.mkdirSync(folder, { recursive: true, mode: 0o700 }))) return false
  // It has inherited the permissions of the user's own folder.
  if (isWindows) return true
  const stats = fs.lstatSync(folder)
  return stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0
}

/** `read` is called only if there is no intact copy yet. */
export function privateCopy(name: string, digest: string, read: () => Uint8Array): string {
  for (const folder of candidateFolders()) {
    if (!isPrivateFolder(folder)) continue
    const copy = path.join(folder, `${digest}-${name}`)
    if (!hasDigest(copy, digest)) {
      const [bytes, draft] = [read(), `${copy}.${Math.random().toString(36).slice(2)}`]
      const write = () => {
        fs.writeFileSync(draft, bytes, { mode: 0o700 })
        fs.renameSync(draft, copy)
      }
      if (!succeeds(write)) {
        succeeds(() => fs.unlinkSync(draft))
        // On Windows, another process may have made the copy meanwhile, and be running it.
        if (!hasDigest(copy, digest)) continue
      }
    }
    if (makeRunnable(copy)) return copy
  }
  const wayOut = `Set ${isWindows ? 'LOCALAPPDATA' : 'TMPDIR'} to one.`
  throw new Error(`The executable ${name} needs a private folder to run from, and there is none. ${wayOut}`)
}
