// What the walk in `usage.ts` finds in a file.

import type {
  Call,
  ClassDeclaration,
  Eval,
  Expression,
  FunctionLike,
  Include,
  Name,
  Node,
  Parameter,
  StringLiteral,
} from '../syntax/ast.ts'
import type { NameKind } from './names.ts'
import type { ProgramFile } from './program.ts'

/** Where an expression stands, which is what its variables and `self` mean. */
export interface Place {
  readonly file: ProgramFile
  readonly class: ClassDeclaration | null
  readonly function: FunctionLike | null
  /** Where `function` itself stands. */
  readonly outer: Place | null
  /** Under a test for a feature or a file. */
  readonly guarded: boolean
  /** Inside a `try` that catches something. */
  readonly caught: boolean
}

export interface Use<Syntax> {
  readonly node: Syntax
  readonly place: Place
}

export interface Reference {
  readonly kind: NameKind
  readonly name: Name
  /** Code that gets here fails if it is `needed` and absent. A class that is only `tested` for is never loaded. */
  readonly strength: 'needed' | 'mentioned' | 'tested'
  readonly place: Place
}

export interface Usage {
  readonly references: Reference[]
  /** Builtins that syntax calls for without naming them. */
  readonly implied: [NameKind, string][]
  /** The arguments of a builtin's `Uses` attributes. */
  readonly usedByC: string[]
  /** Names in string literals, without a leading backslash. */
  readonly strings: Map<string, Use<StringLiteral>>
  /** Expressions that may build a class name or a path. */
  readonly texts: Use<Expression>[]
  /** For a first argument, the lower-case name of the function, method or class that takes it. */
  readonly takers: Map<Node, string>
  /** What it assigns to each global, at its top level or through `$GLOBALS`. */
  readonly globalWrites: Map<string, Use<Expression>[]>
  readonly includes: (Use<Include> & { readonly resultUsed: boolean })[]
  readonly registrations: Use<Call>[]
  /** Calls that fail unless their first argument is an existing file or folder. */
  readonly reads: Use<Call>[]
  readonly includePaths: Use<Expression>[]
  /** Calls that look up constants by a name that is not a literal, or list them. */
  readonly constantLookups: Use<Call>[]
  readonly evals: Use<Eval>[]
  /** Lower-case names and extensions whose existence it asks about. */
  readonly tested: Set<string>
  /** Lower-case names given to `class_alias`; the empty string for a computed one. */
  readonly aliases: Set<string>
  readonly closureParameters: Parameter[][]
  readonly globals: Set<string>
  readonly topLevelVariables: Set<string>
  readonly calledMethods: Set<string>
  dynamicGlobals: boolean
  /** Its top level reaches variables by computed name. */
  dynamicTopLevel: boolean
  computedDefines: boolean
}
