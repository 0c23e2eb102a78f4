/** The DSH process, as features may use it. */
import type { Prompt, Vocabulary } from './prompt.ts'
import type { Session } from './session.ts'

/** For each capability, the seam of DSH that provides it here, if one does. */
export type Capabilities = Record<
  'commands' | 'shell' | 'sandbox' | 'jobs' | 'skills' | 'subagents' | 'persona' | 'presets' | 'browser' | 'log',
  string | undefined
>

export interface Preset {
  id: string
  name?: string
  description?: string
  /** The registry's reason why no session can start from it. It may have several lines. */
  broken?: string
  /** Only while presets are folders. */
  trust?: 'system' | 'user'
  path?: string
}

/** What this DSH is and has. */
export interface Installation {
  /** For showing only: the plugin goes by capabilities. */
  version: string | undefined
  /** The running profile's name, as `dsh plugin --profile` takes it. */
  profile: string | undefined
  capabilities: Capabilities
  /** Commands that could not be registered because another plugin has the name. */
  takenCommands: readonly string[]
  /** Those of `packages` that have a row in the running profile, and whether any of its rows is enabled. */
  plugins(packages: readonly string[]): { name: string; enabled: boolean }[]
}

/** DSH's agent presets. Nothing here writes. */
export interface Presets {
  /** Every preset, the default marked, without loading any. Undefined in a profile that has no registry. */
  list(): Promise<(Preset & { isDefault: boolean })[] | undefined>
  /** A preset's composition as YAML, or a refusal that tells the host's fault from the preset's. */
  read(preset: Preset): Promise<string>
  /** Whether assembling this preset's prompt would make DSH run code that is neither its own nor already running. */
  runsForeignCode(preset: Preset): boolean
}

/** The text of each of the plugin's own prompt sections, by name, as `kit.sectionTexts` gives it. */
export type SectionTexts = ReadonlyMap<string, string>

/** The system prompt as DSH assembles it, only to be shown. */
export interface Prompts {
  /** The names and places of the deployment's own sections. It assembles nothing. */
  vocabulary(): Vocabulary
  /** The prompt of a session's next request. */
  ofSession(session: Session, ours: SectionTexts): Promise<Prompt>
  /** The prompt that a preset gives a new session, as far as that is known without one. */
  ofPreset(id: string, ours: SectionTexts): Promise<Prompt>
}

export interface Host {
  /** The plugin's folder in the DSH home. */
  readonly home: string
  readonly headless: boolean
  /** The absolute path in `PROCTOR_RECEIPT`. A receipt that an earlier run left there is gone before anything can fail. */
  readonly receiptFile: string | undefined
  readonly presets: Presets
  readonly prompts: Prompts
  /** Writes a line to stderr, with secrets masked and control characters made harmless. */
  print(line: string): void
  /** Decides whether a headless run may exit 0. If not, and `code` is given, it exits with that. */
  allowSuccess(allowed: boolean, code?: number): void
  describe(session: Session): Installation
}
