// Makes expressions. Each is meant to give one kind of value, so that programs get far, and now and then gives another.
import type { Features } from './file.ts'
import type { Random } from './random.ts'

export const variables = {
  int: '$i $j $k',
  float: '$f',
  bool: '$y',
  string: '$s $t',
  array: '$a $b',
  object: '$o $p',
  mixed: '$m $n',
} as const
export type Kind = keyof typeof variables
export const kinds = Object.keys(variables) as Kind[]

export interface Helper {
  readonly name: string
  readonly parameters: readonly { readonly kind: Kind; readonly byReference: boolean }[]
  readonly result: Kind | 'generator'
}

const smallInts = '0 1 2 3 (-1) 5 7 (-3) 63 64 255 256'
const largeInts =
  'PHP_INT_MAX PHP_INT_MIN 9223372036854775806 (-9223372036854775807) 4611686018427387904 3037000500 4294967296 9007199254740993'

export class Expressions {
  readonly random: Random
  readonly features: Features
  /** Those that are finished, so that calls cannot go round in circles. */
  readonly helpers: Helper[] = []
  /** The kinds that this program favours. */
  readonly #palette: readonly Kind[]
  /** In percent: how often a value is of the wrong kind, and how often an int is huge. */
  readonly #confusion: number
  readonly #hugeness: number
  readonly references: boolean

  constructor(random: Random, features: Features) {
    this.random = random
    this.features = features
    this.#palette = ['int', ...random.several(1, 5, () => random.pick(kinds))]
    this.#confusion = random.pick([0, 0, 2, 8])
    this.#hugeness = random.pick([0, 10, 35])
    this.references = random.percent(35)
  }

  kind(): Kind {
    return this.random.pick(this.#palette)
  }

  variable(kind: Kind): string {
    return this.random.word(variables[kind])
  }

  literal(kind: Kind): string {
    const { random, features } = this
    switch (kind) {
      case 'int':
        return random.word(random.percent(this.#hugeness) ? largeInts : smallInts)
      case 'float':
        return random.word('0.0 (-0.0) 1.5 (-2.25) 3.0 0.1 1e19 1e308 INF NAN')
      case 'bool':
        return random.word('true false')
      case 'string':
        return random.word(`'' 'a' 'k' 'abc' '0' '1' '12' '1.5' '1e1' '3x' 'Az' str_repeat('r',3)`)
      case 'array': {
        const element = this.kind()
        const key = (): string => (random.percent(20) ? `${random.word(`0 3 -2 'k' '1'`)} => ` : '')
        const item = (): string => (element === 'array' ? '[1, 2]' : this.literal(element))
        return `[${random.several(0, 4, () => key() + item()).join(', ')}]`
      }
      case 'object':
        return `(new ${random.word(`Box Box Wide Named${features.has('magic') ? ' Magic' : ''}`)}())`
      case 'mixed':
        return random.choose([
          [2, () => 'null'],
          [6, () => this.literal(random.pick(kinds.slice(0, -1)))],
          [features.has('destructors') ? 6 : 0, () => `(new Noisy(${random.between(1, 99)}))`],
          [features.has('arrayAccess') ? 3 : 0, () => '(new Table())'],
        ])
    }
  }

  key(depth: number): string {
    return this.random.choose([
      [5, () => this.random.word(`0 0 1 1 2 3 'k'`)],
      [3, () => `${this.variable('int')} & 3`],
      [2, () => this.value(this.random.pick(['int', 'int', 'string']), depth - 1)],
    ])
  }

  /** Something that can be written to. */
  place(kind: Kind, depth = 1): string {
    const { random } = this
    const uses = (container: Kind): number => (this.#palette.includes(container) ? 4 : 0)
    return random.choose([
      [8, () => this.variable(kind)],
      [
        uses('array'),
        () => `${depth > 0 ? this.place('array', depth - 1) : this.variable('array')}[${this.key(depth)}]`,
      ],
      [uses('object'), () => `${this.variable('object')}->${kind === 'bool' ? 'either' : kind}`],
      [uses('mixed') / 4, () => `${this.variable('mixed')}[${this.key(depth)}]`],
      [uses('object') / 4, () => (kind === 'int' ? 'Box::$total' : `Box::$shared->${random.word('mixed either')}`)],
    ])
  }

  call({ name, parameters }: Helper, depth: number): string {
    const args = parameters.map(({ kind, byReference }) =>
      byReference ? this.place(kind) : this.value(kind, depth - 1),
    )
    return `${name}(${args.join(', ')})`
  }

  value(wanted: Kind, depth = 2): string {
    const { random } = this
    const kind = random.percent(wanted === 'mixed' ? 60 : this.#confusion) ? this.kind() : wanted
    if (depth <= 0) return random.percent(65) ? this.variable(kind) : this.literal(kind)
    const same = (): string => this.value(kind, depth - 1)
    const helpers = this.helpers.filter(({ result }) => result === kind)
    return random.choose([
      [3, () => this.literal(kind)],
      [10, () => this.place(kind, depth - 1)],
      [20, () => this.#operation(kind, depth - 1)],
      [2, () => `(${this.value('bool', depth - 1)} ? ${same()} : ${same()})`],
      [2, () => `(${this.place(kind, 0)} ${random.word('?? ?? ?: = ??=')} ${same()})`],
      [2, () => `${random.word('trace trace risky')}(${same()})`],
      [
        1,
        () =>
          `match (${this.value(this.kind(), 0)}) { 0, 'a' => ${same()}, 1, null => ${same()}, default => ${same()} }`,
      ],
      [1, () => `(fn($m) => ${same()})(${this.value('mixed', 0)})`],
      [this.references ? 1 : 0, () => `put(${this.place(kind)}, ${same()})`],
      [helpers.length > 0 ? 8 : 0, () => this.call(random.pick(helpers), depth)],
    ])
  }

  /** Fills in a pattern, where `{kind}` is a value, `{&kind}` a place, `{$kind}` a variable and `{a,b}` one of those words. */
  fill(pattern: string, depth: number): string {
    return pattern.replace(/\{(\S+?)\}/g, (_, hole: string) => {
      if (hole === 'key') return this.key(depth)
      if (hole.includes(',')) return this.random.pick(hole.split(','))
      const name = hole.replace(/^[&$]/, '')
      const kind = name === 'any' ? this.kind() : (name as Kind)
      return hole[0] === '&' ? this.place(kind, depth) : hole[0] === '$' ? this.variable(kind) : this.value(kind, depth)
    })
  }

  #operation(kind: Kind, depth: number): string {
    return `(${this.fill(this.random.pick(operations[kind]), depth)})`
  }
}

const operations: Record<Kind, readonly string[]> = {
  int: [
    '{int} {+,-,*} {int}',
    '{int} {+,-,*} {int}',
    '{int} {+,-,*,%,&,|,^} {int}',
    '{int} {%,&,>>,<<} {1,3,7,62,255}',
    '{int} {<<,>>,<=>} {int}',
    '{-,~,(int)}({int})',
    '{&int}{++,--}',
    '{++,--}{&int}',
    '{&int} {+=,-=,*=} {int}',
    '{min,max,intdiv}({int}, {int})',
    'abs({int})',
    '(int) {any}',
    '{strlen,ord}({string})',
    'count({array})',
    '{$object}->size()',
    'new Pair({int}, {any})->plus(new Pair(second: {any}, first: {int}))->first',
    '[{any}, {int}] <=> [{any}, {int}]',
  ],
  float: [
    '{float} {+,-,*,/} {float}',
    '{int} {/,**} {int}',
    '{float} {+,*} {int}',
    '(float) {any}',
    '{abs,floor,-}({float})',
    '{min,max}({float}, {int})',
  ],
  bool: [
    '{int} {<,<=,>,>=,==,!=,===,!==} {int}',
    '{$int} {<,<=,>,>=,===} {int}',
    '{any} {<,>=,==,!=,===,!==} {any}',
    '{any} {===,!==,==} {null,false,true,[],0}',
    '{bool} {&&,||,xor} {bool}',
    '!{any}',
    '{is_int,is_float,is_string,is_array,is_null,is_object,is_numeric}({$any})',
    '{isset,empty}({&any})',
    '{$mixed} instanceof {Box,Wide,Shape,Stringable}',
    '{$object} instanceof {Named,Wide,Stringable}',
  ],
  string: [
    '{string} . {string}',
    '{string} . {int} . {any}',
    '"<{$string}|{$int}>"',
    '{&string} .= {int}',
    '(string) {any}',
    '{$string}[{0,1,-1,5}]',
    'substr({string}, {0,1,-2}, 5)',
    'substr({$string}, {$int}, {int})',
    '{strtoupper,strrev}({string})',
    '{$object}->rename({&string})',
  ],
  array: [
    '[{any}, {any}]',
    '[{int}, {int}, {int}]',
    "['k' => {any}, 1 => {any}]",
    // PHP refuses to compile a constant literal that has an array for a key, or that spreads a scalar.
    '[{key} => {any}, trace({any})]',
    '[...{array}, trace({any})]',
    '{array} + {array}',
    '(array) {$any}',
    '{array_values,array_keys,array_reverse,array_filter}({array})',
    'array_slice({array}, 1)',
    'array_fill({0,1}, 3, {any})',
    'range(0, {1,3})',
    'array_map(fn($m) => {any}, {array})',
    '{$object}->rename({&array})',
  ],
  object: [
    'new {Box,Wide,Named}({mixed})',
    'clone {object}',
    '{Box,Wide,Named}::make()',
    '{$object}->grow({int})',
    '{$object}?->object ?? {object}',
  ],
  mixed: [
    '{$object}->swap({mixed})',
    '{array_pop,array_shift}({&array})',
    '{$object}->object?->mixed',
    '{$object}->{either,missing}',
    '{$array}[{key}]',
    '[{any}, {mixed}][{0,1}]',
    'new Pair(0, {mixed})->second',
  ],
}
