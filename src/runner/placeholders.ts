// Finds a misspelt placeholder, which would otherwise reach the trial as plain text.

/** `known` has the form `{{efg.NAME}}`. Other templates' braces are left alone. */
export function findMisspeltPlaceholder(text: string, known: string): string | undefined {
  const isMeant = ([whole, prefix, name]: RegExpMatchArray) =>
    whole !== known && (prefix?.toLowerCase() === "efg" || known.endsWith(`.${name}}}`));
  const found = [...text.matchAll(/\{\{ *(\w+)\.([\w-]+) *\}\}/g)].find(isMeant);
  return found && `${found[0]} is not a placeholder. Did you mean ${known}?`;
}
