// Runs before the rest of `efg`, which needs a newer Node than a project's own may be.
export {};

if (typeof process.getBuiltinModule !== "function") {
  const [{ existsSync, readFileSync }, { spawnSync }] = [await import("node:fs"), await import("node:child_process")];
  const record = new URL("../hooks/node", import.meta.url);
  const node = (existsSync(record) ? readFileSync(record, "utf8").split("\n") : []).find((path) => existsSync(path));
  if (node !== undefined && node !== process.execPath) {
    process.exit(spawnSync(node, process.argv.slice(1), { stdio: "inherit" }).status ?? 1);
  }
  console.error(
    `efg: this is Node ${process.versions.node}. Run efg with Node 20.19 or later, such as the current LTS.`,
  );
  process.exit(1);
}
