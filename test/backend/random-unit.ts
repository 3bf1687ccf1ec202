// Seeded programs of low-level IR that always end and print all that they compute.
import type { Block, Operand, Register, Routine, Unit } from '../../src/backend/lir.ts'

export const word = (value): Operand => ({ kind: 'word', value: BigInt(value) })
export const symbol = (name, offset = 0): Operand => ({ kind: 'symbol', name, offset })

const words = [
  0,
  1,
  -1,
  2,
  3,
  7,
  -8,
  10,
  127,
  255,
  4095,
  4096,
  1000003,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  2n ** 63n - 1n,
  -(2n ** 63n),
]
const doubles = [0, -0, 1, -1.5, 0.1, 1e300, 3, Number.NaN, Number.POSITIVE_INFINITY]
const conditions = ['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'below', 'notBelow']
const MEMORY_WORDS = 6

export class RoutineBuilder {
  routine: Routine
  block: Block

  constructor(name, options = {}) {
    const defaults = { params: [], returns: 'word', registerCount: 0, stackBytes: 0, exported: false, tier: 'hot' }
    this.routine = { symbol: name, blocks: [], ...defaults, ...options }
    this.block = this.newBlock()
  }

  newBlock(cold = false) {
    const block = { id: this.routine.blocks.length, instructions: [], terminator: { op: 'unreachable' }, cold }
    this.routine.blocks.push(block)
    return block
  }

  register(registerClass = 'word'): Register {
    return { kind: 'register', id: this.routine.registerCount++, class: registerClass }
  }

  emit(instruction) {
    this.block.instructions.push(instruction)
    return instruction.to
  }

  end(terminator, next?) {
    this.block.terminator = terminator
    this.block = next
    return this.routine
  }
}

class RandomRoutine extends RoutineBuilder {
  constructor(name, random, callees, size) {
    const stackBytes = 8 * MEMORY_WORDS + (random(8) === 0 ? 40_000 : 0)
    super(name, { stackBytes, returns: ['word', 'double', 'pair'][random(3)], tier: random(6) === 0 ? 'cold' : 'hot' })
    Object.assign(this, { random, callees, budget: size, pools: { word: [], double: [] } })
    for (let count = random(9); count > 0; count--) {
      this.routine.params.push(this.shaped(this.pick(['word', 'double', 'pair']), (kind) => this.variable(kind)))
    }
    for (const kind of ['word', 'double']) {
      for (let count = 2 + random(random(2) ? 4 : 28); count > 0; count--) {
        this.emit({ op: 'move', to: this.variable(kind), from: this.constant(kind) })
      }
    }
    for (let index = 0; index < MEMORY_WORDS; index++) {
      this.emit({ op: 'store', from: word(index), address: this.stackAddress(), offset: 8 * index, bytes: 8 })
    }
    while (this.budget > 0) this.statement(0)
    for (const kind of ['word', 'double']) for (const each of this.pools[kind]) if (random(4)) this.print(each)
    this.end({ op: 'return', value: this.shaped(this.routine.returns, (kind) => this.operand(kind)) })
  }

  pick = (choices) => choices[this.random(choices.length)]
  stackAddress = () => ({ kind: 'stack', offset: this.routine.stackBytes - 8 * MEMORY_WORDS })
  target = (kind = 'word') => this.pick(this.pools[kind])
  operand = (kind = 'word') => (this.random(4) ? this.target(kind) : this.constant(kind))
  constant = (kind) => (kind === 'word' ? word(this.pick(words)) : { kind, value: this.pick(doubles) })
  shaped = (shape, part) => (shape === 'pair' ? { kind: shape, bits: part('word'), tag: part('word') } : part(shape))
  print = (value) => this.emit({ op: 'call', target: `print_${value.class}`, args: [value] })
  compute = (op, left, right) => this.emit({ op, to: this.register(), left, right })

  variable(kind) {
    this.pools[kind].push(this.register(kind))
    return this.pools[kind].at(-1)
  }

  /** The constant itself, or a register that only ever holds it. */
  held(constant) {
    return this.random(2) ? constant : this.emit({ op: 'move', to: this.register(), from: constant })
  }

  comparison() {
    const kind = this.pick(['word', 'word', 'double'])
    const condition = this.pick(kind === 'word' ? conditions : conditions.slice(0, 6))
    return { condition, left: this.operand(kind), right: this.operand(kind) }
  }

  memory() {
    const bytes = this.pick([1, 4, 8])
    let address = this.pick([this.stackAddress(), symbol('table'), symbol('zeros', 8)])
    if (this.random(2)) address = this.compute('add', address, this.compute('and', this.operand(), word(8)))
    return { address, offset: 8 * this.random(MEMORY_WORDS - 1), bytes }
  }

  call(target, shapes, returns) {
    const args = shapes.map((shape) => this.shaped(shape, (kind) => this.operand(kind)))
    const to = this.shaped(returns, (kind) => this.target(kind))
    const isUsable = to.kind !== 'pair' || to.bits !== to.tag
    const isIndirect = isUsable && typeof target !== 'string' && this.random(3) === 0
    if (isIndirect) target = this.compute('add', target, word(0))
    const signature = { params: shapes, returns }
    this.emit({ op: 'call', target, args, signature, to: isIndirect || (isUsable && this.random(5)) ? to : undefined })
  }

  /** Runs a few statements from the start of each block, and then joins them. */
  fork(terminator, blocks, depth) {
    const after = this.newBlock()
    this.end(terminator)
    for (const block of blocks) {
      this.block = block
      for (let count = this.random(4); count > 0; count--) this.statement(depth + 1)
      this.end({ op: 'jump', target: after }, after)
    }
  }

  statement(depth) {
    this.budget--
    const choice = this.random(depth < 3 ? 22 : 17)
    if (choice >= 17) this.control(choice - 17, depth)
    else if (choice >= 9) this.effect(choice - 9, depth)
    else this.arithmetic(choice)
  }

  arithmetic(choice) {
    const to = this.target()
    const left = this.operand()
    const double = () => this.operand('double')
    if (choice < 3)
      this.emit({ op: this.pick(['add', 'sub', 'mul', 'and', 'or', 'xor']), to, left, right: this.operand() })
    else if (choice === 3) {
      const right = this.random(2) ? word(this.random(64)) : this.compute('and', this.operand(), word(63))
      this.emit({ op: this.pick(['shl', 'sar']), to, left, right })
    } else if (choice === 4) {
      const positive = () => this.compute('or', this.compute('and', this.operand(), word(0xffffff)), word(1))
      const right = this.random(3)
        ? this.held(word(this.pick(words.filter((each) => each && each !== -1))))
        : positive()
      this.emit({ op: this.pick(['div', 'rem']), to, left, right })
    } else if (choice === 5) {
      this.emit({
        op: this.pick(['fadd', 'fsub', 'fmul', 'fdiv']),
        to: this.target('double'),
        left: double(),
        right: double(),
      })
    } else if (choice === 6) this.emit({ op: 'compare', to, ...this.comparison() })
    else if (choice === 7) {
      const kind = this.pick(['word', 'double'])
      this.emit({ op: 'move', to: this.target(kind), from: this.operand(kind) })
    } else if (this.random(2))
      this.emit({ op: this.pick(['toDouble', 'bitcast']), to: this.target('double'), from: left })
    else this.emit({ op: 'bitcast', to, from: this.emit({ op: 'toDouble', to: this.register('double'), from: left }) })
  }

  effect(choice, depth) {
    if (choice === 0) this.emit({ op: 'store', from: this.operand(), ...this.memory() })
    else if (choice === 1) this.emit({ op: 'load', to: this.target(), ...this.memory() })
    else if (choice === 2) {
      const memory = this.memory()
      const loaded = this.emit({ op: 'load', to: this.register(), ...memory })
      const to = this.pick([loaded, this.register(), this.target()])
      this.emit({ op: this.pick(['add', 'sub']), to, left: loaded, right: word(1) })
      this.emit({ op: 'store', from: to, ...memory })
    } else if (choice === 3) this.print(this.target(this.pick(['word', 'double'])))
    else if (choice === 4) this.call('mix', ['word', 'pair', 'double', 'pair', 'pair', 'word', 'pair', 'word'], 'pair')
    else if (choice === 5) this.call(this.pick(['next_count', symbol('next_count')]), ['word'], 'word')
    else if (choice === 6)
      this.emit({ op: 'call', target: 'is_odd', args: [this.operand()], to: this.target(), returnsBool: true })
    else if (this.callees.length > 0 && depth < 2) {
      const { symbol: name, params, returns } = this.pick(this.callees)
      this.call(
        symbol(name),
        params.map((param) => param.class ?? 'pair'),
        returns,
      )
    }
  }

  control(choice, depth) {
    const [yes, no] = [this.newBlock(this.random(4) === 0), this.newBlock(this.random(4) === 0)]
    if (choice === 0 && this.random(3) === 0) {
      const left = this.emit({ op: 'move', to: this.target(), from: word(this.random(2)) })
      const test = this.newBlock()
      this.arithmetic(7)
      this.end({ op: 'jump', target: test }, test)
      this.fork({ op: 'branch', condition: this.pick(['eq', 'ne']), left, right: word(0), yes, no }, [yes, no], depth)
    } else if (choice === 0) this.fork({ op: 'branch', ...this.comparison(), yes, no }, [yes, no], depth)
    else if (choice === 1) {
      const left = this.emit({ op: 'load', to: this.register(), ...this.memory() })
      this.fork(
        { op: 'branch', condition: this.pick(conditions), left, right: word(this.random(5)), yes, no },
        [yes, no],
        depth,
      )
    } else if (choice === 2) {
      const to = this.register()
      yes.instructions.push({ op: 'move', to: this.target(), from: this.random(6) ? to : word(5) })
      const operation = { operator: this.pick(['add', 'sub', 'mul']), to, left: this.operand(), right: this.operand() }
      this.fork({ op: 'checked', ...operation, ok: yes, overflow: no }, [yes, no], depth)
    } else if (choice === 3) {
      const blocks = [yes, no, this.newBlock(), this.newBlock()]
      const values = this.random(2) ? words.map(BigInt) : [-2n, -1n, 0n, 1n, 2n, 3n, 5n, 6n]
      const cases = values.filter(() => this.random(4)).map((value) => ({ value, target: this.pick(blocks) }))
      const value = this.random(2) ? this.operand() : this.compute('rem', this.operand(), word(8))
      this.fork({ op: 'switch', value, cases, otherwise: no }, blocks, depth)
    } else {
      const turns = this.emit({ op: 'move', to: this.register(), from: word(0) })
      const header = this.newBlock()
      this.end({ op: 'jump', target: header }, header)
      this.end({ op: 'branch', condition: 'lt', left: turns, right: word(3), yes, no }, yes)
      for (let count = 1 + this.random(6); count > 0; count--) this.statement(depth + 1)
      this.emit({ op: 'add', to: turns, left: turns, right: word(1) })
      this.end({ op: 'jump', target: header }, no)
    }
  }
}

export function randomUnit(seed, routineCount, statements = 40): Unit {
  let state = seed * 2654435761 + 1
  const random = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * bound)
  }
  const routines = []
  const main = new RoutineBuilder('program', { exported: true })
  for (let index = 0; index < routineCount; index++) {
    const callees = routines.slice(index - (index % 3))
    const generated = new RandomRoutine(`routine${index}`, random, callees, 1 + random(statements))
    const { params, returns, symbol: name } = generated.routine
    const args = params.map((param) => generated.shaped(param.class ?? 'pair', generated.constant))
    const to = generated.shaped(returns, (kind) => main.register(kind))
    main.emit({ op: 'call', target: symbol(name), args, to })
    for (const part of returns === 'pair' ? [to.bits, to.tag] : [to]) {
      main.emit({ op: 'call', target: `print_${part.class}`, args: [part] })
    }
    routines.push(generated.routine)
  }
  routines.push(main.end({ op: 'return', value: word(0) }))
  const data = [
    { symbol: 'table', content: [1, -2n, { bytes: 'a"\\\0\xff?' }, 2n ** 63n], zeroWords: 4, linkage: 'local' },
    { symbol: 'zeros', content: [0], zeroWords: MEMORY_WORDS + 2, linkage: 'shared' },
  ]
  return { name: `random ${seed}`, files: [], routines, data }
}
