import { mkdirSync, symlinkSync } from 'node:fs'
import { basename } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { resolveOptions } from '../../src/options.ts'
import { describeContents } from '../../src/program/contents.ts'
import { createProgramCache, loadProgram } from '../../src/program/load.ts'
import type { Program } from '../../src/program/program.ts'
import { toBytes } from '../../src/syntax/source.ts'
import { type InstalledPackage, installed, keys, load, messages, projectOf } from './load.ts'

const app = { autoload: { 'psr-4': { 'App\\': 'src/' } } }
const appClass = (name: string) => {
  const parts = `App/${name}`.split('/')
  const short = parts.pop()
  return { [`src/${name}.php`]: `<?php namespace ${parts.join('\\')}; class ${short} {}` }
}

/** A project whose entry uses the one class of its one package. */
const withLibrary = (body: string, extra: InstalledPackage = {}, options = {}) =>
  load(
    {
      'composer.json': {},
      'main.php': '<?php new Lib\\Tool;',
      'secret.txt': '',
      ...installed({
        'acme/lib': {
          autoload: { 'psr-4': { 'Lib\\': 'src' } },
          ...extra,
          sources: {
            'src/Tool.php': `<?php namespace Lib; class Tool { function f($x) { ${body} } }`,
            ...extra.sources,
          },
        },
      }),
    },
    options,
  )

test('PSR-4, PSR-0 and class maps are followed from the nearest composer.json, with no vendor folder', () => {
  const program = projectOf({
    'composer.json': {
      autoload: {
        'psr-4': { 'App\\': ['absent/', 'src/'] },
        'psr-0': { Old_: 'lib/' },
        classmap: ['maps/*/code'],
        'exclude-from-classmap': ['**/Fixtures/'],
      },
    },
    'bin/tool.php': '<?php new App\\A; new Old_Style_B; new Mapped; class_exists(Hidden::class);',
    'lib/Old/Style/B.php': '<?php class Old_Style_B {}',
    'maps/one/code/any.inc': '<?php class Mapped {}',
    'maps/one/code/Fixtures/x.php': '<?php class Hidden {}',
    ...appClass('A'),
    ...appClass('Unused'),
  }).load('bin/tool.php')
  expect([...program.classMap].map(([name, file]) => `${name} ${file.key}`)).toEqual([
    'app\\a ../src/A.php',
    'old_style_b ../lib/Old/Style/B.php',
    'mapped ../maps/one/code/any.inc',
  ])
  expect(program.leftOut.classes).toContain('app\\unused')
  expect(program.leftOut.classes).not.toContain('hidden')
})

test.each([
  ['a table of strings', `$table = ['a' => 'App\\\\Jobs\\\\Mail']; new $table[$argv[1]];`, ['Mail']],
  ['a serialized object', `unserialize('O:13:"App\\\\Jobs\\\\Mail":0:{}');`, ['Mail']],
  ['a static callable', `call_user_func('App\\\\Jobs\\\\Mail::run');`, ['Mail']],
  [
    'a concatenated prefix',
    `namespace App; new (__NAMESPACE__ . '\\\\Jobs\\\\' . $argv[1]);`,
    ['Mail', 'SyncJob', 'Table_CH'],
  ],
  ['an interpolated name', `$name = "App\\\\Jobs\\\\{$argv[1]}Job"; new $name;`, ['SyncJob']],
  ['sprintf', `new (sprintf('App\\\\Jobs\\\\%s', $argv[1]));`, ['Mail', 'SyncJob', 'Table_CH']],
  [
    'a prefix passed on',
    `function make($p, $n) { return new ($p . $n); } make('App\\\\Jobs\\\\', $argv[1]);`,
    ['Mail', 'SyncJob', 'Table_CH'],
  ],
  [
    'the start of a name, passed on',
    `namespace App; function make($n, $p = __NAMESPACE__ . '\\Jobs\\Table_') { return new ($p . $n); } make($argv[1]);`,
    ['Table_CH'],
  ],
  ['a prefix that is only compared', `str_starts_with($argv[1], 'App\\\\');`, []],
])('classes named by %s', (_name, source, expected) => {
  const classes = Object.assign({}, ...['Jobs/Mail', 'Jobs/SyncJob', 'Jobs/Table_CH', 'Other'].map(appClass))
  const program = load({ 'composer.json': app, 'main.php': `<?php ${source}`, ...classes })
  expect(keys(program)).toEqual(expected.map((name) => `src/Jobs/${name}.php`))
})

test('files run in dependency order: where the autoloader is required, or else before the entry', () => {
  const withFile = (require = {}) => ({ require, autoload: { files: ['f.php'] }, sources: { 'f.php': '<?php' } })
  const files = {
    'composer.json': { config: { 'vendor-dir': 'deps' }, autoload: { files: ['f.php'] } },
    'f.php': '<?php',
    ...installed({ 'a/top': withFile({ 'z/base': '*' }), 'z/base': withFile() }, 'deps'),
  }
  const [bootstrap] = load({ ...files, 'main.php': '<?php' }).preloads
  expect(bootstrap.source.text.match(/\/.*php/g)).toEqual(['/z/base/f.php', '/a/top/f.php', '/../f.php'])
  const explicit = load({ ...files, 'main.php': `<?php require __DIR__ . '/deps/autoload.php';` })
  expect([explicit.preloads, keys(explicit)]).toEqual([
    [],
    ['deps/a/top/f.php', 'deps/autoload.php', 'deps/z/base/f.php', 'f.php'],
  ])
})

test("Composer's loader is compiled in only for a program that can see it", () => {
  const start = (source: string) => {
    const loader = {
      'vendor/autoload.php': 'on disk',
      'vendor/composer/ClassLoader.php': '<?php namespace Composer\\Autoload; class ClassLoader {}',
    }
    const program = load({ 'composer.json': {}, 'main.php': `<?php ${source}`, ...installed({}), ...loader })
    expect(program.files.map(({ source }) => source.text)).not.toContain('on disk')
    return { hasLoader: keys(program).includes('vendor/composer/ClassLoader.php'), preloads: program.preloads }
  }
  const path = `__DIR__ . '/vendor/autoload.php'`
  expect(start(`if (is_file(${path})) require ${path};`)).toEqual({ hasLoader: false, preloads: [] })
  for (const source of [
    `$loader = require ${path};`,
    `require ${path}; spl_autoload_functions();`,
    `spl_autoload_register(function () { $loader = include ${path}; }); new A;`,
    `function load($file) { return require $file; } load(${path});`,
    `$loader = require getenv('HOME') . '/vendor/autoload.php';`,
  ]) {
    expect(start(source)).toEqual({ hasLoader: true, preloads: [] })
  }
})

test('autoload-dev applies to the root package, and not after --no-dev', () => {
  const build = (dev: boolean) =>
    load({
      'composer.json': { 'autoload-dev': app.autoload },
      'main.php': '<?php class_exists(App\\A::class); class_exists(Dev::class);',
      ...appClass('A'),
      ...installed(
        { 'a/b': { 'autoload-dev': { classmap: ['.'] }, sources: { 'Dev.php': '<?php class Dev {}' } } },
        'vendor',
        dev,
      ),
    })
  expect([keys(build(true)), keys(build(false))]).toEqual([['src/A.php'], []])
})

test('a symlinked package is compiled once, as own code', () => {
  const project = projectOf({
    'composer.json': {},
    'main.php': `<?php require_once __DIR__ . '/vendor/acme/linked/A.php'; new A;`,
    'packages/linked/A.php': '<?php class A {}',
    'vendor/acme/.keep': '',
    ...installed({ 'acme/linked': { autoload: { 'psr-4': { '': '' } }, sources: {} } }),
  })
  symlinkSync(project.path('packages/linked'), project.path('vendor/acme/linked'))
  const program = project.load()
  expect(program.classes('A').map(({ file }) => [file.key, file.origin])).toEqual([['packages/linked/A.php', 'own']])
  expect(keys(program)).toContain('vendor/acme/linked/A.php')
})

test.each([
  [{ 'composer.json': '{\n"a": 1,\n}' }, /^error: Cannot read composer.json: /],
  [{ 'composer.json': '\ufeff{}' }, /starts with a byte order mark/],
  [{ 'composer.json': Buffer.from('{"description": "café"}', 'latin1') }, /is not UTF-8/],
  [{ 'composer.json': { autoload: { files: 3 } } }, /"files" must be a path or a list of paths/],
  [{ 'composer.json': { autoload: { 'psr-4': { App: 'src' } } } }, /"App" must be followed by/],
  [{ 'composer.json': { autoload: { files: ['gone.php'] } } }, /lists "gone.php" under "files"/],
  [{ 'composer.json': { require: { 'a/b': '*' } } }, /requires a\/b, but nothing is installed in vendor/],
  [{ 'composer.json': { require: { 'a/b': '*' } }, ...installed({}) }, /requires a\/b, but it is not installed/],
  [
    {
      'composer.json': {},
      'composer.lock': { packages: [{ name: 'a/b', version: '2.0.0' }] },
      ...installed({ 'a/b': {} }),
    },
    /composer.lock has a\/b 2.0.0, but 1.0.0 is installed/,
  ],
])('a broken installation gets one message that names the cause: %#', (files, message) => {
  expect(messages(load({ ...files, 'main.php': '<?php' }))).toEqual([expect.stringMatching(message)])
})

test('a manifest may have CRLF line ends and accents', () => {
  const manifest = '{\r\n"autoload": {\r\n"psr-4": {"Été\\\\": "café"}}}\r\n'
  const files = { 'main.php': '<?php new Été\\Thé;', 'café/Thé.php': '<?php namespace Été; class Thé {}' }
  expect(keys(load({ 'composer.json': manifest, ...files }))).toContain(toBytes('café/Thé.php'))
})

test('a missing extension fails the build if the package can reach it, unless it is provided or accepted', () => {
  const require = { 'ext-soap': '*', 'ext-redis': '*', 'ext-json': '*' }
  const errors = (...args: Parameters<typeof withLibrary>) =>
    messages(withLibrary(...args)).filter((message) => message.startsWith('error'))
  const reaching = '$this->f(new \\SoapClient(null), new \\Redis);'
  expect(errors(reaching, { require })).toEqual([
    'error: acme/lib requires the soap extension, which compiled programs do not have',
    'error: acme/lib requires the redis extension, which compiled programs do not have',
  ])
  expect(errors(reaching, { require }, { ignoreExtension: ['soap', 'redis'] })).toEqual([])
  expect(errors(reaching, { require, provide: { 'ext-soap': '*', 'ext-redis': '*' } })).toEqual([])
  expect(errors('', { require })).toEqual([])
  const sources = { 'src/Driver.php': '<?php namespace Lib; class Driver extends \\SoapClient {}' }
  expect(errors('$this->f(Driver::class);', { require, sources })).toEqual([])
  expect(errors('new \\SoapClient(null); /* in a method that nothing calls */', { require })).toEqual([])
})

test('the unguarded gaps of a package give one warning, and each has its chain', () => {
  const body = `ftp_connect(''); eval($x); other_package(); if (function_exists('gmp_add')) gmp_mul(1, 2);`
  const program = withLibrary(body, {}, { interpreter: 'never' })
  expect(messages(program)).toEqual([
    'warning: acme/lib uses eval(), ftp_connect(), which compiled programs do not have',
  ])
  expect(describeContents(program)).toContain('  eval(), in acme/lib\n    main.php -> vendor/acme/lib/src/Tool.php:1\n')
})

test('a polyfill for something that the runtime has is not compiled in', () => {
  const body = `if (!function_exists('strlen')) new Shim; if (\\PHP_VERSION_ID < 80000) require __DIR__ . '/Shim.php';`
  const program = withLibrary(body, { sources: { 'src/Shim.php': '<?php namespace Lib; class Shim {}' } })
  expect(keys(program)).toEqual(['vendor/acme/lib/src/Tool.php'])
})

const carried = ({ embedded }: Program) =>
  embedded.map(({ key, content }) => key.replace('vendor/acme/lib/', '') + (content === undefined ? ' by name' : ''))

test("what a dependency names is embedded, and the rest of it by name, but none of the project's files", () => {
  const body = `$folder = __DIR__ . '/../data/'; file($folder . $x); file(__DIR__ . '/one.txt'); strlen(__DIR__);
    file(__DIR__ . '/../../../../secret.txt'); file(dirname(__DIR__, 4) . "/$x");`
  const sources = { 'data/a/b.txt': '', 'data/.hidden': '', 'src/one.txt': '', 'src/two.txt': '' }
  expect(carried(withLibrary(body, { sources }))).toEqual([
    'data/.hidden',
    'data/a/b.txt',
    'src/one.txt',
    'src/two.txt by name',
  ])
})

test('a dependency that keeps its folder as a base gets all but what its developers need', () => {
  const sources = { 'fonts/a.afm': '', VERSION: '', 'README.md': '', 'tests/a.json': '', '.env': '' }
  expect(carried(withLibrary('$this->root = dirname(__DIR__);', { sources }))).toEqual([
    '.env by name',
    'README.md by name',
    'VERSION',
    'fonts/a.afm',
    'tests/a.json by name',
  ])
  expect(carried(withLibrary('', { sources }))).toEqual([])
})

test('paths may start with a slash, and start above a target-dir', () => {
  const program = load({
    'composer.json': {},
    'main.php': '<?php new Slash\\A; new Old\\Part\\Wheel;',
    ...installed({
      'a/slash': {
        autoload: { 'psr-4': { 'Slash\\': '/src' }, files: ['/f.php'] },
        sources: { 'src/A.php': '<?php namespace Slash; class A {}', 'f.php': '<?php' },
      },
      'a/part': {
        'target-dir': 'Old/Part',
        'install-path': '../a/part/Old/Part',
        autoload: { 'psr-0': { 'Old\\Part\\': '' }, files: ['g.php', 'Old/Part/h.php'] },
        sources: { 'Old/Part/Wheel.php': '<?php', 'Old/Part/g.php': '<?php', 'Old/Part/h.php': '<?php' },
      },
    }),
  })
  expect(keys(program).map((key) => basename(key))).toEqual([
    'Wheel.php',
    'g.php',
    'h.php',
    'f.php',
    'A.php',
    'autoload.php.preload',
  ])
})

test('a vendor folder that COMPOSER_VENDOR_DIR placed is found, with the variable or without it', () => {
  const files = (vendor: string) => ({
    'composer.json': { require: { 'a/b': '*' } },
    'main.php': '<?php new B;',
    ...installed({ 'a/b': { autoload: { classmap: ['B.php'] }, sources: { 'B.php': '<?php class B {}' } } }, vendor),
  })
  const record = { 'lib/deps/composer/installed.php': `<?php return ['install_path' => __DIR__ . '/../../../'];` }
  expect(keys(load({ ...files('lib/deps'), ...record }))).toEqual(['lib/deps/a/b/B.php'])
  vi.stubEnv('COMPOSER_VENDOR_DIR', 'x/y/z')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(keys(load(files('x/y/z')))).toEqual(['x/y/z/a/b/B.php'])
})

test('the file of a class that only a string names is watched for, and then watched', () => {
  const project = projectOf({ 'composer.json': app, 'main.php': `<?php class_exists('App\\\\Extra');` })
  expect(project.load().inputs.missing).toContain(project.path('src/Extra.php'))
  project.write('src/Extra.php', '')
  expect(project.load().inputs.files).toContain(project.path('src/Extra.php'))
})

test("a dependency brings in neither the project's files nor another package's data", () => {
  const body = `require __DIR__ . '/../../../../secret.txt'; require __DIR__ . '/../../../../config.php';
    require __DIR__ . '/link.php'; require __DIR__ . "/$x.php"; new \\config; new Linked;
    file(__DIR__ . '/../../other/key.pem'); require __DIR__ . '/../../other/code.php';`
  const project = projectOf({
    'composer.json': {},
    'main.php': '<?php new Lib\\Tool;',
    'secret.txt': 'secret',
    'config.php': '<?php return "secret";',
    ...installed({
      'acme/lib': {
        autoload: { 'psr-4': { 'Lib\\': 'src', '': '../../..' } },
        sources: { 'src/Tool.php': `<?php namespace Lib; class Tool { function f($x) { ${body} } }` },
      },
      'acme/other': { sources: { 'key.pem': '', 'code.php': '<?php' } },
    }),
  })
  for (const name of ['link', 'Linked'])
    symlinkSync(project.path('secret.txt'), project.path(`vendor/acme/lib/src/${name}.php`))
  const program = project.load()
  expect(keys(program)).toEqual(['vendor/acme/lib/src/Tool.php', 'vendor/acme/other/code.php'])
  expect(program.embedded).toEqual([])
  expect(program.diagnostics.filter(({ code }) => code === 'file-outside-package')).toHaveLength(3)
})

test('a project file that a dependency asks for is refused under "files", and allowed by --include', () => {
  const listed = withLibrary('', { autoload: { files: ['../../../secret.txt'] } })
  expect(messages(listed)).toContainEqual(expect.stringMatching(/^error: acme.lib lists "secret.txt"/))
  const allowed = withLibrary(`require __DIR__ . '/../../../../secret.txt';`, {}, { include: ['secret.txt'] })
  expect(messages(allowed)).toEqual([])
})

test('builds for different systems share a cache, but not what was decided for one of them', () => {
  const tool = `<?php namespace Lib; class Tool { function f() { extension_loaded('pcntl') ? new Forks : new Serial; } }`
  const sources = {
    'Tool.php': tool,
    'Forks.php': '<?php namespace Lib; class Forks {}',
    'Serial.php': '<?php namespace Lib; class Serial {}',
  }
  const project = projectOf({
    'composer.json': {},
    'main.php': '<?php new Lib\\Tool; echo PHP_OS;',
    ...installed({ 'acme/lib': { autoload: { 'psr-4': { 'Lib\\': '' } }, sources } }),
  })
  const cache = createProgramCache()
  const seenBy = (target: 'linux-x86_64' | 'windows-x86_64') => {
    const program = loadProgram({ entry: project.path('main.php'), options: resolveOptions({ target }) }, cache)
    const system = program.builtins.constants.find(({ name }) => name === 'PHP_OS')
    return [keys(program).map((key) => basename(key)), system === program.constants('PHP_OS')[0]]
  }
  expect(seenBy('linux-x86_64')).toEqual([['Forks.php', 'Tool.php'], true])
  expect(seenBy('windows-x86_64')).toEqual([['Serial.php', 'Tool.php'], true])
})

test.each([
  ['$tool->locate($class);', false],
  ['$tool->read($path);', false],
  ['$tool->read($tool->locate($class));', true],
  ['$tool->later($tool->locate($class));', true],
  ['$tool->read(Lib\\find($class));', true],
])("dependencies' sources are embedded only if live code both finds and reads one: %s", (use, isEmbedded) => {
  const tool = `<?php namespace Lib;
    function find(\\ReflectionClass $class) { return $class->getFileName(); }
    class Tool {
      function locate(\\ReflectionClass $class) { return $class->getFileName(); }
      function read($path) { return file_get_contents($path); }
      function later($path) { return fn () => new \\SplFileObject($path); }
    }`
  const { embedded } = load({
    'composer.json': {},
    'main.php': `<?php $tool = new Lib\\Tool; ${use}`,
    ...installed({ 'acme/lib': { autoload: { 'psr-4': { 'Lib\\': '' } }, sources: { 'Tool.php': tool } } }),
  })
  expect(embedded.map(({ content }) => content)).toEqual(isEmbedded ? [tool] : [])
})

test('a class map finds a class however many folders come before it', () => {
  const project = projectOf({
    'composer.json': { autoload: { classmap: ['src'] } },
    'main.php': '<?php new Last;',
    'src/z/Last.php': '<?php class Last {}',
  })
  for (let number = 0; number < 5100; number++) mkdirSync(project.path(`src/${number}`))
  expect(keys(project.load())).toContain('src/z/Last.php')
})
