// Runs folders of .phpt cases through one long-lived compiler, straight from its source.
import { existsSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import pLimit from 'p-limit'
import { type Mode, resolveOptions, type TargetName } from '../../src/options.ts'
import { packageRoot } from '../../src/paths.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { launcherFor } from '../emulator.ts'
import { casesIn, evenlySpread } from './cases.ts'
import { type Failure, runCase } from './run-case.ts'

const usage = `Usage: npm run conformance -- FOLDER_OR_CASE... [options]
  --filter REGEX   only cases whose SUITE/NAME matches
  --sample N       N evenly spread cases of each folder, always the same ones
  --failed         only cases that failed when they were last run
  --show           print where each failure first differs (- expected, + actual)
  --list           name each failure
  --mode MODE      dev (default) or release
  --target TARGET  build for another machine, and run under QEMU, Wine or WASI
  --library-prefix FOLDER  where that target's libraries are
  --library-source FOLDER  or the source of one
  --jobs N         cases at a time (default: 1)
  --min PERCENT    exit with 1 if fewer pass`

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    filter: { type: 'string', default: '' },
    sample: { type: 'string', default: 'Infinity' },
    failed: { type: 'boolean' },
    show: { type: 'boolean' },
    list: { type: 'boolean' },
    mode: { type: 'string', default: 'dev' },
    target: { type: 'string' },
    'library-prefix': { type: 'string', multiple: true },
    'library-source': { type: 'string', multiple: true },
    jobs: { type: 'string', default: '1' },
    min: { type: 'string', default: '0' },
  },
})
const [sample, jobs, floor] = [values.sample, values.jobs, values.min].map(Number)
if (positionals.length === 0 || !(sample >= 1 && jobs >= 1 && floor >= 0)) {
  console.error(usage)
  process.exit(2)
}
const options = resolveOptions({
  cwd: process.env.INIT_CWD,
  mode: values.mode as Mode,
  target: values.target as TargetName | undefined,
  libraryPrefix: values['library-prefix'],
  librarySource: values['library-source'],
})
if (!launcherFor(options.target)) {
  console.error(`Programs for ${options.target} cannot be run on this machine.`)
  process.exit(2)
}
const variant = [options.mode, options.target].filter(Boolean).join('-')
const keptFolder = join(realpathSync(tmpdir()), `conformance-${basename(packageRoot)}-${variant}`)
const nameOf = (file: string): string => `${basename(dirname(file))}/${basename(file, '.phpt')}`

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** One short printable line, without the folder that every path in it shares. */
function tidy(text: string): string {
  const short = text.replace(new RegExp(`${keptFolder}/[^/]+/[^/]+/[^ :(]*`, 'g'), 'FILE').replaceAll(packageRoot, '')
  return short.slice(0, 200).replace(/[^ -~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

const score = (passed: number, total: number): string =>
  `${passed}/${total} (${(Math.floor((1000 * passed) / total) / 10).toFixed(1)}%)`

function printCommonReasons(failures: readonly (Failure & { name: string })[]): void {
  const causeOf = ({ kind, reason }: Failure) => `${kind} ${tidy(reason).replace(/ in FILE.*/, '')}`.trim()
  const groups = [...groupBy(failures, causeOf)].sort(([, left], [, right]) => right.length - left.length)
  for (const [cause, members] of groups.slice(0, 20)) {
    console.log(`${String(members.length).padStart(5)} ${cause}  [${members[0].name}]`)
  }
}

const filter = new RegExp(values.filter)
const files = positionals
  .flatMap((path) => casesIn(resolve(process.env.INIT_CWD ?? '.', path)))
  .filter((file) => filter.test(nameOf(file)) && (!values.failed || existsSync(join(keptFolder, nameOf(file)))))
  .sort()
if (files.length === 0) {
  console.log('No case matches.')
  process.exit(values.failed ? 0 : 2)
}

const compiler = createCompiler()
const failures: (Failure & { name: string })[] = []
let total = 0
for (const [folder, members] of groupBy(files, dirname)) {
  const cases = evenlySpread(members, sample)
  const failedBefore = failures.length
  await pLimit(jobs).map(cases, async (file) => {
    const name = nameOf(file)
    const failure = await runCase(compiler, options, file, join(keptFolder, name))
    if (!failure) return
    failures.push({ ...failure, name })
    if (values.show || values.list) console.log(`FAIL ${name} (${failure.kind})`)
    if (values.show) for (const line of failure.details) console.log(`  ${tidy(line)}`)
  })
  total += cases.length
  console.log(`${basename(folder)}: ${score(cases.length - failures.length + failedBefore, cases.length)}`)
}
if (failures.length > 0) {
  if (!values.show) printCommonReasons(failures)
  console.log(`Each failure's source, binary, "expected" and "actual" are in ${keptFolder}/SUITE/NAME`)
}
console.log(`total: ${score(total - failures.length, total)}`)
process.exitCode = 100 * (total - failures.length) < floor * total ? 1 : 0
