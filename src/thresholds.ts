// Every number that trades build time or size against speed. Sizes are in instructions of the IR unless they say otherwise.

/** What the estimates of hotness take for granted. */
export const estimates = {
  tripsPerLoop: 8,
  /** The chance that a value of which nothing is known is an object with a method for the operation. */
  chanceOfOverloading: 1 / 16,
  /** Each of n possible targets of a call gets n to the power of this: the calls are seldom spread evenly. */
  dispatchExponent: -0.5,
  /** But together they get no more than this many times the calls that there are. */
  mostDispatchedCalls: 4,
  /** How quickly loops count for less as they nest across calls. */
  nestingDamper: 0.1,
} as const

/** A function's density is how often its average instruction is expected to run. */
export const tiers = {
  leastWarmDensity: 0.05,
  leastHotDensity: 0.25,
  /** The C compiler's time grows with what it is given, so only the densest functions that fit in this are hot. */
  hotBudget: 3000,
  /** The same once they have been optimised, with all of their versions. */
  optimizedHotBudget: 4500,
  /** Of a function that is expected to run once, from top to bottom. */
  largestHotRunningOnce: 500,
  /** The library's larger functions spend their time in C. */
  largestOptimizedBuiltin: 200,
  /** A #[Frequent] builtin has its own versions of the others that it calls, up to this size. */
  largestCopiedBuiltin: 40,
} as const

export const versions = {
  most: 24,
  /** A function may have as many as fit in its tier's budget. */
  budget: { hot: 2400, warm: 360 },
  /** In warm code, a larger function has only its general version, unless it takes a closure. */
  largestSmall: 60,
  /** Callees deeper than this wait their turn, which bounds the compiler's own stack. */
  deepestNesting: 48,
} as const

export const inlining = {
  /** The library is made of small helpers, and is seldom much of a program. */
  largest: { hot: 36, warm: 10, warmBuiltin: 24 },
  /** In blocks. */
  largestHost: 625,
  mostUnrolledLevels: 2,
  largestUnrolled: 130,
  /** Of passes over one function, each of which may make more calls direct. */
  mostRounds: 4,
} as const

/** Past these, testing for each case costs more than the general way. */
export const dispatch = {
  mostClassTests: 10,
  mostClassTestsInline: 4,
  mostClosuresTested: 4,
  mostMethodsTested: { hot: 8, warm: 2 },
  mostItemsCompared: 8,
} as const

export const speculation = {
  largestFunction: 1500,
  mostGuards: 200,
  /** Loops must have one guard that unboxes a value, or gives its class, for at most this many of their instructions. */
  instructionsPerGain: 30,
  /** A guess passes through one more function or property in each. */
  mostGuessingRounds: 8,
  /** Warm code takes part in the first few, which is enough to see what constructors store. */
  mostWarmGuessingRounds: 2,
} as const

export const literals = {
  /** Beyond this, holding every item until the array is made would cost more than adding them one by one. */
  largestDirect: 32,
  shortestSpreadRun: 8,
  mostItemsStoredInline: 8,
  mostSlotsFilledInline: 12,
} as const

/** These keep the compiler's own work linear. */
export const searches = {
  /** Following each variable through a function costs their number times its length. Past this, they go into a table. */
  mostVariableWork: 500_000,
  /** For the end of a borrow. */
  mostBlocks: 48,
  /** Of a loop whose types are inferred to the end before those of the code after it. */
  mostLoopBlocks: 64,
  mostOwnershipRounds: 4,
} as const

/** Of the files given to the C compiler, in steps and blocks of the low-level IR. */
export const cFiles = {
  smallest: 2000,
  largest: 8000,
  /** The optimiser takes more than linear time on one routine. */
  largestRoutine: 30_000,
} as const
