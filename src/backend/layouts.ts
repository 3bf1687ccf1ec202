// The offsets of the runtime's fields that generated code reads or writes. A test holds them to the C headers.

export const wordBytes = 8
export const valueBytes = 16
export const classWords = 64
export const cacheWords = 4
export const arrayBytes = 40
export const ArrayKind = { Ints: 0, Floats: 1, Values: 2 } as const
export const frameBytes = 48
export const immortalCount = 0x40000000

export const classHasHooks = 1n << 52n

export const fields = {
  Value: { bits: 0, tag: 8 },
  String: { length: 8, data: 16 },
  Array: { count: 8, data: 16 },
  Ref: { value: 8 },
  Object: { class: 8, slots: 24 },
  Class: { name: 8, flags: 24 },
  Closure: { function: 24, this: 32, scope: 40, called: 48, variables: 56 },
  IncludeContext: { variables: 0, this: 8, scope: 16, called: 24 },
  Frame: { function: 16, args: 32, count: 40 },
  Function: { class: 16, statics: 120 },
} as const

/** The structures of `metadata.h`, whose fields are all words. A Value is two, marked by `+`. */
export const records = {
  SourceFile: 'key main path included',
  Site: 'file line function parent',
  ClassName: 'class name',
  FunctionName: 'function name fallback',
  ConstantName: '+value name fallback',
  Attribute: 'name +arguments line',
  Parameter: 'name flags type +initializer annotations',
  Function:
    'entry name class flags required_count parameter_count parameters return_type file line end_line annotations ' +
    'capture_count static_count variable_names statics',
  PropertyDeclaration: 'name flags type +initializer get set annotations',
  ConstantDeclaration: 'name flags type +initializer annotations',
  ClassDeclaration:
    'name flags parent interface_count interfaces trait_count traits method_count methods property_count properties ' +
    'constant_count constants backing_type file line end_line annotations on_link native',
  ClassMapEntry: 'name file',
  BuiltinConstant: 'name +initializer flags annotations',
  EmbeddedFile: 'key content mode is_listed',
  Program:
    'file_count files preload_count preloads class_map_count class_map class_map_owner class_count classes ' +
    'function_count functions constant_count constants embedded_count embedded names_script start_as_php loader ' +
    'heap_size tracer',
} as const
