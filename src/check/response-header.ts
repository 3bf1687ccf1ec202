// PHP deprecates reading `$http_response_header` in a function that has not assigned it before.

import { responseHeaderVariable } from '../program/network.ts'
import type { Node } from '../syntax/ast.ts'
import { forEachChild } from '../syntax/walk.ts'
import type { Scope } from './scope.ts'

const message = `The predefined locally scoped $${responseHeaderVariable} variable is deprecated, call http_get_last_response_headers() instead`

const isHeader = (node: Node): boolean =>
  node.kind === 'Index' ? isHeader(node.base) : node.kind === 'Variable' && node.name === responseHeaderVariable

export function checkResponseHeader(scope: Scope, body: Node): void {
  let isAssigned = false
  const visit = (node: Node): void => {
    switch (node.kind) {
      case 'Variable':
        if (isHeader(node) && !isAssigned) scope.deprecate(node, message)
        return
      case 'Assign':
        visit(node.value)
        if (isHeader(node.target)) isAssigned = true
        else visit(node.target)
        return
      case 'Binary':
        if (node.operator !== '??' || !isHeader(node.left)) visit(node.left)
        visit(node.right)
        return
      case 'Isset':
      case 'Empty':
      case 'Unset':
        return
      case 'Function':
      case 'Method':
      case 'Closure':
      case 'ArrowFunction':
        checkResponseHeader(scope, node)
        return
      default:
        forEachChild(node, visit)
    }
  }
  forEachChild(body, visit)
}
