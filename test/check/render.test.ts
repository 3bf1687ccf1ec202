import { expect, test } from 'vitest'
import { renderJson, renderPhp, renderPretty } from '../../src/diagnostics/render.ts'
import { parse } from '../../src/syntax/parser.ts'
import { SourceFile, toBytes } from '../../src/syntax/source.ts'

const diagnosticsOf = (code: string) => parse(new SourceFile('/app/main.php', toBytes(code))).diagnostics

test('a frame points at the character, after tabs and multibyte text', () => {
  expect(renderPretty(diagnosticsOf('<?php\r\n\techo "é" $name;\r\nf();'), { root: '/app' })).toBe(
    [
      'main.php:2:11: error[syntax-error]: syntax error, unexpected variable "$name", expecting "," or ";"',
      '  1 | <?php',
      '  2 | \techo "é" $name;',
      '    | \t         ^^^^^',
      '  3 | f();',
      '  help: Look for a missing or extra symbol just before this point.',
      '',
    ].join('\n'),
  )
})

test('a frame is short and holds no control characters, whatever the source', () => {
  const text = renderPretty(diagnosticsOf(`<?php ${'f();'.repeat(5000)} 1 "\x1b[2J";`))
  expect(text).not.toContain('\x1b')
  expect(text.length).toBeLessThan(600)
})

test('JSON gives the place', () => {
  expect(JSON.parse(renderJson(diagnosticsOf('<?php\n  )')))).toMatchObject([
    { code: 'syntax-error', severity: 'error', file: '/app/main.php', line: 2, column: 3, message: "Unmatched ')'" },
  ])
})

test("PHP's form stops at the first error, and is empty without one", () => {
  const warning = 'Warning: Octal escape sequence overflow \\400 is greater than \\377 in /app/main.php on line 1'
  expect(String(renderPhp(diagnosticsOf('<?php "\\400";\n);\n1 1;')))).toBe(
    `\n${warning}\n\nParse error: Unmatched ')' in /app/main.php on line 2\n`,
  )
  expect(renderPhp(diagnosticsOf('<?php "\\400";'))).toHaveLength(0)
})
