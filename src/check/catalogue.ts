// Every diagnostic of the checker, by code, with its usual way out. docs/diagnostics.md lists the same codes.

import { type Diagnostic, type PhpLevel, spanOf } from '../diagnostics/diagnostic.ts'
import type { Located } from '../syntax/ast.ts'
import type { SourceFile } from '../syntax/source.ts'

export const waysOut = {
  'ambiguous-syntax': 'Add parentheses to say which grouping is meant.',
  'confusable-type': "PHP's scalar types are bool, int, float and string.",
  'deprecated-declaration': 'PHP still accepts this, but prints this message each time the file is loaded.',
  'duplicate-declaration': 'Rename or remove one of the two.',
  'final-override': 'Remove "final" from the inherited declaration, or do not override it.',
  'incompatible-declaration':
    'Accept at least what the inherited declaration accepts, and give back no more than it may.',
  'invalid-argument-list': 'Pass positional arguments first, then unpacked ones, then named ones, each name once.',
  'invalid-array': 'Give every element a value; only a pattern that is assigned to may skip some.',
  'invalid-attribute': 'Remove the attribute, or move it to a declaration that it applies to.',
  'invalid-class-name': 'Use a name that is not reserved, or a string that holds a class name.',
  'invalid-constant-expression':
    'Only literals, constants and operators are allowed here. Compute the value in code instead.',
  'invalid-default': 'Change the value, or widen the type to allow it.',
  'invalid-directive': 'Put declare(strict_types=1); first in the file, with a literal value.',
  'invalid-enum': 'An enum has cases, constants and methods but no state; its cases have values only if it has a type.',
  'invalid-hook': 'A property may have one "get" and one "set" hook; "set" takes one plain parameter.',
  'invalid-import': 'Import it under another name, with "as".',
  'invalid-inheritance': 'A class extends one class that is not final, and implements interfaces.',
  'invalid-jump': 'Jump only to a label, or out of a loop, of the same function, and not across "finally".',
  'invalid-magic-method': 'Declare it with the signature that PHP calls it with, or rename it.',
  'invalid-member': 'Change the modifiers or the body of this member.',
  'invalid-parameter': 'Rename, move or simplify this parameter.',
  'invalid-read': 'Store the value in a variable first, and use that.',
  'invalid-return': 'Make the statement and the return type agree.',
  'invalid-scope': 'Name the class, or move this code into one.',
  'invalid-trait-use': 'Settle it in the "use" block, with "insteadof" and "as", or rename the member.',
  'invalid-type': 'Remove the part of the type that is redundant or not allowed here.',
  'invalid-write': 'Only variables, array elements and properties can be written to or referenced.',
  'misplaced-statement': 'Move or remove this statement.',
  'missing-implementation': 'Implement the methods that are listed, or declare the class abstract.',
  'nothing-overridden': 'Check the name against the parent and the interfaces, or remove the attribute.',
  'removed-feature': 'PHP 8 no longer has this; remove it.',
  'tentative-return-type': 'Add the return type, or the attribute #[\\ReturnTypeWillChange].',
  'useless-statement': 'Remove it, or write what was meant.',
  'certain-to-throw': 'Fix the value, or catch the error if it is intended.',
  'type-change': 'Use another variable for the new value, or build without --strict.',
  'unreachable-code': 'Remove it, or the statement before it that always leaves.',
  'unused-variable': 'Remove it, or start its name with "_".',
} as const

export type Code = keyof typeof waysOut

export function phpDiagnostic(
  phpLevel: PhpLevel,
  code: Code,
  file: SourceFile,
  at: Located,
  message: string,
): Diagnostic {
  const severity = phpLevel === 'Fatal error' ? 'error' : 'warning'
  return { code, severity, phpLevel, at: spanOf(file, at), message, help: waysOut[code] }
}

/** A warning that PHP has no counterpart of. */
export function ownWarning(code: Code, file: SourceFile, at: Located, message: string): Diagnostic {
  return { code, severity: 'warning', at: spanOf(file, at), message, help: waysOut[code] }
}
