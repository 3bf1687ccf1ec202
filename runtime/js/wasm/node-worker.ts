// The script of the thread in which Node runs an instance, with the machine's files. Its first message is the module.
import { fs } from '../node.ts'
import { Instance, type Report, type Request, type Wasi } from './instance.ts'
import { Mailbox, type MailboxEnd } from './mailbox.ts'
import { reportPosting } from './transfer.ts'

export interface WorkerData {
  readonly mailbox: MailboxEnd
  readonly executable: string
  readonly env: Record<string, string | undefined>
}

const { mailbox: end, executable, env } = process.getBuiltinModule('node:worker_threads').workerData as WorkerData
const { WASI } = process.getBuiltinModule('node:wasi')
const stdin = fs.openSync(process.getBuiltinModule('node:os').devNull, 'r')
const wasi = new WASI({ version: 'preview1', args: [executable], env, preopens: { '/': '/' }, stdin })

// Node's WASI crashes if a garbage collection starts during one of V8's fast calls, and none is made through a proxy.
for (const [name, call] of Object.entries(wasi.wasiImport)) wasi.wasiImport[name] = new Proxy(call, {})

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

const instance: Instance = new Instance(wasi as Wasi, (report) => mailbox.send(...reportPosting(report)), block)
