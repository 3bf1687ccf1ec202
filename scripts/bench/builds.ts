// What building a project costs once the runtime is cached: a first dev build, a rebuild after one edit, and a first
// release build. It works on a copy in which every file is changed, so that none of them is in the cache.
//
//   npm run bench:builds -- ENTRY
import { randomUUID } from 'node:crypto'
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { type Mode, resolveOptions } from '../../src/options.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { median, millisecondsOf, scratch } from './measure.ts'

const [original] = process.argv.slice(2)
if (!original) throw new Error('Usage: npm run bench:builds -- ENTRY')
cpSync(dirname(original), scratch, { recursive: true, dereference: true })
const entry = join(scratch, basename(original))

function touch(path: string): void {
  writeFileSync(path, readFileSync(path, 'latin1').replace(/<\?php(?=\s)/, `$& /* ${randomUUID()} */`), 'latin1')
}

const build = (compiler: ReturnType<typeof createCompiler>, mode: Mode) =>
  compiler.build({ entry, options: resolveOptions({ mode }) })

const { inputs } = await build(createCompiler(), 'dev')
const sources = inputs.files.filter((path) => path.endsWith('.php') && path.startsWith(scratch))
sources.forEach(touch)
const compiler = createCompiler()
const first = await millisecondsOf(() => build(compiler, 'dev'))
const rebuilds: number[] = []
for (const path of sources.filter((_, index) => index % Math.ceil(sources.length / 9) === 0)) {
  touch(path)
  rebuilds.push(await millisecondsOf(() => build(compiler, 'dev')))
}
let executable = ''
const release = await millisecondsOf(async () => {
  executable = (await build(createCompiler(), 'release')).executable!
})

console.log(`first dev build:  ${(first / 1000).toFixed(1)} s for ${sources.length} files`)
console.log(`after one edit:   ${(median(rebuilds) / 1000).toFixed(2)} s`)
console.log(`release build:    ${(release / 1000).toFixed(0)} s, ${(statSync(executable).size / 1e6).toFixed(1)} MB`)
console.log(`compiler memory:  ${(process.resourceUsage().maxRSS / 1000).toFixed(0)} MB`)
