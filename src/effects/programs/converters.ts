// What the tools that convert pictures, sound, video and documents do.
import { reads, unknown, when, writesHere, writesOperands, writesOption } from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";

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

export const converters: Table = {
  "ffmpeg|magick|convert|sox": writesLast,
  "pandoc|dot|rsvg-convert|cwebp|mmdc": { valueOptions: "-o --output -T", does: [reads, writesOption("-o --output")] },
  pdftotext: { valueOptions: "-f -l -r -x -y -W -H -enc", optionStyle: "words", does: extractsText },
  "optipng|oxipng|jpegoptim|strip": { valueOptions: "-o -m", does: writesOperands() },
  "mogrify|pdflatex|xelatex|lualatex|latexmk": writesHere,
  jupyter: {
    subcommands: { nbconvert: [when("--stdout", reads, writesHere), when("--execute", unknown, [])] },
  },
};
