// What a GraphQL request does. It is always sent by POST, so only its text, bare or in a JSON body, can tell.
const QUERY = /(?:^|"query"\s{0,9}:\s{0,9}")(?:\s|\\n){0,99}(?:query\b|\{(?!\s*"))/;
/** The word must open an operation: in a search's text or a field's name it means nothing. */
const MUTATION = /(?:\b|\\n)mutation\b(?:\s|\\n){0,99}\w{0,99}(?:\s|\\n){0,99}[({@\uFFFF]/;

export const isGraphqlMutation = (text: string): boolean => MUTATION.test(text);

export const isGraphqlQuery = (text: string): boolean => QUERY.test(text) && !isGraphqlMutation(text);

/** The names of the fields that take arguments, from the first mutation on. Text in quotes is left out. */
export function mutationsIn(request: string): string[] {
  const text = request.slice(MUTATION.exec(request)?.index ?? request.length).replaceAll("\\n", " ");
  const body = text.slice(text.indexOf("{")).replace(/\\?"[^"]*"/g, "");
  return body.match(/\b[a-z]\w{0,99}(?=\s{0,9}\(\s{0,99}(?!first|last)\w{1,99}\s{0,9}:)/gi) ?? [];
}
