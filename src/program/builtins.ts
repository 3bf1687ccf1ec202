// The runtime's functions, classes and constants, each parsed alone when it is first asked for.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extensionsDirectory, runtimeDirectory } from '../paths.ts'
import type { ClassDeclaration } from '../syntax/ast.ts'
import { SourceFile } from '../syntax/source.ts'
import { rankOf, type System } from '../systems.ts'
import { type IndexEntry, type IndexedFile, loadBuiltinIndex } from './builtin-index.ts'
import { remember } from './collections.ts'
import { digest } from './digest.ts'
import { prepareFile } from './files.ts'
import { canonicalName, type NameKind, withoutLeadingBackslash } from './names.ts'
import type { Platform } from './platform.ts'
import { candidateNames, type ProgramFile } from './program.ts'
import { literalText } from './syntax-queries.ts'
import { usageOf } from './usage.ts'

interface Location {
  readonly file: IndexedFile
  readonly entry: IndexEntry
  parsed?: ProgramFile
}

export const nameKinds: readonly NameKind[] = ['class', 'function', 'constant']

export class Builtins implements Platform {
  readonly #locations: Record<NameKind, Map<string, Location>> = {
    class: new Map(),
    function: new Map(),
    constant: new Map(),
  }
  readonly #texts = new Map<string, string>()
  readonly #files = new Map<string, ProgramFile>()
  readonly #dependencies = new Map<ProgramFile, ProgramFile[]>()
  #mentions: [name: string, pattern: RegExp][] = []
  #hash: string | undefined

  constructor(system: System) {
    const rank = ({ path }: IndexedFile): number => rankOf(`extensions/${path}`, system) ?? -1
    const files = loadBuiltinIndex().filter((file) => rank(file) >= 0)
    // A system's own declarations come last, and so replace the shared ones.
    for (const file of files.sort((a, b) => rank(b) - rank(a))) {
      for (const entry of file.entries)
        this.#locations[entry[0]].set(canonicalName(entry[0], entry[1]), { file, entry })
      for (const [name, pattern] of Object.entries(file.mentions ?? {}))
        this.#mentions.push([name, new RegExp(pattern, 'i')])
    }
    if (system !== 'posix') this.#hideAbsent()
  }

  /** Other builtins can still call what the system's PHP does not have. */
  #hideAbsent(): void {
    const extensions = this.#keysOf('__ABSENT_EXTENSIONS')
    const names = new Set(this.#keysOf('__ABSENT_NAMES'))
    const isPresent = ([name]: [string, RegExp]): boolean =>
      !extensions.includes(this.#locations.class.get(canonicalName('class', name))!.file.path.split('/')[0])
    this.#mentions = this.#mentions.filter(isPresent)
    for (const kind of nameKinds) {
      for (const [name, location] of this.#locations[kind]) {
        const isAbsent = names.has(location.entry[1]) || extensions.includes(phpExtensionOf(kind, name) ?? '')
        if (isAbsent) this.#locations[kind].set(name, { ...location, entry: location.entry.with(2, 1) as IndexEntry })
      }
    }
  }

  /** Of a constant table, or the values of a constant list. */
  #keysOf(constant: string): string[] {
    const table = this.find('constant', constant, true)?.constants[0].value
    return table?.kind === 'Array' ? table.items.map((item) => literalText(item?.key ?? item?.value) ?? '') : []
  }

  /** Changes with the set of names that user code can see. */
  get hash(): string {
    this.#hash ??= digest(nameKinds.map((kind) => this.visibleNames(kind)).join(' ') + this.extensions)
    return this.#hash
  }

  /** The keys of the table from which `extension_loaded` answers. */
  get extensions(): readonly string[] {
    const absent = this.#keysOf('__ABSENT_EXTENSIONS')
    return this.#keysOf('__EXTENSIONS').filter((name) => !absent.includes(name))
  }

  /** In canonical form. */
  visibleNames(kind: NameKind): string[] {
    return [...this.#locations[kind]].filter(([, { entry }]) => !entry[2]).map(([name]) => name)
  }

  /** The visible names as they are written, each after its extension in PHP and its kind. */
  byExtension(): [extension: string, kind: NameKind, name: string][] {
    return nameKinds.flatMap((kind) =>
      [...this.#locations[kind].values()]
        .filter(({ entry }) => !entry[2])
        .map(({ entry: [, name] }): [string, NameKind, string] => [
          phpExtensionOf(kind, name)?.toLowerCase() ?? 'standard',
          kind,
          name,
        ]),
    )
  }

  provides(kind: NameKind, name: string): boolean {
    return this.#locations[kind].get(canonicalName(kind, name))?.entry[2] === 0
  }

  isInterface(name: string): boolean {
    return this.find('class', name)?.classes[0].type === 'interface'
  }

  integer(name: string): bigint | undefined {
    const value = this.find('constant', name)?.constants.find((constant) => constant.name === name)?.value
    return value?.kind === 'Int' ? value.value : undefined
  }

  /** The file that holds just that declaration. */
  find(kind: NameKind, name: string, withHidden = false): ProgramFile | undefined {
    const location = this.#locations[kind].get(canonicalName(kind, name))
    if (!location || (location.entry[2] && !withHidden)) return undefined
    const { file, entry } = location
    const [, , , start, end, prelude] = entry
    location.parsed ??= remember(this.#files, `${file.path} ${start}`, () => {
      const path = join(extensionsDirectory, file.path)
      const text = remember(this.#texts, path, () => readFileSync(path, 'latin1'))
      const source = new SourceFile(path, `<?php ${file.preludes[prelude]}${text.slice(start, end)}`)
      const firstName = file.entries.find((sibling) => sibling[3] === start)?.[1]
      return prepareFile(source, { key: `${kind}:${firstName}`, origin: 'builtin', define: [] })
    })
    return location.parsed
  }

  /** The classes that have an `OnMention` pattern. */
  optionalClasses(): ProgramFile[] {
    return this.#mentions.map(([name]) => this.find('class', name, true)!)
  }

  /** The classes whose `OnMention` pattern matches. */
  mentionedIn(text: string): ProgramFile[] {
    return this.#mentions.flatMap(([name, pattern]) => (pattern.test(text) ? this.find('class', name, true)! : []))
  }

  fileOfClass(node: ClassDeclaration): ProgramFile | undefined {
    return [...this.#files.values()].find((file) => file.classes.includes(node))
  }

  /** The class that C calls `class_ID`. */
  findClassById(id: string): ProgramFile | undefined {
    const name = [...this.#locations.class.values()].find(({ entry }) => entry[1].replace(/\W/g, '_') === id)?.entry[1]
    return name === undefined ? undefined : this.find('class', name, true)
  }

  /** Those builtins and all that they need, through their bodies and their `Uses` attributes. */
  closure(roots: Iterable<ProgramFile>): ProgramFile[] {
    const reached = new Set(roots)
    for (const file of reached) for (const needed of this.#dependenciesOf(file)) reached.add(needed)
    return [...reached].sort((a, b) => (a.key < b.key ? -1 : 1))
  }

  #dependenciesOf(file: ProgramFile): ProgramFile[] {
    return remember(this.#dependencies, file, () => {
      const { references, implied, usedByC } = usageOf(file)
      // Neither an `instanceof` nor an interface's signature can bring an instance into being.
      const parents = file.classes[0]?.type === 'interface' ? file.classes[0].interfaces : undefined
      const needed = references.filter(({ kind, name, strength }) =>
        kind === 'class' && parents ? parents.includes(name) || strength === 'needed' : strength !== 'tested',
      )
      return [
        ...needed.flatMap(({ kind, name }) => candidateNames(name).map((text) => this.find(kind, text, true))),
        ...implied.map(([kind, name]) => this.find(kind, name, true)),
        ...usedByC.flatMap((name) => nameKinds.map((kind) => this.find(kind, withoutLeadingBackslash(name), true))),
      ].filter((found) => found !== undefined)
    })
  }
}

const shared = new Map<System, Builtins>()

/** The runtime does not change while the compiler runs, so all builds for a system share one. */
export const sharedBuiltins = (system: System): Builtins => remember(shared, system, () => new Builtins(system))

let phpNames: Map<string, string> | undefined

function loadPhpNames(): Map<string, string> {
  const path = join(runtimeDirectory, 'php-names.json')
  const extensions: Record<string, Record<NameKind, string>> = JSON.parse(readFileSync(path, 'utf8'))
  const owners = new Map<string, string>()
  for (const [extension, names] of Object.entries(extensions)) {
    for (const kind of nameKinds) {
      for (const name of names[kind].split(' ')) owners.set(`${kind} ${canonicalName(kind, name)}`, extension)
    }
  }
  return owners
}

/** The extension in which PHP 8.5 has that name, whether or not this runtime does. */
export function phpExtensionOf(kind: NameKind, name: string): string | undefined {
  phpNames ??= loadPhpNames()
  return phpNames.get(`${kind} ${canonicalName(kind, name)}`)
}
