// What is known of a program's exports. The compiler works it out; the declarations, and the checks on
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
  /** With `array`, PHP's `iterable`: an argument that is plain data, and any result, passes as that type. */
  | { readonly kind: 'stream'; readonly item: ValueType; readonly array?: ValueType }
  /** An index into `callbacks`. */
  | { readonly kind: 'callback'; readonly index: number }
  | { readonly kind: 'union'; readonly members: readonly ValueType[] }

export const mixed: ValueType = { kind: 'mixed' }

export interface Field {
  readonly name: string
  readonly type: ValueType
  readonly isOptional: boolean
}

export interface EnumSignature {
  readonly kind: 'enum'
  readonly name: string
  /** The values of a backed enum, or the names of any other. */
  readonly cases: readonly (string | number)[]
}

export interface DateSignature {
  readonly kind: 'date'
  readonly name: string
}

/** A class whose instances are copied. */
export interface DataSignature {
  readonly kind: 'data'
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

/** The members of a class, or of its instances. The numbers are indices into `operations`. */
export interface Members {
  readonly methods: readonly (readonly [name: string, operation: number])[]
  readonly properties: readonly (readonly [name: string, get: number, set?: number])[]
}

/** A class whose instances stay in PHP. */
export interface HandleSignature {
  readonly kind: 'handle'
  readonly name: string
  /** Set if the module exports the class itself. */
  readonly exportName?: string
  /** The indices of the handle classes that it is an instance of, its own first. */
  readonly ancestors: readonly number[]
  readonly construct?: number
  readonly iterate?: number
  readonly instance: Members
  readonly statics: Members
  readonly constants: readonly (readonly [name: string, value: string | number])[]
}

export type ClassSignature = EnumSignature | DateSignature | DataSignature | HandleSignature

/** How a result shows PHP's strings and integers. */
export interface ResultForm {
  readonly binary: boolean
  readonly bigint: boolean
}

/** A function, a method, or an access of a property. */
export interface FunctionSignature extends ResultForm {
  readonly name: string
  readonly parameters: readonly Field[]
  /** The last parameter takes the remaining arguments. */
  readonly isVariadic: boolean
  readonly result: ValueType
}

/** A function that JavaScript supplies. The form is that of its arguments. */
export interface CallbackSignature extends ResultForm {
  /** Absent if they are not documented. */
  readonly parameters?: readonly Field[]
  readonly result: ValueType
}

export interface Signatures {
  /** All that JavaScript can ask for. A message names one only by its index. */
  readonly operations: readonly FunctionSignature[]
  /** The operations that are exported functions. */
  readonly functions: readonly number[]
  readonly classes: readonly ClassSignature[]
  readonly callbacks: readonly CallbackSignature[]
}

/** Whether an argument of the type may have an iterable anywhere in it. */
export function holdsStream(type: ValueType, { classes }: Signatures): boolean {
  const reached = new Set([type])
  for (const part of reached) {
    if (part.kind === 'stream') return true
    const signature = part.kind === 'class' ? classes[part.index] : part
    if ('item' in signature) reached.add(signature.item)
    if (signature.kind === 'union') for (const member of signature.members) reached.add(member)
    if (signature.kind === 'shape') for (const field of signature.fields) reached.add(field.type)
    if (signature.kind === 'data')
      for (const field of [...signature.parameters, ...signature.assignable]) reached.add(field.type)
  }
  return false
}
