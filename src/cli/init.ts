// `efg init`: writes a contract, from flags or from a few questions.
import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { type Command, Option } from "commander";
import type { Line } from "../contract/contract.ts";
import { type Offer, offersFor } from "../contract/offers.ts";
import { PRESETS, type PresetName } from "../contract/presets.ts";
import { quoteWords } from "../effects/shell/quoting.ts";
import { readSettings } from "../workspace/settings.ts";
import { type ContractChoices, contractExists, writeNewContract } from "../workspace/write-contract.ts";
import { diskFacts } from "../world/disk-facts.ts";
import { modeFile, parseMode, writeMode } from "../world/layers.ts";
import { print, styled, withOwnName } from "./output.ts";
import { type Interview, interview } from "./question.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

type Options = SharedOptions & ContractChoices & { path?: string; global?: boolean; suggested?: boolean };

const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

export function define(command: Command): void {
  const presets = PRESET_NAMES.map((name) => `\n  ${name.padEnd(18)}${PRESETS[name].summary}`);
  command
    .description("Write a contract for this folder. On a terminal, with no preset, it asks. It never overwrites.")
    .addOption(
      new Option("--preset <name...>", "start from a standing contract; several combine").choices(PRESET_NAMES),
    )
    .addOption(
      new Option("--global", "write your own layer, which holds in every project").conflicts(["path", "suggested"]),
    )
    .option("--suggested", "add the rules that the project's lock file, scripts and folders suggest")
    .option("--objective <text>", "what you want done (default: whatever you ask for)")
    .option("--primary-object <text>", "the thing that the work is about")
    .option("--delivery-surface <text...>", "where the result must appear")
    .option("--path <file>", "where to write it (default: .execution-fidelity/contract.json)")
    .addHelpText("after", `\nPresets:${presets.join("")}\n\nWith --mode, that layer's mode is set too.`);
  withSharedOptions(command).action(init);
}

async function init(options: Options): Promise<void> {
  const { cwd, settings } = resolveOptions(options);
  if (options.global) return writeUserLayer(settings.userLayer, options);
  const path = resolve(cwd, options.path ?? settings.contractPath);
  if (existsSync(path)) throw contractExists(path);
  const offers = offersFor(cwd.replaceAll(sep, "/"), diskFacts(settings.env));
  if (options.preset !== undefined || !process.stdin.isTTY || !process.stdout.isTTY) {
    await write(cwd, path, { ...options, lines: options.suggested ? offers : [] });
    return printOffers(offers, options);
  }

  const wantsReplay = await interview(async (person) => {
    await write(cwd, path, { ...options, ...(await askChoices(person, options, offers)) });
    return person.confirm("\nSee what it would have stopped in this project's past sessions?", true);
  });
  const { main } = await import("./main.ts");
  if (wantsReplay) await main(["replay", "--contract", path, "--cwd", cwd]);
}

async function askChoices(person: Interview, { mode, suggested }: Options, offers: Offer[]): Promise<Options> {
  for (const [index, name] of PRESET_NAMES.entries()) {
    print(`  ${index + 1}  `, styled("bold", name.padEnd(18)), PRESETS[name].summary);
  }
  let preset: PresetName | undefined;
  while (preset === undefined) {
    const answer = (await person.ask("Which limits should the agent keep? [1]")).toLowerCase() || "1";
    preset = PRESET_NAMES.find((name, index) => answer === name || answer === String(index + 1));
  }
  const paths = preset === "read-only" ? "" : await person.ask("Which folders may it change, such as src, test? [all]");
  const include = paths.split(",").flatMap((path) => path.trim() || []);
  const lines: Line[] = include.map((glob) => ({ list: "include", text: `path:${glob}` }));
  for (const offer of preset === "read-only" ? [] : offers) {
    if (suggested || (await person.confirm(`${offer.summary}?`, true))) lines.push(offer);
  }
  const question = "Enforce this now? Otherwise the guard only reports what it would stop.";
  return { preset: [preset], lines, mode: mode ?? ((await person.confirm(question, true)) ? "balanced" : "shadow") };
}

function printOffers(offers: Offer[], { suggested, path }: Options): void {
  if (offers.length > 0) print(suggested ? "\nAdded from what was found:" : "\nRules that may suit this project:");
  for (const { summary, list, text } of offers) {
    const flags = [...(list === "requires_user" ? ["--ask"] : []), ...(path === undefined ? [] : ["--contract", path])];
    print(`  ${summary}.`, suggested ? "" : `\n    ${quoteWords(["efg", "rule", "add", ...flags, text])}`);
  }
}

/** Never a template, whose placeholders would stop the work in every project. */
async function writeUserLayer(folder: string, options: Options): Promise<void> {
  const path = join(folder, "contract.json");
  writeNewContract(path, { preset: ["careful"], ...options });
  if (options.mode !== undefined) await writeMode(join(folder, "config.json"), parseMode(options.mode, "--mode"));
  print(styled("green", "Wrote"), ` ${path}, which holds in every project.`);
  if (options.mode === undefined)
    print("The default mode, shadow, only reports. `efg mode balanced --global` enforces.");
}

async function write(cwd: string, path: string, options: Options): Promise<void> {
  const isReady = writeNewContract(path, options);
  if (options.mode !== undefined) await writeMode(modeFile(cwd), parseMode(options.mode, "--mode"));
  print(styled("green", "Wrote"), ` ${path}`);
  // A hook gets no flag, so only the variable leads it to another file.
  if (path !== resolve(cwd, readSettings({}, process.env).contractPath)) {
    print("Hooks find a contract there only if EFG_CONTRACT_PATH names it when the host starts.");
  }
  if (!isReady) print("Replace its placeholders and add your limits, then run `efg contract validate`.");
  else if (options.mode === undefined) print("The default mode, shadow, only reports. `efg mode balanced` enforces.");
  print(withOwnName("If the guard is not in your host yet, run `efg install --host HOST`."));
}
