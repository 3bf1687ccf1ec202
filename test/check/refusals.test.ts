// The expected messages and lines are those of PHP 8.5.
import { expect, test } from 'vitest'
import { checkProgram, compileTimeNotices, linkDiagnostics } from '../../src/check/index.ts'
import type { Diagnostic } from '../../src/diagnostics/diagnostic.ts'
import { installed, load } from '../program/load.ts'

const programOf = (code: string) => load({ 'main.php': `<?php\n${code}` })
const errorsOf = (code: string) => checkProgram(programOf(code)).filter(({ severity }) => severity === 'error')
const describe = ({ phpLevel, message, at }: Diagnostic) =>
  `${phpLevel}: ${message.replace(at.file.path, 'main.php')} @${at.line}`

test.each([
  ['function f() { return 1; }\nf() = 1;', "Fatal error: Can't use function return value in write context @3"],
  ['$a?->b = 1;', "Fatal error: Can't use nullsafe operator in write context @2"],
  ["[$a, 'k' => $b] = $c;", 'Fatal error: Cannot mix keyed and unkeyed array entries in assignments @2'],
  ['echo $a[];', 'Fatal error: Cannot use [] for reading @2'],
  [
    'isset(1 + 1);',
    'Fatal error: Cannot use isset() on the result of an expression (you can use "null !== expression" instead) @2',
  ],
  ['f(a: 1, 2);', 'Fatal error: Cannot use positional argument after named argument @2'],
  [
    '1 ? 2 : 3 ? 4 : 5;',
    'Fatal error: Unparenthesized `a ? b : c ? d : e` is not supported. Use either `(a ? b : c) ? d : e` or `a ? b : (c ? d : e)` @2',
  ],
  ['while (1) { break 2; }', "Fatal error: Cannot 'break' 2 levels @2"],
  ['goto a; while (1) { a: }', "Fatal error: 'goto' into loop or switch statement is disallowed @2"],
  ['for (;;) try {} finally { break; }', 'Fatal error: jump out of a finally block is disallowed @2'],
  [
    'echo 1;\ndeclare(strict_types=1);',
    'Fatal error: strict_types declaration must be the very first statement in the script @3',
  ],
  [
    'echo 1;\nnamespace A;',
    'Fatal error: Namespace declaration statement has to be the very first statement or after any declare call in the script @3',
  ],
  ['use A\\B;\nuse C\\B;', 'Fatal error: Cannot use C\\B as B because the name is already in use @3'],
  [
    'function f() {}\nfunction F() {}',
    'Fatal error: Cannot redeclare function F() (previously declared in main.php:2) @3',
  ],
  ['function strlen() {}', 'Fatal error: Cannot redeclare function strlen() @2'],
  [
    "function f(\n  $a,\n  int $b = 'x',\n) {}",
    'Fatal error: Cannot use string as default value for parameter $b of type int @4',
  ],
  ['function f(int|INT $a) {}', 'Fatal error: Duplicate type int is redundant @2'],
  ['function f((A&B)|A $a) {}', 'Fatal error: Type A&B is redundant as it is more restrictive than type A @2'],
  [
    'function f(): void {\n  return null;\n}',
    'Fatal error: A void function must not return a value (did you mean "return;" instead of "return null;"?) @3',
  ],
  ['function f(): int { yield; }', 'Fatal error: Generator return type must be a supertype of Generator, int given @2'],
  ['function f() { self::g(); }', 'Fatal error: Cannot use "self" when no class scope is active @2'],
  ['const A = f();', 'Fatal error: Constant expression contains invalid operations @2'],
  ['class A { const B = new C; }', 'Fatal error: New expressions are not supported in this context @2'],
  [
    '#[Override] function f() {}',
    'Fatal error: Attribute "Override" cannot target function (allowed targets: method, property) @2',
  ],
  ['class int {}', 'Fatal error: Cannot use "int" as a class name as it is reserved @2'],
  [
    'class A { abstract function f(); }',
    'Fatal error: Class A declares abstract method f() and must therefore be declared abstract @2',
  ],
  ['class A { public readonly $a; }', 'Fatal error: Readonly property A::$a must have type @2'],
  [
    'class A { public int $a = null; }',
    'Fatal error: Default value for property of type int may not be null. Use the nullable type ?int to allow null default value @2',
  ],
  ['class A { public $a { get; } }', 'Fatal error: Non-abstract property hook must have a body @2'],
  [
    'class A { public $a = 1 { get => 2; } }',
    'Fatal error: Cannot specify default value for virtual hooked property A::$a @2',
  ],
  ['class A { function __get() {} }', 'Fatal error: Method A::__get() must take exactly 1 argument @2'],
  ['enum A: int { case B; }', 'Fatal error: Case B of backed enum A must have a value @2'],
  ['enum A { function __get($name) {} }', 'Fatal error: Enum A cannot include magic method __get @2'],
  [
    'enum A implements UnitEnum {}',
    'Fatal error: Enum A cannot implement previously implemented interface UnitEnum @2',
  ],
  ['final class A {}\nclass B extends A {}', 'Fatal error: Class B cannot extend final class A @3'],
  [
    'class A { function f(int $a = 1, ...$b): ?A {} }\nclass B extends A {\n  function f(): int {}\n}',
    'Fatal error: Declaration of B::f(): int must be compatible with A::f(int $a = 1, ...$b): ?A @4',
  ],
  [
    'class A { function f(): A {} }\nclass B extends A { function f(): C {} }\nclass C extends B {}',
    'Fatal error: Could not check compatibility between B::f(): C and A::f(): A, because class C is not available @3',
  ],
  [
    'class A { function f() {} }\nclass B extends A { private function f() {} }',
    'Fatal error: Access level to B::f() must be public (as in class A) @3',
  ],
  [
    'class A { public int $a; }\nclass B extends A { public string $a; }',
    'Fatal error: Type of B::$a must be int (as in class A) @3',
  ],
  [
    'class A { final const C = 1; }\nclass B extends A { const C = 2; }',
    'Fatal error: B::C cannot override final constant A::C @3',
  ],
  [
    'interface I { public $a { get; } function f(); }\nclass A implements I {}',
    'Fatal error: Class A contains 2 abstract methods and must therefore be declared abstract or implement the remaining methods (I::f, I::$a::get) @3',
  ],
  [
    'trait T { abstract function f(self $a); }\nclass A { use T; function f(int $a) {} }',
    'Fatal error: Declaration of A::f(int $a) must be compatible with T::f(A $a) @3',
  ],
  [
    'trait T {}\nclass A { use T { f as g; } }',
    'Fatal error: An alias (g) was defined for method f(), but this method does not exist @3',
  ],
  [
    'class A { #[Override] function f() {} }',
    'Fatal error: A::f() has #[\\Override] attribute, but no matching parent method exists @2',
  ],
  [
    'class A implements Throwable {}',
    'Fatal error: Class A cannot implement interface Throwable, extend Exception or Error instead @2',
  ],
])('refuses %j', (code, expected) => {
  expect(errorsOf(code).map(describe)).toEqual([expected])
})

test.each([
  [
    'function f(int $a = null) {}',
    'Deprecated: f(): Implicitly marking parameter $a as nullable is deprecated, the explicit nullable type must be used instead @2',
  ],
  [
    'function f($a = 1, $b) {}',
    'Deprecated: f(): Optional parameter $a declared before required parameter $b is implicitly treated as a required parameter @2',
  ],
  [
    'function f(integer $a) {}',
    'Warning: "integer" will be interpreted as a class name. Did you mean "int"? Write "\\integer" to suppress this warning @2',
  ],
  ['switch (1) { case 1: continue; }', 'Warning: "continue" targeting switch is equivalent to "break" @2'],
  ['use A;', "Warning: The use statement with non-compound name 'A' has no effect @2"],
  ['$a = (integer) 1;', 'Deprecated: Non-canonical cast (integer) is deprecated, use the (int) cast instead @2'],
  [
    'class A { private function __get($name) {} }',
    'Warning: The magic method A::__get() must have public visibility @2',
  ],
  [
    'class A extends ArrayObject { function count() {} }',
    'Deprecated: Return type of A::count() should either be compatible with ArrayObject::count(): int, or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice @2',
  ],
  [
    'class A implements Countable { function count() {} }',
    'Deprecated: Return type of A::count() should either be compatible with Countable::count(): int, or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice @2',
  ],
])('accepts %j with a notice', (code, expected) => {
  const program = programOf(code)
  const linked = program.userClasses.flatMap((declared) => linkDiagnostics(program, declared))
  expect([...compileTimeNotices(program, program.entry), ...linked].map(describe)).toEqual([expected])
  expect(errorsOf(code)).toEqual([])
})

test.each([
  'class A { function f(B $a): A {} } class B extends A { function f(A $a, $b = 1): static {} }',
  'class A { function f(): iterable {} } class B extends A { function f(): ArrayObject|array {} }',
  'class A { function __construct(int $a) {} } class B extends A { private function __construct() {} }',
  'interface I { public A $a { get; } } class A {} class B extends A implements I { public readonly B $a; }',
  'class A extends ArrayObject { function __get($name) {} #[ReturnTypeWillChange] function count() {} }',
  'function f(&$a) {} f($a[]); g($b[]);',
  "if (class_exists('stdClass')) return; class stdClass {}",
])('accepts %j', (code) => {
  expect(errorsOf(code)).toEqual([])
})

test('independent faults are all reported, in order', () => {
  const code = 'break;\nfunction f($a, $a) {}\nclass A { function g(); }\nclass B extends Generator {}'
  expect(errorsOf(code).map(({ at }) => at.line)).toEqual([2, 3, 4, 5])
})

test('a class that may never be declared fails only if it is', () => {
  const program = programOf('if ($argc > 9) { class A implements Countable {} }')
  expect(checkProgram(program)).toMatchObject([{ code: 'missing-implementation', severity: 'warning' }])
  expect(linkDiagnostics(program, program.userClasses[0])).toMatchObject([{ phpLevel: 'Fatal error' }])
})

test('a dependency draws no warnings, and its failed inheritance waits for run time', () => {
  const sources = { 'A.php': '<?php class A implements Countable { function f(int $a = null) { $unused = 1; } }' }
  const program = load({
    'main.php': "<?php require __DIR__ . '/vendor/autoload.php'; new A;",
    'composer.json': {},
    ...installed({ 'acme/a': { sources, autoload: { classmap: ['A.php'] } } }),
  })
  const [declared] = program.classes('A')
  expect(checkProgram(program)).toEqual([])
  expect(compileTimeNotices(program, declared.file)).toMatchObject([{ phpLevel: 'Deprecated' }])
  expect(linkDiagnostics(program, declared)).toMatchObject([{ code: 'missing-implementation' }])
})

test('a polyfill that is included only when needed does not refuse the build', () => {
  const program = load({
    'main.php': "<?php if (!function_exists('strlen')) require __DIR__ . '/polyfill.php';",
    'polyfill.php': '<?php function strlen() {} interface Stringable {}',
  })
  expect(checkProgram(program).map(({ severity }) => severity)).toEqual(['warning', 'warning'])
})
