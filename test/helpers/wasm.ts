import { findProgram } from '../../src/toolchain/run.ts'

export const hasWasmToolchain = findProgram('zig') !== undefined
if (!hasWasmToolchain) console.warn('Skipping the tests of WebAssembly: there is no zig on PATH.')
