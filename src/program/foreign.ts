// Rewrites `packed class` and `buffer<T>` into plain PHP and `extern` functions, once names are resolved.

import type { ClassDeclaration, Expression, FunctionDeclaration, Located, Node, Script } from '../syntax/ast.ts'
import { parse } from '../syntax/parser.ts'
import { lowerCase, SourceFile } from '../syntax/source.ts'
import { forEachChild, isFunctionLike } from '../syntax/walk.ts'
import { resolveNames } from './names.ts'
import { packedSource, updateMethods } from './packed-source.ts'
import { forEachDescendant } from './syntax-queries.ts'

export const mayBeForeign = (text: string): boolean => /\b(?:extern\s|packed\s+class\b|buffer(?:_new)?\s*<)/.test(text)

const bufferName = (record: string): string => `buffer<${record}>`
const placeOf = ({ start, end, line }: Located): Located => ({ start, end, line })

function replace(node: Node, replacement: Node): void {
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key)
  Object.assign(node, replacement)
}

function expandPacked(declaration: ClassDeclaration): void {
  const { ast } = parse(new SourceFile('', packedSource(declaration.packed!)))
  const place = placeOf(declaration)
  const rename = (name: string): string => {
    if (name === 'Packed_record') return declaration.resolved
    if (name === 'Packed_buffer') return bufferName(declaration.resolved)
    return name.replace(/^Packed_/, () => `${declaration.resolved}\\`)
  }
  resolveNames(ast)
  forEachDescendant(ast, (node) => {
    Object.assign(node, place, 'endLine' in node && { endLine: declaration.endLine })
    if (node.kind === 'Function' && node.foreign) {
      const access = /allocate|read|write/.exec(node.name)![0] as 'allocate' | 'read' | 'write'
      node.foreign = { ...node.foreign, access }
    }
    if (node.kind === 'Name' || node.kind === 'Class' || node.kind === 'Function') node.resolved = rename(node.resolved)
  })
  replace(declaration, { kind: 'Block', body: ast.body, ...place })
}

const createsBuffer = (value: Expression): boolean =>
  value.kind === 'StaticCall' && value.name.kind === 'Identifier' && value.name.name === '__buffer'

/** Visits a function's own code, or a file's. */
function forEachInScope(scope: Node, visit: (node: Node, parent: Node) => void): void {
  forEachChild(scope, (child) => {
    visit(child, scope)
    if (!isFunctionLike(child) && child.kind !== 'Class') forEachInScope(child, visit)
  })
}

/** The variables that are given a buffer, and otherwise only indexed or handed on. */
function bufferVariables(scope: Node): Set<string> {
  const buffers = new Set<string>()
  const others = new Set<string>()
  forEachInScope(scope, (node, parent) => {
    if (node.kind === 'Parameter') {
      const isBuffer = node.type?.kind === 'Name' && node.type.isBuffer && !node.byRef && !node.variadic
      ;(isBuffer ? buffers : others).add(node.name)
    } else if (node.kind === 'ClosureUse') others.add(node.name)
    else if (node.kind !== 'Variable') return
    else if (parent.kind === 'Assign' && parent.target === node)
      (createsBuffer(parent.value) ? buffers : others).add(node.name)
    else if (
      parent.kind === 'Foreach' ? parent.subject !== node : !/^(?:Index|Argument|Return|Assign)$/.test(parent.kind)
    )
      others.add(node.name)
  })
  return new Set([...buffers].filter((name) => !others.has(name)))
}

const onlyReads = /^(?:Binary|Unary|Cast|Ternary|Echo|Return|Argument|Interpolation|If|While)$/

/** Turns `$buffer[$index]->field` into a call that makes no view of the record. */
function accessFieldsDirectly(scope: Node): void {
  const buffers = bufferVariables(scope)
  if (buffers.size === 0) return
  const rewrite = (node: Node, field: Node, verb: string | undefined, ...values: Expression[]): void => {
    if (!verb || field.kind !== 'Property' || field.name.kind !== 'Identifier' || field.object.kind !== 'Index') return
    const { base: object, index } = field.object
    if (object.kind !== 'Variable' || !buffers.has(object.name) || !index) return
    const name = { ...field.name, name: `${verb}_${field.name.name}` }
    const args = [index, ...values].map((value) => ({
      kind: 'Argument' as const,
      name: null,
      value,
      spread: false,
      ...placeOf(value),
    }))
    replace(node, {
      kind: 'MethodCall',
      object,
      name,
      args,
      nullsafe: false,
      firstClassCallable: false,
      ...placeOf(node),
    })
  }
  forEachInScope(scope, (node, parent) => {
    const isAssigned = (parent.kind === 'Assign' || parent.kind === 'CompoundAssign') && parent.value === node
    const isQuiet = parent.kind === 'Binary' && parent.operator === '??'
    if (node.kind === 'Assign') rewrite(node, node.target, 'set', node.value)
    else if (node.kind === 'CompoundAssign') rewrite(node, node.target, updateMethods[node.operator], node.value)
    else if (isAssigned || (onlyReads.test(parent.kind) && !isQuiet)) rewrite(node, node, 'get')
  })
}

/** Within its file, an `extern` function hides the builtin of the same name. */
function shadowBuiltin(script: Script, declaration: FunctionDeclaration): void {
  const name = lowerCase(declaration.resolved)
  declaration.resolved = `extern\\${declaration.resolved}`
  forEachDescendant(script, (node) => {
    if (node.kind !== 'Call' || node.callee.kind !== 'Name') return
    if (lowerCase(node.callee.resolved) === name) node.callee.resolved = declaration.resolved
    else if (lowerCase(node.callee.fallback ?? '') === name) node.callee.fallback = declaration.resolved
  })
}

/** Changes the freshly resolved tree in place. */
export function expandForeign(script: Script, isBuiltinFunction: (name: string) => boolean): void {
  const packed: ClassDeclaration[] = []
  forEachDescendant(script, (node) => {
    if (node.kind === 'Script' || isFunctionLike(node)) accessFieldsDirectly(node)
    if (node.kind === 'Name' && node.isBuffer) node.resolved = bufferName(node.resolved)
    else if (node.kind === 'Class' && node.packed) packed.push(node)
    else if (node.kind === 'Function' && node.foreign && isBuiltinFunction(node.resolved)) shadowBuiltin(script, node)
  })
  packed.forEach(expandPacked)
}
