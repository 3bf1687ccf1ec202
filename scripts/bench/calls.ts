// Sequential calls of a small exported function: their rate beside starting PHP for each, and memory on both sides.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execaSync } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { findPhp, millisecondsOf, scratch } from './measure.ts'

const source = join(scratch, 'text.php')
writeFileSync(
  source,
  `<?php
#[Native\\Export]
function slugify(string $title, int $max = 60): string { return substr(strtolower(strtr($title, ' ', '-')), 0, $max); }
#[Native\\Export]
function processId(): int { return getmypid(); }
if (isset($argv[1])) echo slugify($argv[1]);
`,
)
const outfile = join(scratch, 'dist/text.mjs')
// In another process, so that the compiler's memory is not counted.
const buildScript = `import phpNative from 'unplugin-php-native/esbuild'
  import { build } from 'esbuild'
  await build({ ...JSON.parse(process.argv[1]), bundle: true, platform: 'node', format: 'esm', plugins: [phpNative()] })`
const paths = JSON.stringify({ entryPoints: [`${source}?native`], outfile })
execaSync(process.execPath, ['--input-type=module', '-e', buildScript, paths], { cwd: packageRoot })
const { slugify, processId } = await import(pathToFileURL(outfile).href)

const residentMegabytes = (id: number) =>
  (Number(execaSync('ps', ['-o', 'rss=', '-p', String(id)]).stdout) / 1000).toFixed(1)
const batch = 200_000
let rate = 0
for (let done = batch; done <= 1_000_000; done += batch) {
  const milliseconds = await millisecondsOf(async () => {
    for (let call = 0; call < batch; call++) await slugify(`Hello world ${call}`)
  })
  rate = Math.max(rate, (1000 * batch) / milliseconds)
  const memory = `Node ${residentMegabytes(process.pid)} MB, child ${residentMegabytes(await processId())} MB`
  console.log(`${done} calls: ${Math.round((1000 * batch) / milliseconds)} a second; ${memory}`)
}

const php = findPhp()
if (php) {
  const runs = 50
  const milliseconds = await millisecondsOf(() =>
    execaSync('sh', ['-c', `for _ in $(seq ${runs}); do "$0" "$1" Hello; done`, php, source]),
  )
  const phpRate = (1000 * runs) / milliseconds
  console.log(
    `php for each call: ${Math.round(phpRate)} a second; the best batch above is ${Math.round(rate / phpRate)}x that`,
  )
}
