/** Everything whose change can change the result, as absolute paths. */
export interface BuildInputs {
  readonly files: readonly string[]
  /** Folders in which a new, renamed or deleted file matters, at any depth. */
  readonly directories: readonly string[]
  /** Paths that were looked for and absent. */
  readonly missing: readonly string[]
}
