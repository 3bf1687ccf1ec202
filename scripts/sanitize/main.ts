// Runs the fixtures, and then the fuzzer of the runtime's parsers, under AddressSanitizer and UBSan, and counts leaks.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { globSync } from 'tinyglobby'
import { compile } from '../../src/index.ts'
import { phpString } from '../../src/program/composer-autoload.ts'

const usage = `Usage: npm run sanitize -- [options] [FILE.php...]
  FILE.php     programs to run (default: the fixtures and the fuzzer)
  --seed N     of the fuzzer (default: 1)
  --inputs N   how many the fuzzer gives to each parser (default: 5000)`

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    inputs: { type: 'string', default: '5000' },
    help: { type: 'boolean' },
  },
})
if (values.help) {
  console.log(usage)
  process.exit(0)
}

const REPORT_LINES = 40
const fuzzer = join(import.meta.dirname, 'parsers.php')
const fixtures = globSync('../../test/fixtures/**/*.out', { cwd: import.meta.dirname, absolute: true })
  .map((path) => path.replace(/\.out$/, '.php'))
  .sort()
const programs = positionals.length > 0 ? positionals : [...fixtures, fuzzer]

// Without optimization the runtime compiles several times faster, and no faulty access is optimized away.
process.env.PHP_NATIVE_CFLAGS = '-O0 -g1 -fsanitize=address,undefined -DPHP_PLAIN_MALLOC -DPHP_COUNT_LEAKS'

/** The program's stderr, with a last line if it ended badly. */
async function run(entry: string, program: string): Promise<string> {
  const { executable } = await compile(entry, { mode: 'dev' })
  const isFuzzer = program === fuzzer
  const { stderr, signal, status } = spawnSync(executable!, isFuzzer ? [values.seed, values.inputs] : [], {
    cwd: dirname(program),
    encoding: 'latin1',
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ['ignore', isFuzzer ? 'inherit' : 'ignore', 'pipe'],
    env: {
      ...process.env,
      PHP_NATIVE_ROOT: dirname(entry),
      PHP_NATIVE_DISPLAY_ERRORS: 'stdout',
      // LeakSanitizer needs ptrace, which containers often lack, and cannot see a lost object. The runtime counts.
      ASAN_OPTIONS: 'allocator_may_return_null=1:detect_leaks=0',
      UBSAN_OPTIONS: 'print_stacktrace=1',
    },
  })
  return signal || (isFuzzer && status) ? `${stderr}\nruntime error: ended with ${signal ?? status}` : stderr
}

function excerpt(stderr: string, firstLine: RegExp): string {
  const lines = stderr.split('\n')
  const start = lines.findIndex((line) => firstLine.test(line))
  return start < 0 ? '' : lines.slice(start, start + REPORT_LINES).join('\n')
}

// An entry file abandons its variables at exit. Those of an included file stay reachable, so leaks are counted there.
const includer = join(mkdtempSync(join(tmpdir(), 'php-native-sanitize-')), 'main.php')
let [failures, leakedBlocks] = [0, 0]
for (const program of programs.map((path) => resolve(path))) {
  writeFileSync(includer, `<?php require ${phpString(program)};`)
  const asEntry = program === fuzzer ? '' : await run(program, program)
  const asIncluded = await run(includer, program)
  const report =
    excerpt(asEntry, /Sanitizer|runtime error:/) || excerpt(asIncluded, /Sanitizer|runtime error:|is located/)
  leakedBlocks += Number(/Leaked blocks: (\d+)/.exec(asIncluded)?.[1] ?? 0)
  console.log(report ? `FAULT ${relative('.', program)}\n${report}` : `clean ${relative('.', program)}`)
  if (report) failures++
}
rmSync(dirname(includer), { recursive: true })
console.log(`${programs.length} programs, ${failures} with faults, ${leakedBlocks} blocks leaked`)
process.exitCode = failures > 0 ? 1 : 0
