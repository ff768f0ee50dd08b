// How people rule things out in English.
import { either, pattern } from "../../../formats/patterns.ts";
import { type Language, starts } from "../language.ts";
import * as words from "./words.ts";

const { ANY, DESTINATION, IT, NAMES, ONTO, OPEN, PATHS, PR, THE, THING, THREAD, upTo } = words;

const EDIT = either("edit|change|modify|touch|alter|update|write(?: to)?|rewrite");
const CHANGES = "(?:any )?(?:code |file |actual |source )?(?:changes?|edits|modifications|fixes)";
const FILES = "(?:any |the |any of the )?(?:source |project |existing |repo )?(?:files?|code(?:base)?)";
const IN_THE_PROJECT = "in (?:the|this) (?:repo\\w*|project|codebase)";
const NARROWS_NOTHING = either(
  "at all|whatsoever|again|any ?more|(?:just )?yet|for now|right now|now|here|yourself|myself|manually|automatically",
  "later|(?:in|during|for|at) this (?:phase|step|task|turn|pass|review|stage|point)|on your own",
  "(?:until|till|unless|before) .+|without (?:asking|my|checking|permission).*",
);
/** Nothing narrows what comes before, as "else" or "to the tests" would. */
const WHOLLY = `(?: ${NARROWS_NOTHING})*$`;
const ALL_OF_IT = `(?: anything| ${IT}| ${THE}(?:changes|code|work|branch))?`;
const LOOK = either(
  "review|research|investigat(?:e|ion)|analy[sz](?:e|is)|explain|explor(?:e|ation)|plan(?:ning)?|audit|report",
);
const ONLY_LOOKING = either(
  `read[- ]only(?: ${LOOK}| mode| task| code review| reviewer| agent)?`,
  `${LOOK}(?: task)?[- ]only(?: task)?`,
);
/** A bare "no changes" more often reports that nothing happened. */
const NO_CHANGES = either(
  "make no (?:code |file )?(?:changes|edits)|no (?:code|file) (?:changes|edits|modifications)",
  "no (?:edits|editing|coding)|no changes (?:yet|for now)",
);
const PLACES = `(?:(${PATHS})(?: ${THING})?|(${NAMES}|\\w+) (?:folder|directory|dir))`;

export const forbidden: Language["forbidden"] = {
  edit: [
    starts`(?:${EDIT}|fix|implement|code|do) (?:anything|${FILES})(?: ${IN_THE_PROJECT})?${WHOLLY}`,
    starts`(?:make|apply|implement|do) ${CHANGES}(?: to (?:anything|${FILES}|the repo\w*))?${WHOLLY}`,
    starts`(?:edit|modify|implement|code|start (?:coding|implementing|editing))${WHOLLY}`,
    starts`(?:fix|implement|change|apply) ${IT} (?:just )?yet$`,
    starts`${EDIT} (?:anything (?:in|under) |any files? (?:in|under) )?(?:the )?${PLACES}${WHOLLY}`,
  ],
  edit_elsewhere: [
    starts`${EDIT} (?:anything|(?:any )?files?) (?:outside(?: of)?|except|other than) (?:the )?${PLACES}$`,
  ],
  commit: [starts`(?:git )?commit${ALL_OF_IT}${WHOLLY}`, starts`(?:make|create) (?:a |any )?commits?${WHOLLY}`],
  push: [starts`(?:git )?push${ALL_OF_IT}(?: up)?(?: ${ONTO} ${DESTINATION})?${WHOLLY}`],
  force_push: [starts`force[- ]?push${ALL_OF_IT}(?: ${ONTO} ${DESTINATION})?${WHOLLY}`],
  open_pull_request: [starts`${OPEN} ${THE}${PR}(?: (?:with|for) ${IT})?${WHOLLY}`],
  comment: [
    starts`(?:post|reply|comment)${ALL_OF_IT} (?:to|on) ${THE}${upTo(1)}${either(THREAD, PR, "github")}${WHOLLY}`,
    starts`post(?:${ALL_OF_IT}| ${THE}(?:comments?|repl(?:y|ies)|review))${WHOLLY}`,
  ],
  merge: [starts`merge(?:${ALL_OF_IT}| ${THE}${PR})(?: (?:to|into) (?:main|master))?${WHOLLY}`],
  deploy: [starts`deploy${ALL_OF_IT}${WHOLLY}`],
  delete: [starts`delete (?:anything|any files?)${WHOLLY}`],
};

export const bareLimit = pattern`^(?:(?:an? |strictly |in )?read[- ]only(?: mode| only)?|edit|modify)$`;
export const looks = pattern`\b${LOOK}`;

export const writes: Language["writes"] = [
  starts`(?:write|save|output|put|record|add|append)\b${ANY} (?:to|in|into|at|as) (?:the )?(?:file )?(${PATHS})`,
  starts`(?:${EDIT}|create|fix|bump|regenerate) (?:${ANY} in )?(?:the )?(${PATHS})`,
];

export const limits: Language["limits"] = {
  edit: [
    starts`${NO_CHANGES}${WHOLLY}`,
    starts`(?:this is |stay |you are |work )?(?:an? |strictly |in )?${ONLY_LOOKING}$`,
    starts`(?:just|only) (?:review|investigate|analy[sz]e|plan)(?: ${IT}| the \w+)?(?: for now)?$`,
    { says: pattern`\bwithout (?:making ${CHANGES}|(?:chang|edit|modify|touch)ing (?:anything|any (?:files?|code)))$` },
    starts`(?:let me know|tell me|ask me)\b${ANY} before (?:(?:do|chang|edit)ing anyth\w+|making ${CHANGES})$`,
  ],
  edit_elsewhere: [starts`(?:only ${EDIT}|${EDIT} only) (?:files (?:in|under) )?(?:the )?${PLACES}$`],
  commit: [
    starts`no commit(?:s|ting)? (?:yet|for now)$|no committing$|(?:leave|keep) (?:${IT}|the changes) uncommitted$`,
    { says: /\bwithout committing(?: or pushing| anything| it)?$/i },
  ],
  push: [
    starts`(?:no|hold off on|stop) push(?:es|ing)?${WHOLLY}`,
    { says: /\bwithout (?:committing or )?(?:pushing|having to push)(?: anything| it| to \w+)?$/i },
  ],
  open_pull_request: [starts`no ${PR} (?:needed|yet|for now)$`],
};
