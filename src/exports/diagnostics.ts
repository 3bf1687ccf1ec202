// What can be wrong with an export. Names are byte strings.
import type { Diagnostic, Span } from '../diagnostics/diagnostic.ts'

const error = (code: string, at: Span, message: string, help: string): Diagnostic => ({
  code,
  severity: 'error',
  at,
  message,
  help,
})

export const exportMisplaced = (at: Span): Diagnostic =>
  error(
    'export-misplaced',
    at,
    'Only a named function or class can be exported',
    'Export the class, or a function that calls this.',
  )

export const exportDuplicate = (at: Span, name: string, other: string): Diagnostic =>
  error(
    'export-duplicate',
    at,
    `${other} is already exported as ${name}`,
    'An export has no namespace in JavaScript. Rename one of the two; exportClass takes "A\\B as C".',
  )

export const exportOption = (at: Span): Diagnostic =>
  error(
    'export-option',
    at,
    'Native\\Export does not take this argument',
    'It takes `binary: true` and `bigint: true`.',
  )

export const exportType = (at: Span, what: string): Diagnostic =>
  error(
    'export-type',
    at,
    `${what} cannot pass between JavaScript and PHP`,
    'Use scalars, arrays, enums, dates, iterables, your own classes and interfaces, or a callable parameter.',
  )

export const exportLookalike = (at: Span, name: string): Diagnostic => ({
  code: 'export-lookalike',
  severity: 'warning',
  at,
  message: `This attribute is ${name}, which does not exist, so nothing is exported here`,
  help: 'Write `#[\\Native\\Export]`, or add `use Native\\Export;` and write `#[Export]`.',
})

export const exportUnknownClass = (at: Span, name: string): Diagnostic =>
  error(
    'export-unknown-class',
    at,
    `The option exportClass names ${name}, which is not a class of this program or its packages`,
    'Give the full name, with its namespace, and run `composer install`.',
  )
