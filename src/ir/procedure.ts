// A piece of PHP that becomes one function: a function, method, hook or closure, the top level of a file, or an
// initializer that is not constant.

import { type ClassInfo, findAttribute, type ProgramFile } from '../program/program.ts'
import {
  type Attribute,
  type Expression,
  type Foreign,
  type FunctionLike,
  forEachChild,
  isFunctionLike,
  Modifier,
  type Node,
  type Parameter,
  type Statement,
  type StaticVariable,
  type TypeNode,
} from '../syntax/ast.ts'

export interface Procedure {
  /** Unique in the program, the same in every build, and fit for a symbol. */
  readonly id: string
  readonly kind: 'function' | 'method' | 'closure' | 'file' | 'initializer' | 'link'
  /** As PHP reports it, without the class. */
  readonly name: string
  readonly node: FunctionLike | null
  /** Where its text is, which for a trait's method is not where its class is. */
  readonly file: ProgramFile
  /** What `self` means in it, unless a closure is rebound. */
  readonly owner: ClassInfo | null
  readonly modifiers: number
  readonly params: readonly Parameter[]
  readonly returnType: TypeNode | null
  readonly body: readonly Statement[] | null
  /** The property whose hook it is, or lies in. */
  readonly hookOf: string | null
  readonly enclosing: Procedure | null
}

export interface Capture {
  readonly name: string
  readonly byRef: boolean
}

export const superglobals: ReadonlySet<string> = new Set([
  '_SERVER',
  '_ENV',
  '_GET',
  '_POST',
  '_COOKIE',
  '_FILES',
  '_REQUEST',
  '_SESSION',
])

export const isBuiltin = (procedure: Procedure): boolean => procedure.file.origin === 'builtin'
/** The file whose unit has its code. A class has copies of its traits' methods. */
export const homeOf = ({ owner, file }: Procedure): ProgramFile => owner?.file ?? file
export const isStatic = (procedure: Procedure): boolean => (procedure.modifiers & Modifier.Static) !== 0
export const isTraitMethod = ({ kind, owner }: Procedure): boolean => kind === 'method' && owner!.kind === 'trait'
export const isGenerator = (procedure: Procedure): boolean => procedure.node?.isGenerator === true
export const isVariadic = (procedure: Procedure): boolean => procedure.params.at(-1)?.variadic === true

/** The runtime puts the path of the file where the name has a NUL byte. */
export const isNamedAfterPath = (procedure: Procedure): boolean => procedure.name.includes('\0')

export const attributeOf = (procedure: Procedure, name: string): Attribute | undefined =>
  findAttribute(procedure.node?.attributes ?? [], name)

export const foreignOf = ({ node }: Procedure): Foreign | undefined =>
  node?.kind === 'Function' ? node.foreign : undefined

export const isNative = (procedure: Procedure): boolean =>
  isBuiltin(procedure) ? !!attributeOf(procedure, 'Native') : !!foreignOf(procedure)

export function attributeText(attribute: Attribute | undefined): string | undefined {
  const value = attribute?.args[0]?.value
  return value?.kind === 'String' ? value.value : undefined
}

export const qualifiedName = ({ kind, owner, name }: Procedure): string =>
  kind === 'method' ? `${owner!.name}::${name}` : name

/** An optional parameter before a required one is required. */
export const requiredCount = (procedure: Procedure): number =>
  procedure.params.findLastIndex((param) => !param.default && !param.variadic) + 1

/** A builtin's `$x = UNKNOWN`, which has no value when omitted. */
export const hasUnknownDefault = (procedure: Procedure, param: Parameter): boolean =>
  isBuiltin(procedure) && param.default?.kind === 'Constant' && param.default.name.text === 'UNKNOWN'

/** The parameter that receives the argument at that position. */
export const parameterAt = (procedure: Procedure, index: number): Parameter | undefined =>
  procedure.params[index] ?? (isVariadic(procedure) ? procedure.params.at(-1) : undefined)

export const isNullConstant = (node: Expression | null): boolean =>
  node?.kind === 'Constant' && node.name.text.toLowerCase() === 'null'

/** What a body holds, outside the functions and classes nested in it. */
export interface BodySummary {
  /** In order of appearance, which is the order in which PHP releases them. */
  readonly variables: ReadonlySet<string>
  /** How often variables are mentioned. */
  readonly mentions: number
  readonly statics: readonly StaticVariable[]
  readonly usesThis: boolean
  readonly hasFinally: boolean
  /** The statements around each label. */
  readonly labels: ReadonlyMap<string, readonly Node[]>
}

const summaries = new WeakMap<readonly Statement[], BodySummary>()
const noStatements: readonly Statement[] = []

function summarizeBody(body: readonly Statement[]): BodySummary {
  const cached = summaries.get(body)
  if (cached) return cached
  const variables = new Set<string>()
  const statics: StaticVariable[] = []
  const labels = new Map<string, Node[]>()
  const around: Node[] = []
  let mentions = 0
  let usesThis = false
  let hasFinally = false
  const visit = (node: Node): void => {
    if (node.kind === 'Variable') {
      mentions++
      if (node.name === 'this') usesThis = true
      else if (node.name !== 'GLOBALS' && !superglobals.has(node.name)) variables.add(node.name)
    } else if (isFunctionLike(node)) {
      for (const capture of capturesOfNode(node)) variables.add(capture.name)
    } else if (node.kind === 'Label') labels.set(node.name, [...around])
    else if (node.kind !== 'Class') {
      if (node.kind === 'StaticVariable') {
        variables.add(node.name)
        statics.push(node)
      } else if (node.kind === 'Try' && node.finally) hasFinally = true
      around.push(node)
      forEachChild(node, visit)
      around.pop()
    }
  }
  body.forEach(visit)
  const summary = { variables, mentions, statics, usesThis, hasFinally, labels }
  summaries.set(body, summary)
  return summary
}

function capturesOfNode(node: FunctionLike): readonly Capture[] {
  if (node.kind !== 'ArrowFunction') return node.uses
  return [...summarizeBody(node.body!).variables]
    .filter((name) => !node.params.some((param) => param.name === name))
    .map((name) => ({ name, byRef: false }))
}

export const summaryOf = (procedure: Procedure): BodySummary => summarizeBody(procedure.body ?? noStatements)
export const capturesOf = ({ node }: Procedure): readonly Capture[] => (node ? capturesOfNode(node) : [])
