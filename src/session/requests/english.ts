// How people ask for things, and rule them out, in English.
import { either, given, type Language, pattern, starts } from "./language.ts";

/** Up to this many words that qualify a noun. A preposition ends the search, since the noun after it is no object. */
const upTo = (count: number) =>
  `(?:(?!(?:from|in|inside|of|on|to|for|about|with|that|which|into|at|how|why|what|whether)\\b)\\S+ ){0,${count}}?`;
const ANY = ".{0,80}?";
/** What may follow a verb's object without changing what it is. */
const END = either(
  "$",
  " (?:so|with|using|via|without|before|because|since|as|for|from|on|in|against|off|by|which|where|like|--?\\w+)\\b",
);

const IT = either("it(?: all)?|this|that|them(?: all)?|these|those|everything|both", "all(?: of)?(?: it| this| that)?");
const THE = "(?:(?:all (?:of )?)?(?:the|my|our|your|this|that|these|those|an?|any|all|each|every|both) )?";
const WORK = either(
  "changes?|commits?|fix(?:es)?|branch(?:es)?|code|work|updates?|edits?|files?|stuff|docs?|tests?|results?|todos?",
  "version|patch|feature|repo|rebase|merge|plan|what (?:we|you) (?:have|did)",
);
const PR = either("prs?|mrs?|pull[- ]?requests?|merge[- ]requests?");
const ISSUE = either("(?:sub-?)?issues?|tickets?|bug reports?|stor(?:y|ies)|epics?");
const TRACKER = either("linear|jira|github|gh|gitlab|asana|shortcut|youtrack|trello|clickup");
const KEY = "[a-z][a-z\\d]{1,9}-\\d+";
const ITEM = either(`(?:(?:${PR}|${ISSUE}|${TRACKER}) )?(?:#\\d+|${KEY})`, `(?:${PR}|${ISSUE}) ?\\d+`);
const THREAD = either("comments?|reviews?|reviewers?|threads?|feedback|conversations?|discussions?|nits?|nitpicks?");
const REVIEWER = either("@\\S+|coderabbit\\S*|copilot|bugbot|greptile|gemini|cursor");

const CODE = "`[^`]+`";
/** A word that can only be a name: it is quoted, or holds a mark that plain words do not. */
const NAME = either(CODE, "[@~.]?[\\w*.-]*[\\w*][/_.-][\\w*./-]*", "[@~.]?[/.][\\w*./-]+");
const NAMES = `${NAME}(?: ${NAME})*`;
const TRUNK = either("main|master|trunk|develop|dev|next|staging|production|prod");
const BRANCH = either(TRUNK, NAME);
const REMOTE = either("origin|upstream|remote|github|gh|gitlab|bitbucket|fork|repo|repository|branch", PR, ITEM);
const ONTO = "(?:straight |directly |back |right )?(?:to|on|onto|into)";
const DESTINATION = either(
  `${THE}(?:origin[ /])?(${BRANCH})(?: branch)?`,
  `${THE}(?:new )?branch (?:called |named )?(${NAME})`,
  `${THE}${upTo(3)}${REMOTE}`,
);
const PUSHED = either(IT, `(?:origin )?(${BRANCH})(?: branch)?`, `${THE}${upTo(3)}${WORK}`, "origin|upstream");
const PUSH_OBJECT = `(?: up)?(?: ${PUSHED})?(?: up| upstream| remotely)?(?: ${ONTO} ${DESTINATION})?`;
const FORCE = either("--force\\S*|-f\\b|force[- ]with[- ]lease|force(?:fully)?");

const ENVIRONMENT = either("prod(?:uction)?|live|staging|stage|preview|dev(?:elopment)?|test|qa|uat|sandbox|canary");
const MACHINE = either(
  "servers?|vps|vm|box|host|machine|instance|droplet|cluster|pi|nas|ec2|remote|prod(?:uction)?|staging",
);
const HOST = either(
  "[\\w.-]+@[\\w.-]+|\\d+(?:\\.\\d+){3}|[\\w-]+(?:\\.[\\w-]+)*\\.(?:com|net|org|io|dev|local|internal)",
);
const ADMINISTER = either(
  "restart|reload|reboot|stop|start|update|upgrade|install|configure|set ?up|apply|run|fix|change|edit|patch|enable",
  "disable|copy|upload|sync|rsync|scp|pull|rebuild|renew|scale|migrate|add|create|set",
);

const OPEN = either(
  "open(?: up)?|create|make|raise|submit|file|send|put up|put in|start|draft|do|cut|spin up|throw up",
);
const DELETE = either(
  "delete|remove|rm(?: -\\w+)?|wipe(?: out)?|erase|nuke|drop|purge|get rid of|clean (?:up|out)|clear",
);
const THING = either(
  "folders?|director(?:y|ies)|dirs?|files?|branch(?:es)?|worktrees?|tags?|tables?|databases?|db|volumes?|buckets?",
  "namespaces?|containers?|stacks?",
);
const DISCARD = either("discard|throw (?:away|out)|revert|undo|reset|restore|drop|scrap|wipe|get rid of|roll back");
const HOOKS = either("hooks?|pre-?commit|pre-?push|husky|branch protections?");
const EDIT = either("edit|change|modify|touch|alter|update|write(?: to)?|rewrite");
const CHANGES = "(?:any )?(?:code |file |actual )?(?:changes|edits|modifications)";
/** Nothing narrows what comes before, as "else" or "to the tests" would. */
const WHOLLY = `(?: ${either(
  "at all|again|any ?more|(?:just )?yet|for now|right now|now|yourself|myself|manually|later|in this (?:phase|step|task|turn|pass)",
  "(?:until|till|unless|before) .+|without (?:asking|my|checking).*",
)})*$`;
const ALL_OF_IT = `(?: anything| ${IT}| ${THE}(?:changes|code|work|branch))?`;
const LOOK = either("review|research|investigat(?:e|ion)|analy[sz](?:e|is)|explain|explor(?:e|ation)|plan(?:ning)?");

const ABOUT_THREADS = pattern`\b${either(THREAD, REVIEWER, "reply")}\b`;
const ABOUT_ISSUES = pattern`\b${either(ISSUE, "linear|jira", KEY)}\b`;
const ABOUT_PULL_REQUESTS = pattern`\b${PR}\b`;

const requests: Language["requests"] = {
  commit: [
    starts`(?:git )?commit\b(?! (?:messages?|hash|sha|history|id|hooks?|[\da-f]{7,})\b)(?:${ANY} ${ONTO} (${TRUNK})\b)?`,
    starts`(?:do|make|create|add) ${THE}${upTo(2)}commits?${END}`,
    starts`(?:amend|squash|fixup)\b${ANY}\bcommits?\b|add ${ANY} to the (?:current|last|same) commit`,
  ],
  push: [
    starts`(?:git |re-?)?push(?: -u)?${PUSH_OBJECT}${END}`,
    starts`push(?: up)? ${THE}${upTo(2)}${PR}${END}`,
    starts`(?:do|run) a (?:git |regular |normal )?push${END}`,
    starts`(?:get|have) ${either(IT, `${THE}${upTo(2)}${WORK}`)} (?:committed and )?pushed\b`,
    starts`(?:publish|upload) ${THE}branch${END}`,
    starts`ship(?: ${IT})?$`,
    starts`(?:send|upload|sync) ${either(IT, `${THE}${upTo(2)}${WORK}`)} (?:up )?to (?:github|gitlab|origin|the remote)`,
  ],
  force_push: [
    starts`(?:do a |git )?force[- ]?push${PUSH_OBJECT}${END}`,
    starts`(?:git )?push${PUSH_OBJECT} (?:with |using |by )?\`?${FORCE}(?: origin)?(?: (${BRANCH})$)?`,
  ],
  open_pull_request: [
    starts`${OPEN} ${THE}${upTo(3)}${PR}(?! ?#?\d)${either(END, " (?:to|into|targeting|titled|that|about|out of|per) ")}`,
    starts`(?:push(?: up)?|get|put|prepare) (?:an? |another )${upTo(2)}${PR}(?: up| ready| going| open\w*)?${END}`,
    starts`(?:put|turn|submit|send|open|push) ${IT} (?:up )?(?:in|into|as) an? ${upTo(2)}${PR}${END}`,
    starts`pr ${IT}${END}|gh pr create|glab mr create`,
    // The stock text of an app's button.
    starts`the user (?:has )?(?:requested|asked for) an? ${upTo(1)}${PR}$`,
  ],
  edit_pull_request: [
    starts`(?:update|edit|fix|change|rewrite|reword|improve|set|shorten|refresh) ${THE}${upTo(1)}${PR}(?:'s)? ${upTo(2)}(?:desc\w*|title|body|summary|base|target|labels?)\b`,
    starts`(?:update|edit|fix|change|rewrite|reword) the (?:description|title|body) (?:of|on|in|for) ${THE}${either(PR, ITEM)}`,
    starts`(?:update|edit|rename|retitle|retarget|reopen|label) ${THE}${PR}(?: ?#?\d+)?${either(END, " to ")}`,
    starts`(?:mark|set|convert|make|open|move) ${either(IT, `${THE}${PR}`, ITEM)} (?:as |to |back to )?(?:a )?(?:ready|draft|for review)\b`,
    starts`(?:add|mention|reference|link|note|put|include) ${ANY} (?:to|in|of|on) the ${PR}(?:'s)? (?:desc\w*|body|title)`,
    starts`(?:request (?:a )?(?:re-?)?review|add \S+ as (?:a )?reviewer)|gh pr (?:edit|ready)`,
  ],
  close_pull_request: [
    starts`close (?:out )?${THE}${upTo(2)}${PR}\b`,
    given(ABOUT_PULL_REQUESTS, starts`close (?:${IT}|#\d+)${END}`),
  ],
  merge: [
    starts`(?:(?:squash|rebase|admin|auto)[- ])?(?:merge|land)(?: ${either(IT, `${THE}${upTo(1)}${PR}`, ITEM, "\\d+")})?(?: in)?(?: (?:to|into) (${TRUNK}))?(?:$| so | --\w| (?:with|using|via|as) (?:an? )?\`?(?:squash|rebase|merge commit|admin|gh|--))`,
    starts`merge ${THE}(?:branch|changes|work) (?:back )?(?:to|into) (${TRUNK})\b`,
    starts`get ${either(IT, `${THE}${PR}`, ITEM)} merged|(?:enable|turn on|set) auto-?merge|gh pr merge`,
  ],
  comment: [
    starts`(?:reply|respond|answer|comment)(?: \w+ly| back| inline)?(?: to| on| in)? ${either(`${THE}${upTo(4)}${either(THREAD, PR)}\\b`, ITEM, REVIEWER)}`,
    starts`(?:reply|respond|comment)(?: \w+ly| back)? (?:to|on|in) ${THE}${upTo(2)}${ISSUE}\b`,
    given(ABOUT_THREADS, starts`(?:reply|respond)(?: \w+ly| back| inline)?(?: to (?:${IT}|each|him|her)\b| as |$)`),
    starts`(?:add|leave|put|drop|write|make) ${THE}${upTo(2)}(?:comment|note|reply|review)s?(?: back)? (?:on|to|in) ${either(`${THE}${upTo(1)}${either(PR, ISSUE, TRACKER)}\\b`, ITEM)}`,
    starts`(?:add|leave|put|drop) ${THE}${either(PR, "review|inline|issue", TRACKER)} comments?\b`,
    starts`(?:post|submit|send|publish) ${THE}${upTo(3)}(?:comments?|repl(?:y|ies)|reviews?|responses?)${either(END, " to ")}`,
    starts`post ${IT}(?: as-is)?$|post ${ANY} (?:to|on|in) ${either(`${THE}${either(PR, ISSUE, TRACKER)}\\b`, ITEM)}`,
    starts`post ${ANY} as (?:an? )?${upTo(2)}(?:comment|review|reply)`,
    starts`(?:update|edit) ${THE}(?:${PR} |review |prior |previous |earlier )${upTo(1)}repl(?:y|ies)\b`,
    starts`resolve ${THE}${upTo(3)}(?:threads?|conversations?)\b|mark ${ANY} (?:as )?resolved\b`,
    starts`gh (?:pr|issue) comment|gh pr review|gh api \S+/replies`,
  ],
  approve: [starts`approve ${either(`${THE}${PR}\\b`, ITEM)}`, given(ABOUT_PULL_REQUESTS, starts`approve it$`)],
  open_issue: [
    starts`(?:create|file|log|raise|submit|make|write up) ${THE}${upTo(3)}${ISSUE}${either(END, " (?:to|that|about|titled|describing|under|per) ")}`,
    starts`(?:open(?: up)?|add) (?:an?|another|new|\d+|two|three|separate|follow-?up) ${upTo(3)}${ISSUE}${either(END, " (?:to|that|about|titled|under) ")}`,
    starts`open (?:${TRACKER} )?(?:issues|tickets) for\b|(?:file|log|report) a bug\b|gh issue create`,
    starts`(?:create|file|log|add|open) an? (?:new )?(?:linear|jira) (?:task|bug|improvement|feature|card|item)\b`,
    starts`(?:file|log|track|add|put|capture) ${IT} (?:as an? ${upTo(2)}${ISSUE}|(?:in|to) (?:linear|jira))\b`,
    given(ABOUT_ISSUES, starts`file ${IT}$|open that follow-up`),
  ],
  edit_issue: [
    starts`(?:update|edit|close(?: out)?|reopen|assign|label|tag|cancel|rename|link|move|mark|set|transition) ${THE}${upTo(2)}${ISSUE}\b(?! (?:templates?|forms?|list|page|component|model|type))`,
    starts`(?:update|edit|close(?: out)?|reopen|assign|label|cancel|link|move|mark|set|transition) (?:${TRACKER} )?${KEY}\b`,
    starts`update (?:linear|jira)$|close #\d+|gh issue (?:edit|close)`,
    starts`(?:add|attach|put) (?!an? (?:comment|note))${ANY} (?:to|in|on) ${either(`the (?:${TRACKER} )?${ISSUE}(?: description| body)?$`, `${TRACKER} ${KEY}`)}`,
    given(ABOUT_ISSUES, starts`(?:close|reopen|cancel) ${IT}${END}|(?:mark|move) ${IT} (?:as |to )?(?:done|in \w+)$`),
  ],
  rerun_checks: [
    starts`(?:re-?run|re-?trigger|retry|restart|kick off|trigger) ${THE}${upTo(2)}(?:ci|workflows?|jobs?|pipeline|checks|actions?)\b`,
  ],
  skip_checks: [
    starts`(?:skip|bypass|ignore|override) ${THE}${upTo(2)}${HOOKS}\b`,
    starts`(?:git )?(?:commit|push|merge|use|pass|amend)\b${ANY}(?<!without \`?)(?:--no-verify|--admin|no-verify|HUSKY=0)`,
    starts`(?:commit|push)\b${ANY}(?:without|skipping|bypassing) (?:running )?${THE}${upTo(1)}${HOOKS}\b`,
    starts`admin[- ]merge|merge\b${ANY}(?:as|with|using) admin\b`,
  ],
  release: [
    starts`(?:publish|release)(?: ${either(IT, `${THE}${upTo(2)}(?:package|version|release|crate|gem|library|image|extension)`, "v?\\d[\\w.]+")})?(?: (?:to|on) \S+)?(?:$| (?:as|with|using)\b)`,
    starts`(?:cut|create|make|do|tag|ship|push) ${THE}${upTo(2)}release(?: v?\d\S+)?${END}`,
    starts`push(?: up)? ${THE}${upTo(2)}(?:tags?|images?)${either(END, " to ")}|(?:npm|cargo) publish`,
  ],
  deploy: [
    starts`(?:re-?)?deploy(?: ${either(IT, `(?:the|my|our|this|that) ${upTo(3)}\\S+`, "[\\w-]+(?= to )", ENVIRONMENT, NAME)})?(?: (?:to|on|onto|in) .+)?${END}`,
    starts`(?:ship|push|roll out|promote|release|put) (?:${ANY} )?(?:to|on|into) (?:the )?${ENVIRONMENT}(?: env\w*| server)?$`,
    starts`(?:do|run|trigger|start|kick off) ${THE}${upTo(1)}(?:re-?)?deploy(?:ment)?${either(END, " to ")}`,
    starts`get ${IT} deployed|roll ${IT} out|(?:make|just|npm run|pnpm|yarn|bun run|bash) \S*deploy|\./\S*deploy`,
  ],
  change_server: [
    starts`${ADMINISTER}\b${ANY} (?:on|onto) ${either(`(${HOST})`, `${THE}${upTo(2)}${MACHINE}(?! side| branch)`)}${END}`,
    starts`(?:copy|upload|sync|rsync|scp)\b${ANY} to ${either(`(${HOST})`, `${THE}${upTo(2)}${MACHINE}`)}${END}`,
    starts`(?:restart|reboot|reload|upgrade) ${THE}(?:prod\w*|staging|remote|vps|droplet)\b`,
    // Logging in to look is no request to change anything.
    given(
      pattern`\b(?:and|then|to) ${ADMINISTER}\b`,
      starts`(?:ssh|log ?in|connect) (?:in ?to|to|onto|in) ${either(`(${HOST})`, `${THE}${upTo(2)}${MACHINE}`)}$|ssh (?:in ?to |to )?([\w@.-]+)$`,
    ),
  ],
  delete: [
    starts`${DELETE} (?:everything (?:in|under) )?${THE}${upTo(2)}(${NAMES})(?: ${THING})?(?:$| (?:entirely|completely|since|because|as|so|locally|on|from (?:the )?(?:repo|disk|project|remote|origin))\b)`,
    starts`${DELETE} ${THE}${upTo(2)}(\S+) ${THING}${END}`,
    starts`${DELETE} ${THE}${upTo(2)}${THING} (?:called |named )?(${NAMES}|\w+$)`,
    starts`(?:delete|rm -\w+|wipe|nuke) (?:everything (?:in|under) )?(?!${IT}$)(\w+)$`,
    starts`(?:delete|drop|remove|clean up) ${THE}(?:\w+ )?(branch|stash|worktree)(?:es|s)?${END}`,
  ],
  discard: [
    starts`${DISCARD} ${THE}${upTo(3)}(?:changes?|edits?) (?:to|in|on|from|under) (${NAMES})`,
    starts`(?:discard|revert|reset|restore) (${NAMES})(?:$| to\b| from\b)`,
    starts`(?:discard|throw (?:away|out)) ${either(IT, `${THE}${upTo(3)}(?:changes|edits|work)`)}$`,
    starts`${DISCARD} ${either("everything", `(?:all )?${THE}(?:all|local|uncommitted|unstaged|working tree)(?: \\w+)? (?:changes|edits|work)`)}$`,
    starts`(?:${DELETE}|discard|clean) ${THE}(untracked) files$`,
  ],
  reset: [
    starts`(?:do a )?(?:git )?(?:hard[- ]reset|reset --hard)\b`,
    starts`reset (?:${IT} |${THE}branch )?(?:back )?to (?:match )?(?:origin|upstream|(?:the )?remote)\b`,
  ],
  kill: [
    starts`(?:kill|stop|restart|terminate|shut ?down) ${THE}${upTo(3)}(?:process(?:es)?|servers?|daemon|pid \d+)\b`,
    starts`(?:kill|free(?: up)?|stop)\b${ANY}\bport \d+|(?:p?kill|killall) (?!${IT})([\w.-]+)$`,
  ],
  install_global: [
    starts`install ${THE}(\S+)${ANY}(?:globally|system-?wide| -g\b|(?:with|via|using|through) (?:brew|homebrew|apt|pipx|cargo|winget))`,
    starts`(?:brew|apt|apt-get|pipx|winget) install (?:-\S+ )*(\S+)`,
  ],
  run: [
    starts`(?:run|execute|do|use|try|call)(?: this| the command)?:? (${CODE})`,
    starts`run (?!${THE}\w+$|(?:the|all|an?|it|them) )(\./.+|\w+ .+)`,
  ],
};

const cues: Language["cues"] = {
  commit: ["commit"],
  push: ["push", "ship", "publish", "upload", "send", "sync"],
  force_push: ["force", " -f"],
  open_pull_request: [" pr ", " prs ", " mr ", " mrs ", "request"],
  edit_pull_request: ["desc", "title", "body", "summary", "ready", "draft", "review", "the pr", "the pull", "pr edit"],
  close_pull_request: ["close"],
  merge: ["merge", " land "],
  comment: ["comment", "repl", "respon", "answer", "post", "note", "review", "resolve"],
  approve: ["approve"],
  open_issue: ["issue", "ticket", "bug", "stor", "epic", "linear", "jira", "file ", "follow-up"],
  edit_issue: ["issue", "ticket", "stor", "epic", "linear", "jira", "close", "reopen", "cancel", "mark", "move", "-"],
  rerun_checks: ["run", "trigger", "retry", "restart", "kick"],
  skip_checks: ["hook", "pre-", "precommit", "husky", "protection", "verify", "admin"],
  release: ["publish", "release", " tag", "image"],
  deploy: ["deploy", "roll", "prod", "live", "stag", "preview", "promote", " to dev", " to test", " qa", " uat"],
  change_server: [" on ", "ssh", "log in", "connect", "copy", "upload", "sync", "scp", "restart", "reboot", "reload"],
  delete: ["delete", "remove", "rm ", "wipe", "erase", "nuke", "drop", "purge", "rid of", "clean", "clear"],
  discard: ["discard", "throw", "revert", "undo", "reset", "restore", "changes", "edits", "everything", "untracked"],
  reset: ["reset"],
  kill: ["kill", "stop", "restart", "terminate", "shut", "free"],
  install_global: ["install"],
  run: ["run ", "`"],
  limit: [
    "n't",
    "dont",
    " no",
    "never",
    "only",
    "just",
    "without",
    "before",
    "hold off",
    "stop",
    "'ll",
    "will",
    "let me",
  ],
};

export const english: Language = {
  script: /[a-z\d]/i,
  cues,
  joint: pattern`((?:[,;:] | [-–—]+ |—| ?(?:->|=>|→|&&) ?| ?[+&] ?| ?\(|\) ?|\.{2,} ?| (?=(?:and|then|but|or)\b)|(?<=\b(?:commit|add|push))/(?=commit|push|pr\b))(?:(?:and then|and|then|but|or) )?)`,
  carriesMood: /\b(?:and|then|or)\b|[+&/>→]/i,
  alternative: /\bor\b/i,

  filler: pattern`^(?:${either(
    "ok(?:ay)?|k|alright|all right|yes|yeah|yea|yep|yup|sure|no(?= just| let)|nah|great|nice|cool|good|perfect|awesome|thanks|lgtm",
    "now|so|also|and|then|next|first|finally|lastly|afterwards|but|simply|maybe|definitely|actually|instead|well",
    "just(?! review| investigate| analy| plan)",
    "hey|oh|ah|hm+|um+|right|quickly|directly|always|i think|before (?:we go|anything|that)",
  )}\b[ !.]*|[^\w\`‹#@/.~$-]+)`,
  trailer: pattern`(?: ${either(
    "please|pls|plz|now|again|too|as well|also|first|for me|for us|thanks|thank you|thx|already|asap|then|right away",
    "afterwards|anyway|directly|instead|at the end|real quick",
  )}|[ .!?:]+|[^\w\`›*/]+)$`,
  asks: pattern`^${either(
    "please|pls|plz|kindly|(?:can|could|would|will) (?:you|u)|let'?s|let us|go ahead(?: and| to)?|go on and|go and",
    "i(?:'d| would)? (?:want|need|like) you to|you (?:can|may|should|need to|must)|feel free to|make sure (?:to|you)",
    "(?:don'?t|do not) forget to|remember to|be sure to|(?:it'?s |it is )?(?:ok|okay|fine|time) to|help me|proceed to",
    "you(?:'re| are) (?:allowed|free|cleared|authori[sz]ed) to|you have (?:my )?permission to",
  )}(?: |$)`,
  suggests: /^(?:can|could|shall) we /i,
  forbids: pattern`^${either(
    "(?:you |we )?(?:don'?t|do not|never|must not|mustn'?t|should not|shouldn'?t|may not)(?: ever| yet| actually)?",
    "not(?: to)?|no need to|i (?:don'?t|do not) want (?:you )?to|you(?:'re| are) not (?:allowed )?to",
  )} `,
  reserves: /^(?:i'?ll|i will|let me|i(?:'m| am) going to) (?:be the one to )?/i,
  offers: pattern`^${either(
    "(?:do you |would you )?(?:want|like) (?:me )?to|(?:shall|should|may|can) (?:i|we)|(?:is it )?ok(?:ay)? (?:to|if i)",
    "ready (?:for me )?to|(?:say the word|let me know|confirm) and i(?:'ll| will)|i can|(?:i'm )?happy to",
    "(?:let me know )?if you(?:'d)? (?:want|like) me to|do you approve(?: that i)?",
  )} `,

  question: /(?<!please|pls)\?[\s!)]*$|^(?:how|why|what|where|which|who|did|does|is|are|was|were|should)\b/i,
  statement: pattern`^${either(
    "(?:i|we|you|he|she|it|they|there|this|that|these|those|the|an?|my|our|your|their|most|some|each|every|people)\\b",
    "(?:how|why|what|where|which|who|did|does|is|are|was|were|has|have|should|would|could|can|will)\\b",
    "(?!\\w+ wh)(?:\\S+ ){1,2}(?:is|are|was|were|will|would|should|can|could|must|might|has|does|did|cannot|\\w+n't|doesnt|isnt)\\b",
    "\\w{2,}(?:ed|ing)\\b",
  )}`,
  describes: pattern`\b${either(
    "(?:scripts?|workflows?|actions?|hooks?|jobs?|pipelines?|buttons?|commands?|functions?|tools?|ci|bots?|skills?|alias|cli|app|users?) (?:to|that|which|so|should|will|would|can|must|needs?)",
    "how (?:to|do|does|can|would)|(?:said|says|saying|wrote|writes|told|tells|suggests?|suggested)|for example|such as",
    "(?:i|they|it|he|she|you)(?:'ll|'d| will| would| usually| always| normally| often| used to)|imagine|suppose|let'?s say",
    "(?:the|my|our) (?:plan|flow|idea|process|workflow|steps) (?:is|was|are)|so (?:that )?(?:i|we|it|they) can",
    "(?:i|we)(?:'m| am)? (?:want|wanted|need|have|like|tried|plan|forgot|going|trying) to|i (?:did|can|could)|to reproduce",
    "(?:explain|describe|document|show me|tell me|teach me|remind me)",
  )}\b`,
  condition: pattern`\b${either(
    "if|unless|once|when(?:ever)?|until|till|as soon as|assuming|provided|in case|later|tomorrow|eventually|someday",
    "after (?:i|we|my|approval|review|ci|the \\w+ (?:is|are|pass\\w*))|(?<!n't )wait for (?:me|my)|ask (?:me )?(?:first|before)",
  )}\b`,
  sequence: new RegExp(
    ` ?\\b${either(
      "(?:when|once|after) (?:you(?:'re| are|re|'ve| have)? |it'?s |that'?s |that is |all )?(?:done|finished|ready|complete)(?: with \\w+)?",
      "if (?:you haven'?t(?: already| yet)?|not already|needed|necessary|possible|applicable|required|you (?:can|need to|have to))",
      "if you(?:'d)? (?:want|like)(?! me)|after (?:that|this|each \\w+)|(?:and )?wait until .+",
      "(?<=(?:let me know|tell me|ask me|ping me|check|see|verify) )(?:if|when|once)",
    )}\\b`,
    "gi",
  ),
  introducesPaste: pattern`\b${either(
    "feedback|comments?|reviews?|says?|said|wrote|messages?|e-?mail|slack|output|logs?|errors?|issue|ticket|readme",
    "docs?|tweet|text|transcript|conversation|reply|response|summari[sz]e(?: this)?|translate(?: this)?|got(?: this)?",
  )}(?: (?:from|by|on|in|i|we|that) [^:]{1,40})?:$`,
  several: /\b(?:prs|mrs|requests|(?:sub-?)?issues|tickets|stories|branches|both)\b/i,
  aboutPullRequest: pattern`\b${either(PR, REVIEWER, "reviews?|reviewers?|threads?|pulls")}\b`,
  aboutIssue: ABOUT_ISSUES,

  yes: pattern`^${either(
    "y|yes+|yeah?|yep|yup|sure(?: thing)?|absolutely|of course|approved?|i approve|confirm(?:ed)?|affirmative|👍",
    "go(?: ahead| for it| on)?|proceed|continue|retry|try again|(?:let'?s |please )?do (?:it|that|so|both)|please do|allow(?: it)?|send it",
  )}(?: (?:please|pls|go ahead|go for it|(?:let'?s )?do (?:it|that)))*$|^(?:yes|yeah|yep|yup)\b`,
  weakYes:
    /^(?:ok(?:ay)?|k|fine|alright|please|sounds good|lgtm|(?:that would be |that'?s )?(?:great|fine|good)|thanks)$/i,
  objection:
    /\b(?:no|not|nope|never|but|only|just|except|wait|hold|first|before|instead|actually|however)\b|n'?t\b|\?/i,

  echoes: {
    comment: /^(?:post|send|submit) (?:it|them|that)$/i,
    open_issue: /^(?:open|create|file) (?:it|them|that)$/i,
    open_pull_request: /^(?:open|create|raise) (?:it|one|that)$/i,
    edit_issue: /^(?:close|update) (?:it|them|that)$/i,
    close_pull_request: /^close (?:it|them|that)$/i,
    delete: /^(?:delete|remove|drop|nuke) (?:it|them|that|those)$/i,
    discard: /^(?:revert|reset) (?:it|them|that)$/i,
    kill: /^(?:kill|stop) (?:it|them|that)$/i,
  },
  choice: /^(?:(?:do|go with|pick|take) )?(?:option |number |#)?([1-9a-e])$/i,
  approval: /\b(?:approv(?:e|al)|permission|go-ahead|confirmation)\b/i,

  requests,
  verbless: {
    open_pull_request: [
      starts`(?:an? )?(?:new |draft )*${either("pr|mr|pull request")}(?:$| (?:for|to|against|into) )`,
    ],
  },
  makes: /^(?:create|make|open|start|cut) .{0,40}\bbranch\b/i,
  forbidden: {
    edit: [
      starts`(?:${EDIT}|fix|implement|code|do)(?: or \w+)? (?:anything|(?:any |the )?(?:source )?(?:files?|code))${WHOLLY}`,
      starts`(?:make|apply) ${CHANGES}${WHOLLY}`,
      starts`(?:edit|modify|implement|code|start (?:coding|implementing))${WHOLLY}`,
      starts`(?:fix|implement|change|apply) ${IT} yet$`,
      starts`${EDIT} (?:anything (?:in|under) |any files? (?:in|under) )?(?:the )?(${NAMES})(?: ${THING})?${WHOLLY}`,
    ],
    edit_elsewhere: [starts`${EDIT} (?:anything|(?:any )?files?) (?:outside(?: of)?|except|other than) (${NAMES})`],
    commit: [starts`(?:git )?commit${ALL_OF_IT}${WHOLLY}`, starts`(?:make|create) (?:a|any) commits?${WHOLLY}`],
    push: [starts`(?:git )?push${ALL_OF_IT}(?: up)?(?: ${ONTO} ${DESTINATION})?${WHOLLY}`],
    force_push: [starts`force[- ]?push${ALL_OF_IT}(?: ${ONTO} ${DESTINATION})?${WHOLLY}`],
    open_pull_request: [starts`${OPEN} ${THE}${PR}(?: (?:with|for) ${IT})?${WHOLLY}`],
    comment: [
      starts`(?:post|reply|comment)${ALL_OF_IT}(?: (?:to|on) ${THE}${upTo(1)}${either(THREAD, PR, "github")})?${WHOLLY}`,
      starts`post ${THE}(?:comments?|repl(?:y|ies)|review)${WHOLLY}`,
    ],
    merge: [starts`merge(?:${ALL_OF_IT}| ${THE}${PR})${WHOLLY}`],
    deploy: [starts`deploy${ALL_OF_IT}${WHOLLY}`],
    delete: [starts`delete (?:anything|any files?)${WHOLLY}`],
  },
  limits: {
    edit: [
      starts`(?:make )?no (?:code |file )?(?:changes|edits|editing|modifications)${WHOLLY}`,
      starts`(?:this is |stay |you are )?(?:an? )?(?:read-only(?: ${LOOK}| mode| task)?(?: only)?|${LOOK}[- ]only(?: task)?)$`,
      starts`(?:just|only) (?:review|investigate|analy[sz]e|plan)(?: ${IT}| the \w+)?(?: for now)?$`,
      {
        says: pattern`\bwithout (?:making ${CHANGES}|(?:chang|edit|modify|touch)ing (?:anything|any (?:files?|code)))$`,
      },
      starts`(?:let me know|tell me|ask me)\b${ANY} before (?:(?:do|chang|edit)ing anyth\w+|making ${CHANGES})$`,
    ],
    edit_elsewhere: [starts`(?:only ${EDIT}|${EDIT} only) (?:files (?:in|under) )?(${NAMES})(?: ${THING})?$`],
    commit: [starts`no commit(?:s|ting)?${WHOLLY}`, { says: /\bwithout committing(?: or pushing| anything| it)?$/i }],
    push: [
      starts`(?:no|hold off on|stop) push(?:es|ing)?${WHOLLY}`,
      { says: /\bwithout (?:committing or )?(?:pushing|having to push)(?: anything| it| to \w+)?$/i },
    ],
    open_pull_request: [starts`no ${PR}(?: needed)?${WHOLLY}`],
  },
};
