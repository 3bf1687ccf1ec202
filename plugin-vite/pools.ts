// A script that the development server evaluates again makes its pools again, and nothing would close the old ones.
// A PHP module closes all of its pools when it is replaced, so it is replaced together with such a script.
import type { EnvironmentModuleGraph, EnvironmentModuleNode } from 'vite'
import { nativeRequest } from '../src/plugin/request.ts'

export const poolExport = '$pool'

function withImporters(modules: Iterable<EnvironmentModuleNode>): Set<EnvironmentModuleNode> {
  const found = new Set(modules)
  for (const { importers } of found) for (const importer of importers) found.add(importer)
  return found
}

export class PoolScripts {
  /** Noted as they are transformed, since Vite keeps no code of a script that changed while it was being loaded. */
  readonly #ids = new Set<string | null>()

  note(id: string, code: string): void {
    if (code.includes(poolExport)) this.#ids.add(id)
  }

  /** Call it before Vite handles the change, while the graph still has the script's imports. */
  invalidateSources(graph: EnvironmentModuleGraph, changedFile: string): void {
    const stale = withImporters(graph.getModulesByFile(changedFile) ?? [])
    for (const [id, module] of graph.idToModuleMap) {
      if (!nativeRequest.test(id)) continue
      const users = [...withImporters(module.importers)]
      const makesPools = users.some((user) => this.#ids.has(user.id))
      if (makesPools && users.some((user) => stale.has(user))) graph.invalidateModule(module)
    }
  }
}
