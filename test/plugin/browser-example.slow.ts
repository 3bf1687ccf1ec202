// examples/browser, as its user runs it.
import { readFileSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { describe, expect, onTestFinished, test } from 'vitest'
import { hasChromium, launchChromium, serveOutput } from '../helpers/browser.ts'
import { printedBy, stopAfterTest } from '../helpers/cli.ts'
import { hasParsedown, installedExample, installParsedown } from '../helpers/examples.ts'
import { hasWasmToolchain } from '../helpers/wasm.ts'
import { filesIn } from './project.ts'

const pcre2 = process.env.PCRE2_SOURCE
if (!pcre2) console.warn('Skipping the browser example: PCRE2_SOURCE must name an unpacked release of PCRE2.')

function browserExample() {
  const example = installedExample('browser')
  installParsedown(example)
  for (const name of ['vite.config.js', 'build-webpack.js', 'build-esbuild.js']) {
    const withSource = `phpNative({ librarySource: ${JSON.stringify([pcre2])},`
    example.write(name, readFileSync(example.path(name), 'utf8').replace('phpNative({', withSource))
  }
  return example
}

async function typeInto(url: string) {
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  page.setDefaultTimeout(300_000)
  await page.goto(url)
  await page.getByRole('heading', { name: 'Hello' }).waitFor()
  await page.getByLabel('Markdown').clear()
  await page.keyboard.type('# Café *b* <c>')
  await expect.poll(() => page.getByLabel('Preview').innerHTML()).toBe('<h1>Café <em>b</em> &lt;c&gt;</h1>')
  expect(await page.getByRole('status').textContent()).toBe('Words: 3')
  return page
}

describe.runIf(hasChromium && hasParsedown && hasWasmToolchain && pcre2)('the Markdown preview', () => {
  test('in the dev server follows saves, and shows an error in the overlay', async () => {
    const example = browserExample()
    const server = example.run('node', 'node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0')
    stopAfterTest(server)
    const printed = printedBy(server)
    const url = () => /http:\/\/\S+\//.exec(stripVTControlCharacters(printed()))?.[0]
    await expect.poll(url).toBeDefined()
    const page = await typeInto(url()!)

    const source = readFileSync(example.path('src/markdown.php'), 'utf8')
    example.write('src/markdown.php', source.replace('$html = ', '$html = = '))
    expect(await page.locator('vite-error-overlay .file').textContent()).toContain('markdown.php:15:13')
    example.write('src/markdown.php', source.replace('text($markdown)', "text('# Saved')"))
    await page.getByRole('heading', { name: 'Saved' }).waitFor()
    expect(await page.locator('vite-error-overlay').count()).toBe(0)
  })

  test.each(['build', 'build:webpack', 'build:esbuild'])('works after npm run %s', async (script) => {
    const example = browserExample()
    expect((await example.run('npm', 'run', script)).all).toMatch(/release, wasm32, .* gzipped\); the module is public/)
    const endings = filesIn(example.path('dist')).map((file) => file.split('.').at(-1))
    expect(endings.filter((ending) => ending !== 'txt').sort()).toEqual(['html', 'js', 'wasm'])
    const server = await serveOutput(example.root)
    onTestFinished(server.close)
    await typeInto(server.url)
  })
})
