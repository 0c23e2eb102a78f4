/** Tool calls as features see them: before they run, and once they are judged. */

import type { Judgement } from '../shell/facts.ts'
import type { Plan } from '../shell/plan.ts'

/** What a file tool is about to do to one file. */
export interface FileEdit {
  path: string
  removes?: boolean
  /** For a move: the file whose text it starts from. */
  from?: string
  /** The text that it would leave, where the call shows that. */
  rewrite?(before: string): string | undefined
}

/** What a tool call is about to do. */
export interface ToolUse {
  tool: string
  args: Record<string, unknown>
  /** For a shell: the command line and the folder asked for. */
  command?: { text: string; dialect: 'bash' | 'pwsh'; workdir: string | undefined }
  /** For a file tool that takes one file or folder: that path, as the model wrote it. */
  path?: string
  /** For a file tool that writes: every file that it changes, in order. A patch has several. */
  edits?: FileEdit[]
  /** Whether it can change files. A shell's command line settles that later. */
  mayWrite: boolean
}

/** A tool call before it runs. */
export interface Call extends ToolUse {
  /** For a shell: what its command line will do. */
  plan?: Plan
}

/** A tool call that ran, judged once. Denied and cancelled calls are no facts. */
export interface Fact {
  call: Call
  /** `proctor` for a verify command that the plugin ran itself. */
  by: 'agent' | 'proctor'
  /** For a shell command, or a background job once it has finished. */
  judgement?: Judgement
  /** For a file tool: the text before and after, whole or only the part replaced. A patch's files are joined. */
  edit?: { before: string; after: string }
  /** For a tool that failed, such as an edit whose text was not found. */
  error?: { code: string; message: string }
}
