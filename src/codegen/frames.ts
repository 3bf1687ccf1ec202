// Entering and leaving a function's frame. Warm code does it itself, as op_frame_enter() and op_frame_leave() would.

import { type Field, valueBytes } from '../backend/layouts.ts'
import type { Operand } from '../backend/lir.ts'
import { requiredCount } from '../ir/procedure.ts'
import { MIXED, REF, typeOf, UNDEF } from '../ir/type.ts'
import { frame, type Selector } from './select/selector.ts'
import { address, test, zero } from './writer.ts'

const [currentFrame, currentSite] = [address('current_frame'), address('current_site')]

/** `args` and `count` are zero in a version. */
export function enterFrame(code: Selector, own: Operand, context: Operand, args: Operand, count: Operand): void {
  code.reserve(0, code.layouts.of.Frame.bytes)
  const inRuntime = (): void => code.call('op_frame_enter', frame, own, context, args, count)
  if (code.analysis.tier !== 'warm') {
    inRuntime()
    return
  }
  const write = (field: Field, value: Operand): void => {
    const { offset, bytes } = code.layouts.fields[field]
    code.store(frame, offset, value, bytes as 4 | 8)
  }
  const overflow = code.block(true)
  code.require(test(frame, 'notBelow', code.loadPointer(address('stack_limit'))), overflow)
  const resume = code.current
  code.current = overflow
  code.call('stack_overflow')
  code.current = resume
  write('Frame.caller', code.loadPointer(currentFrame))
  write('Frame.call_site', code.loadPointer(currentSite))
  write('Frame.function', own)
  write('Frame.context', context)
  write('Frame.args', args)
  write('Frame.count', count)
  code.store(currentFrame, 0, frame, code.layouts.pointerBytes)
  code.store(currentSite, 0, zero, code.layouts.pointerBytes)
}

export function leaveFrame(code: Selector): void {
  const { version, graph } = code.analysis
  const inRuntime = (): void => code.call(version ? 'op_frame_leave_direct' : 'op_frame_leave', frame)
  const expected = requiredCount(graph.procedure)
  const unlink = (): void => {
    code.store(currentFrame, 0, code.read(frame, 'Frame.caller'), code.layouts.pointerBytes)
    code.store(currentSite, 0, code.read(frame, 'Frame.call_site'), code.layouts.pointerBytes)
  }
  if (!code.takesShortPaths) inRuntime()
  else if (version) unlink()
  else {
    code.attempt((bail) => {
      code.require(test(code.read(frame, 'Frame.count'), 'eq', expected), bail)
      unlink()
      for (let index = 0; index < expected; index++)
        code.release(code.loadPair(code.read(frame, 'Frame.args'), index * valueBytes), typeOf(MIXED | UNDEF | REF))
    }, inRuntime)
  }
}
