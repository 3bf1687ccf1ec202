import { readdirSync, renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { printedBy, runCli, stopAfterTest } from './helpers/cli.ts'
import { hasParsedown, installedExample, installParsedown, reportHeading } from './helpers/examples.ts'

test('vite: the moved output reports on a log, with the sources gone', async () => {
  const example = installedExample('vite')
  await example.run('npm', 'run', 'build')
  renameSync(example.path('dist'), example.path('deployed'))
  for (const name of ['php', 'src', 'composer.json', 'node_modules']) example.remove(name)
  const { stdout } = await example.run('node', 'deployed/main.js')
  expect(stdout).toContain(reportHeading)
  expect(stdout).toContain('GET /products/:id')
})

test('webpack: the bundle runs its helper', async () => {
  const example = installedExample('webpack')
  await example.run('npm', 'run', 'build')
  expect((await example.run('node', 'dist/main.cjs', 'é')).stdout).toBe(
    'page%5Bsize%5D=20&page%5Bdraft%5D=0&tags%5B0%5D=a+b&tags%5B1%5D=c%7Ed&title=%C3%A9',
  )
})

test('esbuild: the bundle calls a function', async () => {
  expect((await installedExample('esbuild').run('npm', 'run', 'build')).stdout).toContain('78498 primes')
})

test.skipIf(!hasParsedown)('markdown: the types check, and a route renders', async () => {
  const example = installedExample('markdown')
  expect((await runCli(example, ['types'])).exitCode).toBe(0)
  await example.run('tsc')

  installParsedown(example)
  await example.run('npm', 'run', 'build')
  expect(readdirSync(example.path('dist/assets'))).toHaveLength(1)

  const server = example.run('node', 'dist/server.js')
  stopAfterTest(server)
  const printed = printedBy(server)
  await expect.poll(printed).toContain('\n')
  const page = await (await fetch(`${printed().trim()}?text=${encodeURIComponent('# A *b* <c>')}`)).text()
  expect(page).toContain('<h1>A <em>b</em> &lt;c&gt;</h1>')
})
