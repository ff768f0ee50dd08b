// Tells what a Redis command does.
import { isListed } from "../table/arguments.ts";
import type { Change } from "../table/services.ts";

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
