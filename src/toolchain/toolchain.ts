// Turns units of low-level IR into an executable: `createToolchain` in index.ts gives what is described here.
//
// Every product is cached under a hash of all that it depends on, so nothing is ever invalidated. The toolchain adds
// the mode, the target, the tools and the compiler's own code to each key. It is meant to be kept across builds, and
// calls may overlap: start all `cachedObject` calls before awaiting any, and the tools run in parallel.
import type { Unit } from '../backend/lir.ts'
import type { Mode, TargetName } from '../options.ts'
import type { Component } from './licenses.ts'

export interface ToolchainOptions {
  readonly mode: Mode
  /** The host when absent. */
  readonly target?: TargetName
  readonly dynamic?: boolean
  /** Emit line tables from `position` instructions, and keep the symbols. */
  readonly debug?: boolean
  /** Absolute folders with the target's libraries, in include/ and lib/. */
  readonly libraryPrefix?: readonly string[]
  /** Absolute folders with the source releases of libraries, to be compiled for the target. */
  readonly librarySource?: readonly string[]
  /** The project, which may have installed the libraries package. */
  readonly cwd?: string
  /** Told of each slow step. */
  readonly onProgress?: (message: string) => void
}

export interface CompiledObject {
  /** Content-addressed object files: one in dev mode, several in release mode. */
  readonly paths: readonly string[]
  /** Its exported routines and data. */
  readonly defines: readonly string[]
  /** What it refers to and does not define, the runtime's functions included. */
  readonly needs: readonly string[]
}

export interface Executable {
  readonly path: string
  readonly hash: string
  /** What a release loads when it starts, because the system has no static form of an extension's library. */
  readonly sharedLibraries: readonly string[]
  /** The outside libraries that it uses. */
  readonly components: readonly Component[]
}

export interface ForeignLibraries {
  /** Such as `m` for libm. */
  readonly names: readonly string[]
  /** Absolute folders to look in first. */
  readonly folders: readonly string[]
}

export interface Toolchain {
  /** `key` is a hash of everything that `build` depends on; `build` is not called if that key was seen before. */
  cachedObject(key: string, build: () => Unit): Promise<CompiledObject>
  /**
   * What the C runtime needs from elsewhere when `main` and `symbols` are used: `class_TypeError`, the program's
   * tables, and also the C library's functions. It follows references function by function, compiling files on the way.
   */
  runtimeNeeds(symbols: Iterable<string>): Promise<ReadonlySet<string>>
  emitText(unit: Unit, form: 'asm' | 'c'): Promise<string>
  /** The assembly of the units as this mode compiles them, and the JSON that maps its lines to the source. */
  sourceMap(units: readonly Unit[]): Promise<{ readonly assembly: string; readonly map: string }>
  /** Adds the parts of the runtime, and the libraries, that `main` and the objects reach. */
  link(objects: readonly CompiledObject[], foreign?: ForeignLibraries): Promise<Executable>
}
