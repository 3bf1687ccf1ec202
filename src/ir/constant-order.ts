// Whether a constant of a file is sure to have been declared when other code of that file reads it.

import { type ConstantInfo, candidateNames, type Program } from '../program/program.ts'
import { forEachChild, isFunctionLike, type Node, type TypeNode } from '../syntax/ast.ts'

const isCallable = (type: TypeNode | null): boolean =>
  type?.kind === 'NullableType' ? isCallable(type.type) : type?.kind === 'BuiltinType' && type.name === 'callable'

/** Whether it can run a function or an initializer of the program, or leave the file before its end. */
function passesControl(node: Node, program: Program): boolean {
  switch (node.kind) {
    case 'Call': {
      const callees =
        node.callee.kind === 'Name' ? candidateNames(node.callee).flatMap((name) => program.functions(name)) : []
      const [callee] = callees
      return (
        callees.length !== 1 ||
        callee.file.origin !== 'builtin' ||
        callee.node.params.some(({ type }) => isCallable(type))
      )
    }
    case 'Binary':
      return node.operator === '|>'
    case 'MethodCall':
    case 'StaticCall':
    case 'New':
    case 'ClassConstant':
    case 'StaticProperty':
    case 'Include':
    case 'Eval':
    case 'Return':
    case 'Throw':
    case 'Goto':
      return true
    default:
      return false
  }
}

const firstTransfers = new WeakMap<Program, Map<Node, number>>()

/** Where the first expression or statement of a top level ends that passes control. */
function firstTransfer(script: Node, program: Program): number {
  let first = Infinity
  const visit = (node: Node): void => {
    if (node.start >= first || node.kind === 'Class' || isFunctionLike(node)) return
    if (passesControl(node, program)) first = Math.min(first, node.end)
    forEachChild(node, visit)
  }
  if (!firstTransfers.has(program)) firstTransfers.set(program, new Map())
  const known = firstTransfers.get(program)!
  if (!known.has(script)) {
    visit(script)
    known.set(script, first)
  }
  return known.get(script)!
}

/** `use` is the offset of a read in the file's top level; one in a function or a class has none. */
export const isDeclaredBefore = ({ file, value }: ConstantInfo, use: number | undefined, program: Program): boolean =>
  use === undefined ? value.end < firstTransfer(file.script, program) : use >= value.end
