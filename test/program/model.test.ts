import { expect, test } from 'vitest'
import { scanClassNames } from '../../src/program/class-scan.ts'
import { mayTakeReference } from '../../src/program/program.ts'
import { forEachDescendant } from '../../src/program/syntax-queries.ts'
import { Modifier, type Node } from '../../src/syntax/ast.ts'
import { keys, load, messages, projectOf } from './load.ts'

const loadSource = (source: string, options = {}) => load({ 'main.php': `<?php ${source}` }, options)

function collect(source: string, pick: (node: Node) => unknown) {
  const found: unknown[] = []
  forEachDescendant(loadSource(source).entry.script, (node) => found.push(pick(node)))
  return found.filter(Boolean)
}

test('names follow the namespace and its imports', () => {
  const source = `namespace A; use B\\C as D; use function B\\f; use const B\\K;
    new d; new D\\E; new namespace\\F; new \\G; F(); g(); K; k; NULL; self::class;`
  expect(collect(source, (node) => node.kind === 'Name' && [node.resolved, node.fallback].join(' ').trim())).toEqual([
    'B\\C',
    'B\\C\\E',
    'A\\F',
    'G',
    'B\\f',
    'A\\g g',
    'B\\K',
    'A\\k k',
    'NULL',
    'self',
  ])
})

test('magic constants become literals unless they depend on the run', () => {
  const source = `namespace N;
    function f() { return [__FUNCTION__, __CLASS__, __DIR__]; }
    trait T { function m() { return [__METHOD__, __TRAIT__, __CLASS__, fn () => __FUNCTION__]; } }
    class C { public $p { get => [__PROPERTY__, __METHOD__, __CLASS__, __NAMESPACE__]; } }`
  const show = (node: Node) => (node.kind === 'String' ? `'${node.value}'` : node.kind === 'MagicConstant' && node.name)
  expect(collect(source, show).join(' ')).toBe(
    "'N\\f' '' __DIR__ 'N\\T::m' 'N\\T' __CLASS__ __FUNCTION__ 'p' 'N\\C::$p::get' 'N\\C' 'N'",
  )
})

test('the inactive branch of a nested ifdef may name files that do not exist', () => {
  const files = {
    'main.php': `<?php ifdef A { ifdef B { require 'gone.php'; } else { require 'a.php'; function f() {} } }`,
    'a.php': '<?php',
  }
  const program = load(files, { define: ['A'] })
  expect([keys(program), messages(program), program.functions('F')[0].topLevel]).toEqual([['a.php'], [], true])
  expect(messages(load(files, { define: ['A', 'B'] }))).toEqual(['error: Cannot find "gone.php"'])
})

test('traits are flattened with their aliases, precedence and abstract methods', () => {
  const [info] = loadSource(`
    trait A { function hi() {} abstract function name(); abstract function id(); public $a = 1; }
    trait B { function hi() {} function __toString() { return ''; } const K = 1; }
    class Base { function id() {} }
    class C extends Base {
      use A, B { A::hi insteadof B; B::hi as protected other; }
      function __construct(public int $p) {}
      function name() {}
    }`).classes('c')
  expect(info.methods.map(({ name, trait }) => `${trait?.name ?? ''}::${name}`)).toEqual([
    '::__construct',
    '::name',
    'A::hi',
    'B::other',
    'B::__toString',
  ])
  expect(info.findMethod('OTHER')?.modifiers).toBe(Modifier.Protected)
  expect(info.findMethod('id')?.owner.name).toBe('Base')
  expect(info.traitRequirements.map(({ name }) => name)).toEqual(['name', 'id'])
  expect(info.properties.map(({ name }) => name)).toEqual(['p', 'a'])
  expect([info.isSubclassOf('stringable'), info.findConstant('K')?.owner, info.traitProblems]).toEqual([true, info, []])
})

test('a collision between traits is recorded in the words of PHP', () => {
  const [info] = loadSource('trait A { function f() {} } trait B { function f() {} } class C { use A, B; }').classes(
    'C',
  )
  expect(info.traitProblems.map(({ message }) => message)).toEqual([
    'Trait method B::f has not been applied as C::f, because of collision with A::f',
  ])
})

test('an ancestor with several declarations, or a cycle, is left unresolved', () => {
  const program = loadSource(`if ($argc) { class P {} } else { class P {} }
    class A extends P {} class X extends Y {} class Y extends X {}`)
  expect(new Set(program.classes('P').map(({ id }) => id)).size).toBe(2)
  expect(['A', 'X'].map((name) => program.classes(name)[0].parent)).toEqual([null, null])
  expect(program.classes('A')[0].complete).toBe(false)
})

test('early binding is as in PHP', () => {
  const { userClasses } = loadSource(`class A {} class B extends A {} enum C {} interface D extends Countable {}
    class E { function __toString() { return ''; } } if (1) { class F {} }`)
  expect(userClasses.map((info) => info.earlyBinding).join(' ')).toBe('always if-parent-loaded never never never never')
})

test('facts cover references and shared globals', () => {
  const { facts } = load({
    'main.php': `<?php $private = 1; require 'other.php';
      trait T { function fill($a, &$out) { global $g; $GLOBALS['h']; } } class C { use T { fill as put; } }`,
    'other.php': '<?php $seen = function () { $local = 1; };',
  })
  expect([0, 1, 'out'].map((argument) => mayTakeReference(facts.methodReferences('PUT'), argument))).toEqual([
    false,
    true,
    true,
  ])
  expect([[...facts.sharedGlobals].sort(), facts.dynamicGlobals]).toEqual([['g', 'h', 'seen'], false])
})

test('only the builtins that are called, named or kept are linked', () => {
  const program = loadSource(`strrev('a'); $f = 'ucfirst'; echo 'soundex';`, { keep: ['ctype_a*'] })
  const linked = program.builtins.functions.map(({ name }) => name)
  expect(linked).toEqual(expect.arrayContaining(['strrev', 'ucfirst', 'ctype_alpha', 'ctype_alnum']))
  expect(program.leftOut.functions).toEqual(expect.arrayContaining(['lcfirst', 'ctype_digit']))
  expect(program.constants('__EXTENSIONS')).toEqual([])
  expect(messages(loadSource('', { keep: ['nothing'] }))).toEqual([
    'error: --keep nothing names no builtin of this runtime',
  ])
})

test('own code may use what the runtime lacks only after testing for it', () => {
  expect(
    messages(loadSource('ftp_connect($host); new SoapServer(null); typo(); function f(SoapClient $unused) {}')),
  ).toEqual([
    "error: PHP's ftp_connect() (ftp) is not available in compiled programs",
    "error: PHP's class SoapServer (soap) is not available in compiled programs",
    'warning: Nothing declares typo(), so this throws an Error when it runs',
  ])
  expect(messages(loadSource(`if (extension_loaded('ftp')) ftp_connect('');`))).toEqual([])
})

test('a rebuild parses only the file that changed', () => {
  const project = projectOf({ 'main.php': `<?php require 'a.php';`, 'a.php': '<?php echo 1;' })
  const before = project.load()
  project.write('a.php', '<?php echo 2;')
  const after = project.load()
  expect(after.entry).toBe(before.entry)
  expect(after.files[1].hash).not.toBe(before.files[1].hash)
})

test('the class scan is not misled by text that only looks like a declaration', () => {
  const text = `class Html {} <?php namespace A\\B; // class Comment
    $a = 'class Quoted'; $b = <<<X\n class Heredoc\n X; Foo::class instanceof Y; new class extends Z {};
    #[Attribute] final class Real {} enum Suit: string {} ?> class After <?php namespace C { interface I {} }`
  expect(scanClassNames(text)).toEqual(['A\\B\\Real', 'A\\B\\Suit', 'C\\I'])
})
