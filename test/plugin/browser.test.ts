import { chmod } from 'node:fs/promises'
import { execa } from 'execa'
import { createServer } from 'vite'
import { expect, onTestFinished, test } from 'vitest'
import phpNative from '../../dist/vite.js'
import { hasChromium, launchChromium } from '../helpers/browser.ts'
import { fixtureProject, greeter } from './project.ts'

test.skipIf(!hasChromium)('the overlay shows a PHP error until it is fixed, then the binary downloads', async () => {
  const project = fixtureProject({
    'lib/Text/Greeter.php': '<?php\n$broken = ;\n',
    'index.html': '<script type="module" src="/src/main.js"></script>',
    'src/main.js': `import tool from './first/tool.php?native'
      document.body.append(Object.assign(document.createElement('a'), { href: tool, download: 'tool', text: 'Get' }))`,
  })
  const server = await createServer({
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    plugins: [phpNative()],
    server: { host: '127.0.0.1', port: 0 },
  })
  onTestFinished(() => server.close())
  await server.listen()
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  page.setDefaultTimeout(60_000)
  await page.goto(server.resolvedUrls!.local[0])

  const overlay = page.locator('vite-error-overlay')
  expect(await overlay.locator('.message-body').textContent()).toContain('syntax error')
  expect(await overlay.locator('.file').textContent()).toContain('Greeter.php:2:11')
  expect(await overlay.locator('.frame').textContent()).toContain('$broken = ;')

  project.write('lib/Text/Greeter.php', greeter('fixed'))
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Get', { exact: true }).click()])
  expect(await overlay.count()).toBe(0)
  await download.saveAs(project.path('tool'))
  await chmod(project.path('tool'), 0o755)
  expect((await execa(project.path('tool'))).stdout).toBe('fixed world')
})
