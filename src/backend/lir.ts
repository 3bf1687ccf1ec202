// The low-level IR: words, doubles, loads, stores, calls and branches. It knows nothing of PHP.
//
// Registers are mutable (this is not SSA) and may be read on a path where they were never written, in which case
// their content does not matter. Every call follows the C convention.
//
// A word has 64 bits on every target. A pointer is held in one, extended with zeros, but has the target's size in
// memory and in signatures.

export interface Register {
  readonly kind: 'register'
  readonly id: number
  readonly class: 'word' | 'double'
}

export type Operand =
  | Register
  | { readonly kind: 'word'; readonly value: bigint }
  | { readonly kind: 'double'; readonly value: number }
  /** The address of a function or of data. */
  | { readonly kind: 'symbol'; readonly name: string; readonly offset: number }
  /** An address inside the function's stack area. */
  | { readonly kind: 'stack'; readonly offset: number }

/** A C struct of two words, passed or returned by value. C names its type `Value`, with fields `bits` and `tag`. */
export interface Pair<Part extends Operand = Operand> {
  readonly kind: 'pair'
  readonly bits: Part
  readonly tag: Part
}

export type Argument = Operand | Pair
export type Shape = 'word' | 'double' | 'pair'

/** How C receives or gives a value. All but `double` and `pair` are held in a word. */
export type ValueType = Shape | 'pointer' | 'bool' | 'int32' | 'uint32'

export interface Signature {
  readonly params: readonly ValueType[]
  readonly returns: ValueType | 'void'
}

/** Wrapping arithmetic. Shift counts are in 0..63; division never sees zero or overflows. */
export type WordOperator = 'add' | 'sub' | 'mul' | 'div' | 'rem' | 'and' | 'or' | 'xor' | 'shl' | 'sar'
export type DoubleOperator = 'fadd' | 'fsub' | 'fmul' | 'fdiv'

/** Signed on words, except `below` and `notBelow`. On doubles only `ne` holds for a NaN. */
export type Condition = 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge' | 'below' | 'notBelow'

export type Instruction =
  | { op: 'move'; to: Register; from: Operand }
  | { op: WordOperator | DoubleOperator; to: Register; left: Operand; right: Operand }
  | { op: 'compare'; to: Register; condition: Condition; left: Operand; right: Operand }
  /** `bitcast` moves bits to the other register class; `toDouble` converts a signed word. */
  | { op: 'bitcast' | 'toDouble'; to: Register; from: Operand }
  /** Narrow loads extend with zeros. A signal handler may write what a volatile one reads. */
  | { op: 'load'; to: Register; address: Operand; offset: number; bytes: 1 | 4 | 8; isVolatile?: boolean }
  | { op: 'store'; from: Operand; address: Operand; offset: number; bytes: 1 | 4 | 8 }
  /**
   * Calls a function of the runtime (`target` is a name that `php.h` declares), a routine of the unit (a symbol),
   * or any other symbol or a register, which needs a `signature`.
   * `returnsBool` says that only the low byte of the result is defined.
   */
  | {
      op: 'call'
      target: string | Operand
      args: Argument[]
      to?: Register | Pair<Register>
      signature?: Signature
      returnsBool?: boolean
    }
  /** Starts the code of a source position; `file` indexes `Unit.files`. */
  | { op: 'position'; file: number; line: number; column: number }

export type Terminator =
  | { op: 'jump'; target: Block }
  | { op: 'branch'; condition: Condition; left: Operand; right: Operand; yes: Block; no: Block }
  /** `to` differs from both operands, which keep their values; it is meaningless at `overflow`. */
  | {
      op: 'checked'
      operator: 'add' | 'sub' | 'mul'
      to: Register
      left: Operand
      right: Operand
      ok: Block
      overflow: Block
    }
  | { op: 'switch'; value: Operand; cases: { value: bigint; target: Block }[]; otherwise: Block }
  | { op: 'return'; value?: Argument }
  | { op: 'unreachable' }

export interface Block {
  readonly id: number
  readonly instructions: Instruction[]
  terminator: Terminator
  /** Rarely run: a branch to it is unlikely, and it is laid out of line. */
  cold: boolean
}

/** How much a routine is expected to run, and so how much effort it gets. */
export type Tier = 'hot' | 'warm' | 'cold'

export interface Routine {
  symbol: string
  params: (Register | Pair<Register>)[]
  returns: Shape | 'void'
  /** For one that the runtime calls. Any other takes and gives the shapes of its registers. */
  signature?: Signature
  /** The first is the entry. Some may be unreachable. */
  blocks: Block[]
  registerCount: number
  stackBytes: number
  /** Other units, or data, refer to it. */
  exported: boolean
  tier: Tier
  /** It can reach itself by direct calls. */
  recursive?: boolean
  /** The only functions of the runtime to inline; any if absent. None is inlined in a cold block. */
  inlines?: ReadonlySet<string>
}

export interface SymbolDatum {
  readonly symbol: string
  readonly offset?: number
  /** Of a function that is neither the unit's nor declared by `php.h`. */
  readonly signature?: Signature
}

export type Pointer = SymbolDatum | null

/** A number is a word, aligned as one. `bytes` (latin1) is padded with zeros to whole words. */
export type Datum = bigint | number | Pointer | { readonly bytes: string }

/** Writable data, aligned to 8. */
export interface Data {
  symbol: string
  content: Datum[]
  /** Zero words that follow the content. */
  zeroWords?: number
  /** `shared` data may be defined by several units, identically, and has one address. */
  linkage: 'local' | 'exported' | 'shared'
}

/**
 * What is compiled and cached as a whole: one PHP file in dev mode, the program in release mode.
 * Its routines may be made as they are read, so that only one is in memory at a time. They can then be read once, and
 * `files` and `data` grow until the last.
 */
export interface Unit {
  name: string
  files: string[]
  routines: Iterable<Routine>
  data: Data[]
}
