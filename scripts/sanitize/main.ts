// Runs programs under AddressSanitizer and UBSan, and counts leaks: by default the fixtures, and then the fuzzer of the
// runtime's parsers.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { globSync } from 'tinyglobby'
import { type Mode, resolveOptions } from '../../src/options.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { phpString } from '../../src/program/composer-autoload.ts'
import { casesIn, evenlySpread } from '../conformance/cases.ts'
import { readCase } from '../conformance/phpt.ts'

const usage = `Usage: npm run sanitize -- [options] [FILE.php | FOLDER...]
  FILE.php      programs to run, in their folders (default: the fixtures and the fuzzer)
  FOLDER        of .phpt cases
  --sample N    how many cases of each folder (default: all)
  --arg=WORD    an argument for the programs; may be repeated
  --stdin FILE  their input
  --mode MODE   dev or release (default: dev)
  --interpreted load each program at run time, instead of compiling it
  --seed N      of the fuzzer (default: 1)
  --inputs N    how many the fuzzer gives to each parser (default: 5000)`

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sample: { type: 'string', default: 'Infinity' },
    arg: { type: 'string', multiple: true, default: [] },
    stdin: { type: 'string' },
    mode: { type: 'string', default: 'dev' },
    interpreted: { type: 'boolean' },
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
const scratch = mkdtempSync(join(tmpdir(), 'php-native-sanitize-'))
const fuzzer = join(import.meta.dirname, 'parsers.php')
const fixtures = globSync('../../test/fixtures/**/*.out', { cwd: import.meta.dirname, absolute: true })
  .map((path) => path.replace(/\.out$/, '.php'))
  .sort()

function unpackCase(file: string): string {
  const program = join(scratch, basename(dirname(file)), basename(file, 't'))
  mkdirSync(dirname(program), { recursive: true })
  writeFileSync(program, readCase(file).source, 'latin1')
  return program
}

const programsAt = (path: string): string[] =>
  path.endsWith('.php') ? [resolve(path)] : evenlySpread(casesIn(path).sort(), Number(values.sample)).map(unpackCase)
const programs = positionals.length > 0 ? positionals.flatMap(programsAt) : [...fixtures, fuzzer]

// Without optimization the runtime compiles several times faster, and no faulty access is optimized away.
process.env.PHP_NATIVE_CFLAGS = '-O0 -g1 -fsanitize=address,undefined -DPHP_CHECKS -DPHP_PLAIN_MALLOC -DPHP_COUNT_LEAKS'
const compiler = createCompiler()

interface Run {
  /** With a last line if the program ended badly. */
  readonly stderr: string
  readonly ending: string
}

async function build(entry: string): Promise<string | undefined> {
  const options = resolveOptions({ cwd: dirname(entry) }, values.mode as Mode)
  return (await compiler.build({ entry, options, root: dirname(entry) })).executable
}

// An entry file abandons its variables at exit. Those of an included file stay reachable, so leaks are counted there.
const includer = join(scratch, 'main.php')
writeFileSync(includer, "<?php require getenv('PROGRAM');")
const interpreter = values.interpreted ? await build(includer) : undefined

async function run(entry: string, program: string): Promise<Run> {
  const executable = interpreter ?? (await build(entry))
  const isFuzzer = program === fuzzer
  if (!executable) return { stderr: isFuzzer ? 'runtime error: the build refused it' : '', ending: 'refused' }
  const { stderr, signal, status } = spawnSync(executable, isFuzzer ? [values.seed, values.inputs] : values.arg, {
    cwd: dirname(program),
    encoding: 'latin1',
    maxBuffer: Number.POSITIVE_INFINITY,
    input: values.stdin ? readFileSync(values.stdin) : '',
    stdio: ['pipe', isFuzzer ? 'inherit' : 'ignore', 'pipe'],
    env: {
      ...process.env,
      PROGRAM: program,
      PHP_NATIVE_ROOT: dirname(entry),
      PHP_NATIVE_DISPLAY_ERRORS: 'stdout',
      // LeakSanitizer needs ptrace, which containers often lack, and cannot see a lost object. The runtime counts.
      ASAN_OPTIONS: 'allocator_may_return_null=1:detect_leaks=0',
      UBSAN_OPTIONS: 'print_stacktrace=1',
    },
  })
  const ending = signal ?? `status ${status}`
  return { ending, stderr: signal || (isFuzzer && status) ? `${stderr}\nruntime error: ended with ${ending}` : stderr }
}

function excerpt({ stderr }: Run, firstLine: RegExp): string {
  const lines = stderr.split('\n')
  const start = lines.findIndex((line) => firstLine.test(line))
  return start < 0 ? '' : lines.slice(start, start + REPORT_LINES).join('\n')
}

let [failures, leakedBlocks] = [0, 0]
for (const program of programs) {
  writeFileSync(includer, `<?php require ${phpString(program)};`)
  const asEntry =
    program === fuzzer || interpreter ? '' : excerpt(await run(program, program), /Sanitizer|runtime error:/)
  const included = await run(includer, program)
  const report = asEntry || excerpt(included, /Sanitizer|runtime error:|is located/)
  leakedBlocks += Number(/Leaked blocks: (\d+)/.exec(included.stderr)?.[1] ?? 0)
  const name = relative(program.startsWith(scratch) ? scratch : '.', program)
  console.log(report ? `FAULT ${name}\n${report}` : `clean ${name} (${included.ending})`)
  if (report) failures++
}
rmSync(scratch, { recursive: true })
console.log(`${programs.length} programs, ${failures} with faults, ${leakedBlocks} blocks leaked`)
process.exitCode = failures > 0 ? 1 : 0
