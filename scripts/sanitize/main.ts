// Runs the fixtures, and then the fuzzer of the runtime's parsers, under AddressSanitizer and UBSan, and counts leaks.
import { spawnSync } from 'node:child_process'
import { dirname, join, relative, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { globSync } from 'tinyglobby'
import { compile } from '../../src/index.ts'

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

let [failures, leakedBlocks] = [0, 0]
for (const program of programs) {
  const { executable } = await compile(program, { mode: 'dev' })
  const cwd = dirname(resolve(program))
  const isFuzzer = relative(program, fuzzer) === ''
  const { stderr, signal, status } = spawnSync(executable!, isFuzzer ? [values.seed, values.inputs] : [], {
    cwd,
    encoding: 'latin1',
    stdio: ['ignore', isFuzzer ? 'inherit' : 'ignore', 'pipe'],
    env: {
      ...process.env,
      PHP_NATIVE_ROOT: cwd,
      PHP_NATIVE_DISPLAY_ERRORS: 'stdout',
      // LeakSanitizer needs ptrace, which containers often lack, and cannot see a lost object. The runtime counts.
      ASAN_OPTIONS: 'allocator_may_return_null=1:detect_leaks=0',
      UBSAN_OPTIONS: 'print_stacktrace=1',
    },
  })
  const lines = stderr.split('\n')
  const start = lines.findIndex((line) => /Sanitizer|runtime error:|is located/.test(line))
  leakedBlocks += Number(/Leaked blocks: (\d+)/.exec(stderr)?.[1] ?? 0)
  const isClean = start < 0 && !signal && !(isFuzzer && status)
  console.log(`${isClean ? 'clean' : (signal ?? 'FAULT')} ${relative('.', program)}`)
  if (start >= 0) console.log(lines.slice(start, start + REPORT_LINES).join('\n'))
  if (!isClean) failures++
}
console.log(`${programs.length} programs, ${failures} with faults, ${leakedBlocks} blocks leaked`)
process.exitCode = failures > 0 ? 1 : 0
