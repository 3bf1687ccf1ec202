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
