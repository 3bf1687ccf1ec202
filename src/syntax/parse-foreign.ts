// `extern`, `packed class` and `buffer<T>`, which are not PHP. Each starts with tokens that PHP would refuse, so the
// words remain ordinary names everywhere else.

import type {
  CType,
  Expression,
  Foreign,
  FunctionDeclaration,
  Located,
  Name,
  PackedField,
  Statement,
  TypeNode,
} from './ast.ts'
import type { Cursor } from './cursor.ts'
import { parseQuotedString } from './literals.ts'
import { parseFunctionHead, parseType } from './parse-functions.ts'
import { parseArguments, parseClassName, startsName } from './parse-operands.ts'

const integerTypes: readonly string[] = ['int32', 'uint32', 'ptr']
const fieldTypes: readonly string[] = ['int', 'float', 'bool', ...integerTypes]

const atWord = (cursor: Cursor, word: string): boolean => cursor.at('identifier') && cursor.text(cursor.token) === word

function refuse(cursor: Cursor, at: Located, message: string, help: string): void {
  cursor.report('Fatal error', 'invalid-c-declaration', at, message, help)
}

/** The C type that is written, and the PHP type of its values. */
function readCType(
  cursor: Cursor,
  type: TypeNode | null,
  owner: Located,
  allowed: readonly string[],
): [CType, TypeNode | null] {
  let name = type?.kind === 'BuiltinType' ? type.name : ''
  if (type?.kind === 'Name') name = type.isBuffer ? 'buffer' : type.text
  if (!allowed.includes(name) || (name === 'buffer' && !(type as Name).isBuffer)) {
    const choices = allowed.join(', ').replace('buffer', 'buffer<T>')
    refuse(cursor, type ?? owner, type ? 'C has no such type' : 'C needs a type here', `Write one of ${choices}.`)
    return ['int', type]
  }
  const { start, end, line } = type!
  return [name as CType, integerTypes.includes(name) ? { kind: 'BuiltinType', name: 'int', start, end, line } : type]
}

function parseExternFunction(cursor: Cursor, library: string | null): FunctionDeclaration {
  const node = parseFunctionHead(cursor)
  cursor.expect(';')
  if (!/^[A-Za-z_]\w*$/.test(node.name)) refuse(cursor, node, 'This is no name for a C function', 'Use ASCII only.')
  const params = node.params.map((param) => {
    if (param.byRef || param.variadic || param.default) {
      refuse(cursor, param, 'A C parameter is required, single and passed by value', 'Write only its type and name.')
    }
    const [cType, type] = readCType(cursor, param.type, param, [...fieldTypes, 'string', 'buffer'])
    param.type = type
    return cType
  })
  const [result, returnType] = readCType(cursor, node.returnType, node, [...fieldTypes, 'string', 'void'])
  const foreign: Foreign = { symbol: node.name, library, params, result }
  return Object.assign(node, { foreign, returnType, body: [], end: cursor.previous.end })
}

function parseExtern(cursor: Cursor): Statement {
  const first = cursor.next()
  const named = cursor.at('quoted string') ? parseQuotedString(cursor) : null
  const library = named?.value ?? null
  if (named && !/^\w[\w.+-]*$/.test(named.value)) {
    refuse(cursor, named, 'This is no name for a library', 'Write "m" for libm, and give its folder with --link-path.')
  }
  if (!cursor.accept('{')) return parseExternFunction(cursor, library)
  const body: Statement[] = []
  while (!cursor.accept('}')) body.push(parseExternFunction(cursor, library))
  return cursor.finish(first, { kind: 'Block', body })
}

function parsePackedClass(cursor: Cursor): Statement {
  const first = cursor.next()
  cursor.next()
  const name = cursor.identifier()
  const fields: PackedField[] = []
  cursor.expect('{')
  do {
    cursor.accept('public')
    const [type] = readCType(cursor, parseType(cursor, false), first, fieldTypes)
    const field = cursor.variableName()
    if (field.startsWith('__') || fields.some((other) => other.name.toLowerCase() === field.toLowerCase())) {
      refuse(
        cursor,
        cursor.previous,
        `The name $${field} is taken`,
        'Fields differ by more than case, and do not start with "__".',
      )
    }
    fields.push({ name: field, type })
    cursor.expect(';')
  } while (!cursor.accept('}'))
  const plain = {
    modifiers: 0,
    parent: null,
    interfaces: [],
    backingType: null,
    members: [],
    attributes: [],
    docComment: null,
  }
  const endLine = cursor.previous.line
  return cursor.finish(first, {
    kind: 'Class',
    type: 'class' as const,
    name,
    resolved: name,
    ...plain,
    endLine,
    packed: fields,
  })
}

export function parseForeignDeclaration(cursor: Cursor): Statement | undefined {
  const next = cursor.peek()
  if (next === 'class' && atWord(cursor, 'packed')) return parsePackedClass(cursor)
  return (next === 'function' || next === 'quoted string') && atWord(cursor, 'extern') ? parseExtern(cursor) : undefined
}

/** The `T` of `word<T>`, if that comes next. */
function parseGeneric(cursor: Cursor, word: string): Name | undefined {
  if (cursor.peek() !== '<' || !startsName(cursor.peek(2)) || cursor.peek(3) !== '>' || !atWord(cursor, word))
    return undefined
  cursor.next()
  cursor.next()
  const name = parseClassName(cursor)
  cursor.next()
  return name
}

export function parseBufferType(cursor: Cursor): Name | undefined {
  const name = parseGeneric(cursor, 'buffer')
  return name && Object.assign(name, { isBuffer: true })
}

/** `buffer_new<T>(n)` is a static call on the packed class, which loads it if need be. */
export function parseBufferNew(cursor: Cursor): Expression | undefined {
  const { start, end, line } = cursor.token
  const record = parseGeneric(cursor, 'buffer_new')
  if (!record) return undefined
  const name = { kind: 'Identifier' as const, name: '__buffer', start, end, line }
  return cursor.finish(name, { kind: 'StaticCall', class: record, name, ...parseArguments(cursor) })
}
