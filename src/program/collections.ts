// Map and Set idioms that the standard library lacks.

interface Store<Key, Value> {
  get(key: Key): Value | undefined
  has(key: Key): boolean
  set(key: Key, value: Value): unknown
}

export function remember<Key, Value>(store: Store<Key, Value>, key: Key, compute: () => Value): Value {
  const known = store.get(key)
  if (known !== undefined || store.has(key)) return known as Value
  const value = compute()
  store.set(key, value)
  return value
}

export function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key)
  if (group) group.push(value)
  else groups.set(key, [value])
}

/** False if the set had it already. */
export const addNew = <Item>(set: Set<Item>, item: Item): boolean => set.size < set.add(item).size
