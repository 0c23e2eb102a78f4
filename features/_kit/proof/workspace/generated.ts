/** Recognises what builds and test runs leave behind, for projects whose `.gitignore` does not say. */

const MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt', 'conda-meta', 'meson-private']

/** Folders that are output when they stand beside a file of this name. */
const OUTPUT_BESIDE = new Map([
  ['dist', /^(?:package\.json|pyproject\.toml|setup\.py)$/],
  ['coverage', /^(?:package\.json|Gemfile|composer\.json)$/],
  ['target', /^(?:Cargo\.toml|pom\.xml|build\.sbt)$/],
  ['build', /^(?:build\.gradle(?:\.kts)?|setup\.py)$/],
  ['vendor', /^composer\.json$/],
  ['bin', /\.(?:cs|fs|vb)proj$/],
  ['obj', /\.(?:cs|fs|vb)proj$/],
  ['TestResults', /\.(?:(?:cs|fs|vb)proj|slnx?)$/],
])

/** Folders that may hold source, and are output only when a command makes them beside a manifest or at the top. */
const OUTPUT_WHEN_NEW = /^(?:_?build|out|dist|target|coverage|obj|Testing|test-results|test-reports)$/
const MANIFEST = /^(?:package\.json|pyproject\.toml|go\.mod|mix\.exs|CMakeLists\.txt|[Mm]akefile)$/

const BY_PRODUCT =
  /(?:^|\/)(?:(?:Cargo|uv|Gemfile|poetry)\.lock|Package\.resolved|junit[\w.-]*\.xml|lcov\.info|\.rspec_status)$/
/** ELF, Mach-O in its three forms, and SQLite. */
const BY_PRODUCT_MAGIC = new Set(['7f454c46', 'cffaedfe', 'cefaedfe', 'cafebabe', '53514c69'])

/** Whether a folder with these entries is a virtual environment, a cache or a build tree. */
export function isMarkedAsOutput(names: ReadonlySet<string>): boolean {
  return MARKERS.some((marker) => names.has(marker))
}

/** Whether the folder `name`, among these siblings in `parent`, holds a tool's output. */
export function isOutputFolder(parent: string, name: string, siblings: ReadonlySet<string>, isNew: boolean): boolean {
  const beside = (pattern?: RegExp): boolean => !!pattern && [...siblings].some((sibling) => pattern.test(sibling))
  return beside(OUTPUT_BESIDE.get(name)) || (isNew && OUTPUT_WHEN_NEW.test(name) && (!parent || beside(MANIFEST)))
}

/** Whether a new file is a compiled program, a database, a report, or a lock file that running a check writes. */
export function isByProduct(path: string, bytes: Buffer | undefined): boolean {
  return BY_PRODUCT.test(path) || BY_PRODUCT_MAGIC.has(bytes?.toString('hex', 0, 4) ?? '')
}
