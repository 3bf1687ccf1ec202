import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { page } from './route.ts'

const server = createServer(async (request, response) => {
  try {
    const html = await page(new URL(request.url ?? '/', 'http://localhost'))
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' }).end(html)
  } catch (error) {
    console.error(error)
    response.writeHead(500).end()
  }
})

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`)
})
