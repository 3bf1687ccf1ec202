declare module '*.php?native' {
  /** The compiled program: its absolute path in a Node build, its URL in a browser build. */
  const executable: string
  export default executable
}
