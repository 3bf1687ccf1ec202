// What a browser build costs: the bytes to download, the time until a module has answered its first call, and the
// time from a save until the dev server has served the new module.
//
//   npm run bench:browser -- [PCRE2_SOURCE]
//
// The second module is that of examples/browser, and needs `composer install` there. PCRE2 comes from the
// libraries package, or else from the folder given.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { execaSync } from 'execa'
import { createServer } from 'vite'
import { packageRoot } from '../../src/paths.ts'
import { importBuilt, median, millisecondsOf, report, scratch } from './measure.ts'

const rounds = 9
const slugify = (limit: number): string => `<?php
#[Native\\Export]
function slugify(string $title): string
{
    return substr(strtolower(strtr($title, ' ', '-')), 0, ${limit});
}
`
const small = join(scratch, 'text.php')
const markdown = join(packageRoot, 'examples/browser/src/markdown.php')
const kilobytes = (file: string): number => Math.round(gzipSync(readFileSync(file), { level: 9 }).length / 1000)

/** In a new process each time, since V8 keeps what it has compiled. Nothing is fetched, so no network is measured. */
function timeToReady(script: string, module?: string): { milliseconds: number; text: string } {
  const code = `const [script, file] = process.argv.slice(1)
    const { $ready } = await import(script)
    const bytes = file && (await import('node:fs')).readFileSync(file)
    const [start, usage] = [performance.now(), process.cpuUsage()]
    await $ready(bytes && await WebAssembly.compile(bytes))
    const { user, system } = process.cpuUsage(usage)
    process.stdout.write(JSON.stringify([performance.now() - start, (user + system) / 1000]))`
  const words = ['--input-type=module', '-e', code, script, ...(module ? [module] : [])]
  const runs = Array.from({ length: rounds }, (): number[] => JSON.parse(execaSync(process.execPath, words).stdout))
  const [milliseconds, processor] = [0, 1].map((column) => median(runs.map((run) => run[column])))
  return { milliseconds, text: `${milliseconds.toFixed(1)} ms; ${processor.toFixed(1)} ms of processor time` }
}

async function measureModule(label: string, entry: string, name: string, kilobyteLimit: number): Promise<void> {
  const plugin = (await importBuilt('esbuild')).default({
    browser: [entry],
    target: 'wasm32',
    types: false,
    librarySource: process.argv.slice(2),
  })
  const stdin = {
    contents: `export { $ready, ${name} } from ${JSON.stringify(`${entry}?native`)}`,
    resolveDir: scratch,
  }
  const [forBrowser, forNode] = (['browser', 'node'] as const).map((platform) => ({
    platform,
    outfile: join(scratch, name, platform, 'main.mjs'),
  }))
  for (const output of [forBrowser, forNode]) {
    await build({ ...output, stdin, bundle: true, minify: true, format: 'esm', logLevel: 'error', plugins: [plugin] })
  }
  const folder = join(scratch, name, 'browser')
  const module = join(folder, readdirSync(folder).find((file) => file.endsWith('.wasm'))!)
  const [size, ready] = [kilobytes(module), timeToReady(forBrowser.outfile, module)]
  report(`${label}, gzipped`, `${size} KB, and ${kilobytes(forBrowser.outfile)} KB of JavaScript`, size < kilobyteLimit)
  report(`${label}, ready`, ready.text, ready.milliseconds < 20)
  report(`${label}, ready in a Node build`, timeToReady(forNode.outfile).text)
}

async function measureSave(): Promise<void> {
  const plugins = [(await importBuilt('vite')).default({ browser: [small], types: false })]
  const settings = { host: '127.0.0.1', port: 0 }
  const server = await createServer({ root: scratch, configFile: false, logLevel: 'error', plugins, server: settings })
  const get = (path: string) => fetch(new URL(path, server.resolvedUrls!.local[0]))
  const moduleUrl = async () => /\/@php-native\/[^"]+/.exec(await (await get('text.php?import&native')).text())![0]
  await server.listen()
  let url = await moduleUrl()
  async function save(): Promise<void> {
    const earlier = url
    // A number that no cache has seen.
    writeFileSync(small, slugify(Date.now()))
    while ((url = await moduleUrl()) === earlier) await sleep(10)
    await (await get(url)).arrayBuffer()
  }
  const times: number[] = []
  while (times.length < rounds) times.push(await sleep(300).then(() => millisecondsOf(save)))
  await server.close()
  report('a save, until it is served', `${Math.round(median(times))} ms`, median(times) < 2000)
}

writeFileSync(small, slugify(60))
await measureModule('one function', small, 'slugify', 60)
if (existsSync(join(markdown, '../../vendor'))) await measureModule('Parsedown', markdown, 'render', 400)
else console.error('Skipping Parsedown: run "composer install" in examples/browser.')
await measureSave()
