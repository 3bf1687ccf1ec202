// The bundler's side of the compiler's thread. One thread serves the whole process, so that every build shares its
// caches; it starts with the first job and keeps the process alive only while it has one.
import { join } from 'node:path'
import { SHARE_ENV, Worker } from 'node:worker_threads'
import type { Options } from '../options.ts'
import { distDirectory } from '../paths.ts'
import type { Job, JobResult, Reply } from './worker.ts'

interface PendingJob {
  readonly resolve: (result: JobResult) => void
  readonly reject: (error: Error) => void
  readonly onProgress: (message: string) => void
}

const pending = new Map<number, PendingJob>()
let worker: Worker | undefined
let nextId = 0

function receive(reply: Reply): void {
  const job = pending.get(reply.id)
  if ('progress' in reply) {
    job?.onProgress(reply.progress)
    return
  }
  pending.delete(reply.id)
  if (pending.size === 0) worker?.unref()
  if ('result' in reply) job?.resolve(reply.result)
  else job?.reject(new Error(reply.failure))
}

function startWorker(): Worker {
  // The bundler's Node flags, such as --input-type or a loader, are not meant for this thread.
  return new Worker(join(distDirectory, 'worker.js'), {
    env: SHARE_ENV,
    execArgv: [],
    resourceLimits: { stackSizeMb: 64, maxYoungGenerationSizeMb: 192 },
  })
    .on('message', receive)
    .on('error', (error) => {
      worker = undefined
      for (const job of pending.values()) job.reject(error)
      pending.clear()
    })
}

export function compileInThread(entry: string, options: Options, onProgress: PendingJob['onProgress']) {
  return new Promise<JobResult>((resolve, reject) => {
    const job: Job = { id: nextId++, entry, options }
    pending.set(job.id, { resolve, reject, onProgress })
    worker ??= startWorker()
    worker.ref()
    worker.postMessage(job)
  })
}
