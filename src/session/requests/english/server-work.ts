// How an English order says what is to be done on a server.
import { either, pattern } from "../../../formats/patterns.ts";
import { given, type Language, starts } from "../language.ts";
import { DATABASE } from "../request.ts";
import { IT, MACHINE, THE, upTo } from "./words.ts";

/** A verb opens the order, follows "ssh in to", or is part of a command: "run apt upgrade". */
const LEAD = "(?:^|\\bto |^run `?(?:\\S+[ ␣]){0,2})";
/** Such a word is seldom the name by which the server knows the program. */
const ROLE = either(
  IT,
  MACHINE,
  "the|my|our|your|an?|app|api|site|services?|(?:back|front)end|db|database|workers?|web|containers?|process(?:es)?",
);
const PROGRAM = `(?: (?:the )?(?!${ROLE}\\b)([a-z][\\w-]*)(?: service| container| process)?(?= on |$))?`;
const RESTART = `${LEAD}(?:restart|reload|bounce|start)\\b`;
const CHANGE = either(
  "update|upgrade|(?:re)?install|configure|set ?up|provision|apply|fix|change|edit|patch|enable|disable",
  "rebuild|renew|scale|add|create|set|rotate|bump|increase|replace|(?:re)?deploy",
  "make (?:the|that|this) change|get .{1,40} running|do (?:it|this|that|the same)",
);
const MAY_BE_DATABASE = either(/database|db|cache|everything|all\b|services/, DATABASE);
const ACCESS = either(
  "users?(?! tests?| table)|accounts?|firewall|ufw|ports?",
  "passwords?|keys?|permissions?|access|polic(?:y|ies)|roles?|public",
);
const DATA = either(/migrat\w+|seed|p?sql|mysql|query|databases?|db|tables?|backfill|index|columns?|rows?|records?/);
const A_COMPUTER = `${THE}${upTo(2)}(?:vps|vm|box|host|machine|instance|droplet|pi|nas)$`;

export const serverWork: Language["serverWork"] = {
  run: pattern`${LEAD}(?:(?:re-?)?run|execute|(?:git )?pull|(?:re)?build|test|check ?out|clone)\b`,
  copy: pattern`${LEAD}(?:copy|upload|r?sync|scp|send|push|put)\b`,
  change: pattern`${LEAD}${CHANGE}\b`,
  restart: pattern`${RESTART}${PROGRAM}`,
  restart_database: pattern`${RESTART}(?=.*\b${MAY_BE_DATABASE})${PROGRAM}`,
  stop: pattern`${LEAD}(?:stop|kill|disable|shut ?down|uninstall|remove)\b${PROGRAM}`,
  reboot: pattern`${LEAD}(?:(?:reboot|power[- ]cycle)\b|restart ${A_COMPUTER})`,
  shut_down: pattern`${LEAD}(?:shut ?down|power off) (?:${A_COMPUTER}|${THE}(?:(?:prod\w*|staging|remote) )?server$)`,
  uninstall: pattern`${LEAD}(?:(?:un|re)install|remove|purge|replace)\b${PROGRAM}`,
  delete: pattern`${LEAD}(?:remove|delete|purge|prune|clean|clear|truncate|free up|replace|uninstall)\b`,
  access: pattern`^(?:provision|harden)|^set ?up ${THE}${upTo(1)}${MACHINE}$|\b${ACCESS}\b`,
  data: pattern`^(?!restart|reload|bounce|stop).*\b${DATA}\b`,
};

const SET_UP =
  /\b(?:conf(?:ig\w*)?|env|cert\w*|cron\w*|nginx|caddy|apache|systemd|firewall|packages|logs|migrations?)\b/i;

export const aboutSetUp = [{ says: SET_UP }, given(SET_UP, starts`\w+ ${IT}$`)];
