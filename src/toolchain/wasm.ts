// How C is compiled and linked for WebAssembly.
import { ToolchainError } from './errors.ts'
import type { Target } from './targets.ts'

/** For all C, that of libraries too. Every browser has had these features since 2023. */
export const wasmFeatures: readonly string[] = ['-msimd128', '-mbulk-memory', '-mnontrapping-fptoint', '-msign-ext']

const conventions = [
  ...wasmFeatures,
  // A Value travels as two arguments, and not through memory. Two results would be faster too, but LLVM 20 may move
  // such a call past a use of its second result.
  ...['-Xclang', '-target-abi', '-Xclang', 'experimental-mv', '-mno-multivalue'],
  // Only a function that calls setjmp() gets instructions for exceptions.
  ...['-mexception-handling', '-mllvm', '-wasm-enable-sjlj'],
]

/** For the runtime and generated code. No function of a library takes or gives a structure, so the two can mix. */
export const conventionFlags = ({ format }: Target): string[] => (format === 'wasm' ? conventions : [])

/** The runtime takes a power of two, and the rest keeps it away from the null pointer. */
const STACK_BYTES = (32 << 20) + (64 << 10)

export const wasmLinkFlags = (family: string, debug = false): string[] => [
  // In dev mode too, or Zig would build its C library a second time.
  ...(debug ? [] : ['-s']),
  `-Wl,-z,stack-size=${STACK_BYTES}`,
  // Zig puts the stack first by itself, and would build a library for its sanitizer.
  family === 'zig' ? '-fno-sanitize=undefined' : '-Wl,--stack-first',
]

/** The linker only warns, and makes the call a trap. */
export function refuseMismatches(report: string): void {
  if (!report.includes('signature mismatch')) return
  throw new ToolchainError(`A C function is not defined as it is declared, which WebAssembly cannot call:\n${report}`)
}
