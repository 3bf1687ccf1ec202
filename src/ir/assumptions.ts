// What the program as a whole can do behind the back of the code being compiled. The less, the more can be optimised.

import { type Interrupts, interruptsOf } from '../program/interrupts.ts'
import { allOverloads, classOverloads, type Overload } from '../program/overloads.ts'
import { type ClassInfo, type FunctionInfo, findAttribute, type Program, type ProgramFile } from '../program/program.ts'
import { calleeName, literalText } from '../program/syntax-queries.ts'
import {
  type Argument,
  type FunctionLike,
  forEachChild,
  isFunctionLike,
  type Name,
  type Node,
  type Script,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { HandlerKind, handlerKindOf } from './error-handlers.ts'
import { filesWithTracedArguments } from './traced-arguments.ts'

export interface Assumptions {
  /** What the code that a warning runs can do. */
  readonly errorHandler: HandlerKind
  /** Releasing a value can run PHP code. */
  readonly destructors: boolean
  /** And not only `__destruct` methods: a `finally` block that was left waiting, or a user stream's methods. */
  readonly closesSuspendedCode: boolean
  /** Printing can run PHP code. */
  readonly outputHandlers: boolean
  /** The moment at which an object, resource or reference is freed can be noticed. */
  readonly lifetimes: boolean
  readonly interrupts: Interrupts
  readonly arrayAccess: boolean
  /** What some builtin class of the program overloads. */
  readonly overloads: ReadonlySet<Overload>
  readonly autoloaders: boolean
  readonly reboundClosures: boolean
  readonly returnedReferences: boolean
  readonly reflection: boolean
  /** debug_backtrace() may ask for the object of each call. */
  readonly tracedObjects: boolean
  /** The files whose functions keep their arguments for traces, even in a release. */
  readonly tracedArguments: ReadonlySet<ProgramFile>
  /** The functions and methods marked #[NoDiscard], in lower case, each with its class if only one builtin has it. */
  readonly noDiscard: ReadonlyMap<string, string | null>
}

/** For code that is compiled once for any program. */
export const worstCase: Assumptions = {
  errorHandler: HandlerKind.Any,
  destructors: true,
  closesSuspendedCode: true,
  outputHandlers: true,
  lifetimes: true,
  interrupts: { signals: true, timeLimit: true, ticks: true },
  arrayAccess: true,
  overloads: new Set(allOverloads),
  autoloaders: true,
  reboundClosures: true,
  returnedReferences: true,
  reflection: true,
  tracedObjects: true,
  tracedArguments: new Set(),
  noDiscard: new Map(),
}

/** What a file's code mentions. Method names are in lower case. */
export interface Mentions {
  readonly functions: Map<string, Name>
  readonly constants: Map<string, Name>
  readonly methods: Set<string>
  readonly noDiscard: Set<string>
  /** What it asks function_exists() about. */
  readonly probed: Set<string>
  callsValues: boolean
  storesReferences: boolean
  tracesObjects: boolean
  returnsReference: boolean
  hasDestructor: boolean
  hasFinally: boolean
  /** Such a block runs when the generator is freed. */
  hasFinallyInGenerator: boolean
}

/** Whether a reference to an element or a property can outlive its variable there: in a closure, an array or an object. */
function keepsReference(body: FunctionLike | Script): boolean {
  const isScript = body.kind === 'Script'
  const received = isScript ? [] : [...body.params, ...body.uses].filter(({ byRef }) => byRef)
  if (!isScript && body.params.some(({ byRef, variadic, modifiers }) => byRef && (variadic || modifiers))) return true
  const bound = new Set(received.map(({ name }) => name))
  const captured: string[] = []
  const visit = (node: Node): void => {
    if (isFunctionLike(node)) captured.push(...node.uses.filter(({ byRef }) => byRef).map(({ name }) => name))
    else forEachChild(node, visit)
    if (node.kind === 'Foreach' && node.byRef && node.value.kind === 'Variable') bound.add(node.value.name)
  }
  forEachChild(body, visit)
  if (!isScript && body.isGenerator) return bound.size > 0 || body.byRef
  return captured.some((name) => bound.has(name))
}

const leavesObjectsOut = (options: Argument | undefined): boolean =>
  options?.name !== 'limit' &&
  options?.value.kind === 'Constant' &&
  options.value.name.text.endsWith('DEBUG_BACKTRACE_IGNORE_ARGS')

const mentionsByFile = new WeakMap<ProgramFile, Mentions>()

export function mentionsOf(file: ProgramFile): Mentions {
  const cached = mentionsByFile.get(file)
  if (cached) return cached
  const mentions: Mentions = {
    functions: new Map(),
    constants: new Map(),
    methods: new Set(['__construct']),
    noDiscard: new Set(),
    probed: new Set(),
    callsValues: false,
    storesReferences: false,
    tracesObjects: false,
    returnsReference: false,
    hasDestructor: false,
    hasFinally: false,
    hasFinallyInGenerator: false,
  }
  let inGenerator = false
  const visit = (node: Node): void => {
    const wasInGenerator = inGenerator
    if (node.kind === 'Call') {
      if (node.callee.kind === 'Name') mentions.functions.set(node.callee.resolved, node.callee)
      else mentions.callsValues = true
      const probed = calleeName(node) === 'function_exists' && literalText(node.args[0]?.value)
      if (calleeName(node) === 'debug_backtrace' && !leavesObjectsOut(node.args[0])) mentions.tracesObjects = true
      if (probed) mentions.probed.add(lowerCase(probed))
    } else if (node.kind === 'MethodCall' || node.kind === 'StaticCall') {
      if (node.name.kind === 'Identifier') mentions.methods.add(lowerCase(node.name.name))
      else mentions.callsValues = true
    } else if (node.kind === 'Constant') mentions.constants.set(node.name.resolved, node.name)
    else if (node.kind === 'AssignRef' || (node.kind === 'ArrayItem' && node.byRef)) mentions.storesReferences = true
    else if (node.kind === 'Try' && node.finally) {
      mentions.hasFinally = true
      mentions.hasFinallyInGenerator ||= inGenerator
    } else if (isFunctionLike(node)) {
      inGenerator = node.isGenerator
      if (node.byRef) mentions.returnsReference = true
      if (keepsReference(node)) mentions.storesReferences = true
      if (node.kind === 'Method' && lowerCase(node.name) === '__destruct') mentions.hasDestructor = true
      const attribute = file.origin === 'builtin' ? 'NoticesDiscard' : 'NoDiscard'
      if (findAttribute(node.attributes, attribute)) mentions.noDiscard.add(lowerCase(node.name))
    }
    forEachChild(node, visit)
    inGenerator = wasInGenerator
  }
  visit(file.script)
  mentions.storesReferences ||= keepsReference(file.script)
  mentionsByFile.set(file, mentions)
  return mentions
}

/**
 * State that C keeps, in an object or in a resource, is taken to do something when it is freed, such as closing a file.
 * PHP has no type for a resource, so that is any function which declares no result.
 */
function noticesLifetimes({ node }: FunctionInfo | ClassInfo): boolean {
  const has = (name: string): boolean => !!findAttribute(node.attributes, name)
  const keepsState = node.kind === 'Class' ? has('Native') : !node.returnType && !has('Internal')
  return has('NoticesLifetimes') || (keepsState && !has('Inert'))
}

function noDiscardOf({ builtins }: Program, mentions: readonly Mentions[]): Assumptions['noDiscard'] {
  const marked = new Map<string, string | null>()
  for (const file of mentions) for (const name of file.noDiscard) marked.set(name, null)
  for (const { node, name: owner } of builtins.classes) {
    for (const member of node.members) {
      if (member.kind !== 'Method' || !findAttribute(member.attributes, 'NoDiscard')) continue
      const name = lowerCase(member.name)
      marked.set(name, marked.has(name) ? null : owner)
    }
  }
  return marked
}

export function assumptionsOf(program: Program): Assumptions {
  const { builtins, facts } = program
  const names = [...builtins.functions, ...builtins.classes].map(({ name }) => name)
  const own = program.files.map(mentionsOf)
  const all = [...own, ...builtins.files.map(mentionsOf)]
  const calls = (method: string): boolean =>
    own.some((file) => file.methods.has(method)) || facts.namesInStrings.has(method)
  const closesSuspendedCode =
    all.some((file) => file.hasFinallyInGenerator) ||
    names.includes('stream_wrapper_register') ||
    (names.includes('Fiber') && calls('suspend') && all.some((file) => file.hasFinally))
  const destructors = closesSuspendedCode || all.some((file) => file.hasDestructor)
  const seen: Assumptions = {
    errorHandler: names.includes('set_error_handler') ? handlerKindOf(program) : HandlerKind.None,
    destructors,
    closesSuspendedCode,
    outputHandlers: names.includes('ob_start'),
    lifetimes:
      destructors ||
      [...builtins.functions, ...builtins.classes].some(noticesLifetimes) ||
      own.some((file) => file.storesReferences),
    interrupts: interruptsOf(program),
    arrayAccess: [...program.userClasses, ...builtins.classes].some(
      (info) =>
        info.kind === 'class' &&
        (!info.complete || info.isSubclassOf('ArrayAccess') || classOverloads(info, 'elements')),
    ),
    overloads: new Set(allOverloads.filter((kind) => builtins.classes.some((info) => classOverloads(info, kind)))),
    autoloaders: program.classMap.size > 0 || names.includes('spl_autoload_register'),
    reboundClosures: ['bind', 'bindto', 'call'].some(calls),
    returnedReferences: all.some((file) => file.returnsReference),
    noDiscard: noDiscardOf(program, all),
    tracedObjects: own.some((file) => file.tracesObjects) || facts.namesInStrings.has('debug_backtrace'),
    tracedArguments: filesWithTracedArguments(program),
    reflection: names.some((name) => name.startsWith('Reflection')),
  }
  const { interrupts, overloads, noDiscard, tracedArguments } = seen
  return program.loadsCode ? { ...worstCase, interrupts, overloads, noDiscard, tracedArguments } : seen
}
