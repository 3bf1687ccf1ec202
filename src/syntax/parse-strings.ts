// Strings with variables in them: double quotes, backticks and heredocs.

import type { Expression, Identifier, StringLiteral, Variable } from './ast.ts'
import type { Cursor } from './cursor.ts'
import { decodeEscapes, dedent, parseBareNumber, reportIndentation } from './literals.ts'
import { parseExpression } from './parse-expressions.ts'
import { parsePlainVariable, parseVariable, variableNamedBy } from './parse-operands.ts'
import type { Token, TokenType } from './tokens.ts'

/** Text stays a token until the end of the string, since a heredoc's indentation is known only there. */
type Part = Token | Expression

const embeddings: readonly TokenType[] = ['variable', '${', '{$']

export function parseInterpolatedString(cursor: Cursor): Expression {
  const open = cursor.next()
  const parts = parseParts(cursor, open.type).map((part) =>
    'kind' in part ? part : textNode(part, decodeEscapes(cursor, part, cursor.text(part), open.type)),
  )
  if (open.type === '"') return cursor.finish(open, { kind: 'Interpolation', parts })
  const message = 'The backtick (`) operator is deprecated, use shell_exec() instead'
  cursor.report('Deprecated', 'deprecated-syntax', open, message, 'Call shell_exec().')
  return cursor.finish(open, { kind: 'ShellExec', parts })
}

export function parseHeredoc(cursor: Cursor): Expression {
  const open = cursor.next()
  const isNowdoc = cursor.text(open).includes("'")
  const written = parseParts(cursor, 'heredoc end')
  let indentation = /^[ \t]*/.exec(cursor.text(cursor.previous))?.[0] ?? ''
  if (indentation.includes(' ') && indentation.includes('\t')) {
    reportIndentation(cursor, written.at(-1) ?? cursor.previous, 'mixed')
    indentation = ''
  }
  if (indentation && written[0] && 'kind' in written[0]) reportIndentation(cursor, written[0], indentation.length)
  const parts = written.map((part, index) => {
    if ('kind' in part) return part
    const text = dedent(cursor, part, indentation, index === 0, index === written.length - 1)
    return textNode(part, isNowdoc ? text : decodeEscapes(cursor, part, text, ''))
  })
  if (written.some((part) => 'kind' in part)) {
    const filled = parts.filter((part) => part.kind !== 'String' || part.value !== '')
    return cursor.finish(open, { kind: 'Interpolation', parts: filled }, open.line + 1)
  }
  return cursor.finish(
    open,
    { kind: 'String', value: (parts[0] as StringLiteral | undefined)?.value ?? '' },
    open.line + 1,
  )
}

const textNode = ({ start, end, line }: Token, value: string): StringLiteral => ({
  kind: 'String',
  value,
  start,
  end,
  line,
})

function parseParts(cursor: Cursor, closer: TokenType): Part[] {
  const parts: Part[] = []
  while (!cursor.accept(closer)) {
    if (cursor.at('string content')) parts.push(cursor.next())
    else if (cursor.at('${'))
      parts.push(parseDollarBrace(cursor, (parts.findLast((part) => 'kind' in part) ?? parts[0] ?? cursor.token).line))
    else if (embeddings.includes(cursor.token.type)) parts.push(parseEmbedded(cursor))
    else cursor.unexpected(expectedAfter(parts, closer))
  }
  return parts
}

function expectedAfter(parts: readonly Part[], closer: TokenType): readonly TokenType[] {
  if (closer === '`') return [closer]
  if (parts.some((part) => 'kind' in part)) return []
  if (closer === '"') return parts.length ? embeddings : ['variable', 'string content', '${', '{$']
  return parts.length ? ['variable', 'heredoc end', '${', '{$'] : []
}

function parseEmbedded(cursor: Cursor): Expression {
  if (cursor.accept('{$')) {
    const variable = parseVariable(cursor)
    cursor.expect('}', ['->', '?->', '['])
    return variable
  }
  const base = parsePlainVariable(cursor)
  if (cursor.accept('[')) {
    const index = parseBareKey(cursor)
    cursor.expect(']')
    return cursor.finish(base, { kind: 'Index', base, index })
  }
  if (!cursor.at('->') && !cursor.at('?->')) return base
  const nullsafe = cursor.next().type === '?->'
  const name: Identifier = cursor.finish(cursor.token, { kind: 'Identifier', name: cursor.identifier() })
  return cursor.finish(base, { kind: 'Property', object: base, name, nullsafe })
}

function parseBareKey(cursor: Cursor): Expression {
  if (cursor.at('variable')) return parsePlainVariable(cursor)
  if (cursor.at('identifier')) return cursor.finish(cursor.token, { kind: 'String', value: cursor.identifier() })
  if (cursor.at('number') || cursor.at('-')) return parseBareNumber(cursor)
  return cursor.unexpected(['-', 'identifier', 'variable', 'number'])
}

/** PHP deprecates it on `line`, that of the variable before it or else of the string. */
function parseDollarBrace(cursor: Cursor, line: number): Expression {
  const open = cursor.next()
  const isNamed = cursor.at('variable name')
  const message = isNamed
    ? `Using \${var} in strings is deprecated, use {$var} instead`
    : `Using \${expr} (variable variables) in strings is deprecated, use {\${expr}} instead`
  cursor.report(
    'Deprecated',
    'deprecated-syntax',
    { ...open, line },
    message,
    'Put the whole variable between the braces.',
  )
  if (!isNamed) {
    const name = parseExpression(cursor)
    cursor.expect('}', [])
    return variableNamedBy(cursor, open, name)
  }
  const base: Variable = cursor.finish(open, { kind: 'Variable', name: cursor.text(cursor.next()) })
  const index = cursor.accept('[') ? parseExpression(cursor) : null
  if (index) cursor.expect(']', [])
  cursor.expect('}')
  return index ? cursor.finish(open, { kind: 'Index', base, index }) : base
}
