/** Maps of plain values, as JSON and YAML give them. */

/** Values by key. */
export type Values = Record<string, unknown>

/** Whether a value is a map of keys, as opposed to a list or a scalar. */
export function isMap(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Turns `{pua: {verify}}` into `{'pua.verify'}`. */
export function flatten(nested: Values): Values {
  const entries = Object.entries(nested).flatMap(([group, value]): [string, unknown][] =>
    isMap(value) ? Object.entries(value).map(([key, inner]) => [`${group}.${key}`, inner]) : [[group, value]],
  )
  return Object.fromEntries(entries)
}
