/**
 * Stands in for base/secrets.ts in the browser, by the `browser` field of package.json, and saves an eighth of the
 * bundle. What the page cuts short was masked by the host, or is in DSH's own transcript whole.
 */

/** The text as it is. */
export const maskSecrets = (text: string): string => text
