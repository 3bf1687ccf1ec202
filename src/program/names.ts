// Gives every class, function and constant name its full form, from the namespace and imports in force.
//
// An unqualified function or constant in a namespace has two readings, which only the running program can choose
// between; the second is kept as its `fallback`. Clashes between imports are the checker's to report.

import type { Name, Node, Script, UseItem } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'

export type NameKind = 'class' | 'function' | 'constant'

export const qualify = (namespace: string, name: string): string => (namespace ? `${namespace}\\${name}` : name)

export const shortName = (name: string): string => name.slice(name.lastIndexOf('\\') + 1)

export const withoutLeadingBackslash = (name: string): string => (name.startsWith('\\') ? name.slice(1) : name)

/** The form in which two names are equal if PHP takes them for the same: only a constant's last part keeps its case. */
export function canonicalName(kind: NameKind, name: string): string {
  if (kind !== 'constant') return lowerCase(name)
  const split = name.lastIndexOf('\\')
  return split < 0 ? name : lowerCase(name.slice(0, split)) + name.slice(split)
}

export const isRelativeClassName = (name: string): boolean => /^(?:self|parent|static)$/i.test(name)

export const isKeywordConstant = (name: string): boolean => /^(?:true|false|null)$/i.test(name)

class Resolver {
  #namespace = ''
  readonly #imports = new Map<string, string>()

  visit = (node: Node): void => {
    switch (node.kind) {
      case 'Namespace':
        this.#namespace = node.name ?? ''
        this.#imports.clear()
        break
      case 'UseItem':
        this.#import(node)
        return
      case 'Name':
        this.#resolve(node, 'class')
        return
      case 'Constant':
        this.#resolve(node.name, 'constant')
        return
      case 'Call':
        if (node.callee.kind !== 'Name') break
        this.#resolve(node.callee, 'function')
        for (const argument of node.args) this.visit(argument)
        return
      case 'Class':
      case 'Function':
      case 'ConstItem':
        if (node.name !== null) node.resolved = qualify(this.#namespace, node.name)
        break
    }
    forEachChild(node, this.visit)
  }

  #import({ type, name, alias }: UseItem): void {
    const kind = type === 'const' ? 'constant' : type
    this.#imports.set(`${kind} ${canonicalName(kind, alias ?? shortName(name))}`, name)
  }

  #imported(kind: NameKind, alias: string): string | undefined {
    return this.#imports.size === 0 ? undefined : this.#imports.get(`${kind} ${canonicalName(kind, alias)}`)
  }

  #resolve(name: Name, kind: NameKind): void {
    const { text, qualification } = name
    if (qualification === 'full') return
    if (qualification === 'relative') {
      name.resolved = qualify(this.#namespace, text)
    } else if (qualification === 'qualified') {
      const split = text.indexOf('\\')
      const imported = this.#imported('class', text.slice(0, split))
      name.resolved = imported ? imported + text.slice(split) : qualify(this.#namespace, text)
    } else if (kind !== 'class' || !isRelativeClassName(text)) {
      const imported = this.#imported(kind, text)
      if (!imported && kind === 'constant' && isKeywordConstant(text)) return
      name.resolved = imported ?? qualify(this.#namespace, text)
      if (!imported && kind !== 'class' && this.#namespace) name.fallback = text
    }
  }
}

/** Changes the freshly parsed tree in place. */
export function resolveNames(script: Script): void {
  new Resolver().visit(script)
}

/** A namespace, or the start of a name in one or in PEAR's style: `App\Jobs\`, `App\Data_` or `Text_Wiki_`. */
export const isClassPrefix = (text: string): boolean =>
  /^\\?[a-z_\x80-\xff][\w\x80-\xff\\]*(?:\\|[\\_][\w\x80-\xff]+_)$/i.test(text) && !text.includes('\\\\')
