// Where each builtin is declared, so that a build parses only those that it reaches.
//
// The package ships the index. It is checked against the files on loading, and the parts that are out of date are
// made again, so it is never wrong while the runtime is being edited.

import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { distDirectory, extensionsDirectory } from '../paths.ts'
import type { Statement } from '../syntax/ast.ts'
import { parse } from '../syntax/parser.ts'
import { SourceFile } from '../syntax/source.ts'
import { digest } from './digest.ts'
import { type NameKind, qualify } from './names.ts'
import { findAttribute } from './program.ts'
import { slashed } from './slash-paths.ts'
import { literalText } from './syntax-queries.ts'

/** `prelude` indexes the file's `preludes`. Constants declared together have the same span. */
export type IndexEntry = [kind: NameKind, name: string, hidden: 0 | 1, start: number, end: number, prelude: number]

export interface IndexedFile {
  /** From `extensionsDirectory`. */
  readonly path: string
  readonly stamp: string
  readonly hash: string
  /** The namespace and imports that must precede a declaration for it to be parsed alone. */
  readonly preludes: readonly string[]
  readonly entries: readonly IndexEntry[]
  /** By class: the pattern of its `OnMention` attribute. */
  readonly mentions?: Readonly<Record<string, string>>
}

const indexPath = join(distDirectory, 'builtins.json')

function indexFile(source: SourceFile): Pick<IndexedFile, 'preludes' | 'entries' | 'mentions'> {
  const { ast, diagnostics } = parse(source, true)
  const error = diagnostics.find(({ severity }) => severity === 'error')
  if (error) throw new Error(`${source.path}:${error.at.line}: ${error.message}`)
  const preludes: string[] = []
  const entries: IndexEntry[] = []
  const mentions: Record<string, string> = {}
  const indexBody = (body: readonly Statement[], namespace: string): void => {
    let prelude = namespace ? `namespace ${namespace}; ` : ''
    for (const statement of body) {
      if (statement.kind === 'Namespace') indexBody(statement.body, statement.name ?? '')
      if (statement.kind === 'Use') prelude += `${source.text.slice(statement.start, statement.end)} `
      if (statement.kind !== 'Function' && statement.kind !== 'Class' && statement.kind !== 'Const') continue
      if (preludes.at(-1) !== prelude) preludes.push(prelude)
      const { attributes, end } = statement
      const start = attributes.length ? source.text.lastIndexOf('#[', attributes[0].start) : statement.start
      const hidden = findAttribute(attributes, 'Internal') ? 1 : 0
      const pattern = findAttribute(attributes, 'OnMention')
        ?.args.map(({ value }) => literalText(value))
        .join('|')
      if (pattern && statement.kind === 'Class') mentions[qualify(namespace, statement.name ?? '')] = pattern
      const kind = ({ Function: 'function', Class: 'class', Const: 'constant' } as const)[statement.kind]
      for (const { name } of statement.kind === 'Const' ? statement.items : [statement]) {
        entries.push([kind, qualify(namespace, name ?? ''), hidden, start, end, preludes.length - 1])
      }
    }
  }
  indexBody(ast.body, '')
  return { preludes, entries, mentions }
}

function readStoredIndex(): IndexedFile[] {
  try {
    return JSON.parse(readFileSync(indexPath, 'utf8'))
  } catch {
    return []
  }
}

function storeIndex(files: readonly IndexedFile[]): void {
  const temporary = `${indexPath}.${process.pid}`
  try {
    mkdirSync(dirname(indexPath), { recursive: true })
    writeFileSync(temporary, JSON.stringify(files))
    renameSync(temporary, indexPath)
  } catch {
    // An installed package may be read-only; the index in memory serves as well.
  }
}

export function loadBuiltinIndex(): IndexedFile[] {
  const stored = new Map(readStoredIndex().map((file) => [file.path, file]))
  const paths = readdirSync(extensionsDirectory, { recursive: true, encoding: 'utf8' })
  let changed = false
  const files = paths
    .filter((path) => path.endsWith('.php'))
    .map(slashed)
    .sort()
    .map((path): IndexedFile => {
      const { size, mtimeMs } = statSync(join(extensionsDirectory, path))
      const stamp = `${size} ${mtimeMs}`
      const known = stored.get(path)
      if (known?.stamp === stamp) return known
      // Installing a package changes the times of its files, so only their text can tell.
      const source = SourceFile.read(join(extensionsDirectory, path))
      const hash = digest(source.text)
      if (known?.hash === hash) return known
      changed = true
      return { path, stamp, hash, ...indexFile(source) }
    })
  if (changed) storeIndex(files)
  return files
}
