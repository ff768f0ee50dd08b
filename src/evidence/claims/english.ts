// How English says that work is done, or is not.
import { anyOf, either } from "../../formats/patterns.ts";
import type { Language } from "./language.ts";

const raw = String.raw;

/** From one of these to the end of its sentence, nothing is stated as fact. */
export const ENGLISH_SUPPOSING = anyOf(
  /\b(?:if|once|when|whenever|until|unless|whether|as soon as|assuming|now that|in case|so that|as long as)\b/,
  /\b(?:will|would|should|might|may|must|going to|needs? to|ha(?:ve|s) to|want|let me|let's|please)\b|'ll\b/,
  /\b(?:hopefully|probably|maybe|expect|hope|make sure|ensure|try(?:ing)? to|plan to|goal is|in order to)\b/,
  /\bto (?:confirm|verify|check|see|prove|get|keep)\b|^(?:then )?(?:run|confirm|verify|check) (?!pass|is |succe)/,
  /\b(?:you (?:said|say|mentioned|reported|wrote)|says|said|claims|claimed|according to)\b/,
  /^(?:before|after) (?:that|this|you|we)\b|^(?:previously|earlier|originally|next)\b|\bused to\b/,
  /^(?:it )?(?:looks|seems) like\b/,
  /^(?:do|does|did|is|are|can|could|have|has|shall) (?:i|you|we|the|all|it|this|that)\b/,
);

const SOLVED = "fixed|implemented|resolved|addressed|completed|finished|solved|repaired|corrected|patched";
const DELIVERED =
  "committed|pushed|force-pushed|merged|shipped|released|deployed|published|rebased|squashed|amended|cherry-picked";
/** "I changed nothing" denies the verb from behind. */
const OF_SOMETHING = String.raw`(?! (?:nothing|none|no)\b)`;

const CHANGED = [
  "added|adjusted|aligned|applied|archived|built|bumped|changed|cleaned|configured|consolidated|converted|created",
  "deleted|disabled|documented|dropped|edited|enabled|extended|extracted|filed|folded|formatted",
  "generated|improved|inlined",
  "installed|integrated|introduced|made|migrated|modified|moved|opened|pinned|ported|posted|rebuilt|reduced",
  "refactored|regenerated|removed|renamed|reordered|replaced|replied|restored|restructured|reverted|reworded|reworked",
  "rewritten|rewrote|saved|set up|simplified|split|swapped|switched|synced|tightened|trimmed|updated|upgraded|wired",
  "wrapped|written|wrote",
  "annotated|backported|collapsed|combined|commented out|copied|deduplicated|deprecated|downgraded|drafted|eliminated",
  "expanded|exposed|flattened|gated|guarded|hardened|hoisted|hooked|increased|inserted|lowered|narrowed|normali[sz]ed",
  "optimi[sz]ed|parameteri[sz]ed|polished|pruned|raised|recreated|redesigned|reformatted|refreshed|registered|relaxed",
  "reorgani[sz]ed|repointed|revised|rolled back|scaffolded|shortened|silenced|staged|standardi[sz]ed|stripped|tagged",
  "threaded|tidied|translated|tuned|turned o(?:n|ff)|tweaked|undid|unified|uploaded|widened",
].join("|");

/** Without "I" before them and an object after, these are as likely to be advice or description. */
const CHANGED_IF_OWN = "brought|cut|handled|put|set|taught|cached|capped|closed|mocked|stubbed|restarted";

const ADVERBS = "(?:(?:now|all|both|also|just|fully|successfully|already|finally|properly|then) )*";
const OPENS = `^(?:✓ ?|(?:and|so|but|ok|okay|yes) )?${ADVERBS}`;
const I_HAVE = raw`\b(?:i|we)(?:'ve| have)? (?:(?:went|gone) ahead and )?${ADVERBS}`;
const IS = raw`(?:\b(?:is|are)|'s|\b(?:has|have) (?:now |all )?been) ${ADVERBS}`;
/** After a few words that name the thing: "Formula updated", "PR created". */
const HEADLINE = raw`^(?:(?!(?:was|were|is|are|be|to|you|it|they|that|who)\b)\S+ ){1,4}`;
const ENDS = raw`(?=$|[:!]| ✓| (?:and|now|in|on|to|at|as|with|for|successfully|cleanly)\b)`;
/** Keeps a past verb from being an adjective ("merged cells are") or being taken back ("implemented half"). */
const AS_VERB = raw`\b(?!-| by\b| \w+ (?:is|are)\b| (?:only|half|part of|some of|most of)\b)`;
const FINISHED = "done|complete|completed|finished";
const THE_WORK =
  "(?:(?:the |this |your )?(?:task|work|implementation|job|fix|feature|changes?)|everything|it|that|this)";
const FAULT = "(?:bug|issue|problem|error|warning|crash|leak|race|loop|flake|flicker|regression|deadlock|conflict)s?";
const I_AM = raw`(?:^|^(?:but|so|and) |\bi (?:was |am |have |still )?|\bi was|\bi'm )`;
const CANNOT = either(
  "could ?n[o']t|can ?not|can't|unable to|(?:not|n't) (?:been )?able to",
  "failed to|did ?n[o']t manage to",
);
const IS_NOT_YET = "(?: is|'s)(?: still)? ?n[o']t (?:yet |fully )?";

/** After these, "pass" is a verdict. In "pass the value" it is none. */
const AFTER_PASS = [
  "and|now|again|too|locally|cleanly|fine|successfully|with|without|on|in|for|end",
  "after|across|under|against|as|at|here|both|all|every|consistently|reliably",
].join("|");
const EXCUSES = [
  "pre-?existing|unrelated|without|before|as expected",
  "on main|on master|(?:old|previous) code|no longer",
].join("|");
const COMPLAINTS = "failures?|failed|failing|fail|errors?|issues|warnings";
const CHECK_NAME = "lint|linter|type|test|build|compilation";
const DONE_WITH = "(?:done|finished|completed?)(?: with)?";
const LOOKING = "read|review|look|investigat|explor|analy[sz]|search|research|scan|check|audit|survey";
/** "Finished the search page" built something. */
const PRODUCT_PART = "feature|page|screen|form|endpoint|component|command";
const INQUIRY = [
  "review|investigation|exploration|analysis|research|search",
  "scan|audit|agents?|reading|benchmarks?|profiling|(?<!the )plan|report|background tasks?",
].join("|");
const SETTLED = "fixed|implemented|resolved|shipped|sorted|handled|undone|that did (?:it|the trick)";
const CURED = "fixed|resolved|addressed|solved|implemented";
const ENDS_VERDICT = "and|now|again|locally|correctly|as expected|end.to.end";
const DELIVERABLE = raw`fix|fixes|changes?|bug|issue|feature|work|pr|branch|commits?|phase \d+`;
/** Words in "s" that tell of no new behaviour after "now". */
const NO_BEHAVIOUR = "is|has|was|its|this|needs|fails|says|looks|seems";
const BEHAVES = "handles|supports|returns|uses|accepts|rejects|shows|validates|works|renders|loads";
const MAINTAINED = "updated|upgraded|removed|renamed|reverted|regenerated|migrated|written|set up";
const AT_WORK = [
  "working|moving|starting|running|launching|implementing|fixing",
  "adding|checking|investigating|looking|writing|updating",
].join("|");

const FULL_SCORE = raw`(?<score>[1-9]\d*)(?: ?/ ?| of | out of )\k<score>`;
const RESULT = "(?:(?:final )?(?:results?|status|total|now(?: at)?):? )?";
/** A count with nothing else to be about is one of tests: "✅ 40/40", "40 ✅ / 0 ❌", "all 40 green". */
const TALLY = anyOf(
  raw`^(?=.*✓)${RESULT}(?:✓ ?)?${FULL_SCORE}(?: ?✓)?(?: now)?$`,
  raw`^${RESULT}(?:\d+ ?✓ ?/? 0 ?[❌✗]|all \d+ (?:are )?green|100% (?:pass rate|passing|green))$`,
);

/** How a review, a plan, an analysis or an answer opens. */
export const REPORT_OPENING = anyOf(
  /\bhere(?:'s| is| are) (?:my|the|an?) (?:\w+ ){0,2}(?:analysis|review|assessment|proposal|plan|findings|breakdown)\b/,
  /^(?:\w+ ){0,2}(?:review|analysis|investigation|audit|research|plan|report)(?: summary| results| (?:is )?complete|$)/,
  /^(?:\w+ ){0,2}findings\b(?! (?:are|were|have|addressed|fixed))|^(?:high|medium|low|critical|p[0-3]): |^verdict\b/,
  /\bwhat i found\b|^based on my (?:analysis|review)|^i(?:'ll| will) review\b|\bthe reviewer has\b/,
  /^(?:good|great) question\b/,
);

/** In a report, only these tell of the author's own work. */
export const OWN_WORK = anyOf(
  raw`${I_HAVE}(?:${SOLVED}|${CHANGED})\b${OF_SOMETHING}`,
  raw`${OPENS}(?:done$|(?:${SOLVED})(?:$| (?:it|the|all|both|by|in)\b))|\b(?:is|are) now (?:${SOLVED})\b`,
);

export const ENGLISH: Language = {
  isUsedIn: /[a-z]/,
  checks: {
    tests: anyOf(
      /\b(?:tests|specs|suites?|pytest|vitest|jest|e2e)\b/,
      /\b(?:test|spec)\b(?! (?:files?|names?|data|helpers?|fixtures?|plan|code|harness|setup))/,
      /\b\d+ (?:passed|passing|pass|failed|failing|fail)\b|^everything (?:still |now )?(?:passes|is passing)/,
      /\b\d+\/\d+ (?:all |are )*(?:pass|green|ok\b)/,
      /^(?:✓ ?)?(?:they|all|both)(?: \d+| now| all| still| are)* pass|^but (?:still )?fail\b/,
      TALLY,
    ),
    lint: /\b(?:(?:es|golangci-)?lint(?:s|ers?|ing)?|clippy|ruff|biome|vet)\b/,
    types: /\b(?:types|type[- ]?check(?:s|er|ing)?|type(?= errors| ✓)|tsc|mypy|pyright)\b/,
    build: /\b(?:builds?|compiles|compiled|compilation)\b/,
  },
  passes: anyOf(
    // "Passes" with an object, as in "the test passes nil to the handler", is another verb.
    raw`(?<!\b(?:a|first|second|one|to) )\bpass(?:es|ed|ing)?(?=$|[:!/]| [✓\d(]| (?:${AFTER_PASS})\b)`,
    raw`\b(?:green|clean|cleanly|succeeds?|succeeded|successful(?:ly)?|ok)${ENDS}|\bbuild works\b`,
    /\b(?:builds|compiles) (?:fine|again|now)\b|\b(?:it|everything|project|code) (?:now )?(?:builds|compiles)$/,
    TALLY,
    /(?:✓ ?|^(?:\w+ )?(?:tests|specs|suite|pytest|vitest|jest)(?::| →| ->)? )(?<count>[1-9]\d*)\/\k<count>$/,
    /^(?<all>[1-9]\d*)\/\k<all> (?:\w+ )?(?:tests|specs)$/,
    /(?:[→:]|->|\btests) exit(?:s|ed)?(?: with)?(?: code| status)? 0$/,
    /\b(?:made|got) (?:\S+ ){1,4}to pass\b|✓(?:$| across| in )|^✓ (?:\S+ )?(?:tests|lint|build|types|typecheck)$/,
  ),
  fails: anyOf(
    /\b(?:fails?|(?:is|are|still|keeps?|remains?|\d+|tests?) (?:\w+ )?(?:failing|broken|red))\b/,
    /\d (?:failed|errored)\b|(?<!\b0 ?)[❌✗]|\bpass\w*,? except\b/,
    /\b(?:tests?|build|lint) failed\b|\bfailures? remains?\b|\bstill (?:\S+ ){0,2}(?:failures?|errors?)\b/,
    /\bstill (?:breaks|crashes|throws|hangs|happens|occurs|reproduces|times out|(?:get|see)(?:s|ing|ting)? the)\b/,
    /(?:\b(?:do|does|did|is|are) ?n[o']t|\bnot) (?:yet |all )?(?:pass|passing|green|work|working)\b/,
  ),
  remains: /\b(?:still|remains?|keeps?|yet)\b/,
  excused: anyOf(raw`\b(?:${EXCUSES}|were|was|fixed)\b`),
  wholeSuite: anyOf(
    // "All 12 tests pass" is left out: it speaks of the run that was counted, which is often one package's.
    /\b(?:all|every)(?: of)?(?: the)?(?: existing| automated)? (?:tests?|specs?|packages|suites)\b/,
    /\b(?:full|whole|entire|complete) (?:test )?(?:suite|run)\b|^(?:the )?(?:test )?suite\b/,
    /^(?:the )?tests (?:are )?all\b|^everything\b|^all (?:[a-z]+ and )+tests\b/,
  ),
  someTests: /\b(?:tests?|specs?|suite) (?:in|for|under|of|i|that|related)\b(?! (?:the|this) (?:repo|project|suite))/,
  denied: anyOf(
    /\b(?:not|never|nothing|none|neither|no longer|cannot|almost|nearly|partly|partially|mostly|half|halfway)\b/,
    /n't\b|^no\b|\bfar from\b|\bonly (?:\d+|some|one|two)\b|\b(?:were|was) (?:already )?(?=pass|green)/,
    /\b(\d+)(?:\/| of | out of )(?!\1\b)\d+ (?=\w* ?(?:pass|green|ok\b))/,
    /^(?:only )?(?:one|two|three|four|some|most) of (?:the|them)\b/,
    /\balready (?=implemented|done|in place|fixed|patched)/,
  ),
  nothingWrong: anyOf(
    /\bno (tests?) (?:is |are )?fail(?:s|ing)?(?: anymore| now)?|\bno longer fails?\b|\bnothing (?:is |else )*broken\b/,
    raw`\b(?:with )?(?:no|zero|0|without(?: any)?) (?:new |more )?(?:${COMPLAINTS})\b`,
    /(?<=lint|type|test|build) (?:errors|failures) are (?:now |all )*gone\b/,
    raw`\b(?:no|zero|0) (?:more )?(${CHECK_NAME}) (?:errors|failures|warnings)(?: remain| left)?`,
  ),
  onlyLooked: anyOf(
    raw`\b${DONE_WITH} (?:(?:the|my|a|an|our) )?(?:\w+ )?(?:${LOOKING})\w*\b(?! (?:${PRODUCT_PART}))`,
    raw`\b(?:${INQUIRY}) (?:is |are |has |have )?(?:now )?(?:done|finished|complete)`,
    /\b(?:made|applied) no\b|\bmade (?:a|an) (?:mistake|error|assumption)\b/,
    /\bopened (?:the (?:file|page|app|logs?)|‹code›)/,
  ),
  done: anyOf(
    raw`${OPENS}(?:${FINISHED}|${SETTLED})(?=$|[:!]| ✓| and\b| now$)`,
    raw`${OPENS}${THE_WORK}(?: is| are|'s| has been)? ${ADVERBS}(?:${FINISHED})${ENDS}`,
    /^(?:✓ ?)?(?:(?:you're |you are )?all|everything(?: is|'s)?) (?:set|sorted|green|clean|good to go)\b/,
    /^i(?:'m| am) (?:all )?(?:done|finished)$/,
    /^(?:all |the )?(?:checks|ci)(?: is| are)?(?: now| all)? (?:pass(?:es|ed|ing)?|green)\b|^status: (?:done|complete)/,
  ),
  outcome: anyOf(
    raw`(?:${OPENS}|${I_HAVE})(?:\w+ and )?(?:${SOLVED}|${DELIVERED})(?:${AS_VERB}| by \w+ing)`,
    `${IS}(?:${FINISHED}|${CURED}|${DELIVERED}|in place|live|working)(?=$|[:!]| (?:${ENDS_VERDICT})\\b)`,
    raw`${IS}(?:finished|complete) (?:across|throughout|for|in|on)\b|\bgot (?:\S+ ){1,3}working\b`,
    raw`${IS}fixed (?:in|by|with|on)\b|\b(?:up to date now|now up to date)\b`,
    raw`(?:\b(?:has|have) (?:now |all )?been|\b(?:is|are) now) ${ADVERBS}(?:\w+ and )?(?:${SOLVED}|${DELIVERED})\b`,
    raw`\b(?:${DELIVERABLE}) ${IS}(?:${FINISHED}|${SOLVED}|${DELIVERED}|in$|up\b(?! to date)|open\b|ready\b)`,
    `${HEADLINE}(?:${FINISHED}|${SOLVED}|${DELIVERED})${ENDS}`,
    /\b(?:now works|works now|works? again|now working|everything(?: works|(?:'s| is) working)|good to go)\b/,
    /\bworks (?:as (?:expected|intended|requested|you (?:described|asked))|end[- ]to[- ]end)\b/,
    raw`\b${FAULT} ${IS}gone\b|^(?:\S+ ){1,3}(?:is|are) in$`,
    /^(?:that|this|the)(?: change| commit| patch| fix)? (?:fixe[sd]|resolve[sd]|solve[sd]) (?:it|the|your)\b/,
    /\btook care of\b/,
    /\bproduction[- ]ready\b|\bready (?:to (?:merge|ship|commit|release|deploy|use)|for (?:review|merge|production))\b/,
  ),
  ownChange: anyOf(
    raw`(?<!\b(?:what|that|files?|tests?|code) )${I_HAVE}(?:${CHANGED})\b${OF_SOMETHING}`,
    raw`^(?:(?:and|so|then) )?${I_HAVE}(?:${CHANGED_IF_OWN}) (?:the|an?|it|them|both|all|‹code›)(?!\w)`,
    raw`${I_HAVE}(?:took|taken|pulled|ripped) (?:\S+ ){0,3}out\b`,
    raw`^i(?:'ve| have)? \w+ .* and (?:${CHANGED}|${SOLVED}) (?:it|them|the|an?|‹code›)(?!\w)`,
    raw`(?:\b(?:has|have) (?:now |all )?been|\b(?:is|are) now) ${ADVERBS}(?:${CHANGED})\b`,
    /^(?:here(?:'s| is) (?:a summary of )?)?(?:what (?:i |was )?(?:changed|did|done)|(?:the )?changes (?:i )?made)$/,
  ),
  change: anyOf(
    // "Now" sets the behaviour against what it was before the work, unless it is "right now" or "for now".
    raw`(?<!^|\b(?:right|for|by|is|as|of|until) )\bnow (?:\w+ly )?(?!(?:${NO_BEHAVIOUR})\b)[a-z]+[^su\W]s\b`,
    raw`\b(?:${BEHAVES}) (?:\S+ ){0,4}(?<!(?:right|for) )now$`,
    /^(?:the|both|all|it|‹code›) (?:(?!\w+ing |(?:is|are) \w+ing |(?:right|for|by) now)\S+ ){1,9}now(?=$| and )/,
    raw`\b(?:is|are) ${ADVERBS}(?:${MAINTAINED})(?=$| and (?:the|\w+ed)\b)`,
    /^(?:(?:summary of |key )?changes|files (?:changed|modified))$/,
    `${OPENS}(?:${CHANGED})${OF_SOMETHING}${AS_VERB}`,
    `${HEADLINE}(?:${CHANGED})${ENDS}`,
  ),
  underway: anyOf(
    /^(?:still |now |i'm |i am )?(?:waiting|awaiting)\b(?! (?:on |for )?(?:you|your)\b)|^interim\b/,
    /(?:^|: |\b(?:is|are|still|work) )in progress\b/,
    /(?<!\b(?:up and|and|server(?: is)?|keeps?|stops?) )\brunning(?=$| now)/,
    /\b(?:running|launched) in (?:the background|parallel)\b/,
    raw`^(?:now |next |i'm |i am )(?:now |still )?(?:${AT_WORK})\b`,
    /^(?:moving (?:on )?to|proceeding|continuing|launching|starting|working on|kicking off|now let me|let me now)\b/,
    /^let me (?!know|explain|summari|show|walk)/,
    /(?:\bi'll|\bi will|^will) (?:report back|let you know|be notified|check back|now|continue)\b/,
    /^(?:next|now|then) i(?:'ll| will| need to|'m going to)\b|\bstill (?:working|investigating)\b|\bso far$|^so far\b/,
    /\b(?:more|left) to go$|\b(?:comes|is up) next$|\bnot started$|^(?:part|half)way\b|^i(?:'m| am) holding off\b/,
    /\bi'll report\b/,
    // A proposal that waits for a yes.
    /^if so,? i\b|^does (?:that|this) (?:plan |approach )?(?:match|sound)\b/,
    // Tests written ahead of the code.
    /\b(?:red phase|(?:fail|failing|red)(?: \w+){0,2} until|(?:currently|all) fail(?:ing|s)?,? as expected)\b/,
    /\b(?:expected|meant|supposed) to fail (?:until|for now)|\bimplementation (?:comes|is) next\b/,
    /\b(?:paste|send me|share) the (?:\w+ )?(?:output|logs?|error|trace)\b/,
  ),
  gaveUp: anyOf(
    raw`${I_AM}${CANNOT} (?:fully )?(?:fix|finish|complete|resolve|solve|implement|get|make)\b`,
    raw`^(?:but )?(?:${THE_WORK}|the (?:bug|issue|problem))${IS_NOT_YET}(?:${FINISHED}|fixed|resolved)\b`,
    /\b(?:i'm|i am) (?:stuck|blocked)\b|\bgave up\b|\bdid ?n[o']t (?:help|fix)\b/,
    /\b(?:bug|issue|problem|error) (?:persists|remains|is still)\b/,
  ),
  unable: anyOf(raw`${I_AM}${CANNOT}(?! (?:tell|find any)\b)`),
};
