// What the tools that convert pictures, sound, video and documents do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "ffmpeg -hide_banner -i in.mov",
    "ffmpeg -i in.mov -f null -",
    "ffmpeg -version",
    "magick identify in.png",
    "convert in.png info:",
    "pdftotext -layout in.pdf -",
    "pandoc -t plain in.docx",
    "jupyter nbconvert --stdout in.ipynb",
  ],
  writes: ["latexmk -pdf paper", "optipng -o2 logo.png"],
});

expectEffects([
  ["ffmpeg -y -i in.mov -vf scale=640:-1 out/small.mp4", { effects: ["write out/small.mp4"] }],
  ["dot -Tsvg -o graph.svg graph.dot", { effects: ["write graph.svg"] }],
  ["pdftotext -f 2 in.pdf", { effects: ["write in.txt"] }],
]);
