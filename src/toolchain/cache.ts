// The cache folder, which any number of builds may share.
//
// An entry is a record, with or without a file. Both appear by renaming, the record last, and the record holds the
// digests of both, so a partial or damaged entry reads as absent. No key depends on where the cache is. If the folder
// cannot be written, new entries go to the system's temporary folder, or on Windows to the user's own.
import { createHash, randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { localAppData, succeeds } from '../../runtime/js/private-copy.ts'
import { isWindows } from '../paths.ts'
import { ToolchainError } from './errors.ts'
import { replaceFile } from './replace-file.ts'

export interface Entry<Value> {
  readonly path: string
  /** Of the file's content. */
  readonly digest: string
  readonly value: Value
}

const USE_RESOLUTION_MILLISECONDS = 120_000
const LOCK_POLL_MILLISECONDS = 40
const LOCK_LIFE_MILLISECONDS = 120_000

export const digestOf = (content: string | Uint8Array): string => createHash('sha1').update(content).digest('hex')
export const keyOf = (...parts: unknown[]): string => digestOf(JSON.stringify(parts))
export const digestOfPaths = (paths: readonly string[]): string =>
  keyOf(paths.map((path) => digestOf(fs.readFileSync(path))))
/** Some linkers tell an object file by its name. */
export const objectKeyOf = (...parts: unknown[]): string => `${keyOf(...parts)}.o`

/** The result of a file operation, or nothing if the system refuses it. */
export function attempt<Result>(operation: () => Result): Result | undefined {
  try {
    return operation()
  } catch (error) {
    if (error instanceof Error && 'code' in error) return undefined
    throw error
  }
}

/** Keeps eviction away from an entry for a while. False if it has no record. */
export function markUsed(path: string): boolean {
  const usedAt = attempt(() => fs.statSync(`${path}.json`, { throwIfNoEntry: false }))?.mtimeMs
  if (usedAt === undefined) return false
  const now = new Date()
  if (now.getTime() - usedAt > USE_RESOLUTION_MILLISECONDS) attempt(() => fs.utimesSync(`${path}.json`, now, now))
  return true
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  const stats = attempt(() => fs.statSync(path))
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}` : 'absent'
}

export function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** The preferred folder, then the one to fall back on. */
export function cacheFolders(): string[] {
  const { PHP_NATIVE_CACHE_DIR, XDG_CACHE_HOME } = process.env
  if (isWindows) {
    // Node cannot tell there who owns a folder among the temporary files.
    const own = join(localAppData(), 'php-native', 'cache')
    return PHP_NATIVE_CACHE_DIR ? [resolve(PHP_NATIVE_CACHE_DIR), own] : [own]
  }
  const home = attempt(homedir)
  const userCache = XDG_CACHE_HOME || (home && join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache'))
  const preferred = PHP_NATIVE_CACHE_DIR || (userCache && join(userCache, 'php-native'))
  const fallback = join(tmpdir(), `php-native-${process.getuid?.()}`)
  return preferred ? [resolve(preferred), fallback] : [fallback]
}

function isWritable(folder: string, isShared: boolean): boolean {
  const result = attempt(() => {
    fs.mkdirSync(join(folder, 'entries'), { recursive: true, mode: isShared ? 0o700 : undefined })
    // On Windows, access() takes no notice of permissions.
    if (isWindows) fs.rmdirSync(fs.mkdtempSync(join(folder, 'entries', 'trial')))
    else fs.accessSync(join(folder, 'entries'), fs.constants.W_OK)
    // Whoever owns the folder decides what gets linked, and anyone can create one among the temporary files.
    return !isShared || fs.lstatSync(folder).uid === process.getuid?.()
  })
  return result === true
}

export class Cache {
  /** Where new entries go. */
  readonly folder: string
  private readonly readable: string[]

  constructor() {
    const folders = cacheFolders()
    const shared = isWindows ? -1 : folders.length - 1
    const index = folders.findIndex((folder, position) => isWritable(folder, position === shared))
    if (index < 0) {
      throw new ToolchainError(
        `Cannot write to ${folders.join(' or ')}. Set PHP_NATIVE_CACHE_DIR to a writable folder.`,
      )
    }
    this.folder = folders[index]
    this.readable = folders.slice(0, index + 1).reverse()
  }

  private pathOf(key: string, folder: string = this.folder): string {
    return `${folder}${sep}entries${sep}${key}`
  }

  /** Reads the record alone; `isIntact` checks the file. */
  get<Value>(key: string): Entry<Value> | undefined {
    for (const folder of this.readable) {
      const path = this.pathOf(key, folder)
      // Looking first is much cheaper than the error that reading an absent file makes.
      if (!markUsed(path)) continue
      const text = attempt(() => fs.readFileSync(`${path}.json`, 'utf8'))
      const body = text?.slice(text.indexOf('\n') + 1)
      if (!body || !text?.startsWith(digestOf(body))) continue
      return { path, ...JSON.parse(body) }
    }
    return undefined
  }

  isIntact({ path, digest }: Entry<unknown>): boolean {
    return attempt(() => digestOf(fs.readFileSync(path))) === digest
  }

  getIntact<Value>(key: string): Entry<Value> | undefined {
    const entry = this.get<Value>(key)
    return entry && this.isIntact(entry) ? entry : undefined
  }

  putRecord(key: string, value: unknown, digest = ''): void {
    const body = JSON.stringify({ digest, value })
    replaceFile(this.writeTemporary(`${digestOf(body)}\n${body}`), `${this.pathOf(key)}.json`)
  }

  /** `write` creates the file at the path it is given, and returns the value to keep with it. */
  async putFile<Value>(key: string, write: (path: string) => Promise<Value>): Promise<Entry<Value>> {
    const temporary = this.temporaryPath()
    try {
      const value = await write(temporary)
      const entry = { path: this.pathOf(key), digest: digestOf(fs.readFileSync(temporary)), value }
      this.publish(temporary, entry)
      this.putRecord(key, value, entry.digest)
      return entry
    } catch (error) {
      fs.rmSync(temporary, { force: true })
      throw error
    }
  }

  /** Replacing a file on Windows leaves a moment without it, so one that another build has just made is kept. */
  private publish(temporary: string, entry: Entry<unknown>): void {
    if (isWindows && this.isIntact(entry)) attempt(() => fs.unlinkSync(temporary))
    else replaceFile(temporary, entry.path)
  }

  /** Like `putFile`, but if another process is already at it, waits for its result. */
  async putFileOnce<Value>(key: string, write: (path: string) => Promise<Value>): Promise<Entry<Value>> {
    const lock = `${this.pathOf(key)}.lock`
    while (!this.tryLock(lock)) await sleep(LOCK_POLL_MILLISECONDS)
    try {
      return this.getIntact<Value>(key) ?? (await this.putFile(key, write))
    } finally {
      attempt(() => fs.unlinkSync(lock))
    }
  }

  /** The lock only saves work, so it is broken freely: two writers produce the same entry. */
  private tryLock(lock: string): boolean {
    // A hard link appears with its content, and unlike a symbolic one needs no privilege on Windows.
    const claim = this.writeTemporary(`${process.pid} ${Date.now()}`)
    const isTaken = succeeds(() => fs.linkSync(claim, lock))
    attempt(() => fs.unlinkSync(claim))
    if (isTaken) return true
    const [processId, since] = attempt(() => fs.readFileSync(lock, 'utf8').split(' ').map(Number)) ?? []
    return !(isRunning(processId) && Date.now() - since < LOCK_LIFE_MILLISECONDS)
  }

  /** A folder with these files in it, under a key that covers their content. */
  putFolder(key: string, files: ReadonlyMap<string, Buffer>): string {
    const folder = this.pathOf(key)
    fs.mkdirSync(folder, { recursive: true })
    for (const [name, content] of files) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true })
      this.publish(this.writeTemporary(content), { path: join(folder, name), digest: digestOf(content), value: null })
    }
    return folder
  }

  private temporaryPath(): string {
    return this.pathOf(`${randomUUID()}.tmp`)
  }

  /** The folder may have been deleted while a watcher was running. */
  private writeTemporary(content: string | Buffer, extension = ''): string {
    const path = this.temporaryPath() + extension
    if (attempt(() => fs.writeFileSync(path, content) ?? true)) return path
    fs.mkdirSync(join(this.folder, 'entries'), { recursive: true })
    fs.writeFileSync(path, content)
    return path
  }

  /** Keeps the text in a file while a tool reads it. */
  async withInput<Result>(
    text: string | Buffer,
    extension: string,
    use: (path: string) => Promise<Result>,
  ): Promise<Result> {
    const path = this.writeTemporary(text, extension)
    try {
      return await use(path)
    } finally {
      attempt(() => fs.unlinkSync(path))
    }
  }

  /** Remembers an answer for as long as the files that it rests on stay as they are. */
  async remember<Value>(question: unknown, find: () => Promise<{ value: Value; files: string[] }>): Promise<Value> {
    const key = keyOf('answer', question)
    const known = this.get<{ value: Value; stamps: [string, string][] }>(key)?.value
    if (known?.stamps.every(([path, stamp]) => stampOf(path) === stamp)) return known.value
    const { value, files } = await find()
    this.putRecord(key, { value, stamps: files.map((path) => [path, stampOf(path)]) })
    return value
  }
}
