// Follows an own folder that is stored or passed on, as in `new App(__DIR__)`.
//
// It can travel anywhere, so each literal that names something in it is taken for a path.

import type { Node, StringLiteral } from '../syntax/ast.ts'
import { fromBytes } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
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

/** The own files and folders in `base` that the literals of a file name. */
export function namedUnder(
  discovery: Discovery,
  base: string,
  file: ProgramFile,
): { literal: StringLiteral; path: string }[] {
  const isOwn = file.origin === 'own'
  // A package that is handed the folder looks for its own dotfile there, as for `.env`.
  if (!isOwn && !/['"]\/?\.[a-z]{3}/.test(file.source.text)) return []
  return relativeNames(file)
    .filter(({ value }) => isOwn || /^\/?\.\w/.test(value))
    .map((literal) => ({ literal, path: join(base, fromBytes(literal.value)).replace(/\/$/, '') }))
    .filter(({ path }) => !isInside(path, base) && !discovery.isInVendor(path))
    .filter(({ path }) => (isOwn ? discovery.disk.exists(path) : discovery.disk.isFile(path)))
}
