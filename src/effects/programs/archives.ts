// What the tools that pack, unpack and convert files do.
import { isListed } from "../table/arguments.ts";
import {
  reads,
  readsOperands,
  runsCodeIn,
  unknown,
  when,
  writesHere,
  writesOperands,
  writesOption,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { showsOperands } from "../table/secrets.ts";

const tar: Program = {
  respell: withDash,
  valueOptions: "-f --file -C --directory --exclude -T --files-from -X --strip-components --to-command",
  does(run) {
    const archive = run.value("-f --file") ?? "-";
    run.reads();
    if (run.has("-x --extract --get") && !run.has("-O --to-stdout")) {
      run.writes(run.value("-C --directory") ?? ".", "within");
    }
    if (run.has("-c --create -r --append -u --update --delete") && archive !== "-") run.writes(archive);
    if (run.has("-c --create") && archive === "-") showsOperands(run);
    for (const action of run.values("--checkpoint-action")) {
      if (action.startsWith("exec=")) run.runsScript(action.slice("exec=".length), { hidesStatus: true });
    }
    runsCodeIn("--to-command")(run);
    if (run.has("--remove-files")) for (const word of run.operands) run.destroys(word);
  },
};

/** The first word holds options even without a dash, and `f` may then stand anywhere in it. */
function withDash([first = "", ...rest]: string[]): string[] {
  if (first.startsWith("-")) return [first, ...rest];
  return [`-${first.replace(/f(.*)/, "$1f")}`, ...rest];
}

/** Replaces each file with a packed or unpacked one. */
function compresses(suffix: string, unpackers: string): Behaviour {
  return (run) => {
    if (run.has("-c --stdout -t --test -l --list") || run.operands.length === 0) readsOperands()(run);
    else {
      const unpacks = run.has("-d --decompress") || isListed(run.step.program ?? "", unpackers);
      for (const word of run.operands) {
        run.writes(unpacks ? word.replace(/\.\w+$/, "") : word + suffix);
        if (!run.has("-k --keep")) run.writes(word);
      }
    }
  };
}

const writesArchive: Behaviour = (run) => run.writes(run.operands[0] ?? "");

/** Standard output, or a place that is no file, such as `pipe:1`, `null:` or `info:`. */
const NO_FILE = /^-|^\w{2,}:/;

/** The last word names the result, unless it is an input. Options are too many to list. */
const writesLast: Program = {
  optionStyle: "none",
  does(run) {
    const last = run.args.at(-1) ?? "";
    const isResult = run.args.length > 1 && run.args.at(-2) !== "-i" && last.includes(".") && !NO_FILE.test(last);
    run.reads();
    if (isResult && run.args[0] !== "identify") run.writes(last);
  },
};

/** With no second name, the result is put beside the source. */
const extractsText: Behaviour = (run) => {
  const [source = "", result = source.replace(/\.pdf$/i, ".txt")] = run.operands;
  run.reads(source);
  if (result !== "-") run.writes(result);
};

export const archives: Table = {
  "tar|gtar|bsdtar": tar,
  "gzip|gunzip|pigz": compresses(".gz", "gunzip"),
  "bzip2|bunzip2": compresses(".bz2", "bunzip2"),
  "xz|unxz": compresses(".xz", "unxz"),
  "zstd|unzstd": compresses(".zst", "unzstd"),
  zip: {
    // Listing `-sf` keeps it from being read as single letters.
    valueOptions: "-sf",
    dryRun: "-sf --show-files",
    does: [
      writesArchive,
      when("-m --move", (run) => run.operands.slice(1).forEach((word) => void run.destroys(word)), []),
    ],
  },
  unzip: {
    valueOptions: "-d",
    does: when("-l -t -p -v -Z", reads, (run) => run.writes(run.value("-d") ?? ".", "within")),
  },
  unrar: { subcommands: { "x|e": writesHere, "l|t|v": reads } },
  cpio: when("-t --list", reads, when("-i --extract -p --pass-through", writesHere)),
  zipinfo: readsOperands(),
  "7z|7za|7zz": {
    valueOptions: "-o",
    subcommands: { "l|t": reads, "a|u|d": writesArchive, "x|e": (run) => run.writes(run.value("-o") ?? ".", "within") },
  },

  "ffmpeg|magick|convert|sox": writesLast,
  "pandoc|dot|rsvg-convert|cwebp|mmdc": { valueOptions: "-o --output -T", does: [reads, writesOption("-o --output")] },
  pdftotext: { valueOptions: "-f -l -r -x -y -W -H -enc", optionStyle: "words", does: extractsText },
  "optipng|oxipng|jpegoptim|strip": { valueOptions: "-o -m", does: writesOperands() },
  "mogrify|pdflatex|xelatex|lualatex|latexmk": writesHere,
  jupyter: {
    subcommands: { nbconvert: [when("--stdout", reads, writesHere), when("--execute", unknown, [])] },
  },
};
