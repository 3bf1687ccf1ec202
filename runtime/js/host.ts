// What the calls need from the place where PHP runs. child.ts provides it with a child process, and wasm/ with
// WebAssembly; nothing else here knows of either.
import type { Call } from './call.ts'

export type OutputHook = (line: string, stream: 'stdout' | 'stderr') => void

export interface LinkEvents {
  /** A whole message, without its header. */
  onMessage(message: Uint8Array): void
  /** Called once; `error` says how it ended. */
  onEnd(error: Error): void
  /** Where what it prints should go now, if not to the default place. */
  outputHook(): OutputHook | undefined
}

/** One running program. */
export interface Link {
  /** It has ended, and `onEnd` is still to come. */
  readonly hasExited: boolean
  /** PHP cannot be made to wait for the event loop in the middle of a call. */
  readonly cannotAwait?: boolean
  /** The first part starts with room for a header. With `mayAwait`, a callback may give a promise before the answer. */
  send(parts: Uint8Array[], mayAwait?: boolean): void
  /** Blocks until an event has been delivered, or for a few milliseconds. */
  wait(): void
  /** Whether the application goes on running for its sake. */
  keepAlive(isKept: boolean): void
  /** Lets the program end as usual, with its shutdown functions and destructors. */
  finish(): void
  kill(): void
}

/** A value that follows a callback through all that it awaits. */
export interface Scope<Value> {
  run<Result>(value: Value, action: () => Result): Result
  current(): Value | undefined
  /** Following promises has a cost, so the scope is told when no value is needed. */
  rest(): void
  /** Gives a function that runs an action in the application's asynchronous context of this moment. */
  capture(): <Result>(action: () => Result) => Result
}

/** Starts the programs of a pool. */
export interface Launcher {
  start(events: LinkEvents): Link
  /** Throws if they could not run the call. */
  check?(call: Call): void
}

export interface Host {
  /** Runs the action after the event loop has had a turn. */
  later(action: () => void): void
  /** Absent where nothing can follow an `await`. Every call then counts as made by the latest open callback. */
  createScope?<Value>(): Scope<Value>
  readonly processorCount: () => number
}
