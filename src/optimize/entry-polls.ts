// A function polls on entry only so that recursion can be interrupted. Most cannot recurse, and need not pay for it.

import type { Analysis } from '../analysis/resolve.ts'
import type { Instruction } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'

const mayRecurse = (instruction: Instruction): boolean =>
  instruction.op === 'invoke'
    ? instruction.data.recursive || instruction.data.effects === Effect.Any
    : instruction.op === 'call' || instruction.op === 'callWithArray'

/** An inlined function leaves the polling to its host. */
export const isNeedlessPoll = ({ graph }: Analysis, poll: Instruction): boolean =>
  !!poll.site?.inlined || !graph.blocks.some(({ instructions }) => instructions.some(mayRecurse))
