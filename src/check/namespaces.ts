// Namespaces, imports, and the names that declarations may take.

import { shortName } from '../program/names.ts'
import type { Located, Script, Statement, UseItem } from '../syntax/ast.ts'
import { isBuiltinTypeName } from '../syntax/parse-functions.ts'
import { lowerCase } from '../syntax/source.ts'
import { relativeClassWord, type Scope } from './scope.ts'

const isReservedClassName = (name: string): boolean =>
  relativeClassWord(name) !== undefined || isBuiltinTypeName(lowerCase(name))

/** `role` completes "as ...", such as `a class name`. */
export function checkNotReserved(scope: Scope, at: Located, name: string, role: string): void {
  if (isReservedClassName(shortName(name))) {
    scope.error('invalid-class-name', at, `Cannot use "${name}" as ${role} as it is reserved`)
  } else if (name === '_') scope.deprecate(at, `Using "_" as ${role} is deprecated since 8.4`)
}

const symbolKey = (type: UseItem['type'], name: string): string => (type === 'const' ? name : lowerCase(name))

export function checkImport(scope: Scope, item: UseItem): void {
  const { namespace, imports, declared } = scope.file
  const { type, name } = item
  const alias = item.alias ?? shortName(name)
  const key = symbolKey(type, alias)
  if (item.alias === null && alias === name && namespace === null) {
    scope.warn('useless-statement', item, `The use statement with non-compound name '${name}' has no effect`)
  }
  const localName = namespace === null ? alias : `${namespace}\\${alias}`
  if (type === 'class' && isReservedClassName(alias)) {
    scope.error('invalid-import', item, `Cannot use ${name} as ${alias} because '${alias}' is a special class name`)
  } else if (imports[type].has(key) || (declared[type].has(key) && lowerCase(localName) !== lowerCase(name))) {
    const what = type === 'class' ? name : `${type} ${name}`
    scope.error('invalid-import', item, `Cannot use ${what} as ${alias} because the name is already in use`)
  }
  imports[type].set(key, name)
}

/** Records a declaration, which must not hide an import. */
export function declareSymbol(scope: Scope, type: UseItem['type'], node: Located & { resolved: string }): void {
  const key = symbolKey(type, shortName(node.resolved))
  const imported = scope.file.imports[type].get(key)
  scope.file.declared[type].add(key)
  if (imported === undefined || symbolKey(type, imported) === symbolKey(type, node.resolved)) return
  const message =
    type === 'const'
      ? `Cannot declare const ${node.resolved} because the name is already in use`
      : `Cannot redeclare ${type} ${node.resolved}${type === 'function' ? '()' : ''} (previously declared as local import)`
  scope.error('duplicate-declaration', node, message)
}

export const isPrecededOnlyByDeclares = (script: Script, statement: Statement): boolean =>
  script.body.find((candidate) => candidate === statement || candidate.kind !== 'Declare') === statement

export const mixedNamespaces = 'Cannot mix bracketed namespace declarations with unbracketed namespace declarations'

/** Checks that a top-level statement may stand where it does, given the file's namespace declarations. */
export function checkPlacement(scope: Scope, script: Script, statement: Statement, first: Statement | undefined): void {
  if (first?.kind !== 'Namespace' || statement.start < first.start) return
  if (statement.kind !== 'Namespace') {
    if (statement.kind === 'HaltCompiler') return
    scope.error('misplaced-statement', statement, 'No code may exist outside of namespace {}')
  } else if (statement.braced !== first.braced) scope.error('misplaced-statement', statement, mixedNamespaces)
  else if (statement === first && !isPrecededOnlyByDeclares(script, statement)) {
    const message =
      'Namespace declaration statement has to be the very first statement or after any declare call in the script'
    scope.error('misplaced-statement', statement, message)
  } else if (lowerCase(statement.name ?? '') === 'namespace') {
    scope.error('invalid-class-name', statement, `Cannot use '${statement.name}' as namespace name`)
  }
}
