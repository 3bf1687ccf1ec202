// Brings dist/builtins.json up to date, so that the package ships with the index of its builtins.
import { loadBuiltinIndex } from '../src/program/builtin-index.ts'

loadBuiltinIndex()
