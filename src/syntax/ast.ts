// The syntax tree: tagged unions on `kind`.
//
// Names and strings are byte strings. A missing part is `null`. Parentheses leave no node, and the
// alternative syntax (`if (...): ... endif;`) gives the same tree as braces. The parser accepts what
// PHP's grammar accepts; what PHP refuses only while compiling is left for the checker.

export interface Located {
  start: number
  end: number
  /** The line that PHP attributes to the node. */
  line: number
}

/** Set on an expression written in parentheses; it matters for `(f)()`, `($a?->b)->c`, `new (A)` and nested `?:`. */
interface Operand extends Located {
  parenthesized?: true
}

type Of<Kind extends string, Fields = unknown> = Located & { kind: Kind } & Fields
type ExpressionOf<Kind extends string, Fields = unknown> = Operand & { kind: Kind } & Fields

/** Bits with the values of PHP's Reflection. They are as written: an implied `public` is not set. */
export const Modifier = {
  Public: 1,
  Protected: 2,
  Private: 4,
  Static: 16,
  Final: 32,
  Abstract: 64,
  Readonly: 128,
  PublicSet: 1024,
  ProtectedSet: 2048,
  PrivateSet: 4096,
  Visibility: 7,
  SetVisibility: 7168,
} as const

// Names and types

/** A class, function or constant name. `self`, `parent` and `static` are unqualified names. */
export interface Name extends Located {
  kind: 'Name'
  /** As written, without the leading `\` of a 'full' name or the `namespace\` of a 'relative' one. */
  text: string
  qualification: 'unqualified' | 'qualified' | 'full' | 'relative'
  /** The full name, without a leading `\`. Equal to `text` until names are resolved. */
  resolved: string
  /** The global name to try next, for an unqualified function or constant in a namespace. */
  fallback?: string
  /** The type `buffer<Name>`. */
  isBuffer?: boolean
}

/** A member name or label, written as a bare word. */
export type Identifier = Of<'Identifier', { name: string }>

export type BuiltinTypeName =
  | 'int'
  | 'float'
  | 'string'
  | 'bool'
  | 'true'
  | 'false'
  | 'null'
  | 'array'
  | 'object'
  | 'callable'
  | 'iterable'
  | 'mixed'
  | 'void'
  | 'never'
  | 'static'

export type BuiltinType = Of<'BuiltinType', { name: BuiltinTypeName }>
export type NullableType = Of<'NullableType', { type: TypeNode }>
export type UnionType = Of<'UnionType', { types: TypeNode[] }>
export type IntersectionType = Of<'IntersectionType', { types: TypeNode[] }>
/** A class type, `self` and `parent` included, is a Name. */
export type TypeNode = BuiltinType | Name | NullableType | UnionType | IntersectionType

// Expressions

export type IntLiteral = ExpressionOf<'Int', { value: bigint }>
export type FloatLiteral = ExpressionOf<'Float', { value: number }>
export type StringLiteral = ExpressionOf<'String', { value: string }>
/** A double-quoted string or heredoc with variables in it. The text between them is String nodes. */
export type Interpolation = ExpressionOf<'Interpolation', { parts: Expression[] }>
export type ShellExec = ExpressionOf<'ShellExec', { parts: Expression[] }>
/** `true`, `false` and `null` are constants too. */
export type Constant = ExpressionOf<'Constant', { name: Name }>

export type MagicConstantName =
  | '__LINE__'
  | '__FILE__'
  | '__DIR__'
  | '__FUNCTION__'
  | '__CLASS__'
  | '__TRAIT__'
  | '__METHOD__'
  | '__PROPERTY__'
  | '__NAMESPACE__'
export type MagicConstant = ExpressionOf<'MagicConstant', { name: MagicConstantName }>

/** `$name`, and `${'name'}`, which PHP treats alike. */
export type Variable = ExpressionOf<'Variable', { name: string }>
/** `$$name` and `${expression}`. */
export type VariableVariable = ExpressionOf<'VariableVariable', { name: Expression }>
/** `index` is null in `$array[]`. */
export type Index = ExpressionOf<'Index', { base: Expression; index: Expression | null }>

export type MemberName = Identifier | Expression
export type ClassReference = Name | Expression
export type Property = ExpressionOf<'Property', { object: Expression; name: MemberName; nullsafe: boolean }>
/** `A::$b` has the Identifier `b`; `A::$$b` has the Variable `b`. */
export type StaticProperty = ExpressionOf<'StaticProperty', { class: ClassReference; name: MemberName }>
/** The name is an expression in `A::{$b}`. */
export type ClassConstant = ExpressionOf<'ClassConstant', { class: ClassReference; name: MemberName }>
/** `A::class` and `$object::class`. */
export type ClassName = ExpressionOf<'ClassName', { class: ClassReference }>

export type Argument = Of<'Argument', { name: string | null; value: Expression; spread: boolean }>

interface Invocation {
  args: Argument[]
  /** `f(...)`, which makes a closure; `args` is empty. */
  firstClassCallable: boolean
}

/** As in PHP, `exit` and `die` are calls of `\exit`, and `clone($a, $b)` is a call of `\clone`. */
export type Call = ExpressionOf<'Call', Invocation & { callee: Name | Expression }>
export type MethodCall = ExpressionOf<
  'MethodCall',
  Invocation & { object: Expression; name: MemberName; nullsafe: boolean }
>
/** A call of a parent's hook, `parent::$a::get()`, has the StaticProperty `parent::$a` as its class. */
export type StaticCall = ExpressionOf<'StaticCall', Invocation & { class: ClassReference; name: MemberName }>
export type New = ExpressionOf<'New', Invocation & { class: ClassReference | ClassDeclaration }>

export type ArrayItem = Of<'ArrayItem', { key: Expression | null; value: Expression; byRef: boolean; spread: boolean }>
/** A literal, or a destructuring pattern where it is assigned to. A null item is a hole, as in `[, $b]`. */
export type ArrayLiteral = ExpressionOf<'Array', { items: (ArrayItem | null)[]; syntax: 'short' | 'long' | 'list' }>

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '**' | '.' | '&' | '|' | '^' | '<<' | '>>'
export type ComparisonOperator = '==' | '!=' | '===' | '!==' | '<' | '<=' | '>' | '>=' | '<=>'
/** `and`, `or` and `<>` become `&&`, `||` and `!=`. */
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | '&&' | '||' | 'xor' | '??' | '|>'
export type Binary = ExpressionOf<'Binary', { operator: BinaryOperator; left: Expression; right: Expression }>
export type Unary = ExpressionOf<'Unary', { operator: '!' | '~' | '+' | '-'; operand: Expression }>
export type Update = ExpressionOf<'Update', { operator: '++' | '--'; prefix: boolean; target: Expression }>
/** `target` is an Array when destructuring. */
export type Assign = ExpressionOf<'Assign', { target: Expression; value: Expression }>
export type AssignRef = ExpressionOf<'AssignRef', { target: Expression; value: Expression }>
export type CompoundAssign = ExpressionOf<
  'CompoundAssign',
  { operator: ArithmeticOperator | '??'; target: Expression; value: Expression }
>
/** `consequent` is null in `$a ?: $b`. */
export type Ternary = ExpressionOf<
  'Ternary',
  { condition: Expression; consequent: Expression | null; alternate: Expression }
>

/** The checker refuses `unset`; `void` occurs only where the value is dropped. */
export type CastType = 'int' | 'float' | 'string' | 'bool' | 'array' | 'object' | 'unset' | 'void'
export type Cast = ExpressionOf<'Cast', { type: CastType; operand: Expression }>
export type Instanceof = ExpressionOf<'Instanceof', { operand: Expression; class: ClassReference }>
export type Isset = ExpressionOf<'Isset', { operands: Expression[] }>
export type Empty = ExpressionOf<'Empty', { operand: Expression }>
export type Silence = ExpressionOf<'Silence', { operand: Expression }>
export type Clone = ExpressionOf<'Clone', { operand: Expression }>
export type Print = ExpressionOf<'Print', { operand: Expression }>
export type Throw = ExpressionOf<'Throw', { operand: Expression }>
export type Eval = ExpressionOf<'Eval', { operand: Expression }>
export type YieldFrom = ExpressionOf<'YieldFrom', { operand: Expression }>
export type Yield = ExpressionOf<'Yield', { key: Expression | null; value: Expression | null }>
export type IncludeType = 'include' | 'include_once' | 'require' | 'require_once'
export type Include = ExpressionOf<'Include', { type: IncludeType; path: Expression }>
/** `conditions` is null for `default`. */
export type MatchArm = Of<'MatchArm', { conditions: Expression[] | null; body: Expression }>
export type Match = ExpressionOf<'Match', { subject: Expression; arms: MatchArm[] }>

export type Expression =
  | IntLiteral
  | FloatLiteral
  | StringLiteral
  | Interpolation
  | ShellExec
  | Constant
  | MagicConstant
  | Variable
  | VariableVariable
  | Index
  | Property
  | StaticProperty
  | ClassConstant
  | ClassName
  | Call
  | MethodCall
  | StaticCall
  | New
  | ArrayLiteral
  | Binary
  | Unary
  | Update
  | Assign
  | AssignRef
  | CompoundAssign
  | Ternary
  | Cast
  | Instanceof
  | Isset
  | Empty
  | Silence
  | Clone
  | Print
  | Throw
  | Eval
  | Yield
  | YieldFrom
  | Include
  | Match
  | Closure
  | ArrowFunction

// Declarations

/** `group` numbers the `#[...]` that holds it, from 0. */
export type Attribute = Of<'Attribute', Invocation & { name: Name; group: number }>

interface Declared {
  attributes: Attribute[]
  docComment: string | null
}

export interface Parameter extends Located, Declared {
  kind: 'Parameter'
  name: string
  type: TypeNode | null
  default: Expression | null
  byRef: boolean
  variadic: boolean
  /** A parameter with modifiers or hooks is a promoted property. */
  modifiers: number
  hooks: Hook[] | null
}

export type ClosureUse = Of<'ClosureUse', { name: string; byRef: boolean }>

interface FunctionShape<Kind extends string> extends Operand, Declared {
  kind: Kind
  /** As written; `{closure}` for closures and arrow functions. */
  name: string
  /** With its namespace for a function, once names are resolved; otherwise `name`. */
  resolved: string
  modifiers: number
  byRef: boolean
  /** Empty for a `set` hook without a list, whose `$value` is implied. */
  params: Parameter[]
  /** Only a Closure has any. */
  uses: ClosureUse[]
  returnType: TypeNode | null
  /**
   * Null when abstract. The body `=> x` is `return x;`, in a `set` hook `$this->property = x;`,
   * and in an arrow function that returns `never` just `x;`.
   */
  body: Statement[] | null
  /** The body was written with `=>`. */
  short: boolean
  isGenerator: boolean
  endLine: number
}

export type CType = 'int' | 'int32' | 'uint32' | 'ptr' | 'float' | 'bool' | 'string' | 'buffer' | 'void'

/** The C side of an `extern` function, whose body is empty. */
export interface Foreign {
  readonly symbol: string
  readonly library: string | null
  readonly params: readonly CType[]
  readonly result: CType
  /** For those that a packed class expands to, which work on its memory and call nothing. */
  readonly access?: 'allocate' | 'read' | 'write'
}

export interface PackedField {
  readonly name: string
  readonly type: CType
}

export type FunctionDeclaration = FunctionShape<'Function'> & { foreign?: Foreign }
export type Method = FunctionShape<'Method'>
export type Hook = FunctionShape<'Hook'> & { hasParameterList: boolean }
export type Closure = FunctionShape<'Closure'>
export type ArrowFunction = FunctionShape<'ArrowFunction'>
export type FunctionLike = FunctionDeclaration | Method | Hook | Closure | ArrowFunction

/** `public $a, $b;` gives two of these, which share their type and attributes. Likewise for constants. */
export interface PropertyDeclaration extends Located, Declared {
  kind: 'PropertyDeclaration'
  name: string
  /** `var` is Public. */
  modifiers: number
  type: TypeNode | null
  default: Expression | null
  hooks: Hook[] | null
}

export interface ClassConstantDeclaration extends Located, Declared {
  kind: 'ClassConstantDeclaration'
  name: string
  modifiers: number
  type: TypeNode | null
  value: Expression
}

export type EnumCase = Of<'EnumCase', Declared & { name: string; value: Expression | null }>
export type TraitPrecedence = Of<'TraitPrecedence', { trait: Name; method: string; insteadof: Name[] }>
export type TraitAlias = Of<
  'TraitAlias',
  { trait: Name | null; method: string; alias: string | null; modifiers: number }
>
export type TraitUse = Of<'TraitUse', { traits: Name[]; adaptations: (TraitPrecedence | TraitAlias)[] }>
export type ClassMember = Method | PropertyDeclaration | ClassConstantDeclaration | EnumCase | TraitUse

export interface ClassDeclaration extends Located, Declared {
  kind: 'Class'
  type: 'class' | 'interface' | 'trait' | 'enum'
  /** Null for an anonymous class. */
  name: string | null
  /** With its namespace, once names are resolved. */
  resolved: string
  /** Abstract, Final and Readonly. */
  modifiers: number
  parent: Name | null
  /** What a class or enum implements, or an interface extends. */
  interfaces: Name[]
  backingType: TypeNode | null
  members: ClassMember[]
  /** For a `packed class`, until it is expanded. */
  packed?: PackedField[]
  endLine: number
}

// Statements

export type ExpressionStatement = Of<'ExpressionStatement', { expression: Expression }>
/** Also `<?= ... ?>`, and text outside the PHP tags, as one String. */
export type Echo = Of<'Echo', { values: Expression[] }>
export type Block = Of<'Block', { body: Statement[] }>
/** `elseif` is an `alternate` that holds one If. */
export type If = Of<'If', { condition: Expression; consequent: Statement[]; alternate: Statement[] | null }>
export type While = Of<'While', { condition: Expression; body: Statement[] }>
export type DoWhile = Of<'DoWhile', { body: Statement[]; condition: Expression }>
export type For = Of<'For', { init: Expression[]; conditions: Expression[]; step: Expression[]; body: Statement[] }>
export type Foreach = Of<
  'Foreach',
  { subject: Expression; key: Expression | null; value: Expression; byRef: boolean; body: Statement[] }
>
/** `test` is null for `default`. */
export type SwitchCase = Of<'SwitchCase', { test: Expression | null; body: Statement[] }>
export type Switch = Of<'Switch', { subject: Expression; cases: SwitchCase[] }>
/** In a checked program `depth` is null or a positive Int. */
export type Break = Of<'Break', { depth: Expression | null }>
export type Continue = Of<'Continue', { depth: Expression | null }>
export type Return = Of<'Return', { value: Expression | null }>
export type Catch = Of<'Catch', { types: Name[]; variable: Variable | null; body: Statement[] }>
export type Try = Of<'Try', { body: Statement[]; catches: Catch[]; finally: Statement[] | null }>
export type Goto = Of<'Goto', { label: string }>
export type Label = Of<'Label', { name: string }>
export type Global = Of<'Global', { variables: (Variable | VariableVariable)[] }>
export type StaticVariable = Of<'StaticVariable', { name: string; value: Expression | null }>
export type Static = Of<'Static', { variables: StaticVariable[] }>
export type Unset = Of<'Unset', { targets: Expression[] }>
export type ConstItem = Of<
  'ConstItem',
  { name: string; resolved: string; value: Expression; docComment: string | null }
>
export type Const = Of<'Const', { items: ConstItem[]; attributes: Attribute[] }>
export type Directive = Of<'Directive', { name: string; value: Expression }>
export type Declare = Of<'Declare', { directives: Directive[]; body: Statement[] | null }>
/** `namespace A;` is not `braced`, and its body runs to the next namespace or the end of the file. */
export type Namespace = Of<'Namespace', { name: string | null; braced: boolean; body: Statement[] }>
/** Groups are expanded, so `name` is whole. It has no leading `\`. */
export type UseItem = Of<'UseItem', { type: 'class' | 'function' | 'const'; name: string; alias: string | null }>
export type Use = Of<'Use', { items: UseItem[] }>
/** `offset` is the value of `__COMPILER_HALT_OFFSET__`. */
export type HaltCompiler = Of<'HaltCompiler', { offset: number }>
/** `ifdef SYMBOL { ... } else { ... }`, which is not PHP: `--define` picks the branch. */
export type Ifdef = Of<'Ifdef', { symbol: string; consequent: Statement[]; alternate: Statement[] | null }>

export type Statement =
  | ExpressionStatement
  | Echo
  | Block
  | If
  | While
  | DoWhile
  | For
  | Foreach
  | Switch
  | Break
  | Continue
  | Return
  | Try
  | Goto
  | Label
  | Global
  | Static
  | Unset
  | Const
  | Declare
  | Namespace
  | Use
  | HaltCompiler
  | Ifdef
  | FunctionDeclaration
  | ClassDeclaration

/** `strictTypes` tells whether the file opens with `declare(strict_types=1)`. */
export type Script = Of<'Script', { body: Statement[]; strictTypes: boolean; endLine: number }>

export type Node =
  | Script
  | Statement
  | Expression
  | TypeNode
  | ClassMember
  | Hook
  | Identifier
  | Argument
  | ArrayItem
  | MatchArm
  | Attribute
  | Parameter
  | ClosureUse
  | TraitPrecedence
  | TraitAlias
  | SwitchCase
  | Catch
  | StaticVariable
  | ConstItem
  | Directive
  | UseItem

export { forEachChild, isFunctionLike } from './walk.ts'
