// The faults that PHP finds in statements while compiling them, jumps above all.

import type {
  Break,
  Const,
  Continue,
  Declare,
  Expression,
  Foreach,
  Goto,
  Namespace,
  Return,
  Script,
  Statement,
  Static,
  Switch,
  Try,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkAttributes } from './attributes.ts'
import { checkClass } from './classes.ts'
import { checkConstantExpression } from './constant-expressions.ts'
import { declaredType, TypeBit } from './declared-type.ts'
import { checkExpression, checkResult } from './expressions.ts'
import { checkFunction } from './functions.ts'
import { isNullLiteral } from './literal-value.ts'
import { checkImport, checkPlacement, declareSymbol, isPrecededOnlyByDeclares, mixedNamespaces } from './namespaces.ts'
import { relativeClassWord, type Scope } from './scope.ts'
import { checkPlace, checkTarget, checkWritable, isPlace, isVariableNamed, takesReferences } from './writes.ts'

/** A construct that jumps may not freely enter. */
interface Region {
  readonly kind: 'loop' | 'switch' | 'finally'
  readonly outer: Region | null
}

/** Checks one function's statements, or a file's. */
export class BodyChecker {
  private readonly scope: Scope
  private readonly script: Script | null
  private readonly labels = new Map<string, Region | null>()
  private readonly gotos: { node: Goto; region: Region | null }[] = []
  private region: Region | null = null
  private isTopLevel: boolean

  constructor(scope: Scope, script: Script | null = null) {
    this.scope = scope
    this.script = script
    this.isTopLevel = script !== null
  }

  run(body: readonly Statement[]): void {
    const firstNamespace = body.find((statement) => statement.kind === 'Namespace')
    for (const statement of body) {
      if (this.script) checkPlacement(this.scope, this.script, statement, firstNamespace)
      this.statement(statement)
    }
    for (const { node, region } of this.gotos) this.goto(node, region)
  }

  private nested(body: readonly Statement[] | null, kind?: Region['kind']): void {
    const { region, isTopLevel } = this
    if (kind) this.region = { kind, outer: region }
    this.isTopLevel = false
    for (const statement of body ?? []) this.statement(statement)
    this.region = region
    this.isTopLevel = isTopLevel
  }

  private expressions(nodes: readonly Expression[]): void {
    for (const node of nodes) checkExpression(this.scope, node)
  }

  private statement(node: Statement): void {
    const { scope } = this
    switch (node.kind) {
      case 'ExpressionStatement':
        checkExpression(scope, node.expression)
        break
      case 'Return':
        checkReturn(scope, node)
        break
      case 'If':
        checkExpression(scope, node.condition)
        this.nested(node.consequent)
        this.nested(node.alternate)
        break
      case 'Echo':
        this.expressions(node.values)
        break
      case 'Block':
        for (const statement of node.body) this.statement(statement)
        break
      case 'While':
      case 'DoWhile':
        this.nested(node.body, 'loop')
        checkExpression(scope, node.condition)
        break
      case 'For':
        this.expressions(node.init)
        this.nested(node.body, 'loop')
        this.expressions([...node.step, ...node.conditions])
        break
      case 'Foreach':
        checkForeachHead(scope, node)
        this.nested(node.body, 'loop')
        break
      case 'Switch':
        this.switch(node)
        break
      case 'Try':
        this.try(node)
        break
      case 'Break':
      case 'Continue':
        this.break(node)
        break
      case 'Goto':
        this.gotos.push({ node, region: this.region })
        break
      case 'Label':
        if (this.labels.has(node.name))
          scope.error('duplicate-declaration', node, `Label '${node.name}' already defined`)
        this.labels.set(node.name, this.region)
        break
      case 'Global':
        for (const variable of node.variables) {
          if (isVariableNamed(variable, 'this'))
            scope.error('invalid-write', variable, 'Cannot use $this as global variable')
          checkExpression(scope, variable)
        }
        break
      case 'Static':
        checkStatic(scope, node)
        break
      case 'Unset':
        for (const target of node.targets) {
          if (isVariableNamed(target, 'this')) scope.error('invalid-write', target, 'Cannot unset $this')
          checkWritable(scope, target, 'unset')
        }
        break
      case 'Const':
        checkConst(scope, node)
        break
      case 'Declare':
        checkDeclare(scope, node, this.script !== null && isPrecededOnlyByDeclares(this.script, node))
        this.nested(node.body)
        break
      case 'Namespace':
        this.namespace(node)
        break
      case 'Use':
        for (const item of node.items) checkImport(scope, { ...item, line: node.line })
        break
      case 'Function':
        checkFunction(scope, node)
        if (this.isTopLevel) scope.file.topLevelFunctions.set(lowerCase(node.resolved), node)
        break
      case 'Class':
        checkClass(scope, node)
        break
    }
  }

  private namespace(node: Namespace): void {
    if (!this.script?.body.includes(node)) {
      this.scope.error(
        'misplaced-statement',
        node,
        node.braced ? 'Namespace declarations cannot be nested' : mixedNamespaces,
      )
    }
    this.scope.file.enterNamespace(node.name)
    for (const statement of node.body) this.statement(statement)
  }

  private switch(node: Switch): void {
    this.expressions([node.subject, ...node.cases.flatMap(({ test }) => test ?? [])])
    const secondDefault = node.cases.filter(({ test }) => !test)[1]
    if (secondDefault) {
      this.scope.error('duplicate-declaration', secondDefault, 'Switch statements may only contain one default clause')
    }
    this.nested(
      node.cases.flatMap(({ body }) => body),
      'switch',
    )
  }

  private try(node: Try): void {
    const { scope } = this
    if (!node.catches.length && !node.finally)
      scope.error('misplaced-statement', node, 'Cannot use try without catch or finally')
    this.nested(node.body)
    for (const { types, variable, body } of node.catches) {
      for (const type of types.filter(({ text }) => relativeClassWord(text))) {
        scope.error('invalid-class-name', type, 'Bad class name in the catch statement')
      }
      if (variable) checkTarget(scope, variable)
      this.nested(body)
    }
    this.nested(node.finally, 'finally')
  }

  private break(node: Break | Continue): void {
    const keyword = node.kind.toLowerCase()
    const refuse = (message: string): void => this.scope.error('invalid-jump', node, message)
    const { depth: operand } = node
    const depth = !operand ? 1 : operand.kind === 'Int' ? Number(operand.value) : 0
    const regions = enclosing(this.region)
    const loops = regions.filter(({ kind }) => kind !== 'finally')
    const target = loops[depth - 1]
    if (operand && operand.kind !== 'Int' && operand.kind !== 'Float' && operand.kind !== 'String') {
      refuse(`'${keyword}' operator with non-integer operand is no longer supported`)
    } else if (depth < 1) refuse(`'${keyword}' operator accepts only positive integers`)
    else if (!loops.length) refuse(`'${keyword}' not in the 'loop' or 'switch' context`)
    else if (!target) refuse(`Cannot '${keyword}' ${depth} levels`)
    else if (regions.indexOf(target) >= depth) refuse('jump out of a finally block is disallowed')
    else if (node.kind === 'Continue' && target.kind === 'switch') {
      const levels = depth > 1 ? ` ${depth}` : ''
      const suggestion = loops[depth] ? `. Did you mean to use "continue ${depth + 1}"?` : ''
      const message = `"continue${levels}" targeting switch is equivalent to "break${levels}"${suggestion}`
      this.scope.warn('useless-statement', node, message)
    }
  }

  private goto(node: Goto, region: Region | null): void {
    const refuse = (message: string): void => this.scope.error('invalid-jump', node, message)
    const from = enclosing(region)
    const to = enclosing(this.labels.get(node.label) ?? null)
    const entered = to.filter((candidate) => !from.includes(candidate))
    if (!this.labels.has(node.label)) refuse(`'goto' to undefined label '${node.label}'`)
    else if (entered.some(({ kind }) => kind !== 'finally'))
      refuse("'goto' into loop or switch statement is disallowed")
    else if (from.some((left) => left.kind === 'finally' && !to.includes(left)))
      refuse('jump out of a finally block is disallowed')
    else if (entered.length) refuse('jump into a finally block is disallowed')
  }
}

/** From the innermost outwards. */
function enclosing(innermost: Region | null): Region[] {
  const regions: Region[] = []
  for (let region = innermost; region; region = region.outer) regions.push(region)
  return regions
}

function checkReturn(scope: Scope, node: Return): void {
  const { value } = node
  const owner = scope.function
  if (value) checkResult(scope, value, owner?.byRef === true && !owner.isGenerator)
  if (!owner || owner.isGenerator) return
  const bits = owner.returnType ? declaredType(owner.returnType, null).bits : scope.impliedReturnBits
  if (bits === undefined) return
  const what = scope.class ? 'method' : 'function'
  const refuse = (message: string): void => scope.error('invalid-return', node, message)
  if (bits === TypeBit.never) refuse(`A never-returning ${what} must not return`)
  else if (bits === TypeBit.void && value) {
    const hint = isNullLiteral(value) ? ' (did you mean "return;" instead of "return null;"?)' : ''
    refuse(`A void ${what} must not return a value${hint}`)
  } else if (bits !== TypeBit.void && !value) {
    const hint = bits & TypeBit.null ? ' (did you mean "return null;" instead of "return;"?)' : ''
    refuse(`A ${what} with return type must return a value${hint}`)
  }
}

function checkForeachHead(scope: Scope, { subject, key, value, byRef }: Foreach): void {
  if (key?.kind === 'Array') scope.error('invalid-write', key, 'Cannot use list as key element')
  if ((byRef || takesReferences(value)) && isPlace(subject)) checkPlace(scope, subject, 'argument')
  else checkExpression(scope, subject)
  checkTarget(scope, value)
  if (key && key.kind !== 'Array') checkTarget(scope, key)
}

function checkStatic(scope: Scope, node: Static): void {
  for (const variable of node.variables) {
    const { name, value } = variable
    if (name === 'this') scope.error('invalid-write', variable, 'Cannot use $this as static variable')
    else if (scope.staticVariables.has(name)) {
      scope.error('duplicate-declaration', variable, `Duplicate declaration of static variable $${name}`)
    }
    scope.staticVariables.add(name)
    if (value) checkExpression(scope, value)
  }
}

function checkConst(scope: Scope, node: Const): void {
  for (const item of node.items) {
    checkConstantExpression(scope, item.value, node.line, true)
    if (/^(?:true|false|null)$/i.test(item.name)) {
      scope.error('duplicate-declaration', item, `Cannot redeclare constant '${item.name}'`)
    }
    declareSymbol(scope, 'const', item)
  }
  if (node.attributes.length && node.items.length > 1) {
    scope.error('invalid-attribute', node, 'Cannot apply attributes to multiple constants at once')
  }
  checkAttributes(scope, node, 'constant')
}

function checkDeclare(scope: Scope, node: Declare, isFirst: boolean): void {
  const refuse = (message: string): void => scope.error('invalid-directive', node, message)
  for (const { name, value } of node.directives) {
    const directive = lowerCase(name)
    if (value.kind !== 'Int' && value.kind !== 'Float' && value.kind !== 'String') {
      refuse(directive === 'encoding' ? 'Encoding must be a literal' : `declare(${name}) value must be a literal`)
    } else if (directive === 'encoding') {
      const message = 'declare(encoding=...) ignored because Zend multibyte feature is turned off by settings'
      scope.warn('useless-statement', node, message)
      if (!isFirst) refuse('Encoding declaration pragma must be the very first statement in the script')
    } else if (directive === 'strict_types') {
      if (!isFirst) refuse('strict_types declaration must be the very first statement in the script')
      else if (node.body) refuse('strict_types declaration must not use block mode')
      else if (value.value !== 0n && value.value !== 1n)
        refuse('strict_types declaration must have 0 or 1 as its value')
    } else if (directive !== 'ticks') scope.warn('useless-statement', node, `Unsupported declare '${name}'`)
  }
}
