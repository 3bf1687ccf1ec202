// Prints code back from its tree, in the layout of PHP's `assert()` messages and Reflection's defaults.
//
// Parentheses come from precedence, not from the source, and are where PHP puts them.

import type { BinaryOperator, Call, ClassReference, Expression, MatchArm, MemberName, Name, New } from './ast.ts'
import { binaryPrecedence, Precedence } from './precedence.ts'
import { printAttributes, printClassBody, printFunction } from './print-statements.ts'

export interface Layout {
  /** That of the statement being printed. */
  readonly indent: string
  /** Constant expressions are stored with their names resolved, and print that way. */
  readonly resolveNames: boolean
}

export function printExpression(node: Expression, { resolveNames = false } = {}): string {
  return print(node, { indent: '', resolveNames })
}

const isLabel = (text: string): boolean => /^[a-z_\x80-\xff][\w\x80-\xff]*$/i.test(text)

const isKeywordConstant = ({ text }: Name): boolean => /^(?:true|false|null)$/i.test(text)

export const indented = (layout: Layout): Layout => ({ ...layout, indent: `${layout.indent}    ` })

/** As PHP converts a float to a string, with `digits` significant digits. */
export function formatFloat(value: number, digits = 14): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NAN' : value > 0 ? 'INF' : '-INF'
  if (Object.is(value, -0)) return '-0'
  const rounded = Number(value.toPrecision(digits))
  const [mantissa = '', exponent = ''] = rounded.toExponential().split('e')
  if (Number(exponent) >= -4 && Number(exponent) < digits) return String(rounded)
  return `${mantissa}${mantissa.includes('.') ? '' : '.0'}E${exponent}`
}

export function printName(name: Name, layout: Layout): string {
  if (layout.resolveNames) return name.resolved
  return { full: '\\', relative: 'namespace\\', qualified: '', unqualified: '' }[name.qualification] + name.text
}

export const printList = (nodes: readonly Expression[], layout: Layout): string =>
  nodes.map((node) => print(node, layout, Precedence.WordOr)).join(', ')

export function printArguments(node: Pick<Call, 'args' | 'firstClassCallable'>, layout: Layout): string {
  const printed = node.args.map(
    ({ name, value, spread }) => `${spread ? '...' : ''}${name === null ? '' : `${name}: `}${print(value, layout)}`,
  )
  return `(${node.firstClassCallable ? '...' : printed.join(', ')})`
}

/** In parentheses if it binds less tightly than `floor`. */
export function print(node: Expression, layout: Layout, floor: number = Precedence.Lowest): string {
  const group = (precedence: number, text: string): string => (floor > precedence ? `(${text})` : text)
  const prefix = (precedence: number, operator: string, operand: Expression): string =>
    group(precedence, operator + print(operand, layout, precedence + 0.5))
  const assignment = (operator: string, { target, value }: { target: Expression; value: Expression }): string =>
    group(Precedence.Assignment, `${print(target, layout)} ${operator} ${print(value, layout, Precedence.Assignment)}`)

  switch (node.kind) {
    case 'Binary': {
      const precedence = binaryPrecedence[node.operator]
      const left = print(node.left, layout, precedence + (associativity(node.operator) === 'left' ? 0 : 0.5))
      const right = print(node.right, layout, precedence + (associativity(node.operator) === 'right' ? 0 : 0.5))
      return group(precedence, `${left} ${node.operator} ${right}`)
    }
    case 'Ternary': {
      const part = (child: Expression): string => print(child, layout, Precedence.Ternary + 0.5)
      const middle = node.consequent ? ` ${part(node.consequent)} ` : ''
      return group(
        Precedence.Ternary,
        `${print(node.condition, layout, Precedence.Ternary)} ?${middle}: ${part(node.alternate)}`,
      )
    }
    case 'Assign':
      return assignment('=', node)
    case 'AssignRef':
      return assignment('=&', node)
    case 'CompoundAssign':
      return assignment(`${node.operator}=`, node)
    case 'Unary':
      return prefix(Precedence.Unary, node.operator, node.operand)
    case 'Silence':
      return prefix(Precedence.Unary, '@', node.operand)
    case 'Cast':
      return prefix(Precedence.Unary, `(${node.type})`, node.operand)
    case 'Update':
      if (node.prefix) return prefix(Precedence.Unary, node.operator, node.target)
      return group(Precedence.Unary, print(node.target, layout) + node.operator)
    case 'Print':
      return prefix(Precedence.Print, 'print ', node.operand)
    case 'Throw':
      return `throw ${print(node.operand, layout)}`
    case 'YieldFrom':
      return prefix(Precedence.Yield, 'yield from ', node.operand)
    case 'Yield': {
      const parts = [node.key, node.value].flatMap((part) => (part ? [print(part, layout, Precedence.Yield)] : []))
      return group(Precedence.Yield, `yield ${parts.join(' => ')}`)
    }
    case 'Instanceof':
      return `${print(node.operand, layout)} instanceof ${printClass(node.class, layout)}`
    case 'Isset':
      return group(
        node.operands.length > 1 ? Precedence.And : Precedence.Clone,
        node.operands.map((operand) => `isset(${print(operand, layout)})`).join(' && '),
      )
    case 'Empty':
    case 'Eval':
      return `${node.kind.toLowerCase()}(${print(node.operand, layout)})`
    case 'Clone':
      return `\\clone(${print(node.operand, layout)})`
    case 'Include':
      return `${node.type}(${print(node.path, layout)})`
    case 'Match': {
      const arms = node.arms.map((arm) => printMatchArm(arm, indented(layout)))
      return `match (${print(node.subject, layout)}) {\n${arms.join('')}${layout.indent}}`
    }
    case 'Closure':
    case 'ArrowFunction': {
      const text = printFunction(node, layout)
      return node.kind === 'ArrowFunction' && node.parenthesized ? `(${text})` : text
    }
    case 'Int':
      return String(node.value)
    case 'Float':
      return formatFloat(node.value).replace(/^-?\d+$/, '$&.0')
    case 'String':
      if (/[^ -\xff]/.test(node.value)) return printParts([node], '"', layout)
      return `'${node.value.replace(/['\\]/g, '\\$&')}'`
    case 'Interpolation':
      return printParts(node.parts, '"', layout)
    case 'ShellExec':
      return printParts(node.parts, '`', layout)
    case 'Constant':
      return layout.resolveNames && isKeywordConstant(node.name) ? node.name.text : printName(node.name, layout)
    case 'MagicConstant':
      return node.name
    case 'Variable':
      return isLabel(node.name) ? `$${node.name}` : `\${'${node.name}'}`
    case 'VariableVariable':
      return `$${printMember(node.name, layout)}`
    case 'Index':
      return `${print(node.base, layout, Precedence.Clone)}[${node.index ? print(node.index, layout) : ''}]`
    case 'Property':
    case 'MethodCall': {
      const member = `${print(node.object, layout)}${node.nullsafe ? '?->' : '->'}${printMember(node.name, layout)}`
      return node.kind === 'Property' ? member : member + printArguments(node, layout)
    }
    case 'StaticProperty':
      return `${printClass(node.class, layout)}::$${printMember(node.name, layout)}`
    case 'ClassConstant':
      return `${printClass(node.class, layout)}::${printMember(node.name, layout)}`
    case 'ClassName':
      return `${printClass(node.class, layout)}::class`
    case 'StaticCall':
      return `${printClass(node.class, layout)}::${printMember(node.name, layout)}${printArguments(node, layout)}`
    case 'Call': {
      const callee = printClass(node.callee, layout)
      return (node.callee.kind === 'Closure' ? `(${callee})` : callee) + printArguments(node, layout)
    }
    case 'New':
      return printNew(node, layout)
    case 'Array': {
      const items = node.items.map((item) => {
        if (!item) return ''
        const key = item.key ? `${print(item.key, layout, Precedence.Assignment)} => ` : ''
        return `${key}${item.spread ? '...' : ''}${item.byRef ? '&' : ''}${print(item.value, layout, Precedence.Assignment)}`
      })
      return `[${items.join(', ')}]`
    }
  }
}

function associativity(operator: BinaryOperator): 'left' | 'right' | 'none' {
  if (operator === '**' || operator === '??') return 'right'
  const precedence = binaryPrecedence[operator]
  return precedence === Precedence.Equality || precedence === Precedence.Comparison ? 'none' : 'left'
}

function printClass(reference: ClassReference, layout: Layout): string {
  if (reference.kind === 'String') return `\\${reference.value}`
  if (reference.kind !== 'Name') return print(reference, layout)
  const isAbsolute = layout.resolveNames && !/^(?:self|parent|static)$/i.test(reference.text)
  return (isAbsolute ? '\\' : '') + printName(reference, layout)
}

function printMember(name: MemberName, layout: Layout): string {
  if (name.kind === 'Identifier') return name.name
  if (name.kind === 'String' && isLabel(name.value)) return name.value
  return name.kind === 'Variable' || name.kind === 'VariableVariable' ? print(name, layout) : `{${print(name, layout)}}`
}

function printNew(node: New, layout: Layout): string {
  const args = printArguments(node, layout)
  if (node.class.kind !== 'Class') return `new ${printClass(node.class, layout)}${args}`
  const attributes = printAttributes(node.class.attributes, layout, ' ')
  return `new ${attributes}class${args === '()' ? '' : args}${printClassBody(node.class, layout)}`
}

function printMatchArm({ conditions, body }: MatchArm, layout: Layout): string {
  return `${layout.indent}${conditions ? printList(conditions, layout) : 'default'} => ${print(body, layout)},\n`
}

const namedEscapes: Readonly<Record<string, string>> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\f': '\\f',
  '\v': '\\v',
  '\x1b': '\\e',
}

function escapeByte(byte: string, quote: string): string {
  if (byte < ' ') return namedEscapes[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`
  return byte === quote || byte === '$' || byte === '\\' ? `\\${byte}` : byte
}

function printParts(parts: readonly Expression[], quote: string, layout: Layout): string {
  const printed = parts.map((part, index) => {
    if (part.kind === 'String') return Array.from(part.value, (byte) => escapeByte(byte, quote)).join('')
    const next = parts[index + 1]
    const runsOn = next?.kind === 'String' && /^[\w\x7f-\xff[]/.test(next.value)
    return part.kind === 'Variable' && !runsOn ? print(part, layout) : `{${print(part, layout)}}`
  })
  return quote + printed.join('') + quote
}
