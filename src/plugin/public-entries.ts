// The option `browser`: the entries whose functions a browser may call. Calling one publishes its code, so any other
// is refused.
import { realpathSync } from 'node:fs'
import { basename, dirname, relative, resolve, sep } from 'node:path'
import { attempt } from '../toolchain/cache.ts'

/** Bundlers differ in whether they follow links. */
const realPathOf = (file: string): string => attempt(() => realpathSync(file)) ?? file

/** `entryName` is as the option would have it, if that is known. */
export const notInBrowsers = (name: string, entryName: string): string =>
  `"${name}" cannot be used in a browser build unless its PHP is public. Call it from server code. Or, if anyone may ` +
  'download all the code, strings and embedded files of that entry, allow it with the option ' +
  `browser: [${JSON.stringify(entryName.replaceAll(sep, '/'))}].`

export class PublicEntries {
  readonly #folder: string
  readonly #files: readonly string[]

  constructor(folder: string, names: readonly string[]) {
    this.#folder = folder
    this.#files = names.map((name) => resolve(folder, name))
  }

  has(file: string): boolean {
    return this.#files.some((other) => realPathOf(other) === realPathOf(file))
  }

  nameOf(file: string): string {
    return relative(realPathOf(this.#folder), realPathOf(file))
  }

  /**
   * The entry's name, unless it may be public. Only the bundler can resolve an alias or a package, so those go by
   * their base name. That decides no more than when the error comes: the module of any other entry throws it.
   */
  refusedName(specifier: string, importer: string): string | undefined {
    if (!/^\.\.?\//.test(specifier)) {
      const name = basename(specifier)
      return this.#files.some((file) => basename(file) === name) ? undefined : `path/to/${name}`
    }
    const file = resolve(dirname(importer), specifier)
    return this.has(file) ? undefined : this.nameOf(file)
  }
}
