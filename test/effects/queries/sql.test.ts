// What SQL statements do, whatever stands in their strings and comments.
import { quoteWords } from "../../../src/effects/shell/quoting.ts";
import { expectGroups } from "../../support/effect-groups.ts";

const via =
  (...client) =>
  (statements) =>
    statements.map((sql) => quoteWords([...client, sql]));
const viaPsql = via("psql", "-c");
const viaMysql = via("mysql", "-e");

expectGroups({
  reads: viaPsql([
    "SELECT * FROM a WHERE note = 'x; DROP TABLE a'",
    'select "drop", deleted_at from a',
    "select 'it''s; truncate a'",
    "select E'\\'; drop table a; --'",
    "select $$; drop table a$$",
    "-- drop table a\nselect 1",
    "/* ; truncate a */ select 1",
    "select * from a for update",
    "with b as (select 1 for update) select * from b",
    "explain delete from a",
    "explain analyze select 1",
    "begin; delete from a; rollback",
    "copy (select 1 from a) to stdout",
    "set search_path = a; show all",
  ]),
  writes: viaPsql([
    "update a set b = 1 where id = 2",
    "select * into b from a",
    "select pg_terminate_backend(1)",
    "copy a (b, c) from stdin",
    "alter table a drop constraint b",
    "alter table a alter b drop not null",
    "create table a (b int references c on delete cascade)",
    "create function f() returns void as $f$ delete from a; $f$ language sql",
    "grant truncate on a to b",
    "insert into a values (1) on conflict (id) do update set b = 1",
  ]),
  deletes: viaPsql([
    "DELETE FROM a WHERE id = 1",
    "delete from a where 1=1 and id = 2",
    "with b as (delete from a where id = 1 returning *) select * from b",
    "drop index a",
    "drop view a",
  ]),
  overwrites: viaPsql(["update a set b = 1", "update a set b = (select c from d where id = 1)"]),
  destroys: viaPsql([
    "DeLeTe\nFROM a",
    "delete from a where 1 = 1",
    "delete from a where true",
    "-- an old Mac file\rdrop table a",
    "delete from a -- where id = 1",
    "drop/**/table if exists a",
    "select '\\'; drop table a",
    "drop type a cascade",
    "alter table a drop column b",
    "alter table a drop keywords",
    "alter table a drop default_address",
    "explain (analyze) delete from a",
    "with b as (delete from a returning *) select * from b where id = 1",
    "begin; truncate a; commit; rollback",
    "begin; truncate a; rollback to s; commit",
    "do $$ begin drop table a; end $$",
  ]),
  unknown: viaPsql(["call cleanup()", "do $$ begin execute 'drop table a'; end $$"]),
});

expectGroups({
  reads: viaMysql(["select 'a\\'; drop table a; -- '", "select 1 # ; drop table a"]),
  destroys: viaMysql(["/*!40000 drop table a */", "begin; drop table a; rollback"]),
});
