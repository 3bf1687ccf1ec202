// The statements and declarations that a closure or an anonymous class brings into a printed expression.

import {
  type Attribute,
  type ClassDeclaration,
  type ClassMember,
  type Expression,
  type FunctionLike,
  type Hook,
  type If,
  Modifier,
  type Name,
  type Parameter,
  type Statement,
  type TraitUse,
  type TypeNode,
} from './ast.ts'
import { modifierBits } from './parse-functions.ts'
import { indented, type Layout, print, printArguments, printList, printName } from './print.ts'

const printModifiers = (modifiers: number): string =>
  [...modifierBits].map(([word, bit]) => (modifiers & bit ? `${word} ` : '')).join('')

const withVisibility = (modifiers: number): number =>
  modifiers & Modifier.Visibility ? modifiers : modifiers | Modifier.Public

const printNames = (names: readonly Name[], layout: Layout): string =>
  names.map((name) => printName(name, layout)).join(', ')

const printInitializer = (value: Expression | null, layout: Layout): string =>
  value ? ` = ${print(value, layout)}` : ''

function printType(type: TypeNode, layout: Layout): string {
  if (type.kind === 'Name') return printName(type, layout)
  if (type.kind === 'BuiltinType') return type.name
  if (type.kind === 'NullableType') return `?${printType(type.type, layout)}`
  return type.types.map((member) => printType(member, layout)).join(type.kind === 'UnionType' ? '|' : '&')
}

const printTypePrefix = (type: TypeNode | null, layout: Layout): string => (type ? `${printType(type, layout)} ` : '')

/** `separator` follows each group; by default each has its own line. */
export function printAttributes(
  attributes: readonly Attribute[],
  layout: Layout,
  separator = `\n${layout.indent}`,
): string {
  const printed = attributes.map((attribute, index) => {
    const opens = attributes[index - 1]?.group !== attribute.group
    const closes = attributes[index + 1]?.group !== attribute.group
    const args = attribute.end > attribute.name.end ? printArguments(attribute, layout) : ''
    return `${opens ? '#[' : ', '}${printName(attribute.name, layout)}${args}${closes ? `]${separator}` : ''}`
  })
  return printed.join('')
}

function printParameters(params: readonly Parameter[], layout: Layout): string {
  const printed = params.map((param) => {
    const head = printAttributes(param.attributes, layout, ' ') + printModifiers(param.modifiers)
    const name = `${param.byRef ? '&' : ''}${param.variadic ? '...' : ''}$${param.name}`
    const tail = printInitializer(param.default, layout) + (param.hooks ? printHooks(param.hooks, layout) : '')
    return head + printTypePrefix(param.type, layout) + name + tail
  })
  return `(${printed.join(', ')})`
}

/** The expression after `=>`, which the parser wrapped in a statement. */
function printShortBody(node: FunctionLike, layout: Layout): string {
  const statement = node.body?.[0]
  if (statement?.kind === 'Return' && statement.value) return print(statement.value, layout)
  if (statement?.kind !== 'ExpressionStatement') return ''
  const { expression } = statement
  return print(node.kind === 'Hook' && expression.kind === 'Assign' ? expression.value : expression, layout)
}

export function printFunction(node: FunctionLike, layout: Layout): string {
  const isNamed = node.kind === 'Function' || node.kind === 'Method'
  const modifiers = printModifiers(node.kind === 'Method' ? withVisibility(node.modifiers) : node.modifiers)
  const keyword = node.kind === 'ArrowFunction' ? 'fn' : 'function '
  const uses = node.uses.map(({ name, byRef }) => `${byRef ? '&' : ''}$${name}`).join(', ')
  const head = [
    printAttributes(node.attributes, layout, isNamed ? undefined : ' '),
    `${modifiers}${keyword}${node.byRef ? '&' : ''}${isNamed ? node.name : ''}`,
    printParameters(node.params, layout),
    uses && ` use(${uses})`,
    node.returnType ? `: ${printType(node.returnType, layout)}` : '',
  ].join('')
  if (node.short) return `${head} => ${printShortBody(node, layout)}`
  return `${head}${node.body ? printBlock(node.body, layout) : ';'}${isNamed ? '\n' : ''}`
}

function printHooks(hooks: readonly Hook[], layout: Layout): string {
  const inner = indented(layout)
  const printed = hooks.map((hook) => {
    const body = hook.short ? ` => ${printShortBody(hook, inner)};` : hook.body ? printBlock(hook.body, inner) : ';'
    return `${inner.indent}${printModifiers(hook.modifiers)}${hook.name}${body}\n`
  })
  return ` {\n${printed.join('')}${layout.indent}}`
}

export function printClassBody(node: ClassDeclaration, layout: Layout): string {
  const inner = indented(layout)
  let text = node.backingType ? `: ${printType(node.backingType, layout)}` : ''
  if (node.parent) text += ` extends ${printName(node.parent, layout)}`
  if (node.interfaces.length) {
    text += ` implements ${node.interfaces.map(({ text }) => text).join(', ')}`
  }
  text += ' {\n'
  let sharedAttributes: readonly Attribute[] | undefined
  for (const member of node.members) {
    // The members of `public $a, $b;` share one list of attributes.
    const continues = member.kind !== 'TraitUse' && member.attributes === sharedAttributes
    text = continues ? `${text.slice(0, -2)}, ` : text + inner.indent + printMemberHead(member, inner)
    text += `${printMemberRest(member, inner)}\n`
    sharedAttributes = member.kind === 'TraitUse' ? undefined : member.attributes
  }
  return `${text}${layout.indent}}`
}

function printMemberHead(member: ClassMember, layout: Layout): string {
  if (member.kind === 'Method' || member.kind === 'TraitUse') return ''
  const attributes = printAttributes(member.attributes, layout)
  if (member.kind === 'EnumCase') return `${attributes}case `
  const keyword = member.kind === 'ClassConstantDeclaration' ? 'const ' : ''
  return (
    attributes +
    printModifiers(keyword ? withVisibility(member.modifiers) : member.modifiers) +
    keyword +
    printTypePrefix(member.type, layout)
  )
}

function printMemberRest(member: ClassMember, layout: Layout): string {
  switch (member.kind) {
    case 'Method':
      return printFunction(member, layout)
    case 'TraitUse':
      return printTraitUse(member, layout)
    case 'PropertyDeclaration':
      return `$${member.name}${printInitializer(member.default, layout)}${member.hooks ? printHooks(member.hooks, layout) : ';'}`
    default:
      return `${member.name}${printInitializer(member.value, layout)};`
  }
}

function printTraitUse({ traits, adaptations }: TraitUse, layout: Layout): string {
  const rules = adaptations.map((rule) => {
    const method = `${rule.trait ? `${printName(rule.trait, layout)}::` : ''}${rule.method}`
    const change =
      rule.kind === 'TraitAlias'
        ? `as ${printModifiers(rule.modifiers)}${rule.alias ?? ''}`.trimEnd()
        : `insteadof ${printNames(rule.insteadof, layout)}`
    return `${indented(layout).indent}${method} ${change};\n`
  })
  return `use ${printNames(traits, layout)}${rules.length ? ` {\n${rules.join('')}${layout.indent}}` : ';'}`
}

function printStatements(body: readonly Statement[], layout: Layout): string {
  const printed = body.map((statement) =>
    statement.kind === 'Block'
      ? printStatements(statement.body, layout)
      : `${layout.indent}${printStatement(statement, layout)}\n`,
  )
  return printed.join('')
}

const printBlock = (body: readonly Statement[], layout: Layout): string =>
  ` {\n${printStatements(body, indented(layout))}${layout.indent}}`

function printIf({ condition, consequent, alternate }: If, layout: Layout): string {
  const head = `if (${print(condition, layout)})${printBlock(consequent, layout)}`
  if (!alternate) return head
  const [only] = alternate
  return `${head} else${alternate.length === 1 && only?.kind === 'If' ? printIf(only, layout) : printBlock(alternate, layout)}`
}

function printStatement(node: Statement, layout: Layout): string {
  const text = (expression: Expression): string => print(expression, layout)
  const optional = (expression: Expression | null): string => (expression ? ` ${text(expression)}` : '')
  const block = (body: readonly Statement[]): string => printBlock(body, layout)
  const lines = (statements: readonly string[]): string => statements.join(`\n${layout.indent}`)
  switch (node.kind) {
    case 'ExpressionStatement':
      return `${text(node.expression)};`
    case 'Echo':
      return lines(node.values.map((value) => `echo ${text(value)};`))
    case 'Global':
      return lines(node.variables.map((variable) => `global ${text(variable)};`))
    case 'Static':
      return lines(node.variables.map(({ name, value }) => `static $${name}${printInitializer(value, layout)};`))
    case 'Unset':
      return lines(node.targets.map((target) => `unset(${text(target)});`))
    case 'Return':
      return `return${optional(node.value)};`
    case 'Break':
    case 'Continue':
      return `${node.kind.toLowerCase()}${optional(node.depth)};`
    case 'Goto':
      return `goto ${node.label};`
    case 'Label':
      return `${node.name}:`
    case 'If':
      return printIf(node, layout)
    case 'While':
      return `while (${text(node.condition)})${block(node.body)}`
    case 'DoWhile':
      return `do${block(node.body)} while (${text(node.condition)});`
    case 'For': {
      const clauses = [node.conditions, node.step].map((clause) =>
        clause.length ? `; ${printList(clause, layout)}` : ';',
      )
      return `for (${printList(node.init, layout)}${clauses.join('')})${block(node.body)}`
    }
    case 'Foreach': {
      const target = `${node.key ? `${text(node.key)} => ` : ''}${node.byRef ? '&' : ''}${text(node.value)}`
      return `foreach (${text(node.subject)} as ${target})${block(node.body)}`
    }
    case 'Switch': {
      const inner = indented(layout)
      const cases = node.cases.map(
        ({ test, body }) =>
          `${inner.indent}${test ? `case ${text(test)}` : 'default'}:\n${printStatements(body, indented(inner))}`,
      )
      return `switch (${text(node.subject)}) {\n${cases.join('')}${layout.indent}}`
    }
    case 'Try': {
      const catches = node.catches.map(
        ({ types, variable, body }) =>
          ` catch (${types.map(({ text }) => text).join('|')}${optional(variable)})${block(body)}`,
      )
      return `try${block(node.body)}${catches.join('')}${node.finally ? ` finally${block(node.finally)}` : ''}`
    }
    case 'Declare': {
      const directives = node.directives.map(({ name, value }) => name + printInitializer(value, layout))
      return `declare(${directives.join(', ')})${node.body ? block(node.body) : ';'}`
    }
    case 'Function':
      return printFunction(node, layout)
    case 'Class': {
      const head = `${printAttributes(node.attributes, layout)}${printModifiers(node.modifiers)}${node.type} ${node.name}`
      return `${head}${printClassBody(node, layout)}\n`
    }
    default:
      throw new Error(`A ${node.kind} statement cannot be part of an expression`)
  }
}
