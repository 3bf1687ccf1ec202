import { describe, expect, test } from 'vitest'
import { keys, load, messages, projectOf } from './load.ts'

const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, '<?php']))

describe('includes', () => {
  test('paths fold through constants, imports, variables and later files', () => {
    const program = load({
      'main.php': `<?php namespace App; use const Paths\\LIB;
        require __DIR__ . '/paths.php';
        function later() { $name = 'c'; include_once ROOT . "/lib/$name.php"; }
        require LIB . DIRECTORY_SEPARATOR . 'a.php';
        foreach (['b'] as $each) require dirname(__FILE__) . "/lib/{$each}.php";`,
      'paths.php': `<?php namespace Paths; const LIB = __DIR__ . '/lib'; define('ROOT', __DIR__);`,
      ...empty('lib/a.php', 'lib/b.php', 'lib/c.php', 'lib/unused.php'),
    })
    expect(keys(program)).toEqual(['lib/a.php', 'lib/b.php', 'lib/c.php', 'paths.php'])
    expect(messages(program)).toEqual([])
  })

  test.each([
    [`strtr('a_b', ['a' => 'b', 'b' => 'a'])`, 'b_a'],
    [`strtr('ab_', ['a' => 'x', 'ab' => 'y'])`, 'y_'],
    [`substr('a_b_c', stripos('a_b_c', '_', 2))`, '_c'],
    [`substr('a_b_c', strpos('a_b_c', '_', -2))`, '_c'],
    [`substr('a_b_c', strrpos('a_b_c', '_', -3))`, '_b_c'],
    [`dirname('a/b/c', $argc + 1)`, 'a'],
  ])('%s can name %s', (expression, name) => {
    const program = load({
      'main.php': `<?php require __DIR__ . '/lib/' . ${expression} . '.php';`,
      ...empty(`lib/${name}.php`),
    })
    expect([keys(program), messages(program)]).toEqual([[`lib/${name}.php`], []])
  })

  test('a computed name under a known folder takes the files that fit, even if one does not parse', () => {
    const program = load({
      'main.php': `<?php require __DIR__ . '/lang/' . $argv[1] . '.php';`,
      'lang/broken.php': '<?php }',
      ...empty('lang/en.php', 'lang/fr.php', 'lang/notes.txt', 'other.php'),
    })
    expect(keys(program)).toEqual(['lang/en.php', 'lang/fr.php'])
    expect(program.diagnostics.map(({ code }) => code)).toEqual(['file-skipped'])
  })

  test('files found by glob, or handed to a function that includes them, are compiled in', () => {
    const program = load({
      'main.php': `<?php foreach (glob(__DIR__ . '/plugins/*.php') as $file) require $file;
        function render($view) { include $view; } render(__DIR__ . '/views/page.php');`,
      ...empty('plugins/a.php', 'views/page.php', 'views/other.php'),
    })
    expect(keys(program)).toEqual(['plugins/a.php', 'views/page.php'])
  })

  test('a missing file is an error only if it is certain to be required', () => {
    const source = `<?php require 'a.php'; include 'b.php'; if (is_file('c.php')) require 'c.php'; require $argv[1];`
    const project = projectOf({ 'main.php': source }, { interpreter: 'never' })
    expect(messages(project.load())).toEqual([
      'error: Cannot find "a.php"',
      'warning: Cannot find "b.php"',
      'warning: Cannot tell which file this includes',
    ])
    expect(project.load().inputs.missing).toContain(project.path('c.php'))
  })

  test('--include adds files, and says when it matches none', () => {
    const files = { 'main.php': '<?php require $argv[1];', ...empty('jobs/a.php') }
    expect(keys(load(files, { include: ['jobs/*.php'] }))).toEqual(['jobs/a.php'])
    expect(messages(load(files, { include: ['job/*.php'] }))).toEqual(["error: No file matches --include 'job/*.php'"])
  })
})

describe('autoload rules', () => {
  const classes = {
    'src/Shop/Cart.php': '<?php namespace App\\Shop; class Cart extends Base {}',
    'src/Shop/Base.php': '<?php namespace App\\Shop; class Base {}',
    'src/Shop/Unused.php': '<?php namespace App\\Shop; class Unused {}',
  }
  const rules = {
    'a prefix and a file_exists guard': `$base = __DIR__ . '/src/';
      spl_autoload_register(function ($class) use ($base) {
        $length = strlen('App\\\\');
        if (strncmp('App\\\\', $class, $length) !== 0) return;
        $file = $base . str_replace('\\\\', '/', substr($class, $length)) . '.php';
        if (file_exists($file)) require $file;
      });`,
    'a static class map': `spl_autoload_register(function ($class) {
        static $map = null;
        if ($map === null) $map = [
          'app\\\\shop\\\\cart' => '/src/Shop/Cart.php', 'app\\\\shop\\\\base' => '/src/Shop/Base.php',
          'app\\\\shop\\\\unused' => '/src/Shop/Unused.php'];
        $key = strtolower($class);
        if (isset($map[$key])) require __DIR__ . $map[$key];
      });`,
    'a static method and a helper': `class Loader {
        const FOLDERS = ['lib', 'src'];
        static function path($folder, $class) { $rest = substr($class, 4); return __DIR__ . "/$folder/" . strtr($rest, '\\\\', '/'); }
        static function load($class) {
          foreach (self::FOLDERS as $folder) if (is_file($file = self::path($folder, $class) . '.php')) return require $file;
        }
      }
      spl_autoload_register([Loader::class, 'load']);`,
    'a closure that does the including': `$load = fn ($class) => is_file($file = getenv($class)) && require $file;
      spl_autoload_register(fn ($class) => $load($class));`,
    'work that is too much to follow': `spl_autoload_register(function ($class) {
        $all = [${'1, '.repeat(25)}];
        foreach ($all as $a) foreach ($all as $b) foreach ($all as $c) foreach ($all as $d) $sum = $d;
        require __DIR__ . '/src/' . strtr(substr($class, 4), '\\\\', '/') . '.php';
      });`,
    'state that is set at run time': `class Loader {
        function __construct(private $folder) {}
        function load($class) { require $this->folder . preg_replace('/^App|\\\\\\\\/', '/', $class) . '.php'; }
      }
      $loader = new Loader(getenv('SOURCE'));
      spl_autoload_register([$loader, 'load']);`,
  }

  test.each(Object.entries(rules))('%s', (_name, rule) => {
    const program = load({ 'main.php': `<?php ${rule} new App\\Shop\\Cart;`, ...classes }, { interpreter: 'never' })
    expect([keys(program), messages(program)]).toEqual([['src/Shop/Base.php', 'src/Shop/Cart.php'], []])
  })

  test.each(Object.entries(rules).slice(0, 3))('%s knows what is left out, and follows a prefix', (_name, rule) => {
    expect(load({ 'main.php': `<?php ${rule} new App\\Shop\\Cart;`, ...classes }).leftOut.files).toEqual([
      'src/Shop/Unused.php',
    ])
    const computed = load({ 'main.php': `<?php ${rule} new ('App\\\\Shop\\\\' . $argv[1]);`, ...classes })
    expect(keys(computed)).toHaveLength(3)
  })
})

describe('own data files', () => {
  const files = { 'main.php': `<?php echo file_get_contents(__DIR__ . '/data/a.txt');`, 'data/a.txt': 'secret' }

  test('are never embedded unasked, and reading one that will be absent is refused', () => {
    const program = load(files)
    expect([program.embedded, messages(program)]).toEqual([[], ['error: The executable will not find "data/a.txt"']])
  })

  test('can be embedded, declared external, or left beside the executable', () => {
    expect(load(files, { embed: ['data/*'] }).embedded).toMatchObject([{ key: 'data/a.txt', content: 'secret' }])
    expect(messages(load(files, { external: ['data'] }))).toEqual([])
    const project = projectOf(files)
    expect(messages(project.load('main.php', project.root))).toEqual([])
  })
})
