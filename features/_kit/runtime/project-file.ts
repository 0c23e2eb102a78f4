/** `.dsh/proctor.yml`. A clone or the agent can write it, so it takes effect only once a person trusts its content. */
import { readAsks } from '../api/project-file.ts'
import type { Identity } from '../api/session.ts'
import { CHECKS, type DeclaredCheck, type ProjectFile, type Settings } from '../api/setting.ts'
import { digest } from '../base/digest.ts'
import { putValue, type Store } from '../base/store.ts'
import { both, labelled, printableLine, Refusal, say, type Text } from '../base/text.ts'
import type { Values } from '../base/values.ts'
import { PROJECT_FILE } from '../proof/facts.ts'
import type { Originals } from '../proof/project-files.ts'
import { repositoryId } from '../proof/source/repository.ts'

const UNTRUSTED: Text = {
  en: `Ignoring ${PROJECT_FILE}: it is new or has changed. Read it, then run /proctor trust (in CI, set PROCTOR_TRUST=1).`,
  zh: `已忽略 ${PROJECT_FILE}：该文件是新的或已被修改。请先查看，再运行 /proctor trust（CI 中设置 PROCTOR_TRUST=1）。`,
}

/** Whether these settings are the latest that were trusted in this workspace, or in any worktree of its repository. */
function isTrusted({ cwd, workspaceId }: Identity, asks: Values, store: Store): boolean {
  const wanted = digest(asks)
  const holds = (id: string): boolean =>
    Object.entries(store.values(`workspace:${id}`)).some(
      ([key, value]) => key.startsWith('trusted') && value === wanted,
    )
  return holds(workspaceId) || holds(repositoryId(cwd) ?? workspaceId)
}

/** Reads a workspace's project file, and decides whether it is in force. */
export function readProjectFile(
  identity: Identity,
  settings: Settings,
  store: Store,
  originals?: Originals,
): ProjectFile {
  let asks: Values | undefined
  try {
    asks = readAsks(identity.cwd, settings, originals)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const lead = { en: `Ignoring ${PROJECT_FILE}`, zh: `已忽略 ${PROJECT_FILE}` }
    const why = both((lang) => printableLine(say(error.words, lang)))
    return { state: 'broken', values: {}, problem: labelled(lead, why) }
  }
  if (!asks) return { state: 'absent', values: {} }
  const trusted = process.env.PROCTOR_TRUST === '1' || isTrusted(identity, asks, store)
  return trusted
    ? { state: 'trusted', values: asks, checks: asks[CHECKS] as DeclaredCheck[] | undefined, asks }
    : { state: 'untrusted', values: {}, asks, problem: UNTRUSTED }
}

/** Trusts exactly these settings in this workspace and its repository's worktrees, or refuses if that cannot be stored. */
export function trustProjectFile({ cwd, workspaceId }: Identity, asks: Values, store: Store): void {
  const shared = repositoryId(cwd) ?? workspaceId
  store.transaction((sql) => {
    putValue(sql, `workspace:${workspaceId}`, 'trusted', digest(asks))
    if (shared !== workspaceId) putValue(sql, `workspace:${shared}`, `trusted:${workspaceId}`, digest(asks))
  })
}
