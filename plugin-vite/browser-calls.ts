// Refuses a PHP function in a browser build, but only once it is known to have stayed. A framework's transform, in
// whatever order the plugins are, or tree shaking may yet take the server's code out of a module that both sides share.
import type { OutputChunk } from 'rollup'
import { nativeRequest } from '../src/plugin/request.ts'
import { refuseInBrowser } from '../src/plugin/rewrite.ts'

export class BrowserCalls {
  readonly #byImporter = new Map<string, readonly string[]>()

  readonly note = (importer: string, names: readonly string[]): void => void this.#byImporter.set(importer, names)

  refuseThoseIn(chunks: readonly OutputChunk[]): void {
    const modules = chunks.flatMap(({ modules }) => Object.entries(modules))
    const kept = modules.flatMap(([id, { renderedExports }]) => (nativeRequest.test(id) ? renderedExports : []))
    for (const [importer, names] of this.#byImporter) {
      refuseInBrowser(
        importer,
        names.filter((name) => kept.includes(name)),
      )
    }
  }
}
