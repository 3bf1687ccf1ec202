// Keeps the active branch of each `ifdef`, before anything looks at the files or names in the other.
//
// The branch becomes a plain block, so declarations at a file's top level stay hoisted.

import type { Node, Script } from '../syntax/ast.ts'
import { forEachChild } from '../syntax/walk.ts'

/** Changes the freshly parsed tree in place. */
export function applyIfdefs(script: Script, text: string, symbols: readonly string[]): void {
  if (!/ifdef/i.test(text)) return
  const visit = (node: Node): void => {
    if (node.kind === 'Ifdef') {
      const body = symbols.includes(node.symbol) ? node.consequent : (node.alternate ?? [])
      Object.assign(node, { kind: 'Block', body, symbol: undefined, consequent: undefined, alternate: undefined })
    }
    forEachChild(node, visit)
  }
  visit(script)
}
