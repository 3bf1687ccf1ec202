// Keeps the cache within its size, dropping first what was used longest ago.
//
// An executable stays for as long as the process that was given it runs, since a dev server hands out its path.
import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import { attempt, cacheFolders, isRunning } from './cache.ts'

const DEFAULT_LIMIT_BYTES = 2 ** 31
const CHECK_INTERVAL_MILLISECONDS = 600_000
/** What a build used this recently it may still be about to link. */
const GRACE_MILLISECONDS = 600_000

const keyIn = (name: string): string => name.split('.')[0]
const statsOf = (path: string) => attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }))
const namesIn = (folder: string): string[] => attempt(() => fs.readdirSync(folder)) ?? []

export function holdWhileRunning(cacheFolder: string, path: string): void {
  fs.mkdirSync(join(cacheFolder, 'held'), { recursive: true })
  fs.appendFileSync(join(cacheFolder, 'held', String(process.pid)), `${keyIn(basename(path))}\n`)
}

function heldKeys(cacheFolder: string): Set<string> {
  const keys = namesIn(join(cacheFolder, 'held')).flatMap((processId) => {
    const list = join(cacheFolder, 'held', processId)
    if (isRunning(Number(processId))) return attempt(() => fs.readFileSync(list, 'utf8').split('\n')) ?? []
    attempt(() => fs.unlinkSync(list))
    return []
  })
  return new Set(keys)
}

/** Removes entries last used before `usedBefore` until the rest fit in `limit` bytes; returns the bytes freed. */
export function evict(cacheFolder: string, limit: number, usedBefore: number): number {
  const entries = new Map<string, { paths: string[]; bytes: number; usedAt: number }>()
  let total = 0
  for (const name of namesIn(join(cacheFolder, 'entries'))) {
    const path = join(cacheFolder, 'entries', name)
    const stats = statsOf(path)
    if (!stats) continue
    const key = keyIn(name)
    const { paths = [], bytes = 0, usedAt = 0 } = entries.get(key) ?? {}
    entries.set(key, { paths: [...paths, path], bytes: bytes + stats.size, usedAt: Math.max(usedAt, stats.mtimeMs) })
    total += stats.size
  }
  const held = heldKeys(cacheFolder)
  let freed = 0
  for (const [key, { paths, bytes, usedAt }] of [...entries].sort((left, right) => left[1].usedAt - right[1].usedAt)) {
    if (total - freed <= limit || usedAt >= usedBefore) break
    // Listing a large cache takes long enough for another build to have taken the entry up.
    const isInUse = (path: string): boolean => (statsOf(path)?.mtimeMs ?? 0) >= usedBefore
    if (held.has(key) || paths.some(isInUse)) continue
    for (const path of paths) attempt(() => fs.rmSync(path, { force: true, recursive: true }))
    freed += bytes
  }
  return freed
}

export function evictIfDue(cacheFolder: string): void {
  const marker = join(cacheFolder, 'last-eviction')
  const last = fs.statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (Date.now() - last < CHECK_INTERVAL_MILLISECONDS) return
  fs.writeFileSync(marker, '')
  evict(cacheFolder, Number(process.env.PHP_NATIVE_CACHE_SIZE) || DEFAULT_LIMIT_BYTES, Date.now() - GRACE_MILLISECONDS)
}

/** Empties the cache, but for executables that a running process was given. */
export function cleanCache(): { folder: string; bytesFreed: number } {
  const folders = cacheFolders()
  const bytesFreed = folders.reduce((sum, folder) => sum + evict(folder, -1, Number.POSITIVE_INFINITY), 0)
  return { folder: folders[0], bytesFreed }
}
