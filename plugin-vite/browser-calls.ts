// Refuses private PHP in a browser build, but only once it is known to have stayed. A framework's transform, in
// whatever order the plugins are, or tree shaking may yet take the server's code out of a module that both sides share.
import type { OutputChunk } from 'rollup'
import type { PublicEntries } from '../src/plugin/public-entries.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { type PrivateCall, refuseInBrowser } from '../src/plugin/rewrite.ts'

export class BrowserCalls {
  readonly #byImporter = new Map<string, readonly PrivateCall[]>()

  readonly note = (importer: string, calls: readonly PrivateCall[]): void => void this.#byImporter.set(importer, calls)

  refuseThoseIn(chunks: readonly OutputChunk[], publicEntries: PublicEntries): void {
    const modules = chunks.flatMap(({ modules }) => Object.entries(modules))
    const isPrivate = (id: string) => nativeRequest.test(id) && !publicEntries.has(parseRequest(id).file)
    const kept = modules.flatMap(([id, { renderedExports }]) => (isPrivate(id) ? renderedExports : []))
    for (const [importer, calls] of this.#byImporter) {
      refuseInBrowser(
        importer,
        calls.filter(({ name }) => kept.includes(name)),
      )
    }
  }
}
