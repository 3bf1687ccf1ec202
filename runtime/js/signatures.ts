// What is known of a program's exported functions. The compiler works it out; the declarations, and the checks on
// each call, both follow from it.

export type ValueType =
  | { readonly kind: 'mixed' | 'null' | 'void' | 'never' | 'bool' | 'int' | 'float' | 'string' }
  /** A bare `array`, which is a list or a map according to its keys. */
  | { readonly kind: 'array' }
  | { readonly kind: 'literal'; readonly value: string | number | boolean }
  | { readonly kind: 'list'; readonly item: ValueType }
  | { readonly kind: 'map'; readonly hasIntKeys: boolean; readonly item: ValueType }
  /** `array{id: int}`; with `isList`, `array{int, string}`; with `isOpen`, it ends in `...`. */
  | { readonly kind: 'shape'; readonly fields: readonly Field[]; readonly isList: boolean; readonly isOpen: boolean }
  /** An index into `classes`. */
  | { readonly kind: 'class'; readonly index: number }
  | { readonly kind: 'union'; readonly members: readonly ValueType[] }

export interface Field {
  readonly name: string
  readonly type: ValueType
  readonly isOptional: boolean
}

export interface EnumSignature {
  readonly name: string
  readonly cases: readonly (string | number)[]
}

export interface ObjectSignature {
  readonly name: string
  /** What a result holds: the public properties. */
  readonly properties: readonly Field[]
  /** What an argument holds: the constructor's parameters, and the public properties that can be set afterwards. */
  readonly parameters: readonly Field[]
  readonly assignable: readonly Field[]
  /** What a result that is passed back also holds. The first are made anew; the others must come out the same. */
  readonly computed: readonly string[]
  readonly locked: readonly Field[]
  /** Takes any property, as stdClass does. */
  readonly isOpen: boolean
}

/** How a function's result shows PHP's strings and integers. */
export interface ResultForm {
  readonly binary: boolean
  readonly bigint: boolean
}

export interface FunctionSignature extends ResultForm {
  readonly name: string
  readonly parameters: readonly Field[]
  /** The last parameter takes the remaining arguments. */
  readonly isVariadic: boolean
  readonly result: ValueType
}

export interface Signatures {
  readonly functions: readonly FunctionSignature[]
  readonly classes: readonly (EnumSignature | ObjectSignature)[]
}
