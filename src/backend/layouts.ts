// The runtime's structures that generated code reads or writes, and where their fields lie on a target.
// A test holds them to the C headers.
import type { Platform } from './output.ts'

export const wordBytes = 8
export const valueBytes = 16
export const classWords = 64
export const cacheWords = 4
export const ArrayKind = { Ints: 0, Floats: 1, Values: 2, Hash: 3 } as const
export const bucketBytes = 32
export const fieldPositionCount = 1024
export const stringHashBit = 2 ** 31
export const immortalCount = 0x40000000

export const classHasHooks = 1n << 52n
export const hasReferenceParameter = 2 ** 34

/**
 * Each structure's fields in order, or those up to the last that is used. A field is a word unless it is marked:
 * `*` a pointer, `%` 32 bits, `+` a Value, `[]` an array that ends the structure. `_` stands for fields that only C uses.
 */
export const structures = {
  Value: 'bits tag',
  String: '%refcount %hash length []data',
  Array: '%refcount %_ %count %used *data %capacity %pointer next_index',
  Bucket: '+value key %hash %next',
  Ref: '%refcount %flags +value *bindings',
  Object: '%refcount %_ *class *dynamic []slots',
  Class: '*declaration *name *parent flags',
  Closure: '%refcount %_ *class *dynamic *function *this *scope *called []variables',
  IncludeContext: '*variables *this *scope *called',
  /** In place of a method it may have the address of a value, or the offset of a slot in 32 bits. */
  Cache: '*class *method',
  Frame: '*caller *call_site *function *context *args count',

  SourceFile: '*key *main *path included',
  Site: '*file line *function *parent',
  ClassName: '*class *name',
  FunctionName: '*function *name *fallback',
  ConstantName: '+value *name *fallback',
  Attribute: '*name +arguments line *texts',
  Parameter: '*name flags *type +initializer *annotations',
  Function:
    '*entry *name *class flags required_count parameter_count *parameters *return_type *file line end_line *annotations capture_count static_count *variable_names *statics',
  PropertyDeclaration: '*name flags *type +initializer *get *set *annotations',
  ConstantDeclaration: '*name flags *type +initializer *annotations',
  ClassDeclaration:
    '*name flags *parent interface_count *interfaces trait_count *traits method_count *methods property_count *properties constant_count *constants *backing_type *file line end_line *annotations *on_link *native',
  ClassMapEntry: '*name *file',
  BuiltinConstant: '*name +initializer flags *annotations',
  EmbeddedFile: '*key *content unpacked_size mode is_listed',
  Program:
    'file_count *files preload_count *preloads class_map_count *class_map *class_map_owner class_count *classes function_count *functions constant_count *constants embedded_count *embedded names_script *start_as_php *loader heap_size *tracer error_levels *way_to_root *system_folders',
} as const

export type Structure = keyof typeof structures

type Unmarked<Word> = Word extends `${'*' | '%' | '+' | '[]'}${infer Name}` ? Name : Word
type NamesIn<List> = List extends `${infer First} ${infer Rest}` ? Unmarked<First> | NamesIn<Rest> : Unmarked<List>

/** Such as `Object.class`. */
export type Field = { [Name in Structure]: `${Name}.${NamesIn<(typeof structures)[Name]>}` }[Structure]

const marks = { '': 'word', '*': 'pointer', '%': 'uint32', '+': 'value', '[]': 'array' } as const

export interface Member {
  readonly name: string
  readonly type: (typeof marks)[keyof typeof marks]
  readonly offset: number
  readonly bytes: number
}

export interface Layout {
  readonly members: readonly Member[]
  readonly bytes: number
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step

function layOut(list: string, pointerBytes: number): Layout {
  const sizes = { word: wordBytes, pointer: pointerBytes, uint32: 4, value: valueBytes, array: 0 }
  let [end, widest] = [0, 1]
  const members = list.split(' ').map((word): Member => {
    const [, mark, name] = /^(\W*)(\w+)$/.exec(word)!
    const type = marks[mark as keyof typeof marks]
    const bytes = sizes[type]
    const alignment = Math.min(bytes || wordBytes, wordBytes)
    const offset = roundUp(end, alignment)
    ;[end, widest] = [offset + bytes, Math.max(widest, alignment)]
    return { name, type, offset, bytes }
  })
  return { members, bytes: roundUp(end, widest) }
}

export class Layouts {
  readonly pointerBytes: 4 | 8
  readonly of = {} as Record<Structure, Layout>
  readonly fields = {} as Record<Field, Member>

  constructor(pointerBytes: 4 | 8) {
    this.pointerBytes = pointerBytes
    for (const [structure, list] of Object.entries(structures)) {
      const layout = (this.of[structure as Structure] = layOut(list, pointerBytes))
      for (const member of layout.members) this.fields[`${structure}.${member.name}` as Field] = member
    }
  }
}

export const layoutsOf = ({ architecture }: Platform): Layouts => new Layouts(architecture === 'wasm32' ? 4 : 8)
