// A release build needs nothing from the machine that runs it.
import { copyFileSync, readFileSync } from 'node:fs'
import { execa, execaSync } from 'execa'
import { expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { temporaryProject } from './helpers/index.ts'

const source = `<?php
echo preg_replace('/(\\p{Lu})/u', '<$1>', 'École'), "\\n";
echo gzuncompress(gzcompress('squeezed')), "\\n";
echo new PDO('sqlite::memory:')->query('select 6 * 7')->fetchColumn(), "\\n";
echo bin2hex(iconv('UTF-8', 'ISO-8859-15', 'é€')), "\\n";
echo isset($argv[1]) ? gethostbyname($argv[1]) . "\\n" : '';
echo new DateTime('@1720000000')->setTimezone(new DateTimeZone('Europe/Paris'))->format('c T');`

const expected = '<É>cole\nsqueezed\n42\ne9a4\n2024-07-03T11:46:40+02:00 CEST'

test('PCRE2, zlib, SQLite, iconv, time zones and host names need nothing but the binary', async ({ skip }) => {
  skip(process.platform !== 'linux', 'Only a Linux build is fully static')
  skip(execaSync('chroot', ['/', 'true'], { reject: false }).failed, 'Changing the root folder needs root')
  const [project, empty] = [temporaryProject({ 'main.php': source }), temporaryProject()]
  await compile('main.php', { cwd: project.root, output: empty.path('program') })
  expect((await execa(empty.path('program'))).stdout).toBe(expected)
  expect((await execa('chroot', [empty.root, '/program'])).stdout).toBe(expected)

  // A name service that kills whoever loads it, as one built for another glibc may.
  const machine = temporaryProject({
    'etc/nsswitch.conf': 'hosts: fatal files\n',
    'etc/hosts': '127.0.0.9 own.test\n',
    'lib/fatal.c': '__attribute__((constructor)) static void load(void) { __builtin_trap(); }',
  })
  await execa('cc', ['-shared', '-nostdlib', '-o', 'libnss_fatal.so.2', 'fatal.c'], { cwd: machine.path('lib') })
  copyFileSync(empty.path('program'), machine.path('program'))
  expect((await execa('chroot', [machine.root, '/program', 'own.test'])).stdout).toContain('\n127.0.0.9\n')
})

test('a build can list the libraries that it used', async () => {
  const project = temporaryProject({ 'main.php': `<?php echo preg_match('/a/', normalizer_normalize($argv[0]));` })
  await compile('main.php', { cwd: project.root, output: project.path('tool'), mode: 'dev', licenses: true })
  const list = readFileSync(project.path('tool.licenses.txt'), 'utf8')
  expect(list).toMatch(/^ {2}PCRE2 10\.\d+: BSD-3-Clause/m)
  expect(list).toContain('Unicode and CLDR data: Unicode-3.0')
  expect(list).not.toContain('SQLite')
})
