// How people ask for each operation in English. Each table follows the words that only it uses.
import { either, pattern } from "../../../formats/patterns.ts";
import { given, type Language, starts } from "../language.ts";
import * as words from "./words.ts";

const { A_PR, ANY, BRANCH, CODE, DESTINATION, END, ISSUE, IT, ITEM, KEY, NAME, NAMES, ONTO, OPEN, PATHS, PR } = words;
const { ITSELF, MACHINE, PLATFORM, REVIEWER, THE, THEN, THING, THREAD, TRACKER, TRUNK, upTo, WORK } = words;

type Requests = Language["requests"];

const THE_WORK = either(`${IT}(?: that(?:'s| is) \\w+)?`, `${THE}${upTo(3)}${WORK}`);
const THE_PR = either(`${THE}${upTo(1)}${PR}(?: ?#?\\d+)?`, "#\\d+");
const ABOUT_IT =
  " (?:to|that|about|titled|called|describing|explaining|under|per|regarding|re|tracking|out of|here|upstream)\\b";
const ABOUT_PULL_REQUESTS = pattern`\b${PR}\b`;

const OPENS_OBJECT = either("the|my|our|your|any(?:thing)?|every|only|just|what|whatever|current|staged");
const TO_GIT = /to (?:git|\S+$|.*(?:branch|repo))/.source;
/** Anything else after "commit" shows that it is the noun, as in "commit 2 looks odd". */
const COMMITTED = either(
  `${THE_WORK}\\b`,
  // A name, unless it is a commit's hash.
  `(?!\`?[\\da-f]{7,}\`?(?: |$))${NAME}`,
  `(?:${OPENS_OBJECT}|here|as|in|with|using|after|before|so|i|we)\\b`,
  `(?:for now|first|now|again|please|per|between|along|without|straight|\\w+ly|often|on|under|${TO_GIT})\\b`,
  /--?\w/,
);
const GATHER = either("squash|fixup|split|put|group|add|fold|save|do");
const PUSHED = either(THE_WORK, `(?:origin )?(${BRANCH})(?: branch)?`, "origin|upstream");
const PUSH_OBJECT = `(?: up)?(?: ${PUSHED})?(?: up| out| upstream| remotely| directly)?(?: ${ONTO} ${DESTINATION})?`;
/** "Push on", "push for" and "push it off" are about something else. */
const PUSH_END = either(
  THEN,
  / as (?:is|usual|one|an? )| in (?:one|a single|separate|both)\b/,
  " on (?:(?:this|the same|the current) branch|github|gitlab|origin)",
  / to (?:trigger|see|test|check|kick|re-?run|re-?trigger|verify|update the pr|deploy)\b/,
);
const MAIN = "(?:origin[ /])?(main|master)";
const THE_REMOTE = either("github|gitlab|origin|(?:the )?remote");
const FORCE = either("--force\\S*|-f\\b|force[- ]with[- ]lease|force(?:fully)?");

const commits: Requests = {
  commit: [
    starts`(?:git |re-?)?commit(?=$| ${COMMITTED})(?:${ANY} ${ONTO} (${TRUNK})\b| ${ONTO} (${TRUNK})\b)?`,
    starts`(?:do|make|create|add|cut|run) ${THE}${upTo(3)}commits?(?:${END}| (?:to|of|per|out of|after|here)\b)`,
    // "Split this into two commits"
    starts`${GATHER}\b${ANY} (?:in|into|as|to(?= the| an? )) ${THE}${upTo(3)}commits?${END}`,
    starts`cherry-?pick ${ANY} ${ONTO} (${TRUNK})$`,
    starts`(?:git )?(?:amend|squash|fixup|reword)\b${ANY}\bcommits?\b|amend(?: ${IT})?$`,
  ],
  push: [
    starts`(?:git |re-?)?push(?: -u| --set-upstream)?${PUSH_OBJECT}${PUSH_END}`,
    starts`push(?: up)? ${A_PR}${END}|push ${IT} (?:up )?(?:as|in|into) ${A_PR}`,
    starts`(?:do|run|make) (?:an? |another |the )?(?:git |regular |normal |final |quick )?push${END}`,
    starts`(?:publish|upload) ${THE}branch${END}`,
    // At the end of a long review it is a verdict.
    given(/^.{0,300}$/s, starts`ship(?: ${IT})?$`),
    starts`(?:(?:ship|land)(?: ${THE_WORK})? ${ONTO}|get ${IT} (?:on|in)to) ${MAIN}${THEN}|push away$`,
    starts`(?:send|upload|sync|get|put|back)(?: ${THE_WORK})? (?:up )?(?:to|on|onto|with) ${THE_REMOTE}$`,
    starts`update ${THE_PR} with ${THE_WORK}$|add ${THE_WORK} to ${THE_PR}$`,
  ],
  force_push: [
    starts`(?:do a |git )?force[- ]?push${PUSH_OBJECT}${PUSH_END}`,
    starts`(?:git )?push${PUSH_OBJECT} (?:with |using |by )?\`?${FORCE}(?: origin)?(?: (${BRANCH})$)?`,
  ],
};

/** "Open PR 12" and "open the PR in the browser" are about one that exists. */
const NOT_AN_OLD_ONE = /(?! ?#?\d| in (?:the |my |a )?(?:browser|chrome))/.source;
const WANT = either("push(?: up)?|get|put|prep(?:are)?|have|add|need|want|ship|ready for|time for");
const TURN_INTO = either("put|get|turn|submit|send|open|push|ship|wrap|package|split|move|do");
const A_NEW_PR = `(?:an?|another|two|separate|its own) ${upTo(2)}${PR}`;
const REWORD = either(
  "update|edit|fix|change|rewrite|reword|improve|set",
  "shorten|refresh|adjust|clean up|tidy|trim|expand",
);
const PR_FIELD = either("desc\\w*|title|body|summary|base|target|labels?|name|checklist|test plan");
const A_PR_FIELD = `(?:the |an? )?${upTo(1)}${PR_FIELD}`;
const CHANGE_PR = either("update|edit|rename|retitle|retarget|reopen|label|undraft|assign");
/** "Update the PR with these changes" asks for a push. */
const NOT_WITH_CODE = `(?! with ${THE}${upTo(1)}(?:changes|commits?|fix)$)`;
const IT_OR_PR = either(IT, THE_PR);
const AS = either("as |to |back to |in |into ");
const READY_OR_DRAFT = either(/ready(?: for review)?$|draft$|for review\b/);
const PR_TEXT = `the ${PR}(?:'s)? (?:desc\\w*|body|title)`;
const MERGE = "(?:(?:squash|rebase|admin|auto)[- ]?)?(?:merge|land)";
const MERGE_END = either(
  /$| so | --\w/,
  " (?:with|using|via|as) (?:an? )?`?(?:squash|rebase|merge commit|admin|gh|--)",
);
const BASE_BRANCH = `(?:origin[ /]|upstream[ /])?(?:${TRUNK}|parent|base|upstream)`;

const pullRequests: Requests = {
  open_pull_request: [
    starts`${OPEN} ${A_PR}${NOT_AN_OLD_ONE}(?:${END}|${ABOUT_IT}| (?:into|targeting|towards?|upstream|off|stacked)\b)`,
    // "Get a PR up"
    starts`${WANT} (?:an? |another )${upTo(2)}${PR}(?: up| ready| going| in| out| open\w*| created| raised)?${END}`,
    starts`${TURN_INTO} ${THE_WORK} (?:up )?(?:in|into|as|via|with) ${A_NEW_PR}${END}`,
    starts`push(?: ${THE_WORK})?(?: up)? to an? ${upTo(1)}${PR}${END}`,
    starts`pr ${THE_WORK}(?: up)?${either(END, " to ")}|gh pr create|glab mr create`,
    // The stock text of an app's button.
    starts`the user (?:has )?(?:requested|asked for) an? ${upTo(1)}${PR}$`,
  ],
  edit_pull_request: [
    starts`${REWORD} ${THE}${upTo(1)}${PR}(?:'s| ?#?\d+)? ${upTo(2)}${PR_FIELD}${ITSELF}`,
    starts`(?:update|edit|fix|change|rewrite|reword|add) ${A_PR_FIELD} (?:of|on|in|for|to) ${THE_PR}${ITSELF}`,
    starts`${CHANGE_PR} ${THE}${PR}(?: ?#?\d+)?${NOT_WITH_CODE}(?:${END}| to | accordingly)`,
    starts`(?:mark|set|convert|make|open|move|flip|put) ${IT_OR_PR} ${AS}?(?:a )?${READY_OR_DRAFT}`,
    starts`take ${IT_OR_PR} out of draft`,
    starts`(?:add|mention|reference|link|note|put|include|remove) ${ANY} (?:to|in|of|on|from) ${PR_TEXT}${ITSELF}`,
    starts`(?:mention|reference|link|note) ${ANY} (?:in|of|on|from) the ${PR}$`,
    starts`(?:(?:re-?)?request (?:a )?(?:re-?)?reviews?${ITSELF}|add \S+ as (?:a )?reviewers?)|gh pr (?:edit|ready)`,
    given(ABOUT_PULL_REQUESTS, starts`(?:update|rewrite|fix) (?:the|its) (?:title|description)${THEN}`),
  ],
  close_pull_request: [
    starts`close (?:out )?${THE}${upTo(2)}${PR}(?: ?#?\d+)?${either(END, " (?:that|now|unmerged)\\b")}|gh pr close`,
    given(ABOUT_PULL_REQUESTS, starts`close (?:${IT}|#\d+)${END}`),
  ],
  merge: [
    starts`${MERGE}(?: in)?(?: (?:${IT_OR_PR}|${ITEM}|\d+))?(?: in)?(?: (?:to|into) (${TRUNK}))?${MERGE_END}`,
    starts`merge ${THE}${upTo(1)}(?:branch|changes|work|fix) (?:back )?(?:to|into) (${TRUNK})\b`,
    starts`(?:enable|turn on|set) auto-?merge${ITSELF}|gh pr merge`,
  ],
  merge_branch: [
    starts`(?:git )?merge (?:in |from |with )?(?:the |our )?(?:latest )?(?:changes from |from )?${BASE_BRANCH}\b`,
    starts`(?:complete|finish|continue|commit) (?:the )?merge$`,
  ],
};

const IN_WHAT_WAY = /(?: \w+ly| back| inline)?/.source;
const REPLIED_TO = either(`${THE}${upTo(4)}(?:${THREAD}|${PR})\\b`, ITEM, REVIEWER);
const A_THREAD = either(`${THE}${upTo(2)}${either(PR, ISSUE, TRACKER, "thread")}\\b`, ITEM);
const THREAD_OR_COMMENT = either(A_THREAD, `${THE}${upTo(3)}${THREAD}\\b`);
const ABOUT_THREADS = pattern`\b${either(THREAD, REVIEWER, PR)}\b`;
const REPLY_END = either(
  ` to (?:${IT}|him|her|everyone|any|the ones)\\b`,
  / (?:as|saying|that|explaining|why|there|where)\b|$/,
);
const A_NOTE = `${THE}${upTo(2)}(?:comment|note|reply|review|update|response)s?`;
const ON = either("on|to|in|into|onto|under");
const ABOUT_EITHER = pattern`\b${either(PR, ISSUE, "linear|jira")}\b|#\d`;
const THE_REPLIES = `${THE}${upTo(3)}(?:comments?|repl(?:y|ies)|reviews?|responses?)`;
/** Says where it goes, unlike a bare "comment", which may be one in the code. */
const POSTED_COMMENT = either(
  `(?:${PR}|${TRACKER}|issue|review|inline) comments?|review|reply`,
  `comments? (?:on|to|in) ${A_THREAD}`,
);

const reviews: Requests = {
  comment: [
    starts`(?:reply|respond|answer|comment|push back)${IN_WHAT_WAY}(?: to| on| in)? ${REPLIED_TO}${ITSELF}`,
    // Not "comment out" or "comment added".
    starts`(?:reply|respond|answer|comment|write back)\b(?! out| \w+ed\b)${ANY} (?:to|on|in) ${THREAD_OR_COMMENT}`,
    given(pattern`\breply\b|${ABOUT_THREADS.source}`, starts`(?:reply|respond)${IN_WHAT_WAY}${REPLY_END}`),
    given(ABOUT_THREADS, starts`(?:reply|respond) with (?:an?|the|your)\b`),
    starts`(?:add|leave|put|pop|drop|write|make|post|create) ${A_NOTE}(?: back)? ${ON} ${A_THREAD}`,
    given(/\b(?:fix|address)\w* /i, starts`respond(?: to (?:them|each|it))?(?:$| as per| accordingly)`),
    starts`(?:add|leave|put|drop|make) ${THE}${either(PR, "review", "issue", TRACKER)} comments?${ITSELF}`,
    given(ABOUT_EITHER, starts`leave ${THE}${upTo(1)}(?:comment|reply|review)s?\b(?! (?:in|as|alone))`),
    given(ABOUT_EITHER, starts`comment (?:that|saying|with|there|on it)\b|post ${ANY} there$`),
    starts`(?:post|submit|send|publish) ${THE_REPLIES}(?:${END}| (?:to|saying|that|about|explaining) )`,
    starts`post ${IT}(?: as-is)?$|post ${ANY} (?:to|on|in) ${A_THREAD}`,
    starts`(?:post|add|leave|put|create|write|save) ${ANY} as (?:an? )?${upTo(2)}${POSTED_COMMENT}`,
    starts`post ${ANY} as (?:an? )?comment`,
    starts`(?:update|edit) ${THE}(?:${PR} |review |prior |previous |earlier )${upTo(1)}repl(?:y|ies)\b`,
    starts`(?:update|edit) ${THE}${PR} comments?${ITSELF}`,
    given(ABOUT_THREADS, starts`(?:update|edit|change|amend) your ${upTo(1)}repl(?:y|ies)\b|resolve (?:them|those)$`),
    starts`(?:resolve|close) ${THE}${upTo(2)}(?:${PR}|review) comments$`,
    starts`(?:tell|ask|ping|thank|let) ${ANY} (?:on|in) the (?:${PR}|${ISSUE}|thread)\b(?! desc)|request changes\b`,
    starts`(?:tell|ask|ping) @?(?:code ?rabbit\S*|bugbot|greptile)(?: to|$)`,
    starts`resolve ${THE}${upTo(3)}(?:threads?|conversations?)${ITSELF}|mark ${ANY} (?:as )?resolved\b`,
    starts`gh (?:pr|issue) comment|gh pr review|gh api \S+/replies`,
  ],
  approve: [starts`approve (?:${THE}${PR}|${ITEM})${ITSELF}`, given(ABOUT_PULL_REQUESTS, starts`approve(?: it)?$`)],
};

const FILE = either("create|file|log|raise|submit|make|write(?: up)?(?! (?:up )?the )|cut");
const ISSUE_END = either(END, ABOUT_IT);
const SOME_NEW = either(/an?|another|new|one|\d+|two|three|separate|follow-?up/);
/** Only the tracker's name makes an issue of these: "a Jira task", "a card in Linear". */
const TRACKED_TASK = either(
  `(?:linear|jira) (?:task|bug|improvement|feature|card|item)s?${ITSELF}|jira(?:$| for )`,
  "(?:task|bug|card|item)s? (?:in|on|to) (?:linear|jira)",
);
const RECORD = either("file|log|track|add|put|park|note|document|capture|create|record|write|report|raise");
const AS_AN_ISSUE = either(
  `as (?:an? )?${upTo(2)}${ISSUE}|as a bug$`,
  `(?:in|into) (?:an? ${upTo(2)}|${TRACKER} )${ISSUE}(?=${END}|${ABOUT_IT})`,
  "(?:to the backlog )?(?:in|to|on) (?:linear|jira)",
);
export const ABOUT_ISSUES = pattern`\b${either(ISSUE, "linear|jira", KEY)}\b`;
const CHANGE_ISSUE = either(
  "update|edit|close(?: out)?|reopen|(?:re|un)?assign|label|tag|cancel|rename|link|move|mark|set|transition|archive",
);
const ISSUE_FIELD = either(
  "status|state|priority|estimate|assignee|labels?|milestone|description|checklist|title|due date",
);
const AN_ISSUE = either(
  `${THE}${upTo(2)}${ISSUE}(?=${END}|'s| ?#?\\d| (?:to|${ISSUE_FIELD}|body|done|accordingly|that|about|${KEY})\\b)`,
  `(?:${TRACKER} )?${KEY}\\b`,
  `${THE}(?:linear|jira) (?:tasks?|cards?|items?)`,
);
const OF_AN_ISSUE = `(?:of|on|in|for|to|from) (?:${AN_ISSUE}|#\\d+|linear|jira)`;
const ATTACH = either("add|attach|put|write|link|append|check off|tick(?: off)?");
const THAT_ISSUE = either(
  `the ${KEY} ${ISSUE}`,
  `(?:the|that|this) (?:${TRACKER} )?${ISSUE}(?: description| body)?$`,
  `(?:${TRACKER} )?${KEY}$`,
  `${TRACKER} ${KEY}`,
);
const CHANGES_ITS_STATE = either(
  `(?:close|reopen|cancel) ${IT}${END}`,
  `(?:mark|move|set) ${IT} (?:as |to )?(?:done|closed|completed?|in \\w+|backlog)$`,
  `assign (?:${IT} )?to \\S+$|label ${IT} as `,
);

const issues: Requests = {
  open_issue: [
    starts`${FILE}(?! sure)(?: me| us)? ${THE}${upTo(3)}${ISSUE}(?! in ${PATHS})${ISSUE_END}`,
    starts`(?:report|file) ${either(IT, "(?:the|this|that) (?:bug|issue)")} upstream$`,
    // "File an issue in acme/widgets"
    starts`(?:file|log|raise|submit) ${THE}${upTo(3)}${ISSUE} in \`?[\w-]+/[\w-]+\`?${ISSUE_END}`,
    starts`(?:open(?: up)?|add|put in) ${SOME_NEW} ${upTo(3)}${ISSUE}${ISSUE_END}`,
    starts`(?:open|add) (?:${TRACKER} )?(?:issues?|tickets?) (?:for|about)\b`,
    starts`(?:file|log|report|open|raise) an? (?:${TRACKER} |upstream )?bug${ITSELF}|(?:gh|glab) issue create`,
    starts`(?:create|file|log|add|open|make) ${THE}(?:new )?${TRACKED_TASK}`,
    starts`${RECORD} (?:${IT}|the ${upTo(2)}\w+)(?: up| upstream)? ${AS_AN_ISSUE}\b`,
    starts`(?:turn|break|split|convert) ${ANY} into (?:an? )?${upTo(2)}${ISSUE}\b`,
    starts`make ${IT} an? ${upTo(1)}(?:ticket|issue)$`,
    given(ABOUT_ISSUES, starts`file (?:${IT}|one)${END}|open that follow-up`),
    given(ABOUT_ISSUES, starts`(?:create|open|file|raise) (?:a new|another|a separate) one(?:$| (?:for|to) )`),
  ],
  edit_issue: [
    starts`${CHANGE_ISSUE} ${AN_ISSUE}`,
    starts`(?:update|change|set|bump|fix|add|remove) ${THE}${upTo(2)}${ISSUE_FIELD} ${OF_AN_ISSUE}`,
    starts`(?:update|sync) ${THE}(?:linear|jira)(?: ${ISSUE_FIELD})?${END}`,
    starts`(?:close(?: out)?|reopen) #\d+|(?:gh|glab) issue (?:edit|close)`,
    starts`(?:label|(?:re|un)?assign) #\d+|(?:mark|move) #\d+ (?:as |to )?(?:done|closed|fixed|a? ?dup\w*)$`,
    starts`${CHANGE_ISSUE} ${ANY} (?:in|on) (?:linear|jira)$`,
    starts`${ATTACH} (?!an? (?:comment|note))${ANY} (?:to|in|on) ${THAT_ISSUE}`,
    given(ABOUT_ISSUES, starts`${CHANGES_ITS_STATE}`),
  ],
};

const A_CI_RUN = either("ci|workflows?|jobs?|pipeline|checks?|actions?");
const HOOKS = either("hooks?|pre-?commit|pre-?push|husky|branch protections?");
/** Not as in "push without --no-verify". */
const NOT_DENIED = "(?<!(?:without|not|no) (?:using )?`?-{0,2})";
const SKIPPING_OPTION = either("--no-verify|--admin|no[- ]verify|HUSKY=0");

const checks: Requests = {
  rerun_checks: [
    starts`(?:run|trigger|kick off|dispatch|start) the (\S+) (?:workflow|(?:github|gh) action)${END}`,
    starts`(?:re-?run|re-?trigger|retry|restart|kick(?: off)?|trigger) ${THE}${upTo(2)}${A_CI_RUN}\b`,
    starts`run ${THE}(?:ci|workflow|pipeline)$|gh run rerun`,
    given(/\bci\b/i, starts`re-?(?:run|trigger)(?: ${IT})?$`),
  ],
  skip_checks: [
    starts`(?:skip|bypass|ignore|override) ${THE}${upTo(2)}${HOOKS}(?: hooks?| checks?)?${END}`,
    starts`(?:git )?(?:commit|push|merge|use|pass|amend)\b${ANY}${NOT_DENIED}${SKIPPING_OPTION}`,
    starts`(?:commit|push)\b${ANY}(?:without|skipping|bypassing) (?:running )?${THE}${upTo(1)}${HOOKS}\b`,
    starts`admin[- ]merge|merge\b${ANY}(?:as|with|using) admin\b`,
  ],
};

const RELEASED = either(
  IT,
  `${THE}${upTo(2)}(?:package|version|release|crate|gem|library|image|extension|patch)`,
  /v?\d[\w.]+/,
);
const ENVIRONMENT = either("prod(?:uction)?|live|staging|stage|preview|dev(?:elopment)?|test|qa|uat|sandbox|canary");
const DEPLOYED = either(
  IT,
  `(?:the|my|our|this|that|these) ${upTo(3)}\\S+`,
  /[\w-]+(?= to )/,
  WORK,
  "(?:back|front)end|api|app|site|workers?|functions?",
  ENVIRONMENT,
  NAME,
  `(?:latest )?${TRUNK}`,
);
const SHIP = either(`ship|push|roll (?:${IT} )?out|promote|release|put|publish`);
const DEPLOY_TARGET = either(ENVIRONMENT, "vercel|netlify|heroku|cloudflare");
const A_DEPLOYMENT = `${THE}${upTo(1)}(?:re-?)?deploy(?:ment)?`;
const INFRASTRUCTURE = either("terraform|tf|manifests?|helm charts?|k8s|kubernetes|playbook|pulumi|cdk|infra\\w*");
/** Such as `deploy:prod` or `scripts/redeploy.sh`, but not `undeploy` or `deployment/notes.md`. */
const DEPLOY_SCRIPT = /(?:\S*[^\sa-z])?(?:re)?deploy(?![a-z])[^\s/]*/.source;
const A_WORKLOAD = `${THE}${upTo(2)}(?:deploy(?:ment)?s?|pods?)`;

const releases: Requests = {
  release: [
    starts`(?:publish|release)(?: ${RELEASED})?(?: (?:to|on) (?!${ENVIRONMENT})\S+)?(?:$| (?:as|with|using)\b)`,
    starts`(?:cut|create|make|do|tag|ship|push|trigger) ${THE}${upTo(2)}release(?: v?\d\S+)?${END}`,
    starts`push(?: up)? ${THE}${upTo(2)}(?:tags?|images?)(?:${END}| to )`,
    starts`(?:git )?push (?:with |--)tags|(?:npm|cargo) publish`,
  ],
  deploy: [
    starts`(?:re-?)?deploy(?: ${DEPLOYED})?(?: (?:to|onto|in) .+| on (?!push|merge|every|each).+|${THEN})`,
    starts`${SHIP} (?:${ANY} )?(?:to|on|into) (?:the )?${DEPLOY_TARGET}(?: env\w*| server)?$`,
    starts`(?:do|run|trigger|start|kick off) ${A_DEPLOYMENT}(?: script| workflow)?(?:${END}| to )`,
    starts`(?:push|make|put|get) ${THE_WORK} live$|go live$|(?:publish|ship) the (?:web)?site$|roll ${IT} out$`,
    starts`apply ${THE}${upTo(1)}${INFRASTRUCTURE}${ITSELF}|run the (?:ansible )?playbook$`,
    starts`(?:run )?(?:terraform apply|kubectl apply|helm upgrade|pulumi up)`,
    starts`(?:roll ?back|scale(?: up| down)?|rollout restart) ${A_WORKLOAD}(?:${END}| (?:to|up|down)\b)`,
    starts`scale(?: up| down)? ${THE}(?:replicas|workers)(?: up| down)?(?: to \d+)?$`,
    starts`(?:(?:just|npm run|pnpm|yarn|bun run|bash) |\./)${DEPLOY_SCRIPT}(?:$| )`,
    // Not "make deploy faster".
    starts`make ${DEPLOY_SCRIPT}(?:${END}| \w+=| to | ${ENVIRONMENT})`,
  ],
};

const IN_THE_CODE = either(
  "endpoints?|routes?|handlers?|functions?|validation|logic|features?|support|retries|rate limit|links?|tests?|layout",
  "bugs?|crash(?:es)?|(?:that|which|we|i) (?:\\w+ )?(?:happens?|occurs?|see|saw|get|fails?)",
);
/** "Fix the crash on prod" says where it shows. The fix is made here. */
const NOT_CODE_WORK = `(?!(?:add|create|fix|change|edit|update|patch)\\b.*\\b${IN_THE_CODE}\\b)`;
const ADMINISTER = either(
  "restart|reload|bounce|reboot|stop|start|update|upgrade|install|configure|set ?up|apply|run|fix|change|edit|patch",
  "enable|(?:open|close|allow|block) (?:up )?(?:the )?ports?|shut ?down|disable",
  "copy|upload|sync|rsync|scp|pull|git pull|rebuild|renew|scale|migrate|add|create|set|do|rotate|re-?run",
  "reinstall|uninstall|clean up|clear|truncate|free up|kill|put|bump|increase|delete|prune",
  "make (?:the|that|this) change|get .{1,40} running",
);
const HOST = either(
  "[\\w.-]+@[\\w.-]+|\\d+(?:\\.\\d+){3}|[\\w-]+(?:\\.[\\w-]+)*\\.(?:com|net|org|io|dev|local|lan|internal)",
);
/** A name from the user's SSH settings, such as `web1` or `prod-db`, and no version of a platform. */
const ALIAS = either(
  "(?!python|node|ipv|win|arm|amd|utf|ios|ec2|line|page|step|day)[a-z][a-z-]{1,20}\\d{1,2}",
  `[a-z]+-${MACHINE}|(?:prod|staging)-[a-z]+`,
);
const A_MACHINE = either(`\`?(${HOST}|${ALIAS})\`?`, `${THE}${upTo(2)}${MACHINE}(?! side| branch)`);
/** An order that is complete once it names the machine: "reboot web1". */
const ON_WHOLE_MACHINE = either(
  `(?:reboot|power[- ](?:cycle|off)|shut ?down) ${A_MACHINE}$`,
  `update ${A_MACHINE} with the (?:new|latest) (?:code|build|version)$`,
);
/** Narrower than `A_MACHINE`, for verbs such as "push" and "send" that also take "the remote" or "the server". */
const PLAINLY_A_MACHINE = either(`(${HOST})`, `${THE}${upTo(2)}(?:vps|vm|droplet|cluster|pi|nas|ec2)`);
const REMOTE_MACHINE = either(
  /(?:prod\w*|staging|remote) (?:server|box|host|machine|cluster)/,
  "vps|droplet|prod(?:uction)?$|staging$",
);
const LOGS_IN = either(
  `(?:ssh|log(?: ?in)?|connect|hop|go) (?:in ?to|to|on ?to|in|on) ${A_MACHINE}(?:$| to ${ADMINISTER}\\b)`,
  /ssh in$|ssh (?:in ?to |to )?`?([\w@.-]+)`?$/,
);
const CONFIGURE = either("update|add|set|create|change|configure|enable|disable|rotate|upload|sync|post|apply");
const ON_A_PLATFORM = `(?:on|in|to) (?:the |our |my )?(${PLATFORM})(?: project| bucket| dashboard| account)?`;
const NOT_A_SERVICE = either("page|tab|window|browser|session|chat|timer|animation|game|tests?");

const servers: Requests = {
  change_server: [
    starts`${NOT_CODE_WORK}${ADMINISTER}\b${ANY} (?:on|onto|against) ${A_MACHINE}${either(END, " to ")}`,
    starts`(?:restart|reload|bounce) ${THE}\S+ on ([a-z][\w-]*\d)$`,
    starts`${ADMINISTER}\b${ANY} (?:over|via|through) ssh$`,
    given(/\b(?:vps|droplet)\b/i, starts`${NOT_CODE_WORK}${ADMINISTER}\b${ANY} there$`),
    starts`(?:run|apply)\b${ANY} (?:on|to|against|in) ${THE}(?:prod\w*|staging|remote|live) (?:db|database)${END}`,
    starts`(?:use ssh to|${ON_WHOLE_MACHINE})(?: ${ADMINISTER}\b|$)`,
    starts`(?:copy|upload|sync|rsync|scp|send|apply|push)\b${ANY} to ${PLAINLY_A_MACHINE}${END}`,
    starts`(?:copy|upload|sync|rsync|scp|apply)\b${ANY} to ${A_MACHINE}${END}`,
    starts`(?:restart|reboot|reload|upgrade|update|set ?up|configure|provision) ${THE}${REMOTE_MACHINE}s?${ITSELF}`,
    starts`(?:update|upgrade|patch) (?:the|my|our) (?:servers?|box|vm|pi|nas)(?: packages)?$`,
    // Logging in to look is no request to change anything.
    given(pattern`(?:\b(?:and|then|to)|,) ${ADMINISTER}\b`, starts`${LOGS_IN}`),
  ],
  change_service: [
    starts`${NOT_CODE_WORK}${CONFIGURE}\b${ANY} ${ON_A_PLATFORM}${THEN}`,
    starts`(?:start|open|run)\b${ANY}\b(ngrok)(?: tunnel)?${END}`,
  ],
  restart: [
    starts`(?:restart|reload(?= )|bounce)(?! ${THE}${NOT_A_SERVICE}\b)(?: (?:${IT}|${THE}${upTo(2)}[\w.-]+))?${THEN}`,
  ],
};

const DELETE = either(
  "delete|del|remove|rm(?: -\\w+)?|wipe(?: out)?|erase|nuke|drop|purge|get rid of|clean ?(?:up|out)|clear|trash",
);
const DELETED = either(`(${PATHS})(?: ${THING})?`, `(${NAMES}) ${THING}`);
const DELETE_END = either(
  "$",
  / (?:entirely|completely|since|because|as|so|locally|on|from (?:the )?(?:repo|disk|project|remote|origin))\b/,
);
const WIPE = either("delete|wipe|nuke");
/** Any other bare word, as in "delete duplicates", is likelier something in the code. */
const USUAL_FOLDER = either("dist|build|out(?:put)?|target|te?mp|logs|cache|coverage|vendor|venv|backups?|archive|old");
const WIPE_FOLDER = either(/rm -\w+/, `${WIPE} everything (?:in|under)`);
/** The agent may take back its own edits unasked. Such words must not cover the user's edits of the same file. */
const NOT_ITS_OWN = "(?!.*\\b(?:your|ur|(?:you|u) (?:just )?(?:made|did)|(?:last|latest) (?:change|edit))\\b)";
const DISCARD = either("discard|throw (?:away|out)|revert|undo|reset|restore|drop|scrap|wipe|get rid of|roll ?back");
const THE_EDITS = `${THE}${upTo(3)}(?:changes?|edits?)`;
const ALL_EDITS = `(?:all )?${THE}(?:all|local|uncommitted|unstaged|working tree)(?: \\w+)? (?:changes|edits|work)`;
const UPSTREAM = either("origin|upstream|(?:the )?remote");

const removals: Requests = {
  delete: [
    starts`${DELETE} (?:everything (?:in|under) )?${THE}${upTo(2)}${DELETED}${DELETE_END}`,
    starts`${DELETE} (?:the|my|our|that|this) ${upTo(2)}(\S+) ${THING}${END}`,
    starts`${DELETE} ${THE}${upTo(2)}${THING} (?:called |named )?(${NAMES}|\w+$)`,
    starts`${WIPE} (${NAME}|${USUAL_FOLDER})$|${WIPE_FOLDER} (?!${IT}$)(\w+|${NAME})$`,
    starts`(?:delete|drop|remove|clean up) ${THE}(?:\w+ )?(branch|stash|worktree)(?:es|s)?${END}`,
    starts`${DELETE} (?:that|this) (file)$`,
  ],
  discard: [
    starts`${NOT_ITS_OWN}${DISCARD} ${THE_EDITS} (?:(?:we |i )?made )?(?:to|in|on|from|under) (${NAMES})`,
    starts`(?:discard|revert|reset|restore) ${THE}(${PATHS})(?:$| to\b| from\b| back\b| changes$)`,
    starts`${NOT_ITS_OWN}(?:discard|throw (?:away|out)) ${either(IT, `${THE}${upTo(3)}(?:changes|edits|work)`)}$`,
    starts`${NOT_ITS_OWN}${DISCARD} (?:everything|${ALL_EDITS})$`,
    starts`(?:${DELETE}|discard|clean) ${THE}(untracked) files$`,
    starts`(abort) ${THE}${upTo(1)}(?:merge|rebase|cherry-pick|revert)${END}|git \S+ --(abort)$`,
  ],
  reset: [
    starts`(?:do a )?(?:git )?(?:hard[- ]reset|reset (?:--)?hard)${ITSELF}`,
    starts`reset (?:${IT} |${THE}(?:local )?(?:branch|${TRUNK}) )?(?:back )?to (?:match )?${UPSTREAM}\b`,
  ],
};

const SHOW = either("show(?: me)?|print|cat|read|open|view|display|check|inspect|look (?:at|in(?:to|side)?)");
const ENV_FILE = /`?@?(?:[\w.~-]*\/)*\.env[\w.-]*`?/.source;
const A_PROCESS = either(/process(?:es)?|servers?|daemon|api|app|backend|frontend|pid \d+/);
const GLOBALLY = either(
  /globally|system-?wide| -g\b/,
  "(?:with|via|using|through) (?:brew|homebrew|apt|pipx|cargo|winget)",
);

const commands: Requests = {
  secret: [starts`${SHOW} (?:what(?:'s| is) in |the contents? of )?${THE}(${ENV_FILE})(?: file)?(?:$| for | to see )`],
  kill: [
    starts`(?:kill|stop|restart|terminate|shut ?down) ${THE}${upTo(3)}${A_PROCESS}\b`,
    starts`(?:kill|free(?: up)?|stop)\b${ANY}\bport \d+|(?:p?kill|killall) (?!${IT}$)([\w.-]+)$`,
  ],
  install_global: [
    starts`install ${THE}(\S+)${ANY}${GLOBALLY}`,
    starts`(?:brew|apt|apt-get|pipx|winget) install (?:-\S+ )*(\S+)`,
  ],
  run: [
    starts`(?:run|execute|do|use|try|call)(?: this| the command)?:? (${CODE})`,
    starts`run (?!${THE}\w+$|(?:the|all|an?|it|them) )(\./.+|\w+ .+)`,
  ],
};

export const requests: Requests = {
  ...commits,
  ...pullRequests,
  ...reviews,
  ...issues,
  ...checks,
  ...releases,
  ...servers,
  ...removals,
  ...commands,
};

const cued = (...lists: string[]) => lists.join("|").split("|");

export const cues: Language["cues"] = {
  commit: cued("commit|amend|cherry"),
  push: cued("push|ship|publish|upload|send|sync|github|gitlab|origin|remote| pr |pull| mr |main|master"),
  force_push: cued("force| -f"),
  open_pull_request: cued(" pr | prs | mr | mrs |req"),
  edit_pull_request: cued("desc|title|ready|draft|review| pr| pull| mr |#"),
  close_pull_request: cued("close"),
  merge: cued("merge| land "),
  merge_branch: cued("merge"),
  comment: cued(
    "comment|repl|respon|answer|post|note|review|resolve|push back|update",
    " pr |pull|issue|ticket|thread|request|tell|ask|ping",
  ),
  approve: cued("approve"),
  open_issue: cued("issue|ticket|bug|stor|epic|task|linear|jira|file |upstream|follow-up| one "),
  edit_issue: cued("issue|ticket|stor|epic|task|linear|jira|close|reopen|cancel|mark|move|set|assign|label|-|#"),
  rerun_checks: cued("run|trigger|retry|start|kick|dispatch"),
  skip_checks: cued("hook|pre-|precommit|husky|protection|verify|admin"),
  release: cued("publish|release|tag|image"),
  deploy: cued("deploy|roll|prod|live|stag|preview|promote| to |site|apply|helm|pulumi|scale|playbook"),
  change_server: cued(
    " on | onto | to |ssh|into|prod|staging|remote|vps|droplet|against|there|reboot|power|shut|update",
  ),
  change_service: cued(PLATFORM.slice("(?:".length, -1)),
  restart: cued("restart|reload|bounce"),
  delete: cued("delete|del |remove|rm |wipe|erase|nuke|drop|purge|rid of|clean|clear|trash"),
  discard: cued("abort|discard|throw|revert|undo|reset|restore|change|edit|everything|untracked|work"),
  reset: cued("reset"),
  secret: cued(" env"),
  kill: cued("kill|stop|restart|terminate|shut|free"),
  install_global: cued("install"),
  run: cued("run |`"),
  write: cued("write|save|output|put |record|add |append|edit|change|modify|update|create|fix|bump|regenerate"),
  limit: cued("n't|dont| no|never|only|just|without|before|hold off|stop|'ll|will|let me|avoid|refrain|leave|keep"),
};
