/** A tool or library is missing or has failed; the command line exits with status 2. */
export class ToolchainError extends Error {
  override readonly name = 'ToolchainError'
}
