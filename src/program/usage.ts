// What one file asks of the rest of the program, gathered in a single walk and kept for as long as the file is.

import type {
  Assign,
  Call,
  ClassDeclaration,
  Expression,
  FunctionLike,
  Include,
  Name,
  Node,
  StringLiteral,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { append, remember } from './collections.ts'
import {
  isClassPrefix,
  isKeywordConstant,
  isRelativeClassName,
  type NameKind,
  withoutLeadingBackslash,
} from './names.ts'
import { existenceTests } from './platform.ts'
import type { ProgramFile } from './program.ts'
import { calleeName, contains, globalNamed, literalText } from './syntax-queries.ts'
import type { Place, Reference, Usage } from './usage-types.ts'

export type * from './usage-types.ts'

const namePattern = /^\\?([a-z_\x80-\xff][\w\x80-\xff]*(?:\\[\w\x80-\xff]+)*)(?:::([\w\x80-\xff]+))?$/i
const serializedClass = /[OCE]:\d+:"([\w\x80-\xff\\]+)/g
/** As in `php:function("strtolower", @name)`. */
const calledFromXPath = /:function(?:String)?\s*\(\s*['"]([\w\x80-\xff\\]+)/g

const fileTests = new Set(['file_exists', 'is_file', 'is_readable', 'is_dir', 'stream_resolve_include_path'])
const fileReads = new Set([
  'file_get_contents',
  'file',
  'fopen',
  'readfile',
  'parse_ini_file',
  'scandir',
  'opendir',
  'simplexml_load_file',
])
/** These list the constants, or take their names from INI text. */
export const anyConstantUsers = new Set(['get_defined_constants', 'parse_ini_file', 'parse_ini_string'])
const textBuilders = new Set(['sprintf', 'dirname', 'implode', 'realpath'])
const variableTableUsers = new Set(['extract', 'compact', 'get_defined_vars'])
/** These only look at their arguments, so a string given to one is not used as a name or a path. */
const stringTests =
  /^(?:stri?r?pos|str_(?:starts_with|ends_with|contains)|strn?(?:case)?cmp|strlen|preg_match|basename)$/

function isGuard(node: Node): boolean {
  const name = node.kind === 'Call' ? (calleeName(node) ?? '') : ''
  return existenceTests.has(name) || fileTests.has(name) || name === 'extension_loaded'
}

class Walk {
  readonly usage: Usage = {
    references: [],
    implied: [],
    usedByC: [],
    strings: new Map(),
    texts: [],
    takers: new Map(),
    globalWrites: new Map(),
    includes: [],
    registrations: [],
    reads: [],
    includePaths: [],
    constantLookups: [],
    evals: [],
    tested: new Set(),
    aliases: new Set(),
    closureParameters: [],
    globals: new Set(),
    topLevelVariables: new Set(),
    calledMethods: new Set(),
    dynamicGlobals: false,
    dynamicTopLevel: false,
    computedDefines: false,
  }
  #place: Place
  readonly #isBuiltin: boolean
  readonly #mayHoldPaths: boolean
  readonly #mayHoldGuards: boolean

  constructor(file: ProgramFile) {
    this.#place = { file, class: null, function: null, outer: null, guarded: false, caught: false }
    this.#isBuiltin = file.origin === 'builtin'
    this.#mayHoldPaths = /__(?:DIR|FILE)__/i.test(file.source.text)
    this.#mayHoldGuards = /_exists|is_(?:file|dir|readable|callable)|defined|_loaded|_resolve_/i.test(file.source.text)
  }

  visit = (node: Node): void => {
    const { usage } = this
    switch (node.kind) {
      case 'Name':
        this.#refer('class', node, 'mentioned')
        return
      case 'Constant':
        this.#refer('constant', node.name, 'needed')
        return
      case 'Variable':
      case 'ClosureUse':
      case 'StaticVariable':
        if (node.name === 'GLOBALS') usage.dynamicGlobals = true
        else if (this.#atTopLevel()) usage.topLevelVariables.add(node.name)
        break
      case 'VariableVariable':
        usage.dynamicTopLevel ||= this.#atTopLevel()
        break
      case 'String':
        this.#string(node)
        return
      case 'MagicConstant':
        if (node.name === '__DIR__' || node.name === '__FILE__') this.#text(node)
        return
      case 'Assign':
        this.#assign(node)
        break
      case 'Index':
        this.#index(node.base, node.index)
        return
      case 'Binary':
        if (node.operator === '.') this.#text(node)
        else if (node.operator === '&&' || node.operator === '||') this.#branches(node.left, [node.right])
        else forEachChild(node, /^[=!]=/.test(node.operator) ? this.#visitUnnamed : this.visit)
        return
      case 'Interpolation':
        this.#text(node)
        return
      case 'Echo':
        for (const value of node.values) this.#visitUnnamed(value)
        return
      case 'If':
        this.#branches(node.condition, [...node.consequent, ...(node.alternate ?? [])])
        return
      case 'Ternary':
        this.#branches(node.condition, node.consequent ? [node.consequent, node.alternate] : [node.alternate])
        return
      case 'Silence':
        this.#inside({ guarded: true }, node)
        return
      case 'Try':
        this.#inside({ caught: this.#place.caught || node.catches.length > 0 }, node)
        return
      case 'Call':
        this.#call(node)
        return
      case 'MethodCall':
        if (node.name.kind === 'Identifier') usage.calledMethods.add(lowerCase(node.name.name))
        if (node.name.kind === 'Identifier') this.#noteTaker(node.args, node.name.name)
        if (node.firstClassCallable) usage.implied.push(['class', 'Closure'])
        break
      case 'StaticCall':
        if (node.name.kind === 'Identifier') usage.calledMethods.add(lowerCase(node.name.name))
        this.#withClass(node, node.class, 'needed')
        return
      case 'New':
        if (node.class.kind === 'Name') this.#noteTaker(node.args, node.class.resolved)
        this.#withClass(node, node.class, 'needed')
        return
      case 'StaticProperty':
      case 'ClassConstant':
        this.#withClass(node, node.class, 'needed')
        return
      case 'Instanceof':
        this.#withClass(node, node.class, 'tested')
        return
      case 'Catch':
        forEachChild(node, (child) =>
          child.kind === 'Name' ? this.#refer('class', child, 'tested') : this.visit(child),
        )
        return
      case 'Attribute':
        if (!this.#isBuiltin) break
        if (node.name.text === 'Uses') usage.usedByC.push(...node.args.map(({ value }) => literalText(value) ?? ''))
        return
      case 'Class':
        this.#class(node)
        return
      case 'Function':
      case 'Method':
      case 'Hook':
      case 'Closure':
      case 'ArrowFunction':
        this.#function(node)
        return
      case 'Global':
        for (const variable of node.variables) {
          if (variable.kind === 'Variable') usage.globals.add(variable.name)
          else usage.dynamicGlobals = true
        }
        break
      case 'ExpressionStatement':
        if (node.expression.kind !== 'Include') break
        this.#include(node.expression, false)
        return
      case 'Include':
        this.#include(node, true)
        return
      case 'Eval':
        usage.evals.push({ node, place: this.#place })
        break
      case 'ShellExec': {
        const text = 'shell_exec'
        usage.implied.push(['function', text])
        // Not every target has it.
        this.#refer('function', { ...node, kind: 'Name', text, qualification: 'full', resolved: text }, 'needed')
        break
      }
    }
    forEachChild(node, this.visit)
  }

  /** An arrow function captures what it uses, so its variables count as its surroundings'. */
  #atTopLevel(): boolean {
    return !this.#place.function || this.#place.function.kind === 'ArrowFunction'
  }

  #inside(changes: Partial<Place>, node: Node, visit = this.visit): void {
    const outer = this.#place
    this.#place = { ...outer, ...changes }
    forEachChild(node, visit)
    this.#place = outer
  }

  #refer(kind: NameKind, name: Name, strength: Reference['strength']): void {
    if (kind === 'class' && isRelativeClassName(name.resolved)) return
    if (kind === 'constant' && isKeywordConstant(name.resolved)) return
    this.usage.references.push({ kind, name, strength, place: this.#place })
  }

  #withClass(node: Node, target: Node, strength: Reference['strength']): void {
    forEachChild(node, (child) =>
      child === target && child.kind === 'Name' ? this.#refer('class', child, strength) : this.visit(child),
    )
  }

  #branches(condition: Expression, branches: readonly Node[]): void {
    this.visit(condition)
    const outer = this.#place
    const isTest = this.#mayHoldGuards && !outer.guarded && contains(condition, isGuard)
    if (isTest) this.#place = { ...outer, guarded: true }
    for (const branch of branches) this.visit(branch)
    // A test whose branch leaves the function guards all that follows it.
    if (isTest && !branches.some(leaves)) this.#place = outer
  }

  #class(node: ClassDeclaration): void {
    if (node.type === 'enum') this.usage.implied.push(['class', node.backingType ? 'BackedEnum' : 'UnitEnum'])
    this.#inside({ class: node, function: null }, node, (child) => {
      if (child.kind === 'TraitUse') for (const trait of child.traits) this.#refer('class', trait, 'needed')
      else if (child.kind === 'Name') this.#refer('class', child, 'needed')
      else this.visit(child)
    })
  }

  #function(node: FunctionLike): void {
    const { usage } = this
    if (node.isGenerator) usage.implied.push(['class', 'Generator'])
    if (node.kind === 'Method' && lowerCase(node.name) === '__tostring') usage.implied.push(['class', 'Stringable'])
    if (node.kind === 'Closure' || node.kind === 'ArrowFunction') {
      usage.implied.push(['class', 'Closure'])
      usage.closureParameters.push(node.params)
      for (const captured of node.uses) this.visit(captured)
    }
    const outer = this.#place
    this.#inside({ function: node, class: node.kind === 'Function' ? null : outer.class, outer, caught: false }, node)
  }

  #assign({ target, value }: Assign): void {
    const isTopLevel = target.kind === 'Variable' && !this.#place.function
    const name = isTopLevel ? target.name : globalNamed(target)
    if (name !== undefined) append(this.usage.globalWrites, name, { node: value, place: this.#place })
  }

  #noteTaker([first]: Call['args'], name: string): void {
    if (first && isPathPart(first.value)) this.usage.takers.set(first.value, lowerCase(name))
  }

  #index(base: Expression, index: Expression | null): void {
    if (base.kind === 'Variable' && base.name === 'GLOBALS' && index?.kind === 'String') {
      this.usage.globals.add(index.value)
    } else {
      this.visit(base)
      if (index) this.#visitUnnamed(index)
    }
  }

  #string(node: StringLiteral): void {
    if (this.#isBuiltin) return
    const use = { node, place: this.#place }
    if (node.value.includes(':"')) {
      for (const [, name] of node.value.matchAll(serializedClass)) this.usage.strings.set(name, use)
    }
    if (node.value.includes(':function')) {
      for (const [, name] of node.value.matchAll(calledFromXPath)) this.usage.strings.set(name, use)
    }
    if (node.value.length > 255) return
    const [, name, member] = namePattern.exec(node.value) ?? []
    if (name && !this.usage.strings.has(name)) this.usage.strings.set(name, use)
    if (member) this.usage.strings.set(member, use)
    if (isClassPrefix(node.value)) this.usage.texts.push(use)
  }

  #text(node: Expression): void {
    if (!this.#isBuiltin) this.usage.texts.push({ node, place: this.#place })
    this.#visitUnnamed(node)
  }

  /** Visits an expression whose text is only compared, printed or joined to more text. */
  #visitUnnamed = (node: Node): void => {
    if (node.kind === 'Interpolation' || (node.kind === 'Binary' && node.operator === '.')) {
      forEachChild(node, this.#visitUnnamed)
    } else if (node.kind === 'Call') {
      this.#call(node, true)
    } else if (node.kind !== 'String' && node.kind !== 'MagicConstant') {
      this.visit(node)
    }
  }

  #include(node: Include, resultUsed: boolean): void {
    this.usage.includes.push({ node, place: this.#place, resultUsed })
    const { path } = node
    if (path.kind === 'Ternary') forEachChild(path, this.#visitUnnamed)
    else this.#visitUnnamed(path)
  }

  #call(node: Call, isUnnamed = false): void {
    const { usage } = this
    if (node.firstClassCallable) usage.implied.push(['class', 'Closure'])
    if (node.callee.kind !== 'Name') {
      forEachChild(node, this.visit)
      return
    }
    this.#refer('function', node.callee, 'needed')

    const name = calleeName(node) as string
    const use = { node, place: this.#place }
    const first = literalText(node.args[0]?.value)
    if (name === 'spl_autoload_register') usage.registrations.push(use)
    else if (name === 'set_include_path' && node.args[0]) usage.includePaths.push({ ...use, node: node.args[0].value })
    else if (name === 'class_alias') usage.aliases.add(nameIn(literalText(node.args[1]?.value) ?? ''))
    else if (name === 'define') usage.computedDefines ||= first === undefined
    else if (variableTableUsers.has(name)) usage.dynamicTopLevel ||= this.#atTopLevel()
    else if (fileReads.has(name)) usage.reads.push(use)
    else if (textBuilders.has(name) && (this.#mayHoldPaths || name === 'sprintf')) {
      if (!isUnnamed) usage.texts.push(use)
    } else if (first !== undefined && (existenceTests.has(name) || name === 'extension_loaded')) {
      usage.tested.add(nameIn(first))
    }
    const computesName = first === undefined && (name === 'constant' || name === 'defined')
    if (computesName || anyConstantUsers.has(name)) usage.constantLookups.push(use)
    this.#noteTaker(node.args, name)
    for (const { value } of node.args) {
      // In `dirname(__DIR__)` only the result is a path of the program.
      const isInner = textBuilders.has(name) && (value.kind === 'MagicConstant' || value.kind === 'Call')
      if (isInner || stringTests.test(name)) this.#visitUnnamed(value)
      else this.visit(value)
    }
  }
}

const isPathPart = ({ kind }: Node): boolean =>
  kind === 'MagicConstant' || kind === 'Binary' || kind === 'Interpolation' || kind === 'Call'

const nameIn = (text: string): string => lowerCase(withoutLeadingBackslash(text))

function leaves(node: Node): boolean {
  if (node.kind !== 'ExpressionStatement') return node.kind === 'Return' || node.kind === 'Continue'
  const { expression } = node
  return expression.kind === 'Throw' || (expression.kind === 'Call' && calleeName(expression) === 'exit')
}

const usages = new WeakMap<ProgramFile, Usage>()

export function usageOf(file: ProgramFile): Usage {
  return remember(usages, file, () => {
    const walk = new Walk(file)
    walk.visit(file.script)
    return walk.usage
  })
}
