// Whether two declarations of a trait's property or constant are the same, as far as their text can tell.

import type { Expression, TypeNode } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { isKeywordConstant } from './names.ts'

/** Equal for two ways of writing one type. */
export function typeKey(type: TypeNode | null): string {
  if (!type) return ''
  switch (type.kind) {
    case 'BuiltinType':
      return type.name
    case 'Name':
      return lowerCase(type.resolved)
    case 'NullableType':
      return [typeKey(type.type), 'null'].sort().join('|')
    default:
      return type.types
        .map(typeKey)
        .sort()
        .join(type.kind === 'UnionType' ? '|' : '&')
  }
}

/** Undefined unless it is made of literals only. An absent default is null. */
function valueKey(node: Expression | null): string | undefined {
  switch (node?.kind) {
    case undefined:
      return 'null'
    case 'Int':
    case 'Float':
    case 'String':
      return `${node.kind} ${JSON.stringify(String(node.value))}`
    case 'Constant':
      return isKeywordConstant(node.name.resolved) ? lowerCase(node.name.resolved) : undefined
    case 'Array': {
      const items = node.items.map((item) => (!item || item.key || item.spread ? undefined : valueKey(item.value)))
      return items.includes(undefined) ? undefined : `[${items.join()}]`
    }
    default:
      return undefined
  }
}

export function certainlyDiffer(first: Expression | null, second: Expression | null): boolean {
  const [firstKey, secondKey] = [valueKey(first), valueKey(second)]
  return firstKey !== undefined && secondKey !== undefined && firstKey !== secondKey
}
