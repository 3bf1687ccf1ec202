// The readers of what the compiler and its executables are given. Each must answer any input, and throws if it cannot.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { startRequest } from '../../runtime/js/call.ts'
import { Child } from '../../runtime/js/child.ts'
import { Decoder } from '../../runtime/js/results.ts'
import { headerSize, Kind } from '../../runtime/js/wire.ts'
import { renderPretty } from '../../src/diagnostics/index.ts'
import { documentedType, type TypeResolver } from '../../src/exports/doc-types.ts'
import { resolveOptions, type UserOptions } from '../../src/options.ts'
import { packageRoot } from '../../src/paths.ts'
import { createCompiler } from '../../src/pipeline.ts'

export interface Reader {
  /** Valid inputs, as byte strings. */
  readonly samples: readonly string[]
  /** Tells whether the input was accepted. */
  read(input: string): boolean | Promise<boolean>
  close?(): void
}

const compiler = createCompiler()

function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text, 'latin1')
  }
}

async function build(folder: string, files: Record<string, string>, options: UserOptions = { emit: 'asm' }) {
  write(folder, files)
  const entry = join(folder, 'main.php')
  const result = await compiler.build({ entry, options: resolveOptions({ cwd: folder, ...options }, 'dev') })
  renderPretty(result.diagnostics)
  return result
}

/** What is accepted is compiled all the way to assembly. */
function source(folder: string, paths: readonly string[]): Reader {
  const own = (): string[] => globSync('test/fixtures/**/*.php', { cwd: packageRoot, absolute: true }).sort()
  return {
    samples: (paths.length > 0 ? paths : own()).map((path) => readFileSync(path, 'latin1')),
    read: async (input) => (await build(folder, { 'main.php': input })).ok,
  }
}

function manifests(folder: string): Reader {
  const autoload = { 'psr-4': { 'App\\': ['src/'] }, 'psr-0': { Old_: 'src' }, classmap: ['src/*'], files: [] }
  const library = { name: 'a/b', version: 'dev-main', source: { reference: 'f' }, 'install-path': '../a/b', autoload }
  const root = { require: { 'a/b': '*', 'ext-json': '*' }, config: { 'vendor-dir': 'vendor' }, autoload }
  const valid = {
    'composer.json': JSON.stringify({ ...root, 'autoload-dev': { 'exclude-from-classmap': ['**/x'] } }),
    'composer.lock': JSON.stringify({ packages: [library], 'packages-dev': [] }),
    'vendor/composer/installed.json': JSON.stringify({
      packages: [{ ...library, replace: { 'c/d': '*' } }],
      dev: true,
    }),
  }
  write(folder, { 'main.php': '<?php new App\\A;', 'src/A.php': '<?php namespace App; class A {}', 'vendor/a/b/x': '' })
  return {
    samples: Object.values(valid),
    async read(input) {
      const accepts = async (name: string) => (await build(folder, { ...valid, [name]: input }, { emit: 'ast' })).ok
      const verdicts: boolean[] = []
      for (const name of Object.keys(valid)) verdicts.push(await accepts(name))
      return verdicts.includes(true)
    },
  }
}

const resolver: TypeResolver = {
  classType: () => ({ kind: 'mixed' }),
  callbackType: () => ({ kind: 'callback', index: 0 }),
  reversed: () => resolver,
  hasLooseLists: true,
}

const docTypes = (): Reader => ({
  samples: [
    "array{id: int, 'a b'?: list<?Point>, ...}",
    '(int|"x"|-1)[][]',
    'array<string, array{float, true}>|null',
    'callable(int $a, string=): iterable<int>',
  ],
  read(input) {
    const type = documentedType(`/** @return ${input} */`, 'return', undefined, resolver)
    // It goes into the generated module as JSON.
    return JSON.stringify(type) !== undefined
  },
})

const exported = `<?php
  final class Point { public int $y = 0; public function __construct(public float $x) {} }
  #[Native\\Export] function identity(mixed $value): mixed { return $value; }
  #[Native\\Export] function place(Point $point): Point { return $point; }`

/** Every message gets a reply, and the child lives on. */
async function channel(folder: string): Promise<Reader> {
  const { executable, exports } = await build(folder, { 'main.php': exported }, {})
  let answer: { resolve(reply: Uint8Array): void; reject(error: Error): void }
  let child: Child | undefined
  const start = (): Child =>
    new Child(
      { executable: executable! },
      {
        onMessage: (message) => answer.resolve(message),
        outputHook: () => undefined,
        onEnd: (error) => answer.reject(error),
      },
    )
  const values = [[null, true, false, -12, 1.5, 'text', new Date(0), { key: [[]] }], { x: 0.5, y: 2 }]
  const requests = values.map((value, index) =>
    startRequest(exports!, index, 0, 0).values([value], exports!.operations[index].parameters),
  )
  const proxies = { object: () => null, stream: () => null, self: null }
  return {
    // Without their kind, since only a call is answered.
    samples: requests.map(({ parts }) => Buffer.from(parts[0]).toString('latin1', headerSize + 1)),
    async read(input) {
      const message = Buffer.concat([Buffer.alloc(headerSize + 1, Kind.Call), Buffer.from(input, 'latin1')])
      child ??= start()
      const reply = await new Promise<Uint8Array>((resolve, reject) => {
        answer = { resolve, reject }
        child!.send([message])
      }).catch((error: unknown) => {
        child = undefined
        throw error
      })
      return new Decoder(reply, proxies).finish().kind === Kind.Return
    },
    close: () => child?.finish(),
  }
}

/** Each gets an empty folder, and the paths of any PHP files that were named as samples. */
export const readers: Record<string, (folder: string, paths: readonly string[]) => Reader | Promise<Reader>> = {
  source,
  manifests,
  docTypes,
  channel,
}
