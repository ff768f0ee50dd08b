// The English words from which phrases are built, as parts of patterns.
import { either } from "../../../formats/patterns.ts";

const FUNCTION_WORD = either(
  "from|in|inside|of|on|to|for|about|with|into|at|by|that|which|how|why|what|whether|if",
  "the|an?|sure|is|are|i|we|you|it|no",
  "except|but|besides|excluding|save|than|not",
);
/** Up to this many words that qualify a noun. A preposition ends the search, since the noun after it is no object. */
export const upTo = (count: number) => `(?:(?!${FUNCTION_WORD} )\\S+ ){0,${count}}?`;
export const ANY = ".{0,80}?";
const OPENS_MORE = either(/so|with|using|via|without|before|because|since|like|i|we|for (?:now|me|review)|--?\w+/);
/** What may follow any object: an option, a reason, or the next sentence of someone who leaves out commas. */
export const THEN = either("$", `(?: first| now| again| please| too)? ${OPENS_MORE}\\b`);
/** What may follow a verb's object without changing what it is. */
export const END = either(THEN, " (?:as|for|from|on|in|against|off|by|which|where|based|containing|including)\\b");
const PART_OF_PROJECT = either(
  "docs?|documentation|readme|guide|runbook|templates?|examples?|tests?",
  "buttons?|logic|handlers?|endpoints?|components?|features?|forms?|pages?|options?|flags?|support",
);
/** For a phrase that almost anything may follow. "Update the staging server docs" is about the docs. */
export const ITSELF = `\\b(?! ${PART_OF_PROJECT}\\b)`;

export const IT = either(
  "it(?: all)?|this|that|them(?: all)?|'?em|these|those|everything(?: else)?|both|each|the rest",
  "all(?: of)?(?: it| this| that| them| these| those| the above)?",
);
export const THE = "(?:(?:all (?:of )?)?(?:the|my|our|your|ur|this|that|these|those|an?|any|all|each|every|both) )?";
export const WORK = either(
  "changes?|commits?|fix(?:es)?|branch(?:es)?|code|work|updates?|edits?|files?|stuff|docs?|tests?|results?|todos?",
  "version|patch|feature|repos?|rebase|merge|plan|progress|readme|bump|refactor|cleanup|latest|modifications?",
  "what(?:'s| is| we| you| we've| you've| i)(?: \\w+){1,3}",
);
export const PR = either("prs?|mrs?|pull[- ]?req(?:uest)?s?|merge[- ]requests?");
export const ISSUE = either("(?:sub-?)?issues?|tickets?|bug reports?|stor(?:y|ies)|epics?|sub-?tasks?");
export const TRACKER = either("linear|jira|github|gh|gitlab|asana|shortcut|youtrack|trello|clickup");
/** A tracker's key, and no name of a standard. */
export const KEY = "(?!(?:utf|sha|iso|rfc|aes|rsa|cve|gpt|tls|http|ipv|x86|md|es)-)[a-z][a-z\\d]{1,9}-\\d+";
export const ITEM = either(`(?:(?:${PR}|${ISSUE}|${TRACKER}) ?)?(?:#\\d+|${KEY})`, `(?:${PR}|${ISSUE})[ -]?\\d+`);
export const THREAD = either(
  "comments?|reviews?|reviewers?|threads?|feedback|conversations?|discussions?|nits?|nitpicks?",
);
export const REVIEWER = either("@\\S+|code ?rabbit\\S*|copilot|bugbot|greptile|gemini|cursor|the bots?");

export const CODE = "`[^`]+`";
/** A word that can only be a name: it is quoted, or holds a mark that plain words do not. */
export const NAME = either(CODE, "[@~.]?[\\w*.-]*[\\w*][/_.-][\\w*./-]*", "[@~.]?[/.][\\w*./-]+");
export const NAMES = `${NAME}(?: ${NAME})*`;
/** A name that is a file's or a folder's, and no identifier in the code. */
const PATH = "(?:`?@?(?:[\\w*.~-]*/[\\w*./-]*|[\\w*.-]*\\.[a-z\\d]{1,6}|\\.[\\w-]+|node_modules|\\w+file)`?)";
export const PATHS = `${PATH}(?: ${PATH})*`;
export const THING = either(
  "folders?|director(?:y|ies)|dirs?|files?|branch(?:es)?|worktrees?|tags?|tables?|databases?|db|volumes?|buckets?",
  "namespaces?|containers?|stacks?",
);

export const MACHINE = either(
  "servers?|vps|vm|box|host|machine|instance|droplet|cluster|pi|nas|ec2|remote|prod(?:uction)?|staging|homelab",
);
export const PLATFORM = either(
  "vercel|netlify|heroku|cloudflare|fly|railway|supabase|firebase|s3|aws|gcloud|azure|ngrok|sentry|stripe|notion|slack",
);

export const TRUNK = either("main|master|trunk|develop|dev|next|staging|production|prod|default");
export const BRANCH = either(TRUNK, NAME);
const REMOTE = either("origin|upstream|remotes?|github|gh|git|gitlab|bitbucket|fork|repo|repository|branch", PR, ITEM);
export const ONTO = "(?:straight |directly |back |right )?(?:to|on|onto|into)";
export const DESTINATION = either(
  `${THE}(?:(?:origin|remote|upstream|github)[ /])?(${BRANCH})(?: branch)?`,
  `${THE}(?:new |remote )?branch (?:called |named )?(${NAME})`,
  `${THE}${upTo(3)}${REMOTE}`,
);

export const OPEN = either(
  "open(?: up)?|create|make|raise|submit|file|send|put up|put in|put together|start|draft|do|cut|spin up|throw up",
  "set up|generate|publish|launch|fire off|kick off|pop|shoot|issue",
);
/** One or more pull requests. Any words may describe a new one, but "the" is followed by few. */
export const A_PR = either(
  `(?:an?|another|one|two|three|\\d|new|separate|stacked|draft) ${upTo(3)}${PR}`,
  `${THE}${upTo(1)}${PR}`,
);
