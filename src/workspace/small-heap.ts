// For the processes that run long. Left alone, V8 lets the heap grow to several times what is in use.
export function keepHeapSmall(growthPercent = 30): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString(`--heap-growing-percent=${growthPercent}`);
  setFlagsFromString("--semi-space-growth-factor=1");
}
