// Lowers a procedure from its syntax tree to a graph: what happens on entry, the body, and the one way out.

import { compileTimeNotices, linkDiagnostics } from '../check/index.ts'
import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { renumber } from '../ir/graph.ts'
import { constant, type Graph, type Instruction, meta, nullPointer, undef } from '../ir/ir.ts'
import {
  attributeOf,
  capturesOf,
  hasUnknownDefault,
  isBuiltin,
  isGenerator,
  isNative,
  type Procedure,
  requiredCount,
  summaryOf,
} from '../ir/procedure.ts'
import { MIXED, REF, typeOf, UNDEF } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import type { Parameter } from '../syntax/ast.ts'
import { toBytes } from '../syntax/source.ts'
import { searches } from '../thresholds.ts'
import { hoistClass } from './classes.ts'
import { lowerExit, takesWrittenParameter } from './exit.ts'
import { lowerConstantExpression, suspend } from './expressions.ts'
import { lowerPoll } from './interrupts.ts'
import { globals, Lowering, type Placement, type Usage } from './lowering.ts'
import { extend, temporaryPlace, variablePlace, writePlace } from './places.ts'
import { saveArguments } from './special-functions.ts'
import { finishResult, lowerStatements } from './statements.ts'

function receive(code: Lowering, param: Parameter, index: number): Instruction {
  const { procedure } = code
  code.at(param)
  if (param.variadic) return code.emit('rest', [], index)
  const given = code.emit('parameter', [], index) as Lowering['parameters'][number]
  code.parameters.push(given)
  const absenceIsVisible = hasUnknownDefault(procedure, param) || (param.byRef && isNative(procedure))
  if (index < requiredCount(procedure) || absenceIsVisible) return given
  const useDefault = (): Instruction => {
    const value = lowerConstantExpression(code, param.default!)
    const checked = param.type ? code.emit('verifyArgument', [value], { procedure, index }) : value
    return param.byRef ? code.emit('toReference', [checked]) : checked
  }
  return code.choose(code.is(given, UNDEF), useDefault, () => code.assume(given))
}

function initialize(code: Lowering, name: string, value: Instruction, byRef: boolean): void {
  if (byRef) code.usage.referenced.add(name)
  if (!code.table) {
    code.set(name, value)
    if (code.usage.written.has(name)) code.show(name, value)
    return
  }
  code.when(code.is(value, MIXED | REF), () => {
    writePlace(code, variablePlace(code, name), byRef ? 'bind' : 'assign', code.assume(value))
  })
}

function raiseAll(code: Lowering, diagnostics: readonly Diagnostic[]): void {
  for (const { at, phpLevel, message } of diagnostics) {
    const file = code.world.program.files.find(({ source }) => source === at.file) ?? code.procedure.file
    code.site = { file, line: at.line, offset: at.start, strict: false, inlined: null, parent: null }
    // A closure is named after its file, whose path is known only at run time.
    const [first, ...rest] = message.split(`{closure:${toBytes(file.source.path)}:`)
    const path = (): Instruction => code.emit('filePath', [meta({ kind: 'file', file })])
    const parts = rest.flatMap((text) => [constant('{closure:'), path(), constant(`:${text}`)])
    code.raise(phpLevel ?? 'Fatal error', code.emit('concat', [constant(first), ...parts]))
  }
}

function enterFile(code: Lowering): void {
  const { world, procedure, usage } = code
  const { file } = procedure
  if (!code.isEntry) code.table = code.field('IncludeContext.variables', typeOf(REF))
  else if (usage.dynamic || world.program.facts.dynamicGlobals) code.table = globals
  else for (const name of ['argv', 'argc']) code.set(name, code.emit('variable', [globals, constant(name)]))
  raiseAll(code, compileTimeNotices(world.program, file))
  for (const info of file.functions) {
    if (!info.topLevel) continue
    code.at(info.node)
    code.emit('declareFunction', [meta({ kind: 'function', procedure: world.functionProcedure(info) })])
  }
  for (const node of file.topLevelClasses) hoistClass(code, node)
}

function enterFunction(code: Lowering): Instruction[] {
  const { procedure, usage } = code
  if (isBuiltin(procedure) && procedure.kind !== 'closure') code.emit('checkArgumentCount', [code.emit('frame', [])])
  if (attributeOf(procedure, 'Deprecated')) code.emit('deprecatedCall', [meta({ kind: 'function', procedure })])
  if (usage.dynamic) code.table = code.emit('newVariables', [])
  const values = procedure.params.map((param, index) => {
    const value = receive(code, param, index)
    initialize(
      code,
      param.name,
      isGenerator(procedure) ? code.emit('own', [value]) : value,
      param.byRef && !param.variadic,
    )
    return value
  })
  capturesOf(procedure).forEach(({ name, byRef }, index) => {
    initialize(code, name, code.emit('capture', [code.context], index), byRef)
  })
  procedure.params.forEach((param, index) => {
    if (!param.modifiers && !param.hooks) return
    code.at(param)
    const property = extend(temporaryPlace(code.context), 'property', () => constant(param.name))
    writePlace(code, property, param.byRef ? 'bind' : 'assign', values[index])
  })
  if (isGenerator(procedure)) {
    if (usage.needsArguments) saveArguments(code)
    code.at(procedure.node!)
    suspend(code)
  }
  return values
}

function lowerBody(code: Lowering): void {
  const { procedure, world } = code
  const { kind, node } = procedure
  if (kind === 'link') raiseAll(code, linkDiagnostics(world.program, procedure.owner!))
  if (kind === 'file') enterFile(code)
  const values = node ? enterFunction(code) : []
  if (isNative(procedure)) {
    lowerExit(code, code.emit('native', [kind === 'method' ? code.context : nullPointer, ...values], procedure))
    return
  }
  if (node) lowerPoll(code, node, 'entryPoll')
  lowerStatements(code, procedure.body!)
  if (node) code.at({ line: node.endLine, start: node.end - 1 })
  lowerExit(code, kind === 'file' ? constant(1n) : finishResult(code, undef))
}

export interface Lowered {
  readonly graph: Graph
  /** Of the entry's top level, each value that a variable is given. */
  readonly assignments: readonly (readonly [name: string, value: Instruction])[]
  readonly mutated: ReadonlySet<string>
}

const unplaced: Placement = { tabled: new Set(), mirrored: new Set() }

export function lowerProcedure(world: World, procedure: Procedure, placement = unplaced): Lowered {
  const { variables, mentions } = summaryOf(procedure)
  const dynamic = variables.size * mentions > searches.mostVariableWork
  const usage: Usage = {
    referenced: new Set(),
    written: new Set(),
    mutated: new Set(),
    placement,
    dynamic,
    needsArguments: false,
  }
  const shownCount = (): number =>
    world.showsArguments(procedure) ? procedure.params.filter(({ name }) => usage.written.has(name)).length : 0
  const known = (): string => `${usage.referenced.size} ${shownCount()} ${usage.dynamic} ${usage.needsArguments}`
  for (const { name, byRef, variadic } of procedure.params) if (byRef && !variadic) usage.referenced.add(name)
  for (;;) {
    const before = known()
    const code = new Lowering(world, procedure, usage)
    lowerBody(code)
    if (known() !== before || takesWrittenParameter(code)) continue
    const written = procedure.params.flatMap(({ name }, index) =>
      usage.written.has(name) || usage.dynamic ? [index] : [],
    )
    const graph: Graph = {
      procedure,
      blocks: code.blocks,
      instructionCount: 0,
      writtenParameters: new Set(written),
      needsArguments: usage.needsArguments || (world.whole && world.showsArguments(procedure)),
      catches: code.blocks.some(({ instructions }) => instructions.some(({ op }) => op === 'takeException')),
    }
    code.finish(graph)
    renumber(graph)
    return { graph, assignments: code.assignments, mutated: usage.mutated }
  }
}
