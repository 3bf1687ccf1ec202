// Writes the declarations of every PHP import in a project before its build starts. Tools that publish declarations
// read the project once, ahead of the bundler or beside it, and would take a PHP function for `any`.
//
// This is a chunk of its own, because it loads the compiler's front end into the bundler's thread.
import { refreshDeclarations } from '../exports/declarations.ts'
import { loadProgramWithExports } from '../exports/load.ts'
import type { Options } from '../options.ts'
import { createProgramCache } from '../program/load.ts'

export function declareEntries(entries: Iterable<string>, options: Options): void {
  const cache = createProgramCache()
  for (const entry of entries) {
    // The build reports whatever is wrong with the program.
    const { exports } = loadProgramWithExports({ entry, options }, cache)
    if (exports) refreshDeclarations(entry, exports)
  }
}
