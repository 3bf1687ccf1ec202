// Tells when a snapshot goes stale.
//
// File events are only a cue to look: the snapshot decides. So an editor's temporary files cause no build, and
// events that are merged, dropped or early cannot hide a change.
import { statSync } from 'node:fs'
import { type FSWatcher, watch } from 'chokidar'
import { slashed } from '../program/slash-paths.ts'
import { nearestExistingFolder, type Snapshot } from './snapshot.ts'

/** Long enough for the steps of one save (truncate and write, or write and rename) to finish. */
const settleMilliseconds = 8

export interface WatcherOptions {
  /** Called at most once for each snapshot. */
  readonly onStale: () => void
  readonly onError: (error: Error) => void
  /** Leave edits to someone else, and look only for files that appear and go. */
  readonly treeOnly?: boolean
  /** Keep the process alive. */
  readonly persistent?: boolean
}

/** Tells a folder from one made later under the same name, which needs a new watch. */
function identityOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false })
  return `${folder}:${stats?.ino}:${stats?.birthtimeMs}`
}

export class InputWatcher {
  readonly #options: WatcherOptions
  #snapshot: Snapshot | undefined
  #watcher: FSWatcher | undefined
  #watchedKey = ''
  #timer: NodeJS.Timeout | undefined

  constructor(options: WatcherOptions) {
    this.#options = options
  }

  follow(snapshot: Snapshot): void {
    this.#snapshot = snapshot
    this.#lookSoon()
  }

  async close(): Promise<void> {
    this.#snapshot = undefined
    this.#watchedKey = ''
    clearTimeout(this.#timer)
    await this.#watcher?.close()
  }

  readonly #lookSoon = (): void => {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#look(), settleMilliseconds)
  }

  #look(): void {
    const snapshot = this.#snapshot
    if (!snapshot) return
    if (this.#options.treeOnly ? snapshot.treeChanged() : snapshot.isStale()) {
      this.#snapshot = undefined
      this.#options.onStale()
    } else {
      this.#watchFoldersOf(snapshot)
    }
  }

  #watchFoldersOf(snapshot: Snapshot): void {
    const { directories, missing } = snapshot.inputs
    const files = this.#options.treeOnly ? [] : snapshot.inputs.files
    const parents = [...files, ...missing, ...directories].map(nearestExistingFolder)
    const folders = new Set([...parents, ...snapshot.folders])
    const key = [...[...folders].map(identityOf), ...files].join('\0')
    if (key === this.#watchedKey) return
    this.#watchedKey = key
    void this.#watcher?.close()
    const wanted = new Set([...folders, ...files].map(slashed))
    const persistent = this.#options.persistent ?? false
    this.#watcher = watch([...folders], { depth: 0, persistent, ignored: (path) => !wanted.has(slashed(path)) })
      .on('raw', this.#lookSoon)
      .on('ready', this.#lookSoon)
      .on('error', (error) => this.#options.onError(error as Error))
  }
}
