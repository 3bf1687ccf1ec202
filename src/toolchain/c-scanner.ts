// Finds the global symbols that a file of C declares and defines, without a compiler.
//
// It reads only the top level, takes every branch of a conditional, and expands macros that stand for definitions.

export interface Macro {
  readonly params: readonly string[]
  readonly body: string
}

export interface Directives {
  readonly includes: string[]
  readonly systemIncludes: string[]
  readonly macros: Map<string, Macro>
  /** It defines FAST without `extern`, and so holds the out-of-line copies of the fast paths. */
  readonly instantiatesFastPaths: boolean
  /** The rest, without comments and with literals emptied. */
  readonly code: string
}

export interface CSymbol {
  readonly name: string
  readonly kind: 'declared' | 'defined' | 'weak' | 'fast'
}

const MAX_EXPANSIONS = 10_000
const commentOrLiteral =
  /\/\/.*|\/\*[\s\S]*?\*\/|^[ \t]*#\s*include\s*"[^"]*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/gm
const annotation = /^(?:__attribute__|__asm__|_Alignas|[A-Z][A-Z0-9_]+)$/
const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}' }

export function readDirectives(source: string): Directives {
  const text = source
    .replace(/\\\r?\n/g, ' ')
    .replace(commentOrLiteral, (match) => (match.trimStart()[0] === '#' ? match : match[0] === '/' ? ' ' : '0'))
  const captures = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), (match) => match[1])
  const macros = new Map<string, Macro>()
  for (const [, name, params, body] of text.matchAll(/^[ \t]*#\s*define\s+(\w+)\(([^)]*)\)(.*)/gm)) {
    macros.set(name, { params: params.split(',').map((param) => param.trim().replace('...', '__VA_ARGS__')), body })
  }
  return {
    includes: captures(/^[ \t]*#\s*include\s*"([^"]*)"/gm),
    systemIncludes: captures(/^[ \t]*#\s*include\s*<([^>]*)>/gm),
    macros,
    instantiatesFastPaths: /^[ \t]*#\s*define\s+FAST[ \t]*(?:$|inline)/m.test(text),
    code: text.replace(/^\s*#.*/gm, ''),
  }
}

/** Words and punctuation, with each bracketed group as a single token. */
function tokenize(code: string): string[] {
  const tokens: string[] = []
  const pattern = /\w+|\S/g
  for (let match = pattern.exec(code); match; match = pattern.exec(code)) {
    const [opener] = match
    if (Object.hasOwn(closers, opener)) {
      let end = pattern.lastIndex
      for (let depth = 1; depth > 0 && end < code.length; end++) {
        if (code[end] === opener) depth++
        else if (code[end] === closers[opener]) depth--
      }
      pattern.lastIndex = end
    }
    tokens.push(code.slice(match.index, pattern.lastIndex))
  }
  return tokens
}

function splitAtCommas(tokens: readonly string[]): string[][] {
  const parts: string[][] = [[]]
  for (const token of tokens) {
    if (token === ',') parts.push([])
    else parts[parts.length - 1].push(token)
  }
  return parts
}

function expand({ params, body }: Macro, argumentList: string): string[] {
  const args = splitAtCommas(tokenize(argumentList.slice(1, -1))).map((tokens) => tokens.join(' '))
  const substituted = body.replace(/\w+/g, (word) => {
    const index = params.indexOf(word)
    return index < 0 ? word : word === '__VA_ARGS__' ? args.slice(index).join(',') : (args[index] ?? '')
  })
  return tokenize(substituted.replace(/\s*##\s*/g, ''))
}

function symbolsOf(statement: string[], hasBody: boolean): CSymbol[] {
  if (['static', 'typedef', '_Static_assert'].some((word) => statement.includes(word))) return []
  const isWeak = statement.some((token, index) => statement[index - 1] === '__attribute__' && /\bweak\b/.test(token))
  const definition = statement.includes('FAST') ? 'fast' : isWeak ? 'weak' : 'defined'
  const isAnnotation = (index: number): boolean =>
    annotation.test(statement[index] ?? '') && /^\((?!\*)/.test(statement[index + 1] ?? '')
  const tokens = statement.filter((_, index) => !isAnnotation(index) && !isAnnotation(index - 1))
  return splitAtCommas(tokens).flatMap((declarator): CSymbol[] => {
    const end = declarator.findIndex((token) => /^[([=]/.test(token))
    const pointer = /^\(\s*\*+\s*(?:const\s+)?(\w+)/.exec(declarator[end] ?? '')
    const head = end < 0 ? declarator : declarator.slice(0, end)
    const name = pointer?.[1] ?? head.at(-1)
    if (!name || !/^\w/.test(name) || /^(?:struct|union|enum)$/.test(head.at(-2) ?? '')) return []
    const isFunction = !pointer && declarator[end]?.[0] === '('
    const isDefinition = isFunction ? hasBody : !statement.includes('extern')
    return [{ name, kind: isDefinition ? definition : 'declared' }]
  })
}

export function scanSymbols(code: string, macros: ReadonlyMap<string, Macro>): CSymbol[] {
  const symbols: CSymbol[] = []
  const pending = tokenize(code).reverse()
  let statement: string[] = []
  let expansions = 0
  for (let token = pending.pop(); token; token = pending.pop()) {
    const macro = pending.at(-1)?.[0] === '(' && !statement.includes('=') && macros.get(token)
    const isBody = token[0] === '{' && statement.at(-1)?.[0] === '(' && !statement.includes('=')
    if (macro && expansions++ < MAX_EXPANSIONS) pending.push(...expand(macro, pending.pop()!).reverse())
    else if (isBody || token === ';') {
      symbols.push(...symbolsOf(statement, isBody))
      statement = []
    } else statement.push(token)
  }
  return symbols
}
