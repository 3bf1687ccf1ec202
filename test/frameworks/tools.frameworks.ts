// Test runners, runtimes, publishing and deploying, each set up as docs/frameworks.md says.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packageRoot } from '../../src/paths.ts'
import { binariesIn } from '../plugin/project.ts'
import { answer, call, documented, hasNode, installed, stock, workspace } from './project.ts'

const program = {
  'stock.php': stock,
  'main.js': `import { stock } from './stock.php?native'\nconsole.log(await ${call})`,
}
const check = `test('stock', async () => expect(await ${call}).toBe('${answer}'))`
const isLinuxX64 = process.platform === 'linux' && process.arch === 'x64'

test('Node runs sources, and the package holds its manual', async () => {
  const project = await installed([], program)
  expect((await project.run`node --import unplugin-php-native/register main.js`).stdout).toBe(answer)
  expect(readdirSync(project.path('node_modules/unplugin-php-native/docs'))).toContain('frameworks.md')
})

test.each(['jest@29', 'jest@30'])('%s loads PHP in both kinds of module, and sees an edit', async (jest) => {
  const project = await installed([jest], {
    ...documented('Jest'),
    'stock.php': "<?php require __DIR__ . '/included.php';",
    'included.php': stock,
    'required/package.json': '{}',
    'required/stock.test.js': `const { stock } = require('../stock.php?native')\n${check}`,
    'imported.test.js': `import { stock } from './stock.php?native'\n${check}`,
  })
  const run = project.run({ env: { NODE_OPTIONS: '--experimental-vm-modules' }, reject: false })
  expect((await run`jest --runInBand`).stderr).toMatch(/Tests: +2 passed/)
  project.write('included.php', stock.replace('left', 'sold'))
  expect((await run`jest --runInBand`).stderr).toMatch(/tea sold.*Tests: +2 failed/s)
})

test('Bun runs sources and tests, bundles them, and exits by itself', async () => {
  const project = await installed(['bun@1'], {
    ...documented('Bun'),
    ...program,
    'stock.test.js': `import { stock } from './stock.php?native'\n${check}`,
  })
  const run = project.run({ timeout: 300_000 })
  expect((await run`bun main.js`).stdout).toBe(answer)
  expect((await run`bun test`).stderr).toContain('1 pass')
  await run`bun build.js`
  for (const name of ['stock.php', 'bunfig.toml']) project.remove(name)
  expect((await run`bun dist/main.js`).stdout).toBe(answer)
})

const library = {
  'src/stock.php': stock,
  'src/tool.php': "<?php echo basename($argv[0]), ' ', $argv[1];",
  // The second export's type has to be inferred from PHP's.
  'src/index.ts': `import { stock } from './stock.php?native'
    export { stock } from './stock.php?native'
    export const tea = () => ${call}`,
  'tsconfig.json': JSON.stringify({
    compilerOptions: { strict: true, module: 'preserve', target: 'es2022', types: ['unplugin-php-native/client'] },
  }),
}

/** Installs the project's own package elsewhere, and uses it from both kinds of module and from TypeScript. */
async function consumerOf(project: Awaited<ReturnType<typeof installed>>, moduleFile: string) {
  await project.run`npm pkg set files[0]=dist exports.import=./dist/${moduleFile} exports.require=./dist/index.cjs`
  const typed = `import { stock, tea } from 'shop'
    // @ts-expect-error
    stock(true, 1)
    // @ts-expect-error
    const count: Promise<number> = tea()`
  const consumer = workspace({ 'package.json': '{}', 'typed.mts': typed, 'typed.cts': typed })
  await consumer.run`npm install ${project.path((await project.run`npm pack --silent`).stdout)}`
  project.remove('')
  for (const load of ["import('shop')", "Promise.resolve(require('shop'))"]) {
    expect((await consumer.run`node -e ${`${load}.then(({ tea }) => tea()).then(console.log)`}`).stdout).toBe(answer)
  }
  await consumer.run`${join(packageRoot, 'node_modules/.bin/tsc')} typed.mts typed.cts --noEmit --strict --module nodenext`
  return consumer
}

test.runIf(isLinuxX64)('tsdown publishes true declarations, and a command for two machines', async () => {
  const project = await installed([hasNode(22) ? 'tsdown' : 'tsdown@0.21', 'typescript@6'], {
    ...documented('tsdown'),
    ...library,
  })
  await project.run`tsdown`
  await project.run`npm pkg set bin.shop=dist/bin/tool`
  const consumer = await consumerOf(project, 'index.mjs')
  expect((await consumer.run`shop ${'two words'}`).stdout).toBe('shop two words')
})

test.each(['', '--splitting'])('tsup %s publishes true declarations', async (flag) => {
  const project = await installed(['tsup@8', 'typescript@5'], { ...documented('tsup'), ...library })
  await project.run`tsup ${flag ? [flag] : []}`
  await consumerOf(project, 'index.js')
})

test('a file tracer finds the executable of a bundle, and nothing outside the project', async () => {
  const project = await installed(['@vercel/nft', 'esbuild', 'rolldown'], {
    'stock.php': stock,
    'main.js': "export { stock } from './stock.php?native'",
    'trace.js': `import { nodeFileTrace } from '@vercel/nft'
      import * as esbuild from 'esbuild'
      import * as rolldown from 'rolldown'
      import forEsbuild from 'unplugin-php-native/esbuild'
      import forRolldown from 'unplugin-php-native/rolldown'
      for (const format of ['esm', 'cjs']) {
        const [first, second] = ['first', 'second'].map((name) => \`\${name}/\${format}/main.\${format === 'esm' ? 'mjs' : 'cjs'}\`)
        const common = { platform: 'node', logLevel: 'silent' }
        await esbuild.build({ ...common, entryPoints: ['main.js'], bundle: true, minify: true, format, outfile: first, plugins: [forEsbuild()] })
        await rolldown.build({ ...common, input: 'main.js', output: { minify: true, format, file: second }, plugins: [forRolldown()] })
        console.log(...(await nodeFileTrace([first, second], { base: '/' })).fileList)
      }`,
  })
  const traced = (await project.run`node trace.js`).stdout.split(/\s/).map((file) => `/${file}`)
  const binaries = ['first', 'second'].flatMap((name) => binariesIn(project.path(name)))
  expect(binaries).toHaveLength(4)
  expect(traced).toEqual(expect.arrayContaining(binaries))
  expect(traced.filter((file) => !file.startsWith(project.root))).toEqual([])
})

test("the Dockerfile's second stage gets all that it needs", async () => {
  const { Dockerfile, ...files } = documented('Docker')
  const project = await installed(['vite'], { ...files, ...program })
  for (const [, command] of Dockerfile.matchAll(/^RUN (?:--\S+ )?(np[mx] .*)/gm)) await project.run`sh -c ${command}`
  const image = project.deploy(...[...Dockerfile.matchAll(/^COPY --from=build \/app\/(\S+)/gm)].map(([, path]) => path))
  const [command, ...words] = JSON.parse(/^CMD (.*)/m.exec(Dockerfile)![1])
  expect((await image.run(command, words)).stdout).toBe(answer)
  // It names no dynamic loader, so it needs nothing of the first stage's system.
  expect(readFileSync(binariesIn(image.root)[0], 'latin1').slice(0, 4096)).not.toContain('/ld-')
})

test.runIf(isLinuxX64)("Lambda's function is one file", async () => {
  const project = await installed(['esbuild'], {
    ...documented('AWS Lambda'),
    'stock.php': stock,
    'handler.js': `import { stock } from './stock.php?native'\nexport const handler = () => ${call}`,
  })
  await project.run`node build.js`
  const task = project.deploy('dist/index.mjs')
  const invoke = "import('./dist/index.mjs').then(({ handler }) => handler()).then(console.log)"
  expect((await task.run({ env: { TMPDIR: task.path('tmp') } })`node -e ${invoke}`).stdout).toBe(answer)
  expect(binariesIn(task.path('tmp'))).toHaveLength(1)
})
