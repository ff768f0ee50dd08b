// The `name:value` words that narrow a rule or a requirement.
import { suggest } from "../formats/suggestion.ts";
import { LineFault } from "./line-fault.ts";

export interface Qualifier<Name extends string> {
  name: Name;
  value: string;
  isNegated: boolean;
}

const QUALIFIER = /^(!?)([\w-]+):(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(?!["'“])(\S*))(?:\s+|$)/;

export function parseQualifiers<Name extends string>(text: string, names: readonly Name[]): Qualifier<Name>[] {
  const qualifiers: Qualifier<Name>[] = [];
  for (let rest = text.trim(); rest !== ""; ) {
    const match = QUALIFIER.exec(rest);
    if (match === null) {
      const forms = names.map((name) => `${name}:`).join(", ");
      throw new LineFault(`only qualifiers (${forms}) may follow. Put a value with spaces in a pair of quotes.`);
    }
    const [whole, negation, typedName = "", ...spellings] = match;
    const name = names.find((known) => known === typedName.toLowerCase());
    if (name === undefined) throw new LineFault(`"${typedName}" is not a qualifier. ${suggest(typedName, names)}`);
    const value = spellings.find((spelling) => spelling !== undefined)?.trim();
    if (!value) throw new LineFault(`${name}: has no value. Write it right after the colon.`);
    qualifiers.push({ name, value, isNegated: negation === "!" });
    rest = rest.slice(whole.length);
  }
  return qualifiers;
}
