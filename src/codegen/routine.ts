// Turns a graph into routines: entry and exit, control flow, the release of values when an exception passes, and the
// two halves of a generator.

import { mayThrow } from '../analysis/effects.ts'
import { applyTyping } from '../analysis/hints.ts'
import { findLiveBefore } from '../analysis/liveness.ts'
import type { Ownership } from '../analysis/ownership.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { valueBytes } from '../backend/layouts.ts'
import type * as lir from '../backend/lir.ts'
import { blocksReachedFrom } from '../backend/operands.ts'
import { findColdBlocks } from '../ir/graph.ts'
import type { Block, Instruction, InstructionOf, Site } from '../ir/ir.ts'
import { isBuiltin, isGenerator, isTraitMethod } from '../ir/procedure.ts'
import { FALSE, mayHoldIdentity, mixed, Tag, TRUE, tagOf } from '../ir/type.ts'
import { renumberGuards, type Speculation } from '../optimize/speculate.ts'
import { enterFrame, leaveFrame } from './frames.ts'
import { hasFrame, parameterRepresentations } from './select/calls.ts'
import { selectGuarded } from './select/guards.ts'
import { select } from './select/index.ts'
import { type EarlyRead, planEarlyReads, readEarly } from './select/loop-invariants.ts'
import { frame, Selector } from './select/selector.ts'
import { signatures } from './signatures.ts'
import type { Statics } from './statics.ts'
import { argumentOf, type Held, nothing, plain, type Representation, registersOf, representationOf } from './values.ts'
import { address, immediate, zero } from './writer.ts'

export interface RoutineRequest {
  readonly symbol: string
  readonly analysis: Analysis
  readonly ownership: Ownership
  readonly speculation: Speculation | undefined
  readonly statics: Statics
  readonly compact: boolean
  /** Mark where the code of each source position starts. */
  readonly positions: boolean
}

/** The runtime's fast paths that are about as short as a call of them. As C, warm code inlines no others. */
// biome-ignore format: a word list
const shortFastPaths: ReadonlySet<string> = new Set([
  'array_own', 'op_array_literal', 'op_is_text', 'op_cache_for_scope', 'op_stack_check_at', 'op_exception_take',
  'op_borrowed_list',
])

const inliningDepth = (site: Site | null): number =>
  site?.inlined ? Number(!isBuiltin(site.inlined)) + inliningDepth(site.parent) : 0

class RoutineWriter {
  readonly #request: RoutineRequest
  readonly #code: Selector
  #blocks: lir.Block[] = []
  /** Those that something jumps to, in the copy being written. */
  readonly #reached = new Set<Block>()
  readonly #lastSites = new Map<Block, Site>()
  /** For each guard, what is live before it and where the general copy takes over. */
  readonly #exits = new Map<Instruction, { readonly live: Instruction[]; target?: lir.Block }>()
  #earlyReads = new Map<Block, EarlyRead[]>()
  readonly #handedOver = new Set<Instruction>()
  /** Where the general copy holds its values; set while the optimistic one is written. */
  #generalPlaces: Held[] | undefined
  readonly #params: lir.Routine['params'] = []
  readonly #result: Representation
  readonly #framed: boolean
  /** Each releases one value and goes on to another, so that checks share their tails. */
  readonly #pads = new Map<string, lir.Block>()
  /** Where a generator continues, by state; and its slots. */
  readonly #resumptions: lir.Block[] = []
  readonly #slots: lir.Register
  readonly #slotCount: { kind: 'word'; value: bigint } = { kind: 'word', value: 0n }
  /** Blocks that run after a generator's first suspension. */
  readonly #resumed = new Set<Block>()
  #inResume = false
  #epilogue: { readonly block: lir.Block; readonly result: Held } | undefined

  constructor(request: RoutineRequest) {
    const { analysis, ownership, statics } = request
    const { version, graph } = analysis
    this.#request = request
    this.#code = new Selector(analysis, ownership, statics)
    this.#code.compact = request.compact
    this.#code.callsFastPaths = analysis.tier !== 'hot'
    this.#result = version ? representationOf(version.returnType) : 'pair'
    this.#framed = version ? hasFrame(version) : graph.procedure.node !== null
    this.#slots = this.#code.register()
  }

  get #function(): lir.Operand {
    const { procedure } = this.#request.analysis.graph
    return isTraitMethod(procedure)
      ? (this.#params[3] as lir.Register)
      : this.#code.statics.meta({ kind: 'function', procedure })
  }

  #enter(): void {
    const code = this.#code
    const { version, graph } = this.#request.analysis
    let args = [zero, zero]
    if (version) {
      const representations = parameterRepresentations(version)
      const received = version.parameterTypes.map((type, index) =>
        index === 0 && representations[0] === 'none' ? plain(zero, Tag.Int) : code.allocate(type),
      )
      ;[code.context, ...code.parameters] = received
      this.#params.push(
        ...(received.filter((_, index) => representations[index] !== 'none').map(argumentOf) as lir.Routine['params']),
      )
    } else {
      const registers = [code.register(), code.register(), code.register(), code.register()]
      const context = graph.blocks[0].instructions.find(({ op }) => op === 'context')
      this.#params.push(...registers)
      code.context = plain(registers[0], context ? tagOf(context.type)! : Tag.Int)
      args = registers.slice(1, 3)
    }
    if (this.#framed) enterFrame(code, this.#function, code.asWord(code.context), args[0], args[1])
    code.generator = code.register()
  }

  #leave(value: Held): void {
    const code = this.#code
    if (this.#inResume) code.end({ op: 'return' })
    else if (this.#framed && this.#request.analysis.tier !== 'hot') this.#leaveByEpilogue(value)
    else this.#return(value)
  }

  #return(value: Held): void {
    const code = this.#code
    const [returned] = code.represent(value, this.#result)
    if (this.#framed) leaveFrame(code)
    code.end({ op: 'return', value: returned })
  }

  /** Leaving a frame takes more code than a jump. */
  #leaveByEpilogue(value: Held): void {
    const code = this.#code
    const { compact, analysis } = this.#request
    if (!this.#epilogue) {
      const [resume, tookShortPaths, wasCompact] = [code.current, code.takesShortPaths, code.compact]
      this.#epilogue = { block: code.block(false), result: code.allocate(analysis.version?.returnType ?? mixed) }
      ;[code.current, code.takesShortPaths, code.compact] = [this.#epilogue.block, analysis.tier === 'warm', compact]
      this.#return(this.#epilogue.result)
      ;[code.current, code.takesShortPaths, code.compact] = [resume, tookShortPaths, wasCompact]
    }
    code.assign(this.#epilogue.result, value)
    code.end({ op: 'jump', target: this.#epilogue.block })
  }

  #padFor(live: readonly Instruction[]): lir.Block {
    const code = this.#code
    const resume = code.current
    const pad = (key: string, fill: () => void): lir.Block => {
      let block = this.#pads.get(key)
      if (!block) {
        this.#pads.set(key, (code.current = block = code.block(true)))
        fill()
      }
      return block
    }
    // The chain meets the newest value first, and PHP destroys the oldest first, so destructors wait for its end.
    const flushes = code.world.actual.destructors && live.filter(({ type }) => mayHoldIdentity(type)).length > 1
    const waits = (value: Instruction): boolean => flushes && mayHoldIdentity(value.type)
    let next = pad(`${this.#inResume} ${flushes}`, () => {
      if (flushes) code.callTyped(address('op_discard_deferred'), signatures.discardDeferred)
      this.#leave(nothing)
    })
    let depth = 0
    for (const value of live) {
      const after = next
      // What an inlined call made goes before what its caller made.
      const leavesCall = flushes && inliningDepth(value.site) > depth
      if (value.site) depth = inliningDepth(value.site)
      next = pad(`${after.id} ${value.id}`, () => {
        if (waits(value))
          code.callTyped(address('op_defer_discard'), signatures.deferDiscard, code.asPair(code.held(value)))
        else code.discard(code.held(value))
        if (leavesCall) code.callTyped(address('op_discard_deferred'), signatures.discardDeferred)
        code.jump(after)
      })
    }
    code.current = resume
    return next
  }

  /** Branches on whether the instruction threw. A callee without a frame is added to the trace here. */
  #branchOnThrow(guarded: Instruction, thrown: lir.Block, normal: lir.Block): void {
    const code = this.#code
    const unframed = guarded.op === 'invoke' && !hasFrame(guarded.data) ? guarded.data : undefined
    if (!unframed) {
      code.branch(code.hasThrown(guarded), thrown, normal, normal)
      return
    }
    code.branch(code.hasThrown(guarded), code.block(true), normal)
    code.call(
      'op_trace_add',
      code.statics.meta({ kind: 'function', procedure: unframed.procedure }),
      code.site(guarded),
    )
    code.jump(thrown, normal)
  }

  #suspend({ data: { owned, others } }: InstructionOf<'suspend'>): void {
    const code = this.#code
    const context = code.asWord(code.context)
    const first = !this.#inResume
    if (first) {
      const withArguments = this.#framed && !this.#request.analysis.version ? frame : zero
      const resume = address(`${this.#request.symbol}_resume`)
      code.move(
        code.generator as lir.Register,
        code.callForWord('op_generator_new', this.#function, context, resume, this.#slotCount, withArguments),
      )
      code.move(this.#slots, code.callForWord('op_generator_slots', code.generator))
    }
    // Owned values are saved whole, for the runtime to release or traverse; the rest as bare registers.
    const restores: [lir.Register, number][] = []
    const saved = new Set<lir.Operand>([context, code.generator])
    owned.forEach((value, index) => {
      const boxed = code.asPair(code.held(value))
      code.storePair(this.#slots, index * valueBytes, boxed)
      for (const [part, offset] of [
        [boxed.bits, 0],
        [boxed.tag, 8],
      ] as const) {
        if (part.kind === 'register' && !saved.has(part)) restores.push([part, index * valueBytes + offset])
        saved.add(part)
      }
    })
    let offset = owned.length * valueBytes
    for (const register of others.flatMap((value) => registersOf(code.held(value)))) {
      if (saved.has(register)) continue
      saved.add(register)
      code.store(this.#slots, offset, register)
      restores.push([register, offset])
      offset += 8
    }
    const slots = BigInt(Math.ceil(offset / valueBytes))
    if (slots > this.#slotCount.value) this.#slotCount.value = slots
    code.call('op_generator_suspend', code.generator, immediate(this.#resumptions.length), immediate(owned.length))
    this.#leave(plain(code.generator, Tag.Object))
    this.#inResume = true
    this.#resumptions.push((code.current = code.block()))
    for (const [to, from] of restores) code.add({ op: 'load', to, address: this.#slots, offset: from, bytes: 8 })
  }

  #phiOf(phi: Instruction): Held {
    const code = this.#code
    if (!code.held(phi)) code.define(phi, code.allocate(phi.type))
    return code.held(phi)
  }

  #jump(from: Block, to: Block): void {
    const code = this.#code
    const position = to.phis.length > 0 ? to.predecessors.indexOf(from) : 0
    const moves = to.phis
      .flatMap((phi) => code.movesInto(this.#phiOf(phi), code.held(phi.args[position])))
      .filter(([target, source]) => target !== source)
    // The phis take their values at once, so one that feeds another is read first.
    const targets = new Set<lir.Operand>(moves.map(([target]) => target))
    const sources = moves.map(([target, source]) => {
      if (!targets.has(source)) return source
      const copy = code.register(target.class)
      code.move(copy, source)
      return copy
    })
    moves.forEach(([target], index) => void code.move(target, sources[index]))
    code.jump(this.#target(to))
  }

  #target(block: Block): lir.Block {
    this.#reached.add(block)
    return this.#blocks[block.id]
  }

  #mayThrow(instruction: Instruction): boolean {
    const guard = this.#generalPlaces && this.#request.speculation?.guards.get(instruction)
    return !guard?.total && mayThrow(this.#request.analysis, guard?.narrowed ?? instruction)
  }

  /** The way from a guard that fails into the general copy. */
  #bailFor(guard: Instruction, general: Held[]): lir.Block {
    const code = this.#code
    const { live, target } = this.#exits.get(guard)!
    const [resume, bail] = [code.current, code.block(true)]
    code.current = bail
    for (const value of live) code.assign(general[value.id], code.held(value))
    code.jump(target!, resume)
    return bail
  }

  #define(instruction: Instruction, next: Instruction): void {
    const code = this.#code
    const exit = this.#exits.get(instruction)
    const general = this.#generalPlaces
    if (exit && !general) code.jump((exit.target = code.block()))
    let held =
      exit && general
        ? selectGuarded(
            code,
            instruction,
            this.#request.speculation!.guards.get(instruction)!,
            next,
            this.#bailFor(instruction, general),
          )
        : select(code, instruction, next)
    // What is handed over needs registers of its own to be put into.
    if (!general && this.#handedOver.has(instruction)) {
      const place = held.kind === 'pair' && instruction.type.tags !== 0 ? code.pair() : code.allocate(instruction.type)
      code.assign(place, held)
      held = place
    }
    if (instruction.id >= 0) code.define(instruction, held)
  }

  /** Gives its entry. */
  #writeCopy(): lir.Block {
    const code = this.#code
    const { graph } = this.#request.analysis
    this.#blocks = findColdBlocks(graph).map((cold) => code.block(cold))
    this.#pads.clear()
    this.#reached.clear()
    code.threw.clear()
    const entry = this.#target(graph.blocks[0])
    // Under optimistic types, some blocks are never reached and have no types to be written with.
    for (const waiting = new Set(graph.blocks); ; ) {
      const before = waiting.size
      for (const block of waiting) {
        if (this.#generalPlaces && !this.#reached.has(block)) continue
        waiting.delete(block)
        this.#writeBlock(block)
      }
      if (waiting.size === before) return entry
    }
  }

  #writeBody(): lir.Block {
    const { analysis, speculation } = this.#request
    if (!speculation) return this.#writeCopy()
    renumberGuards(speculation)
    for (const [guard, live] of findLiveBefore(analysis.graph, (instruction) => speculation.guards.has(instruction))) {
      this.#exits.set(guard, { live })
      for (const value of live) this.#handedOver.add(value)
    }
    this.#writeCopy()
    this.#generalPlaces = this.#code.places
    this.#code.places = []
    applyTyping(speculation.types)
    // A generator would have to save them.
    if (!isGenerator(analysis.graph.procedure)) this.#earlyReads = planEarlyReads(analysis.graph, speculation.guards)
    return this.#writeCopy()
  }

  #markPosition({ file, line, offset }: Site): void {
    const { source } = file!
    const { files } = this.#code.statics
    if (!files.includes(source.path)) files.push(source.path)
    this.#code.add({ op: 'position', file: files.indexOf(source.path), line, column: source.columnAt(offset) })
  }

  #writeInstruction(block: Block, instruction: Instruction, next: Instruction): void {
    const code = this.#code
    const { successors } = block
    const target = (position: number): lir.Block => this.#target(successors[position])
    switch (instruction.op) {
      case 'jump':
        this.#jump(block, successors[0])
        break
      case 'branch': {
        const [condition] = instruction.args
        if (condition.type.tags !== TRUE && condition.type.tags !== FALSE && condition.type.tags !== 0)
          code.branch(code.asTest(code.held(condition)), target(0), target(1))
        else if (condition.type.tags !== 0) code.jump(target(condition.type.tags === TRUE ? 0 : 1))
        break
      }
      case 'catch':
        if (this.#mayThrow(instruction.data)) this.#branchOnThrow(instruction.data, target(1), target(0))
        else code.jump(target(0))
        break
      case 'check':
        if (!this.#mayThrow(instruction.data.guarded)) break
        this.#branchOnThrow(instruction.data.guarded, this.#padFor(instruction.args), code.block())
        break
      case 'return':
        this.#leave(this.#result === 'pair' ? code.box(instruction.args[0]) : code.held(instruction.args[0]))
        break
      case 'unwind':
        this.#leave(nothing)
        break
      case 'unreachable':
        break
      case 'suspend':
        this.#suspend(instruction)
        break
      default:
        this.#define(instruction, next)
    }
  }

  #writeBlock(block: Block): void {
    const code = this.#code
    const { instructions, successors } = block
    code.current = this.#blocks[block.id]
    // Counts and moves have no site, and would be put on the line of whichever block was written before.
    let site = instructions.find(({ site }) => site?.file)?.site ?? this.#lastSites.get(block.predecessors[0])
    if (this.#request.positions && site) this.#markPosition(site)
    code.compact = this.#request.compact || (code.callsFastPaths && code.current.cold)
    code.takesShortPaths = this.#request.analysis.tier === 'warm' && !code.compact
    this.#inResume = this.#resumed.has(block)
    for (let position = 0; position < instructions.length; position++) {
      const instruction = instructions[position]
      if (this.#request.positions && instruction.site?.file && instruction.site !== site) {
        site = instruction.site
        this.#markPosition(instruction.site)
      }
      if (position === instructions.length - 1)
        for (const read of this.#earlyReads.get(block) ?? []) readEarly(code, read)
      this.#writeInstruction(block, instruction, instructions[position + 1])
    }
    if (site) this.#lastSites.set(block, site)
    if (this.#inResume) for (const successor of successors) this.#resumed.add(successor)
  }

  write(): lir.Routine[] {
    const code = this.#code
    const { symbol, analysis, compact } = this.#request
    code.statics.beginRoutine(symbol)
    this.#enter()
    const prologue = code.current
    prologue.terminator = { op: 'jump', target: this.#writeBody() }
    const returns = ({ none: 'void', bool: 'word', word: 'word', double: 'double', pair: 'pair' } as const)[
      this.#result
    ]
    const routine = (entry: lir.Block): Omit<lir.Routine, 'symbol' | 'params' | 'returns'> => ({
      blocks: [...blocksReachedFrom(entry)],
      registerCount: code.registerCount,
      stackBytes: code.stackBytes,
      signature: analysis.version ? undefined : signatures.entry,
      exported: !analysis.version,
      recursive: analysis.version?.recursive,
      // A dev build has no plan, and any of its code may run much.
      tier: analysis.tier === 'cold' && !compact ? 'warm' : analysis.tier,
      inlines: analysis.tier === 'hot' ? undefined : shortFastPaths,
    })
    if (!isGenerator(analysis.graph.procedure) || this.#resumptions.length === 0)
      return [{ symbol, params: this.#params, returns, ...routine(code.blocks[0]) }]
    const context = code.asWord(code.context)
    const [dispatch, state] = [code.block(false), code.register()]
    const cases = this.#resumptions.slice(1).map((target, index) => ({ value: BigInt(index + 1), target }))
    dispatch.terminator = { op: 'switch', value: state, cases, otherwise: this.#resumptions[0] }
    const params = [
      code.generator as lir.Register,
      context.kind === 'register' ? context : code.register(),
      state,
      this.#slots,
    ]
    return [
      { symbol, params: this.#params, returns, ...routine(code.blocks[0]) },
      {
        symbol: `${symbol}_resume`,
        params,
        returns: 'void',
        ...routine(dispatch),
        signature: signatures.resume,
        exported: true,
      },
    ]
  }
}

export const writeRoutines = (request: RoutineRequest): lir.Routine[] => new RoutineWriter(request).write()
