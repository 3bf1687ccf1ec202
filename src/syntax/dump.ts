// The text that `--emit tokens` and `--emit ast` write.

import type { Node } from './ast.ts'
import { tokenize } from './lexer.ts'
import { fromBytes, type SourceFile } from './source.ts'

const quote = (bytes: string): string => JSON.stringify(fromBytes(bytes))

/** One token a line: its position, its type and, where that says more, its text. */
export function dumpTokens(file: SourceFile): string {
  const lines = tokenize(file).tokens.map(({ type, start, end, line }) => {
    const text = file.text.slice(start, end)
    const position = `${line}:${file.columnAt(start)}`.padEnd(8)
    return `${position}${type}${text === type || !text ? '' : ` ${quote(text)}`}\n`
  })
  return lines.join('')
}

const positionFields: ReadonlySet<string> = new Set(['kind', 'start', 'end', 'line', 'endLine'])

/** One node a line, indented under its parent. Empty and false fields are left out. */
export function dumpAst(root: Node): string {
  const lines: string[] = []
  const dump = (node: Node | null, indent: string, label: string): void => {
    const fields = Object.entries(node ?? {}).filter(
      ([name, value]) => !positionFields.has(name) && value !== null && value !== false && value !== undefined,
    )
    const scalars = fields
      .filter(([, value]) => typeof value !== 'object')
      .map(([name, value]) => ` ${name}=${typeof value === 'string' ? quote(value) : value}`)
    lines.push(`${indent}${label}${node ? `${node.kind}${scalars.join('')} @${node.line}` : '(hole)'}\n`)
    for (const [name, value] of fields) {
      if (typeof value === 'object') for (const child of [value].flat()) dump(child, `${indent}  `, `${name}: `)
    }
  }
  dump(root, '', '')
  return lines.join('')
}
