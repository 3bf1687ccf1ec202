// Runs one tool on many files with few processes started from here, since each start copies Node's page tables.
import { isWindows } from '../paths.ts'
import { type Command, inTurn, runTool } from './run.ts'

interface Job {
  readonly args: readonly string[]
  resolve(): void
  reject(error: unknown): void
}

const BATCH_SIZE = 32

export class Batch {
  private readonly purpose: string
  private readonly command: Command
  private readonly isMoreComing: () => boolean
  private waiting: Job[] = []
  private isWatching = false

  constructor(purpose: string, command: Command, isMoreComing: () => boolean) {
    this.purpose = purpose
    this.command = command
    this.isMoreComing = isMoreComing
  }

  /** Every job must have the same number of arguments. */
  run(args: readonly string[]): Promise<void> {
    // Windows has no xargs, and copies nothing to start a process.
    if (isWindows) return inTurn(async () => void (await runTool(this.purpose, [...this.command, ...args])))
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ args, resolve, reject }) === BATCH_SIZE) this.start(1)
      else if (!this.isWatching) this.startWhenComplete()
    })
  }

  private startWhenComplete(): void {
    this.isWatching = true
    setImmediate(() => {
      this.isWatching = false
      if (this.waiting.length === 0) return
      if (this.isMoreComing()) this.startWhenComplete()
      else this.start(inTurn.concurrency)
    })
  }

  private start(processes: number): void {
    const jobs = this.waiting
    this.waiting = []
    const { purpose, command } = this
    const { args } = jobs[0]
    const input = jobs.flatMap((job) => job.args).join('\0')
    const xargs = ['xargs', '-0', '-n', `${args.length}`, '-P', `${processes}`, ...command]
    const done = inTurn(() =>
      jobs.length === 1 ? runTool(purpose, [...command, ...args]) : runTool(purpose, xargs, { input }),
    )
    for (const { resolve, reject } of jobs) done.then(() => resolve(), reject)
  }
}
