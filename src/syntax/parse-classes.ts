// Classes, interfaces, traits and enums, and their members.

import {
  type Attribute,
  type ClassDeclaration,
  type ClassMember,
  type Located,
  Modifier,
  type TraitAlias,
  type TraitPrecedence,
  type TraitUse,
} from './ast.ts'
import { type Cursor, nestingCost } from './cursor.ts'
import { parseExpression } from './parse-expressions.ts'
import {
  combineModifiers,
  modifierBits,
  parseAttributes,
  parseHooks,
  parseMethod,
  parseOptionalType,
  parseReturnType,
  parseType,
  readModifiers,
  startsType,
} from './parse-functions.ts'
import { type Invocation, parseArguments, parseClassName, parseIdentifier, startsName } from './parse-operands.ts'
import { memberNameTypes, type TokenType } from './tokens.ts'

type ClassHead = Pick<ClassDeclaration, 'type' | 'name' | 'modifiers' | 'attributes' | 'line'>

const classModifiers = Modifier.Abstract | Modifier.Final | Modifier.Readonly
const classStarts: readonly TokenType[] = ['abstract', 'final', 'readonly', 'class']

export function parseClassDeclaration(cursor: Cursor, attributes: Attribute[]): ClassDeclaration {
  const first = cursor.token
  const written = readModifiers(cursor, classModifiers)
  const modifiers = combineModifiers(cursor, written, 'class')
  const keyword = written.length ? cursor.expect('class', classStarts) : cursor.next()
  const type = keyword.type as ClassDeclaration['type']
  return parseClassRest(cursor, first, { type, name: cursor.identifier(), modifiers, attributes, line: keyword.line })
}

export function parseAnonymousClass(cursor: Cursor): Invocation & { class: ClassDeclaration } {
  const attributes = parseAttributes(cursor)
  const first = cursor.token
  const written = readModifiers(cursor, classModifiers)
  const modifiers = combineModifiers(cursor, written, 'anonymous class')
  const { line } = cursor.expect('class')
  const invocation = cursor.at('(') ? parseArguments(cursor) : { args: [], firstClassCallable: false }
  return {
    class: parseClassRest(cursor, first, { type: 'class', name: null, modifiers, attributes, line }),
    ...invocation,
  }
}

function parseClassRest(cursor: Cursor, first: Located, head: ClassHead): ClassDeclaration {
  const { type } = head
  const backingType = type === 'enum' ? parseReturnType(cursor) : null
  const parent = type === 'class' && cursor.accept('extends') ? parseClassName(cursor) : null
  const hasInterfaces = type !== 'trait' && cursor.accept(type === 'interface' ? 'extends' : 'implements')
  const interfaces = hasInterfaces ? cursor.commaList(parseClassName) : []
  const docComment = cursor.takeDocComment()
  const members: ClassMember[] = []
  cursor.expect('{')
  cursor.descend(nestingCost)
  while (!cursor.at('}') && !cursor.at('end of file')) cursor.recovering(() => parseMember(cursor, members))
  cursor.depth -= nestingCost
  const endLine = cursor.expect('}').line
  const resolved = head.name ?? ''
  return cursor.finish(
    first,
    { kind: 'Class', ...head, resolved, backingType, parent, interfaces, members, docComment, endLine },
    head.line,
  )
}

function parseMember(cursor: Cursor, members: ClassMember[]): void {
  if (cursor.at('use')) {
    members.push(parseTraitUse(cursor))
    return
  }
  const attributes = parseAttributes(cursor)
  const first = cursor.token
  if (cursor.accept('case')) {
    const docComment = cursor.takeDocComment()
    const { name, line } = parseIdentifier(cursor)
    const value = cursor.accept('=') ? parseExpression(cursor) : null
    cursor.expect(';')
    members.push(cursor.finish(first, { kind: 'EnumCase', name, value, attributes, docComment }, line))
  } else if (cursor.accept('var')) parseProperties(cursor, attributes, Modifier.Public, members)
  else {
    const written = readModifiers(cursor)
    if (cursor.at('function')) {
      members.push(parseMethod(cursor, first, attributes, combineModifiers(cursor, written, 'method')))
    } else if (cursor.accept('const')) {
      parseConstants(cursor, attributes, combineModifiers(cursor, written, 'class constant'), members)
    } else if (written.length)
      parseProperties(cursor, attributes, combineModifiers(cursor, written, 'property'), members)
    else cursor.unexpected(['function'])
  }
}

function parseProperties(cursor: Cursor, attributes: Attribute[], modifiers: number, members: ClassMember[]): void {
  const type = parseOptionalType(cursor)
  const line = (type ?? cursor.token).line
  let mayHaveHooks = true
  do {
    const first = cursor.token
    const name = cursor.variableName()
    const value = cursor.accept('=') ? parseExpression(cursor) : null
    const docComment = cursor.takeDocComment()
    const hooks = mayHaveHooks && cursor.at('{') ? parseHooks(cursor, name) : null
    const fields = { name, modifiers, type, default: value, hooks, attributes, docComment }
    members.push(cursor.finish(first, { kind: 'PropertyDeclaration', ...fields }, line))
    if (hooks) return
    mayHaveHooks = false
  } while (cursor.accept(','))
  cursor.expect(';', [',', ';'])
}

function parseConstants(cursor: Cursor, attributes: Attribute[], modifiers: number, members: ClassMember[]): void {
  const head = cursor.token.type
  const isTyped = (startsType(head) || head === 'static') && !(memberNameTypes.has(head) && cursor.peek() === '=')
  const type = isTyped ? parseType(cursor, true) : null
  const { line } = cursor.token
  do {
    const identifier = parseIdentifier(cursor)
    cursor.expect('=')
    const value = parseExpression(cursor)
    const fields = { name: identifier.name, modifiers, type, value, attributes, docComment: cursor.takeDocComment() }
    members.push(cursor.finish(identifier, { kind: 'ClassConstantDeclaration', ...fields }, line))
  } while (cursor.accept(','))
  cursor.expect(';', [',', ';'])
}

function parseTraitUse(cursor: Cursor): TraitUse {
  const first = cursor.next()
  const traits = cursor.commaList(parseClassName)
  const adaptations: TraitUse['adaptations'] = []
  if (cursor.accept('{')) {
    while (!cursor.accept('}')) {
      adaptations.push(parseAdaptation(cursor))
      cursor.expect(';')
    }
  } else cursor.expect(';', [',', ';', '{'])
  return cursor.finish(first, { kind: 'TraitUse', traits, adaptations })
}

function parseAdaptation(cursor: Cursor): TraitPrecedence | TraitAlias {
  const first = cursor.token
  if (!startsName(first.type) && !memberNameTypes.has(first.type)) cursor.unexpected()
  const namesTrait = (startsName(first.type) || first.type === 'static') && cursor.peek() !== 'as'
  const trait = namesTrait ? parseClassName(cursor) : null
  if (trait) cursor.expect('::')
  const method = parseIdentifier(cursor).name
  if (trait && cursor.accept('insteadof')) {
    return cursor.finish(first, { kind: 'TraitPrecedence', trait, method, insteadof: cursor.commaList(parseClassName) })
  }
  cursor.expect('as')
  const modifiers = modifierBits.has(cursor.token.type) ? combineModifiers(cursor, [cursor.next()], 'method') : 0
  const hasAlias = cursor.previous.type === 'as' || memberNameTypes.has(cursor.token.type)
  const alias = hasAlias ? parseIdentifier(cursor).name : null
  return cursor.finish(first, { kind: 'TraitAlias', trait, method, alias, modifiers })
}
