// A builtin that a program only might ask for by name is not worth an outside library of its own.

import { extensionOf, manifests } from '../manifests.ts'
import type { Builtins } from './builtins.ts'
import { remember } from './collections.ts'
import type { ProgramFile } from './program.ts'

const libraryByFile = new WeakMap<ProgramFile, string | undefined>()
const librariesByFile = new WeakMap<ProgramFile, string[]>()

/** The extension whose outside library a builtin is written on. */
function libraryOf(builtin: ProgramFile): string | undefined {
  return remember(libraryByFile, builtin, () => {
    const extension = extensionOf(builtin.source.path)
    const { libraries, builtins } = manifests().get(extension) ?? {}
    const usesOne = libraries && (builtins?.some((name) => builtin.key.endsWith(`:${name}`)) ?? true)
    return usesOne ? extension : undefined
  })
}

/** Tells whether a builtin needs no libraries but those of the `reached` ones, and of the extensions that are free. */
export function servedLike(
  builtins: Builtins,
  reached: Iterable<ProgramFile>,
  isFree: (extension: string) => boolean = () => false,
): (builtin: ProgramFile) => boolean {
  const linked = new Set(builtins.closure(reached).map(libraryOf))
  const isThere = (library: string | undefined): boolean => !library || linked.has(library) || isFree(library)
  const librariesOf = (builtin: ProgramFile): string[] =>
    remember(librariesByFile, builtin, () => builtins.closure([builtin]).flatMap((one) => libraryOf(one) ?? []))
  return (builtin) => isThere(libraryOf(builtin)) && librariesOf(builtin).every(isThere)
}
