// The kinds of value, each as the runtime's tag and as a bit in a set of tags.

export const Tag = {
  Undef: 0,
  Null: 1,
  False: 2,
  True: 3,
  Int: 4,
  Float: 5,
  String: 6,
  Array: 7,
  Object: 8,
  Resource: 9,
  Ref: 10,
} as const

export const UNDEF = 1 << Tag.Undef
export const NULL = 1 << Tag.Null
export const FALSE = 1 << Tag.False
export const TRUE = 1 << Tag.True
export const INT = 1 << Tag.Int
export const FLOAT = 1 << Tag.Float
export const STRING = 1 << Tag.String
export const ARRAY = 1 << Tag.Array
export const OBJECT = 1 << Tag.Object
export const RESOURCE = 1 << Tag.Resource
export const REF = 1 << Tag.Ref
/** A machine word that is no PHP value, such as a class or a slot. */
export const RAW = 1 << 11
export const CALLEE = 1 << 12

export const BOOL = FALSE | TRUE
export const NUMBER = INT | FLOAT
export const SCALAR = NULL | BOOL | NUMBER | STRING
export const MIXED = SCALAR | ARRAY | OBJECT | RESOURCE
export const COUNTED = STRING | ARRAY | OBJECT | RESOURCE | REF
