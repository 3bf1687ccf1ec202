// Lets a bundler's watcher see files appear and go.
//
// A bundler can be given files to watch, but not folders and missing files: Rolldown never sees a missing file
// appear, and a folder that holds the output makes Rollup, Rolldown and webpack rebuild without end. So those are
// watched here, and a change is passed on by writing to a signal file that the bundler does watch.
import { mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Snapshot } from '../watch/snapshot.ts'
import { InputWatcher } from '../watch/watcher.ts'

/** Rollup hears nothing until its first build has ended, so a signal is repeated until a build starts. */
const repeatMilliseconds = 500

export class TreeSignals {
  readonly #signals = new Map<string, { file: string; watcher: InputWatcher }>()
  readonly #repeats = new Set<NodeJS.Timeout>()
  #folder: string | undefined
  #changes = 0

  /** The file that changes when the snapshot's tree does. It replaces the last snapshot of the same key. */
  follow(key: string, snapshot: Snapshot, log: (line: string) => void): string {
    const signal = this.#signals.get(key) ?? this.#create(log)
    this.#signals.set(key, signal)
    signal.watcher.follow(snapshot)
    return signal.file
  }

  /** The build will see every change so far. */
  buildStarts(): void {
    for (const timer of this.#repeats) clearInterval(timer)
    this.#repeats.clear()
  }

  async close(): Promise<void> {
    this.buildStarts()
    const closing = [...this.#signals.values()].map(({ watcher }) => watcher.close())
    this.#signals.clear()
    this.#removeFolder()
    await Promise.all(closing)
  }

  #create(log: (line: string) => void) {
    if (!this.#folder) {
      this.#folder = realpathSync(mkdtempSync(join(tmpdir(), 'php-native-watch-')))
      process.once('exit', this.#removeFolder)
    }
    const file = join(this.#folder, String(this.#signals.size))
    const write = () => writeFileSync(file, String(this.#changes++))
    const onStale = () => {
      write()
      this.#repeats.add(setInterval(write, repeatMilliseconds).unref())
    }
    write()
    // webpack takes a file made during a build for a change.
    utimesSync(file, 1, 1)
    return { file, watcher: new InputWatcher({ treeOnly: true, onStale, onError: (error) => log(error.message) }) }
  }

  readonly #removeFolder = (): void => {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true })
    this.#folder = undefined
    process.off('exit', this.#removeFolder)
  }
}
