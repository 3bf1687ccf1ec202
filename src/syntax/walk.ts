// Generic traversal of the syntax tree.

import type { FunctionLike, Node } from './ast.ts'

type Visitor = (child: Node) => void

const functionKinds: ReadonlySet<Node['kind']> = new Set(['Function', 'Method', 'Hook', 'Closure', 'ArrowFunction'])

export const isFunctionLike = (node: Node): node is FunctionLike => functionKinds.has(node.kind)

function visitAll(nodes: readonly (Node | null)[] | null, visit: Visitor): void {
  if (nodes) for (const node of nodes) if (node) visit(node)
}

/** Visits the direct children of a node, in source order. */
export function forEachChild(node: Node, visit: Visitor): void {
  switch (node.kind) {
    case 'Script':
    case 'Block':
    case 'Namespace':
      visitAll(node.body, visit)
      return
    case 'NullableType':
      visit(node.type)
      return
    case 'UnionType':
    case 'IntersectionType':
      visitAll(node.types, visit)
      return
    case 'Interpolation':
    case 'ShellExec':
      visitAll(node.parts, visit)
      return
    case 'Constant':
    case 'VariableVariable':
      visit(node.name)
      return
    case 'Index':
      visit(node.base)
      if (node.index) visit(node.index)
      return
    case 'Property':
      visit(node.object)
      visit(node.name)
      return
    case 'StaticProperty':
    case 'ClassConstant':
      visit(node.class)
      visit(node.name)
      return
    case 'ClassName':
      visit(node.class)
      return
    case 'Argument':
    case 'ConstItem':
    case 'Directive':
      visit(node.value)
      return
    case 'Call':
      visit(node.callee)
      visitAll(node.args, visit)
      return
    case 'MethodCall':
      visit(node.object)
      visit(node.name)
      visitAll(node.args, visit)
      return
    case 'StaticCall':
      visit(node.class)
      visit(node.name)
      visitAll(node.args, visit)
      return
    case 'New':
      visit(node.class)
      visitAll(node.args, visit)
      return
    case 'ArrayItem':
      if (node.key) visit(node.key)
      visit(node.value)
      return
    case 'Array':
      visitAll(node.items, visit)
      return
    case 'Binary':
      visit(node.left)
      visit(node.right)
      return
    case 'Unary':
    case 'Cast':
    case 'Empty':
    case 'Silence':
    case 'Clone':
    case 'Print':
    case 'Throw':
    case 'Eval':
    case 'YieldFrom':
      visit(node.operand)
      return
    case 'Update':
      visit(node.target)
      return
    case 'Assign':
    case 'AssignRef':
    case 'CompoundAssign':
      visit(node.target)
      visit(node.value)
      return
    case 'Ternary':
      visit(node.condition)
      if (node.consequent) visit(node.consequent)
      visit(node.alternate)
      return
    case 'Instanceof':
      visit(node.operand)
      visit(node.class)
      return
    case 'Isset':
      visitAll(node.operands, visit)
      return
    case 'Yield':
      if (node.key) visit(node.key)
      if (node.value) visit(node.value)
      return
    case 'Include':
      visit(node.path)
      return
    case 'MatchArm':
      visitAll(node.conditions, visit)
      visit(node.body)
      return
    case 'Match':
      visit(node.subject)
      visitAll(node.arms, visit)
      return
    case 'Attribute':
      visit(node.name)
      visitAll(node.args, visit)
      return
    case 'Parameter':
    case 'PropertyDeclaration':
      visitAll(node.attributes, visit)
      if (node.type) visit(node.type)
      if (node.default) visit(node.default)
      visitAll(node.hooks, visit)
      return
    case 'Function':
    case 'Method':
    case 'Hook':
    case 'Closure':
    case 'ArrowFunction':
      visitAll(node.attributes, visit)
      visitAll(node.params, visit)
      visitAll(node.uses, visit)
      if (node.returnType) visit(node.returnType)
      visitAll(node.body, visit)
      return
    case 'ClassConstantDeclaration':
      visitAll(node.attributes, visit)
      if (node.type) visit(node.type)
      visit(node.value)
      return
    case 'EnumCase':
      visitAll(node.attributes, visit)
      if (node.value) visit(node.value)
      return
    case 'TraitPrecedence':
      visit(node.trait)
      visitAll(node.insteadof, visit)
      return
    case 'TraitAlias':
      if (node.trait) visit(node.trait)
      return
    case 'TraitUse':
      visitAll(node.traits, visit)
      visitAll(node.adaptations, visit)
      return
    case 'Class':
      visitAll(node.attributes, visit)
      if (node.backingType) visit(node.backingType)
      if (node.parent) visit(node.parent)
      visitAll(node.interfaces, visit)
      visitAll(node.members, visit)
      return
    case 'ExpressionStatement':
      visit(node.expression)
      return
    case 'Echo':
      visitAll(node.values, visit)
      return
    case 'If':
      visit(node.condition)
      visitAll(node.consequent, visit)
      visitAll(node.alternate, visit)
      return
    case 'While':
      visit(node.condition)
      visitAll(node.body, visit)
      return
    case 'DoWhile':
      visitAll(node.body, visit)
      visit(node.condition)
      return
    case 'For':
      visitAll(node.init, visit)
      visitAll(node.conditions, visit)
      visitAll(node.step, visit)
      visitAll(node.body, visit)
      return
    case 'Foreach':
      visit(node.subject)
      if (node.key) visit(node.key)
      visit(node.value)
      visitAll(node.body, visit)
      return
    case 'SwitchCase':
      if (node.test) visit(node.test)
      visitAll(node.body, visit)
      return
    case 'Switch':
      visit(node.subject)
      visitAll(node.cases, visit)
      return
    case 'Break':
    case 'Continue':
      if (node.depth) visit(node.depth)
      return
    case 'Return':
    case 'StaticVariable':
      if (node.value) visit(node.value)
      return
    case 'Catch':
      visitAll(node.types, visit)
      if (node.variable) visit(node.variable)
      visitAll(node.body, visit)
      return
    case 'Try':
      visitAll(node.body, visit)
      visitAll(node.catches, visit)
      visitAll(node.finally, visit)
      return
    case 'Global':
    case 'Static':
      visitAll(node.variables, visit)
      return
    case 'Unset':
      visitAll(node.targets, visit)
      return
    case 'Const':
      visitAll(node.attributes, visit)
      visitAll(node.items, visit)
      return
    case 'Use':
      visitAll(node.items, visit)
      return
    case 'Declare':
      visitAll(node.directives, visit)
      visitAll(node.body, visit)
      return
    case 'Ifdef':
      visitAll(node.consequent, visit)
      visitAll(node.alternate, visit)
      return
    case 'Name':
    case 'Identifier':
    case 'BuiltinType':
    case 'Int':
    case 'Float':
    case 'String':
    case 'MagicConstant':
    case 'Variable':
    case 'ClosureUse':
    case 'Goto':
    case 'Label':
    case 'UseItem':
    case 'HaltCompiler':
      return
    default:
      node satisfies never
  }
}
