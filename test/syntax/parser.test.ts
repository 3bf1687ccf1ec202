import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { dumpAst, dumpTokens } from '../../src/syntax/dump.ts'
import { parse } from '../../src/syntax/parser.ts'
import { printExpression } from '../../src/syntax/print.ts'
import { SourceFile } from '../../src/syntax/source.ts'

const fileOf = (code: string) => new SourceFile('main.php', `<?php\n${code}`)
const errorsOf = (code: string) =>
  parse(fileOf(code)).diagnostics.map(({ phpLevel, message, at }) => `${phpLevel}: ${message} @${at.line}`)

function expressionOf(code: string) {
  const { ast, diagnostics } = parse(fileOf(`${code};`))
  expect(diagnostics).toEqual([])
  if (ast.body[0].kind !== 'ExpressionStatement') throw new Error('Not an expression')
  return ast.body[0].expression
}

const shapeOf = (code: string) => dumpAst(expressionOf(code)).replaceAll(' parenthesized=true', '')

test.each([
  ['-$a ** 2', '-($a ** 2)'],
  ['!$a instanceof B', '!($a instanceof B)'],
  ['!$a = f() or $b', '(!($a = f())) or $b'],
  ['$a ?? $b ?? $c', '$a ?? ($b ?? $c)'],
  ['$a . $b + $c', '$a . ($b + $c)'],
  ['$a . $b |> f(...) == $c', '(($a . $b) |> f(...)) == $c'],
  ['$a && $b = $c || $d', '$a && ($b = ($c || $d))'],
  ['new A()->b()', '(new A())->b()'],
  ['clone ($a)->b', 'clone $a->b'],
  ['print $a and $b', '(print $a) and $b'],
])('%s groups as %s', (code, grouped) => {
  expect(shapeOf(code)).toBe(shapeOf(grouped))
})

test.each([
  ['9223372036854775807', 9223372036854775807n],
  ['9223372036854775808', 2 ** 63],
  ['0x1_F', 31n],
  ['017', 15n],
  ['1_0.5e1', 105],
  [String.raw`'a\'\n\\'`, "a'\\n\\"],
  [String.raw`"\x41\101\u{e9}\q\$"`, 'AA\xc3\xa9\\q$'],
  ['<<<A\r\n  a\r\n\r\n   b\\n\r\n  A', 'a\r\n\r\n b\n'],
  ["<<<'A'\n $a\\n\n A", '$a\\n'],
])('the literal %j has its value', (code, value) => {
  expect(expressionOf(code)).toMatchObject({ value })
})

test('a shebang line is skipped, and a byte order mark is output', () => {
  const bodyOf = (text: string) => parse(new SourceFile('main.php', text)).ast.body
  expect(bodyOf('#!/usr/bin/env php\n<?php f();')).toMatchObject([{ kind: 'ExpressionStatement', line: 2 }])
  expect(bodyOf('\xef\xbb\xbf<?php ?>\n')).toMatchObject([{ kind: 'Echo', values: [{ value: '\xef\xbb\xbf' }] }])
})

test('ifdef is a statement, and still a name', () => {
  const { ast } = parse(fileOf('ifdef DEBUG { a(); } else { b(); } ifdef(1);'))
  expect(ast.body).toMatchObject([{ kind: 'Ifdef', symbol: 'DEBUG' }, { expression: { kind: 'Call' } }])
})

describe('syntax errors', () => {
  // As PHP 8.5 reports them.
  test.each([
    ['echo 1 2;', 'Parse error: syntax error, unexpected integer "2", expecting "," or ";" @2'],
    ['$a = 1\n$b = 2;', 'Parse error: syntax error, unexpected variable "$b" @3'],
    [
      'f(1 "a long string that is cut off in the message");',
      'Parse error: syntax error, unexpected double-quoted string "a long string that is cut off ...", expecting ")" @2',
    ],
    ['function f() {\n  if (1) {\n}', "Parse error: Unclosed '{' on line 2 @4"],
    ['f([1);', "Parse error: Unclosed '[' does not match ')' @2"],
    ['}', "Parse error: Unmatched '}' @2"],
    ['$a == $b == $c;', 'Parse error: syntax error, unexpected token "==" @2'],
    ['class A { foo }', 'Parse error: syntax error, unexpected identifier "foo", expecting "function" @2'],
    [
      'use A\\{};',
      'Parse error: syntax error, unexpected token "}", expecting identifier or namespaced name or "function" or "const" @2',
    ],
    ['f(new namespace);', 'Parse error: syntax error, unexpected token "namespace", expecting ":" @2'],
    [
      '"$a[ ]";',
      'Parse error: syntax error, unexpected string content "", expecting "-" or identifier or variable or number @2',
    ],
    [
      'echo <<<A\n a\nb\n A;\n',
      'Parse error: Invalid body indentation level (expecting an indentation level of at least 1) @4',
    ],
    ['echo "\\u{110000}";', 'Parse error: Invalid UTF-8 codepoint escape sequence: Codepoint too large @2'],
    ['echo 089;', 'Parse error: Invalid numeric literal @2'],
    ['/* open', 'Parse error: Unterminated comment starting line 2 @2'],
    ['(real) 1;', 'Parse error: The (real) cast has been removed, use (float) instead @2'],
    ['final abstract class A {}', 'Fatal error: Cannot use the final modifier on an abstract class @2'],
    ['class A { public private $a; }', 'Fatal error: Multiple access type modifiers are not allowed @2'],
  ])('%j', (code, expected) => {
    expect(errorsOf(code)[0]).toBe(expected)
  })

  test('independent errors are each reported once', () => {
    const code = `f(1;
      class A { public $a = ; function g() { if ($x $y) { h(); } else { i(); } return +; } }
      for ($i = ; $i; $i++) { j(); }
      k();`
    expect(parse(fileOf(code)).diagnostics.map(({ at }) => at.line)).toEqual([2, 3, 3, 3, 4])
  })

  test.each(['(', '[', '{', '!', '$', 'if (1) ', 'fn() => ', '$a + ', '$a->b', 'new class { const A = '])(
    'endless nesting of %j is refused',
    (piece) => {
      const code = piece === '$a->b' ? `$a${'->b'.repeat(50_000)}` : piece.repeat(50_000)
      expect(parse(fileOf(code)).diagnostics.map((found) => found.code)).toEqual(['nesting-too-deep'])
    },
  )

  test('a huge file is refused unread', () => {
    expect(parse(fileOf('1;'.repeat(9_000_000))).diagnostics.map((found) => found.code)).toEqual(['file-too-large'])
  })

  test('any soup of tokens gives a tree and well-placed diagnostics', () => {
    const pieces = `$a ( ) [ ] { } ; , : " ' \` -> :: => = & ? f 1 class function fn if else switch case new match use
      namespace try static <<<A\n \nA ?> <?php #[ /* {$ \\`.split(' ')
    const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 30 })
    const isWellPlaced = (words: string[]) => {
      const file = fileOf(words.join(' '))
      return parse(file).diagnostics.every(({ at }) => at.start <= at.end && at.end <= file.text.length)
    }
    fc.assert(fc.property(soup, isWellPlaced), { seed: 1, numRuns: 3000 })
  })
})

test.each([
  ['($a+$b)*-$c', '($a + $b) * -$c'],
  ['$a and array(1=>"x", ...$b)', "$a && [1 => 'x', ...$b]"],
  ['"a$b {$c->d}\\n"', '"a$b {$c->d}\\n"'],
  [
    'function($a) use(&$b): ?int { if ($a) return 1.0; }',
    'function ($a) use(&$b): ?int {\n    if ($a) {\n        return 1.0;\n    }\n}',
  ],
])('%s prints as in a failed assertion', (code, printed) => {
  expect(printExpression(expressionOf(code))).toBe(printed)
})

test('tokens and trees print one item a line', () => {
  expect(dumpTokens(fileOf('echo $a;'))).toBe('2:1     echo\n2:6     variable "$a"\n2:8     ;\n2:9     end of file\n')
  expect(dumpAst(expressionOf('-1'))).toBe('Unary operator="-" @2\n  operand: Int value=1 @2\n')
})
