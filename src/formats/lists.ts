// What Node 20 lacks for lists.

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** As `Map.groupBy`: the keys come in the order in which they first occur. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

export function firstRepeated(ids: string[]): string | undefined {
  const seen = new Set<string>();
  return ids.find((id) => seen.size === seen.add(id).size);
}
