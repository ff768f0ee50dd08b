// What the .NET methods that scripts commonly call do.

import { hostOf } from "../addresses.ts";
import { textAt } from "../programs/http.ts";
import type { Report } from "../report.ts";
import { beginStep, type Context } from "../shell/context.ts";
import { UNRESOLVED } from "../unresolved.ts";

type MethodEffect = (report: Report, args: string[], receiver: string) => void;

const deletes = (report: Report, path = UNRESOLVED, isRecursive?: string) =>
  isRecursive === "true" ? report.destroys(path) : report.deletes(path);

const writes = (report: Report, ...paths: (string | undefined)[]) => {
  for (const path of paths) report.writes(path ?? UNRESOLVED);
};

const METHODS: [RegExp, MethodEffect][] = [
  [/\.(?:File|Directory)\]::Delete$/i, (report, [path, isRecursive]) => deletes(report, path, isRecursive)],
  [/\.(?:File|Directory)\]::(?:Write|Append|Create|OpenWrite)/i, (report, [path]) => writes(report, path)],
  [/\.(?:File|Directory)\]::(?:Move|Replace)$/i, (report, [from, to]) => writes(report, from, to)],
  [/\.File\]::Copy$/i, (report, [, to]) => writes(report, to)],
  [/\.(?:File|Directory)\]::(?:Read|Exists|Get|Enumerate|OpenRead)/i, (report, [path]) => report.reads(path)],
  [/\.Delete$/i, (report, [isRecursive], path) => deletes(report, path, isRecursive)],
  [/\.Download/i, (report, [url]) => report.contacts({ host: hostOf(url) })],
  [/\.DownloadFile$/i, (report, [, path]) => writes(report, path)],
  [
    /Environment\]::SetEnvironmentVariable$/i,
    (report, [, , scope]) =>
      scope === undefined || /process/i.test(scope) ? report.reads() : writes(report, undefined),
  ],
  [/\.Upload/i, (report, [url]) => report.changesRemote({ host: hostOf(url) })],
];

/** Methods that only compute a value. */
const PLAIN =
  /^\[(?:System\.)?(?:Math|String|Regex|Convert|DateTime|Guid|Console|IO\.Path|Text\.[\w.]+)\]|\.(?:To|Trim|Get|Is|Pad|Split|Join|Replace|Substring|Contains|StartsWith|EndsWith|IndexOf|Equals|Add)\w*$/i;

/** `member` is `[Type]::Name` or `.Name`. Gives the method's result. */
export function reportMethod(member: string, receiver: string, args: string[], context: Context): string[] {
  const effects = METHODS.filter(([pattern]) => pattern.test(member));
  if (/Path\]::GetTempPath$/i.test(member)) return [context.disk.temp];
  if (/Path\]::Combine$/i.test(member)) return [args.join("/")];
  if (effects.length === 0 && PLAIN.test(member)) return [UNRESOLVED];
  const report = beginStep(`${member}(${args.join(", ")})`, [], context);
  for (const [, does] of effects) does(report, args, receiver);
  if (effects.length === 0) report.unknown();
  return [/\.DownloadString$/i.test(member) ? textAt(args[0] ?? "") : UNRESOLVED];
}
