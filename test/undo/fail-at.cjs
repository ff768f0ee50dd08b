// Preloaded into the guard: at the Nth change to the disk, it is killed or finds the disk full, halfway through a write.
const fs = require("node:fs");

const [how, at] = process.env.FAIL_AT.split(" ");
const { writeFileSync } = fs;
let changes = 0;

for (const syscall of ["mkdirSync", "renameSync", "writeFileSync", "chmodSync", "symlinkSync"]) {
  const real = fs[syscall];
  fs[syscall] = (path, data, ...rest) => {
    if (!/saves|efg-undo/.test(path) || ++changes < Number(at)) return real(path, data, ...rest);
    if (syscall === "writeFileSync") writeFileSync(path, data.slice(0, data.length / 2));
    fs.writeSync(2, "[failed]");
    if (how === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall });
  };
}
