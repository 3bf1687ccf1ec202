// The script of the thread in which Node runs an instance. Its first message is the module.
import { Instance, type Report, type Request } from './instance.ts'
import { Mailbox, type MailboxEnd } from './mailbox.ts'
import { nodeWasi } from './node-wasi.ts'
import { reportPosting } from './transfer.ts'

export interface WorkerData {
  readonly mailbox: MailboxEnd
  readonly executable: string
  readonly env: Record<string, string | undefined>
}

const { mailbox: end, executable, env } = process.getBuiltinModule('node:worker_threads').workerData as WorkerData
const wasi = nodeWasi(executable, env)

const mailbox = new Mailbox<WebAssembly.Module | Request, Report>(end, (message) => {
  if (message instanceof WebAssembly.Module) instance.instantiated = new WebAssembly.Instance(message, instance.imports)
  else instance.inbox = message
  instance.run()
})

function block(): Request {
  for (;;) {
    const request = mailbox.receive()
    if (request) return request as Request
  }
}

const instance: Instance = new Instance(wasi, (report) => mailbox.send(...reportPosting(report)), block)
