// The one `import()` of a file that is not ours. The bundle of the commands replaces it: see scripts/lazy-modules.ts.
export const importFile = (url: string) => import(url);
