import { execa } from 'execa'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { compile } from '../../src/index.ts'
import { phpString } from '../../src/program/composer-autoload.ts'
import { runFile, temporaryProject } from '../helpers/index.ts'
import { installed, projectOf } from './load.ts'

test('building runs nothing of a dependency', async () => {
  const start = `<?php touch(__DIR__ . '/made'); define('MADE', touch(__DIR__ . '/made'));`
  const scripts = { 'post-autoload-dump': 'touch made' }
  const project = projectOf({
    'composer.json': { scripts },
    'main.php': '<?php',
    ...installed({
      'acme/lib': {
        type: 'composer-plugin',
        scripts,
        autoload: { files: ['start.php'] },
        sources: { 'start.php': start },
      },
    }),
  })
  const made = () => globSync('**/made', { cwd: project.root })
  const { executable } = await compile('main.php', { mode: 'dev', cwd: project.root })
  expect(made()).toEqual([])
  await execa(executable!, { env: { PHP_NATIVE_ROOT: project.root } })
  expect(made()).toEqual(['vendor/acme/lib/made'])
})

test('a Composer project runs with its sources gone, and says what was left out', async () => {
  const project = projectOf({
    'composer.json': { autoload: { 'psr-4': { 'App\\': 'src/' } } },
    'main.php': String.raw`<?php
      echo "entry\n";
      require __DIR__ . '/vendor/autoload.php';
      foreach (['Add', 'Double'] as $step) echo (new ('App\\Steps\\' . $step))->run(4), "\n";
      echo Lib\Old::word('fr'), Lib\Words::banner(), (int) class_exists('App\Absent'), (int) isset($leak), "\n";
      spl_autoload_register(function ($class) {
        if (file_exists($file = __DIR__ . '/legacy/' . strtr($class, '_', '/') . '.php')) require $file;
      });
      echo Old_Thing::NAME, "\n";
      class_exists($argv[1]);
      echo "not reached\n";`,
    'legacy/Old/Thing.php': `<?php class Old_Thing { const NAME = 'thing'; }`,
    'src/Steps/Add.php': String.raw`<?php namespace App\Steps; echo "loading\n"; class Add { function run($n) { return $n + 1; } }`,
    'src/Steps/Double.php': String.raw`<?php namespace App\Steps; class Double { function run($n) { return $n * 2; } }`,
    'src/Unused.php': '<?php namespace App; class Unused {}',
    ...installed({
      'acme/lib': {
        autoload: { 'psr-4': { 'Lib\\': 'src' }, files: ['start.php'] },
        sources: {
          'start.php': String.raw`<?php $leak = 1; echo "files\n";`,
          'src/Old.php': '<?php namespace Lib; class_alias(Words::class, Old::class);',
          'src/Words.php': `<?php namespace Lib; class Words {
            static function word($language) { return require __DIR__ . "/../lang/$language.php"; }
            static function banner() { return file_get_contents(dirname(__DIR__) . '/banner.txt'); } }`,
          'lang/fr.php': `<?php return 'bonjour';`,
          'banner.txt': '!',
        },
      },
    }),
  })
  const { executable } = await compile('main.php', { mode: 'dev', cwd: project.root })
  for (const folder of ['src', 'vendor', 'legacy']) project.remove(folder)
  const result = await execa(executable!, ['App\\Unused'], { cwd: temporaryProject().root, reject: false })
  expect(result.stdout).toBe('entry\nfiles\nloading\n5\n8\nbonjour!00\nthing')
  expect(result.stderr).toMatch(/App\\Unused.*include/is)
})

test('a file that is included by a rooted and by an absolute path is one file when they meet', async () => {
  const project = temporaryProject({ 'part.php': '<?php echo "part ";' })
  const absolute = phpString(project.path('part.php'))
  project.write('main.php', `<?php require __DIR__ . '/part.php'; require_once ${absolute}; require ${absolute};`)
  expect(String((await runFile(project.path('main.php'))).stdout)).toBe('part part ')
})
