/** Writes the manual's pages on commands and settings from what the features declare, and the receipt's schema. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { allowed } from '../features/_kit/api/setting.ts'
import { declaredSettings } from '../features/_kit/runtime/catalog.ts'
import { synopsis } from '../features/_kit/runtime/commands.ts'
import { discover } from '../features/_kit/runtime/discover.ts'
import { RECEIPT_SCHEMA } from './receipt-schema.ts'

const DOCS = join(import.meta.dirname, '../docs')
const NOTICE = '<!-- Written by `bun run docs` from the features. Edit them, or scripts/docs.ts. -->'

const COMMANDS = `Every command works in the web profile and as a headless task: \`dsh --profile headless '/pua status'\`.

- Names are not case-sensitive. A mistyped subcommand or flag is an error with a suggestion, and costs no request.
- \`help\` after a command lists its subcommands. \`/pua -- <task>\` sends a task that begins with one of their names.
- A headless run is a session of its own, so what it sets for "this session" ends with it. \`/proctor receipt\` and
  \`/proctor why\` report there on the workspace's last run.`

const SETTINGS = `Each value comes from the last of these layers that sets it. \`/proctor config\` shows every value with its layer.

| Layer | Set with |
|---|---|
| Built-in | the defaults below |
| Row config | the \`proctor\` row in the profile's \`cordis.patch.yml\`, or a file given to \`dsh --patch\` |
| Saved default | \`/proctor config <key> <value>\` (\`null\` removes it), or Settings → Proctor; shared by every profile |
| Project file | [\`.dsh/proctor.yml\`](#the-project-file), once trusted |
| Session | \`/pua config <key> <value>\`, or Options in the composer; it survives a restart, and \`/pua reset\` drops it |

\`\`\`yaml
- id: proctor
  config:
    pua: { enabled: true, verify: npm test }
    ponytail: { mode: lite }
\`\`\`

A bad row config stops DSH from starting, and names the key, the value and what is allowed. A subagent follows its
parent's settings; a fork starts from the defaults. A value that looks like a secret is refused, since it would be stored.

## The project file

\`\`\`yaml
# .dsh/proctor.yml
checks: # they run in this order
  build: npm run build
  test: { run: npm test, timeout: 1800 }
  site: { run: npm run e2e, when: [site/**] }
verificationTimeout: 300
protect: [eval/**]
hidden: [eval/answers/**]
lessons: # given to the model; see evolver.md
  - Build packages/core before testing its dependents.
\`\`\`

\`verify: <command>\` is the form for one check, in place of \`checks\`. A check's \`timeout\` is in seconds. Above, \`site\` is
needed only when a file under \`site/\` changed; a glob that starts with \`!\` excludes. A session's own \`pua.verify\`
replaces them all.

The file may set only these keys, and is read from the workspace's root when a task starts. A clone or the agent can write
this file, so a new one, or one whose values have changed, is ignored until you run \`/proctor trust\` or accept the web
UI's offer. In CI, set \`PROCTOR_TRUST=1\`.`

const code = (text: string): string => `\`${text}\``
const row = (...cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`

function tables<T>(groups: Map<string, T[]>, head: string[], cells: (item: T) => string[]): string[] {
  return [...groups].map(([title, items]) =>
    [`## ${title}\n`, row(...head), `|${'---|'.repeat(head.length)}`, ...items.map((item) => row(...cells(item)))].join(
      '\n',
    ),
  )
}

/** The generated pages, by file name. */
export async function pages(): Promise<Record<string, string>> {
  const features = await discover()
  const commands = Object.values(features)
    .flatMap((feature) => feature.commands ?? [])
    .sort((a, b) => (a.name < b.name ? -1 : 1))
  const commandTables = tables(
    Map.groupBy(commands, ({ name }) => `/${name.split(/[ -]/)[0]}`),
    ['Command', 'What it does', 'Also'],
    (command) => [
      code(synopsis(command)),
      command.about.en,
      (command.aliases ?? []).map((name) => code(`/${name}`)).join(', '),
    ],
  )
  const settingTables = tables(
    Map.groupBy(declaredSettings(features), ({ key }) => key.split('.')[0] ?? ''),
    ['Key', 'Default', 'Allowed', 'Meaning'],
    (setting) => [
      code(setting.key),
      code(JSON.stringify(setting.schema.default)),
      allowed(setting, DOCS).en,
      `${setting.help.en}${setting.global ? ' Not per session.' : ''}`,
    ],
  )
  const page = (...parts: string[]): string => `${[NOTICE, ...parts].join('\n\n')}\n`
  return {
    'commands.md': page('# Commands', COMMANDS, ...commandTables),
    'receipt.schema.json': `${JSON.stringify(RECEIPT_SCHEMA, null, 2)}\n`,
    'settings.md': page('# Settings', SETTINGS, ...settingTables),
  }
}

if (import.meta.main) for (const [name, text] of Object.entries(await pages())) writeFileSync(join(DOCS, name), text)
