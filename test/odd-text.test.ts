// Paths, names and strings pass through commands, assembly, C and JavaScript, and must stay text in each.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the odd texts
import { readdirSync, readFileSync } from 'node:fs'
import { build } from 'esbuild'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import phpNative from '../dist/esbuild.js'
import { compile } from '../dist/index.js'
import { toBytes } from '../src/syntax/source.ts'
import { runFile, temporaryProject } from './helpers/index.ts'

const oddName = ' -x é $(touch made) `touch made` ; \' " %s ${1} * #\n.byte 0'
const oddText = '"\'`\\\n*/ ??/ ${made} </script> \0 \r\n#error\n.error "x" \xe2\x80\xa8 \xff'
const literal = (bytes: string) => `'${bytes.replace(/['\\]/g, '\\$&')}'`
const asBytes = (source: string) => Buffer.from(source, 'latin1')

test.each(['dev', 'release'] as const)('a %s build is the same bytes in a folder of any name', async (mode) => {
  const files = {
    'main.php': asBytes(`<?php require __DIR__ . ${literal(toBytes(`/${oddName}.php`))};
      $name = 'caf\xe9';
      echo $name($argc), new \xc3\x89t\xc3\xa9()->{${literal(oddText)}}, main(), exit_signal();`),
    [`${oddName}.php`]: asBytes(`<?php
      function caf\xe9($count) { for ($text = ''; $count--;) $text .= ${literal(oddText)}; return $text; }
      function main() { return basename(__FILE__); }
      function exit_signal() { return __LINE__; }
      class \xc3\x89t\xc3\xa9 { function __get($name) { return $name; } }`),
  }
  const [odd, plain] = [temporaryProject(files, oddName), temporaryProject(files)]
  const output = `${oddName}.out`
  await compile('main.php', { cwd: odd.root, mode, output })
  await compile('main.php', { cwd: plain.root, mode, output: 'program' })
  const { stdout } = await execa(odd.path(output), { encoding: 'latin1' })
  expect(stdout).toBe(`${oddText}${oddText}${toBytes(oddName)}.php7`)
  expect(readFileSync(odd.path(output)).equals(readFileSync(plain.path('program')))).toBe(true)
  expect(readdirSync(odd.root).sort()).toEqual([...Object.keys(files), output].sort())
})

test('a bundle and its declarations quote what they take from PHP', async () => {
  const entry = "it's `${é}`.php"
  const { root, path } = temporaryProject(
    {
      [entry]: `<?php
        enum Mark: string { case Odd = '"\\'\`*/\${x}\u2028'; }
        #[Native\\Export] function délete(Mark $class): Mark { return $class; }
        #[Native\\Export] function await(): string { return basename(__FILE__); }`,
    },
    oddName,
  )
  const plugins = [phpNative({ mode: 'dev' })]
  const stdin = { contents: `export * from ${JSON.stringify(`./${entry}?native`)}`, resolveDir: root }
  const settings = { bundle: true, platform: 'node', format: 'esm', logLevel: 'silent', plugins } as const
  await build({ ...settings, absWorkingDir: root, stdin, outfile: 'out.mjs' })
  const mark = '"\'`*/${x}\u2028'
  const script = `import * as php from './out.mjs'; console.log(await php.délete(process.argv[1]), await php.await())`
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script, mark], { cwd: root })
  expect(stdout).toBe(`${mark} ${entry}`)
  expect(readFileSync(path(`${entry}?native.d.ts`), 'utf8')).toContain(JSON.stringify(mark))
})

test('a source runs as people save it', async () => {
  const { path } = temporaryProject({
    'main.php': asBytes(
      '#!/usr/bin/env php\r\n<?php\r\nrequire "marked.php";\r\necho "caf\xe9\r\n", __LINE__ ?>\r\nend',
    ),
    'marked.php': asBytes('\xef\xbb\xbf<?php\r// A lone return ends this.\recho __LINE__;'),
  })
  const { stdout } = await runFile(path('main.php'))
  expect(stdout.toString('latin1')).toBe('\xef\xbb\xbf3caf\xe9\r\n5end')
})
