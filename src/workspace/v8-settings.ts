// V8's settings, for processes that run long and for those that run once.
const setFlags = (flags: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flags);

/** Left alone, V8 lets the heap grow to several times what is in use. */
export function keepHeapSmall(growthPercent = 30): void {
  setFlags(`--heap-growing-percent=${growthPercent} --semi-space-growth-factor=1`);
}

/** The optimising compiler takes over 10 MB, and gains little in a process that mostly waits. */
export function keepCodeSmall(): void {
  setFlags("--no-opt --no-turbofan --sparkplug");
}

/** Where every core is busy, the optimising compiler competes with the work, and inlining costs more than it saves. */
export function compileLightly(): void {
  setFlags("--no-turbo-inlining --sparkplug");
}

/** Reading one message tries many large patterns once each, and optimising them takes far longer than that. */
export function compilePatternsPlainly(): void {
  setFlags("--no-regexp-optimization --no-regexp-peephole-optimization");
}
