// The kinds of field that several of the runner's formats share.
import * as z from "zod/mini";

export const Text = z.string().check(z.regex(/\S/, "must not be blank."));

export const Id = z
  .string()
  .check(z.regex(/^\S(.*\S)?$/, "must be one line of text, with no space at either end."), z.maxLength(256));
export const JsonObject = z.record(z.string(), z.unknown());

/** Checked here so that no fixture, extension or runtime file can write outside the folder that it is given. */
export const RelativePath = z.string().check(
  z.maxLength(1024),
  z.refine(
    (path) => path.split("/").every((step) => !/^(\.{0,2}|\.git)$|[\\\0]/i.test(step)),
    'must be a relative path with "/" between its parts, none of them ".", ".." or ".git".',
  ),
);

/** The longest that an adapter may be given. It stays below the day after which a trial's folder is removed. */
export const MAX_TIMEOUT_MS = 12 * 60 * 60 * 1000;
export const TimeLimit = z.int().check(z.gte(1), z.lte(MAX_TIMEOUT_MS));
