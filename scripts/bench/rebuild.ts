// What the plugin adds to a rebuild of a 500-line tool: after a save, and with nothing changed. The bundler's own
// time is that of the same project with a plain file in the executable's place.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { context, type Plugin } from 'esbuild'
import { importBuilt, median, millisecondsOf, scratch } from './measure.ts'

const rounds = 21
const ruleCount = 11

const rule = (index: number, weight: number): string => `<?php
namespace Tool;

final class Rule${index}
{
    private array $seen = [];
${['Words', 'Lines', 'Fields']
  .map(
    (unit) => `
    public function score${unit}(string $text, int $limit): int
    {
        $total = 0;
        foreach (explode(' ', trim($text)) as $position => $word) {
            $key = strtolower($word);
            $this->seen[$key] = ($this->seen[$key] ?? 0) + 1;
            if (strlen($word) > $limit && !str_starts_with($key, '#')) {
                $total += $position * ${weight} + $this->seen[$key];
            }
        }
        return $total;
    }
`,
  )
  .join('')}}
`

const write = (name: string, text: string) => writeFileSync(join(scratch, name), text)
const ruleNames = Array.from({ length: ruleCount }, (_, index) => `Tool\\Rule${index}::class`)
mkdirSync(join(scratch, 'src'))
write('composer.json', JSON.stringify({ autoload: { 'psr-4': { 'Tool\\': 'src/' } } }))
write('main.js', "import tool from './tool.php?native'\nconsole.log(tool)\n")
write('plain.js', "import tool from './tool.bin'\nconsole.log(tool)\n")
write(
  'tool.php',
  `<?php
require __DIR__ . '/vendor/autoload.php';
foreach ([${ruleNames.join(', ')}] as $class) {
    $rule = new $class();
    printf("%d %d %d\\n", $rule->scoreWords('a few words', 2), $rule->scoreLines('more', 1), $rule->scoreFields('x', 0));
}
`,
)
for (let index = 0; index < ruleCount; index++) write(`src/Rule${index}.php`, rule(index, 1))
const lines =
  ruleCount * rule(0, 1).split('\n').length + readFileSync(join(scratch, 'tool.php'), 'utf8').split('\n').length

const contextFor = (entry: string, plugins: Plugin[]) =>
  context({
    absWorkingDir: scratch,
    entryPoints: [entry],
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    loader: { '.bin': 'file' },
    logLevel: 'error',
    plugins,
  })

async function medianRebuild(build: { rebuild(): Promise<unknown> }, change?: () => void): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < rounds; round++) {
    change?.()
    await sleep(30)
    times.push(await millisecondsOf(build.rebuild))
  }
  return median(times)
}

const native = await contextFor('main.js', [(await importBuilt('esbuild')).default({ mode: 'dev' })])
const { metafile } = await native.rebuild()
copyFileSync(
  join(scratch, Object.keys(metafile!.outputs).find((name) => !name.endsWith('.js'))!),
  join(scratch, 'tool.bin'),
)
const plain = await contextFor('plain.js', [])
const own = await medianRebuild(plain)
// A new number each time, so that no build is in the cache.
const saved = await medianRebuild(native, () => write('src/Rule3.php', rule(3, Date.now() % 1e9)))
const unchanged = await medianRebuild(native)
await Promise.all([native.dispose(), plain.dispose()])

console.log(`A tool of ${lines} lines, median of ${rounds} rebuilds, beyond esbuild's own ${own.toFixed(1)} ms`)
console.log(`after a save:     ${(saved - own).toFixed(1)} ms`)
console.log(`nothing changed:  ${(unchanged - own).toFixed(1)} ms`)
