// Every operation of the IR: the runtime function that carries it out, and the worst that it can do.
//
// A signature lists the C parameters. Each takes the next argument, except `site` and `cache`, which the code generator
// supplies; `+` marks one that is consumed. Inference and `effectsOf` sharpen the results and effects given here.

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

function calls(runtime: string, signature: string, tags: number, effects: number): Operation {
  const words = signature ? signature.split(' ') : []
  const supplied = words.filter((word) => word !== 'site' && word !== 'cache')
  return {
    runtime,
    parameters: words.map((word) => word.replace('+', '') as Parameter),
    consumes: supplied.flatMap((word, index) => (word.startsWith('+') ? [index] : [])),
    result: resultFor(tags),
    tags,
    borrowed: false,
    effects,
  }
}

function special(tags: number, effects: number = None, consumes: Operation['consumes'] = []): Operation {
  return { parameters: [], consumes, result: resultFor(tags), tags, borrowed: false, effects }
}

const borrowed = (operation: Operation): Operation => ({ ...operation, borrowed: true })
const binary = (runtime: string, tags: number): Operation => calls(runtime, 'value value site', tags, Any)
const unary = (runtime: string, tags: number): Operation => calls(runtime, 'value site', tags, Any)
const boxed = (operation: Operation): Operation => ({ ...operation, result: 'value' })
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
  showParameter: calls('op_parameter_show', 'word word value', NULL, Acts),
  /** Takes it out again if it is about to be written in place. */
  hideParameter: calls('op_parameter_hide', 'word word', NULL, Acts),
  rest: special(ARRAY, Any),
  capture: borrowed(special(STORED)),
  checkArgumentCount: calls('op_check_argument_count', 'word', NULL, Any),
  extraArguments: calls('op_extra_arguments', 'word +word', ARRAY, Acts),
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
  newArray: calls('array_new', 'word', ARRAY, None),
  arrayAdd: special(ARRAY, Throws | Warns, [0, 2]),
  /** `+=` */
  arrayUnion: calls('op_array_union', '+word word', ARRAY, None),
  arraySpread: special(ARRAY, Any, [0]),
  element: calls('op_element', 'value value word site', MIXED, Any),
  elementIsset: binary('op_element_isset', BOOL),
  elementEmpty: binary('op_element_empty', BOOL),

  deref: special(MIXED | UNDEF),
  toReference: calls('op_to_reference', '+value', REF, None),
  slotValue: special(STORED),
  write: special(STORED, Any),
  writeResult: special(MIXED | REF),
  newVariables: calls('op_variables_new', '', REF, None),
  variable: special(MIXED | UNDEF),
  undefinedVariable: calls('op_undefined_variable', 'word site', NULL, Warns),
  /** If its first argument is true, the next write owes a warning about the named variable, a key or else its value. */
  deferUndefined: special(NULL, Acts),
  /** If any argument is true, raises what the write before it still owes. */
  settleUndefined: special(NULL, Warns),
  prepareSuperglobal: calls('op_superglobal_prepare', 'word', NULL, Acts),

  property: calls('op_property', 'value word cache word word site', MIXED, Any),
  propertyIsset: calls('op_property_isset', 'value word cache word word site', BOOL, Any),
  propertyEmpty: calls('op_property_empty', 'value word cache word word site', BOOL, Any),
  staticProperty: calls('op_static_property', 'word word cache word word site', MIXED, Any),
  classConstant: borrowed(calls('op_class_constant', 'word word cache word site', MIXED, Any)),
  constant: borrowed(calls('op_constant', 'word site', MIXED, Any)),
  /** The name in `A::{$name}`, which must be a string. */
  constantName: calls('op_constant_name', 'value site', STRING, Throws),
  /** A constant expression may read only the properties of an enum. */
  requireEnum: calls('op_require_enum', 'value site', NULL, Throws),
  declareConstant: calls('op_constant_declare', 'word +value word site', NULL, Warns),

  declareClass: calls('op_class_declare', 'word site', NULL, Any),
  declareFunction: calls('op_function_declare', 'word site', NULL, Acts),
  classNamed: calls('op_class_named', 'word site', RAW, Any),
  builtinClass: calls('class_ready', 'word', RAW, Acts),
  findClass: calls('class_find', 'word word', RAW, Acts),
  /** A null pointer if no autoloader has it. */
  loadClass: calls('op_class_load', 'word site', RAW, Any),
  classOfValue: calls('op_class_of', 'value word word site', RAW, Any),
  relativeClass: calls('op_class_relative', 'word word word site', RAW, Throws),
  classOfObject: special(RAW),
  classNameOf: calls('op_class_name_of', 'value site', STRING, Throws),
  instanceOfNamed: calls('op_instance_of_named', 'value word', BOOL, None),
  instanceOfClass: calls('op_instance_of_class', 'value word', BOOL, None),
  instanceOfValue: calls('op_instance_of_value', 'value value site', BOOL, Throws),
  new: calls('op_new', 'word site', OBJECT, Any),
  constructionFailed: calls('op_construction_failed', 'word', NULL, Acts),
  clone: calls('op_clone', 'value word site', OBJECT, Any),

  findFunction: calls('op_function_named', 'word site', CALLEE, Throws),
  findMethod: calls('op_method', 'value word cache word site', CALLEE, Throws),
  /** Throws where `findMethod` would. */
  requireMethod: special(NULL, Throws),
  findStaticMethod: calls('op_static_method', 'word word cache word word word site', CALLEE, Throws | Warns),
  findParentHook: calls('op_parent_hook', 'word word word word site', CALLEE, Throws),
  findConstructor: calls('op_constructor', 'word word site', CALLEE, Throws),
  findCallable: calls('op_callable', 'value word word site', CALLEE, Any),
  findCallback: calls('op_callback', 'value site', CALLEE, Any),
  /** From a function and its context. */
  callee: special(CALLEE),
  isCalleeOf: special(BOOL),
  passingMode: calls('op_passing_mode', 'callee word word', INT, None),
  cannotPassByReference: calls('op_cannot_pass_by_reference', 'callee word word site', NULL, Throws),
  noticeUnlessReference: calls('op_notice_unless_reference', 'value site', NULL, Warns),
  resultUnused: calls('op_result_unused', 'callee site', NULL, Warns),
  deprecatedCall: calls('op_deprecated_call', 'word', NULL, Any),
  /** The callee, the value that it was found on, and the arguments. */
  call: special(MIXED | REF, Any),
  addArgument: special(ARRAY, Throws, [0, 2]),
  /** The arguments so far, the callee and the source, which may be a reference. */
  spreadArguments: special(ARRAY, Any, [0, 2]),
  callWithArray: special(MIXED | REF, Any, [2]),
  /** The context and the arguments, already checked. */
  invoke: special(MIXED | REF, Any),
  native: special(MIXED, Any),
  /** A `native` whose variadic arguments follow the others, and are never made into an array that could be kept. */
  spreadNative: special(MIXED, Any),
  verifyArgument: special(MIXED | REF, Any, [0]),
  verifyReturn: special(MIXED | REF, Any, [0]),
  /** `$this`, the scope, the called class, and the captures. */
  closure: special(OBJECT, Acts),
  isClosureOf: calls('op_is_closure_of', 'value word', BOOL, None),
  nameClosure: calls('op_name_closure', 'word', NULL, Acts),
  closureFrom: special(OBJECT, Acts),

  iterate: calls('op_iterate', 'value word site', ARRAY | OBJECT, Any),
  iterateByReference: boxed(calls('op_iterate_by_reference', 'word word site', ARRAY | OBJECT, Any)),
  iteratorSeek: calls('op_iterator_seek', 'value word site', INT, Any),
  iteratorValue: calls('op_iterator_value', 'value word site', MIXED, Any),
  iteratorKey: calls('op_iterator_key', 'value word site', MIXED, Any),
  iteratorReference: calls('op_iterator_reference', 'value word site', REF, Any),

  /** The running generator. */
  generator: special(RAW),
  yield: calls('op_yield', 'word +value +value site', NULL, Acts | Writes),
  yieldFrom: calls('op_yield_from', 'word +value site', NULL, Any),
  /** The first one of a function makes its generator and returns it. */
  suspend: special(NULL, Any),
  received: calls('op_generator_received', 'word', MIXED, Acts),
  generatorReturn: calls('op_generator_return', 'word +value', NULL, Acts),

  filePath: borrowed(calls('op_file_path', 'word', STRING, None)),
  fileDirectory: borrowed(calls('op_file_directory', 'word', STRING, None)),
  functionName: borrowed(calls('op_function_name', 'word', STRING, None)),
  eval: calls('op_eval', 'value word word word word site', MIXED, Any),
  include: calls('op_include', 'value word word word word word site', MIXED, Any),

  throw: calls('op_throw', '+value site', NULL, Throws | Observes),
  throwError: calls('op_throw_error', 'word word site', NULL, Throws),
  unhandledMatch: calls('op_unhandled_match', 'value site', NULL, Throws),
  raise: calls('op_raise', 'word word site', NULL, Warns),
  takeException: calls('op_exception_take', '', OBJECT, Acts | Observes),
  rethrow: calls('op_rethrow', '+word', NULL, Throws | Observes),
  chainException: calls('op_exception_chain', '+value', NULL, Acts),
  /** Runs the handlers of signals that have come, and stops the program if its time is up. */
  poll: calls('op_poll', 'site', NULL, Any),
  entryPoll: calls('op_poll', 'site', NULL, Any),
  tick: calls('op_tick', 'word site', NULL, Any),
  assertionsEnabled: calls('op_assertions_enabled', '', BOOL, None),
  beginSilence: calls('op_silence_begin', '', INT, Acts),
  endSilence: calls('op_silence_end', 'word', NULL, Acts),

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
