// Parses a file by recursive descent. The grammar is split by subject over the parse-*.ts files,
// whose functions are named after its rules and share one Cursor.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { Namespace, Script, Statement } from './ast.ts'
import { Cursor } from './cursor.ts'
import { parseStatements } from './parse-statements.ts'
import { lowerCase, SourceFile } from './source.ts'

export interface ParseResult {
  /** After an error, only the statements that could be read. */
  readonly ast: Script
  /** In source order. They include the warnings and deprecations that the syntax alone causes. */
  readonly diagnostics: Diagnostic[]
}

/** Tokens and trees take over a hundred times the size of dense source, which Node's heap must hold. */
const maximumMegabytes = 16

const tooLarge = (file: SourceFile): Diagnostic => ({
  code: 'file-too-large',
  severity: 'error',
  at: { file, start: 0, end: 0, line: 0 },
  message: `This file is larger than ${maximumMegabytes} MB, which is too large to compile`,
  help: 'Split it up, or move its data to a file that the program reads.',
})

export function parse(file: SourceFile, isBuiltin = false): ParseResult {
  if (file.text.length > maximumMegabytes * 2 ** 20) {
    return { ast: parse(new SourceFile(file.path, '')).ast, diagnostics: [tooLarge(file)] }
  }
  const cursor = new Cursor(file)
  cursor.isBuiltin = isBuiltin
  const statements = parseStatements(cursor, 'top', ['end of file'], ['end of file'])
  const ast: Script = {
    kind: 'Script',
    body: gatherNamespaces(statements),
    strictTypes: statements.some(enablesStrictTypes),
    start: 0,
    end: file.text.length,
    line: 1,
    endLine: cursor.token.line,
  }
  return { ast, diagnostics: cursor.diagnostics.sort((left, right) => left.at.start - right.at.start) }
}

const enablesStrictTypes = (statement: Statement): boolean =>
  statement.kind === 'Declare' &&
  statement.directives.some(
    ({ name, value }) => lowerCase(name) === 'strict_types' && value.kind === 'Int' && value.value === 1n,
  )

/** Moves what follows each `namespace A;` into it. */
function gatherNamespaces(statements: readonly Statement[]): Statement[] {
  const body: Statement[] = []
  let open: Namespace | undefined
  for (const statement of statements) {
    if (statement.kind === 'Namespace') {
      open = statement.braced ? undefined : statement
      body.push(statement)
    } else if (open) {
      open.body.push(statement)
      open.end = statement.end
    } else body.push(statement)
  }
  return body
}
