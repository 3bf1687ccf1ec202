// Finds the classes that a file declares without parsing it, since a class map can cover thousands of unused files.

import type { Disk } from './disk.ts'
import { qualify } from './names.ts'

const name = String.raw`[a-z_\x80-\xff][\w\x80-\xff]*`
const skipped = [
  String.raw`/\*[^]*?\*/`,
  String.raw`(?://|#(?!\[))(?:(?!\?>)[^\r\n])*`,
  String.raw`'[^'\\]*(?:\\[^][^'\\]*)*'`,
  String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`,
  String.raw`<<<[ \t]*["']?(?<label>${name})[^]*?[\r\n][ \t]*\k<label>\b`,
  String.raw`(?:^|\?>)[^]*?(?:<\?|$)`,
]
const notAMember = String.raw`(?<![\w$\\>:])`
const declarations = [
  String.raw`${notAMember}namespace(?:\s+(?<namespace>[\w\x80-\xff\\]+)\s*[;{]|\s*(?<global>\{))`,
  String.raw`${notAMember}(?:class|interface|trait|enum)\s+(?!(?:extends|implements)\b)(?<declared>${name})`,
]
const token = new RegExp([...skipped, ...declarations].join('|'), 'gi')

export function scanClassNames(text: string): string[] {
  const names: string[] = []
  let namespace = ''
  for (const { groups = {} } of text.matchAll(token)) {
    if (groups.declared) names.push(qualify(namespace, groups.declared))
    else if (groups.namespace || groups.global) namespace = groups.namespace ?? ''
  }
  return names
}

export const classesDeclaredIn = (disk: Disk, path: string): string[] => disk.derive(path, 'classes', scanClassNames)
