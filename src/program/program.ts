// The closed world that the rest of the compiler works from: every file that can run, and what it declares.
//
// Names are byte strings without a leading backslash, and lookups take them in any case that PHP accepts.
// A ProgramFile is immutable and keeps its identity across rebuilds while its text is unchanged. Whatever depends
// on other files, ClassInfo included, is made anew for each build.

import type { Diagnostic, Span } from '../diagnostics/diagnostic.ts'
import type {
  Attribute,
  ClassConstantDeclaration,
  ClassDeclaration,
  EnumCase,
  Expression,
  FunctionDeclaration,
  Hook,
  Method,
  Name,
  Parameter,
  PropertyDeclaration,
  Script,
  TypeNode,
} from '../syntax/ast.ts'
import type { SourceFile } from '../syntax/source.ts'
import type { BuildInputs } from './inputs.ts'

/** A dependency lies in the vendor folder or a system PHP folder, or stands for one of Composer's generated files. */
export type Origin = 'own' | 'dependency' | 'builtin'

/**
 * In `script`, every name is resolved, each `ifdef` has become a Block, and magic constants are literals, except:
 * `__FILE__` and `__DIR__`; `__CLASS__` where the scope is known only at run time (traits, closures, anonymous
 * classes, a file's top level); `__FUNCTION__` and `__METHOD__` in closures; `__METHOD__` in anonymous classes.
 * In a dependency, code that a test of the PHP version or of a builtin rules out has been removed.
 *
 * Each builtin function, class and constant is a file of its own, so that it is parsed and compiled alone.
 */
export interface ProgramFile {
  readonly source: SourceFile
  readonly script: Script
  /** Changes whenever `script` does. */
  readonly hash: string
  readonly origin: Origin
  readonly strictTypes: boolean
  /** A byte string: the path from the entry's folder, or for a builtin such as `function:strlen`. */
  readonly key: string
  /** Every declaration, at any depth, in source order. */
  readonly functions: readonly FunctionInfo[]
  readonly classes: readonly ClassDeclaration[]
  readonly constants: readonly ConstantInfo[]
  /** Those outside any condition or function. The functions exist before the file's first statement runs. */
  readonly topLevelFunctions: readonly FunctionDeclaration[]
  readonly topLevelClasses: readonly ClassDeclaration[]
  /** From the parser. A file that has errors holds what could be recovered. */
  readonly diagnostics: readonly Diagnostic[]
}

interface Declaration {
  /** In full, and in the case it was declared in. */
  readonly name: string
  readonly file: ProgramFile
  /** Declared outside any condition or function. */
  readonly topLevel: boolean
}

export interface FunctionInfo extends Declaration {
  /** Unique in the program and the same in every build: ASCII letters, digits and `_`. */
  readonly id: string
  readonly node: FunctionDeclaration
}

/** A `const`, or a `define` whose name is a literal. `value` need not be constant in a `define`. */
export interface ConstantInfo extends Declaration {
  readonly syntax: 'const' | 'define'
  readonly value: Expression
  readonly attributes: readonly Attribute[]
}

interface Member<Syntax> {
  /** For a method that a trait gave under an alias, the alias. */
  readonly name: string
  /** With what PHP implies: `public`, `abstract` for an interface's methods, `readonly` in a readonly class. */
  readonly modifiers: number
  readonly node: Syntax
  /** The file that holds `node`. */
  readonly file: ProgramFile
  /** The class that has it as its own, which is what `self` means in it. */
  readonly owner: ClassInfo
  /** The trait in which it is written, if it was copied in. */
  readonly trait: ClassInfo | null
}

export type MethodInfo = Member<Method>
export type ClassConstantInfo = Member<ClassConstantDeclaration | EnumCase>

/** A promoted property has its Parameter as node. An enum's `name` and `value` have made-up nodes. */
export interface PropertyInfo extends Member<PropertyDeclaration | Parameter> {
  readonly type: TypeNode | null
  /** Null for a promoted property, whatever its parameter's default. */
  readonly default: Expression | null
  readonly hooks: readonly Hook[]
}

/** A fatal error that PHP raises while it copies a class's traits in. */
export interface TraitProblem {
  /** `ambiguous` is this compiler's own limit: its traits have too many declarations. */
  readonly kind: 'missing' | 'ambiguous' | 'not-a-trait' | 'adaptation' | 'method-conflict' | 'member-conflict'
  /** PHP's text. */
  readonly message: string
  readonly at: Span
}

export interface ClassInfo extends Declaration {
  /** Like a function's. That of a builtin is its name, with `_` for `\`. */
  readonly id: string
  /** For an anonymous class, the part before the NUL byte, such as `class@anonymous`. */
  readonly name: string
  readonly kind: ClassDeclaration['type']
  readonly anonymous: boolean
  /** An enum is Final. */
  readonly modifiers: number
  readonly node: ClassDeclaration

  readonly parentName: string | null
  /** Those written, then the implied UnitEnum, BackedEnum and Stringable. */
  readonly interfaceNames: readonly string[]
  readonly traitNames: readonly string[]
  /** Null also when the name has no declaration, has several, or leads back to this class. */
  readonly parent: ClassInfo | null
  /** Those of `interfaceNames` that resolve in the same way. */
  readonly interfaces: readonly ClassInfo[]
  readonly traits: readonly ClassInfo[]
  /** Those of `traits` whose names have other declarations too. This variant of the class is for when these ran. */
  readonly chosenTraits: readonly ClassInfo[]
  /** Every parent, interface and trait is resolved, all the way up: what the find methods miss is really absent. */
  readonly complete: boolean
  /**
   * Whether it exists before its file's first statement runs. `if-parent-loaded` when that depends on its parent
   * having been declared by then (without autoloading); otherwise it is declared where it stands.
   */
  readonly earlyBinding: 'always' | 'if-parent-loaded' | 'never'

  /** Own members, then those of its traits, in PHP's order. An enum's `cases`, `from` and `tryFrom` are not listed. */
  readonly methods: readonly MethodInfo[]
  readonly properties: readonly PropertyInfo[]
  /** Enum cases too. */
  readonly constants: readonly ClassConstantInfo[]
  /** Abstract methods of its traits that another method implements, whose signature must then fit. */
  readonly traitRequirements: readonly MethodInfo[]
  readonly traitProblems: readonly TraitProblem[]

  /** Own, or else the nearest parent's (private ones too), or else an interface's. */
  findMethod(name: string): MethodInfo | undefined
  findProperty(name: string): PropertyInfo | undefined
  findConstant(name: string): ClassConstantInfo | undefined
  /** True for the class itself, its ancestors and its interfaces, as with `instanceof`. */
  isSubclassOf(ancestor: ClassInfo | string): boolean
}

/** Where some function of a group takes a reference. */
export interface ReferenceParameters {
  readonly positions: ReadonlySet<number>
  readonly names: ReadonlySet<string>
  /** The first position of a variadic reference parameter; Infinity if there is none. */
  readonly variadicFrom: number
}

/** A position, a name, or an unpacked array, which may fill any parameter from a position on. */
export type ArgumentPlace = number | string | { readonly from: number }

export function mayTakeReference(
  { positions, names, variadicFrom }: ReferenceParameters,
  argument: ArgumentPlace,
): boolean {
  if (typeof argument === 'number') return positions.has(argument) || argument >= variadicFrom
  if (variadicFrom !== Infinity) return true
  return typeof argument === 'string'
    ? names.has(argument)
    : [...positions].some((position) => position >= argument.from)
}

/** What holds for the whole program, reachable builtins included. Function and method names are in lower case. */
export interface ProgramFacts {
  /** Over all methods of that name; ask for `__construct` for a `new`. */
  methodReferences(name: string): ReferenceParameters
  /** Over everything that a value can call: closures, functions and methods. */
  readonly callableReferences: ReferenceParameters
  /** Globals that code outside the entry's top level can reach: by `global`, `$GLOBALS['x']` or another top level. */
  readonly sharedGlobals: ReadonlySet<string>
  /** Some code reaches globals by a computed name, or takes `$GLOBALS` whole. */
  readonly dynamicGlobals: boolean
  /** Called by name in user code or a builtin. */
  readonly calledMethods: ReadonlySet<string>
  /** String literals of user code that look like names, in lower case; `'A::b'` gives both parts. */
  readonly namesInStrings: ReadonlySet<string>
}

export interface EmbeddedFile {
  /** Like the key of a ProgramFile. */
  readonly key: string
  /** A byte string. Absent for a folder, and for a file that only has to exist: reading that stops the program. */
  readonly content?: string
  /** As `stat` gives it. */
  readonly mode: number
  /** It shows in a listing of its folder even where the disk has that folder. */
  readonly isListed: boolean
}

/** Something that PHP has, this runtime lacks, and reachable code of a dependency uses without testing for it. */
export interface Gap {
  readonly kind: 'function' | 'class' | 'eval'
  readonly name: string
  readonly at: Span
  readonly package: string
  /** The keys of the files through which the entry reaches it. */
  readonly chain: readonly string[]
}

/** Exists on disk or in the runtime, but is not in the program. Names are in lower case. */
export interface LeftOut {
  readonly classes: readonly string[]
  readonly functions: readonly string[]
  readonly constants: readonly string[]
  /** Keys. */
  readonly files: readonly string[]
  /** Names in lower case that the program mentions, and that PHP has but this runtime does not. */
  readonly lacking: readonly string[]
}

/** A file of an open-source package that is not compiled, for the interpreter to run if loaded code asks for it. */
export interface CarriedSource {
  readonly key: string
  readonly hash: string
  /** A byte string. */
  readonly content: string
  /** In lower case. */
  readonly classes: readonly string[]
}

export interface Program {
  readonly entry: ProgramFile
  /** Own files and dependencies; the entry is the first. */
  readonly files: readonly ProgramFile[]
  /** The builtins that the program can reach, hidden ones included. */
  readonly builtins: {
    readonly files: readonly ProgramFile[]
    readonly functions: readonly FunctionInfo[]
    readonly classes: readonly ClassInfo[]
    readonly constants: readonly ConstantInfo[]
  }
  /** The classes of `files`, anonymous ones included. */
  readonly userClasses: readonly ClassInfo[]
  /** What Composer's autoloader loads for a reachable class, by lower-case name, unless the real loader runs. */
  readonly classMap: ReadonlyMap<string, ProgramFile>
  /** The `vendor/autoload.php` that must have run before `classMap` is consulted, if any must. */
  readonly classMapOwner?: ProgramFile
  /** The program may compare `$argv[0]` with the name of its entry file. */
  readonly namesScript: boolean
  /** The builtin that reads PHP's own arguments, in a program that uses `PHP_BINARY`. Any file may then run first. */
  readonly startAsPhp?: FunctionInfo
  /** To be included before the entry runs: Composer's `files`, unless the program requires `vendor/autoload.php`. */
  readonly preloads: readonly ProgramFile[]
  /** What JavaScript can call. */
  readonly exported?: { readonly functions: readonly FunctionInfo[]; readonly methods: readonly MethodInfo[] }
  readonly embedded: readonly EmbeddedFile[]
  /**
   * It has the interpreter, so code that the build has not seen may declare classes and functions, extend any class that
   * is not final, call any builtin or method, and write to globals, static properties and public ones.
   */
  readonly loadsCode: boolean
  readonly carried: readonly CarriedSource[]
  /** What loaded code must not declare: see `boundNames`. */
  readonly boundNames: readonly string[]
  readonly leftOut: LeftOut
  readonly gaps: readonly Gap[]
  readonly facts: ProgramFacts
  readonly inputs: BuildInputs
  /** Those of `files`, and those found while gathering them. */
  readonly diagnostics: readonly Diagnostic[]

  /**
   * Every declaration that the name can stand for: the builtin alone if there is one (reachable or not), and
   * otherwise those in `files`. Seen `from` a builtin there are only builtins, the `#[Internal]` ones too.
   */
  functions(name: string, from?: ProgramFile): readonly FunctionInfo[]
  classes(name: string, from?: ProgramFile): readonly ClassInfo[]
  constants(name: string, from?: ProgramFile): readonly ConstantInfo[]
  /** For a declaration in any file that this program has handed out. */
  classOf(node: ClassDeclaration): ClassInfo
  /** One for each choice among the declarations of its traits. `classOf` gives the first. */
  variantsOf(node: ClassDeclaration): readonly ClassInfo[]
  /** The builtin class that C calls `class_ID`, reachable or not. */
  builtinClassById(id: string): ClassInfo | undefined
  /** Those builtins and all that they need in turn: for what lowering or C uses beyond `builtins`. */
  builtinClosure(roots: Iterable<ProgramFile>): readonly ProgramFile[]
  /** The name is given to `class_alias`, or a computed one is, so a class may answer to it without declaring it. */
  mayBeAlias(name: string): boolean
}

/** The attribute of that global name, as builtins carry them: `Native`, `Pure`, `Internal`. */
export const findAttribute = (attributes: readonly Attribute[], name: string): Attribute | undefined =>
  attributes.find((attribute) => attribute.name.resolved === name || attribute.name.text === name)

/** The names that a function call or a constant tries, in order. */
export const candidateNames = (name: Name): string[] =>
  name.fallback === undefined ? [name.resolved] : [name.resolved, name.fallback]
