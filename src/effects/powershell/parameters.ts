// Binds a cmdlet's parameters, whose names ignore letter case and may be cut short.
import type { Invocation } from "../table/invocation.ts";
import { entryNamed } from "../table/program.ts";
import { CMDLETS } from "./cmdlets.ts";
import { cmdletByVerb } from "./modules.ts";

/** PowerShell takes the dashes of word processors for hyphens. */
const DASH = /^[\u2013-\u2015]/;

/** A shortened name stands for the first one that starts with it. */
const SWITCHES = "-recurse -force -whatif -append -file -directory -confirm -wait";
const WITH_VALUE = `-path -literalpath -filepath -destination -destinationpath -value -name -newname -itemtype -type -filter
  -include -exclude -encoding -erroraction -ea -uri -method -outfile -infile -body -form -headers -contenttype -timeoutsec
  -argumentlist -workingdirectory -childpath -inputobject -pattern -target -command -depth -computername -windowstyle -verb
  -variable -session -port -query -serverinstance -database -inputfile -username -password -credential -source`;

function fullName(given: string): { name: string; takesValue: boolean } {
  const [switches, others] = [SWITCHES.split(" "), WITH_VALUE.split(/\s+/)];
  const all = [...switches, ...others];
  const name = all.find((each) => each === given) ?? all.find((each) => each.startsWith(given)) ?? given;
  // `rm -rf` is what people mean, even where PowerShell refuses it.
  return { name: /^-(?:rf|fr)$/.test(name) ? "-recurse" : name, takesValue: others.includes(name) };
}

/** A list that is given by position stays one operand, with an item on each line. */
function bind(run: Invocation, words: string[][]): void {
  for (let at = 0; at < words.length; at++) {
    const [first = "", ...more] = words[at] ?? [];
    const [, given, attached] = /^(-[a-z?]\w*)(?::(.*))?$/is.exec(first.replace(DASH, "-")) ?? [];
    if (given === undefined) {
      run.operands.push([first, ...more].join("\n"));
      continue;
    }
    const { name, takesValue } = fullName(given.toLowerCase());
    const values = attached ? [attached, ...more] : takesValue ? (words[++at] ?? []) : [undefined];
    run.addOptions(values.map((value) => ({ name, value })));
  }
}

/** Says whether the name is that of a cmdlet or one of its aliases. */
export function runCmdlet(run: Invocation, command: string, words: string[][]): boolean {
  const name = command.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  // In Windows PowerShell these are aliases, and elsewhere programs.
  const isWebAlias =
    /^(?:curl|wget)$/.test(name) && words.some(([word]) => /^-(?:uri|outfile|method)$/i.test(word ?? ""));
  const isContentAlias = name === "sc" && words.some(([word]) => /^-|\./.test(word ?? ""));
  const entry = entryNamed(CMDLETS, isWebAlias ? "iwr" : isContentAlias ? "set-content" : name);
  const does = entry ?? cmdletByVerb(name);
  if (does === undefined) return false;
  bind(run, words);
  if (entry !== undefined) Object.assign(run.step, { program: name, operation: name });
  if (typeof does === "function" && !run.has("-whatif -?")) does(run);
  if (run.step.effects.length === 0) run.reads();
  return true;
}
