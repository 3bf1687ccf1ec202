// What can break into a program's own course: a signal handler, a tick function or the time limit.

import { isFunctionLike, type Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { remember } from './collections.ts'
import type { Program, ProgramFile } from './program.ts'
import { calleeName, forEachDescendant, literalText, someChild } from './syntax-queries.ts'

export interface Interrupts {
  /** A handler can run between any two statements. */
  readonly signals: boolean
  readonly timeLimit: boolean
  /** Something can listen to `declare(ticks)`. */
  readonly ticks: boolean
}

const timeSetting = 'max_execution_time'
const isZero = (node: Node | undefined): boolean =>
  (node?.kind === 'Int' && node.value === 0n) || (node?.kind === 'String' && node.value === '0')

/** Most programs that name the time limit only read it, or lift it. */
function maySetTimeLimit(node: Node): boolean {
  if (node.kind === 'String') return node.value === timeSetting || lowerCase(node.value) === 'set_time_limit'
  if (node.kind === 'Call') {
    const [name, first, second] = [calleeName(node), node.args[0]?.value, node.args[1]?.value]
    if (name === 'set_time_limit') return !isZero(first)
    if ((name === 'ini_get' || name === 'function_exists') && literalText(first)) return false
    if (name === 'ini_set' && literalText(first) && isZero(second)) return false
  }
  return someChild(node, maySetTimeLimit)
}

const limitsTimeByFile = new WeakMap<ProgramFile, boolean>()

const limitsTime = (file: ProgramFile): boolean =>
  remember(
    limitsTimeByFile,
    file,
    () => /set_time_limit|max_execution_time/i.test(file.source.text) && maySetTimeLimit(file.script),
  )

export function interruptsOf({ builtins, files, loadsCode }: Program): Interrupts {
  const reaches = (wanted: string): boolean => builtins.functions.some(({ name }) => name === wanted)
  // A program that loads code has every builtin, and checks in each loop would slow all such programs.
  const isAsked = !loadsCode || files.some(({ source }) => /pcntl_async_signals/i.test(source.text))
  return {
    signals: isAsked && reaches('pcntl_signal') && reaches('pcntl_async_signals'),
    timeLimit: files.some(limitsTime),
    ticks: reaches('pcntl_signal') || reaches('register_tick_function'),
  }
}

const awaitsSignalByBody = new WeakMap<Node, boolean>()

function callsSignalFunction(node: Node): boolean {
  const name = node.kind === 'Call' && calleeName(node)
  const isInBody = (child: Node): boolean => !isFunctionLike(child) && callsSignalFunction(child)
  return name === 'pcntl_alarm' || name === 'pcntl_signal' || someChild(node, isInBody)
}

/** Whether a function, or a file outside its functions, sets an alarm or a handler. */
export const awaitsSignal = (body: Node): boolean => remember(awaitsSignalByBody, body, () => callsSignalFunction(body))

interface TickRange {
  readonly start: number
  readonly end: number
  readonly interval: number
}

const tickRangesByFile = new WeakMap<ProgramFile, TickRange[]>()

function findTickRanges({ source, script }: ProgramFile): TickRange[] {
  const ranges: TickRange[] = []
  if (!/\bticks\b/i.test(source.text)) return ranges
  forEachDescendant(script, (node) => {
    if (node.kind !== 'Declare') return
    for (const { name, value } of node.directives) {
      if (lowerCase(name) !== 'ticks' || !('value' in value)) continue
      const interval = Math.trunc(Number(value.value))
      // Without a block it holds from the statement itself to the end of the file, or of the block of another.
      const around = ranges.findLast(({ end }) => node.start < end)
      ranges.push(
        node.body
          ? { start: node.start + 1, end: node.end, interval }
          : { start: node.start, end: around?.end ?? Infinity, interval },
      )
    }
  })
  return ranges
}

/** How many statements make a tick at that offset in the file; zero outside `declare(ticks)`. */
export function tickInterval(file: ProgramFile, offset: number): number {
  const ranges = remember(tickRangesByFile, file, () => findTickRanges(file))
  return ranges.findLast(({ start, end }) => start <= offset && offset < end)?.interval || 0
}
