import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { runFile, temporaryProject } from '../helpers/index.ts'
import { installed, projectOf } from './load.ts'
import { ship } from './ship.ts'

test('an embedded folder can be entered, locked, run from and added to', async () => {
  const project = temporaryProject({
    'main.php': String.raw`<?php
      chdir(__DIR__ . '/share');
      echo basename(getcwd()), file_get_contents('sub/../note.txt'), implode(' ', glob('*')), "\n";
      echo shell_exec('./run.sh one'), shell_exec('cat < note.txt');
      chdir('..');
      echo shell_exec('share/run.sh two'), shell_exec('sh ' . escapeshellarg(__DIR__ . '/share/run.sh') . ' three');
      proc_close(proc_open(['./run.sh', 'four'], [0 => ['file', 'share/note.txt', 'r']], $pipes, 'share'));
      $note = fopen('share/note.txt', 'r');
      printf("%o %d %d %d\n", fileperms('share/run.sh'), is_executable('share/run.sh'), flock($note, LOCK_SH), fstat($note)['size']);
      echo (int) is_writable('share/sub'), file_put_contents('share/sub/new.txt', 'new'), (int) @mkdir('share/sub');
      echo ' ', implode(' ', scandir('share/sub'));`,
    'share/note.txt': ' hello\n',
    'share/sub/1': '',
    'share/run.sh': '#!/bin/sh\necho "$1$(cat "$(dirname "$0")/note.txt")"',
  })
  chmodSync(project.path('share/run.sh'), 0o755)
  const { run } = await ship(project, { embed: ['share/**'] })
  const temporary = temporaryProject().root
  expect(await run([], { env: { TMPDIR: temporary } })).toBe(
    'share hello\nnote.txt run.sh sub\none hello\n hello\ntwo hello\nthree hello\nfour hello\n100755 1 1 7\n130 . .. 1 new.txt',
  )
  expect(readdirSync(temporary)).toEqual([])
})

test("a path may climb above the entry's folder and come down again by the names that it had", async () => {
  const project = temporaryProject({
    'acme/tool/cli/main.php': `<?php require __DIR__ . '/../../../start.php';`,
    'start.php': `<?php
      require __DIR__ . '/acme/tool/src/greet.php';
      require_once __DIR__ . '/acme/other.php';
      echo file_get_contents(__DIR__ . '/acme/tool/cli/name.txt'), (int) is_file(__DIR__ . '/acme/tool/absent.php');
      echo (int) is_file(__DIR__ . '/acme/../acme/other.php'), (int) is_dir(__DIR__ . '/acme');`,
    'acme/tool/src/greet.php': `<?php echo 'hello';`,
    'acme/other.php': `<?php echo ' there';`,
    'acme/tool/cli/name.txt': ' you ',
  })
  const { run } = await ship(project, { embed: ['acme/tool/cli/name.txt'] }, 'acme/tool/cli/main.php')
  expect(await run()).toBe('hello there you 010')
})

const changes = {
  'main.php': `<?php
    require __DIR__ . '/state.php';
    foreach ([__DIR__ . '/count.txt', __DIR__ . '/state.php'] as $file) {
      file_put_contents('new', '1');
      $done = [is_writable($file), @file_put_contents($file, '1'), @fopen($file, 'r+'), @copy('new', $file), @rename('new', $file)];
      echo implode(array_map(fn ($result) => (int) (bool) $result, $done)), ' ';
    }
    echo file_get_contents(__DIR__ . '/count.txt');`,
  'state.php': '<?php',
  'count.txt': '0',
}

test('a change to a carried file fails, except in a program that runs among its sources', async () => {
  const { run } = await ship(temporaryProject(changes), { embed: ['count.txt'] })
  expect(await run()).toBe('00000 00000 0')
  const options = { embed: ['count.txt'], env: { PHP_NATIVE_IN_PLACE: '1' } }
  expect(String((await runFile(temporaryProject(changes).path('main.php'), options)).stdout)).toBe('11111 11111 1')
})

test('an embedded database can be opened and attached, but not written', async () => {
  const project = temporaryProject({
    'make.php': `<?php (new PDO('sqlite:a.db'))->exec('pragma journal_mode = wal; create table t(n); insert into t values (7)');`,
    'main.php': `<?php
      $path = __DIR__ . '/a.db';
      $other = new PDO('sqlite::memory:');
      $other->exec("attach '$path' as a");
      foreach ([$other, new PDO("sqlite:file:$path?mode=ro"), $db = new PDO("sqlite:$path")] as $each) {
        echo $each->query('select n from t')->fetchColumn();
      }
      try { $db->exec('delete from t'); } catch (PDOException $error) { echo $error->errorInfo[2]; }`,
  })
  await runFile(project.path('make.php'))
  const { folder, run } = await ship(project, { embed: ['a.db'] })
  expect(await run()).toBe('777attempt to write a readonly database')
  expect(readdirSync(folder.path('bin'))).toEqual(['tool'])
})

const library = (name: string, body: string, sources: Record<string, string>, heading = '') => ({
  [`acme/${name.toLowerCase()}`]: {
    autoload: { 'psr-4': { [`${name}\\`]: 'src' } },
    sources: { 'src/Main.php': `<?php namespace ${name}; class Main ${heading} { ${body} }`, ...sources },
  },
})

test('a package finds its data however it computes the path', async () => {
  const packages = {
    ...library(
      'Setter',
      `private $root; function set($root) { $this->root = $root; return $this; } function root() { return $this->root; }
       function get($x) { return file_get_contents($this->set(realpath(__DIR__ . '/../'))->root() . "/lib/$x.txt"); }`,
      { 'lib/fr.txt': 'setter' },
    ),
    ...library(
      'Lines',
      `function get($x, $path = '') {
         if (empty($path)) $path = dirname(__DIR__) . DIRECTORY_SEPARATOR . 'language' . DIRECTORY_SEPARATOR;
         return file_exists($file = $path . 'lang-' . $x . '.php') ? trim(file($file)[1], '/') : 'English'; }`,
      { 'language/lang-fr.php': '<?php\n//lines' },
    ),
    ...library(
      'Parameter',
      `function load($base, $parts) { return @include(implode('/', [$base, ...$parts]) . '.php') ?: 'English'; }
       function get($x) { return $this->find(dirname(__DIR__), 'i18n', $x); }
       function find(...$parts) { return is_file($file = join('/', $parts) . '.php') ? require $file : 'English'; }`,
      { 'i18n/fr.php': '<?php return "parameter";' },
    ),
    ...library(
      'Bundle',
      `function get($x) { return file_get_contents(dirname((new \\ReflectionObject($this))->getFileName(), 2) . "/res/$x"); }`,
      { 'res/fr': 'bundle' },
    ),
    ...library('Heir', '', { 'res/fr': 'heir' }, 'extends \\Bundle\\Main'),
    ...library(
      'Plugins',
      `function get($x) {
         foreach (new \\DirectoryIterator(__DIR__ . '/Kind') as $file) {
           if ($file->isFile()) return constant(implode(chr(92), [__NAMESPACE__, 'Kind', $file->getBasename('.php')]) . '::A');
         } }`,
      { 'src/Kind/One.php': '<?php namespace Plugins\\Kind; class One { const A = "plugins"; }' },
    ),
    ...library(
      'Format',
      `const PATH = __DIR__ . '/../text/%s.json'; function get($x) { return file_get_contents(sprintf(self::PATH, $x)); }`,
      { 'text/fr.json': 'format', 'docs/left.txt': '' },
    ),
  }
  const project = projectOf({
    'composer.json': {},
    'main.php': String.raw`<?php
      require __DIR__ . '/vendor/autoload.php';
      $all = [new Setter\Main, new Lines\Main, new Parameter\Main, new Bundle\Main, new Heir\Main, new Plugins\Main, new Format\Main];
      foreach ($all as $each) echo $each->get($argv[1]), ' ';
      echo file_get_contents(__FILE__, offset: __COMPILER_HALT_OFFSET__);
      if ($argc > 2) @file(__DIR__ . $argv[2]);
      __halt_compiler();end`,
    ...installed(packages),
  })
  const { run } = await ship(project)
  expect(await run(['fr'])).toBe('setter lines parameter bundle heir plugins format end')
  expect(await run(['fr', '/vendor/acme/format/docs/left.txt'])).toMatch(/text of vendor.*left.txt.*--embed/)
})

const ordered = (probe: string) => ({
  'composer.json': { autoload: { 'psr-4': { 'App\\': 'src' } } },
  'main.php': String.raw`<?php
    $asked = fn ($name) => function ($class) use ($name) { echo "$name "; };
    spl_autoload_register($asked('early'), prepend: true);
    echo (int) class_exists(App\A::class), ' ';
    require __DIR__ . '/vendor/autoload.php';
    spl_autoload_register($asked('last'));
    spl_autoload_register($asked('first'), prepend: true);
    echo (int) class_exists(App\A::class), ' ', (int) class_exists('App\None'), ' ', get_parent_class(new Old_Main);
    ${probe}`,
  'src/A.php': '<?php namespace App; class A {}',
  'src/B.php': '<?php namespace App; class B {}',
  ...installed({
    'acme/old': {
      'include-path': ['lib/'],
      autoload: { 'psr-0': { Old_: 'lib/' } },
      sources: {
        'lib/Old/Main.php': '<?php require_once "Old/Base.php"; class Old_Main extends Old_Base {}',
        'lib/Old/Base.php': '<?php class Old_Base {}',
      },
    },
  }),
})
const order = 'early 0 first 1 first early last 0 first Old_Base'

test("the class map has the place of Composer's loader among the autoloaders", async () => {
  const { run } = await ship(projectOf(ordered('')))
  expect(await run()).toBe(order)
})

const classLoader = '/usr/share/php/Composer/Autoload/ClassLoader.php'

test.skipIf(!existsSync(classLoader))("a program that looks at the loader gets Composer's own", async () => {
  const probe = `$loader = spl_autoload_functions()[1][0];
    echo ' ', basename($loader->findFile('App' . chr(92) . 'B')), ' ', key($loader->getPrefixes());
    echo (int) ($loader === require __DIR__ . '/vendor/autoload.php');`
  const project = projectOf({ ...ordered(probe), 'vendor/composer/ClassLoader.php': readFileSync(classLoader) })
  expect(await (await ship(project)).run()).toBe(`${order} B.php Old_1`)
})

test.skipIf(!existsSync('/usr/share/php/Twig'))(
  'a relative path leads into a system folder, however it is made',
  async () => {
    const main = String.raw`<?php
    error_reporting(E_ALL & ~E_DEPRECATED);
    require 'Twig/Error/Error.php';
    require 'Twig/Error/' . ['Loader', 'Runtime'][$argc % 2] . 'Error.php';
    spl_autoload_register(fn ($class) => include strtr($class, '\\', '/') . '.php');
    echo new Twig\Source('code', 'name')->getName(), (int) class_exists(Twig\Error\RuntimeError::class, false);
    echo ' ', stream_resolve_include_path('Twig/Source.php'), ' ', count(get_included_files());`
    const { run } = await ship(projectOf({ 'main.php': main }))
    expect(await run()).toBe('name1 /usr/share/php/Twig/Source.php 4')
  },
)

test('a builtin that only PHP has says so, and Phar says that this is no archive', async () => {
  const body = String.raw`function get() {
    foreach ([fn () => new \SoapClient(null), fn () => bzopen('a', 'r'), fn () => SOAP_1_1, fn () => none()] as $use) {
      try { $use(); } catch (\Error $error) { echo (int) str_contains($error->getMessage(), 'php-native does not have'); }
    } }`
  const main = String.raw`<?php (new Lacking\Main)->get(); var_export(Phar::running());`
  const { run } = await ship(
    projectOf({ 'composer.json': {}, 'main.php': main, ...installed(library('Lacking', body, {})) }),
  )
  expect(await run()).toBe("1110''")
})

test("a package's own command starts without deprecations, and an own entry with them", async () => {
  const tool =
    '<?php echo error_reporting() & E_DEPRECATED; error_reporting(0); ini_restore("error_reporting"); echo " ", error_reporting();'
  const project = temporaryProject({
    'composer.json': '{}',
    'main.php': tool,
    ...installed({ 'acme/tool': { sources: { 'bin/tool.php': tool } } }),
  })
  const outputOf = async (entry: string) => String((await runFile(project.path(entry))).stdout)
  expect(await outputOf('vendor/acme/tool/bin/tool.php')).toBe('0 22527')
  expect(await outputOf('main.php')).toBe('8192 30719')
})
