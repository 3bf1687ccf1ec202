// What a command costs, as meter.c reports it.
import { join } from 'node:path'
import { execa } from 'execa'
import { scratch } from './measure.ts'

export interface Cost {
  readonly seconds: number
  /** On all cores, and with the processes that it waited for. */
  readonly processorSeconds: number
  /** The peak of the largest process. */
  readonly megabytes: number
}

export async function compileC(source: string, name: string): Promise<string> {
  await execa('cc', ['-O2', '-ffp-contract=off', source, '-o', join(scratch, name), '-lm'])
  return join(scratch, name)
}

const meter = await compileC(join(import.meta.dirname, 'meter.c'), 'meter')

export async function runMetered(command: readonly string[]): Promise<Cost & { stdout: string }> {
  const { stdout, stderr } = await execa(meter, command, { stripFinalNewline: false })
  const [seconds, processorSeconds, bytes] = stderr.trim().split(/\s/).slice(-3).map(Number)
  return { stdout, seconds, processorSeconds, megabytes: bytes / 1e6 }
}

/** The contestants take turns, so that noise hits them all. A wrong output fails. */
export async function bestCosts(
  name: string,
  commands: ReadonlyMap<string, readonly string[]>,
  expected: string,
  runs: number,
): Promise<Map<string, Cost>> {
  const best = new Map<string, Cost>()
  for (let round = 0; round < runs; round++) {
    for (const [who, command] of commands) {
      const { stdout, ...cost } = await runMetered(command)
      if (stdout !== expected) throw new Error(`${name}: ${who} printed a wrong result`)
      if (cost.seconds < (best.get(who)?.seconds ?? Infinity)) best.set(who, cost)
    }
  }
  return best
}
