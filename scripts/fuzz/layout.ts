// Spreads declarations over several files, as packages do: included or autoloaded, and some beside a twin that a test
// at run time rules out.
import { phpString } from '../../src/program/composer-autoload.ts'
import type { Random } from './random.ts'

export interface Declaration {
  /** Of a class, an interface or a trait. */
  readonly name?: string
  readonly text: string
  readonly twin?: string
}

export interface Layout {
  /** What the entry starts with. */
  readonly opening: string
  readonly files: Record<string, string>
}

const holds = "getenv('NEVER_SET') === false"

/** Leaves half of them to the interpreter, but no trait, which a compiled class could not use. */
export const loadSome = (declarations: readonly Declaration[], random: Random): Declaration[] =>
  declarations.map(({ name, text, twin }) =>
    /\btrait /.test(text) || random.percent(50) ? { name, text, twin } : { name, text: `eval(${phpString(text)});` },
  )

export function scatter(declarations: readonly Declaration[], random: Random): Layout {
  const files: Record<string, string> = {}
  const include = (name: string, text: string): string => {
    files[`${name}.php`] = `<?php\n${text}\n`
    return `require __DIR__ . '/${name}.php';`
  }
  const maybeIncluded = (text: string): string =>
    random.percent(50) ? include(`part${Object.keys(files).length}`, text) : text
  const conditional = ({ text, twin }: Declaration): string => {
    if (!twin || random.percent(40)) return random.percent(20) ? `if (${holds}) {\n${text}\n}` : text
    const [chosen, other] = [maybeIncluded(text), maybeIncluded(twin)]
    return random.percent(50)
      ? `if (${holds}) {\n${chosen}\n} else {\n${other}\n}`
      : `if (!(${holds})) {\n${other}\n} else {\n${chosen}\n}`
  }
  const autoloaded: string[] = []
  const statements = declarations.flatMap((declaration) => {
    const { name } = declaration
    if (!name || random.percent(50)) return maybeIncluded(conditional(declaration))
    autoloaded.push(`if ($name === '${name}') ${include(name, conditional(declaration))}`)
    return []
  })
  const autoloader = `spl_autoload_register(function ($name) {\n${autoloaded.join('\n')}\n});`
  return { opening: [autoloader, ...statements].join('\n'), files }
}
