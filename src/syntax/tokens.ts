// Tokens. A keyword's or symbol's type is its own spelling, and any other type is the words PHP
// uses for it in a syntax error, so the parser reads like the grammar and errors need no table.

import type { CastType } from './ast.ts'

// biome-ignore format: a word list
const keywordList = [
  'abstract', 'and', 'array', 'as', 'break', 'callable', 'case', 'catch', 'class', 'clone', 'const', 'continue',
  'declare', 'default', 'do', 'echo', 'else', 'elseif', 'empty', 'enddeclare', 'endfor', 'endforeach', 'endif',
  'endswitch', 'endwhile', 'enum', 'eval', 'exit', 'extends', 'final', 'finally', 'fn', 'for', 'foreach', 'function',
  'global', 'goto', 'if', 'implements', 'include', 'include_once', 'instanceof', 'insteadof', 'interface', 'isset',
  'list', 'match', 'namespace', 'new', 'or', 'print', 'private', 'protected', 'public', 'readonly', 'require',
  'require_once', 'return', 'static', 'switch', 'throw', 'trait', 'try', 'unset', 'use', 'var', 'while', 'xor', 'yield',
  '__halt_compiler', '__LINE__', '__FILE__', '__DIR__', '__FUNCTION__', '__CLASS__', '__TRAIT__', '__METHOD__',
  '__PROPERTY__', '__NAMESPACE__',
] as const

/** Longer symbols come before their prefixes. */
// biome-ignore format: a word list
export const symbols = [
  '===', '!==', '<=>', '<<=', '>>=', '**=', '??=', '?->', '...',
  '==', '!=', '<=', '>=', '<<', '>>', '**', '??', '->', '=>', '::', '++', '--', '&&', '||', '|>', '#[',
  '+=', '-=', '*=', '/=', '.=', '%=', '&=', '|=', '^=',
  ';', ':', ',', '.', '[', ']', '(', ')', '{', '}', '|', '^', '&', '+', '-', '/', '*', '=', '%', '!', '~', '$', '<', '>',
  '?', '@', '\\', '"', '`',
] as const

export type TokenType =
  | (typeof keywordList)[number]
  | (typeof symbols)[number]
  | `(${CastType})`
  | `${'public' | 'protected' | 'private'}(set)`
  | 'yield from'
  | '${'
  | '{$'
  | 'identifier'
  | 'namespaced name'
  | 'fully qualified name'
  | 'namespace-relative name'
  | 'variable'
  | 'variable name'
  | 'integer'
  | 'floating-point number'
  | 'number'
  | 'quoted string'
  | 'string content'
  | 'heredoc start'
  | 'heredoc end'
  | 'T_INLINE_HTML'
  | 'character'
  | 'end of file'

export interface Token {
  readonly type: TokenType
  readonly start: number
  readonly end: number
  /** The line of `start`. */
  readonly line: number
  /** The last doc comment between the previous token and this one. */
  readonly docComment: string | null
}

/** By lower-case spelling. */
export const keywords: ReadonlyMap<string, TokenType> = new Map<string, TokenType>([
  ...keywordList.map((keyword): [string, TokenType] => [keyword.toLowerCase(), keyword]),
  ['die', 'exit'],
])

/** What may name a method, a class constant or an argument. */
export const memberNameTypes: ReadonlySet<TokenType> = new Set<TokenType>([
  'identifier',
  ...keywordList.filter((keyword) => keyword !== '__halt_compiler'),
])

const typesWithText: ReadonlySet<TokenType> = new Set<TokenType>([
  'identifier',
  'namespaced name',
  'fully qualified name',
  'namespace-relative name',
  'variable',
  'variable name',
  'integer',
  'floating-point number',
  'number',
  'quoted string',
  'string content',
  'heredoc start',
  'heredoc end',
  'T_INLINE_HTML',
])

const longestQuotation = 30

/** How PHP names a token that it did not expect. */
export function describeUnexpected(type: TokenType, text: string): string {
  if (type === 'end of file') return type
  if (type === '"') return 'double-quote mark'
  if (type === 'character') return `character 0x${text.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
  if (!typesWithText.has(type)) return `token "${type}"`
  let name: string = type
  if (type === 'quoted string' && text[0] === '"') name = 'double-quoted string'
  if (type === 'quoted string' && text[0] === "'") name = 'single-quoted string'
  const quoted = (text.split('\n', 1)[0] as string).replace(/^['"]/, '').replace(/['"]$/, '')
  return `${name} "${quoted.length > longestQuotation + 3 ? `${quoted.slice(0, longestQuotation)}...` : quoted}"`
}

/** How PHP names a token that it would have accepted. */
export function describeExpected(type: TokenType): string {
  if (type === '&') return 'token "&"'
  return typesWithText.has(type) || type === 'end of file' ? type : `"${type}"`
}
