import { execaSync } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Disk } from '../../src/program/disk.ts'
import { keys, load, messages, projectOf } from './load.ts'

const data = { 'data/a.txt': '', 'app.db': '', 'cache/.gitkeep': '', 'views/page.php': '<?php', '.env': '' }

test.each([
  [`is_file(__DIR__ . '/app.db');`, 'app.db'],
  [`new PDO('sqlite:' . __DIR__ . '/app.db');`, 'app.db'],
  [`new PDO(sprintf('sqlite:file:%s/app.db?mode=ro', __DIR__));`, 'app.db'],
  [`system('wc ' . __DIR__ . '/app.db ' . $argv[1]);`, 'app.db'],
  [`glob(__DIR__ . '/*.db');`, 'app.db'],
  [`glob(__DIR__ . '/data/*.{txt,md}', GLOB_BRACE);`, 'data/a.txt'],
  [`new DirectoryIterator(__DIR__ . '/data');`, 'data/a.txt'],
  [`@file(__DIR__ . "/data/$argv[1].txt");`, 'data/a.txt'],
  [`function at($base, $name) { return is_file("$base/$name"); } at(__DIR__, 'data/a.txt');`, 'data/a.txt'],
  [`chdir(__DIR__); is_file('.env');`, '.env'],
  [`is_dir(__DIR__ . '/cache');`, 'cache'],
  [`function show($folder, $name) { include $folder . $name; } show(__DIR__ . '/views/', $argv[1]);`, 'views/page.php'],
])('a file that would look absent is named: %s', (source, path) => {
  const files = { ...data, 'main.php': `<?php ${source}` }
  const missed = (options = {}) => messages(load(files, options)).filter((message) => message.includes('will not find'))
  expect(missed()).toEqual([`warning: The executable will not find "${path}"`])
  expect(missed({ external: [path] })).toEqual([])
})

test.each([`file_put_contents(__DIR__ . '/app.db', '');`, `is_file(__DIR__ . '/none.txt');`, `is_file('app.db');`])(
  'nothing is said of %s',
  (source) => expect(messages(load({ ...data, 'main.php': `<?php ${source}` }))).toEqual([]),
)

test.each([
  `glob(__DIR__ . '/src/Task/*.php');`,
  `$folder = __DIR__ . '/src/Task'; scandir($folder);`,
  `new RecursiveDirectoryIterator(__DIR__ . '/src');`,
  `function tasks($base) { return scandir($base . '/src/Task'); } tasks(__DIR__);`,
])('classes are found by listing their folder: %s', (source) => {
  const program = load({
    'composer.json': { autoload: { 'psr-4': { 'App\\': 'src' } } },
    'main.php': `<?php ${source}`,
    'src/Task/Pack.php': '<?php namespace App\\Task; class Pack {}',
  })
  expect([keys(program), messages(program)]).toEqual([['src/Task/Pack.php'], []])
})

test('reading the source that Reflection names gets a warning', () => {
  const files = { 'main.php': '<?php class A {} file((new ReflectionClass(A::class))->getFileName());' }
  expect(messages(load(files))).toEqual([expect.stringMatching(/^warning: .*text of "main.php"/)])
  expect(messages(load(files, { embed: ['main.php'] }))).toEqual([])
})

test('what git ignores is named when it is compiled in or embedded', () => {
  const project = projectOf(
    {
      '.gitignore': '*.local.*',
      'main.php': '<?php require __DIR__ . "/config/$argv[1].php";',
      'config/a.php': '<?php',
      'config/a.local.php': '<?php',
      'key.local.pem': '',
    },
    { embed: ['*.pem'] },
  )
  execaSync('git', ['init', '-q'], { cwd: project.root })
  expect(messages(project.load())).toEqual([
    'warning: The executable holds what git ignores: "config/a.local.php", "key.local.pem"',
  ])
})

test('literals are tried only against the base folders that have such an entry', () => {
  const parts = Array.from({ length: 20 }, (_, index) => `part${index}`)
  const literals = (part: string) => parts.map((other) => `'${part} ${other}'`).join()
  const project = projectOf({
    'main.php': `<?php ${parts.map((part) => `require __DIR__ . '/${part}/app.php';`).join('')} echo '/./Data/../a.txt';`,
    'part7/a.txt': '',
    ...Object.fromEntries(parts.map((part) => [`${part}/app.php`, `<?php var_dump(__DIR__, ${literals(part)});`])),
  })
  const exists = vi.spyOn(Disk.prototype, 'exists')
  onTestFinished(() => exists.mockRestore())
  expect(messages(project.load())).toEqual(['warning: The executable will not find "part7/a.txt"'])
  expect(exists.mock.calls.length).toBeLessThan(parts.length ** 2)
})
