// Follows an own folder that is stored or passed on, as in `new App(__DIR__)`.
//
// It can travel anywhere, so each literal that names something in it is taken for a path.

import type { Node, StringLiteral } from '../syntax/ast.ts'
import { fromBytes } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { addNew, append } from './collections.ts'
import type { Discovery } from './discovery.ts'
import { isInside } from './disk.ts'
import { findsFolderOfClass, isBase, type NamedPath } from './named-paths.ts'
import type { ProgramFile } from './program.ts'
import { dirname, join } from './slash-paths.ts'
import { calleeName, contains } from './syntax-queries.ts'

const elsewhere = new Set(['getcwd', 'getenv', 'sys_get_temp_dir'])

/** The literals that could be added to a base folder. */
function relativeNames({ script }: ProgramFile): StringLiteral[] {
  const found: StringLiteral[] = []
  const startsElsewhere = (node: Node): boolean =>
    node.kind === 'MagicConstant' || (node.kind === 'Call' && elsewhere.has(calleeName(node) ?? ''))
  const visit = (node: Node): void => {
    if (node.kind === 'String') {
      if (/^[^\0\n]{2,200}$/.test(node.value) && /\w/.test(node.value)) found.push(node)
    } else if (node.kind !== 'Binary' || node.operator !== '.' || !contains(node, startsElsewhere)) {
      forEachChild(node, visit)
    }
  }
  visit(script)
  return found
}

/** A package that is handed the folder looks only for its own dotfile there, as for `.env`. */
function namesForBases(file: ProgramFile): StringLiteral[] {
  if (file.origin === 'own') return relativeNames(file)
  const mayNameDotfile = /['"]\/?\.[a-z]{3}/.test(file.source.text)
  return mayNameDotfile ? relativeNames(file).filter(({ value }) => /^\/?\.\w/.test(value)) : []
}

/** `named` are the paths that own code builds. */
export function ownBases(discovery: Discovery, named: readonly NamedPath[]): string[] {
  const bases = new Set(named.filter((each) => isBase(discovery, each)).map(({ location }) => location.path))
  for (const file of discovery.files.filter(({ origin }) => origin === 'own')) {
    const parents = file.classes.flatMap(({ parent }) =>
      parent ? discovery.declarations.classes(parent.resolved) : [],
    )
    if ([file, ...parents.map((parent) => parent.file)].some(findsFolderOfClass)) bases.add(dirname(file.source.path))
  }
  return [...bases]
}

interface Mention {
  readonly file: ProgramFile
  readonly literal: StringLiteral
}

/** An own file or folder that a literal names in a base. */
export interface NamedInBase extends Mention {
  readonly path: string
}

/** Some file systems ignore case. */
const firstPartOf = (path: string): string => join('.', path).split('/')[0].toLowerCase()

/** Pairs literals with bases by the first part of the path, since a large program has too many of both to try all. */
export class BaseSearch {
  readonly #discovery: Discovery
  readonly #searched = new Set<ProgramFile | string>()
  readonly #texts = new Set<string>()
  readonly #mentionsByPart = new Map<string, Mention[]>()
  readonly #basesByPart = new Map<string, string[]>()

  constructor(discovery: Discovery) {
    this.#discovery = discovery
  }

  /** Leaves out what earlier calls have given. */
  find(bases: readonly string[], files: readonly ProgramFile[]): NamedInBase[] {
    if (bases.length === 0) return []
    const isNew = (item: ProgramFile | string): boolean => addNew(this.#searched, item)
    return [
      ...files.filter(isNew).flatMap((file) => this.#addFile(file)),
      ...bases.filter(isNew).flatMap((base) => this.#addBase(base)),
    ]
  }

  #addFile(file: ProgramFile): NamedInBase[] {
    return namesForBases(file)
      .filter(({ value }) => addNew(this.#texts, `${file.origin} ${value}`))
      .flatMap((literal) => {
        const part = firstPartOf(fromBytes(literal.value))
        append(this.#mentionsByPart, part, { file, literal })
        return (this.#basesByPart.get(part) ?? []).flatMap((base) => this.#named(base, { file, literal }))
      })
  }

  #addBase(base: string): NamedInBase[] {
    const parts = new Set([...this.#discovery.disk.namesIn(base), '..'].map(firstPartOf))
    return [...parts].flatMap((part) => {
      append(this.#basesByPart, part, base)
      return (this.#mentionsByPart.get(part) ?? []).flatMap((mention) => this.#named(base, mention))
    })
  }

  #named(base: string, mention: Mention): NamedInBase[] {
    const { disk } = this.#discovery
    const path = join(base, fromBytes(mention.literal.value)).replace(/\/$/, '')
    if (isInside(path, base) || this.#discovery.isInVendor(path)) return []
    return (mention.file.origin === 'own' ? disk.exists(path) : disk.isFile(path)) ? [{ ...mention, path }] : []
  }
}
