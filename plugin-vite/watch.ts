// Watching for Rollup, Rolldown and `vite build --watch`.
//
// Their watchers are given the files. They cannot be given folders and missing files: Rolldown never sees a missing
// file appear, and a folder that holds the output makes them rebuild without end. So those are watched here, and a
// change is passed on by writing to a signal file that the bundler does watch.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Snapshot } from '../src/watch/snapshot.ts'
import { InputWatcher } from '../src/watch/watcher.ts'

export class TreeSignal {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'php-native-watch-')))
  readonly file = join(this.#folder, 'signal')
  readonly #watcher: InputWatcher
  #changes = 0

  constructor(onError: (error: Error) => void) {
    this.#watcher = new InputWatcher({ treeOnly: true, onStale: () => this.#signal(), onError })
    this.#signal()
  }

  follow(snapshot: Snapshot): void {
    this.#watcher.follow(snapshot)
  }

  async close(): Promise<void> {
    await this.#watcher.close()
    rmSync(this.#folder, { recursive: true, force: true })
  }

  #signal(): void {
    writeFileSync(this.file, String(this.#changes++))
  }
}
