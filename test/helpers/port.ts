import { once } from 'node:events'
import { createServer } from 'node:net'

/** For a server that cannot be told to choose its own. */
export async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return String(port)
}
