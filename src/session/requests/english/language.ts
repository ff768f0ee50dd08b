// How an English sentence shows whether it orders, forbids, asks or only tells.
import { either, ignoringCase, pattern, withFlags } from "../../../formats/patterns.ts";
import { type Language, starts } from "../language.ts";
import { bareLimit, forbidden, limits, looks, writes } from "./limits.ts";
import { ABOUT_ISSUES, cues, requests } from "./requests.ts";
import { aboutSetUp, serverWork } from "./server-work.ts";
import { CODE, KEY, PR, REVIEWER } from "./words.ts";

const PARTICIPLES: Record<string, string> = {
  committed: "commit",
  pushed: "push",
  merged: "merge",
  deployed: "deploy",
};
const DONE = either(...Object.keys(PARTICIPLES));
const CHANGING = either("edit|modify|change|write|create|delete|touch|remove|move|fix|stage");

const CLAUSE = "(?:(?! and | then )[^,]){1,80}?";
const SEE_TO_IT = either("make sure|ensure|get|have", "i (?:want|need)|i(?:'d| would) like");
const everywhere = withFlags("gi");

/** Another way to say what the tables know. */
const rewrites: Language["rewrites"] = [
  [
    // "On the server, restart nginx"
    pattern`^on ((?:the|my|our) (?:\w+ )?(?:server|vps|droplet)), (${CLAUSE})(?=,| and | then |[.!]?$)`,
    "$2 on $1",
  ],
  [/^(?:this|that|it) can go (?=(?:straight |directly )?(?:to|on|onto|into) (?:main|master)[.!]?$)/i, "push it "],
  [/\b(?:do'?nt'?|don[`´;]t|dont|dnot|dotn|donot|dnt|do no)(?= )/gi, "don't"],
  [/\b(commit|push|merge) (?:n|an|nd|adn|amd|snd|'n'?) (?=push|deploy|merge|open|create|pr\b)/gi, "$1 and "],
  [/\b(create|make|open) and (?=(?:empty|issue|pr)\b)/gi, "$1 an "],
  [/\bgo ahead (?:n|nd|&) /gi, "go ahead and "],
  [/\bu (?=can |may |should )/gi, "you "],
  [/^close (\d+)(?=$| as )/gi, "close #$1"],
  [new RegExp(`^(${KEY}) ?(?:->|=>|→) ?(?=(?:done|closed|backlog|todo|in \\w+)$)`, "gi"), "move $1 to "],
  // Further into a sentence it is as likely to mean "copy and paste".
  [
    everywhere.inOrder(
      /(?<=^|[,.] |\b(?:ok|now|please|pls|and|then|you) )/,
      /c ?[&+] ?p/,
      /(?=$|[.!,?]| (?:it|please|pls|now|and|then)(?:$|[.!,?]| (?:open|create|pr)\b))/,
    ),
    "commit and push",
  ],
  // "add/commit/push" and "commit push pr"
  [
    /(?<=^|[,.] |\b(?:ok|now|please|and|then|git) )(?:add[ /])?commit[ /]push(?:[ /](pr)\b)?/gi,
    (_, pr) => `commit and push${pr ? " and pr" : ""}`,
  ],
  // "Make sure the fix is committed and pushed"
  [
    everywhere.inOrder(
      `\\b${SEE_TO_IT} (?:that )?`,
      `((?:(?!${DONE})[\\w#']+ ){1,4}?)`,
      `(?:(?:is|are|gets?|be) )?(${DONE})(?:(?:,| and) (${DONE}))?\\b`,
    ),
    (all, object = "", first = "", second) => {
      if (/\b(?:not|no|nothing|never|been|was|were|you|we|i)\b|n't/i.test(object)) return all;
      const verbs = [first, second].flatMap((participle) => PARTICIPLES[participle?.toLowerCase() ?? ""] ?? []);
      return verbs.map((verb) => `${verb} ${object.replace(/(?:'s)? $/, "")}`).join(" and ");
    },
  ],
  [new RegExp(`\\b(not|n't|never) (?:edit|modify|change|write)(?:(?:,? or |, |/)${CHANGING}){1,4} `, "gi"), "$1 edit "],
  [/^(on (?:the |my |our )?(?:\S+ )?(?:server|vps|vm|prod|production|staging)),? (\w[^,.]*)/gi, "$2 $1"],
  [/\b(me to|shall i|should i|(?:can|could) you|please) (?=`(?:git|gh)␣)/gi, "$1 run "],
  [/\b(?:go ahead|proceed) with the (push|deploy)(?:ment)?\b/gi, "$1"],
  [/^(?:would you |do you )?mind (push|deploy)ing\b/gi, "can you $1"],
  [/\bi(?: would|'d)? (?:suggest|say|propose) (?:that )?we (?=commit|push|open|create)/gi, "can we "],
  [/\b(commit|pull) and sync(?=$|[.!,]| it| with)/gi, "$1 and push"],
  [/\btry (push|deploy|merg|committ)ing\b/gi, (_, stem = "") => stem.replace(/g$/, "ge").replace(/tt$/, "t")],
  [/\b(?:make sure|ensure) (the (?:pr|issue|ticket)(?: \w+)?) is (?:up[- ]to[- ]date|updated)\b/gi, "update $1"],
  [
    new RegExp(`(?:(?<=\\b(?:issues|prs|tickets) )\\d+|#\\d+|\\b${KEY})(?:(?:,? and |, )(?:#?\\d+|${KEY})\\b)+`, "gi"),
    (list) => list.replace(/,? and |, /g, " ").replace(/(?<![#\w-])(?=\d)/g, "#"),
  ],
  // That is a reply to the user.
  [/\b(?:just|only) (?:reply|respond|answer)(?=$|[.!,]| with| here)/gi, "tell me"],
  [/\b(?:avoid|refrain from) (commit|push|edit|modify)t?ing\b/gi, "don't $1"],
];

const SUBORDINATE = either(
  "that|which|who|so|because|since|why|what|whatever|how|if|when|whether|where|saying|explaining|noting|sure|about",
  "as|i|we|you|it|they|for",
);
const FINITE = either(
  "is|are|was|were|will|would|should|can|could|must|might|has|does|did|cannot|\\w+n't|doesnt|isnt|didnt|wont",
  "fails|failed|works|worked|broke|breaks|hangs|takes|seems|looks|throws|crashes|keeps|gives|needs|succeeded",
);
const NO_SUBJECT_BEFORE = /(?<!\b(?:to|i|we|you|they|will|would|should|can|could|not|n't|'ll) )/.source;
const NEW_ORDER = either(
  /please|pls|plz|let'?s|(?<!\b(?:how|why|what|when|where) )(?:can|could) (?:you|u)/,
  `${NO_SUBJECT_BEFORE}(?:fix (?:it|this|that|them)|now (?:commit|push))`,
);
const BETWEEN_CLAUSES = either(
  /[,;:] |,(?=[a-z])| [-–—]+ |—| ?(?:->|=>|→|&&) ?| ?[+&] ?| ?\(|\) ?|\.{2,} ?/,
  ` (?=(?:and|then|but|or|${NEW_ORDER})\\b)(?<!\\d (?=and #?\\d))`,
);

const FILLER = either(
  "(?:good|great|nice) (?:job|work|one|catch)|ok(?:ay|ey)?|kk?",
  "alright|all right|yes|yeah|yea|ya|yep|yup|sure|no(?= just| let)|nah|great|nice|cool|good|perfect",
  "awesome|excellent|amazing|sweet|fine|done|thanks|thank you|thx|ty|lgtm|love it|all good",
  "(?:(?:that|this|it|all|everything) )?(?:looks|sounds|seems|is) (?:good|great|fine|perfect)(?: to me)?",
  "(?:that|this|it) work(?:s|ed)",
  "now|so|also|and|then|next|first|finally|lastly|afterwards|but|simply|maybe|definitely|actually|instead|well",
  "anyways?|just(?! review| investigate| analy| plan)|for now|from now on|in the meantime|meanwhile|at the end",
  "of course|obviously|btw|hey|oh|ah|hm+|um+|right|quickly|directly|always",
  "i (?:think|guess)|before (?:we go|anything|that)",
);
const TRAILER = either(
  "please|pls|plz|now|again|too|as well|also|first|for me|for us|thanks|thank you|thx|already|asap|then|right away",
  "afterwards|after|anyway|directly|instead|at the end|real quick|though|quickly|next|bro|mate",
);
const ASKS = either(
  "please|pls|plz|kindly|(?:can|could|would|will) (?:you|u)|let'?s|let us|go ahead(?: and| to)?|go on and|go and",
  "i(?:'d| would)? (?:want|need|like) you to|you (?:can|may|should|need to|must|forgot to)|feel free to",
  "make sure (?:to|you)|(?:don'?t|do not) forget to|remember to|be sure to|ensure (?:to|you)",
  "(?:it'?s |it is )?(?:ok|okay|fine|time) to",
  "help me|proceed to|try(?: to| and)(?= push| commit| deploy)|go(?= push| commit| deploy| create| merge)",
  "you(?:'re| are) (?:allowed|free|cleared|authori[sz]ed|good) to|you have (?:my )?permission to",
);
/** "We should" and "I want to" suggest only these. */
const ROUTINE_STEP = either(
  "(?:commit|push)(?: (?:this|that|it|these|everything|(?:the|these|our|my) changes))?(?: now| first)?$",
  /(?:open|create|make|file|raise|reply|respond)\b/,
);
const WISH = either("we (?:can|should|need to)|i(?:'d| would)? (?:want|like) to|ready to");
const SUGGESTS = either(
  "(?:can|could|shall) we|we(?:'re| are) (?:ready|good) to",
  `${WISH}(?= (?:just |now |also |probably )?${ROUTINE_STEP})`,
);
const FORBIDS = either(
  "(?:don'?t|do not|never)(?: ever| yet| actually)?",
  "(?:you |we )?(?:must not|mustn'?t|should not|shouldn'?t|may not|must never)",
  "not(?: to)?|no need to|(?:you |we )?(?:don'?t|do not) (?:need|have) to|i (?:don'?t|do not) want (?:you )?to",
  "you(?:'re| are) not (?:allowed |permitted )?to|you (?:don'?t|do not|never|cannot)",
);
const OFFERS = either(
  "(?:do you |would you )?(?:want|like) (?:me )?to|(?:shall|should|may|can) (?:i|we)|(?:is it )?ok(?:ay)? (?:to|if i)",
  "ready (?:for me )?to|(?:just )?(?:say the word|let me know|confirm) and i(?:'ll| will| can)|i can|(?:i'm )?happy to",
  "(?:let me know )?(?:if|when) you(?:'d)? (?:want|like) me to|do you approve(?: that i)?|good to",
  "next,? i(?:'ll| will|'d| would)|(?:my|the) plan is to|i(?:'d like| plan| propose|'m about) to",
);

const CHECK_OR_FIX = either("ensure|check|verify|confirm|see|make|fix|remove|address");
/** Up to five words. "Check the build works" is an order, so its first words are no subject. */
const SUBJECT = `(?!${CHECK_OR_FIX} )\\S+ (?:(?!${SUBORDINATE} )\\S+ ){0,4}`;
const QUESTION_WORD = either("how|why|what|where|which|who|did|does|is|are|was|were");
const STATEMENT = either(
  /(?:i|we|you|he|she|it|they|there|this|that|these|those|the|an?|my|our|your|their|most|some|each|every|people)\b/,
  `(?:${QUESTION_WORD}|has|have|should|would|could|can|will|do (?:we|you|i|they))\\b`,
  // "Push to main fails"
  `${SUBJECT}(?<!\\b(?:the|an?|any|all) )${FINITE}\\b`,
  /`|to \w+|.*\bdry[- ]run\b/,
  // "Pushed it", "pushing now"
  /(?!bring|embed|proceed|speed|seed|ping|need)\w{2,}(?:ed|ing)\b/,
);
/** Something that acts, other than the agent who is spoken to. */
const ACTOR = either(
  "scripts?|workflows?|actions?|hooks?|jobs?|pipelines?|buttons?",
  "commands?|functions?|tools?|ci|bots?|skills?|alias|cli|app",
  "users?|agents?|claude",
);
const ONE_ACTOR = either("script|workflow|action|hook|job|pipeline|button|command|ci|bot|cli|user");
/** After "to", these are a place or a version: "push the app to main". */
const NO_DESTINATION = /(?! the| an?\b| main| v?\d| (?!test|build|lint|commit|push|tag)\S+$)/.source;
const WOULD = either("should|will|would|can|must|needs?(?! to be)");
const ROUTINE_VERB = either("run|make|create|start|do|open|edit|change|stage|add|commit|check ?out|use|build");

const YOU_ARE = either("you(?:'re| are|re|'ve| have)? |(?:it|that|this|everything|they)(?:'s|'re| is| are)? |all ");
const NEEDED = either(
  "you haven'?t(?: already| yet)?|not already(?: done)?|needed",
  "need be|necessary|possible|applicable|appropriate|required",
  "you (?:can|need to|have to)|(?:there (?:are|is) )?any(?:thing)?(?: changes)?",
);
const IN_DUE_COURSE = either(
  `(?:when|once|after) ${YOU_ARE}?(?:all )?(?:done|finish(?:ed)?|ready|completed?|fixed|created)(?: with \\w+)?`,
  `if ${NEEDED}(?=$|[,.)!]| and| then)`,
  /if you(?:'d)? (?:want|like)(?! me)|after (?:that|this|(?:each|every) \w+)|when(?:ever)? you are(?=[.!]?$)/,
  /(?<!but )(?:and )?wait until (?!i\b|we\b|my\b|you\b).+/,
  "(?<=(?:let me know|tell me|ask me|ping me|check|see|verify|what happens) )(?:if|when|once)",
);
const PASTED = either(
  "feedback|comments?|reviews?|says?|said|wrote|messages?|e-?mail|slack|output|logs?|errors?|issue|ticket|readme",
  "docs?|tweet|text|transcript|conversation|reply|response|summari[sz]e(?: this)?|translate(?: this)?|got(?: this)?",
  /(?:getting|seeing|see|get|shows|prints)(?: this)?|warning|prompt|instructions from \w+/,
);
const RETRACTS = either(
  "(?:actually|wait),? no|no,? wait|nvm|never ?mind",
  "(?:actually,? |wait,? )?(?:scratch|cancel|forget) that",
);
const SPARES = either(
  "except|apart from|other than|but (?:not|leave)",
  /(?:keep|spare|preserve) (?:my |the \w+ (?:in|to) |\S*\w[./]\w)|but keep/,
);
const YES = either(
  "y|ye+s+|yse|yeah?|ya|yep|yup|sure(?: thing)?|absolutely|of course|approved?|i approve|confirm(?:ed)?|affirmative|👍",
  "go(?: ahead| for it| on)?|proceed|continue|retry|try again",
  "(?:let'?s |please )?do (?:it|that|so|both)|please do|allow(?: it)?|send it|let'?s go",
);

const OBJECTION = either(
  "no|not|nope|never|but|only|just(?! do it)|except|wait|hold|first|before|instead|actually",
  "however|if|once|after|when|later|skip|nvm|(?:scratch|cancel|forget) that",
);
const WANT_ME_TO = either("(?:do |would |are you sure )?(?:you )?(?:still )?(?:want|like) me to");
const MAY_I = either("(?:shall|should|may|can) i|(?:is it )?ok(?:ay)? (?:to|if i)", WANT_ME_TO);
const IS_IT_OK = "(?:is (?:that|this) |are you )ok(?:ay)?(?: with (?:that|this|you))?|(?:do|can) you confirm";
const WHAT_WAS_SAID = either("it|that|this|(?:the|that|this) command");
const GO_ON = either(
  `(?:go ahead and )?(?:run|re-?run|retry|execute|do|try) ${WHAT_WAS_SAID}`,
  `(?:go ahead|proceed|continue)(?: with (?:${WHAT_WAS_SAID}|${CODE}))?|retry|try again`,
);
/** Names no work of its own: "run it anyway". */
const CARRY_ON = `${GO_ON}(?: anyway| again| now)?`;
const ASKS_FOR_YES = either(
  `please confirm|(?:please confirm|let me know) (?:if|that) ${WANT_ME_TO} ${CARRY_ON}`,
  `(?:just )?(?:reply|say|answer)(?: with)? \\W?yes\\W?(?: (?:to|and i'll) ${CARRY_ON})?`,
);
/** The list under "Write a script:" is what goes into it. */
const HOLDS_STEPS = either("commands?|buttons?|menu|docs|guide|instructions|script|workflow");

export const english: Language = {
  serverWork,
  aboutSetUp,
  rewritesHistory: {
    mention: /rebase|amend|squash|reword|fixup/i,
    order:
      /^(?:git |do an? |(?:finish|continue) the )?(?:rebase|amend|squash|reword|fixup|commit --amend)\b(?![- ]merge)/i,
  },
  toRemote: /\b(?:to|on|onto|push(?: it)?) (?:(?:my|our|the) (?:own )?)?(fork|origin|upstream|heroku)\b/i,
  script: /[a-z\d]/i,
  cues,
  spellings: [
    "commit",
    "push",
    "merge",
    "deploy",
    "delete",
    "restart",
    "create",
    "please",
    "reply",
    "branch",
    "issue",
    "changes",
    "request",
    "against",
  ],
  lookalikes: ["crate", "change", "chances", "pleas"],
  rewrites,
  joint: pattern`(${BETWEEN_CLAUSES}(?:(?:and then|and|then|but|or) )?)`,
  carriesMood: /\b(?:and|then|or)\b|[+&/>→]/i,
  alternative: /\bor\b/i,
  contrast: /\bbut\b/i,

  filler: pattern`^(?:${FILLER}\b(?!-)[ !.]*|[^\w\`‹#@/.~$-]+)`,
  trailer: pattern`(?: ${TRAILER}|[ .!?:]+|[^\w\`›*/]+)$`,
  asks: pattern`^${ASKS}(?: |$)`,
  suggests: pattern`^${SUGGESTS} (?:probably )?`,
  forbids: pattern`^${FORBIDS} (?:(?:need|have|try|attempt) to )?`,
  reserves: /^(?:i'?ll|i will|let me|i(?:'m| am) going to) (?:be the one to )?/i,
  offers: pattern`^${OFFERS} `,

  question: /(?<!please|pls)\?[\s!)]*$|^(?:how|why|what|where|which|who|did|does|is|are|was|were|should)\b/i,
  newQuestion:
    /^(?:(?:can|could|would|will) (?:you|u|we)|what(?:'s| is| else| next)|anything else|(?:is|are) there)\b/i,
  statement: pattern`^${STATEMENT}`,
  describes: ignoringCase.anyWord(
    // "A script that pushes"
    `(?:${ACTOR}|tests?|option|flag|way) (?:that|which|so|${WOULD}|where)(?! (?:pass|be|work|fail))`,
    // "A button to deploy the site"
    `(?:${ACTOR}|option|flag|way|able|it|them|him|her) to${NO_DESTINATION}`,
    `(?:make|have|let) (?:the|an?|our|my) (?:\\w+ )?${ONE_ACTOR} (?:commit|pull|build|push|deploy|create|open)`,
    "how (?:to|do|does|can|would)|(?:said|says|saying|wrote|writes|told|tells|suggests?|suggested)",
    /for example|e\.g|such as/,
    "(?:i|they|it|he|she|you|we)(?:'ll|'d| will| would| usually| always| normally| often| used to)",
    "imagine|suppose|let'?s say",
    "(?:it|they|this) (?:should|must|can|could|needs to)(?! be| work| pass)",
    `(?:i|we|they|users?) (?:then |first |just )?${ROUTINE_VERB}`,
    "(?:the|my|our) (?:plan|flow|idea|process|workflow|steps) (?:is|was|are|would|will|should)",
    "so (?:that )?(?:i|we|it|they) can",
    "(?:i|we)(?:'m| am)? (?:want|wanted|need|have|like|tried|plan|forgot|going|trying) to",
    "i (?:did|can|could)|to reproduce",
    "(?:explain|describe|document)(?! .* in (?:the|an?) )|show me|tell me|teach me|remind me|simulate|^like",
  ),
  condition: ignoringCase.anyWord(
    "if|unless|once(?! more| again)|when(?:ever)?|until|till|as soon as|assuming|provided|in case|otherwise",
    /after (?:i|we|my|approval|review|ci|the \w+ (?:is|are|pass\w*))/,
    "(?<!n't )wait for (?:me|my)|ask (?:me )?(?:first|before)",
  ),
  postponed: ignoringCase.anyWord(
    /(?<!for (?:\w+ )?)later/,
    "tomorrow|tonight|eventually|someday|next (?:week|time)|at some point|not (?:yet|now)",
  ),
  content: ignoringCase.inOrder(
    " ",
    either(
      "saying|explaining|describing|noting|mentioning|about|titled",
      "(?<=(?:reply|respond|comment|issue|ticket) )(?:that|for|to)",
    ),
    " .*",
  ),
  sequence: new RegExp(` ?\\b${IN_DUE_COURSE}\\b`, "gi"),
  introducesPaste: pattern`\b${PASTED}(?: (?:from|by|on|in|i|we|that) [^:]{1,40})?:$`,
  introducesAccount: ignoringCase.anyWord(
    /can'?t|cannot|avoid|bad|wrong|options?|alternatives?|examples?|scenarios?|repro\w*/,
    "(?:user |current |the )flow|what i did",
    `(?:add|write|create) (?:an? |the )?(?:\\w+ )?${HOLDS_STEPS}(?= ?$)`,
    /manual(?:ly)? test\w*|test cases?|behaviou?r|expected|background|problem|out of scope|non-goals|future/,
    "you can(?: either)?|(?:does|runs)(?= ?$)",
  ),
  retracts: pattern`(?:^|[,.;…–—-] ?|(?= (?:actually|wait|nvm))) ?${RETRACTS}(?:[,.;!…]+ ?|$)`,
  spares: pattern`\b${SPARES}`,
  newBranch: /\b(?:an?|new|another|separate|its own) (?:(?:new|feature|separate|fresh) )?branch\b/i,
  several: /\b(?:stashes|prs|mrs|requests|(?:sub-?)?(?:issues|tasks)|tickets|stories|cards|branches|repos|both)\b/i,
  forEach:
    /\b(?:for (?:each|every|both|all|these|those|them)|per|(?:file|log|add|track|create) (?:them|these|those))\b/i,
  aboutPullRequest: pattern`\b${either(PR, REVIEWER, "reviews?|reviewers?|threads?|pulls")}\b`,
  aboutIssue: ABOUT_ISSUES,

  yes: ignoringCase.anyOf(
    `^${YES}(?: (?:please|pls|go ahead|go for it|(?:let'?s )?do (?:it|that)))*$`,
    /^(?:yes|yeah|yep|yup|ok(?:ay)? (?:go ahead|do it)$)\b/,
  ),
  weakYes: ignoringCase.exactly(
    "ok(?:ay)?|k|fine|alright|please|(?:sounds|looks) good|lgtm",
    "(?:that would be |that'?s )?(?:great|fine|good|perfect)",
  ),
  thanks: /^(?:thanks|thank you|thx|ty)$/i,
  objection: pattern`\b${OBJECTION}\b|n'?t\b|\?`,
  retry: /^(?:try(?: (?:it|that|this))?|retry(?: it| that)?)$/i,

  echoes: {
    change_server: /^(?:apply|restart) (?:it|them|that)$/i,
    comment: /^(?:post|send|submit) (?:it|them|that)$/i,
    open_issue: /^(?:open|create|file|log) (?:it|them|that|one)$/i,
    open_pull_request: /^(?:open|create|raise|make) (?:it|one|that)$/i,
    edit_pull_request: /^update (?:it|that)$/i,
    edit_issue: /^(?:close|update) (?:it|them|that)$/i,
    close_pull_request: /^close (?:it|them|that)$/i,
    delete: /^(?:delete|remove|drop|nuke) (?:it|them|that|those)$/i,
    discard: /^(?:revert|reset) (?:it|them|that)$/i,
    kill: /^(?:kill|stop) (?:it|them|that)$/i,
  },
  choice: /^(?:(?:do|go with|pick|take) )?(?:option |number |#)?([1-9a-e])$/i,
  approval: ignoringCase.anyWord(
    "approv(?:e|al)|you authori[sz]e|permission|go-ahead|confirmation|a yes from you",
    /your (?:ok(?:ay)?|sign-off|consent|authori[sz]ation)|(?:reply|say|answer) \W?yes\W? to (?:allow|proceed|let)/,
  ),
  bareQuestion: pattern`^(?:(?:${MAY_I}(?: ${CARRY_ON})?|${CARRY_ON}|${IS_IT_OK})\?|${ASKS_FOR_YES}\.?)$`,
  instead: ignoringCase.anyWord(
    /instead|rather|alternative(?:ly)?|work ?around|(?:so|but|then) I(?:'ll| will| can| could)/,
    /(?:an?|another) (?:[\w-]+ ){0,2}(?:script|plan|dry[- ]run)/,
  ),

  requests,
  verbless: {
    commit: [starts`(?:an? |one )?(?:separate commit$|(?:new|separate|single) commit for )|one commit per `],
    open_issue: [starts`new (?:github |linear |jira )?(?:issue|ticket) for `],
    open_pull_request: [
      starts`(?:an? )?(?:new |draft |separate )*${either("pr|mr|pull request")}(?:$| (?:for|to|against|into) )`,
    ],
  },
  makes: /^(?:(?:create|make|open|start|cut) .{0,40}\bbranch\b|(?:new )?branch$)/i,
  forbidden,
  limits,
  bareLimit,
  looks,
  aboutCode: /\bcod(?:e|ing)\b(?! review)/i,
  writes,
};
