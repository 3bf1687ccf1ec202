// Makes a valid PHP program from a seed: a few functions, each of which may call those before it. Every loop ends.
import { Expressions, type Helper, type Kind, kinds, variables } from './expressions.ts'
import { type Block, type Features, featuresOf, type Statement } from './file.ts'
import { Random } from './random.ts'

interface Scope {
  readonly result: Helper['result']
  /** How many more blocks may nest. */
  readonly depth: number
  readonly loops: number
  /** PHP refuses a jump out of `finally`, and a closure has none of the loops around it. */
  readonly breakable: number
}

const simple = [
  '{&int} = {int};',
  '{&int} {+=,-=,*=,^=} {int};',
  '{&int} {%=,<<=,/=} {0,3,7,62};',
  '{&int}{++,--};',
  'show({any});',
  'echo {int}, " ";',
  '{any};',
]

const byKind: Record<Kind, readonly string[]> = {
  int: simple,
  float: ['{&float} {=,+=,*=} {float};', '{&float}{++,--};'],
  bool: ['{&bool} = {bool};'],
  string: ['{&string} = {string};', '{&string} .= {string};', '{&string} .= {any};', '{$string}[{0,2,-1}] = {string};'],
  array: [
    '{&array} = {array};',
    '{$array} = {$array};',
    '{&array}[] = {any};',
    '{&array}[{key}] = {any};',
    '{&array}[{key}] {+=,.=,??=} {int};',
    'unset({&array}[{key}]);',
    '[{&any}, {&any}] = {array};',
    "['k' => {$mixed}, 0 => [{$any}]] = {array};",
    '[{$array}[0], {$array}[1]] = [{$array}[1], {$array}[0]];',
    '{array_pop,ksort,next}({&array});',
  ],
  object: [
    '{&object} = {object};',
    '{$object}->{int,float,string,either,mixed} = {any};',
    'unset({$object}->{int,mixed,array});',
  ],
  mixed: [
    '{&mixed} = {mixed};',
    '{$mixed} = {mixed};',
    '{&mixed}{++,--};',
    'unset({$mixed});',
    '{$mixed}[] = {mixed};',
  ],
}

const bindings = [
  '{$int} = &{&int};',
  '{&mixed} = &{&any};',
  '{$array} = [&{$any}, {any}];',
  '{$string} = &{&string};',
  '{$mixed} = &pick({$array});',
]

const generatorSteps = ['$g->current()', '$g->send({any})', '$g->key()', '$g->throw(new Exception())', '$g->next()']

const calls = [
  'show(fold({any}, 3, fn($m, $k) => {any}));',
  'show(...[{any}, {any}]);',
  'show(gather(second: {any}), gather({any}, {any}, {any}));',
  '{&int} = power({int}, {0,2,5});',
  'show(remember({any}));',
  '$pair = new Pair({int}, {any}); $pair->{spare,second,first} = {any}; show($pair->second, $pair->spare); $pair = null;',
  '$pair = new Pair(1, fn($m) => {any}); show($pair->apply({any}), $pair->apply({any})); $pair = null;',
  '$row = [{int}, {int}, {int}]; usort($row, fn($i, $j) => [$i & 1, $j] <=> [$j & 1, $i]); show($row);',
]

/** Loops dense enough to get an optimistic copy, whose guards some of these values fail. */
const kernels = [
  'for ($x = 0; $x < 4; $x++) {$int} = {$int} * {$array}[$x] + {$array}[{0,1}] - {$array}[{0,2}];',
  '$grid = [[1, 2, 3], [{int}, 5], {array}]; for ($x = 0; $x < 3; $x++) for ($z = 0; $z < 3; $z++) {$int} += $grid[$x][$z] * $grid[{0,1}][$z] + $grid[$z][{0,1}];',
  '$row = [{float}, 1.5, 2.5]; for ($x = 0; $x < 3; $x++) $row[$x + {0,1}] = $row[$x] * $row[{0,1}] + {$float};',
  'for ($x = 0; $x < 3; $x++) {$object}->mixed = {$object}->int * {$object}->mixed + {$array}[$x] + {$int}++;',
]

class Generator {
  readonly #random: Random
  readonly #values: Expressions

  constructor(seed: number, features: Features) {
    this.#random = new Random(seed)
    this.#values = new Expressions(this.#random, features)
  }

  #fill(pattern: string): string {
    return this.#values.fill(pattern, this.#random.between(1, 2))
  }

  #block(scope: Scope, min = 1, max = 3): Block {
    return this.#random.several(min, max, () => this.#statement({ ...scope, depth: scope.depth - 1 }))
  }

  #loop(scope: Scope): Statement {
    const random = this.#random
    const { helpers, references } = this.#values
    const body = this.#block({ ...scope, loops: scope.loops + 1, breakable: scope.breakable + 1 }, 1, 4)
    const counter = `$round${scope.loops}`
    const generators = helpers.filter(({ result }) => result === 'generator')
    const bounded = (head: string): Statement => [`${counter} = 0; ${head} { if (++${counter} > 4) break;`, body, ' }']
    return random.choose<Statement>([
      [4, () => [`for (${counter} = 0; ${counter} < 3; ${counter}++)`, body]],
      [3, () => bounded(this.#fill('for ($k = {int}; $k {<,<=,>,>=,!=} {int}; $k{++,--,+=2,*=2})'))],
      [1, () => bounded(this.#fill('while ({bool})'))],
      [
        1,
        () => [
          `$going = true; ${counter} = 0; while ($going) { risky(++${counter} > 4 ? intdiv(1, 0) : 0);`,
          body,
          ' }',
        ],
      ],
      [1, () => [`${counter} = 0; do`, body, ` while (++${counter} < 3 && ${this.#fill('{bool}')});`]],
      [3, () => [this.#fill('foreach ({array} as {$m,$j=>$m,$n=>$i,$i,$t=>$s})'), body]],
      [references ? 2 : 0, () => bounded(this.#fill('foreach ({$array} as &{$m,$i})'))],
      [
        generators.length > 0 ? 8 : 0,
        () => bounded(`foreach (${this.#values.call(random.pick(generators), 2)} as $n => $m)`),
      ],
    ])
  }

  #try(scope: Scope): Statement {
    const random = this.#random
    const caught: Statement = [
      ` catch (${random.word('Throwable Throwable Error Exception')} $error)`,
      [['report($error);'], ...this.#block(scope, 0, 1)],
    ]
    const cleanup = (): Statement => [' finally', this.#block({ ...scope, breakable: 0 }, 1, 2)]
    const rest = random.choose<Statement>([
      [4, () => caught],
      [1, cleanup],
      [2, () => [...caught, ...cleanup()]],
    ])
    return ['try', this.#block(scope), ...rest]
  }

  #closure(scope: Scope): Statement {
    const body = this.#block({ ...scope, result: 'mixed', breakable: 0 })
    const byReference = (): string => (this.#values.references && this.#random.percent(30) ? '&' : '')
    const captures = '$i $j $s $a $b $o $p $n'.split(' ').map((name) => byReference() + name)
    const between = this.#fill(this.#random.pick(byKind[this.#values.kind()]))
    return [
      `$c = function ($m, $k = 2) use (${captures.join(', ')})`,
      body,
      `; ${between} ${this.#fill('show($c({mixed}), $c({any}, {int}));')}`,
    ]
  }

  /** The rarer ways to call: by name, with spread arguments, recursively, and driving a generator by hand. */
  #calling(): string {
    const values = this.#values
    const helper = values.helpers.length > 0 ? this.#random.pick(values.helpers) : undefined
    if (helper?.result === 'generator') {
      const steps = this.#random.several(1, 3, () => this.#fill(this.#random.pick(generatorSteps)))
      return `$g = ${values.call(helper, 2)}; show(${steps.join(', ')}); $g = null;`
    }
    if (helper && this.#random.percent(50))
      return `$c = ${helper.name}(...); show(${values.call({ ...helper, name: '$c' }, 2)});`
    return this.#fill(this.#random.pick(calls))
  }

  #leave({ result, breakable }: Scope): string {
    return this.#random.choose([
      [2, () => (result === 'generator' ? 'return;' : `return ${this.#values.value(result)};`)],
      [1, () => `throw new Exception('thrown');`],
      [breakable > 0 ? 4 : 0, () => `${this.#random.word('break continue')} ${this.#random.between(1, breakable)};`],
    ])
  }

  #statement(scope: Scope): Statement {
    const random = this.#random
    const values = this.#values
    const nested = scope.depth > 0 ? 1 : 0
    const assignment = (): string => this.#fill(random.pick(byKind[values.kind()]))
    const inSwitch = (): Block => this.#block({ ...scope, breakable: 0 })
    return random.choose<Statement>([
      [16, () => [assignment()]],
      [4, () => ['try', [[assignment()]], ' catch (Throwable $error) { report($error); }']],
      [2, () => [this.#fill('show({$any}, {$any});')]],
      [2, () => [`if (${this.#fill('{bool}')}) ${this.#leave(scope)}`]],
      [values.references && values.features.has('bindings') ? 4 : 0, () => [this.#fill(random.pick(bindings))]],
      [
        scope.result === 'generator' ? 6 : 0,
        () => [
          this.#fill(
            random.pick([
              'yield {any};',
              '$m = yield {key} => {any};',
              'yield from {array};',
              'show({any}, yield {any});',
            ]),
          ),
        ],
      ],
      [3 * nested, () => [`if (${this.#fill('{bool}')})`, this.#block(scope), ' else', this.#block(scope, 0, 2)]],
      [scope.loops < 2 ? 7 * nested : 0, () => this.#loop(scope)],
      [3 * nested, () => this.#try(scope)],
      [nested, () => this.#closure(scope)],
      [2, () => [this.#calling()]],
      [nested, () => [this.#fill(random.pick(kernels))]],
      [
        nested,
        () => [
          `switch (${this.#fill('{any}')}) { case 1: case 'a':`,
          inSwitch(),
          ' case 0:',
          inSwitch(),
          ' break; default:',
          inSwitch(),
          ' }',
        ],
      ],
    ])
  }

  #function(name: string, isMain: boolean): Statement {
    const random = this.#random
    const values = this.#values
    const result = !isMain && random.percent(20) ? 'generator' : values.kind()
    const given = new Map(
      random.several(0, isMain ? 0 : 3, () => values.kind()).map((kind) => [values.variable(kind), kind]),
    )
    const parameters = [...given.values()].map((kind) => ({
      kind,
      byReference: values.references && random.percent(25),
    }))
    const typed = (kind: Kind): string => (random.percent(40) ? `${kind === 'object' ? 'Box' : kind} ` : '')
    const list = [...given].map(
      ([variable, kind], index) => `${typed(kind)}${parameters[index].byReference ? '&' : ''}${variable}`,
    )
    const scope: Scope = { result, depth: 3, loops: 0, breakable: 0 }
    // Small functions are inlined.
    const isTiny = !isMain && result !== 'generator' && random.percent(40)
    const body = [...(isTiny ? this.#block({ ...scope, depth: 0 }, 0, 1) : this.#block(scope, 2, 5))]
    const last: Statement = [result === 'generator' ? this.#fill('yield {any};') : `return ${values.value(result)};`]
    const text = JSON.stringify([body, last])
    const used = kinds.flatMap((kind) =>
      variables[kind]
        .split(' ')
        .flatMap((variable) => (new RegExp(`\\${variable}\\b`).test(text) ? [{ variable, kind }] : [])),
    )
    const initial = used
      .filter(({ variable }) => !given.has(variable) && random.percent(98))
      .map(({ variable, kind }): Statement => [`${variable} = ${values.literal(kind)};`])
    if (!isTiny) body.push([`show(${used.map(({ variable }) => variable).join(', ')});`])
    const returns = result === 'generator' || isMain ? '' : typed(result).replace(/^(\w+) $/, ': $1')
    values.helpers.push({ name, parameters, result })
    return [`function ${name}(${list.join(', ')})${returns}`, [...initial, ...body, last]]
  }

  program(): Block {
    return [
      ...this.#random.several(0, 3, (index) => this.#function(`helper§_${index}`, false)),
      this.#function('main§', true),
    ]
  }
}

/** The programs of the file with that seed. */
export const programsOf = (seed: number, count: number): Block[] =>
  Array.from({ length: count }, (_, number) => new Generator(seed * 1009 + number, featuresOf(seed)).program())
