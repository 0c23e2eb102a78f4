/** The set of the words in a list separated by white space, which keeps long tables short. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/))
}
