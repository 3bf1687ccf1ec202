// Builtin classes whose instances give operations a meaning of their own, which `#[Overloads('casts', ...)]` declares.

import { type ClassInfo, findAttribute, type PropertyInfo } from './program.ts'
import { literalText } from './syntax-queries.ts'

export const allOverloads = ['properties', 'elements', 'casts', 'comparison', 'operators', 'laziness'] as const
export type Overload = (typeof allOverloads)[number]

/** Only a class without a parent has the attribute, so no other class has descendants that overload. */
export function classOverloads(info: ClassInfo, kind: Overload): boolean {
  if (info.parent) return classOverloads(info.parent, kind)
  const attribute = info.file.origin === 'builtin' ? findAttribute(info.node.attributes, 'Overloads') : undefined
  return attribute?.args.some(({ value }) => literalText(value) === kind) ?? false
}

/** The C of its class serves it, so it has no slot. */
export const isOverloadedProperty = ({ owner, node }: PropertyInfo): boolean =>
  owner.file.origin === 'builtin' && classOverloads(owner, 'properties') && !findAttribute(node.attributes, 'Internal')
