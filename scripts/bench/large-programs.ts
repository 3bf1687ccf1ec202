// Programs of any size, each large in one way. `salt` changes their code, so that no part of it is in the cache.

export interface Shape {
  /** The largest size that the documentation speaks of. */
  readonly size: number
  readonly unit: string
  readonly files: (size: number, salt: number) => Record<string, string>
}

const repeated = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n')

const methodsPerClass = 20
const linesPerClass = methodsPerClass * 10

const method = (name: string, number: number): string => `    public function ${name}(array $rows, int $limit): int
    {
        foreach ($rows as $key => $row) {
            if (strlen($row) > $limit) {
                $this->seen["$key:${number}"] = substr($row, 1);
            }
        }
        return count($this->seen) + $limit % ${number + 2};
    }
`

function classes(lines: number, salt: number): Record<string, string> {
  const count = Math.ceil(lines / linesPerClass)
  const file = (index: number): string => `<?php class Part${index} { private array $seen = [];
${repeated(methodsPerClass, (step) => method(`step${step}`, salt + index * methodsPerClass + step))}
    public function run(array $rows): int { return ${repeated(methodsPerClass, (step) => `$this->step${step}($rows, ${step}) +`).replaceAll('\n', ' ')} 0; }
}`
  const use = (index: number): string =>
    `require_once __DIR__ . '/part${index}.php'; $sum += new Part${index}()->run($rows);`
  return {
    ...Object.fromEntries(Array.from({ length: count }, (_, index) => [`part${index}.php`, file(index)])),
    // Without a loop, release mode would take all of it for code that runs once, and spare the C compiler.
    'main.php': `<?php $sum = 0; foreach ([['one'], ['two', 'three']] as $rows) {\n${repeated(count, use)}\n} echo $sum;`,
  }
}

const statements: readonly ((number: number, variable: string) => string)[] = [
  (number, variable) => `${variable} = ($sum + ${number}) % 1000;`,
  (number, variable) => `if (${variable} > ${number % 900}) { $sum += ${variable}; } else { $text .= 'x'; }`,
  (number, variable) => `$table['k${number}'] = ${variable} . strlen($text);`,
  (number) => `for ($i = 0; $i < $seed + 2; $i++) { $sum = ($sum * 3 + $i + ${number}) % 99991; }`,
  (_, variable) => `try { $sum += intdiv($sum, ${variable} % 3); } catch (DivisionByZeroError) { $sum++; }`,
]

const longFunction =
  (variables: number): Shape['files'] =>
  (lines, salt) => {
    const line = (index: number): string =>
      statements[index % statements.length](salt + index, `$v${Math.floor(index / statements.length) % variables}`)
    return {
      'main.php': `<?php function long(int $seed): string { $sum = $seed; $text = ''; $table = [];
${repeated(lines, line)}
return "$sum " . md5($text . implode($table)); }
echo long($argc);`,
    }
  }

const literal =
  (item: (number: number) => string): Shape['files'] =>
  (count, salt) => ({
    'main.php': `<?php function table(int $x, string $s): array { return [
${repeated(count, (index) => `${item(salt + index)},`)}
]; }
echo md5(json_encode(table($argc, 'text')));`,
  })

const literalOf = (item: (number: number) => string): Shape => ({ size: 100_000, unit: 'items', files: literal(item) })

export const shapes: Readonly<Record<string, Shape>> = {
  classes: { size: 200_000, unit: 'lines', files: classes },
  function: { size: 5000, unit: 'lines', files: longFunction(10) },
  variables: { size: 5000, unit: 'lines', files: longFunction(Number.POSITIVE_INFINITY) },
  constants: literalOf((number) => `'k${number}' => [${number}, 'v${number}']`),
  sparse: literalOf((number) => `'k${number}' => ${number % 100 === 0 ? '$s' : number}`),
  computed: literalOf((number) => `$x + ${number}`),
}
