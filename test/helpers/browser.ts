import { existsSync } from 'node:fs'
import type { AddressInfo } from 'node:net'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { preview } from 'vite'

const executablePath = process.env
  .PATH!.split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync)

export const hasChromium = executablePath !== undefined
if (!hasChromium) console.warn('Skipping the tests in a browser: there is no chromium on PATH.')

export const launchChromium = () => chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })

/** Serves a project's dist/. */
export async function serveOutput(root: string) {
  const server = await preview({ root, configFile: false, logLevel: 'silent', preview: { host: '127.0.0.1', port: 0 } })
  return { url: `http://127.0.0.1:${(server.httpServer.address() as AddressInfo).port}/`, close: () => server.close() }
}
