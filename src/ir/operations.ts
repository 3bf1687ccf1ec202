// Every operation of the IR: the runtime function that carries it out, and the worst that it can do.
//
// A signature names the C parameters, each a Value unless `:word` or `:callee` follows. Each takes the next argument,
// except `site` and `cache`, which the code generator supplies; `+` marks one that is consumed.
// Inference and `effectsOf` sharpen the results and effects given here.

import {
  ARRAY,
  BOOL,
  CALLEE,
  FLOAT,
  INT,
  MIXED,
  NULL,
  NUMBER,
  OBJECT,
  RAW,
  REF,
  SCALAR,
  STRING,
  UNDEF,
} from './type.ts'

export const Effect = {
  None: 0,
  /** Must stay even if its result is unused. */
  Acts: 1,
  Throws: 2,
  /** Raises a diagnostic, which runs the error handler if the program sets one. */
  Warns: 4,
  /** May change or free what other values point to. */
  Writes: 8,
  /** May look at the stack or catch, so the calls that lead to it need frames. */
  Observes: 16,
  Any: 31,
} as const

export type Parameter = 'value' | 'word' | 'double' | 'callee' | 'site' | 'cache'
export type Result = 'value' | 'word' | 'double' | 'bool' | 'callee' | 'void'

export interface Operation {
  /** Absent where the code generator has a rule of its own. */
  readonly runtime?: string
  readonly parameters: readonly Parameter[]
  /** The names of its first arguments. */
  readonly operands: readonly string[]
  /** Positions among the arguments; `all` for each. */
  readonly consumes: readonly number[] | 'all'
  readonly result: Result
  readonly tags: number
  /** The result is not counted for it: something else keeps it alive to the end of the function. */
  readonly borrowed: boolean
  readonly effects: number
}

const { None, Acts, Throws, Warns, Writes, Observes, Any } = Effect

function resultFor(tags: number): Result {
  if (tags === NULL) return 'void'
  if (tags === BOOL) return 'bool'
  if (tags === CALLEE) return 'callee'
  if (tags === FLOAT) return 'double'
  return (tags & (tags - 1)) === 0 ? 'word' : 'value'
}

type RuntimeOperation = Operation & { readonly runtime: string }

function calls(runtime: string, signature: string, tags: number, effects: number): RuntimeOperation {
  const words = signature ? signature.split(' ') : []
  const isSupplied = (word: string): boolean => word === 'site' || word === 'cache'
  const given = words.filter((word) => !isSupplied(word))
  return {
    runtime,
    parameters: words.map((word) => (isSupplied(word) ? word : (word.split(':')[1] ?? 'value')) as Parameter),
    operands: given.map((word) => word.replace('+', '').split(':')[0]),
    consumes: given.flatMap((word, index) => (word.startsWith('+') ? [index] : [])),
    result: resultFor(tags),
    tags,
    borrowed: false,
    effects,
  }
}

function special(tags: number, effects: number = None, consumes: Operation['consumes'] = []): Operation {
  return { parameters: [], operands: [], consumes, result: resultFor(tags), tags, borrowed: false, effects }
}

const borrowed = <O extends Operation>(operation: O): O => ({ ...operation, borrowed: true })
const boxed = <O extends Operation>(operation: O): O => ({ ...operation, result: 'value' })
const named = (operands: string, operation: Operation): Operation => ({ ...operation, operands: operands.split(' ') })
const binary = (runtime: string, tags: number): RuntimeOperation => calls(runtime, 'left right site', tags, Any)
const unary = (runtime: string, tags: number): RuntimeOperation => calls(runtime, 'value site', tags, Any)
const STORED = MIXED | UNDEF | REF

export const operations = {
  const: borrowed(special(STORED)),
  meta: borrowed(special(RAW)),
  phi: special(STORED),
  refine: special(STORED),
  /** Reads a variable: undef becomes null. */
  defined: special(MIXED | REF, Warns),
  /** The same value with a count of its own, for one that outlives what it was borrowed from. */
  own: special(STORED, None, [0]),
  keep: special(NULL, Any),
  /** Where an exception from the destructor of a temporary is noticed, at the latest. */
  settle: special(NULL, Any),
  /** Keeps values to the end of the process. */
  abandon: special(NULL, Acts),

  context: borrowed(special(RAW)),
  frame: special(RAW),
  parameter: special(STORED, Any),
  /** Moves a parameter that was borrowed from the frame into the function's hands. */
  takeParameter: special(STORED, Acts),
  /** Puts the current value of a parameter in the frame, for traces. */
  showParameter: calls('op_parameter_show', 'frame:word index:word value', NULL, Acts),
  /** Takes it out again if it is about to be written in place. */
  hideParameter: calls('op_parameter_hide', 'frame:word index:word', NULL, Acts),
  rest: special(ARRAY, Any),
  capture: borrowed(special(STORED)),
  checkArgumentCount: calls('op_check_argument_count', 'frame:word', NULL, Any),
  extraArguments: calls('op_extra_arguments', 'frame:word +declared:word', ARRAY, Acts),
  savedArguments: calls('op_saved_arguments', 'saved:word +declared:word', ARRAY, Acts),
  /** Reads a word of the runtime's structures that does not change. */
  load: borrowed(special(RAW)),
  address: special(RAW),
  /** An object pointer that may be NULL, as an object or undef. */
  maybeObject: borrowed(special(OBJECT | UNDEF)),
  sameWord: special(BOOL),

  add: binary('op_add', NUMBER | ARRAY),
  subtract: binary('op_subtract', NUMBER),
  multiply: binary('op_multiply', NUMBER),
  divide: binary('op_divide', NUMBER),
  power: binary('op_power', NUMBER),
  modulo: boxed(binary('op_modulo', INT)),
  shiftLeft: boxed(binary('op_shift_left', INT)),
  shiftRight: boxed(binary('op_shift_right', INT)),
  bitAnd: binary('op_bit_and', INT | STRING),
  bitOr: binary('op_bit_or', INT | STRING),
  bitXor: binary('op_bit_xor', INT | STRING),
  bitNot: unary('op_bit_not', INT | STRING),
  increment: unary('op_increment', SCALAR),
  decrement: unary('op_decrement', SCALAR),
  equal: binary('op_equal', BOOL),
  identical: binary('op_identical', BOOL),
  less: binary('op_less', BOOL),
  lessOrEqual: binary('op_less_or_equal', BOOL),
  compare: binary('op_compare', INT),
  min: special(MIXED, Any),
  max: special(MIXED, Any),
  not: special(BOOL),
  isType: special(BOOL),

  toBool: unary('op_to_bool', BOOL),
  toInt: unary('op_to_int', INT),
  toFloat: unary('op_to_float', FLOAT),
  toText: unary('op_to_string', STRING),
  toArray: unary('op_to_array', ARRAY),
  toObject: unary('op_to_object', OBJECT),
  toPrintable: unary('op_to_printable', SCALAR & ~FLOAT),
  concat: special(STRING),
  /** A `concat` that consumes its first part, a string. */
  append: special(STRING, None, [0]),
  length: special(INT),
  echo: calls('op_echo', 'value site', NULL, Any),

  list: special(ARRAY, None, 'all'),
  shape: special(ARRAY, None, 'all'),
  newArray: calls('array_new', 'capacity:word', ARRAY, None),
  arrayAdd: named('array key value', special(ARRAY, Throws | Warns, [0, 2])),
  /** `+=` */
  arrayUnion: calls('op_array_union', '+array:word other:word', ARRAY, None),
  arraySpread: special(ARRAY, Any, [0]),
  element: calls('op_element', 'container key fetch:word site', MIXED, Any),
  elementIsset: binary('op_element_isset', BOOL),
  elementEmpty: binary('op_element_empty', BOOL),

  deref: special(MIXED | UNDEF),
  /** A `deref` that consumes its operand, and so counts nothing unless that is a reference. */
  unwrap: special(MIXED | UNDEF, None, [0]),
  toReference: calls('op_to_reference', '+value', REF, None),
  /** A new reference that a builtin is given for the length of its call, in place of the variable that holds the value. */
  lend: calls('op_to_reference', '+value', REF, None),
  /** What that call has left in it. */
  reclaim: calls('op_reclaim', '+reference:word', MIXED, None),
  slotValue: special(STORED),
  write: named('scope operand root name', special(STORED, Any)),
  writeResult: special(MIXED | REF),
  newVariables: calls('op_variables_new', '', REF, None),
  variable: special(MIXED | UNDEF),
  undefinedVariable: calls('op_undefined_variable', 'name:word site', NULL, Warns),
  /** If its first argument is true, the next write owes a warning about the named variable, a key or else its value. */
  deferUndefined: special(NULL, Acts),
  /** If any argument is true, raises what the write before it still owes. */
  settleUndefined: special(NULL, Warns),
  prepareSuperglobal: calls('op_superglobal_prepare', 'name:word', NULL, Acts),

  property: calls('op_property', 'object name:word cache scope:word fetch:word site', MIXED, Any),
  propertyIsset: calls('op_property_isset', 'object name:word cache scope:word fetch:word site', BOOL, Any),
  propertyEmpty: calls('op_property_empty', 'object name:word cache scope:word fetch:word site', BOOL, Any),
  staticProperty: calls('op_static_property', 'class:word name:word cache scope:word fetch:word site', MIXED, Any),
  classConstant: borrowed(calls('op_class_constant', 'class:word name:word cache scope:word site', MIXED, Any)),
  constant: borrowed(calls('op_constant', 'name:word site', MIXED, Any)),
  /** The name in `A::{$name}`, which must be a string. */
  constantName: calls('op_constant_name', 'name site', STRING, Throws),
  /** A constant expression may read only the properties of an enum. */
  requireEnum: calls('op_require_enum', 'object site', NULL, Throws),
  declareConstant: calls('op_constant_declare', 'name:word +value annotations:word site', NULL, Warns),

  declareClass: calls('op_class_declare', 'class:word site', NULL, Any),
  declareFunction: calls('op_function_declare', 'function:word site', NULL, Acts),
  classNamed: calls('op_class_named', 'name:word site', RAW, Any),
  builtinClass: calls('class_ready', 'class:word', RAW, Acts),
  findClass: calls('class_find', 'name:word autoloads:word', RAW, Acts),
  /** A null pointer if no autoloader has it. */
  loadClass: calls('op_class_load', 'name:word site', RAW, Any),
  classOfValue: calls('op_class_of', 'value scope:word called:word site', RAW, Any),
  relativeClass: calls('op_class_relative', 'scope:word called:word which:word site', RAW, Throws),
  classOfObject: special(RAW),
  classNameOf: calls('op_class_name_of', 'object site', STRING, Throws),
  instanceOfNamed: calls('op_instance_of_named', 'value name:word', BOOL, None),
  instanceOfClass: calls('op_instance_of_class', 'value class:word', BOOL, None),
  instanceOfValue: calls('op_instance_of_value', 'value class site', BOOL, Throws),
  new: calls('op_new', 'class:word site', OBJECT, Any),
  /** The first store to a slot of an object that nothing else has seen yet, of a value that its type accepts. */
  initialize: named('object value', special(NULL, Acts, [1])),
  constructionFailed: calls('op_construction_failed', 'object:word', NULL, Acts),
  clone: calls('op_clone', 'object scope:word site', OBJECT, Any),

  findFunction: calls('op_function_named', 'name:word site', CALLEE, Throws),
  findMethod: calls('op_method', 'object name:word cache scope:word site', CALLEE, Throws),
  /** Throws where `findMethod` would. */
  requireMethod: named('object name scope', special(NULL, Throws)),
  findStaticMethod: calls(
    'op_static_method',
    'class:word name:word cache scope:word this:word called:word site',
    CALLEE,
    Throws | Warns,
  ),
  findParentHook: calls('op_parent_hook', 'class:word name:word sets:word this:word site', CALLEE, Throws),
  findConstructor: calls('op_constructor', 'object:word scope:word site', CALLEE, Throws),
  findCallable: calls('op_callable', 'callable scope:word this:word site', CALLEE, Any),
  findCallback: calls('op_callback', 'callable site', CALLEE, Any),
  callee: named('function context', special(CALLEE)),
  isCalleeOf: special(BOOL),
  passingMode: calls('op_passing_mode', 'callee:callee index:word name:word', INT, None),
  cannotPassByReference: calls('op_cannot_pass_by_reference', 'callee:callee index:word name:word site', NULL, Throws),
  /** What a callee that wants a reference gets for a value that is no variable. A `temporary` one has only a notice. */
  passComputed: calls(
    'op_pass_computed',
    'callee:callee index:word name:word +value temporary:word site',
    REF,
    Throws | Warns,
  ),
  resultUnused: calls('op_result_unused', 'callee:callee site', NULL, Warns),
  deprecatedCall: calls('op_deprecated_call', 'function:word', NULL, Any),
  /** The holder is the value that the callee was found on. The arguments follow. */
  call: named('callee holder', special(MIXED | REF, Any)),
  addArgument: special(ARRAY, Throws, [0, 2]),
  /** The arguments so far, the callee and the source, which may be a reference. */
  spreadArguments: special(ARRAY, Any, [0, 2]),
  callWithArray: special(MIXED | REF, Any, [2]),
  /** The arguments follow, already checked. */
  invoke: named('context', special(MIXED | REF, Any)),
  native: named('context', special(MIXED, Any)),
  /** A `native` whose variadic arguments follow the others, and are never made into an array that could be kept. */
  spreadNative: named('context', special(MIXED, Any)),
  verifyArgument: special(MIXED | REF, Any, [0]),
  verifyReturn: special(MIXED | REF, Any, [0]),
  /** The captures follow. */
  closure: named('this scope called', special(OBJECT, Acts)),
  isClosureOf: calls('op_is_closure_of', 'value function:word', BOOL, None),
  nameClosure: calls('op_name_closure', 'function:word', NULL, Acts),
  closureFrom: special(OBJECT, Acts),

  iterate: calls('op_iterate', 'iterable scope:word site', ARRAY | OBJECT, Any),
  iterateByReference: boxed(calls('op_iterate_by_reference', 'reference:word scope:word site', ARRAY | OBJECT, Any)),
  iteratorSeek: calls('op_iterator_seek', 'subject position:word site', INT, Any),
  iteratorValue: calls('op_iterator_value', 'subject position:word site', MIXED, Any),
  iteratorKey: calls('op_iterator_key', 'subject position:word site', MIXED, Any),
  iteratorReference: calls('op_iterator_reference', 'subject position:word site', REF, Any),

  /** The running generator. */
  generator: special(RAW),
  yield: calls('op_yield', 'generator:word +key +value site', NULL, Acts | Writes),
  yieldFrom: calls('op_yield_from', 'generator:word +source site', NULL, Any),
  /** The first one of a function makes its generator and returns it. */
  suspend: special(NULL, Any),
  received: calls('op_generator_received', 'generator:word', MIXED, Acts),
  generatorReturn: calls('op_generator_return', 'generator:word +value', NULL, Acts),

  filePath: borrowed(calls('op_file_path', 'file:word', STRING, None)),
  fileDirectory: borrowed(calls('op_file_directory', 'file:word', STRING, None)),
  functionName: borrowed(calls('op_function_name', 'function:word', STRING, None)),
  eval: calls('op_eval', 'code variables:word this:word scope:word called:word site', MIXED, Any),
  include: calls('op_include', 'path flags:word variables:word this:word scope:word called:word site', MIXED, Any),

  throw: calls('op_throw', '+exception site', NULL, Throws | Observes),
  throwError: calls('op_throw_error', 'class:word message:word site', NULL, Throws),
  unhandledMatch: calls('op_unhandled_match', 'subject site', NULL, Throws),
  raise: calls('op_raise', 'level:word message:word site', NULL, Warns),
  takeException: calls('op_exception_take', '', OBJECT, Acts | Observes),
  rethrow: calls('op_rethrow', '+exception:word', NULL, Throws | Observes),
  chainException: calls('op_exception_chain', '+previous', NULL, Acts),
  /** Runs the handlers of signals that have come, and stops the program if its time is up. */
  poll: calls('op_poll', 'site', NULL, Any),
  entryPoll: calls('op_poll', 'site', NULL, Any),
  tick: calls('op_tick', 'interval:word site', NULL, Any),
  assertionsEnabled: calls('op_assertions_enabled', '', BOOL, None),
  beginSilence: calls('op_silence_begin', '', INT, Acts),
  endSilence: calls('op_silence_end', 'level:word', NULL, Acts),

  retain: special(NULL, Acts),
  release: special(NULL, Acts),
  /** Releases a value that may be the empty result of an instruction that threw. */
  discard: special(NULL, Acts),
  check: special(NULL, Acts),

  jump: special(NULL, Acts),
  branch: special(NULL, Acts),
  catch: special(NULL, Acts | Observes),
  return: special(NULL, Acts, [0]),
  /** Leaves the function with the exception that is pending. */
  unwind: special(NULL, Acts),
  unreachable: special(NULL, Acts),
} satisfies Record<string, Operation>

export type Op = keyof typeof operations

/** Those that the code generator can carry out by the table alone. */
export type RuntimeOp = { [O in Op]: (typeof operations)[O] extends { runtime: string } ? O : never }[Op]

const having = (...ops: Op[]): ReadonlySet<Op> => new Set(ops)

// biome-ignore format: word lists
const traits = {
  /** Its operands are nearly always numbers. */
  numeric: having(
    'add', 'subtract', 'multiply', 'divide', 'toFloat', 'modulo', 'shiftLeft',
    'shiftRight', 'bitAnd', 'bitOr', 'bitXor', 'increment', 'decrement',
  ),
  /** Ints give a float if the result does not fit. */
  overflows: having('add', 'subtract', 'multiply', 'increment', 'decrement'),
  /** It compares, which is quick for numbers. */
  ordering: having('equal', 'less', 'lessOrEqual', 'compare', 'min', 'max'),
  /** The same operands give the same result, unless they hold objects or references. */
  repeatable: having(
    'add', 'subtract', 'multiply', 'modulo', 'shiftLeft', 'shiftRight', 'bitAnd',
    'bitOr', 'bitXor', 'bitNot', 'identical', 'toBool', 'length', 'equal', 'less', 'lessOrEqual', 'elementIsset',
  ),
  /** The same operands give the same result, whatever they hold. Once a class has been found, it stays. */
  classifies: having('isType', 'not', 'instanceOfClass', 'classOfObject', 'classNamed', 'builtinClass'),
  /** Its second operand is a key, or the name of a property. */
  member: having('element', 'elementEmpty', 'property', 'propertyIsset', 'propertyEmpty', 'elementIsset'),
  /** Its result points into its first operand for as long as it is used. */
  view: having(
    'capture', 'load', 'address', 'maybeObject', 'findMethod', 'findConstructor', 'findCallable',
    'findCallback',
  ),
  /** It only passes control on. */
  flow: having('jump', 'branch', 'return'),
}

export const hasTrait = (op: Op, trait: keyof typeof traits): boolean => traits[trait].has(op)
