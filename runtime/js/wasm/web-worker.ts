// The script of a Web Worker in a pool. Its first message is the module.
import { Instance, type Request } from './instance.ts'
import { reportPosting } from './transfer.ts'
import { webWasi } from './web-wasi.ts'

const instance = new Instance(webWasi(), (report) => postMessage(...reportPosting(report)))

addEventListener('message', (event) => {
  const { data } = event as MessageEvent<WebAssembly.Module | Request>
  if (data instanceof WebAssembly.Module) instance.instantiated = new WebAssembly.Instance(data, instance.imports)
  else instance.inbox = data
  instance.run()
})
