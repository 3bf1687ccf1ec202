// Where in a file the checker stands, and where its findings go.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { ClassDeclaration, FunctionDeclaration, FunctionLike, Located, Name, UseItem } from '../syntax/ast.ts'
import { lowerCase, type SourceFile } from '../syntax/source.ts'
import { type Code, phpDiagnostic } from './catalogue.ts'
import type { ClassNames } from './declared-type.ts'

type BySymbolType<Value> = Record<UseItem['type'], Value>

/** What a file has declared and imported so far. Keys are in lower case, except those of constants. */
export class FileState {
  readonly source: SourceFile
  readonly diagnostics: Diagnostic[] = []
  readonly topLevelFunctions = new Map<string, FunctionDeclaration>()
  namespace: string | null = null
  imports: BySymbolType<Map<string, string>> = { class: new Map(), function: new Map(), const: new Map() }
  declared: BySymbolType<Set<string>> = { class: new Set(), function: new Set(), const: new Set() }

  constructor(source: SourceFile) {
    this.source = source
  }

  enterNamespace(name: string | null): void {
    this.namespace = name
    this.imports = { class: new Map(), function: new Map(), const: new Map() }
    this.declared = { class: new Set(), function: new Set(), const: new Set() }
  }
}

/** One function's body, one class's members, or the top level of a file. */
export class Scope {
  readonly file: FileState
  readonly class: ClassDeclaration | null
  readonly function: FunctionLike | null
  /** How messages name the function, such as `A::f`. */
  readonly functionName: string
  /** The property whose hook this is. */
  readonly property: string | null
  readonly staticVariables = new Set<string>()
  /** The TypeBits that a hook or `__toString` returns without saying so. */
  impliedReturnBits: number | undefined

  constructor(
    file: FileState,
    owner: ClassDeclaration | null = null,
    node: FunctionLike | null = null,
    functionName = '',
    property: string | null = null,
  ) {
    this.file = file
    this.class = owner
    this.function = node
    this.functionName = functionName
    this.property = property
  }

  /** False where `self` depends on who binds the closure, uses the trait or includes the file. */
  get isClassKnown(): boolean {
    if (this.function?.kind === 'Closure' || this.function?.kind === 'ArrowFunction') return false
    return this.class ? this.class.type !== 'trait' : this.function !== null
  }

  get className(): string {
    const node = this.class
    if (!node) return ''
    return node.name === null ? `${(node.parent ?? node.interfaces[0])?.resolved ?? 'class'}@anonymous` : node.resolved
  }

  get classNames(): ClassNames | null {
    if (!this.class?.name || !this.isClassKnown) return null
    return { name: this.className, parentName: this.class.parent?.resolved ?? null }
  }

  error(code: Code, at: Located, message: string): void {
    this.file.diagnostics.push(phpDiagnostic('Fatal error', code, this.file.source, at, message))
  }

  warn(code: Code, at: Located, message: string): void {
    this.file.diagnostics.push(phpDiagnostic('Warning', code, this.file.source, at, message))
  }

  deprecate(at: Located, message: string): void {
    this.file.diagnostics.push(phpDiagnostic('Deprecated', 'deprecated-declaration', this.file.source, at, message))
  }
}

export function relativeClassWord(text: string): 'self' | 'parent' | 'static' | undefined {
  const word = text.length <= 6 ? lowerCase(text) : ''
  return word === 'self' || word === 'parent' || word === 'static' ? word : undefined
}

/** Checks a name that stands for a class, where `self`, `parent` and `static` are allowed. */
export function checkClassName(scope: Scope, name: Name, at: Located = name): void {
  const word = relativeClassWord(name.text)
  if (!word) return
  if (name.qualification === 'full') {
    scope.error('invalid-class-name', at, `'\\${name.text}' is an invalid class name`)
  } else if (scope.isClassKnown && !scope.class) {
    scope.error('invalid-scope', at, `Cannot use "${word}" when no class scope is active`)
  } else if (scope.isClassKnown && word === 'parent' && !scope.class?.parent) {
    scope.error('invalid-scope', at, 'Cannot use "parent" when current class scope has no parent')
  }
}

// biome-ignore format: a word list
export const superglobals: ReadonlySet<string> = new Set([
  'GLOBALS', '_GET', '_POST', '_COOKIE', '_FILES', '_SERVER', '_ENV', '_REQUEST', '_SESSION',
])
