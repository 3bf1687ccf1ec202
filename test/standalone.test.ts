// A release build needs nothing from the machine that runs it.
import { execa, execaSync } from 'execa'
import { expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { temporaryProject } from './helpers/index.ts'

const source = `<?php
echo preg_replace('/(\\p{Lu})/u', '<$1>', 'École'), "\\n";
echo gzuncompress(gzcompress('squeezed')), "\\n";
echo new PDO('sqlite::memory:')->query('select 6 * 7')->fetchColumn(), "\\n";
echo bin2hex(iconv('UTF-8', 'ISO-8859-15', 'é€')), "\\n";
echo new DateTime('@1720000000')->setTimezone(new DateTimeZone('Europe/Paris'))->format('c T');`

const expected = '<É>cole\nsqueezed\n42\ne9a4\n2024-07-03T11:46:40+02:00 CEST'

test('PCRE2, zlib, SQLite, iconv and time zones work in a root that holds only the binary', async ({ skip }) => {
  skip(process.platform !== 'linux', 'Only a Linux build is fully static')
  skip(execaSync('chroot', ['/', 'true'], { reject: false }).failed, 'Changing the root folder needs root')
  const [project, empty] = [temporaryProject({ 'main.php': source }), temporaryProject()]
  await compile('main.php', { cwd: project.root, output: empty.path('program') })
  expect((await execa(empty.path('program'))).stdout).toBe(expected)
  expect((await execa('chroot', [empty.root, '/program'])).stdout).toBe(expected)
})
