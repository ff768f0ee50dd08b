// Tells what Redis commands and code for MongoDB's shell do. Strings and comments are data.

import { isListed } from "../table/arguments.ts";
import type { Change } from "../table/services.ts";
import { isResolved } from "../unresolved.ts";

const DATA = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?/g;

/** The first group is a method's name, and the second is there when its filter lets every document through. */
const CALL = /\b([a-zA-Z]{1,40})\s{0,9}\((\s{0,9}(?:\{\s{0,9}\}|\)))?/g;

function changeOf(method: string, isUnfiltered: boolean): Change {
  if (/^drop(?:Database)?$/.test(method)) return "destroy";
  if (/^(?:deleteMany|remove)$/.test(method)) return isUnfiltered ? "destroy" : "delete";
  if (/^(?:deleteOne|findOneAndDelete|drop\w+)$/.test(method)) return "delete";
  if (method === "updateMany" && isUnfiltered) return "overwrite";
  if (/^(?:insert|update|replaceOne|findOneAnd|findAndModify|bulkWrite|create|rename|grant|revoke|save)/.test(method)) {
    return "change";
  }
  return /^(?:load|eval|require|runCommand|adminCommand)$/.test(method) ? "unknown" : "read";
}

export function mongoChanges(text: string): Change[] {
  const code = text.replace(DATA, (data) => (/^.\$(?:out|merge).$/.test(data) ? data : "_"));
  const changes = new Set<Change>([isResolved(code) ? "read" : "unknown"]);
  for (const [, method = "", all] of code.matchAll(CALL)) changes.add(changeOf(method, all !== undefined));
  if (/\$(?:out|merge)\b/.test(code)) changes.add("change");
  if (/\{\s{0,9}drop(?:Database)?\s{0,9}:/.test(code)) changes.add("destroy");
  return [...changes];
}

const READING = `ping echo info time dbsize keys scan exists type ttl pttl expiretime pexpiretime dump object memory \
monitor select auth role command lastsave randomkey latency multi exec quit subscribe psubscribe pubsub sort_ro \
get mget strlen getrange getbit bitcount bitpos pfcount json.get ft.search ft.info geopos geodist geohash geosearch \
hget hmget hgetall hkeys hvals hexists hlen hscan hstrlen hrandfield httl llen lindex lrange lpos \
smembers sismember smismember srandmember scard sscan sinter sunion sdiff xlen xrange xrevrange xinfo xread xpending \
zcard zcount zscore zmscore zrank zrevrank zscan zinter zunion zdiff zrandmember zlexcount \
zrange zrevrange zrangebyscore zrevrangebyscore zrangebylex zrevrangebylex`;
const READING_SUBCOMMAND = /^(?:get|list|info|nodes|slots|shards|len|whoami|getuser|exists|help)$/;

export function redisChange([name = "", argument = ""]: string[]): Change {
  const command = name.toLowerCase();
  if (/^flush(?:all|db)$/.test(command)) return "destroy";
  if (/^(?:del|unlink|getdel|[hx]del|[lsz]rem\w*|[lx]trim|json\.del)$/.test(command)) return "delete";
  if (command === "swapdb" || (command === "shutdown" && /^nosave$/i.test(argument))) return "overwrite";
  if (/^(?:eval|evalsha|fcall)$/.test(command) || !/^[\w.]+$/.test(command)) return "unknown";
  if (/^(?:config|client|cluster|slowlog|acl|script|module|function)$/.test(command)) {
    return READING_SUBCOMMAND.test(argument.toLowerCase()) ? "read" : "change";
  }
  return isListed(command, READING) ? "read" : "change";
}
