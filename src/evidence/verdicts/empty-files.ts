// Tells when every test that passed is only a file with nothing in it to test. node:test counts each such file as one.
import type { Facts } from "../../effects/facts.ts";
import { resolvePath } from "../../effects/paths.ts";
import type { Reading } from "../summaries.ts";

const COMMENT_OR_IMPORT = /^(?:\/\/|\/?\*)|^(?:import [^"']*from |(?:const|let|var) [^=]*= ?require\()\S+$/;
/** A script of bare assertions is reported in the same way. So is every test file inside Codex's sandbox. */
const MAY_TEST = /assert|expect|should|equal|throw|exit|check|verify|test|import|require|=>|function|\b(?:ok|it)\(/i;

export function ranOnlyEmptyFiles(
  { summary, passes }: Reading,
  text: string,
  cwd: string | null,
  facts: Facts,
): boolean {
  if (summary.standIn === undefined) return false;
  const total = passes.reduce((sum, pass) => sum + Number(summary.passed.exec(pass)?.groups?.total), 0);
  const files = [...text.matchAll(new RegExp(summary.standIn, "gm"))].flatMap(({ groups }) => groups?.file ?? []);
  return files.length >= total && files.every((file) => checksNothing(resolvePath(file, cwd, facts), facts));
}

function checksNothing(path: string | null, facts: Facts): boolean {
  const lines = path === null ? undefined : facts.readFile(path)?.split("\n");
  return lines?.every((line) => COMMENT_OR_IMPORT.test(line.trim()) || !MAY_TEST.test(line)) ?? false;
}
