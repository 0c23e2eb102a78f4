/** The large libraries, loaded on first use. The build puts each in a file of its own, which start-up never parses. */

/** Remembers a loader's result. */
function once<Library>(load: () => Library): () => Library {
  let library: Library | undefined
  return () => (library ??= load())
}

export const yaml = once((): typeof import('yaml') => require('yaml'))
export const unbash = once((): typeof import('unbash') => require('unbash'))
export const picomatch = once((): typeof import('picomatch') => require('picomatch'))
export const diff = once((): typeof import('diff') => require('diff'))
export const toml = once((): typeof import('smol-toml') => require('smol-toml'))
